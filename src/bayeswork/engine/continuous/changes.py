"""Changes of unknown that make an integral easier, and leave its value as it is."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from bayeswork.engine.continuous.cases import Case
from bayeswork.engine.continuous.constants import NotElementaryError, value
from bayeswork.engine.continuous.functions import above, at, at_least, between
from bayeswork.engine.continuous.nesting import is_listed
from bayeswork.engine.continuous.quadrature import Quadrature
from bayeswork.engine.continuous.searching import all_roots
from bayeswork.engine.continuous.solving import line, roots, slope
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    ONE,
    ZERO,
    End,
    Integral,
    Product,
    Rational,
    Sum,
    Term,
    Total,
    Unknown,
    added,
    as_term,
    bottom_up,
    by_age,
    combination,
    continuous,
    factors,
    holding,
    is_call,
    summands,
)
from bayeswork.engine.continuous.values import is_whole
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, magnitude

# A distance this small beside the numbers themselves leaves floats too few digits for it.
_CLOSE = Fraction(1, 1_000)


def sheared(case: Case) -> Case | None:
    """The case with a weighted sum of normal unknowns made an unknown of its own.

    The others can then be integrated out, however the sum is used.
    """
    free = {x for x in case.unknowns if (x.low, x.high) == (-math.inf, math.inf)}
    uses = [case.factor, *sorted(case.tests, key=by_age)]
    for part in bottom_up(uses, lambda part: len(part.unknowns & free) > 1):
        held = [(x, k) for x, k in summands(part) if isinstance(x, Unknown) and x in free]
        if len(held) < 2 or any(x.is_discrete for x, _ in held):
            continue
        (x, times), others = held[-1], combination(held[:-1])
        if any(use.unknowns & others.unknowns and x not in use.unknowns for use in uses):
            continue
        together = continuous(f"{x.name} and others")
        changed = case.changed({x: (together - others) / times}, together)
        used = frozenset().union(*(term.unknowns for term in (changed.factor, *changed.tests)))
        if not used & others.unknowns:
            return changed.times(Case(factor=ONE / magnitude(times)))
    return None


def pinned(case: Case) -> Case | None:
    """The case with an endless count fixed by an equation, or bounded by an inequality."""
    for test in sorted(case.tests, key=by_age):
        if not is_call(test, "zero", "positive", "nonnegative"):
            continue
        for k, times in summands(test.args[0]):
            if not (isinstance(k, Unknown) and k in case.unknowns and k.is_discrete) or is_listed(
                k
            ):
                continue
            bound = k - test.args[0] / times
            if k in bound.unknowns:
                continue
            if is_call(test, "zero") and is_whole(bound):
                return case.fixed(k, bound)
            low, high = span(bound)
            if times < 0 and high < math.inf == k.high:
                return case.where(at_least(as_term(high), k))
            if times > 0 and low > -math.inf == k.low:
                return case.where(at_least(k, as_term(low)))
    return None


def untangled(case: Case) -> list[Case] | None:
    """The case with a test such as x² < 4 turned into the stretches on which it holds."""
    for test in sorted(case.tests, key=by_age):
        if len(test.unknowns) != 1 or not is_call(test, "positive", "nonnegative"):
            continue
        (x,) = test.unknowns
        if x.is_discrete or line(test.args[0], x) is not None:
            continue
        stretches = _where_positive(test, x)
        if stretches is not None:
            rest = replace(case, tests=case.tests - {test})
            return [rest.where(between(x, *ends)) for ends in stretches]
    return None


def _where_positive(test: Term, x: Unknown) -> list[tuple[Term, Term]] | None:
    (term,) = test.args
    parts = holding(x, term)
    below = [base for part in parts for base in part.args if _is_singular_in(part, base)]
    if slope(term, x) is None and roots(term, x) is None:
        return None
    solved = (all_roots(edge, x) for edge in (term, *below) if x in edge.unknowns)
    low, high = as_term(x.low), as_term(x.high)
    points = {root.at for found in solved for root in found if root.exists is ONE}
    try:
        inside = [point for point in points if above(point, low) is ONE is above(high, point)]
        stretches = list(pairwise([low, *sorted(inside, key=value), high]))
    except (NotElementaryError, BayesworkError):
        return None
    holds = [at(test, x, _within(*ends)) for ends in stretches]
    if not all(isinstance(each, Rational) for each in holds):
        return None
    return [ends for ends, each in zip(stretches, holds, strict=True) if each is ONE]


def _is_singular_in(part: Term, base: Term) -> bool:
    exponent = dict(factors(part)).get(base, 1) if isinstance(part, Product) else 1
    return is_call(part, "log") or exponent < 0 or not isinstance(exponent, int)


def _within(low: Term, high: Term) -> Term:
    if low is -ENDLESS:
        return ZERO if high is ENDLESS else high - 1
    return low + 1 if high is ENDLESS else (low + high) / 2


def recentred(case: Case) -> list[Case]:
    """Cases with the same sum, in which each unknown is measured from where its weight lies."""
    cases = [case]
    for x in sorted(case.unknowns, key=by_age):
        if not x.is_discrete:
            cases = [moved for each in cases for moved in _measured_from(each, x)]
    return cases


def _measured_from(case: Case, x: Unknown) -> list[Case]:
    poles = [
        root.at.value
        for part in holding(x, case.log)
        if is_call(part, "log") and part.unknowns == {x} and line(part.args[0], x)
        for root in roots(part.args[0], x) or ()
        if isinstance(root.at, Rational)
    ]
    for end, other, way in ((x.high, x.low, -1), (x.low, x.high, 1)):
        if isinstance(end, float):
            continue
        step = magnitude(end) * _CLOSE
        if way * (other - end) < step:
            return [_shifted(case, x, end)]
        if any(0 < magnitude(pole - end) < step * _CLOSE for pole in poles):
            stub, rest = (x.ranged(*sorted((each, end + way * step))) for each in (end, other))
            return [
                _shifted(case.changed({x: stub}, stub), stub, end),
                case.changed({x: rest}, rest),
            ]
    centre = None if poles else _sharpest_centre(case, x)
    return [case if centre is None else _shifted(case, x, centre)]


def _sharpest_centre(case: Case, x: Unknown) -> Exact | None:
    """The middle one of the numbers from which the logarithm measures x, or the end nearest it."""
    gaps = [part for part in holding(x, case.log) if isinstance(part, Sum) and part.args == (x,)]
    centres = sorted(-Fraction(gap.constant) / gap.coefficients[0] for gap in gaps if gap.constant)
    middle: End = centres[len(centres) // 2] if centres else 0
    centre = Fraction(min(max(middle, x.low), x.high))
    return centre if centres and magnitude(centre) > 100 else None


def around_peak(case: Case, integral: Term) -> list[Case]:
    """The case in three, the first measured from a narrow peak in its outermost integral."""
    # In a sum over rows, nothing cancels exactly wherever the unknown is measured from.
    has_rows = any(isinstance(part, Total) for part, _ in summands(case.log))
    if has_rows or not isinstance(integral, Integral) or integral.over.is_discrete:
        return []
    x, (low, high) = integral.over, Quadrature(integral).bulk()
    if x not in case.unknowns or not 0 < high - low < abs(low + high) / 2:
        return []
    # The room keeps an end that floats only come near from falling outside the middle piece.
    room = Fraction(high - low) / 8
    first, last = max(Fraction(low) - room, x.low), min(Fraction(high) + room, x.high)
    ranges = [(first, last), (x.low, first), (last, x.high)]
    middle, *sides = [x.ranged(*ends) for ends in ranges if ends[0] < ends[1]]
    centred = _shifted(case.changed({x: middle}, middle), middle, Fraction((low + high) / 2))
    centred = replace(centred, log=added(_multiplied_out(*pair) for pair in summands(centred.log)))
    return [centred, *(case.changed({x: side}, side) for side in sides)]


def _multiplied_out(part: Term, times: Exact) -> Term:
    """A square in one unknown by its powers, which sets its large constant apart."""
    match factors(part), list(part.unknowns):
        case [(Sum() as gap, 2)], [x] if straight := line(gap, x):
            rate, start = straight
            return (rate**2 * x**2 + 2 * rate * start * x + start**2) * times
    return part * times


def _shifted(case: Case, x: Unknown, origin: Exact) -> Case:
    moved = x.ranged(x.low - origin, x.high - origin)
    return case.changed({x: moved + origin}, moved)
