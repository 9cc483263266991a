"""Points of densities, for drawing."""

from collections.abc import Iterable, Sequence

import numpy as np

from bayeswork.engine.continuous.beliefs import Belief
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.continuous.quadrature import Quadrature
from bayeswork.engine.continuous.scaled import EPSILON
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.terms import ONE, continuous
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import to_float

_POINTS, _GRID = 240, 72
# A prior this many times as wide as the posterior is left to run off the page.
_WIDEST = 4


def window(marginal: Marginal) -> tuple[float, float]:
    """The range that shows a density best: nearly all of it, but not far into a heavy tail."""
    curve = marginal.sketch
    least, lower, upper, most = curve.x_at(
        curve.place_of_area(np.array([5e-4, 0.25, 0.75, 1 - 5e-4]))
    )
    reach = 5 * (upper - lower)
    low, high = max(least, lower - reach), min(most, upper + reach)
    room = (high - low) / 10
    first, last = to_float(curve.x.low), to_float(curve.x.high)
    return float(first if low - first < 2 * room else low - room / 2), float(
        last if last - high < 2 * room else high + room / 2
    )


def places(
    marginals: Sequence[Marginal], marks: Iterable[float], is_last_main: bool
) -> list[float]:
    """Where to draw some densities: evenly, closer where one is narrow, and beside each jump."""
    windows = [window(marginal) for marginal in marginals]
    low, high = windows[-1]
    if is_last_main:
        windows = [
            (a, b) for a, b in windows if max(b, high) - min(a, low) <= _WIDEST * (high - low)
        ]
    low, high = min(a for a, _ in windows), max(b for _, b in windows)
    breaks = np.array([*marks, *(end for marginal in marginals for end in marginal.sketch.breaks)])
    nudge = (high - low) * 1e-10 + 4 * EPSILON * max(-low, high)
    fine = [np.linspace(*ends, _POINTS // 3) for ends in windows]
    x = np.concatenate([np.linspace(low, high, _POINTS), *fine, breaks - nudge, breaks + nudge])
    x = x[~np.isin(x, breaks)]
    return list(map(float, np.unique(x.clip(low + nudge, high - nudge))))


def heights(marginal: Marginal, x: Sequence[float]) -> list[float]:
    share = 1 - to_float(marginal.point_mass)
    return list(map(float, share * np.nan_to_num(marginal.sketch.heights(np.array(x)), posinf=0)))


def ceiling(marginal: Marginal) -> float:
    """A height that shows all of a density, or the most of it if it rises without bound."""
    curve = marginal.sketch
    bulk = curve.height_at(curve.place_of_area(np.linspace(0.1, 0.9, 17))).max()
    return float(min(curve.node_heights.max(), 3 * bulk)) * (1 - to_float(marginal.point_mass))


def surface(belief: Belief, windows: Sequence[tuple[float, float]]) -> Array:
    """The joint density of two terms over its peak, with a row for each value of the second."""
    values = [continuous(f"value {k}", *span(term)) for k, term in enumerate(belief.terms)]
    density = belief.weight(ONE, *(term - v for term, v in zip(belief.terms, values, strict=True)))
    axes = [low + (high - low) * (np.arange(_GRID) + 0.5) / _GRID for low, high in windows]
    grid = dict(zip(values, np.meshgrid(*axes), strict=True))
    found = Quadrature(density.integrand, roughly=True).at(dict(grid.items()))
    logs = np.where(np.isfinite(found.log), found.log, -np.inf)
    if logs.max() == -np.inf:
        cause = "these two have no joint density, as one follows from the other"
        raise BayesworkError("unsupported", cause, mend="draw each on its own")
    return np.asarray(np.exp(logs - logs.max()).reshape(_GRID, _GRID))


def levels(grid: Array, masses: Sequence[float]) -> list[float]:
    """The heights above which a surface holds each of these shares."""
    falling = np.sort(grid, axis=None)[::-1]
    held = np.cumsum(falling) / falling.sum()
    return [float(falling[np.searchsorted(held, mass)]) for mass in masses]
