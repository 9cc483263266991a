"""The distribution of some expressions, from an engine or from the facts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bayeswork.answers.measures import possible_split
from bayeswork.answers.results import Combination, Distribution
from bayeswork.engine.calls import Engine
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Evidence,
    Expr,
    Measure,
    Ref,
    event_of,
    is_constant,
    number,
)
from bayeswork.model.laws import Listed, Ranged, expressions_in, parents_of
from bayeswork.model.numbers import ratio
from bayeswork.model.ordering import in_order, written_values
from bayeswork.model.problem import Problem

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver


def distribution(
    problem: Problem, engine: Engine, subjects: tuple[Expr, ...], evidence: Evidence
) -> Distribution:
    split = possible_split(engine, subjects, evidence)
    chances = split.posterior()
    listed = in_order(
        problem,
        subjects,
        {**chances, **dict.fromkeys(_hypotheses(problem, engine, subjects, evidence))},
    )
    ruled_out = split.missing
    outcomes = tuple((values, chances.get(values, ruled_out)) for values in listed)
    return Distribution(subjects, outcomes, ratio(split.tail, split.total) if split.tail else 0)


def _hypotheses(
    problem: Problem, engine: Engine, subjects: Sequence[Expr], evidence: Evidence
) -> list[Combination]:
    """The values of a lone subject that stay listed even at 0."""
    if len(subjects) != 1:
        return []
    (subject,) = subjects
    if isinstance(subject, Ref) and subject.kind == "number":
        law = problem.variables[subject.name].law
        if isinstance(law, Listed | Ranged) and not parents_of(law):
            return list(engine.split(subjects, NO_EVIDENCE).weights) if evidence else []
    return [(value,) for value in written_values(problem, subject)]


def fewest_values(problem: Problem, subject: Expr) -> int:
    """How many values a subject has at least, where that can be told without listing them."""
    law = problem.variables[subject.name].law if isinstance(subject, Ref) else None
    if not isinstance(law, Ranged) or law.weight or not all(map(is_constant, expressions_in(law))):
        return 1
    first, last, step = map(number, expressions_in(law))
    return math.floor(ratio(last - first, step)) + 1


def chances_on_facts(
    solver: "Solver", subjects: Sequence[Expr], evidence: Evidence
) -> dict[Combination, Measure]:
    """The probability to ask of the facts for each combination, as each may be fixed or open."""
    return {
        values: Measure("P", (event_of(subjects, values),), evidence)
        for values in solver.facts.combinations(subjects, evidence)
    }
