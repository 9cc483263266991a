"""Reads a law into its branches, and notes what would make each invalid."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import case_of
from bayeswork.engine.continuous.draws import Draw, Option, listed_draw, named_draw, spanning
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.formulas import Formula
from bayeswork.engine.continuous.plates import NotAPlateError
from bayeswork.engine.continuous.reading import MARGIN, Context
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    ONE,
    ZERO,
    Rational,
    Term,
    added,
    as_term,
)
from bayeswork.engine.continuous.values import is_whole
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.expressions import equals
from bayeswork.model.laws import (
    Branch,
    Certain,
    Density,
    Family,
    Law,
    Listed,
    Ranged,
    Rows,
    Within,
)

if TYPE_CHECKING:
    from bayeswork.engine.continuous.grounding import Ground


class Laws:
    """Reads the law of one variable."""

    def __init__(self, name: str, ground: "Ground") -> None:
        self._name, self._ground, self._reader = name, ground, ground.reader

    def options(self, law: Law, context: Context) -> Iterator[Option]:
        """The branches that can be taken. Their events exclude one another."""
        read = self._reader.term
        if context.guard is ZERO:
            return
        match law:
            case Certain():
                yield context.guard, read(law.value, context)
            case Branch():
                event = read(law.condition, context)
                yield from self.options(law.then, context.where(event))
                yield from self.options(law.otherwise, context.where(fn.negated(event)))
            case Rows():
                yield from self._rows(law, context)
            case Within():
                ends = read(law.low, context), read(law.high, context)
                for event, draw in self.options(law.law, context):
                    yield event, self._within(draw, *ends, context.where(event), law.place)
            case Family():
                yield context.guard, self._family(law, context)
            case Listed():
                yield from self._listed(law, context)
            case Ranged():
                yield context.guard, self._ranged(law, context)
            case Density():
                yield context.guard, self._by_formula(law, context)

    def _require(self, event: Term, context: Context, cause: str, place: Place | None) -> None:
        mend = 'change its arguments, or keep what they depend on in range with "within"'
        error = BayesworkError("model", f"{self._name} is not well defined: {cause}", place, mend)
        self._reader.fail_where(fn.negated(event), context, error)

    def _unsupported(self, cause: str, place: Place | None) -> BayesworkError:
        cause = f"{self._name} is tied to a continuous variable, and {cause}"
        return BayesworkError("unsupported", cause, place, "give it a short range of fixed numbers")

    def _rows(self, law: Rows, context: Context) -> Iterator[Option]:
        read, events = self._reader.term, []
        for case, row in law.rows:
            events.append(
                fn.both(
                    *(read(equals(*pair), context) for pair in zip(law.subjects, case, strict=True))
                )
            )
            yield from self.options(row, context.where(events[-1]))
        if law.otherwise is not None:
            yield from self.options(law.otherwise, context.where(fn.negated(fn.either(*events))))
        else:
            cause = f"{self._name} has no row for a case that can occur"
            error = BayesworkError("model", cause, law.place, 'add it, or a row "else: ..."')
            self._reader.fail_where(
                fn.negated(fn.either(*events)), replace(context, is_in_law=True), error
            )

    def _family(self, law: Family, context: Context) -> Draw:
        arguments = [self._reader.term(argument, context) for argument in law.arguments]
        needs = {"an argument is infinite": ZERO}
        if not any(ENDLESS in (argument, -argument) for argument in arguments):
            needs = FAMILIES[law.name].needs(*arguments)
        declared = zip(arguments, law.declared.parameters, strict=True)
        counts = [argument for argument, parameter in declared if parameter.is_whole]
        if not all(is_whole(count) or context.columns for count in counts):
            needs["a count in it can fail to be a whole number"] = ZERO
        for cause, event in needs.items():
            self._require(event, context, f"it is {law.name}, and {cause}", law.place)
        return named_draw(law.name, *arguments)

    def _by_formula(self, law: Density, context: Context) -> Draw:
        if context.columns:
            raise NotAPlateError
        ground, formula = self._ground, Formula(law, self._reader, context)
        return Draw(
            formula.unknowns("")[self._name],
            lambda x: formula.case({self._name: x}, ground.setting.integrator, ground.faults),
        )

    def _listed(self, law: Listed, context: Context) -> Iterator[Option]:
        read = self._reader.term
        keys = [read(key, context) for key, _ in law.entries]
        weights = [read(weight, context) for _, weight in law.entries if weight is not None]
        if len(weights) < len(keys):
            weights.append(fn.complement(added(weights)))
        elif law.style == "shares":
            is_one = fn.above(MARGIN, fn.absolute(added(weights) - 1))
            self._require(is_one, context, "its chances can fail to sum to 1", law.place)
        total = ONE if law.style == "shares" else added(weights)
        self._check_weights(weights, total, context, law.place)
        values = [key.value for key in keys if isinstance(key, Rational)]
        if len(values) == len(keys):
            yield context.guard, listed_draw(list(zip(values, weights, strict=True)), total)
            return
        if context.columns:
            raise NotAPlateError
        # The values vary too, so a place in the list is drawn.
        place = self._ground.drawn(listed_draw(list(enumerate(weights)), total), self._name)
        for at, key in enumerate(keys):
            yield fn.both(context.guard, fn.equal(place, as_term(at))), key

    def _check_weights(
        self, weights: list[Term], total: Term, context: Context, place: Place | None
    ) -> None:
        for weight in weights:
            self._require(fn.at_least(weight, ZERO), context, "a chance can be below 0", place)
        self._require(fn.above(total, ZERO), context, "its weights can all be 0", place)

    def _ranged(self, law: Ranged, context: Context) -> Draw:
        first, last, step = (self._reader.term(e, context) for e in (law.first, law.last, law.step))
        self._require(fn.at_least(last, first), context, "its range can be empty", law.place)
        if law.weight is None and step is ONE and is_whole(first) and is_whole(last):
            size = fn.log(last - first + 1)
            within = spanning(first, last, is_discrete=True)
            return Draw(within, lambda k: case_of(-size, tests=[fn.between(k, first, last)]))
        steps = (last - first) / step
        if not (
            isinstance(steps, Rational)
            and isinstance(first, Rational)
            and isinstance(step, Rational)
        ):
            raise self._unsupported("the ends of its range are not plain numbers", law.place)
        if not 0 <= steps.value <= limits.VALUES_BESIDE_DENSITIES:
            raise self._unsupported(
                f"it does not have 1 to {limits.VALUES_BESIDE_DENSITIES:,} values", law.place
            )
        values = [first.value + k * step.value for k in range(math.floor(steps.value) + 1)]
        weights = [
            self._reader.term(law.weight, context.at(law.index, each)) if law.weight else ONE
            for each in values
        ]
        self._check_weights(weights, added(weights), context, law.place)
        return listed_draw(list(zip(values, weights, strict=True)), added(weights))

    def _within(
        self, draw: Draw | Term, low: Term, high: Term, context: Context, place: Place | None
    ) -> Draw | Term:
        cause = 'no value of it may lie "within" that range'
        if isinstance(draw, Term):
            self._require(fn.between(draw, low, high), context, cause, place)
            return draw
        cut, has_weight = draw.cut(low, high, self._ground.setting.integrator)
        self._require(has_weight, context, cause, place)
        return cut
