"""The work on densities writes what a teacher would: the antiderivative or the usual formula."""

import pytest

import bayeswork as bw

PARABOLA = "x ~ density(x^2, 0..3)\n"
TWO_UNIFORMS = "x ~ uniform(0, 1)\ny ~ uniform(0, 1)\n"
JOINT = "x, y ~ density(x + y, 0..1, 0..1)\n"
COIN = "p ~ uniform(0, 1)\nk ~ binomial(10, p)\nnext ~ bernoulli(p)\nobserve k = 7\n"


def work_of(text):
    return " ".join(str(bw.parse(text).work()).split())


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (PARABOLA + "P(1 < x < 2)", ["= 3^3 / 3 − 0 = 9", "∫ x^2 / 9 dx = x^3 / 27", "2^3 / 27 −"]),
        (PARABOLA + "Var(x)", ["E(x^2) − E(x)^2 = 27/5 − (9/4)^2"]),
        ("x ~ density(1 / x^3, 1..inf)\nE(x)", ["∫ 2 / x^2 dx = -(2 / x)"]),
        ("x ~ gamma(2, 1)\nP(x > 1)", ["∫ x × exp(-x) dx = -((1 + x) × exp(-x))"]),
        (TWO_UNIFORMS + "P(x + y < 1.5)", ["f(t) = t for 0 ≤ t ≤ 1 f(t) = 2 − t for 1 ≤ t ≤ 2"]),
        (TWO_UNIFORMS + "E(abs(x - 1/4))", ["∫ (1/4 − x) dx = x / 4 − x^2 / 2"]),
        (JOINT + "P(x < 1/2)", ["f(x) = ∫ f(x, y) dy", "f(x) = 1/2 + x for 0 ≤ x ≤ 1"]),
        (COIN + "P(next)", ["120 × B(8, 4) / B(1, 1)", "= E(p | k = 7)", "8 / (8 + 4)"]),
        ("p ~ beta(2, 3)\nk ~ binomial(4, p)\nP(k = 1)", ["4 × B(3, 6) / B(2, 3)"]),
        ("w[5] ~ normal(0, 1)\nP(max(w) - min(w) > 4)", ["d(max(w) − min(w))"]),
        ("x[2] ~ normal(0, 1)\nindependent(x[1], x[1] - x[2] / x[1])", ["x[2] / x[1] ≤ 0)"]),
        ("x ~ lognormal(1, 2)\nP(x > 3)", ["z = (log(3) − 1) / 2"]),
        ("x ~ lognormal(1, 2)\nmode(x)", ["exp(mu − sigma^2) = exp(1 − 2^2)"]),
        (
            "ill ~ bernoulli(1/4)\nx ~ uniform(0, if ill then 2 else 4)\nP(ill | x = 1)",
            ["Bayes table", "(1/8) / (5/16)"],
        ),
        ("x ~ weibull(2, 3)\nP(x > 1)", ["= exp(-(1/3)^2)"]),
    ],
)
def test_the_lines_are_written(text, lines):
    work = work_of(text)
    assert [line for line in lines if line not in work] == []


@pytest.mark.parametrize(
    "text", ["x ~ density(1 / x, 1..2)\nP(x < 1.5)", "x ~ beta(40, 30)\nP(x < 0.5)"]
)
def test_what_has_no_short_antiderivative_is_left_as_an_integral(text):
    work = work_of(text)
    assert "f(x) dx" in work
    assert "antiderivative" not in work


def test_a_joint_density_is_not_its_own_condition():
    assert "f(x) = f(x | y)" not in work_of(JOINT + "E(x | y = 1/2)")
