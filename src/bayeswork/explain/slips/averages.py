"""Slips with means and spreads."""

from dataclasses import replace

from bayeswork.explain.slips.attempts import Asked, Attempts
from bayeswork.explain.slips.events import joined_by, terms_of
from bayeswork.explain.slips.mistakes import SPREADS, Mistakes
from bayeswork.explain.terms import minus, over, plus, times
from bayeswork.model.bases import Cases
from bayeswork.model.expressions import (
    TRUE,
    Aggregate,
    Apply,
    Expr,
    Literal,
    Measure,
    MeasureName,
    is_constant,
)

SLIPS = Mistakes()


def _measure(asked: Asked, name: MeasureName, subject: Expr) -> Measure:
    return Measure(name, (subject,), asked.evidence)


def _as_spread(asked: Asked, variance: Expr) -> Expr:
    return Apply("sqrt", (variance,)) if asked.measure.name == "SD" else variance


@SLIPS.slip("variance-for-sd", 60, of=SPREADS)
def _variance_for_sd(asked: Asked) -> Attempts:
    if asked.measure.name == "SD":
        variance = replace(asked.measure, name="Var")
        yield asked.attempt(variance, "this is the variance, ", variance, ": take its square root")
    else:
        deviation = replace(asked.measure, name="SD")
        yield asked.attempt(deviation, "this is the standard deviation, ", deviation, ": square it")


@SLIPS.slip("mean-not-squared", 360, of=SPREADS)
def _mean_not_squared(asked: Asked) -> Attempts:
    mean = _measure(asked, "E", asked.subject)
    squares = _measure(asked, "E", Apply("^", (asked.subject, Literal(2))))
    message = ("you stopped at ", squares, ": take away the square of ", mean)
    yield asked.attempt(_as_spread(asked, squares), *message)
    unsquared = ("you took ", mean, " away from ", squares, " without squaring it")
    yield asked.attempt(_as_spread(asked, minus(squares, mean)), *unsquared)


@SLIPS.slip("sample-variance", 380, of=SPREADS)
def _sample_variance(asked: Asked) -> Attempts:
    if isinstance(asked.problem.base, Cases):
        size: Expr = _measure(asked, "n", TRUE)
    else:
        size = Literal(len(asked.possible(asked.subject, asked.evidence)))
    variance = times(replace(asked.measure, name="Var"), over(size, minus(size, Literal(1))))
    message = "you divided by n - 1, as for a sample, but this is the whole distribution"
    yield asked.attempt(_as_spread(asked, variance), message)


@SLIPS.slip("spreads-combined", 370, of=SPREADS)
def _spreads_combined(asked: Asked) -> Attempts:
    what = "standard deviations" if asked.measure.name == "SD" else "variances"
    terms = joined_by("+", asked.definition)
    if len(terms) > 1:
        why = "only variances add" if asked.measure.name == "SD" else "the terms are dependent"
        yield asked.attempt(plus(map(asked.of, terms)), f"you added the {what}, but {why}")
    shift = [term for term in terms if is_constant(term)]
    if shift:
        message = "you added the constant, but a shift does not change the spread"
        yield asked.attempt(plus([asked.measure, *shift]), message)
    if isinstance(terms[0], Apply) and len(terms) == 1 and terms[0].operator == "-":
        message = f"you subtracted the {what}, but a difference varies with both of its terms"
        yield asked.attempt(minus(*map(asked.of, terms[0].operands)), message)
    varying = [term for term in terms if not is_constant(term)]
    if (
        len(varying) == 1
        and isinstance(scaled := varying[0], Apply)
        and scaled.operator in ("*", "/")
    ):
        inner = (o if is_constant(o) else _measure(asked, "Var", o) for o in scaled.operands)
        message = "you scaled the variance by the constant, but it scales by the constant's square"
        yield asked.attempt(_as_spread(asked, replace(scaled, operands=tuple(inner))), message)


@SLIPS.slip("function-of-mean", 390, of="E")
def _function_of_mean(asked: Asked) -> Attempts:
    formula = asked.definition
    if isinstance(formula, Apply) and formula.operator != "if":
        means = (part if is_constant(part) else asked.of(part) for part in formula.operands)
        other = replace(formula, operands=tuple(means))
        message = ("this is ", other, ": work out ", formula, " in each case first, then average")
        yield asked.attempt(other, *message)


@SLIPS.slip("mean-for-median", 400, of="E median")
def _mean_for_median(asked: Asked) -> Attempts:
    other = replace(asked.measure, name="E" if asked.measure.name == "median" else "median")
    yield asked.attempt(other, "this is ", other, ", not ", asked.measure)


@SLIPS.slip("spreads-combined", 365, of=SPREADS)
def _repeats_combined(asked: Asked) -> Attempts:
    match asked.definition:
        case Aggregate("sum") as total if repeats := terms_of(total):
            message = "you multiplied one draw by n, but separate draws partly cancel"
            yield asked.attempt(asked.of(times(Literal(len(repeats)), repeats[0])), message)
        case Aggregate("mean") as mean if repeats := terms_of(mean):
            one = asked.of(repeats[0])
            yield asked.attempt(one, "this is ", one, ", but a mean varies less than one draw")
            if asked.measure.name == "SD":
                message = "you divided by n, but only the variance is: divide by its square root"
                yield asked.attempt(over(one, Literal(len(repeats))), message)


@SLIPS.slip("mean-for-variance", 402, of=SPREADS)
def _mean_for_variance(asked: Asked) -> Attempts:
    if asked.law_of(asked.subject):
        mean = _measure(asked, "E", asked.subject)
        yield asked.attempt(_as_spread(asked, mean), "you took ", mean, " for the variance")


@SLIPS.slip("averaged-twice", 403, of="E")
def _averaged_twice(asked: Asked) -> Attempts:
    size = Literal(len(asked.possible(asked.subject, asked.evidence)))
    why = ", the number of values, but the probabilities already do the averaging"
    yield asked.attempt(over(asked.measure, size), "you divided by ", size, why)


@SLIPS.slip("shift-dropped", 404, of="E")
def _shift_dropped(asked: Asked) -> Attempts:
    match asked.definition:
        case Apply("+" | "-", (varying, shift)) if is_constant(shift):
            message = (
                "you left out the ",
                shift,
                ": a shift leaves the spread alone, not the mean",
            )
            yield asked.attempt(asked.of(varying), *message)
