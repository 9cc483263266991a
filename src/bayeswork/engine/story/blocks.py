"""Sums, counts, extremes and `distinct` over many exchangeable draws, none of them listed."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, combinations_with_replacement, islice, pairwise
from operator import or_

from bayeswork.engine.story.breaks import Breaks, representative
from bayeswork.engine.story.budget import CASE_STEPS, price_of, priced, spend
from bayeswork.engine.story.chances import Chances
from bayeswork.engine.story.dealing import Dealing, Fault, Tallies, too_many_ways
from bayeswork.engine.story.families import binomial
from bayeswork.engine.story.lumps import Lump, UndecidedError, from_draw, moment
from bayeswork.engine.story.sums import sums_of_draws
from bayeswork.engine.story.tables import Row, too_large
from bayeswork.engine.story.weights import TABLE_BITS, Spread, State, summed
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number

_UNDECIDED = UndecidedError()
# The number by which lumps know one draw inside a block. No node has it.
_OWN_DRAW = 0
_FIRST_FEW = 1_000


@dataclass(frozen=True, slots=True, eq=False)
class Block(Chances):
    """The chances of some tallies: a tuple of them, or the one alone.

    `contribution` gives what a value adds to each tally, and depends only on where the value falls
    among `breaks`. If `is_plain`, that is the value itself.
    """

    draw: Chances
    tallies: Tallies
    contribution: Callable[[State], Row]
    breaks: Breaks
    is_plain: bool

    def _contributed(self, value: State) -> Row | Exception:
        try:
            return self.contribution(from_draw(value, _OWN_DRAW))
        except UndecidedError:
            return _UNDECIDED
        except BayesworkError as error:
            return error

    def _kinds(self, cut: int, for_lump: bool = False) -> Spread:
        """The chances of one draw's contribution, or of the error that it raises."""
        values = self.draw.spread(cut, self.breaks)
        # Of very many values, the first few may show that there are too many ways.
        if len(values.weights) > _FIRST_FEW:
            kinds = len(set(map(self._contributed, islice(values.weights, _FIRST_FEW))))
            if kinds > 2 and values.exact and not for_lump:
                self._check_ways(kinds, values.total)
        contributions = priced(self._contributed, list(values.weights), CASE_STEPS)
        weights = summed(zip(contributions, values.weights.values(), strict=True))
        return Spread(weights, values.total, values.error)

    def _check_ways(self, kinds: int, items: int) -> None:
        size = self.tallies.size
        if size * items.bit_length() * (kinds if self._is_extreme else size) > TABLE_BITS:
            raise too_many_ways()

    @property
    def _is_extreme(self) -> bool:
        return self.tallies.names in (("min",), ("max",))

    @property
    def _is_one_sum(self) -> bool:
        return self.tallies.replaced and self.tallies.names == ("sum",)

    def lump(self) -> Lump | None:
        if not self._is_one_sum:
            return None
        one = self.draw.lump() if self.breaks is None else None
        whole = self._contributed(one) if one else _UNDECIDED
        kinds = (
            self._kinds(0, for_lump=True) if isinstance(whole, Exception) else Spread({whole: 1})
        )
        if any(isinstance(kind, Exception) for kind in kinds.weights):
            return None
        weights = {kind[0]: kinds.number(weight) for kind, weight in kinds.weights.items()}
        return _sum_of_copies(weights, self.tallies.size)

    def _in_closed_form(self) -> Chances | None:
        return self.draw.added_up(self.tallies.size) if self.is_plain and self._is_one_sum else None

    def past(self, cut: int) -> Spread:
        return closed.past(cut) if (closed := self._in_closed_form()) else self.listed(cut)

    def listed(self, cut: int) -> Spread:
        return self.spread(cut, None)

    def spread(self, cut: int, breaks: Breaks) -> Spread:
        if closed := self._in_closed_form():
            return closed.spread(cut, breaks)
        kinds = self._kinds(cut)
        if self._is_one_sum and kinds.weights.keys() == {(0,), (1,)}:
            hit = kinds.share(kinds.weights[1,])
            return binomial(self.tallies.size, hit).spread(cut, breaks)
        tallied = self._tallied(kinds.whole())
        if kinds.error or not kinds.exact:
            tallied = tallied.rounded()
        if len(self.tallies.names) == 1:
            tallied = tallied.merged(lambda row: row[0] if isinstance(row, tuple) else row)
        return tallied if breaks is None else tallied.merged(representative(breaks))

    def _tallied(self, kinds: Spread) -> Spread:
        size = self.tallies.size
        self._check_ways(len(kinds.weights), kinds.total)
        plain = {
            kind: weight
            for kind, weight in kinds.weights.items()
            if not isinstance(kind, Exception) and Lump not in map(type, kind)
        }
        if self._is_extreme:
            weights: dict[State, int] | None = self._extremes(plain, size)
        elif self._is_range(plain):
            weights = self._both_extremes(plain, size)
        else:
            weights = self._as_polynomial(plain) if plain else {}
        if weights is None:
            weights = Dealing(self.tallies, plain).tallies()
        total = self._sequences(kinds.total, size)
        if odd := [kind for kind in kinds.weights if kind not in plain]:
            weights[self._when_odd(odd, plain, size)] = total - sum(weights.values())
        return Spread(weights, total, kinds.error * size)

    def _sequences(self, items: int, draws: int) -> int:
        return int(items**draws) if self.tallies.replaced else math.perm(items, draws)

    def _extremes(self, kinds: Mapping[Row, int], draws: int) -> dict[State, int]:
        """The greatest is v if all are at most v, and not all are below it."""
        spend(len(kinds) * price_of(self._sequences(sum(kinds.values()), draws)) // 4)
        ordered = sorted(kinds, reverse=self.tallies.names == ("min",))
        within = [
            self._sequences(items, draws)
            for items in accumulate(map(kinds.__getitem__, ordered), initial=0)
        ]
        return {
            kind: b - a for kind, (a, b) in zip(ordered, pairwise(within), strict=True) if b > a
        }

    def _is_range(self, kinds: Mapping[Row, int]) -> bool:
        """Whether the tallies are the least and the greatest of the same numbers."""
        is_both = sorted(self.tallies.names) == ["max", "min"] and len(self.tallies.segments) == 1
        return is_both and all(a == b and not isinstance(a, Fault) for a, b in kinds)

    def _both_extremes(self, kinds: Mapping[Row, int], draws: int) -> dict[State, int]:
        """All lie from the least to the greatest, and each of those two is drawn."""
        values = sorted(value for value, _ in kinds)
        if (pairs := math.comb(len(values) + 1, 2)) > limits.TABLE_ROWS:
            raise too_large(pairs)
        ends = [0, *accumulate(kinds[value, value] for value in values)]
        spend(pairs * (2 + self._sequences(ends[-1], draws).bit_length() // 1_000))
        within = cache(lambda items: self._sequences(items, draws) if items > 0 else 0)
        weights: dict[State, int] = {}
        for low, high in combinations_with_replacement(range(len(values)), 2):
            (a, b), (c, d) = ends[low : low + 2], ends[high : high + 2]
            if ways := within(d - a) - within(d - b) - within(c - a) + within(c - b):
                extremes = {"min": values[low], "max": values[high]}
                weights[tuple(map(extremes.get, self.tallies.names))] = ways
        return weights

    def _when_odd(self, odd: list[State], plain: Mapping[Row, int], size: int) -> State:
        """The result when some draw has no plain contribution."""
        for kind in odd:
            if isinstance(kind, BayesworkError):
                return kind
        if self.tallies.names != ("sum",) or _UNDECIDED in odd:
            return _UNDECIDED
        tail = min(kind[0].low for kind in odd)
        least = min([tail, *(kind[0] for kind in plain)])
        return Lump(tail + (size - 1) * least if size > 1 else tail)

    def _as_polynomial(self, kinds: Mapping[Row, int]) -> dict[State, int] | None:
        rational = all(isinstance(part, int | Fraction) for kind in kinds for part in kind)
        if not (self.tallies.replaced and rational and set(self.tallies.names) == {"sum"}):
            return None
        sums: dict[State, int] = {(0,) * len(self.tallies.names): 1}
        for segment in self.tallies.segments:
            counted = summed(
                (tuple(part * (j in segment.tallies) for j, part in enumerate(kind)), weight)
                for kind, weight in kinds.items()
            )
            more = sums_of_draws(counted, segment.size)
            if more is None:
                return None
            if len(sums) * len(more) > limits.TABLE_ROWS:
                raise too_large(len(sums) * len(more))
            spend(2 * len(sums) * len(more))
            sums = summed(
                (tuple(a + b for a, b in zip(one, other, strict=True)), u * v)
                for one, u in sums.items()
                for other, v in more.items()
            )
        return sums


def _sum_of_copies(weights: Mapping[State, Number], size: int) -> Lump | None:
    """The sum of `size` draws as a lump, or None if one draw has no known mean."""
    draws = (value.draws for value in weights if isinstance(value, Lump))
    shared = reduce(or_, draws, 0) & ~(1 << _OWN_DRAW)
    lump = None
    with suppress(UndecidedError):
        mean = moment(weights, 1)
        lump = Lump(mean=size * mean, draws=shared)
        # Draws that all read one lump from outside are not independent.
        if not shared:
            lump = Lump(mean=size * mean, variance=size * moment(weights, 2, mean))
    return lump
