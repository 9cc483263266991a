"""A density of one quantity, as series on panels from which areas and crossings are read."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.polynomial import legendre

from bayeswork.engine.continuous.constants import rounded
from bayeswork.engine.continuous.edges import layout
from bayeswork.engine.continuous.integration import number_of
from bayeswork.engine.continuous.panels import FARTHEST, NODES, ORDER, TO_SERIES, joined
from bayeswork.engine.continuous.quadrature import Quadrature, Settled
from bayeswork.engine.continuous.scaled import EPSILON
from bayeswork.engine.continuous.segments import Segments, scope_at, segments_of
from bayeswork.engine.continuous.special import Array, Mask
from bayeswork.engine.continuous.terms import Integral, Term, Unknown, as_term
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, Number, simplest, to_float

_STEPS = np.linspace(0, 1, 65)
_NARROWINGS = 9
_MISSED, _WORST_ERROR = 1e-8, 1e-3
_SIMPLE_DENOMINATOR = 100_000


def simple_numbers(value: float, error: float) -> Iterator[Exact]:
    """Fractions so near a value that they may be what it stands for."""
    slack, short = 4 * error + 8 * EPSILON * abs(value), f"{value:.7g}"
    near = [Fraction(value).limit_denominator(most) for most in (1, _SIMPLE_DENOMINATOR)]
    for each in dict.fromkeys([*near, Fraction(short)]):
        if abs(float(each) - value) <= slack:
            yield simplest(each)


def first_past(is_past: Callable[[Array], Mask], before: Array, past: Array) -> tuple[Array, Array]:
    """Each pair of points, brought together around the first at which something turns true."""
    rows = np.arange(len(before))
    for _ in range(_NARROWINGS):
        tried = before[:, None] + (past - before)[:, None] * _STEPS
        has_passed = is_past(tried.ravel()).reshape(tried.shape)
        has_passed[:, 0], has_passed[:, -1] = False, True
        first = has_passed.argmax(axis=1)
        before, past = tried[rows, first - 1], tried[rows, first]
    return before, past


def _beyond_floats() -> BayesworkError:
    cause = "this density is too narrow, or too far out, to trace"
    return BayesworkError("limit", cause, mend="shift or rescale it")


class Curve:
    """A density in `x`, scaled to an area of 1.

    A place on it is a panel's number plus a fraction, so places rise with x.
    """

    def __init__(self, density: Term, x: Unknown, roughly: bool = False) -> None:
        self.term, self.x, self._roughly = density, x, roughly
        integral = Integral((density,), x)
        rounds = Quadrature(integral, roughly).traced()
        if not rounds:
            raise _beyond_floats()

        def gathered(read: Callable[[Settled], Array]) -> Array:
            return np.concatenate([read(each)[each.chosen] for each in rounds])

        low, high = (
            gathered(lambda each: each.segments.low),
            gathered(lambda each: each.segments.high),
        )
        panels = joined(*(each.round.panels[each.chosen] for each in rounds))
        logs = gathered(lambda each: each.round.log)
        if not np.isfinite(logs.max()):
            raise _beyond_floats()
        units = np.exp(logs - logs.max())
        area = units @ gathered(lambda each: each.round.sum)
        order = np.lexsort((panels.start, low))
        order = order[units[order] > 0]
        if not len(order):
            raise _beyond_floats()
        self.log_area = float(logs.max() + np.log(area))
        self.error = float(
            units @ gathered(lambda each: each.error + each.spill + each.tail) / area + 1e-14
        )
        # The density's area is known to be 1, so any other shows a peak that was missed.
        if abs(self.log_area) > _MISSED + 10 * self.error:
            self.error = max(abs(self.log_area), _WORST_ERROR)
        self._panels, self._segments = panels[order], Segments(order, low[order], high[order])
        self.plan = layout(integral, 1)
        plan = replace(self.plan, spikes=(), bells=())
        with np.errstate(all="ignore"):
            smooth = segments_of(x, plan, Quadrature(density, roughly).scope({}))
        self._stretches = np.searchsorted(smooth.low, self._segments.low, side="right")
        self._heights = (gathered(lambda each: each.round.heights) * (units / area)[:, None])[order]
        self._series = self._heights @ TO_SERIES
        self._areas = legendre.legint(self._series, lbnd=-1, axis=1)
        self._before = np.concatenate([[0.0], np.cumsum(self._areas.sum(axis=1))])
        self.nodes = (np.arange(len(order))[:, None] + _to_fraction(NODES)).ravel()

    def check_traced(self) -> None:
        """Refuse a curve that is too rough for its peaks to be trusted."""
        if not self.error < _WORST_ERROR:
            raise _beyond_floats()

    def _read(self, series: Array, places: Array) -> Array:
        panel, fraction = np.divmod(places, 1)
        chosen = series[panel.astype(int)].T
        return np.asarray(legendre.legval(_from_fraction(fraction), chosen, tensor=False))

    def _points(self, places: Array) -> tuple[Array, Array]:
        """x at these places, and how fast it moves across the panel."""
        panel, fraction = np.divmod(places, 1)
        panels = self._panels[panel.astype(int)]
        t = panels.start + panels.half * (1 + _from_fraction(fraction))
        with np.errstate(all="ignore"):
            points = self._segments[panel.astype(int)].points(t[:, None])
            return points.x[:, 0], np.exp(points.log_rate[:, 0]) * panels.half

    @property
    def breaks(self) -> list[float]:
        """The ends of its smooth stretches."""
        ends = np.union1d(self._segments.low, self._segments.high)
        return list(ends[np.isfinite(ends)])

    def x_at(self, places: Array) -> Array:
        return self._points(places)[0]

    def area_to(self, places: Array) -> Array:
        return np.asarray(self._before[places.astype(int)] + self._read(self._areas, places))

    def place_of_area(self, areas: Array) -> Array:
        ends = (np.full(len(areas), self.nodes[end]) for end in (0, -1))
        wanted = np.repeat(areas, len(_STEPS))
        return first_past(lambda places: self.area_to(places) >= wanted, *ends)[1]

    def heights(self, x: Array) -> Array:
        """The density itself, which is accurate far out as well."""
        found = Quadrature(self.term, self._roughly).at({self.x: x})
        inside = (x >= to_float(self.x.low)) & (x <= to_float(self.x.high))
        with np.errstate(all="ignore"):
            return np.where(inside, np.exp(found.log - self.log_area) * found.share, 0.0)

    @cached_property
    def node_heights(self) -> Array:
        with np.errstate(all="ignore"):
            heights: Array = self._heights.ravel() / self._points(self.nodes)[1]
        return np.nan_to_num(heights, posinf=1e300)

    def stretch_of(self, node: int) -> tuple[int, int]:
        """The first and last nodes of the smooth stretch on which a node lies."""
        panels = np.flatnonzero(self._stretches == self._stretches[node // ORDER])
        return int(panels[0] * ORDER), int(panels[-1] * ORDER + ORDER - 1)

    def is_pole(self, node: int) -> bool:
        """Whether this is the end of a stretch, towards which the density rises without bound."""
        first, last = self.stretch_of(node)
        beside, heights = node + (ORDER // 4 if node == first else -ORDER // 4), self.node_heights
        return node in (first, last) and bool(heights[node] > min(heights[beside] * 1.001, 1e299))

    def logs_towards(self, node: int) -> Array:
        """The density's logarithm from the last node of a stretch to far nearer its end."""
        panel, way = node // ORDER, -1 if node == self.stretch_of(node)[0] else 1
        start = (self._panels.start if way < 0 else self._panels.stop)[panel]
        t, plan = np.linspace([start], [way * FARTHEST], 2 * ORDER).T, self.plan
        with np.errstate(all="ignore"):
            outer = Quadrature(self.term, roughly=True).scope({})
            points = self._segments[panel : panel + 1].points(t)
            scope = scope_at(self.x, plan, outer, np.zeros(1, np.intp), points)
            logs = np.broadcast_to(scope.scaled(plan.body).log, t.shape)[0]
        return np.asarray(logs[np.isfinite(logs)])

    def end_at(self, node: int) -> Number:
        """The end of a stretch, exactly, from its first or last node."""
        is_first = node == self.stretch_of(node)[0]
        end = (self._segments.low if is_first else self._segments.high)[node // ORDER]
        ends = [as_term(self.x.low), as_term(self.x.high), *self.plan.cuts]
        for cut in ends:
            with suppress(BayesworkError):
                exact = number_of(cut)
                if math.isclose(to_float(exact), end, rel_tol=2 * EPSILON):
                    return exact
        return rounded(end, 0)

    def between(self, starts: Array, stops: Array, errors: Array) -> list[tuple[Number, Number]]:
        """The stretches between some places, less the gaps on which there is no density."""
        gaps = np.flatnonzero(self._segments.high[:-1] < self._segments.low[1:]) * ORDER + ORDER
        found: list[tuple[Number, Number]] = []
        for start, stop, *error in zip(starts, stops, *errors, strict=True):
            inner = [gap for gap in gaps if start < self.nodes[gap] <= stop]
            cuts = [self.end_at(int(node)) for gap in inner for node in (gap - 1, gap)]
            ends = [self._number_at(start, error[0]), *cuts, self._number_at(stop, error[1])]
            found.extend(zip(ends[::2], ends[1::2], strict=True))
        return found

    def _number_at(self, place: float, error: float) -> Number:
        node = int(np.abs(self.nodes - min(place, int(place) + 0.5)).argmin())
        if (
            node in self.stretch_of(node)
            and abs(self.nodes[node] - min(place, int(place) + 0.5)) < 1e-9
        ):
            return self.end_at(node)
        return rounded(float(self.x_at(np.array([place]))[0]), error)

    def height_at(self, places: Array) -> Array:
        """The density by the series, which is accurate only where the weight is not tiny."""
        with np.errstate(all="ignore"):
            return np.asarray(self._read(self._series, places) / self._points(places)[1])

    def quantile(self, level: float) -> tuple[float, float]:
        """The value at which the area reaches a level, and its error."""
        levels = level + self.error * np.array([-1.0, 0.0, 1.0])
        low, middle, high = self.x_at(self.place_of_area(levels))
        return float(middle), float(max(middle - low, high - middle, EPSILON * abs(middle)))


def _to_fraction(nodes: Array) -> Array:
    return (nodes + 1) / 4


def _from_fraction(fraction: Array) -> Array:
    """A panel takes up the first half of its unit, so that its end is not the next one's start."""
    return np.minimum(4 * fraction - 1, 1)
