"""Rules for one draw whose law is known: these are the leaves of a story's proofs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.graph import Known
from bayeswork.explain.proofs.rules import Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events, OutOfReach
from bayeswork.explain.terms import (
    ONE,
    ZERO,
    literal,
    minus,
    over,
    plus,
    replaced,
    successes_first,
)
from bayeswork.model.expressions import (
    Aggregate,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    conjunction,
    evaluate,
    is_constant,
    kind_of,
    names_in,
    number,
    walk,
)
from bayeswork.model.laws import Certain, Family, Law, Listed, Ranged, Within
from bayeswork.model.numbers import Number, simplest
from bayeswork.model.values import Value, value_text

DRAWS = Rulebook[Story]()
_MOST_VALUES = 2_000
_MOST_WEIGHTED_VALUES = 120
_MOST_NAMED = 8
_BY_SYMMETRY = 24


@dataclass(frozen=True, slots=True)
class Draw:
    """A draw whose law is fixed by what is known."""

    story: Story
    node: Ref
    law: Law
    known: Known

    def put_in(self, expr: Expr) -> Expr:
        return self.story.graph.within(self.node, expr, self.known)

    def test(self, event: Expr) -> Callable[[Value], bool]:
        """Whether the event happens, for each value of the draw."""
        graph = self.story.graph
        settled = graph.settled(event, self.known)
        if (pin := graph.pinned(settled)) and pin[0] == self.node:
            return lambda value: value == pin[1]

        def happens(value: Value) -> bool:
            def look_up(node: Expr) -> Value:
                return value if node == self.node else evaluate(graph.settled(node, self.known))

            graph.effort += 1
            return bool(evaluate(settled, look_up=look_up))

        return happens

    def weights(self) -> dict[Value, Expr]:
        """Each value and its weight as the problem wrote it; none for a named distribution."""
        match self.law:
            case Listed(style="shares", entries=entries):
                stated = [self.put_in(weight) for _, weight in entries if weight]
                rest = [minus(ONE, *stated)] * (len(entries) - len(stated))
                values = (evaluate(self.put_in(value)) for value, _ in entries)
                return dict(zip(values, stated + rest, strict=True))
            case Listed(entries=entries):
                totals: dict[Value, Number] = {}
                for key, weight in entries:
                    value = evaluate(self.put_in(key))
                    if names_in(amount := self.put_in(weight or ONE)):
                        raise OutOfReach
                    totals[value] = totals.get(value, 0) + number(amount)
                return {value: literal(total) for value, total in totals.items()}
            case Ranged(weight=None):
                return dict.fromkeys(self._span(self.law, _MOST_VALUES), ONE)
            case Ranged(index=index, weight=weight) if weight is not None:
                span = self._span(self.law, _MOST_WEIGHTED_VALUES)
                return {
                    k: literal(number(self.put_in(replaced(weight, Index(index), Literal(k)))))
                    for k in span
                }
        return {}

    def possible(self) -> dict[Value, Expr]:
        """The weights that are not 0."""
        return {value: weight for value, weight in self.weights().items() if number(weight)}

    def filled(self, family: Family) -> Family:
        """A named distribution in the draw's law, with its numbers put in."""
        return Family(family.name, tuple(map(self.put_in, family.arguments)))

    def _span(self, law: Ranged, most: int) -> list[Number]:
        first, last, step = (number(self.put_in(end)) for end in (law.first, law.last, law.step))
        if last - first > most * step:
            raise OutOfReach
        count = families.steps_within(last - first, step)
        self.story.graph.effort += count // 20
        return [simplest(first + step * place) for place in range(count + 1)]


def draw_of(node: Expr, given: Events, story: Story) -> Draw | None:
    """The draw, if `given` fixes its law and says nothing of it or of what follows from it."""
    if not isinstance(node, Ref):
        return None
    known = story.known(given)
    law = story.graph.law(node, known)
    inputs = story.graph.inputs(node, known)
    if story.unknown(inputs, known) or not story.is_upstream(given, [node]):
        return None
    return Draw(story, node, law, known)


def are_even(weights: Mapping[Value, Expr]) -> bool:
    return len(set(map(number, weights.values()))) == 1


def are_single(weights: Mapping[Value, Expr]) -> bool:
    return set(map(number, weights.values())) == {1}


def _only_draw(term: Measure, story: Story) -> Draw | None:
    given = term.evidence.given
    draws = story.unknown(term.arguments, story.known(given))
    return draw_of(draws[0], given, story) if len(draws) == 1 else None


@dataclass(frozen=True, slots=True)
class Urn:
    """How many of the items left in an urn are wanted, and the turns at which the others went."""

    wanted: Number
    total: Number
    gone: frozenset[int]


def in_one_order(facts: Events, story: Story) -> Iterator[Expr]:
    """The facts, with a count of draws put as one order of them: all orders leave the same urn."""
    graph = story.graph
    for fact in facts:
        elsewhere = graph.nodes(*(other for other in facts if other != fact))
        match graph.pinned(fact):
            case (Aggregate(name="count") as count, int(k)) if set(elsewhere).isdisjoint(
                graph.nodes(count)
            ):
                yield from successes_first(graph.elements(count), k)
            case _:
                yield fact


def urn_for(draw: Draw, event: Expr, given: Events) -> Urn:
    """Take out the other draws in `given`, each of which must be known to be wanted or not."""
    graph, weights = draw.story.graph, draw.weights()
    wanted = set(filter(draw.test(event), weights))
    source = graph.source(draw.node)
    others: dict[Ref, list[Expr]] = {}
    for fact in in_one_order(graph.spread(given), draw.story):
        nodes = graph.nodes(fact)
        if source and source in graph.ancestry(nodes):
            if len(nodes) > 1 or graph.source(nodes[0]) != source:
                raise OutOfReach
            others.setdefault(nodes[0], []).append(fact)
    taken = 0
    for node, facts in others.items():
        other = Draw(draw.story, node, draw.law, graph.nothing)
        possible = set(filter(other.test(conjunction(*facts)), weights))
        if possible & wanted and possible - wanted:
            raise OutOfReach
        taken += possible <= wanted
    sizes: dict[Value, Number] = {
        value: 1 if weight is ONE else number(weight) for value, weight in weights.items()
    }
    left = sum(sizes[value] for value in wanted) - taken
    total = sum(sizes.values()) - len(others)
    if not 0 <= left <= total:
        raise OutOfReach
    return Urn(left, total, frozenset(graph.turn(node)[1] for node in others))


@DRAWS.rule("given", "Given in the problem", 1, quiet=True)
def _stated(term: Measure, story: Story) -> Iterator[Way]:
    if (draw := _only_draw(term, story)) is None:
        return
    happens = draw.test(term.arguments[0])
    match draw.law:
        case Certain(value):
            yield Way(ONE if happens(evaluate(draw.put_in(value))) else ZERO)
        case Listed(style="shares"):
            yield _from_shares(draw.weights(), happens)
        case Family("bernoulli", (p,)):
            yield _from_shares({True: draw.put_in(p), False: minus(ONE, draw.put_in(p))}, happens)


def _from_shares(shares: dict[Value, Expr], happens: Callable[[Value], bool]) -> Way:
    """The sum of the shares wanted, or 1 less the others where that is shorter."""
    wanted = [share for value, share in shares.items() if happens(value)]
    others = [share for value, share in shares.items() if not happens(value)]
    direct, indirect = plus(wanted), minus(ONE, *others)
    if not others or direct == indirect or len(list(walk(indirect))) < len(list(walk(direct))):
        return Way(indirect, title="Complement of the given probability" if others else "")
    return Way(direct, title="Add the given probabilities" if wanted[1:] else "")


@DRAWS.rule("counting", "Counting: favourable / possible", 1, quiet=True)
def _counted(term: Measure, story: Story) -> Iterator[Way]:
    draw = _only_draw(term, story)
    if draw is None or not isinstance(draw.law, Listed | Ranged):
        return
    if (style := _style_of(draw.law)) == "shares":
        return
    urn = urn_for(draw, term.arguments[0], term.evidence.given)
    weights = draw.weights()
    wanted = list(filter(draw.test(term.arguments[0]), weights))
    as_sum = style != "choice" and len(wanted) <= 4 and not story.graph.source(draw.node)
    top = plus(weights[value] for value in wanted) if as_sum else literal(urn.wanted)
    formula = over(top, literal(urn.total))
    if style == "weights":
        yield Way(top if urn.total == 1 else formula, title="Share of the total weight")
        return
    remark = _on_counting(urn, wanted if style == "choice" else ())
    turn = story.graph.turn(draw.node)[1]
    if story.graph.source(draw.node) and urn.gone != frozenset(range(1, turn)):
        aside = "By symmetry, the order of the draws does not matter: unseen draws change nothing."
        yield Way(
            formula, (aside, " ", *remark), "Counting, by symmetry", _BY_SYMMETRY, aside=aside
        )
    else:
        aside = "Without replacement, each draw leaves one fewer." if urn.gone else ""
        yield Way(formula, remark, aside=aside)


def _style_of(law: Listed | Ranged) -> str:
    if isinstance(law, Listed):
        return law.style
    return "weights" if law.weight else "choice"


def _on_counting(urn: Urn, wanted: Sequence[Value]) -> Remark:
    named = f": {', '.join(map(value_text, wanted))}" if 1 < len(wanted) <= _MOST_NAMED else ""
    what = f"left after {len(urn.gone)} drawn" if urn.gone else "equally likely outcomes"
    verb = "is" if urn.wanted == 1 else "are"
    counts = f"Of the {value_text(urn.total)} {what}, {value_text(urn.wanted)} {verb} favourable"
    return (f"{counts}{'' if urn.gone else named}.",)


def _named_law(name: str) -> Callable[[Measure, Story], Iterator[Way]]:
    def ways(term: Measure, story: Story) -> Iterator[Way]:
        if (draw := _only_draw(term, story)) is None:
            return
        family = draw.law.law if isinstance(draw.law, Within) else draw.law
        if not isinstance(family, Family) or family.name != name:
            return
        arguments = draw.filled(family).arguments
        event = story.graph.settled(term.arguments[0], draw.known)
        marks = marks_in(event)
        if isinstance(draw.law, Within):
            low, high = (number(draw.put_in(end)) for end in (draw.law.low, draw.law.high))
            yield from families.truncated(name, arguments, draw.test(event), marks, low, high)
        else:
            yield from families.formula(name, arguments, draw.test(event), marks)

    return ways


def marks_in(event: Expr) -> list[Number]:
    """The numbers at which an event may turn from false to true."""
    return [number(part) for part in walk(event) if is_constant(part) and kind_of(part) != "label"]


for _name in families.PATTERNS:
    DRAWS.rule(_name, f"{families.display(_name).capitalize()} formula", 8)(_named_law(_name))
