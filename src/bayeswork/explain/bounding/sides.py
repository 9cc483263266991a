"""Words and sums for one side of a quantity: its least value, its one value, or its greatest."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from bayeswork.explain.notation import Call, Fenced, Infix, Math, Name, Numeral, Prefix, Words
from bayeswork.explain.symbols import value_math
from bayeswork.model.bounds import Bounds
from bayeswork.model.numbers import Exact, Number, simplest

Side: TypeAlias = Literal[-1, 0, 1]
# A multiple of something, or with None a plain number.
Term: TypeAlias = tuple[Exact, Math | None]

COMPARISON: dict[Side, str] = {-1: ">=", 0: "=", 1: "<="}


def heading(side: Side, reason: str) -> Words:
    """The title of a step.

    >>> heading(1, "total probability"), heading(0, "total probability")
    (('Upper bound: total probability',), ('Total probability',))
    """
    return (f"{'Upper' if side > 0 else 'Lower'} bound: {reason}" if side else reason.capitalize(),)


def end_of(value: Number | Bounds, side: Side) -> Number:
    return (value.high if side > 0 else value.low) if isinstance(value, Bounds) else value


def at_end(quantity: Math, side: Side) -> Math:
    if not side:
        return quantity
    return Infix(" ", (Name("greatest" if side > 0 else "least"), whole(quantity)))


def whole(quantity: Math) -> Math:
    """A quantity that reads as one thing."""
    return quantity if isinstance(quantity, Call | Fenced) else Fenced(quantity, "[]")


def summed(terms: Sequence[Term]) -> Math:
    """A sum of multiples, which starts with one that is added if it can."""
    left = [term for term in terms if term[0]]
    if first := next((term for term in left if term[0] > 0), None):
        left.insert(0, left.pop(left.index(first)))
    total: Math | None = None
    for multiple, term in left:
        size = simplest(max(multiple, -multiple))
        times = value_math(size)
        part = times if term is None else term if size == 1 else Infix("*", (times, term))
        sign = "+" if multiple > 0 else "-"
        if total is None:
            total = part if multiple > 0 else Prefix("-", part)
        elif isinstance(total, Infix) and total.operator == sign:
            total = Infix(sign, (*total.parts, part))
        else:
            total = Infix(sign, (total, part))
    return total or Numeral(0)
