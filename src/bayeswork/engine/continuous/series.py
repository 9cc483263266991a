"""Where an endless series may stop: terms that are 0 for a while need not be 0 for good."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayeswork.engine.continuous.arrays import BATCH, Places, Scope
from bayeswork.engine.continuous.edges import layout
from bayeswork.engine.continuous.scaled import EPSILON
from bayeswork.engine.continuous.solving import line
from bayeswork.engine.continuous.spans import COMPARISONS
from bayeswork.engine.continuous.special import Array, Mask
from bayeswork.engine.continuous.terms import Integral, Term, factors, holding, is_call
from bayeswork.model import limits

# How far a gap is followed if no factor shows where the weight lies.
_BLIND_REACH = 1024
# Shares of a sum that are still to come.
_TAIL, _FAR_FROM_FADED = 0.1, 1e-12


@dataclass(frozen=True, slots=True)
class Run:
    """A series from `start` onwards, up or down as `way` is 1 or -1, for each outer point."""

    series: Integral
    outer: Scope
    start: float
    way: int

    def scope(self, owners: Places, places: Array) -> Scope:
        return self.outer.inside(owners, {self.series.over: self.start + self.way * places[None]})

    def goes_on(self, owners: Places, taken: int, late: Array, total: Array) -> Mask:
        """Whether more is to come, given the logarithms of the latest terms and of the sum."""
        plan = layout(self.series, limits.NESTED_UNKNOWNS)
        left = share_left(late, total, taken)
        goes_on = np.where(np.isnan(left), taken < BATCH, left >= EPSILON)
        if (in_gap := late == -np.inf).any():
            goes_on[in_gap] = self._may_resume(owners[in_gap], taken, total[in_gap])
        centres = self._places((spike.centre for spike in plan.spikes), owners)
        return np.asarray(goes_on | _lies_ahead(centres, taken))

    def outlasts(self, reach: int, taken: int, late: Array, total: Array) -> bool:
        """Whether a lone series is down to its tail, which has still not faded at `reach`."""
        (body,), only = self.series.args, np.zeros(1, np.intp)
        far = self.scope(only, np.array([float(reach)])).scaled(body).log.ravel()
        left = share_left(far, total, reach)
        return bool(_FAR_FROM_FADED < left[0] < share_left(late, total, taken)[0] < _TAIL)

    def _may_resume(self, owners: Places, taken: int, total: Array) -> Mask:
        plan = layout(self.series, limits.NESTED_UNKNOWNS)
        here, cuts = self.scope(owners, np.array([taken - 1.0])), self._places(plan.cuts, owners)
        if (weight := _whole_weight(self.series)) is not None:
            has_weight = share_left(here.scaled(weight).log.ravel(), total, taken) >= EPSILON
        else:
            has_weight = np.array(taken < _BLIND_REACH)
        may_resume = np.where(total == -np.inf, taken < BATCH, has_weight)
        may_resume = may_resume | _lies_ahead(cuts, taken)
        for test, _ in factors(plan.tests):
            straight = line(test.args[0], self.series.over) if is_call(test, *COMPARISONS) else None
            if straight:
                # A bound that has been left behind is never met again.
                rate, gap = self.way * here.flat(straight[0]), here.flat(test.args[0])
                is_behind = (rate == 0) | (gap / rate > 1 / 2)
                may_resume = may_resume & ~(is_behind & (here.flat(test) == 0))
        return np.asarray(may_resume)

    def _places(self, points: Iterable[Term], owners: Places) -> Array:
        """How many terms come before each point: a row for each, with a column for each owner."""
        rows = [self.way * (self.outer.flat(point)[owners] - self.start) for point in points]
        return np.array(rows).reshape(-1, len(owners))


def _whole_weight(series: Integral) -> Term | None:
    """The factor that holds all of the count's weight, if no inner integral holds a part."""
    (body,) = series.args
    weights = [part for part in holding(series.over, body) if is_call(part, "weight")]
    return weights[0] if len(weights) == 1 and (weights[0], 1) in factors(body) else None


def share_left(late: Array, total: Array, taken: int) -> Array:
    """A tail that falls faster than 1/k² holds less than its first term times k."""
    return np.asarray(np.exp(late - total) * taken)


def _lies_ahead(places: Array, taken: int) -> Mask:
    return np.asarray(((taken <= places + 2) & (places < BATCH)).any(axis=0))
