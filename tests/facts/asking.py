"""One question about some facts, and its answer in a form that is short to write."""

from bayeswork.api.loading import parse_problem
from bayeswork.engine.facts.solver import FactSolver
from bayeswork.model.bounds import Bounds
from bayeswork.model.numbers import Real, decimal_text


def asked(facts, question):
    problem = parse_problem(f"{facts}; {question}".replace("; ", "\n"))
    return FactSolver(problem), problem.questions[0].ask


def shown(answer):
    """A number, or an interval whose round brackets mark the ends not reached."""
    if isinstance(answer, Bounds):
        left, right = "[" if answer.low_reached else "(", "]" if answer.high_reached else ")"
        return f"{left}{shown(answer.low)}, {shown(answer.high)}{right}"
    return decimal_text(answer, 6) if isinstance(answer, Real) else str(answer)
