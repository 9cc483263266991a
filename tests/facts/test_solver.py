"""Awkward facts, with answers worked out on paper."""

from fractions import Fraction

import pytest

from bayeswork.api.loading import parse_problem
from bayeswork.engine.facts.solver import FactSolver
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from tests.facts.asking import asked, shown

MARGINS = "P(A) = 0.7; P(B) = 0.6"
RATES = "P(T | D) = 0.9; P(T | not D) = 0.2"
RANGES = "P(A) >= 0.2; P(A) <= 0.6; P(B) >= 0.1; P(B) < 0.5"
STARS = "x in {1, 2, 3, 4, 5}; P(x >= 4) = 60%; P(x = 1) = 10%"


def numbered(template, count, between="; "):
    return between.join(template.format(i=i, next=i + 1) for i in range(1, count + 1))


@pytest.mark.parametrize(
    ("facts", "question", "answer"),
    [
        # Ends that are not reached
        (RATES, "P(T)", "(1/5, 9/10)"),
        (RATES, "odds(D)", "(0, inf)"),
        ("P(A) > 1/2; P(B) >= 1/2", "P(A and B)", "(0, 1]"),
        ("P(A) <= 0.3; P(A and B) = 0", "P(B | A)", "0"),
        ("P(A) = 1", "odds(A)", "inf"),
        # Counts
        ("n(A) = 10; P(A) >= 1/4", "n(all)", "[10, 40]"),
        ("n(A) = 10; n(B) = 30", "P(A) / P(B)", "1/3"),
        ("n(A) = 10; P(B) = 0.5", "n(B)", "[5, inf)"),
        ("n(A) = 10; n(B) = 30", "P(A)", "(0, 1/3]"),
        ("n(all) = 50; n(A) = 2 * n(not A) + 5", "n(A)", "35"),
        ("n(A and B) = 6; P(B | A) = 0.3; P(A) = 0.4", "n(all)", "50"),
        # Other ways to state a fact
        ("odds(A) = 3; odds(B | A) = 1/4", "P(A and B)", "3/20"),
        ("x in {0, 1, 2}; E(x) = 1.5; P(x = 0) = 0.1", "P(x = 2)", "3/5"),
        ("x in {0, 1, 2}; E(x) = 1; Var(x) = 0.5", "P(x = 1)", "1/2"),
        ("x in {0, 1, 2}; E(x) = 1; SD(x) = 0.5", "P(x = 1)", "3/4"),
        ("P(A) / P(B) = 2; P(A) + P(B) = 0.9", "P(B)", "3/10"),
        ("P(A | B) = P(B | A); P(A and B) = 0.1; P(A) = 0.4", "P(B)", "2/5"),
        ("P(A) = pi / 4; P(B | A) = 1/2", "P(A and B)", "0.392699"),
        # Linear once something else is fixed, in whatever order
        (
            "P(B and C) = P(B) * P(C); P(A) * P(B) = 0.1; P(C) = P(A); P(A) = 0.5",
            "P(B or C)",
            "3/5",
        ),
        ("P(A | B) = 0.3; P(A or B) = 0.58; assume independent(A, B)", "P(B)", "2/5"),
        ("P(A and B) = 0.12; P(A and not B) = 0.18; assume independent(A, B)", "P(B)", "2/5"),
        ("P(A) = P(B) = 1/2; P(A or B or C) = 0.9; assume independent(A, B, C)", "P(C)", "3/5"),
        (
            "x in {u, v, w}; P(u) = P(v) = 0.2; P(w, B) = 0.3; assume independent(x, B)",
            "P(B)",
            "1/2",
        ),
        (
            f"{RATES}; P(U | D) = 0.5; assume independent(T, U | each D)",
            "P(T, U | not D)",
            "[0, 1/5]",
        ),
        # Arithmetic on open quantities
        (RATES, "P(T | D) * P(D) + P(T | not D) * P(not D) - P(T)", "0"),
        (RATES, "odds(D | T) / odds(D)", "9/2"),
        (RATES, "P(D | T) / P(D)", "(1, 9/2)"),
        (RATES, "P(D | T) - P(D)", "(0, 0.359246]"),
        (MARGINS, "P(A | B) * P(B | A)", "[3/14, 6/7]"),
        (MARGINS, "abs(P(A and B) - 0.4)", "[0, 1/5]"),
        (RANGES, "P(A) * P(B)", "[1/50, 3/10)"),
        (RANGES, "P(A) * P(not A)", "[4/25, 1/4]"),
        (RANGES, "min(P(A), P(B))", "[1/10, 1/2)"),
        ("P(A) >= 0; P(B) >= 0", "P(A and B) - P(A) * P(B)", "[-1/4, 1/4]"),
        ("P(T | D) >= 0.9; P(T | not D) <= 0.1", "P(T | D) / P(T | not D)", "[9, inf)"),
        ("P(T | D) >= 0.9; P(T | not D) <= 0.1", "P(T | D) - P(T | not D)", "[4/5, 1]"),
        ("P(A) >= 0.2; P(B) >= 0", "P(B) / P(B | not A)", "(0, inf)"),
        # Spreads and quantiles
        ("x in {0, 1, 2}; E(x) = 1", "SD(x)", "[0, 1]"),
        ("x in {0, 1, 2}; P(x = 1) = 1/2", "Var(x)", "[1/4, 1/2]"),
        (STARS, "Var(x)", "[21/25, 261/100]"),
        (STARS, "median(x)", "[4, 5]"),
        (STARS, "quantile(x, 10%)", "1"),
        ("k in {0, 1, 2, 4}; P(k = 0) = 0.1; P(k = 1) = 0.2", "median(1/k | k > 0)", "[1/4, 1/2]"),
        # Derived variables and uncertain evidence
        (f"{MARGINS}; prize = if A and B then 10 else 0", "E(prize)", "[3, 6]"),
        ("x in {a, b}; P(a) <= 1/2; observe x likelihood {a: 4, b: 1}", "P(a)", "[0, 4/5]"),
    ],
)
def test_answers(facts, question, answer):
    solver, ask = asked(facts, question)
    assert shown(solver.value(ask.expr)) == answer


def test_thirty_tests_with_an_open_base_rate():
    rates = numbered("P(T{i} | D) = 0.6; P(T{i} | not D) = 0.4", 30)
    tests = numbered("T{i}", 30, ", ")
    facts = f"{rates}; P(D) <= 1/2; assume independent({tests} | each D)"
    solver, ask = asked(facts, f"P(D | {tests})")
    assert solver.value(ask.expr) == Bounds(0, Fraction(3**30, 3**30 + 2**30), low_reached=False)


def test_a_chain_of_thirty_needs_no_joint_table():
    solver, ask = asked(f"P(A1) = 1; {numbered('P(A{next} | A{i}) = 0.9', 29)}", "P(A30)")
    assert solver.value(ask.expr) == Bounds(Fraction(9, 10) ** 29, 1 - Fraction(9, 10) ** 28 / 10)


@pytest.mark.parametrize(
    ("fact", "event", "answer"),
    [
        ("P(A{i}) <= 0.01", numbered("A{i}", 40, " or "), "[0, 2/5]"),
        ("0.01 < P(A{i}) < 0.02", numbered("A{i}", 40, " or "), "(1/100, 4/5)"),
        ("0.01 <= P(A{i}) < 0.03", numbered("A{i}", 40, " or "), "[1/100, 1]"),
        ("P(A{i}) = 0.99", numbered("A{i}", 40, " and "), "[3/5, 99/100]"),
        ("P(A{i}) = 0.01", f"not ({numbered('A{i}', 40, ' or ')})", "[3/5, 99/100]"),
        ("P(A{i} | B{i}) = 0.5", numbered("A{i} and B{i}", 40, " or "), "(0, 1]"),
    ],
    ids=range(6),
)
def test_boole_on_forty_events(fact, event, answer):
    solver, ask = asked(numbered(fact, 40), f"P({event})")
    assert shown(solver.value(ask.expr)) == answer


def test_a_word_for_everyone_is_an_event_if_it_is_used_as_one():
    for facts, answer in (("", "1/4"), ("; n(total and A) = 0", "(0, 1/5]")):
        solver, ask = asked(f"n(total) = 40; n(A) = 10{facts}", "P(A)")
        assert shown(solver.value(ask.expr)) == answer


@pytest.mark.parametrize(
    "chances",
    [
        f"{numbered('P(A{i})', 20, ' = ')} = 0.9",
        f"P(A1) = 0.9; {numbered('P(A{next}) = P(A1)', 19)}",
    ],
    ids=["in a chain", "one by one"],
)
def test_twenty_independent_events_that_are_equally_likely(chances):
    events = numbered("A{i}", 20, ", ")
    solver, ask = asked(f"{chances}; assume independent({events})", f"P({events})")
    assert solver.value(ask.expr) == Fraction(9, 10) ** 20


def test_unrelated_events_stay_apart():
    solver, ask = asked("n(all) = 100; " + numbered("n(A{i}) = {i}", 60), "n(A50 and A60)")
    assert solver.value(ask.expr) == Bounds(10, 50)


@pytest.mark.parametrize(
    ("facts", "question", "kind", "words"),
    [
        ("P(A) = 0; P(B) = 0.5", "P(B | A)", "impossible", "A cannot happen"),
        ("P(A) = 0; P(B) = 0.5", "P(B) / P(A)", "model", "divides by"),
        ("P(A) * P(B) = 0.1", "P(A)", "unsupported", "not linear"),
        ("P(A) = 0.5; P(B) >= 0", "floor(10 * P(B))", "unsupported", "tightest bounds"),
        (
            "P(C) = 0.1; P(A) = P(B) = 0.6; assume exclusive(A, B)",
            "P(C)",
            "contradiction",
            r"hold: P\(A\)",
        ),
        ("P(A) = 1e-30000", "P(A)", "limit", "20,000 digits"),
        (
            "P(A) = 1/3^40000; P(B | A) = 1/7^20000; P(C | B) = 1/2^60000",
            "P(A | C)",
            "limit",
            "shorter numbers",
        ),
        (
            numbered("P(A{i}) = 0.9", 20),
            f"P(A1 | {numbered('A{i}', 20, ', ')})",
            "limit",
            "20 events",
        ),
    ],
)
def test_refusals(facts, question, kind, words):
    with pytest.raises(BayesworkError, match=words) as refusal:
        solver, ask = asked(facts, question)
        solver.value(ask.expr)
    assert refusal.value.kind == kind


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        (f"{MARGINS}; P(A and B) = 0.42", True),
        ("P(A | B) = 0.3; P(A | not B) = 0.3", True),
        (MARGINS, None),
        (RANGES, None),
        ("P(A | B) = 0.9; P(A | not B) = 0.2", False),
        ("P(A | B) >= 0.9; P(A | not B) <= 0.2", False),
        ("P(A) = 0.5; P(A | B) > 0.5", False),
        ("P(A) > 0; P(B) > 0; assume exclusive(A, B)", False),
    ],
)
def test_independence(facts, verdict):
    solver, ask = asked(facts, "independent(A, B)")
    assert solver.independent(ask) is verdict


TWO_TESTS = f"P(D) = 0.1; {RATES}; P(U | D) = 0.8; P(U | not D) = 0.1"


@pytest.mark.parametrize(
    ("facts", "question", "words"),
    [
        (MARGINS, "P(A | B)", "a value for P(A and B) would settle it"),
        (MARGINS, "P(A or B)", "so would assume independent(A, B)"),
        (RATES, "P(D | T)", "a value for P(D) would"),
        ("P(D) = 0.1; P(T | D) = 0.9", "P(D | T)", "a value for P(T | not D) would"),
        ("n(A) = 10; n(B | A) = 5", "P(A)", "a value for n(all) would"),
        ("n(U) = 50; n(A) = 10", "P(A)", "write n(all) for n(U)"),
        (TWO_TESTS, "P(D | T, U)", "assume independent(T, U | each D)"),
        (f"{TWO_TESTS}; assume independent(T, U | D)", "P(D | T, U)", "write | each D"),
        ("P(positive | D) = 0.9; P(postive | not D) = 0.1", "P(D)", "positive and postive are"),
        ("P(positive | D) = 0.9; P(negative | not D) = 0.9", "P(D)", "write not positive"),
        (f"{MARGINS}; P(AB) = 0.5", "P(A or B)", "for both, write A and B"),
        ("P(M1) = 0.6; P(M2) = 0.4; P(F | M1) = 0.1; P(F | M2) = 0.2", "P(F)", "in {M1, M2}"),
    ],
)
def test_advice(facts, question, words):
    solver, ask = asked(facts, question)
    assert any(words in sentence for sentence in solver.advice(ask.expr)), solver.advice(ask.expr)


def test_numbered_events_are_not_taken_for_slips():
    solver, ask = asked("P(test1) = 0.7; P(test2) = 0.6", "P(test1, test2)")
    assert solver.advice(ask.expr)[1:] == ("the events found are test1 and test2",)


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ("n(all) = 10; P(A) = 1/4", "not a whole number"),
        ("n(all) = 10; n(A) > 2; P(A) <= 3/4", "at least 3 and at most 7"),
    ],
)
def test_counts_that_are_not_whole_are_pointed_out(facts, words):
    solver, ask = asked(facts, "n(A)")
    (caution,) = solver.cautions(ask.expr)
    assert words in caution


def test_an_irrational_answer_leaves_later_ones_exact():
    problem = parse_problem("x in {1, 2}\nP(x = 1) = 1/4\nE(sqrt(x))\nP(x = 2)\n2 * E(sqrt(x))")
    solver = FactSolver(problem)
    answers = [shown(solver.value(question.ask.expr)) for question in problem.questions]
    assert answers == ["1.31066", "3/4", "2.62132"]


@pytest.mark.slow
def test_hundreds_of_values_each_with_its_share():
    shares = numbered("P(x = {i}) = 1/200; P(B | x = {i}) = {i}/201", 200)
    solver, ask = asked(f"x in {{1..200}}; {shares}", "P(B)")
    assert solver.value(ask.expr) == Fraction(1, 2)
