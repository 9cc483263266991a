"""The gamma function: exactly where it cancels to a fraction, and otherwise to forty digits."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from bayeswork.model.expressions import Apply, Expr, Literal, number, rewrite
from bayeswork.model.numbers import PI, Exact, Number, Real, inexact, ratio, simplest
from bayeswork.model.operations import EXACT_BITS, exp, log

_FAR_ENOUGH = 100
# Stirling's series; from 100 on, the next term is below 1e-40.
_STIRLING = (
    (1, 12),
    (-1, 360),
    (1, 1260),
    (-1, 1680),
    (1, 1188),
    (-691, 360360),
    (1, 156),
    (-3617, 122400),
    (43867, 244188),
    (-174611, 125400),
)


def log_gamma(x: Number) -> Number:
    """log Γ(x) for x above 0, which for a whole number is log (x − 1)!.

    >>> log_gamma(201) == log(math.factorial(200)), 2 * log_gamma(ratio(1, 2)) == log(PI)
    (True, True)
    """
    if x <= 0:
        raise ValueError
    if isinstance(x, int) and x < _FAR_ENOUGH:
        return _log_factorial(x - 1)
    steps = max(0, _FAR_ENOUGH - math.floor(x))
    far = inexact(x + steps)
    series = sum(ratio(*terms) / far ** (2 * j + 1) for j, terms in enumerate(_STIRLING))
    climbed = math.prod((x + step for step in range(steps)), start=ratio(1, 1))
    return (far - ratio(1, 2)) * log(far) - far + log(2 * PI) / inexact(2) + series - log(climbed)


@cache
def _log_factorial(n: int) -> Number:
    return log(math.factorial(n))


def gamma_product(tops: Sequence[Exact], bottoms: Sequence[Exact]) -> Exact | None:
    """Π Γ(top) / Π Γ(bottom), if they pair off a whole number apart and it is of a workable size.

    >>> gamma_product([Fraction(5, 2), 4], [Fraction(1, 2)])
    Fraction(9, 2)
    """
    count = max(len(tops), len(bottoms))
    sides = (
        sorted([*side, *[1] * (count - len(side))], key=lambda x: (x % 1, x))
        for side in (tops, bottoms)
    )
    pairs = list(zip(*sides, strict=True))
    size = sum(abs(top - bottom) * max(top, bottom).numerator.bit_length() for top, bottom in pairs)
    if size > EXACT_BITS or any((top - bottom) % 1 for top, bottom in pairs):
        return None
    return simplest(math.prod(Fraction(_rising(b, t), _rising(t, b)) for t, b in pairs))


def _rising(low: Exact, high: Exact) -> Exact:
    """low (low + 1) ... (high − 1)."""
    steps = range(low.numerator, int(high * low.denominator), low.denominator)
    return Fraction(math.prod(steps), low.denominator ** len(steps))


def worked_out(formula: Expr) -> Expr:
    """A formula of constants with a number for each `Γ` and `B`, which the language lacks."""

    def special(part: Expr) -> Expr | None:
        if not (isinstance(part, Apply) and part.operator in ("Γ", "B")):
            return None
        tops = list(map(number, part.operands))
        bottoms = [sum(tops)] * (part.operator == "B")
        exact = [x for x in tops if not isinstance(x, Real)]
        found = gamma_product(exact, [sum(exact)] * len(bottoms)) if exact == tops else None
        return Literal(found or exp(sum(map(log_gamma, tops)) - sum(map(log_gamma, bottoms))))

    return rewrite(formula, special)
