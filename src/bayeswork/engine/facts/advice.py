"""Slips that may have left an answer open."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, permutations

from bayeswork.engine.facts.conflicts import cited
from bayeswork.engine.facts.scope import Variables, scope
from bayeswork.model.bases import Exclusion, Fact, Independence, Relation
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    TRUE,
    Evidence,
    Expr,
    Measure,
    Ref,
    is_constant,
    measures_in,
    names_in,
    number,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.numbers import Number
from bayeswork.model.spelling import spell_name
from bayeswork.model.wording import listed

_MOST_LISTED = 12
# Each is compared with each, and nobody types more names than this by hand.
_MOST_COMPARED = 100
_ALIKE = 0.8
_NEGATED = r"(?:not?|non|un)_?{0}|{0}_?(?:c|not|bar)"
_UNIVERSES = ("U", "S", "N", "E", "ε", "total", "population", "people", "students")
_OPPOSITES = (
    ("positive", "negative"),
    ("pos", "neg"),
    ("heads", "tails"),
    ("male", "female"),
    ("pass", "fail"),
    ("sick", "healthy"),
    ("ill", "healthy"),
    ("disease", "healthy"),
)


def likely_slips(variables: Variables, facts: Sequence[Fact]) -> tuple[str, ...]:
    """The events found, then whatever about them or the facts looks unintended."""
    events = [
        name
        for name, variable in variables.items()
        if isinstance(variable.law, FromBase) and variable.kind == "truth"
    ]
    shown = listed([spell_name(name) for name in events], _MOST_LISTED)
    found = [f"the events found are {shown}"] if len(events) > 1 else []
    return (
        *found,
        *_look_alikes(events[:_MOST_COMPARED]),
        *_missing_population(facts),
        *_missing_each(variables, facts),
        *_one_variable(facts),
    )


def _look_alikes(events: Sequence[str]) -> Iterator[str]:
    for first, second in permutations(events, 2):
        one, other = spell_name(first), spell_name(second)
        for joint in (first + second, f"{first}_{second}", f"{first}_and_{second}"):
            if joint in events:
                both = f"for both, write {one} and {other}"
                yield f"{spell_name(joint)} is an event of its own; {both}"
        if _opposite(first, second):
            yield f"{other} is an event of its own; for the opposite of {one}, write not {one}"
    for first, second in combinations(events, 2):
        if _misspelt(first, second) and not (_opposite(first, second) or _opposite(second, first)):
            yield (
                f"{spell_name(first)} and {spell_name(second)} are different events; "
                "if one is meant, spell it the same each time"
            )


def _opposite(name: str, other: str) -> bool:
    pair = (name.casefold(), other.casefold())
    return pair in _OPPOSITES or bool(re.fullmatch(_NEGATED.format(re.escape(pair[0])), pair[1]))


def _misspelt(first: str, second: str) -> bool:
    """Whether two names are nearly one, and not merely numbered or lettered apart."""
    series = [re.sub(r"\d+|(?<=[a-z_])[A-Z]$|(?<=_)[a-z]$", "#", name) for name in (first, second)]
    if series[0] == series[1] or min(len(first), len(second)) < 3:
        return False
    return sorted(first) == sorted(second) or SequenceMatcher(None, first, second).ratio() >= _ALIKE


def _missing_population(facts: Sequence[Fact]) -> Iterator[str]:
    """The `U` of `n(U) = 50`, where no other fact mentions it and none gives `n(all)`."""
    sides = (side for f in facts if isinstance(f, Relation) for side in (f.left, f.right))
    measures = measures_in(*sides)
    counted = [measure.arguments[0] for measure in measures if measure.name == "n"]
    uses = Counter(name for m in measures for name in names_in(*m.arguments, *m.evidence.given))
    for event in counted if TRUE not in counted else ():
        if isinstance(event, Ref) and uses[event.name] == 1 and event.name in _UNIVERSES:
            name = spell_name(event.name)
            yield f"{name} is an event of its own; if it is everyone, write n(all) for n({name})"


def _missing_each(variables: Variables, facts: Sequence[Fact]) -> Iterator[str]:
    assumed = [fact for fact in facts if isinstance(fact, Independence)]
    for fact in assumed:
        if fact.given and sum(set(other.subjects) == set(fact.subjects) for other in assumed) == 1:
            names = sorted(scope(variables, *fact.given))
            each = ", ".join(f"each {spell_name(name)}" for name in names)
            yield f"{cited(fact)} covers only that one case; for every case, write | {each}"


def _one_variable(facts: Sequence[Fact]) -> Iterator[str]:
    """Events whose chances sum to 1, or that are the conditions of one and the same event."""
    shares: dict[Evidence, dict[str, Number]] = {}
    conditions: dict[tuple[Expr, ...], list[str]] = {}
    related: list[set[str]] = []
    for fact in facts:
        if isinstance(fact, Relation):
            for measure in measures_in(fact.left, fact.right):
                match measure.evidence.given:
                    case (Ref(name=name),):
                        conditions.setdefault(measure.arguments, []).append(name)
                related += [set(names_in(*measure.arguments, *measure.evidence.given))]
            match fact:
                case Relation("=", Measure("P", (Ref(name=name),), given), side) if is_constant(
                    side
                ):
                    shares.setdefault(given, {})[name] = number(side)
        else:
            related += [
                set(names_in(*(fact.events if isinstance(fact, Exclusion) else fact.subjects)))
            ]
    suspects = [tuple(found) for found in shares.values() if sum(found.values()) == 1]
    chances = shares.get(NO_EVIDENCE, {})
    for names in conditions.values():
        if sum(chances.get(name, 0) for name in set(names)) <= 1:
            suspects.append(tuple(dict.fromkeys(names)))
    for suspect in {frozenset(suspect): suspect for suspect in suspects}.values():
        if len(suspect) > 1 and all(len(names & set(suspect)) < 2 for names in related):
            spelt = [spell_name(name) for name in suspect]
            yield (
                f"nothing says that {listed(spelt)} exclude one another; if just one of them "
                f"happens, make them the values of one variable: kind in {{{', '.join(spelt)}}}"
            )
