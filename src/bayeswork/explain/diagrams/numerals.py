"""How a figure spells its numbers: as the problem does, in fractions, decimals or percentages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal as OneOf

from bayeswork.explain.diagrams.data import UNKNOWN, Quantity
from bayeswork.explain.diagrams.structure import relations
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Expr, Literal, walk
from bayeswork.model.laws import expressions_in
from bayeswork.model.numbers import Number, Real, decimal_text, exact_text, simplest
from bayeswork.model.problem import Problem

GAP = "______"
RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = str.maketrans(RAISED, "-0123456789")
_LARGEST_DENOMINATOR = {"fraction": 99_999, "decimal": 99, "percentage": 99}
_LARGEST_COUNT = 10**20


@dataclass(frozen=True, slots=True)
class Numerals:
    """A way of spelling numbers. A blank one leaves a gap for each, to be filled in.

    >>> Numerals("fraction").quantity(Fraction(9, 14)).in_full
    '9/14 ≈ 0.643'
    >>> [Numerals("percentage").quantity(Fraction(9, n)).text for n in (1000, 109)]
    ['0.9%', '≈8.26%']
    """

    style: OneOf["fraction", "decimal", "percentage"]
    blank: bool = False

    def quantity(self, value: Number | Bounds | None, out_of: Number | None = None) -> Quantity:
        """A probability; with `out_of`, as a count over that many, such as 30/50."""
        if value is None or isinstance(value, Bounds):
            return Quantity(None, "–") if value is None else UNKNOWN
        if self.blank:
            return Quantity(value, GAP)
        decimal = self._decimal(value)
        if isinstance(value, Real):
            return Quantity(value, decimal)
        beside = f"≈ {decimal[1:]}" if decimal.startswith("≈") else f"= {decimal}"
        is_countable = isinstance(out_of, int) and 0 < out_of < _LARGEST_COUNT
        if is_countable and isinstance(count := simplest(value * (out_of or 0)), int):
            return Quantity(value, f"{count}/{out_of}", beside)
        if value in (0, 1) and self.style != "percentage":
            return Quantity(value, exact_text(value))
        as_fraction = self.style == "fraction" or decimal.startswith("≈")
        if as_fraction and 1 < value.denominator <= _LARGEST_DENOMINATOR[self.style]:
            return Quantity(value, exact_text(value), beside)
        return Quantity(value, decimal)

    def alike(self, values: Iterable[Number | Bounds | None]) -> list[Quantity]:
        """Numbers to be compared: where one has to be rounded, none is left as a fraction."""
        spelt = [self.quantity(value) for value in values]
        if not any(quantity.text.startswith("≈") for quantity in spelt):
            return spelt
        return [
            Quantity(q.value, self._decimal(q.value)) if q.value and q.decimal else q for q in spelt
        ]

    def ranged(self, bounds: Bounds) -> Quantity:
        """An open probability, where a figure has room for its range."""
        low, high = self.alike((bounds.low, bounds.high))
        return Quantity(None, f"{low.text} to {high.text}", ends=(bounds.low, bounds.high))

    def count(self, value: Number | Bounds) -> Quantity:
        if isinstance(value, Bounds) or self.blank:
            return self.quantity(value)
        is_short = isinstance(value, int) and abs(value) < _LARGEST_COUNT
        return Quantity(value, f"{value:,}" if is_short else rounded(value))

    def _decimal(self, value: Number) -> str:
        if self.style == "percentage" and not 0 < value < Fraction(1, 10**6):
            return f"{rounded(value * 100, whole=100)}%"
        return rounded(value)


def rounded(value: Number, whole: int = 1) -> str:
    """A short decimal, marked where it is not exact, and never rounded up to certainty.

    >>> rounded(Fraction(1568, 10000)), rounded(Fraction(99998, 99999)), rounded(Fraction(1, 10**9))
    ('0.1568', '≈0.99999', '10⁻⁹')
    """
    text = decimal_text(value, 5)
    sign = "" if _is_all_of(text, value) else "≈"
    if sign:
        tries = (decimal_text(value, digits) for digits in range(3, 9))
        text = next((found for found in tries if found != str(whole)), str(whole))
    digits, _, power = (
        f"{Decimal(text):e}" if text.lstrip("-").startswith("0.0000") else text
    ).partition("e")
    if not power:
        return sign + text
    raised = power.translate({plain: high for high, plain in LOWERED.items()})
    return f"{sign}{'' if digits == '1' else f'{digits}×'}10{raised}"


def _is_all_of(text: str, value: Number) -> bool:
    """Whether a decimal leaves out nothing that is known of a number."""
    if text != decimal_text(value):
        return False
    return isinstance(value, Real) or Fraction(Decimal(text)) == value


def numerals_of(problem: Problem, blank: bool) -> Numerals:
    """The spelling that the problem itself uses."""
    written = "".join(
        part.text
        for part in walk(*_stated(problem))
        if isinstance(part, Literal) and part.kind == "number"
    )
    if "%" in written:
        return Numerals("percentage", blank)
    return Numerals("decimal" if "." in written or "e" in written else "fraction", blank)


def _stated(problem: Problem) -> Iterator[Expr]:
    for variable in problem.variables.values():
        yield from expressions_in(variable.law)
    for relation in relations(problem):
        yield from (relation.left, relation.right)
