"""Draws from a density given by a formula, which is tabulated on a grid that follows its mass."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy.ndimage import maximum_filter

from bayeswork.model.expressions import TRUE, Aggregate, Expr, names_in, parts
from bayeswork.model.laws import Density
from bayeswork.model.numbers import to_float
from bayeswork.simulate.columns import (
    Column,
    Floats,
    constant,
    groups,
    of_readings,
    unplayable,
)
from bayeswork.simulate.draws import Cuts, Draw, cut_ends
from bayeswork.simulate.scopes import Scope

# Edges laid on each axis at first, and again at each refinement, by the number of axes.
_EDGES = {1: 4_000, 2: 150, 3: 30}
_REFINEMENTS = 3
_MOST_TRIES, _FEWEST_TRIED = 50, 1_000
_NEAREST, _FARTHEST = 1e-12, 1e12


@dataclass(frozen=True, slots=True)
class _Grid:
    """A formula's height in the middle of each cell. An axis with a single edge is held there."""

    edges: Sequence[Floats]
    height: Callable[[Sequence[Floats]], Floats]
    heights: Floats
    volumes: Floats

    @property
    def masses(self) -> Floats:
        return self.heights * self.volumes

    def sample(self, size: int, random: np.random.Generator) -> Floats:
        """Cells are too coarse for a slanted border, so on a plane some points are turned down."""
        if sum(len(edges) > 1 for edges in self.edges) < 2:
            return self._under(self.heights, size, random)[0]
        roof, kept = maximum_filter(self.heights, size=3), np.empty((len(self.edges), 0))
        for _ in range(_MOST_TRIES):
            points, ceilings = self._under(roof, max(size, _FEWEST_TRIED), random)
            is_under = random.random(len(ceilings)) * ceilings < self.height(list(points))
            kept = np.hstack([kept, points[:, is_under]])
            if kept.shape[1] >= size:
                return kept[:, :size]
        raise unplayable("a density fills too little of its ranges to draw from")

    def _under(self, roof: Floats, size: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Points with a density in proportion to the roof, and its height above each."""
        masses = (roof * self.volumes).ravel()
        cells = np.unravel_index(
            random.choice(len(masses), size, p=masses / masses.sum()), roof.shape
        )
        points = [
            np.interp(cell + random.random(size), np.arange(len(edges)), edges)
            for cell, edges in zip(cells, self.edges, strict=True)
        ]
        return np.array(points), roof[cells]


def from_formula(law: Density, scope: Scope, draw: Draw, cuts: Cuts) -> Column:
    ends = (end for pair in (*law.ranges, *cuts) for end in pair)
    inputs = [scope.column(expr) for expr in (TRUE, *ends, *_inputs(law.formula, law.names))]
    if len(law.names) not in _EDGES or any(column.readings is not None for column in inputs):
        cause = "a density is played only if it has at most three variables and no continuous input"
        raise unplayable(cause)
    seen = {name: to_float(draw.seen[name]) for name in law.names if name in draw.seen}
    readings = np.empty((len(law.names), len(scope)))
    for _, places in groups(inputs):
        one = scope.only(places[:1])
        grid = whole = _tabulated(law, one, cuts, {})
        if not 0 < whole.masses.sum() < np.inf:
            raise unplayable(f"the density of {draw.name} cannot be tabulated in floating point")
        if seen:
            section = _tabulated(law, one, cuts, seen)
            log_density = np.log(section.masses.sum() / whole.masses.sum())
            draw.weights.multiply(scope.rows[places], log_density, len(seen))
            grid = section if np.isfinite(log_density) else whole
        readings[:, places] = grid.sample(len(places), draw.random)
    for name, row in zip(law.names, readings, strict=True):
        is_seen = name in seen
        draw.partners[name] = constant(draw.seen[name], len(scope)) if is_seen else of_readings(row)
    return draw.partners.pop(draw.name)


def _inputs(formula: Expr, names: Sequence[str]) -> Iterator[Expr]:
    """The largest parts of a formula that do not use the variables whose density it is."""
    used = set(names_in(formula))
    if used.issubset(names):
        return
    if used.isdisjoint(names):
        yield formula
    elif isinstance(formula, Aggregate):
        raise unplayable(f"a density's variable stands inside {formula.name}")
    else:
        for part in parts(formula):
            yield from _inputs(part, names)


def _tabulated(law: Density, one: Scope, cuts: Cuts, seen: Mapping[str, float]) -> _Grid:
    """The formula in one play, over its ranges, with the variables in `seen` held there."""
    count = _EDGES[max(len(law.names) - len(seen), 1)]
    edges, possible = [], True
    for name, ends in zip(law.names, law.ranges, strict=True):
        (low,), (high,) = cut_ends(one, (ends, *cuts))
        possible &= name not in seen or low <= seen[name] <= high
        edges.append(np.array([seen[name]]) if name in seen else _first_edges(low, high, count))

    def height(points: Sequence[Floats]) -> Floats:
        supposed = dict(zip(law.names, map(of_readings, points), strict=True))
        rows = np.repeat(one.rows, len(points[0]))
        tried = replace(one, rows=rows, is_whole=False, supposed=supposed)
        return tried.column(law.formula).floats() if possible else np.zeros(len(rows))

    grid = _weighed(edges, height)
    for _ in range(_REFINEMENTS):
        grid = _weighed([_refined(grid, axis, count) for axis in range(len(edges))], height)
    return grid


def _first_edges(low: float, high: float, count: int) -> Floats:
    if np.isfinite(high - low):
        return np.linspace(low, high, count)
    centre = low if np.isfinite(low) else high if np.isfinite(high) else 0.0
    reach = np.geomspace(_NEAREST, _FARTHEST, count)
    return np.unique(np.clip([centre - reach, centre + reach], low, high))


def _weighed(edges: Sequence[Floats], height: Callable[[Sequence[Floats]], Floats]) -> _Grid:
    middles = [(e[:-1] + e[1:]) / 2 if len(e) > 1 else e for e in edges]
    widths = [np.diff(e) if len(e) > 1 else np.ones(1) for e in edges]
    volumes = reduce(np.multiply.outer, widths)
    points = [axis.ravel() for axis in np.meshgrid(*middles, indexing="ij")]
    return _Grid(edges, height, height(points).reshape(volumes.shape), volumes)


def _refined(grid: _Grid, axis: int, count: int) -> Floats:
    """An axis's edges, with more where the mass is."""
    edges = grid.edges[axis]
    masses = np.moveaxis(grid.masses, axis, 0).reshape(grid.masses.shape[axis], -1).sum(axis=1)
    if len(edges) == 1 or not 0 < masses.sum() < np.inf:
        return edges
    # A cell's neighbours share its edges, since a steep peak may lie just over the border.
    spread = np.convolve(np.sqrt(masses), np.ones(3))[1:-1]
    running = np.concatenate([[0], np.cumsum(spread)])
    return np.union1d(edges, np.interp(np.linspace(0, running[-1], count), running, edges))
