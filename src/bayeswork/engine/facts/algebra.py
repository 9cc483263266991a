"""Arithmetic on measures, as a number times a product of powers of linear forms.

Forms that the facts make proportional are one factor, so whatever is fixed cancels. What is left
is linear if it is one form over another.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from bayeswork.engine.facts.atoms import Atoms
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.simplex import Form, mix
from bayeswork.model.bases import Relation
from bayeswork.model.expressions import (
    Apply,
    Constant,
    Expr,
    Item,
    Literal,
    Measure,
    evaluate,
    is_constant,
    item_at,
    negation,
    number,
    rewrite,
)
from bayeswork.model.numbers import Exact
from bayeswork.model.operations import operate

Factor: TypeAlias = frozenset[tuple[int, int]]


class NonlinearError(Exception):
    """An expression is not one linear form over another."""


@dataclass(frozen=True, slots=True)
class Product:
    coefficient: Exact
    powers: Mapping[Factor, int] = field(default_factory=dict)

    def __mul__(self, other: "Product") -> "Product":
        coefficient = self.coefficient * other.coefficient
        powers = Counter(self.powers)
        powers.update(other.powers)
        return Product(coefficient, {f: n for f, n in powers.items() if n and coefficient})

    def __pow__(self, exponent: int) -> "Product":
        powers = {factor: n * exponent for factor, n in self.powers.items() if exponent}
        return Product(Fraction(self.coefficient) ** exponent, powers)

    @property
    def above(self) -> list[Form]:
        return [dict(factor) for factor, n in self.powers.items() for _ in range(n)]

    @property
    def below(self) -> list[Form]:
        return [dict(factor) for factor, n in self.powers.items() for _ in range(-n)]


def expanded(expr: Expr) -> Expr:
    """The expression with names, odds, variances and SDs replaced by their definitions."""

    def definition(part: Expr) -> Expr | None:
        match part:
            case Constant():
                return expanded(part.definition)
            case Item(index=index) if is_constant(index):
                return expanded(item_at(part, evaluate(index)))
            case Apply(operator="if", operands=(test, then, otherwise)) if is_constant(test):
                return expanded(then if evaluate(test) else otherwise)
            case Measure(name="odds", arguments=(event,)):
                against = replace(part, name="P", arguments=(negation(event),))
                return Apply("/", (replace(part, name="P"), against), part.place)
            case Measure(name="Var", arguments=(subject,)):
                square = replace(part, name="E", arguments=(Apply("^", (subject, Literal(2))),))
                return Apply("-", (square, Apply("^", (replace(part, name="E"), Literal(2)))))
            case Measure(name="SD"):
                return Apply("sqrt", (expanded(replace(part, name="Var")),))
        return None

    return rewrite(expr, definition)


def compared(fact: Relation) -> tuple[Expr, Expr]:
    """The greater side and the smaller, `expanded`, and squared if that makes an SD a variance."""
    pair = (fact.right, fact.left) if "<" in fact.comparison else (fact.left, fact.right)
    spreads = [side for side in pair if isinstance(side, Measure) and side.name == "SD"]
    if spreads and all(s in spreads or (is_constant(s) and number(s) >= 0) for s in pair):
        pair = (_squared(pair[0]), _squared(pair[1]))
    return expanded(pair[0]), expanded(pair[1])


def _squared(side: Expr) -> Expr:
    return replace(side, name="Var") if isinstance(side, Measure) else Apply("*", (side, side))


def sides(atoms: Atoms, measure: Measure) -> tuple[Form, Form]:
    """The forms above and below the line in a probability, a mean or a count."""
    if measure.name not in ("P", "E", "n"):
        raise NonlinearError
    weights = measure.evidence.weights
    below = atoms.individual if measure.name == "n" else atoms.mass(*weights)
    return atoms.mass(*weights, *measure.arguments), below


class Algebra:
    """Works on `expanded` expressions. `divisors` gathers the forms that must not be 0."""

    def __init__(self, atoms: Atoms, cone: Cone) -> None:
        self.atoms = atoms
        self.cone = cone
        self.divisors: list[Condition] = []

    def ratio(self, expr: Expr) -> tuple[Form, Form]:
        """The expression as one form over another that is never negative."""
        product = self.product(expr)
        if len(product.above) > 1:
            raise NonlinearError
        (top,), (bottom,) = product.above or [self.atoms.total], product.below or [self.atoms.total]
        above, below = product.coefficient.as_integer_ratio()
        return mix((above, top)), mix((below, bottom))

    def signed_like(self, expr: Expr) -> Form:
        """A form that is positive, zero or negative just where the expression is."""
        product = self.product(expr)
        forms = product.above
        if len(forms) > 1:
            forms = [form for form in forms if not self.cone.keeps_positive(form)]
        if len(forms) > 1:
            raise NonlinearError
        return mix((product.coefficient.numerator, forms[0] if forms else self.atoms.total))

    def product(self, expr: Expr) -> Product:
        if is_constant(expr):
            return Product(self.atoms.exact(evaluate(expr)))
        if isinstance(expr, Measure):
            top, bottom = sides(self.atoms, expr)
            return self._linear(top) * self._linear(bottom) ** -1
        if not isinstance(expr, Apply):
            raise NonlinearError
        if expr.operator in ("+", "-", "neg"):
            return self._sum(self._terms(expr))
        operands = [self.product(operand) for operand in expr.operands]
        if expr.operator == "*":
            return reduce(Product.__mul__, operands)
        if expr.operator == "/":
            return operands[0] * self._power(operands[1], -1)
        if not any(operand.powers for operand in operands):
            values = (operand.coefficient for operand in operands)
            return Product(self.atoms.exact(operate(expr.operator, *values)))
        if expr.operator == "^" and operands[1] in _SMALL_POWERS:
            return self._power(operands[0], int(operands[1].coefficient))
        raise NonlinearError

    def _linear(self, form: Form) -> Product:
        scale, row = self.cone.reduced(form)
        return Product(scale, {frozenset(row.items()): 1}) if row else Product(0)

    def _power(self, base: Product, exponent: int) -> Product:
        if exponent < 0:
            if any(map(self.cone.can_be_negative, base.above)):
                raise NonlinearError
            self.divisors += [Condition(form, ">") for form in base.above]
        return base**exponent

    def _terms(self, expr: Expr, sign: int = 1) -> list[Product]:
        match expr:
            case Apply(operator="+"):
                return [term for operand in expr.operands for term in self._terms(operand, sign)]
            case Apply(operator="-", operands=(left, right)):
                return self._terms(left, sign) + self._terms(right, -sign)
            case Apply(operator="neg", operands=(operand,)):
                return self._terms(operand, -sign)
        return [Product(sign) * self.product(expr)]

    def _sum(self, terms: Sequence[Product]) -> Product:
        alike: dict[frozenset[Factor], list[Product]] = {}
        for term in terms:
            below = frozenset(factor for factor, n in term.powers.items() if n < 0)
            alike.setdefault(below, []).append(term)
        return self._factored([self._factored(group) for group in alike.values()])

    def _factored(self, summands: Sequence[Product]) -> Product:
        """A sum whose terms are linear once their common factor is taken out."""
        terms = [term for term in summands if term.coefficient]
        factors = dict.fromkeys(factor for term in terms for factor in term.powers)
        common = Product(1, {f: min(term.powers.get(f, 0) for term in terms) for f in factors})
        rests = [term * common**-1 for term in terms]
        if any(len(rest.above) > 1 for rest in rests):
            raise NonlinearError
        if not any(rest.powers for rest in rests):
            return common * Product(sum(rest.coefficient for rest in rests))
        scale = math.lcm(*(rest.coefficient.denominator for rest in rests))
        total = mix(*((int(rest.coefficient * scale), rest.above[0]) for rest in rests))
        return common * self._linear(total) * Product(Fraction(1, scale))


_SMALL_POWERS = [Product(exponent) for exponent in range(-8, 9)]
