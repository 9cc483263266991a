"""Slips with "and", "or", "not" and "at least"."""

from dataclasses import replace

from bayeswork.explain.slips.attempts import MOST_PLACES, Asked, Attempts
from bayeswork.explain.slips.events import comparisons, is_at_least_one, joined_by
from bayeswork.explain.slips.mistakes import EVENTS, Mistakes
from bayeswork.explain.terms import (
    MIRRORED,
    ZERO,
    chance,
    minus,
    outcome,
    over,
    plus,
    replaced,
    times,
)
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Literal,
    Measure,
    Ref,
    conjunction,
    negation,
    number,
    walk,
)

SLIPS = Mistakes()
_SIDES = {">=": "least", "<=": "most"}
_BOUNDARY_MOVED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def _several(operator: str, asked: Asked) -> tuple[Expr, ...]:
    """The events that the subject joins, in the problem's own names if those show the join."""
    for event in (asked.subject, asked.definition):
        if len(events := joined_by(operator, event)) > 1:
            return events
    return ()


@SLIPS.slip("complement", 90, of=EVENTS)
def _complement(asked: Asked) -> Attempts:
    other = asked.of(negation(asked.subject))
    if asked.measure.name == "odds":
        yield asked.attempt(other, "these are the odds against ", asked.subject, ": turn them over")
    else:
        yield asked.attempt(other, "you gave the complement: this is ", other)


@SLIPS.slip("overlap", 70, of="P n")
def _overlap_twice(asked: Asked) -> Attempts:
    message = "you added events that can happen together, so their overlap is counted twice"
    if events := _several("or", asked):
        yield asked.attempt(plus(map(asked.of, events)), message)
    for relation, subject, bound in comparisons(asked.definition):
        if is_at_least_one(relation, bound) and asked.trials(subject) is not None:
            yield asked.attempt(asked.as_asked(Measure("E", (subject,), asked.evidence)), message)
    if events := _several("and", asked):
        left = minus(asked.of(conjunction()), plus(asked.of(negation(e)) for e in events))
        yield asked.attempt(
            left, "you took away events that can happen together, so their overlap goes twice"
        )


@SLIPS.slip("multiplied", 80, of=EVENTS)
def _dependent_multiplied(asked: Asked) -> Attempts:
    message = (
        "you multiplied as if the events were independent, but one changes the chance of another"
    )
    if events := _several("and", asked):
        yield asked.attempt(asked.as_asked(times(*map(asked.chance, events))), message)
    if events := _several("or", asked):
        none = times(*(asked.chance(negation(event)) for event in events))
        yield asked.attempt(asked.as_asked(minus(Literal(1), none)), message)
    seen = [finding.subject for finding in asked.findings if finding.likelihood is None]
    if 1 < len(seen) == len(asked.findings) <= MOST_PLACES:
        apart = times(*(chance([event]) for event in seen))
        yield asked.attempt(
            asked.as_asked(over(chance([asked.subject, *seen]), apart)),
            *("you took ", chance(seen), " to be ", apart),
            ", but the observations are not independent",
        )


@SLIPS.slip("and-for-or", 260, of=EVENTS)
def _and_for_or(asked: Asked) -> Attempts:
    if events := _several("or", asked):
        both = asked.of(conjunction(*events))
        yield asked.attempt(both, "this is ", both, ", but one of them is enough")
    if events := _several("and", asked):
        either = asked.of(Apply("or", events))
        yield asked.attempt(either, "this is ", either, ", but every one of them must happen")
        added = plus(map(asked.of, events))
        yield asked.attempt(added, 'you added, but "and" multiplies along a path')


@SLIPS.slip("not-all-for-none", 330, of=EVENTS)
def _not_all_for_none(asked: Asked) -> Attempts:
    if events := _several("or", asked):
        other = asked.of(negation(conjunction(*events)))
        yield asked.attempt(other, 'the opposite of "at least one" is "none", but you used "all"')


@SLIPS.slip("exactly-for-at-least", 110, of=EVENTS)
def _exactly_for_at_least(asked: Asked) -> Attempts:
    if events := _several("or", asked):
        one = asked.of(Apply("=", (Apply("+", events), Literal(1))))
        yield asked.attempt(one, "you found exactly one, not at least one: add the cases with more")
    for relation, subject, bound in comparisons(asked.subject):
        if is_at_least_one(relation, bound) and asked.trials(subject) is not None:
            relation, bound = ">=", Literal(1)
        if side := _SIDES.get(relation):
            exactly = asked.of(Apply("=", (subject, bound)))
            yield asked.attempt(exactly, "you found exactly ", bound, f", not at {side} ", bound)
        elif relation == "=" and asked.law_of(subject):
            for sign, side in _SIDES.items():
                tail = asked.of(Apply(sign, (subject, bound)))
                yield asked.attempt(tail, f"you found at {side} ", bound, ", not exactly ", bound)


@SLIPS.slip("wrong-tail", 175, of=EVENTS)
def _wrong_tail(asked: Asked) -> Attempts:
    for relation, subject, bound in comparisons(asked.subject):
        if relation in _SIDES:
            other = MIRRORED[relation]
            message = (f"you found at {_SIDES[other]} ", bound, f", not at {_SIDES[relation]} ")
            yield asked.attempt(asked.of(Apply(other, (subject, bound))), *message, bound)


@SLIPS.slip("zero-left-out", 176, of=EVENTS)
def _zero_left_out(asked: Asked) -> Attempts:
    for relation, subject, bound in comparisons(asked.subject):
        if relation in MIRRORED and asked.law_of(subject) and number(bound) > 0:
            none = Apply("=", (subject, ZERO))
            if relation in ("<", "<="):
                rest = minus(asked.chance(asked.subject), asked.chance(none))
                yield asked.attempt(asked.as_asked(rest), "you left out the case ", none)
            elif not is_at_least_one(relation, bound):
                rest = plus([asked.chance(asked.subject), asked.chance(none)])
                message = ("you left the case ", none, " out of the complement")
                yield asked.attempt(asked.as_asked(rest), *message)


@SLIPS.slip("boundary", 170, of=EVENTS)
def _boundary(asked: Asked) -> Attempts:
    strict = [
        p for p in walk(asked.subject) if isinstance(p, Apply) and p.operator in _BOUNDARY_MOVED
    ]
    for written in strict[:MOST_PLACES]:
        moved = replace(written, operator=_BOUNDARY_MOVED[written.operator])
        other = asked.of(replaced(asked.subject, written, moved))
        did = "counted" if "=" in moved.operator else "left out"
        yield asked.attempt(
            other, f"you {did} the case where the two sides are equal: this is ", other
        )


@SLIPS.slip("one-alternative", 320, of=EVENTS)
def _one_alternative(asked: Asked) -> Attempts:
    for event in _several("or", asked)[:MOST_PLACES]:
        message = ("you counted only ", event, ", and there are other ways for it to happen")
        yield asked.attempt(asked.of(event), *message)
    match asked.definition:
        case Apply("=", (Ref() as one, Ref() as other)):
            for value in asked.possible(one, asked.evidence)[:1]:
                pair = outcome([one, other], [value, value])
                message = ("you counted only one value, as in ", pair, ", but any match will do")
                yield asked.attempt(asked.of(pair), *message)


@SLIPS.slip("condition-dropped", 325, of=EVENTS)
def _condition_dropped(asked: Asked) -> Attempts:
    events = _several("and", asked)
    for at, event in enumerate(events if len(events) <= MOST_PLACES else ()):
        rest = asked.of(conjunction(*events[:at], *events[at + 1 :]))
        yield asked.attempt(rest, "this is ", rest, ", but ", event, " must hold too")


@SLIPS.slip("exclusive", 326, of="P n")
def _taken_as_exclusive(asked: Asked) -> Attempts:
    if len(_several("and", asked)) == 2:
        yield asked.attempt(ZERO, "you took the events to be exclusive, but both can happen")
