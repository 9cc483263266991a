"""`sum`, `count` and the like, lowered to a plate's block where they can be and else to a chain."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from bayeswork.engine.story.graph import EACH, Term
from bayeswork.engine.story.indices import Horizon, check_chain, checked_index, last_of, reachable
from bayeswork.engine.story.lumps import UndecidedError, apply, definite
from bayeswork.engine.story.plates import Plate
from bayeswork.engine.story.shapes import is_count
from bayeswork.engine.story.tallies import grown, started
from bayeswork.engine.story.terms import Indices, Terms
from bayeswork.engine.story.weights import State
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Expr,
    Index,
    Ref,
    kind_of,
    negation,
    of_nothing,
    position,
    rewrite,
    walk,
    with_index,
)
from bayeswork.model.laws import Certain
from bayeswork.model.problem import Variable


class Aggregates:
    def __init__(
        self,
        terms: Terms,
        variables: Mapping[str, Variable],
        plate_of: Callable[[str], Plate | None],
        cut: int,
        horizon: Horizon,
    ) -> None:
        self._terms, self._graph, self._horizon = terms, terms.graph, horizon
        self._variables, self._plate_of, self._cut = variables, plate_of, cut
        self._chains: dict[tuple[State, ...], list[Term]] = {}

    def of(self, expr: Aggregate, indices: Indices) -> Term:
        graph = self._graph
        first, last = (self._terms.operand(end, indices) for end in (expr.first, expr.last))
        name, body = _tallied(expr)
        if first.inputs or last.inputs:
            tally = self._between(replace(expr, body=body), name, (first, last), indices)
        else:
            span = range(position(first.constant, expr), position(last.constant, expr) + 1)
            if len(span) > limits.REPEATS:
                cause = f"this gathers more than {limits.REPEATS:,} repeats"
                raise BayesworkError("limit", cause, expr.place, "use a shorter slice")
            tally = self._over(replace(expr, body=body), name, span, indices)
        if expr.name in ("any", "all"):
            comparison = ">" if expr.name == "any" else "="
            decided = graph.call(lambda count: apply(comparison, (count, 0)), tally)
            return decided._replace(breaks=frozenset({0})) if tally.is_node else decided
        if expr.name == "mean":
            return graph.call(partial(_mean, expr), tally, first, last)
        if expr.name in ("min", "max") and (first.inputs or last.inputs or not tally.inputs):
            return graph.call(partial(_present, expr), tally)
        return tally

    def _over(self, expr: Aggregate, name: str, span: range, indices: Indices) -> Term:
        outer = {i: indices[i] for i in self._terms.free_indices(expr.body) if i != expr.index}
        if None in outer.values():
            raise _too_tangled(expr)
        # The many running totals of a walk share one chain, where blocks would multiply.
        is_running = self._terms.free_indices(expr.last) and not self._terms.free_indices(
            expr.first
        )
        if len(span) > 1 and not is_running and (found := self._on_plate(expr)):
            plate, ref, body = found
            for end in (span[0], span[-1]):
                checked_index(self._variables[ref.name], ref, end)
            return plate.tally(name, span, self._terms.of(body, {**indices, expr.index: None}))
        check_chain(len(span), expr.place)
        span = self._horizon.first_of(span)
        if name == "sum" and is_count(expr.body, self._variables):
            name = "total"
        key = (name, expr.index, expr.body, span.start, *outer.values())
        chain = self._chains.setdefault(key, [started(name)])
        for at in span[len(chain) - 1 :]:
            value = self._terms.operand(expr.body, {**indices, expr.index: at})
            chain.append(grown(self._graph, name, chain[-1], value))
        return self._graph.call(len, chain[len(span)]) if name == "distinct" else chain[len(span)]

    def _on_plate(self, expr: Aggregate) -> tuple[Plate, Ref, Expr] | None:
        """The one plate that the body reads, and the body with the index standing for its value."""
        index, gathered = Index(expr.index), dict[str, Ref]()

        def as_value(part: Expr) -> Expr | None:
            if not isinstance(part, Ref) or part.index != index:
                return None
            variable = self._variables[part.name]
            if (
                isinstance(variable.law, Certain)
                and variable.repeat
                and self._covers(variable, expr)
            ):
                inlined = with_index(variable.law.value, variable.repeat.index, index)
                return rewrite(inlined, as_value)
            gathered[part.name] = part
            return Ref("", part.kind)

        body = rewrite(expr.body, as_value)
        plate = self._plate_of(next(iter(gathered))) if len(gathered) == 1 else None
        if plate is None or any(
            part == index or isinstance(part, Aggregate) for part in walk(body)
        ):
            return None
        # The block comes after all that its bodies read, so that must not depend on the block.
        order = list(self._variables)
        known_before = {"", *order[: order.index(plate.name) + 1]}
        if any(isinstance(part, Ref) and part.name not in known_before for part in walk(body)):
            return None
        placed = rewrite(body, lambda e: index if isinstance(e, Ref) and not e.name else None)
        return plate, gathered[plate.name], placed

    def _covers(self, variable: Variable, expr: Aggregate) -> bool:
        """Whether a derived repeat exists for the whole span, as its own definition is skipped."""
        repeat = variable.repeat
        if repeat is None or self._terms.free_indices(expr):
            return False
        first, last = (self._terms.of(end, {}) for end in (expr.first, expr.last))
        if first.inputs or last.inputs:
            return False
        return bool(repeat.first <= first.constant and last.constant <= last_of(repeat))

    def _between(
        self, expr: Aggregate, name: str, ends: tuple[Term, Term], indices: Indices
    ) -> Term:
        """A tally whose ends are random."""
        if any(EACH in end.inputs for end in ends):
            raise _too_tangled(expr)
        as_chain = partial(self._chain_between, expr, name, *ends, indices)
        found = name in ("sum", "count") and None not in indices.values() and self._on_plate(expr)
        if not found:
            return as_chain()
        plate, ref, body = found

        def size(first: State, last: State) -> int:
            span = range(position(definite(first), ref), position(definite(last), ref) + 1)
            for end in (*span[:1], *span[-1:]):
                checked_index(self._variables[ref.name], ref, end)
            return len(span)

        each = self._terms.of(body, {**indices, expr.index: None})
        return plate.sum_of_some(each, self._graph.settle(self._graph.call(size, *ends)), as_chain)

    def _chain_between(
        self, expr: Aggregate, name: str, first: Term, last: Term, indices: Indices
    ) -> Term:
        """Each repeat counts if it falls between the ends."""
        graph, tally = self._graph, started(name)
        span, check = self._reach(expr, first)

        def is_inside(at: int, low: State, high: State) -> bool:
            inside = apply("between", (at, low, high))
            if at == span.start and apply("<=", (low, high)):
                check(low)
                check(high)
            return bool(inside)

        for at in span:
            inside = graph.settle(graph.call(partial(is_inside, at), first, last))
            value = self._terms.operand(expr.body, {**indices, expr.index: at})
            more = graph.settle(grown(graph, name, tally._replace(is_node=False), value))
            tally = graph.add("derive", graph.choose(inside, more, tally))
        return graph.call(len, tally) if name == "distinct" else tally

    def _reach(self, expr: Aggregate, first: Term) -> tuple[range, Callable[[State], object]]:
        """The values that a running index may take at this cut, and a check on a random end."""
        for part in walk(expr.body):
            if isinstance(part, Ref) and part.index == Index(expr.index):
                return reachable(self._variables[part.name], part, self._cut)
        start = 0 if first.inputs else position(first.constant, expr)
        span = range(start, start + self._cut)

        def check(end: State) -> None:
            if position(definite(end), expr) >= span.stop:
                raise UndecidedError
            if end < start:
                cause = f"the range of this {expr.name} can start below 0"
                raise BayesworkError("unsupported", cause, expr.place, "shift its index")

        return span, check


def _tallied(expr: Aggregate) -> tuple[str, Expr]:
    if expr.name == "all":
        return "count", negation(expr.body)
    if expr.name in ("sum", "mean", "count", "any"):
        return "count" if kind_of(expr.body) == "truth" else "sum", expr.body
    return expr.name, expr.body


def _mean(expr: Aggregate, total: State, first: State, last: State) -> State:
    if apply("<", (last, first)):
        raise of_nothing(expr)
    return apply("/", (total, apply("+", (apply("-", (last, first)), 1))))


def _present(expr: Aggregate, extreme: State) -> State:
    if extreme is None:
        raise of_nothing(expr)
    return extreme


def _too_tangled(expr: Aggregate) -> BayesworkError:
    cause = f'{expr.name}(...) cannot use the index of a "for" whose range is random'
    return BayesworkError("unsupported", cause, expr.place, "give the range fixed ends")
