"""Expressions as terms of a graph."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol, TypeAlias

from bayeswork.engine.story.budget import price_of, spend
from bayeswork.engine.story.graph import EACH, Graph, Sides, Term, failing, known, reading
from bayeswork.engine.story.lumps import apply, definite
from bayeswork.engine.story.weights import State
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Expr,
    Index,
    Item,
    Literal,
    Ref,
    item_at,
    parts,
    position,
)
from bayeswork.model.numbers import Number, Real, is_finite
from bayeswork.model.operations import ASSOCIATIVE, COMPARISONS

# The value of each running index; None for one that stands for each value in turn.
Indices: TypeAlias = Mapping[str, Number | None]

_PLACING = COMPARISONS | {"in", "between"}
_OPPOSING = COMPARISONS | {"+", "-"}
# A rounded result of one of these takes a series, which is so many times the work of a product.
_BY_SERIES, _SERIES_TERMS = {"^", "sqrt", "exp", "log"}, 8


class Variables(Protocol):
    def element(self, ref: Ref, index: int | None) -> Term: ...

    def chosen_element(self, ref: Ref, index: Term) -> Term: ...

    def aggregate(self, expr: Aggregate, indices: Indices) -> Term: ...


class Terms:
    """Lowers each expression once for each value of the indices that it uses."""

    def __init__(self, graph: Graph, variables: Variables) -> None:
        self.graph, self._variables = graph, variables
        # Keyed by identity, as hashing walks the whole expression. Holding it keeps its id unique.
        self._free: dict[int, tuple[Expr, tuple[str, ...]]] = {}
        self._lowered: dict[tuple[State, ...], Term] = {}

    def free_indices(self, expr: Expr) -> tuple[str, ...]:
        if id(expr) not in self._free:
            names = {name for part in parts(expr) for name in self.free_indices(part)}
            if isinstance(expr, Index):
                names.add(expr.name)
            elif isinstance(expr, Aggregate):
                names.discard(expr.index)
                names.update(self.free_indices(expr.first), self.free_indices(expr.last))
            self._free[id(expr)] = (expr, tuple(sorted(names)))
        return self._free[id(expr)][1]

    def of(self, expr: Expr, indices: Indices) -> Term:
        if isinstance(expr, Constant):
            return self.of(expr.definition, indices)
        key = (id(expr), *[indices[name] for name in self.free_indices(expr)])
        if key not in self._lowered:
            try:
                self._lowered[key] = self._lower(expr, indices)
            except BayesworkError as error:
                self._lowered[key] = failing(error)
        return self._lowered[key]

    def operand(self, expr: Expr, indices: Indices) -> Term:
        return self.graph.settle(self.of(expr, indices))

    def _lower(self, expr: Expr, indices: Indices) -> Term:
        match expr:
            case Apply():
                return self._applied(expr, indices)
            case Literal():
                return known(expr.value)
            case Ref(index=None):
                return self._variables.element(expr, None)
            case Ref(index=index) if index is not None:
                at = self.operand(index, indices)
                if at.inputs:
                    return self._variables.chosen_element(expr, at)
                return self._variables.element(expr, position(at.constant, expr))
            case Index():
                value = indices[expr.name]
                return reading(EACH) if value is None else known(value)
            case Item():
                return self._item(expr, indices)
            case Aggregate():
                return self._variables.aggregate(expr, indices)
        raise AssertionError(f"the engine was given a measure: {expr}")

    def _item(self, item: Item, indices: Indices) -> Term:
        at = self.operand(item.index, indices)
        if not at.inputs:
            return self.of(item_at(item, at.constant), indices)
        terms = {id(each): self.operand(each, indices) for each in item.items}
        return self.graph.join(
            [at, *terms.values()],
            lambda inputs: terms[id(item_at(item, definite(at.formula(inputs))))].formula(inputs),
        )

    def _applied(self, expr: Apply, indices: Indices) -> Term:
        name, graph = expr.operator, self.graph
        if name == "if":
            condition, then, otherwise = expr.operands
            test = self.operand(condition, indices)
            if not test.inputs:
                return self.of(then if test.constant else otherwise, indices)
            return graph.choose(test, self.operand(then, indices), self.operand(otherwise, indices))
        terms = [self.operand(operand, indices) for operand in expr.operands]
        inputs = {node for term in terms for node in term.inputs}
        if name in ASSOCIATIVE and len(inputs) > 2 and min(inputs) > 0:
            so_far = terms[0]
            for term in terms[1:]:
                so_far = graph.add("derive", self._operation(expr, (so_far, term)))
            return so_far
        if name in _PLACING and len(inputs) == 1 and (breaks := _breaks(terms)) is not None:
            return Term(tuple(inputs), self._operation(expr, terms).formula, breaks)
        return self._operation(expr, terms)

    def _operation(self, expr: Apply, terms: Sequence[Term]) -> Term:
        formulas = [term.formula for term in terms]
        if expr.operator in ("and", "or"):
            gather = all if expr.operator == "and" else any
            return self.graph.join(terms, lambda inputs: gather(read(inputs) for read in formulas))
        term = self.graph.join(terms, partial(_operated, expr, formulas))
        if expr.operator in _OPPOSING and len(terms) == len(term.inputs) == 2:
            sides = Sides(terms, 1 if expr.operator == "+" else -1, expr.operator in COMPARISONS)
            return term._replace(sides=sides) if all(len(t.inputs) == 1 for t in terms) else term
        return term


def _operated(expr: Apply, formulas: Sequence[Callable[..., State]], inputs: State) -> State:
    try:
        result = apply(expr.operator, [read(inputs) for read in formulas])
    except BayesworkError as error:
        raise error.at(expr.place) from None
    if price := price_of(result):
        by_series = expr.operator in _BY_SERIES and isinstance(result, Real)
        spend(price * _SERIES_TERMS if by_series else price)
    return result


def _breaks(terms: Sequence[Term]) -> frozenset[Number] | None:
    """The numbers with which a node itself is compared, if that is all these operands are."""
    if not all(term.is_node for term in terms if term.inputs):
        return None
    constants = [term.constant for term in terms if not term.inputs]
    if not constants or any(isinstance(constant, str | bool) for constant in constants):
        return None
    return frozenset(filter(is_finite, constants))
