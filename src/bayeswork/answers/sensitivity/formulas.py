"""The ratio of polynomials that an exact answer follows, found by Thiele's continued fraction."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias

from bayeswork.answers.sensitivity.ranges import Range
from bayeswork.answers.sensitivity.results import Formula
from bayeswork.engine.polynomials import Curve, Polynomial, divided, plus, times
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Apply, Expr, Literal, number
from bayeswork.model.numbers import Exact, Number, Real, bit_length, is_finite

ValueAt: TypeAlias = Callable[[Exact], Number | Bounds | None]

MOST_DEGREE = 24
# Steps of 619/1009 of a range never fall into a pattern that a formula could share by symmetry.
_STRIDE, _PRIME = 619, 1009
# Two different formulas agree at a fraction with this denominator only if it divides a coefficient
# of their difference.
_HUGE_PRIME = 2**127 - 1


def fitted(value_at: ValueAt, span: Range, places: Iterable[Exact]) -> Curve | None:
    """The formula of a smooth answer, if it is exact at these places and at one far from simple."""

    def share(top: int, bottom: int) -> Exact:
        return span.low + (span.high - span.low) * Fraction(top, bottom)

    nodes = [share(at * _STRIDE % _PRIME, _PRIME) for at in range(1, 2 * MOST_DEGREE + 3)]
    witness = share(2 * _HUGE_PRIME // 5, _HUGE_PRIME)
    # Each degree adds the length of the argument to the answer, which foretells a hopeless fit.
    if (
        _bits(value_at(witness)) - _bits(value_at(nodes[0]))
        > MOST_DEGREE * _HUGE_PRIME.bit_length()
    ):
        return None
    if (curve := _through((node, value_at(node)) for node in nodes)) is None:
        return None
    for place in (*places, witness):
        value = value_at(place)
        is_pole = isinstance(value, Real) and not is_finite(value)
        if not (is_pole or (isinstance(value, int | Fraction) and curve.at(place) == value)):
            return None
    return curve


def _bits(value: Number | Bounds | None) -> int:
    return bit_length(value) if isinstance(value, int | Fraction) else 0


def _through(points: Iterable[tuple[Exact, Number | Bounds | None]]) -> Curve | None:
    """The first convergent that also passes through the next point."""
    terms: list[tuple[Exact, Exact]] = []
    earlier, curve = Curve((), (1,)), Curve((1,), ())
    for x, y in points:
        if not isinstance(y, int | Fraction):
            return None
        if terms and curve.at(x) == y:
            return curve
        term = y
        for node, inverse_difference in terms:
            if term == inverse_difference:
                return None
            term = Fraction(x - node, term - inverse_difference)
        gap: Polynomial = (-terms[-1][0], 1) if terms else (1,)
        top = plus(times((term,), curve.top), times(gap, earlier.top))
        bottom = plus(times((term,), curve.bottom), times(gap, earlier.bottom))
        earlier, curve = curve, Curve(top, bottom)
        terms.append((x, term))
    return None


def formula_of(curve: Curve, unknown: Expr) -> Formula:
    """A curve with whole coefficients, and a denominator that is positive as stated.

    >>> from bayeswork.model.expressions import Constant
    >>> from bayeswork.model.spelling import spell
    >>> spell(formula_of(Curve((0, 6), (2, 4)), Constant("p", Literal(0))).expr)
    '3 * p / (1 + 2 * p)'
    """
    coefficients = (*curve.top, *curve.bottom)
    scale = Fraction(
        lcm(*(c.denominator for c in coefficients)), gcd(*(c.numerator for c in coefficients))
    )
    stated = number(unknown)
    if sum(c * stated**degree for degree, c in enumerate(curve.bottom)) < 0:
        scale = -scale
    top, bottom = (tuple(int(c * scale) for c in side) for side in (curve.top, curve.bottom))
    written = _factored(top, unknown)
    if bottom != (1,):
        written = Apply("/", (written, _factored(bottom, unknown)))
    return Formula(written, top or (0,), bottom)


def _factored(polynomial: Polynomial, x: Expr) -> Expr:
    """The powers of x and 1 − x come out, as they stand for so many hits and misses."""
    if not polynomial:
        return Literal(0)
    factors: list[Expr] = []
    for root, factor in (((0, 1), x), ((1, -1), Apply("-", (Literal(1), x)))):
        count = 0
        while not (parts := divided(polynomial, root))[1]:
            polynomial, count = parts[0], count + 1
        factors += _power(factor, count)
    if len(polynomial) > 1:
        return _product(1, [*factors, _sum(polynomial, x)])
    return _product(int(polynomial[0]), factors)


def _sum(polynomial: Polynomial, x: Expr) -> Expr:
    terms = [(int(c), list(_power(x, degree))) for degree, c in enumerate(polynomial) if c]
    first = next((term for term in terms if term[0] > 0), terms[0])
    written = _product(*first)
    for coefficient, power in (term for term in terms if term is not first):
        term = _product(abs(coefficient), power)
        written = Apply("+" if coefficient > 0 else "-", (written, term))
    return written


def _power(base: Expr, exponent: int) -> Iterator[Expr]:
    if exponent:
        yield base if exponent == 1 else Apply("^", (base, Literal(exponent)))


def _product(coefficient: int, factors: list[Expr]) -> Expr:
    parts = factors if coefficient == 1 and factors else [Literal(coefficient), *factors]
    return Apply("*", tuple(parts)) if parts[1:] else parts[0]
