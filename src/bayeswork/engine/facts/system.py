"""Facts turned into linear conditions, each as soon as what the others fix makes it linear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal as OneOf

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, expanded
from bayeswork.engine.facts.atoms import Atoms
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.independence import Clause, clauses
from bayeswork.engine.facts.simplex import Form
from bayeswork.model.bases import Fact, Independence, Relation
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Measure,
    is_constant,
    measures_in,
    number,
)
from bayeswork.model.numbers import digits_in

_SHORT_DIGITS = 200
_AGAINST_ZERO: dict[str, OneOf["=", ">=", ">"]] = {
    "=": "=",
    ">=": ">=",
    "<=": ">=",
    ">": ">",
    "<": ">",
}


class ConflictError(Exception):
    """These facts cannot all hold."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        super().__init__(facts)
        self.facts = facts

    def among(self, originals: Sequence[Fact]) -> list[Fact]:
        """The same facts as they were stated, before any independence lost its leaves."""
        return [
            original
            for original in originals
            if any(_unnamed(original) == _unnamed(fact) for fact in self.facts)
        ]


def _unnamed(fact: Fact) -> Fact:
    return replace(fact, subjects=()) if isinstance(fact, Independence) else fact


@dataclass(frozen=True, slots=True)
class Premise:
    """A linear condition, what it states, and the fact that it comes from."""

    condition: Condition
    statement: Relation
    fact: Fact


class System:
    """What some facts allow. `cone` is too wide if any are `nonlinear`, which it leaves out."""

    def __init__(self, atoms: Atoms, facts: Sequence[Fact]) -> None:
        self.atoms = atoms
        self.facts = facts
        self.premises: list[Premise] = []
        self.cone = Cone(atoms.width, range(atoms.width), atoms.overlaps())
        positive = (atoms.total, atoms.individual, *chain(*map(self._conditioned_on, facts)))
        self._impose([Condition(form, ">") for form in positive])
        relations = [fact for fact in facts if isinstance(fact, Relation)]
        assumed = [
            (fact, clause)
            for fact in facts
            if isinstance(fact, Independence)
            for clause in clauses(atoms, fact.subjects, Evidence(given=fact.given), fact.each)
        ]
        cone = None
        while cone is not self.cone:
            cone = self.cone
            relations = self._take_relations(relations)
            assumed = [(fact, clause) for fact, clause in assumed if not self._take(fact, clause)]
        self.rounded = bool(atoms.roundings)
        self.nonlinear: list[Fact] = [*relations, *(fact for fact, _ in assumed)]

    @cached_property
    def has_short_numbers(self) -> bool:
        """Whether it is cheap to search many times over, as advice and arguments do."""
        parts = (part for premise in self.premises for part in premise.condition.form.values())
        return all(digits_in(part) <= _SHORT_DIGITS for part in parts)

    def _conditioned_on(self, fact: Fact) -> Iterator[Form]:
        if isinstance(fact, Independence):
            yield self.atoms.mass(*fact.given)
        elif isinstance(fact, Relation):
            for measure in measures_in(fact.left, fact.right):
                if measure.name != "n":
                    yield self.atoms.mass(*measure.evidence.weights)

    def _impose(self, conditions: Sequence[Condition]) -> None:
        if conditions:
            self.cone = self.cone.meeting(conditions)
            if not self.cone.possible:
                raise ConflictError(self.facts)

    def _take_relations(self, relations: Sequence[Relation]) -> list[Relation]:
        """Impose those that are linear by now, and give back the others."""
        algebra, taken, waiting = Algebra(self.atoms, self.cone), [], []
        for fact in relations:
            try:
                form = algebra.signed_like(_excess(fact))
            except NonlinearError:
                waiting.append(fact)
            except ZeroDivisionError:
                raise ConflictError(self.facts) from None
            except BayesworkError as error:
                raise error.at(fact.place) from None
            else:
                taken.append(Premise(Condition(form, _AGAINST_ZERO[fact.comparison]), fact, fact))
        self.premises += taken
        if taken:
            self._impose([*algebra.divisors, *(premise.condition for premise in taken)])
        return waiting

    def _take(self, fact: Independence, clause: Clause) -> bool:
        """Impose what is linear in a clause by now, and say whether that is all of it."""
        equations, complete = clause.equations(self.cone)
        self.premises += [Premise(Condition(form), stated, fact) for stated, form in equations]
        self._impose([Condition(form) for _, form in equations])
        return complete


def _excess(fact: Relation) -> Expr:
    """The greater side less the smaller."""
    sides = (fact.right, fact.left) if "<" in fact.comparison else (fact.left, fact.right)
    spreads = [side for side in sides if isinstance(side, Measure) and side.name == "SD"]
    if spreads and all(
        side in spreads or (is_constant(side) and number(side) >= 0) for side in sides
    ):
        return expanded(Apply("-", tuple(map(_squared, sides))))
    return expanded(Apply("-", sides))


def _squared(side: Expr) -> Expr:
    return replace(side, name="Var") if isinstance(side, Measure) else Apply("*", (side, side))
