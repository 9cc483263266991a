"""The work for each kind of question that rests on a continuous variable."""

from collections.abc import Sequence

from bayeswork.answers import densities
from bayeswork.answers.density_results import Density, DensityUpdate, DensityUpdates, Region
from bayeswork.answers.results import (
    Amount,
    Choice,
    Distribution,
    Interval,
    Solution,
    Table,
    Truth,
    Update,
    Updates,
)
from bayeswork.explain.densities.marginals import by_formula, has_density, introduce
from bayeswork.explain.densities.measures import measure_work
from bayeswork.explain.densities.posteriors import (
    asked,
    causes_of,
    density_math,
    given,
    name_posterior,
    posterior_work,
    state_laws,
    times,
)
from bayeswork.explain.densities.tables import write_table
from bayeswork.explain.notation import Big, Call, Name, Numeral
from bayeswork.explain.proofs.rules import BAYES, SUMMARY
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.updates import turns
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.symbols import joined, observations_math
from bayeswork.explain.terms import chance_under, outcome, over
from bayeswork.model.expressions import NO_EVIDENCE, Evidence, Expr, Literal, names_in
from bayeswork.model.numbers import Number, Real, to_decimal
from bayeswork.model.questions import AskDistribution, AskMode, AskRegion, AskUpdates

_MOST_UPDATES = 6


def solution_work(sheet: Sheet, solution: Solution) -> bool:
    """Write the work, unless it is that of some measures, and say whether it was written."""
    match solution.question.ask, solution.result:
        case AskDistribution(evidence=evidence), Density(subject=subject):
            posterior_work(sheet, [subject], evidence)
            introduce(sheet, subject, evidence)
            what = "density" if has_density(sheet, subject, evidence) else "distribution"
            sheet.say(SUMMARY, f"The mean, spread and quantiles are those of this {what}.")
        case AskDistribution(evidence=evidence), Distribution() as spread:
            _distribution(sheet, spread, evidence)
        case AskMode(evidence=evidence) | AskRegion(evidence=evidence), Choice(among=spread):
            _distribution(sheet, spread, evidence)
            sheet.say("mode", "The most probable values are taken first.")
        case AskDistribution(subjects, evidence, each), Table():
            state_laws(sheet, *subjects, *each, *evidence.weights)
            sheet.say(
                SUMMARY, "Summary: each row is a posterior of its own, given that row's case."
            )
        case AskMode((subject,), evidence), Amount(value):
            _mode(sheet, subject, evidence, value)
        case AskRegion(name="credible") as ask, Interval() | Region() as region:
            _credible(sheet, ask, region)
        case AskUpdates(subject, evidence), DensityUpdates() | Updates() as updates:
            _updates(sheet, subject, evidence, updates)
        case _, Truth(value=True, sides=()):
            sheet.say("independence", "Their joint density is a product of one factor for each.")
        case _:
            return False
    return True


def _distribution(sheet: Sheet, spread: Distribution, evidence: Evidence) -> None:
    """A Bayes table where the evidence comes from the subjects, and otherwise one value's work."""
    best, chance = max(spread.outcomes, key=lambda row: to_decimal(row[1]))
    term = chance_under([outcome(spread.subjects, best)], evidence)
    behind = {cause.name for cause in causes_of(sheet, evidence.weights, evidence)}
    is_pinned = any(densities.is_continuous(sheet.solver, s, NO_EVIDENCE) for s in spread.subjects)
    if spread.tail or is_pinned or not behind.issuperset(names_in(*spread.subjects)):
        measure_work(sheet, term)
        sheet.say(SUMMARY, "Summary: every other value is found in the same way.")
        return
    posterior_work(sheet, spread.subjects, evidence)
    table = sheet.solver.bayes_table(spread.subjects, NO_EVIDENCE, evidence.observations)
    write_table(sheet, table)
    numbers = over(Literal(table.product[table.hypotheses.index(best)]), Literal(table.evidence))
    title = ("Each posterior is its product over the evidence",)
    if isinstance(table.evidence, Real):
        numbers = numbers if isinstance(chance, Real) else Literal(chance)
    sheet.calculate(BAYES, title, asked(sheet, "P", term.arguments, evidence), None, numbers)


def _mode(sheet: Sheet, subject: Expr, evidence: Evidence, value: Number) -> None:
    posterior_work(sheet, [subject], evidence)
    if not by_formula(sheet, "mode", subject, evidence, value):
        introduce(sheet, subject, evidence)
        left = asked(sheet, "mode", [subject], evidence)
        sheet.calculate(
            "mode", ("The mode is where the density is highest",), left, None, Literal(value)
        )


def _credible(sheet: Sheet, ask: AskRegion, region: Interval | Region) -> None:
    posterior_work(sheet, [ask.subject], ask.evidence)
    introduce(sheet, ask.subject, ask.evidence)
    x = sheet.math(ask.subject)
    pieces = region.pieces if isinstance(region, Region) else [(region.low, region.high)]
    areas = [
        Big("integral", x, density_math(x, ask.evidence), (Numeral(low), Numeral(high)))
        for low, high in pieces
    ]
    title = ("Lower a level until the values whose density is above it hold ", ask.mass)
    sheet.calculate(
        "credible set", title, joined("+", areas), None, spelt_out(sheet.solver.closed(ask.mass))
    )


def _updates(
    sheet: Sheet, subject: Expr, evidence: Evidence, updates: DensityUpdates | Updates
) -> None:
    state_laws(sheet, subject, *evidence.weights)
    seen, x = evidence.observations, sheet.math(subject)
    steps: Sequence[Update | DensityUpdate] = updates.steps
    for at in turns(sheet, [[one] for one in seen], _MOST_UPDATES):
        step, what = steps[at], observations_math([seen[at]], sheet.problem)
        if isinstance(step, Update):
            write_table(sheet, step.table)
            continue
        likelihood = Call("P" if step.surprise is not None else "f", (given(what, x),))
        total = Big("integral", x, times(Name("prior"), likelihood))
        sheet.calculate(
            "total probability",
            ("Its weight, given all before it",),
            total,
            None,
            Literal(step.weight),
        )
        before, after = Evidence(seen[:at]), Evidence(seen[: at + 1])
        sheet.shown.discard(("named", subject, after.observations))
        name_posterior(sheet, subject, before, after)
