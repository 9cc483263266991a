"""Weights of evidence: how far each finding moved the odds of an event."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from bayeswork.answers.impossible import taken_apart
from bayeswork.answers.results import Analysis
from bayeswork.answers.updates import surprise
from bayeswork.engine.story.budget import as_one_question
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence, Expr, Observation, names_in
from bayeswork.model.network import Network
from bayeswork.model.numbers import INFINITY, Number, is_finite, ratio
from bayeswork.model.questions import AskWhy
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver


class Belief(NamedTuple):
    probability: Number
    odds: Number


class Weight(NamedTuple):
    """What a finding multiplies the odds by."""

    factor: Number

    @property
    def strength(self) -> Number:
        """The factor for whichever side it favours."""
        if not self.factor:
            return INFINITY
        return self.factor if self.factor >= 1 else ratio(1, self.factor)

    @property
    def bits(self) -> Number:
        """The logarithm of the factor to base 2.

        >>> Weight(4).bits, Weight(ratio(1, 8)).bits
        (2, -3)
        """
        size = surprise(ratio(1, self.strength)) if is_finite(self.strength) else INFINITY
        return size if self.factor >= 1 else -size


@dataclass(frozen=True, slots=True)
class Reason:
    """A finding's weight `in_order`, after those before it, and `last`, after all the others.

    A weight is None where the event was already certain or impossible.
    """

    finding: Observation
    in_order: Weight | None
    after: Belief
    last: Weight | None
    without: Belief

    @property
    def matters(self) -> bool:
        """Whether leaving it out would change the answer."""
        return self.last is not None and self.last.factor != 1


@dataclass(frozen=True, slots=True)
class Why(Analysis):
    """`conflict` is the finding that pulls hardest against the rest, if any does."""

    kind = "why"

    event: Expr
    prior: Belief
    posterior: Belief
    total: Weight | None
    reasons: tuple[Reason, ...]
    conflict: Reason | None


def why(solver: "Solver", ask: AskWhy) -> Why:
    findings = tuple(taken_apart(ask.evidence))
    if not findings:
        mend = f"put them after a bar, as in why({spell(ask.event)} | A, B), or observe them above"
        raise BayesworkError("model", "there are no findings to weigh", mend=mend)
    if len(findings) > limits.WHY_FINDINGS:
        cause = f"why weighs at most {limits.WHY_FINDINGS} findings, and here are {len(findings):,}"
        raise BayesworkError("limit", cause, mend="sum some up in one, as count(x = H) = 60 does")
    everything = range(len(findings))
    firsts = [everything[:count] for count in range(len(findings) + 1)]
    all_but_one = [[at for at in everything if at != left_out] for left_out in everything[:-1]]
    # All of them go first, so that a refusal is about the evidence as it was asked.
    beliefs = _beliefs(solver, ask.event, findings, [*reversed(firsts), *all_but_one])
    so_far, left_out = beliefs[len(findings) :: -1], beliefs[len(firsts) :]
    prior, posterior = so_far[0], so_far[-1]
    reasons = tuple(
        Reason(finding, weight(before, after), after, weight(without, posterior), without)
        for finding, before, after, without in zip(
            findings, so_far, so_far[1:], [*left_out, so_far[-2]], strict=False
        )
    )
    conflict = _conflict(prior, reasons)
    return Why(ask.event, prior, posterior, weight(prior, posterior), reasons, conflict)


def evidence_of(findings: Sequence[Observation]) -> Evidence:
    reports = tuple(one for one in findings if one.likelihood)
    return Evidence(reports, tuple(one.subject for one in findings if not one.likelihood))


def _beliefs(
    solver: "Solver", event: Expr, findings: Sequence[Observation], subsets: Sequence[Sequence[int]]
) -> list[Belief]:
    """The belief in the event given each subset of the findings."""

    def solved(subset: Sequence[int]) -> dict[Value, Number]:
        found = solver.distribution([event], evidence_of([findings[at] for at in subset]))
        return {value: chance for (value,), chance in found.outcomes}

    splits = _in_one_batch(solver, event, findings, subsets) or as_one_question(solved, subsets)
    pairs = ((split[True], split[False]) for split in splits)
    return [Belief(yes, ratio(yes, no) if no else INFINITY) for yes, no in pairs]


def _in_one_batch(
    solver: "Solver", event: Expr, findings: Sequence[Observation], subsets: Sequence[Sequence[int]]
) -> list[dict[Value, Number]] | None:
    """None unless this is a network in floats, and each finding is the state of another node."""
    if solver.exact or not isinstance(solver.problem.base, Network):
        return None
    from bayeswork.engine.network.subsets import posteriors_on_subsets

    evidence = solver.closed_evidence(evidence_of(findings))
    with suppress(BayesworkError):
        query = solver.dense.query([solver.closed(event)], evidence)
        if [(name,) for name in query.findings] == [names_in(one.subject) for one in findings]:
            return posteriors_on_subsets(query, subsets)
    return None


def weight(before: Belief, after: Belief) -> Weight | None:
    """The weight of the evidence that leads from one belief to another."""
    if not before.odds or not is_finite(before.odds):
        return None
    if not after.odds or not is_finite(after.odds):
        return Weight(after.odds)
    return Weight(1 if after.odds == before.odds else ratio(after.odds, before.odds))


def _conflict(prior: Belief, reasons: Sequence[Reason]) -> Reason | None:
    """The finding that cancels the most weight of the rest; of two that tie, the weaker."""
    clashes = []
    for reason in reversed(reasons):
        own, rest = reason.last, weight(prior, reason.without)
        if own and rest and (own.factor < 1 < rest.factor or rest.factor < 1 < own.factor):
            strengths = own.strength, rest.strength
            clashes.append(((min(strengths), strengths[0] <= strengths[1]), reason))
    return max(clashes, key=lambda clash: clash[0])[1] if clashes else None
