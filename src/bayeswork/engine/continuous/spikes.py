"""Narrow features that can lie unseen between the nodes of a panel, found from the formula.

One peak that dwarfs all else is found by its flanks. A bell on a broad floor has no flanks to
show, and those of a heavy-tailed one can be lost beside another peak.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from bayeswork.engine.continuous.functions import absolute, at, power
from bayeswork.engine.continuous.solving import line, roots, slope
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    HALF,
    ONE,
    ZERO,
    Product,
    Sum,
    Term,
    Total,
    Unknown,
    as_term,
    bottom_up,
    factors,
    is_call,
    product,
    summands,
)
from bayeswork.model.numbers import Exact

# A spike counts as this much narrower than the range on which it is high.
_UNSEEN = 3
# Heavy-tailed spikes that get a cut, and bells that get a search, by how many integrals are nested.
_MOST_BOWLS = {1: 200, 2: 4, 3: 2}
_MOST_SEARCHED = {1: 3, 2: 2, 3: 0}


@dataclass(frozen=True, slots=True)
class Spike:
    """A feature of about this width, or of 0 if that is not known.

    `gaps` are terms that are the distance from the centre times a slope, each with that slope.
    """

    centre: Term
    width: Term = ZERO
    gaps: tuple[tuple[Term, Term], ...] = ()


def spikes(integrand: Term, x: Unknown, nesting: int) -> tuple[Spike, ...]:
    """Those in x. One within an inner integral counts if that integral does not move it."""
    parts = bottom_up([integrand], lambda p: x in p.unknowns, lambda p: not isinstance(p, Total))
    sums = [part for part in parts if isinstance(part, Sum)]
    added_up = set(bottom_up(sums, set(parts).__contains__))
    found: list[Spike] = []
    for part in filter(_is_exponential, parts):
        if part in added_up:
            found.extend(_of_exponent(part.args[0], x))
        else:
            each = (_bells(summand * times, x) for summand, times in summands(part.args[0]))
            found.extend(spike for twins in each if len(twins) > 1 for spike in twins)
    bowls = dict.fromkeys(base for part in parts for base in _divisors(part))
    heavy = [spike for bowl in bowls for spike in _of_bowl(bowl, x)]
    found.extend(heavy[:: 1 + len(heavy) // (_MOST_BOWLS[nesting] + 1)])
    fixed = (spike for spike in found if spike.centre.unknowns <= integrand.unknowns)
    return tuple(dict.fromkeys(_seen_from(integrand.unknowns, spike) for spike in fixed))


def _seen_from(outside: frozenset[Unknown], spike: Spike) -> Spike:
    """The spike at its narrowest, if an inner integral changes its width."""
    if spike.width.unknowns <= outside:
        return replace(spike, gaps=tuple(gap for gap in spike.gaps if gap[0].unknowns <= outside))
    return Spike(spike.centre, as_term(max(span(spike.width)[0], 0)))


def unsolved_bells(parts: list[Term], x: Unknown, nesting: int) -> list[Term]:
    """Terms at whose zeros there are spikes, as where a curve in x meets a precise reading.

    Of many readings there is no such list, as their peak lies at the zeros of none.
    """
    exponents = (part.args[0] for part in filter(_is_exponential, parts))
    bases = [base for exponent in exponents for base, *_ in _even_powers(exponent, x)]
    if len(bases) > _MOST_SEARCHED[nesting] + 1:
        return []
    return [base for base in bases if roots(base, x) is None][: _MOST_SEARCHED[nesting]]


def _is_exponential(part: Term) -> bool:
    return is_call(part, "exp", "weight")


def _divisors(part: Term) -> list[Term]:
    if isinstance(part, Product):
        return [base for base, exponent in factors(part) if exponent < 0]
    return list(part.args) if is_call(part, "log") else []


def _even_powers(term: Term, x: Unknown) -> Iterator[tuple[Term, Exact, Term]]:
    """Each base in x that a sum raises to an even power, that power, and its multiple."""
    for part, times in summands(term):
        for base, exponent in factors(part):
            if x in base.unknowns and exponent > 0 and exponent % 2 == 0:
                yield base, exponent, product([(part, 1), (base, -exponent)]) * times


def _of_power(base: Term, exponent: Exact, multiple: Term, x: Unknown) -> list[Spike]:
    """The zeros of a base, each as wide as the range on which its power's multiple is small."""
    rate, found = slope(base, x), roots(base, x) or []
    if rate is None or x in multiple.unknowns:
        return [Spike(root.at) for root in found]
    reach = power(absolute(multiple), -1 / Fraction(exponent)) / _UNSEEN
    gaps = () if base is x or x in rate.unknowns else ((base, rate),)
    return [Spike(root.at, _over(reach, at(rate, x, root.at)), gaps) for root in found]


def _bells(exponent: Term, x: Unknown) -> list[Spike]:
    return [spike for even in _even_powers(exponent, x) for spike in _of_power(*even, x)]


def _of_exponent(exponent: Term, x: Unknown) -> list[Spike]:
    """Where e to this power is highest, or where it passes 1 if it only rises or falls."""
    if straight := line(exponent, x):
        return [Spike(-straight[1] / straight[0], 1 / absolute(straight[0]))]
    bells = _bells(exponent, x)
    rate = None if any(bell.gaps for bell in bells) else slope(exponent, x)
    summits, bend = (roots(rate, x), slope(rate, x)) if rate else (None, None)
    if not (summits and bend):
        return bells
    sharpness = (power(absolute(at(bend, x, root.at)), HALF) * _UNSEEN for root in summits)
    return [Spike(root.at, _over(ONE, k)) for root, k in zip(summits, sharpness, strict=True)]


def _over(reach: Term, rate: Term) -> Term:
    return ZERO if rate is ZERO else reach / absolute(rate)


def _of_bowl(bowl: Term, x: Unknown) -> Iterator[Spike]:
    """The bottom of a sum such as 1 + (x − 3)², by a power of which a heavy tail falls."""
    if isinstance(bowl, Sum) and not bowl.is_steep and span(bowl)[0] >= 0:
        for base, exponent, multiple in _even_powers(bowl, x):
            floor = bowl - product([(base, exponent)]) * multiple
            if floor is not ZERO and x not in floor.unknowns:
                yield from _of_power(base, exponent, multiple / floor, x)
