"""The values of a continuous reading at which the highest of some conditional means changes."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bayeswork.engine.continuous.arrays import Places
from bayeswork.engine.continuous.beliefs import Belief
from bayeswork.engine.continuous.curves import first_past
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.continuous.quadrature import Quadrature
from bayeswork.engine.continuous.special import Array
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, simplest

# The share of the reading's spread to which a switch is rounded.
_PRECISION = 1e-10
_TIED, _REMOTE, _PAST = 1e-11, 1e-13, 1e-6
_SHARES = np.linspace(0, 1, 514)[1:-1]


def switches(belief: Belief) -> list[Exact]:
    """The belief's first term is the reading, and the others are those whose means compete.

    They are compared at the nodes of the reading's density and at 512 of its quantiles.
    """
    reading, *rivals = belief.terms
    marginal = Marginal(replace(belief, terms=(reading,)))
    curve, value = marginal.curve, marginal.parameter
    stakes = [marginal.over_evidence(belief.weight(rival, reading - value)) for rival in rivals]

    def leader(x: Array) -> Places:
        """Its number at each point; -1 where all are 0, as where the reading cannot fall."""
        found = [Quadrature(stake).at({value: x}) for stake in stakes]
        top = np.max([each.log for each in found], axis=0)
        with np.errstate(all="ignore"):
            means = np.array([np.exp(each.log - top) * each.share for each in found])
        first = (means >= means.max(axis=0) - _TIED).argmax(axis=0)
        return np.where(np.isfinite(top), first, -1)

    def next_switch(start: float, stop: float, best: int) -> float:
        ends = np.array([start]), np.array([stop])
        return float(first_past(lambda x: ~np.isin(leader(x), (best, -1)), *ends)[1][0])

    curve.check_traced()
    quantiles = curve.x_at(curve.place_of_area(_SHARES))
    areas = curve.area_to(curve.nodes)
    points = np.union1d(
        quantiles, curve.x_at(curve.nodes[(areas > _REMOTE) & (areas < 1 - _REMOTE)])
    )
    leaders = leader(points)
    points, leaders = points[leaders >= 0], leaders[leaders >= 0]
    found: list[float] = []
    for at in np.flatnonzero(np.diff(leaders)):
        start, stop, best = points[at], points[at + 1], leaders[at]
        while best != leaders[at + 1]:
            found.append(next_switch(start, stop, best))
            # At the switch itself, rounding decides which leads.
            start = found[-1] + (stop - found[-1]) * _PAST
            best = leader(np.array([start]))[0]
            if len(found) > limits.SWITCHES:
                cause = (
                    f"the best option changes at more than {limits.SWITCHES} values of this reading"
                )
                raise BayesworkError("limit", cause, mend="value it against a cut-off")
    unit = Fraction(10) ** math.floor(math.log10(_PRECISION * np.ptp(quantiles[[128, -128]])))
    return sorted({simplest(round(Fraction(x) / unit) * unit) for x in found})
