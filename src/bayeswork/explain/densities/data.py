"""Which draws the data bear on, and so which are the unknowns of Bayes' rule."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property

from bayeswork.answers.reach import reached
from bayeswork.engine.continuous.leaders import Leaders
from bayeswork.engine.story.findings import findings_in
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.terms import outcome
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Evidence,
    Expr,
    Literal,
    Ref,
    is_constant,
    kind_of,
    number,
    parts,
    walk,
    with_index,
)
from bayeswork.model.laws import expressions_in, is_continuous, is_derived, parents_of
from bayeswork.model.numbers import Number
from bayeswork.model.problem import Variable, ancestry

# A variable and its repeat, which is 0 if it has no repeats and None if it may be any.
Draw = tuple[str, Number | None]

_MOST_SPELT_OUT = 1_000


class Data:
    """Evidence as the values of drawn variables that were `seen`, and other `events`.

    A censored variable, or one inside an exact reading such as `mean(x) = 1`, is `hidden`: it is
    no unknown, and the likelihood holds the chance or the density of what was learnt of it.
    """

    def __init__(self, sheet: Sheet, evidence: Evidence) -> None:
        self._variables = sheet.problem.variables
        self._solver, self._evidence = sheet.solver, sheet.solver.closed_evidence(evidence)
        findings = findings_in(self._evidence, self._variables)
        self.drawn = [v for v in reached(sheet.problem, *evidence.weights) if not is_derived(v.law)]
        self.seen = {n: at for n, at in findings.seen.items() if self._variables[n] in self.drawn}
        derived = (
            outcome([Ref(name, v.kind, Literal(at) if v.repeat else None)], [value])
            for name, values in findings.seen.items()
            if is_derived((v := self._variables[name]).law)
            for at, value in values.items()
        )
        self.events = {event: self.draws_in([event]) for event in (*derived, *findings.weights)}

    def draws_in(
        self, exprs: Iterable[Expr], past: Callable[[Draw], bool] = lambda _: False
    ) -> set[Draw]:
        """The draws that these read, by way of derived variables and of the draws to go `past`."""
        found: set[Draw] = set()
        pending = list(exprs)
        while pending:
            expr = pending.pop()
            if isinstance(expr, Aggregate) and (span := _span(expr)):
                pending += (with_index(expr.body, expr.index, Literal(at)) for at in span)
            elif not isinstance(expr, Constant):
                pending += parts(expr)
            if isinstance(expr, Ref) and (draw := (expr.name, _place(expr.index))) not in found:
                variable, at = self._variables[expr.name], draw[1]
                if not variable.repeat or at is None or at >= variable.repeat.first:
                    found.add(draw)
                    if is_derived(variable.law) or past(draw):
                        pending += _inputs(variable, at)
        return {draw for draw in found if not is_derived(self._variables[draw[0]].law)}

    def is_all_seen(self, name: str) -> bool:
        repeat, count = self._variables[name].repeat, len(self.seen.get(name, ()))
        return count > 0 and (not repeat or repeat.last == repeat.first + count - 1)

    def _unseen(self, draws: Iterable[Draw]) -> set[str]:
        return {n for n, at in draws if not (at in self.seen.get(n, ()) or self.is_all_seen(n))}

    def _meets_seen(self, draw: Draw) -> bool:
        return draw[0] in self.seen and draw[1] in (None, *self.seen[draw[0]])

    @cached_property
    def _order(self) -> int:
        """How many densities the evidence holds, besides those of the values seen."""
        return self._solver.continuous.known(self._evidence).weight[0]

    @cached_property
    def readings(self) -> dict[Expr, set[str]]:
        """The events that may be exact readings, each with the continuous variables inside it."""
        found = {
            event: {n for n in self._unseen(draws) if is_continuous(self._variables[n].law)}
            for event, draws in self.events.items()
            if any(isinstance(part, Apply) and part.operator == "=" for part in walk(event))
        }
        return {event: names for event, names in found.items() if names and self._order}

    def is_tied(self, variables: Iterable[Variable]) -> bool:
        """Whether an exact reading may leave these with no joint density."""
        return any(v.name in names for v in variables for names in self.readings.values())

    @cached_property
    def _parents(self) -> set[str]:
        """The drawn variables on which another draw behind the evidence depends."""
        return {
            name
            for child in self.drawn
            for name, _ in self.draws_in(expressions_in(child.law))
            if name != child.name or child.is_chain
        }

    @cached_property
    def hidden(self) -> set[str]:
        found = set[str]().union(*self.readings.values())
        for event, draws in self.events.items():
            names = self._unseen(draws)
            found |= names & self.seen.keys()
            if len(names) == 1 and kind_of(event) == "truth":
                leaves = names - self._parents
                found |= {n for n in leaves if set(parents_of(self._variables[n].law)) - {n}}
        gappy = {name for name in self._parents & self.seen.keys() if not self.is_all_seen(name)}
        for child in self.drawn:
            if gappy & ancestry(self._variables, parents_of(child.law)):
                inputs = (e for at in self.seen.get(child.name, [None]) for e in _inputs(child, at))
                found |= gappy & self._unseen(self.draws_in(inputs))
        return found

    @cached_property
    def unknowns(self) -> list[Variable]:
        unseen = (variable for variable in self.drawn if variable.name not in self.seen)
        return [v for v in unseen if not self.hidden & ancestry(self._variables, [v.name])]

    @cached_property
    def has_factors(self) -> bool:
        """Whether the likelihood is a product over the values seen and the `groups` of events."""
        are_readings = len(self.readings) <= self._order and all(
            isinstance(event, Apply) and event.operator == "=" for event in self.readings
        )
        is_entangled = any(
            kind_of(event) != "truth" or any(map(self._meets_seen, draws))
            for event, draws in self.events.items()
            if self.hidden & self._unseen(draws)
        )
        return are_readings and not is_entangled and not self.hidden & self._parents

    def groups(self) -> list[tuple[list[Expr], list[str]]]:
        """Events that share hidden draws, and the names that they are given. Others stand alone."""
        leaders = Leaders[Draw | Expr]()
        whole = {name for draws in self.events.values() for name, at in draws if at is None}
        for event, draws in self.events.items():
            shared = ((n, None if n in whole else at) for n, at in draws if n in self.hidden)
            leaders.join([event, *shared])
        found: dict[Draw | Expr, list[Expr]] = {}
        for event in self.events:
            found.setdefault(leaders.of(event), []).append(event)
        return [(events, self._given(events)) for events in found.values()]

    def _given(self, events: list[Expr]) -> list[str]:
        names = {name for event in events for name, _ in self.events[event]}
        names.update(*(parents_of(self._variables[name].law) for name in names & self.hidden))
        return [name for name in self._variables if name in names - self.hidden]

    def bears_on(self, subject: Expr, given: Collection[Variable]) -> bool:
        """Whether the data may say more of a subject than the values of these variables do."""
        names, behind = {v.name for v in given}, {v.name for v in self.drawn}
        read = set[Draw]().union(*self.events.values())

        def is_touched(draw: Draw) -> bool:
            name, at = draw
            if name not in self.hidden:
                return self._meets_seen(draw) if name in self.seen else name in behind
            is_read = at is None or draw in read or (name, None) in read
            return is_read or self._meets_seen(draw) or not self.has_factors

        draws = self.draws_in([subject], lambda draw: draw[0] not in names and not is_touched(draw))
        return any(is_touched(draw) for draw in draws if draw[0] not in names)


def _place(index: Expr | None) -> Number | None:
    with suppress(BayesworkError):
        return 0 if index is None else number(index) if is_constant(index) else None
    return None


def _span(aggregate: Aggregate) -> range | None:
    first, last = _place(aggregate.first), _place(aggregate.last)
    if isinstance(first, int) and isinstance(last, int) and last - first < _MOST_SPELT_OUT:
        return range(first, last + 1)
    return None


def _inputs(variable: Variable, at: Number | None) -> Iterable[Expr]:
    """The expressions in a variable's law, at one of its repeats."""
    if variable.repeat is None or at is None:
        return expressions_in(variable.law)
    index = variable.repeat.index
    return (with_index(expr, index, Literal(at)) for expr in expressions_in(variable.law))
