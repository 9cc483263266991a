"""Two independent numbers compared, or added where only `breaks` matter, without pairing them.

The values of one are sorted. Against each value of the other, they fall into a few runs.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from operator import itemgetter

from bayeswork.engine.story.budget import spend
from bayeswork.engine.story.lumps import Lump, UndecidedError
from bayeswork.engine.story.plan import Entry
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.weights import Spread, State, Weight, summed
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, is_finite

_RANK_STEPS, _RUN_STEPS = 5, 10


def least_steps(lone_rows: float, other_rows: float) -> int:
    """As a rule, a value of the other side has runs below it, at it and above it."""
    return int(_RANK_STEPS * lone_rows + 3 * _RUN_STEPS * other_rows)


def lone_side(entry: Entry, tables: Sequence[tuple[int, ...]]) -> int | None:
    """If the entry is a contest, which side has a table to itself that nothing later reads."""
    sides = entry.node.term.sides
    if sides and entry.node.role == "derive" and (sides.is_comparison or entry.breaks is not None):
        for side, node in enumerate(entry.node.term.inputs):
            if node in entry.finished and (node,) in tables:
                return side
    return None


class Contest:
    """`rows` are the lone side's, and `result` is the entry's value in a case of both inputs."""

    def __init__(self, entry: Entry, side: int, rows: Spread, result: Callable[[Row], State]):
        assert entry.node.term.sides is not None
        self._sides, self._side = entry.node.term.sides, side
        self._rows, self._result = rows, result
        self._breaks = {0} if self._sides.is_comparison else entry.breaks or ()
        spend(_RANK_STEPS * len(rows.weights))
        numbers = [(self._number(side, row), row) for row in rows.weights]
        ranked = sorted((pair for pair in numbers if pair[0] is not None), key=itemgetter(0))
        self._numbers, self._ranked = [pair[0] for pair in ranked], [pair[1] for pair in ranked]
        self._unranked = [row for number, row in numbers if number is None]
        self._weights = [rows.weights[row] for row in self._ranked]
        # Each tail is added up from its own end, where its digits are not lost against the total.
        self._below = list(accumulate(self._weights))
        self._above = list(accumulate(reversed(self._weights)))[::-1]

    def _number(self, side: int, row: Row) -> State:
        """What one side comes to, or None unless that is one finite number."""
        term = self._sides.terms[side]
        with suppress(BayesworkError, UndecidedError):
            value = term.formula({term.node: row[0]})
            if not isinstance(value, Lump | str) and is_finite(value):
                return value
        return None

    def against(self, other: Row) -> Spread:
        """The chances of the entry's value, given the other side's input."""
        number, weights = self._number(1 - self._side, other), self._rows.weights
        runs = [(row, weights[row]) for row in (weights if number is None else self._unranked)]
        runs += () if number is None else self._runs(number)
        spend(_RUN_STEPS * len(runs))
        results = ((self._result(other + row if self._side else row + other), w) for row, w in runs)
        return Spread(summed(results), self._rows.total, self._rows.error)

    def _runs(self, other: Number) -> Iterator[tuple[Row, Weight]]:
        sign, count = self._sides.sign, len(self._numbers)
        points = [sign * (b - other) if self._side else b - sign * other for b in self._breaks]
        edges = {find(self._numbers, at) for at in points for find in (bisect_left, bisect_right)}
        for start, stop in pairwise(sorted({0, count, *edges})):
            if start == 0 or stop == count:
                yield self._ranked[start], self._above[start] if start else self._below[stop - 1]
            else:
                spend((stop - start) // 16)
                yield self._ranked[start], sum(self._weights[start:stop])
