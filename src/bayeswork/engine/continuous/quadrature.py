"""Nested integrals and series, each adapted for every point of the ones outside it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from bayeswork.engine.continuous.arrays import BATCH, Places, ScaleError, Scope
from bayeswork.engine.continuous.constants import from_logarithm
from bayeswork.engine.continuous.edges import depth, layout
from bayeswork.engine.continuous.panels import ORDER, Panels, Round, across, joined
from bayeswork.engine.continuous.scaled import EPSILON, Scaled, scaled_sum
from bayeswork.engine.continuous.segments import (
    REACH,
    Segments,
    kept_ends,
    scope_at,
    segments_of,
)
from bayeswork.engine.continuous.series import Run, share_left
from bayeswork.engine.continuous.special import Array, Mask
from bayeswork.engine.continuous.terms import Integral, Sum, Term, bottom_up, summands
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, magnitude, to_float

_TOLERANCES = {1: 1e-13, 2: 1e-12, 3: 3e-11}
# The rule is exact to twice its series' degree, over which the series' fall would repeat 4 times.
# A slower fall can hide beneath it, so it is trusted to repeat only as often as speed demands.
_GAINS = {1: 0.5, 2: 1, 3: 2.5}
_FOR_DRAWING = 1e-5
_CAUTION = 4
_LOG_FAR = 40
_OUT_OF_SIGHT = 30
_LEAST_ERROR = 2e-14
# Where inner limits sweep through heavy tails, the estimate can fall short of this.
_LEAST_NESTED_ERROR = 2e-11
_WORST_ERROR = 1e-7
_MOST_ROUNDS = 70
_MOST_PANELS = 64
# Points times the size of their formula, for one answer.
_MOST_WORK = 6_000_000_000
_OVERHEAD = 80
_NESTED_BATCH = 512
_HELD_AT_ONCE = 8_000_000
_LONGEST_SERIES = 2**21
# A series of integrals is priced after so many terms.
_PRICED_AT = 2**11
_VAST = 10**100


class DivergenceError(BayesworkError):
    """An integral is infinite, or has no value."""

    def __init__(self) -> None:
        cause = "an integral that this needs does not converge"
        super().__init__("limit", cause, mend='cut its unknowns to a range with "within"')


class TooCostlyError(BayesworkError):
    def __init__(self) -> None:
        cause = "the integral that this needs is too costly to work out"
        mend = "narrow the priors, or fix one of the unknowns at a value"
        super().__init__("limit", cause, mend=mend)


class ImpreciseError(BayesworkError):
    def __init__(self) -> None:
        cause = "an integral that this needs cannot be worked out to enough digits"
        mend = "shift or rescale the data so that their spread is not tiny beside their size"
        super().__init__("limit", cause, mend=mend)


@dataclass(frozen=True, slots=True)
class Settled:
    """The panels of a round that are final, with their errors, spills and tails."""

    segments: Segments
    round: Round
    chosen: Mask
    error: Array
    spill: Array
    tail: Array


@dataclass(frozen=True, slots=True)
class Stakes:
    """How much an inner integral counts at each outer point.

    Its logarithm plus `worth` is what it adds to the outer integral numbered `owner`, which is
    known to be at least `outer_bar`.
    """

    worth: Array
    owner: Places
    outer_bar: Array

    def bar(self, wholes: Array) -> Array:
        """What each inner integral would have to be, to count as much as the one that does most."""
        most, adds = self.outer_bar.copy(), wholes + self.worth
        np.maximum.at(most, self.owner, np.where(adds < np.inf, adds, -np.inf))
        return np.asarray(most[self.owner] - self.worth)


class Quadrature:
    """Evaluates one term, within a budget of work; if `roughly`, just well enough to draw it."""

    def __init__(self, term: Term, roughly: bool = False) -> None:
        self._term, self._work_left = term, _MOST_WORK // (4 if roughly else 1)
        self._stakes: dict[Integral, Stakes] = {}
        self._nesting = min(max(depth(term), 1), limits.NESTED_UNKNOWNS)
        self._tolerance = _FOR_DRAWING if roughly else _TOLERANCES[self._nesting]

    def scope(self, given: Mapping[Term, Array]) -> Scope:
        return Scope({x: each.reshape(-1, 1) for x, each in given.items()}, self._integrated)

    def at(self, given: Mapping[Term, Array]) -> Scaled:
        """The term's value, with its parameters at these points."""
        scope = self.scope(given)
        with np.errstate(all="ignore"):
            found = scope.scaled(self._term)
        return Scaled(*(np.broadcast_to(field, scope.shape).ravel() for field in found.fields))

    def traced(self) -> list[Settled]:
        """The panels of an integral, fine enough to give its integrand between the nodes too."""
        assert isinstance(self._term, Integral)
        with np.errstate(all="ignore"):
            return list(self._rounds(self._term, self.scope({}), gain=0))

    def bulk(self) -> tuple[float, float]:
        """Ends between which all of an integral's weight was found."""
        rounds = self.traced()
        top = max((each.round.log[each.chosen].max(initial=-np.inf) for each in rounds), default=0)
        found = []
        with np.errstate(all="ignore"):
            for each in rounds:
                logs = np.log(np.abs(each.round.heights)) + each.round.log[:, None]
                x = each.segments.points(each.round.panels.t).x
                found.extend(x[each.chosen[:, None] & (logs > top - _OUT_OF_SIGHT)])
        return min(found, default=0.0), max(found, default=0.0)

    def _integrated(self, integral: Integral, outer: Scope) -> Scaled:
        if integral.over.is_discrete:
            return self._summed(integral, outer)
        owners, logs, columns = [np.zeros(0, np.intp)], [np.zeros(0)], [np.zeros((5, 0))]
        for settled in self._rounds(integral, outer, _GAINS[self._nesting]):
            round, chosen = settled.round, settled.chosen
            owners.append(settled.segments.owner[chosen])
            logs.append(round.log[chosen])
            size, share = round.size + np.abs(settled.tail), round.sum + settled.tail
            sums = [size, share, settled.error, settled.spill, round.is_void]
            columns.append(np.array(sums, dtype=float)[:, chosen])
        owner, log = np.concatenate(owners), np.concatenate(logs)
        *fields, voids = np.concatenate(columns, axis=1)
        top, (size, share, error, spill) = _by_owner(owner, log, fields, outer.size)
        is_void = (size == 0) & (np.bincount(owner, voids, outer.size) > 0)
        unit = np.where(size > 0, size, 1)
        log = np.where(is_void, np.nan, top + np.log(size))
        return Scaled(log, share / unit, error / unit, spill / unit)

    def _rounds(self, integral: Integral, outer: Scope, gain: float) -> Iterator[Settled]:
        x, plan = integral.over, layout(integral, self._nesting)
        segments = segments_of(x, plan, outer)
        panels = across(np.arange(len(segments.owner)), -REACH, REACH)
        most, done = _MOST_PANELS * (len(panels) + 16), np.full(outer.size, -np.inf)
        stakes, bar = self._stakes.pop(integral, None), done
        for count in range(_MOST_ROUNDS + 1):
            if not len(panels):
                return
            under = segments[panels.segment]
            round = self._sampled(integral, outer, under, panels, np.fmax(done, bar))
            wholes = _added_to(done, under.owner, round.log, round.size)
            bar = stakes.bar(wholes) if stakes else bar
            error, slack = (
                round.roughness * round.decay**gain,
                np.fmax(bar - wholes, 0)[under.owner],
            )
            chosen, live = round.judged(wholes[under.owner], slack, error, self._tolerance)
            chosen |= count == _MOST_ROUNDS or len(panels) > most
            tail, doubt, lost = round.past_limits()
            error = (_CAUTION if gain else 1) * error + round.inherited + doubt
            spill = round.spill + round.beside_voids() + lost
            yield Settled(under, round, chosen, error, spill, tail)
            done = _added_to(done, under.owner[chosen], round.log[chosen], round.size[chosen])
            panels = round.refined(live, ~chosen)
            if not count:
                panels = joined(panels, round.extensions(live))

    def _sampled(
        self, integral: Integral, outer: Scope, segments: Segments, panels: Panels, bar: Array
    ) -> Round:
        """The integrand on some panels, whose integrals are measured against `bar`."""
        plan, t = layout(integral, self._nesting), panels.t
        log, share, error, spill = fields = np.empty((4, *t.shape))
        blur = EPSILON * np.abs(t[:, 0]) / panels.half
        for rows in self._batches(len(panels), ORDER, plan.size, is_nested=depth(plan.body) > 0):
            points, owner = segments[rows].points(t[rows]), segments.owner[rows]
            scope = scope_at(integral.over, plan, outer, owner, points)
            if plan.inner is not None:
                beside = scope.scaled(plan.beside).log + points.log_rate
                worth = (beside + np.log(panels.half[rows, None])).ravel()
                self._stakes[plan.inner] = Stakes(worth, np.repeat(owner, ORDER), bar)
            for field, found in zip(fields, scope.scaled(plan.body).fields, strict=True):
                field[rows] = found
            # So far out, a weight of 0 is a power that overflowed.
            is_lost = (log[rows] == -np.inf) & (np.abs(points.log_rate) > _LOG_FAR)
            log[rows] += np.where(is_lost, np.nan, points.log_rate)
            blur[rows] += points.blur(kept_ends(plan, outer, owner))
        return Round(panels, segments, Scaled(log, share, error, spill), blur)

    def _batches(self, rows: int, width: int, size: int, is_nested: bool) -> list[slice]:
        self._work_left -= rows * width * (size + _OVERHEAD)
        if self._work_left < 0:
            raise TooCostlyError
        points = _NESTED_BATCH if is_nested else min(BATCH, _HELD_AT_ONCE // max(size, 1))
        step = max(points // width, 1)
        return [slice(first, first + step) for first in range(0, rows, step)]

    def _summed(self, series: Integral, outer: Scope) -> Scaled:
        k = series.over
        low, high = to_float(k.low), to_float(k.high)
        if np.isfinite(low):
            return self._run(Run(series, outer, low, 1), high - low + 1)
        down = self._run(Run(series, outer, min(high, 0.0), -1), np.inf)
        return scaled_sum([down, self._run(Run(series, outer, 1, 1), high)]) if high > 0 else down

    def _run(self, run: Run, count: float) -> Scaled:
        """Terms in ever longer blocks: all of a finite run, or until they fade."""
        (body,), outer = run.series.args, run.outer
        plan = layout(run.series, limits.NESTED_UNKNOWNS)
        total = np.zeros((4, outer.size))
        total[0] = -np.inf
        owners, taken = np.arange(outer.size), 0
        while len(owners) and taken < count:
            block = np.arange(taken, min(taken + min(max(taken, 32), BATCH), count))
            taken += len(block)
            late, before = np.empty(len(owners)), self._work_left
            for rows in self._batches(len(owners), len(block), plan.size, depth(body) > 0):
                scope = run.scope(owners[rows], block)
                terms = [np.broadcast_to(field, scope.shape) for field in scope.scaled(body).fields]
                so_far = Scaled(*total[:, owners[rows]])
                total[:, owners[rows]] = np.broadcast_arrays(
                    *scaled_sum([so_far, _along_rows(*terms)]).fields
                )
                late[rows] = terms[0][:, -len(block) // 4 :].max(axis=1)
            if count > _LONGEST_SERIES <= taken:
                left = share_left(late, total[0, owners], taken)
                total[2, owners] += np.nan_to_num(left)
                total[3, owners] += np.nan_to_num(left) if count == np.inf else 0
                break
            if count > _LONGEST_SERIES:
                owners = owners[run.goes_on(owners, taken, late, total[0, owners])]
                if taken == _PRICED_AT and outer.size == len(owners) == 1:
                    reach = 2 * self._work_left * len(block) // (before - self._work_left)
                    if taken < reach < _LONGEST_SERIES and run.outlasts(
                        reach, taken, late, total[0]
                    ):
                        raise TooCostlyError
        return Scaled(*total)


def _along_rows(log: Array, *fields: Array) -> Scaled:
    whole = np.logaddexp.reduce(log, axis=1)
    unit = np.exp(log - whole[:, None])
    return Scaled(whole, *(np.where(unit > 0, unit * field, 0).sum(axis=1) for field in fields))


def _by_owner(
    owner: Places, log: Array, fields: list[Array], owners: int
) -> tuple[Array, list[Array]]:
    """Each owner's largest logarithm, and its sums in that unit."""
    top = np.full(owners, -np.inf)
    np.maximum.at(top, owner, log)
    unit = np.exp(log - top[owner])
    sums = (np.bincount(owner, np.where(unit > 0, unit * f, 0), owners) for f in fields)
    return top, [each.astype(float) for each in sums]


def _added_to(logs: Array, owner: Places, log: Array, size: Array) -> Array:
    top, (sizes,) = _by_owner(owner, log, [size], len(logs))
    return np.asarray(np.logaddexp(logs, top + np.log(sizes)))


def evaluated(term: Term) -> Number:
    """The value of a term with no parameters, if it can be trusted."""
    found = Quadrature(term).at({})
    log, share, error, spill = (float(np.ravel(field)[0]) for field in found.fields)
    if log == -np.inf:
        return 0
    if not (log < np.inf and spill < _WORST_ERROR):
        raise ScaleError if _is_off_scale(term) else DivergenceError
    if not error < _WORST_ERROR:
        raise ImpreciseError
    least = _LEAST_NESTED_ERROR if depth(term) > 1 else _LEAST_ERROR
    return from_logarithm(log, share, error + spill + least + EPSILON * abs(log))


def _is_off_scale(term: Term) -> bool:
    """Whether its numbers are so extreme that its weight may lie beyond the last node."""
    sums = (part for part in bottom_up([term], lambda _: True) if isinstance(part, Sum))
    numbers = (k for part in sums if part.unknowns for _, k in summands(part))
    return any(not 1 / _VAST < magnitude(k) < _VAST for k in numbers)
