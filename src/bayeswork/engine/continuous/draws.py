"""A law with no branches left, as the density or chance of one draw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.integration import Integrator, logarithm
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    ONE,
    ZERO,
    Call,
    Rational,
    Term,
    Unknown,
    as_term,
    continuous,
    counting,
    one_of,
)
from bayeswork.engine.continuous.values import is_whole
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact


@dataclass(frozen=True, slots=True)
class Draw:
    """A law with no branches: the range that its value lies in, and the case at a value.

    `family` holds the name and arguments of a named law that has not been cut.
    """

    range: Unknown
    at: Callable[[Term], Case]
    family: Call | None = None

    def cut(self, low: Term, high: Term, integrator: Integrator) -> tuple["Draw", Term]:
        """The law kept within a range and renormalised, and the event that it has weight there."""
        x, ends = self.range, spanning(low, high, self.range.is_discrete)
        stand_in = x.named("uncut")
        kept = integrator.integral(self.of(stand_in).where(fn.between(stand_in, low, high)))
        if not kept:
            return Draw(x, lambda _: kept), ZERO
        if x.values is None:
            x = x.ranged(max(x.low, ends.low), min(x.high, ends.high))
        scale = Case(-logarithm(kept))
        cut = Draw(x, lambda at: self.at(at).times(scale).where(fn.between(at, low, high)))
        return cut, fn.both(*kept.tests)

    def of(self, x: Unknown) -> Case:
        """The case of an unknown drawn from this law."""
        case = self.at(x)
        if self.family and FAMILIES[self.family.name].mean_and_variance:
            case = replace(case, log=Call((x, *self.family.args), self.family.name))
        return replace(case, unknowns=frozenset([x]))


# A branch: the event that it is taken, and its law or its plain value.
Option = tuple[Term, Draw | Term]


def named_draw(name: str, *arguments: Term) -> Draw:
    formulas = FAMILIES[name]
    low, high = formulas.support(*arguments)

    def at(x: Term) -> Case:
        return case_of(formulas.log_density(x, *arguments), tests=[fn.between(x, low, high)])

    within = spanning(low, high, is_discrete=formulas.declared.is_discrete)
    return Draw(within, at, Call(arguments, name))


def spanning(low: Term, high: Term, is_discrete: bool = False) -> Unknown:
    """An unknown whose range takes in all that can lie between two terms."""
    first, last = span(low)[0], span(high)[1]
    if not is_discrete:
        return continuous("", first, last)
    first = first if isinstance(first, float) else math.ceil(first)
    return counting("", first, last if isinstance(last, float) else math.floor(last))


def listed_draw(weights: Sequence[tuple[Exact, Term]], total: Term = ONE) -> Draw:
    """The law that gives each value a chance of its weight over the total."""
    shares: dict[Exact, Term] = {}
    for key, weight in weights:
        shares[key] = shares.get(key, ZERO) + weight
    whole = fn.log(total)
    logs = {key: fn.log(share) for key, share in shares.items()}
    return Draw(one_of("", shares), lambda x: case_of(fn.lookup(x, logs, fn.LOG_ZERO) - whole))


def selected(options: Sequence[tuple[Term, Term]]) -> Term:
    """The term of the first option whose event holds, or else of the last."""
    *earlier, (_, chosen) = options
    for event, term in reversed(earlier):
        chosen = fn.choose(event, term, chosen)
    return chosen


def merged(draws: Sequence[tuple[Term, Draw]]) -> Draw:
    """One law for branches that are all discrete or all continuous."""
    events, (first, *others) = [event for event, _ in draws], [draw for _, draw in draws]
    if not others:
        return first
    families = [draw.family for draw in (first, *others) if draw.family]
    if len(families) == len(draws) and len({family.name for family in families}) == 1:
        columns = zip(*(family.args for family in families), strict=True)
        arguments = (selected(list(zip(events, column, strict=True))) for column in columns)
        return named_draw(families[0].name, *arguments)

    def at(x: Term) -> Case:
        cases = [(event, draw.at(x)) for event, draw in draws]
        log = selected([(event, case.log) for event, case in cases])
        test = selected([(e, fn.both(*case.tests) if case else ZERO) for e, case in cases])
        return case_of(log, tests=[test])

    return Draw(_hull([draw.range for draw in (first, *others)]), at)


def _hull(ranges: list[Unknown]) -> Unknown:
    low, high = min(x.low for x in ranges), max(x.high for x in ranges)
    if not ranges[0].is_discrete:
        return continuous("", low, high)
    if all(map(is_whole, ranges)) and any(x.values is None for x in ranges):
        return counting("", low, high)
    if any(x.values is None and x.count > limits.VALUES_BESIDE_DENSITIES for x in ranges):
        cause = "a variable here is an endless count in one branch, and not whole in another"
        raise BayesworkError("unsupported", cause, mend="give each branch a variable of its own")
    return one_of("", (value for x in ranges for value in x.listed()))


def one_draw(options: list[Option]) -> Draw | None:
    """The branches as one law, if they are all discrete or all continuous."""
    draws = [
        (event, listed_draw([(each.value, ONE)]) if isinstance(each, Rational) else each)
        for event, each in options
    ]
    kept = [(event, draw) for event, draw in draws if isinstance(draw, Draw)]
    is_alike = len({draw.range.is_discrete for _, draw in kept}) == 1
    return merged(kept) if is_alike and len(kept) == len(options) else None


def idle(x: Unknown) -> Draw:
    """Some law within the range of x, for it to follow where its value is not used."""
    start = next((end for end in (x.low, x.high - 1) if not isinstance(end, float)), 0)
    if x.is_discrete:
        return listed_draw([(start, ONE)])
    return named_draw("uniform", as_term(start), as_term(min(start + 1, x.high)))
