"""A change of variable: the values of one draw at which a function of it takes a given value."""

from contextlib import suppress
from dataclasses import dataclass

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.families import is_readable, term_of
from bayeswork.engine.continuous.integration import number_of
from bayeswork.engine.continuous.solving import roots, slope
from bayeswork.engine.continuous.terms import ONE, continuous
from bayeswork.explain.densities.laws import short
from bayeswork.explain.densities.repeats import defined
from bayeswork.explain.notation import Call, Infix, Math, Name, Over
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import minus, over, plus, replaced, times
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    is_constant,
    number,
    refs_in,
)
from bayeswork.model.numbers import Number, magnitude


@dataclass(frozen=True, slots=True)
class Roots:
    """Each value of `draw` that gives a reading, with its density over the reading's slope."""

    reading: Apply
    draw: Ref
    weights: list[tuple[Literal, Expr]]

    @property
    def total(self) -> Expr:
        return plus(weight for _, weight in self.weights)

    def write(self, sheet: Sheet, left: Math) -> None:
        """The density of the reading."""
        points = [Apply("=", (self.draw, point)) for point, _ in self.weights]
        x, y = sheet.math(self.draw), sheet.math(self.reading.operands[0])
        steepness = Call("abs", (Infix(" ", (Name("slope of"), y, Name("in"), x)),))
        formula = joined("+", [Over(Call("f", (sheet.math(at),)), steepness) for at in points])
        where = Apply("or", tuple(points)) if points[1:] else points[0]
        title = ("Change variables: ", self.reading, " where ", where)
        sheet.calculate("change of variables", title, left, formula, self.total)

    def mean(self, sheet: Sheet, subject: Expr) -> Expr | None:
        """The mean of a function of the draw, or the chance of an event, given the reading."""
        values = [replaced(defined(sheet, subject), self.draw, at) for at, _ in self.weights]
        if not all(map(is_constant, values)):
            return None
        pairs = zip(map(number, values), self.weights, strict=True)
        parts = (w if v == 1 else times(short(v), w) for v, (_, w) in pairs if v)
        return over(plus(parts), self.total)


def roots_of(sheet: Sheet, reading: Expr, density: Number) -> Roots | None:
    """The roots of a reading of a function of one draw, if they account for this density."""
    if not isinstance(reading, Apply) or reading.operator != "=":
        return None
    subject, level = (spelt_out(defined(sheet, side)) for side in reading.operands)
    draws = refs_in(subject)
    if len(draws) != 1 or not is_constant(level) or (draw := draws[0]) == subject:
        return None
    gap, x = replaced(minus(subject, level), draw, Index("x")), continuous("x")
    if not is_readable(gap, "x"):
        return None
    with suppress(BayesworkError):
        term, weights = term_of(gap, {"x": x}), list[tuple[Literal, Expr]]()
        if (rate := slope(term, x)) is None:
            return None
        points = (root.at for root in roots(term, x) or () if root.exists is ONE)
        for point in sorted(points, key=number_of):
            at = short(number_of(point))
            if height := sheet.solver.number(Measure("f", (Apply("=", (draw, at)),))):
                steepness = magnitude(number_of(fn.at(rate, x, point)))
                weights.append((at, over(Literal(height), short(steepness))))
        found = Roots(reading, draw, weights)
        return found if weights and number(found.total) == density else None
    return None
