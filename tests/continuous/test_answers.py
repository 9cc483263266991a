"""Answers about continuous quantities that are more than a number, their work and their figures."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

import bayeswork as bw
from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.engine.continuous import special
from bayeswork.explain.diagrams.catalogue import diagram_of
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.figures.layout import lay_out

COIN = "p ~ beta(2, 3)\nheads ~ binomial(10, p)\nobserve heads = 7\n"
PARCEL = "mass ~ normal(500, 10)\nreading[] ~ normal(mass, 2)\nobserve reading = [507.2, 504.9]\n"


def asked(story, question, depth="none"):
    return bw.parse(story).ask(question).to_dict(depth)


def decimal(number):
    return float(number["decimal"])


def drawn(story, figure):
    problem = parse_problem(f"{story}show {figure}")
    diagram = diagram_of(Reader(Solver(problem)), problem.outline[-1])
    assert lay_out(diagram).description
    return diagram


@pytest.mark.parametrize(
    ("story", "name"),
    [
        ("x ~ uniform(0, 1)\ny ~ binomial(10, x)\nobserve y = 7", "beta(8, 4)"),
        ("x ~ beta(2, 3)\ny[] ~ geometric(x)\nobserve y = [3, 1, 5]", "beta(5, 9)"),
        ("x ~ gamma(3, 5)\ny ~ poisson(2 * x)\nobserve y = 3", "gamma(6, 7)"),
        ("x ~ gamma(2, 10)\ny[] ~ exponential(x)\nobserve y[1] = 4 and y[2] > 10", "gamma(3, 24)"),
        ("x ~ normal(0, 3)\ny ~ normal(x, 4)\nobserve y = 25", "normal(9, 12/5)"),
        ("x ~ pareto(5, 2)\ny[] ~ uniform(0, x)\nobserve y = [3, 8]", "pareto(8, 4)"),
        ("t ~ gamma(2, 2)\nx ~ normal(1, variance: 1 / t)", "student_t(4, 1, 1)"),
        ("y[2] ~ exponential(2)\nx = min(y[1], y[2])", "exponential(4)"),
        ("x ~ beta(2, 2)\ny ~ normal(x, 1) within 0..1\nobserve y = 1/2", None),
    ],
)
def test_posterior_is_named(story, name):
    assert asked(story, "P(x)")["name"] == name


def test_summary_leaves_out_moments_that_do_not_exist():
    answer = asked("x ~ cauchy(2, 1)", "P(x)")
    assert (answer["mean"], answer["sd"], answer["quantiles"]["50%"]["exact"]) == (None, None, "2")
    assert decimal(answer["quantiles"]["95%"]) == pytest.approx(stats.cauchy(2).ppf(0.95), 1e-10)


def test_highest_density_region_can_be_in_pieces():
    answer = asked("p ~ beta(1/2, 1/2)", "credible(p, 50%)")
    ends = [decimal(piece[end]) for piece in answer["pieces"] for end in ("low", "high")]
    edge = math.sin(math.pi / 8) ** 2
    assert ends == pytest.approx([0, edge, 1 - edge, 1], 1e-8)


@pytest.mark.parametrize(
    ("law", "question", "words"),
    [
        ("uniform(0, 1)", "mode(x)", "flat"),
        ("uniform(0, 1)", "credible(x, 50%)", "flat"),
        ("beta(1/2, 1/2)", "mode(x)", "equally high at 0 and 1"),
        ("normal(0, 1)", "f(min(x, 0) = 0)", "probability of its own"),
        ("gamma(2, 1)", "E(x^-inf)", "arithmetic on inf"),
        ("gamma(2, 1)", "P(inf * x > 1)", "arithmetic on inf"),
        ("uniform(0, 1)", "SD(if x < 0.5 then inf else x)", "infinite or undefined"),
        ("normal(1e308, 1)", "P(x)", "too far out"),
        ("normal(10, 1)", "E(3 / x)", "infinite or undefined"),
        ("normal(50, 1) within 0..inf", "Var(1 / sqrt(x))", "infinite or undefined"),
        ("if coin then lognormal(0, 30) else exponential(1)", "mode(x)", "too narrow"),
        ("normal(0, 1)", "P(x, x > 0)", "no list of values"),
    ],
)
def test_what_has_no_one_answer_is_refused(law, question, words):
    with pytest.raises(bw.BayesworkError, match=words):
        asked(f"coin ~ bernoulli(1/2)\nx ~ {law}", question)


def test_a_distribution_with_point_masses_is_not_called_continuous():
    assert "Answer: a distribution with" in str(bw.parse("x ~ normal(0, 1)\nP(max(x, 0))").work())


def test_one_value_has_probability_zero_and_says_why():
    answer = asked("x ~ uniform(1, 6)", "P(x = 3)")
    assert answer["exact"] == "0"
    assert "f(x = 3)" in answer["notes"][0]
    assert "choice" in answer["notes"][0]


def test_a_reading_has_a_weight_and_an_event_a_surprise():
    first, *_, last = asked(f"{PARCEL}observe mass > 506", "updates(mass)")["updates"]
    assert decimal(first["evidence"]) == pytest.approx(stats.norm(500, 104**0.5).pdf(507.2))
    assert first["surprise"] is None
    assert decimal(last["surprise"]) == pytest.approx(-math.log2(decimal(last["evidence"])))


def test_work_goes_from_prior_to_conjugate_update():
    steps = asked(COIN, "E(p)", "full")["steps"]
    lines = {step["rule"]: step for step in steps}
    assert "C(10, 7) × p^7 × (1 − p)^3" in lines["likelihood"]["symbols"]
    assert lines["total probability"]["value"] == "80/1001"
    assert "multiplication" in lines
    assert [s["numbers"] for s in steps if s["rule"] == "conjugate update"][1:] == [
        "2 + 7",
        "3 + 3",
    ]
    assert (steps[-1]["numbers"], steps[-1]["value"]) == ("9/(9 + 6)", "3/5")


@pytest.mark.parametrize(
    ("law", "reading"),
    [("normal(0, variance: 4)", "The variance is 4"), ("gamma(3, scale: 2)", "The scale is 2")],
)
def test_work_echoes_how_an_argument_was_read(law, reading):
    assert reading in asked(f"x ~ {law}", "E(x)", "normal")["steps"][0]["remark"]


def test_work_leaves_out_data_that_have_no_bearing():
    rules = [s["rule"] for s in asked(COIN + "t ~ exponential(2)", "P(t > 3)", "normal")["steps"]]
    assert rules[0] == "independence"
    assert "conjugate update" not in rules


def test_mode_of_a_wide_lognormal():
    assert asked("x ~ lognormal(3.5, 30)", "mode(x)")["decimal"] == "4.51852795748262e-390"


def test_work_standardises_a_sample_mean():
    steps = asked("iq[25] ~ normal(100, 15)", "P(mean(iq) > 106)", "normal")["steps"]
    assert [step["numbers"] for step in steps if step["numbers"]] == ["15^2/25", "(106 - 100)/3"]


def test_figure_holds_prior_likelihood_and_posterior():
    body = drawn(COIN, "bars(P(p > 0.5))").body
    prior, likelihood, posterior = (np.array(curve.points).T for curve in body.curves)
    assert prior[1] == pytest.approx(stats.beta(2, 3).pdf(prior[0]), 1e-4)
    assert posterior[1] == pytest.approx(stats.beta(9, 6).pdf(posterior[0]), 1e-4)
    assert likelihood[0, likelihood[1].argmax()] == pytest.approx(0.7, abs=0.005)
    assert body.shaded == ((0.5, math.inf),)


def test_updates_are_a_fan():
    curves = drawn(PARCEL, "bars(updates(mass))").body.curves
    assert [curve.label.text for curve in curves] == ["prior", "after 1", "after 2"]


def test_contours_hold_their_share():
    body = drawn("x ~ normal(0, 1)\ny ~ normal(x, 1)\n", "bars(x, y)").body
    # Of a normal in two dimensions, a share s lies above 1 − s of the peak.
    assert [level for _, level in body.levels] == pytest.approx([0.5, 0.1, 0.01], abs=0.01)


@pytest.mark.parametrize(
    ("mass", "law", "ends"),
    [
        (special.gamma_mass, stats.gamma(3), (900, 901)),
        (special.gamma_mass, stats.gamma(5_000), (2_000, 2_001)),
        (special.beta_mass, stats.beta(4_000, 3_000), (0.2, 0.2001)),
        (special.beta_mass, stats.beta(4_000, 3_000), (0.9, 0.9001)),
    ],
)
def test_tails_too_small_for_floats(mass, law, ends):
    top = law.logpdf(ends[0])
    area = integrate.quad(lambda x: math.exp(law.logpdf(x) - top), *ends)[0]
    with np.errstate(all="ignore"):
        (found,) = mass(*(np.array([float(each)]) for each in (*law.args, *ends)))
    assert found == pytest.approx(top + math.log(area), abs=1e-8)


def test_large_counts_keep_ten_digits():
    story = "rate ~ lognormal(0, 1/2)\nclicks ~ poisson(rate)\nobserve clicks = 100_000"
    assert round(Fraction(asked(story, "E(rate)")["decimal"]), 5) == Fraction("99953.95016")
