"""Where a density is highest: its mode, and the region of highest density."""

import math
from contextlib import suppress

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev

from bayeswork.engine.continuous.constants import NotElementaryError, rounded, value
from bayeswork.engine.continuous.curves import Curve, first_past, simple_numbers
from bayeswork.engine.continuous.functions import above, at, log
from bayeswork.engine.continuous.scaled import EPSILON
from bayeswork.engine.continuous.solving import roots, slope
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.terms import ONE, ZERO, Term, as_term
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, Real, decimal_text, to_float

_LEVEL = 1e-9
_FIT_POINTS = chebyshev.chebpts1(21)
_FIT_DEGREE = 10
_NARROWEST = 1e-290
_NEARLY_LEVEL = 0.999
_WIDTHS = np.array([1, 0.9, 0.6, 0.4, 0.2, 0.1, 0.04])


def mode(curve: Curve, name: str) -> Number:
    if (summit := _only_summit(curve)) is not None:
        return summit
    curve.check_traced()
    heights, areas = curve.node_heights, curve.area_to(curve.nodes)
    is_top = heights >= heights.max() * (1 - _LEVEL)
    if np.diff(areas)[is_top[1:] & is_top[:-1]].sum() > 1e-3:
        cause = f"the density of {name} is flat at its highest, so it has no one mode"
        raise BayesworkError("model", cause, mend="ask for its median or its mean")
    tops = [
        node
        for node in _local_maxima(heights)
        if heights[node] > heights.max() / 2 or curve.is_pole(node)
    ]
    peaks = [_peak(curve, node) for node in _distinct(tops, heights)]
    highest = max(height for _, height in peaks)
    best, *others = [place for place, height in peaks if height >= highest * (1 - _LEVEL)]
    if tied := [other for other in others if other != best]:
        both = " and ".join(decimal_text(place, 6) for place in (best, tied[0]))
        cause = f"the density of {name} is equally high at {both}, so it has no one mode"
        raise BayesworkError(
            "model", cause, mend="pick one side with a condition, or ask for credible(...)"
        )
    if isinstance(best, Real):
        room = min(abs(float(best.value) - to_float(end)) for end in (curve.x.low, curve.x.high))
        if room and best.error > 1e-4 * room:
            raise _too_narrow()
    return best


def _rate(curve: Curve) -> Term | None:
    """The slope of the density's logarithm, if it has a formula."""
    return slope(log(curve.plan.body), curve.x)


def _only_summit(curve: Curve) -> Number | None:
    """By a formula, where a smooth density rises to one peak and falls from it."""
    x, last, rate = curve.x, len(curve.nodes) - 1, _rate(curve)
    plan = curve.plan
    if rate is None or plan.unsolved or (bend := slope(rate, x)) is None:
        return None
    with suppress(NotElementaryError, BayesworkError):
        low, high = as_term(curve.end_at(0)), as_term(curve.end_at(last))
        turns = [root.at for root in roots(rate, x) or () if root.exists is ONE]
        inside = [p for p in (*turns, *plan.cuts) if above(p, low) is ONE is above(high, p)]
        if len(inside) == 1 and inside[0] in turns and value(at(bend, x, inside[0])) < 0:
            return value(inside[0]) if curve.stretch_of(0) == (0, last) else None
    return None


def _distinct(tops: list[int], heights: Array) -> list[int]:
    """The highest of each run of nodes that only rounding sets apart."""
    kept = tops[:1]
    for top in tops[1:]:
        pair = (kept[-1], top)
        if heights[kept[-1] : top].min() < heights[list(pair)].min() * (1 - _LEVEL):
            kept.append(top)
        else:
            kept[-1] = max(pair, key=heights.__getitem__)
    return kept


def _local_maxima(heights: Array) -> list[int]:
    padded = np.concatenate([[0.0], heights, [0.0]])
    return list(np.flatnonzero((heights > padded[:-2]) & (heights >= padded[2:])))


def _peak(curve: Curve, node: int) -> tuple[Number, float]:
    """The highest point beside a node, and the density there."""
    heights, low, high = curve.node_heights, *curve.stretch_of(node)
    for end in (low, high):
        on_the_way = heights[min(end, node) : max(end, node) + 1]
        if on_the_way.min() >= heights[node] * (1 - max(_LEVEL / 1000, 4 * curve.error)):
            _check_rise_to_end(curve, end)
            return curve.end_at(end), np.inf if curve.is_pole(end) else heights[end]
    x = curve.x_at(curve.nodes)
    # Nodes crowd at a cut, so those that are level with the top do not count as neighbours.
    lower = np.flatnonzero(heights < heights[node] * _NEARLY_LEVEL)
    before, after = lower[lower < node].max(initial=low), lower[lower > node].min(initial=high)
    first, last = max(min(before, node - 2), low), min(max(after, node + 2), high)
    reach = max(x[node] - x[first], x[last] - x[node])
    # A wide fit misses the density's shape and a narrow one meets its rounding, so all are tried.
    centres = [x[node]]
    for width in reach * _WIDTHS:
        centres.append(
            _summit(curve, max(centres[-1] - width, x[low]), min(centres[-1] + width, x[high]))
        )
    gaps = np.abs(np.diff(centres[1:]))
    best = int(np.argmin(np.maximum(gaps[:-1], gaps[1:])))
    centre, error = centres[best + 2], 4 * gaps[best : best + 2].max() + 1e-12 * reach
    return _exactly(curve, centre, error), float(curve.heights(np.array([centre]))[0])


def _check_rise_to_end(curve: Curve, node: int) -> None:
    """A peak of next to no area can hide between the last node and the end."""
    logs = curve.logs_towards(node)
    if len(logs) and logs[-1] < logs.max() - math.log(2):
        raise _too_narrow()


def _too_narrow() -> BayesworkError:
    cause = "the peak of this density is too narrow to be found"
    return BayesworkError("limit", cause, mend="ask for the median, or work with the logarithm")


def _summit(curve: Curve, low: float, high: float) -> float:
    """Where a polynomial through the logarithm of the density is highest."""
    points = (low + high) / 2 + (high - low) / 2 * _FIT_POINTS
    heights = curve.heights(points)
    if not (high - low > _NARROWEST and np.all((heights > 0) & (heights < np.inf))):
        raise _too_narrow()
    rate = Chebyshev.fit(points, np.log(heights), _FIT_DEGREE, (low, high)).deriv()
    return float(first_past(lambda x: rate(x) < 0, np.array([low]), np.array([high]))[1][0])


def _exactly(curve: Curve, summit: float, error: float) -> Number:
    rate = _rate(curve)
    for candidate in simple_numbers(summit, error) if rate else ():
        if rate and at(rate, curve.x, candidate) is ZERO:
            return candidate
    return rounded(summit, error)


def region(curve: Curve, mass: float, name: str) -> list[tuple[Number, Number]]:
    """The stretches on which the density is above the level at which they hold this mass."""
    if mass == 0:
        return [(mode(curve, name),) * 2]
    if mass == 1:
        return curve.between(curve.nodes[:1], curve.nodes[-1:], np.zeros((2, 1)))
    curve.check_traced()
    places, heights = _with_summits(curve)

    def stretches(level: float) -> tuple[Array, Array]:
        is_in = np.concatenate([[False], heights >= level, [False]])
        starts, stops = (
            np.flatnonzero(is_in[1:] > is_in[:-1]),
            np.flatnonzero(is_in[1:] < is_in[:-1]),
        )
        inner, outer = np.concatenate([starts, stops - 1]), np.concatenate([starts - 1, stops])
        outer = outer.clip(0, len(places) - 1)
        found = first_past(lambda at: curve.height_at(at) < level, places[inner], places[outer])[0]
        return found[: len(starts)], found[len(starts) :]

    def held(level: float) -> float:
        starts, stops = stretches(level)
        return float((curve.area_to(stops) - curve.area_to(starts)).sum())

    low, high = np.log([heights[heights > 0].min() / 2, heights.max() * 2])
    precision = 8 * EPSILON * max(10, abs(low), abs(high))
    while high - low > precision:
        middle = (low + high) / 2
        low, high = (middle, high) if held(np.exp(middle)) >= mass else (low, middle)
    level = float(np.exp(low))
    if held(level) - mass > 1e-6 * min(mass, 1 - mass) + 100 * curve.error:
        cause = f"the density of {name} is flat, so no one region is the highest"
        raise BayesworkError("model", cause, mend="ask for interval(...) in its place")
    doubt = 10 * curve.error / (1 - mass) + 2 * precision
    ends, moved = (np.concatenate(stretches(level * share)) for share in (1, 1 - doubt))
    errors = np.abs(curve.x_at(moved) - curve.x_at(ends)) if len(moved) == len(ends) else 0 * ends
    return curve.between(*stretches(level), errors.reshape(2, -1) + curve.error / level)


def _with_summits(curve: Curve) -> tuple[Array, Array]:
    """The nodes and the density at each, with more of them around each peak."""
    nodes, heights = curve.nodes, curve.node_heights
    areas = curve.area_to(nodes)
    tops = [
        k
        for k in _local_maxima(heights)
        if 0 < k < len(nodes) - 1 and areas[k + 1] - areas[k - 1] > 1e-4
    ]
    extra = np.concatenate([[], *(np.linspace(nodes[k - 1], nodes[k + 1], 400) for k in tops)])
    places = np.concatenate([nodes, extra])
    order = np.argsort(places)
    return places[order], np.concatenate([heights, curve.height_at(extra)])[order]
