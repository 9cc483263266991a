"""One round of adaptive integration: each panel's sum and error, and the panels to try next."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from bayeswork.engine.continuous.arrays import Places
from bayeswork.engine.continuous.scaled import EPSILON, Floats, Scaled
from bayeswork.engine.continuous.segments import REACH, Segments
from bayeswork.engine.continuous.special import Array, Mask

ORDER = 32
# How far in t a finite end is followed where the weight has not died away at `REACH`.
FARTHEST = 16.0
# A node is of no account if its logarithm is this far below that of the error allowed.
_MARGIN = 5.0
_ROUGHEST = 0.01
_SHARP = 20.0
# The nodes by which a tail is judged, from a panel's start; `~` counts them from its end.
_FIRST = np.array([0, 6, 10])


def _lobatto() -> tuple[Array, Array]:
    """Gauss-Lobatto nodes include the ends, so nothing can hide between two panels."""
    highest = legendre.Legendre.basis(ORDER - 1)
    inner = highest.deriv().roots().real
    inner -= highest.deriv()(inner) / highest.deriv(2)(inner)
    nodes = np.concatenate([[-1.0], (inner - inner[::-1]) / 2, [1.0]])
    return nodes, 2 / (ORDER * (ORDER - 1) * highest(nodes) ** 2)


NODES, WEIGHTS = _lobatto()
# Takes values at the nodes to the Legendre series through them.
TO_SERIES = np.linalg.inv(legendre.legvander(NODES, ORDER - 1)).T
_PROBES = TO_SERIES[:, [-12, -11, -10, -9, -4, -3, -2, -1]].T.copy() / 3


@dataclass(frozen=True, slots=True)
class Panels:
    """Panel i covers t from `start[i]` to `stop[i]` on the stretch `segment[i]`."""

    segment: Places
    start: Array
    stop: Array

    def __len__(self) -> int:
        return len(self.segment)

    def __getitem__(self, chosen: Places | Mask) -> "Panels":
        return Panels(self.segment[chosen], self.start[chosen], self.stop[chosen])

    @property
    def half(self) -> Array:
        return (self.stop - self.start) / 2

    @property
    def t(self) -> Array:
        t = (self.start + self.half)[:, None] + self.half[:, None] * NODES
        t[:, 0], t[:, -1] = self.start, self.stop
        return t


def _integrals(values: Array) -> Array:
    # A matrix product would start threads, which for arrays this small only wait on one another.
    return np.asarray(np.einsum("pn,n->p", values, WEIGHTS))


def joined(*groups: Panels) -> Panels:
    return Panels(
        np.concatenate([group.segment for group in groups]),
        np.concatenate([group.start for group in groups]),
        np.concatenate([group.stop for group in groups]),
    )


class Round:
    """Some panels, on the stretches `under`, and the integrand at their nodes.

    Sums are in units of e to the `log`. `blur` is the share of each panel's width by which
    rounding can move a node.
    """

    def __init__(self, panels: Panels, under: Segments, values: Scaled, blur: Array) -> None:
        self._is_finite = np.isfinite(np.column_stack([under.low, under.high]))
        ends = np.column_stack([-panels.start, panels.stop])
        # Whether the stretch is followed no farther than a panel's start, and than its stop.
        self._is_last = ends == np.where(self._is_finite, FARTHEST, REACH)
        self.panels, self._is_void, self._blur = panels, ~(values.log < np.inf), blur + EPSILON
        self._logs = np.where(self._is_void, -np.inf, values.log)
        self._top = self._logs.max(axis=1)
        self.log = self._top + np.log(panels.half)
        self._sizes = np.exp(self._logs - np.where(self._top > -np.inf, self._top, 0)[:, None])
        self.heights = self._weighed(values.share)
        self.size, self.sum = _integrals(self._sizes), _integrals(self.heights)
        self.inherited, self.spill = (_integrals(self._weighed(f)) for f in values.fields[2:])
        self._spilling = np.count_nonzero(np.asarray(values.spill) > _ROUGHEST, axis=1)
        self.inherited += blur * self.size / 4
        probes = np.abs(np.einsum("kn,pn->kp", _PROBES, self.heights))
        earlier, self.roughness = probes[:4].max(axis=0), probes[4:].max(axis=0)
        self.decay = np.fmin(1, 3 * self.roughness / earlier)
        self.is_void = self._is_void.all(axis=1)

    def _weighed(self, field: Floats) -> Array:
        weighed = self._sizes * field
        return np.where(self._sizes > 0, weighed, 0) if np.isnan(weighed.sum()) else weighed

    def judged(
        self, whole: Array, slack: Array, error: Array, tolerance: float
    ) -> tuple[Mask, Mask]:
        """The panels that are as good as they need or can be, and the nodes that matter.

        `whole` is the logarithm of each panel's integral, and `slack` that of how much less the
        integral matters than the largest of those to which it is added.
        """
        allowed = np.fmin(tolerance * np.exp(slack), _ROUGHEST)
        floor = whole + np.log(allowed / self.panels.half) - _MARGIN - 64 * EPSILON * np.abs(whole)
        live = self._logs > floor[:, None]
        row, place, hope = self._hidden_peaks()
        live[row, place] |= hope > floor[row]
        unseen = np.zeros(len(whole))
        np.maximum.at(unseen, row, np.where(hope > floor[row], hope - self._logs[row, place], 0))
        is_good = ~(error * np.exp(self.log - whole) > allowed) & (unseen == 0)
        is_idle = 8 * unseen < slack + np.log(tolerance) - _MARGIN
        is_noise = self.roughness <= self.inherited + self._blur * self.size
        is_noise &= np.count_nonzero(live, axis=1) > ORDER // 2
        is_hopeless = (self._blur > _ROUGHEST) | (self._diverges() & (unseen == 0))
        return is_good | is_idle | is_noise | is_hopeless, live

    def _diverges(self) -> Mask:
        """Whether a panel is highest where its stretch is given up, or its inner integrals are."""
        is_top = self._sizes[:, [0, -1]] == 1
        inner = (self.spill > _ROUGHEST * self.size) & (self._spilling > ORDER // 2)
        return np.asarray((is_top & self._is_last).any(axis=1) | inner)

    def _hidden_peaks(self) -> tuple[Places, Places, Array]:
        """Each sharp local maximum of the logarithm, and how high a peak beside it could be."""
        logs = self._logs
        row, place = np.nonzero((logs[:, 1:-1] >= logs[:, :-2]) & (logs[:, 1:-1] > logs[:, 2:]))
        top = logs[row, place + 1]
        drops = np.stack([top - logs[row, place], top - logs[row, place + 2]])
        drop = np.where(drops < np.inf, drops, 0).max(axis=0)
        is_sharp = drop > _SHARP
        return row[is_sharp], place[is_sharp] + 1, (top + drop)[is_sharp]

    def beside_voids(self) -> Array:
        """The weight at nodes next to one where the integrand has no finite value."""
        void, beside = self._is_void, np.zeros_like(self._is_void)
        if not void.any():
            return np.zeros(len(void))
        beside[:, 1:] |= void[:, :-1]
        beside[:, :-1] |= void[:, 1:]
        return np.asarray((self._sizes * beside).sum(axis=1) / self.panels.half)

    def past_limits(self) -> Array:
        """What lies past the last nodes of the stretches.

        A tail that falls as a power is summed, and has an error. Of any other there is only the
        weight at the last node. These are the three rows.
        """
        found, half = np.zeros((3, len(self.panels))), self.panels.half
        for is_last, nodes in zip(self._is_last.T, (_FIRST, ~_FIRST), strict=True):
            rows = np.flatnonzero(is_last & (self._sizes[:, nodes[0]] > EPSILON))
            if len(rows):
                last = self.heights[rows, nodes[0]] / half[rows]
                reach, doubt = _power_tail(
                    self.panels[rows].t[:, nodes], self._logs[rows][:, nodes]
                )
                is_power = doubt < _ROUGHEST
                summed = [last * reach, np.abs(last) * reach * doubt, 0 * last]
                found[:, rows] += np.where(is_power, summed, np.outer([0, 0, 1], np.abs(last)))
        return found

    def extensions(self, live: Mask) -> Panels:
        """Panels nearer still to the finite ends at which the weight has not died away."""
        below, above = (
            self.panels.segment[rows] for rows in (live[:, [0, -1]] & self._is_finite).T
        )
        return joined(across(below, -FARTHEST, -REACH), across(above, REACH, FARTHEST))

    def refined(self, live: Mask, chosen: Mask) -> Panels:
        """The stretch of each chosen panel that matters, in halves unless it is much narrower."""
        live, panels = live[chosen], self.panels[chosen]
        first = np.maximum(live.argmax(axis=1) - 1, 0)
        last = np.minimum(ORDER - live[:, ::-1].argmax(axis=1), ORDER - 1)
        rows, t = np.arange(len(panels)), panels.t
        start, stop = t[rows, first], t[rows, last]
        middle, is_wide = (start + stop) / 2, last - first > ORDER // 5
        return joined(
            Panels(panels.segment, start, np.where(is_wide, middle, stop)),
            Panels(panels.segment, middle, stop)[is_wide],
        )


def _power_tail(t: Array, logs: Array) -> tuple[Array, Array]:
    """The area past the first of three nodes over the height there, and its relative error.

    A power of x is an exponential in s, and the error comes from how far its rate drifts.
    """
    s, heights = np.abs(np.sinh(t)), logs - np.log(np.cosh(t))
    rate, earlier = (-np.diff(heights) / np.diff(s)).T
    drift = (np.abs(rate - earlier) + 1e-13) / (s[:, 0] - s[:, 2])
    doubt = np.where(rate > 0, 8 * drift / rate**2, np.inf)
    return 1 / (rate * np.cosh(t[:, 0])), doubt


def across(segments: Places, start: float, stop: float) -> Panels:
    return Panels(segments, np.full(len(segments), start), np.full(len(segments), stop))
