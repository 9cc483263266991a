"""The few calls in terms of which every question is answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

from bayeswork.model.expressions import Evidence, Expr
from bayeswork.model.numbers import Number, Real, ratio
from bayeswork.model.values import Value


@dataclass(frozen=True, slots=True)
class Split:
    """The weight of the evidence, split over the values of some expressions.

    The probability of a combination and the evidence together is its weight over `scale`.
    Combinations of weight 0 are left out, so impossible evidence has no weights at all. `tail` is
    the weight of the endless values that are too far out to list.
    """

    weights: Mapping[tuple[Value, ...], Number]
    scale: Number = 1
    tail: Number = 0

    @property
    def total(self) -> Number:
        return sum(self.weights.values(), self.tail)

    @property
    def evidence(self) -> Number:
        """The probability of the evidence."""
        return ratio(self.total, self.scale)

    @property
    def missing(self) -> Number:
        """The probability of a combination that is not listed: 0, unless the tail may hide it."""
        return ratio(self.tail, self.total) if isinstance(self.tail, Real) else 0

    def probability(self, values: tuple[Value, ...]) -> Number:
        """The probability of one combination, given the evidence."""
        if values not in self.weights:
            return self.missing
        return 1 if self._is_certain else ratio(self.weights[values], self.total)

    def posterior(self) -> dict[tuple[Value, ...], Number]:
        if self._is_certain:
            return dict.fromkeys(self.weights, 1)
        total = self.total
        # Many often have one weight. A `Real` is slower to look up than to divide.
        share = partial(ratio, bottom=total)
        share_of = share if isinstance(total, Real) else cache(share)
        return {values: share_of(weight) for values, weight in self.weights.items()}

    @property
    def _is_certain(self) -> bool:
        return len(self.weights) == 1 and not isinstance(self.tail, Real) and not self.tail


class Engine(Protocol):
    """One fixed joint distribution. No expression given to it holds a measure."""

    def split(self, subjects: Sequence[Expr], evidence: Evidence) -> Split: ...

    def mean(self, subject: Expr, evidence: Evidence) -> Number | None:
        """None, here and below, if the evidence is impossible."""

    def variance(self, subject: Expr, evidence: Evidence) -> Number | None: ...

    def quantile(self, subject: Expr, level: Number, evidence: Evidence) -> Number | None: ...


class Source(Protocol):
    """The joint distribution of the variables that a story builds on."""

    def joint(self, names: Sequence[str], findings: Mapping[str, Value]) -> Split:
        """The split over `names` of the evidence that each of `findings` has its value."""
