"""Terms evaluated in floats, at many points at once."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from bayeswork.engine.continuous import special, uniform_sums
from bayeswork.engine.continuous.constants import NotElementaryError, value
from bayeswork.engine.continuous.gamma_ratios import log_gamma_ratio, steadied
from bayeswork.engine.continuous.scaled import (
    EPSILON,
    Scaled,
    as_plain,
    as_scaled,
    scaled_product,
    scaled_sum,
)
from bayeswork.engine.continuous.spans import COMPARISONS
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.terms import (
    Call,
    Integral,
    Lookup,
    Product,
    Sum,
    Term,
    Total,
    Unknown,
    bottom_up,
    is_call,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, to_float

Places: TypeAlias = NDArray[np.intp]
Values: TypeAlias = Array | Scaled

# Points evaluated together, few enough for their arrays to stay in the processor's cache.
BATCH = 16_384
_TIED = 4 * EPSILON


class ScaleError(BayesworkError):
    def __init__(self) -> None:
        cause = "this needs an integral on a scale beyond the range of floats"
        super().__init__("limit", cause, mend="measure its quantities in other units")


class Scope:
    """Points laid out in rows, at which some terms are `given`.

    A term that holds none of the given unknowns is evaluated by the scope outside, once for each
    row: row i lies at that scope's point `owners[i]`.
    """

    def __init__(
        self,
        given: Mapping[Term, Array],
        integrate: Callable[[Integral, "Scope"], Scaled],
        outside: "tuple[Scope, Places] | None" = None,
    ) -> None:
        self._known: dict[Term, Values] = dict(given)
        self._own = frozenset(term for term in given if isinstance(term, Unknown))
        self._integrate, self._outside = integrate, outside
        self._level: int = outside[0]._level + 1 if outside else 0
        shapes = [array.shape for array in given.values()]
        self.shape = np.broadcast_shapes((len(outside[1]) if outside else 1, 1), *shapes)
        self.size = math.prod(self.shape)

    def inside(self, owners: Places, given: Mapping[Term, Array]) -> "Scope":
        return Scope(given, self._integrate, (self, owners))

    def flat(self, term: Term) -> Array:
        """A term's value at every point, in one row."""
        return np.broadcast_to(as_plain(self[term]), self.shape).ravel()

    def scaled(self, term: Term) -> Scaled:
        return as_scaled(self[term])

    def __getitem__(self, term: Term) -> Values:
        if term not in self._known:
            for part in _program(term, self._own):
                if part not in self._known:
                    self._known[part] = self._evaluated(part)
        return self._known[term]

    def _evaluated(self, term: Term) -> Values:
        if not term.unknowns and (constant := _constant(term)) is not None:
            return constant
        if self._outside and not term.unknowns & self._own:
            return self._from_outside(*self._outside, term)
        match term:
            case Integral():
                return self._integrate(term, self).mapped(lambda each: each.reshape(self.shape))
            case Total():
                return self._total(term)
            case Call(name="weight"):
                logarithm = steadied(term.args[0])
                log = as_plain(self[logarithm])
                if isinstance(logarithm, Sum) and self._level < 3:
                    return Scaled(log, error=EPSILON * self._size_of(logarithm))
                return Scaled(log, error=EPSILON * np.abs(log))
            case Call(name="log", args=(Sum(constant=1, is_steep=False) as inner,)):
                rest = _weighted(inner, [as_plain(self[part]) for part in inner.args], float)
                assert rest is not None
                return np.log1p(rest)
            case Sum(args=(Call(name="exp", args=(exponent,)),), coefficients=(times,)) if (
                times == -term.constant
            ):
                return np.expm1(as_plain(self[exponent])) * _floats(term)[0]
            case Call(name=name, args=(Sum(is_steep=False) as gap,)) if name in COMPARISONS and all(
                x.is_discrete for x in gap.unknowns
            ):
                # Counts can tie, as n/3 does with k, and rounding must not part them.
                found = as_plain(self[gap])
                is_tie = np.abs(found) < _TIED * self._size_of(gap)
                return _plainly(term, [np.where(is_tie, 0, found)])
        return _applied(term, [self[arg] for arg in term.args])

    def _size_of(self, term: Sum) -> Array:
        """The sum of its parts' sizes, to which its rounding error is in proportion."""
        size = _weighted(term, [np.abs(as_plain(self[part])) for part in term.args], abs)
        assert size is not None
        return size

    def _from_outside(self, outer: "Scope", owners: Places, term: Term) -> Values:
        def gathered(array: Array) -> Array:
            if array.size == 1:
                return array.reshape(())
            rows, columns = np.divmod(owners, outer.shape[1])
            return np.asarray(np.broadcast_to(array, outer.shape)[rows, columns][:, None])

        found = outer[term]
        return found.mapped(gathered) if isinstance(found, Scaled) else gathered(np.asarray(found))

    def _total(self, term: Total) -> Array:
        columns, times = _columns(term)
        step, sums = max(1, BATCH // len(times)), []
        for first in range(0, self.size, step):
            rows = self.inside(np.arange(first, min(first + step, self.size)), columns)
            sums.append((as_plain(rows[term.args[0]]) * times).sum(axis=1))
        return np.concatenate(sums).reshape(self.shape)


@lru_cache(maxsize=512)
def _program(term: Term, own: frozenset[Unknown]) -> list[Term]:
    """The parts of a term in an order to evaluate them, so that long chains need no recursion."""

    def is_opened(part: Term) -> bool:
        is_rewritten = is_call(part, "weight") and steadied(part.args[0]) is not part.args[0]
        return bool(part.unknowns & own) and not (
            isinstance(part, Integral | Total) or is_rewritten
        )

    return bottom_up([term], lambda _: True, is_opened)


@lru_cache(maxsize=16)
def _columns(term: Total) -> tuple[dict[Term, Array], Array]:
    columns = term.rows.columns.items()
    floats: dict[Term, Array] = {x: np.array([cells], dtype=float) for x, cells in columns}
    return floats, np.array(term.rows.times, dtype=float)


@lru_cache(maxsize=4096)
def _constant(term: Term) -> Array | None:
    try:
        return None if term.is_steep else np.array(to_float(value(term)))
    except (NotElementaryError, BayesworkError):
        return None


@lru_cache(maxsize=4096)
def _floats(term: Sum | Product) -> list[float]:
    numbers = (*term.coefficients, term.constant) if isinstance(term, Sum) else term.exponents
    floats = [to_float(number) for number in numbers]
    if any(
        number and not 0 < abs(near) < math.inf
        for number, near in zip(numbers, floats, strict=True)
    ):
        raise ScaleError
    return floats


def _weighted(term: Term, args: Sequence[Array], change: Callable[[float], float]) -> Array | None:
    """A sum less its constant."""
    if not isinstance(term, Sum) or not args:
        return None
    scales = map(change, _floats(term))
    parts = [arg if times == 1 else arg * times for arg, times in zip(args, scales, strict=False)]
    return reduce(np.add, sorted(parts, key=np.size))


def _applied(term: Term, args: list[Values]) -> Values:
    match term:
        case Sum() if term.is_steep:
            pairs = zip([*args, np.array(1.0)], [*term.coefficients, term.constant], strict=True)
            return scaled_sum([_times(as_scaled(arg), times) for arg, times in pairs if times])
        case Product() if term.is_steep:
            return scaled_product(list(map(as_scaled, args)), _floats(term))
        case Call(name="log") if isinstance(args[0], Scaled):
            return np.where(args[0].log == -np.inf, -np.inf, args[0].log + np.log(args[0].share))
    return _plainly(term, list(map(as_plain, args)))


def _times(part: Scaled, times: Exact) -> Scaled:
    size = math.log(abs(times.numerator)) - math.log(times.denominator)
    return Scaled(part.log + size, part.share * (1 if times > 0 else -1), part.error, part.spill)


def _plainly(term: Term, args: list[Array]) -> Array:
    if isinstance(term, Sum):
        total = _weighted(term, args, float)
        assert total is not None
        return total + _floats(term)[-1] if term.constant else total
    if isinstance(term, Product):
        parts = [arg if k == 1 else arg**k for arg, k in zip(args, _floats(term), strict=True)]
        result: Array = reduce(np.multiply, sorted(parts, key=np.size))
        if any(is_call(arg, "log") for arg in term.args) and np.isnan(result).any():
            # No successes at a chance of 0 is certain: 0 log 0 is 0.
            return np.where(reduce(np.logical_or, [part == 0 for part in parts]), 0, result)
        return result
    if isinstance(term, Lookup):
        keys = [args[0] == to_float(key) for key in term.keys]
        return np.select(keys, args[1:-1], args[-1])
    assert isinstance(term, Call)
    return np.asarray(_FUNCTIONS[term.name](*args), dtype=float)


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "log": np.log,
    "exp": np.exp,
    "softplus": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))),
    "lgamma": gammaln,
    "gamma_ratio": log_gamma_ratio,
    "pow": np.power,
    "abs": np.abs,
    "max": lambda *args: reduce(np.maximum, args),
    "if": np.where,
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "zero": lambda x: x == 0,
    "nonzero": lambda x: x != 0,
    "and": lambda *events: reduce(np.multiply, events),
    "or": lambda *events: reduce(np.maximum, events),
    "normal_mass": special.normal_mass,
    "student_mass": special.student_mass,
    "gamma_mass": special.gamma_mass,
    "beta_mass": special.beta_mass,
    "uniform_sum": uniform_sums.log_density_per_term,
}
