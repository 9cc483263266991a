"""Formulas in a query's unknowns, with like terms collected and rational numbers kept exact.

Equal terms are one object, so a formula is a graph that shares its parts. An event is a term that
is 1 or 0, and a label is a whole number.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakValueDictionary

from bayeswork.model.numbers import INFINITY, Exact, Number, Real, bit_length, magnitude, simplest
from bayeswork.model.operations import EXACT_BITS

# An end of a range. It is a float only where it is infinite.
End: TypeAlias = Exact | float
Operand: TypeAlias = "Term | Exact"

by_age, by_rank = attrgetter("serial"), attrgetter("rank", "name")
_serials = count()
_made: WeakValueDictionary[tuple[object, ...], "Term"] = WeakValueDictionary()


class _Shared(type):
    if not TYPE_CHECKING:

        def __call__(cls, *parts):
            key = (cls, *parts)
            term = _made.get(key)
            if term is None:
                term = _made[key] = super().__call__(*parts)
            return term


@dataclass(eq=False, repr=False)
class Term(metaclass=_Shared):
    """A formula. Its `serial` is above those of its parts."""

    args: tuple["Term", ...]

    def __post_init__(self) -> None:
        self.serial = next(_serials)
        self.span: tuple[End, End] | None = None
        self.unknowns: frozenset[Unknown] = self._free()
        # Whether its value can leave the range of floats, and so is worked out as a logarithm.
        self.is_steep: bool = self._is_steep()

    def _free(self) -> frozenset["Unknown"]:
        if len(self.args) == 1:
            return self.args[0].unknowns
        return frozenset().union(*[arg.unknowns for arg in self.args])

    def _is_steep(self) -> bool:
        return False

    def with_args(self, args: tuple["Term", ...]) -> "Term":
        return type(self)(args, *[getattr(self, field.name) for field in fields(self)[1:]])

    def __add__(self, other: Operand) -> "Term":
        return combination(((self, 1), (as_term(other), 1)))

    def __sub__(self, other: Operand) -> "Term":
        return combination(((self, 1), (as_term(other), -1)))

    def __rsub__(self, other: Operand) -> "Term":
        return as_term(other) - self

    def __neg__(self) -> "Term":
        return combination(((self, -1),))

    def __mul__(self, other: Operand) -> "Term":
        return product(((self, 1), (as_term(other), 1)))

    def __truediv__(self, other: Operand) -> "Term":
        return product(((self, 1), (as_term(other), -1)))

    def __rtruediv__(self, other: Operand) -> "Term":
        return as_term(other) / self

    def __pow__(self, exponent: int) -> "Term":
        return product(((self, exponent),))

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass(eq=False, repr=False)
class Rational(Term):
    value: Exact


@dataclass(eq=False, repr=False)
class Rounded(Term):
    value: Decimal
    error: Decimal


@dataclass(eq=False, repr=False)
class Unknown(Term):
    """A continuous or a discrete quantity, which has `values` or else takes whole numbers."""

    name: str
    low: End
    high: End
    is_discrete: bool
    values: tuple[Exact, ...] | None
    # Higher than that of the unknowns on which its law depends.
    rank: int

    def named(self, name: str, rank: int = 0) -> "Unknown":
        return Unknown((), name, self.low, self.high, self.is_discrete, self.values, rank)

    def ranged(self, low: End, high: End) -> "Unknown":
        return Unknown((), self.name, low, high, self.is_discrete, None, self.rank)

    def _free(self) -> frozenset["Unknown"]:
        return frozenset((self,))

    @property
    def count(self) -> End:
        if self.values is not None:
            return len(self.values)
        return self.high - self.low + 1 if self.is_discrete else math.inf

    def listed(self) -> Iterable[Exact]:
        return range(int(self.low), int(self.high) + 1) if self.values is None else self.values


@dataclass(eq=False, repr=False)
class Sum(Term):
    coefficients: tuple[Exact, ...]
    constant: Exact

    def _is_steep(self) -> bool:
        return any(arg.is_steep for arg in self.args)


@dataclass(eq=False, repr=False)
class Product(Term):
    exponents: tuple[Exact, ...]

    def _is_steep(self) -> bool:
        return any(arg.is_steep for arg in self.args)


@dataclass(eq=False, repr=False)
class Call(Term):
    name: str

    def _is_steep(self) -> bool:
        return self.name == "weight"


@dataclass(eq=False, repr=False)
class Lookup(Term):
    """The first argument picks, by these keys, one of the others. The last is for any other key."""

    keys: tuple[Exact, ...]


@dataclass(eq=False, repr=False)
class Integral(Term):
    """Its one argument integrated, or if `over` is discrete summed, across the range of `over`."""

    over: Unknown

    def _free(self) -> frozenset[Unknown]:
        return self.args[0].unknowns - {self.over}

    def _is_steep(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Rows:
    """Observations as columns, and how many times each row was seen."""

    columns: Mapping[Unknown, list[Exact]]
    times: list[int]


@dataclass(eq=False, repr=False)
class Total(Term):
    """Its one argument added up over some rows."""

    rows: Rows

    def _free(self) -> frozenset[Unknown]:
        return self.args[0].unknowns.difference(self.rows.columns)


def as_term(value: "Term | Number | float") -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, float):
        return ENDLESS if value > 0 else -ENDLESS
    if isinstance(value, Real):
        return -as_term(-value) if value.value < 0 else Rounded((), value.value, value.error)
    return Rational((), simplest(value))


ZERO, ONE, ENDLESS = as_term(0), as_term(1), as_term(INFINITY)
HALF = Fraction(1, 2)


def continuous(name: str, low: End = -math.inf, high: End = math.inf) -> Unknown:
    return Unknown((), name, low, high, False, None, 0)


def counting(name: str, low: End, high: End) -> Unknown:
    return Unknown((), name, low, high, True, None, 0)


def one_of(name: str, values: Iterable[Exact]) -> Unknown:
    listed = tuple(sorted(set(values)))
    return Unknown((), name, listed[0], listed[-1], True, listed, 0)


def summands(term: Term) -> list[tuple[Term, Exact]]:
    """The parts of a sum with their coefficients; its constant is a multiple of `ONE`."""
    if isinstance(term, Sum):
        parts = list(zip(term.args, term.coefficients, strict=True))
        return [*parts, (ONE, term.constant)] if term.constant else parts
    if isinstance(term, Rational):
        return [(ONE, term.value)] if term.value else []
    return [(term, 1)]


def factors(term: Term) -> list[tuple[Term, Exact]]:
    """The bases of a product with their exponents, its coefficient among them."""
    if isinstance(term, Sum) and len(term.args) == 1 and not term.constant:
        return [(as_term(term.coefficients[0]), 1), *factors(term.args[0])]
    if isinstance(term, Product):
        return list(zip(term.args, term.exponents, strict=True))
    return [] if term is ONE else [(term, 1)]


def combination(parts: Iterable[tuple[Term, Exact]]) -> Term:
    """The sum of these terms, each times its coefficient.

    >>> x = continuous("x")
    >>> (x + 1) * 2 - x is x + 2
    True
    """
    collected: dict[Term, Exact] = {}
    for term, times in parts:
        for part, coefficient in summands(term):
            share = coefficient if times == 1 else coefficient * times
            collected[part] = collected[part] + share if part in collected else share
    constant = simplest(collected.pop(ONE, 0))
    kept = tuple(sorted((part for part, times in collected.items() if times), key=by_age))
    if not kept:
        return Rational((), constant)
    if len(kept) == 1 and not constant and collected[kept[0]] == 1:
        return kept[0]
    return Sum(kept, tuple([simplest(collected[part]) for part in kept]), constant)


def added(terms: Iterable[Term]) -> Term:
    return combination((term, 1) for term in terms)


def product(parts: Iterable[tuple[Term, Exact]]) -> Term:
    """The product of these terms, each to its power. Only whole powers are multiplied out."""
    collected: dict[Term, Exact] = {}
    for term, exponent in parts:
        for base, inner in factors(term) if exponent.denominator == 1 else [(term, 1)]:
            collected[base] = collected.get(base, 0) + inner * exponent
    coefficient: Exact = 1
    kept: dict[Term, Exact] = {}
    for base, exponent in collected.items():
        if base is ZERO and exponent > 0:
            return ZERO
        if isinstance(base, Rational) and base.value and is_workable(base.value, exponent):
            whole, exponent = divmod(exponent, 1)
            coefficient *= base.value**whole if whole >= 0 else Fraction(base.value) ** whole
        if exponent and base is not ONE:
            kept[base] = simplest(exponent)
    if any(isinstance(e, int) and factors(base) != [(base, 1)] for base, e in kept.items()):
        return product([*kept.items(), (as_term(coefficient), 1)])
    bases = tuple(sorted(kept, key=by_age))
    exponents = tuple([kept[base] for base in bases])
    if not bases:
        return as_term(coefficient)
    monomial = bases[0] if exponents == (1,) else Product(bases, exponents)
    return monomial if coefficient == 1 else combination(((monomial, coefficient),))


def is_workable(base: Exact, exponent: Exact) -> bool:
    """Whether a power is short enough to write out as a fraction."""
    bits = bit_length(base) - 1
    return exponent in (1, -1) or bits * magnitude(exponent) <= EXACT_BITS


def multiplied(terms: Iterable[Term]) -> Term:
    return product((term, 1) for term in terms)


def is_call(term: Term, *names: str) -> bool:
    return isinstance(term, Call) and term.name in names


def bottom_up(
    terms: Iterable[Term],
    is_wanted: Callable[[Term], object],
    is_opened: Callable[[Term], object] = lambda _: True,
) -> list[Term]:
    """The wanted parts of some terms, each after its own parts."""
    found = {term for term in terms if is_wanted(term)}
    pending = list(found)
    while pending:
        term = pending.pop()
        for arg in term.args if is_opened(term) else ():
            if arg not in found and is_wanted(arg):
                found.add(arg)
                pending.append(arg)
    return sorted(found, key=by_age)


def holding(unknown: Unknown, *terms: Term) -> list[Term]:
    """The parts of some terms that depend on an unknown, each after its own parts."""
    return bottom_up(terms, lambda part: unknown in part.unknowns)
