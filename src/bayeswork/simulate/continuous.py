"""Draws from the named continuous distributions, and their densities."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from bayeswork.model.laws import Family
from bayeswork.model.numbers import to_float
from bayeswork.simulate.columns import (
    Column,
    Floats,
    constant,
    merged,
    of_readings,
    unplayable,
)
from bayeswork.simulate.draws import Cuts, Draw, cut_ends
from bayeswork.simulate.scopes import Scope


def from_family(law: Family, scope: Scope, draw: Draw, cuts: Cuts) -> Column:
    family = law.declared.in_scipy(stats, *(scope.column(a).floats() for a in law.arguments))
    low, high = cut_ends(scope, cuts, *family.support())
    if not (low < high).all():
        raise unplayable(f"the arguments of {law.name} leave it no room in floating point")
    share, quantile = _cut(family, low, high) if cuts else (1.0, None)

    def drawn() -> Column:
        if quantile is None:
            readings = family.rvs(len(scope), draw.random)
        else:
            readings = quantile(draw.random.random(len(scope)))
        # A draw very near an end must not be rounded onto it.
        return of_readings(np.clip(readings, np.nextafter(low, high), np.nextafter(high, low)))

    if draw.name not in draw.seen:
        return drawn()
    seen = constant(draw.seen[draw.name], len(scope))
    at = to_float(draw.seen[draw.name])
    inside = (low <= at) & (at <= high)
    log_density = np.where(inside, family.logpdf(at) - np.log(share), -np.inf)
    draw.weights.multiply(scope.rows, log_density)
    # A play that cannot give the value has no weight, but later laws still need a possible one.
    ruled_out = np.flatnonzero(np.isneginf(log_density))
    if not len(ruled_out):
        return seen
    return merged(len(scope), ((np.arange(len(scope)), seen), (ruled_out, drawn().take(ruled_out))))


def _cut(family: Any, low: Floats, high: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The share of a distribution between two ends, and the quantile function of that part."""
    # Each tail is measured from its own side, where its digits are not lost against 1.
    below, above = family.cdf(low), family.sf(high)
    is_upper = below > above
    share = np.where(is_upper, family.sf(low) - above, family.cdf(high) - below)
    if not (share > 0).all():
        raise unplayable('a "within" range lies too far out in a tail to draw from')

    def quantile(level: Floats) -> Floats:
        from_above = family.isf(above + level * share)
        return np.asarray(np.where(is_upper, from_above, family.ppf(below + level * share)))

    return share, quantile
