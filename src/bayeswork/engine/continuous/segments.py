"""Stretches of an unknown's range, each spread over a line on which its ends lie far out.

With s = sinh t, a finite stretch is on a logit scale in s, a half-line on a log scale, and the
whole line on a scale that is logarithmic both ways. So t from -6.5 to 6.5 covers 288 powers of ten.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayeswork.engine.continuous.arrays import BATCH, Places, Scope
from bayeswork.engine.continuous.edges import Layout, Pole
from bayeswork.engine.continuous.scaled import EPSILON, as_plain
from bayeswork.engine.continuous.solving import is_polynomial, powers, roots, slope
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.spikes import Spike
from bayeswork.engine.continuous.terms import ONE, Call, Term, Unknown
from bayeswork.model.numbers import to_float

REACH = 6.5
_SEARCHED = np.linspace(-REACH, REACH, 417)
_HALVINGS = 56
_HIGHEST_DEGREE = 8
# A spike this many times narrower than its distance from the nearest end gets a cut.
_NARROW = 100
_FAR, _VAST = 300, 1e100


@dataclass(frozen=True, slots=True)
class Points:
    """Each lies `offset` from `anchor`, its stretch's nearer end. `log_rate` is log dx/dt."""

    anchor: Array
    offset: Array
    log_distance: Array
    log_rate: Array

    @property
    def x(self) -> Array:
        return self.anchor + self.offset

    def blur(self, kept: list[Array]) -> Array:
        """The share of each row's width by which rounding can move its points.

        It is 0 next to an end that is among `kept`, from which the distance is kept as well.
        """
        offsets, anchors = self.offset[:, [0, -1]], self.anchor[:, [0, -1]]
        first, last = (anchors + offsets).T
        is_kept = np.zeros(anchors.shape, bool)
        for end in kept:
            is_kept |= anchors == end
        is_kept &= np.abs(offsets) <= np.abs(anchors) / 1e3
        blur = np.fmin(EPSILON * np.abs(first / (last - first)), 1)
        return np.where(is_kept.any(axis=1) | (first == 0), 0, blur)


@dataclass(frozen=True, slots=True)
class Segments:
    """Stretch i runs from `low[i]` to `high[i]`, for the outer point `owner[i]`."""

    owner: Places
    low: Array
    high: Array

    def __getitem__(self, chosen: Places | slice) -> "Segments":
        return Segments(self.owner[chosen], self.low[chosen], self.high[chosen])

    def points(self, t: Array) -> Points:
        """The points at these values of t, a row for each stretch."""
        low, high, s = self.low[:, None], self.high[:, None], np.sinh(t)
        has_low, has_high = np.isfinite(low), np.isfinite(high)
        found = [np.empty(s.shape) for _ in range(4)]
        for kind, spread in (
            (has_low & has_high, _on_stretch),
            (has_low ^ has_high, _on_half_line),
            (~(has_low | has_high), _on_line),
        ):
            rows = kind[:, 0]
            if rows.all():
                found = list(spread(low, high, s))
            elif rows.any():
                for array, part in zip(found, spread(low[rows], high[rows], s[rows]), strict=True):
                    array[rows] = part
        anchor, offset, log_distance, log_rate = found
        return Points(anchor, offset, log_distance, log_rate + np.log1p(s * s) / 2)


def _on_stretch(low: Array, high: Array, s: Array) -> tuple[Array, ...]:
    far = np.abs(s)
    odds, width = np.exp(-far), high - low
    shortfall = np.log1p(odds)
    log_distance = np.log(width) - far - shortfall
    offset = np.copysign(width * odds / (1 + odds), -s)
    anchor = np.where(np.signbit(s), low, high)
    return anchor, offset, log_distance, log_distance - shortfall


def _on_half_line(low: Array, high: Array, s: Array) -> tuple[Array, ...]:
    way = np.where(np.isfinite(low), 1.0, -1.0)
    anchor = np.where(way > 0, low, high)
    log_distance = way * s + np.log(np.maximum(np.abs(anchor), 1))
    return anchor, way * np.exp(log_distance), log_distance, log_distance


def _on_line(low: Array, _: Array, s: Array) -> tuple[Array, ...]:
    x = np.sinh(s)
    return np.zeros_like(low), x, np.log(np.abs(x)), np.log1p(x * x) / 2


def scope_at(x: Unknown, plan: Layout, outer: Scope, owner: Places, points: Points) -> Scope:
    """The scope of some points, with p and 1 − p and their like each kept to full precision."""
    given: dict[Term, Array] = {x: points.x}
    rows = outer.inside(owner, {})
    for spike in plan.spikes:
        for gap, rate in spike.gaps:
            distance = points.anchor - as_plain(rows[spike.centre]) + points.offset
            given[gap] = distance if rate is ONE else distance * as_plain(rows[rate])
    for pole in plan.poles:
        given[pole.base], given[Call((pole.base,), "log")] = _near(pole, rows, points)
    return outer.inside(owner, given)


def kept_ends(plan: Layout, outer: Scope, owner: Places) -> list[Array]:
    """The places from which `scope_at` measures distances, in a row for each owner."""
    rows = outer.inside(owner, {})
    ends = [root for pole in plan.poles for root in pole.roots]
    ends.extend(spike.centre for spike in plan.spikes if spike.gaps)
    return [as_plain(rows[end]) for end in ends]


def _near(pole: Pole, rows: Scope, points: Points) -> tuple[Array, Array]:
    value = as_plain(rows[pole.leading])
    log = np.log(np.abs(value))
    for root in pole.roots:
        gap = points.anchor - as_plain(rows[root])
        value = value * (gap + points.offset)
        beside = np.log(np.abs(gap)) + np.log1p(points.offset / gap)
        direct = np.where(gap == 0, points.log_distance, np.log(np.abs(gap + points.offset)))
        log = log + np.where(np.abs(points.offset) < np.abs(gap) / 2, beside, direct)
    return value, np.where(value < 0, np.nan, log)


def segments_of(x: Unknown, plan: Layout, outer: Scope) -> Segments:
    """The stretches between cuts on which the tests hold, for each outer point."""
    low, high = (np.full(outer.size, to_float(end)) for end in (x.low, x.high))
    cuts = [outer.flat(cut) for cut in plan.cuts]
    found = _between(low, high, cuts)
    searched = (*plan.unsolved, *plan.bells)
    more = [zero for edge in searched for zero in zeros(edge, x, outer, found)]
    more.extend(_narrow(plan.spikes, outer, [low, high, *cuts]))
    if more:
        found = _between(low, high, [*cuts, *more])
    middles = found.points(np.zeros((len(found.owner), 1))).x
    return found[np.flatnonzero(outer.inside(found.owner, {x: middles}).flat(plan.tests))]


def _narrow(spikes: Iterable[Spike], outer: Scope, ends: list[Array]) -> Iterator[Array]:
    """The centre of each spike, where the nodes that crowd towards the ends would step over it."""
    for spike in spikes:
        centre = outer.flat(spike.centre)
        room = np.fmin.reduce(np.abs(np.array(ends) - centre))
        room = np.where(room < np.inf, room, np.fmax(np.abs(centre), 1))
        is_narrow = ~(outer.flat(spike.width) * _NARROW >= room) & (np.abs(centre) < np.inf)
        if is_narrow.any():
            ends = [*ends, np.where(is_narrow, centre, np.nan)]
            yield ends[-1]


def _between(low: Array, high: Array, cuts: list[Array]) -> Segments:
    inside = [np.fmin(np.fmax(cut, low), high) for cut in cuts]
    ends = np.column_stack([low, *inside, high])
    # A point is placed from its stretch's nearer end, and a distant end would blur those near 0.
    is_far = ((np.abs(ends) > _FAR) & np.isfinite(ends)).any(axis=1)
    stops = [0.0, *((-_VAST, _VAST) if (np.abs(ends[np.isfinite(ends)]) > _VAST).any() else ())]
    extra = [np.where(is_far, np.clip(stop, low, high), low) for stop in stops]
    ends = np.sort(np.column_stack([ends, *extra]))
    owner, place = np.nonzero(ends[:, :-1] < ends[:, 1:])
    return Segments(owner, ends[owner, place], ends[owner, place + 1])


def zeros(edge: Term, x: Unknown, outer: Scope, segments: Segments) -> Array:
    """Where a term changes sign: a column for each outer point, filled up with NaN.

    Two zeros, however close, have a zero of the slope between them, so those are found first.
    """
    for rate in _slopes(edge, x)[::-1]:
        if (solved := roots(rate, x)) is None:
            turns = _crossings(rate, x, outer, segments)
        else:
            turns = np.array([outer.flat(root.at) for root in solved]).reshape(-1, outer.size)
        cut = _between(segments.low, segments.high, list(turns[:, segments.owner]))
        segments = Segments(segments.owner[cut.owner], cut.low, cut.high)
    return _crossings(edge, x, outer, segments)


@lru_cache(maxsize=512)
def _slopes(term: Term, x: Unknown) -> list[Term]:
    """Its derivatives, as far as the first whose zeros have a formula or a modest search."""
    expanded, found = powers(term, x), [term]
    most = min(max(expanded), _HIGHEST_DEGREE) if expanded and is_polynomial(expanded) else 1
    while len(found) <= most and (rate := slope(found[-1], x)) and x in rate.unknowns:
        found.append(rate)
        if roots(rate, x) is not None:
            break
    return found[1:]


def _crossings(edge: Term, x: Unknown, outer: Scope, segments: Segments) -> Array:

    def signs(among: Segments, t: Array) -> Array:
        scope = outer.inside(among.owner, {x: among.points(t).x})
        return np.broadcast_to(np.sign(scope.scaled(edge).share), t.shape)

    count, crossings = len(segments.owner), []
    for rows in np.array_split(np.arange(count), 1 + count * len(_SEARCHED) // BATCH):
        seen = signs(segments[rows], np.tile(_SEARCHED, (len(rows), 1)))
        row, place = np.nonzero((seen[:, :-1] != seen[:, 1:]) & (seen[:, :-1] * seen[:, 1:] <= 0))
        crossings.append(np.column_stack([rows[row], place]))
    row, place = np.concatenate(crossings).T
    crossed, left, right = segments[row], _SEARCHED[place, None], _SEARCHED[place + 1, None]
    at_left = signs(crossed, left)
    for _ in range(_HALVINGS):
        middle = (left + right) / 2
        is_same = signs(crossed, middle) == at_left
        left, right = np.where(is_same, middle, left), np.where(is_same, right, middle)
    rank = np.arange(len(row)) - np.searchsorted(crossed.owner, crossed.owner)
    found = np.full((rank.max(initial=-1) + 1, outer.size), np.nan)
    found[rank, crossed.owner] = crossed.points(right).x[:, 0]
    return found
