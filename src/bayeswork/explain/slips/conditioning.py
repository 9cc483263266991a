"""Slips in using evidence and Bayes' rule."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from bayeswork.explain.slips.attempts import MOST_PLACES, Asked, Attempt, Attempts
from bayeswork.explain.slips.events import joined_by
from bayeswork.explain.slips.mistakes import ANY, SHARES, Maker, Mistakes
from bayeswork.explain.terms import ZERO, chance, over, plus, times
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Measure,
    Observation,
    conjunction,
    negation,
)

SLIPS = Mistakes()
# A slip in one use of Bayes' rule, given what was known before and the event newly learnt.
_InUpdate: TypeAlias = Callable[[Asked, Evidence, Expr], Attempts]
_Findings: TypeAlias = tuple[Observation, ...]


def _on_whole(slip: _InUpdate) -> Maker:
    """The slip made on all of the evidence at once, or on all that follows the bar."""

    def attempts(asked: Asked) -> Attempts:
        yield from _made(slip, asked, (), asked.evidence.observations)
        if asked.evidence.observed:
            yield from _made(slip, asked, asked.evidence.observed, _after_bar(asked))

    return attempts


def _on_part(slip: _InUpdate) -> Maker:
    """The slip made on one finding, the others having been taken in rightly."""

    def attempts(asked: Asked) -> Attempts:
        for one, others in _each_apart(asked.findings):
            if others:
                yield from _made(slip, asked, others, (one,))

    return attempts


def _in_an_update(
    name: str, rank: int, *, of: str, made: Callable[[_InUpdate], Maker] = _on_whole
) -> Callable[[_InUpdate], _InUpdate]:
    """Enter a slip in one use of Bayes' rule."""

    def enter(slip: _InUpdate) -> _InUpdate:
        SLIPS.slip(name, rank, of=of)(made(slip))
        return slip

    return enter


def _made(slip: _InUpdate, asked: Asked, before: _Findings, new: _Findings) -> Attempts:
    if new and all(seen.likelihood is None for seen in new):
        yield from slip(asked, Evidence(before), conjunction(*(seen.subject for seen in new)))


def _after_bar(asked: Asked) -> _Findings:
    return tuple(map(Observation, asked.evidence.given))


def _each_apart(findings: _Findings) -> Iterator[tuple[Observation, _Findings]]:
    """The last few findings, each with all the others."""
    for i in reversed(range(len(findings))[-MOST_PLACES:]):
        yield findings[i], findings[:i] + findings[i + 1 :]


@_in_an_update("swapped", 10, of=SHARES)
@_in_an_update("swapped", 250, of=SHARES, made=_on_part)
def _swapped(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    other = replace(asked.of(new), evidence=before.and_given(asked.subject))
    message = ("you swapped the conditional: this is ", other, ", not ", asked.measure)
    yield asked.attempt(other, *message)


@_in_an_update("not-normalised", 20, of="P")
@_in_an_update("not-normalised", 240, of="P", made=_on_part)
def _not_normalised(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    joint = Measure("P", (conjunction(asked.subject, new),), before)
    evidence = Measure("P", (new,), before)
    message = ("you stopped at the joint probability ", joint, ": now divide by ", evidence)
    yield asked.attempt(joint, *message)


@_in_an_update("wrong-numerator", 350, of="P")
def _wrong_numerator(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    prior, evidence = replace(asked.measure, evidence=before), Measure("P", (new,), before)
    message = ("you divided all of ", prior, " by ", evidence, ", not the part where both hold")
    yield asked.attempt(over(prior, evidence), *message)
    likelihood = Measure("P", (new,), before.and_given(asked.subject))
    message = ("you divided ", likelihood, " by ", evidence, ": multiply it by the prior first")
    yield asked.attempt(over(likelihood, evidence), *message)


@_in_an_update("wrong-denominator", 355, of="P")
def _wrong_denominator(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    other = negation(asked.subject)
    joint = Measure("P", (conjunction(asked.subject, new),), before)
    hit, false_alarm = (Measure("P", (new,), before.and_given(h)) for h in (asked.subject, other))
    message = "you added the likelihoods below the line without weighting each by its prior"
    yield asked.attempt(over(joint, plus([hit, false_alarm])), message)
    weight = Measure("P", (other,), before)
    unweighted = ("below the line, you did not multiply ", false_alarm, " by ", weight)
    yield asked.attempt(over(joint, plus([joint, false_alarm])), *unweighted)


@_in_an_update("wrong-likelihood", 340, of="P")
def _wrong_likelihood(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    other = negation(asked.subject)
    hit = Measure("P", (conjunction(asked.subject, new),), before)
    weight = Measure("P", (other,), before)
    for hypothesis in (other, asked.subject):
        taken = Measure("P", (negation(new),), before.and_given(hypothesis))
        message = ("you used ", taken, " in place of ", chance([new], [other]))
        yield asked.attempt(over(hit, plus([hit, times(weight, taken)])), *message)


@_in_an_update("evidence-complement", 190, of=SHARES)
def _evidence_complement(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    opposite = replace(asked.measure, evidence=before.and_given(negation(new)))
    yield asked.attempt(opposite, "you took the opposite of the evidence: this is ", opposite)
    if asked.measure.name == "P":
        both = replace(opposite, arguments=(negation(asked.subject),))
        wrong_side = "you took the complement on the wrong side of the bar: 1 minus "
        yield asked.attempt(both, wrong_side, opposite, " is ", both, ", not ", asked.measure)


@SLIPS.slip("not-normalised", 30, of="P")
def _report_not_normalised(asked: Asked) -> Attempts:
    if any(seen.likelihood for seen in asked.findings):
        weighed = times(asked.subject, *(seen.weight for seen in asked.findings))
        message = "you stopped at prior times likelihood: now divide by the total of those products"
        yield Attempt(Measure("E", (weighed,)), (message,), is_written=False)


@SLIPS.slip("conditional-for-joint", 180, of="P")
def _conditional_for_joint(asked: Asked) -> Attempts:
    events = joined_by("and", asked.subject)
    for i, event in enumerate(events[:MOST_PLACES] if len(events) > 1 else ()):
        rest = conjunction(*events[:i], *events[i + 1 :])
        for part, known in ((event, rest), (rest, event)):
            other = Measure("P", (part,), asked.evidence.and_given(known))
            message = ("this is the conditional ", other, ": multiply it by ", asked.chance(known))
            yield asked.attempt(other, *message)


@SLIPS.slip("evidence-ignored", 120, of=ANY)
def _evidence_ignored(asked: Asked) -> Attempts:
    if asked.evidence:
        prior = asked.given(())
        yield asked.attempt(prior, "you left out the evidence: this is ", prior)


@SLIPS.slip("observation-dropped", 130, of=ANY)
def _observation_dropped(asked: Asked) -> Attempts:
    findings = asked.findings
    if len(findings) < 2:
        return
    for one, others in _each_apart(findings):
        what = "the report on " if one.likelihood else "the observation "
        yield asked.attempt(asked.given(others), f"you left out {what}", one.subject)
    for some in (findings[-1:], findings[:1], asked.evidence.observed, _after_bar(asked)):
        if some:
            partly = asked.given(some)
            yield asked.attempt(partly, "you used only part of the evidence: this is ", partly)


@SLIPS.slip("particular-one", 140, of=ANY)
def _particular_one(asked: Asked) -> Attempts:
    for one, others in _each_apart(asked.findings):
        first, *rest = joined_by("or", one.subject)
        if rest and one.likelihood is None:
            message = ("you took ", one.subject, " to mean ", first, ", but it does not say which")
            yield asked.attempt(asked.given((*others, Observation(first))), *message)


@_in_an_update("not-normalised", 35, of="E")
def _mean_not_normalised(asked: Asked, before: Evidence, new: Expr) -> Attempts:
    part, evidence = Apply("if", (new, asked.subject, ZERO)), Measure("P", (new,), before)
    message = ("you weighted the values by their old probabilities: now divide by ", evidence)
    yield replace(asked.attempt(Measure("E", (part,), before), *message), is_written=False)
