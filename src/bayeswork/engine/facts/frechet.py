"""The bounds of Boole and Fréchet, on `and` and `or` of more events than atoms could be made for.

Events that no facts link can overlap in any way, so these bounds are the tightest.
"""

from collections.abc import Sequence

from bayeswork.engine.facts.scope import Groups, Variables, scope, size
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Apply, Expr, Measure, negation
from bayeswork.model.numbers import Number, simplest

# Up to this many atoms a search is quick, and also gives a case that reaches each bound.
_MOST_SEARCHED = 1_024
_DUAL = {"and": "or", "or": "and"}


def unlinked(variables: Variables, groups: Groups, expr: Expr) -> Apply | None:
    """For the chance of many events that no facts link, the `and` or `or` of each one's chance."""
    if not (isinstance(expr, Measure) and expr.name == "P") or expr.evidence:
        return None
    match expr.arguments[0]:
        case Apply("not", (Apply(word, events),)) if word in _DUAL:
            word, events = _DUAL[word], tuple(map(negation, events))
        case Apply(word, events) if word in _DUAL:
            pass
        case _:
            return None
    if size(variables, scope(variables, *events)) <= _MOST_SEARCHED:
        return None
    reaches = [groups.reach(scope(variables, event)) for event in events]
    if sum(map(len, reaches)) > len(frozenset[str]().union(*reaches)):
        return None
    return Apply(word, tuple(Measure("P", (event,)) for event in events))


def frechet(word: str, chances: Sequence[Number | Bounds]) -> Number | Bounds:
    """The chance of the `and` or `or` of events with these chances.

    >>> from fractions import Fraction
    >>> frechet("or", [Fraction(1, 2), Bounds(0, Fraction(1, 4))]).high
    Fraction(3, 4)
    """
    parts = [part if isinstance(part, Bounds) else Bounds(part, part) for part in chances]
    whole = _any(parts) if word == "or" else _opposite(_any(list(map(_opposite, parts))))
    return whole.low if whole.low == whole.high else whole


def _any(parts: Sequence[Bounds]) -> Bounds:
    low, total = max(part.low for part in parts), simplest(sum(part.high for part in parts))
    low_reached = all(part.low_reached for part in parts if part.low == low)
    high_reached = total > 1 or all(part.high_reached for part in parts)
    return Bounds(low, min(total, 1), low_reached, high_reached)


def _opposite(chance: Bounds) -> Bounds:
    return Bounds(1 - chance.high, 1 - chance.low, chance.high_reached, chance.low_reached)
