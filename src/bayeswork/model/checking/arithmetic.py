"""Checking numbers, arithmetic and calls of functions."""

from typing import TYPE_CHECKING, get_args

from bayeswork.model.checking import calls, repeats
from bayeswork.model.checking.depth import LONGEST_CHAIN, nesting_of
from bayeswork.model.checking.scope import hyphenated_word
from bayeswork.model.checking.sorts import is_complement
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import AggregateName, Apply, Expr, Literal, Ref, kind_of
from bayeswork.model.numerals import stated_value
from bayeswork.model.precedence import SUM
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker

_MEANT_FOR_EVENTS = {"+": " or ", "-": " and not ", "*": " and ", "/": " | "}
_AGGREGATES: dict[str, AggregateName] = {name: name for name in get_args(AggregateName)}


def literal(node: Node, sign: str = "") -> Literal:
    text = sign + node.text
    try:
        return Literal(stated_value(text), "" if node.text.isdecimal() else text)
    except BayesworkError as error:
        raise error.at(node.place) from None


def operated(checker: "Checker", node: Node) -> Expr:
    match node.form, node.parts:
        case "neg", (Node("number") as number,):
            return literal(number, "-")
        case "neg", (operand,):
            return Apply("neg", (checker.number(operand),), node.place)
        case "power", (base, exponent):
            return _raised(checker, node, base, exponent)
    operands = [checker.number(part) for part in node.parts[::2]]
    signs = [sign.form for sign in node.parts[1::2]]
    if set(signs) == {"+"} and isinstance(operands[0], Ref) and len(set(operands)) == 1:
        said = write(node.parts[0])
        checker.scope.warn(node, f"{said} is one draw each time; for several, define repeats")
    if nesting_of(signs) > LONGEST_CHAIN and "mod" not in signs:
        return _flattened(node, operands, signs)
    return _left_to_right(node, operands, signs)


def _left_to_right(node: Node, operands: list[Expr], signs: list[str]) -> Expr:
    operator, gathered = signs[0], operands[:2]
    for sign, operand in zip(signs[1:], operands[2:], strict=True):
        if (operator, sign) == ("*", "/") and _is_fraction(gathered[0]):
            # 3/5 * 2/4 is shown as the two fractions that were meant.
            operand = Apply("/", (gathered.pop(), operand), node.place)
        elif sign != operator or sign not in "+*":
            operator, gathered = sign, [Apply(operator, tuple(gathered), node.place)]
        gathered.append(operand)
    return Apply(operator, tuple(gathered), node.place)


def _is_fraction(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.operator == "/"


def _flattened(node: Node, operands: list[Expr], signs: list[str]) -> Expr:
    """A long mixed chain as one sum or product, so that nothing has to recurse along it."""
    terms = operands[:1]
    for sign, operand in zip(signs, operands[1:], strict=True):
        if sign == "-":
            operand = Apply("neg", (operand,), node.place)
        elif sign == "/":
            operand = Apply("/", (Literal(1), operand), node.place)
        terms.append(operand)
    return Apply("+" if node.form == "sum" else "*", tuple(terms), node.place)


def _raised(checker: "Checker", node: Node, base: Node, exponent: Node) -> Expr:
    name = exponent.text
    if is_complement(node) and not checker.knows(name) and name not in checker.scope.places:
        if checker.is_local(base.text):
            checker.number(exponent)
        return Apply("not", (checker.event(base),), node.place)
    number = checker.number(base)
    if is_complement(node) and kind_of(number) == "truth":
        cause = f"^{name} could mean the complement, or the power of the name {name}"
        raise node.error("name", cause, f"write not {write(base, SUM)}")
    return Apply("^", (number, checker.number(exponent)), node.place)


def refuse_sum_of_events(checker: "Checker", node: Node, expr: Expr) -> None:
    """Refuse `A + B` and the like where an event is expected, with the spelling for one."""
    if node.form not in ("sum", "product") or not isinstance(expr, Apply):
        return
    word = _MEANT_FOR_EVENTS.get(expr.operator)
    if word and all(kind_of(operand) == "truth" for operand in expr.operands):
        meant = word.join(write(part, SUM) for part in node.parts[::2])
        cause = f'"{expr.operator}" is arithmetic, and does not join events'
        mend = hyphenated_word(node) or "to count them, name the number first with ="
        raise node.error("model", cause, f"write {meant}; {mend}")


def called(checker: "Checker", node: Node) -> Expr:
    name = node.text
    if name in ("min", "max") and len(node.parts) > 1:
        return Apply(name, tuple(map(checker.number, node.parts)), node.place)
    if name in _AGGREGATES:
        return repeats.aggregate(checker, node, _AGGREGATES[name])
    if name not in calls.FUNCTIONS:
        raise calls.misplaced(checker.scope, node)
    arguments = calls.arguments(node, calls.FUNCTIONS[name])
    return Apply(name, tuple(map(checker.number, arguments)), node.place)
