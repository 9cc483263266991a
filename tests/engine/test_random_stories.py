"""The engine against listing every outcome, on stories written both as text and as Python."""

import math
import random
from collections import Counter
from fractions import Fraction

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.model.errors import BayesworkError

# These make a small story take the ways that are meant for large ones.
AS_IF_LARGE = {
    "sweep._FEW_PAIRS": 0,
    "plates._MANY_CELLS": 2,
    "plates._MANY_WINDOWS": 2,
    "foresight._REHEARSED_ROWS": 2,
    "graph._MANY_NODES": 3,
    "budget._FEW_ITEMS": 2,
}


class Story:
    """`worlds` holds every outcome: its chance, and the value of each name."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines, self.scalars, self.repeats = [], [], {}
        self.worlds = [(Fraction(1), {})]
        self.add_scalar()
        while len(self.worlds) < 150 and len(self.lines) < 6:
            self.rng.choice([self.add_scalar, self.add_plate, self.add_plate, self.add_chain])()
            if self.rng.random() < 0.3:
                self.add_derived()

    def draw(self, name, weights_in, repeated=False):
        worlds = []
        for chance, world in self.worlds:
            weights = weights_in(world)
            for value, weight in weights.items():
                held = (*world.get(name, ()), value) if repeated else value
                if weight:
                    share = Fraction(weight) / sum(weights.values())
                    worlds.append((chance * share, {**world, name: held}))
        self.worlds = worlds

    def law(self):
        rng = self.rng
        match rng.randrange(5 if self.scalars else 3):
            case 0:
                weights = {value: rng.randint(1, 4) for value in rng.sample(range(-1, 5), 3)}
                return f"weights({str(weights)[1:-1]})", lambda _: weights
            case 1:
                low = rng.randint(0, 2)
                return f"choice({low}..{low + 2})", lambda _: Counter(range(low, low + 3))
            case 2:
                p = Fraction(rng.randint(0, 5), 5)
                chances = {k: math.comb(2, k) * p**k * (1 - p) ** (2 - k) for k in range(3)}
                return f"binomial(2, {p})", lambda _: chances
            case 3:
                parent = rng.choice(self.scalars)
                text = f"weights(0: abs({parent}), 2: 1) "
                return text, lambda world: {0: abs(world[parent]), 2: 1}
        (event, holds), (one, first), (other, second) = self.event(), self.law(), self.law()
        text = f"(if {event} then {one} else {other})"
        return text, lambda world: first(world) if holds(world) else second(world)

    def add_scalar(self):
        name, (text, weights) = f"s{len(self.lines)}", self.law()
        self.lines.append(f"{name} ~ {text}")
        self.draw(name, weights)
        self.scalars.append(name)

    def add_plate(self):
        name, size = f"x{len(self.lines)}", self.rng.randint(2, 4)
        if self.rng.random() < 0.5:
            text, weights = self.law()
        else:
            parent, spare = self.rng.choice(self.scalars), self.rng.randint(1, 2)
            text = f"urn(1: 2, 2: 2, 4: abs({parent}) mod 3, 0: {spare}) without replacement"

            def weights(world):
                urn = Counter({1: 2, 2: 2, 4: abs(world[parent]) % 3, 0: spare})
                return urn - Counter(world.get(name, ()))

        self.lines.append(f"{name}[{size}] ~ {text}")
        for _ in range(size):
            self.draw(name, weights, repeated=True)
        self.repeats[name] = size

    def add_chain(self):
        name = f"c{len(self.lines)}"
        later = f"weights(0: 1 + sum({name}[1..i - 1]), 1: 2 - {name}[i - 1])"
        self.lines.append(f"{name}[i in 1..3] ~ if i = 1 then choice(0, 1) else {later}")

        def weights(world):
            past = world.get(name)
            return {0: 1 + sum(past), 1: 2 - past[-1]} if past else {0: 1, 1: 1}

        for _ in range(3):
            self.draw(name, weights, repeated=True)
        self.repeats[name] = 3

    def add_derived(self):
        name = f"d{len(self.lines)}"
        if self.repeats and self.rng.random() < 0.5:
            source, size = self.rng.choice(list(self.repeats.items()))
            self.lines.append(f"{name}[i in 1..{size}] = {source}[i] mod 2")
            for _, world in self.worlds:
                world[name] = tuple(value % 2 for value in world[source])
            self.repeats[name] = size
            return
        text, value = self.number()
        self.lines.append(f"{name} = {text}")
        for _, world in self.worlds:
            world[name] = value(world)
        self.scalars.append(name)

    def number(self):
        rng, scalar = self.rng, self.rng.choice(self.scalars)
        kind = rng.randrange(10 if self.repeats else 2)
        if kind == 0:
            return scalar, lambda world: world[scalar]
        if kind == 1:
            (one, first), (other, second) = self.number(), (scalar, lambda world: world[scalar])
            return f"(2 * {one} - {other})", lambda world: 2 * first(world) - second(world)
        name, size = rng.choice(list(self.repeats.items()))
        low = rng.randint(1, size) if rng.random() < 0.5 else 1
        high = rng.randint(low, size) if rng.random() < 0.5 else size
        part, mark = f"{name}[{low}..{high}]", rng.randint(0, 2)
        text, of = rng.choice(
            [
                (f"{name}[{low}]", lambda xs, _: xs[0]),
                (f"sum({part})", lambda xs, _: sum(xs)),
                (f"min({part})", lambda xs, _: min(xs)),
                (f"max({part})", lambda xs, _: max(xs)),
                (f"distinct({part})", lambda xs, _: len(set(xs))),
                (f"count({part} = {mark})", lambda xs, _: xs.count(mark)),
                (f"(max({part}) - min({part}))", lambda xs, _: max(xs) - min(xs)),
                (
                    f"max(count({part} = k) for k in 0..2)",
                    lambda xs, _: max(map(xs.count, range(3))),
                ),
                (f"count({part} > {scalar})", lambda xs, w: sum(x > w[scalar] for x in xs)),
                (f"{name}[1 + {scalar} mod 2]", lambda _, w: w[name][w[scalar] % 2]),
                (f"sum({name}[1..{scalar} mod 3])", lambda _, w: sum(w[name][: w[scalar] % 3])),
            ]
        )
        return text, lambda world: of(world[name][low - 1 : high], world)

    def event(self):
        rng, mark = self.rng, self.rng.randint(0, 3)
        kind = rng.randrange(9 if self.repeats else 6)
        if kind == 0:
            (one, first), (other, second) = self.event(), self.event()
            return f"({one} or not {other})", lambda world: first(world) or not second(world)
        if kind < 6:
            text, value = self.number()
            return rng.choice(
                [
                    (f"{text} = {mark}", lambda world: value(world) == mark),
                    (f"{text} > {mark}", lambda world: value(world) > mark),
                    (f"{text} in 0.5..{mark + 1}", lambda world: 0.5 <= value(world) <= mark + 1),
                ]
            )
        name = rng.choice(list(self.repeats))
        return rng.choice(
            [
                (f"any({name} = {mark})", lambda world: mark in world[name]),
                (f"all({name} <= {mark})", lambda world: max(world[name]) <= mark),
                (f"all({name}[1..2] = {mark})", lambda world: world[name][:2] == (mark, mark)),
                (f"{name}[2] = {mark}", lambda world: world[name][1] == mark),
            ]
        )


@pytest.mark.parametrize("seed", range(60))
def test_the_engine_agrees_with_listing_every_outcome(seed, monkeypatch):
    if seed % 2:
        for name, value in AS_IF_LARGE.items():
            monkeypatch.setattr(f"bayeswork.engine.story.{name}", value)
    story = Story(seed)
    for _ in range(4):
        (subject, value), (event, holds) = story.number(), story.event()
        evidence = [story.event() for _ in range(story.rng.randrange(3))]
        given = " | " + ", ".join(text for text, _ in evidence) if evidence else ""
        asked = [f"P({subject}{given})", f"P({event}{given})", f"Var({subject}{given})"]
        text = "\n".join([*story.lines, *asked])
        problem = parse_problem(text)
        solver = Solver(problem)
        kept = [(p, world) for p, world in story.worlds if all(seen(world) for _, seen in evidence)]
        if not kept:
            with pytest.raises(BayesworkError) as refusal:
                solver.solve(problem.questions[0])
            assert refusal.value.kind == "impossible", text
            continue
        total, chances = sum(p for p, _ in kept), Counter()
        for p, world in kept:
            chances[value(world)] += p / total
        mean = sum(x * p for x, p in chances.items())
        spread, chance, variance = (solver.solve(q).result for q in problem.questions)
        assert {x: p for (x,), p in spread.outcomes if p} == chances, text
        assert chance.value == sum(p for p, world in kept if holds(world)) / total, text
        assert variance.value == sum((x - mean) ** 2 * p for x, p in chances.items()), text
