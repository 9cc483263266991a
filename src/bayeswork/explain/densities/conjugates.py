"""The update of a conjugate prior, in which the evidence only changes its arguments."""

from collections.abc import Sequence
from contextlib import suppress

from bayeswork.engine.gamma import worked_out
from bayeswork.explain import terms
from bayeswork.explain.densities.laws import law_math, short, variance_of, written
from bayeswork.explain.notation import Fenced, Infix, Math, Name, Numeral
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.symbols import joined
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Expr, Literal, number
from bayeswork.model.laws import Family, Law
from bayeswork.model.numbers import Number, Real, ratio

RULE = "conjugate update"
# For a prior with the arguments a and b, and a posterior with c and d.
_AREAS = {"beta": "B(c, d) / B(a, b)", "gamma": "b^a * Γ(c) / (Γ(a) * d^c)"}
_LONGEST_CONSTANT = 10**15
_UNIFORM_AS_BETA = {
    Family("uniform", (Literal(0), Literal(1))): Family("beta", (Literal(1), Literal(1)))
}


def update(sheet: Sheet, x: Expr, posterior_density: Math, prior: Law, posterior: Law) -> bool:
    """Write the update if both laws are of one family, and say whether they are."""
    if not (isinstance(prior, Family) and isinstance(posterior, Family)):
        return False
    before, after = _general(prior, posterior.name), _general(posterior, prior.name)
    if before.name != after.name or before.name not in _UPDATES:
        return False
    if before != prior:
        sheet.say(
            RULE,
            f"This {prior.declared.title} prior is a {before.declared.title} prior",
            line=Infix("=", (law_math(prior), law_math(before))),
        )
    old, new = (
        [spelt_out(each) for each in before.arguments],
        [number(each) for each in after.arguments],
    )
    if before.name == "normal":
        new[1] = number(variance_of(after.arguments[1]))
    shapes, changes = _UPDATES[before.name](x, old, new)
    if shapes and sheet.depth != "brief":
        factors = [sheet.math(shape) for shape in shapes if shape != terms.ONE] or [Numeral(1)]
        fenced = [Fenced(f) if isinstance(f, Infix) and factors[1:] else f for f in factors]
        line = Infix("∝", (posterior_density, joined("*", fenced)))
        sheet.say(
            RULE,
            "Prior times likelihood, keeping only the factors that hold the unknown",
            line=line,
        )
    for name, title, numbers in changes:
        sheet.calculate(RULE, (title,), Name(name), None, numbers)
    return True


def evidence(prior: Law | None, posterior: Law | None, weight: Number) -> Expr | None:
    """The likelihood's constant, times the area under the posterior's shape over the prior's."""
    if not (isinstance(prior, Family) and isinstance(posterior, Family)):
        return None
    before, after = _general(prior, posterior.name), _general(posterior, prior.name)
    if before.name != after.name or before.name not in _AREAS or before == after:
        return None
    values = (short(number(each)) for each in (*before.arguments, *after.arguments))
    named = dict(zip(("a", "b", "c", "d"), values, strict=True))
    with suppress(BayesworkError):
        areas = number(worked_out(written(_AREAS[before.name], **named)))
        constant = ratio(weight, areas)
        if not isinstance(constant, Real) and max(constant.as_integer_ratio()) < _LONGEST_CONSTANT:
            return written(f"k * {_AREAS[before.name]}", k=Literal(constant), **named)
    return None


def _general(law: Family, other: str) -> Family:
    """A uniform as a beta and an exponential as a gamma."""
    if law.name == "exponential":
        return Family("gamma", (Literal(1), *law.arguments))
    return _UNIFORM_AS_BETA.get(law, law) if other == "beta" else law


def _gains(old: Sequence[Expr], new: Sequence[Number]) -> list[Literal]:
    return [short(after - number(before)) for before, after in zip(old, new, strict=True)]


Update = tuple[tuple[Expr, ...], list[tuple[str, str, Expr]]]


def _beta(x: Expr, old: Sequence[Expr], new: Sequence[Number]) -> Update:
    (a, b), (successes, failures) = old, _gains(old, new)
    shapes = (
        written("x^(a - 1) * (1 - x)^(b - 1)", x=x, a=a, b=b),
        written("x^a * (1 - x)^b", x=x, a=successes, b=failures),
    )
    return shapes, [
        ("a", "This is a beta density again. Add the successes to a", terms.plus([a, successes])),
        ("b", "Add the failures to b", terms.plus([b, failures])),
    ]


def _gamma(x: Expr, old: Sequence[Expr], new: Sequence[Number]) -> Update:
    (shape, rate), (events, exposure) = old, _gains(old, new)
    shapes = (
        written("x^(a - 1) * exp(-(b * x))", x=x, a=shape, b=rate),
        written("x^a * exp(-(b * x))", x=x, a=events, b=exposure),
    )
    first = "This is a gamma density again. Add the likelihood's power to the shape"
    return shapes, [
        ("shape", first, terms.plus([shape, events])),
        ("rate", "Add the likelihood's rate of decay to the rate", terms.plus([rate, exposure])),
    ]


def _normal(x: Expr, old: Sequence[Expr], new: Sequence[Number]) -> Update:
    """`new` holds the mean and the variance."""
    mean, sd = old
    variance = variance_of(sd)
    before, after = ratio(1, number(variance)), ratio(1, new[1])
    gain = after - before
    if not gain:
        return (), []
    centre = short(ratio(new[0] * after - number(mean) * before, gain))
    weights = short(before), short(gain)
    weighted = terms.plus([terms.times(weights[0], mean), terms.times(weights[1], centre)])
    shapes = tuple(
        written("exp(-((x - a)^2 / (2 * b)))", x=x, a=a, b=b)
        for a, b in ((mean, variance), (centre, short(ratio(1, gain))))
    )
    first = "This is a normal density again. Add the precisions, each 1 over a variance"
    second = "Its mean is that of the prior and that of the data, weighted by their precisions"
    return shapes, [
        ("precision", first, terms.plus([terms.over(terms.ONE, variance), weights[1]])),
        ("mean", second, terms.over(weighted, short(after))),
    ]


def _pareto(_: Expr, old: Sequence[Expr], new: Sequence[Number]) -> Update:
    first = "This is a Pareto density again. Raise the minimum to any larger observation"
    return (), [
        ("minimum", first, short(new[0])),
        (
            "shape",
            "Add the number of observations to the shape",
            terms.plus([old[1], _gains(old, new)[1]]),
        ),
    ]


_UPDATES = {"beta": _beta, "gamma": _gamma, "normal": _normal, "pareto": _pareto}
