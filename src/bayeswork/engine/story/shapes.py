"""What the form of an expression alone shows about it."""

from collections.abc import Iterable, Mapping

from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Literal,
    Ref,
    evaluate,
    is_constant,
    names_in,
    position,
    walk,
    with_index,
)
from bayeswork.model.laws import Certain, Family, expressions_in
from bayeswork.model.problem import Variable, ancestry

_MOST_SUMMANDS = 10_000


def is_only_matched(name: str, exprs: Iterable[Expr], variables: Mapping[str, Variable]) -> bool:
    """Whether these, and the laws behind them, ask of a variable only which repeats are equal."""

    def is_it(expr: Expr) -> bool:
        return isinstance(expr, Ref) and expr.name == name

    exprs = list(exprs)
    laws = (variables[used].law for used in ancestry(variables, names_in(*exprs)))
    unmatched = 0
    for part in walk(*exprs, *(expr for law in laws for expr in expressions_in(law))):
        match part:
            case Ref():
                unmatched += is_it(part)
            case Apply(operator="=" | "!=", operands=pair) if all(map(is_it, pair)):
                unmatched -= 2
            case Aggregate(name="distinct"):
                unmatched -= is_it(part.body)
    return not unmatched


def is_count(expr: Expr, variables: Mapping[str, Variable]) -> bool:
    """Whether it is a draw from a named distribution, all of which give counts."""
    return isinstance(expr, Ref) and isinstance(variables[expr.name].law, Family)


def summands(expr: Expr, variables: Mapping[str, Variable]) -> list[Expr]:
    """Expressions that add up to this one. It may be that there is only itself."""
    match expr:
        case Ref(index=None) if isinstance(law := variables[expr.name].law, Certain):
            return summands(law.value, variables)
        case Apply(operator="+"):
            return list(expr.operands)
        case Apply(operator="-", operands=(left, right)):
            return [left, Apply("neg", (right,), expr.place)]
        case Aggregate(name="sum" | "count") if is_constant(expr.first) and is_constant(expr.last):
            first, last = (position(evaluate(end), expr) for end in (expr.first, expr.last))
            if last - first < _MOST_SUMMANDS:
                span = range(first, last + 1)
                return [with_index(expr.body, expr.index, Literal(at)) for at in span]
    return [expr]
