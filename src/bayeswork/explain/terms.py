"""The pieces of a formula. A term is a `Measure`, such as P(event | context)."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from bayeswork.model.expressions import (
    FALSE,
    NO_EVIDENCE,
    TRUE,
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjunction,
    conjuncts,
    equals,
    negation,
    rewrite,
    walk,
)
from bayeswork.model.numbers import Number, Real
from bayeswork.model.operations import OPPOSITE
from bayeswork.model.values import Value, value_text

ZERO, ONE, TWO = Literal(0), Literal(1), Literal(2)
# The most terms that a sum is written out with, in numbers and in symbols.
MOST_TERMS, MOST_SPELT = 13, 4

# What a comparison becomes when it is denied, and when its sides change places.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def chance(events: Iterable[Expr], given: Iterable[Expr] = ()) -> Measure:
    """P(all of `events` | all of `given`)."""
    return chance_under(events, Evidence(given=conjuncts(*given)))


def chance_under(events: Iterable[Expr], evidence: Evidence) -> Measure:
    return Measure("P", (conjunction(*dict.fromkeys(events)),), evidence)


def along(events: Sequence[Expr], evidence: Evidence) -> Expr:
    """The product of the probabilities along one path of a tree."""
    links = (
        chance_under([event], evidence.and_given(*events[:at])) for at, event in enumerate(events)
    )
    return times(*links)


def headcount(events: Iterable[Expr]) -> Measure:
    return Measure("n", (conjunction(*events),), NO_EVIDENCE)


def about(term: Measure, *events: Expr) -> Measure:
    """The same kind of term, in the same context, about other events."""
    return Measure(term.name, (conjunction(*events),), term.evidence)


def events_of(term: Measure) -> tuple[Expr, ...]:
    events = conjuncts(term.arguments[0])
    return tuple(dict.fromkeys(events)) if events[1:] else events


def flattened(evidence: Evidence) -> Evidence:
    """The evidence with every event in `given`, so that only reports are left in `observed`."""
    reports = tuple(seen for seen in evidence.observed if seen.likelihood is not None)
    events = (seen.subject for seen in evidence.observations if seen.likelihood is None)
    return Evidence(reports, tuple(dict.fromkeys(conjuncts(*events))))


def flat(term: Measure) -> Measure:
    return replace(term, evidence=flattened(term.evidence))


def path_to(draws: Sequence[Expr], values: Sequence[Value]) -> list[Expr]:
    """The events, one for each draw, that lead to an outcome."""
    return [_takes(draw, value) for draw, value in zip(draws, values, strict=True)]


def successes_first(trials: Sequence[Expr], successes: int) -> tuple[Expr, ...]:
    """One of the orders in which so many of the trials succeed."""
    return (*trials[:successes], *map(opposite, trials[successes:]))


def outcome(subjects: Sequence[Expr], values: Sequence[Value]) -> Expr:
    """The event that the subjects take these values."""
    return conjunction(*map(_takes, subjects, values))


def _takes(subject: Expr, value: Value) -> Expr:
    event = equals(subject, value)
    if isinstance(event, Apply) and event.operands == (subject, Literal(value)):
        return Apply("=", (subject, literal(value)))
    return event


def literal(value: Value) -> Literal:
    """A variable's value, spelt as answers spell it: 0.5, not 1/2."""
    return Literal(value, value_text(value))


def spelt(value: Number) -> Literal:
    """A number in a line of working: as `literal`, but an inexact one is left to be rounded."""
    return Literal(value) if isinstance(value, Real) else literal(value)


def counts_in(*exprs: Expr) -> tuple[Aggregate, ...]:
    return tuple(dict.fromkeys(part for part in walk(*exprs) if isinstance(part, Aggregate)))


def bits_in(number: Number) -> int:
    """About how many bits a number takes, by which arithmetic on many of them is priced."""
    return 200 if isinstance(number, Real) else number.denominator.bit_length()


def opposite(event: Expr) -> Expr:
    """The event that this one does not happen, with the `not` moved inwards."""
    match event:
        case Literal(value=value):
            return FALSE if value else TRUE
        case Apply("and" | "or" as operator, operands):
            return Apply("or" if operator == "and" else "and", tuple(map(opposite, operands)))
        case Apply(operator, operands) if operator in OPPOSITE:
            return Apply(OPPOSITE[operator], operands)
        case Aggregate(name="any"):
            return replace(event, name="all", body=opposite(event.body))
    return negation(event)


def with_terms(formula: Expr, change: Callable[[Measure], Expr]) -> Expr:
    return rewrite(formula, lambda part: change(part) if isinstance(part, Measure) else None)


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    return rewrite(expr, lambda part: new if part == old else None)


def plus(terms: Iterable[Expr]) -> Expr:
    found = tuple(terms)
    return Apply("+", found) if len(found) > 1 else next(iter(found), ZERO)


def times(*factors: Expr) -> Expr:
    return Apply("*", factors) if len(factors) > 1 else next(iter(factors), ONE)


def minus(first: Expr, *others: Expr) -> Expr:
    for other in others:
        first = Apply("-", (first, other))
    return first


def over(top: Expr, bottom: Expr) -> Expr:
    return Apply("/", (top, bottom))


def raised(base: Expr, exponent: int) -> Expr:
    return base if exponent == 1 else Apply("^", (base, Literal(exponent)))


def multiple(count: int, term: Expr) -> Expr:
    return term if count == 1 else times(Literal(count), term)


def factorial(count: int) -> Expr:
    return Apply("factorial", (Literal(count),))


def choose(things: int, chosen: int) -> Expr:
    return Apply("C", (Literal(things), Literal(chosen)))


def orders_of(values: Iterable[Hashable]) -> int:
    """In how many different orders some values can come.

    >>> orders_of("HHTT")
    6
    """
    counts = Counter(values)
    return math.factorial(counts.total()) // math.prod(map(math.factorial, counts.values()))
