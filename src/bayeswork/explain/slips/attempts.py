"""A slip as a change to the question or the problem, and the question that it is made on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from bayeswork.answers.reach import reached
from bayeswork.answers.solver import Solver
from bayeswork.explain.notation import Math, Words
from bayeswork.explain.slips.events import counted, joined_by, unfolded
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import minus, over, times
from bayeswork.model.expressions import (
    Evidence,
    Expr,
    Literal,
    Measure,
    Observation,
    Ref,
    conjunction,
)
from bayeswork.model.laws import Family, is_continuous
from bayeswork.model.problem import Problem, Variable
from bayeswork.model.values import Value

# Slips that can be made in many places are tried in no more than this many.
MOST_PLACES = 12


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a learner works out in place of a measure, in the problem as they took it to be.

    It is not `is_written` where `expr` reaches their number by a way that they would not write.
    """

    expr: Expr
    message: Words
    problem: Problem | None = None
    is_written: bool = True


@dataclass(frozen=True, slots=True)
class Asked:
    """The measure that a wrong claim is about, and the number claimed."""

    solver: Solver
    measure: Measure
    claimed: Expr
    _possible: dict[tuple[Expr, Evidence], list[Value]] = field(default_factory=dict)

    @property
    def problem(self) -> Problem:
        return self.solver.problem

    @property
    def subject(self) -> Expr:
        """The event or number that is measured."""
        return self.measure.arguments[0]

    @property
    def evidence(self) -> Evidence:
        return self.measure.evidence

    @property
    def definition(self) -> Expr:
        """The subject, with each derived variable written out."""
        return unfolded(self.subject, self.problem)

    @property
    def variables(self) -> list[Variable]:
        """Those that the answer depends on."""
        return reached(self.problem, self.measure)

    @property
    def findings(self) -> tuple[Observation, ...]:
        """The evidence, with each `and` and `all` taken apart."""
        return tuple(
            part
            for seen in self.evidence.observations
            for part in (
                (seen,) if seen.likelihood else map(Observation, joined_by("and", seen.subject))
            )
        )

    def of(self, subject: Expr) -> Measure:
        """The same question about something else."""
        return replace(self.measure, arguments=(subject, *self.measure.arguments[1:]))

    def given(self, findings: Iterable[Observation]) -> Measure:
        """The same question on other evidence."""
        return replace(self.measure, evidence=Evidence(tuple(findings)))

    def chance(self, event: Expr) -> Measure:
        return Measure("P", (event,), self.evidence)

    def as_asked(self, probability: Expr) -> Expr:
        """A probability turned into what was asked for: itself, odds or a count."""
        if self.measure.name == "odds":
            return over(probability, minus(Literal(1), probability))
        if self.measure.name == "n":
            return times(probability, self.of(conjunction()))
        return probability

    def possible(self, subject: Expr, evidence: Evidence) -> list[Value]:
        if (subject, evidence) not in self._possible:
            self._possible[subject, evidence] = self.solver.possible(subject, evidence)
        return self._possible[subject, evidence]

    def law_of(self, count: Expr) -> Family | None:
        """The named distribution of a variable, or that which a count of events is taken for."""
        if isinstance(count, Ref):
            law = self.problem.variables[count.name].law
            if isinstance(law, Family) and count.index is None and not is_continuous(law):
                return law
        if events := counted(unfolded(count, self.problem)):
            return Family("binomial", (Literal(len(events)), self.chance(events[0])))
        return None

    def trials(self, count: Expr) -> Expr | None:
        """The number of trials of which `count` counts the successes, if it is such a count."""
        match self.law_of(count):
            case Family("binomial", (trials, _)) | Family("hypergeometric", (_, _, trials)):
                return trials
        return None

    def with_variables(self, *changed: Variable) -> Problem:
        variables = {**self.problem.variables, **{variable.name: variable for variable in changed}}
        return replace(self.problem, variables=variables)

    def math(self, expr: Expr) -> Math:
        return to_math(expr, self.problem)

    def attempt(self, expr: Expr, *message: str | Expr, problem: Problem | None = None) -> Attempt:
        words = tuple(part if isinstance(part, str) else self.math(part) for part in message)
        return Attempt(expr, words, problem)


Attempts: TypeAlias = Iterator[Attempt]
