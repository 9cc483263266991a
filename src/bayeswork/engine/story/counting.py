"""Chances on a run of whole numbers, which may be endless or cut to a range."""

import math
from abc import abstractmethod
from dataclasses import dataclass

from bayeswork.engine.story.breaks import Breaks, representative, runs
from bayeswork.engine.story.budget import spend
from bayeswork.engine.story.chances import Chances, check_size
from bayeswork.engine.story.lumps import Lump
from bayeswork.engine.story.weights import Spread, State, spread_of
from bayeswork.model.numbers import (
    INFINITY,
    Number,
    Real,
    is_finite,
    ratio,
    to_decimal,
)
from bayeswork.model.operations import whole


class Counting(Chances):
    """Chances on the whole numbers from `first` to `last`, which is None if they never end."""

    @abstractmethod
    def ends(self) -> tuple[int, int | None]: ...

    @abstractmethod
    def mass(self, first: int, last: int | None) -> Number: ...

    @abstractmethod
    def stretch(self, first: int, last: int) -> Spread: ...

    def reach(self, cut: int) -> int:
        return cut

    def tail(self, first: int) -> Lump:
        return Lump(first)

    def chance(self, value: State) -> Number:
        first, last = self.ends()
        k = whole(value)
        return 0 if k is None or k < first or (last is not None and k > last) else self.mass(k, k)

    def listed(self, cut: int) -> Spread:
        first, last = self.ends()
        final = first + self.reach(cut) if last is None else last
        check_size(final - first)
        spend(final - first)
        body = self.stretch(first, final)
        if last is not None:
            return body
        rest = body.total - sum(body.weights.values()) if body.exact else None
        if rest is None:
            rest = to_decimal(self.mass(final + 1, None)) * body.total
        return Spread({**body.weights, self.tail(final + 1): rest}, body.total, body.error)

    def past(self, cut: int) -> Spread:
        first, last = self.ends()
        if last is not None:
            return self.listed(cut)
        start = first + self.reach(cut) + 1
        return spread_of({self.tail(start): self.mass(start, None)})

    def spread(self, cut: int, breaks: Breaks) -> Spread:
        if breaks is None:
            return self.listed(cut)
        stand_in = representative(breaks)
        stretches = list(runs(*self.ends(), breaks))
        if len(stretches) == 1:
            return Spread({stand_in(stretches[0][0]): 1})
        return spread_of({stand_in(first): self.mass(first, last) for first, last in stretches})

    def within(self, low: Number, high: Number) -> Chances | None:
        first, last = self.ends()
        if low == INFINITY or high < first:
            return None
        first = max(first, math.ceil(low)) if is_finite(low) else first
        if is_finite(high):
            last = math.floor(high) if last is None else min(last, math.floor(high))
        if last is not None and last < first:
            return None
        return Truncated(self, first, last, self.mass(first, last))


@dataclass(frozen=True, slots=True)
class Truncated(Counting):
    whole_law: Counting
    first: int
    last: int | None
    kept: Number

    def ends(self) -> tuple[int, int | None]:
        return self.first, self.last

    def mass(self, first: int, last: int | None) -> Number:
        return ratio(self.whole_law.mass(first, last), self.kept)

    def stretch(self, first: int, last: int) -> Spread:
        body = self.whole_law.stretch(first, last)
        if body.exact and not isinstance(self.kept, Real):
            total, finer = (body.total * self.kept).as_integer_ratio()
            return Spread({k: weight * finer for k, weight in body.weights.items()}, total)
        body = body.rounded()
        return Spread(body.weights, body.total * to_decimal(self.kept), 2 * body.error)

    def reach(self, cut: int) -> int:
        return self.whole_law.reach(cut)

    def tail(self, first: int) -> Lump:
        return self.whole_law.tail(first)
