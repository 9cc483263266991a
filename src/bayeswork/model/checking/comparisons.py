"""Checking comparisons, where a word is read as a label of what it is compared with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bayeswork.model.checking import repeats, spans
from bayeswork.model.checking.amounts import is_gap, numbers_in
from bayeswork.model.checking.cells import label_for, typed_label
from bayeswork.model.checking.scope import CHANCES_MEND, TRUTH_WORDS, closest, suggestion
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    FALSE,
    Apply,
    Expr,
    Literal,
    Ref,
    evaluate,
    is_constant,
    kind_of,
    negation,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.spelling import spell, spell_value, write
from bayeswork.model.syntax import LEAVES, Node, Statement, chain
from bayeswork.model.values import BLANK, Value, value_text

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker

_BLANK = Literal(BLANK)


def compared(checker: "Checker", node: Node) -> Expr:
    checker.comparison = node
    if node.form == "in":
        return _member(checker, node)
    operands, signs = node.parts[::2], node.parts[1::2]
    if all(sign.form not in ("=", "!=") for sign in signs):
        numbers = [checker.number(operand) for operand in operands]
        if len({sign.form[0] for sign in signs}) > 1 and sum(map(is_constant, numbers)) > 1:
            mend = 'point them one way, as in 2 < x < 5, or join two comparisons with "and" or "or"'
            raise node.error("syntax", "the signs of this chain point both ways", mend)
        pairs = zip(signs, numbers, numbers[1:], strict=False)
        events: list[Expr] = [Apply(sign.form, tuple(pair), node.place) for sign, *pair in pairs]
    else:
        links = zip(operands, signs, operands[1:], strict=False)
        events = [_link(checker, node, left, sign.form, right) for left, sign, right in links]
    return events[0] if len(events) == 1 else Apply("and", tuple(events), node.place)


def _link(checker: "Checker", node: Node, left: Node, sign: str, right: Node) -> Expr:
    if sign not in ("=", "!="):
        return Apply(sign, (checker.number(left), checker.number(right)), node.place)
    if repeats.is_whole(checker, left) and (items := listed(checker, right)) is not None:
        event: Expr = Apply("and", tuple(_in_turn(checker, left, items)), node.place)
        return event if sign == "=" else negation(event)
    if (right.text, left.text) not in checker.scope.labelled:
        left = checker.as_column(left)
    if not checker.knows(left.text):
        right = checker.as_column(right)
    swapped = _is_value(checker, left, right) and not _is_value(checker, right, left)
    if swapped:
        left, right = right, left
    subject = checker.expr(left)
    other = against(checker, right, subject)
    if kind_of(subject) == "label" != kind_of(other):
        subject = checker.event(left)
    if other == _BLANK and kind_of(subject) == "number":
        event = Apply("blank", (subject,), node.place)
        return event if sign == "=" else negation(event)
    return Apply(sign, (subject, other), node.place)


def refuse_undeclared(checker: "Checker", facts: Sequence[Statement]) -> None:
    """Refuse the fact `P(test = positive) = 0.9` where nothing says what else test can be."""
    calls = (node for fact in facts for node in fact.parts[0].walk() if node.form == "call")
    events = (node for call in calls if call.text in ("P", "n", "odds") for node in call.walk())
    tests = [node.parts for node in events if _tests_new_name(checker, node)]
    if tests and not closest((name := tests[0][0]).text, checker.scope.variables):
        values = dict.fromkeys(write(value) for left, _, value in tests if left.text == name.text)
        listed = ", ".join(values) + ", ..." * (len(values) == 1)
        mend = f"list all of its values above: {write(name)} in {{{listed}}}"
        raise name.error("name", f'"{name.text}" is not declared', mend)


def _tests_new_name(checker: "Checker", node: Node) -> bool:
    match node:
        case Node("comparison", (Node("name") as name, Node("=" | "!="), Node(_, ()) as value)):
            return not (checker.is_taken(name.text) or checker.knows(value.text))
    return False


def _is_value(checker: "Checker", node: Node, other: Node) -> bool:
    """Whether `node` is to be read in the light of `other`."""
    if node.form in ("name", "label") and other.form in ("name", "index"):
        if (other.text, node.text) in checker.scope.labelled:
            return True
        if other.text in checker.scope.variables and node.text not in checker.scope.variables:
            return True
    if node.form == "name":
        return not checker.knows(node.text)
    return node.form in ("label", "truth") or (
        node.form == "number" and other.text in checker.scope.variables
    )


def listed(checker: "Checker", node: Node) -> Sequence[Node] | None:
    """The items of a list that is written out, named, or run together from labels, as HHT is."""
    if node.form == "list":
        return node.parts
    is_new = node.form == "name" and not checker.is_taken(node.text)
    if is_new and all(letter in checker.scope.owners for letter in node.text):
        if len(set(node.text)) == len(node.text) == 2 and set(node.text) != {"H", "T"}:
            # A genotype such as Aa is both orders.
            mend = f"write [{', '.join(node.text)}] for that order; for either, count each label"
            raise node.error("name", f"{node.text} could mean one order, or either", mend)
        return [node._replace(form="label", text=letter) for letter in node.text]
    named = checker.scope.lists.get(node.text) if node.form == "name" else None
    return named.nodes if named and not checker.running else None


def _in_turn(checker: "Checker", whole: Node, items: Sequence[Node]) -> list[Expr]:
    """`x = [H, T]` as an event: all of x, or the start of repeats that have no end."""
    first, last = repeats.extent(checker, whole)
    # Among observations, the list could as well mean the repeats that come next.
    is_start = last is None and checker.evidence is not None and not checker.evidence.observed
    if not items or not (is_start or last == first + len(items) - 1):
        mend = f"say which they are, as in {whole.text}[{first}..{first + len(items) - 1}]"
        raise whole.error("name", f"this list is not all of the repeats of {write(whole)}", mend)
    return [
        compared(checker, chain("comparison", repeats.nth(whole, at), "=", item))
        for at, item in enumerate(items, first)
    ]


def against(checker: "Checker", node: Node, subject: Expr) -> Expr:
    """What `node` means where it is compared with `subject`."""
    kind = kind_of(subject)
    if kind == "label":
        return _label_of(checker, node, subject)
    node = checker.as_column(node)
    word = node.text if node.form in ("name", "label") else None
    if word is not None and kind == "number" and _is_column(checker, subject):
        # A cell may be given as the table has it: NA, or "$5".
        if word == BLANK or (is_gap(word) and not checker.knows(word)):
            return _BLANK
        if node.form == "label" and (amounts := numbers_in([word], ".")):
            return Literal(amounts[word])
    if node.form == "label" or (word and not checker.knows(word) and word not in TRUTH_WORDS):
        names_event = kind == "truth" and node.form == "name" and word in checker.scope.owners
        if not names_event:
            raise _has_no_labels(checker, node, subject)
    if node.form == "truth" and checker.scope.holds_chances(subject):
        raise node.error(
            "model", f"{spell(subject)} is a number, and never {node.text}", CHANCES_MEND
        )
    if node.form == "sum" and isinstance(subject, Ref):
        spans.refuse_dash(node)
    other = checker.number(node)
    if kind == "truth" and isinstance(other, Literal) and other.value in (0, 1):
        return Literal(bool(other.value))
    return other


def _is_column(checker: "Checker", subject: Expr) -> bool:
    # A density's own variable is not in scope yet.
    variable = checker.scope.variables.get(subject.name) if isinstance(subject, Ref) else None
    return variable is not None and variable.law == FromBase()


def _has_no_labels(checker: "Checker", node: Node, subject: Expr) -> BayesworkError:
    said = spell(subject)
    if kind_of(subject) == "truth" and node.text not in checker.scope.places:
        cause = f'{said} is true or false, and never "{node.text}"'
        return node.error("name", cause, f"write true or false, or just {said} or not {said}")
    if node.form == "label" or node.text in checker.scope.owners:
        cause = f'{said} is a number, and never "{node.text}"'
        return node.error("name", cause, "compare it with a number")
    if node.is_word("even", "odd") and node.text not in checker.scope.places:
        mend = f"write {spell(Apply('mod', (subject, Literal(2))))} = {int(node.text == 'odd')}"
        return node.error("name", f'"{node.text}" is not defined', mend)
    return checker.scope.unknown(node)


def _is_own_label(checker: "Checker", node: Node, subject: Expr) -> bool:
    labelled = checker.scope.labelled
    return (
        node.form in LEAVES and isinstance(subject, Ref) and (subject.name, node.text) in labelled
    )


def _label_of(checker: "Checker", node: Node, subject: Expr) -> Expr:
    scope = checker.scope
    if node.form == "if":
        return checker.conditional(node, lambda branch: _label_of(checker, branch, subject))
    if _is_own_label(checker, node, subject):
        return Literal(node.text)
    labels = scope.labels_of(subject)
    if node.form in LEAVES and (label := typed_label(node.text, labels)) is not None:
        return Literal(label)
    is_word = node.form == "label" or (node.form == "name" and not checker.knows(node.text))
    is_column = isinstance(subject, Ref) and subject.name in scope.columns
    is_cell = is_column and (is_word or node.form == "truth")
    if is_cell and (label := label_for(node.text, labels)) is not None:
        return Literal(label)
    if is_word and checker.as_column(node).text == node.text:
        if is_constant(subject) and (node.form == "label" or node.text in scope.owners):
            return Literal(node.text)
        raise no_label(node, node.text, subject, labels)
    other = checker.expr(node)
    if is_constant(other):
        value = evaluate(other)
        if isinstance(value, bool) and (state := scope.state_for(subject, value)):
            return Literal(state)
        if isinstance(value, str) and (value in labels or is_constant(subject)):
            return other
        if (label := typed_label(value_text(value), labels)) is None:
            raise no_label(node, value_text(value), subject, labels)
        return Literal(label)
    if kind_of(other) == "label" or (kind_of(other) == "truth" and checker.as_event(subject)):
        return other
    cause = f"{spell(subject)} takes labels and {write(node)} does not, so they are never equal"
    raise node.error("model", cause, f"compare it with a label, such as {spell_value(labels[0])}")


def no_label(node: Node, word: str, subject: Expr, labels: Sequence[str]) -> BayesworkError:
    name = subject.name if isinstance(subject, Ref) else f"label of {spell(subject)} is"
    return node.error("name", f'no {name} "{word}"', suggestion(word, labels, "labels"))


def value_of(checker: "Checker", node: Node, subject: Expr) -> Value:
    """The one value of `subject` that a row's case, a key or an observed item names."""
    if _is_own_label(checker, node, subject):
        return node.text
    expr = against(checker, node, subject)
    if not is_constant(expr):
        cause = f"a value of {spell(subject)} is needed here, and {write(node)} is not one"
        raise node.error("model", cause, 'write a label or number, or use "if" for a condition')
    value = evaluate(expr)
    if kind_of(subject) == "truth":
        if value not in (0, 1):
            cause = f"{spell(subject)} is true or false, and never {write(node)}"
            raise node.error("name", cause, "write true or false, or 1 or 0")
        return bool(value)
    return int(value) if isinstance(value, bool) else value


def _member(checker: "Checker", node: Node) -> Expr:
    left, right = node.parts
    if right.form == "range" and len(right.parts) == 2:
        ends = spans.interval(checker, right)
        return Apply("between", (checker.number(left), *ends), node.place)
    subject = checker.expr(left)
    members = [against(checker, item, subject) for item in spans.members(checker, right)]
    if kind_of(subject) == "number" and _BLANK in members:
        others = tuple(member for member in members if member != _BLANK)
        among = Apply("in", (subject, *others), node.place) if others else FALSE
        return Apply("or", (Apply("blank", (subject,), node.place), among), node.place)
    return Apply("in", (subject, *members), node.place) if members else FALSE


def refuse_dangling(checker: "Checker", word: Node, beside: Expr | None) -> None:
    """Refuse the `b` of `x = a or b`, unless it can stand alone."""
    match beside:
        case Apply("=" | "!=" as sign, (Ref() as subject, value)):
            owners = checker.scope.owners.get(word.text, [])
            if subject.name in owners and (len(owners) > 1 or subject.index):
                mend = f"write the comparison out again: {spell(subject)} {sign} {write(word)}"
                if sign == "!=":
                    both = f"{spell(value)}, {write(word)}"
                    mend = f"for neither, write {spell(subject)} not in {{{both}}}"
                raise word.error("name", f'"{word.text}" alone is not an event here', mend)
