"""Whether events or variables are independent: each joint chance against the product."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import mul
from typing import TYPE_CHECKING

from bayeswork.answers.distributions import distribution
from bayeswork.answers.measures import possible_split
from bayeswork.answers.reach import expressions_of
from bayeswork.answers.results import Combination, Comparison, Truth
from bayeswork.engine.calls import Engine
from bayeswork.engine.story.budget import Budget, Pace
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Evidence, Expr, Measure, conjunction, equals, kind_of
from bayeswork.model.numbers import Number, ratio, simplest
from bayeswork.model.ordering import in_order
from bayeswork.model.problem import Problem
from bayeswork.model.questions import AskIndependent

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver

_MOST_SHOWN = 6


def independence(solver: "Solver", ask: AskIndependent) -> Truth:
    subjects, each = (tuple(map(solver.closed, exprs)) for exprs in (ask.subjects, ask.each))
    ask = AskIndependent(subjects, solver.closed_evidence(ask.evidence), each)
    if not solver.is_on_facts(*expressions_of(ask)):
        with Budget.of_question():
            return _compared(solver.problem, solver.engine((*subjects, *each), ask.evidence), ask)
    try:
        return _compared(solver.problem, solver.story, ask)
    except BayesworkError as error:
        if error.kind not in ("model", "limit"):
            raise
    # The joint distribution is open, yet the facts may settle the question.
    return Truth(solver.facts.independent(ask))


def _compared(problem: Problem, engine: Engine, ask: AskIndependent) -> Truth:
    cases = possible_split(engine, ask.each, ask.evidence).weights if ask.each else [()]
    shown: list[Comparison] = []
    pace = Pace(len(cases))
    for done, case in enumerate(in_order(problem, ask.each, cases)):
        pace.reached(len(cases) - done)
        evidence = ask.evidence.and_given(*map(equals, ask.each, case))
        # For two events, one equation settles the other three.
        enough = 1 if list(map(kind_of, ask.subjects)) == ["truth"] * 2 else _MOST_SHOWN
        both_sides = _both_sides(problem, engine, ask.subjects, evidence)
        for count, (values, left, right) in enumerate(both_sides):
            if left != right or count < enough:
                sides = Comparison(*_two_sides(ask.subjects, values, evidence), left, right)
                if left != right:
                    return Truth(False, (sides,))
                shown.append(sides)
    return Truth(True, tuple(shown[:_MOST_SHOWN]))


def _two_sides(
    subjects: Sequence[Expr], values: Combination, evidence: Evidence
) -> tuple[Expr, Expr]:
    """P(A and B), and P(A) × P(B)."""
    events = list(map(equals, subjects, values))
    apart = tuple(Measure("P", (event,), evidence) for event in events)
    return Measure("P", (conjunction(*events),), evidence), Apply("*", apart)


def _both_sides(
    problem: Problem, engine: Engine, subjects: tuple[Expr, ...], evidence: Evidence
) -> Iterator[tuple[Combination, Number, Number]]:
    split = possible_split(engine, subjects, evidence)
    joint = split.posterior()
    unlisted = ratio(split.tail, split.total)
    margins = [distribution(problem, engine, (subject,), evidence).outcomes for subject in subjects]
    for outcomes in product(*margins):
        values = tuple(value for (value,), _ in outcomes)
        apart = simplest(reduce(mul, [chance for _, chance in outcomes]))
        # A combination far out in an endless tail is missing without being impossible.
        if values in joint or not 0 < apart <= unlisted:
            yield values, joint.get(values, 0), apart
