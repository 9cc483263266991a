"""The named distributions' declarations, as terms in their value and their arguments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.functions import lgamma, log
from bayeswork.engine.continuous.terms import (
    HALF,
    Rational,
    Term,
    added,
    as_term,
    combination,
    multiplied,
)
from bayeswork.model import families
from bayeswork.model.expressions import Apply, Expr, Index, Literal, is_constant, number
from bayeswork.model.families.declaration import Declaration
from bayeswork.model.families.formulas import factors, formula
from bayeswork.model.numbers import PI, Exact

LOG_ROOT_TWO_PI = (log(as_term(2)) + log(as_term(PI))) / 2


def log_beta(a: Term, b: Term) -> Term:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def log_choose(n: Term, k: Term) -> Term:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


@dataclass(frozen=True, slots=True)
class Formulas:
    declared: Declaration

    def log_density(self, x: Term, *arguments: Term) -> Term:
        values = {"x": x, "k": x, **self.declared.by_name(arguments)}
        return _logarithm(formula(self.declared.density), values)

    def support(self, *arguments: Term) -> tuple[Term, Term]:
        return self._pair(self.declared.support, arguments)

    @property
    def mean_and_variance(self) -> Callable[..., tuple[Term, Term]] | None:
        """Of a count. The hypergeometric variance is left out, as it can be 0/0."""
        family = self.declared
        if not family.is_discrete or family.name == "hypergeometric":
            return None
        return lambda *arguments: self._pair((family.mean, family.variance), arguments)

    def sum_of(self, count: Term, *arguments: Term) -> tuple[str, *tuple[Term, ...]] | None:
        """The name and arguments of the family of a sum of so many independent draws."""
        if (law := self.declared.sum_of_draws) is None:
            return None
        values = {"count": count, **self.declared.by_name(arguments)}
        return law.operator, *(term_of(each, values) for each in law.operands)

    def _pair(self, texts: tuple[str, str], arguments: tuple[Term, ...]) -> tuple[Term, Term]:
        values = self.declared.by_name(arguments)
        return term_of(formula(texts[0]), values), term_of(formula(texts[1]), values)

    def needs(self, *arguments: Term) -> dict[str, Term]:
        """The events that each argument is in its range, by the words for their failure."""
        values, found = self.declared.by_name(arguments), {}
        for parameter, value in zip(self.declared.parameters, arguments, strict=True):
            for need in parameter.needs:
                low, high = (
                    value if end is None else values[end] if isinstance(end, str) else as_term(end)
                    for end in (need.low, need.high)
                )
                above = fn.above if need.is_above_low else fn.at_least
                failure = f"its {parameter.phrase} {need.failure}"
                found[failure] = fn.both(above(value, low), fn.at_least(high, value))
        return found


FAMILIES = {name: Formulas(family) for name, family in families.FAMILIES.items()}


def _logarithm(expr: Expr, values: Mapping[str, Term]) -> Term:
    if isinstance(expr, Apply) and expr.operator == "if":
        test, *sides = expr.operands
        return fn.choose(term_of(test, values), *(_logarithm(side, values) for side in sides))
    parts: list[tuple[Term, Exact]] = []
    for name, argument, exponent in factors(expr):
        logarithm = _LOG_OF[name](term_of(argument, values))
        match term_of(exponent, values):
            case Rational(value=times):
                parts.append((logarithm, times))
            case power:
                parts.append((power * logarithm, 1))
    return combination(parts)


def is_readable(expr: Expr, *names: str) -> bool:
    """Whether `term_of` can read it, given these names."""
    if isinstance(expr, Apply) and expr.operator in _OPERATIONS:
        return all(is_readable(operand, *names) for operand in expr.operands)
    return expr.name in names if isinstance(expr, Index) else is_constant(expr)


def term_of(expr: Expr, values: Mapping[str, Term]) -> Term:
    """A formula as a term, with these for its names."""
    match expr:
        case Index(name):
            return values[name]
        case Literal(int(whole)):
            return as_term(whole)
        case Apply("-", (Literal(1), chance)):
            return fn.complement(term_of(chance, values))
        case Apply("^", (Apply("/", (top, bottom)), Literal(2))):
            # Dividing first would round both sides of a difference in the top.
            return term_of(top, values) ** 2 / term_of(bottom, values) ** 2
        case Apply(name, operands) if name in _OPERATIONS:
            return _OPERATIONS[name](*[term_of(operand, values) for operand in operands])
    return as_term(number(expr))


_LOG_OF: dict[str, Callable[[Term], Term]] = {"": log, "Γ": lgamma, "exp": lambda x: x}
_OPERATIONS: dict[str, Callable[..., Term]] = {
    "+": lambda *terms: added(terms),
    "*": lambda *terms: multiplied(terms),
    "-": Term.__sub__,
    "/": Term.__truediv__,
    "neg": Term.__neg__,
    "^": fn.power,
    "sqrt": lambda square: fn.power(square, HALF),
    "abs": fn.absolute,
    "min": fn.least,
    "max": fn.greatest,
    "exp": fn.exp,
    "log": log,
    "=": fn.equal,
    "<": lambda left, right: fn.above(right, left),
    "or": fn.either,
}
