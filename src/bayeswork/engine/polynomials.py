"""Ratios of polynomials in one unknown, and where they turn."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import TypeAlias

from bayeswork.model.numbers import INFINITY, Exact, Number

# Coefficients from the constant term up, with no zeros at the top.
Polynomial: TypeAlias = tuple[Exact, ...]

_HALVINGS = 140
_SIMPLE_DENOMINATOR = 10**20


def plus(left: Polynomial, right: Polynomial) -> Polynomial:
    total = [a + b for a, b in zip_longest(left, right, fillvalue=0)]
    while total and not total[-1]:
        total.pop()
    return tuple(total)


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    total: Polynomial = ()
    for degree, a in enumerate(left):
        total = plus(total, (0,) * degree + tuple(a * b for b in right))
    return total


def divided(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    quotient: Polynomial = ()
    while len(top) >= len(bottom):
        term = (0,) * (len(top) - len(bottom)) + (Fraction(top[-1], bottom[-1]),)
        quotient, top = plus(quotient, term), plus(top, times(term, _negated(bottom)))
    return quotient, top


def _negated(polynomial: Polynomial) -> Polynomial:
    return tuple(-coefficient for coefficient in polynomial)


def _slope(polynomial: Polynomial) -> Polynomial:
    return tuple(degree * coefficient for degree, coefficient in enumerate(polynomial))[1:]


def _at(polynomial: Polynomial, x: Exact) -> Exact:
    total: Exact = 0
    for coefficient in reversed(polynomial):
        total = total * x + coefficient
    return total


def _crossings(
    polynomial: Polynomial, first: Exact = 0, last: Exact = 1, halvings: int = _HALVINGS
) -> list[Fraction]:
    """Where the sign changes between two ends: exactly, if that is at a simple fraction."""
    if len(polynomial) < 2:
        return []
    found = []
    turns = _crossings(_slope(polynomial), first, last)
    for low, high in pairwise((Fraction(first), *turns, Fraction(last))):
        start = _at(polynomial, low)
        if start * _at(polynomial, high) >= 0:
            continue
        if len(polynomial) == 2:
            return [-Fraction(polynomial[0], polynomial[1])]
        for _ in range(halvings):
            middle = (low + high) / 2
            low, high = (middle, high) if start * _at(polynomial, middle) > 0 else (low, middle)
        simple = high.limit_denominator(_SIMPLE_DENOMINATOR)
        found.append(high if _at(polynomial, simple) else simple)
    return found


@dataclass(frozen=True, slots=True)
class Curve:
    """One polynomial over another.

    >>> x, rest = Curve((0, 1)), Curve((1, -1))
    >>> (x * rest).turns()
    [(Fraction(1, 2), True)]
    """

    top: Polynomial
    bottom: Polynomial = (1,)

    @staticmethod
    def line(start: Exact, end: Exact) -> "Curve":
        return Curve(plus((start,), (0, end - start)))

    def __add__(self, other: "Curve") -> "Curve":
        top = plus(times(self.top, other.bottom), times(other.top, self.bottom))
        return _lowest(top, times(self.bottom, other.bottom))

    def __neg__(self) -> "Curve":
        return Curve(_negated(self.top), self.bottom)

    def __sub__(self, other: "Curve") -> "Curve":
        return self + -other

    def __mul__(self, other: "Curve") -> "Curve":
        return _lowest(times(self.top, other.top), times(self.bottom, other.bottom))

    def __truediv__(self, other: "Curve") -> "Curve":
        if not other.top:
            raise ZeroDivisionError
        return self * Curve(other.bottom, other.top)

    def at(self, x: Exact) -> Number:
        """The value, or at a pole the limit from between 0 and 1."""
        if below := _at(self.bottom, x):
            return Fraction(_at(self.top, x), below)
        return INFINITY if _at(self.top, x) * _at(self.bottom, Fraction(1, 2)) > 0 else -INFINITY

    @property
    def has_pole(self) -> bool:
        """Whether the denominator is 0 somewhere between 0 and 1."""
        suspects = (*_crossings(_slope(self.bottom)), Fraction(1, 2))
        return bool(_crossings(self.bottom)) or not all(_at(self.bottom, x) for x in suspects)

    def turns(self, first: Exact = 0, last: Exact = 1) -> list[tuple[Fraction, bool]]:
        """Each peak or trough between two ends, and whether its place is exact."""
        falling = _negated(times(self.top, _slope(self.bottom)))
        slope = plus(times(_slope(self.top), self.bottom), falling)
        return [(x, not _at(slope, x)) for x in _crossings(slope, first, last)]


def common_factor(left: Polynomial, right: Polynomial) -> Polynomial:
    while right:
        left, right = right, divided(left, right)[1]
    return left


def roots(polynomial: Polynomial, first: Exact, last: Exact) -> list[tuple[Fraction, bool]]:
    """Each distinct root strictly between two ends, and whether it is exact.

    >>> roots((1, -4, 4), 0, 1)
    [(Fraction(1, 2), True)]
    """
    simple = divided(polynomial, common_factor(polynomial, _slope(polynomial)))[0]
    return [(x, not _at(simple, x)) for x in _crossings(simple, first, last, 2 * _HALVINGS)]


def _lowest(top: Polynomial, bottom: Polynomial) -> Curve:
    common = common_factor(bottom, top)
    return Curve(divided(top, common)[0], divided(bottom, common)[0])
