"""Narrow features that can lie unseen between the nodes of a panel, found from the formula.

One peak that dwarfs all else is found by its flanks. A bell on a broad floor has no flanks to
show, and those of a heavy-tailed one can be lost beside another peak.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from bayeswork.engine.continuous.functions import absolute, at, power
from bayeswork.engine.continuous.solving import line, powers, roots, slope
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    HALF,
    ZERO,
    Product,
    Sum,
    Term,
    Unknown,
    bottom_up,
    factors,
    is_call,
    summands,
)


@dataclass(frozen=True, slots=True)
class Spike:
    """A feature of about this width; 0 stands for one that is never safe to leave to the nodes.

    `gaps` are terms that are the distance from the centre times a slope, each with that slope.
    """

    centre: Term
    width: Term = ZERO
    gaps: tuple[tuple[Term, Term], ...] = ()


def spikes(parts: list[Term], x: Unknown) -> list[Spike]:
    """Those of an integrand, from all its parts that hold x."""
    sums = [part for part in parts if isinstance(part, Sum)]
    added_up = bottom_up(sums, set(parts).__contains__)
    exponents = (part.args[0] for part in added_up if is_call(part, "exp", "weight"))
    found = [spike for exponent in exponents for spike in _of_exponent(exponent, x)]
    bowls = (base for part in parts for base in _divisors(part) if isinstance(base, Sum))
    found.extend(spike for bowl in dict.fromkeys(bowls) for spike in _of_bowl(bowl, x))
    return list(dict.fromkeys(found))


def _divisors(part: Term) -> list[Term]:
    if isinstance(part, Product):
        return [base for base, exponent in factors(part) if exponent < 0]
    return list(part.args) if is_call(part, "log") else []


def _of_exponent(exponent: Term, x: Unknown) -> Iterator[Spike]:
    """Where e to this power is highest, or where it passes 1 if it only rises or falls."""
    if straight := line(exponent, x):
        yield Spike(-straight[1] / straight[0], 1 / absolute(straight[0]))
        return
    bells = list(_squared(exponent, x))
    rate = None if any(bell.gaps for bell in bells) else slope(exponent, x)
    summits = rate and roots(rate, x)
    yield from (Spike(root.at) for root in summits) if summits else bells


def _squared(term: Term, x: Unknown) -> Iterator[Spike]:
    """The zeros of what is raised to an even power in the parts of a sum."""
    for part, _ in summands(term):
        for base, exponent in factors(part):
            if x not in base.unknowns or exponent < 0 or exponent % 2:
                continue
            if straight := line(base, x):
                gaps = () if base is x else ((base, straight[0]),)
                yield Spike(-straight[1] / straight[0], gaps=gaps)
            else:
                yield from (Spike(root.at) for root in roots(base, x) or ())


def _of_bowl(bowl: Sum, x: Unknown) -> Iterator[Spike]:
    """The bottom of a sum such as 1 + (x − 3)², by a power of which a heavy tail falls."""
    if bowl.is_steep or span(bowl)[0] < 0:
        return
    expanded = powers(bowl, x) or {}
    for spike in _squared(bowl, x):
        if max(expanded, default=0) != 2:
            yield spike
        else:
            width = power(at(bowl, x, spike.centre) / expanded[2], HALF)
            yield Spike(spike.centre, width, spike.gaps)
