"""Where an integrand jumps, bends or blows up, worked out from its formula."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from bayeswork.engine.continuous.functions import at, is_event
from bayeswork.engine.continuous.solving import is_polynomial, powers, roots, slope
from bayeswork.engine.continuous.spans import COMPARISONS, span
from bayeswork.engine.continuous.spikes import Spike, spikes, unsolved_bells
from bayeswork.engine.continuous.terms import (
    ONE,
    Call,
    Integral,
    Lookup,
    Product,
    Rational,
    Term,
    Total,
    Unknown,
    as_term,
    bottom_up,
    factors,
    is_call,
    product,
)

_MOST_CORNERS = 12
_COSTS = {"softplus": 12, "lgamma": 20, "normal_mass": 120} | dict.fromkeys(
    ["gamma_mass", "beta_mass", "student_mass", "uniform_sum"], 600
)


@dataclass(frozen=True, slots=True)
class Pole:
    """A polynomial of which the integrand takes a logarithm or a root, by its factors."""

    base: Term
    leading: Term
    roots: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    """An integral's range is cut at `cuts`, at narrow `spikes`, and where a search finds zeros.

    Those of `unsolved` are edges, and those of `bells` are spikes. Between two cuts `tests` holds
    throughout or nowhere, and `body` is smooth. It takes about `size` additions to evaluate. If one
    integral is a factor of it, that is `inner`, and the other factors are `beside`.
    """

    body: Term
    tests: Term
    cuts: tuple[Term, ...]
    unsolved: tuple[Term, ...]
    spikes: tuple[Spike, ...]
    bells: tuple[Term, ...]
    poles: tuple[Pole, ...]
    size: int
    inner: Integral | None
    beside: Term


@lru_cache(maxsize=512)
def depth(term: Term) -> int:
    """How many integrals are nested in a term."""
    parts = bottom_up([term], lambda _: True, lambda part: not isinstance(part, Integral))
    return max((1 + depth(part.args[0]) for part in parts if isinstance(part, Integral)), default=0)


@lru_cache(maxsize=512)
def layout(integral: Integral, nesting: int) -> Layout:
    x, (integrand,) = integral.over, integral.args
    tests = product(pair for pair in factors(integrand) if is_event(pair[0]))
    parts = _parts(integrand, x)
    cuts: list[Term] = []
    unsolved: list[Term] = []
    for edge in dict.fromkeys(edge for edge in _edges(parts) if x in edge.unknowns):
        if (found := roots(edge, x)) is None:
            unsolved.append(edge)
        cuts.extend(root.at for root in found or ())
    poles = (_pole(base, x) for base in dict.fromkeys(_singular(parts)))
    body = integrand / tests
    inner = next((base for base, k in factors(body) if isinstance(base, Integral) and k == 1), None)
    beside = body / inner if inner else body
    return Layout(
        body,
        tests,
        tuple(dict.fromkeys(cuts)),
        tuple(unsolved),
        spikes(integrand, x, nesting),
        tuple(unsolved_bells(parts, x, nesting)),
        tuple(filter(None, poles)),
        sum(map(_cost, parts)),
        inner if inner in parts and not depth(beside) else None,
        beside,
    )


def _cost(term: Term) -> int:
    if isinstance(term, Total):
        inside = bottom_up(term.args, lambda part: part.unknowns)
        return len(term.rows.times) * sum(map(_cost, inside))
    return _COSTS.get(term.name, 4) if isinstance(term, Call) else len(term.args)


def _parts(term: Term, x: Unknown) -> list[Term]:
    return bottom_up(
        [term], lambda part: x in part.unknowns, lambda part: not isinstance(part, Integral | Total)
    )


def _edges(parts: list[Term]) -> Iterator[Term]:
    """Terms at whose zeros one of these parts is not smooth."""
    yield from _singular(parts)
    for part in parts:
        if is_call(part, "abs", *COMPARISONS):
            yield from (base for base, _ in factors(part.args[0]))
        elif isinstance(part, Lookup) and part.keys and isinstance(part.args[0], Unknown):
            yield from (part.args[0] - key for key in (part.keys[0], part.keys[-1]))
        elif is_call(part, "max"):
            yield from (first - second for first, second in combinations(part.args, 2))
        elif isinstance(part, Integral):
            yield from _corners(part)


def _singular(parts: list[Term]) -> Iterator[Term]:
    for part in parts:
        bases = list(part.args) if is_call(part, "log") else []
        if isinstance(part, Product):
            bases = [base for base, k in factors(part) if k < 0 or not isinstance(k, int)]
        for base in bases:
            low, high = span(base)
            if not base.is_steep and low <= 0 <= high:
                yield base


@lru_cache(maxsize=512)
def _corners(integral: Integral) -> list[Term]:
    """Edges of an inner integral, as the outer ones see it: where two of its limits meet."""
    x, (integrand,) = integral.over, integral.args
    everything = bottom_up(
        [integrand], lambda part: part.unknowns, lambda part: not isinstance(part, Integral | Total)
    )
    edges = list(dict.fromkeys(_edges(everything)))
    corners = [edge for edge in edges if x not in edge.unknowns]
    if not x.is_discrete:
        limits = [root.at for edge in edges if x in edge.unknowns for root in roots(edge, x) or ()]
        ends = [as_term(end) for end in (x.low, x.high) if not isinstance(end, float)]
        pairs = combinations(dict.fromkeys([*ends, *limits[:_MOST_CORNERS]]), 2)
        corners.extend(first - second for first, second in pairs)
        for edge in (edge for edge in edges if x in edge.unknowns and roots(edge, x) is None):
            # Its zeros come and go at a limit, or in pairs where its slope is 0.
            rate = slope(edge, x)
            turns = [root.at for root in (roots(rate, x) if rate else None) or ()]
            corners.extend(at(edge, x, place) for place in (*ends, *turns))
        corners.extend(_singular(bottom_up(limits, lambda part: part.unknowns)))
    return corners


def _pole(base: Term, x: Unknown) -> Pole | None:
    expanded = powers(base, x) or {0: base}
    anywhere = x.ranged(-math.inf, math.inf)
    degree, found = max(expanded), roots(at(base, x, anywhere), anywhere) or []
    leading = expanded[degree]
    if not (is_polynomial(expanded) and isinstance(leading, Rational) and len(found) == degree > 0):
        return None
    # Where a parabola that opens downwards has no roots, it has no logarithm either.
    has_roots = leading.value < 0 or all(root.exists is ONE for root in found)
    return Pole(base, leading, tuple(root.at for root in found)) if has_roots else None
