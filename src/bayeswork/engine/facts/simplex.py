"""The simplex method on sparse rows of integers, so that nothing is ever rounded."""

import heapq
import math
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from bayeswork.engine.story.budget import Budget
from bayeswork.model import limits
from bayeswork.model.numbers import Exact

# A linear form, or a point: a coefficient for each column, with zeros left out.
Form: TypeAlias = Mapping[int, Exact]
Row: TypeAlias = dict[int, int]

# Columns from 0 up are unknowns that cannot be negative. Those below are only carried along.
CONSTANT = -1
_SCALE = -2
_NUDGE = -3
FIRST_TAG = -4
_ARTIFICIAL = sys.maxsize
# After this many pivots without progress, Bland's rule takes over: it is slow but cannot cycle.
_PATIENCE = 1_000
# How many entries are read in choosing a pivot, and to how many binary places.
_WEIGHED = 4_000
_BITS = 16
# An entry of this many bits costs one step more than a short one.
_BITS_IN_A_STEP = 128


def mix(*terms: tuple[Exact, Form]) -> Form:
    """A sum of multiples of forms.

    >>> mix((1, {0: 1, 1: 2}), (-2, {1: 1, 2: 1}))
    {0: 1, 2: -2}
    """
    total: dict[int, Exact] = {}
    for multiple, form in terms:
        for column, coefficient in form.items():
            total[column] = total.get(column, 0) + multiple * coefficient
    return {column: coefficient for column, coefficient in total.items() if coefficient}


def excess(top: Form, bottom: Form, share: Exact) -> Form:
    """A form that is positive, zero or negative as `top / bottom - share` is."""
    return mix((share.denominator, top), (-share.numerator, bottom))


def value_at(form: Form, point: Form) -> Exact:
    return sum(form[column] * point[column] for column in form.keys() & point.keys())


def whole_row(form: Form) -> Row:
    """The smallest positive multiple of a form that has whole coefficients."""
    scale = math.lcm(*(part.denominator for part in form.values()))
    return _lowest({j: part.numerator * (scale // part.denominator) for j, part in form.items()})


def _lowest(row: Row) -> Row:
    divisor = math.gcd(*row.values())
    if divisor == 1 and all(row.values()):
        return row
    return {column: entry // divisor for column, entry in row.items() if entry}


def _eliminated(row: Row, pivots: Mapping[int, Row]) -> Row:
    """The row without the columns of `pivots`, each of which is in its own pivot row alone."""
    keep = math.lcm(*(pivot[j] // math.gcd(pivot[j], row[j]) for j, pivot in pivots.items()))
    result = row.copy() if keep == 1 else {j: keep * entry for j, entry in row.items()}
    for column, pivot in pivots.items():
        take = keep * row[column] // pivot[column]
        for j, entry in pivot.items():
            if left := result.get(j, 0) - take * entry:
                result[j] = left
            else:
                del result[j]
    return _lowest(result)


def budget(steps: int) -> Budget:
    mend = "give fewer facts at once or shorter numbers, or tell the problem as a story"
    return Budget(steps, mend)


def _cost(entries: int, bits: int) -> int:
    """The price of changing entries. Finding a common divisor of long ones takes quadratic time."""
    length = bits // _BITS_IN_A_STEP
    return entries * (1 + length + (length // 2) ** 2)


def _bits(row: Row) -> int:
    return max(map(int.bit_length, row.values()), default=0)


class Tableau:
    """Equations `form = 0`, each solved for one basic column.

    Solving them has a budget of `steps`, and so has each later call. A refused climb stops at a
    vertex.

    The most that x can be when x + 2y = 4:

    >>> tableau = Tableau([{0: 1, 1: 2, CONSTANT: -4}])
    >>> tableau.make_feasible(), tableau.maximise({0: 1})[CONSTANT]
    (None, Fraction(4, 1))
    """

    def __init__(self, equations: Iterable[Form] = (), steps: int | None = None) -> None:
        self.rows: dict[int, Row] = {}
        self._steps = steps
        self._renew_budget()
        for equation in equations:
            self.add(equation)

    def _renew_budget(self) -> None:
        self._budget = budget(self._steps or limits.FACT_STEPS)

    def add(self, equation: Form) -> None:
        row = self._without_basics(equation)
        column = max(row, default=CONSTANT)
        if column > CONSTANT:
            self._pay_to_enter(column, row)
            self._enter(column, row)
        else:
            assert CONSTANT not in row, "the equations have no solution of any sign"

    def _without_basics(self, form: Form) -> Row:
        row = whole_row(form)
        pivots = {j: self.rows[j] for j in row.keys() & self.rows.keys()}
        bits = _bits(row) + max(map(_bits, pivots.values()), default=0)
        self._budget.spend(_cost(len(row) + sum(map(len, pivots.values())), bits))
        return _eliminated(row, pivots)

    def _pay_to_enter(self, column: int, row: Row) -> None:
        changed, bits = (other for other in self.rows.values() if column in other), _bits(row)
        self._budget.spend(
            sum(
                _cost(len(row) + len(other), bits + other[column].bit_length()) for other in changed
            )
        )

    def _enter(self, column: int, row: Row) -> None:
        if row[column] < 0:
            row = {j: -entry for j, entry in row.items()}
        for basic, other in self.rows.items():
            if column in other:
                self.rows[basic] = _eliminated(other, {column: row})
        self.rows[column] = row

    def reduced(self, form: Form) -> tuple[Fraction, Row]:
        """A positive multiple of a row that has no basic column and always equals `form`."""
        self._renew_budget()
        row = self._without_basics({**form, _SCALE: 1})
        scale = row.pop(_SCALE)
        return Fraction(math.gcd(*row.values()) or 1, scale), _lowest(row)

    @property
    def vertex(self) -> Form:
        return {
            basic: Fraction(-row[CONSTANT], row[basic])
            for basic, row in self.rows.items()
            if CONSTANT in row
        }

    def make_feasible(self) -> Row | None:
        """Move to a vertex with no negative part, or give an equation that shows there is none."""
        vertex = self.vertex
        short = [basic for basic, value in vertex.items() if value < 0]
        if not short:
            return None
        for basic in short:
            self.rows[basic] = {**self.rows[basic], _ARTIFICIAL: -self.rows[basic][basic]}
        self._enter(_ARTIFICIAL, self.rows.pop(min(short, key=vertex.__getitem__)))
        self.maximise({_ARTIFICIAL: -1})
        last = self.rows.pop(_ARTIFICIAL, {})
        for row in (last, *self.rows.values()):
            row.pop(_ARTIFICIAL, None)
        if CONSTANT in last:
            return last
        self.add(last)
        return None

    def maximise(self, form: Form) -> Form:
        """Climb from a feasible vertex to the best one, which must exist.

        Gives `form` rewritten as its greatest value plus negative multiples of unknowns.
        """
        self._renew_budget()
        objective = self._without_basics({**form, _SCALE: 1})
        # A tiny unequal shift of each row breaks ties, which would make the climb stall.
        for at, (basic, row) in enumerate(self.rows.items()):
            self.rows[basic] = {**row, _NUDGE: -row[basic] * (1_000 + at * 7_919 % 1_009)}
        try:
            objective = self._climbed(objective)
        finally:
            for row in (objective, *self.rows.values()):
                row.pop(_NUDGE, None)
        scale = objective.pop(_SCALE)
        return {column: Fraction(entry, scale) for column, entry in objective.items()}

    def _climbed(self, objective: Row) -> Row:
        stalled = 0
        while rising := [j for j, gain in objective.items() if gain > 0 and j > CONSTANT]:
            column = min(rising) if stalled > _PATIENCE else self._steepest(objective, rising)
            leaving = self._first_to_vanish(column, nudged=stalled <= _PATIENCE)
            self._pay_to_enter(column, self.rows[leaving])
            row = self.rows.pop(leaving)
            stalled = 0 if CONSTANT in row else stalled + 1
            self._enter(column, row)
            objective = _eliminated(objective, {column: row})
        return objective

    def _steepest(self, objective: Row, rising: list[int]) -> int:
        """Of the columns that gain most, the one that does so for the least change in the rest."""

        def slope(column: int) -> int:
            rows = ((row[column], row[basic]) for basic, row in self.rows.items() if column in row)
            length = sum(((entry << _BITS) // basic) ** 2 for entry, basic in rows)
            return (objective[column] ** 2 << 4 * _BITS) // (length + (1 << 2 * _BITS))

        count = 1 + _WEIGHED // len(self.rows)
        return max(heapq.nlargest(count, rising, key=objective.__getitem__), key=slope)

    def _first_to_vanish(self, column: int, *, nudged: bool) -> int:
        falling = {basic: row for basic, row in self.rows.items() if row.get(column, 0) > 0}
        falling = {basic: row for basic, row in falling.items() if CONSTANT not in row} or falling

        def room(basic: int) -> tuple[Fraction, Fraction, int]:
            row = falling[basic]
            nudge = Fraction(-row.get(_NUDGE, 0) * nudged, row[column])
            return Fraction(-row.get(CONSTANT, 0), row[column]), nudge, basic

        return min(falling, key=room)
