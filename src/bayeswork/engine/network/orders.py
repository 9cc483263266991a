"""Orders of elimination, searched for in proportion to the work that they could save.

As in `einsum`, an axis is one character, and the scope of a table is the string of its axes.
"""

import random
from collections.abc import Callable, Collection, Iterable, Mapping
from heapq import heapify, heappop, heappush
from math import inf, prod
from typing import NamedTuple, TypeAlias

Sizes: TypeAlias = Mapping[str, int]
# The clique of each axis: itself, and those that share a table with it.
Graph: TypeAlias = dict[str, set[str]]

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
    graph: Graph = {}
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


def _copied(graph: Graph) -> Graph:
    return {axis: set(clique) for axis, clique in graph.items()}


def _by_least_weight(graph: Graph, sizes: Sizes, kept: str) -> Order:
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


class _Fills:
    """A graph whose axes are being summed, and the pairs that summing each would join anew.

    A pair counts as the product of what its axes `weigh`. A fill is worked out when it is first
    asked for, and from then on only corrected, which in a dense graph is far quicker.
    """

    def __init__(self, graph: Graph, weigh: Callable[[Collection[str]], int]) -> None:
        self._graph, self._weigh = graph, weigh
        self._fills: dict[str, int] = {}

    def of(self, axis: str) -> int:
        if axis not in self._fills:
            graph, weigh, clique = self._graph, self._weigh, self._graph[axis]
            twice = sum([weigh(other) * weigh(clique - graph[other]) for other in clique])
            self._fills[axis] = twice // 2
        return self._fills[axis]

    def sum_out(self, axis: str) -> set[str]:
        """Join the neighbours of an axis and remove it. Gives the axes whose fills may differ."""
        graph, weigh, fills = self._graph, self._weigh, self._fills
        clique = graph.pop(axis) - {axis}
        changed = set(clique)
        for one in clique:
            for other in clique - graph[one]:
                changed |= self._join(one, other)
            graph[one].remove(axis)
            if one in fills:
                fills[one] -= weigh(axis) * weigh(graph[one] - clique)
        return changed

    def _join(self, one: str, other: str) -> set[str]:
        """Add an edge, and give the neighbours that its ends share."""
        graph, weigh, fills = self._graph, self._weigh, self._fills
        shared, pair = graph[one] & graph[other], weigh(one) * weigh(other)
        for axis in shared:
            if axis in fills:
                fills[axis] -= pair
        for end, new in (one, other), (other, one):
            if end in fills:
                fills[end] += weigh(new) * weigh(graph[end] - shared) - pair
            graph[end].add(new)
        return shared


def _by_least_fill(graph: Graph, sizes: Sizes, kept: str, search: int, bound: int) -> Order:
    """Always sum the axis that joins the fewest others anew, as each search counts that."""
    size = sizes.__getitem__
    chance = random.Random(search)
    bias = {axis: 1 + chance.random() * (search > _SWEEP) / 2 for axis in graph}
    fills = _Fills(graph, (lambda axes: sum(map(size, axes))) if search % 2 else len)

    def score(axis: str) -> tuple[float, float, str]:
        clique = graph[axis]
        if search == _SWEEP:
            return 0, 0, axis
        if len(clique) > HOPELESS.bit_length():
            return inf, inf, axis
        return fills.of(axis) * bias[axis], prod(map(size, clique)), axis

    scores = {axis: score(axis) for axis in graph if axis not in kept}
    heap = sorted(scores.values())
    order, work = [], 0
    while scores:
        *_, axis = entry = heappop(heap)
        if scores.get(axis) != entry:
            continue
        del scores[axis]
        order.append(axis)
        work += prod(map(size, graph[axis]))
        if work > bound:
            break
        for other in fills.sum_out(axis) & scores.keys():
            scores[other] = score(other)
            heappush(heap, scores[other])
    return Order("".join(order), work)
