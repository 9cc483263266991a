"""What a query gives at one cut of its endless variables, and what can be read from that."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from bayeswork.engine.story.lumps import Lump, apply, moment
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.weights import summed
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, Real, inexact, is_finite, ratio, to_decimal

_NEXT_TO_NOTHING = Decimal("1e-300")


@dataclass(frozen=True, slots=True)
class Outcome:
    """Weights at one cut, some perhaps of lumps, and at most how much weight is undecided."""

    weights: Mapping[Row, Number]
    scale: Number
    doubt: Number
    blur: Number = 0

    def blurred(self, faint: Number) -> "Outcome":
        """The outcome where any row may be short of a weight that rounding has hidden."""
        weights, blur = blurred_by(self.weights, faint)
        if not weights:
            cause = "this rests on a chance too near 1 for its opposite to be worked out"
            raise BayesworkError("limit", cause, mend="state the small chance, not 1 minus it")
        return Outcome(weights, self.scale, self.doubt, blur)

    @property
    def total(self) -> Number:
        return sum(self.weights.values())

    @property
    def listed(self) -> dict[Row, Number]:
        return {row: w for row, w in self.weights.items() if Lump not in map(type, row)}

    @property
    def tail(self) -> Number:
        return sum(w for row, w in self.weights.items() if Lump in map(type, row))

    @property
    def tail_without_mean(self) -> Number:
        return sum(w for (v,), w in self.weights.items() if isinstance(v, Lump) and v.mean is None)

    def is_within(self, share: Number, weight: Number) -> bool:
        """Whether the doubt is no more than this share of a weight."""
        return not self.doubt or to_decimal(self.doubt) <= to_decimal(share * weight)


def blurred_by(weights: Mapping[Row, Number], doubt: Number) -> tuple[dict[Row, Number], Real]:
    """The weights that stand clear of a doubt, each uncertain by it, and 0 as uncertain."""
    blur = Real(Decimal(0), to_decimal(doubt))
    return {row: unsure for row, weight in weights.items() if (unsure := weight + blur)}, blur


def estimated(outcome: Outcome, order: int, earlier: Sequence[Real]) -> Real:
    """The moment of the listed values, in doubt by as much as it moved since the last cut.

    One that has stayed at 0 may yet move, so it is in doubt by the share left out.
    """
    value = inexact(central(outcome.listed, order))
    moved = (value - earlier[-1]).value.copy_abs() if earlier else Decimal("Infinity")
    return Real(value.value, max(moved, value.error) or _left_out(outcome))


def _left_out(outcome: Outcome) -> Decimal:
    return to_decimal(ratio(outcome.doubt + outcome.tail, outcome.total + outcome.doubt))


def has_digits(estimate: Real, outcome: Outcome, order: int, digits: int) -> bool:
    sizes = summed((abs(value), weight) for (value,), weight in outcome.listed.items())
    slack = Decimal(10) ** -digits
    size = to_decimal(moment(sizes, order)) or slack
    return _left_out(outcome) <= slack**2 and estimate.error <= slack * size


def keeps_growing(estimates: Sequence[Real], outcome: Outcome) -> bool:
    """Whether values of next to no probability still add more and more."""
    growing = len(estimates) > 2 and estimates[-1].error >= estimates[-2].error
    return growing and _left_out(outcome) < _NEXT_TO_NOTHING


def is_next_to_nothing(outcome: Outcome) -> bool:
    """Whether what is undecided has next to no probability, even before the evidence."""
    return to_decimal(ratio(outcome.doubt, outcome.scale)) < _NEXT_TO_NOTHING


def central(weights: Mapping[Row, Number], order: int) -> Number:
    """The mean (order 1) or the variance (order 2) of rows that each hold one number."""
    numbers = {apply("+", row): weight for row, weight in weights.items()}
    if not all(isinstance(value, Lump) or is_finite(value) for value in numbers):
        raise BayesworkError("model", "this can be infinite", mend="ask for its median instead")
    mean = moment(numbers, 1)
    return mean if order == 1 else moment(numbers, 2, mean)


def reaching(rows: Mapping[Row, Number], level: Number) -> Number | None:
    """The least value whose cumulative weight reaches the level, unless a lump could hold it."""
    weights = {apply("+", row): weight for row, weight in rows.items()}
    lumps = [value for value in weights if isinstance(value, Lump)]
    values = sorted(weights, key=lambda value: value.high if isinstance(value, Lump) else value)
    ordered, total = [weights[value] for value in values], sum(weights.values())
    # Each tail is added up from its own end, where its digits are not lost against the total.
    if 2 * level <= 1:
        at = bisect_left(list(accumulate(ordered)), level * total)
    else:
        at = -1 - bisect_right(list(accumulate(reversed(ordered))), (1 - level) * total)
    value: Number | Lump = values[at]
    if isinstance(value, Lump) or any(lump.low < value <= lump.high for lump in lumps):
        return None
    return value
