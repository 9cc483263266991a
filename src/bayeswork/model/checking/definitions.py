"""Checking the statements that define a name: `~`, `=` and `decide`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from bayeswork.model.checking import laws, repeat_definitions, repeats, sorts, spans
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.depth import Bulk, bulk_of
from bayeswork.model.checking.draws import look_over, refuse_unknown
from bayeswork.model.checking.measures import option_name
from bayeswork.model.checking.scope import NamedList, Scope
from bayeswork.model.expressions import (
    Aggregate,
    Constant,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    evaluate,
    kind_of,
    names_in,
    rewrite,
    walk,
)
from bayeswork.model.laws import Certain, FromBase
from bayeswork.model.problem import Decision, Variable
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node, Statement


class Definer:
    """Adds each definition to the scope, with `overrides` in place of the constants so named."""

    def __init__(self, scope: Scope, overrides: Mapping[str, Literal]) -> None:
        self._scope = scope
        self._overrides = overrides
        self._values: dict[str, Literal] = {}
        self._bulks: dict[str, Bulk] = {}

    def define(self, checker: Checker, statement: Statement) -> None:
        *targets, right = statement.parts
        if len(targets) > 1 and (right.form, right.text) == ("call", "density"):
            _add_joint(checker, targets, right)
        elif len(targets) > 1 and repeat_definitions.are_dealt(targets, right):
            self._deal(checker, targets, right)
        elif statement.keyword == "~" or laws.is_law(right):
            refuse_unknown(checker, targets, right)
            for target in targets:
                self._scope.add(_variable(checker, target, right))
            if statement.keyword == "~":
                look_over(checker, self._scope.variables[targets[0].text], targets, right)
        elif len(targets) > 1:
            raise targets[1].error("syntax", '"=" defines one name', "give each its own line")
        elif targets[0].form == "index":
            self._scope.add(_variable(checker, targets[0], right))
        elif right.form in ("list", "set"):
            self._scope.lists[targets[0].text] = _list(checker, right)
        else:
            self._name(checker, targets[0], right)

    def _deal(self, checker: Checker, targets: Sequence[Node], right: Node) -> None:
        """`a, b ~ urn(...) without replacement`, as names for the repeats of one variable."""
        scope = self._scope
        names = (f"draw{number if number > 1 else ''}" for number in count(1))
        free = next(n for n in names if not (n in scope or n in scope.places or n in scope.owners))
        draws = targets[0]._replace(text=free)
        scope.add(_variable(checker, repeats.nth(draws, len(targets)), right))
        for turn, target in enumerate(targets, 1):
            self._name(checker, target, repeats.nth(draws, turn))

    def _name(self, checker: Checker, target: Node, right: Node) -> None:
        name, expr = target.text, checker.expr(right)
        if not names_in(expr):
            definition = self._kept(target, self._overrides.get(name, expr))
            self._scope.constants[name] = Constant(name, definition)
        elif name in self._scope.answers:
            mend = "put the number in its place, or use it inside a question"
            raise right.error("model", "a variable cannot be made from an answer", mend)
        else:
            kind, labels = kind_of(expr), self._scope.labels_of(expr)
            self._scope.add(Variable(name, kind, Certain(expr), labels, place=target.place))

    def _kept(self, target: Node, expr: Expr) -> Expr:
        """A constant's definition, or only its value if it is a loop or ends a very long chain."""
        name, bulk = target.text, bulk_of(expr, self._bulks)
        filled = rewrite(expr, self._value_of)
        if not any(isinstance(part, Measure) for part in walk(filled)):
            self._values[name] = Literal(evaluate(filled))
            if bulk.is_unwieldy or any(isinstance(part, Aggregate) for part in walk(filled)):
                expr, bulk = self._values[name], Bulk(1, 1)
        elif bulk.is_unwieldy:
            cause = "this is built on too many other answers"
            raise target.error("limit", cause, "put in the number for one of them")
        self._bulks[name] = bulk
        return expr

    def _value_of(self, part: Expr) -> Expr | None:
        return self._values.get(part.name, part) if isinstance(part, Constant) else None


def _list(checker: Checker, node: Node) -> NamedList:
    nodes = list(spans.spread(checker, node.parts))
    if not nodes:
        raise node.error("model", "this list is empty", "write it like [0.5, 1, 2]")
    kind = sorts.common_kind(checker, (branch for item in nodes for branch in sorts.branches(item)))
    items = tuple(checker.value(item, kind) for item in nodes)
    for at, item in enumerate(items):
        if isinstance(item, Literal) and isinstance(item.value, str):
            nodes[at] = nodes[at]._replace(form="label", parts=(), text=item.value)
    return NamedList(items, tuple(nodes))


def _variable(checker: Checker, target: Node, right: Node) -> Variable:
    name, repeat = target.text, None
    if target.form == "index":
        repeat, checker = repeat_definitions.repeat_of(checker, target)
    if right.form == "name" and not checker.knows(checker.as_column(right).text):
        raise checker.scope.unknown(right)
    checker.drawn = (Ref(name, "number", Index(repeat.index) if repeat else None),)
    fresh = [
        node for node in _outcomes(checker, right) if (node.form, node.text) != ("index", name)
    ]
    kind = sorts.common_kind(checker, fresh)
    labels = laws.labels_in(checker, fresh) if kind == "label" else ()
    variable = Variable(name, kind, FromBase(), labels, repeat, target.place)
    if repeat is None:
        repeat_definitions.refuse_replacement(target, right)
        return replace(variable, law=laws.law(checker, right, kind))
    # In scope already, so that each repeat can use those before it.
    checker.scope.add(variable)
    law = laws.law(checker, right, kind)
    repeat_definitions.refuse_circle(name, repeat, law)
    repeat = replace(repeat, replacement=repeat_definitions.replacement(target, right))
    return replace(variable, law=law, repeat=repeat)


def _outcomes(checker: Checker, law: Node) -> list[Node]:
    """The values written in a law, with each plain one only once."""
    written: dict[object, Node] = {}
    for node in laws.outcomes(checker, law):
        if node.form == "range":
            spans.refuse_ragged(node)
        elif node.form == "sum":
            spans.refuse_dash(node)
        written.setdefault(id(node) if node.parts else (node.form, node.text), node)
    return list(written.values())


def _add_joint(checker: Checker, targets: Sequence[Node], density: Node) -> None:
    for target in targets:
        if target.form == "index":
            mend = "give each pair names of its own"
            raise target.error("unsupported", "a joint density cannot be repeated", mend)
    checker.drawn = tuple(Ref(target.text, "number") for target in targets)
    law = laws.law(checker, density, "number")
    for target in targets:
        checker.scope.add(Variable(target.text, "number", law, place=target.place))


def decide(checker: Checker, statement: Statement) -> None:
    name, by, rows = statement.parts
    options: dict[str, Expr] = {}
    for row in rows.parts[1:]:
        keys, worth = row.parts
        if len(keys.parts) != 1:
            raise keys.error("syntax", "each row here is one option", 'write it like "treat: 80"')
        if (option := option_name(keys.parts[0])) in options:
            cause = f"the option {write(keys)} is listed twice"
            raise keys.error("model", cause, "list it once, or correct one of them")
        options[option] = checker.number(worth)
    if not options:
        raise name.error("model", "this decision has no options", "list them")
    decision = Decision(name.text, "loss" if by.text == "loss" else "utility", (*options.items(),))
    checker.scope.decisions[name.text] = replace(decision, place=statement.place)
