"""Integrals and sums over one unknown that have a formula in which no digits cancel."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.families import FAMILIES, LOG_ROOT_TWO_PI, log_beta
from bayeswork.engine.continuous.functions import (
    above,
    at,
    at_least,
    complement,
    exp,
    greatest,
    least,
    lgamma,
    log,
    power,
)
from bayeswork.engine.continuous.kernels import Beta, Gamma, Kernel, Normal, Power, Student, kernel
from bayeswork.engine.continuous.narrowing import can_vanish
from bayeswork.engine.continuous.solving import Powers, cleared, is_polynomial, line, powers
from bayeswork.engine.continuous.spans import is_nonnegative, sign, span
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    HALF,
    ONE,
    ZERO,
    Call,
    Rational,
    Term,
    Unknown,
    added,
    as_term,
    continuous,
    is_call,
    multiplied,
)
from bayeswork.model.numbers import magnitude

_HIGHEST_MOMENT = 12
_HIGHEST_POWER = 100_000
# Low powers of a number up to this stay well within the range of floats.
_LARGEST_END = 10**12
_LOW_POWERS = {as_term(n): n for n in range(2, _HIGHEST_MOMENT + 1)}


@dataclass(frozen=True, slots=True)
class Limits:
    """The ends between which tests confine an unknown, and the events that they are in order."""

    low: Term
    high: Term
    in_order: tuple[Term, ...]


def limits_of(case: Case, x: Unknown) -> Limits | None:
    lows, highs = [as_term(x.low)], [as_term(x.high)]
    for test in case.tests:
        if not is_call(test, "positive", "nonnegative"):
            return None
        straight = line(test.args[0], x) or line(cleared(test.args[0], keeping_sign=True), x)
        if straight is None or not (way := sign(straight[0])) or can_vanish(straight[0]):
            return None
        (lows if way > 0 else highs).append(-straight[1] / straight[0])
    in_order = tuple(above(high, low) for low in lows for high in highs)
    return Limits(greatest(*lows), least(*highs), in_order)


def closed_form(case: Case, x: Unknown, with_tails: bool = False) -> Case | None:
    """The integral over x of a case in which every part holds x.

    Only `with_tails` does it use the incomplete beta, gamma and error functions.
    """
    if x.is_discrete:
        return _of_count(case, x, with_tails)
    found = _of_kernel(case, x, with_tails)
    if found is None and (x.low, x.high) == (0, math.inf) and not case.tests:
        return _of_kernel(*in_logarithm(case, x), with_tails=False)
    return found


def in_logarithm(case: Case, x: Unknown) -> tuple[Case, Unknown]:
    """The same integral over log x, in which a lognormal is normal."""
    u = continuous(f"log {x.name}")
    return case.changed({x: exp(u)}, u).times(Case(log=u)), u


def _of_kernel(case: Case, x: Unknown, with_tails: bool) -> Case | None:
    if (found := kernel(case.log, x)) is None or (limits := limits_of(case, x)) is None:
        return None
    result: Case | None = None
    is_bounded = not {limits.low, limits.high} & {ENDLESS, -ENDLESS}
    if isinstance(found, Normal | Student):
        result = _of_bell(found, case.factor, x, limits, with_tails)
    elif found == Power(ONE) and is_bounded:
        result = _of_uniform(case.factor, x, limits)
    if result is None and not isinstance(found, Normal | Student):
        weights = powers(case.factor, x)
        if weights and (
            len(weights) == 1
            or not isinstance(found, Power)
            or not is_bounded
            or limits.low is ZERO
        ):
            result = _of_powers(partial(_log_area, found, limits, with_tails), weights)
    return None if result is None else result.where(*limits.in_order)


def about(centre: Term, factor: Term, x: Unknown) -> dict[int, Term] | None:
    """A polynomial in x, by its powers of x − centre."""
    if powers(factor, x) is None:
        return None
    gap = continuous("gap")
    weights = powers(at(factor, x, centre + gap), gap)
    if weights is None or not is_polynomial(weights) or max(weights, default=0) > _HIGHEST_POWER:
        return None
    return {int(k): times for k, times in weights.items()}


def _of_uniform(factor: Term, x: Unknown, limits: Limits) -> Case | None:
    width, weights = limits.high - limits.low, about((limits.low + limits.high) / 2, factor, x)
    if weights is None or max(weights, default=0) > _HIGHEST_MOMENT:
        return None
    even = (times * (width / 2) ** k / (k + 1) for k, times in weights.items() if k % 2 == 0)
    return case_of(log(width), added(even))


def _of_bell(
    bell: Normal | Student, factor: Term, x: Unknown, limits: Limits, with_tails: bool
) -> Case | None:
    # A Student bell has its degrees of freedom as one more argument.
    extra = [bell.df] if isinstance(bell, Student) else []
    if isinstance(bell, Normal):
        if can_vanish(bell.precision):
            return None
        spread = 1 / bell.precision
        area = bell.height + LOG_ROOT_TWO_PI + log(spread) / 2
    else:
        spread = bell.spread
        area = bell.height + log(spread) / 2 + log_beta(bell.df / 2, as_term(HALF))
    ends = (limits.low, limits.high)
    if ends == (-ENDLESS, ENDLESS):
        weights = about(bell.mean, factor, x)
        if weights is None or any(sign(df - max(weights, default=0)) <= 0 for df in extra):
            return None
        even = (
            times
            * multiplied(
                spread * j / multiplied(df - j - 1 for df in extra) for j in range(1, k, 2)
            )
            for k, times in weights.items()
            if k % 2 == 0
        )
        return case_of(area, added(even))
    if factor is not ONE:
        return None
    if ends in ((bell.mean, ENDLESS), (-ENDLESS, bell.mean)):
        return case_of(area, as_term(HALF))
    scale = power(spread, -HALF)
    scores = (end if ENDLESS in (end, -end) else (end - bell.mean) * scale for end in ends)
    mass = Call((*extra, *scores), "student_mass" if extra else "normal_mass")
    return case_of(area + mass) if with_tails else None


def cancelled_part(case: Case, x: Unknown) -> Case | None:
    """What symmetry drops from an integral over x, if that may be infinite and so undefined."""
    bell = kernel(case.log, x) if case.factor is not ONE and case.parameters else None
    if not isinstance(bell, Normal | Student):
        return None
    spread = 1 / bell.precision if isinstance(bell, Normal) else bell.spread
    weights = about(bell.mean, case.factor, x) or {0: ONE}
    highest = max(weights)
    if highest % 2 == 0 or (span(spread)[1] < math.inf and not weights[highest].unknowns):
        return None
    return replace(case, factor=weights[highest] * power(spread, Fraction(highest, 2)))


def _of_powers(log_area: Callable[[Term], Term | None], weights: Powers) -> Case | None:
    """Σ weight × the area under x^k times the kernel, as the first area times a factor."""
    areas = {k: log_area(as_term(k)) for k in sorted(weights)}
    found = {k: area for k, area in areas.items() if area is not None}
    if len(found) < len(areas) or max(found) - min(found) > _HIGHEST_MOMENT:
        return None
    first = found[min(found)]
    return case_of(first, added(weights[k] * exp(area - first) for k, area in found.items()))


def _log_area(shape: Kernel, limits: Limits, with_tails: bool, k: Term) -> Term | None:
    """The logarithm of the area under x^k times a kernel."""
    assert not isinstance(shape, Normal | Student)
    low, high, a = limits.low, limits.high, shape.a + k
    match shape:
        case _ if can_vanish(a):
            return None
        case Gamma(rate=other) | Beta(b=other) if can_vanish(other):
            return None
        case Power():
            return _under_power(a, low, high)
        case Beta() if sign(a) > 0 and sign(shape.b) > 0:
            whole, tail = log_beta(a, shape.b), Call((a, shape.b, low, high), "beta_mass")
            is_whole = (low, high) == (ZERO, ONE)
        case Gamma() if sign(a := a / shape.exponent) > 0:
            whole = lgamma(a) - a * log(shape.rate) - log(as_term(magnitude(shape.exponent)))
            ends = [_raised(end, shape) for end in (low, high)]
            tail = Call((a, *(ends if shape.exponent > 0 else ends[::-1])), "gamma_mass")
            is_whole = (low, high) == (ZERO, ENDLESS)
            if a is ONE and tail.args[2] is ENDLESS:
                return whole - tail.args[1]
        case _:
            return None
    return whole if is_whole else whole + tail if with_tails else None


def _raised(end: Term, shape: Gamma) -> Term:
    if end in (ZERO, ENDLESS):
        return ZERO if (end is ZERO) == (shape.exponent > 0) else ENDLESS
    return shape.rate * power(end, shape.exponent)


def _under_power(a: Term, low: Term, high: Term) -> Term | None:
    way = sign(a)
    if a is ONE and high is not ENDLESS and low is not -ENDLESS:
        return log(high - low)
    if not way or not is_nonnegative(low):
        return None
    large, small = (high, low) if way > 0 else (low, high)
    if large in (ZERO, ENDLESS):
        return None
    is_moderate = 1 / _LARGEST_END < span(high)[1] < _LARGEST_END
    if (
        (n := _LOW_POWERS.get(a))
        and is_moderate
        and low is not ZERO
        and low.unknowns | high.unknowns
    ):
        # The difference of two powers, factored, is a polynomial that can be integrated in turn.
        return log(high - low) + log(added(high**k * low ** (n - 1 - k) for k in range(n)) / n)
    whole = a * log(large) - log(way * a)
    return whole if small in (ZERO, ENDLESS) else whole + log(1 - power(small / large, a))


def count_law(case: Case, k: Unknown) -> Call | None:
    """The family of a count, if its chance is all that the case's logarithm holds."""
    law = case.log
    if not (isinstance(law, Call) and law.name in FAMILIES and law.args[0] is k):
        return None
    high = FAMILIES[law.name].support(*law.args[1:])[1]
    return law if case.tests <= {at_least(high, k)} else None


def _of_count(case: Case, k: Unknown, with_tails: bool) -> Case | None:
    law, weights = count_law(case, k), powers(case.factor, k)
    if law is None or weights is None:
        return None
    formulas, arguments = FAMILIES[law.name], law.args[1:]
    low, high = formulas.support(*arguments)
    from_first, to_last = (
        at_least(*pair) is ONE for pair in ((low, as_term(k.low)), (as_term(k.high), high))
    )
    if from_first and to_last and weights.keys() <= {0, 1, 2} and formulas.mean_and_variance:
        mean, variance = formulas.mean_and_variance(*arguments)
        return case_of(factor=at(case.factor, k, mean) + weights.get(2, ZERO) * variance)
    if case.factor is not ONE or not (from_first or to_last):
        return None
    return _tail(law, as_term(k.low if to_last else k.high + 1), to_last, with_tails)


def _tail(law: Call, first: Term, is_upper: bool, with_tails: bool) -> Case | None:
    """The chance that a count is at least `first`, or that it is less."""
    match law.name, law.args[1:]:
        case "geometric", (p,) if is_upper:
            return case_of((first - 1) * log(complement(p)))
        case "poisson", (rate,) if with_tails:
            ends = (ZERO, rate) if is_upper else (rate, ENDLESS)
            return case_of(Call((first, *ends), "gamma_mass"))
        case "binomial", (Rational() as n, p) if with_tails:
            shapes, end = (
                ((first, n - first + 1), p) if is_upper else ((n - first + 1, first), complement(p))
            )
            return case_of(Call((*shapes, ZERO, end), "beta_mass"))
    return None
