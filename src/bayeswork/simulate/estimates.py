"""Frequencies and averages read off tallies, each with its 95% interval."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bayeswork.model.numbers import Number, is_finite, to_float
from bayeswork.model.operations import as_number
from bayeswork.model.values import Value
from bayeswork.simulate.columns import TOO_LARGE, Floats, unplayable
from bayeswork.simulate.tallies import Heap, Tally

# The standard normal distribution has 95% of its mass within this distance of 0.
_Z = 1.959964
_ROUNDING = 1e-5


@dataclass(frozen=True, slots=True)
class Estimate:
    """What the plays suggest. `hits` is how many of those `kept` had the event, for a frequency.

    Where plays are weighted, `effective` is how many of equal weight they are worth. `is_near`
    says that plays were kept for coming near a continuous value in the evidence.
    """

    value: float
    low: float
    high: float
    plays: int
    kept: int
    effective: float | None = None
    hits: int | None = None
    is_near: bool = False

    def through(self, rising: Callable[[float], float]) -> "Estimate":
        return replace(self, value=rising(self.value), low=rising(self.low), high=rising(self.high))


def wilson(frequency: float, size: float) -> tuple[float, float]:
    """Wilson's score interval for a share.

    >>> [round(end, 4) for end in wilson(81 / 263, 263)]
    [0.2553, 0.3662]
    """
    pull = _Z**2 / size
    middle = frequency + pull / 2
    reach = math.sqrt(pull * frequency * (1 - frequency) + pull**2 / 4)
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return low if frequency > 0 else 0.0, high if frequency < 1 else 1.0


def _from(tally: Tally, value: float, low: float, high: float) -> Estimate:
    effective = None if math.isclose(tally.effective, tally.total.count) else tally.effective
    return Estimate(
        value, low, high, tally.plays, tally.total.count, effective, is_near=tally.is_near
    )


def share(tally: Tally, values: tuple[Value, ...]) -> Estimate:
    """How often the subjects had these values."""
    tally.require_plays()
    heap, total = tally.heaps.get(values, Heap()), tally.total
    frequency = min(1.0, heap.weight / total.weight)
    # An event that goes with the heavy plays is known less well than the effective size says.
    scatter = heap.squares * (1 - frequency) ** 2 + (total.squares - heap.squares) * frequency**2
    size = tally.effective
    if scatter > 0 and 0 < frequency < 1:
        size = min(size, frequency * (1 - frequency) * total.weight**2 / scatter)
    return replace(_from(tally, frequency, *wilson(frequency, size)), hits=heap.count)


def _weighted(tally: Tally, origin: Number = 0) -> Floats:
    """Three rows: a subject's values less the origin, their weights, and their squared weights."""
    lumps = [
        (to_float(as_number(value) - origin), heap.weight, heap.squares)
        for (value,), heap in tally.heaps.items()
    ]
    singles = (np.array([values, weights, weights**2]) for values, weights in tally.readings)
    return np.hstack([np.reshape(lumps, (-1, 3)).T, *singles])


@dataclass(frozen=True, slots=True)
class _Numbers:
    """Values as `origin + unit * offset`, each with its share of the weight and of its square."""

    origin: float
    unit: float
    offsets: Floats
    shares: Floats
    squares: Floats
    effective: float

    def average(self, terms: Floats) -> tuple[float, float]:
        """The weighted mean of a term for each value, and the half-width of its interval."""
        middle = float(self.shares @ terms)
        if self.effective < 2:
            return middle, math.inf
        correction = self.effective / (self.effective - 1)
        return middle, _Z * math.sqrt(float(self.squares @ (terms - middle) ** 2) * correction)


def _numbers(tally: Tally) -> _Numbers:
    tally.require_plays()
    exact = (as_number(value) for (value,) in tally.heaps)
    # Subtracted exactly, so that the spread of 1e18 + die is that of the die.
    origin = 0 if tally.readings else min(filter(is_finite, exact), default=0)
    offsets, weights, squares = _weighted(tally, origin)
    # In this unit, the powers of the offsets neither overflow nor vanish.
    unit = _fitting(float(np.abs(offsets).max())) or 1.0
    total = tally.total.weight
    return _Numbers(
        to_float(origin), unit, offsets / unit, weights / total, squares / total**2, tally.effective
    )


def _fitting(value: float) -> float:
    if not math.isfinite(value):
        raise unplayable(TOO_LARGE)
    return value


def mean(tally: Tally) -> Estimate:
    numbers = _numbers(tally)
    middle, reach = numbers.average(numbers.offsets)
    value = _fitting(numbers.origin + numbers.unit * middle)
    reach = numbers.unit * reach + math.ulp(value)
    return _from(tally, value, value - reach, value + reach)


def deviation(tally: Tally) -> Estimate:
    """The standard deviation, which fits a float wherever the values do."""
    numbers = _numbers(tally)
    middle, doubt = numbers.average(numbers.offsets)
    spread, reach = numbers.average((numbers.offsets - middle) ** 2)
    # Measured from the plays' own mean, the spread falls short by that mean's squared error.
    found = _from(tally, spread, max(0.0, spread - reach), spread + reach + doubt**2)
    return found.through(lambda variance: numbers.unit * math.sqrt(variance))


def quantile(tally: Tally, level: float) -> Estimate:
    tally.require_plays()
    values, weights, _ = _weighted(tally)
    order = np.argsort(values)
    running = np.cumsum(weights[order] / tally.total.weight)
    places = np.searchsorted(running[:-1], [level, *wilson(level, tally.effective)])
    value, low, high = values[order[places]].tolist()
    # With hardly a play expected beyond the quantile, nothing bounds it on that side.
    low = low if level * tally.effective > _Z**2 else -math.inf
    high = high if (1 - level) * tally.effective > _Z**2 else math.inf
    return _from(tally, value, low, high)


def weight_ratio(part: Tally, whole: Tally) -> Estimate:
    """The average weight of a play in one tally over that in another: a conditional density."""
    whole.require_plays()
    part.require_plays()
    with np.errstate(over="ignore"):
        units = float(np.exp(part.log_unit - whole.log_unit))
    value = _fitting(units * (part.total.weight / part.plays) / (whole.total.weight / whole.plays))
    errors = (math.sqrt(max(0.0, 1 / t.effective - 1 / t.plays)) for t in (part, whole))
    # Where every play weighs the same there is no sampling error, only rounding.
    factor = math.exp(_Z * sum(errors) + _ROUNDING)
    return _from(part, value, value / factor, value * factor)
