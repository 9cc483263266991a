"""The language's operators on columns: exact on exact values, and in floats on continuous ones."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from bayeswork.model.operations import COMPARISONS, OPERATIONS, operate
from bayeswork.simulate.columns import (
    Column,
    Flags,
    Floats,
    Ints,
    combinations,
    constant,
    merged,
    of_flags,
    of_integers,
    of_readings,
    of_values,
    unplayable,
)

_ON_ARRAYS: dict[str, np.ufunc] = {
    name: getattr(np, operation.ufunc) for name, operation in OPERATIONS.items() if operation.ufunc
}
_KEEP_INTEGERS = frozenset({"+", "-", "*", "min", "max"})
_PLAYS_PER_CHANCE_TIE = 1_000


def apply(operator: str, *operands: Column) -> Column:
    """An operator on each play's operands.

    >>> from fractions import Fraction
    >>> tenths = apply("*", of_integers(np.array([3, 4])), constant(Fraction(1, 10), 2))
    >>> apply("=", tenths, constant(Fraction(3, 10), 2)).flags()
    array([ True, False])
    """
    if all(operand.is_constant for operand in operands):
        value = operate(operator, *(operand.values[0] for operand in operands))
        return constant(value, len(operands[0]))
    if operator in _KEEP_INTEGERS and len(operands) != 2:
        return reduce(lambda left, right: apply(operator, left, right), operands)
    if all(operand.readings is None for operand in operands):
        return _exactly(operator, operands)
    continuous = np.logical_or.reduce([operand.continuous for operand in operands])
    if continuous.all():
        return _in_floats(operator, operands)

    def part(flags: Flags, work: Callable[[str, Sequence[Column]], Column]) -> tuple[Ints, Column]:
        places = np.flatnonzero(flags)
        return places, work(operator, [operand.take(places) for operand in operands])

    return merged(len(continuous), (part(continuous, _in_floats), part(~continuous, _exactly)))


def _exactly(operator: str, operands: Sequence[Column]) -> Column:
    if operator in _KEEP_INTEGERS or operator in COMPARISONS:
        left, right = (operand.small_integers() for operand in operands)
        if left is not None and right is not None:
            result = _ON_ARRAYS[operator](left, right)
            return of_flags(result) if operator in COMPARISONS else of_integers(result)
    found, picks = combinations(operands)
    return of_values((operate(operator, *values) for values in found), picks)


def _in_floats(operator: str, operands: Sequence[Column]) -> Column:
    match operator, operands:
        case "in", (subject, *members):
            return apply("or", *(apply("=", subject, member) for member in members))
        case "between", (subject, low, high):
            return apply("and", apply("<=", low, subject), apply("<=", subject, high))
        case "min" | "max", (left, right):
            # The value chosen may be an exact one, which is a point mass.
            chosen = _ON_ARRAYS[operator](left.floats(), right.floats())
            return _overwritten(left, right, chosen == right.floats())
        case "floor", (subject,):
            floors, picks = np.unique(np.floor(subject.floats()), return_inverse=True)
            return of_values(map(int, _defined(operator, floors * 0) + floors), picks)
        case _, (left, right) if operator in COMPARISONS:
            return _compared(operator, left, right)
    if operator not in _ON_ARRAYS:
        raise unplayable(f'"{operator}" needs a whole number, and is given a continuous one')
    result = _ON_ARRAYS[operator](*(operand.floats() for operand in operands))
    column = of_readings(_defined(operator, result))
    if operator == "*":
        # A factor that is exactly 0, such as a false event, leaves a point mass.
        for factor in operands:
            column = _overwritten(column, factor, ~factor.continuous & (factor.floats() == 0))
    return column


def _overwritten(column: Column, by: Column, where: Flags) -> Column:
    places = np.flatnonzero(where)
    if not len(places):
        return column
    return merged(len(column), ((np.arange(len(column)), column), (places, by.take(places))))


def _compared(operator: str, left: Column, right: Column) -> Column:
    first, second = left.floats(), right.floats()
    # A continuous value next to an exact one may have been rounded to the wrong side of it.
    is_tied = np.abs(first - second) <= np.spacing(np.abs(second))
    ties = np.count_nonzero(is_tied & (left.continuous != right.continuous))
    if ties > 1 + len(left) // _PLAYS_PER_CHANCE_TIE:
        raise unplayable("two sides of a comparison are too close to tell apart in floating point")
    return of_flags(_ON_ARRAYS[operator](first, second))


def _defined(operator: str, result: Floats) -> Floats:
    if np.isnan(result).any():
        raise unplayable(f'"{operator}" has no value in floating point in some plays')
    return result
