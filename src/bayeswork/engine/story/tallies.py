"""Aggregates as running tallies: a chain of small nodes, not one table with 2^n rows."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from bayeswork.engine.story.breaks import Breaks, while_counting
from bayeswork.engine.story.graph import Graph, Term, known
from bayeswork.engine.story.lumps import apply, definite
from bayeswork.engine.story.weights import State


@dataclass(frozen=True, slots=True)
class Tally:
    """How a running value starts and grows, and which of its values matter to a later one."""

    start: State
    add: Callable[[State, State], State]
    passed_back: Callable[[Breaks], Breaks] | None = None
    # Whether the same goes for the values that are added.
    reaches_values: bool = False


def _extreme(name: str) -> Tally:
    def add(so_far: State, value: State) -> State:
        return apply(name, (value if so_far is None else so_far, value))

    return Tally(None, add, lambda breaks: breaks)


def _plus(so_far: State, value: State) -> State:
    if type(so_far) is int and type(value) in (int, bool):
        return so_far + value
    return apply("+", (so_far, value))


TALLIES = {
    "sum": Tally(0, _plus),
    "count": Tally(0, _plus, while_counting),
    # A sum of counts.
    "total": Tally(0, _plus, while_counting, reaches_values=True),
    "min": _extreme("min"),
    "max": _extreme("max"),
    "distinct": Tally(frozenset(), lambda seen, value: seen | {definite(value)}),
}


def started(name: str) -> Term:
    return known(TALLIES[name].start)


def grown(graph: Graph, name: str, so_far: Term, value: Term) -> Term:
    """The tally after one more value."""
    tally = TALLIES[name]
    passed_back = tally.passed_back
    follows = [so_far.is_node, value.is_node and tally.reaches_values]
    if passed_back is None or not any(follows):
        term = graph.call(tally.add, so_far, value)
        return graph.add("derive", term) if term.inputs else term
    # What is asked of these is known only once all that reads the later tally is.
    terms = [
        Term(term.inputs, term.formula, frozenset()) if waits else term
        for term, waits in zip((so_far, value), follows, strict=True)
    ]
    later = graph.add("derive", graph.call(tally.add, *terms))
    graph.follows[later.node] = ([term.node for term in compress(terms, follows)], passed_back)
    return later
