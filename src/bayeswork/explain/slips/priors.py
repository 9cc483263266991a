"""Slips in weighing the hypotheses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bayeswork.explain.slips.attempts import MOST_PLACES, Asked, Attempts
from bayeswork.explain.slips.mistakes import ANY, Mistakes
from bayeswork.explain.terms import ONE, ZERO, chance, over, plus, times
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Apply,
    Expr,
    Literal,
    Ref,
    conjunction,
    equals,
    is_constant,
    kind_of,
    names_in,
    negation,
    number,
    refs_in,
)
from bayeswork.model.laws import (
    Family,
    FromBase,
    Law,
    Listed,
    Ranged,
    is_continuous,
    parents_of,
)
from bayeswork.model.problem import Variable

SLIPS = Mistakes()


@SLIPS.slip("prior-ignored", 50, of=ANY)
def _prior_ignored(asked: Asked) -> Attempts:
    named = names_in(asked.subject)
    for variable in _hypotheses(asked):
        subject = Ref(variable.name, variable.kind)
        if not isinstance(variable.law, FromBase):
            even = asked.with_variables(replace(variable, law=_levelled(asked, variable)))
            yield asked.attempt(asked.measure, *_taken_as_even(subject), problem=even)
        elif _cases(variable) and (asked.evidence or variable.name not in named):
            yield from _evenly(asked, subject, _cases(variable))
    if asked.evidence and all(asked.problem.variables[name].repeat is None for name in named):
        yield from _evenly(asked, asked.subject, [asked.subject, negation(asked.subject)])


def _levelled(asked: Asked, variable: Variable) -> Law:
    if isinstance(law := variable.law, Ranged):
        return replace(
            law, weight=law.weight and Apply("if", (Apply(">", (law.weight, ZERO)), ONE, ZERO))
        )
    values = asked.possible(Ref(variable.name, variable.kind), NO_EVIDENCE)
    return Listed("choice", tuple((Literal(value), Literal(1)) for value in values))


def _taken_as_even(subject: Expr) -> tuple[str | Expr, ...]:
    is_event = kind_of(subject) == "truth"
    cases = (subject, " and ", negation(subject)) if is_event else ("each case of ", subject)
    return ("you ignored the prior, and took ", *cases, " as equally likely")


def _evenly(asked: Asked, subject: Expr, cases: list[Expr]) -> Attempts:
    """The answer if the cases had equal priors, which cancel."""
    if asked.measure.name not in ("P", "odds") or any(seen.likelihood for seen in asked.findings):
        return
    seen = [finding.subject for finding in asked.findings]
    if asked.subject in cases:
        top: Expr = chance(seen, [asked.subject])
    else:
        top = plus(chance([asked.subject, *seen], [case]) for case in cases)
    bottom = plus(chance(seen, [case]) for case in cases) if asked.evidence else Literal(len(cases))
    yield asked.attempt(asked.as_asked(over(top, bottom)), *_taken_as_even(subject))


def _hypotheses(asked: Asked) -> list[Variable]:
    """The variables that have a prior of their own, those in the question first."""
    variables = asked.variables
    causes = {name for v in variables for name in parents_of(v.law)}
    found = [v for v in asked.problem.variables.values() if isinstance(v.law, FromBase)]
    found += [v for v in variables if _is_prior(v) and (asked.evidence or v.name in causes)]
    named = names_in(asked.subject)
    return sorted(found, key=lambda variable: variable.name not in named)[:MOST_PLACES]


def _is_prior(variable: Variable) -> bool:
    law = variable.law
    is_drawn = isinstance(law, Listed | Ranged | Family) and not is_continuous(law)
    return is_drawn and variable.repeat is None and not parents_of(law)


def _partitions(asked: Asked) -> Iterator[tuple[Ref, list[Expr]]]:
    """Each hypothesis that the question does not name, with the few cases that are left of it."""
    named = names_in(asked.subject)
    for variable in _hypotheses(asked):
        if variable.name not in named:
            cases = [c for c in _cases(variable) if asked.solver.probability(c, asked.evidence)]
            if len(cases) > 1:
                yield Ref(variable.name, variable.kind), cases


def _steps_before(asked: Asked) -> Iterator[tuple[Ref, list[Expr]]]:
    """The step of a chain before the one that is asked about, with its cases."""
    for draw in refs_in(asked.subject):
        variable = asked.problem.variables[draw.name]
        if variable.repeat and draw.index and variable.name in parents_of(variable.law):
            before = Literal(number(draw.index) - 1) if is_constant(draw.index) else None
            if before and number(before) >= variable.repeat.first:
                yield replace(draw, index=before), _cases(variable, before)


def _cases(variable: Variable, index: Expr | None = None) -> list[Expr]:
    values = variable.values or ((True, False) if variable.kind == "truth" else ())
    subject = Ref(variable.name, variable.kind, index)
    return [equals(subject, value) for value in values] if len(values) <= MOST_PLACES else []


@SLIPS.slip("one-branch", 310, of="P n")
def _one_branch(asked: Asked) -> Attempts:
    for _, cases in (*_partitions(asked), *islice(_steps_before(asked), MOST_PLACES)):
        for case in cases:
            message = ("you followed only the branch ", case, ": add the others")
            yield asked.attempt(asked.of(conjunction(case, asked.subject)), *message)


def _within(asked: Asked, case: Expr) -> Expr:
    return replace(asked.measure, evidence=asked.evidence.and_given(case))


@SLIPS.slip("unweighted", 300, of="P E")
def _branches_unweighted(asked: Asked) -> Attempts:
    for subject, cases in _partitions(asked):
        total = plus(_within(asked, case) for case in cases)
        rest = (" the cases of ", subject, " without weighting each by its probability")
        yield asked.attempt(total, "you added", *rest)
        # With no evidence, the plain average is the prior ignored.
        if asked.evidence or asked.measure.name != "P":
            yield asked.attempt(over(total, Literal(len(cases))), "you averaged", *rest)


@SLIPS.slip("stale-weights", 290, of="P E")
def _stale_weights(asked: Asked) -> Attempts:
    for subject, cases in _partitions(asked) if asked.evidence else ():
        terms = (times(chance([case]), _within(asked, case)) for case in cases)
        message = ("you weighted the cases of ", subject, " by the prior: use the posterior")
        yield asked.attempt(plus(terms), *message)
