"""What each operator and function of the language does to values."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import (
    PRECISE,
    ROUGH,
    Number,
    Real,
    bit_length,
    inexact,
    is_finite,
    ratio,
    simplest,
    to_decimal,
)
from bayeswork.model.values import BLANK, Value, value_text

_MOST_BITS = limits.NUMBER_DIGITS * 10 // 3
EXACT_BITS = limits.EXACT_DIGITS * 10 // 3
_FEW_TERMS = 16


def operate(name: str, *values: Value) -> Value:
    """Apply an operator to values, refusing a result that is undefined or too large.

    >>> operate("/", 30, 50), operate("sqrt", Fraction(9, 4)), operate("between", 3, 1, 6)
    (Fraction(3, 5), Fraction(3, 2), True)
    """
    if BLANK in values and _needs_numbers(name, values):
        raise _blank_cell()
    try:
        return OPERATIONS[name].exact(*values)
    except ZeroDivisionError:
        raise _undefined("this divides by 0") from None
    except (ArithmeticError, ValueError):
        shown = " and ".join(value_text(value) for value in values)
        raise _undefined(f'"{name}" has no value for {shown}') from None


def as_number(value: Value) -> Number:
    """A value where a number is needed: an event counts as 1 or 0, and a blank cell is refused."""
    if isinstance(value, str):
        raise _blank_cell()
    return int(value) if isinstance(value, bool) else value


def _blank_cell() -> BayesworkError:
    mend = "fill it in, or leave such rows out with a condition like x != blank"
    return BayesworkError("model", "a blank cell is needed as a number here", mend=mend)


def _needs_numbers(name: str, values: tuple[Value, ...]) -> bool:
    if name in ("=", "!=", "in"):
        return not all(isinstance(value, str) for value in values)
    return name not in ("if", "blank")


def _undefined(cause: str) -> BayesworkError:
    return BayesworkError("model", cause, mend='rule that case out with "if" or a condition')


def _too_large() -> BayesworkError:
    return BayesworkError(
        "limit",
        f"this number would have more than {limits.NUMBER_DIGITS:,} digits",
        mend="use a smaller one",
    )


def _bounded(number: Number) -> Number:
    if isinstance(number, Real):
        if number.value.is_finite() and number.value.adjusted() > limits.NUMBER_DIGITS:
            raise _too_large()
        return number
    return _bounded(inexact(number)) if bit_length(number) > _MOST_BITS else simplest(number)


def whole(number: Number) -> int | None:
    """The number as an `int`, or None if it is not a whole number."""
    if not is_finite(number):
        return None
    floor = math.floor(number)
    return int(floor) if number == floor else None


def _root(number: int, degree: int) -> int | None:
    if degree == 2:
        guess = math.isqrt(number)
    elif number.bit_length() > 150 * degree:
        return None
    else:
        guess = round(PRECISE.power(to_decimal(number), PRECISE.divide(1, degree)))
    return guess if guess**degree == number else None


def power(base: Number, exponent: Number) -> Number:
    """`base` to any power: exact where that is rational and of a workable size.

    >>> power(Fraction(8, 27), Fraction(-2, 3))
    Fraction(9, 4)
    """
    if not isinstance(exponent, Real) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if base < 0:
        raise ValueError
    if not isinstance(base, Real) and isinstance(exponent, Fraction):
        top, bottom = (_root(part, exponent.denominator) for part in base.as_integer_ratio())
        if top is not None and bottom is not None:
            return _whole_power(ratio(top, bottom), exponent.numerator)
    if isinstance(base, Real) and not base and exponent > 0:
        return Real(Decimal(0), ROUGH.power(base.error, ROUGH.plus(to_decimal(exponent))))
    if not base:
        return _whole_power(base, 1 if exponent > 0 else -1)
    return exp(log(base) * exponent)


def _whole_power(base: Number, exponent: int) -> Number:
    if isinstance(base, Real) or (bit_length(base) - 1) * abs(exponent) > EXACT_BITS:
        if base and log(max(base, -base)) * exponent > limits.NUMBER_DIGITS * 3:
            raise _too_large()
        rounded = inexact(base) ** exponent
        if base and not rounded:
            raise _too_large()
        return _bounded(rounded)
    return simplest(Fraction(base) ** exponent)


def sqrt(number: Number) -> Number:
    return power(number, Fraction(1, 2))


def exp(number: Number) -> Number:
    if not isinstance(number, Real) and number == 0:
        return 1
    if is_finite(number) and not -(10**15) < number < limits.NUMBER_DIGITS * 3:
        raise _too_large()
    return inexact(number).through(PRECISE.exp, ROUGH.exp)


def log(number: Number) -> Number:
    if not isinstance(number, Real) and number == 1:
        return 0
    if number <= 0:
        raise ValueError
    return inexact(number).through(PRECISE.ln, lambda x: ROUGH.divide(Decimal(1), x))


def _count(number: Number) -> int:
    count = whole(number)
    if count is None or count < 0:
        raise ValueError
    return count


def _factorial(number: Number) -> int:
    count = _count(number)
    if count > _MOST_BITS or math.lgamma(count + 1) > limits.NUMBER_DIGITS * math.log(10):
        raise _too_large()
    return math.factorial(count)


def _choose(things: Number, chosen: Number) -> int:
    n, k = _count(things), whole(chosen)
    if k is None:
        raise ValueError
    if not 0 <= k <= n:
        return 0
    fewer = min(k, n - k)
    if fewer and fewer * (n // fewer).bit_length() > _MOST_BITS:
        raise _too_large()
    return math.comb(n, k)


def _sum(*terms: Number) -> Number:
    """A long sum is taken by halves, so that most of its denominators stay short."""
    if len(terms) > _FEW_TERMS:
        terms = (_sum(*terms[: len(terms) // 2]), _sum(*terms[len(terms) // 2 :]))
    return _bounded(sum(terms))


def _product(*factors: Number) -> Number:
    result: Number = 1
    for factor in factors:
        result = _bounded(result * factor)
    return result


def _floor(number: Number) -> int:
    if isinstance(number, Real) and 2 * number.error >= 1:
        cause = f"{value_text(number)} is not known to its last digit, which this needs"
        raise BayesworkError("limit", cause, mend="use a smaller number")
    return math.floor(number)


def _modulo(number: Number, divisor: Number) -> Number:
    return simplest(number - divisor * _floor(ratio(number, divisor)))


class Operation(NamedTuple):
    """An operator or function: what it does to exact values, and NumPy's name for it on floats.

    One with `parameters` is a function, which a problem calls by its name or by its `other_names`.
    """

    exact: Callable[..., Value]
    ufunc: str = ""
    parameters: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()


OPERATIONS = {
    "+": Operation(_sum, "add"),
    "-": Operation(lambda left, right: _bounded(left - right), "subtract"),
    "*": Operation(_product, "multiply"),
    "/": Operation(lambda top, bottom: _bounded(ratio(top, bottom)), "divide"),
    "mod": Operation(_modulo, "mod"),
    "^": Operation(power, "power"),
    "neg": Operation(operator.neg, "negative"),
    "min": Operation(lambda *numbers: as_number(min(numbers)), "minimum"),
    "max": Operation(lambda *numbers: as_number(max(numbers)), "maximum"),
    "C": Operation(_choose, "", ("n", "k"), ("choose", "comb", "ncr")),
    "abs": Operation(abs, "abs", ("x",)),
    "floor": Operation(_floor, "floor", ("x",)),
    "sqrt": Operation(sqrt, "sqrt", ("x",)),
    "exp": Operation(exp, "exp", ("x",)),
    "log": Operation(log, "log", ("x",), ("ln",)),
    "factorial": Operation(_factorial, "", ("x",)),
    "=": Operation(operator.eq, "equal"),
    "!=": Operation(operator.ne, "not_equal"),
    "<": Operation(operator.lt, "less"),
    "<=": Operation(operator.le, "less_equal"),
    ">": Operation(operator.gt, "greater"),
    ">=": Operation(operator.ge, "greater_equal"),
    "in": Operation(lambda value, *members: value in members),
    "between": Operation(lambda value, low, high: low <= value <= high),
    "blank": Operation(lambda value: value == BLANK),
    "and": Operation(lambda *events: all(events)),
    "or": Operation(lambda *events: any(events)),
    "not": Operation(operator.not_),
    "if": Operation(lambda condition, then, otherwise: then if condition else otherwise),
}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
COMPARISONS = frozenset(OPPOSITE)
CONNECTIVES = frozenset({"and", "or", "not"})
TRUTH_VALUED = COMPARISONS | CONNECTIVES | {"in", "between", "blank"}
# These take any number of operands, and can be worked out two at a time.
ASSOCIATIVE = frozenset({"and", "or", "+", "*", "min", "max"})
