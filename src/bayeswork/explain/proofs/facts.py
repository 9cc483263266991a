"""Facts as sets: an event is a bit mask over the combinations of the variables' values."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations, product
from operator import and_, or_

from bayeswork.answers.solver import Solver
from bayeswork.explain.proofs.world import Events, OutOfReach, World, grouped, linked
from bayeswork.explain.terms import (
    MOST_TERMS,
    about,
    events_of,
    flat,
    literal,
    opposite,
    outcome,
    with_terms,
)
from bayeswork.model import limits
from bayeswork.model.bases import Exclusion, Fact, Independence, Relation
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Measure,
    Ref,
    conjunction,
    evaluate,
    kind_of,
    measures_in,
    names_in,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.values import Value

_MOST_PERMUTED = 3
_MOST_TABULATED = 500


@dataclass(frozen=True, slots=True)
class Equation:
    """A fact that two things are equal, in terms as the rules spell them."""

    left: Expr
    right: Expr


class FactSheet(World):
    independence_reason = "as the problem assumes"

    def __init__(self, solver: Solver, facts: Sequence[Fact]) -> None:
        super().__init__(solver)
        variables = [v for v in self.problem.variables.values() if isinstance(v.law, FromBase)]
        self.refs = {v.name: Ref(v.name, v.kind) for v in variables}
        self.values = {v.name: (True, False) if v.kind == "truth" else v.values for v in variables}
        self._cells = _cells(self.values)
        self._masks: dict[Expr, int] = {}
        self._everything = reduce(or_, next(iter(self._cells.values())).values())
        self.exclusions = [fact.events for fact in facts if isinstance(fact, Exclusion)]
        self.assumptions = [fact for fact in facts if isinstance(fact, Independence)]
        self.equations = [
            Equation(*(with_terms(side, flat) for side in (fact.left, fact.right)))
            for fact in facts
            if isinstance(fact, Relation) and fact.comparison == "="
        ]
        self.stated = [
            t for e in self.equations for t in (*measures_in(e.left), *measures_in(e.right))
        ]
        self.has_counts = any(term.name == "n" for term in self.stated)
        self.is_causal = _are_causal(self.equations, self.stated)
        self._possible = self._everything
        for events in self.exclusions:
            for first, second in permutations(events, 2):
                self._possible &= ~(self._mask(first) & self._mask(second))
        # The one fact that a search must do without, as it is to be the equation.
        self.set_aside: Equation | None = None
        self.said: dict[Hashable, list[tuple[Equation, Expr]]] = {}
        for equation in self.equations:
            for side, other in permutations((equation.left, equation.right)):
                if isinstance(side, Measure):
                    self.said.setdefault(self.key(self.reduced(side)), []).append((equation, other))

    def mask(self, *events: Expr) -> int:
        return reduce(and_, map(self._mask, events), self._possible)

    def _mask(self, event: Expr) -> int:
        if event not in self._masks:
            match event:
                case Apply("and" | "or" as operator, operands):
                    mask = reduce(and_ if operator == "and" else or_, map(self._mask, operands))
                case Apply("not", (inner,)):
                    mask = self._everything & ~self._mask(inner)
                case _:
                    mask = self._tabulated(event)
            self._masks[event] = mask
        return self._masks[event]

    def _tabulated(self, event: Expr) -> int:
        names, mask = names_in(event), 0
        size = math.prod(len(self.values[name]) for name in names)
        if size > _MOST_TABULATED or measures_in(event):
            raise OutOfReach
        for values in product(*(self.values[name] for name in names)):
            at = dict(zip(names, values, strict=True))
            if _happens(event, at):
                mask |= reduce(and_, (self._cells[n][v] for n, v in at.items()), self._everything)
        return mask

    def key(self, term: Measure) -> Hashable:
        context = self.mask(*term.evidence.given)
        if term.name not in ("P", "n"):
            return term.name, term.arguments, context
        return term.name, self.mask(term.arguments[0]) & context, context

    def simplest(self, term: Measure) -> Measure:
        if term.name not in ("P", "n"):
            return term
        event, given = term.arguments[0], term.evidence.given
        plain = self.as_conjunction(self.mask(event, *given), given)
        if plain is not None:
            as_written = {self.mask(one): self._affirmed(one) for one in events_of(term)}
            same = {self.mask(one) for one in plain} == as_written.keys()
            return about(term, *(as_written.values() if same else plain))
        plain = self.as_conjunction(self.mask(opposite(event), *given), given)
        if not plain or len(plain) == 1:
            return term
        options = tuple(self._affirmed(opposite(one)) for one in plain)
        return about(term, Apply("or", options))

    def _affirmed(self, event: Expr) -> Expr:
        """`year = senior` for `year != junior`, where that is the only other value."""
        if not (isinstance(event, Apply) and event.operator == "!="):
            return event
        cases = (case for name in names_in(event) for case in self.cases_of(name))
        return next((case for case in cases if self._mask(case) == self._mask(event)), event)

    def as_conjunction(self, mask: int, given: Events) -> Events | None:
        """The fewest events, each on one variable, that together make up this set."""
        events = [
            self._one_of(name, [value for value, cell in cells.items() if cell & mask])
            for name, cells in self._cells.items()
            if not all(cell & mask for cell in cells.values())
        ]
        if not mask or self.mask(*events, *given) != mask:
            return None
        for event in sorted(events, key=lambda e: isinstance(e, Ref)):
            if self.mask(*(other for other in events if other != event), *given) == mask:
                events.remove(event)
        return tuple(events)

    def _one_of(self, name: str, values: Sequence[Value]) -> Expr:
        others = [value for value in self.values[name] if value not in values]
        if len(values) == 1:
            return outcome([self.refs[name]], values)
        if len(others) == 1:
            return opposite(outcome([self.refs[name]], others))
        return Apply("in", (self.refs[name], *map(literal, values)))

    def decided(self, events: Events, given: Events) -> bool | None:
        both = self.mask(*events, *given)
        return False if not both else True if both == self.mask(*given) else None

    def complement(self, term: Measure) -> Expr | None:
        other = self.simplest(about(term, opposite(term.arguments[0])))
        is_useful = not (self.is_causal and events_of(term)[1:]) or self.is_found(other)
        return other.arguments[0] if is_useful else None

    def cases_of(self, name: str) -> Events:
        return tuple(outcome([self.refs[name]], [value]) for value in self.values[name])

    def related(self, term: Measure) -> list[str]:
        """The other variables that some fact mentions together with this term's."""
        own, taken = set(names_in(*term.arguments)), names_in(*term.evidence.given)
        groups = [names_in(*t.arguments, *t.evidence.given) for t in self.stated]
        near = (name for names in groups if own.intersection(names) for name in names)
        return [
            name
            for name in dict.fromkeys(near)
            if name not in own and (name not in taken or len(self.values[name]) > 2)
        ]

    def partitions(self, term: Measure) -> Iterator[Events]:
        own = set(names_in(*term.arguments))
        causes = [t.evidence.given for t in self.stated if own.intersection(names_in(*t.arguments))]
        names = names_in(*(event for given in causes for event in given))
        for events in self.exclusions:
            if set(names).issuperset(names_in(*events)):
                neither = conjunction(*map(opposite, events))
                is_whole = self.solver.probability(neither) == 0
                yield events if is_whole else (*events, neither)
        for name in names:
            cases = tuple(c for c in self.cases_of(name) if self.mask(c, *term.evidence.given))
            if name not in own and 1 < len(cases) <= MOST_TERMS:
                yield cases

    def chains(self, term: Measure) -> Iterator[Events]:
        events = events_of(term)
        yield from permutations(events) if len(events) <= _MOST_PERMUTED else [events]

    def effects(self, term: Measure) -> Events:
        own = set(names_in(*term.arguments))
        stated = [t for t in self.stated if own.intersection(names_in(*t.evidence.given))]
        effects = set(names_in(*(t.arguments[0] for t in stated))) - own
        return tuple(event for event in term.evidence.given if effects.issuperset(names_in(event)))

    def conditions(self, term: Measure) -> Iterator[Events]:
        given = term.evidence.given
        if given:
            yield given
        if 1 < len(given) <= _MOST_PERMUTED:
            yield from ((event,) for event in given)

    def reduced(self, term: Measure) -> Measure:
        given = term.evidence.given
        if term.name == "n":
            return replace(about(term, *given, *events_of(term)), evidence=Evidence())
        if term.name == "P" and given:
            for case, groups in self._groupings((term.arguments[0],), given):
                kept = (*case, *next(group for group in groups if term.arguments[0] in group))
                if len(kept := tuple(event for event in given if event in kept)) < len(given):
                    return replace(term, evidence=Evidence(given=kept))
        return term

    def independent_parts(self, term: Measure) -> list[Events]:
        events = events_of(term)
        for _, groups in self._groupings(events, term.evidence.given):
            parts = [tuple(event for event in group if event in events) for group in groups]
            if len(parts := [part for part in parts if part]) > 1:
                return parts
        return []

    def _groupings(self, events: Events, given: Events) -> Iterator[tuple[Events, list[Events]]]:
        """For each assumption that applies: its case, and the rest in independent groups."""
        for assumed in self.assumptions:
            setting = set(names_in(*assumed.given, *assumed.each))
            case = tuple(e for e in given if setting and setting.issuperset(names_in(e)))
            others = (*events, *(event for event in given if event not in case))
            touched = {event: self._subjects_of(event, assumed.subjects) for event in others}
            if all(touched.values()) and self._is_case_of(assumed, case):
                group_of = linked(touched.values())
                group = {e: group_of[next(iter(subjects))] for e, subjects in touched.items()}
                yield case, grouped(others, group.__getitem__)

    def _is_case_of(self, assumed: Independence, case: Events) -> bool:
        options = [
            (each, opposite(each)) if kind_of(each) == "truth" else self.cases_of(*names_in(each))
            for each in assumed.each
            if kind_of(each) == "truth" or isinstance(each, Ref)
        ]
        return len(options) == len(assumed.each) and any(
            self.mask(*assumed.given, *one) == self.mask(*case) for one in product(*options)
        )

    def _subjects_of(self, event: Expr, subjects: Events) -> frozenset[Hashable]:
        """The subjects of which the event is made; none if it is made of anything else."""
        names = names_in(event)
        if len(names) == 1 and self.refs[names[0]] in subjects:
            return frozenset([self.refs[names[0]]])
        either_way = self._mask(event), self._everything & ~self._mask(event)
        for subject in subjects:
            if kind_of(subject) == "truth" and self._mask(subject) in either_way:
                return frozenset([subject])
        if isinstance(event, Apply) and event.operator in ("and", "or", "not"):
            inner = [self._subjects_of(operand, subjects) for operand in event.operands]
            return frozenset().union(*inner) if all(inner) else frozenset()
        return frozenset()


def _are_causal(equations: Sequence[Equation], stated: Sequence[Measure]) -> bool:
    """Whether the facts only give each variable in terms of its causes, as a story would.

    Then every proof runs forwards, and no rule need be rearranged.
    """
    shapes = {(names_in(*t.arguments), frozenset(names_in(*t.evidence.given))) for t in stated}
    effects = [names for names, _ in shapes]
    order = {name: causes for names, causes in shapes for name in names}
    return (
        len(stated) == len(equations)
        and all(term.name == "P" for term in stated)
        and all(len(names) == 1 for names in effects)
        and len(set(effects)) == len(effects)
        and not any(name in order.get(cause, ()) for name in order for cause in order[name])
    )


def _happens(event: Expr, at: Mapping[str, Value]) -> bool:
    return bool(evaluate(event, look_up=lambda variable: at[variable.name]))


def _cells(values: Mapping[str, Sequence[Value]]) -> dict[str, dict[Value, int]]:
    """For each value of each variable, the mask of the combinations that have it."""
    atoms = math.prod(map(len, values.values()))
    if not values or not 0 < atoms <= limits.FACT_ATOMS:
        raise OutOfReach
    cells, run = {}, 1
    for name, options in values.items():
        period = run * len(options)
        first = ((1 << run) - 1) * (((1 << atoms) - 1) // ((1 << period) - 1))
        cells[name] = {value: first << place * run for place, value in enumerate(options)}
        run = period
    return cells
