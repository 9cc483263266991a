"""Numbers: exact wherever they can be, and otherwise carrying a bound on their error."""

import math
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias, TypeVar

PRECISE = Context(prec=60, Emin=MIN_EMIN, Emax=MAX_EMAX)
ROUGH = Context(prec=6, Emin=MIN_EMIN, Emax=MAX_EMAX)
# Twenty digits are kept in hand, so long sums of positive terms stay within this.
ROUNDING = Decimal("1e-40")
SHOWN_DIGITS = 15
_SAME_VALUE = Context(prec=30, Emin=MIN_EMIN, Emax=MAX_EMAX)
_SIMPLE_DIGITS = 12
_DIRECT_BITS = 1_000


class Real:
    """A number known to within `error`. Two that cannot be told apart are equal.

    Its exponent is unbounded for any practical purpose, so it never underflows.

    >>> root = Real(PRECISE.sqrt(Decimal(2)))
    >>> root * root == 2
    True
    """

    __slots__ = ("error", "value")

    def __init__(self, value: Decimal, error: Decimal = Decimal(0)) -> None:
        self.value = value
        self.error = Decimal(0)
        if value.is_finite():
            self.error = max(error, ROUGH.multiply(value.copy_abs(), ROUNDING))

    def __add__(self, other: "Number") -> "Real":
        that = inexact(other)
        return Real(PRECISE.add(self.value, that.value), ROUGH.add(self.error, that.error))

    def __mul__(self, other: "Number") -> "Real":
        that = inexact(other)
        product = PRECISE.multiply(self.value, that.value)
        if not product.is_finite():
            return Real(product)
        from_that = ROUGH.multiply(ROUGH.add(self.value.copy_abs(), self.error), that.error)
        return Real(product, ROUGH.fma(that.value.copy_abs(), self.error, from_that))

    def __truediv__(self, other: "Number") -> "Real":
        that = inexact(other)
        if not that:
            raise ZeroDivisionError
        quotient = PRECISE.divide(self.value, that.value)
        if not (quotient.is_finite() and that.value.is_finite()):
            return Real(quotient)
        spread = ROUGH.fma(quotient.copy_abs(), that.error, self.error)
        return Real(quotient, ROUGH.divide(spread, that.value.copy_abs()))

    def __pow__(self, exponent: int) -> "Real":
        if exponent < 0:
            return 1 / self**-exponent
        if not self:
            return Real(Decimal(0), ROUGH.power(self.error, exponent)) if exponent else inexact(1)
        return self.through(
            lambda x: PRECISE.power(x, exponent),
            lambda x: ROUGH.multiply(exponent, ROUGH.power(x, exponent - 1)),
        )

    def through(
        self, function: Callable[[Decimal], Decimal], slope: Callable[[Decimal], Decimal]
    ) -> "Real":
        """The value of a smooth function here, its error scaled by the function's slope."""
        if not self.error:
            return Real(function(self.value))
        return Real(function(self.value), ROUGH.multiply(slope(self.value).copy_abs(), self.error))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Real":
        return Real(self.value.copy_negate(), self.error)

    def __abs__(self) -> "Real":
        return Real(self.value.copy_abs(), self.error)

    def __sub__(self, other: "Number") -> "Real":
        return self + -inexact(other)

    def __rsub__(self, other: "Number") -> "Real":
        return -self + other

    def __rtruediv__(self, other: "Number") -> "Real":
        return inexact(other) / self

    def __bool__(self) -> bool:
        return self.value.copy_abs() > self.error

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | Fraction | Real):
            return NotImplemented
        return self.value == inexact(other).value or not self - other

    def __lt__(self, other: "Number") -> bool:
        return self.value < inexact(other).value and self != other

    def __gt__(self, other: "Number") -> bool:
        return inexact(other) < self

    def __le__(self, other: "Number") -> bool:
        return not self > other

    def __ge__(self, other: "Number") -> bool:
        return not self < other

    def __hash__(self) -> int:
        return _hash_of(_SAME_VALUE.plus(self.value)) if self else 0

    def __floor__(self) -> int:
        closest = round(self.value)
        return closest if self == closest else math.floor(self.value)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __float__(self) -> float:
        return float(self.value) if self else 0.0

    def __repr__(self) -> str:
        return f"≈{decimal_text(self)}"


@lru_cache(maxsize=4096)
def _hash_of(rounded: Decimal) -> int:
    """A number that rounds like a simple fraction must find that fraction in a table."""
    if rounded.is_finite() and abs(rounded.adjusted()) < _SIMPLE_DIGITS:
        simple = Fraction(rounded).limit_denominator(10**_SIMPLE_DIGITS)
        if _SAME_VALUE.divide(simple.numerator, simple.denominator) == rounded:
            return hash(simple)
    return hash(rounded)


Exact: TypeAlias = int | Fraction
Number: TypeAlias = int | Fraction | Real

_N = TypeVar("_N", Exact, Number)

INFINITY = Real(Decimal("Infinity"))
PI = Real(Decimal("3.14159265358979323846264338327950288419716939937510582097494"))


def to_decimal(number: Number) -> Decimal:
    """The number to sixty digits."""
    if isinstance(number, Real):
        return number.value
    return PRECISE.divide(_leading_digits(number.numerator), _leading_digits(number.denominator))


def _leading_digits(whole: int) -> Decimal:
    # Converting a huge integer takes quadratic time, and only its head matters.
    shift = whole.bit_length() - _DIRECT_BITS
    if shift <= 0:
        return Decimal(whole)
    return PRECISE.multiply(Decimal(whole >> shift), PRECISE.power(2, shift))


def inexact(number: Number) -> Real:
    return number if isinstance(number, Real) else Real(to_decimal(number))


def to_float(number: Number | float) -> float:
    """The nearest float, which is infinite if the number is too large for any other."""
    return number if isinstance(number, float) else float(to_decimal(number))


def is_finite(number: Number) -> bool:
    return not isinstance(number, Real) or number.value.is_finite()


def bit_length(number: Exact) -> int:
    """That of the longer of its numerator and denominator."""
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def digits_in(number: Number) -> int:
    """About how many digits it takes to write the number's numerator or denominator in full.

    >>> digits_in(Fraction(3, 10**500)), digits_in(Real(Decimal("2e-900")))
    (500, 900)
    """
    if isinstance(number, Real):
        return abs(number.value.adjusted())
    return int(bit_length(number) * math.log10(2))


def magnitude(number: _N) -> _N:
    """`abs`, whose type is lost on a union."""
    return -number if number < 0 else number


def simplest(number: _N) -> _N:
    """A whole fraction as an `int`, which is far quicker to hash and add."""
    return number.numerator if isinstance(number, Fraction) and number.denominator == 1 else number


def ratio(top: Number, bottom: Number) -> Number:
    """Division that never turns two integers into a float.

    >>> ratio(30, 50), ratio(4, 2)
    (Fraction(3, 5), 2)
    """
    if isinstance(top, Real) or isinstance(bottom, Real):
        return inexact(top) / bottom
    return simplest(Fraction(top, bottom))


def from_float(number: float) -> Number:
    """What a Python float looks like it means.

    >>> from_float(0.1), from_float(1 / 3), from_float(1 - 0.9)
    (Fraction(1, 10), Fraction(1, 3), Fraction(1, 10))
    """
    printed = Decimal(repr(float(number)))
    if printed.is_nan():
        raise ValueError("NaN is not a number")
    if printed.is_infinite():
        return Real(printed)
    if len(PRECISE.normalize(printed).as_tuple().digits) <= 12:
        return simplest(Fraction(printed))
    size, slack = abs(Fraction(printed)), Fraction(1, 10**12)
    found = _simplest_between(size * (1 - slack), size * (1 + slack))
    return simplest(found if number > 0 else -found)


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    middle = round((low + high) / 2)
    if low <= middle <= high:
        return Fraction(middle)
    whole = math.floor(low)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


@lru_cache(maxsize=32)  # A long number takes quadratic time, and the work repeats it.
def exact_text(number: Exact) -> str:
    """An integer or a fraction in lowest terms, however many digits it has.

    >>> exact_text(Fraction(18, 28))
    '9/14'
    """
    # Decimal is not subject to Python's limit on turning integers into text.
    top = f"{Decimal(number.numerator):f}"
    return top if number.denominator == 1 else f"{top}/{Decimal(number.denominator):f}"


def decimal_text(number: Number, digits: int = SHOWN_DIGITS) -> str:
    """The number to at most `digits` significant digits, and none that its error puts in doubt.

    >>> decimal_text(Fraction(9, 14), 4), decimal_text(Fraction(1, 10**900)), decimal_text(2500)
    ('0.6429', '1e-900', '2500')
    """
    value = to_decimal(number)
    if value.is_infinite():
        return "inf" if value > 0 else "-inf"
    if not number:
        return "0"
    if isinstance(number, Real):
        digits = max(1, min(digits, ROUGH.divide(value, number.error).adjusted()))
    rounded = Context(digits, "ROUND_HALF_UP", MIN_EMIN, MAX_EMAX).normalize(value)
    if -7 < rounded.adjusted() < SHOWN_DIGITS:
        return f"{rounded:f}"
    return f"{rounded:e}".replace("e+", "e")
