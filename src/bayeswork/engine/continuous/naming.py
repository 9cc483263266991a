"""The name of a density that has one, such as beta(8, 4)."""

from dataclasses import replace

from bayeswork.engine.continuous.cases import Case
from bayeswork.engine.continuous.closed_forms import in_logarithm, limits_of
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.functions import power
from bayeswork.engine.continuous.integration import number_of
from bayeswork.engine.continuous.kernels import Beta, Gamma, Normal, Power, Student, kernel
from bayeswork.engine.continuous.kinks import pieces
from bayeswork.engine.continuous.narrowing import narrowed
from bayeswork.engine.continuous.spans import sign
from bayeswork.engine.continuous.terms import HALF, ONE, Term, Unknown
from bayeswork.model.expressions import Apply, Expr, Literal
from bayeswork.model.laws import Family, Law, Within
from bayeswork.model.numbers import Real


def named(density: Case, x: Unknown) -> Law | None:
    """The law as a user would write it, with numbers for its arguments."""
    case = _one_piece(narrowed(replace(density, unknowns=frozenset([x]))))
    if not case:
        return None
    (x,) = case.unknowns
    inside, _ = case.around(x)
    limits = limits_of(inside, x)
    if limits is None or x in inside.factor.unknowns:
        return None
    ends = (limits.low, limits.high)
    found = _family(inside.log, x, *ends) or _lognormal(inside, x)
    if found is None:
        return None
    name, *arguments = found
    law = Family(name, tuple(map(_written, arguments)))
    return (
        law
        if FAMILIES[name].support(*arguments) == ends
        else Within(law, _written(limits.low), _written(limits.high))
    )


def _one_piece(case: Case) -> Case:
    """The case without the kinks beyond which it is 0, as it is outside `(x < 3)` in a formula."""
    while case and len(sides := list(filter(None, map(narrowed, pieces(case) or ())))) == 1:
        (case,) = sides
    return case


def _family(log: Term, x: Unknown, low: Term, high: Term) -> tuple[str, *tuple[Term, ...]] | None:
    match kernel(log, x):
        case Normal(mean, precision):
            return "normal", mean, power(precision, -HALF)
        case Student(mean, spread, df) if df is ONE:
            return "cauchy", mean, power(spread, HALF)
        case Student(mean, spread, df):
            return "student_t", df, mean, power(spread / df, HALF)
        case Gamma(a, rate, 1) if sign(a) > 0:
            return ("exponential", rate) if a is ONE else ("gamma", a, rate)
        case Beta(a, b) if sign(a) > 0 and sign(b) > 0:
            return "beta", a, b
        case Power(a) if a is ONE:
            return "uniform", low, high
        case Power(a) if sign(a) < 0:
            return "pareto", low, -a
        case Power(a) if sign(a) > 0 and x.high <= 1:
            return "beta", a, ONE
    return None


def _lognormal(case: Case, x: Unknown) -> tuple[str, *tuple[Term, ...]] | None:
    if x.low < 0:
        return None
    on_log_scale, u = in_logarithm(case, x)
    match kernel(on_log_scale.around(u)[0].log, u):
        case Normal(mean, precision):
            return "lognormal", mean, power(precision, -HALF)
    return None


def _written(term: Term) -> Expr:
    """A number, or the square root of one if that keeps it exact."""
    number = number_of(term)
    if (
        isinstance(number, Real)
        and term.args
        and not isinstance(square := number_of(term**2), Real)
        and number > 0
    ):
        return Apply("sqrt", (Literal(square),))
    return Literal(number)
