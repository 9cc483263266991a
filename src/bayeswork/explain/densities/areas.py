"""Probabilities as areas under a density, and quantiles as the points that cut them off."""

import math
from contextlib import suppress
from fractions import Fraction

from scipy.special import ndtr, ndtri

from bayeswork.answers import densities
from bayeswork.engine.continuous.constants import rounded
from bayeswork.engine.continuous.terms import End
from bayeswork.explain.densities.data import Data
from bayeswork.explain.densities.integrals import by_hand
from bayeswork.explain.densities.laws import end_of, height, in_symbols_and_numbers, law_math, short
from bayeswork.explain.densities.marginals import (
    averaged,
    by_formula,
    chance_given_parents,
    fixed_draws,
    has_density,
    introduce,
)
from bayeswork.explain.densities.posteriors import (
    asked,
    by_conjugacy,
    density_math,
    named_law,
    posterior_work,
    roots_in,
    state_laws,
)
from bayeswork.explain.densities.repeats import size_of
from bayeswork.explain.densities.tables import by_table
from bayeswork.explain.notation import Big, Call, Infix, Math, Name, Numeral, Over
from bayeswork.explain.proofs.rules import BAYES, Remark
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import MIRRORED, ONE, chance, minus, over, plus, replaced
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjunction,
    conjuncts,
    evaluate,
    is_constant,
    number,
    refs_in,
)
from bayeswork.model.families.formulas import formula
from bayeswork.model.laws import Family, Law
from bayeswork.model.numbers import Real, is_finite, to_float

_MOST_COUNTS, _MOST_TRIALS = 6, 1_000
_FLOAT_ERROR = 1e-12
# Above this, the digits that a line shows of a chance say too little of its complement.
_ROUNDS_TO_ONE = Fraction(9_999, 10_000)


def stretch_of(event: Expr) -> tuple[Expr, Expr, Expr] | None:
    """The subject and the ends of an event that only confines one quantity to a range."""
    subjects: set[Expr] = set()
    lows: list[Expr] = [end_of(-math.inf)]
    highs: list[Expr] = [end_of(math.inf)]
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
    if numbers := by_table(sheet, term):
        conclude(
            sheet, BAYES, ("The posterior is its product over the evidence",), term, None, numbers
        )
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
    conclude(sheet, "conditional probability", title, term, line, numbers)


def conclude(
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
        if not _by_binomial(sheet, term):
            _total_probability(sheet, term)
        return
    subject, low, high = stretch
    introduce(sheet, subject, evidence)
    law, x = named_law(sheet, subject, evidence), sheet.math(subject)
    if isinstance(law, Family) and law.name == "normal" and number(low) < number(high):
        _standardised(sheet, term, law, low, high)
        return
    support = densities.marginal(sheet.solver, subject, evidence).parameter
    is_cut = to_float(number(low)) > support.low, to_float(number(high)) < support.high
    if isinstance(law, Family) and law.name == "lognormal" and 0 < number(high) > number(low):
        logs = (
            Apply("log", (end,)) if cut else end_of(side * math.inf)
            for end, cut, side in zip((low, high), is_cut, (-1, 1), strict=True)
        )
        _standardised(sheet, term, law, *logs)
        return
    low = low if is_cut[0] else end_of(support.low)
    high = high if is_cut[1] else end_of(support.high)
    line: Math = Big("integral", x, density_math(x, evidence), (sheet.math(low), sheet.math(high)))
    tries = _areas(law, spelt_out(low), spelt_out(high))
    if not tries and (ends := _exact_ends(low, high)):
        integral = by_hand(sheet, subject, evidence, ends=ends)
        if integral and integral.value == sheet.solver.number(term):
            line, tries = integral.prepare(sheet), [integral.numbers]
    title = ("The probability is the area under the density",)
    conclude(sheet, "integral", title, term, line, *tries)


def _exact_ends(*ends: Expr) -> tuple[End, End] | None:
    low, high = (each if is_finite(each) else to_float(each) for each in map(number, ends))
    return None if isinstance(low, Real) or isinstance(high, Real) else (low, high)


def over_what_fits(sheet: Sheet, term: Measure, subject: Expr) -> None:
    """A chance or a moment given an exact reading, by the weights of its roots if it has some."""
    found = roots_in(sheet, term.evidence) if term.name in ("P", "E") else None
    numbers = found.mean(sheet, subject) if found else None
    title = ("Only the values that fit the data count, each in proportion to its weight",)
    conclude(sheet, "integral", title, term, None, *filter(None, [numbers]))


def binomial_of(sheet: Sheet, subject: Expr) -> Family | None:
    """Write the law of a count of like draws that each pass one test, if this is one."""
    found = fixed_draws(sheet, subject, "count")
    if not found or not (n := size_of(found[0])) or number(n) < 1:
        return None
    each = chance([found[1]])
    if not 0 < (p := sheet.solver.number(each)) < _ROUNDS_TO_ONE:
        return None
    law = Family("binomial", (n, Literal(p)))
    if ("binomial", subject) not in sheet.shown:
        sheet.shown.add(("binomial", subject))
        _area(sheet, each)
        line = Infix("~", (sheet.math(subject), law_math(law)))
        sheet.say("binomial", "The draws are independent, and each has that chance", line=line)
    return law


def _by_binomial(sheet: Sheet, term: Measure) -> bool:
    """Write the chance of an event about one such count, and say whether this is one."""
    (event,), inside, outside = term.arguments, list[Expr](), list[Expr]()
    if term.evidence or not isinstance(event, Apply):
        return False
    count, *ends = event.operands
    if not all(map(is_constant, ends)) or not (law := binomial_of(sheet, count)):
        return False
    n = number(law.arguments[0])
    for k in map(Literal, range(n + 1) if isinstance(n, int) and n < _MOST_TRIALS else ()):
        (inside if evaluate(replaced(event, count, k)) else outside).append(k)
    fewer = min(inside, outside, key=len)
    line, tries = None, []
    if 0 < len(fewer) <= _MOST_COUNTS:
        sides = (
            [chance([Apply("=", (count, k))]) for k in fewer],
            [each for k in fewer if (each := height(law, k))],
        )
        symbols, numbers = (plus(side) if fewer is inside else minus(ONE, *side) for side in sides)
        line, tries = sheet.math(symbols), [numbers]
    conclude(sheet, "binomial", ("Add up the binomial probabilities",), term, line, *tries)
    return True


def _total_probability(sheet: Sheet, term: Measure) -> None:
    """A chance that depends on unknowns is its mean over them."""
    (event,), evidence, value = term.arguments, term.evidence, sheet.solver.number(term)
    title = ("The law of total probability, over all values of the unknowns",)
    line, remark = averaged(sheet, "P", event, sheet.math(event), evidence)
    if line is None:
        over_what_fits(sheet, term, event)
        return
    chance = chance_given_parents(sheet, event)
    parents = refs_in(chance) if chance else ()
    unknowns = [sheet.problem.variables[parent.name] for parent in parents]
    is_fresh = not remark and not Data(sheet, evidence).bears_on(event, unknowns)
    if chance and len(parents) == 1 and is_fresh:
        (parent,), mean = parents, asked(sheet, "E", [chance], evidence)
        if chance == parent and by_formula(sheet, "E", parent, evidence, value):
            conclude(sheet, "integral", title, term, Infix("=", (line, mean)))
            return
        if closed := by_conjugacy(sheet, unknowns, evidence, evidence.and_given(event), value):
            line = Infix("=", (line, closed))
        elif (integral := by_hand(sheet, parent, evidence, chance)) and integral.value == value:
            line = Infix("=", (line, integral.prepare(sheet)))
            conclude(sheet, "integral", title, term, line, integral.numbers)
            return
    sheet.calculate("integral", title, left_of(sheet, term), line, Literal(value), remark)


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
    conclude(sheet, "normal area", meaning, term, joined("-", names), minus(*values))


def quantiles_work(
    sheet: Sheet, subject: Expr, evidence: Evidence, levels: dict[Measure, Expr]
) -> None:
    posterior_work(sheet, [subject], evidence)
    for term, level in levels.items():
        title = ("The least value at which the cumulative probability reaches ", level)
        line, *tries = _inverse(sheet, subject, evidence, spelt_out(level)) or (None,)
        conclude(sheet, "quantile", title, term, line, *tries)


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
    low = sheet.math(end_of(densities.marginal(sheet.solver, subject, evidence).parameter.low))
    area = Infix(
        "=", (Big("integral", x, density_math(x, evidence), (low, Name("q"))), sheet.math(level))
    )
    sheet.say("quantile", "Find the q up to which the area under the density is ", level, line=area)
    return None
