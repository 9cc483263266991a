"""Letters that stand for unknown numbers in facts, as `k` does in `P(x = 2) = 2k`.

One fact is turned round to make each letter a named answer: here k is `P(x = 2) / 2`. Only a letter
can be an unknown, and the solver refuses one that the facts do not fix, so a misspelt or forgotten
name never changes an answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayeswork.model.bases import Fact, Relation
from bayeswork.model.checking import calls
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import Scope
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Constant,
    Expr,
    Index,
    is_constant,
    measures_in,
    number,
    walk,
    with_index,
)
from bayeswork.model.syntax import Node

# `e` is more likely meant as Euler's number.
_LETTER = re.compile(r"(?!e$)[^\W\d_]_?\d*")
_MOST_UNKNOWNS = 26


def letters_in(checker: Checker, fact: Node) -> dict[str, Node]:
    """The letters in a fact's arithmetic that nothing defines."""
    scope = checker.scope
    letters = {
        node.text: node
        for node in _outside_questions(fact)
        if _LETTER.fullmatch(node.text)
        and not checker.is_taken(node.text)
        and node.text.swapcase() not in scope.constants
    }
    for call in fact.walk() if letters else ():
        for node in call.walk() if call.form == "call" and call.text in calls.MEASURES else ():
            if node.is_word(*letters):
                mend = f"write a fact for each value of {node.text}, with the number in its place"
                raise node.error("name", f'"{node.text}" is not defined', mend)
    return letters


def _outside_questions(node: Node) -> Iterator[Node]:
    if node.form == "name":
        yield node
    elif node.form != "for" and not (
        node.form in ("call", "index") and node.text in calls.MEASURES
    ):
        for part in node.parts:
            yield from _outside_questions(part)


def with_letters_named(scope: Scope, facts: Sequence[Fact], letters: dict[str, Node]) -> list[Fact]:
    """The facts with a named answer for each letter, which stands in them as an `Index`."""
    named, waiting = list(facts), dict(letters)
    while waiting:
        ways = [way for fact in named for way in _turned_round(fact, waiting)]
        if not ways or len(waiting) > _MOST_UNKNOWNS:
            raise _not_isolated(next(iter(waiting.values())))
        unknown = min(ways, key=lambda way: len(list(walk(way))))
        scope.constants[unknown.name] = unknown
        node = waiting.pop(unknown.name)
        scope.warn(node, f"{node.text} is not defined, so it is found from the facts")
        named = [_put_in(fact, unknown) for fact in named]
    return named


def _turned_round(fact: Fact, letters: dict[str, Node]) -> Iterator[Constant]:
    """The letter in terms of the rest, if the fact is an equation that has just one, once."""
    if isinstance(fact, Relation) and fact.comparison == "=":
        for side, other in ((fact.left, fact.right), (fact.right, fact.left)):
            found = _letters(side, letters)
            alone = len(found) == 1 and not _letters(other, letters)
            if alone and (value := _isolated(found[0], side, other)) and measures_in(value):
                yield Constant(found[0].name, value)


def _letters(expr: Expr, letters: dict[str, Node]) -> list[Index]:
    return [part for part in walk(expr) if isinstance(part, Index) and part.name in letters]


def _isolated(letter: Index, side: Expr, value: Expr) -> Expr | None:
    """What the letter is where `side` equals `value`, if each step can be undone."""
    if not isinstance(side, Apply):
        return value if side == letter else None
    (inner,) = (operand for operand in side.operands if letter in walk(operand))
    others = tuple(operand for operand in side.operands if operand is not inner)
    rest = others[0] if len(others) == 1 else Apply(side.operator, others)
    is_first = inner is side.operands[0]
    match side.operator:
        case "neg":
            undone = Apply("neg", (value,))
        case "+":
            undone = Apply("-", (value, rest))
        case "-":
            undone = Apply("+", (value, rest)) if is_first else Apply("-", (rest, value))
        case "*" if is_constant(rest) and number(rest):
            undone = Apply("/", (value, rest))
        case "/" if is_constant(rest) and number(rest):
            undone = Apply("*", (rest, value)) if is_first else Apply("/", (rest, value))
        case _:
            return None
    return _isolated(letter, inner, undone)


def _put_in(fact: Fact, unknown: Constant) -> Fact:
    if not isinstance(fact, Relation):
        return fact
    left, right = (with_index(side, unknown.name, unknown) for side in (fact.left, fact.right))
    return replace(fact, left=left, right=right)


def _not_isolated(letter: Node) -> BayesworkError:
    name = letter.text
    mend = f"define it, or if it is unknown give it a fact of its own, such as P(A) = 2 * {name}"
    return letter.error("name", f'"{name}" is not defined', mend)
