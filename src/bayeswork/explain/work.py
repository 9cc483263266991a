"""The work behind an answer: the model solution that a teacher would hand out."""

from bayeswork.answers.reach import expressions_of
from bayeswork.answers.results import (
    Amount,
    Analysis,
    Choice,
    Comparison,
    Distribution,
    Interval,
    Solution,
    Table,
    Truth,
    Updates,
)
from bayeswork.answers.solver import Solver
from bayeswork.engine.story.budget import Budget
from bayeswork.explain.manner import Depth, Style
from bayeswork.explain.notation import Infix, Name, Numeral
from bayeswork.explain.proofs.rules import SUMMARY
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions import spreads
from bayeswork.explain.solutions.measures import decline_style, expression_work, styled_work
from bayeswork.explain.solutions.networks import explanation_work
from bayeswork.explain.solutions.updates import updates_work
from bayeswork.explain.spelling import spelt_like, spelt_out
from bayeswork.explain.steps import Work
from bayeswork.explain.terms import ONE, TWO, chance_under, minus, outcome, over
from bayeswork.model import limits
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import NO_EVIDENCE, Evidence, Measure, is_constant
from bayeswork.model.network import Network
from bayeswork.model.questions import (
    Ask,
    AskCheck,
    AskDistribution,
    AskIndependent,
    AskMode,
    AskNumber,
    AskRegion,
    AskWhy,
)

_MOST_COMPARED = 4


class Explainer:
    """Explains one problem's solutions, given in order so that later ones cite earlier ones."""

    def __init__(self, solver: Solver, depth: Depth = "normal", style: Style = "standard") -> None:
        self._sheet = Sheet(solver, depth)
        self._style = style

    def explain(self, solution: Solution) -> Work:
        sheet = self._sheet
        # The work for these asks the engine again what the answer did, and no more.
        is_replayed = sheet.solver.has_densities or isinstance(solution.result, Analysis)
        try:
            with Budget.of_question() if is_replayed else Budget(limits.WORK_ROWS):
                self._introduce(solution.question.ask)
                self._write(solution)
        except BayesworkError as error:
            if error.kind != "limit":
                raise
            sheet.say(SUMMARY, "Summary: the rest has too many values to work through by hand.")
        return sheet.hand_in()

    def _introduce(self, ask: Ask) -> None:
        sheet, style = self._sheet, self._style
        is_styled = isinstance(ask, AskNumber | AskDistribution | AskCheck)
        if not (is_styled or (style == "odds" and isinstance(ask, AskWhy))):
            decline_style(sheet, style, "that style is for a posterior probability")
        if not (sheet.solver.has_densities or isinstance(sheet.problem.base, Network)):
            sheet.name_the_data(_evidence_in(ask))

    def _write(self, solution: Solution) -> None:
        sheet, style = self._sheet, self._style
        match solution.question.ask, solution.result:
            case ask, Analysis() as result:
                from bayeswork.explain.analyses.work import analysis_work

                analysis_work(sheet, ask, result)
            case ask, _ if sheet.solver.reaches_density(*expressions_of(ask)) and _with_densities(
                sheet, solution
            ):
                pass
            case AskNumber(expr), Amount() | Bounds():
                expression_work(sheet, expr, style)
            case AskDistribution(evidence=evidence), Distribution() as spread:
                _distribution_work(sheet, spread, evidence, style)
            case AskDistribution(evidence=evidence), Table() as table:
                spreads.table_work(sheet, table, evidence)
            case AskMode(subjects=()), Choice() as choice:
                explanation_work(sheet, choice)
            case AskMode(evidence=evidence), Choice() as choice:
                spreads.mode_work(sheet, choice, evidence)
            case AskRegion(mass=mass, evidence=evidence), Choice() as choice:
                spreads.credible_work(sheet, choice, mass, evidence)
            case AskRegion() as ask, Interval():
                _interval_work(sheet, ask)
            case AskIndependent() as ask, Truth() as truth:
                _independence_work(sheet, ask, truth)
            case AskCheck(), Truth(sides=comparisons):
                _claim_work(sheet, comparisons, style)
            case _, Updates() as updates:
                updates_work(sheet, updates)


def _evidence_in(ask: Ask) -> Evidence:
    match ask:
        case AskNumber(Measure(evidence=evidence)):
            return evidence
        case AskDistribution() | AskRegion() | AskMode():
            return ask.evidence
    return NO_EVIDENCE


def _with_densities(sheet: Sheet, solution: Solution) -> bool:
    from bayeswork.explain.densities.work import solution_work

    return solution_work(sheet, solution)


def _distribution_work(
    sheet: Sheet, spread: Distribution, evidence: Evidence, style: Style
) -> None:
    sheet.remember(spread, evidence)
    first = next(values for values, probability in spread.outcomes if probability)
    if styled_work(sheet, chance_under([outcome(spread.subjects, first)], evidence), style):
        sheet.say("style", "Any other hypothesis is worked in the same way.")
    else:
        spreads.distribution_work(sheet, spread.subjects, evidence, spread.outcomes)


def _claim_work(sheet: Sheet, comparisons: tuple[Comparison, ...], style: Style) -> None:
    sides = (side for comparison in comparisons for side in (comparison.left, comparison.right))
    for side in dict.fromkeys(sides):
        if not is_constant(side):
            expression_work(sheet, side, style)


def _interval_work(sheet: Sheet, ask: AskRegion) -> None:
    mass = spelt_out(sheet.solver.closed(ask.mass))
    tail = over(minus(ONE, mass), TWO)
    low = sheet.calculate(
        "interval", ("Each tail is left half of the rest",), Name("tail"), None, tail
    )
    high = spelt_like(1 - sheet.solver.number(low), minus(ONE, low))
    levels = {Measure("quantile", (ask.subject, end), ask.evidence): end for end in (low, high)}
    spreads.quantiles_work(sheet, ask.subject, ask.evidence, levels)


def _independence_work(sheet: Sheet, ask: AskIndependent, truth: Truth) -> None:
    if not truth.sides:
        verdict = "leave this open" if truth.value is None else "settle this"
        scope = "taken over every joint distribution that they allow"
        sheet.say(SUMMARY, f"Summary: the facts and assumptions {verdict}, {scope}.")
        return
    sheet.say("independence", "For independence, the joint probability must equal the product.")
    for sides in truth.sides[:_MOST_COMPARED]:
        expression_work(sheet, sides.left, "standard")
        expression_work(sheet, sides.right, "standard")
        left, right = sides.left_value, sides.right_value
        if not (isinstance(left, Bounds) or isinstance(right, Bounds)):
            sign, verdict = ("=", "agree") if left == right else ("!=", "differ")
            line = Infix(sign, (Numeral(left), Numeral(right)))
            sheet.say("independence", f"The two sides {verdict}", line=line)
    if truth.value and (truth.sides[_MOST_COMPARED:] or ask.subjects[2:]):
        sheet.say(SUMMARY, "Summary: they agree in every other case too.")
