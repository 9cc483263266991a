"""Numbers that a float or a short decimal cannot hold."""

import pytest

import bayeswork as bw
from bayeswork.figures.marks import Line
from bayeswork.model.errors import BayesworkError


@pytest.mark.parametrize(("chance", "line"), [("1 - 10^-20", "≈ 1"), ("0.5 + 10^-20", "≈ 0.5")])
def test_a_number_is_not_called_equal_to_one_that_is_very_near(chance, line):
    figure = bw.parse(f"x ~ bernoulli({chance})").ask("P(x)").bars()
    assert f"P(x) {line}" in figure.to_text()


@pytest.mark.parametrize(
    "problem",
    [
        "x ~ choice(1, 10^400)",
        "k ~ choice(1..30)\nx = k / 10^400",
        "k ~ choice(1..30)\nx = k + 10^17",
    ],
)
def test_values_that_fit_no_axis_get_a_row_each(problem):
    figure = bw.parse(problem).draw("bars(x)")
    assert not figure.diagram.body.places
    assert figure.scene.marks


@pytest.mark.parametrize("figure", ["contents(x)", "tree(x)"])
def test_a_vast_urn_is_drawn(figure):
    scene = bw.parse("x ~ urn(a: 10^5000, b: 3 * 10^5000)").draw(figure).scene
    assert "10⁵⁰⁰⁰" in scene.description or "1/4" in scene.description


def test_an_axis_past_the_largest_float_is_refused():
    model = bw.parse("p = 0.3\nx ~ bernoulli(p)")
    with pytest.raises(BayesworkError, match="too large to draw"):
        model.draw("tornado(sensitivity(P(x) * 10^400))")


def test_a_curve_along_a_constant_too_small_for_a_float_is_drawn_or_refused():
    chance = bw.parse("p = 1e-5000\nx ~ bernoulli(p)").draw("curve(sensitivity(P(x), p))")
    assert chance.scene.description.startswith("How the answer moves with p. P(x) against p. ")
    with pytest.raises(BayesworkError, match="too close together to draw"):
        bw.parse("p = 1e-5000\nx ~ bernoulli(0.5)").draw("curve(sensitivity(P(x) * p, p))")


def test_a_curve_just_below_zero_fills_its_axes():
    model = bw.parse("p = 0.5\nx ~ bernoulli(p)")
    marks = model.draw("curve(sensitivity(-P(x) / 1000, p))").scene.marks
    curve = max((mark.points for mark in marks if isinstance(mark, Line)), key=len)
    assert curve[-1][1] - curve[0][1] > 150
