"""Integrals of a density that are done by hand, with an antiderivative."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bayeswork.answers import densities
from bayeswork.engine.continuous.cases import case_of
from bayeswork.engine.continuous.families import is_readable, term_of
from bayeswork.engine.continuous.terms import End
from bayeswork.explain.densities.laws import end_of
from bayeswork.explain.densities.marginals import has_density
from bayeswork.explain.densities.pieces import NoPiecesError, Piece, inside, pieces_of
from bayeswork.explain.densities.posteriors import density_math
from bayeswork.explain.notation import Big, Infix, Math, Name
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import ONE, ZERO, minus, plus, replaced
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Index,
    Literal,
    Ref,
    is_constant,
    number,
)
from bayeswork.model.laws import Density, parents_of
from bayeswork.model.numbers import Number, Real, ratio

RULE = "antiderivative"


@dataclass(frozen=True, slots=True)
class Integral:
    """An integral against the density of `subject`: its integrand, and what that comes to."""

    subject: Expr
    evidence: Evidence
    density: Sequence[Piece]
    integrand: Sequence[Piece]
    numbers: Expr

    @property
    def value(self) -> Number:
        return number(self.numbers)

    def prepare(self, sheet: Sheet) -> Math:
        """Write the density and each antiderivative, and give the integral with its formula."""
        x = _letter(self.subject)
        if (key := ("pieces", self.subject, self.evidence.observations)) not in sheet.shown:
            sheet.shown.add(key)
            self._state_density(sheet, x)
        return _antiderivatives(sheet, x, self.integrand)

    def _state_density(self, sheet: Sheet, x: Expr) -> None:
        title: tuple[str | Expr, ...] = ("The density, written out",)
        if x != self.subject:
            title = ("The density of ", Apply("=", (x, self.subject)), ", written out")
        elif isinstance(x, Ref) and not self.evidence:
            _normalise(sheet, x, self.density)
        left = density_math(sheet.math(x), self.evidence)
        for piece in self.density:
            low, high = end_of(piece.low), end_of(piece.high)
            span = (
                Apply(">=", (x, low))
                if piece.high == math.inf
                else Apply("between", (x, low, high))
            )
            line = Infix(" ", (sheet.math(piece.at(x)), Name("for"), sheet.math(span)))
            sheet.add(Step("density", sheet.words(title), left, line))
            title = ()


def by_hand(
    sheet: Sheet,
    subject: Expr,
    evidence: Evidence,
    weight: Expr = ONE,
    ends: tuple[End, End] = (-math.inf, math.inf),
) -> Integral | None:
    """The integral of a function of the subject times its density, if that is short and plain."""
    weight = spelt_out(replaced(weight, subject, Index("x")))
    if not is_readable(weight, "x") or not has_density(sheet, subject, evidence):
        return None
    marginal = densities.marginal(sheet.solver, subject, evidence)
    x = marginal.parameter
    with suppress(NoPiecesError, BayesworkError):
        if marginal.has_curve:
            density = pieces_of(marginal.density, x, x.low, x.high)
            weighed = marginal.density.times(case_of(factor=term_of(weight, {"x": x})))
            integrand = pieces_of(weighed, x, max(x.low, ends[0]), min(x.high, ends[1]))
            numbers = _between_ends(integrand)
            number(numbers)
            return Integral(subject, evidence, density, integrand, numbers) if integrand else None
    return None


def _letter(subject: Expr) -> Expr:
    return subject if isinstance(subject, Ref) else Index("t")


def _between_ends(pieces: Sequence[Piece]) -> Expr:
    """Each antiderivative at its upper end, less the same at its lower end."""

    def at(piece: Piece, end: End) -> Expr:
        # What is left at an infinite end is 0, or else the engine would have found no answer.
        is_zero = isinstance(end, float) or (end == 0 and min(piece.coefficients) > 0)
        return ZERO if is_zero else piece.at(end_of(end))

    def rise(piece: Piece) -> Expr:
        match at(piece, piece.high), at(piece, piece.low):
            case upper, Apply("neg", (lower,)):
                return plus([upper, lower])
            case upper, lower:
                return minus(upper, lower)

    return plus(rise(piece.antiderivative()) for piece in pieces)


def _antiderivatives(sheet: Sheet, x: Expr, pieces: Sequence[Piece]) -> Math:
    integrals: list[Math] = []
    for piece in pieces:
        letter, body = sheet.math(x), sheet.math(piece.at(x))
        is_by_parts = piece.rate and max(piece.coefficients) > 0
        title = ("An antiderivative, by parts" if is_by_parts else "An antiderivative",)
        result = sheet.math(piece.antiderivative().at(x))
        if sheet.depth != "brief":
            sheet.add(Step(RULE, () if integrals else title, Big("integral", letter, body), result))
        ends = (sheet.math(end_of(piece.low)), sheet.math(end_of(piece.high)))
        integrals.append(Big("integral", letter, body, ends))
    return joined("+", integrals)


def _normalise(sheet: Sheet, x: Ref, density: Sequence[Piece]) -> None:
    """Write the area under the formula of a `density(...)`, by which that is divided."""
    law, first = sheet.problem.variables[x.name].law, density[0]
    if not isinstance(law, Density) or parents_of(law) != (x.name,) or len(law.names) > 1:
        return
    point = Literal(inside(first.low, first.high))
    stated = replaced(law.formula, Ref(x.name, x.kind), point)
    if not is_constant(stated):
        return
    with suppress(BayesworkError, ZeroDivisionError, NoPiecesError):
        area = ratio(number(stated), number(first.at(point)))
        if area != 1 and not isinstance(area, Real):
            pieces = [piece.scaled(area) for piece in density]
            numbers = _between_ends(pieces)
            title = ("The area under the formula, which is divided by it to make a density",)
            sheet.calculate("normalising", title, _antiderivatives(sheet, x, pieces), None, numbers)
