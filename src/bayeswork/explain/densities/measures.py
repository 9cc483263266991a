"""The step that reads a number off a density: by its family's formula, or as an integral."""

from functools import partial

from bayeswork.answers import densities
from bayeswork.explain.densities.areas import (
    binomial_of,
    conclude,
    left_of,
    over_what_fits,
    probability_work,
)
from bayeswork.explain.densities.integrals import by_hand
from bayeswork.explain.densities.laws import height, in_symbols_and_numbers
from bayeswork.explain.densities.marginals import (
    averaged,
    by_formula,
    fixed_draws,
    has_density,
    introduce,
)
from bayeswork.explain.densities.posteriors import (
    density_math,
    is_root,
    named_law,
    posterior_work,
    times,
)
from bayeswork.explain.densities.roots import roots_of
from bayeswork.explain.notation import Big, Call, Infix, Math, Numeral, Power
from bayeswork.explain.proofs.search import CITED
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.terms import minus, raised
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Literal,
    Measure,
    Ref,
    number,
    refs_in,
)
from bayeswork.model.families.formulas import filled, formula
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


def _is_cited(sheet: Sheet, term: Measure) -> bool:
    """Cite a moment that has had its work, and otherwise note that it is about to."""
    key = ("moment", term.name, term.arguments, term.evidence.observations)
    if is_shown := key in sheet.shown:
        conclude(sheet, CITED.name, (CITED.title,), term, None)
    sheet.shown.add(key)
    return is_shown


def _of_repeats(sheet: Sheet, term: Measure, subject: Expr) -> bool:
    """Write a moment of a count of like draws, or of a sum of a random number of them."""
    if term.evidence:
        return False
    if (law := binomial_of(sheet, subject)) and (found := densities.formula_for(law, term.name)):
        title = ("By the formula for a binomial distribution",)
        conclude(sheet, "binomial", title, term, *in_symbols_and_numbers(found, law))
        return True
    match fixed_draws(sheet, subject, "sum"):
        case Aggregate(first=Literal(1), last=Ref() as n), each if is_root(sheet, n):
            moments = {"n": Measure("E", (n,)), "mean": Measure("E", (each,))}
        case _:
            return False
    title, text = ("The mean of a sum of a random number of independent draws",), "n * mean"
    if term.name != "E":
        moments |= {"spread": Measure("Var", (n,)), "variance": Measure("Var", (each,))}
        title = ("The law of total variance, given the number of draws",)
        text = "n * variance + spread * mean^2"
    whole = formula(f"sqrt({text})" if term.name == "SD" else text)
    values = {name: Literal(sheet.solver.number(moment)) for name, moment in moments.items()}
    conclude(
        sheet, "random sum", title, term, sheet.math(filled(whole, moments)), filled(whole, values)
    )
    return True


def _moment_by_hand(sheet: Sheet, term: Measure, subject: Expr, value: Number) -> bool:
    """Write a mean by its antiderivative, or a variance by two, and say whether that can be."""
    refs = refs_in(subject)
    base, evidence = refs[0] if len(refs) == 1 else subject, term.evidence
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
        if each.name == term.name or not _is_cited(sheet, each):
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
    if _is_cited(sheet, term) or _of_repeats(sheet, term, subject):
        return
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
    is_extreme = not evidence and fixed_draws(sheet, subject, "min", "max")
    if (isinstance(subject, Ref) or is_extreme) and has_density(sheet, subject, evidence):
        introduce(sheet, subject, evidence)
        integral: Math | None = Big("integral", x, times(weight, density_math(x, evidence)))
    else:
        integral, _ = averaged(sheet, "E", subject, weight, evidence)
    if integral is None:
        over_what_fits(sheet, term, subject)
        return
    if term.name == "SD":
        integral = Call("sqrt", (integral,))
        title = _ROOT
    sheet.calculate("integral", (title,), left_of(sheet, term), integral, Literal(value))


def _density(sheet: Sheet, term: Measure, value: Number) -> None:
    line, title = None, "The density at that point"
    reading, *others = map(sheet.solver.closed, term.arguments)
    if not (term.evidence or others) and (found := roots_of(sheet, reading, value)):
        found.write(sheet, left_of(sheet, term))
        return
    match term.arguments:
        case [Apply("=", (subject, point))] if densities.is_continuous(
            sheet.solver, subject, term.evidence
        ):
            introduce(sheet, subject, term.evidence)
            law = named_law(sheet, subject, term.evidence)
            if law and value and (formula := height(law, point)):
                line = sheet.math(formula)
    sheet.calculate("density", (title,), left_of(sheet, term), line, Literal(value))
