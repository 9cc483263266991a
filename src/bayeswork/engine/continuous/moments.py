"""Means and variances, and the proof that one does not exist."""

from contextlib import suppress
from fractions import Fraction

from bayeswork.engine.continuous.beliefs import Belief
from bayeswork.engine.continuous.cases import is_stepped
from bayeswork.engine.continuous.functions import absolute
from bayeswork.engine.continuous.quadrature import DivergenceError
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import Term, combination, factors, is_call, product, summands
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact, Number, Real, is_finite


def mean(belief: Belief) -> Number:
    (term,) = belief.terms
    return _moment(belief, term, 1)


def variance(belief: Belief) -> Number:
    """Squares are taken about a short fraction near the mean, so that little cancels."""
    (term,), middle = belief.terms, mean(belief)
    if not is_finite(middle):
        raise DivergenceError
    centre = (
        Fraction(f"{middle.value if middle else 0:.16e}") if isinstance(middle, Real) else middle
    )
    return _moment(belief, term - centre, 2) - (middle - centre) * (middle - centre)


def _moment(belief: Belief, term: Term, order: int) -> Number:
    found = belief.mean(term**order)
    if isinstance(found, Real) and _has_pole(belief, term, order):
        raise DivergenceError
    return found


def _has_pole(belief: Belief, term: Term, order: int) -> bool:
    """Whether the term divides by something that has a density at 0, as 1/x does for a normal x.

    Then no mean exists, though that density may be far too small for quadrature to notice.
    """
    divisors: dict[Term, Exact] = {}
    for part, _ in summands(term):
        for base, exponent in factors(part):
            if exponent * order <= -1 and span(base)[0] <= 0 <= span(base)[1]:
                divisors[base] = max(divisors.get(base, 0), -exponent)
    for base, times in divisors.items():
        rest = combination((part * product([(base, times)]), c) for part, c in summands(term))
        zero = base.args[0] if is_call(base, "abs") else base
        # A density that has no value at 0 proves nothing.
        with suppress(BayesworkError):
            if not is_stepped(zero) and belief.mean(absolute(rest), zero):
                return True
    return False
