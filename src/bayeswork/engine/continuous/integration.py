"""The integral of a case: by formulas as far as they go, and by quadrature from there."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bayeswork.engine.continuous.cases import NOTHING, Case, case_of, groups, sum_of
from bayeswork.engine.continuous.changes import around_peak, pinned, recentred, sheared, untangled
from bayeswork.engine.continuous.closed_forms import cancelled_part, closed_form
from bayeswork.engine.continuous.constants import relative_error, value
from bayeswork.engine.continuous.edges import depth
from bayeswork.engine.continuous.exact_steps import antiderivative, distributed
from bayeswork.engine.continuous.functions import log
from bayeswork.engine.continuous.kinks import pieces
from bayeswork.engine.continuous.narrowing import narrowed
from bayeswork.engine.continuous.nesting import (
    FEW_VALUES,
    graph_of,
    is_harmless,
    is_listed,
    is_too_tangled,
    nested,
    refuse_long_sums,
    summed_locally,
    too_many_cases,
)
from bayeswork.engine.continuous.quadrature import ImpreciseError, evaluated
from bayeswork.engine.continuous.terms import Call, Term, Unknown, added, as_term, bottom_up
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, inexact

# A step counts once for each part of its case.
_MOST_STEPS = 300_000
_MOST_EXACT_STEPS = 30_000
_MOST_EXACT_VALUES = 300
_MOST_REMEMBERED = 5_000
_ACCURATE, _TEN_DIGITS, _EIGHT_DIGITS = 1e-15, 4e-11, 4e-9
_MODERATE_DIGITS = 100


class _NoFormulaError(Exception):
    """Exact arithmetic cannot finish this integral."""


def number_of(term: Term) -> Number:
    return value(term, evaluated)


def quotient(top: Case, bottom: Case = Case()) -> Number:  # noqa: B008
    """The ratio of two finished integrals, in which all that they share cancels exactly."""
    return (
        number_of(top.factor / bottom.factor * Call((top.log - bottom.log,), "exp")) if top else 0
    )


def logarithm(case: Case) -> Term:
    """The logarithm of a finished integral, wherever its tests hold."""
    return case.log + log(case.factor)


def total(cases: Iterable[Case]) -> Case:
    """The sum of finished integrals."""
    first, *others = [case for case in cases if case] or [NOTHING]
    if not others:
        return first
    if any(case.parameters for case in (first, *others)):
        return sum_of([first, *others])
    unit = Case(log=first.log)
    return Case(first.log, as_term(sum(quotient(case, unit) for case in (first, *others))))


class Integrator:
    """With `closed_forms` off, every continuous unknown is left to quadrature."""

    def __init__(self, closed_forms: bool = True) -> None:
        self._closed_forms = closed_forms
        self._done: dict[Case, Case] = {}
        self._steps = self._last_exact_step = 0

    def integral(self, case: Case) -> Case:
        """The case with no unknowns left: a number, or a formula in its parameters."""
        self._steps = 0
        if len(self._done) > _MOST_REMEMBERED:
            self._done.clear()
        return self._of_product(case, exactly=False)

    def _of_product(self, case: Case, exactly: bool) -> Case:
        outside, parts = groups(narrowed(case))
        return (
            outside.times(*[self._of_group(part, exactly) for part in parts])
            if outside
            else NOTHING
        )

    def _of_group(self, case: Case, exactly: bool) -> Case:
        if case not in self._done:
            self._done[case] = total(self._finished(case, exactly))
        return self._done[case]

    def _finished(self, case: Case, exactly: bool) -> Iterable[Case]:
        """Integrals that add up to that of a case. A loop, as a chain can be long."""
        pending = [case]
        while pending:
            self._count_step(pending[-1], exactly)
            outside, parts = groups(narrowed(pending.pop()))
            if not outside:
                continue
            if len(parts) != 1 or parts[0] in self._done:
                yield outside.times(*[self._of_group(part, exactly) for part in parts])
            elif (simpler := self._simpler(parts[0], exactly)) is not None:
                pending.extend(outside.times(each) for each in reversed(simpler) if each)
            elif exactly:
                raise _NoFormulaError
            else:
                yield outside.times(self._last_resort(parts[0]))

    def _count_step(self, case: Case, exactly: bool) -> None:
        parts = bottom_up([case.factor, *case.tests], lambda part: part.unknowns)
        self._steps += 10 + len(case.log.args) + sum(len(part.args) for part in parts)
        if exactly and self._steps > self._last_exact_step:
            raise _NoFormulaError
        if self._steps > _MOST_STEPS:
            raise too_many_cases()

    def _simpler(self, case: Case, exactly: bool) -> Sequence[Case] | None:
        """Cases with the same sum, each nearer to being done."""
        refuse_long_sums(case)
        graph = graph_of(case)
        in_turn = sorted(graph, key=lambda x: len(graph[x]))
        if (
            found := self._by_formula(case, (x for x in in_turn if is_harmless(graph, x)))
        ) is not None:
            return [found]
        if (found := pinned(case)) is not None or (found := summed_locally(case)) is not None:
            return [found]
        most = _MOST_EXACT_VALUES if exactly else FEW_VALUES
        listed = [x for x in in_turn if is_listed(x)]
        if listed:
            return _each_value(case, listed[-1])
        is_tangled = len(graph) > limits.NESTED_UNKNOWNS and is_too_tangled(graph)
        if (
            is_tangled
            and not case.parameters
            and (parts := distributed(case, limits.NESTED_UNKNOWNS))
        ):
            return parts
        if (parts := pieces(case) or untangled(case)) is not None:
            return parts
        if self._closed_forms and (found := sheared(case)) is not None:
            return [found]
        if is_tangled and (found := self._by_formula(case, in_turn)) is not None:
            return [found]
        if exactly and (counts := [x for x in in_turn if x.count <= most]):
            return _each_value(case, counts[0])
        return _by_subtracting(case, in_turn) if exactly else None

    def _by_formula(self, case: Case, unknowns: Iterable[Unknown]) -> Case | None:
        for x in unknowns:
            if self._closed_forms or x.is_discrete:
                inside, rest = case.around(x)
                if (found := closed_form(inside, x)) is not None:
                    if (cancelled := cancelled_part(inside, x)) is not None:
                        self._of_product(rest.times(cancelled), exactly=False)
                    return rest.times(found)
        return None

    def _last_resort(self, case: Case) -> Case:
        if case.parameters:
            return nested(case, self._closed_forms)
        found = self._exactly(case) if self._closed_forms else None
        if found is None:
            found = total(map(self._numerically, recentred(case)))
        self._done[case] = found
        return found

    def _numerically(self, case: Case) -> Case:
        """By quadrature, and once more about the peak if large terms cancelled in the logarithm."""
        first = nested(case, self._closed_forms)
        try:
            found = _worked_out(first)
        except ImpreciseError:
            found = None
        is_done = depth(first.factor) > 2 or (
            found is not None and _is_good(found, depth(first.factor))
        )
        around = [] if is_done else around_peak(case, first.factor)
        parts = [nested(part, self._closed_forms) for part in around]
        if not parts:
            if found is None:
                raise ImpreciseError
            return found
        unit = parts[0].log
        whole = added(replace(part, log=part.log - unit).integrand for part in parts)
        return case_of(unit, as_term(evaluated(whole)))

    def _exactly(self, case: Case) -> Case | None:
        before, self._last_exact_step = self._steps, self._steps + _MOST_EXACT_STEPS
        try:
            found = total(self._finished(case, exactly=True))
            size = number_of(found.factor)
        except (_NoFormulaError, BayesworkError):
            return None
        finally:
            self._steps = before
        return replace(found, factor=as_term(size)) if relative_error(size) < _ACCURATE else None


def _is_good(integral: Case, nesting: int) -> bool:
    """A second try at nested integrals is costly, and gains little on a small logarithm."""
    size = inexact(number_of(integral.factor))
    is_moderate = nesting > 1 and abs(size.value.adjusted()) < _MODERATE_DIGITS
    return not integral or relative_error(size) < (_EIGHT_DIGITS if is_moderate else _TEN_DIGITS)


def _worked_out(case: Case) -> Case:
    numerical = Case(factor=case.factor, tests=case.tests).integrand
    return case_of(case.log, as_term(number_of(numerical)))


def _each_value(case: Case, x: Unknown) -> list[Case]:
    return [case.changed({x: as_term(each)}) for each in x.listed()]


def _by_subtracting(case: Case, unknowns: Iterable[Unknown]) -> list[Case] | None:
    for x in unknowns:
        inside, rest = case.around(x)
        if (found := antiderivative(inside, x)) is not None:
            return [rest.times(each) for each in found]
    return distributed(case)
