"""One query as a graph that holds only the variables, and the repeats, that it needs."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter

from bayeswork.engine.calls import Source
from bayeswork.engine.story.aggregates import Aggregates
from bayeswork.engine.story.chances import Finite
from bayeswork.engine.story.graph import Graph, Term, known
from bayeswork.engine.story.indices import Horizon, check_chain, checked_index, reachable
from bayeswork.engine.story.laws import LawTerms
from bayeswork.engine.story.lumps import apply
from bayeswork.engine.story.plates import Plate
from bayeswork.engine.story.shapes import is_only_matched
from bayeswork.engine.story.stencils import Stencil, Stencils
from bayeswork.engine.story.terms import Indices, Terms
from bayeswork.engine.story.weights import State, normalised, spread_of
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Aggregate, Expr, Ref
from bayeswork.model.laws import FromBase, expressions_in, is_derived, parents_of
from bayeswork.model.problem import Variable
from bayeswork.model.values import Value


@dataclass(frozen=True, slots=True)
class Reused:
    """By a variable's name, what is the same in every query."""

    stencils: dict[str, Stencils] = field(default_factory=dict)
    fixed_laws: dict[str, Term] = field(default_factory=dict)


class Lowering:
    """Hands out a node for each variable that is read, and defines them all in `finish`.

    Later variables are defined first, so a variable's turn comes once all its uses are known.
    """

    def __init__(
        self,
        variables: Mapping[str, Variable],
        seen: Mapping[str, Mapping[int, Value]],
        cut: int,
        reused: Reused | None = None,
        horizon: Horizon | None = None,
        look_ahead: Callable[[], None] | None = None,
    ) -> None:
        self._reused = reused or Reused()
        self.graph = Graph(look_ahead)
        self._horizon = horizon or Horizon()
        self.terms = Terms(self.graph, self)
        self.names: dict[int, str] = {}
        self._slots: dict[tuple[str, int], Term] = {}
        self._variables, self._seen, self._cut = variables, seen, cut
        self._aggregates = Aggregates(self.terms, variables, self.plate, cut, self._horizon)
        self._rank = {name: rank for rank, name in enumerate(variables)}
        self._plates: dict[str, Plate | None] = {}
        self._asked: tuple[Expr, ...] = ()
        self._pending: list[tuple[int, int, str]] = []
        for name, values in seen.items():
            if self.plate(name) is None:
                for index in self._horizon.first_of(sorted(values)):
                    self._slot(name, index)

    def plate(self, name: str) -> Plate | None:
        if name not in self._plates:
            variable = self._variables[name]
            self._plates[name] = None
            if self._is_exchangeable(variable):
                self._plates[name] = Plate(
                    self.graph, variable, self._seen.get(name, {}), partial(self._is_matched, name)
                )
                heapq.heappush(self._pending, (-self._rank[name], 0, name))
        return self._plates[name]

    def _is_matched(self, name: str) -> bool:
        seen = (Ref(other, "number") for other in self._seen if other != name)
        return bool(self._asked) and is_only_matched(name, (*self._asked, *seen), self._variables)

    def _is_exchangeable(self, variable: Variable) -> bool:
        if variable.repeat is None or is_derived(variable.law):
            return False
        index = variable.repeat.index
        if not any(index in self.terms.free_indices(e) for e in expressions_in(variable.law)):
            return True
        if variable.repeat.replacement == "without":
            cause = f"{variable.name} is drawn without replacement, but each from a different urn"
            mend = 'draw them all from one urn, or write "with replacement"'
            raise BayesworkError("model", cause, variable.place, mend)
        return False

    def element(self, ref: Ref, index: int | None) -> Term:
        if index is None:
            return self._slot(ref.name, 0)
        variable, plate = self._variables[ref.name], self.plate(ref.name)
        checked_index(variable, ref, index)
        if index > self._horizon.repeats and variable.is_chain:
            index = self._horizon.first_of(range(index))[-1]
        return plate.element(index) if plate else self._slot(ref.name, index)

    def chosen_element(self, ref: Ref, index: Term) -> Term:
        graph = self.graph
        span, check = reachable(self._variables[ref.name], ref, self._cut)
        at, picked = graph.call(check, index), known(None)
        for each in span:
            is_picked = graph.call(partial(int.__eq__, each), at)
            picked = graph.settle(graph.choose(is_picked, self.element(ref, each), picked))
        return picked

    def aggregate(self, expr: Aggregate, indices: Indices) -> Term:
        return self._aggregates.of(expr, indices)

    def _slot(self, name: str, index: int) -> Term:
        if (name, index) not in self._slots:
            seen = self._seen.get(name, {})
            self._slots[name, index] = slot = (
                known(seen[index]) if index in seen else self.graph.reserve()
            )
            self.names.update(dict.fromkeys(slot.inputs, name))
            heapq.heappush(self._pending, (-self._rank[name], -index, name))
        return self._slots[name, index]

    def law(self, variable: Variable, index: int) -> Term:
        """The variable's chances at one repeat, or its value if it is derived."""
        if fixed := self._reused.fixed_laws.get(variable.name):
            return fixed
        if found := self.stencil(variable, index):
            stencil, repeats = found
            with suppress(BayesworkError):
                return stencil.on(self.graph, list(map(self.element, stencil.refs, repeats)))
        indices = {variable.repeat.index: index} if variable.repeat else {}
        plain = is_derived(variable.law)
        law = LawTerms(self.terms, variable.name, indices, plain).of(variable.law)
        if not (variable.repeat or law.inputs or parents_of(variable.law)):
            self._reused.fixed_laws[variable.name] = law
        return law

    def stencil(self, variable: Variable, index: int) -> tuple[Stencil, list[int | None]] | None:
        if variable.repeat is None or self.plate(variable.name):
            return None
        stencils = self._reused.stencils
        if variable.name not in stencils:
            stencils[variable.name] = Stencils(variable)
        return stencils[variable.name].at(index)

    def query(
        self, weights: Sequence[Expr], subjects: Sequence[Expr], source: Source | None
    ) -> tuple[list[int], list[int]]:
        """Build the whole graph, and give the nodes of the weights and of the subjects."""
        graph, self._asked = self.graph, (*weights, *subjects)
        terms = (self.terms.of(weight, {}) for weight in weights)
        weighing = [graph.add("weigh", graph.settle(t) if t.sides else t).node for t in terms]
        outputs = [graph.add("derive", self.terms.of(subject, {})).node for subject in subjects]
        self.finish(source)
        return weighing, outputs

    def finish(self, source: Source | None) -> None:
        from_base: list[str] = []
        while self._pending:
            _, index, name = heapq.heappop(self._pending)
            variable = self._variables[name]
            if plate := self._plates.get(name):
                plate.build(self.law(variable, 0))
            elif isinstance(variable.law, FromBase):
                from_base.append(name)
            else:
                self._define(variable, -index)
        if from_base:
            assert source is not None
            self._draw_base(source, from_base[::-1])

    def _define(self, variable: Variable, index: int) -> None:
        if index > limits.CHAIN_REPEATS and variable.is_chain:
            assert variable.repeat is not None
            check_chain(index - variable.repeat.first, variable.place)
        graph, slot, law = self.graph, self._slots[variable.name, index], self.law(variable, index)
        derived = is_derived(variable.law)
        if not slot.inputs:
            weigh = _agreement if derived else _chance
            graph.add("weigh", graph.call(weigh, law, slot), index)
        elif derived and law.is_node and variable.repeat is None:
            # Only another name for a node, so no more is asked of that than of this.
            alias = Term(law.inputs, law.formula, graph.breaks.get(slot.node))
            graph.define(slot, "derive", alias)
        else:
            graph.define(slot, "derive" if derived else "draw", law, index)

    def _draw_base(self, source: Source, names: list[str]) -> None:
        graph = self.graph
        findings = {name: self._seen[name][0] for name in names if name in self._seen}
        unseen = [name for name in names if name not in findings]
        joint = source.joint(unseen, findings)
        if findings:
            graph.add("weigh", known(joint.evidence))
        row = graph.add("draw", known(Finite(normalised(spread_of(joint.weights)))))
        for column, name in enumerate(unseen):
            graph.define(self._slots[name, 0], "derive", graph.call(itemgetter(column), row))


def _agreement(value: State, seen: Value) -> State:
    return apply("=", (value, seen))


def _chance(chances: State, seen: Value) -> State:
    return chances.chance(seen)
