"""Whether the values written for one variable are numbers, labels, or true and false."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from bayeswork.model.checking.scope import BUILT_IN
from bayeswork.model.expressions import Apply, Expr, Literal, evaluate, is_constant, kind_of
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node
from bayeswork.model.values import Kind, value_text

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker

EVENT_FORMS = frozenset({"truth", "and", "or", "not", "comparison", "in"})
# A network names each label in every row. Numbers stay apart, since sensitivity moves each alone.
_shared_label = lru_cache(maxsize=1024)(Literal)


def branches(node: Node) -> Iterator[Node]:
    """What an `if` can come to; anything else comes to itself."""
    if node.form != "if":
        yield node
        return
    for branch in (*node.parts[1::2], node.parts[-1]):
        yield from branches(branch)


def is_complement(node: Node) -> bool:
    """Whether the node is spelt like `A^c`."""
    return node.form == "power" and node.parts[1].is_word("c", "C")


def _kind(checker: "Checker", node: Node) -> Kind | None:
    """The kind of a node, by its form alone; None for an unknown word, which may be a label."""
    scope, name = checker.scope, node.text
    if node.form == "label":
        return "label"
    if node.form in EVENT_FORMS or (node.form == "call" and name in ("any", "all")):
        return "truth"
    if is_complement(node) and not checker.knows(node.parts[1].text):
        return "truth"
    if node.form not in ("name", "index") or checker.is_local(name):
        return "number"
    if name in scope.variables:
        return scope.variables[name].kind
    if name in scope.constants:
        return kind_of(scope.constants[name])
    if name in scope.lists:
        return kind_of(scope.lists[name].items[0])
    return "number" if name in BUILT_IN else None


def common_kind(checker: "Checker", nodes: Iterable[Node]) -> Kind:
    """The one kind that holds all of these values."""
    found: dict[Kind | None, list[Node]] = {}
    for node in nodes:
        found.setdefault(_kind(checker, node), []).append(node)
    words = [word for word in found.pop(None, []) if word.form == "name"]
    if "label" in found:
        return "label"
    if found:
        words = [word for word in words if checker.as_column(word).text == word.text]
    if words:
        # Beside numbers a name defined too late is a slip, and beside events a label is its event.
        named = checker.scope.places if "number" in found else checker.scope.owners
        if not found or not all(word.text in named for word in words):
            return "label"
    numbers = found.get("number", [])
    if "truth" in found and all(map(_is_bit, numbers)):
        return "truth"
    return "number"


def _is_bit(node: Node) -> bool:
    return node.form == "number" and node.text in ("0", "1")


def of_kind(checker: "Checker", node: Node, kind: Kind) -> Expr:
    """One value, made to be of the kind that it shares with the others."""
    if node.form == kind:
        return _shared_label(node.text) if kind == "label" else checker.expr(node)
    if kind == "truth":
        return Literal(node.text == "1") if _is_bit(node) else checker.event(node)
    if kind == "label":
        return _label(checker, node)
    number = checker.number(node)
    if kind_of(number) == "number":
        return number
    if isinstance(number, Literal):
        return Literal(int(bool(number.value)))
    return Apply("if", (number, Literal(1), Literal(0)), node.place)


def _label(checker: "Checker", node: Node) -> Expr:
    if node.form == "name" and not checker.knows(node.text):
        return Literal(node.text)
    expr = checker.expr(node)
    if kind_of(expr) == "label":
        return expr
    if is_constant(expr):
        return Literal(value_text(evaluate(expr)))
    cause = f"{write(node)} is not a label, but other values beside it are"
    mend = (
        "check the spelling of the words among them, and put a label in quotes if it is a name too"
    )
    raise node.error("model", cause, mend)
