"""A law with its arguments worked out: the chances of one draw."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from bayeswork.engine.story.breaks import Breaks, representative, runs
from bayeswork.engine.story.budget import price_of, spend
from bayeswork.engine.story.lumps import TOO_FAINT, Lump, apply
from bayeswork.engine.story.weights import Spread, State, hidden, normalised, spread_of, summed
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, Real, ratio, simplest, to_decimal
from bayeswork.model.operations import whole


class Chances(ABC):
    @abstractmethod
    def listed(self, cut: int) -> Spread:
        """Every value; or, of endless ones, about `cut` and a lump for the rest."""

    def spread(self, cut: int, breaks: Breaks) -> Spread:
        """The values, with those that fall alike among `breaks` taken together."""
        listed = self.listed(cut)
        return listed if breaks is None else listed.merged(representative(breaks))

    def past(self, cut: int) -> Spread:
        """The values, less any that are listed ahead of the lump of an endless tail."""
        return self.listed(cut)

    def chance(self, value: State) -> Number:
        spread = self.listed(0)
        return spread.share(spread.weights[value]) if value in spread.weights else 0

    def lump(self) -> Lump | None:
        """All the values as one, if their mean and variance have a closed form."""
        return None

    def added_up(self, draws: int) -> "Chances | None":
        """The chances of the sum of so many independent draws, if those have a closed form."""
        return None

    def within(self, low: Number, high: Number) -> "Chances | None":
        """The chances cut to a range, or None if nothing lies in it."""
        spread = self.listed(0)
        kept = {v: w for v, w in spread.weights.items() if apply("between", (v, low, high))}
        return Finite(normalised(Spread(kept, 1, spread.error))) if kept else None


@dataclass(frozen=True, slots=True, eq=False)
class Finite(Chances):
    """Values listed one by one. In an urn, the weights count the items."""

    values: Spread
    is_urn: bool = False

    def listed(self, cut: int) -> Spread:
        return self.values


@dataclass(frozen=True, slots=True, eq=False)
class _Blurred(Finite):
    """Finite chances, but for some that rounding hides: `faint` bounds those together."""

    faint: Decimal = Decimal(0)

    def spread(self, cut: int, breaks: Breaks) -> Spread:
        clear = Finite.spread(self, cut, breaks).rounded()
        weights = {**clear.weights, TOO_FAINT: self.faint * clear.total}
        return Spread(weights, clear.total, clear.error)

    def chance(self, value: State) -> Number:
        return Finite.chance(self, value) or Real(Decimal(0), self.faint)


def in_proportion(weights: Mapping[State, Number], is_urn: bool = False) -> Finite:
    """Chances in proportion to weights, of which one at least is above 0."""
    clear = {value: weight for value, weight in weights.items() if not hidden(weight)}
    if len(clear) == len(weights) or not any(clear.values()):
        return Finite(normalised(spread_of(weights)), is_urn)
    faint = sum(map(hidden, weights.values())) / to_decimal(sum(clear.values()))
    return _Blurred(normalised(spread_of(clear)), is_urn, faint)


class _Copied(Finite):
    """Another draw's lump, which may or may not hold a value that is seen."""

    def chance(self, value: State) -> Number:
        (lump,) = self.values.weights
        return int(apply("=", (lump, value)))


def certainly(value: State) -> Finite:
    return (_Copied if isinstance(value, Lump) else Finite)(Spread({value: 1}))


@dataclass(frozen=True, slots=True)
class Even(Chances):
    """`count` equally likely values, `step` apart."""

    first: Number
    step: Number
    count: int

    def _value(self, position: int) -> Number:
        return simplest(self.first + position * self.step)

    def listed(self, cut: int) -> Spread:
        check_size(self.count)
        first, step = self.first, self.step
        if isinstance(first, int) and isinstance(step, int):
            return Spread(
                dict.fromkeys(range(first, first + self.count * step, step), 1), self.count
            )
        spend(self.count * 3 * price_of(step))
        return Spread(dict.fromkeys(map(self._value, range(self.count)), 1), self.count)

    def spread(self, cut: int, breaks: Breaks) -> Spread:
        if breaks is None:
            return self.listed(cut)
        positions = frozenset(ratio(point - self.first, self.step) for point in breaks)
        stand_in = representative(breaks)
        stretches = runs(0, self.count - 1, positions)
        sizes = ((stand_in(self._value(a)), b - a + 1) for a, b in stretches if b is not None)
        return Spread(summed(sizes), self.count)

    def chance(self, value: State) -> Number:
        position = whole(ratio(value - self.first, self.step))
        return ratio(1, self.count) if position is not None and 0 <= position < self.count else 0

    def told_from(self, shown: frozenset[State]) -> Finite:
        """The chances of each value shown, and of one other that stands for all the rest."""
        weights = dict.fromkeys(shown, 1)
        if len(shown) < self.count:
            other = next(v for v in map(self._value, range(self.count)) if v not in shown)
            weights[other] = self.count - len(shown)
        return Finite(Spread(weights, self.count))

    def lump(self) -> Lump:
        last = self._value(self.count - 1)
        variance = ratio((self.count**2 - 1) * self.step * self.step, 12)
        return Lump(self.first, last, ratio(self.first + last, 2), variance)


def check_size(count: int) -> None:
    if count > limits.VALUES:
        cause = f"this needs more than {limits.VALUES:,} values of one variable"
        raise BayesworkError("limit", cause, mend="use a shorter range or a coarser step")
