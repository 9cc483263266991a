"""The best option, the value of information and plans, against known results and brute force."""

from fractions import Fraction
from itertools import combinations, product
from math import exp, factorial, log
from statistics import NormalDist

import pytest

import bayeswork as bw
from tests.decisions.clinics import Clinic, known

FLOOD = """
    P(flood) >= 5%
    P(flood) <= {most}
    P(warning | flood) = 80%
    P(warning | not flood) = 10%
    decide response by loss:
        sandbag: 30 + (if flood then 100 else 0)
        ignore:  if flood then 400 else 0
"""


def all_plans(clinic, left):
    """An option's number, or a test with a plan for each of its results."""
    yield from range(len(clinic.payoffs))
    for test in left:
        later = list(all_plans(clinic, left - {test}))
        yield from ((test, plans) for plans in product(later, repeat=clinic.sizes[test]))


def worth_of(clinic, plan):
    """The mean payoff of following a plan, played out on every outcome."""
    sign, mean = 1 if clinic.by == "loss" else -1, 0
    for (state, results), weight in clinic.joint.items():
        step, spent = plan, 0
        while isinstance(step, tuple):
            step, spent = step[1][results[step[0]]], spent + clinic.costs[step[0]]
        mean += weight * (clinic.payoffs[step][state] + sign * spent)
    return mean


def as_plain(plan):
    if plan.test is None:
        return int(plan.choose[0][1:])
    return int(plan.test[1:]), {result: as_plain(then) for result, then in plan.then.items()}


def strategy(clinic):
    costs = ", ".join(f"{t}: {cost}" for t, cost in zip(clinic.tests, clinic.costs, strict=True))
    return clinic.model.ask(f"strategy(d, {costs})").plan


@pytest.mark.parametrize("seed", range(8))
def test_a_strategy_is_the_best_of_all_plans(seed):
    clinic = Clinic(seed, tests=2)
    plan = strategy(clinic)
    means = [worth_of(clinic, other) for other in all_plans(clinic, {0, 1})]
    assert plan.expected == (min if clinic.by == "loss" else max)(means)
    assert worth_of(clinic, as_plain(plan)) == plan.expected


def least_loss(clinic, seen):
    """By trying every next move, straight from the table."""
    sign = 1 if clinic.by == "loss" else -1
    rows = [(s, w) for (s, r), w in clinic.joint.items() if all(r[t] == seen[t] for t in seen)]
    moves = [sum(w * sign * payoffs[s] for s, w in rows) for payoffs in clinic.payoffs]
    for test in set(range(len(clinic.tests))) - seen.keys():
        later = (least_loss(clinic, seen | {test: result}) for result in range(clinic.sizes[test]))
        moves.append(clinic.costs[test] * sum(w for _, w in rows) + sum(later))
    return min(moves)


@pytest.mark.parametrize("seed", range(4))
def test_a_longer_plan_costs_what_it_says_and_none_is_better(seed):
    clinic = Clinic(seed, tests=4)
    plan = strategy(clinic)
    assert worth_of(clinic, as_plain(plan)) == plan.expected
    assert least_loss(clinic, {}) == plan.expected * (1 if clinic.by == "loss" else -1)


@pytest.mark.parametrize("seed", range(8))
def test_information_is_never_harmful_and_more_is_never_worse(seed):
    clinic, values = Clinic(seed), {(): 0}
    pick = min if clinic.by == "loss" else max

    def mean_knowing(tests):
        groups = {}
        for (state, results), weight in clinic.joint.items():
            groups.setdefault(tuple(results[t] for t in tests), []).append((state, weight))
        return sum(
            pick(sum(weight * row[state] for state, weight in group) for row in clinic.payoffs)
            for group in groups.values()
        )

    for tests in (some for size in (1, 2, 3) for some in combinations(range(3), size)):
        names = ", ".join(clinic.tests[at] for at in tests)
        values[tests] = clinic.model.ask(f"value({{{names}}}, d)").value
        assert values[tests] == abs(mean_knowing(tests) - mean_knowing(()))
        assert all(values[tests] >= values[fewer] for fewer in combinations(tests, len(tests) - 1))
    assert clinic.model.ask("value(state, d)").value >= values[0, 1, 2]


def test_the_cheap_test_comes_first():
    answer = known("cheap-test-then-dear-test").answers()[-1]
    assert answer.plan.expected == Fraction("159.08")
    assert answer.instructions == [
        "Test A, at a cost of 20. If it is true, go to step 2. If it is false, choose wait.",
        "Test B, at a cost of 300. If it is true, choose treat. If it is false, choose wait.",
    ]
    assert answer.table()["loss"] == {
        "no test": 1000,
        "A alone": 218,
        "B alone": Fraction("339.6"),
        "every test": Fraction("359.6"),
        "best plan": Fraction("159.08"),
    }


def test_a_free_test_that_cannot_help_is_not_run():
    model = known("second-hand-report")
    plan = model.ask("strategy(deal, neighbour_warns: 0, mechanic_warns: 0)").plan
    assert plan.test == "mechanic_warns"
    assert [then.test for then in plan.then.values()] == [None, None]


def test_clues_that_are_useless_alone_are_bought_together():
    answer = known("clues-useless-alone").ask("strategy(guess, first: 2, second: 2)")
    assert answer.plan.expected == 6


def test_two_options_flip_at_a_threshold():
    model = known("cheap-test-then-dear-test")
    assert model.ask("best(action)").threshold == Fraction(2_000, 52_000)
    assert known("newsvendor").ask("best(stock)").threshold is None
    assert model.ask("value(A, action)").policy == {"A": ("treat",), "not A": ("wait",)}


def test_a_choice_can_hold_throughout_bounds_that_overlap():
    answer = bw.parse(FLOOD.format(most="9.5%")).ask("best(response)")
    assert answer.table()["loss high"]["ignore"] > answer.table()["loss low"]["sandbag"]
    assert answer.values == ("ignore",)
    assert "holds throughout" in str(answer)


def test_facts_can_leave_a_choice_open():
    model = bw.parse(FLOOD.format(most="20%"))
    reply = model.ask("best(response)").to_dict()
    assert (reply["values"], reply["settled"]) == ([], False)
    assert reply["contenders"] == ["sandbag", "ignore"]
    with pytest.raises(bw.BayesworkError, match=r"needs best\(response\)"):
        model.ask("value(warning, response)")


def test_the_bounds_on_a_value_are_its_values_at_the_ends():
    answer = bw.parse(FLOOD.format(most="8%")).ask("value(warning, response)")
    ends = [p * Fraction(4, 5) * 270 - (1 - p) * 3 for p in (Fraction(5, 100), Fraction(8, 100))]
    assert [answer.low, answer.high] == ends
    assert answer.policy == {"warning": ("sandbag",), "not warning": ("ignore",)}


def test_a_finding_with_endless_values_has_an_inexact_value():
    answer = bw.parse("""
        busy ~ bernoulli(1/2)
        calls ~ poisson(if busy then 5 else 2)
        decide guess by utility:
            high: busy
            low: not busy
    """).ask("value(calls, guess)")
    right = sum(max(exp(-r) * r**k for r in (2, 5)) / factorial(k) / 2 for k in range(80))
    assert answer.value == pytest.approx(right - 0.5, rel=1e-12)


MARKER = """
sick ~ bernoulli(0.1)
level ~ normal(if sick then 2 else 0, 1)
swing ~ normal(0, if sick then 3 else 1)
decide action by loss:
    treat: if sick then 0 else 1
    wait: if sick then 9 else 0
"""


def test_a_noisy_reading_is_cut_where_the_choice_changes():
    answer = bw.parse(MARKER).ask("value(level, action)")
    assert answer.value == pytest.approx(0.9 - 1.8 * NormalDist().cdf(-1), rel=1e-9)
    assert answer.policy == {"level <= 1": ("wait",), "level > 1": ("treat",)}


def test_a_noisy_reading_can_change_the_choice_on_both_sides():
    answer, cut = bw.parse(MARKER).ask("value(swing, action)"), 1.5 * log(3) ** 0.5
    gain = 1.8 * (NormalDist().cdf(cut) - NormalDist(0, 3).cdf(cut))
    assert answer.value == pytest.approx(gain, rel=1e-9)
    assert list(answer.policy.values()) == [("treat",), ("wait",), ("treat",)]


def test_the_value_of_a_sample_is_the_normal_loss_integral():
    story = "m ~ normal(1, 2)\ny ~ normal(m, 3)\ndecide d by utility:\n    go: m\n    stop: 0"
    mean_after = NormalDist(1, 4 / 13**0.5)
    gain = mean_after.variance * mean_after.pdf(0) - mean_after.cdf(0)
    assert bw.parse(story).ask("value(y, d)").value == pytest.approx(gain, rel=1e-8)


EIGHTEEN = "x[18] ~ bernoulli(1/2)\ndecide d by loss:\n    a: x[1]\n    b: 1/2\n"
READING = "p ~ beta(1, 1)\nx ~ normal(p, 1)\ndecide d by loss:\n    a: p\n    b: 1/2\n"
EVERY_TEST = ", ".join(f"x[{at}]: 1" for at in range(1, 19))


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (f"{EIGHTEEN}strategy(d, {EVERY_TEST})", "limit", "leave out the tests"),
        (f"{EIGHTEEN}strategy(d, x[1]: -1)", "model", "0 or more"),
        (f"{EIGHTEEN}strategy(d, x[1]: P(x[2]) - 1)", "model", "0 or more"),
        (f"{EIGHTEEN}best(d | x[1], not x[1])", "impossible", "cannot happen"),
        (f"{EIGHTEEN}value(x[2], d | x[1], not x[1])", "impossible", "cannot happen"),
        (f"{READING}value(max(x, 0), d)", "unsupported", "no point mass"),
        (f"{READING}strategy(d, x: 1)", "unsupported", "cut-off"),
        (
            "x ~ bernoulli(0.1)\ndecide d by loss:\n    a: if x then inf else 0\nbest(d)",
            "model",
            "finite number",
        ),
        ("decide d by loss:\nbest(d)", "syntax|model", "option|row"),
        (
            "x ~ choice(a, b)\nc = given x:\n    a: 1\ndecide d by loss:\n    o: c\nbest(d)",
            "model",
            "x = b|case b|for b",
        ),
    ],
)
def test_bad_input_says_what_to_change(text, kind, words):
    with pytest.raises(bw.BayesworkError, match=words) as refusal:
        bw.parse(text).answers()
    assert refusal.value.kind in kind.split("|")
    assert refusal.value.line
