"""Lumps and cuts of endless variables, against adding up their first many values in floats."""

import random
from itertools import product

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from tests.known_answers import solved

STORY = """
g ~ geometric(3/5)
a ~ bernoulli(1/3)
y ~ if a then g else choice(1, 20)
d[2] ~ choice(1..3)
c[2] ~ if a then g else choice(0, 1)
"""
WORLDS = [
    (
        0.6 * 0.4 ** (g - 1) / 9 * (1 / 3 if a else 2 / 3 / 8),
        {"g": g, "a": a, "y": y, "d": d, "c": c},
    )
    for g, a, d in product(range(1, 70), (True, False), product((1, 2, 3), repeat=2))
    for y, c in ([(g, (g, g))] if a else product((1, 20), product((0, 1), repeat=2)))
]
NUMBERS = {
    "g": lambda g, **_: g,
    "y": lambda y, **_: y,
    "a": lambda a, **_: a,
    "g^2": lambda g, **_: g**2,
    "min(g, 19)": lambda g, **_: min(g, 19),
    "max(y - 18, 0)": lambda y, **_: max(y - 18, 0),
    "d[1]": lambda d, **_: d[0],
    "sum(d)": lambda d, **_: sum(d),
    "sum(d + d)": lambda d, **_: 2 * sum(d),
    "sum(d * g)": lambda d, g, **_: sum(d) * g,
    "sum(d - g)": lambda d, g, **_: sum(d) - 2 * g,
    "sum(c)": lambda c, **_: sum(c),
    "sum(c - y)": lambda c, y, **_: sum(c) - 2 * y,
    "max(c)": lambda c, **_: max(c),
    "count(c > 17)": lambda c, **_: sum(each > 17 for each in c),
}
EVIDENCE = {
    "true": lambda **_: True,
    "g > 15": lambda g, **_: g > 15,
    "y = 20": lambda y, **_: y == 20,
    "y > 16": lambda y, **_: y > 16,
    "c[1] = 19": lambda c, **_: c[0] == 19,
    "sum(c) > 30": lambda c, **_: sum(c) > 30,
    "d[2] = 3, g > 14": lambda d, g, **_: d[1] == 3 and g > 14,
}
SIGNS = {"+": lambda u, v: u + v, "-": lambda u, v: u - v, "*": lambda u, v: u * v}


@pytest.mark.parametrize("seed", range(25))
def test_moments_and_chances_agree_with_a_long_sum(seed):
    rng = random.Random(seed)
    left, right, sign, given = (rng.choice([*of]) for of in (NUMBERS, NUMBERS, SIGNS, EVIDENCE))
    subject = f"1 * {left} {sign} {right}"
    kept = [
        (weight, SIGNS[sign](NUMBERS[left](**world), NUMBERS[right](**world)))
        for weight, world in WORLDS
        if EVIDENCE[given](**world)
    ]

    def average(of):
        return sum(weight * of(x) for weight, x in kept) / sum(weight for weight, _ in kept)

    mean = average(lambda x: x)
    wanted = {
        f"E({subject} | {given})": mean,
        f"Var({subject} | {given})": average(lambda x: (x - mean) ** 2),
        f"P({subject} > 18 | {given})": average(lambda x: x > 18),
    }
    problem = parse_problem(STORY + "\n".join(wanted))
    solver = Solver(problem)
    found = {q.text: float(solver.solve(q).result.value) for q in problem.questions}
    assert found == pytest.approx(wanted, rel=1e-9, abs=1e-9)


def test_a_value_past_the_cut_of_a_posterior_is_not_ruled_out():
    text = "n ~ poisson(3)\nk ~ binomial(n, 1/2)\nobserve k = 1\nupdates(n)"
    (update,) = solved("-", text=text)["answers"][0]["updates"]
    assert [row["value"] for row in update["posterior"] if row["exact"] == "0"] == ["0"]
