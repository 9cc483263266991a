"""Bounds on arithmetic that turns linear once one of its measures is held still.

With that measure at any one value, the extremes lie at corners of a slice of the possible
distributions, and so on edges of the whole. Along an edge the expression is a curve in one unknown.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, sides
from bayeswork.engine.facts.cone import Condition, Extreme
from bayeswork.engine.facts.curves import curve_of
from bayeswork.engine.facts.simplex import Form, Tableau, excess, mix, value_at, whole_row
from bayeswork.engine.polynomials import Curve
from bayeswork.model.expressions import Expr, Measure, measures_in
from bayeswork.model.numbers import INFINITY, Exact, Number, inexact, is_finite

Ratios: TypeAlias = Mapping[Measure, tuple[Form, Form]]

_HAIR = Fraction(1, 10**60)
_ENDLESS = Fraction(10**30)
_NEVER = Condition({}, ">")
_MOST_AXES = 4
_MOST_CORNERS = 24
# Awkward shares, so that nothing cancels by chance when a measure is held at one of them.
_HELD_AT = (Fraction(3_571, 10_007), Fraction(70_001, 104_729))


def along_edges(algebra: Algebra, expr: Expr) -> list[Extreme]:
    """Values that the expression takes or approaches, its bounds among them."""
    ratios = {measure: sides(algebra.atoms, measure) for measure in measures_in(expr)}
    shadow = _Shadow(algebra, ratios)
    if not any(shadow.straightens(expr, *ratio) for ratio in ratios.values()):
        raise NonlinearError
    defined = [Condition(bottom, ">") for _, bottom in ratios.values()]
    found, undefined = [], []
    for start, end in combinations(shadow.corners, 2):
        try:
            curve = _curve(algebra, expr, ratios, (start, end))
        except ZeroDivisionError:
            undefined.append((start, end))
            continue
        for x, value in _landmarks(curve):
            point = mix((1 - x, start), (x, end))
            found.append(Extreme(value, (*shadow.pinned(point), *defined)))
    if not found:
        raise NonlinearError
    low, high = (pick(extreme.value for extreme in found) for pick in (min, max))
    # Beside an edge that divides by 0, the value is either endless or nothing new.
    inward = mix(*((_HAIR, corner) for corner in shadow.corners))
    for start, end in undefined:
        beside = (mix((1, start), (1, inward)), mix((1, end), (1, inward)))
        for _, value in _landmarks(_curve(algebra, expr, ratios, beside)):
            if not -_ENDLESS < value < _ENDLESS:
                found.append(Extreme(INFINITY if value > 0 else -INFINITY, (_NEVER,)))
            elif not low - 1 / _ENDLESS <= value <= high + 1 / _ENDLESS:
                raise NonlinearError
    return found


def _landmarks(curve: Curve) -> Iterator[tuple[Fraction, Number]]:
    """The ends and the turns, and the middle, which stands for all of a level curve."""
    for x, exact in (*((Fraction(half, 2), True) for half in range(3)), *curve.turns()):
        yield x, curve.at(x) if exact else inexact(curve.at(x))


def _curve(algebra: Algebra, expr: Expr, ratios: Ratios, edge: tuple[Form, Form]) -> Curve:
    def along(measure: Measure) -> Curve:
        top, bottom = (Curve.line(*(value_at(f, p) for p in edge)) for f in ratios[measure])
        return top / bottom

    whole = curve_of(algebra.atoms, expr, along)
    if whole.has_pole:
        raise NonlinearError
    return whole


class _Shadow:
    """The cone as some ratios see it: a polytope of few dimensions, where `scale` is 1."""

    def __init__(self, algebra: Algebra, ratios: Ratios) -> None:
        self._algebra = algebra
        self._scale = mix(*((1, bottom) for _, bottom in ratios.values()))
        self._axes: list[Form] = []
        for form in (self._scale, *(form for ratio in ratios.values() for form in ratio)):
            if _rank([algebra.cone.reduced(f)[1] for f in (*self._axes, form)]) > len(self._axes):
                self._axes.append(form)
        if len(self._axes) > _MOST_AXES:
            raise NonlinearError
        self._corners: dict[frozenset[tuple[int, Exact]], Form] = {}
        self._fill()

    @property
    def corners(self) -> list[Form]:
        return list(self._corners.values())

    def _fill(self) -> None:
        """Push out every side of the corners found so far, until none gives way."""
        pushed: list[Form] = []
        while normals := [normal for normal in self._sides() if normal not in pushed]:
            for normal in normals:
                pushed.append(normal)
                outward = mix(*((part, self._axes[axis]) for axis, part in normal.items()))
                reach, vertex = self._algebra.cone.highest(outward, self._scale)
                if not is_finite(reach.value) or len(self._corners) > _MOST_CORNERS:
                    raise NonlinearError
                if reach.value > 0:
                    corner = mix((1 / Fraction(value_at(self._scale, vertex)), vertex))
                    seen = mix((1, dict(enumerate(value_at(axis, corner) for axis in self._axes))))
                    self._corners[frozenset(seen.items())] = corner

    def _sides(self) -> Iterator[Form]:
        """The outward normals of the planes that have every corner on or behind them."""
        points = [dict(seen) for seen in self._corners]
        for plane in combinations(points, min(_rank(points), len(self._axes) - 1)):
            rows = Tableau(plane).rows
            for free in range(len(self._axes)):
                if free not in rows:
                    normal = {b: Fraction(-row.get(free, 0), row[b]) for b, row in rows.items()}
                    for sign in (1, -1):
                        side = whole_row(mix((sign, {**normal, free: 1})))
                        if all(value_at(side, point) <= 0 for point in points):
                            yield side

    def pinned(self, point: Form) -> list[Condition]:
        return [Condition(excess(f, self._scale, value_at(f, point))) for f in self._axes]

    def straightens(self, expr: Expr, top: Form, bottom: Form) -> bool:
        """Whether holding `top / bottom` still makes the expression linear."""
        if len(self._axes) <= 2:
            return True
        if not all(value_at(bottom, corner) for corner in self.corners):
            return False
        values = [Fraction(value_at(top, c), value_at(bottom, c)) for c in self.corners]
        try:
            for share in _HELD_AT:
                held = min(values) + share * (max(values) - min(values))
                cone = self._algebra.cone.meeting([Condition(excess(top, bottom, held))])
                Algebra(self._algebra.atoms, cone).ratio(expr)
        except (NonlinearError, ZeroDivisionError):
            return False
        return True


def _rank(forms: Sequence[Form]) -> int:
    return len(Tableau(forms).rows)
