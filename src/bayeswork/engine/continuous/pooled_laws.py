"""The law of a count, a sum or an extreme of independent repeats."""

import math
from fractions import Fraction

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.draws import Draw, named_draw, spanning
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.integration import Integrator, logarithm, quotient, total
from bayeswork.engine.continuous.points import UnsolvedError, solved, ways_of
from bayeswork.engine.continuous.spans import sign
from bayeswork.engine.continuous.terms import (
    ZERO,
    Call,
    Rational,
    Rounded,
    Term,
    Unknown,
    added,
    as_term,
)

# Past this, the terms of the density of a sum of uniforms cancel too far for floats.
_MOST_UNIFORMS = 30
# Above this, a rounded chance leaves too few digits for its complement.
_NEARLY_CERTAIN = 0.9


def pooled_law(
    how: str, body: Term, draw: Draw, x: Unknown, count: Term, integrator: Integrator
) -> Draw | None:
    """The law of the sum, min or max of `body` over repeats of x, if it is known."""
    if how == "sum" and fn.is_event(body):
        hit = chance_of(draw.of(x).where(body), integrator)
        if isinstance(hit, Rounded) and hit.value > _NEARLY_CERTAIN:
            hit = 1 - chance_of(draw.of(x).where(fn.negated(body)), integrator)
        return named_draw("binomial", count, hit)
    if how == "sum":
        return _sum_of(draw, count) if body is x else _of_squares(body, draw, x, count)
    if how not in ("min", "max") or x.is_discrete:
        return None
    each = law_of(body, draw, x, integrator)
    return each and extreme_of(each, count, how == "max", integrator)


def chance_of(happening: Case, integrator: Integrator) -> Term:
    chance = integrator.integral(happening)
    if not chance.parameters:
        return as_term(quotient(chance))
    return fn.choose(fn.both(*chance.tests), fn.exp(chance.log) * chance.factor, ZERO)


def _of_squares(body: Term, draw: Draw, x: Unknown, n: Term) -> Draw | None:
    """Squared distances of normals from their mean add up to a multiple of chi-squared."""
    if draw.family is None or draw.family.name != "normal":
        return None
    mean, sd = draw.family.args
    multiple = body / (x - mean) ** 2
    if x in multiple.unknowns or sign(multiple) <= 0:
        return None
    return named_draw("gamma", n / 2, 1 / (2 * multiple * sd**2))


def _sum_of(draw: Draw, n: Term) -> Draw | None:
    match draw.family:
        case Call(name="uniform", args=(Rational() as low, Rational() as high)) if isinstance(
            n, Rational
        ):
            return _of_uniforms(low, high, int(n.value))
        case Call(name=name, args=arguments) if law := FAMILIES[name].sum_of(n, *arguments):
            return named_draw(*law)
    return None


def _of_uniforms(low: Term, high: Term, n: int) -> Draw:
    """The Irwin-Hall density, measured from the nearer end so that few of its terms cancel."""

    def at(x: Term) -> Case:
        steps = (x - n * low) / (high - low)
        inward = fn.least(steps, n - steps)
        height = _irwin_hall(inward, n)
        return case_of(factor=height / (high - low), tests=[fn.between(x, n * low, n * high)])

    return Draw(spanning(n * low, n * high), at)


def _irwin_hall(x: Term, n: int) -> Term:
    if n > _MOST_UNIFORMS:
        # In this form the error bound sees that rounding is multiplied by n.
        return fn.weight(n * Call((x, as_term(n)), "uniform_sum") - n)
    return added(
        Fraction((-1) ** k * math.comb(n, k), math.factorial(n - 1))
        * fn.greatest(x - k, ZERO) ** (n - 1)
        for k in range(n // 2 + 1)
    )


def law_of(body: Term, draw: Draw, x: Unknown, integrator: Integrator) -> Draw | None:
    """The law of a function of a draw, if it has a density and no point mass."""
    if body is x:
        return draw
    level, one = spanning(body, body).named("level"), draw.of(x)
    ways = ways_of(body - level, one.unknowns)
    if not all(way.zeros for way in ways):
        return None
    try:
        density = total(integrator.integral(case) for way in ways for case in solved(one, way))
    except UnsolvedError:
        return None
    ends = as_term(level.low), as_term(level.high)
    return Draw(level, lambda at: density.changed({level: at}).where(fn.between(at, *ends)))


def extreme_of(draw: Draw, n: Term, is_greatest: bool, integrator: Integrator) -> Draw:
    """The density of the greatest of n is n f F^(n − 1), and of the least the same with 1 − F."""

    def at(x: Term) -> Case:
        other = draw.range.named("another")
        beaten = fn.above(x, other) if is_greatest else fn.above(other, x)
        chance = integrator.integral(draw.of(other).where(beaten))
        return draw.at(x).times(Case(fn.log(n) + (n - 1) * logarithm(chance), tests=chance.tests))

    return Draw(draw.range, at)
