"""The least value at which a quantity's cumulative probability reaches a level."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import is_stepped
from bayeswork.engine.continuous.constants import rounded
from bayeswork.engine.continuous.curves import simple_numbers
from bayeswork.engine.continuous.edges import depth
from bayeswork.engine.continuous.integration import number_of
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.continuous.quadrature import Quadrature
from bayeswork.engine.continuous.scaled import EPSILON
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.terms import Term, as_term
from bayeswork.engine.continuous.values import is_whole, possible_values
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, Number, Real, to_float
from bayeswork.model.operations import log

_GOOD_ENOUGH = 1e-10
_NEARBY = 2**20
_FARTHEST = 1e307


def quantile(marginal: Marginal, level: Number) -> Number:
    if is_stepped(marginal.term):
        return _of_steps(marginal, level)
    if marginal.points:
        return number_of(next(at for at in marginal.points if _reaches(marginal, at, level)))
    if level in (0, 1):
        return _end(marginal, is_upper=level == 1)
    value, error = _from_curve(marginal, level) or _by_bisection(marginal, level)
    for candidate in simple_numbers(value, error) if np.isfinite(value) else ():
        if _is_exactly(marginal, candidate, level):
            return candidate
    if 0 < max(abs(value), error) < 1 / _FARTHEST or not abs(value) + error < _FARTHEST:
        cause = "this quantile is too large, or too near 0, to work out"
        raise BayesworkError("limit", cause, mend="ask for a level nearer 50%")
    return rounded(value, error)


def _reaches(marginal: Marginal, value: Exact | Term, level: Number) -> bool:
    chance = marginal.belief.mean(fn.at_least(as_term(value), marginal.term))
    return bool(chance) and chance >= level


def _of_steps(marginal: Marginal, level: Number) -> Number:
    values: Sequence[Exact] | None = possible_values(marginal.term)
    if values is None:
        if not is_whole(marginal.term) or not 0 < level < 1:
            cause = "this quantile cannot be found, as the values are endless"
            raise BayesworkError("unsupported", cause, mend='cut them to a range with "within"')
        low, high = -1, 1
        while _reaches(marginal, low, level):
            low *= 2
        while not _reaches(marginal, high, level):
            low, high = high, high * 2
        values = range(low, high + 1)
    return values[bisect_left(values, True, key=lambda value: _reaches(marginal, value, level))]


def _end(marginal: Marginal, is_upper: bool) -> Number:
    """The least or the greatest value that can occur."""
    if not marginal.has_curve:
        cause = "the 0% and 100% quantiles are worked out only where there is no point mass"
        raise BayesworkError("unsupported", cause, mend="ask for a level between them")
    return marginal.curve.end_at(len(marginal.curve.nodes) - 1 if is_upper else 0)


def _from_curve(marginal: Marginal, level: Number) -> tuple[float, float] | None:
    if not 1e-4 < to_float(level) < 1 - 1e-4 or not marginal.has_curve:
        return None
    value, error = marginal.curve.quantile(to_float(level))
    spread = np.ptp([marginal.curve.quantile(share)[0] for share in (0.4, 0.6)])
    allowed = _GOOD_ENOUGH * 30 ** depth(marginal.curve.term)
    return (value, error) if 0 < error <= allowed * max(abs(value), spread) else None


def _by_bisection(marginal: Marginal, level: Number) -> tuple[float, float]:
    """Halves the floats themselves, so that a quantile of 1e-299 takes no longer than one of 1."""
    is_upper = level > Fraction(1, 2)
    v, term = marginal.parameter, marginal.term
    tail = marginal.over_evidence(
        marginal.belief.weight(fn.above(term, v) if is_upper else fn.at_least(v, term))
    )
    wanted = to_float(log(1 - level if is_upper else level))
    width = 63 if depth(tail) == 0 else 1

    def crossing(side: int, low: int, high: int) -> int:
        """The first float at which the level is reached, with the errors taken to one side."""
        while high - low > 1:
            tried = sorted(
                {low + (high - low) * k // (width + 1) for k in range(1, width + 1)} - {low}
            )
            found = Quadrature(tail).at({v: _floats(tried)})
            gap = (wanted - found.log if is_upper else found.log - wanted) + side * (
                np.where(found.log > -np.inf, found.error + found.spill + marginal.error, 0)
                + 8 * EPSILON * (1 - wanted)
            )
            first = int(np.argmax(np.append(gap >= 0, True)))
            low, high = [low, *tried][first], [*tried, high][first]
        return high

    low, high = (_rank(np.clip(to_float(end), -_FARTHEST, _FARTHEST)) for end in span(term))
    early = crossing(1, low - 1, high)
    late = crossing(-1, early - 1, min(high, early + _NEARBY))
    if late == early + _NEARBY:
        late = crossing(-1, late - 1, high)
    first, last = _floats([early, late])
    return float(first), float(last - first)


def _rank(number: float) -> int:
    """A float's place among all floats."""
    return int(np.float64(abs(number)).view(np.int64)) * (1 if number > 0 else -1)


def _floats(ranks: list[int]) -> Array:
    return np.copysign(np.abs(np.array(ranks, dtype=np.int64)).view(np.float64), ranks)


def _is_exactly(marginal: Marginal, value: Exact, level: Number) -> bool:
    point, term = as_term(value), marginal.term
    short, reached = (
        marginal.belief.mean(event) for event in (fn.above(point, term), fn.at_least(point, term))
    )
    is_sure = [not isinstance(each, Real) or each != level for each in (short, reached)]
    return all(is_sure) and short <= level <= reached
