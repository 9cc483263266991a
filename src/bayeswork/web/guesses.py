"""Try it first: what a learner can fill in, and whether it is right."""

from bayeswork.answers.results import Choice, Solution
from bayeswork.api.loading import parse_problem
from bayeswork.api.solving import slips_in
from bayeswork.explain.slips import verdict
from bayeswork.formats.folders import Folder
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Constant, Expr, Literal, is_constant, kind_of
from bayeswork.model.questions import AskCheck, AskRegion, Question
from bayeswork.render import html
from bayeswork.render.blocks import Paragraph
from bayeswork.render.worksheets.gaps import Gap, Options, gaps_in
from bayeswork.web.source import Source

_MOST_BLANKS = 12
_A_NUMBER = "Write a fraction, decimal or percentage, such as 3/8, 0.375 or 37.5%."


def blanks_of(solution: Solution) -> list[dict[str, object]]:
    return [
        {
            "label": gap.label or "Your answer",
            "options": gap.right.offered if isinstance(gap.right, Options) else (),
        }
        for gap in _gaps(solution)
    ]


def _gaps(solution: Solution) -> tuple[Gap, ...]:
    """A worksheet's gaps, unless they are too many. A blank takes one value, so never a set."""
    gaps = gaps_in(solution)
    is_set = isinstance(solution.question.ask, AskRegion) and isinstance(solution.result, Choice)
    return () if is_set or len(gaps) > _MOST_BLANKS else gaps


def marked(source: Source, at: int, guesses: list[str]) -> list[dict[str, object] | None]:
    """A mark for each blank of a question, or None for one that is left empty."""
    question = source.asked_at(at)
    gaps = _gaps(source.solver.solve(question)) if isinstance(question, Question) else ()
    return [
        _mark(source, gap, guess.strip()) if guess.strip() else None
        for gap, guess in zip(gaps, guesses, strict=False)
    ]


def _mark(source: Source, gap: Gap, guess: str) -> dict[str, object]:
    """A number is judged as `check` would judge it, and a wrong one gets its slips."""
    if isinstance(gap.right, Options):
        return {"verdict": "right" if guess in gap.right.right else "wrong", "html": ""}
    if (number := _number(guess)) is None:
        return {"verdict": "unread", "html": html.write((Paragraph((_A_NUMBER,)),))}
    # A named number is rounded to the places of the guess, where a bare one would not be.
    claim = Apply("=", (gap.asked or Constant(gap.label, Literal(gap.right)), number))
    solution = source.solver.solve(Question(AskCheck(claim), guess))
    if (slips := slips_in(source.solver, solution)) is None:
        return {"verdict": "right", "html": ""}
    said = (verdict(solution, slips), *(("A likely slip: ", *s.message, ".") for s in slips))
    return {"verdict": "wrong", "html": html.write(tuple(Paragraph(w) for w in said if w))}


def _number(guess: str) -> Expr | None:
    """Arithmetic on numbers alone, so that the question itself is no answer."""
    try:
        problem = parse_problem(f"guess = {guess.lstrip('=≈ ')}", Folder(None))
    except BayesworkError:
        return None
    match list(problem.constants.values()):
        case [expr] if is_constant(expr) and kind_of(expr) == "number":
            return expr
    return None
