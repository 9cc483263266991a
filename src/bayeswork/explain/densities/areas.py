"""Probabilities as areas under a density, and quantiles as the points that cut them off."""

from contextlib import suppress

from scipy.special import ndtr, ndtri

from bayeswork.answers import densities
from bayeswork.engine.continuous.arrays import to_float
from bayeswork.engine.continuous.constants import rounded
from bayeswork.engine.continuous.terms import End
from bayeswork.explain.densities.laws import in_symbols_and_numbers, short
from bayeswork.explain.densities.marginals import averaged, has_density, introduce
from bayeswork.explain.densities.posteriors import (
    asked,
    density_math,
    named_law,
    posterior_work,
    state_laws,
)
from bayeswork.explain.notation import Big, Call, Infix, Math, Name, Numeral, Over
from bayeswork.explain.proofs.rules import Remark
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import MIRRORED, ONE, chance, minus, over
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjunction,
    conjuncts,
    is_constant,
    number,
)
from bayeswork.model.families.formulas import formula
from bayeswork.model.laws import Family, Law
from bayeswork.model.numbers import INFINITY, Real, is_finite

_ENDS = Literal(-INFINITY, "-inf"), Literal(INFINITY, "inf")
_FLOAT_ERROR = 1e-12


def stretch_of(event: Expr) -> tuple[Expr, Expr, Expr] | None:
    """The subject and the ends of an event that only confines one quantity to a range."""
    subjects: set[Expr] = set()
    lows: list[Expr] = [_ENDS[0]]
    highs: list[Expr] = [_ENDS[1]]
    for part in conjuncts(event):
        match part:
            case Apply("between", (subject, low, high)):
                lows.append(low)
                highs.append(high)
            case Apply(sign, (subject, end)) if sign in MIRRORED:
                if is_constant(subject):
                    subject, sign, end = end, MIRRORED[sign], subject
                (lows if ">" in sign else highs).append(end)
            case _:
                return None
        subjects.add(subject)
    if len(subjects) != 1 or not all(map(is_constant, (*lows, *highs))):
        return None
    low, high = (
        pick(ends, key=lambda end: to_float(number(end)))
        for pick, ends in ((max, lows), (min, highs))
    )
    return subjects.pop(), low, high


def left_of(sheet: Sheet, term: Measure) -> Math:
    return asked(sheet, term.name, term.arguments, term.evidence)


def probability_work(sheet: Sheet, term: Measure) -> None:
    (event,), evidence = term.arguments, term.evidence
    seen = [one.subject for one in evidence.observations if not one.likelihood]
    if seen and len(seen) == len(evidence.observations) and stretch_of(conjunction(event, *seen)):
        _by_definition(sheet, term, seen)
        return
    posterior_work(sheet, [event], evidence)
    _area(sheet, term)


def _by_definition(sheet: Sheet, term: Measure, seen: list[Expr]) -> None:
    """One range of a quantity given another."""
    state_laws(sheet, term)
    top, bottom = chance([*term.arguments, *seen]), chance(seen)
    for part in (top, bottom):
        _area(sheet, part)
    numbers = over(*(Literal(sheet.solver.number(part)) for part in (top, bottom)))
    line = Over(sheet.math(top), sheet.math(bottom))
    title = ("The definition of conditional probability",)
    _conclude(sheet, "conditional probability", title, term, line, numbers)


def _conclude(
    sheet: Sheet, rule: str, title: Remark, term: Measure, line: Math | None, *tries: Expr
) -> None:
    """End in the term's value, by way of these numbers if they come to just that."""
    value = sheet.solver.number(term)
    numbers: Expr = Literal(value)
    with suppress(BayesworkError):
        found = (each for each in tries if number(each) == value)
        numbers = next(found, numbers)
    if isinstance(value, Real) or isinstance(number(numbers), Real):
        shown = (
            None
            if numbers == Literal(value) or not isinstance(value, Real)
            else sheet.math(numbers)
        )
        sheet.add(
            Step(
                rule, sheet.words(title), left_of(sheet, term), line, shown or Numeral(value), value
            )
        )
    else:
        sheet.calculate(rule, title, left_of(sheet, term), line, numbers)


def _area(sheet: Sheet, term: Measure) -> None:
    (event,), evidence = term.arguments, term.evidence
    stretch = stretch_of(event)
    if stretch is None or not has_density(sheet, stretch[0], evidence):
        title = ("The law of total probability, over all values of the unknowns",)
        line, remark = averaged(sheet, "P", event, sheet.math(event), evidence)
        value = Literal(sheet.solver.number(term))
        sheet.calculate("integral", title, left_of(sheet, term), line, value, remark)
        return
    subject, low, high = stretch
    introduce(sheet, subject, evidence)
    law, x = named_law(sheet, subject, evidence), sheet.math(subject)
    if isinstance(law, Family) and law.name == "normal" and number(low) < number(high):
        _standardised(sheet, term, law, low, high)
        return
    support = densities.marginal(sheet.solver, subject, evidence).parameter
    low = low if to_float(number(low)) > support.low else _end(support.low)
    high = high if to_float(number(high)) < support.high else _end(support.high)
    line = Big("integral", x, density_math(x, evidence), (sheet.math(low), sheet.math(high)))
    title = ("The probability is the area under the density",)
    _conclude(sheet, "integral", title, term, line, *_areas(law, spelt_out(low), spelt_out(high)))


def _areas(law: Law | None, low: Expr, high: Expr) -> list[Expr]:
    """Ways to write the area between two points, the shortest first."""
    if not isinstance(law, Family):
        return []
    if law.name == "uniform":
        return [over(minus(high, low), minus(*map(spelt_out, reversed(law.arguments))))]
    if not law.declared.above:
        return []
    above, beyond = (_above(law, end) for end in (low, high))
    return [minus(ONE, beyond), minus(above, beyond)] if is_finite(number(high)) else [above]


def _above(law: Family, end: Expr) -> Expr:
    if not is_finite(number(end)):
        return Literal(int(number(end) < 0))
    tail = densities.formula_for(law, "above", x=number(end))
    assert tail is not None
    return in_symbols_and_numbers(tail, law, x=end)[1]


def _standardised(sheet: Sheet, term: Measure, law: Family, low: Expr, high: Expr) -> None:
    mean, sd = map(spelt_out, law.arguments)
    areas: list[tuple[Math, Expr]] = [] if is_finite(number(high)) else [(Numeral(1), ONE)]
    for end in (end for end in (high, low) if is_finite(number(end))):
        title = ("Standardise: how many standard deviations ", end, " lies from the mean")
        score = over(minus(spelt_out(end), mean), sd)
        z = number(sheet.calculate("standardising", title, Name("z"), None, score))
        area = float(ndtr(to_float(z)))
        areas.append(
            (Call("Φ", (sheet.math(short(z)),)), Literal(rounded(area, area * _FLOAT_ERROR)))
        )
    names, values = [name for name, _ in areas], [value for _, value in areas]
    meaning = ("Φ(z) is the area under the standard normal density up to z",)
    _conclude(sheet, "normal area", meaning, term, joined("-", names), minus(*values))


def quantiles_work(
    sheet: Sheet, subject: Expr, evidence: Evidence, levels: dict[Measure, Expr]
) -> None:
    posterior_work(sheet, [subject], evidence)
    for term, level in levels.items():
        title = ("The least value at which the cumulative probability reaches ", level)
        line, *tries = _inverse(sheet, subject, evidence, spelt_out(level)) or (None,)
        _conclude(sheet, "quantile", title, term, line, *tries)


def _inverse(
    sheet: Sheet, subject: Expr, evidence: Evidence, level: Expr
) -> tuple[Math, Expr] | None:
    """Write what leads up to a quantile, and give its formula and numbers if it has them."""
    if (
        not has_density(sheet, subject, evidence)
        or not is_constant(level)
        or not 0 < number(level) < 1
    ):
        return None
    introduce(sheet, subject, evidence)
    law, x = named_law(sheet, subject, evidence), sheet.math(subject)
    if isinstance(law, Family) and (
        inverse := densities.formula_for(law, "quantile", level=number(level))
    ):
        return in_symbols_and_numbers(inverse, law, level=level)
    if isinstance(law, Family) and law.name == "normal":
        score = float(ndtri(to_float(number(level))))
        z = Literal(rounded(score, _FLOAT_ERROR) if score else 0)
        title = ("The point of the standard normal with that area below it",)
        sheet.calculate("standardising", title, Name("z"), Call("Φ⁻¹", (sheet.math(level),)), z)
        return in_symbols_and_numbers(formula("mean + z * sd"), law, z=z)
    low = sheet.math(_end(densities.marginal(sheet.solver, subject, evidence).parameter.low))
    area = Infix(
        "=", (Big("integral", x, density_math(x, evidence), (low, Name("q"))), sheet.math(level))
    )
    sheet.say("quantile", "Find the q up to which the area under the density is ", level, line=area)
    return None


def _end(end: End) -> Expr:
    return _ENDS[end > 0] if isinstance(end, float) else short(end)
