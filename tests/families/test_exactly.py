"""Families that come to fractions, at the edges of their arguments and beside their long forms."""

from fractions import Fraction as F

import pytest

import bayeswork as bw


@pytest.mark.parametrize(
    ("story", "question", "exact"),
    [
        ("negative_binomial(3, 0.2)", "P(x = 4)", 3 * F(1, 5) ** 3 * F(4, 5)),
        ("negative_binomial(3, 0.2)", "P(x > 3)", F(124, 125)),
        ("negative_binomial(3, 0.2)", "E(x | x > 3)", (15 - F(3, 125)) / F(124, 125)),
        ("negative_binomial(r: 2, p: 1/2) within 3..inf", "E(x)", F(14, 3)),
        ("negative_binomial(3, 1)", "P(x = 3)", 1),
        ("beta_binomial(2, 1/2, 1/2)", "P(x = 1)", F(1, 4)),
        ("beta_binomial(0, 2, 3)", "P(x = 0)", 1),
        ("beta_binomial(100, 1, 1)", "P(x < 40)", F(40, 101)),
        ("beta_binomial(10^9, 1, 1)", "P(x < 500)", F(500, 10**9 + 1)),
        ("hypergeometric(1, 1, 1)", "Var(x)", 0),
        ("N(μ=12, σ²=9)", "SD(x)", 3),
        ("F(5, 10)", "Var(x)", F(65, 48)),
        ("logistic(1, 2)", "median(x)", 1),
        ("chi2(4)", "mode(x)", 2),
        ("triangular(0, 0, 4)", "P(x > 3)", F(1, 16)),
        ("triangular(0, 4, 4)", "f(x = 4)", F(1, 2)),
        ("weibull(1/2, 3)", "Var(x)", 180),
        ("laplace(1, 2)", "E(x | x > 3)", 5),
    ],
)
def test_a_rational_answer_is_a_fraction(story, question, exact):
    value = bw.parse(f"x ~ {story}").ask(question).value
    assert isinstance(value, int | F)
    assert value == exact


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (
            "x ~ negative_binomial(3, 0.3)",
            "a ~ geometric(0.3)\nb ~ geometric(0.3)\nc ~ geometric(0.3)\nx = a + b + c",
        ),
        ("x ~ beta_binomial(9, 2.5, 0.5)", "p ~ beta(2.5, 0.5)\nx ~ binomial(9, p)"),
    ],
)
def test_a_family_is_the_story_that_it_stands_for(short, long):
    for question in ("P(x = 5)", "P(x <= 7)", "E(x)", "Var(x)"):
        assert bw.parse(short).ask(question).value == bw.parse(long).ask(question).value


@pytest.mark.parametrize("law", ["NB(3, 0.2)", "nbinom(3, 0.2)", "negative_binomial(n: 3, p: 0.2)"])
def test_a_spelling_that_may_count_failures_is_refused(law):
    with pytest.raises(bw.BayesworkError, match="successes"):
        bw.parse(f"x ~ {law}")


def test_fifty_waits_outlast_the_trials_that_hold_fewer_successes():
    waits = bw.parse("x[50] ~ geometric(1/6)").ask("P(sum(x) > 350)")
    assert waits.value == bw.parse("k ~ binomial(350, 1/6)").ask("P(k < 50)").value


def test_a_count_must_be_whole_beside_a_density_too():
    with pytest.raises(bw.BayesworkError, match="whole"):
        bw.parse("p ~ beta(2, 2)\nx ~ negative_binomial(2.5, p)").ask("P(x = 3)")
