"""`P(x | ...)`: a distribution, or a table where it has `each` or the facts leave bounds."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bayeswork.answers.distributions import chances_on_facts, fewest_values
from bayeswork.answers.reach import expressions_of
from bayeswork.answers.results import Combination, Distribution, Table
from bayeswork.engine.story.budget import as_one_question
from bayeswork.model import limits
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import TRUE, Evidence, equals, kind_of
from bayeswork.model.numbers import Number
from bayeswork.model.ordering import in_order
from bayeswork.model.problem import Problem
from bayeswork.model.questions import AskDistribution

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver


def check_cells(count: int) -> None:
    if count > limits.ANSWER_CELLS:
        cause = f"this table would have more than {limits.ANSWER_CELLS:,} cells"
        raise BayesworkError("limit", cause, mend="ask for the part of it that matters")


def _check_rows(count: int) -> None:
    if count > limits.ANSWER_ROWS:
        cause = f"this table would have more than {limits.ANSWER_ROWS:,} rows"
        raise BayesworkError("limit", cause, mend="ask for the cases that matter, one at a time")


def distribution_or_table(solver: "Solver", ask: AskDistribution) -> Distribution | Table:
    subjects, each = (tuple(map(solver.closed, exprs)) for exprs in (ask.subjects, ask.each))
    ask = AskDistribution(subjects, ask.evidence, each)
    if solver.is_on_facts(*expressions_of(ask)):
        return _on_facts(solver, ask)
    if not each:
        return solver.distribution(subjects, ask.evidence)

    def row(evidence: Evidence) -> dict[Combination, Number | Bounds]:
        return dict(solver.distribution(subjects, evidence).outcomes)

    if len(each) == 1:
        _check_rows(fewest_values(solver.problem, *each))
    cases = [case for case, _ in solver.distribution(each, ask.evidence).outcomes]
    return _table(solver.problem, ask, cases, row)


def _on_facts(solver: "Solver", ask: AskDistribution) -> Distribution | Table:
    def row(evidence: Evidence) -> dict[Combination, Number | Bounds]:
        asked = chances_on_facts(solver, ask.subjects, evidence)
        return {values: solver.value(chance) for values, chance in asked.items()}

    if ask.each:
        # Impossible evidence is refused here, or it would only empty every row.
        solver.probability(TRUE, ask.evidence)
        return _table(solver.problem, ask, solver.facts.combinations(ask.each), row)
    if any(isinstance(cell, Bounds) for cell in row(ask.evidence).values()):
        return _table(solver.problem, ask, [()], row)
    return solver.distribution(ask.subjects, ask.evidence)


def _table(
    problem: Problem,
    ask: AskDistribution,
    cases: Sequence[Combination],
    row: Callable[[Evidence], dict[Combination, Number | Bounds]],
) -> Table:
    """A row for each case of `ask.each`, from a function that gives one under some evidence."""
    _check_rows(len(cases))

    def cells_in(case: Combination) -> dict[Combination, Number | Bounds] | None:
        try:
            cells = row(ask.evidence.and_given(*map(equals, ask.each, case)))
        except BayesworkError as error:
            if error.kind != "impossible" or not ask.each:
                raise
            return None
        check_cells(len(cases) * len(cells))
        return cells

    rows = dict(zip(cases, as_one_question(cells_in, cases), strict=True))
    columns = in_order(problem, ask.subjects, {v for cells in rows.values() for v in cells or ()})
    if ask.each and list(map(kind_of, ask.subjects)) == ["truth"]:
        columns = [(True,)]
    filled = tuple(
        (case, tuple(None if cells is None else cells.get(column, 0) for column in columns))
        for case, cells in rows.items()
    )
    return Table(ask.subjects, ask.each, tuple(columns), filled)
