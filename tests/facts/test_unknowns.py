"""Letters in facts, and nonlinear facts that come to an equation in one unknown."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

import bayeswork as bw
from bayeswork.api.loading import parse_script
from tests.facts.asking import asked, shown
from tests.known_answers import solved
from tests.work.marking import mark

BOTH = "assume independent(A, B)"


@pytest.mark.parametrize(
    ("facts", "question", "answer"),
    [
        # A letter, however it stands in the fact that is turned round
        ("P(A) = 1 - 3p; P(not A) = 0.6", "p", "1/5"),
        ("P(A) = (p - 1) / 4; P(not A) = 0.5", "p", "3"),
        ("P(A) = 1 / m; P(not A) = 0.8", "m", "5"),
        ("P(A) = -t + 2; P(not A) = 0.5", "t", "3/2"),
        ("P(A) = a + b; P(B) = b; P(A) = 2 * P(B); P(not B) = 0.7", "a", "3/10"),
        ("P(A) = θ; P(B | A) = θ; P(A and B) = 0.09", "θ", "3/10"),
        ("x in {0, 1, 2}; P(x = 0) = 3c^3; P(x = 1) = 4c - 10c^2; P(x = 2) = 5c - 1", "c", "1/3"),
        ("n(A) = m; n(not A) = 12; P(A) = 1 / m", "m", "4"),
        ("n(all) = N; n(A) = 30; P(A) = 0.25", "N", "120"),
        ("x in {0, 1}; SD(x) = 0.4; P(x = 1) < 0.5", "P(x = 1)", "1/5"),
        # A double root, and roots at the ends
        (f"{BOTH}; P(A and B) = 1/4; P(A or B) = 3/4", "P(A)", "1/2"),
        (f"{BOTH}; P(A) = P(B); P(A or B) = 1", "P(A)", "1"),
        (f"{BOTH}; P(A) = P(B); P(A and B) = 0", "P(A)", "0"),
        # Irrational roots
        (f"{BOTH}; P(A) = P(B); P(A and B) = 0.5", "P(A | B)", "0.707107"),
        (f"{BOTH}; P(A) = P(B); P(A and B) = 2e-40", "P(A)", "1.41421e-20"),
        (f"{BOTH}; P(A) = P(B); P(A and B) = 0.5; P(C) = 0.5", "P(A and C)", "[0.207107, 0.5]"),
        (
            f"{BOTH}; P(A) = P(B); P(A, B) = 0.5; P(C) = P(D | C); P(C, D) = 1/8",
            "P(A and C)",
            "[0.0606602, 0.353553]",
        ),
        (
            "assume independent(A, B, C); P(A, B) = 0.12; P(B, C) = 0.2; P(A, C) = 0.15",
            "P(C)",
            "1/2",
        ),
        (
            "P(D) = 0.1; assume independent(S, T | each D); P(S | D) = P(T | D); "
            "P(S or T | D) = 0.99; P(S | not D) = P(T | not D); P(S and T | not D) = 0.04",
            "P(D | S)",
            "1/3",
        ),
    ],
)
def test_answers(facts, question, answer):
    solver, ask = asked(facts, question)
    assert shown(solver.value(ask.expr)) == answer


@pytest.mark.parametrize(
    ("facts", "kind", "words"),
    [
        ("P(A) = p; P(B | A) = 0.5", "name", '"p" is not defined, and the facts do not fix it'),
        ("prior = 0.3; P(A) = piror; P(not A) = 0.7", "name", 'did you mean "prior"'),
        ("q = 0.3; P(A) = Q; P(not A) = 0.7", "name", '"Q" is not defined'),
        ("P(A) = e; P(not A) = 0.7", "name", "exp"),
        ("P(A) = k; P(B) = k - 2", "contradiction", r"both hold: P\(A\) = k .* and P\(B\)"),
        ("P(A) = a + b; P(B) = a - b", "name", "a fact of its own"),
        ("X in {1, 2}; P(X = x) = k * x", "name", "a fact for each value of x"),
        (f"{BOTH}; P(A and B) = 0.12; P(A or B) = 0.58", "unsupported", r"P\(A\) is 0.3 or 0.4"),
        (f"{BOTH}; P(A and B) = 0.3; P(A or B) = 0.7", "contradiction", "cannot all hold"),
        ("P(A) = p; P(B | A) = p / 10^5000; P(A and B) = 0.1", "unsupported", "not linear"),
        (f"{BOTH}; P(A) = P(B); P(A or B) >= 0.7", "unsupported", "multiplies"),
    ],
)
def test_refusals(facts, kind, words):
    with pytest.raises(bw.BayesworkError, match=words) as refusal:
        asked(facts, "P(A)" if "A" in facts else "P(X)")
    assert refusal.value.kind == kind


def test_a_letter_takes_no_value_from_outside():
    with pytest.raises(bw.BayesworkError, match='no constant "p"'):
        parse_script("P(A) = p\nP(not A) = 0.7").with_constants({"p": 1})


def test_the_work_states_the_equation_and_puts_in_its_root():
    text = f"{BOTH}\nP(A) = P(B)\nP(A or B) = 0.84\nP(A and B)"
    (answer,) = solved("-", "--work", "normal", text=text)["answers"]
    mark(answer)
    equation, root, result = answer["steps"]
    assert "25" in equation["symbols"] and (root["value"], result["value"]) == ("3/5", "9/25")


EVENTS = {
    "A": lambda a, b, c: a,
    "B": lambda a, b, c: b,
    "C": lambda a, b, c: c,
    "A and B": lambda a, b, c: a and b,
    "A or C": lambda a, b, c: a or c,
    "B and not C": lambda a, b, c: b and not c,
    "A or B or C": lambda a, b, c: a or b or c,
    "A and B and C": lambda a, b, c: a and b and c,
}


def test_true_facts_about_independent_events_give_the_truth_or_no_answer():
    chance, by_root = random.Random(0), 0
    for _ in range(24):
        rates = [Fraction(chance.randint(0, 10), 10) for _ in "ABC"]
        truth = {
            event: sum(
                math.prod(rate if has else 1 - rate for rate, has in zip(rates, case, strict=True))
                for case in product((True, False), repeat=3)
                if holds(*case)
            )
            for event, holds in EVENTS.items()
        }
        facts = [f"P({event}) = {truth[event]}" for event in chance.sample(list(EVENTS), 2)]
        facts += [f"P(A) - P(B) = {rates[0] - rates[1]}", "assume independent(A, B, C)"]
        try:
            solver, ask = asked("; ".join(facts), "P(A or B or C) + P(B)")
        except bw.BayesworkError as refusal:
            assert refusal.kind == "unsupported", facts
            continue
        found, right = solver.value(ask.expr), truth["A or B or C"] + truth["B"]
        assert getattr(found, "low", found) <= right <= getattr(found, "high", found), facts
        by_root += found == right and bool(solver.system(ask.expr).roots)
    assert by_root >= 3
