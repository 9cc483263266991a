"""The order in which nodes enter the tables, chosen so that each can be summed out soon after."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from bayeswork.engine.story.breaks import Breaks
from bayeswork.engine.story.graph import Graph, Node
from bayeswork.engine.story.weights import State
from bayeswork.model.errors import BayesworkError


class Entry(NamedTuple):
    """One node's turn. `finished` are the inputs that nothing later reads."""

    number: int
    node: Node
    finished: frozenset[int]
    breaks: Breaks
    # No draw and no evidence depends on it, so only the question's own arithmetic does.
    is_final: bool


# What an entry gives in one case of its inputs: a value, the spread of a draw, or a weight.
Worker: TypeAlias = Callable[[Entry, tuple[State, ...]], State]


def plan(graph: Graph, outputs: Sequence[int]) -> list[Entry]:
    nodes = _needed(graph, outputs)
    readers: dict[int, list[int]] = {number: [] for number in nodes}
    for number, node in nodes.items():
        for source in node.term.inputs:
            readers[source].append(number)
    depth = _draws_below(nodes, readers)
    order = _depth_first(nodes, readers, depth)

    entries: list[Entry] = []
    read_later, feeds_more = set(outputs), set[int]()
    for number in reversed(order):
        node, breaks = nodes[number], graph.breaks.get(number)
        if number in graph.follows:
            earlier, passed_back = graph.follows[number]
            for source in earlier:
                graph.ask(source, passed_back(breaks))
        finished = frozenset(node.term.inputs) - read_later
        entries.append(Entry(number, node, finished, breaks, number not in feeds_more))
        read_later.update(finished)
        if node.role != "derive" or number in feeds_more:
            feeds_more.update(node.term.inputs)
    return entries[::-1]


def _needed(graph: Graph, outputs: Sequence[int]) -> dict[int, Node]:
    pending = [*outputs, *(number for number, node in graph.nodes.items() if node.role == "weigh")]
    needed: dict[int, Node] = {}
    while pending:
        number = pending.pop()
        if number not in needed:
            needed[number] = graph.nodes[number]
            pending.extend(needed[number].term.inputs)
    return needed


def _draws_below(nodes: dict[int, Node], readers: dict[int, list[int]]) -> dict[int, int]:
    """For each node, the most draws on one path down from it."""
    depth = dict.fromkeys(nodes, 0)
    unread = {number: len(readers[number]) for number in nodes}
    ready = [number for number in nodes if not unread[number]]
    for number in ready:
        below = depth[number] + (nodes[number].role == "draw")
        for source in nodes[number].term.inputs:
            depth[source] = max(depth[source], below)
            unread[source] -= 1
            if not unread[source]:
                ready.append(source)
    if len(ready) < len(nodes):
        mend = "a repeat may use only earlier ones, such as x[i - 1]"
        raise BayesworkError("model", "a repeat is defined in terms of itself", mend=mend)
    return depth


def _depth_first(
    nodes: dict[int, Node], readers: dict[int, list[int]], depth: dict[int, int]
) -> list[int]:
    """Whatever adds no rows goes first; then the draws that the newest node made possible."""
    missing = {number: len(node.term.inputs) for number, node in nodes.items()}
    free: list[int] = []
    draws: list[int] = []

    def admit(numbers: list[int]) -> None:
        numbers.sort(key=lambda n: (nodes[n].role != "weigh", nodes[n].stage, depth[n], n))
        for number in reversed(numbers):
            (draws if nodes[number].role == "draw" else free).append(number)

    admit([number for number in nodes if not missing[number]])
    order: list[int] = []
    while free or draws:
        order.append((free or draws).pop())
        for reader in readers[order[-1]]:
            missing[reader] -= 1
        admit([reader for reader in readers[order[-1]] if not missing[reader]])
    return order
