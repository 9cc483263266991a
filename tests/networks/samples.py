"""Random networks, and plain enumeration to check answers against."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

from bayeswork.formats.networks.drafts import Draft

AWKWARD = [
    *("None", "NA", "TRUE", "true", "0", "1", "007", "1.0", "-3", "<5", ">=7.5", "12+", "a/b"),
    *("größe", "Jar₁", "two words", "'(5-7]'", "a,b", "a|b", "x;y", "{z}", "50%", "#1", "a//b"),
    *("/*", "back\\slash", "<&>", "else", "rest", "table", "default", "property", "node", "=1+1"),
    *("`tick`", 'say "so"', "variable", "potential", "given", "pi"),
]


def network_of(tables):
    """From {name: (states, parents, rows)}, with states and parents between spaces or in lists."""
    draft = Draft()
    for name, (states, _, _) in tables.items():
        draft.declare(name, _listed(states))
    for name, (_, parents, rows) in tables.items():
        draft.add_numerals(name, _listed(parents), " ".join(rows).split())
    return draft.finish(weights=True)


def _listed(words):
    return tuple(words.split() if isinstance(words, str) else words)


def random_network(chance, count=6, names=None, labels=None, zeros=0.15, digits=3, fewest=1):
    names = chance.sample(names, count) if names else [f"v{at}" for at in range(count)]
    tables = {}
    for name in names:
        states = chance.sample(labels or ["a", "b", "c"], chance.choice([fewest, 2, 2, 2, 3, 3]))
        parents = chance.sample(list(tables), min(len(tables), chance.randint(0, 3)))
        cases = prod(len(tables[parent][0]) for parent in parents)
        rows = [_random_row(chance, len(states), zeros, digits) for _ in range(cases)]
        tables[name] = (states, parents, rows)
    return network_of(tables)


def _random_row(chance, width, zeros, digits):
    whole = 10**digits
    cuts = [0 if chance.random() < zeros else chance.randrange(1, whole) for _ in range(width - 1)]
    ends = [0, *sorted(cuts), whole]
    parts = [ends[at + 1] - ends[at] for at in range(width)]
    return " ".join(f"{part // whole}.{part % whole:0{digits}}" for part in parts)


def random_findings(chance, network, most=3):
    nodes = chance.sample(network.nodes, chance.randint(0, most))
    return {node.name: chance.choice(node.states) for node in nodes}


def worlds(network):
    """Every assignment of states, with its exact probability."""
    states = {node.name: node.states for node in network.nodes}
    rows = {}
    for node in network.nodes:
        for case, row in zip(product(*map(states.get, node.parents)), node.rows, strict=True):
            weights = [Fraction(numeral) for numeral in row.split()]
            for state, weight in zip(node.states, weights, strict=True):
                rows[node.name, case, state] = weight / sum(weights)
    for combination in product(*states.values()):
        world = dict(zip(states, combination, strict=True))
        cells = ((n.name, tuple(map(world.get, n.parents)), world[n.name]) for n in network.nodes)
        yield world, prod(rows[cell] for cell in cells)


def enumerated(all_worlds, names, findings):
    """P(names, findings), with zeros left out."""
    joint = defaultdict(Fraction)
    for world, probability in all_worlds:
        if probability and findings.items() <= world.items():
            joint[tuple(world[name] for name in names)] += probability
    return dict(joint)


def simulated(network, count, seed, blanks=0.0):
    """For each node, the position of its state in each case, or -1 for a blank."""
    chance, drawn = np.random.default_rng(seed), {}
    for node in network.nodes:
        sums = node.table[tuple(drawn[parent] for parent in node.parents)].cumsum(-1)
        drawn[node.name] = (sums[..., :-1] <= chance.random((count, 1))).sum(-1)
    return {name: np.where(chance.random(count) < blanks, -1, at) for name, at in drawn.items()}


def witnesses(count):
    """A cause with many findings, each a rare "yes" that is ten times likelier if it is "a"."""
    finding = ("yes no", "cause", ["0.01 0.99", "0.001 0.999"])
    return network_of(
        {"cause": ("a b", "", ["0.5 0.5"])} | {f"f{i}": finding for i in range(count)}
    )


def grid(side, states=2):
    """Each node depends on those above it and to its left, so the width is about `side`."""
    tables = {}
    for row, column in product(range(side), repeat=2):
        parents = [f"g{r}_{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
        rows = [
            " ".join(str(1 + (3 * case + 5 * state + row) % 7) for state in range(states))
            for case in range(states ** len(parents))
        ]
        tables[f"g{row}_{column}"] = ([f"s{state}" for state in range(states)], parents, rows)
    return network_of(tables)


def described(network):
    """Every name, and every number exactly."""
    return {
        node.name: (node.states, node.parents, [[*map(Fraction, r.split())] for r in node.rows])
        for node in network.nodes
    }
