"""The formulas of a declaration, which are text in Python's grammar with `^` for a power.

They may use the language's functions, `pi`, and the gamma and beta functions `Γ` and `B`.
`A if TEST else None` holds only where its test does.
"""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from operator import add, itemgetter, mul, sub
from typing import Any, NamedTuple, TypeAlias

from bayeswork.model.expressions import Apply, Expr, Index, Literal, evaluate, rewrite, walk
from bayeswork.model.numbers import INFINITY, PI, Number, ratio
from bayeswork.model.operations import as_number, power

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "neg",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
_CONSTANTS = {"pi": Literal(PI, "pi"), "inf": Literal(INFINITY, "inf")}
_NONE, _ONE = Index("None"), Literal(1)


@cache
def formula(text: str) -> Expr:
    """The expression, with an `Index` for each name.

    >>> evaluate(formula("n * p^2"), {"n": 3, "p": 2})
    12
    """
    return _expression(ast.parse(text.replace("^", "**"), mode="eval").body)


def _expression(node: ast.expr) -> Expr:
    match node:
        case ast.Constant(value):
            return Literal(value) if isinstance(value, int) else _NONE
        case ast.Name(name):
            return _CONSTANTS.get(name, Index(name))
        case ast.Call(ast.Name(name), operands):
            return _applied(name, *operands)
        case ast.UnaryOp(sign, operand):
            return _applied(_OPERATORS[type(sign)], operand)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _applied(_OPERATORS[type(sign)], left, right)
        case ast.BoolOp(sign, operands):
            return _applied(_OPERATORS[type(sign)], *operands)
        case ast.IfExp(test, then, otherwise):
            return _applied("if", test, then, otherwise)
    raise AssertionError(ast.unparse(node))


def _applied(operator: str, *nodes: ast.expr) -> Expr:
    first, *others = map(_expression, nodes)
    if operator in ("+", "*") and isinstance(first, Apply) and first.operator == operator:
        return Apply(operator, (*first.operands, *others))
    return Apply(operator, (first, *others))


Function: TypeAlias = Callable[[Mapping[str, Number]], Number]
_PLAIN: dict[str, Callable[[Any, Any], Number]] = {
    "+": add, "-": sub, "*": mul, "/": ratio, "^": power, "min": min, "max": max,
}  # fmt: skip


def as_function(expr: Expr) -> Function:
    """A formula as a function of its names' values, which is far quicker than `evaluate`."""
    match expr:
        case Index(name):
            return itemgetter(name)
        case Literal(int(value)):
            return lambda _: value
        case Apply(name, (*others, last)) if name in _PLAIN:
            left = as_function(Apply(name, tuple(others)) if others[1:] else others[0])
            operation, right = _PLAIN[name], as_function(last)
            return lambda values: operation(left(values), right(values))
    return lambda values: as_number(evaluate(expr, values))


def letters_in(*formulas: Expr) -> set[str]:
    return {part.name for part in walk(*formulas) if isinstance(part, Index)}


def branch(text: str, values: Mapping[str, Number]) -> Expr | None:
    """The part of a formula that holds for these values, if any does.

    >>> branch("1 / (df - 2) if df > 2 else None", {"df": 2}) is None
    True
    """
    found = formula(text or "None")
    while isinstance(found, Apply) and found.operator == "if":
        test, then, otherwise = found.operands
        found = then if evaluate(test, values) else otherwise
    return None if found == _NONE else found


def filled(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """A formula with expressions for its names. The square of a given root is what it is of."""

    def placed(part: Expr) -> Expr | None:
        match part:
            case Apply("^", (Index(name), Literal(2))):
                match values.get(name):
                    case Apply("sqrt", (square,)):
                        return square
        return values.get(part.name) if isinstance(part, Index) else None

    return rewrite(expr, placed)


class Factor(NamedTuple):
    """`function(argument)^exponent`, where the function is `Γ`, `exp` or none."""

    function: str
    argument: Expr
    exponent: Expr


@cache
def factors(expr: Expr) -> tuple[Factor, ...]:
    """A positive formula as a product, whose logarithm can be taken piece by piece."""
    return tuple(_factors(expr, _ONE))


_AS_GAMMAS = {
    "factorial": "Γ(a + 1)",
    "C": "Γ(a + 1) / (Γ(b + 1) * Γ(a - b + 1))",
    "B": "Γ(a) * Γ(b) / Γ(a + b)",
}


def _factors(expr: Expr, exponent: Expr) -> Iterator[Factor]:
    def times(by: Expr) -> Expr:
        product = by if exponent == _ONE else Apply("*", (exponent, by))
        return product if letters_in(product) else Literal(evaluate(product))

    match expr:
        case Apply("*", operands):
            for operand in operands:
                yield from _factors(operand, exponent)
        case Apply("/", (top, bottom)):
            yield from _factors(top, exponent)
            yield from _factors(bottom, times(Literal(-1)))
        case Apply("^", (base, power)):
            yield from _factors(base, times(power))
        case Apply("sqrt", (square,)):
            yield from _factors(square, times(Literal(ratio(1, 2))))
        case Apply("Γ" | "exp" as function, (argument,)):
            yield Factor(function, argument, exponent)
        case Apply(name, operands) if name in _AS_GAMMAS:
            values = dict(zip("ab", operands, strict=False))
            yield from _factors(filled(formula(_AS_GAMMAS[name]), values), exponent)
        case _ if expr != _ONE:
            yield Factor("", expr, exponent)
