"""Facts turned into linear conditions, each as soon as what the others fix makes it linear."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING
from typing import Literal as OneOf

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, compared
from bayeswork.engine.facts.atoms import SHORT_DIGITS, Atoms
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.independence import Clause, clauses
from bayeswork.engine.facts.simplex import Form, budget
from bayeswork.model import limits
from bayeswork.model.bases import Fact, Independence, Relation
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Literal,
    measures_in,
)
from bayeswork.model.numbers import Real, digits_in

if TYPE_CHECKING:
    from bayeswork.engine.facts.substitution import Root

_MOST_ATOMS_FOR_ROOTS = 100
_MOST_UNKNOWNS_TRIED = 6
_STEPS_TO_WRITE = 12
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
    """A linear condition, what it states, and the fact that it comes from, or None for a root."""

    condition: Condition
    statement: Relation
    fact: Fact | None


class System:
    """What some facts allow. `cone` is too wide if any are `nonlinear`, which it leaves out."""

    def __init__(self, atoms: Atoms, facts: Sequence[Fact]) -> None:
        # Writing out a fact takes several passes over its clique.
        entries = len(facts) * max(map(len, atoms.cliques.values()))
        budget(limits.FITTING_STEPS).spend(entries * _STEPS_TO_WRITE)
        self.atoms = atoms
        self.facts = facts
        self.premises: list[Premise] = []
        self.cone = Cone(atoms.width, range(atoms.width), atoms.overlaps())
        positive = (atoms.total, atoms.individual, *chain(*map(self._conditioned_on, facts)))
        self._impose([Condition(form, ">") for form in positive])
        self._relations = [fact for fact in facts if isinstance(fact, Relation)]
        self._assumed = [
            (fact, clause)
            for fact in facts
            if isinstance(fact, Independence)
            for clause in clauses(atoms, fact.subjects, Evidence(given=fact.given), fact.each)
        ]
        for _, clause in self._assumed:
            # There is an equation for most cases, and each is solved against about half the rest.
            cases = math.prod(len(atoms.combinations(subject)) for subject in clause.subjects)
            budget(limits.FITTING_STEPS).spend(cases**2 // 2)
        # The roots that were taken, and those among which the facts do not choose.
        self.roots: list[Root] = []
        self.rival_roots: list[Root] = []
        self.rounded = False
        self._take_linear()
        while self.nonlinear and (root := self._only_root()):
            self._take_root(root)

    @property
    def nonlinear(self) -> list[Fact]:
        return [*self._relations, *(fact for fact, _ in self._assumed)]

    @property
    def has_short_numbers(self) -> bool:
        """Whether it is cheap to search many times over, as advice and arguments do."""
        parts = (part for premise in self.premises for part in premise.condition.form.values())
        return all(digits_in(part) <= SHORT_DIGITS for part in parts)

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

    def _take_linear(self) -> None:
        cone = None
        while cone is not self.cone:
            cone = self.cone
            self._relations = self._take_relations(self._relations)
            self._assumed = [pair for pair in self._assumed if not self._take(*pair)]
        self.rounded |= bool(self.atoms.roundings)

    def _only_root(self) -> "Root | None":
        """The value of some measure that the nonlinear facts fix, if they are found to fix one."""
        if self.atoms.width > _MOST_ATOMS_FOR_ROOTS or not self.has_short_numbers:
            return None
        from bayeswork.engine.facts.substitution import Substitution, unknowns_in

        rules: list[Relation | Clause] = [
            *self._relations,
            *(clause for _, clause in self._assumed),
        ]
        for unknown in list(dict.fromkeys(unknowns_in(rules)))[:_MOST_UNKNOWNS_TRIED]:
            with suppress(NonlinearError):
                found = Substitution(self.atoms, self.cone, unknown, rules).roots()
                fitting = list(filter(self._fits, found))
                if not (fitting or self.rounded):
                    raise ConflictError(self.facts)
                if len(fitting) == 1:
                    return fitting[0]
                self.rival_roots = self.rival_roots or fitting
        return None

    def _fits(self, root: "Root") -> bool:
        trial = copy(self)
        trial.premises = []
        try:
            trial._take_root(root)
        except ConflictError:
            return False
        return True

    def _take_root(self, root: "Root") -> None:
        stated = Relation("=", root.unknown, Literal(root.value))
        self.premises += [Premise(condition, stated, None) for condition in root.conditions]
        self.roots, self.rival_roots = [*self.roots, root], []
        self._relations = [fact for fact in self._relations if fact not in root.used]
        self._assumed = [pair for pair in self._assumed if pair[1] not in root.used]
        self.rounded |= isinstance(root.value, Real)
        self._impose(root.conditions)
        self._take_linear()

    def _take_relations(self, relations: Sequence[Relation]) -> list[Relation]:
        """Impose those that are linear by now, and give back the others."""
        algebra, taken, waiting = Algebra(self.atoms, self.cone), [], []
        for fact in relations:
            try:
                form = algebra.signed_like(Apply("-", compared(fact)))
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
