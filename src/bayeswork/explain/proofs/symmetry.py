"""Rules for draws that are alike, where their order or the names of their values do not matter."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, pairwise

from bayeswork.explain.proofs.counting import MOST_OUTCOMES
from bayeswork.explain.proofs.draws import Draw, are_even, are_single, draw_of
from bayeswork.explain.proofs.rules import Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import OutOfReach
from bayeswork.explain.terms import (
    MOST_TERMS,
    ONE,
    TWO,
    about,
    chance,
    choose,
    events_of,
    literal,
    minus,
    orders_of,
    outcome,
    over,
    plus,
    raised,
    times,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    evaluate,
    number,
    parts,
    walk,
)
from bayeswork.model.laws import Family, expressions_in
from bayeswork.model.spelling import UNNAMED
from bayeswork.model.values import Value, value_text

SYMMETRY = Rulebook[Story]()
_MOST_HANDS = 500


def alike_draws(term: Measure, story: Story) -> tuple[Sequence[Ref], Draw]:
    """The term's draws and the first of them, if they are independent copies or share an urn."""
    graph, given = story.graph, term.evidence.given
    nodes = sorted(graph.nodes(*term.arguments), key=graph.turn)
    if len(nodes) < 2 or any(map(graph.is_derived, nodes)):
        raise OutOfReach
    sources = {graph.source(node) for node in nodes}
    draws = [draw for node in nodes if (draw := draw_of(node, given, story))]
    laws = {(draw.law, *map(draw.put_in, expressions_in(draw.law))) for draw in draws}
    if len(draws) < len(nodes) or len(laws) > 1 or len(sources) > 1:
        raise OutOfReach
    if not story.is_upstream(given, filter(None, sources)):
        raise OutOfReach
    return nodes, draws[0]


@SYMMETRY.rule("symmetry", "By symmetry, every order is as likely", 24)
def _in_order(term: Measure, story: Story) -> Iterator[Way]:
    links = [e for e in events_of(term) if isinstance(e, Apply) and e.operator in ("<", ">")]
    if len(links) < len(events_of(term)) or len({link.operator for link in links}) != 1:
        return
    chain = [links[0].operands[0], *(link.operands[1] for link in links)]
    is_chain = [link.operands for link in links] == list(pairwise(chain))
    if not is_chain or not all(isinstance(part, Ref) for part in chain):
        return
    nodes, draw = alike_draws(term, story)
    if len(nodes) < len(chain):
        return
    if story.graph.source(draw.node) and are_single(draw.weights()):
        orders = times(*map(Literal, range(len(chain), 0, -1)))
        yield Way(over(ONE, orders), ("No two can be equal, and one of their orders is wanted.",))
    elif len(chain) == 2:
        tie = about(term, Apply("=", tuple(chain)))
        yield Way(over(minus(ONE, tie), TWO), ("Unless they tie, either may be larger.",))


def _only_matches(event: Expr) -> bool:
    """Whether the event speaks only of which draws equal which."""
    match event:
        case Apply("=" | "!=", (Ref(), Ref())) | Aggregate("distinct", body=Ref()):
            return True
    return not isinstance(event, Ref) and all(map(_only_matches, parts(event)))


@SYMMETRY.rule("symmetry", "The first draw's value does not matter", 26)
def _whatever_comes_first(term: Measure, story: Story) -> Iterator[Way]:
    if _only_matches(term.arguments[0]):
        _, draw = alike_draws(term, story)
        if are_even(weights := draw.weights()):
            first = outcome([draw.node], [next(iter(weights))])
            remark = ("By symmetry, the chance is the same whatever ", draw.node, " is.")
            yield Way(chance(events_of(term), (*term.evidence.given, first)), remark)


def ignores_order(event: Expr, draws: int, story: Story) -> bool:
    """Whether the event speaks only of all the draws together, each in the same way."""
    if isinstance(event, Aggregate):
        indices = {part.index for part in walk(event.body) if isinstance(part, Ref)}
        is_plain = event.index.startswith(UNNAMED) and indices == {Index(event.index)}
        return is_plain and len(story.graph.elements(event)) == draws
    inner = (ignores_order(part, draws, story) for part in parts(event))
    return not isinstance(event, Ref) and all(inner)


@SYMMETRY.rule("counting", "Add the combinations that fit", 16)
def _hands(term: Measure, story: Story) -> Iterator[Way]:
    event, graph = story.graph.settled(term.arguments[0]), story.graph
    if not ignores_order(event, len(graph.nodes(event)), story):
        return
    nodes, draw = alike_draws(term, story)
    weights = draw.possible()
    size, is_dealt = len(nodes), graph.source(draw.node) is not None
    if not weights or (tried := math.comb(len(weights) + size - 1, size)) > _MOST_HANDS:
        return
    if are_single(weights) and len(weights) ** size <= MOST_OUTCOMES:
        # So few are counted one by one.
        return
    graph.effort += tried * size
    hands = [
        Counter(hand)
        for hand in combinations_with_replacement(weights, size)
        if not (is_dealt and any(hand.count(value) > number(weights[value]) for value in hand))
        and _happens(event, dict(zip(nodes, hand, strict=True)), story)
    ]
    if 0 < len(hands) <= MOST_TERMS:
        formula, how = (_from_an_urn if is_dealt else _from_trials)(hands, weights)
        listed = "; ".join(map(_hand_text, hands))
        remark = (f"In any order, the {size} draws can be: {listed}. {how}",)
        yield Way(formula, remark, surcharge=4 * len(hands))


def _happens(event: Expr, values: Mapping[Ref, Value], story: Story) -> bool:
    return bool(evaluate(event, look_up=lambda ref: values[story.graph.nodes(ref)[0]]))


def _hand_text(hand: Counter[Value]) -> str:
    if all(isinstance(value, str) for value in hand):
        return ", ".join(f"{k} × {value}" for value, k in hand.items())
    return f"({','.join(map(value_text, hand.elements()))})"


def _from_an_urn(hands: list[Counter[Value]], sizes: Mapping[Value, Expr]) -> tuple[Expr, str]:
    def ways(hand: Counter[Value]) -> Expr:
        return times(*(Apply("C", (sizes[value], Literal(k))) for value, k in hand.items()))

    every = Apply("C", (literal(number(plus(sizes.values()))), Literal(hands[0].total())))
    how = "Choose the items of each kind, out of all ways to choose that many."
    return over(plus(map(ways, hands)), every), how


def _from_trials(hands: list[Counter[Value]], weights: Mapping[Value, Expr]) -> tuple[Expr, str]:
    size, total = hands[0].total(), literal(number(plus(weights.values())))
    is_single = are_single(weights)

    def ways(hand: Counter[Value]) -> Expr:
        orders = orders_of(hand.elements())
        if is_single:
            return Literal(orders)
        counted = choose(size, next(iter(hand.values()))) if len(hand) == 2 else Literal(orders)
        powers = (raised(weights[value], k) for value, k in hand.items())
        return times(*[counted] * (orders > 1), *powers)

    favourable = plus(map(ways, hands))
    how = f"Each has {size}! orders, divided by the factorial of each number of equal values."
    return favourable if total.value == 1 else over(favourable, raised(total, size)), how


@SYMMETRY.rule("negative binomial", "Negative binomial formula", 12)
def _several_waits(term: Measure, story: Story) -> Iterator[Way]:
    match story.graph.pinned(term.arguments[0]):
        case Aggregate("sum", body=Ref()), int(trials):
            waits, draw = alike_draws(term, story)
            law, wins = draw.law, len(waits)
            if isinstance(law, Family) and law.name == "geometric" and trials >= wins:
                p = draw.put_in(law.arguments[0])
                one_order = raised(p, wins), raised(minus(ONE, p), trials - wins)
                remark = f"Trial {trials} is a success, and so are {wins - 1} of those before it."
                yield Way(times(choose(trials - 1, wins - 1), *one_order), (remark,))
