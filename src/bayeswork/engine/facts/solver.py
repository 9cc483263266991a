"""Questions about facts: exact where the facts fix the answer, else the tightest bounds."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations, product

from bayeswork.engine.calls import Split
from bayeswork.engine.facts.algebra import NonlinearError, expanded
from bayeswork.engine.facts.atoms import too_many
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.conflicts import contradiction, nonlinear
from bayeswork.engine.facts.extremes import Extremes
from bayeswork.engine.facts.frechet import frechet, unlinked
from bayeswork.engine.facts.independence import all_hold, clauses
from bayeswork.engine.facts.leaves import Leaves
from bayeswork.engine.facts.scope import counts, letters, measured, ref, scope, size
from bayeswork.engine.facts.system import ConflictError, System
from bayeswork.engine.facts.systems import Systems
from bayeswork.model import limits
from bayeswork.model.bases import Facts, Independence
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjunction,
    event_of,
    is_constant,
    measures_in,
    number,
    place_of,
    rewrite,
)
from bayeswork.model.numbers import INFINITY, Number, is_finite
from bayeswork.model.operations import as_number, whole
from bayeswork.model.ordering import in_order
from bayeswork.model.problem import Problem
from bayeswork.model.questions import AskIndependent
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value
from bayeswork.model.wording import listed


class FactSolver:
    """Refuses, when made, facts that contradict one another or stay nonlinear."""

    def __init__(self, problem: Problem) -> None:
        assert isinstance(problem.base, Facts)
        self._problem, self.variables = problem, problem.variables
        self.facts = problem.base.facts
        self._values: dict[Expr, Number | Bounds] = {}
        # The work for an answer asks again for the ends of the last few expressions.
        self.extremes = lru_cache(maxsize=32)(self._extremes)
        try:
            self._systems = Systems(self.variables, self.facts)
            groups = self._systems.of_each_group()
        except ConflictError as conflict:
            raise contradiction(self.variables, conflict.among(self.facts)) from None
        for system in groups:
            _linear(system)
        self._refuse_open_letters()

    def _refuse_open_letters(self) -> None:
        """A letter in a fact is an unknown only if the facts fix it, since it may be a slip."""
        for fact in self.facts:
            for letter in letters(fact):
                if isinstance(self.value(letter), Bounds):
                    cause = f'"{letter.name}" is not defined, and the facts do not fix it'
                    mend = (
                        "define it or add a fact; if it may stay open, leave it out and relate "
                        "the facts, as in P(B) = 2 * P(A)"
                    )
                    raise BayesworkError("name", cause, fact.place, mend)

    def value(self, expr: Expr) -> Number | Bounds:
        """The value of arithmetic on measures, or the tightest bounds on it."""
        if expr not in self._values:
            try:
                self._values[expr] = self._solved(expr)
            except BayesworkError as error:
                raise error.at(place_of(expr)) from None
        return self._values[expr]

    def _solved(self, expr: Expr) -> Number | Bounds:
        odds = isinstance(expr, Measure) and expr.name == "odds" and replace(expr, name="P")
        if odds and self.value(odds) == 1:
            return INFINITY
        if parts := self.unlinked(expr):
            return frechet(parts.operator, [self.value(part) for part in parts.operands])
        rest = self.open_part(expr)
        return number(rest) if is_constant(rest) else self.extremes(rest).result

    def unlinked(self, expr: Expr) -> Apply | None:
        return unlinked(self.variables, self._systems.groups, expr)

    def open_part(self, expr: Expr) -> Expr:
        """The expression with a number in place of each measure inside it that is fixed."""

        def fixed(part: Expr) -> Expr | None:
            if not isinstance(part, Measure) or part is expr:
                return None
            value = self.value(part)
            return None if isinstance(value, Bounds) else Literal(value)

        return rewrite(expr, fixed)

    def system(self, expr: Expr) -> System:
        joined = tuple(measured(self.variables, expr))
        return _linear(self._systems.about(joined, counting=counts(expr)))

    def _extremes(self, expr: Expr) -> Extremes:
        """The ends of an expression, over the distributions in which it has a value."""
        system = self.system(expr)
        evidence = (measure.evidence for measure in measures_in(expr) if measure.name != "n")
        cone = _supposing(system, *evidence)
        try:
            return Extremes(system, cone, expanded(expr), self._numbers)
        except ZeroDivisionError:
            cause = f"{spell(expr)} divides by something that the facts make 0"
            raise BayesworkError("model", cause, mend="check the divisor") from None
        except NonlinearError:
            cause = f"the facts leave {spell(expr)} open, and its tightest bounds cannot be found"
            mend = "ask for its parts one at a time, or add a fact that fixes one of them"
            raise BayesworkError("unsupported", cause, mend=mend) from None

    @cached_property
    def _any_case(self) -> Leaves:
        return Leaves(self.variables, {})

    def combinations(
        self, subjects: Sequence[Expr], evidence: Evidence = NO_EVIDENCE
    ) -> tuple[tuple[Value, ...], ...]:
        """The values that expressions can take together, whatever their chances.

        The evidence is needed only where it rules out a case with no value, as in `1/k | k > 0`.
        """
        try:
            split = self._any_case.engine.split(subjects, NO_EVIDENCE)
        except BayesworkError:
            if not evidence:
                raise
            split = self._any_case.engine.split(subjects, evidence)
        return tuple(in_order(self._problem, subjects, split.weights))

    def _numbers(self, subject: Expr, evidence: Evidence) -> list[Number]:
        return [as_number(value) for (value,) in self.combinations([subject], evidence)]

    def independent(self, ask: AskIndependent) -> bool | None:
        """Whether the facts make these independent, rule that out, or (None) leave it open."""
        if not ask.evidence.observed and any(
            isinstance(fact, Independence)
            and len(set(ask.subjects) & set(fact.subjects)) == len(ask.subjects)
            and (set(fact.given), set(fact.each)) == (set(ask.evidence.given), set(ask.each))
            for fact in self.facts
        ):
            return True
        pairs = combinations(ask.subjects, 2) if len(ask.subjects) > 2 else ()
        if any(self.independent(replace(ask, subjects=pair)) is False for pair in pairs):
            return False
        kept = scope(self.variables, *ask.subjects, *ask.each)
        names = kept | scope(self.variables, *ask.evidence.weights)
        system = _linear(self._systems.about([names], kept=kept))
        in_each_case = clauses(system.atoms, ask.subjects, ask.evidence, ask.each)
        return all_hold(in_each_case, _supposing(system, ask.evidence))

    def joint(self, names: Sequence[str], findings: Mapping[str, Value]) -> Split:
        """The split over `names` of the findings, for a story that builds on the facts."""
        if size(self.variables, names) > limits.FACT_ATOMS:
            raise too_many(names)
        used = frozenset((*names, *findings))
        leaves = self._systems.about([used]).atoms.leaves
        if leaves and (kept := leaves.kept(used)) != used:
            # Where the parents are open, the chances asked for may still be fixed one by one.
            with suppress(BayesworkError):
                parents = sorted(kept)
                return leaves.joint(names, findings, parents, self.joint(parents, {}))
        subjects = [ref(self.variables[name]) for name in (*names, *findings)]
        weights = {}
        for values in product(*(self.variables[name].values for name in names)):
            event = event_of(subjects, (*values, *findings.values()))
            chance = Measure("P", (event,))
            weight = self.value(chance)
            if isinstance(weight, Bounds):
                from bayeswork.engine.facts.settling import settling

                cause = f"the story needs {spell(chance)}, which the facts leave open"
                raise BayesworkError("model", cause, mend=settling(self.system(chance), chance))
            if weight:
                weights[values] = weight
        return Split(weights)

    def cautions(self, expr: Expr) -> tuple[str, ...]:
        """A note if a count, or a bound on one, is not a whole number."""
        if not (isinstance(expr, Measure) and expr.name == "n"):
            return ()
        count = self.value(expr)
        if not isinstance(count, Bounds):
            note = "this count is not a whole number, so a share in the facts is rounded or wrong"
            return (note,) if whole(count) is None else ()
        low = math.ceil(count.low) if count.low_reached else math.floor(count.low) + 1
        ends = [f"at least {low}"] if low != count.low else []
        if is_finite(count.high):
            high = math.floor(count.high) if count.high_reached else math.ceil(count.high) - 1
            ends += [f"at most {high}"] if high != count.high else []
        return (f"a count is a whole number, so this one is {listed(ends)}",) if ends else ()

    def advice(self, expr: Expr) -> tuple[str, ...]:
        """What would settle an open answer, and the slips that may have left it open."""
        from bayeswork.engine.facts.advice import likely_slips
        from bayeswork.engine.facts.settling import settling

        rest = self.open_part(expr)
        if self.unlinked(rest):
            mend = "knowing that the events are independent, or exclusive, would narrow it"
        else:
            mend = settling(self.system(rest), rest)
        return (mend, *likely_slips(self.variables, self.facts))


def _linear(system: System) -> System:
    if system.nonlinear:
        raise nonlinear(system)
    return system


def _supposing(system: System, *evidence: Evidence) -> Cone:
    """The part of a system's cone in which all of this evidence can be seen."""
    cone = system.cone
    for known in dict.fromkeys(evidence):
        weights = known.weights
        for upto, observation in enumerate(known.observations, start=1):
            cone = cone.meeting([Condition(system.atoms.mass(*weights[:upto]), ">")])
            if not cone.possible:
                after = f" together with {spell(conjunction(*weights[: upto - 1]))}" * (upto > 1)
                cause = f"by the facts, {spell(observation.subject)} cannot happen{after}"
                mend = "nothing can be concluded from evidence of probability 0"
                raise BayesworkError("impossible", cause, observation.place, mend)
    return cone
