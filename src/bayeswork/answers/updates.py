"""Bayes tables: prior times likelihood, divided by the evidence."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, takewhile

from bayeswork.answers.distributions import fewest_values
from bayeswork.answers.measures import possible_split
from bayeswork.answers.results import BayesTable, Distribution, Update, Updates
from bayeswork.answers.tables import check_cells
from bayeswork.engine.calls import Engine, Split
from bayeswork.engine.story.budget import Budget, Pace
from bayeswork.engine.story.engine import StoryEngine
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence, Expr, Observation
from bayeswork.model.numbers import Number, Real, inexact, ratio, simplest
from bayeswork.model.operations import log
from bayeswork.model.problem import Problem
from bayeswork.model.questions import AskUpdates

_UNLISTED = ratio(1, 10**6)


def bayes_table(
    engine: Engine, prior: Distribution, before: Evidence, new: Sequence[Observation]
) -> BayesTable:
    after = Evidence((*before.observations, *new))
    splits = (possible_split(engine, prior.subjects, known) for known in (before, after))
    return _table(prior, tuple(new), *splits)


def check_size(problem: Problem, ask: AskUpdates) -> None:
    """Refuse what is too large before its prior is listed."""
    count = len(ask.evidence.observations)
    if count > limits.UPDATES:
        cause = f"updates lists at most {limits.UPDATES:,} observations"
        raise BayesworkError("limit", cause, mend="ask for the last posterior, with P(...)")
    check_cells(count * fewest_values(problem, ask.subject))


def updates(engine: Engine, prior: Distribution, evidence: Evidence) -> Updates:
    check_cells(len(evidence.observations) * len(prior.outcomes))
    with Budget.of_question():
        splits = _splits(engine, prior.subjects, evidence)
    steps: list[Update] = []
    belief = prior
    for observation, (before, after) in zip(evidence.observations, pairwise(splits), strict=True):
        table = _table(belief, (observation,), before, after)
        steps.append(Update(table, None if observation.likelihood else surprise(table.evidence)))
        outcomes = tuple(zip(table.hypotheses, table.posterior, strict=True))
        belief = Distribution(prior.subjects, outcomes)
    return Updates(prior, tuple(steps))


def _splits(engine: Engine, subjects: Sequence[Expr], evidence: Evidence) -> list[Split]:
    """The split before any observation, and after each."""
    observations, splits = evidence.observations, [engine.split(subjects, Evidence())]
    swept = engine.splits_in_turn(subjects, evidence) if isinstance(engine, StoryEngine) else {}
    pace = Pace(len(observations))
    for count in range(1, len(observations) + 1):
        split = swept.get(count)
        # Worked out afresh, a split may stay exact for longer.
        if split is None or (_is_exact(splits[-1]) and not _is_exact(split)):
            split = possible_split(engine, subjects, Evidence(observations[:count]))
        splits.append(split)
        pace.reached(len(observations) - count)
    return splits


def _is_exact(split: Split) -> bool:
    return not isinstance(split.total, Real)


def surprise(probability: Number) -> Number:
    """−log₂ of a probability.

    >>> surprise(ratio(1, 8)), surprise(1)
    (3, 0)
    """
    if not isinstance(probability, Real):
        top, bottom = probability.as_integer_ratio()
        if top == 1 and bottom.bit_count() == 1:
            return bottom.bit_length() - 1
    return ratio(-log(probability), log(2))


def _table(
    prior: Distribution, new: tuple[Observation, ...], before: Split, after: Split
) -> BayesTable:
    evidence, posterior = ratio(after.evidence, before.evidence), after.posterior()
    priors = dict(prior.outcomes)
    if sum(chance for values, chance in posterior.items() if values not in priors) > _UNLISTED:
        cause = "the evidence points to values too far out in the prior's endless tail to list"
        raise BayesworkError("limit", cause, mend='cut the variable to a range with "within"')
    hypotheses = tuple(priors)
    posteriors: list[Number] = [posterior.get(values, 0) for values in hypotheses]
    products: list[Number] = [simplest(chance * evidence) if chance else 0 for chance in posteriors]
    likelihoods = [
        (ratio(product, chance) if product else 0) if chance else None
        for product, chance in zip(products, priors.values(), strict=True)
    ]
    if after.tail or isinstance(after.tail, Real):
        # The posterior was cut sooner than the prior: the rows past its cut are small, not 0.
        tail = inexact(ratio(after.tail, after.total))
        unlisted = Real(Decimal(0), tail.value + tail.error)
        for row in takewhile(lambda row: not posteriors[row], reversed(range(len(hypotheses)))):
            posteriors[row], products[row], likelihoods[row] = unlisted, unlisted * evidence, None
    return BayesTable(
        prior.subjects,
        new,
        hypotheses,
        tuple(priors.values()),
        tuple(likelihoods),
        tuple(products),
        tuple(posteriors),
        evidence,
    )
