"""Tests on a single unknown made that unknown's range, which settles other tests in turn."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from bayeswork.engine.continuous.cases import NOTHING, Case
from bayeswork.engine.continuous.constants import NotElementaryError, value
from bayeswork.engine.continuous.functions import (
    at,
    substituted,
)
from bayeswork.engine.continuous.spans import COMPARISONS, EVENTS, sign, span
from bayeswork.engine.continuous.terms import (
    ONE,
    ZERO,
    Call,
    End,
    Lookup,
    Product,
    Rational,
    Sum,
    Term,
    Unknown,
    as_term,
    bottom_up,
    by_age,
    by_rank,
    factors,
    is_call,
    one_of,
    summands,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, Real, ratio

_TRIALS = (Fraction(5_903, 10_007), Fraction(1, 10_009), Fraction(10_036, 10_037))


def _is_smooth(term: Term) -> bool:
    return not any(
        isinstance(part, Lookup)
        or is_call(part, "max", "abs", *EVENTS)
        or (isinstance(part, Unknown) and part.is_discrete)
        for part in bottom_up([term], lambda part: part.unknowns)
    )


@lru_cache(maxsize=1024)
def _is_identity(term: Term, roughly: bool) -> bool:
    """Whether a smooth term is 0 everywhere, as (x + 1)² − x² − 2x − 1 is, by some trials.

    Only `roughly` does a value that cannot be told from 0 count as 0.
    """
    if not isinstance(term, Sum) or not _is_smooth(term):
        return False
    if all(isinstance(part, Unknown) for part in term.args):
        return False
    unknowns = sorted(term.unknowns, key=by_rank)
    for share in _TRIALS:
        point = {x: as_term(_inside(x, share ** (k + 1))) for k, x in enumerate(unknowns)}
        try:
            found = value(substituted([term], dict(point.items()))[0])
        except (NotElementaryError, BayesworkError):
            return False
        if found or (isinstance(found, Real) and not roughly):
            return False
    return True


def _inside(x: Unknown, share: Fraction) -> Exact:
    """A value of x, which rises with a share between 0 and 1."""
    low, high = x.low, x.high
    if isinstance(low, float):
        return (1 / (1 - share) if isinstance(high, float) else high) - 1 / share
    return low + (share / (1 - share) if isinstance(high, float) else (high - low) * share)


def can_vanish(term: Term) -> bool:
    """Whether being 0 may have a chance of its own, as it has for a count or an event."""
    low, high = span(term)
    if not low <= 0 <= high:
        return False
    if isinstance(term, Sum):
        # Where no part takes the other sign, all must be 0 together.
        ways = {sign(part) * (1 if times > 0 else -1) for part, times in summands(term)}
        if ways in ({1}, {-1}):
            return all(map(can_vanish, term.args))
    if isinstance(term, Product):
        return any(can_vanish(base) for base, exponent in factors(term) if exponent > 0)
    if isinstance(term, Lookup) or is_call(term, "if"):
        return any(map(can_vanish, term.args[1:]))
    return term is ZERO or not _is_smooth(term)


def narrowed(case: Case) -> Case:
    """The case with tests on a single unknown made that unknown's range."""
    while case:
        ranges: dict[Unknown, Unknown | None] = {}
        spent: set[Term] = set()
        for test in case.tests:
            x = min(test.unknowns & case.unknowns, key=by_age, default=None)
            if x is None or (x in ranges and ranges[x] is None):
                continue
            cut = _cut(ranges.get(x) or x, x, test)
            if cut is not False:
                ranges[x] = cut
                spent.add(test)
        if None in ranges.values():
            return NOTHING
        if not spent:
            break
        kept = {x: cut for x, cut in ranges.items() if cut is not None and cut is not x}
        changes: dict[Term, Term] = {
            x: as_term(cut.low) if cut.count == 1 else cut for x, cut in kept.items()
        }
        new = (cut for cut in kept.values() if cut.count != 1)
        case = replace(case, tests=case.tests - spent).changed(changes, *new)
    return case


def _cut(so_far: Unknown, x: Unknown, test: Term) -> Unknown | Literal[False] | None:
    """What a test leaves of the range of x: None if nothing, and False if it cannot say."""
    if x.values is not None and test.unknowns == {x}:
        outcomes = {v: at(test, x, v) for v in so_far.listed()}
        if all(isinstance(outcome, Rational) for outcome in outcomes.values()):
            values = [v for v, outcome in outcomes.items() if outcome is ONE]
            return one_of("", values).named(x.name, x.rank) if values else None
    if not (isinstance(test, Call) and test.name in COMPARISONS):
        return False
    (term,) = test.args
    if _is_identity(term, roughly=test.name in ("zero", "nonzero")):
        return so_far if test.name in ("zero", "nonnegative") else None
    if _is_smooth(term) and (test.name in ("zero", "nonzero") or sign(term)):
        holds = test.name == "nonzero" or (test.name != "zero" and sign(term) > 0)
        return so_far if holds else None
    if not (term is x or (isinstance(term, Sum) and term.args == (x,))):
        return False
    parts = dict(summands(term))
    point = ratio(-parts.get(ONE, 0), parts[x])
    assert not isinstance(point, Real)
    return _bounded(so_far, test.name, point, is_rising=parts[x] > 0)


def _bounded(
    x: Unknown, comparison: str, point: Exact, is_rising: bool
) -> Unknown | Literal[False] | None:
    low: End = x.low
    high: End = x.high
    if not x.is_discrete:
        low, high = (max(low, point), high) if is_rising else (low, min(high, point))
        return x.ranged(low, high) if low < high else None
    if comparison == "nonzero":
        if point not in (low, high):
            return False
        comparison, is_rising = "positive", point == low
    is_strict = comparison == "positive"
    if is_rising or comparison == "zero":
        low = max(low, math.floor(point) + 1 if is_strict else math.ceil(point))
    if not is_rising or comparison == "zero":
        high = min(high, math.ceil(point) - 1 if is_strict else math.floor(point))
    return x.ranged(low, high) if low <= high else None
