"""A term as a function of one unknown: its parts, its powers, its slope and its roots."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from bayeswork.engine.continuous.functions import above, at_least, both, exp, log, power
from bayeswork.engine.continuous.spans import is_nonnegative, sign
from bayeswork.engine.continuous.terms import (
    HALF,
    ONE,
    ZERO,
    Call,
    Product,
    Sum,
    Term,
    Unknown,
    added,
    as_term,
    combination,
    factors,
    holding,
    product,
    summands,
)
from bayeswork.model.numbers import Exact, magnitude

# Each power of the unknown, and its coefficient.
Powers: TypeAlias = dict[Exact, Term]

_MOST_PRODUCTS = 20_000


def apart(term: Term, x: Unknown) -> tuple[Term, Term]:
    """The factors of a product that hold x, and the others."""
    inside = product(pair for pair in factors(term) if x in pair[0].unknowns)
    return inside, product(pair for pair in factors(term) if x not in pair[0].unknowns)


def shapes(term: Term, x: Unknown) -> dict[Term, Term]:
    """The term as a sum of functions of x, each with a coefficient that is free of x."""
    found: dict[Term, list[tuple[Term, Exact]]] = defaultdict(list)
    for part, times in summands(term):
        shape, coefficient = apart(part, x) if x in part.unknowns else (ONE, part)
        for inner, scale in shapes(shape, x).items() if isinstance(shape, Sum) else [(shape, ONE)]:
            found[inner].append((coefficient if scale is ONE else coefficient * scale, times))
    collected = {shape: combination(parts) for shape, parts in found.items()}
    return {shape: times for shape, times in collected.items() if times is not ZERO}


def powers(term: Term, x: Unknown) -> Powers | None:
    """The term as a sum of powers of x, if it is one.

    >>> from bayeswork.engine.continuous.terms import continuous
    >>> x = continuous("x")
    >>> {k: c.value for k, c in sorted(powers((x - 3) ** 2 / x, x).items())}
    {-1: 9, 0: -6, 1: 1}
    """
    found: dict[Term, Powers] = {}
    for part in holding(x, term):
        inner = [found.get(arg, {0: arg}) for arg in part.args]
        expanded = _expanded(part, inner, x)
        if expanded is None:
            return None
        found[part] = {k: times for k, times in expanded.items() if times is not ZERO}
    return found.get(term, {0: term})


def _expanded(term: Term, inner: list[Powers], x: Unknown) -> Powers | None:
    if term is x:
        return {1: ONE}
    if isinstance(term, Sum):
        parts: dict[Exact, list[tuple[Term, Exact]]] = defaultdict(
            list, {0: [(ONE, term.constant)]}
        )
        for each, times in zip(inner, term.coefficients, strict=True):
            for k, coefficient in each.items():
                parts[k].append((coefficient, times))
        return {k: combination(pairs) for k, pairs in parts.items()}
    if not isinstance(term, Product):
        return None
    result: Powers = {0: ONE}
    for base, exponent in zip(inner, term.exponents, strict=True):
        is_whole = isinstance(exponent, int)
        if len(base) == 1 and (is_whole or 0 in base or is_nonnegative(x)):
            result = _times(result, {k * exponent: power(c, exponent) for k, c in base.items()})
        elif (
            is_whole
            and 0
            < exponent * max(len(base), 1) * (len(result) + magnitude(exponent))
            < _MOST_PRODUCTS
        ):
            for _ in range(int(exponent)):
                result = _times(result, base)
        else:
            return None
    return result


def _times(left: Powers, right: Powers) -> Powers:
    parts: dict[Exact, list[Term]] = defaultdict(list)
    for j, first in left.items():
        for k, second in right.items():
            parts[j + k].append(first * second)
    return {k: added(terms) for k, terms in parts.items()}


def is_polynomial(expanded: Powers) -> bool:
    return all(k >= 0 and k.denominator == 1 for k in expanded)


def line(term: Term, x: Unknown) -> tuple[Term, Term] | None:
    """The slope and intercept of a term that is a straight line in x."""
    expanded = powers(term, x)
    if expanded is None or not {1} <= expanded.keys() <= {0, 1}:
        return None
    return expanded[1], expanded.get(0, ZERO)


def cleared(term: Term, keeping_sign: bool = False) -> Term:
    """The term times its denominators, which leaves its zeros as they are."""
    below: dict[Term, Exact] = {}
    for part, _ in summands(term):
        for base, exponent in factors(part):
            if exponent < 0 and base.unknowns and (sign(base) > 0 or not keeping_sign):
                below[base] = max(below.get(base, 0), -exponent)
    multiple = product(below.items())
    return combination((part * multiple, times) for part, times in summands(term))


def slope(term: Term, x: Unknown) -> Term | None:
    """The derivative, where the term is made of sums, products, exp and log."""
    found: dict[Term, Term] = {}
    for part in holding(x, term):
        inner = [found.get(arg, ZERO) for arg in part.args]
        match part:
            case Unknown():
                found[part] = ONE
            case Sum():
                found[part] = combination(zip(inner, part.coefficients, strict=True))
            case Product():
                each = zip(part.args, part.exponents, inner, strict=True)
                found[part] = added(
                    product([(part, 1), (base, -1), (rate, 1)]) * k for base, k, rate in each
                )
            case Call(name="exp"):
                found[part] = part * inner[0]
            case Call(name="log"):
                found[part] = inner[0] / part.args[0]
            case Call(name="softplus"):
                found[part] = inner[0] / (1 + exp(-part.args[0]))
            case _:
                return None
    return found.get(term, ZERO)


@dataclass(frozen=True, slots=True)
class Root:
    """A value of the unknown, which is a root where `exists` holds."""

    at: Term
    exists: Term = ONE


def roots(term: Term, x: Unknown) -> list[Root] | None:
    """Every x at which the term is 0, if a formula gives them."""
    found = _solved(term, x, ZERO)
    return _solved(cleared(term), x, ZERO) if found is None else found


def _solved(term: Term, x: Unknown, level: Term) -> list[Root] | None:
    if term is x:
        return [Root(level)]
    parts = shapes(term, x)
    level -= parts.pop(ONE, ZERO)
    if len(parts) != 1:
        return _quadratic(added(shape * times for shape, times in parts.items()) - level, x)
    ((shape, times),) = parts.items()
    undone = _undone(shape, level / times)
    if undone is None:
        return _quadratic(shape * times - level, x)
    found: list[Root] = []
    for inner, target in undone:
        solved = _solved(inner, x, target.at)
        if solved is None:
            return None
        found.extend(Root(root.at, both(root.exists, target.exists)) for root in solved)
    return [root for root in found if root.exists is not ZERO]


def _undone(shape: Term, level: Term) -> list[tuple[Term, Root]] | None:
    """Simpler equations whose roots together are those of `shape = level`."""
    match shape:
        case Unknown():
            return [(shape, Root(level))]
        case Call(name="log", args=(inner,)):
            return [(inner, Root(exp(level)))]
        case Call(name="exp", args=(inner,)):
            return [(inner, Root(log(level), above(level, ZERO)))]
        case Call(name="abs", args=(inner,)):
            return [(inner, Root(side * level, at_least(level, ZERO))) for side in (1, -1)]
        case Product() if level is ZERO:
            return [(base, Root(ZERO)) for base, exponent in factors(shape) if exponent > 0]
        case Product(args=(inner,), exponents=(-1,)):
            return [(inner, Root(1 / level))]
        case Product(args=(inner,), exponents=(exponent,)):
            inverse = 1 / Fraction(exponent)
            found = [Root(power(level, inverse), at_least(level, ZERO))]
            if isinstance(exponent, int) and not is_nonnegative(inner):
                mirrored = level * (-1) ** abs(exponent)
                found.append(Root(-power(mirrored, inverse), above(mirrored, ZERO)))
            return [(inner, root) for root in found]
    return None


def _quadratic(term: Term, x: Unknown) -> list[Root] | None:
    expanded = powers(term, x)
    if expanded is None or not expanded.keys() <= {0, 1, 2}:
        return None
    c, b, a = (expanded.get(k, ZERO) for k in range(3))
    if a is ZERO:
        return [] if b is ZERO else [Root(-c / b)]
    discriminant = b**2 - 4 * a * c
    spread = power(discriminant, as_term(HALF))
    return [Root((side * spread - b) / (2 * a), at_least(discriminant, ZERO)) for side in (1, -1)]
