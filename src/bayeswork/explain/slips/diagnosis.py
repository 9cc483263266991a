"""Trying every slip: against a wrong claim, or before anyone has made one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from bayeswork.answers.claims import judged, matches
from bayeswork.answers.results import Solution, Truth
from bayeswork.answers.solver import Solver
from bayeswork.engine.story.budget import Budget
from bayeswork.explain.notation import Words
from bayeswork.explain.slips import (
    averages,
    conditioning,
    connectives,
    counting,
    forms,
    formulas,
    priors,
)
from bayeswork.explain.slips.attempts import Asked, Attempt
from bayeswork.explain.slips.mistakes import Mistake
from bayeswork.explain.steps import Slip, Work
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import replaced
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Literal,
    conjuncts,
    is_constant,
    measures_in,
)
from bayeswork.model.numbers import Number
from bayeswork.model.questions import AskCheck

_TOPICS = (averages, conditioning, connectives, counting, forms, formulas, priors)
MISTAKES = sorted((slip for topic in _TOPICS for slip in topic.SLIPS), key=lambda slip: slip.rank)
# No one slip may use more than this part of the steps that are left.
_FAIR_SHARE = 3


@dataclass(frozen=True, slots=True)
class _Made:
    """A slip once made: what was asked, what was worked out instead, and what that came to."""

    mistake: Mistake
    attempt: Attempt
    right: Expr
    wrong: Expr
    solver: Solver
    value: Number


def foresee(solver: Solver, asked: Expr) -> tuple[tuple[Number, Slip], ...]:
    """Every slip that can be made on a question, the likeliest first, and the number it gives.

    A slip that does no harm here gives the right number.
    """
    return tuple(
        (made.value, Slip(made.mistake.id, made.attempt.message))
        for made in _every_slip(solver, asked, Literal(0))
        if not made.mistake.in_rounding
    )


def diagnose(solver: Solver, solution: Solution, *, work: bool = False) -> tuple[Slip, ...]:
    """The slips that give a wrong claim's number, and with `work` the step where each goes astray.

    Those that give it exactly come before those that only round to it.
    """
    found = [
        (made.value != solver.value(claimed), made)
        for asked, claimed in _equations(solution)
        if judged(Apply("=", (asked, claimed)), solver.value).value is False
        for made in _every_slip(solver, asked, claimed)
        if _gives(solver, made.value, claimed)
    ]
    first_of_kind: dict[str, _Made] = {}
    for _, match in sorted(found, key=lambda pair: pair[0]):
        first_of_kind.setdefault(match.mistake.id, match)
    return tuple(
        Slip(match.mistake.id, match.attempt.message, _work(solver, match) if work else ())
        for match in first_of_kind.values()
    )


def _gives(solver: Solver, value: Number, claimed: Expr) -> bool:
    with suppress(BayesworkError):
        return matches(value, solver.closed(claimed))
    return False


def _work(solver: Solver, match: _Made) -> Work:
    from bayeswork.explain.slips.parting import parting

    if not match.attempt.is_written or is_constant(match.attempt.expr):
        return ()
    return parting(solver, match.right, match.solver, match.wrong)


def verdict(solution: Solution, slips: tuple[Slip, ...]) -> Words:
    """What to say before the slips: that there are none, or several."""
    claimed = [number for _, number in _equations(solution)]
    if not claimed or len(slips) == 1:
        return ()
    number = to_math(claimed[0]) if len(claimed) == 1 else "that number"
    if slips:
        return ("More than one slip gives ", number, "; the likeliest comes first.")
    return ("No common slip gives ", number, ": check the arithmetic, and round only at the end.")


def _equations(solution: Solution) -> Iterator[tuple[Expr, Expr]]:
    """The equations of a false claim, each as what is asked and the number claimed for it."""
    match solution.question.ask, solution.result:
        case AskCheck(claim), Truth(False):
            asked = None
            for part in conjuncts(claim):
                if isinstance(part, Apply) and part.operator == "=":
                    left, right = sorted(part.operands, key=lambda side: not measures_in(side))
                    # In `P(A) = 2/3 = 0.66` the last number is still a claim about P(A).
                    asked = left if measures_in(left) else asked
                    if asked is not None:
                        yield asked, right


def _every_slip(solver: Solver, right: Expr, claimed: Expr) -> Iterator[_Made]:
    """The likeliest first. Once a large problem has used up the steps, only the free ones."""
    budget = Budget(limits.SLIP_ROWS)
    for measure in measures_in(right):
        asked = Asked(solver, measure, claimed)
        for mistake in (one for one in MISTAKES if measure.name in one.measures):
            attempts, made = list[Attempt](), list[_Made]()
            with _trying(budget):
                attempts.extend(mistake.attempts(asked))
            for attempt in attempts:
                with _trying(budget):
                    astray = Solver(attempt.problem, solver.exact) if attempt.problem else solver
                    wrong = replaced(right, measure, attempt.expr)
                    made.append(_Made(mistake, attempt, right, wrong, astray, astray.number(wrong)))
            yield from made


@contextmanager
def _trying(budget: Budget) -> Iterator[None]:
    """A changed problem that is impossible, open or too costly gives no number."""
    with suppress(BayesworkError), budget, Budget(budget.left // _FAIR_SHARE):
        yield
