"""The part of a story that no continuous unknown affects, which the story engine sums."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from bayeswork.engine.calls import Engine
from bayeswork.engine.continuous.cases import NOTHING, Case, case_of
from bayeswork.engine.continuous.functions import LOG_ZERO, log, lookup
from bayeswork.engine.continuous.leaders import Leaders
from bayeswork.engine.continuous.terms import Term, Unknown, as_term, one_of
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Evidence,
    Expr,
    Literal,
    Ref,
    kind_of,
    names_in,
    place_of,
    walk,
)
from bayeswork.model.laws import (
    FromBase,
    expressions_in,
    is_continuous,
    is_endless,
    parents_of,
)
from bayeswork.model.numbers import Exact, Number, Real, ratio
from bayeswork.model.operations import as_number
from bayeswork.model.problem import Variable
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value


class DiscretePart:
    """Holds every variable but those in `beyond`, and numbers the labels.

    Endless counts lie beyond it, as only the posterior says where to cut them, and so do repeats
    that others read one by one, whose joint table would be huge.
    """

    def __init__(self, variables: Mapping[str, Variable], story: Engine) -> None:
        self._story = story
        self._codes: dict[str, int] = {}
        self._values: dict[Expr, list[Exact]] = {}
        self.parents = {name: parents_of(v.law) for name, v in variables.items()}
        self.beyond = self._with_descendants({n for n, v in variables.items() if _is_beyond(v)})
        for name in reversed(list(variables)):
            if name in self.beyond and variables[name].repeat:
                read = (variables[each] for each in _read_one_by_one(variables[name]))
                self.beyond.update(v.name for v in read if not is_without_replacement(v))
        self.beyond = self._with_descendants(self.beyond)
        base = [name for name, v in variables.items() if isinstance(v.law, FromBase)]
        self._kin = [base, *([n, *self.parents[n]] for n in variables if n not in self.beyond)]

    def _with_descendants(self, names: set[str]) -> set[str]:
        for name, parents in self.parents.items():
            if names.intersection(parents):
                names.add(name)
        return names

    def holds(self, expr: Expr) -> bool:
        names = names_in(expr)
        return bool(names) and self.beyond.isdisjoint(names)

    def coded(self, value: Value) -> Number:
        if isinstance(value, str):
            return self._codes.setdefault(value, len(self._codes))
        return as_number(value)

    def decoded(self, code: Exact, subject: Expr) -> Value:
        kind = kind_of(subject)
        if kind == "label":
            return list(self._codes)[int(code)]
        return bool(code) if kind == "truth" else code

    def unknown(self, expr: Expr) -> Unknown:
        if expr not in self._values:
            rows = self._story.split([expr], NO_EVIDENCE).weights
            self._values[expr] = [self._exactly(value, expr) for (value,) in rows]
        return one_of(spell(expr), self._values[expr])

    def _exactly(self, value: Value, expr: Expr) -> Exact:
        code = self.coded(value)
        if isinstance(code, Real) or (isinstance(value, str) and kind_of(expr) == "number"):
            cause = f"{spell(expr)} can be blank or irrational, and a continuous problem uses it"
            raise BayesworkError("unsupported", cause, place_of(expr), "give it rational values")
        return code

    def joint(self, inputs: Sequence[Expr], weights: Sequence[Expr]) -> Case:
        """The chances of some expressions together with some evidence, a table for each kin."""
        family_of = _families([*self._kin, *map(names_in, (*inputs, *weights))])
        tables: dict[str, tuple[list[Expr], list[Expr]]] = defaultdict(lambda: ([], []))
        for side, exprs in enumerate((inputs, weights)):
            for expr in exprs:
                tables[family_of[names_in(expr)[0]]][side].append(expr)
        return Case().times(*(self._table(*table) for table in tables.values()))

    def _table(self, inputs: list[Expr], weights: list[Expr]) -> Case:
        split = self._story.split(inputs, Evidence(given=tuple(weights)))
        rows = [
            (tuple(map(self._exactly, row, inputs)), ratio(weight, split.scale))
            for row, weight in split.weights.items()
        ]
        unknowns = list(map(self.unknown, inputs))
        rows.sort(key=lambda row: row[0])
        return case_of(_looked_up(unknowns, rows), unknowns=unknowns) if rows else NOTHING


def _looked_up(unknowns: list[Unknown], rows: list[tuple[tuple[Exact, ...], Number]]) -> Term:
    if not unknowns:
        return log(as_term(rows[0][1]))
    items = {
        key: _looked_up(unknowns[1:], [(values[1:], chance) for values, chance in group])
        for key, group in groupby(rows, key=lambda row: row[0][0])
    }
    return lookup(unknowns[0], items, LOG_ZERO)


def is_without_replacement(variable: Variable) -> bool:
    return variable.repeat is not None and variable.repeat.replacement == "without"


def _is_beyond(variable: Variable) -> bool:
    return is_continuous(variable.law) or is_endless(variable.law)


def _read_one_by_one(variable: Variable) -> set[str]:
    refs = (part for part in walk(*expressions_in(variable.law)) if isinstance(part, Ref))
    return {ref.name for ref in refs if ref.index and not isinstance(ref.index, Literal)}


def _families(groups: Sequence[Sequence[str]]) -> dict[str, str]:
    """One name for all that are linked by being in a group together."""
    leaders = Leaders[str]()
    for group in groups:
        leaders.join(group)
    return {name: leaders.of(name) for group in groups for name in group}
