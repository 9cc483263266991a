"""The zeros of a formula in one unknown that cannot be solved: found in floats, then refined."""

import math
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import groupby

import numpy as np

from bayeswork.engine.continuous.constants import NotElementaryError, rounded, value
from bayeswork.engine.continuous.edges import layout
from bayeswork.engine.continuous.functions import at
from bayeswork.engine.continuous.quadrature import Quadrature
from bayeswork.engine.continuous.segments import segments_of, zeros
from bayeswork.engine.continuous.solving import Root, roots, slope
from bayeswork.engine.continuous.terms import Integral, Term, Unknown, as_term
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import PRECISE, Real, inexact

_NEWTON_STEPS = 8
# The error of a zero at which the slope is 0 too, or has no formula.
_UNREFINED = 1e-9


def all_roots(term: Term, x: Unknown) -> list[Root]:
    """The roots by a formula if there is one, and otherwise where the term changes sign."""
    found = roots(term, x)
    return [Root(as_term(zero)) for zero in searched_zeros(term, x)] if found is None else found


@lru_cache(maxsize=64)
def searched_zeros(term: Term, x: Unknown) -> list[Real]:
    outer = Quadrature(term).scope({})
    with np.errstate(all="ignore"):
        found = zeros(term, x, outer, segments_of(x, layout(Integral((term,), x), 1), outer))
    refined = sorted(_refined(term, x, zero) for zero in np.unique(found))
    return [zero for zero, _ in groupby(refined)]


def _refined(term: Term, x: Unknown, zero: float) -> Real:
    rate, point = slope(term, x), Decimal(zero)
    if rate is not None:
        with suppress(NotElementaryError, BayesworkError, ZeroDivisionError):
            for _ in range(_NEWTON_STEPS):
                here = as_term(Real(point))
                step = inexact(value(at(term, x, here))) / value(at(rate, x, here))
                point = PRECISE.subtract(point, step.value)
                if not step and math.isclose(point, zero, rel_tol=1e-3, abs_tol=_UNREFINED):
                    return Real(point, 2 * step.error)
    return rounded(zero, _UNREFINED * abs(zero))
