"""Unknowns summed and integrated out one at a time, each around only the parts that hold it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from bayeswork.engine.continuous.cases import Case, is_stepped, sum_of
from bayeswork.engine.continuous.closed_forms import closed_form
from bayeswork.engine.continuous.edges import depth
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.spans import COMPARISONS, span
from bayeswork.engine.continuous.terms import (
    Call,
    Integral,
    Sum,
    Term,
    Unknown,
    as_term,
    by_rank,
    factors,
    holding,
    is_call,
    summands,
)
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

# Each unknown, and those with which it shares a part.
Graph: TypeAlias = dict[Unknown, set[Unknown]]

FEW_VALUES = 32
# Parts of formulas rewritten in summing out discrete unknowns.
_MOST_WORK = 300_000


def too_many_cases() -> BayesworkError:
    cause = "this falls into too many cases to integrate one by one"
    return BayesworkError("limit", cause, mend="ask about fewer repeats at a time")


def refuse_long_sums(case: Case) -> None:
    """Only of normals can a long sum be compared with something, by way of `sheared`."""
    for test in case.tests:
        if is_call(test, *COMPARISONS) and isinstance(total := test.args[0], Sum):
            hard = [part for part in total.args if _is_hard_to_add(part)]
            tied = case.unknowns & frozenset().union(*(part.unknowns for part in hard))
            if min(len(hard), len(tied)) > limits.SUMMED_UNKNOWNS:
                cause = f"the sum of these {len(hard):,} continuous quantities has no formula"
                mend = "ask for its mean and SD, which give the normal approximation"
                raise BayesworkError("unsupported", cause, mend=mend)


def _is_hard_to_add(part: Term) -> bool:
    """Whether it is no multiple of what may be a normal, and will not fall into discrete cases."""
    if is_stepped(part) or any(x.is_discrete for x in part.unknowns):
        return False
    return not all(
        isinstance(base, Unknown) and span(base) == (-math.inf, math.inf) and exponent == 1
        for base, exponent in factors(part)
        if base.unknowns
    )


def is_listed(x: Unknown) -> bool:
    """Whether a sum over it is written out term by term."""
    return x.values is not None or x.count <= FEW_VALUES


def graph_of(case: Case) -> Graph:
    graph: Graph = {x: set() for x in sorted(case.unknowns, key=by_rank, reverse=True)}
    parts = (part for part, _ in summands(case.log))
    for held in {part.unknowns for part in parts} | {p.parameters for p in _outside_log(case)}:
        for x in held & case.unknowns:
            graph[x] |= (held & case.unknowns) - {x}
    return graph


def _outside_log(case: Case) -> Iterator[Case]:
    return Case(factor=case.factor, tests=case.tests).parts()


def is_harmless(graph: Graph, x: Unknown) -> bool:
    """Whether taking x out ties together no unknowns that could have been kept apart."""
    near = graph[x]
    return len(near) <= 2 or all(near - graph[y] <= {y} for y in near)


def _cheapest(graph: Graph, among: Iterable[Unknown]) -> Unknown:
    return min(among, key=lambda x: (x.is_discrete and not is_listed(x), len(graph[x])))


def _remove(graph: Graph, x: Unknown) -> None:
    for y in (near := graph.pop(x)):
        graph[y] = (graph[y] | near) - {x, y}


def is_too_tangled(graph: Graph) -> bool:
    graph, below = dict(graph), dict.fromkeys(graph, 0)
    while graph:
        x = _cheapest(graph, graph)
        deep = below[x] + (not is_listed(x))
        if deep > limits.NESTED_UNKNOWNS:
            return True
        below.update({y: max(below[y], deep) for y in graph[x]})
        _remove(graph, x)
    return False


def summed_locally(case: Case) -> Case | None:
    """The case with discrete unknowns summed out, but for one that many of the others share."""
    graph, parts = graph_of(case), dict(enumerate(case.parts()))
    holders: dict[Unknown, set[int]] = defaultdict(set)
    for place, part in parts.items():
        for x in part.parameters:
            holders[x].add(place)
    left, made = dict.fromkeys(filter(is_listed, graph)), len(parts)
    if math.prod(x.count for x in left) <= FEW_VALUES:
        return None
    work: float = 0
    # The last is left, as each of its cases may then have a formula.
    while len(left) > 1:
        x = min(left, key=lambda each: len(graph[each]))
        held = [parts.pop(place) for place in sorted(holders[x]) if place in parts]
        together = Case().times(*held)
        if (work := work + x.count * len(holding(x, *together.terms))) > _MOST_WORK:
            raise too_many_cases()
        parts[made] = total = _summed(together, x)
        for y in total.parameters:
            holders[y].add(made)
        made += 1
        del left[x]
        _remove(graph, x)
    if len(graph) == len(case.unknowns):
        return None
    return Case(unknowns=frozenset(graph)).times(*parts.values())


def _summed(case: Case, x: Unknown) -> Case:
    cases = [each for value in x.listed() if (each := case.changed({x: as_term(value)}))]
    return cases[0] if len(cases) == 1 else sum_of(list(map(spelt_out, cases)))


def spelt_out(case: Case) -> Case:
    """The case with the formula of each count's chance in the place of its family's name."""
    named = (part for part, _ in summands(case.log) if isinstance(part, Call))
    changes: dict[Term, Term] = {
        law: FAMILIES[law.name].log_density(*law.args) for law in named if law.name in FAMILIES
    }
    return case.changed(changes) if changes else case


def nested(case: Case, closed_forms: bool) -> Case:
    """The case with no unknowns left, and nested integrals in its factor for floats to do."""
    names = sorted({x.name.partition("[")[0] for x in case.unknowns if not is_listed(x)})
    is_alone = len(case.unknowns) == 1 and not case.parameters
    while case and case.unknowns:
        graph = graph_of(case)
        found = _with_tails(case, graph) if closed_forms and not is_alone else None
        if found is None and (spelt := spelt_out(case)) is not case:
            found = spelt
        if found is None:
            x = _cheapest(graph, graph)
            inside, rest = case.around(x)
            total = (
                _summed(inside, x)
                if is_listed(x)
                else Case(factor=Integral((inside.integrand,), x))
            )
            found = rest.times(total)
        case = found
    if depth(case.factor) > limits.NESTED_UNKNOWNS:
        cause = (
            f"this ties together more than {limits.NESTED_UNKNOWNS} continuous unknowns "
            f"that have no closed form, among {', '.join(names)}"
        )
        mend = (
            "fix one of them at a value, give it a few values with choice, or use a conjugate prior"
        )
        raise BayesworkError("unsupported", cause, mend=mend)
    return case


def _with_tails(case: Case, graph: Graph) -> Case | None:
    for x in sorted(graph, key=lambda x: len(graph[x])):
        inside, rest = case.around(x)
        if is_harmless(graph, x) and inside.parameters:
            found = closed_form(inside, x, with_tails=True)
            if found is not None:
                return rest.times(found)
    return None
