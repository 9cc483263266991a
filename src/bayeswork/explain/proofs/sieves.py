"""Inclusion–exclusion over events that are all alike: coupons collected, and hats returned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayeswork.explain.proofs.draws import are_even, are_single
from bayeswork.explain.proofs.restating import unfolded
from bayeswork.explain.proofs.rules import Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.symmetry import alike_draws
from bayeswork.explain.proofs.world import grouped
from bayeswork.explain.terms import (
    MOST_TERMS,
    ONE,
    about,
    chance_under,
    choose,
    factorial,
    minus,
    multiple,
    outcome,
    over,
    plus,
    raised,
    times,
)
from bayeswork.model.expressions import Aggregate, Apply, Expr, Literal, Measure, Ref, number
from bayeswork.model.values import Value

SIEVES = Rulebook[Story]()
_MOST_SIEVED = 2 * MOST_TERMS


def _alternating(terms: Sequence[Expr]) -> Expr:
    """The first, less the second, plus the third, and so on."""
    total = terms[0]
    for place, term in enumerate(terms[1:]):
        total = plus([total, term]) if place % 2 else minus(total, term)
    return total


@SIEVES.rule("addition", "Inclusion–exclusion, over the values that are missed", 24)
def _values_collected(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Apply("=", (Aggregate("distinct", body=Ref()), Literal(int(found)))):
            draws, draw = alike_draws(term, story)
        case _:
            return
    weights = draw.possible()
    kinds, size = len(weights), len(draws)
    if not are_even(weights) or story.graph.source(draw.node):
        return
    if 1 < found <= min(kinds, size, _MOST_SIEVED):
        missing = (
            times(choose(found, j), raised(Literal(found - j), size)) for j in range(1, found)
        )
        using_all = _alternating([raised(Literal(found), size), *missing])
        which = [choose(kinds, found)] * (found < kinds)
        choosing = f"Choose the {found} values that appear. " if which else ""
        remark = (
            f"{choosing}From all the sequences of the {found} values, take away those that"
            " miss one, add back those that miss two, and so on.",
        )
        yield Way(over(times(*which, using_all), raised(Literal(kinds), size)), remark)


@SIEVES.rule("linearity", "Linearity of expectation: add each value's chance to appear", 12, of="E")
def _mean_collected(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Aggregate("distinct", body=Ref()) as distinct:
            weights = alike_draws(term, story)[1].weights()
        case _:
            return

    def appears(value: Value) -> Measure:
        seen = replace(distinct, name="any", body=outcome([distinct.body], [value]))
        return chance_under([seen], term.evidence)

    alike = grouped(weights, lambda value: number(weights[value]))
    if 0 < len(alike) <= MOST_TERMS:
        yield Way(plus(multiple(len(same), appears(same[0])) for same in alike))


@SIEVES.rule("addition", "Inclusion–exclusion, over the draws that match", 14)
def _own_hits(term: Measure, story: Story) -> Iterator[Way]:
    """The matching problem: each draw, without replacement, has a value of its own to hit."""
    graph = story.graph
    match term.arguments[0]:
        case Aggregate("any") as gathered:
            wanted = None
        case Apply("not", (Aggregate("any") as gathered,)):
            wanted = 0
        case Apply("=", (Aggregate("count" | "sum") as gathered, Literal(int(k)))):
            wanted = k
        case _:
            return
    trials = [unfolded(trial, story) for trial in graph.elements(gathered)]
    hits = dict(pin for trial in trials if (pin := graph.pinned(trial)))
    size = len(trials)
    if not 2 < len(set(hits.values())) == size <= _MOST_SIEVED or (wanted or 0) > size:
        return
    _, draw = alike_draws(about(term, *trials), story)
    weights = draw.weights()
    if not (graph.source(draw.node) and are_single(weights) and set(hits.values()) <= set(weights)):
        return

    def sets_of(j: int) -> Expr:
        """The chance that j particular draws all match, added over every such set."""
        if size == len(weights):
            return over(ONE, factorial(j))
        return over(choose(size, j), times(choose(len(weights), j), factorial(j)))

    remark = (
        f"Any j particular draws all match with chance ({len(weights)} − j)!/{len(weights)}!, and"
        f" there are C({size},j) such sets. Their total is added and taken away in turn."
    )
    if wanted:
        terms = [times(choose(j, wanted), sets_of(j)) for j in range(wanted, size + 1)]
        remark += f" For exactly {wanted}, each total counts C(j,{wanted}) times."
    else:
        terms = [*[ONE] * (wanted == 0), *map(sets_of, range(1, size + 1))]
    yield Way(_alternating(terms), (remark,))
