"""The values of some subjects, cut down to those that a figure has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from bayeswork.answers.results import Combination
from bayeswork.explain.diagrams.colours import GREY
from bayeswork.explain.diagrams.data import Label
from bayeswork.explain.diagrams.reader import Chance, Reader, weight
from bayeswork.model.expressions import Apply, Evidence, Expr, event_of, negation

OTHERS = Label("any other", GREY)
FOLDED = f"Folded to fit: the values that matter least are put together as “{OTHERS.text}”."
_MOST_KEPT = 7
_MOST_PANELS = 12

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Outcome:
    """One combination of values or, with none, all the others."""

    values: Combination
    label: Label
    event: Expr
    chance: Chance


def outcomes_within(
    room: int,
    reader: Reader,
    subjects: Sequence[Expr],
    evidence: Evidence,
    interests: Sequence[Expr] = (),
) -> list[Outcome]:
    """At most `room` outcomes that cover all that can happen.

    Those kept apart are the likeliest given the first event of interest, and then the next.
    """
    chances = reader.possible(subjects, evidence)
    kept = list(chances)
    # Some distributions have more values than can be listed.
    must_fold = len(kept) > room or sum(map(weight, chances.values())) < 1
    if must_fold:
        rankings = [
            reader.possible(subjects, evidence.and_given(event))
            for event in interests
            if reader.solver.probability(event, evidence) != 0
        ] or [chances]
        ranked = sorted(rankings[-1], key=lambda key: [-weight(r.get(key, 0)) for r in rankings])
        chosen = set(ranked[: min(room - 1, _MOST_KEPT)])
        kept = [values for values in kept if values in chosen]
    found = [
        Outcome(values, reader.label(subjects, values), event_of(subjects, values), chances[values])
        for values in kept
    ]
    if must_fold:
        rest = negation(Apply("or", tuple(outcome.event for outcome in found)))
        found.append(Outcome((), OTHERS, rest, reader.solver.probability(rest, evidence)))
    return found


def cases_shown(
    reader: Reader, each: tuple[Expr, ...], evidence: Evidence
) -> tuple[list[Combination], tuple[str, ...]]:
    cases = list(reader.possible(each, evidence))
    note = f"Folded to fit: {_MOST_PANELS} of the {len(cases):,} cases are shown."
    return spaced(cases, _MOST_PANELS), (note,) if len(cases) > _MOST_PANELS else ()


def spaced(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, evenly spaced from the first to the last.

    >>> spaced(range(10), 4)
    [0, 3, 6, 9]
    """
    picks = {round(step * (len(items) - 1) / (most - 1)) for step in range(most)}
    return [items[at] for at in sorted(picks)]
