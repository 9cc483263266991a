"""Many values of a draw held as one: an endless tail, or all of them where only a mean matters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from bayeswork.engine.story.budget import spend
from bayeswork.engine.story.weights import State
from bayeswork.model.numbers import INFINITY, Number, is_finite, ratio, simplest
from bayeswork.model.operations import COMPARISONS, operate, power

_LUMP_STEPS = 10


class UndecidedError(Exception):
    """The result differs from one value of a lump to another."""


# In place of a value whose chance is lost in rounding. No further cut can decide it.
TOO_FAINT = UndecidedError("too faint")


@dataclass(frozen=True, slots=True)
class Lump:
    """A number known to lie from `low` to `high`, with its mean and variance if those are known.

    `draws` has a bit for each draw that it came from; lumps that share none are independent.
    """

    low: Number = -INFINITY
    high: Number = INFINITY
    mean: Number | None = None
    variance: Number | None = None
    draws: int = 0


def from_draw(value: State, draw: int) -> State:
    """The value, marked if it is a lump as coming from this draw too."""
    return replace(value, draws=value.draws | 1 << draw) if isinstance(value, Lump) else value


def definite(value: State) -> State:
    """The value, where only a single one will do."""
    if isinstance(value, Lump):
        raise UndecidedError
    return value


def apply(name: str, values: Sequence[State]) -> State:
    """`operate`, on values that may be lumps.

    >>> apply(">", [apply("+", [Lump(low=10), 5]), 12])
    True
    """
    if Lump not in map(type, values):
        return operate(name, *values)
    spend(_LUMP_STEPS)
    lumps = list(map(_as_lump, values))
    if name in COMPARISONS:
        return _compared(name, *lumps)
    if name == "in":
        return any(apply("=", (values[0], member)) for member in values[1:])
    if name == "between":
        return apply(">=", values[:2]) and apply("<=", values[::2])
    if name in ("min", "max"):
        return reduce(partial(_extreme, name), values)
    return _arithmetic(name, lumps)


def _as_lump(value: State) -> Lump:
    return value if isinstance(value, Lump) else Lump(value, value, value, 0)


def _extreme(name: str, one: State, other: State) -> State:
    left, right = _as_lump(one), _as_lump(other)
    if left.high <= right.low or right.high <= left.low:
        return one if (left.high <= right.low) == (name == "min") else other
    pick = min if name == "min" else max
    return Lump(
        pick(left.low, right.low), pick(left.high, right.high), draws=left.draws | right.draws
    )


def _compared(name: str, left: Lump, right: Lump) -> bool:
    if left.high < right.low or right.low == INFINITY or left.high == -INFINITY:
        return name in ("<", "<=", "!=")
    if left.low > right.high or left.low == INFINITY or right.high == -INFINITY:
        return name in (">", ">=", "!=")
    raise UndecidedError


def _arithmetic(name: str, lumps: list[Lump]) -> State:
    if any(not is_finite(lump.low) and lump.low == lump.high for lump in lumps):
        raise UndecidedError
    match name, lumps:
        case "+", _:
            return reduce(_sum, lumps)
        case "-", [left, right]:
            return _sum(left, _scaled(right, -1))
        case "neg", [only]:
            return _scaled(only, -1)
        case "*", _:
            return reduce(_product, lumps)
        case "/", [top, bottom] if bottom.low == bottom.high != 0:
            return _scaled(top, ratio(1, bottom.low))
        case "^", [base, exponent] if base.low >= 0 and exponent.low == exponent.high > 0:
            return _raised(base, exponent.low)
    raise UndecidedError


def _sum(left: Lump, right: Lump) -> Lump:
    mean = None if left.mean is None or right.mean is None else left.mean + right.mean
    variance = None
    if left.variance is not None and right.variance is not None and not left.draws & right.draws:
        variance = left.variance + right.variance
    draws = left.draws | right.draws
    return Lump(left.low + right.low, left.high + right.high, mean, variance, draws)


def _scaled(lump: Lump, factor: Number) -> Lump:
    if not factor:
        return Lump(0, 0, 0, 0)
    low, high = sorted((lump.low * factor, lump.high * factor))
    mean = None if lump.mean is None else lump.mean * factor
    variance = None if lump.variance is None else lump.variance * factor * factor
    return Lump(low, high, mean, variance, lump.draws)


def _product(left: Lump, right: Lump) -> Lump:
    for one, other in ((left, right), (right, left)):
        if one.low == one.high:
            return _scaled(other, one.low)
    low = left.low * right.low if left.low >= 0 and right.low >= 0 else -INFINITY
    product = Lump(low, draws=left.draws | right.draws)
    if left.draws & right.draws or left.mean is None or right.mean is None:
        return product
    return replace(product, mean=left.mean * right.mean)


def _raised(base: Lump, exponent: Number) -> Lump:
    raised = Lump(power(base.low, exponent), draws=base.draws)
    if exponent == 2 and base.mean is not None and base.variance is not None:
        return replace(raised, mean=base.variance + base.mean * base.mean)
    return raised


def moment(weights: Mapping[State, Number], order: int, about: Number = 0) -> Number:
    """The mean (order 1) or the mean square (order 2) of the values less `about`."""
    terms: list[Number] = []
    for value, weight in weights.items():
        if not isinstance(value, Lump):
            terms.append(weight * (value - about) ** order)
        elif value.mean is None or (order == 2 and value.variance is None):
            raise UndecidedError
        else:
            scatter = value.variance if order == 2 and value.variance else 0
            terms.append(weight * ((value.mean - about) ** order + scatter))
    # This sum is taken by halves, so that most of its denominators stay short.
    total: State = operate("+", *terms)
    return simplest(ratio(total, sum(weights.values())))
