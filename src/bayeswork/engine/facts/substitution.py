"""Nonlinear facts that come to an equation in one unknown.

As in a textbook, one measure is called x, and whatever the facts then fix is written in terms of
x, until something has been written in two ways. Every step follows from the facts, so x can only
be a root of that equation.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import TypeAlias

from bayeswork.engine.facts.algebra import NonlinearError, compared, sides
from bayeswork.engine.facts.atoms import Atoms
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.curves import curve_of, level, of_low_degree
from bayeswork.engine.facts.independence import Clause, cells
from bayeswork.engine.facts.simplex import FIRST_TAG, Form, Tableau, excess, mix, whole_row
from bayeswork.engine.polynomials import Curve, Polynomial, common_factor, roots
from bayeswork.model.bases import Relation
from bayeswork.model.expressions import Expr, Measure, measures_in
from bayeswork.model.numbers import Number, Real, inexact, simplest

Rule: TypeAlias = Relation | Clause


@dataclass(frozen=True, slots=True)
class Root:
    """A value of `unknown` that makes `equation` 0, and the conditions that follow from it.

    An irrational value is rounded, and so meets the rules only nearly. Its conditions then stand
    in for the rules that it has `used`.
    """

    unknown: Measure
    equation: Polynomial
    value: Number
    curve_of: Callable[[Measure], Curve | None]
    conditions: tuple[Condition, ...]
    used: tuple[Rule, ...] = ()


def unknowns_in(rules: Sequence[Rule]) -> Iterator[Measure]:
    """The measures that are worth calling x."""
    for rule in rules:
        if isinstance(rule, Relation):
            yield from measures_in(*compared(rule))
        else:
            for subject in rule.subjects:
                yield Measure("P", cells(rule.atoms, subject)[0], rule.context)


class Substitution:
    """Forms as curves in x, on the scale where the form below x's line is 1.

    Raises `NonlinearError` if x does not lead to an equation.
    """

    def __init__(self, atoms: Atoms, cone: Cone, unknown: Measure, rules: Sequence[Rule]) -> None:
        self._atoms, self._cone, self._unknown = atoms, cone, unknown
        self._top, self._bottom = sides(atoms, unknown)
        if cone.fixed_ratio(self._top, self._bottom) is not None:
            raise NonlinearError
        if not cone.keeps_positive(self._bottom):
            raise NonlinearError
        # Each known form has a tag here, so a sum of known forms reduces to a sum of tags.
        self._tagged = Tableau()
        self._known: list[tuple[Form, Curve]] = []
        self._equation: Polynomial = ()
        self._learn(self._bottom, level(1))
        self._learn(self._top, Curve.line(0, 1))
        self._used: list[Rule] = []
        known = 0
        while known < len(self._known):
            known = len(self._known)
            for rule in rules:
                if rule not in self._used:
                    with suppress(NonlinearError, ZeroDivisionError):
                        self._use(rule)
                        self._used.append(rule)
        if not self._equation:
            raise NonlinearError

    def roots(self) -> Iterator[Root]:
        *lower, leading = self._equation
        reach = 2 + math.ceil(max((abs(Fraction(part, leading)) for part in lower), default=0))
        first, last = (-1, 2) if self._unknown.name == "P" else (-reach, reach)
        row = whole_row(dict(enumerate(part * leading for part in self._equation)))
        equation = tuple(row.get(degree, 0) for degree in range(len(self._equation)))
        for x, is_exact in roots(equation, first, last):
            if is_exact:
                held = Condition(excess(self._top, self._bottom, x))
                yield Root(self._unknown, equation, simplest(x), self._if_known, (held,))
            else:
                pinned, used = tuple(self._pinned(inexact(x))), tuple(self._used)
                yield Root(self._unknown, equation, inexact(x), self._if_known, pinned, used)

    def _pinned(self, x: Real) -> Iterator[Condition]:
        """Each known form at one rounding of x, so that all that holds for any x holds exactly."""
        for form, curve in self._known:
            if not isinstance(value := curve.at(Fraction(x.value)), Real):
                yield Condition(excess(form, self._bottom, value))

    def _curve(self, form: Form) -> Curve:
        tags = mix(self._tagged.reduced(mix(self._cone.reduced(form))))
        if any(tag > FIRST_TAG for tag in tags):
            raise NonlinearError
        terms = (level(part) * self._known[FIRST_TAG - tag][1] for tag, part in tags.items())
        return reduce(Curve.__add__, terms, level(0))

    def _learn(self, form: Form, curve: Curve) -> None:
        try:
            self._equate(self._curve(form), curve)
        except NonlinearError:
            self._tagged.add({**mix(self._cone.reduced(form)), FIRST_TAG - len(self._known): -1})
            self._known.append((form, curve))

    def _equate(self, left: Curve, right: Curve) -> None:
        self._equation = common_factor(self._equation, (left - right).top)

    def _measured(self, measure: Measure) -> Curve:
        """The curve of a measure whose condition is known to be possible."""
        top, bottom = sides(self._atoms, measure)
        fixed = self._cone.fixed_ratio(top, bottom)
        return self._curve(top) / self._curve(bottom) if fixed is None else level(fixed)

    def _if_known(self, measure: Measure) -> Curve | None:
        with suppress(NonlinearError, ZeroDivisionError):
            return self._measured(measure)
        return None

    def _use(self, rule: Rule) -> None:
        """Learn all that a rule says, or raise `NonlinearError` after as much as can be learnt."""
        if isinstance(rule, Clause):
            return self._use_independence(rule)
        if rule.comparison != "=":
            raise NonlinearError
        left, right = compared(rule)
        for side, other in ((left, right), (right, left)):
            with suppress(NonlinearError):
                curve = curve_of(self._atoms, other, self._measured)
                with suppress(NonlinearError):
                    return self._equate(curve_of(self._atoms, side, self._measured), curve)
                if isinstance(side, Measure):
                    top, bottom = sides(self._atoms, side)
                    return self._learn(top, of_low_degree(curve * self._curve(bottom)))
        raise NonlinearError

    def _use_independence(self, clause: Clause) -> None:
        if not self._cone.keeps_positive(clause.mass()):
            raise NonlinearError
        whole = self._curve(clause.mass())
        spreads = []
        for at, subject in enumerate(clause.subjects):
            with suppress(NonlinearError):
                events = (event for (event,) in cells(self._atoms, subject))
                spreads.append([(event, self._share(clause, at, event)) for event in events])
        for cell in product(*spreads):
            curve = reduce(Curve.__mul__, (share for _, share in cell), whole)
            self._learn(clause.mass(*(event for event, _ in cell)), of_low_degree(curve))
        if len(spreads) < len(clause.subjects):
            raise NonlinearError

    def _share(self, clause: Clause, at: int, event: Expr) -> Curve:
        """An event's chance, which is the same given anything about the other subjects."""
        for cell in clause.about_others(at):
            with suppress(NonlinearError, ZeroDivisionError):
                share = self._measured(Measure("P", (event,), clause.context.and_given(*cell)))
                if not cell or self._cone.keeps_positive(clause.mass(*cell)):
                    return share
        raise NonlinearError
