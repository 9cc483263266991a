"""Rewritings that subtract, and so are of use only if exact arithmetic can finish the integral."""

import math
from dataclasses import replace

from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.closed_forms import Limits, count_law, limits_of
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.functions import log, power
from bayeswork.engine.continuous.narrowing import can_vanish
from bayeswork.engine.continuous.solving import Powers, is_polynomial, powers, shapes
from bayeswork.engine.continuous.spans import is_nonnegative, sign
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    ONE,
    ZERO,
    Rational,
    Sum,
    Term,
    Unknown,
    added,
    factors,
    is_call,
    multiplied,
    summands,
)
from bayeswork.model.numbers import magnitude

_HIGHEST_DEGREE = 400
_HIGHEST_WITH_PARAMETERS = 40


def antiderivative(case: Case, x: Unknown) -> list[Case] | None:
    """The integral over x of powers of x, or of a polynomial times exp(−rate x)."""
    if x.is_discrete:
        return _by_complement(case, x)
    limits, parts = limits_of(case, x), shapes(case.log, x)
    rate = -parts.pop(x, ZERO)
    if limits is None or not all(
        is_call(shape, "log") and isinstance(times, Rational) for shape, times in parts.items()
    ):
        return None
    raised = (power(shape.args[0], times) for shape, times in parts.items())
    highest = _HIGHEST_WITH_PARAMETERS if case.parameters else _HIGHEST_DEGREE
    if (
        sum(magnitude(times.value) for times in parts.values() if isinstance(times, Rational))
        > highest
    ):
        return None
    expanded = powers(multiplied([case.factor, *raised]), x)
    if expanded is None:
        return None
    found = _of_powers(expanded, limits) if rate is ZERO else _of_decay(expanded, rate, limits)
    return None if found is None else [each.where(*limits.in_order) for each in found]


def _of_powers(expanded: Powers, limits: Limits) -> list[Case] | None:
    if not (is_polynomial(expanded) or is_nonnegative(limits.low)):
        return None
    values: list[Term] = []
    for way, end in ((1, limits.high), (-1, limits.low)):
        for k, times in expanded.items():
            is_endless = ENDLESS in (end, -end)
            if (is_endless and k >= -1) or (end is ZERO and k <= -1):
                return None
            if not is_endless:
                values.append(way * times * (log(end) if k == -1 else power(end, k + 1) / (k + 1)))
    return [case_of(factor=added(values))]


def _of_decay(expanded: Powers, rate: Term, limits: Limits) -> list[Case] | None:
    if not is_polynomial(expanded) or can_vanish(rate) or (rate.unknowns and not sign(rate)):
        return None
    found: list[Case] = []
    for way, end in ((-1, limits.high), (1, limits.low)):
        if ENDLESS in (end, -end):
            if sign(rate) != -way:
                return None
            continue
        slopes = (
            times * math.perm(int(k), j) * end ** (int(k) - j) / rate ** (j + 1)
            for k, times in expanded.items()
            for j in range(int(k) + 1)
        )
        found.append(case_of(-rate * end, way * added(slopes)))
    return found


def _by_complement(case: Case, k: Unknown) -> list[Case] | None:
    """A count's upper tail, as its whole range less the values below."""
    law = count_law(case, k)
    if law is None:
        return None
    first = FAMILIES[law.name].support(*law.args[1:])[0]
    if not isinstance(first, Rational) or not first.value < k.low <= first.value + _HIGHEST_DEGREE:
        return None
    if k.high < math.inf:
        return None
    whole, below = k.ranged(first.value, k.high), k.ranged(first.value, k.low - 1)
    return [
        case.changed({k: whole}, whole),
        case.changed({k: below}, below).times(Case(factor=-ONE)),
    ]


def distributed(case: Case, fewest: int = 1) -> list[Case] | None:
    """The case as a sum of cases, if its factor holds a sum in at least so many unknowns."""
    for base, exponent in factors(case.factor):
        is_plain_sum = isinstance(base, Sum) and not base.is_steep
        if is_plain_sum and len(base.unknowns) >= fewest and exponent in (1, 2):
            rest = replace(case, factor=case.factor / base)
            return [rest.times(case_of(factor=part * times)) for part, times in summands(base)]
    return None
