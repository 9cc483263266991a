"""The step that reads a number off a density: by its family's formula, or as an integral."""

from bayeswork.answers import densities
from bayeswork.explain.densities.areas import left_of, probability_work
from bayeswork.explain.densities.laws import height, in_symbols_and_numbers
from bayeswork.explain.densities.marginals import averaged, has_density, introduce
from bayeswork.explain.densities.posteriors import (
    asked,
    density_math,
    named_law,
    posterior_work,
    times,
)
from bayeswork.explain.notation import Big, Call, Infix, Math, Numeral, Power
from bayeswork.explain.sheet import Sheet
from bayeswork.model.expressions import Apply, Evidence, Expr, Literal, Measure, Ref, number
from bayeswork.model.laws import Family
from bayeswork.model.numbers import Number

_WORDS = {"E": "mean", "Var": "variance", "SD": "standard deviation", "mode": "mode"}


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
    elif term.name != "P" and not by_formula(sheet, term.name, subject, term.evidence, value):
        _moment(sheet, term, subject, value)
    return Literal(value)


def by_formula(sheet: Sheet, name: str, subject: Expr, evidence: Evidence, value: Number) -> bool:
    """Write the formula of the subject's family if it has one, and say whether it has."""
    law = named_law(sheet, subject, evidence)
    if not isinstance(law, Family) or (formula := densities.formula_for(law, name)) is None:
        return False
    symbols, numbers = in_symbols_and_numbers(formula, law)
    if number(numbers) != value:
        return False
    introduce(sheet, subject, evidence)
    title = (f"The {_WORDS[name]} of the {law.declared.title} distribution",)
    sheet.calculate(_WORDS[name], title, asked(sheet, name, [subject], evidence), symbols, numbers)
    return True


def _moment(sheet: Sheet, term: Measure, subject: Expr, value: Number) -> None:
    x, evidence = sheet.math(subject), term.evidence
    weight, title = x, "The mean is the integral of the value times the density"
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
        title = "The standard deviation is the root of the variance"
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
