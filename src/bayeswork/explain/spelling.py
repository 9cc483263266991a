"""How numbers are spelt in a line of working."""

from fractions import Fraction

from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Expr,
    Index,
    Item,
    Literal,
    Measure,
    Ref,
    kind_of,
    number,
    rewrite,
    walk,
)
from bayeswork.model.numbers import Number, Real, decimal_text

# As many as a line shows of a decimal that ends, so that later lines quote what a reader saw.
_MOST_DIGITS = 7


def spelt_out(expr: Expr) -> Expr:
    """The expression with numbers in place of its named constants and of all but arithmetic."""

    def change(part: Expr) -> Expr | None:
        if isinstance(part, Constant):
            return spelt_out(part.definition)
        is_choice = isinstance(part, Item) or (isinstance(part, Apply) and part.operator == "if")
        is_opaque = is_choice or isinstance(part, Aggregate) or kind_of(part) == "truth"
        if is_opaque and _is_fixed(part):
            return Literal(number(part))
        return None

    return rewrite(expr, change)


def _is_fixed(expr: Expr) -> bool:
    """Whether it is a constant, as a sum over indices of its own may be."""
    own = {Index(part.index) for part in walk(expr) if isinstance(part, Aggregate)}
    return all(part in own for part in walk(expr) if isinstance(part, Ref | Index | Measure))


def spelt_like(value: Number, numbers: Expr, *, percent: bool = True) -> Expr:
    """A value in the style of the numbers that it came from: counts, percentages or decimals.

    >>> rest = Apply("-", (Literal(1), Literal(Fraction(1, 100), "1%")))
    >>> spelt_like(Fraction(99, 100), rest).text
    '99%'
    """
    match numbers:
        case Literal() | Apply("/", (Literal(int()), Literal(int()))):
            return numbers
    if isinstance(value, Real) or value.denominator == 1:
        return Literal(value)
    texts = "".join(part.text for part in walk(numbers) if isinstance(part, Literal))
    if Fraction(decimal_text(value, _MOST_DIGITS)) == value:
        if percent and "%" in texts and 0 < value < 1 and "e" not in decimal_text(100 * value):
            return Literal(value, f"{decimal_text(100 * value)}%")
        if any(mark in texts for mark in ".%e"):
            return Literal(value, decimal_text(value))
    return Literal(value)
