"""Rules for draws that depend on the tally so far, as from Pólya's urn, in no special order."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement

from bayeswork.explain.proofs.draws import Draw, in_one_order
from bayeswork.explain.proofs.rules import Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.symmetry import ignores_order
from bayeswork.explain.proofs.trials import as_test
from bayeswork.explain.proofs.world import OutOfReach
from bayeswork.explain.terms import (
    about,
    chance,
    choose,
    counts_in,
    events_of,
    path_to,
    plus,
    successes_first,
    times,
)
from bayeswork.model.expressions import Expr, Measure, Ref, names_in, number, rewrite
from bayeswork.model.laws import Family, Listed, parents_of
from bayeswork.model.numbers import Number, ratio
from bayeswork.model.values import Value

REINFORCED = Rulebook[Story]()
_MOST_TALLIES = 120
_WHY = (
    "Each draw depends only on the tally so far, and swapping two draws in a row leaves the"
    " product of their chances the same. So every order of the same values is as likely."
)


def _history(term: Measure, story: Story) -> list[Ref]:
    """The draws up to the term's last, if they are of one variable that depends on its past."""
    graph, exprs = story.graph, (*term.arguments, *term.evidence.given)
    name, *others = names_in(*exprs) or ("",)
    if others or not name or set(parents_of(story.problem.variables[name].law)) != {name}:
        raise OutOfReach
    draws = sorted(graph.ancestry(graph.nodes(*exprs)), key=graph.turn)
    if len(draws) < 2:
        raise OutOfReach
    for before, node in enumerate(draws):
        if not all(ignores_order(e, before, story) for e in graph.inputs(node, graph.nothing)):
            raise OutOfReach
    return draws


def _are_exchangeable(draws: Sequence[Ref], story: Story) -> bool:
    """Whether two draws in a row are as likely in either order, after every tally."""
    values = list(_chances(draws, (), story))
    if math.comb(len(draws) + len(values) - 1, len(values)) > _MOST_TALLIES:
        return False

    @cache
    def after(*tally: Value) -> dict[Value, Number]:
        return _chances(draws, tally, story)

    def in_turn(tally: Sequence[Value], first: Value, second: Value) -> Number:
        share = after(*tally)[first]
        return share and share * after(*sorted((*tally, first), key=values.index))[second]

    return all(
        after(*tally).keys() == set(values) and in_turn(tally, u, v) == in_turn(tally, v, u)
        for size in range(len(draws) - 1)
        for tally in combinations_with_replacement(values, size)
        for u, v in combinations(values, 2)
    )


def _chances(draws: Sequence[Ref], tally: Sequence[Value], story: Story) -> dict[Value, Number]:
    """The chance of each value at the draw that follows these."""
    known = story.known(tuple(path_to(draws[: len(tally)], tally)))
    node = draws[len(tally)]
    draw = Draw(story, node, story.graph.law(node, known), known)
    match draw.law:
        case Family("bernoulli", (p,)):
            return {True: number(draw.put_in(p)), False: 1 - number(draw.put_in(p))}
        case Listed() if total := number(plus((weights := draw.weights()).values())):
            return {value: ratio(number(w), total) for value, w in weights.items()}
    raise OutOfReach


@REINFORCED.rule("symmetry", "By symmetry, any draws are like the first ones", 16)
def _moved_to_the_front(term: Measure, story: Story) -> Iterator[Way]:
    graph, draws = story.graph, _history(term, story)
    events = graph.spread(events_of(term))
    facts = tuple(in_one_order((*graph.spread(term.evidence.given), *events), story))
    given = facts[: -len(events)]
    if counts_in(*given, *events):
        return
    named = graph.nodes(*given, *events)
    is_simpler = len(named) < len(draws) or counts_in(*graph.spread(term.evidence.given))
    if is_simpler and _are_exchangeable(draws, story):
        places = dict(zip(named, draws, strict=False))

        def moved(event: Expr) -> Expr:
            return rewrite(
                event, lambda e: places[graph.nodes(e)[0]] if isinstance(e, Ref) else None
            )

        yield Way(chance(map(moved, events), map(moved, given)), (_WHY,))


@REINFORCED.rule("symmetry", "The number of orders, times the probability of one", 12)
def _any_order(term: Measure, story: Story) -> Iterator[Way]:
    event = term.arguments[0]
    match counts_in(event):
        case [count] if count.name == "count" and (happens := as_test(event, count, story)):
            draws, trials = _history(term, story), story.graph.elements(count)
        case _:
            return
    is_apart = set(story.graph.nodes(count)).isdisjoint(story.graph.nodes(*term.evidence.given))
    if is_apart and ignores_order(count, len(trials), story) and _are_exchangeable(draws, story):
        size = len(trials)
        wanted = filter(happens, range(size + 1))
        terms = [times(choose(size, k), about(term, *successes_first(trials, k))) for k in wanted]
        if terms:
            yield Way(plus(terms), (_WHY,))
