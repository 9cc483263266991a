"""Laws as mathematics: by name, and by the formula of their density or chance."""

import re
from collections.abc import Mapping

from bayeswork.engine.continuous.terms import End
from bayeswork.engine.gamma import worked_out
from bayeswork.explain.notation import Call, Fenced, Infix, Math, Name
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.symbols import joined, to_math, value_math
from bayeswork.explain.terms import ONE, TWO, ZERO, times
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Index,
    Literal,
    evaluate,
    is_constant,
    number,
    parts,
)
from bayeswork.model.families.formulas import filled, formula
from bayeswork.model.laws import Branch, Certain, Density, Family, Law, Listed, Ranged, Rows, Within
from bayeswork.model.numbers import INFINITY, Number, Real
from bayeswork.model.spelling import spell
from bayeswork.model.values import value_text

_MOST_LISTED = 6
_NAMED = re.compile(r"[^(/,)]*[:=]")


def law_math(law: Law) -> Math:
    match law:
        case Family():
            return Call(law.name, tuple(map(to_math, law.arguments)))
        case Within():
            return Infix(" ", (law_math(law.law), Name("within"), _range(law.low, law.high)))
        case Density():
            return Call("density", (to_math(law.formula), *(_range(*ends) for ends in law.ranges)))
        case Branch():
            branches = (Name("then"), law_math(law.then), Name("else"), law_math(law.otherwise))
            return Infix(" ", (Name("if"), to_math(law.condition), *branches))
        case Listed(style="choice"):
            return Call(
                "choice", (joined(",", [to_math(k) for k, _ in law.entries], _MOST_LISTED),)
            )
        case Listed():
            return _listed(
                [(to_math(k), to_math(w) if w else Name("rest")) for k, w in law.entries]
            )
        case Ranged():
            return Call("weights" if law.weight else "choice", (_range(law.first, law.last),))
        case Rows():
            rows = [
                (joined(",", list(map(value_math, case))), law_math(row)) for case, row in law.rows
            ]
            rest = [(Name("else"), law_math(law.otherwise))] if law.otherwise else []
            given = joined(",", list(map(to_math, law.subjects)))
            return Infix(" ", (Name("given"), given, _listed([*rows, *rest])))
        case Certain():
            return to_math(law.value)
    return Name("as given")


def _range(low: Expr, high: Expr) -> Math:
    return Infix("..", (to_math(low), to_math(high)))


def _listed(pairs: list[tuple[Math, Math]]) -> Math:
    return Fenced(joined(",", [Infix(":", pair) for pair in pairs], _MOST_LISTED), "{}")


def readings(law: Law) -> str:
    """How a law was read, where textbooks differ."""
    if isinstance(law, Within):
        return f"{readings(law.law)} It is cut to that range, and scaled to a total of 1.".lstrip()
    if not isinstance(law, Family):
        return ""
    for parameter, argument in zip(law.declared.parameters, law.arguments, strict=True):
        if (conversion := parameter.conversion) and isinstance(argument, Apply):
            given = argument.operands[-1]
            if argument == filled(formula(conversion.formula), {"x": given}) and _is_named(
                argument
            ):
                return conversion.reading.format(spell(given))
    return law.declared.reading


def _is_named(argument: Apply) -> bool:
    """Whether it was typed with a name, which is all that tells `scale: 2` from `1/2`."""
    place = argument.place
    return place is None or bool(_NAMED.match(place.line_text, place.column - 1))


def short(value: Number) -> Literal:
    """A number as a decimal if that is exact and brief."""
    is_plain = isinstance(value, Real) or "/" in value_text(value)
    return Literal(value, "" if is_plain else value_text(value))


def end_of(end: End) -> Literal:
    """An end of a range."""
    if isinstance(end, float):
        return Literal(INFINITY, "inf") if end > 0 else Literal(-INFINITY, "-inf")
    return short(end)


def range_of(law: Law) -> tuple[Expr, Expr] | None:
    """The ends of a single density's range, where its law states them."""
    match law:
        case Family() if not law.declared.is_discrete:
            low, high = (
                filled(end, law.declared.by_name(law.arguments)) for end in law.declared.ends
            )
            return low, high
        case Density(ranges=(ends,)):
            return ends
    return None


def variance_of(sd: Expr) -> Expr:
    return filled(formula("sd^2"), {"sd": sd})


def in_symbols_and_numbers(expr: Expr, law: Family, **others: Expr) -> tuple[Math, Expr]:
    """A formula of the law's family, as it is declared and with the law's arguments in it."""
    values = law.declared.by_name(map(spelt_out, law.arguments)) | others
    return to_math(expr), worked_out(filled(expr, values))


def height(law: Law, x: Expr) -> Expr | None:
    """The density or chance at x, inside the law's range, if it has a formula."""
    if not isinstance(law, Family):
        return None
    return written(law.declared.density, x=x, k=x, **law.declared.by_name(law.arguments))


def written(text: str, **values: Expr) -> Expr:
    """A formula with these in it, less what a person would not write, such as × 1 or − 0.

    >>> spell(written("x^(a - 1) * (1 - x)^(b - 1)", x=Index("p"), a=Literal(3), b=ONE))
    'p^2'
    """
    return _tidied(formula(text), values)


def _tidied(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    if not isinstance(expr, Apply):
        return values[expr.name] if isinstance(expr, Index) else expr
    operands = tuple(_tidied(operand, values) for operand in expr.operands)
    whole = Apply(expr.operator, operands)
    match whole:
        case Apply("if", (test, then, otherwise)) if is_constant(test):
            return then if evaluate(test) else otherwise
        case Apply("or", (event, fixed)) if is_constant(fixed):
            return fixed if evaluate(fixed) else event
        case Apply("*", _):
            return _product([operand for operand in operands if operand != ONE])
        case Apply("^", (Apply("sqrt", (square,)), power)) if power == TWO:
            return square
        case Apply("^", (base, power)) if base == ONE or power == ZERO:
            return ONE
        case Apply("^" | "/", (left, Literal(1))) | Apply("-", (left, Literal(0))):
            return left
        case Apply("+" | "-", (Literal(), Literal(int()))):
            return short(number(whole))
    return whole


def _product(factors: list[Expr]) -> Expr:
    """The factors, with their square roots under one sign."""
    roots = [each for each in factors if isinstance(each, Apply) and each.operator == "sqrt"]
    if len(roots) < 2:
        return times(*factors)
    joint = Apply("sqrt", (times(*(parts(root)[0] for root in reversed(roots))),))
    return times(*(each for each in factors if each not in roots), joint)
