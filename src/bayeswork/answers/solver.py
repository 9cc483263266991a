"""Answers questions about one problem: `Solver.result` hands each kind to its own module."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from bayeswork.answers import distributions, measures, updates
from bayeswork.answers.choices import interval, most_probable
from bayeswork.answers.claims import judged
from bayeswork.answers.engines import Engines
from bayeswork.answers.explanation import explanation
from bayeswork.answers.independence import independence
from bayeswork.answers.notes import notes_on
from bayeswork.answers.reports import check_report
from bayeswork.answers.results import (
    Amount,
    BayesTable,
    Distribution,
    Result,
    Solution,
)
from bayeswork.answers.tables import distribution_or_table
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Evidence,
    Expr,
    Literal,
    Measure,
    Observation,
    evaluate,
    rewrite,
    walk,
)
from bayeswork.model.numbers import Number
from bayeswork.model.operations import as_number
from bayeswork.model.ordering import in_order
from bayeswork.model.problem import Problem
from bayeswork.model.questions import (
    Ask,
    AskBest,
    AskCheck,
    AskDistribution,
    AskIndependent,
    AskMode,
    AskNumber,
    AskRegion,
    AskSensitivity,
    AskStrategy,
    AskUpdates,
    AskWhy,
    Question,
)
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value

# A problem and a question in it, stated again with other values for some named constants.
Restate: TypeAlias = Callable[
    [AskSensitivity, Mapping[str, Number]], tuple[Problem, AskSensitivity]
]


class Solver(Engines):
    """Refuses, when made, facts that contradict one another and laws that can be invalid.

    `exact` asks for fractions from a network file too. Sensitivity to a constant needs `restate`.
    """

    def __init__(
        self, problem: Problem, exact: bool = False, restate: Restate | None = None
    ) -> None:
        super().__init__(problem, exact)
        self.restate = restate
        self._values: dict[Expr, Number | Bounds] = {}
        for observation in problem.observations:
            if observation.likelihood:
                check_report(self, observation)

    def solve(self, question: Question) -> Solution:
        try:
            result = self.result(question.ask)
            return Solution(question, result, notes_on(self, question.ask, result))
        except BayesworkError as error:
            raise error.at(question.place) from None
        except OverflowError:
            cause = "a number here is too large for the floating point that this needs"
            raise BayesworkError("limit", cause, question.place, "rescale it") from None

    def result(self, ask: Ask) -> Result:
        if self.has_densities:
            from bayeswork.answers import densities

            if (found := densities.result(self, ask)) is not None:
                return found
        match ask:
            case (
                AskNumber(Measure("value"))
                | AskBest()
                | AskStrategy()
                | AskWhy()
                | AskSensitivity()
            ):
                from bayeswork.answers.analyses import analysis

                return analysis(self, ask)
            case AskNumber():
                value = self.value(ask.expr)
                return value if isinstance(value, Bounds) else Amount(value)
            case AskCheck():
                return judged(ask.claim, self.value)
            case AskDistribution():
                return distribution_or_table(self, ask)
            case AskMode(subjects=()):
                return explanation(self, ask.evidence)
            case AskMode():
                return most_probable(self.distribution(ask.subjects, ask.evidence), 0)
            case AskRegion(name="credible"):
                mass = measures.share(self.closed(ask.mass))
                return most_probable(self.distribution((ask.subject,), ask.evidence), mass)
            case AskRegion():
                return interval(self, ask)
            case AskIndependent():
                return independence(self, ask)
            case AskUpdates():
                updates.check_size(self.problem, ask)
                prior = self.distribution((ask.subject,))
                engine = self.engine(prior.subjects, ask.evidence)
                return updates.updates(engine, prior, self.closed_evidence(ask.evidence))

    def value(self, expr: Expr) -> Number | Bounds:
        """The value of any arithmetic on measures, or the tightest bounds on it."""
        if expr not in self._values:
            self._values[expr] = self._worked_out(expr)
        return self._values[expr]

    def _worked_out(self, expr: Expr) -> Number | Bounds:
        expr = rewrite(self.defined(expr), self.closed_inside)
        if self.is_on_facts(expr):
            return self.facts.value(expr)
        if isinstance(expr, Measure) and self.has_densities:
            from bayeswork.answers import densities

            if (found := densities.measured(self, expr)) is not None:
                return found
        if isinstance(expr, Measure):
            engine = self.engine(expr.arguments, expr.evidence)
            return measures.measured(engine, expr, self.population)
        return as_number(evaluate(expr, look_up=self.number))

    def defined(self, expr: Expr) -> Expr:
        """The expression with each utility, loss or value of information as a mean or a number."""
        if not self.problem.decisions:
            return expr
        from bayeswork.answers.decisions.measures import defined

        return defined(self, expr)

    def closed_inside(self, part: Expr) -> Measure | None:
        if not isinstance(part, Measure):
            return None
        arguments = tuple(map(self.closed, part.arguments))
        return replace(part, arguments=arguments, evidence=self.closed_evidence(part.evidence))

    def number(self, expr: Expr) -> Number:
        """The value of an expression that must not be left open."""
        value = self.value(expr)
        if isinstance(value, Bounds):
            cause = f"this needs {spell(expr)}, which the facts leave open"
            raise BayesworkError("model", cause, mend=self.facts.advice(self.defined(expr))[0])
        return value

    def probability(self, event: Expr, evidence: Evidence = NO_EVIDENCE) -> Number | Bounds:
        return self.value(Measure("P", (event,), evidence))

    def closed(self, expr: Expr) -> Expr:
        """The expression with a number in place of each measure, as in `x > E(x)`."""
        if not any(isinstance(part, Measure) for part in walk(expr)):
            return expr
        return rewrite(expr, lambda e: Literal(self.number(e)) if isinstance(e, Measure) else None)

    def closed_evidence(self, evidence: Evidence) -> Evidence:
        if not any(isinstance(part, Measure) for part in walk(*evidence.weights)):
            return evidence
        observed = (replace(seen, subject=self.closed(seen.subject)) for seen in evidence.observed)
        return Evidence(tuple(observed), tuple(map(self.closed, evidence.given)))

    def distribution(
        self, subjects: Sequence[Expr], evidence: Evidence = NO_EVIDENCE
    ) -> Distribution:
        subjects, evidence = tuple(map(self.closed, subjects)), self.closed_evidence(evidence)
        if not self.is_on_facts(*subjects, *evidence.weights):
            engine = self.engine(subjects, evidence)
            return distributions.distribution(self.problem, engine, subjects, evidence)
        asked = distributions.chances_on_facts(self, subjects, evidence)
        return Distribution(subjects, tuple((v, self.number(p)) for v, p in asked.items()))

    def possible(self, subject: Expr, evidence: Evidence = NO_EVIDENCE) -> list[Value]:
        """The values that can occur. Of very many, this is far quicker than their distribution."""
        subject, evidence = self.closed(subject), self.closed_evidence(evidence)
        if self.is_on_facts(subject, *evidence.weights):
            return [value for (value,), p in self.distribution([subject], evidence).outcomes if p]
        split = measures.possible_split(self.engine([subject], evidence), (subject,), evidence)
        return [value for (value,) in in_order(self.problem, [subject], split.weights)]

    def bayes_table(
        self, subjects: Sequence[Expr], before: Evidence, new: Sequence[Observation]
    ) -> BayesTable:
        """The update of some hypotheses, already conditioned on `before`, by `new`."""
        prior = self.distribution(subjects, before)
        later = self.closed_evidence(Evidence(tuple(new))).observed
        engine = self.engine(subjects, Evidence((*before.observations, *later)))
        return updates.bayes_table(engine, prior, self.closed_evidence(before), later)
