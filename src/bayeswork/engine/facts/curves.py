"""Arithmetic on measures as a curve in one unknown, where each measure is one."""

import operator
from collections.abc import Callable
from functools import reduce

from bayeswork.engine.facts.algebra import NonlinearError
from bayeswork.engine.facts.atoms import SHORT_DIGITS, Atoms
from bayeswork.engine.polynomials import Curve
from bayeswork.model.expressions import Apply, Expr, Literal, Measure, evaluate, is_constant
from bayeswork.model.numbers import Exact, digits_in

_MOST_DEGREE = 16
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def level(value: Exact) -> Curve:
    return Curve.line(value, value)


def of_low_degree(curve: Curve) -> Curve:
    if max(len(curve.top), len(curve.bottom)) - 1 > _MOST_DEGREE:
        raise NonlinearError
    return curve


def curve_of(atoms: Atoms, expr: Expr, measured: Callable[[Measure], Curve]) -> Curve:
    """The curve of an `expanded` expression, from that of each of its measures."""
    match expr:
        case _ if is_constant(expr):
            if digits_in(value := atoms.exact(evaluate(expr))) > SHORT_DIGITS:
                raise NonlinearError
            return level(value)
        case Measure():
            return measured(expr)
        case Apply(operator="neg", operands=(operand,)):
            return -curve_of(atoms, operand, measured)
        case Apply(operator="^", operands=(base, Literal(value=int(n)))) if 0 < n <= _MOST_DEGREE:
            name, curves = "*", [curve_of(atoms, base, measured)] * n
        case Apply(operator=name) if name in _OPERATORS:
            curves = [curve_of(atoms, operand, measured) for operand in expr.operands]
        case _:
            raise NonlinearError
    return reduce(lambda left, right: of_low_degree(_OPERATORS[name](left, right)), curves)
