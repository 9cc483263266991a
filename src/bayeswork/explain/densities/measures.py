"""The step that reads a number off a density: by its family's formula, or as an integral."""

from functools import partial

from bayeswork.answers import densities
from bayeswork.explain.densities.areas import conclude, left_of, probability_work
from bayeswork.explain.densities.integrals import by_hand
from bayeswork.explain.densities.laws import height
from bayeswork.explain.densities.marginals import averaged, by_formula, has_density, introduce
from bayeswork.explain.densities.posteriors import (
    density_math,
    named_law,
    posterior_work,
    times,
)
from bayeswork.explain.notation import Big, Call, Infix, Math, Numeral, Power
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.terms import minus, raised
from bayeswork.model.expressions import Apply, Expr, Literal, Measure, Ref, number, walk
from bayeswork.model.laws import Density
from bayeswork.model.numbers import Number

_MEAN = "The mean is the integral of the value times the density"
_MEAN_SQUARE = "The mean square is the same with the square of the value"
_ROOT = "The standard deviation is the root of the variance"


def measure_work(sheet: Sheet, term: Measure) -> Expr:
    """Work a measure, and give its value as later lines spell it."""
    value, subject = sheet.solver.number(term), sheet.solver.closed(term.arguments[0])
    if term.name in ("P", "odds"):
        probability_work(
            sheet, Measure("P", (subject,), sheet.solver.closed_evidence(term.evidence))
        )
    else:
        posterior_work(sheet, term.arguments, term.evidence)
    if term.name == "odds":
        title = ("The odds are that over the chance against",)
        sheet.calculate("odds", title, left_of(sheet, term), None, Literal(value))
    elif term.name == "f":
        _density(sheet, term, value)
    elif term.name != "P":
        _moment(sheet, term, subject, value)
    return Literal(value)


def _moment_by_hand(sheet: Sheet, term: Measure, subject: Expr, value: Number) -> bool:
    """Write a mean by its antiderivative, or a variance by two, and say whether that can be."""
    refs = {part for part in walk(subject) if isinstance(part, Ref)}
    base, evidence = refs.pop() if len(refs) == 1 else subject, term.evidence
    weights = [subject] if term.name == "E" else [subject, raised(subject, 2)]
    integrals = [found for w in weights if (found := by_hand(sheet, base, evidence, w))]
    if len(integrals) < len(weights):
        return False
    mean, *square = (Literal(integral.value) for integral in integrals)
    numbers = minus(*square, raised(mean, 2)) if square else mean
    if number(numbers) != (value * value if term.name == "SD" else value):
        return False
    introduce(sheet, base, evidence)
    means = [Measure("E", (weight,), evidence) for weight in weights]
    for each, integral, title in zip(means, integrals, (_MEAN, _MEAN_SQUARE), strict=False):
        conclude(sheet, "integral", (title,), each, integral.prepare(sheet), integral.numbers)
    if square:
        line: Math = Infix(
            "-", (left_of(sheet, means[1]), Power(left_of(sheet, means[0]), Numeral(2)))
        )
        title = "The variance is the mean square less the square of the mean"
        if term.name == "SD":
            line, numbers, title = Call("sqrt", (line,)), Apply("sqrt", (numbers,)), _ROOT
        conclude(sheet, "variance", (title,), term, line, numbers)
    return True


def _moment(sheet: Sheet, term: Measure, subject: Expr, value: Number) -> None:
    """By the formula of a family that the problem names, by hand, or else as an integral."""
    ways = [
        partial(by_formula, sheet, term.name, subject, term.evidence, value),
        partial(_moment_by_hand, sheet, term, subject, value),
    ]
    if isinstance(subject, Ref):
        is_unnamed = isinstance(sheet.problem.variables[subject.name].law, Density)
    else:
        is_unnamed = term.name == "E"
    if any(way() for way in (reversed(ways) if is_unnamed else ways)):
        return
    x, evidence = sheet.math(subject), term.evidence
    weight, title = x, _MEAN
    if term.name != "E":
        mean = Measure("E", (subject,), evidence)
        _moment(sheet, mean, subject, sheet.solver.number(mean))
        weight = Power(Infix("-", (x, Numeral(sheet.solver.number(mean)))), Numeral(2))
        title = "The variance is the mean squared distance from the mean"
    if isinstance(subject, Ref) and has_density(sheet, subject, evidence):
        introduce(sheet, subject, evidence)
        integral: Math = Big("integral", x, times(weight, density_math(x, evidence)))
    else:
        integral, _ = averaged(sheet, "E", subject, weight, evidence)
    if term.name == "SD":
        integral = Call("sqrt", (integral,))
        title = _ROOT
    sheet.calculate("integral", (title,), left_of(sheet, term), integral, Literal(value))


def _density(sheet: Sheet, term: Measure, value: Number) -> None:
    line, title = None, "The density at that point"
    match term.arguments:
        case [Apply("=", (subject, point))] if densities.is_continuous(
            sheet.solver, subject, term.evidence
        ):
            introduce(sheet, subject, term.evidence)
            law = named_law(sheet, subject, term.evidence)
            if law and value and (formula := height(law, point)):
                line = sheet.math(formula)
    sheet.calculate("density", (title,), left_of(sheet, term), line, Literal(value))
