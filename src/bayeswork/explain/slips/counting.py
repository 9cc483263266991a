"""Slips in counting: replacement, order, and what is equally likely."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bayeswork.explain.slips.attempts import Asked, Attempt, Attempts
from bayeswork.explain.slips.events import comparisons, counted, joined_by, only, terms_of
from bayeswork.explain.slips.mistakes import ANY, EVENTS, Mistakes
from bayeswork.explain.terms import orders_of, over, plus, replaced, times
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Literal,
    Measure,
    Ref,
    conjunction,
    equals,
    evaluate,
    is_constant,
    kind_of,
    names_in,
    parts,
    rewrite,
)
from bayeswork.model.laws import Family, Law, Listed, Ranged, branches
from bayeswork.model.problem import Problem, Repeat, Variable

SLIPS = Mistakes()
_MOST_VALUES = 400
_MOST_SORTED = 6


def _is_urn(law: Law) -> bool:
    if isinstance(law, Ranged):
        return law.weight is None
    return isinstance(law, Listed) and law.style in ("urn", "choice")


def _draws(asked: Asked) -> Iterator[tuple[Variable, Repeat]]:
    for variable in asked.variables:
        if variable.repeat is not None and any(map(_is_urn, branches(variable.law))):
            yield variable, variable.repeat


def _toggled(asked: Asked, variable: Variable, repeat: Repeat) -> Problem:
    other = replace(repeat, replacement="with" if repeat.replacement == "without" else "without")
    return asked.with_variables(replace(variable, repeat=other))


def _each(variable: Variable, repeat: Repeat) -> str:
    return f"{'the first' if repeat.last == repeat.first + 1 else 'each'} {variable.name}"


@SLIPS.slip("replacement", 150, of=ANY)
def _kept_out(asked: Asked) -> Attempts:
    for variable, repeat in _draws(asked):
        if repeat.replacement != "without":
            message = f"you kept {_each(variable, repeat)} out, but every draw starts afresh"
            yield asked.attempt(asked.measure, message, problem=_toggled(asked, variable, repeat))


@SLIPS.slip("replacement", 40, of=ANY)
def _put_back(asked: Asked) -> Attempts:
    for variable, repeat in _draws(asked):
        if repeat.replacement == "without":
            message = f"you put {_each(variable, repeat)} back, but it stays out"
            yield asked.attempt(asked.measure, message, problem=_toggled(asked, variable, repeat))
    for variable in asked.variables:
        if (law := _refilled(variable.law)) != variable.law:
            message = f"you put the draws back in working out {variable.name}, but they stay out"
            changed = asked.with_variables(replace(variable, law=law))
            yield asked.attempt(asked.measure, message, problem=changed)


def _is_tally(number: Expr) -> bool:
    return kind_of(number) == "truth" or bool(counted(number))


def _refilled(law: Law) -> Law:
    """The law with nothing taken out, where it does that itself: `urn(red: 5 - (first = red))`."""

    def undiminished(count: Expr) -> Expr | None:
        match count:
            case Apply("-", (start, taken)) if is_constant(start) and _is_tally(taken):
                return start
        return None

    match law:
        case Family("hypergeometric", (population, successes, draws)):
            return Family("binomial", (draws, over(successes, population)))
        case Listed("urn" | "weights", entries):
            full = ((value, count and rewrite(count, undiminished)) for value, count in entries)
            return replace(law, entries=tuple(full))
    return law


@SLIPS.slip("half-replaced", 270, of="P")
def _half_replaced(asked: Asked) -> Attempts:
    """Only the tops of the fractions along a path shrink, or only the bottoms."""
    drawn = _places(asked.definition)
    for variable, repeat in _draws(asked):
        law = variable.law
        if asked.evidence or repeat.replacement != "without" or not isinstance(law, Listed):
            continue
        balls = plus((weight for _, weight in law.entries if weight is not None))
        if not is_constant(balls) or {ref.name for ref in drawn} != {variable.name}:
            continue
        shrinking = times(
            *(over(Apply("-", (balls, Literal(i))), balls) for i in range(len(drawn)))
        )
        message = f"you took each {variable.name} out of its own count, but not out of the total"
        yield Attempt(times(asked.measure, shrinking), (message,), is_written=False)
        message = f"you took each {variable.name} out of the total, but not out of its own count"
        changed = _toggled(asked, variable, repeat)
        yield Attempt(over(asked.measure, shrinking), (message,), changed, is_written=False)


def _places(expr: Expr) -> tuple[Ref, ...]:
    """The variables and single repeats that an expression reads."""
    if isinstance(expr, Ref):
        return (expr,)
    inner = terms_of(expr) if isinstance(expr, Aggregate) else parts(expr)
    return tuple(dict.fromkeys(ref for part in inner for ref in _places(part)))


@SLIPS.slip("one-order", 100, of=EVENTS)
def _one_order(asked: Asked) -> Attempts:
    event = asked.definition
    message = "you counted only one order, but the same result can come in several"
    for relation, subject, bound in comparisons(event):
        events = counted(subject)
        if events and relation == "=" and isinstance(k := evaluate(bound), int):
            for chosen in (range(k), range(len(events) - k, len(events))):
                yield asked.attempt(asked.of(only(chosen, events)), message)
        elif asked.measure.name == "P" and (trials := asked.trials(subject)) is not None:
            each_once = Measure("E", (over(event, Apply("C", (trials, subject))),), asked.evidence)
            if relation == "=" and is_constant(trials):
                yield asked.attempt(over(asked.measure, Apply("C", (trials, bound))), message)
            else:
                yield Attempt(each_once, (message,), is_written=False)
    places = _places(event)
    if 1 < len(places) <= _MOST_SORTED and len({place.kind for place in places}) == 1:
        labels = asked.problem.variables[places[0].name].values
        ranks = [
            plus((times(Literal(i), equals(place, label)) for i, label in enumerate(labels)))
            if place.kind == "label"
            else place
            for place in places
        ]
        for relation in ("<=", ">="):
            in_order = (Apply(relation, pair) for pair in pairwise(ranks))
            yield Attempt(
                asked.of(conjunction(event, *in_order)), (message,), is_written=not labels
            )


@SLIPS.slip("every-order", 280, of="P")
def _every_order(asked: Asked) -> Attempts:
    events = joined_by("and", asked.subject)
    values = [bound for e in events for relation, _, bound in comparisons(e) if relation == "="]
    if len(values) == len(events) and len(set(values)) > 1 and len(names_in(asked.subject)) == 1:
        message = "you counted every order, but the question fixes one"
        yield asked.attempt(times(Literal(orders_of(values)), asked.measure), message)


@SLIPS.slip("equally-likely", 200, of="P odds E")
def _equally_likely(asked: Asked) -> Attempts:
    subject = _quantity(asked.subject) if asked.measure.name in ("P", "odds") else asked.subject
    values = asked.possible(subject, asked.evidence)
    if not 1 < len(values) <= _MOST_VALUES:
        return
    size = Literal(len(values))
    outcomes: tuple[str | Expr, ...] = ("the ", size, " possible values of ", subject)
    if kind_of(subject) == "truth":
        outcomes = (subject, " and its opposite")
    results = [replaced(asked.subject, subject, Literal(value)) for value in values]
    average = asked.as_asked(Literal(evaluate(over(plus(results), size))))
    yield asked.attempt(average, "you took ", *outcomes, " as equally likely")


def _quantity(event: Expr) -> Expr:
    """What an event is about: `total` for `4 < total <= 8`, or else the event itself."""
    if isinstance(event, Apply) and kind_of(event) == "truth":
        about = {_quantity(part) for part in event.operands if not is_constant(part)}
        if len(about) == 1:
            return about.pop()
    return event
