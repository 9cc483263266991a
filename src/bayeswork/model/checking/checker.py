"""Checking one expression: each name is looked up, and each operand must be of the right kind."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TypeVar

from bayeswork.model.checking import arithmetic, calls, comparisons, measures, repeats, sorts
from bayeswork.model.checking.cells import label_for
from bayeswork.model.checking.depth import LONGEST_CHAIN
from bayeswork.model.checking.scope import (
    AS_EVENT,
    BUILT_IN,
    CHANCES_MEND,
    TRUTH_WORDS,
    Scope,
    listing,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    is_constant,
    kind_of,
    number,
)
from bayeswork.model.numbers import Number
from bayeswork.model.operations import COMPARISONS
from bayeswork.model.spelling import spell, spell_value, write
from bayeswork.model.syntax import Node, denied, function_name, refuse_comma_number
from bayeswork.model.values import Kind

_Arm = TypeVar("_Arm")

_BLOOD_GROUPS = ("O+", "A+", "B+", "AB+")
_MISPLACED = {
    "range": ("a range", "write x in 1..6, or choice(1..6)"),
    "list": ("a list", "give it a name first, or write choice(a, b) for a random pick"),
    "set": ("a set or distribution", 'write x in {a, b}, or give a distribution a name with "~"'),
    "pair": ('a pair with ":"', "pairs belong in {a: 0.3, b: 0.7}, weights and urn; 3:1 is 3/1"),
    "each": ('"each"', "it follows the bar in P(x | each y) and independent(A, B | each y)"),
    "for": ('"for"', "it belongs in weights(1/k for k in 1..9) and sum(x[i] for i in 1..9)"),
    "given": ('"|"', "it belongs in a question, such as P(A | B)"),
    "rows": ('"given"', 'write "x ~ given ...:"'),
    "within": ('"within"', "it follows a distribution; for an event write x in 1..6"),
    "replacement": ('"replacement"', "it follows urn(...) or choice(...)"),
}


class Checker:
    """A scope, and what surrounds the expression in hand."""

    def __init__(self, scope: Scope, evidence: Evidence | None = None) -> None:
        self.scope = scope
        # What a question here takes as known; None where no question can stand.
        self.evidence = evidence
        self.indices: frozenset[str] = frozenset()
        self.running: repeats.Running | None = None
        # How many times the loops around it work this expression out.
        self.turns = 1
        # The variables that are being defined, which only the formula of a density can use.
        self.drawn: tuple[Ref, ...] = ()
        # The comparison that was last entered, which a refusal can quote.
        self.comparison: Node | None = None
        # The unknowns of a density's formula, and the indices of a sum that is being written out.
        self._locals: dict[str, Expr] = {}

    def inside(self, running: "repeats.Running | None" = None, index: str = "") -> "Checker":
        """A checker for the body of a repeat, an aggregate or a `for`."""
        inner = copy(self)
        inner.running = running or self.running
        inner.indices = self.indices | {index} if index else self.indices
        return inner

    def in_density(self) -> "Checker":
        """A checker for a density's formula, which may write x for the value of X."""
        small = {ref.name.lower(): ref for ref in self.drawn}
        free = {name: ref for name, ref in small.items() if not self.is_taken(name)}
        return self.letting(free | {ref.name: ref for ref in self.drawn})

    def letting(self, names: Mapping[str, Expr]) -> "Checker":
        inner = copy(self)
        inner._locals = {**self._locals, **names}
        return inner

    def asking(self, evidence: Evidence) -> "Checker":
        """A checker for the inside of a question, which no running index reaches."""
        inner = Checker(self.scope, evidence)
        inner._locals, inner.turns = self._locals, self.turns
        return inner

    def knows(self, name: str) -> bool:
        return name in self.scope or self.is_local(name) or name in BUILT_IN

    def is_taken(self, name: str) -> bool:
        """Whether the word is a name anywhere in the problem, or a label."""
        return self.knows(name) or name in self.scope.places or name in self.scope.owners

    def is_local(self, name: str) -> bool:
        """Whether the name is a number that has its meaning only here."""
        return name in self.indices or name in self._locals

    def as_column(self, node: Node) -> Node:
        """A word that names nothing, spelt as the one column of a table that it can mean."""
        scope, word = self.scope, node.text
        if not scope.columns or node.form != "name" or self.knows(word) or word in scope.places:
            return node
        return node._replace(text=label_for(word, scope.columns) or word)

    def expr(self, node: Node) -> Expr:
        """An expression of any kind."""
        match node.form:
            case "number":
                return arithmetic.literal(node)
            case "label":
                return Literal(node.text)
            case "truth":
                return Literal(node.text == "true")
            case "name":
                return self._named(node)
            case "index" if self._is_question(node):
                return measures.measure(self, node._replace(text=function_name(node.text)))
            case "index":
                return repeats.indexed(self, node)
            case "and" | "or" | "not":
                return self._connected(node)
            case "comparison" | "in":
                return comparisons.compared(self, node)
            case "power" if node.parts[0].is_word("e") and not self.is_taken("e"):
                return Apply("exp", (self.number(node.parts[1]),), node.place)
            case "sum" | "product" | "neg" | "power":
                return arithmetic.operated(self, node)
            case "if":
                return self.value(node, sorts.common_kind(self, sorts.branches(node)))
            case "call" if node.text in calls.MEASURES:
                calls.refuse_product(self.scope, node)
                return measures.measure(self, node)
            case "call":
                return arithmetic.called(self, node)
        refuse_comma_number(node)
        what, mend = _MISPLACED[node.form]
        raise node.error("syntax", f"{what} cannot stand here", mend)

    def _is_question(self, node: Node) -> bool:
        """Whether an indexed name is a question in square brackets, such as `E[x]`."""
        is_free = self.evidence is not None and node.text not in self.scope
        return is_free and function_name(node.text) in ("P", "E", "Var", "SD")

    def _named(self, node: Node, advice: str = AS_EVENT) -> Expr:
        scope = self.scope
        name = node.text if node.text in scope.owners else self.as_column(node).text
        if self.is_local(name):
            return self._locals.get(name) or Index(name)
        variable = scope.variables.get(name)
        if variable and not variable.repeat:
            return scope.ref(variable, node)
        if variable or name in scope.lists:
            return repeats.element(self, node)
        if name in scope.constants:
            return scope.constants[name]
        if name in BUILT_IN and name not in scope.places:
            return BUILT_IN[name]
        if name in TRUTH_WORDS:
            return Literal(TRUTH_WORDS[name])
        if name in scope.decisions:
            raise scope.unknown(node)
        if not self.is_taken(name) and (other := denied(node)) and other.text in scope.variables:
            return self._denial(node, other)
        return scope.labelled_event(node, advice)

    def _denial(self, word: Node, event: Node) -> Expr:
        """`T-` or `non-smoker`, unless the problem gives such a word another sense."""
        if word.text.startswith("non-") and self.knows("non"):
            other, mend = "a difference", f"write non - {event.text}"
        elif event.text in _BLOOD_GROUPS and ("O+" in self.scope or "AB+" in self.scope):
            groups = ", ".join(f"{group}, {group[:-1]}-" for group in _BLOOD_GROUPS)
            other, mend = "a blood group", f'put "blood in {{{groups}}}" above'
        elif word.text.endswith("-") and (stem := word.text[:-1]) in self.scope.variables:
            other, mend = f"about {stem}", f"use only {stem} and not {stem}"
        else:
            return Apply("not", (self.event(event),), word.place)
        cause = f"{word.text} could be {other}, or the opposite of {event.text}"
        raise word.error("name", cause, f"{mend}, or write not {event.text}")

    def _connected(self, node: Node) -> Expr:
        events: list[Expr] = []
        for part in node.parts:
            events.append(self.event(part, events[-1] if events else None))
        return Apply(node.form, tuple(events), node.place)

    def event(self, node: Node, beside: Expr | None = None) -> Expr:
        """An expression that is true or false. `beside` is the event before it, if any."""
        if node.form == "if":
            return self.conditional(node, self.event)
        if node.form in ("name", "label") and not self.knows(node.text):
            comparisons.refuse_dangling(self, node, beside)
        expr = self.scope.labelled_event(node) if node.form == "label" else self.expr(node)
        if (event := self.as_event(expr)) is None:
            raise self.not_an_event(node, expr, beside)
        return event

    def as_event(self, expr: Expr) -> Expr | None:
        """The event that an expression is, or may stand as."""
        if kind_of(expr) == "truth":
            return expr
        yes = self.scope.state_for(expr, True)
        if yes is None or not isinstance(expr, Ref):
            return None
        return Apply("=", (expr, Literal(yes)), expr.place)

    def not_an_event(self, node: Node, expr: Expr, beside: Expr | None = None) -> BayesworkError:
        said = write(node)
        if kind_of(expr) == "label":
            mend = (
                f"compare it with one, as in {said} = {spell_value(self.scope.labels_of(expr)[0])}"
            )
            return node.error("model", f"{said} takes labels, and is not an event", mend)
        refuse_comma_number(node._replace(start=node.start - 2, end=node.start + 1))
        arithmetic.refuse_sum_of_events(self, node, expr)
        mend = f"compare it with something, as in {said} > 0"
        if isinstance(expr, Measure):
            mend = f"join events inside one question, as in P(not A or B), or write 1 - {said}"
        elif self.scope.holds_chances(expr):
            mend = CHANCES_MEND
        elif is_constant(expr):
            mend = "an event compares a variable with a value, as in die = 6"
            match beside:
                case Apply("!=", (subject, value)):
                    mend = f"for neither, write {spell(subject)} not in {{{spell(value)}, {said}}}"
                case Apply(sign, (subject, _)) if sign in COMPARISONS:
                    mend = f"write the comparison out again: {spell(subject)} {sign} {said}"
        return node.error("model", f"{said} is a number, not an event", mend)

    def number(self, node: Node) -> Expr:
        """An expression that is a number, or an event, which counts as 1 or 0."""
        if node.form == "if":
            return self.conditional(node, self.number)
        expr = self._number_named(node) if node.form == "name" else self.expr(node)
        if kind_of(expr) != "label":
            return expr
        if (event := self.as_event(expr)) is not None:
            return event
        column = self.scope.columns.get(expr.name) if isinstance(expr, Ref) else None
        if column and column.strays:
            cause = f"the column {spell(expr)} holds {listing(column.strays)} among its numbers"
            raise node.error("model", cause, "put a number in each such cell, or leave it empty")
        labels = listing(self.scope.labels_of(expr))
        what = "is a label" if node.form == "label" else f"takes labels ({labels})"
        cause = f"{write(node)} {what}, and a number is needed here"
        raise node.error("model", cause, "labels have no order or arithmetic; use numbers instead")

    def _number_named(self, node: Node) -> Expr:
        word = node.text
        is_new = not self.is_taken(word) and self.as_column(node) == node
        if is_new and word[1:] and all(map(self._is_number, word)):
            raise node.error("name", f'"{word}" is not defined', f"write {' * '.join(word)}")
        if self.evidence is not None:
            return self._named(node, f", or list its values, as in {write(node)} in 0..100")
        in_density = any(ref.name in self._locals for ref in self.drawn)
        return self._named(node, ", or leave it out if it only scales the density" * in_density)

    def _is_number(self, name: str) -> bool:
        found = self.scope.variables.get(name)
        return (
            self.is_local(name)
            or name in self.scope.constants
            or bool(found and found.kind == "number")
        )

    def value(self, node: Node, kind: Kind) -> Expr:
        """One of the values of something whose values are all of `kind`."""
        if node.form == "if":
            return self.conditional(node, lambda branch: self.value(branch, kind))
        return sorts.of_kind(self, node, kind)

    def constant(self, node: Node, what: str) -> Number:
        """The value of a number that must be known before anything is drawn."""
        expr = self.number(node)
        if not is_constant(expr):
            cause = f"{what} must be a constant, and {write(node)} is not"
            raise node.error("model", cause, 'use a number, or a name given one with "="')
        return number(expr)

    def conditional(self, node: Node, branch: Callable[[Node], Expr]) -> Expr:
        return self.chained(node, branch, lambda *parts: Apply("if", parts, node.place))

    def chained(
        self, node: Node, branch: Callable[[Node], _Arm], join: Callable[[Expr, _Arm, _Arm], _Arm]
    ) -> _Arm:
        """An `if` between expressions or between laws, as choices between two."""

        def nested(conditions: Sequence[Expr], arms: Sequence[_Arm]) -> _Arm:
            if not conditions:
                return arms[0]
            half = len(arms) // 2 if len(conditions) > LONGEST_CHAIN else 1
            test = Apply("or", tuple(conditions[:half]), node.place) if half > 1 else conditions[0]
            first = nested(conditions[: half - 1], arms[:half])
            return join(test, first, nested(conditions[half:], arms[half:]))

        *arms, last = node.parts
        conditions = [self.event(condition) for condition in arms[::2]]
        return nested(conditions, [branch(arm) for arm in (*arms[1::2], last)])
