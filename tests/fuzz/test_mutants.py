"""Any bytes give an answer or a refusal. `python -m tests.fuzz SECONDS` tries many more."""

import random

import pytest

from tests.fuzz.mutants import Mutant, network, problem, table
from tests.fuzz.trials import outcome_of


@pytest.mark.parametrize(
    ("mutant", "count", "expected"),
    [
        (problem, 100, {"answer", "syntax", "name", "model"}),
        (network, 150, {"answer", "file"}),
        (table, 60, {"answer", "file", "name"}),
    ],
)
def test_a_mutant_is_answered_or_refused(mutant, count, expected):
    assert {outcome_of(mutant(random.Random(seed))) for seed in range(count)} >= expected


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("x ~ choice(1..6)\nP(x = 1) * sum(k for k in 1..3)", "answer"),
        ("x ~ choice(1..6)\nhigh = x > 4\nmedian(high)", "answer"),
        ("x ~ choice(1, 2)\nobserve x likelihood {1: 1, 2: inf}\nP(x)", "model"),
        ("x in {1, 2}\nP(x = 1) = 0.5\nP(E(x) mod 2 = 0)", "answer"),
        (
            "b[i in 1..3] ~ weights(r: 2, s: 1 + count(b[1..i - 2] = s))\nP(b[1] = r | b[2] = r)",
            "answer",
        ),
        ("x ~ uniform(0, 1e-5000)\nk ~ binomial(8, x)\nmode(x | k = 5)", "limit"),
        ("x ~ {a: 0.7, b: 1e999}", "model"),
        ("x ~ density(1 / 2^floor(x), 10^5000..inf)\nP(x > 1)", "unsupported"),
        ("z ~ density(1 + (z = w), 0..1)", "name"),
        ("x ~ density((x - 1)^10^5000 - 0.0001, 0..3)\nP(x > 2)", "model"),
        ("P(A) = 0.2\nx in {1, 2}\nP(x = 1) = 0.5\nP(x + P(A))", "answer"),
        ("x ~ lognormal(3.5, 44)\nmode(x)", "answer"),
        ("m ~ normal(0, 1)\ny ~ normal(m, 1)\nE(m | y = inf)", "impossible"),
        ("v ~ density(exp(-(v^2)), 0..inf)\nP(v > 1e999)", "limit"),
        ("y ~ gamma(2, 1) within 1..log(inf)\nE(y)", "answer"),
    ],
)
def test_what_longer_runs_have_found(text, outcome):
    assert outcome_of(Mutant({"p.bayes": text.encode()}, ["solve", "p.bayes"])) == outcome


def test_a_cell_with_more_digits_than_python_prints():
    files = {"t.csv": b"id,a\n1e-5000,yes\n2,no\n", "p.bayes": b'cases "t.csv"\nP(a)'}
    assert outcome_of(Mutant(files, ["solve", "p.bayes"])) == "answer"
