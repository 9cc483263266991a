"""Which variables an expression or a fact is about, and which facts bear on them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from bayeswork.model.bases import Exclusion, Fact, Independence, Relation
from bayeswork.model.expressions import (
    TRUE,
    Constant,
    Expr,
    Measure,
    Ref,
    is_constant,
    measures_in,
    names_in,
    walk,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.problem import Variable, ancestry
from bayeswork.model.values import Value

Variables: TypeAlias = Mapping[str, Variable]
Names: TypeAlias = frozenset[str]
Case: TypeAlias = Mapping[str, Value]

# Counts are tied to one another by the size of the population, while that is unknown.
_POPULATION = ""


def ref(variable: Variable) -> Ref:
    return Ref(variable.name, variable.kind)


def size(variables: Variables, names: Iterable[str]) -> int:
    return math.prod(len(variables[name].values) for name in names)


def scope(variables: Variables, *exprs: Expr) -> Names:
    """The variables of the facts that expressions use, directly or through definitions."""
    used = ancestry(variables, names_in(*exprs))
    return frozenset(name for name in used if isinstance(variables[name].law, FromBase))


def measured(variables: Variables, *exprs: Expr) -> Iterator[Names]:
    """The scope of each measure in these expressions."""
    for measure in measures_in(*exprs):
        yield scope(variables, *measure.arguments, *measure.evidence.weights)


def scopes(variables: Variables, fact: Fact) -> tuple[Names, ...]:
    """The sets of variables whose joint distributions a fact speaks of."""
    match fact:
        case Relation():
            return tuple(measured(variables, fact.left, fact.right))
        case Independence():
            return (scope(variables, *fact.subjects, *fact.given, *fact.each),)
        case Exclusion():
            return (scope(variables, *fact.events),)


def letters(fact: Fact) -> Iterator[Constant]:
    """The unknowns in a fact, each of which is a name for arithmetic on measures."""
    for part in walk(fact.left, fact.right) if isinstance(fact, Relation) else ():
        if isinstance(part, Constant) and measures_in(part):
            yield part


def counts(*exprs: Expr) -> bool:
    return any(measure.name == "n" for measure in measures_in(*exprs))


def _gives_population(fact: Fact) -> bool:
    if not (isinstance(fact, Relation) and fact.comparison == "="):
        return False
    sides = (fact.left, fact.right)
    return Measure("n", (TRUE,)) in sides and any(map(is_constant, sides))


class Groups:
    """The facts, sorted into groups that can say nothing about one another's variables."""

    def __init__(self, variables: Variables, facts: Sequence[Fact]) -> None:
        self._facts = facts
        self.names = [frozenset[str]().union(*scopes(variables, fact)) for fact in facts]
        counting = [isinstance(fact, Relation) and counts(fact.left, fact.right) for fact in facts]
        population_given = any(map(_gives_population, facts))
        self.groups: list[Names] = []
        for names, counted in zip(self.names, counting, strict=True):
            linked = names | {_POPULATION} if counted and not population_given else names
            touched = [group for group in self.groups if group & linked]
            self.groups = [group for group in self.groups if not group & linked]
            self.groups += [linked.union(*touched)] if linked else []

    def apart(self) -> list[tuple[Fact, ...]]:
        return [self.about(group) for group in self.groups or [frozenset()]]

    def reach(self, names: Names) -> Names:
        """These variables, and all that facts link to them."""
        return names.union(*(group for group in self.groups if group & names))

    def about(self, names: Iterable[str], *, counting: bool = False) -> tuple[Fact, ...]:
        """The facts that bear on these variables and, if `counting`, on the population's size."""
        reach = self.reach(frozenset((*names, _POPULATION) if counting else names))
        pairs = zip(self._facts, self.names, strict=True)
        return tuple(fact for fact, used in pairs if used <= reach)
