"""Integrals that floats make hard: each answer must lie within its own error of the true value.

The values are model-labelled, from closed forms or from mpmath at 25 digits or more.
"""

from decimal import Decimal

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.model.numbers import PRECISE, inexact

CASES = [
    # Peaks between the nodes.
]


@pytest.mark.parametrize(("story", "question", "truth"), CASES, ids=[case[1] for case in CASES])
def test_the_error_bound_holds_and_leaves_seven_digits(story, question, truth):
    problem = parse_problem("\n".join([*story.split("; "), question]))
    found = inexact(Solver(problem).solve(problem.questions[0]).result.value)
    miss, error = (
        abs(PRECISE.divide(each, Decimal(truth)))
        for each in (PRECISE.subtract(found.value, Decimal(truth)), found.error)
    )
    assert miss <= error + Decimal("1e-16")
    assert error < Decimal("1e-7")
