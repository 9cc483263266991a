"""A density as pieces that a student can integrate: sums of powers, perhaps times exp(−rate x)."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.exact_steps import antiderivative
from bayeswork.engine.continuous.solving import line, powers, shapes
from bayeswork.engine.continuous.terms import (
    ZERO,
    End,
    Integral,
    Rational,
    Term,
    Unknown,
    added,
    holding,
    is_call,
)
from bayeswork.explain.densities.laws import written
from bayeswork.explain.terms import minus, plus
from bayeswork.model.expressions import Apply, Expr, Literal
from bayeswork.model.numbers import Exact, magnitude, simplest

_MOST_TERMS = 5
_MOST_PIECES = 3
_MOST_TURNS = 12
_LONGEST_NUMBER = 10**7
_TURNING = ("positive", "nonnegative", "abs", "max")


class NoPiecesError(Exception):
    """The density is not of that form, or would be too long to read."""


@dataclass(frozen=True, slots=True)
class Piece:
    """From `low` to `high`, Σ coefficient × x^power, times exp(−`rate` x)."""

    low: End
    high: End
    coefficients: Mapping[Exact, Exact]
    rate: Exact = 0

    def antiderivative(self) -> "Piece":
        """With no rate, a power of −1 here has no power for its antiderivative, and is refused.

        >>> Piece(0, 3, {2: 6}).antiderivative().coefficients
        {3: 2}
        """
        found: dict[Exact, Exact] = {}
        for power, coefficient in self.coefficients.items():
            if not self.rate and power != -1:
                found[power + 1] = simplest(Fraction(coefficient, power + 1))
            elif self.rate and isinstance(power, int) and 0 <= power < _MOST_TERMS:
                # By parts, once for each power down to 0.
                for j in range(power + 1):
                    share = Fraction(coefficient * math.perm(power, j), self.rate ** (j + 1))
                    found[power - j] = simplest(found.get(power - j, 0) - share)
            else:
                raise NoPiecesError
        return Piece(self.low, self.high, {k: c for k, c in found.items() if c}, self.rate)

    def at(self, x: Expr) -> Expr:
        """Its formula, with a term that is added written first."""
        terms = sorted(self.coefficients.items(), key=lambda term: (term[1] < 0, term[0]))
        is_negative = terms[0][1] < 0
        sizes = [_term(magnitude(coefficient), x, power) for power, coefficient in terms]
        added = sum((coefficient < 0) == is_negative for _, coefficient in terms)
        whole = minus(plus(sizes[:added]), *sizes[added:])
        if self.rate:
            decay = "exp(-(rate * x))" if self.rate > 0 else "exp(rate * x)"
            whole = written(
                f"whole * {decay}", whole=whole, rate=Literal(magnitude(self.rate)), x=x
            )
        return Apply("neg", (whole,)) if is_negative else whole

    def scaled(self, by: Exact) -> "Piece":
        found = {power: simplest(each * by) for power, each in self.coefficients.items()}
        return Piece(self.low, self.high, found, self.rate)


def _term(size: Exact, x: Expr, power: Exact) -> Expr:
    top, bottom = map(Literal, size.as_integer_ratio())
    text = "top * x^k / bottom" if power >= 0 else "top / (bottom * x^k)"
    return written(text, top=top, bottom=bottom, x=x, k=Literal(magnitude(power)))


def pieces_of(case: Case, x: Unknown, low: End, high: End) -> list[Piece]:
    """The stretches from `low` to `high` on which a function of x is not 0, in order."""
    inner = (part for part in holding(x, *case.terms) if isinstance(part, Integral))
    case = case.changed({part: _integrated(part) for part in inner})
    found: list[Piece] = []
    for piece in _split(case, x, low, high, _MOST_TURNS):
        last = found[-1] if found else None
        if last and Piece(last.high, piece.high, last.coefficients, last.rate) == piece:
            piece = Piece(found.pop().low, piece.high, piece.coefficients, piece.rate)
        found.append(piece)
        if len(found) > _MOST_PIECES:
            raise NoPiecesError
    return found


def _integrated(integral: Integral) -> Term:
    """The other variable of a joint density, integrated out."""
    case, over = case_of(factor=integral.args[0], unknowns=[integral.over]), integral.over
    if over.is_discrete or (cases := antiderivative(case.around(over)[0], over)) is None:
        raise NoPiecesError
    return case.around(over)[1].integrand * added(each.integrand for each in cases)


def _split(case: Case, x: Unknown, low: End, high: End, turns: int) -> Iterator[Piece]:
    """Settles the innermost test, `abs` or `max`, on each side of the point where it turns."""
    if not case or low >= high:
        return
    turning = next((part for part in holding(x, *case.terms) if is_call(part, *_TURNING)), None)
    if turning is None:
        yield from _smooth(case, x, low, high)
        return
    if not turns:
        raise NoPiecesError
    gaps = [left - right for left, right in combinations(turning.args, 2)] or turning.args
    points = sorted({point for gap in gaps for point in _root(gap, x) if low < point < high})
    for start, stop in zip([low, *points], [*points, high], strict=True):
        settled = case.changed({turning: _settled(turning, x, inside(start, stop))})
        yield from _split(settled, x, start, stop, turns - 1)


def _exact(term: Term) -> Exact:
    if not isinstance(term, Rational):
        raise NoPiecesError
    return term.value


def _root(term: Term, x: Unknown) -> list[Exact]:
    if x not in term.unknowns:
        return []
    if (straight := line(term, x)) is None:
        raise NoPiecesError
    return [_exact(-straight[1] / straight[0])]


def inside(low: End, high: End) -> Exact:
    """Some point between two ends."""
    if isinstance(low, float):
        return 0 if isinstance(high, float) else high - 1
    return low + 1 if isinstance(high, float) else Fraction(low + high, 2)


def _settled(turning: Term, x: Unknown, point: Exact) -> Term:
    def height(term: Term) -> Exact:
        return _exact(fn.at(term, x, point))

    if is_call(turning, "abs"):
        return max(turning.args[0], -turning.args[0], key=height)
    return max(turning.args, key=height) if is_call(turning, "max") else fn.at(turning, x, point)


def _smooth(case: Case, x: Unknown, low: End, high: End) -> Iterator[Piece]:
    rate = -_exact(shapes(case.log, x).get(x, ZERO))
    expanded = powers(fn.exp(case.log + rate * x) * case.factor, x)
    if case.tests or expanded is None or len(expanded) > _MOST_TERMS:
        raise NoPiecesError
    coefficients = {power: _exact(each) for power, each in expanded.items()}
    if any(max(abs(c.numerator), c.denominator) > _LONGEST_NUMBER for c in coefficients.values()):
        raise NoPiecesError
    if coefficients:
        yield Piece(low, high, coefficients, rate)
