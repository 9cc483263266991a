"""A problem made ready to play, and one chunk of its plays."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np

from bayeswork.model.bases import Cases
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Constant, Expr, evaluate
from bayeswork.model.laws import FromBase, parents_of
from bayeswork.model.network import Network
from bayeswork.model.numbers import Number, ratio, to_float
from bayeswork.model.problem import Problem, Variable
from bayeswork.model.values import Value
from bayeswork.simulate.columns import Column, Floats, Ints, of_values, unplayable
from bayeswork.simulate.draws import Draw, Weights
from bayeswork.simulate.laws import from_law, passed
from bayeswork.simulate.scopes import Scope

# A variable, with an index if it is repeated.
Slot: TypeAlias = tuple[str, int | None]


class Game:
    """A problem whose base, if it has one, is a table of cases or a network.

    `answer` gives a measure that a law or an event uses as a number, such as `p = P(A | B)`.
    """

    def __init__(self, problem: Problem, answer: Callable[[Expr], Number]) -> None:
        self.problem = problem
        self.answer = answer
        self._constants: dict[str, Value] = {}
        self._parents: dict[str, tuple[str, ...]] = {}
        self._columns: dict[str, Column] = {}
        nodes = problem.base.nodes if isinstance(problem.base, Network) else ()
        self.nodes = {node.name: node for node in nodes}

    def value(self, expr: Expr) -> Value:
        """The value of an expression that involves no chance."""
        if not isinstance(expr, Constant):
            return evaluate(expr, look_up=self.answer)
        if expr.name not in self._constants:
            self._constants[expr.name] = self.value(expr.definition)
        return self._constants[expr.name]

    def parents(self, name: str) -> tuple[str, ...]:
        if name in self.nodes:
            return self.nodes[name].parents
        if name not in self._parents:
            self._parents[name] = parents_of(self.problem.variables[name].law)
        return self._parents[name]

    def ancestry(self, names: Iterable[str], done: Callable[[str], bool]) -> list[str]:
        """These variables and all that they depend on, parents first, short of those `done`."""
        order, met = [], set()
        pending = [(name, False) for name in names]
        while pending:
            name, is_ready = pending.pop()
            if is_ready:
                order.append(name)
            elif name not in met and not done(name):
                met.add(name)
                pending += [(name, True), *((parent, False) for parent in self.parents(name))]
        return order

    @property
    def cases(self) -> Cases:
        if not isinstance(self.problem.base, Cases):
            raise unplayable("the facts do not fix one joint distribution to draw from")
        return self.problem.base

    @cached_property
    def case_ends(self) -> Floats:
        """Where each case's share of the unit interval ends, but for the last."""
        total = sum(count for _, count in self.cases.rows)
        shares = [to_float(ratio(count, total)) for _, count in self.cases.rows]
        return np.cumsum(shares[:-1])

    def case_column(self, name: str) -> Column:
        if name not in self._columns:
            at, rows = self.cases.columns.index(name), self.cases.rows
            self._columns[name] = of_values((row[at] for row, _ in rows), np.arange(len(rows)))
        return self._columns[name]


class Chunk:
    """Some plays of a game, in which `seen` is held fixed. A draw is made when first needed."""

    def __init__(
        self, game: Game, size: int, random: np.random.Generator, seen: Mapping[Slot, Number]
    ) -> None:
        self.game = game
        self.size = size
        self.seen = seen
        self.weights = Weights(np.zeros(size), np.zeros(size, dtype=np.intp))
        self.draws: dict[Slot, Column] = {}
        self._rows = np.arange(size)
        self._random = random
        self._ranks: dict[str, list[Floats]] = {}
        self._reached: dict[str, int] = {}

    @property
    def scope(self) -> Scope:
        # Made anew each time: kept, it would tie the chunk's memory up in a cycle.
        return Scope(self.drawn, self.game.value, self._rows)

    def drawn(self, name: str, index: int | None) -> Column:
        """A variable or repeat in every play. Loops draw what it follows, so chains can be long."""
        if (name, index) in self.draws:
            return self.draws[name, index]
        variables = self.game.problem.variables
        if index is not None:
            self._draw_repeat(variables[name], index)
            return self.draws[name, index]

        def is_done(other: str) -> bool:
            return (other, None) in self.draws or variables[other].repeat is not None

        for earlier in self.game.ancestry([name], is_done):
            if not is_done(earlier):
                self._draw(variables[earlier], None, self.scope)
        return self.draws[name, None]

    def _draw_repeat(self, variable: Variable, index: int) -> None:
        name, repeat = variable.name, variable.repeat
        assert repeat is not None
        if index < repeat.first or (repeat.last is not None and index > repeat.last):
            raise BayesworkError("name", f"there is no {name}[{index}]")
        without = repeat.replacement == "without"
        in_order = without or name in self.game.parents(name)
        for at in range(self._reached.get(name, repeat.first) if in_order else index, index + 1):
            if without:
                self._ranks.setdefault(name, []).append(np.full(self.size, np.inf))
            self._draw(variable, at, self.scope.at(repeat.index, at))
            self._reached[name] = at + 1

    def _draw(self, variable: Variable, index: int | None, scope: Scope) -> None:
        name = variable.name
        if isinstance(variable.law, FromBase):
            self.draws[name, None] = self._from_base(variable)
            return
        together = (name, *self.game.parents(name))
        seen = {other: self.seen[other, index] for other in together if (other, index) in self.seen}
        draw = Draw(name, self._random, seen, self.weights, self._ranks.get(name, ()))
        self.draws[name, index] = from_law(variable.law, scope, draw)
        self.draws.update(((other, index), column) for other, column in draw.partners.items())

    def _from_base(self, variable: Variable) -> Column:
        node = self.game.nodes.get(variable.name)
        if node is None:
            return self.game.case_column(variable.name).take(self._cases)
        parents = tuple(self.draws[parent, None].codes for parent in node.parents)
        ends = np.moveaxis(np.cumsum(node.table, axis=-1), -1, 0)
        ball = self._random.random(self.size) * ends[-1][parents]
        return Column(variable.values, passed(ball, (end[parents] for end in ends[:-1])))

    @cached_property
    def _cases(self) -> Ints:
        return np.searchsorted(self.game.case_ends, self._random.random(self.size), side="right")
