"""Every way to weigh the atoms that meets some linear conditions.

Weights are not scaled to sum to 1, so the set is a cone and each measure is a ratio of two forms.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal

from bayeswork.engine.facts.simplex import (
    CONSTANT,
    Form,
    Row,
    Tableau,
    excess,
    mix,
    value_at,
    whole_row,
)
from bayeswork.model import limits
from bayeswork.model.numbers import INFINITY, Exact, Number


@dataclass(frozen=True, slots=True)
class Condition:
    """A form compared with 0."""

    form: Form
    comparison: Literal["=", ">=", ">"] = "="


@dataclass(frozen=True, slots=True)
class Extreme:
    """A value, and the conditions under which a quantity takes it."""

    value: Number
    conditions: tuple[Condition, ...] = ()


class Cone:
    """The solutions of `equations` with no negative part, and weight in each set of `needed`.

    Columns that must be 0 are found and dropped. What is left has a point `inside` with no zero,
    so a form vanishes on the whole cone just when the equations say that it does.
    """

    def __init__(
        self,
        width: int,
        live: Iterable[int],
        equations: Iterable[Form] = (),
        needed: Iterable[frozenset[int]] = (),
    ) -> None:
        self.needed = frozenset(needed)
        self._width = width
        self.live = set(live)
        stated = list(equations)
        for equation in stated:
            if len({part > 0 for part in equation.values()}) == 1:
                self.live -= equation.keys()
        rows = [self._on_live(equation) for equation in stated]
        while True:
            # Asking every column to be at least 1 asks, in a cone, only that each be positive.
            # This search comes first and foretells the cost of later ones, so it gets fewer steps.
            shifted = Tableau(
                ({**row, CONSTANT: sum(row.values())} for row in rows), limits.FITTING_STEPS
            )
            vanishing = shifted.make_feasible()
            self.live -= set(vanishing or ())
            rows = [self._on_live(row) for row in shifted.rows.values()]
            if vanishing is None:
                break
        self._equations = Tableau(rows)
        self.inside = whole_row(mix((1, dict.fromkeys(self.live, 1)), (1, shifted.vertex)))
        # Made on first use, and shared with the copies that differ only in `needed`.
        self._section = cache(self._cut)

    def _on_live(self, form: Form) -> Form:
        return {column: part for column, part in form.items() if column in self.live}

    @property
    def possible(self) -> bool:
        return all(not columns.isdisjoint(self.live) for columns in self.needed)

    def meeting(self, conditions: Iterable[Condition], *, in_the_limit: bool = False) -> "Cone":
        """The part that meets more conditions. `in_the_limit`, earlier `>` ones become `>=`."""
        width = self._width
        equations: list[Form] = []
        needed = set() if in_the_limit else set(self.needed)
        for condition in conditions:
            form = self._on_live(condition.form)
            if condition.comparison == "=":
                equations.append(form)
                continue
            if any(part < 0 for part in form.values()):
                slack, width = width, width + 1
                equations.append({**form, slack: -1})
                form = {slack: 1}
            if condition.comparison == ">":
                needed.add(frozenset(form))
        if not equations:
            same = copy(self)
            same.needed = frozenset(needed)
            return same
        live = (*self.live, *range(self._width, width))
        return Cone(width, live, (*self._equations.rows.values(), *equations), needed)

    def allows(self, *conditions: Condition) -> bool:
        return self.meeting(conditions).possible

    def keeps_positive(self, form: Form) -> bool:
        return not self.allows(Condition(mix((-1, form)), ">="))

    def can_be_negative(self, form: Form) -> bool:
        return any(part < 0 for part in form.values()) and self.allows(
            Condition(mix((-1, form)), ">")
        )

    def reduced(self, form: Form) -> tuple[Fraction, Row]:
        """A multiple of a row that is the same for all forms that are proportional on the cone."""
        scale, row = self._equations.reduced(self._on_live(form))
        if row and (value_at(row, self.inside) or row[min(row)]) < 0:
            return -scale, {column: -entry for column, entry in row.items()}
        return scale, row

    def fixed_ratio(self, top: Form, bottom: Form) -> Exact | None:
        """The one value of `top / bottom`, if it has just one."""
        (above, top_row), (below, bottom_row) = self.reduced(top), self.reduced(bottom)
        if not top_row:
            return 0
        return above / below if top_row == bottom_row else None

    def _cut(self) -> Tableau:
        """The cone cut where its columns sum to 1, which is bounded."""
        cut = {**dict.fromkeys(self.live, 1), CONSTANT: -1}
        section = Tableau((*self._equations.rows.values(), cut))
        section.make_feasible()
        return section

    def best_vertex(self, form: Form) -> Form:
        self._section().maximise(self._on_live(form))
        return self._section().vertex

    def highest(self, top: Form, bottom: Form) -> tuple[Extreme, Form]:
        """The least upper bound of `top / bottom` and a vertex there. `bottom` is never negative.

        This is Dinkelbach's method: while some vertex beats the present ratio, move to it.
        """
        vertex = self.best_vertex(bottom)
        while below := value_at(bottom, vertex):
            best = Fraction(value_at(top, vertex), below)
            gain = self._on_live(excess(top, bottom, best))
            loss = self._section().maximise(gain)
            if CONSTANT not in loss:
                unused = Condition(dict.fromkeys(loss, 1))
                return Extreme(best, (unused, Condition(bottom, ">"))), vertex
            vertex = self._section().vertex
        return Extreme(INFINITY, (Condition(bottom), Condition(top, ">"))), vertex

    def ends(self, top: Form, bottom: Form) -> tuple[Extreme, Extreme]:
        """The tightest bounds on `top / bottom`, low and high."""
        low, _ = self.highest(mix((-1, top)), bottom)
        high, _ = self.highest(top, bottom)
        return Extreme(-low.value, low.conditions), high

    def simple_point(self, wanted: Sequence[Form] = ()) -> Form:
        """A point that uses few columns, with each form of `wanted` positive if it can be."""
        point: Form = {}
        for form in (
            *wanted,
            *(dict.fromkeys(part, 1) for part in sorted(self.needed, key=sorted)),
        ):
            if not value_at(form, point):
                point = mix((1, point), (1, self.best_vertex(form)))
        return point
