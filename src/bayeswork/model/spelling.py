"""Expressions, names and labels as a user would type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from bayeswork.model.expressions import (
    TRUE,
    Aggregate,
    Apply,
    Constant,
    Expr,
    Index,
    Item,
    Literal,
    Measure,
    Ref,
)
from bayeswork.model.precedence import ATOM, FORM_BINDING, IF, INFIX_FORMS, OR, RANGE, SIGN, SUM
from bayeswork.model.syntax import LEAVES, RESERVED, Node, chain, denied
from bayeswork.model.values import Value, value_text

# Indices that the user did not name begin with this, which no typed name can.
UNNAMED = "#"

_PLAIN_FORMS = str.maketrans("₀₁₂₃₄₅₆₇₈₉\u00a0", "0123456789 ")
# East Asian keyboards have a full-width twin of each ASCII sign.
_PLAIN_FORMS |= {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
# Python counts superscripts and fractions as letters, and the vowel signs of India as none.
_NO_LETTERS = "²³¹⁰-⁹ᶜ¼-¾⅐-⅞"
WORD = rf"[^\W\d{_NO_LETTERS}](?:[^\W{_NO_LETTERS}]+|[\u0300-\u036f\u0900-\u0eff])*+"
_CHAINS = ("comparison", "sum", "product")


def plain_form(word: str) -> str:
    """One spelling for the ways in which the same word gets typed.

    >>> plain_form("Jar₁")
    'Jar1'
    """
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_PLAIN_FORMS)


def _is_word(text: str) -> bool:
    if text.isascii():
        return text.isidentifier() and text not in RESERVED
    return re.fullmatch(WORD, text) is not None and plain_form(text) == text


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def spell_name(name: str) -> str:
    """A name, in backticks if it is not a word."""
    return name if _is_word(name) else _quoted(name, "`")


def spell_value(value: Value) -> str:
    """A value, in quotes if it is a label that is not a word.

    >>> [spell_value(value) for value in ("red", "high risk", True, 3)]
    ['red', '"high risk"', 'true', '3']
    """
    return write(value_node(value))


def spell(expr: Expr) -> str:
    """A checked expression as a user would type it.

    >>> spell(Apply("*", (Apply("+", (Ref("x", "number"), Literal(1))), Literal(2))))
    '(x + 1) * 2'
    """
    return write(_node(expr, {}))


def write(node: Node, binding: int = IF) -> str:
    """A tree as text, in brackets if it holds together less tightly than `binding`."""
    own = FORM_BINDING.get(node.form, ATOM)
    text = _written(node, own)
    return f"({text})" if own < binding else text


def write_all(nodes: Iterable[Node]) -> str:
    return ", ".join(map(write, nodes))


def _written(node: Node, own: int) -> str:
    match node.form, node.parts:
        case _, () if node.form in LEAVES:
            return _leaf(node)
        case "or" | "and" | "in" | "within", parts:
            return f" {node.form} ".join(write(part, own + 1) for part in parts)
        case form, (first, *others) if form in _CHAINS:
            text = [write(first, own + (node.form == "comparison"))]
            for sign, part in zip(others[::2], others[1::2], strict=True):
                if form == "sum" and text[-1].endswith(("+", "-")):
                    # Before a sign, that of `T+` would be read as arithmetic.
                    text[-1] = f"({text[-1]})"
                text += [sign.form, write(part, own + 1)]
            return " ".join(text)
        case "not" | "each", (part,):
            return f"{node.form} {write(part, RANGE if node.form == 'not' else IF)}"
        case "neg", (part,):
            return f"-{write(part, SIGN + 1)}"
        case "power", (base, exponent):
            return f"{write(base, ATOM)}^{write(exponent, SIGN)}"
        case "range", (first, last, *step):
            ends = f"{write(first, SUM)}..{write(last, SUM)}"
            return ends + "".join(f" step {write(size, SUM)}" for size in step)
        case "if", (*arms, last):
            pairs = zip(arms[::2], arms[1::2], strict=True)
            lead = "".join(f"if {write(c, OR)} then {write(v, OR)} else " for c, v in pairs)
            return lead + write(last)
    return _enclosing(node)


def _leaf(node: Node) -> str:
    if node.form == "label":
        return _quoted(node.text, '"')
    is_signed = node.text.endswith("+") and _is_as_typed(node)
    is_plain = node.form != "name" or is_signed or denied(node)
    return node.text if is_plain else spell_name(node.text)


def _is_as_typed(node: Node) -> bool:
    return node.document is not None and node.document.text[node.start : node.end] == node.text


def _enclosing(node: Node) -> str:
    match node.form, node.parts:
        case "call", arguments:
            return f"{node.text}({_with_evidence(arguments)})"
        case "index", arguments:
            return f"{spell_name(node.text)}[{_with_evidence(arguments)}]"
        case "list", items:
            return f"[{write_all(items)}]"
        case "set", items:
            return f"{{{write_all(items)}}}"
        case "pair", (key, value):
            return f"{write(key)}: {write(value)}"
        case "for", (term, running):
            return f"{write(term)} for {write(running)}"
        case "replacement", (law,):
            return f"{write(law, OR)} {node.text} replacement"
        case "rows", (subjects, *_):
            return f"given {write(subjects)}"
    return write_all(node.parts)


def _with_evidence(arguments: tuple[Node, ...]) -> str:
    if arguments and arguments[-1].form == "given":
        return f"{write_all(arguments[:-1])} | {write_all(arguments[-1].parts)}"
    return write_all(arguments)


def value_node(value: Value, text: str = "") -> Node:
    """The tree that states a value, in the spelling `text` if there is one."""
    if isinstance(value, str):
        return Node("name" if _is_word(value) else "label", (), value)
    text = text or value_text(value)
    if text.isalpha():
        return Node("truth" if isinstance(value, bool) else "name", (), text)
    top, _, bottom = text.partition("/")
    if bottom:
        return chain("product", value_node(0, top), "/", value_node(0, bottom))
    if text.startswith("-"):
        return Node("neg", (value_node(0, text[1:]),))
    return Node("number", (), text)


def _node(expr: Expr, spans: Mapping[str, Aggregate]) -> Node:
    match expr:
        case Literal():
            return value_node(expr.value, expr.text)
        case Index(name) if name.startswith(UNNAMED):
            return Node("name", (), "i")
        case Ref(index=index) | Item(index=index) if index is not None:
            return _element(expr.name, index, spans)
        case Constant() | Index() | Ref() | Item():
            return Node("name", (), expr.name)
        case Apply():
            return _operation(expr.operator, [_node(part, spans) for part in expr.operands])
        case Aggregate():
            body = _node(expr.body, {**spans, expr.index: expr})
            if not expr.index.startswith(UNNAMED):
                ends = Node("range", (_node(expr.first, spans), _node(expr.last, spans)))
                body = Node("for", (body, Node("in", (Node("name", (), expr.index), ends))))
            return Node("call", (body,), expr.name)
    return _measure(expr, spans)


def _element(name: str, index: Expr, spans: Mapping[str, Aggregate]) -> Node:
    """One repeat, or where the index is unnamed, the repeats that it runs over."""
    running, *shift = index.operands if isinstance(index, Apply) else (index,)
    if not (isinstance(running, Index) and running.name.startswith(UNNAMED)):
        return Node("index", (_node(index, spans),), name)
    span = spans.get(running.name)
    if span is None or not span.sliced:
        return Node("index", (_node(index, spans),), name) if shift else Node("name", (), name)
    ends = (_node(_shifted(end, shift), spans) for end in (span.first, span.last))
    return Node("index", (Node("range", tuple(ends)),), name)


def _shifted(end: Expr, shift: list[Expr]) -> Expr:
    match end, shift:
        case Literal(int(at)), [Literal(int(by))]:
            return Literal(at + by)
    return Apply("+", (end, *shift)) if shift else end


def _operation(operator: str, operands: list[Node]) -> Node:
    match operator, operands:
        case _, [first, *others] if INFIX_FORMS.get(operator) in _CHAINS:
            signed = (node for operand in others for node in (Node(operator), operand))
            return Node(INFIX_FORMS[operator], (first, *signed))
        case "in", [subject, *members]:
            return Node("in", (subject, Node("set", tuple(members))))
        case "between", [subject, *ends]:
            return Node("in", (subject, Node("range", tuple(ends))))
        case "blank", [subject]:
            return chain("comparison", subject, "=", Node("name", (), "blank"))
        case "^", _:
            return Node("power", tuple(operands))
        case "and" | "or" | "not" | "neg" | "if", _:
            return Node(operator, tuple(operands))
    return Node("call", tuple(operands), operator)


def _measure(measure: Measure, spans: Mapping[str, Aggregate]) -> Node:
    arguments = [_node(argument, spans) for argument in measure.arguments]
    if measure.name == "n" and measure.arguments == (TRUE,):
        arguments = [Node("name", (), "all")]
    if measure.name == "value":
        decision, *findings = arguments
        arguments = [findings[0] if len(findings) == 1 else Node("set", tuple(findings)), decision]
    if given := tuple(_node(event, spans) for event in measure.evidence.given):
        arguments.append(Node("given", given))
    return Node("call", tuple(arguments), measure.name)
