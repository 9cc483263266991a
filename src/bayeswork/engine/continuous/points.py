"""Equations on continuous quantities: each holds at a point mass, or else gives a density."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, is_stepped
from bayeswork.engine.continuous.kinks import first_kink, sides
from bayeswork.engine.continuous.searching import all_roots
from bayeswork.engine.continuous.solving import Root, line, roots, slope
from bayeswork.engine.continuous.spans import COMPARISONS
from bayeswork.engine.continuous.terms import (
    ZERO,
    Term,
    Unknown,
    as_term,
    by_age,
    holding,
    is_call,
)
from bayeswork.model.errors import BayesworkError

_MOST_WAYS = 3_000
_FEW_VALUES = 64


@dataclass(frozen=True, slots=True)
class Way:
    """One way for some equations to hold: these events, and smooth terms that are 0."""

    events: frozenset[Term] = frozenset()
    zeros: tuple[Term, ...] = ()


def ways_of(
    term: Term, unknowns: frozenset[Unknown], events: frozenset[Term] = frozenset()
) -> list[Way]:
    """The ways for a term to be 0, on each of its smooth pieces."""
    if is_stepped(term) or not term.unknowns & unknowns:
        holds = fn.equal(term, ZERO)
        return [] if holds is ZERO else [Way(events | {holds})]
    if fn.equal(term, ZERO) is ZERO:
        return []
    few = [x for x in term.unknowns & unknowns if x.count <= _FEW_VALUES]
    changes: list[tuple[Term, dict[Term, Term]]]
    crowded = [k for k in few if 2 ** _tests_of(k, term) > k.count]
    if not crowded and (kink := first_kink([term], unknowns)) is not None:
        changes = [(event, {kink: side}) for event, side in sides(kink)]
    elif few:
        k = min(crowded or few, key=by_age)
        changes = [(fn.equal(k, as_term(v)), {k: as_term(v)}) for v in k.listed()]
    else:
        return [Way(events, (term,))]
    return [
        way
        for event, change in changes
        if event is not ZERO and fn.negated(event) not in events
        for way in ways_of(fn.substituted([term], change)[0], unknowns, events | {event})
    ]


def _tests_of(k: Unknown, term: Term) -> int:
    """How many comparisons are of k alone. Each would double the pieces, and its values do not."""
    return sum(is_call(part, *COMPARISONS) and part.unknowns == {k} for part in holding(k, term))


class Equations:
    """Terms that are all 0. The order of a way for that is how many densities it holds."""

    def __init__(self, terms: Sequence[Term], unknowns: frozenset[Unknown]) -> None:
        self._ways = [ways_of(term, unknowns) for term in terms]
        fewest = [min((len(way.zeros) for way in ways), default=0) for ways in self._ways]
        most = sum(any(way.zeros for way in ways) for ways in self._ways)
        self._fewest, self.orders = fewest, range(sum(fewest), most + 1)

    def ways(self, order: int) -> list[Way]:
        found, still_to_come = [Way()], sum(self._fewest)
        for ways, fewest in zip(self._ways, self._fewest, strict=True):
            still_to_come -= fewest
            found = [
                Way(so_far.events | way.events, so_far.zeros + way.zeros)
                for so_far in found
                for way in ways
                if len(so_far.zeros + way.zeros) + still_to_come <= order
                and so_far.events.isdisjoint(map(fn.negated, way.events))
            ]
            if len(found) > _MOST_WAYS:
                cause = "there are too many ways for these exact readings to come about"
                mend = "draw the readings themselves, each given its cause, and observe those"
                raise BayesworkError("limit", cause, mend=mend)
        return [way for way in found if len(way.zeros) == order]


def solved(case: Case, way: Way) -> Iterator[Case]:
    """Cases that add up to the density, within a case, of each of a way's terms at 0."""
    pending = [(case.where(*way.events), list(way.zeros))]
    while pending:
        case, zeros = pending.pop()
        if not (case and zeros):
            yield case
            continue
        term, *others = zeros
        if not term.unknowns & case.unknowns:
            pending.append((case.where(fn.equal(term, ZERO)), others))
            continue
        x, found, rate = _easiest(term, case.unknowns)
        for root in found:
            steepness = fn.log(fn.absolute(fn.at(rate, x, root.at)))
            at_root = case.fixed(x, root.at).where(root.exists).times(Case(-steepness))
            pending.append((at_root, fn.substituted(others, {x: root.at})))


def _easiest(term: Term, unknowns: frozenset[Unknown]) -> tuple[Unknown, list[Root], Term]:
    """The unknown to solve for, its roots, and the term's slope in it."""

    def difficulty(x: Unknown) -> tuple[int, int]:
        straight = line(term, x)
        return (2 if straight is None else bool(straight[0].unknowns)), -x.rank

    candidates = sorted((x for x in term.unknowns & unknowns if not x.is_discrete), key=difficulty)
    for x in candidates:
        found, rate = roots(term, x), slope(term, x)
        if found is not None and rate is not None:
            return x, found, rate
    if len(term.unknowns) == len(candidates) == 1 and rate is not None:
        return x, all_roots(term, x), rate
    raise UnsolvedError


class UnsolvedError(BayesworkError):
    def __init__(self) -> None:
        cause = "this needs the density of a formula that cannot be solved for any of its unknowns"
        super().__init__(
            "unsupported", cause, mend="use a narrow range in place of the exact value"
        )
