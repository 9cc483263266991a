"""Which draws of a story bear on which, and what some events settle about the others."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse

from bayeswork.answers.results import Combination
from bayeswork.answers.solver import Solver
from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.graph import Graph, Known
from bayeswork.explain.proofs.world import Events, OutOfReach, World, grouped, linked
from bayeswork.explain.terms import MOST_TERMS, events_of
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
    is_constant,
    number,
    rewrite,
)
from bayeswork.model.laws import Family, Ranged, branches
from bayeswork.model.values import Value

_MOST_EVENTS = 120
_CONSULTING = 12
_WIDE = 400


class Dependence(World):
    """The half of `Story` that says what is true, and not what is worth trying."""

    independence_reason = "as they rest on separate draws"

    def __init__(self, solver: Solver) -> None:
        super().__init__(solver)
        self.graph = Graph(solver)
        self._pins: dict[Expr, list[tuple[Expr, Value] | None]] = {}
        self._known: dict[Events, Known] = {}
        self._consulting = 0
        self._parts: dict[Measure, list[Events]] = {}
        self._reduced: dict[Measure, Measure] = {}

    def pins(self, event: Expr) -> list[tuple[Expr, Value] | None]:
        """The values that an event gives, with None for each part of it that gives none."""
        if event not in self._pins:
            self._pins[event] = [self.graph.pinned(part) for part in self.graph.spread([event])]
        return self._pins[event]

    def known(self, events: Events) -> Known:
        if (known := self._known.get(events)) is None:
            pins = [pin for event in events for pin in self.pins(event) if pin]
            known = self._known[events] = Known(pins) if pins else self.graph.nothing
        return known

    @property
    def effort(self) -> int:
        return self.graph.effort + self._consulting

    def fixes_draws(self, event: Expr) -> bool:
        """Whether the event says no more and no less than what some draws were."""
        return all(pin and isinstance(pin[0], Ref) for pin in self.pins(event))

    def unknown(self, exprs: Iterable[Expr], known: Known) -> list[Ref]:
        """The draws in these expressions whose values do not follow from the known ones."""
        mentioned = self.graph.nodes(*(self.graph.settled(expr, known) for expr in exprs))
        return [node for node in mentioned if self.graph.settled(node, known) == node]

    def behind(self, draws: Iterable[Ref], known: Known) -> list[Ref]:
        """The draws in order, with each that is derived giving way to those that it comes from."""
        found: set[Ref] = set()
        pending = list(draws)
        while pending:
            if (node := pending.pop()) not in found:
                found.add(node)
                if self.graph.is_derived(node):
                    pending += self.unknown(self.graph.inputs(node, known), known)
        return sorted(filterfalse(self.graph.is_derived, found), key=self.graph.turn)

    def cases(
        self, subjects: Sequence[Expr], evidence: Evidence, most: int = MOST_TERMS
    ) -> list[Combination]:
        try:
            evidence = self.needed(subjects, evidence)
            if (tuple(subjects), evidence) not in self.distributions:
                self.pay_the_engine(subjects, evidence)
            return super().cases(subjects, evidence, most)
        except (OutOfReach, BayesworkError):
            return []

    def _is_wide(self, node: Ref) -> bool:
        """Whether a draw has so many values that even listing them takes long."""
        if self.graph.is_hidden(node):
            return False
        for law in branches(self.problem.variables[node.name].law):
            match law:
                case Ranged(first, last, step) if all(map(is_constant, (first, last, step))):
                    if number(last) - number(first) > _WIDE * number(step):
                        return True
                case Family("binomial", (n, _)) if is_constant(n) and number(n) > _WIDE:
                    return True
                case Family(name, arguments) if name in families.PATTERNS and all(
                    map(is_constant, arguments)
                ):
                    if number(families.moment(name, arguments, "E")) > _WIDE:
                        return True
        return False

    def pay_the_engine(self, subjects: Sequence[Expr], evidence: Evidence) -> None:
        """Count a question to the engine as effort, the more so the more draws it involves."""
        graph = self.graph
        if any(
            map(self._is_wide, graph.ancestry(graph.nodes(*subjects), self.known(evidence.given)))
        ):
            raise OutOfReach
        draws = len(graph.ancestry(graph.nodes(*subjects, *evidence.given)))
        self._consulting += _CONSULTING * (draws + 2) + draws**2

    def needed(self, subjects: Sequence[Expr], evidence: Evidence) -> Evidence:
        """The part of the evidence that bears on the subjects."""
        return self.reduced(Measure("E", (Apply("+", tuple(subjects)),), evidence)).evidence

    def key(self, term: Measure) -> Hashable:
        def spelling(events: Events) -> frozenset[Hashable]:
            return frozenset(
                part
                for event in events
                for part in (self.pins(event) if all(self.pins(event)) else [event])
            )

        is_event = term.name in ("P", "n")
        subject = spelling(events_of(term)) if is_event else term.arguments
        return term.name, subject, spelling(term.evidence.given), term.evidence.observed

    def reduced(self, term: Measure) -> Measure:
        given = term.evidence.given
        if len(given) + len(events_of(term)) > _MOST_EVENTS:
            raise OutOfReach
        if not given or term.evidence.observed or term.name == "n":
            return term
        if term not in self._reduced:
            kept = self._bearing_on(term.arguments[0], self.without_implied(given, ()))
            self._reduced[term] = replace(term, evidence=Evidence(given=kept))
        return self._reduced[term]

    def without_implied(self, events: Events, given: Events) -> Events:
        """The events, less those that follow from the draws that the others fix."""
        fixing = [event for event in events if self.fixes_draws(event)]
        return tuple(
            event
            for event in events
            if not self.decided((event,), given if event in fixing else (*given, *fixing))
        )

    def _bearing_on(self, subject: Expr, given: Events) -> Events:
        """The events that the known draws do not cut off from the subject."""
        own = self.graph.nodes(subject)
        ties, groups = self._ties([own], given)
        reached = {groups[node] for node in own if node in groups}
        needed = set(own).union(*(tie for tie in ties if reached & {groups.get(n) for n in tie}))
        known = self.known(given)
        for node in self.graph.ancestry([n for n in needed if self.graph.is_derived(n)], known):
            if node in needed and self.graph.is_derived(node):
                needed.update(self.graph.parents(node))
        return tuple(event for event in given if needed.intersection(self.graph.nodes(event)))

    def _ties(
        self, together: Sequence[Sequence[Ref]], given: Events
    ) -> tuple[list[Sequence[Ref]], dict[Hashable, int]]:
        """The sets of draws that depend on each other directly, and the groups that they link.

        This is the moral graph of the ancestors, with the known draws taken out.
        """
        graph, known = self.graph, self.known(given)
        ties = [*together, *(graph.nodes(e) for e in given if not self.fixes_draws(e))]
        ancestry = graph.ancestry(
            dict.fromkeys([*(n for t in ties for n in t), *graph.nodes(*given)])
        )
        ties += [(node, *graph.parents(node)) for node in ancestry]
        graph.effort += 2 * len(ties)
        free = {
            node
            for node in ancestry
            if node not in known
            and not (graph.is_derived(node) and not self.unknown([node], known))
        }
        return ties, linked(frozenset(free.intersection(tie)) for tie in ties)

    def decided(self, events: Events, given: Events) -> bool | None:
        known = self.known(given)
        events = tuple(event for event in events if event not in given)
        if isinstance(settled := self.graph.settled(conjunction(*events), known), Literal):
            return bool(settled.value)
        supposed = self.known((*events, *given))
        at_odds = self.graph.settled(conjunction(*events, *given), supposed) == Literal(False)
        return False if at_odds else None

    def independent_parts(self, term: Measure) -> list[Events]:
        if term not in self._parts:
            events = self.graph.spread(events_of(term))
            given = term.evidence.given
            self._parts[term] = self.independent_groups(events, given) if events[1:] else []
        return self._parts[term]

    def independent_groups(self, events: Events, given: Events) -> list[Events]:
        _, groups = self._ties([self.graph.nodes(event) for event in events], given)

        def group_of(event: Expr) -> int | None:
            return next((groups[node] for node in self.graph.nodes(event) if node in groups), None)

        return grouped(events, group_of)

    def are_independent(self, subjects: Events, given: Events) -> bool:
        return len(self.independent_groups(subjects, given)) == len(subjects)

    def likeness(self, events: Events, given: Events) -> Hashable:
        graph, known = self.graph, self.known(given)
        draws = graph.ancestry(self.unknown(events, known), known)
        if any(map(graph.is_hidden, draws)) or not self.is_upstream(given, draws):
            return events
        laws = ((n, *graph.inputs(n, known)) for n in draws)
        return (
            tuple(self.renumbered(graph.settled(event, known), draws) for event in events),
            frozenset(tuple(self.renumbered(expr, draws) for expr in law) for law in laws),
        )

    def renumbered(self, expr: Expr, draws: Sequence[Ref]) -> Expr:
        """The expression with its repeats counted from the first of `draws`."""
        first = min((self.graph.turn(node)[1] for node in draws if node.index), default=0)

        def shift(part: Expr) -> Expr | None:
            if isinstance(part, Ref) and part.index:
                return replace(part, index=Literal(self.graph.turn(part)[1] - first))
            return part if isinstance(part, Aggregate) else None

        return rewrite(expr, shift)

    def is_upstream(self, given: Events, draws: Iterable[Ref]) -> bool:
        """Whether the events say nothing of these draws, nor of anything that depends on them."""
        return set(draws).isdisjoint(self.graph.ancestry(self.graph.nodes(*given)))
