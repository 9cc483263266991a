"""The value of information: what choosing after a finding gains over choosing now."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from bayeswork.answers.decisions.measures import decision_in
from bayeswork.answers.decisions.options import judged, lead, verdict
from bayeswork.answers.decisions.prospects import prospects
from bayeswork.answers.decisions.results import OpenWorth, Outcome, Verdict, Worth
from bayeswork.answers.decisions.states import state_subjects
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    Ref,
    conjunction,
    event_of,
    is_constant,
    parts,
)
from bayeswork.model.laws import expressions_in, is_derived
from bayeswork.model.numbers import Number, Real, magnitude, ratio, simplest, to_decimal
from bayeswork.model.problem import Decision, Problem
from bayeswork.model.spelling import spell

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver

# The probability of the readings that the rounding of a cut-off can put on its wrong side.
_MISPLACED = Fraction(1, 10**10)


def worth(solver: "Solver", measure: Measure) -> Worth | OpenWorth:
    decision, findings = decision_in(solver.problem, measure), measure.arguments[1:]
    before, outcomes = _choices(solver, measure)
    value = solver.value(_gain(solver, measure, before, outcomes))
    if isinstance(value, Bounds):
        ends = value.low, value.high, value.low_reached, value.high_reached
        return OpenWorth(
            *ends, decision=decision, findings=findings, before=before, outcomes=outcomes
        )
    return Worth(value, decision=decision, findings=findings, before=before, outcomes=outcomes)


def gain(solver: "Solver", measure: Measure) -> Expr:
    """The value of information as a number or, on facts, as one mean to be bounded."""
    return _gain(solver, measure, *_choices(solver, measure))


def _gain(solver: "Solver", measure: Measure, before: Verdict, outcomes: Sequence[Outcome]) -> Expr:
    decision, now = decision_in(solver.problem, measure), before.best[0]
    changes = [outcome for outcome in outcomes if now not in outcome.verdict.best]
    if solver.is_on_facts(measure):
        leads = (Apply("*", (c.event, lead(decision, c.verdict.best[0], now))) for c in changes)
        mean = Measure("E", (Apply("+", tuple(leads)),), measure.evidence, measure.place)
        return mean if changes else Literal(0)
    gained = sum(_fixed(change.probability) * _regret(change.verdict, now) for change in changes)
    return Literal(simplest(gained) + _doubt(solver, measure, outcomes))


def _choices(solver: "Solver", measure: Measure) -> tuple[Verdict, tuple[Outcome, ...]]:
    """What would be chosen now, and on each result."""
    decision, evidence = decision_in(solver.problem, measure), measure.evidence
    findings, before = measure.arguments[1:], verdict(solver, decision, evidence)
    if solver.is_on_facts(measure):
        events: Iterable[Expr] = (
            event_of(findings, values) for values in solver.facts.combinations(findings)
        )
        outcomes = tuple(_on_each(solver, decision, events, evidence))
        _refuse_open(decision, before, outcomes)
    elif (reading := first_continuous(solver, findings, evidence)) is not None:
        events = (
            _wins(decision)
            if _settle_payoffs(solver.problem, decision, findings)
            else _ranges(solver, decision, reading, measure)
        )
        outcomes = tuple(_on_each(solver, decision, events, evidence))
    else:
        outcomes = tuple(_on_each_value(solver, decision, findings, evidence))
    return before, outcomes


def first_continuous(solver: "Solver", findings: Sequence[Expr], evidence: Evidence) -> Expr | None:
    if not solver.reaches_density(*findings):
        return None
    from bayeswork.answers.densities import is_continuous

    return next((one for one in findings if is_continuous(solver, one, evidence)), None)


def _on_each_value(
    solver: "Solver", decision: Decision, findings: Sequence[Expr], evidence: Evidence
) -> Iterator[Outcome]:
    for values, (chance, stakes) in prospects(solver, decision, findings, evidence).items():
        pairs = zip(decision.options, stakes, strict=True)
        means = {
            option: solver.number(payoff) if is_constant(payoff) else ratio(stake, chance)
            for (option, payoff), stake in pairs
        }
        yield Outcome(event_of(findings, values), simplest(chance), judged(decision, means))


def _on_each(
    solver: "Solver", decision: Decision, events: Iterable[Expr], evidence: Evidence
) -> Iterator[Outcome]:
    for event in events:
        if (chance := solver.probability(event, evidence)) != 0:
            yield Outcome(event, chance, verdict(solver, decision, evidence.and_given(event)))


def _wins(decision: Decision) -> Iterator[Expr]:
    """For each option, the event that it is the first of those that turn out best."""
    beats = ">" if decision.by == "utility" else "<"
    payoffs = [payoff for _, payoff in decision.options]
    for at, payoff in enumerate(payoffs):
        earlier = (Apply(beats, (payoff, other)) for other in payoffs[:at])
        later = (Apply(f"{beats}=", (payoff, other)) for other in payoffs[at + 1 :])
        yield conjunction(*earlier, *later)


def _ranges(
    solver: "Solver", decision: Decision, reading: Expr, measure: Measure
) -> Iterator[Expr]:
    """The ranges of a noisy reading, on each of which one option is best throughout."""
    from bayeswork.answers.densities import marginal

    name, evidence = spell(reading), solver.closed_evidence(measure.evidence)
    if len(measure.arguments) > 2 or marginal(solver, reading, evidence).point_mass:
        cause = (
            f"{name} leaves the payoffs of {decision.name} uncertain, and the value of such a "
            "reading is worked out only if it stands alone and has no point mass"
        )
        mend = f"value it against a cut-off, as in value({name} > 1, {decision.name})"
        raise BayesworkError("unsupported", cause, mend=mend)
    first = decision.options[0][0]
    leads = [solver.closed(lead(decision, option, first)) for option, _ in decision.options]
    cuts = solver.continuous.switches(solver.closed(reading), leads, evidence)
    above = [(Apply(">", (reading, Literal(cut))),) for cut in cuts]
    below = [(Apply("<=", (reading, Literal(cut))),) for cut in cuts]
    return (conjunction(*low, *high) for low, high in zip([(), *above], [*below, ()], strict=True))


def _fixed(value: Number | Bounds) -> Number:
    assert not isinstance(value, Bounds), "only facts leave bounds"
    return value


def _regret(found: Verdict, option: str) -> Number:
    return magnitude(_fixed(found.expected[found.best[0]]) - _fixed(found.expected[option]))


def _doubt(solver: "Solver", measure: Measure, outcomes: Sequence[Outcome]) -> Number:
    """Nothing, or 0 with an error for the results that may be left out or in the wrong range."""
    findings, decision = measure.arguments[1:], decision_in(solver.problem, measure)
    share = 4 * magnitude(1 - sum(_fixed(outcome.probability) for outcome in outcomes))
    is_continuous = first_continuous(solver, findings, measure.evidence) is not None
    if is_continuous and not _settle_payoffs(solver.problem, decision, findings):
        share = _MISPLACED
    if not share:
        return 0
    means = (_fixed(mean) for outcome in outcomes for mean in outcome.verdict.expected.values())
    return Real(Decimal(0), to_decimal(share * max(map(magnitude, means))))


def _refuse_open(decision: Decision, before: Verdict, outcomes: Sequence[Outcome]) -> None:
    cases = [("", before), *((f" | {spell(one.event)}", one.verdict) for one in outcomes)]
    for given, found in cases:
        if not found.best:
            asked = f"best({decision.name}{given})"
            cause = f"this needs {asked}, which the facts leave open"
            raise BayesworkError("model", cause, mend=f"ask {asked} to see what would settle it")


def _settle_payoffs(problem: Problem, decision: Decision, findings: Sequence[Expr]) -> bool:
    def is_settled(expr: Expr) -> bool:
        if expr in findings:
            return True
        if not isinstance(expr, Ref):
            return all(map(is_settled, parts(expr)))
        variable = problem.variables[expr.name]
        is_single = is_derived(variable.law) and not variable.repeat
        return is_single and all(map(is_settled, expressions_in(variable.law)))

    return all(map(is_settled, state_subjects(decision)))
