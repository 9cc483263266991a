"""The ways into a term that a story suggests: its complement, its chains and its cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayeswork.explain.proofs.dependence import Dependence
from bayeswork.explain.proofs.graph import Known
from bayeswork.explain.proofs.world import Events
from bayeswork.explain.terms import (
    MOST_TERMS,
    ZERO,
    about,
    counts_in,
    events_of,
    literal,
    opposite,
    outcome,
    replaced,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Literal,
    Measure,
    Ref,
    walk,
)
from bayeswork.model.laws import Family, is_continuous

_MOST_JOINT_CASES = 9
_FEW = 3


class Story(Dependence):
    def under(self, events: Events, case: Expr) -> Events:
        match events, self.graph.pinned(case):
            case [Apply(_, (Aggregate(), Aggregate() as second)) as event], (count, value):
                if count == second:
                    return (replaced(event, second, literal(value)),)
            case [Apply("=" | "!=" as sign, (Ref() as one, Ref() as other))], (node, value):
                if node in (one, other) and one.kind != "truth":
                    return (Apply(sign, (other if node == one else one, literal(value))),)
        return events

    def complement(self, term: Measure) -> Expr | None:
        events, other = events_of(term), self._plainly(opposite(term.arguments[0]))
        if len(events) == 1 and (pin := self.graph.pinned(other)) and isinstance(pin[0], Ref):
            # Of a draw's two values, the first is worked out and the second is what is left.
            is_first = pin[1] in (True, *self.problem.variables[pin[0].name].values[:1])
            other = outcome(pin[:1], pin[1:])
            is_useful = is_first or not self.fixes_draws(events[0])
        else:
            is_useful = len(events) == 1 and not self.fixes_draws(events[0])
            is_useful |= all(isinstance(e, Aggregate) and e.name == "any" for e in events)
            is_useful &= not self.independent_parts(term)[1:]
        return other if is_useful or self.is_found(about(term, other)) else None

    def _plainly(self, event: Expr) -> Expr:
        """`x = 0` for a count that is less than 1."""
        match event:
            case Apply("<", (count, Literal(1))) | Apply("<=", (count, Literal(0))):
                law = self.problem.variables[count.name].law if isinstance(count, Ref) else None
                is_tally = isinstance(count, Aggregate) and count.name == "count"
                if is_tally or (isinstance(law, Family) and not is_continuous(law)):
                    return Apply("=", (count, ZERO))
        return event

    def chains(self, term: Measure) -> Iterator[Events]:
        def turn(event: Expr) -> tuple[int, tuple[int, int]]:
            nodes = self.graph.nodes(event)
            return len(self.graph.ancestry(nodes)), max(map(self.graph.turn, nodes), default=(0, 0))

        events = self.graph.spread(events_of(term))
        if 1 < len(events) <= MOST_TERMS and not self.independent_parts(term)[1:]:
            chain = tuple(sorted(events, key=turn))
            last = about(replace(term, evidence=term.evidence.and_given(*chain[:-1])), chain[-1])
            if not self._only_share_a_cause(chain, term.evidence.given) or self.is_found(last):
                yield chain

    def _only_share_a_cause(self, events: Events, given: Events) -> bool:
        """Whether these draws are better taken case by case of their cause than one by one."""
        graph, known = self.graph, self.known(given)
        draws = self.unknown(events, known)
        before = graph.ancestry((p for node in draws for p in graph.parents(node)), known)
        are_apart = all(map(self.fixes_draws, events)) and set(draws).isdisjoint(before)
        return are_apart and bool(self.causes(draws, given))

    def partitions(self, term: Measure) -> Iterator[Events]:
        if not (self.independent_parts(term)[1:] or self.effects(term)):
            yield from self._earlier_draw(term)
        for subjects in self.pivots(term):
            cases = self.cases(subjects, term.evidence)
            if cases and (len(subjects) == 1 or len(cases) <= _MOST_JOINT_CASES):
                yield tuple(outcome(subjects, values) for values in cases)

    def pivots(self, term: Measure) -> list[Events]:
        """Draws or counts, together or alone, by whose values a term might be taken in turn."""
        events, given = events_of(term), term.evidence.given
        if self.independent_parts(term)[1:]:
            return []
        draws = self.unknown(events, self.known(given))
        choices: list[Events] = []
        if not all(map(self.fixes_draws, events)):
            earliest = sorted(draws, key=self.graph.turn)[:1]
            parts = earliest if len(draws) <= _FEW else _shared_parts(term.arguments[0], draws)
            choices += [(part,) for part in parts]
        if not self.effects(term) or all(map(self.graph.is_derived, draws)):
            choices += self.causes(draws, given)
        return list(dict.fromkeys(choices))

    def causes(self, draws: Sequence[Ref], given: Events) -> list[Events]:
        """Draws or counts, together or alone, whose values would help to fix the laws of these."""
        graph, known = self.graph, self.known(given)
        inputs = [expr for node in draws for expr in graph.inputs(node, known)]
        parents = [self._behind(node, known) for node in self.unknown(inputs, known)]
        parents = sorted(set(parents).difference(draws), key=graph.turn)
        lines = [set(graph.ancestry([node], known)) for node in draws]
        shared = [node for node in parents if all(node in line for line in lines)]
        linking = [node for node in parents if sum(node in line for line in lines) > 1]
        counts = counts_in(*inputs)
        if counts and set(counts) <= {counts[0], graph.counterpart(counts[0])}:
            counted = graph.nodes(counts[0])
            return [counted if len(counted) == 1 else counts[:1]]
        first = shared[:1] or linking[:1] or parents[: len(draws) <= _FEW]
        together = [tuple(parents)] if 1 < len(parents) <= _FEW else []
        return [*together, *((node,) for node in first)]

    def _behind(self, node: Ref, known: Known) -> Ref:
        """The one draw from which a node is derived, if there is just one, or else the node."""
        sources = self.behind([node], known)
        return sources[0] if len(sources) == 1 else node

    def _earlier_draw(self, term: Measure) -> Iterator[Events]:
        """Whether the draw before this one from the same urn was of the same kind."""
        match self.unknown(term.arguments, self.known(term.evidence.given)):
            case [Ref(index=Literal(int(turn))) as draw] if self.graph.source(draw) and turn > 1:
                earlier = replace(draw, index=Literal(turn - 1))
                if earlier not in self.graph.nodes(*term.evidence.given):
                    same = replaced(term.arguments[0], draw, earlier)
                    if same != term.arguments[0]:
                        yield same, opposite(same)

    def effects(self, term: Measure) -> Events:
        graph = self.graph
        own = set(self.unknown(term.arguments, self.known(term.evidence.given)))
        sources = {graph.source(node): graph.turn(node) for node in sorted(own, key=graph.turn)}

        def follows(node: Ref) -> bool:
            source = graph.source(node)
            if source and source in sources:
                return node.index is not None and graph.turn(node) > sources[source]
            return any(n in own or n in sources for n in graph.ancestry([node]))

        return tuple(
            event
            for event in term.evidence.given
            if own.isdisjoint(graph.nodes(event)) and any(map(follows, graph.nodes(event)))
        )

    def conditions(self, term: Measure) -> Iterator[Events]:
        own = self.graph.ancestry(self.graph.nodes(*term.arguments))
        known = self.known(term.evidence.given)
        free = [node for node in own if node not in known and not self.graph.is_hidden(node)]
        entangled = tuple(
            event
            for event in term.evidence.given
            if not self.fixes_draws(event) or not self.is_upstream((event,), free)
        )
        is_for_bayes = all(map(self.fixes_draws, events_of(term))) and entangled == self.effects(
            term
        )
        if entangled and not is_for_bayes:
            yield entangled


def _shared_parts(event: Expr, draws: Sequence[Ref]) -> Sequence[Expr]:
    """What to take case by case in an event on many draws: one of two counts, or a shared part."""
    match event:
        case Apply(_, (Aggregate(), Aggregate(name="count") as count)):
            return [count]
        case Apply("and" | "or") if len(draws) <= 2 * _FEW:
            mentions = list(walk(event))
            return [node for node in draws if node.kind == "truth" and mentions.count(node) > 1]
    return []
