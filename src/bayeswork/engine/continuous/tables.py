"""The chances of the values of stepped quantities."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.beliefs import Belief
from bayeswork.engine.continuous.cases import is_stepped
from bayeswork.engine.continuous.integration import quotient
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.continuous.quantiles import quantile
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import HALF, ONE, Term, as_term
from bayeswork.engine.continuous.values import is_whole, possible_values
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError, ErrorKind
from bayeswork.model.expressions import Expr, place_of
from bayeswork.model.numbers import Exact, Number
from bayeswork.model.spelling import spell

Codes = tuple[Exact, ...]

_UNLISTED = Fraction(1, 10**12)
# A heavy tail is left unlisted after this many values, if it holds no more than this.
_ENOUGH_VALUES, _THIN_TAIL = 500, Fraction(1, 10_000)
# Above this, a chance leaves too few digits for its complement.
_NEARLY_ALL = Fraction(9, 10)


def chances(belief: Belief, subjects: Sequence[Expr]) -> tuple[dict[Codes, Number], Number]:
    """Each combination that can occur with its chance, and the chance of those too far out."""
    rows: dict[Codes, tuple[Term, Number]] = {(): (ONE, 1)}
    tail: Number = 0
    for term, subject in zip(belief.terms, subjects, strict=True):
        earlier, rows = rows, {}
        for codes, (event, whole) in earlier.items():
            found, rest = _split(belief, term, subject, event, whole)
            for code, chance in found.items():
                rows[*codes, code] = fn.both(event, takes(term, code)), chance
            tail += rest
    return {codes: chance for codes, (_, chance) in rows.items()}, tail


def takes(term: Term, code: Exact) -> Term:
    if fn.is_event(term):
        return term if code else fn.negated(term)
    return fn.equal(term, as_term(code))


def _split(
    belief: Belief, term: Term, subject: Expr, event: Term, whole: Number
) -> tuple[dict[Exact, Number], Number]:
    """How the chance of an event, which is `whole`, falls on the values of a term."""
    values = (
        possible_values(term)
        if is_stepped(term)
        else Marginal(replace(belief, terms=(term,))).values or possible_values(term)
    )
    found: dict[Exact, Number] = {}
    left = whole
    for tried, code in enumerate(
        _outwards(belief, term, subject) if values is None else values[::-1]
    ):
        if values is None and _is_listed_enough(tried, left, whole, subject):
            return found, left
        is_last = values is not None and code == values[0]
        if is_last and fn.is_event(term) and left > (1 - _NEARLY_ALL) * whole:
            found[code] = left
        elif weight := belief.weight(fn.both(event, takes(term, code))):
            found[code] = quotient(weight, belief.evidence)
            left -= found[code]
    return (dict.fromkeys(found, whole) if len(found) == 1 else found), 0


def _is_listed_enough(tried: int, left: Number, whole: Number, subject: Expr) -> bool:
    if left <= _UNLISTED * whole or (tried >= _ENOUGH_VALUES and left <= _THIN_TAIL * whole):
        return True
    if tried > limits.VALUES_BESIDE_DENSITIES:
        raise _unlisted(subject, "limit")
    return False


def _outwards(belief: Belief, term: Term, subject: Expr) -> Iterator[int]:
    """Whole numbers, from the median outwards."""
    if not is_whole(term):
        raise _unlisted(subject, "unsupported")
    low, high = span(term)
    middle = math.floor(quantile(Marginal(replace(belief, terms=(term,))), HALF))
    for step in count():
        near = [code for code in (middle - step, middle + step + 1) if low <= code <= high]
        if not near:
            return
        yield from near


def _unlisted(subject: Expr, kind: ErrorKind) -> BayesworkError:
    cause = f"{spell(subject)} has too many values to list"
    mend = "ask for the probability of a range of them, their mean or an interval"
    return BayesworkError(kind, cause, place_of(subject), mend)
