"""Functions and events of terms, each simplified as it is made, and substitution."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from bayeswork.engine.continuous.constants import NotElementaryError, exponential_parts, value
from bayeswork.engine.continuous.spans import EVENTS, is_nonnegative, sign, span
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    ONE,
    ZERO,
    Call,
    Lookup,
    Operand,
    Product,
    Rational,
    Sum,
    Term,
    as_term,
    bottom_up,
    by_age,
    combination,
    factors,
    is_call,
    is_workable,
    multiplied,
    product,
    summands,
)
from bayeswork.model import operations
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, Real, magnitude


def power(base: Term, exponent: Operand) -> Term:
    exponent = as_term(exponent)
    if not isinstance(exponent, Rational):
        return exp(exponent * log(base)) if sign(base) > 0 else Call((base, exponent), "pow")
    times = exponent.value
    if isinstance(times, int):
        return base**times
    if isinstance(base, Rational) and base.value > 0 and is_workable(base.value, times):
        root = operations.power(base.value, times)
        return product([(base, times)]) if isinstance(root, Real) else as_term(root)
    parts = [(part if k % 2 else absolute(part), k) for part, k in factors(base)]
    if parts != [(base, 1)] and all(is_nonnegative(part) for part, _ in parts):
        return multiplied(power(part, inner * times) for part, inner in parts)
    return product([(base, times)])


def log(term: Term) -> Term:
    """The logarithm, as a sum wherever the term is a product of positive parts."""
    if is_call(term, "exp", "weight"):
        return term.args[0]
    parts = factors(term)
    if parts != [(term, 1)]:
        if all(is_nonnegative(base) for base, _ in parts):
            return combination((log(base), exponent) for base, exponent in parts)
    elif isinstance(term, Sum) and term.unknowns and magnitude(term.constant) not in (0, 1):
        return log(as_term(magnitude(term.constant))) + log(term / magnitude(term.constant))
    elif isinstance(term, Sum) and is_call(term - 1, "exp"):
        return Call((term - 1).args, "softplus")
    return Call((term,), "log")


LOG_ZERO = log(ZERO)


def exp(term: Term) -> Term:
    exact, rest = exponential_parts(term)
    return exact if rest is ZERO else exact * Call((rest,), "exp")


def weight(logarithm: Term) -> Term:
    """e to a power that may be far beyond the range of floats."""
    if dict(summands(logarithm)).get(LOG_ZERO, 0) > 0:
        return ZERO
    return ONE if logarithm is ZERO else Call((logarithm,), "weight")


def lgamma(term: Term) -> Term:
    return ZERO if term is ONE else Call((term,), "lgamma")


def complement(chance: Term) -> Term:
    """1 − p, as a quotient if p is one, so that nothing cancels where p is near 1."""
    below = product((base, -exponent) for base, exponent in factors(chance) if exponent < 0)
    return (below - chance * below) / below if isinstance(below, Sum) else 1 - chance


def absolute(term: Term) -> Term:
    if isinstance(term, Rational):
        return as_term(magnitude(term.value))
    if sign(term):
        return term * sign(term)
    if factors(term) != [(term, 1)]:
        return product((absolute(base), exponent) for base, exponent in factors(term))
    return Call((term,), "abs")


def greatest(*terms: Term) -> Term:
    kept: list[Term] = []
    for term in dict.fromkeys(terms):
        if not any(at_least(other, term) is ONE for other in kept):
            kept = [*(other for other in kept if at_least(term, other) is not ONE), term]
    return kept[0] if len(kept) == 1 else Call(tuple(sorted(kept, key=by_age)), "max")


def least(*terms: Term) -> Term:
    return -greatest(*(-term for term in terms))


def choose(event: Term, then: Term, otherwise: Term) -> Term:
    if isinstance(event, Rational) or then is otherwise:
        return otherwise if event is ZERO else then
    if is_event(then) and is_event(otherwise):
        return either(both(event, then), both(negated(event), otherwise))
    return Call((event, then, otherwise), "if")


def lookup(key: Term, items: Mapping[Exact, Term], otherwise: Term) -> Term:
    if isinstance(key, Rational):
        return items.get(key.value, otherwise)
    keys = tuple(sorted(items))
    return Lookup((key, *(items[each] for each in keys), otherwise), keys)


def is_event(term: Term) -> bool:
    return term is ZERO or term is ONE or is_call(term, *EVENTS)


_HOLDS_FOR_SIGNS = {"positive": {1}, "nonnegative": {0, 1}, "zero": {0}, "nonzero": {-1, 1}}


def compared(name: str, term: Term) -> Term:
    """The event that a term is positive, nonnegative, zero or nonzero."""
    signs, wanted = _signs(term), _HOLDS_FOR_SIGNS[name]
    if not signs & wanted:
        return ZERO
    if signs <= wanted:
        return ONE
    if isinstance(term, Sum):
        leading = term.coefficients[0]
        term = term / (leading if name in ("zero", "nonzero") else magnitude(leading))
    return Call((term,), name)


def _signs(term: Term) -> set[int]:
    if not term.unknowns:
        try:
            number = value(term)
            return {(number > 0) - (number < 0)}
        except NotElementaryError:
            pass
        except BayesworkError:
            # It has no value, so it stands in a branch that is not taken.
            return set()
    low, high = span(term)
    return {s for s, occurs in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if occurs}


@lru_cache(maxsize=16_384)
def at_least(left: Term, right: Term) -> Term:
    if left is ENDLESS or -right is ENDLESS:
        return ONE
    if right is ENDLESS or -left is ENDLESS:
        return ZERO
    return compared("nonnegative", left - right)


def above(left: Term, right: Term) -> Term:
    return negated(at_least(right, left))


def between(term: Term, low: Term, high: Term) -> Term:
    return both(at_least(term, low), at_least(high, term))


def equal(left: Term, right: Term) -> Term:
    return compared("zero", left - right)


def _joined(name: str, events: Iterable[Term], deciding: Term) -> Term:
    parts = {part for event in events for part in (event.args if is_call(event, name) else [event])}
    if deciding in parts:
        return deciding
    kept = tuple(sorted(parts - {ZERO, ONE}, key=by_age))
    return Call(kept, name) if len(kept) > 1 else next(iter(kept), 1 - deciding)


def both(*events: Term) -> Term:
    return _joined("and", events, ZERO)


def either(*events: Term) -> Term:
    return _joined("or", events, ONE)


def negated(event: Term) -> Term:
    match event:
        case Call(name="and"):
            return either(*map(negated, event.args))
        case Call(name="or"):
            return both(*map(negated, event.args))
        case Call(name="zero" | "nonzero"):
            return Call(event.args, "zero" if event.name == "nonzero" else "nonzero")
        case Call(args=(term,)):
            return Call((-term,), "positive" if event.name == "nonnegative" else "nonnegative")
    return 1 - event


def as_event(term: Term) -> Term:
    return term if is_event(term) else compared("nonzero", term)


_MAKERS: dict[str, Callable[..., Term]] = {
    "log": log,
    "exp": exp,
    "weight": weight,
    "lgamma": lgamma,
    "pow": power,
    "abs": absolute,
    "max": greatest,
    "if": choose,
    "and": both,
    "or": either,
}


def substituted(terms: Iterable[Term], changes: Mapping[Term, Term]) -> list[Term]:
    """The terms with each key of `changes`, which must hold an unknown, replaced."""
    terms, made = list(terms), dict(changes)
    touched = frozenset().union(*(part.unknowns for part in changes))
    for part in bottom_up(terms, lambda part: part not in changes and part.unknowns & touched):
        args = tuple([made.get(arg, arg) for arg in part.args])
        if args != part.args:
            made[part] = _rebuilt(part, args)
    return [made.get(term, term) for term in terms]


def at(term: Term, unknown: Term, point: Operand) -> Term:
    """The term with something in the place of one unknown.

    >>> from bayeswork.engine.continuous.terms import continuous
    >>> x = continuous("x")
    >>> at(greatest(x, 1 - x), x, Fraction(1, 4)).value
    Fraction(3, 4)
    """
    return substituted([term], {unknown: as_term(point)})[0]


def _rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    match term:
        case Sum():
            return combination([*zip(args, term.coefficients, strict=True), (ONE, term.constant)])
        case Product() if any(isinstance(exponent, Fraction) for exponent in term.exponents):
            return multiplied(map(power, args, term.exponents))
        case Product():
            return product(zip(args, term.exponents, strict=True))
        case Lookup() if isinstance(args[0], Rational):
            return lookup(args[0], dict(zip(term.keys, args[1:], strict=False)), args[-1])
        case Call(name=name) if name in _HOLDS_FOR_SIGNS:
            return compared(name, *args)
        case Call(name=name) if name in _MAKERS:
            return _MAKERS[name](*args)
    return term.with_args(args)
