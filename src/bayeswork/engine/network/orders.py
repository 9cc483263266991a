"""Orders of elimination, searched for in proportion to the work that they could save.

As in `einsum`, an axis is one character, and the scope of a table is the string of its axes.
"""

import random
from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush
from math import inf, prod
from typing import NamedTuple, TypeAlias

Sizes: TypeAlias = Mapping[str, int]

# No plan with a larger table could be run, so no order is followed beyond it.
HOPELESS = 10**13
# One search by least fill costs about as much, for each axis, as this many multiplications.
_SEARCH_COST = 100_000
_MOST_SEARCHES = 24
# The search that weighs each axis by its size, which is in vain where all are alike.
_WEIGHED = 1
# The search that takes the axes as they sort, which suits a grid or a process over time.
_SWEEP = 2


class Order(NamedTuple):
    """Axes in the order that they are summed, and the entries of all the products on the way.

    An order that was given up is cut short, and its `work` is only what it had reached.
    """

    axes: str
    work: int


def best_order(scopes: Iterable[str], sizes: Sizes, kept: str = "", runs: int = 1) -> Order:
    """An order for every axis that is not kept, as good as is worth finding for so many runs.

    >>> best_order(["ab", "bc", "cd"], dict(a=2, b=3, c=4, d=5), kept="d")
    Order(axes='abc', work=38)
    """
    graph: dict[str, set[str]] = {}
    for scope in scopes:
        for axis in scope:
            if axis in graph:
                graph[axis].update(scope)
            else:
                graph[axis] = set(scope)
    best = _by_least_weight(_copied(graph), sizes, kept)
    for search in range(_MOST_SEARCHES):
        if runs * best.work < (search + 1) ** 2 * _SEARCH_COST * len(graph):
            break
        if search == _WEIGHED and len({sizes[axis] for axis in graph}) == 1:
            continue
        found = _by_least_fill(_copied(graph), sizes, kept, search, min(best.work, HOPELESS))
        best = min(best, found, key=lambda order: order.work)
        if best.work > HOPELESS and search >= _SWEEP:
            break
    return best


def _copied(graph: Mapping[str, set[str]]) -> dict[str, set[str]]:
    return {axis: set(clique) for axis, clique in graph.items()}


def _by_least_weight(graph: dict[str, set[str]], sizes: Sizes, kept: str) -> Order:
    """Always sum the axis whose product is smallest."""
    size = sizes.__getitem__
    weights = {axis: prod(map(size, clique)) for axis, clique in graph.items() if axis not in kept}
    heap = [(weight, axis) for axis, weight in weights.items()]
    heapify(heap)
    order, work = [], 0
    while weights and work <= HOPELESS:
        weight, axis = heappop(heap)
        if weights.get(axis) != weight:
            continue
        del weights[axis]
        order.append(axis)
        work += weight
        clique = graph[axis]
        for other in clique:
            if other in weights:
                around = graph[other]
                weight = weights[other] // size(axis) * prod(map(size, clique - around))
                around |= clique
                around.remove(axis)
                weights[other] = weight
                heappush(heap, (weight, other))
    return Order("".join(order), work)


def _by_least_fill(
    graph: dict[str, set[str]], sizes: Sizes, kept: str, search: int, bound: int
) -> Order:
    """Always sum the axis that joins the fewest others anew, as each search counts that."""
    size = sizes.__getitem__
    chance = random.Random(search)
    bias = {axis: 1 + chance.random() * (search > _SWEEP) / 2 for axis in graph}

    def score(axis: str) -> tuple[float, float, str]:
        clique = graph[axis]
        if search == _SWEEP:
            return 0, 0, axis
        if len(clique) > HOPELESS.bit_length():
            return inf, inf, axis
        if search % 2:
            fill = sum([size(other) * sum(map(size, clique - graph[other])) for other in clique])
        else:
            fill = sum([len(clique - graph[other]) for other in clique])
        return fill * bias[axis], prod(map(size, clique)), axis

    scores = {axis: score(axis) for axis in graph if axis not in kept}
    heap = sorted(scores.values())
    order, work = [], 0
    while scores and work <= bound:
        fill, _, axis = entry = heappop(heap)
        if scores.get(axis) != entry:
            continue
        del scores[axis]
        order.append(axis)
        clique = graph.pop(axis)
        work += prod(map(size, clique))
        clique.remove(axis)
        changed = set(clique)
        for other in clique:
            around = graph[other]
            around.remove(axis)
            for joined in clique - around if fill else ():
                changed |= around & graph[joined]
            around |= clique
        for other in changed & scores.keys():
            scores[other] = score(other)
            heappush(heap, scores[other])
    return Order("".join(order), work)
