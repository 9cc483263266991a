"""Rules that count the equally likely outcomes of several draws."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from bayeswork.explain.proofs.draws import are_even, draw_of
from bayeswork.explain.proofs.rules import Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events, OutOfReach
from bayeswork.explain.terms import (
    MOST_TERMS,
    choose,
    events_of,
    factorial,
    over,
    plus,
    raised,
    times,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    Ref,
    conjunction,
    number,
    position,
)
from bayeswork.model.values import Value, value_text
from bayeswork.model.wording import series

COUNTING = Rulebook[Story]()
MOST_OUTCOMES = 3_000
_MOST_LISTED = 18
_UNLISTED = 40
_MOST_PATTERNED = 7


def _even_weights(node: Ref, given: Events, story: Story) -> tuple[int, Expr]:
    """The number of a draw's values and their one weight, if they are equally likely."""
    draw = draw_of(node, given, story)
    if draw is None or not are_even(weights := draw.possible()):
        raise OutOfReach
    return len(weights), next(iter(weights.values()))


def _sample_space(term: Measure, story: Story) -> tuple[list[Ref], list[int], Events]:
    """The draws behind a term, the choices at each, and the events that are settled before them."""
    graph, given = story.graph, term.evidence.given
    draws = [
        node
        for node in graph.ancestry(graph.nodes(*term.arguments, *given))
        if not graph.is_hidden(node)
    ]
    known = story.known(given)
    early = {
        n for n in draws if not graph.source(n) and all(a in known for a in graph.ancestry([n]))
    }
    fixed = tuple(e for e in given if story.fixes_draws(e) and early.issuperset(graph.nodes(e)))
    draws = sorted(
        (n for n in draws if not graph.is_derived(n) and n not in story.known(fixed)),
        key=graph.turn,
    )
    sizes: list[int] = []
    for place, node in enumerate(draws):
        size, weight = _even_weights(node, fixed, story)
        if source := graph.source(node):
            if number(weight) != 1:
                raise OutOfReach
            size -= sum(graph.source(earlier) == source for earlier in draws[:place])
        sizes.append(size)
        if math.prod(sizes) > MOST_OUTCOMES:
            raise OutOfReach
    return draws, sizes, fixed


@COUNTING.rule("counting", "Counting equally likely outcomes", 10)
def _outcomes(term: Measure, story: Story) -> Iterator[Way]:
    events = (*events_of(term), *term.evidence.given)
    is_derived = any(map(story.graph.is_derived, story.graph.nodes(*events)))
    if all(map(story.fixes_draws, events)) and not is_derived:
        return
    draws, sizes, fixed = _sample_space(term, story)
    if not draws:
        return
    conditions = [event for event in term.evidence.given if event not in fixed]
    story.graph.effort += math.prod(sizes) // 4
    favourable = _matching(draws, (*term.evidence.given, *events_of(term)), story)
    possible = len(_matching(draws, term.evidence.given, story)) if conditions else math.prod(sizes)
    space = f"{' × '.join(map(str, sizes))} = " * (len(sizes) > 1) + str(math.prod(sizes))
    remark: Remark = (f"There are {space} equally likely outcomes for ", *_names(draws), ". ")
    remark += ("Of these, ",)
    if conditions:
        remark += (f"{possible} have ", conjunction(*conditions), ", and of those ")
    remark += (f"{len(favourable)} {'has' if len(favourable) == 1 else 'have'} ", term.arguments[0])
    if len(favourable) <= _MOST_LISTED:
        is_telling = len(favourable) > (len(draws) == 1)
        listing = f": {', '.join(map(_outcome_text, favourable))}." if is_telling else "."
        formula = over(Literal(len(favourable)), Literal(possible))
        yield Way(formula, (*remark, listing), surcharge=3 + len(favourable) // 2)
        return
    by_first = Counter(values[0] for values in favourable)
    if len(by_first) <= MOST_TERMS and len(draws) > 1:
        remark += (", counted for ", draws[0], f" = {', '.join(map(value_text, by_first))} in turn")
        top = plus(map(Literal, by_first.values()))
    else:
        top = Literal(len(favourable))
    yield Way(over(top, Literal(possible)), (*remark, "."), surcharge=_UNLISTED)


def _matching(draws: Sequence[Ref], events: Events, story: Story) -> list[tuple[Value, ...]]:
    try:
        story.pay_the_engine(draws, Evidence(given=events))
        found = story.solver.distribution(draws, Evidence(given=events))
    except BayesworkError as error:
        if error.kind != "impossible":
            raise
        return []
    return [values for values, probability in found.outcomes if probability]


def _names(draws: Sequence[Ref]) -> Remark:
    listed = series(((draw,) for draw in draws), ", ")
    return listed if len(draws) == 1 else ("(", *listed, ")")


def _outcome_text(values: Sequence[Value]) -> str:
    text = ",".join(map(value_text, values))
    return text if len(values) == 1 else f"({text})"


@COUNTING.rule("counting", "Counting by the pattern of matches", 12)
def _matches(term: Measure, story: Story) -> Iterator[Way]:
    """Birthdays and poker hands: how many different values there are among even draws."""
    match events_of(term):
        case [Apply(sign, (Aggregate("distinct", body=Ref()) as distinct, Literal(int(k))))]:
            draws = story.graph.nodes(distinct)
        case _:
            return
    given, n = term.evidence.given, len(draws)
    spaces = {_even_weights(node, given, story) for node in draws}
    if len(spaces) > 1 or not story.is_upstream(
        given, story.graph.ancestry(draws, story.known(given))
    ):
        return
    ((kinds, copies),) = spaces
    each = position(number(copies), copies) if story.graph.source(draws[0]) else None
    wanted = [d for d in range(1, n + 1) if _holds(sign, d, k)]
    if wanted == [n] and each is None and n <= kinds:
        yield _all_different(kinds, n)
    elif (
        n <= _MOST_PATTERNED
        and 0 < len(patterns := [p for d in wanted for p in _patterns(n, d, n)]) <= 4
    ):
        total = raised(Literal(kinds), n) if each is None else choose(kinds * each, n)
        shapes = ", or ".join(" + ".join(map(str, pattern)) for pattern in patterns)
        remark = (
            f"The {n} draws fall into groups of equal values, of sizes {shapes}. Choose a value for"
            f" each group, and then {'its places in the order' if each is None else 'its items'}.",
        )
        ways = plus(_arrangements(pattern, kinds, each) for pattern in patterns)
        yield Way(over(ways, total), remark, surcharge=8 * len(patterns))


def _holds(sign: str, left: int, right: int) -> bool:
    return bool(number(Apply(sign, (Literal(left), Literal(right)))))


def _all_different(kinds: int, n: int) -> Way:
    remark = (
        f"Each draw must avoid the values before it: {kinds} choices, then {kinds - 1}, and so on.",
    )
    if n <= _MOST_PATTERNED:
        favourable = times(*(Literal(kinds - taken) for taken in range(n)))
    else:
        favourable = times(choose(kinds, n), factorial(n))
    return Way(
        over(favourable, raised(Literal(kinds), n)), remark, "Counting outcomes that all differ"
    )


def _patterns(total: int, groups: int, largest: int) -> Iterator[tuple[int, ...]]:
    """The ways to write `total` as a sum of so many parts.

    >>> list(_patterns(5, 2, 5))
    [(4, 1), (3, 2)]
    """
    if groups == 0 and total == 0:
        yield ()
    for first in range(min(total, largest) if groups else 0, 0, -1):
        yield from ((first, *rest) for rest in _patterns(total - first, groups - 1, first))


def _arrangements(pattern: Sequence[int], kinds: int, copies: int | None) -> Expr:
    factors, places = [], sum(pattern)
    for size, groups in Counter(pattern).items():
        factors.append(choose(max(kinds, 0), groups))
        kinds -= groups
        if copies is not None:
            factors.append(raised(choose(copies, size), groups))
            continue
        factors += [choose(places - size * earlier, size) for earlier in range(groups)]
        places -= size * groups
    return times(*(factor for factor in factors if number(factor) != 1))
