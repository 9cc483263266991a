"""What depends on what in a problem, draw by draw. A draw is a variable or one of its repeats."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from bayeswork.model.bases import Facts, Relation
from bayeswork.model.expressions import (
    TRUE,
    Aggregate,
    Expr,
    Literal,
    Measure,
    Ref,
    evaluate,
    is_constant,
    parts,
    position,
    rewrite,
    walk,
    with_index,
)
from bayeswork.model.laws import (
    Family,
    Ranged,
    branches,
    expressions_in,
    is_continuous,
    is_derived,
)
from bayeswork.model.network import Network
from bayeswork.model.problem import Problem

# No figure has room for more, so longer runs of repeats and of ancestors are cut here.
_MOST_DRAWS = 64
_MOST_VALUES = 1_500
_ENDLESS_SHOWN = 2


class Structure:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._order = {name: at for at, name in enumerate(problem.variables)}

    def repeats(self, subject: Expr) -> tuple[Expr, ...]:
        """A repeated variable's draws, or else the subject itself."""
        if not isinstance(subject, Ref) or subject.index is not None:
            return (subject,)
        repeat = self._problem.variables[subject.name].repeat
        if repeat is None:
            return (subject,)
        last = repeat.first + _ENDLESS_SHOWN - 1 if repeat.last is None else repeat.last
        span = range(repeat.first, last + 1)[:_MOST_DRAWS]
        return tuple(Ref(subject.name, subject.kind, Literal(at)) for at in span)

    def draws_in(self, *exprs: Expr) -> tuple[Ref, ...]:
        return tuple(dict.fromkeys(draw for expr in exprs for draw in self._draws(expr)))

    def _draws(self, expr: Expr) -> Iterator[Ref]:
        match expr:
            case Ref(index=None):
                yield expr
            case Ref(index=index) if index is not None and is_constant(index):
                at, repeat = (
                    position(evaluate(index), expr),
                    self._problem.variables[expr.name].repeat,
                )
                if repeat and repeat.first <= at and (repeat.last is None or at <= repeat.last):
                    yield Ref(expr.name, expr.kind, Literal(at))
            case Aggregate() if is_constant(expr.first) and is_constant(expr.last):
                first, last = (position(evaluate(end), expr) for end in (expr.first, expr.last))
                for at in range(first, last + 1)[:_MOST_DRAWS]:
                    yield from self._draws(with_index(expr.body, expr.index, Literal(at)))
            case Ref():
                every = self.repeats(Ref(expr.name, expr.kind))
                yield from self.draws_in(*every, *parts(expr))
            case _:
                yield from self.draws_in(*parts(expr))

    def parents(self, draw: Ref) -> tuple[Ref, ...]:
        """The draws on which this one's chances were stated to depend."""
        variable = self._problem.variables[draw.name]
        used = [*expressions_in(variable.law), *self._base_parents.get(draw.name, ())]
        if variable.repeat and draw.index:
            at = number_of(draw)
            used = [with_index(expr, variable.repeat.index, Literal(at)) for expr in used]
            if variable.repeat.replacement == "without":
                used += self.repeats(Ref(draw.name, draw.kind))[: at - variable.repeat.first]
        return tuple(parent for parent in self.draws_in(*used) if parent != draw)

    @cached_property
    def _base_parents(self) -> Mapping[str, list[Expr]]:
        base = self._problem.base
        if isinstance(base, Network):
            return {node.name: list(map(self.whole, node.parents)) for node in base.nodes}
        found: dict[str, list[Expr]] = {}
        for part in walk(*(relation.left for relation in relations(self._problem))):
            if isinstance(part, Measure):
                for draw in self.draws_in(*part.arguments):
                    found.setdefault(draw.name, []).extend(part.evidence.given)
        return found

    def whole(self, name: str) -> Ref:
        return Ref(name, self._problem.variables[name].kind)

    def ancestry(self, draws: Iterable[Ref]) -> list[Ref]:
        """The draws and what they depend on, nearest first."""
        found = list(dict.fromkeys(draws))
        for draw in found:
            if len(found) < _MOST_DRAWS:
                found += [parent for parent in self.parents(draw) if parent not in found]
        return found

    def stages(self, *exprs: Expr) -> tuple[Ref, ...]:
        """The draws with a chance of their own that lead up to these expressions, in order."""
        found = self.ancestry(self.draws_in(*exprs))
        return self.in_order(draw for draw in found if not self._is_derived(draw))

    def in_order(self, draws: Iterable[Ref]) -> tuple[Ref, ...]:
        """In the problem's order, but for a draw that has to wait for its parents."""
        waiting = sorted(draws, key=lambda draw: (self._order[draw.name], number_of(draw)))
        parents = {draw: set(self.parents(draw)) for draw in waiting}
        placed = []
        while waiting:
            # Facts may be conditioned both ways round, and then none is ready.
            ready = next(
                (draw for draw in waiting if parents[draw].isdisjoint(waiting)), waiting[0]
            )
            waiting.remove(ready)
            placed.append(ready)
        return tuple(placed)

    def is_settled(self, expr: Expr, by: tuple[Expr, ...]) -> bool:
        """Whether the values of `by` fix that of the expression."""
        pending = list(self.draws_in(rewrite(expr, lambda part: TRUE if part in by else None)))
        for draw in pending:
            if draw not in by:
                if not self._is_derived(draw) or len(pending) > _MOST_DRAWS:
                    return False
                pending += [parent for parent in self.parents(draw) if parent not in pending]
        return True

    def is_vast(self, *exprs: Expr) -> bool:
        """Whether listing the values behind these could cost far more than one probability."""
        draws = self.ancestry(self.draws_in(*exprs))
        laws = [law for d in draws for law in branches(self._problem.variables[d.name].law)]
        sized = (law for law in laws if isinstance(law, Ranged | Family))
        sizes = (evaluate(e) for law in sized for e in expressions_in(law) if is_constant(e))
        return (
            len(draws) >= _MOST_DRAWS
            or any(map(is_continuous, laws))
            or any(not isinstance(size, str) and size > _MOST_VALUES for size in sizes)
        )

    def _is_derived(self, draw: Ref) -> bool:
        return is_derived(self._problem.variables[draw.name].law)


def number_of(draw: Ref) -> int:
    """Which repeat a draw is, or 0 if its variable is not repeated."""
    return position(evaluate(draw.index), draw) if draw.index else 0


def relations(problem: Problem) -> list[Relation]:
    facts = problem.base.facts if isinstance(problem.base, Facts) else ()
    return [fact for fact in facts if isinstance(fact, Relation)]
