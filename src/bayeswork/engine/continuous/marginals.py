"""The posterior of one quantity, as a formula in its value."""

from dataclasses import replace
from functools import cached_property

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.beliefs import Belief
from bayeswork.engine.continuous.cases import Case, is_stepped
from bayeswork.engine.continuous.constants import relative_error
from bayeswork.engine.continuous.curves import Curve
from bayeswork.engine.continuous.integration import logarithm, number_of
from bayeswork.engine.continuous.naming import named
from bayeswork.engine.continuous.points import UnsolvedError, ways_of
from bayeswork.engine.continuous.solving import line
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    ONE,
    ZERO,
    Rational,
    Term,
    continuous,
    holding,
    is_call,
)
from bayeswork.model.laws import Law
from bayeswork.model.numbers import Exact, Number


class Marginal:
    def __init__(self, belief: Belief) -> None:
        self.belief, (self.term,) = belief, belief.terms
        self.parameter = continuous("its value", *span(self.term))

    @property
    def is_continuous(self) -> bool:
        """Whether some of its values come with a density."""
        return not is_stepped(self.term) and self._stepped_mass != 1 and not self.values

    def over_evidence(self, weight: Case) -> Term:
        return replace(weight, log=weight.log - logarithm(self.belief.evidence)).integrand

    @property
    def error(self) -> float:
        """The relative error of the evidence."""
        return relative_error(number_of(self.belief.evidence.factor))

    @cached_property
    def density(self) -> Case:
        """The density at `parameter`, of all but the point masses."""
        weight = self.belief.weight(ONE, self.term - self.parameter)
        return Case(weight.log - logarithm(self.belief.evidence), weight.factor, weight.tests)

    @cached_property
    def point_mass(self) -> Number:
        """The probability of all the values that have one of their own."""
        if not self._pins:
            return self._stepped_mass
        if not self.density.changed(dict.fromkeys(self._pins, ZERO)):
            return 1
        points = (fn.equal(self.term, point) for point in self._roots if not point.unknowns)
        return self.belief.mean(fn.either(*self._stepped_ways(), *points))

    @cached_property
    def points(self) -> list[Term]:
        """All its values in order, if exact readings leave it only a few, as x² = 2 does."""
        if not self._pins or self._stepped_mass or any(root.unknowns for root in self._roots):
            return []
        return sorted(set(self._roots), key=number_of) if self.point_mass == 1 else []

    @property
    def values(self) -> list[Exact]:
        """The same, if all are fractions, which a table can list."""
        found = [point.value for point in self.points if isinstance(point, Rational)]
        return found if len(found) == len(self.points) else []

    @cached_property
    def _pins(self) -> list[Term]:
        """The equations by which exact readings fix its value."""
        if not self.belief.order or is_stepped(self.term):
            return []
        try:
            parts = holding(self.parameter, *self.density.terms)
        except UnsolvedError:
            return []
        return [part for part in parts if is_call(part, "zero")]

    @property
    def _roots(self) -> list[Term]:
        lines = (line(pin.args[0], self.parameter) for pin in self._pins)
        return [-each[1] / each[0] if each else self.parameter for each in lines]

    @cached_property
    def _stepped_mass(self) -> Number:
        ways = self._stepped_ways()
        return self.belief.mean(fn.either(*ways)) if ways else 0

    def _stepped_ways(self) -> list[Term]:
        level = continuous("any value")
        return [
            fn.both(*(event for event in way.events if level not in event.unknowns))
            for way in ways_of(self.term - level, self.belief.joint.case.unknowns)
            if not way.zeros
        ]

    @cached_property
    def has_curve(self) -> bool:
        """Whether it has a density and nothing else, and that can be worked out."""
        try:
            return not self.point_mass and bool(self.density)
        except UnsolvedError:
            return False

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.density.integrand, self.parameter)

    @cached_property
    def sketch(self) -> Curve:
        """The curve, just well enough to draw it."""
        return Curve(self.density.integrand, self.parameter, roughly=True)

    @cached_property
    def law(self) -> Law | None:
        """Its distribution by name, if it has one."""
        return named(self.density, self.parameter) if self.has_curve else None
