"""The tightest bounds on arithmetic with measures, solved jointly."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, sides
from bayeswork.engine.facts.cone import Condition, Cone, Extreme
from bayeswork.engine.facts.simplex import Form, excess, mix
from bayeswork.engine.facts.system import System
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Evidence, Expr, Literal, Measure, number
from bayeswork.model.numbers import INFINITY, Number, inexact, is_finite, simplest
from bayeswork.model.operations import operate, whole

# Over a box of operands these have their extremes at corners, or where an operand is 0.
_CORNERED = frozenset({"+", "-", "neg", "*", "/", "^", "min", "max", "abs", "sqrt", "exp", "log"})
_MOST_CORNERS = 256


class Extremes:
    """The ends of an `expanded` expression over a cone. Raises if they cannot be made tight."""

    def __init__(
        self,
        system: System,
        cone: Cone,
        expr: Expr,
        values: Callable[[Expr, Evidence], Sequence[Number]],
    ) -> None:
        self._atoms = atoms = system.atoms
        self._system, self._values = system, values
        self._algebra = Algebra(atoms, cone)
        roundings = atoms.roundings
        self._ends = self._ends_of(expr)
        self._shown = inexact if system.rounded or atoms.roundings > roundings else simplest
        self.cone = cone.meeting(self._algebra.divisors)

    @property
    def result(self) -> Number | Bounds:
        low, high = (self._shown(pick(end.value for end in self._ends)) for pick in (min, max))
        if low == high:
            return low
        return Bounds(low, high, self._reached(low), self._reached(high))

    def _reached(self, value: Number) -> bool:
        return is_finite(value) and any(
            self.cone.allows(*end.conditions) for end in self._ends if end.value == value
        )

    def face(self, value: Number) -> Cone | None:
        """Where the value is taken or, failing that, approached."""
        faces = (
            self.cone.meeting(end.conditions, in_the_limit=in_the_limit)
            for in_the_limit in (False, True)
            for end in self._ends
            if end.value == value
        )
        return next((face for face in faces if face.possible), None)

    def _ends_of(self, expr: Expr) -> list[Extreme]:
        """Some ways to get the least value, and some to get the greatest."""
        cone = self._algebra.cone
        with suppress(NonlinearError):
            top, bottom = self._algebra.ratio(expr)
            fixed = cone.fixed_ratio(top, bottom)
            return list(cone.ends(top, bottom)) if fixed is None else [Extreme(fixed)]
        if isinstance(expr, Measure) and expr.name in ("median", "quantile"):
            return self._quantile_ends(expr)
        with suppress(NonlinearError):
            return self._from_corners(expr)
        if not self._system.has_short_numbers:
            raise NonlinearError
        from bayeswork.engine.facts.edges import along_edges

        return _outermost(along_edges(self._algebra, expr))

    def _quantile_ends(self, measure: Measure) -> list[Extreme]:
        subject, *levels = measure.arguments
        level = self._atoms.exact(number(levels[0])) if levels else Fraction(1, 2)

        def past_level(comparison: str, value: Number) -> Form:
            event = Apply(comparison, (subject, Literal(value)))
            return excess(*sides(self._atoms, Measure("P", (event,), measure.evidence)), level)

        # At level 0 the quantile is the least value that can occur.
        def by(value: Number) -> Condition:
            return Condition(past_level("<=", value), ">=" if level else ">")

        def not_before(value: Number) -> Condition:
            return Condition(mix((-1, past_level("<", value))), ">" if level else "=")

        values, allows = sorted(self._values(subject, measure.evidence)), self._algebra.cone.allows
        low = bisect_left(values, True, key=lambda value: allows(by(value)))
        high = bisect_left(values, True, key=lambda value: not allows(not_before(value))) - 1
        return [Extreme(end, (by(end), not_before(end))) for end in (values[low], values[high])]

    def _from_corners(self, expr: Expr) -> list[Extreme]:
        """The bounds that the operands' own bounds give, if the operands can get there together."""
        if not isinstance(expr, Apply) or expr.operator not in _CORNERED:
            raise NonlinearError
        operands = [self._ends_of(operand) for operand in expr.operands]
        lowest = [min(end.value for end in ends) for ends in operands]
        highest = [max(end.value for end in ends) for ends in operands]
        crossing = [low < 0 < high for low, high in zip(lowest, highest, strict=True)]
        if expr.operator in ("^", "abs") and crossing[0]:
            top, bottom = self._algebra.ratio(expr.operands[0])
            operands[0].append(Extreme(0, (Condition(top), Condition(bottom, ">"))))
        if math.prod(map(len, operands)) > _MOST_CORNERS or not _is_smooth(expr, lowest, highest):
            raise NonlinearError
        corners = [
            Extreme(value, tuple(condition for end in corner for condition in end.conditions))
            for corner in product(*operands)
            if (value := _limit(expr.operator, [end.value for end in corner], lowest)) is not None
        ]
        if expr.operator == "*" and all(map(is_finite, lowest + highest)):
            corners += [end for ends in operands for end in ends if not end.value]
        ends = _outermost(corners)
        if sum(low != high for low, high in zip(lowest, highest, strict=True)) <= 1:
            return ends
        cone = self._algebra.cone
        together = [end for end in ends if cone.meeting(end.conditions, in_the_limit=True).possible]
        if {end.value for end in together} != {end.value for end in ends}:
            raise NonlinearError
        return together


def _outermost(found: Sequence[Extreme]) -> list[Extreme]:
    values = [extreme.value for extreme in found]
    ends = (min(values), max(values))
    return [extreme for extreme in found if extreme.value in ends]


def _is_smooth(expr: Apply, lowest: Sequence[Number], highest: Sequence[Number]) -> bool:
    """Whether the operator has a value, and no pole, all through the box of its operands."""
    match expr.operator:
        case "/":
            return not lowest[1] < 0 < highest[1]
        case "sqrt" | "log":
            return lowest[0] >= 0
        case "^":
            exponent = whole(lowest[1]) if lowest[1] == highest[1] else None
            return lowest[0] >= 0 or (exponent is not None and exponent > 0)
    return True


def _limit(name: str, values: Sequence[Number], lowest: Sequence[Number]) -> Number | None:
    """An operator's value or limit at a corner; None for the likes of 0/0, which others cover."""
    match name, values:
        case "/", (top, bottom) if not bottom:
            return None if not top else INFINITY if (top > 0) == (lowest[1] >= 0) else -INFINITY
        case "/", (top, bottom) if is_finite(top) and not is_finite(bottom):
            return 0
        case "log", (value,) if not value:
            return -INFINITY
        case "sqrt" | "log" | "exp", (value,) if not is_finite(value):
            return INFINITY if value > 0 else 0
    try:
        result = operate(name, *values)
    except BayesworkError:
        if name == "^":
            raise NonlinearError from None
        return None
    assert not isinstance(result, str)
    return result
