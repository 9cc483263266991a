"""The work for the best option and for the value of information."""

from collections.abc import Sequence

from bayeswork.answers.decisions.information import worth
from bayeswork.answers.decisions.measures import decision_in
from bayeswork.answers.decisions.options import mean_lead
from bayeswork.answers.decisions.results import Best, Threshold, Verdict, Worth
from bayeswork.answers.decisions.states import state_subjects
from bayeswork.answers.results import Truth
from bayeswork.explain.analyses.payoffs import chance_work, means_work, payoff_table
from bayeswork.explain.notation import Infix, Name
from bayeswork.explain.proofs.rules import SUMMARY
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.measures import expression_work
from bayeswork.explain.steps import Grid
from bayeswork.explain.terms import MOST_TERMS, ONE, minus, over, plus, spelt, times
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Constant, Evidence, Expr, Literal, Measure
from bayeswork.model.numbers import Number
from bayeswork.model.problem import Decision
from bayeswork.model.questions import AskIndependent
from bayeswork.model.wording import series

_CHOICE = "choice"
_INFORMATION = "value of information"
# Past so many results, their probabilities and means are tabled and not derived.
_MOST_DERIVED = {"brief": 0, "normal": 3, "full": 8}
_MOST_RIVALS = 4


def is_small(sheet: Sheet, results: int) -> bool:
    return results <= _MOST_DERIVED[sheet.depth]


def measure_work(sheet: Sheet, term: Measure) -> Expr:
    """The work for a utility, a loss or a value of information that is one number."""
    decision, option = decision_in(sheet.problem, term), term.arguments[-1]
    if term.name == "value":
        found = worth(sheet.solver, term)
        assert isinstance(found, Worth)
        return worth_work(sheet, term, found)
    assert isinstance(option, Literal)
    sheet.shown.discard(term)
    return means_work(sheet, decision, [str(option.value)], term.evidence)[str(option.value)]


def best_work(sheet: Sheet, best: Best, evidence: Evidence) -> None:
    decision, verdict = best.decision, best.verdict
    if _fixed(verdict) is None:
        _open_work(sheet, best, evidence)
    else:
        means_work(sheet, decision, list(verdict.expected), evidence)
        sheet.add(payoff_table(sheet, decision, evidence))
        extreme = "greatest" if decision.by == "utility" else "least"
        sheet.say(_CHOICE, f"The best option is that with the {extreme} expected {decision.by}.")
    if best.threshold and sheet.depth != "brief" and decision not in sheet.shown:
        sheet.shown.add(decision)
        _threshold_work(sheet, decision, best.threshold)


def _fixed(verdict: Verdict) -> dict[str, Number] | None:
    means = {name: mean for name, mean in verdict.expected.items() if not isinstance(mean, Bounds)}
    return means if len(means) == len(verdict.expected) else None


def _open_work(sheet: Sheet, best: Best, evidence: Evidence) -> None:
    leader = (*best.verdict.best, *best.contenders)[0]
    rivals = [option for option in best.contenders or best.verdict.expected if option != leader]
    sheet.say(
        _CHOICE,
        "The facts leave the means open, and they move together. "
        "An option is best throughout if its lead over each other one is never below 0.",
    )
    for rival in rivals[:_MOST_RIVALS]:
        sheet.say(_CHOICE, f"The lead of {leader} over {rival}:")
        expression_work(sheet, mean_lead(best.decision, evidence, leader, rival), "standard")


def _threshold_work(sheet: Sheet, decision: Decision, tie: Threshold) -> None:
    gain, harm = spelt(tie.gain), spelt(tie.harm)
    p = Constant("p", Literal(tie.probability))
    balance = Infix("=", (sheet.math(times(p, gain)), sheet.math(times(minus(ONE, p), harm))))
    sheet.say(
        "threshold",
        *(f"Against {tie.below}, {tie.above} is better by ", gain, " if ", tie.state),
        *(", and worse by ", harm, " otherwise. They tie at the probability p for which"),
        line=balance,
    )
    sheet.calculate("threshold", ("Solve for p",), Name("p"), None, over(harm, plus([gain, harm])))


def worth_work(sheet: Sheet, term: Measure, found: Worth) -> Expr:
    decision, evidence, now = found.decision, term.evidence, found.before.best[0]
    verdicts = [found.before, *(outcome.verdict for outcome in found.outcomes)]
    is_open = any(isinstance(outcome.probability, Bounds) for outcome in found.outcomes)
    if is_open or any(_fixed(verdict) is None for verdict in verdicts):
        title = "Summary: the best option on each result holds throughout the facts' bounds"
        return sheet.calculate(SUMMARY, (title,), sheet.math(term), None, Literal(found.value))
    before = means_work(sheet, decision, list(found.before.expected), evidence)[now]
    title = f"Without the information, the best option is {now}, with expected {decision.by} "
    sheet.say(_CHOICE, title, before, ".")
    independence_work(sheet, decision, found.findings, evidence)
    products = [times(*pair) for pair in _outcomes_work(sheet, found, evidence)]
    if len(products) > MOST_TERMS:
        title = "Summary: weigh what each result's best option gains by that result's probability"
        return sheet.calculate(SUMMARY, (title,), sheet.math(term), None, Literal(found.value))
    title = "With the information, weigh each result's best option by that result's probability"
    subject = Name(f"expected {decision.by}")
    after = sheet.calculate(_INFORMATION, (title,), subject, None, plus(products))
    gain = minus(after, before) if decision.by == "utility" else minus(before, after)
    title = "The value of the information is the difference"
    return sheet.calculate(_INFORMATION, (title,), sheet.math(term), None, gain)


def _outcomes_work(sheet: Sheet, found: Worth, evidence: Evidence) -> list[tuple[Expr, Expr]]:
    """The probability of each result and the mean of its best option, as they are spelt."""
    decision, options = found.decision, list(found.before.expected)
    is_derived = is_small(sheet, len(found.outcomes))
    is_derived = is_derived and not sheet.solver.reaches_density(*found.findings)
    rows, pairs = [], []
    for outcome in found.outcomes:
        means, chosen = _fixed(outcome.verdict), outcome.verdict.best[0]
        assert means is not None and not isinstance(outcome.probability, Bounds)
        rows.append(((sheet.math(outcome.event),), outcome.probability, *means.values()))
        if is_derived:
            chance = chance_work(sheet, outcome.event, evidence)
            shown = options if sheet.depth == "full" else [chosen]
            known = evidence.and_given(outcome.event)
            pairs.append((chance, means_work(sheet, decision, shown, known)[chosen]))
        else:
            pairs.append((spelt(outcome.probability), spelt(means[chosen])))
    header = (("result",), ("probability",), *((option,) for option in options))
    sheet.add(Grid((f"The expected {decision.by} on each result",), header, tuple(rows)))
    return pairs


def independence_work(
    sheet: Sheet, decision: Decision, findings: Sequence[Expr], evidence: Evidence
) -> None:
    """Say whether the problem makes several findings independent given the state."""
    causes = state_subjects(decision)
    clues = tuple(finding for finding in findings if finding not in causes)
    if len(clues) < 2 or not causes or sheet.solver.reaches_density(*causes):
        return
    try:
        truth = sheet.solver.result(AskIndependent(clues, evidence, causes))
    except BayesworkError:
        return
    named, given = (series((one,) for one in some) for some in (clues, causes))
    if isinstance(truth, Truth) and truth.value:
        opening, verb = "As the problem has it, ", " are taken as"
        ending = "their likelihoods are multiplied. If they err together, the problem must say so."
    else:
        is_open = not isinstance(truth, Truth) or truth.value is None
        opening, verb = "Here ", " need not be" if is_open else " are not"
        ending = "their joint likelihoods are used."
    sheet.say("independence", opening, *named, verb, " independent given ", *given, ", so ", ending)
