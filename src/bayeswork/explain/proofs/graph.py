"""A story as a graph of single draws, and what is left of it once some values are known."""

from collections.abc import Iterable
from dataclasses import replace

from bayeswork.answers.solver import Solver
from bayeswork.explain.proofs.world import Events, OutOfReach
from bayeswork.explain.terms import literal, opposite
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import (
    FALSE,
    TRUE,
    Aggregate,
    Apply,
    Constant,
    Expr,
    Item,
    Literal,
    Measure,
    Ref,
    conjunction,
    conjuncts,
    evaluate,
    is_constant,
    item_at,
    parts,
    position,
    with_index,
)
from bayeswork.model.laws import Branch, Certain, FromBase, Law, Rows, expressions_in, is_derived
from bayeswork.model.operations import TRUTH_VALUED, as_number
from bayeswork.model.values import Value

_MOST_DRAWS = 120
# Definitions inside definitions, as along a recurrence, would otherwise outgrow Python's stack.
_DEEPEST = 100
_BASE = Ref("", "label")


class Known(dict[Expr, Value]):
    """The values of some draws or aggregates, and what expressions have come to with them."""

    def __init__(self, values: Iterable[tuple[Expr, Value]] = ()) -> None:
        super().__init__(values)
        self.settled: dict[Expr, Expr] = {}
        self.laws: dict[Ref, tuple[Law, tuple[Expr, ...]]] = {}


class Graph:
    """Each node is a `Ref` to one draw.

    Draws from one urn without replacement, and the variables of the base, depend on each other in
    no order. Each such group shares a hidden parent, its `source`.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.nothing = Known()
        self.effort = self._depth = 0
        self._elements: dict[Aggregate, list[Expr]] = {}
        self._variables = solver.problem.variables
        self._order = {name: place for place, name in enumerate(self._variables)}
        self._nodes: dict[Expr, tuple[Ref, ...]] = {}
        self._parents: dict[Ref, tuple[Ref, ...]] = {}
        self._derived = {name for name, v in self._variables.items() if is_derived(v.law)}

    def is_derived(self, node: Ref) -> bool:
        return node.name in self._derived

    def is_hidden(self, node: Ref) -> bool:
        return node.name not in self._variables

    def source(self, node: Ref) -> Ref | None:
        variable = self._variables[node.name]
        if isinstance(variable.law, FromBase):
            return _BASE
        if variable.repeat and variable.repeat.replacement == "without":
            return Ref(f"\0{node.name}", "label")
        return None

    def turn(self, node: Ref) -> tuple[int, int]:
        """When a draw is made. A draw's parents come before it, unless they are later repeats."""
        return self._order[node.name], 0 if node.index is None else _whole(node.index)

    def nodes(self, *exprs: Expr) -> tuple[Ref, ...]:
        """The draws that these expressions mention."""
        for expr in exprs:
            if expr not in self._nodes:
                self._nodes[expr] = self._mentioned(expr)
        if len(exprs) == 1:
            return self._nodes[exprs[0]]
        return tuple(dict.fromkeys(node for expr in exprs for node in self._nodes[expr]))

    def _mentioned(self, expr: Expr) -> tuple[Ref, ...]:
        match expr:
            case Ref(index=None):
                return (expr,)
            case Ref(index=index) if index is not None:
                return (Ref(expr.name, expr.kind, Literal(_whole(index))),)
            case Aggregate():
                return self.nodes(*self.elements(expr))
        return self.nodes(*parts(expr))

    def elements(self, gathered: Aggregate) -> list[Expr]:
        span = range(_whole(gathered.first), _whole(gathered.last) + 1)
        if len(span) > _MOST_DRAWS:
            raise OutOfReach
        if gathered not in self._elements:
            bodies = (with_index(gathered.body, gathered.index, Literal(index)) for index in span)
            self._elements[gathered] = [self.settled(body) for body in bodies]
        return self._elements[gathered]

    def parents(self, node: Ref) -> tuple[Ref, ...]:
        if self.is_hidden(node):
            return ()
        if node not in self._parents:
            source = self.source(node)
            self._parents[node] = (
                *self.nodes(*self.inputs(node, self.nothing)),
                *([source] if source else []),
            )
        return self._parents[node]

    def ancestry(self, nodes: Iterable[Ref], known: Known | None = None) -> list[Ref]:
        """The nodes and all that they depend on, short of those that are known."""
        found = [node for node in nodes if not known or node not in known]
        seen = set(found)
        for node in found:
            fresh = [p for p in self.parents(node) if p not in seen and not (known and p in known)]
            seen.update(fresh)
            found.extend(fresh)
            if len(found) > 2 * _MOST_DRAWS:
                raise OutOfReach
        self.effort += len(found) // 2
        return found

    def law(self, node: Ref, known: Known) -> Law:
        """A draw's law, narrowed to one branch or row as far as the known values allow."""
        return self._narrowed(node, known)[0]

    def inputs(self, node: Ref, known: Known) -> tuple[Expr, ...]:
        """The expressions in a draw's law, with the known values put in."""
        return self._narrowed(node, known)[1]

    def _narrowed(self, node: Ref, known: Known) -> tuple[Law, tuple[Expr, ...]]:
        if node not in known.laws:
            law = self._branch(node, known)
            known.laws[node] = (
                law,
                tuple(self.within(node, expr, known) for expr in expressions_in(law)),
            )
        return known.laws[node]

    def _branch(self, node: Ref, known: Known) -> Law:
        law = self._variables[node.name].law
        while isinstance(law, Branch | Rows):
            selectors = (law.condition,) if isinstance(law, Branch) else law.subjects
            settled = [self.within(node, selector, known) for selector in selectors]
            if not all(map(is_constant, settled)):
                break
            case = tuple(map(evaluate, settled))
            if isinstance(law, Branch):
                law = law.then if case[0] else law.otherwise
            elif (row := law.law_for(case)) is not None:
                law = row
            else:
                raise OutOfReach
        return law

    def within(self, node: Ref, expr: Expr, known: Known) -> Expr:
        """An expression of a draw's law, with its index and the known values put in."""
        if isinstance(expr, Literal):
            return expr
        repeat = self._variables[node.name].repeat
        if repeat and node.index is not None:
            expr = with_index(expr, repeat.index, Literal(_whole(node.index)))
        return self.settled(expr, known)

    def formula(self, node: Ref, known: Known) -> Expr | None:
        """What a draw equals, if it has no chance of its own."""
        law = self.law(node, known)
        return self.within(node, law.value, known) if isinstance(law, Certain) else None

    def settled(self, expr: Expr, known: Known | None = None) -> Expr:
        """The expression with known values put in and its logic, but not its sums, worked out."""
        if isinstance(expr, Literal):
            return expr
        known = self.nothing if known is None else known
        if (found := known.settled.get(expr)) is None:
            if self._depth >= _DEEPEST:
                raise OutOfReach
            self.effort, self._depth = self.effort + 1, self._depth + 1
            try:
                found = known.settled[expr] = self._settled(expr, known)
            finally:
                self._depth -= 1
        return found

    def _settled(self, expr: Expr, known: Known) -> Expr:
        match expr:
            case Ref():
                return self._settled_draw(expr, known)
            case Apply():
                return self._settled_operation(expr, known)
            case Aggregate():
                return self._settled_aggregate(expr, known)
            case Measure():
                return self._answer(expr)
            case Constant():
                return self.settled(expr.definition, known)
            case Item() if is_constant(index := self.settled(expr.index, known)):
                return self.settled(item_at(expr, evaluate(index)), known)
        return expr

    def _answer(self, measure: Measure) -> Expr:
        value = self._solver.value(measure)
        if isinstance(value, Bounds):
            raise OutOfReach
        return Literal(value)

    def _settled_draw(self, draw: Ref, known: Known) -> Expr:
        node = self.nodes(draw)[0]
        if node in known:
            return literal(known[node])
        if known and self.is_derived(node):
            formula = self.formula(node, known)
            if formula is not None and is_constant(formula):
                return formula if isinstance(formula, Literal) else literal(evaluate(formula))
        return node

    def _settled_aggregate(self, gathered: Aggregate, known: Known) -> Expr:
        ends = (
            Literal(_whole(self.settled(end, known))) for end in (gathered.first, gathered.last)
        )
        gathered = replace(gathered, first=next(ends), last=next(ends))
        if gathered in known:
            return literal(known[gathered])
        if known and (other := self.counterpart(gathered)) and other in known:
            return literal(len(self.elements(gathered)) - as_number(known[other]))
        if not known or not any(self.is_derived(n) or n in known for n in self.nodes(gathered)):
            return gathered
        elements = [self.settled(element, known) for element in self.elements(gathered)]
        if gathered.name in ("any", "all") and Literal(gathered.name == "any") in elements:
            return Literal(gathered.name == "any")
        if not all(map(is_constant, elements)):
            return gathered
        return literal(evaluate(gathered, look_up=lambda node: evaluate(self.settled(node, known))))

    def counterpart(self, count: Aggregate) -> Aggregate | None:
        """The count of a variable's other label, if this counts one of two."""
        match count:
            case Aggregate("count", body=Apply("=", (Ref() as draw, Literal(label)))):
                labels = self._variables[draw.name].values
                if len(labels) == 2 and label in labels:
                    other = Literal(labels[labels[0] == label])
                    return replace(count, body=Apply("=", (draw, other)))
        return None

    def _settled_operation(self, operation: Apply, known: Known) -> Expr:
        if operation.operator == "if":
            condition, then, otherwise = operation.operands
            if isinstance(test := self.settled(condition, known), Literal):
                return self.settled(then if test.value else otherwise, known)
        operands = tuple(self.settled(operand, known) for operand in operation.operands)
        if operation.operator in ("and", "or"):
            decisive, idle = (FALSE, TRUE) if operation.operator == "and" else (TRUE, FALSE)
            operands = tuple(operand for operand in operands if operand != idle)
            if decisive in operands or len(operands) < 2:
                return decisive if decisive in operands else next(iter(operands), idle)
        result = Apply(operation.operator, operands)
        if operation.operator in TRUTH_VALUED and is_constant(result):
            return Literal(evaluate(result))
        return result

    def spread(self, events: Iterable[Expr]) -> Events:
        """The events, with each that speaks of every repeat taken apart into one a repeat."""
        return conjuncts(*(self._spread(event) for event in events))

    def _spread(self, event: Expr) -> Expr:
        match event:
            case Aggregate(name="all"):
                return conjunction(*self.elements(event))
            case Apply("not", (Aggregate(name="any") | Apply("or") as inner,)):
                return self._spread(opposite(inner))
            case Apply(
                "<" | "<=" as sign, (Aggregate("max") | Apply("max") as many, limit)
            ) | Apply(">" | ">=" as sign, (Aggregate("min") | Apply("min") as many, limit)):
                each = self.elements(many) if isinstance(many, Aggregate) else parts(many)
                return conjunction(*(Apply(sign, (one, limit)) for one in each))
            case Apply("=", (Aggregate("count") as count, Literal(value))):
                trials = self.elements(count)
                if value in (0, len(trials)):
                    return conjunction(*(trials if value else map(opposite, trials)))
        return event

    def pinned(self, event: Expr) -> tuple[Expr, Value] | None:
        """The draw or aggregate whose value an event gives, and that value."""
        match self.settled(event):
            case Ref() as node:
                return node, True
            case Apply("not", (Ref() as node,)):
                return node, False
            case Apply("=", (Ref() | Aggregate() as subject, value)) if is_constant(value):
                return subject, evaluate(value)
            case Apply("!=", (Ref() as node, Literal(value))):
                labels = self._variables[node.name].values
                if len(labels) == 2 and value in labels:
                    return node, labels[labels[0] == value]
        return None


def _whole(index: Expr) -> int:
    if not is_constant(index):
        raise OutOfReach
    return position(evaluate(index), index)
