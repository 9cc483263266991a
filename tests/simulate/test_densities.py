"""Continuous plays against closed forms, with no engine involved."""

import math

import pytest

from bayeswork.api.loading import parse_problem
from bayeswork.model.errors import BayesworkError
from bayeswork.simulate.games import Game
from bayeswork.simulate.measures import estimate, watches_for
from bayeswork.simulate.run import play

GRADES = """school ~ choice(four, ten)
perfect ~ bernoulli(10%)
top = if school = four then 4 else 10
grade ~ if perfect then top else uniform(0, top)
"""
GAUGE = "wet ~ bernoulli(1/2)\nlevel ~ uniform(0, if wet then 20 else 12)\nshown = min(level, 10)\n"


def estimated(text, plays=20_000):
    problem = parse_problem(text)
    game, expr = Game(problem, answer=None), problem.questions[0].ask.expr
    return estimate(game, play(game, watches_for(game, expr), plays, seed=3), expr)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("x ~ uniform(2, 6)\nVar(x)", 4 / 3),
        ("x ~ normal(1, variance: 4)\nquantile(x, 97.5%)", 1 + 2 * 1.959964),
        ("x ~ beta(2, 6)\nE(x)", 1 / 4),
        ("x ~ gamma(3, scale: 2)\nE(x)", 6),
        ("x ~ exponential(4)\nP(x > 1/2)", math.exp(-2)),
        ("x ~ lognormal(1, 0.5)\nE(x)", math.exp(1.125)),
        ("x ~ student_t(5, 1, 2)\nP(x < 1 + 2 * 2.015)", 0.95),
        ("x ~ cauchy(3, 2)\nP(x in 1..5)", 1 / 2),
        ("x ~ pareto(5, 2)\nmedian(x)", 5 * math.sqrt(2)),
        ("x ~ exponential(1) within 100..inf\nE(x)", 101),
        ("x ~ exponential(1) within 1..2\nf(x = 1)", 1 / (1 - math.exp(-1))),
        ("x ~ uniform(0, 4)\nP(floor(x) = 2)", 1 / 4),
        ("x ~ uniform(0, 4)\nP(x = 2)", 0),
        ("x ~ density(x^2, 0..3)\nE(x)", 9 / 4),
        ("x ~ density(x^2, 0..3)\nf(x = 2)", 4 / 9),
        ("x ~ density(x^2 * exp(-x), 0..inf)\nE(x)", 3),
        ("x ~ density(exp(-(x - 500)^2 / 2), -inf..inf)\nSD(x)", 1),
        ("k ~ choice(1, 2)\nx ~ density(x^k, 0..1)\nP(k = 2 | x = 1/2)", 3 / 7),
        ("x, y ~ density(x + y, 0..1, 0..1)\nE(x * y)", 1 / 3),
        ("x, y ~ density(x + y, 0..1, 0..1)\nE(x | y = 1/2)", 7 / 12),
        ("x, y ~ density(1, 0..1, 0..1 - x)\nP(x + y < 1)", 1),
        ("x, y, z ~ density(1, 0..1, 0..x, 0..y)\nE(z)", 1 / 4),
        ("m ~ normal(0, 1)\nx[] ~ normal(m, 1)\nobserve x = [1, 2, 3]\nE(m)", 1.5),
        ("x ~ uniform(0, 2)\ny ~ uniform(0, x)\nE(x | y = 1)", 1 / math.log(2)),
        ("x ~ uniform(0, 1)\ny ~ uniform(0, 1)\nP(max(x, y) = x)", 1 / 2),
        ("p ~ beta(1, 1)\nk ~ binomial(4, p)\nE(p | k = 3)", 2 / 3),
        (GRADES + "P(school = four | grade = 3)", 5 / 7),
        (GRADES + "P(school = four | grade = 4)", 1),
        (GRADES + "P(grade = 4)", 0.05),
        (GAUGE + "P(wet | shown = 10)", 3 / 4),
    ],
)
def test_plays_agree_with_the_closed_form(text, exact):
    found = estimated(text)
    assert found.high - found.low < 0.2 * max(exact, 0.1)
    assert abs(found.value - exact) <= found.high - found.low


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x ~ beta(0.001, 0.001)\nP(x > 1 - 1e-30)", "too close to tell apart"),
        ("x ~ uniform(0, 1)\nP(1e18 + x > 1e18)", "too close to tell apart"),
        ("r ~ uniform(1, 2)\nx ~ density(x^r, 0..1)\nE(x)", "continuous input"),
    ],
)
def test_what_plays_cannot_tell_is_refused(text, cause):
    with pytest.raises(BayesworkError, match=cause):
        estimated(text)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        (GAUGE + "P(wet | shown = 9)", 3 / 8),
        ("x ~ uniform(0, 2)\narea = x^2\nf(area = 1)", 1 / 4),
        ("x ~ exponential(1)\ny ~ exponential(1)\nE(x | x + y = 2)", 1),
    ],
)
def test_plays_near_a_derived_value_stand_in_for_its_density(text, exact):
    found = estimated(text, plays=200_000)
    assert found.is_near
    assert abs(found.value - exact) <= found.high - found.low < 0.2 * exact


def test_a_quantile_beyond_every_play_has_no_bound_on_that_side():
    assert estimated("x ~ normal(0, 1)\nquantile(x, 1e-9)").low == -math.inf


def test_a_mean_too_large_for_floats_has_an_interval_that_says_so():
    found = estimated("die ~ choice(1..6)\nE(1e18 + die) - 1e18")
    assert found.low <= 3.5 <= found.high


def test_a_quantile_is_found_among_plays_of_which_some_are_infinite():
    assert estimated("x ~ {1: 0.5, 2: 0.45, -inf: 0.05}\nquantile(x, 30%)", plays=200).value == 1
