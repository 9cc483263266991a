"""Weights over one denominator: whole numbers while they fit the budget, then decimals."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from bayeswork.engine.story.budget import spend
from bayeswork.model.numbers import PRECISE, ROUGH, Number, Real, ratio, to_decimal
from bayeswork.model.operations import EXACT_BITS

# What a node holds: a value, a lump of values, an accumulator, or the error met in place of one.
State: TypeAlias = Any
# An `int` or a `Decimal`, the same throughout one spread or table.
Weight: TypeAlias = Any

# All of one table's whole numbers together, which keeps it to about 250 MB.
TABLE_BITS = 2_000_000_000
_BITS_A_STEP = 2_000
_KEPT_DIGITS = 30
_FEWEST_DIGITS = Decimal("1e-12")


@dataclass(frozen=True, slots=True, eq=False)
class Spread:
    """Positive weights, each a probability once divided by `total`; `error` is relative."""

    weights: Mapping[State, Weight]
    total: Weight = 1
    error: Decimal = Decimal(0)

    @property
    def exact(self) -> bool:
        return isinstance(self.total, int)

    def number(self, weight: Weight) -> Number:
        if self.exact:
            return int(weight)
        return Real(Decimal(weight), ROUGH.multiply(weight, self.error))

    def share(self, weight: Weight) -> Number:
        return ratio(self.number(weight), self.number(self.total))

    def rounded(self) -> "Spread":
        if not self.exact:
            return self
        weights = {state: to_decimal(weight) for state, weight in self.weights.items()}
        return Spread(weights, to_decimal(self.total), self.error)

    def merged(self, representative: Callable[[State], State]) -> "Spread":
        pairs = ((representative(state), weight) for state, weight in self.weights.items())
        return Spread(summed(pairs), self.total, self.error)

    def whole(self) -> "Spread":
        """The nearest whole-number weights, for methods that divide exactly."""
        if self.exact:
            return self
        shift = _KEPT_DIGITS - min(self.weights.values()).adjusted()
        weights = {s: int(PRECISE.scaleb(weight, shift)) for s, weight in self.weights.items()}
        return Spread(weights, sum(weights.values()), self.error + Decimal(10) ** -_KEPT_DIGITS)


def summed(pairs: Iterable[tuple[State, Weight]]) -> dict[State, Weight]:
    sums: dict[State, Weight] = {}
    for state, weight in pairs:
        sums[state] = sums[state] + weight if state in sums else weight
    return sums


def common_multiple(totals: Iterable[int], rows: int) -> int | None:
    """The least common multiple, or None if that many rows of its size would be too costly."""
    most = min(EXACT_BITS, TABLE_BITS // max(rows, 1))
    multiple = 1
    for total in set(totals):
        multiple = math.lcm(multiple, total)
        if multiple.bit_length() > most:
            return None
    return multiple


def spread_of(numbers: Mapping[State, Number]) -> Spread:
    """The numbers over their common denominator, less those that are 0.

    >>> spread_of({"a": ratio(1, 2), "b": ratio(1, 3), "c": 0})
    Spread(weights={'a': 3, 'b': 2}, total=6, error=Decimal('0'))
    """
    positive = {state: number for state, number in numbers.items() if number}
    exact = {s: n.as_integer_ratio() for s, n in positive.items() if not isinstance(n, Real)}
    if len(exact) == len(positive):
        total = common_multiple([bottom for _, bottom in exact.values()], len(exact))
        if total is not None:
            spend(len(exact) * total.bit_length() // _BITS_A_STEP)
            return Spread({s: top * (total // bottom) for s, (top, bottom) in exact.items()}, total)
    errors = (ROUGH.divide(n.error, n.value) for n in positive.values() if isinstance(n, Real))
    weights = {state: to_decimal(number) for state, number in positive.items()}
    return Spread(weights, Decimal(1), max(errors, default=Decimal(0)))


def hidden(number: Number) -> Decimal:
    """A bound on a chance whose digits were lost in a difference, such as 1 − (1 − e^−100), or 0.

    A table has one relative error, so such a chance would cost every other row its digits.
    """
    if isinstance(number, Real) and number.error > number.value * _FEWEST_DIGITS:
        return number.value.copy_abs() + 2 * number.error
    return Decimal(0)


def normalised(spread: Spread) -> Spread:
    return Spread(spread.weights, sum(spread.weights.values()), 2 * spread.error)
