"""Whether one formula can hold over a constant's whole range, judged from where it is used.

Values that agree at many places prove nothing about a kink between them. So a formula is sought
only where the constant meets nothing but arithmetic, and never a comparison, `max` or an index.
"""

from collections.abc import Iterable, Iterator

from bayeswork.answers.reach import all_parts, reached
from bayeswork.model.bases import Facts, Relation
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Expr,
    Item,
    Measure,
    Ref,
    parts,
    walk,
)
from bayeswork.model.laws import (
    Branch,
    Certain,
    Density,
    Family,
    Law,
    Listed,
    Ranged,
    Rows,
    Within,
    branches,
    expressions_in,
    is_continuous,
)
from bayeswork.model.problem import Problem

_ARITHMETIC = frozenset({"+", "-", "*", "/", "neg"})
_SUMS = frozenset({"P", "n", "odds", "E", "Var", "utility", "loss", "sum", "mean"})


def is_smooth(problem: Problem, constant: str, exprs: Iterable[Expr]) -> bool:
    exprs = list(exprs)
    laws = {variable.name: variable.law for variable in reached(problem, *exprs)}
    for law in laws.values():
        exprs += expressions_in(law)
    if isinstance(problem.base, Facts):
        relations = (fact for fact in problem.base.facts if isinstance(fact, Relation))
        exprs += (side for fact in relations for side in (fact.left, fact.right))
    moving = {constant}
    for name, law in laws.items():
        if _moves(_values_of(law), moving):
            moving.add(name)
    sharp = [expr for law in laws.values() for expr in _sharp_in_law(law)]
    for part in all_parts(problem, *exprs):
        if isinstance(part, Measure) and part.name not in _SUMS:
            # A maximum or a quantile turns on every probability behind it.
            return False
        sharp += _sharp_in(part)
    is_weighed = any(map(is_continuous, laws.values())) and len(moving) > 1
    return not is_weighed and not _moves(sharp, moving)


def is_folded(problem: Problem, changed: Problem, constant: str) -> bool:
    """Whether another constant was worked out from this one, and keeps no trace of how."""
    return any(
        name != constant
        and definition != changed.constants[name]
        and not _moves([definition], {constant})
        for name, definition in problem.constants.items()
    )


def _moves(exprs: Iterable[Expr], moving: set[str]) -> bool:
    """Whether the value of any of these may change with the constant. Any answer's may."""
    return any(
        isinstance(part, Measure) or (isinstance(part, Constant | Ref) and part.name in moving)
        for part in walk(*exprs)
    )


def _values_of(law: Law) -> Iterator[Expr]:
    for part in branches(law):
        if isinstance(part, Certain):
            yield part.value
        elif isinstance(part, Listed):
            yield from (value for value, _ in part.entries)


def _sharp_in(expr: Expr) -> tuple[Expr, ...]:
    """The parts of an expression whose change can give it a kink or a jump."""
    match expr:
        case Apply("if", (condition, _, _)):
            return (condition,)
        case Apply("^", (_, exponent)):
            return (exponent,)
        case Apply(operator) if operator not in _ARITHMETIC:
            return expr.operands
        case Aggregate(name, _, first, last) if name in _SUMS:
            return first, last
        case Item(index=index):
            return (index,)
        case Aggregate() | Ref():
            return parts(expr)
    return ()


def _sharp_in_law(law: Law) -> Iterator[Expr]:
    for part in branches(law):
        match part:
            case Family(_, arguments):
                named = part.declared.by_name(arguments)
                yield from (named[name] for name in part.declared.sharp)
            case Ranged(first, last, step):
                yield from (first, last, step)
            case Density(ranges=ranges):
                yield from (end for ends in ranges for end in ends)
            case Within(_, low, high):
                yield from (low, high)
            case Branch(condition):
                yield condition
            case Rows(subjects):
                yield from subjects
