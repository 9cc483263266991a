"""Refusals of facts: a set that conflicts and from which none can be dropped."""

from collections.abc import Sequence
from itertools import groupby

from bayeswork.engine.facts.scope import Variables, letters
from bayeswork.engine.facts.system import ConflictError, System
from bayeswork.engine.facts.systems import Systems
from bayeswork.model.bases import Exclusion, Fact, Independence, Relation
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Constant, measures_in
from bayeswork.model.numbers import decimal_text, ratio
from bayeswork.model.spelling import spell
from bayeswork.model.values import value_text
from bayeswork.model.wording import listed


def stated(fact: Fact) -> str:
    """A fact as it was written."""
    if fact.text:
        return fact.text
    if isinstance(fact, Relation):
        return spell(Apply(fact.comparison, (fact.left, fact.right)))
    if isinstance(fact, Exclusion):
        return f"assume exclusive({', '.join(map(spell, fact.events))})"
    context = ", ".join((*map(spell, fact.given), *(f"each {spell(part)}" for part in fact.each)))
    subjects = ", ".join(map(spell, fact.subjects))
    return f"assume independent({subjects}{' | ' if context else ''}{context})"


def cited(fact: Fact) -> str:
    return f"{stated(fact)} (line {fact.place.line})" if fact.place else stated(fact)


def least_conflict(variables: Variables, facts: Sequence[Fact]) -> list[Fact]:
    """Drop from conflicting facts each statement without which they still conflict."""
    lines = [tuple(line) for _, line in groupby(facts, lambda f: f.place.line if f.place else f)]
    # Exclusions keep the atoms few, so they are tried last; then the links of each chain.
    order = sorted(lines, key=lambda line: isinstance(line[0], Exclusion))
    order += [(fact,) for line in lines if len(line) > 1 for fact in line]
    kept, before = list(facts), 0
    while len(kept) != before:
        before = len(kept)
        for statement in order:
            rest = [fact for fact in kept if not any(fact is part for part in statement)]
            if len(rest) < len(kept):
                kept = _conflict_in(variables, rest) or kept
    return kept


def _conflict_in(variables: Variables, facts: Sequence[Fact]) -> list[Fact] | None:
    try:
        Systems(variables, facts).of_each_group()
    except ConflictError as conflict:
        return conflict.among(facts)
    except BayesworkError as error:
        if error.kind != "limit":
            raise
    return None


def _names_one_of(unknowns: set[Constant], fact: Fact) -> bool:
    return (
        isinstance(fact, Relation)
        and not unknowns.isdisjoint(letters(fact))
        and set(measures_in(fact.left)) == set(measures_in(fact.right))
    )


def contradiction(variables: Variables, facts: Sequence[Fact]) -> BayesworkError:
    least = least_conflict(variables, facts)
    # A letter carries its meaning with it, so the fact that gave it one seems to be spare.
    used = {letter for fact in least for letter in letters(fact)}
    conflict = [
        fact for fact in facts if any(fact is part for part in least) or _names_one_of(used, fact)
    ]
    named = list(dict.fromkeys(map(cited, conflict)))
    if len(named) == 1:
        cause, mend = f"the fact {named[0]} cannot hold", "check its numbers and its events"
    else:
        cause = f"these facts cannot {'both' if len(named) == 2 else 'all'} hold: {listed(named)}"
        mend = "without any one of them the rest agree, so look for the slip among these"
    return BayesworkError("contradiction", cause, conflict[-1].place, mend)


def nonlinear(system: System) -> BayesworkError:
    fact = system.nonlinear[0]
    if rivals := system.rival_roots:
        unknown, values = spell(rivals[0].unknown), [root.value for root in rivals]
        cause = f"these facts have {len(rivals)} solutions: {unknown} is "
        cause += " or ".join(map(value_text, values))
        between = decimal_text(ratio(values[0] + values[1], 2), 3)
        mend = f"add a fact that says which, such as {unknown} < {between}"
    elif isinstance(fact, Independence):
        cause = f"{stated(fact)} multiplies probabilities that the other facts leave open"
        mend = "give the probability of every one of these but one"
        mend += ", in each case of the condition" if fact.given or fact.each else ""
        if len(fact.each) == 1:
            report = f"observe {spell(fact.each[0])} likelihood {{...}}"
            mend += f'; where only likelihood ratios are known, write "{report}" for each finding'
    else:
        cause = f"{stated(fact)} is not linear in what the other facts leave open"
        mend = "give a number for one of its quantities, or for the probability of a condition"
    return BayesworkError("unsupported", cause, fact.place, mend)
