"""A density given by a formula, normalised."""

from collections.abc import Mapping
from dataclasses import replace

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.draws import spanning
from bayeswork.engine.continuous.integration import Integrator, logarithm
from bayeswork.engine.continuous.quadrature import DivergenceError
from bayeswork.engine.continuous.reading import Context, Fault, Reader
from bayeswork.engine.continuous.terms import ZERO, Term, Unknown, as_term
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Index, Ref, walk
from bayeswork.model.laws import Density


class Formula:
    """The joint density of some names, as their law gives it at one repeat."""

    def __init__(self, law: Density, reader: Reader, context: Context) -> None:
        self._law, self._reader, self._context = law, reader, context
        own = (None, *map(Index, context.indices))
        for part in walk(law.formula):
            if isinstance(part, Ref) and part.name in law.names and part.index not in own:
                cause = f"the density of {part.name} cannot use its other repeats"
                mend = "give each repeat a name of its own"
                raise BayesworkError("unsupported", cause, part.place, mend)

    def unknowns(self, mark: str, rank: int = 0) -> dict[str, Unknown]:
        """An unknown for each name, with `mark` to tell it from others of that name."""
        found: dict[str, Unknown] = {}
        for name, ends in zip(self._law.names, self._law.ranges, strict=True):
            context = replace(self._context, bound=found)
            low, high = (self._reader.term(end, context) for end in ends)
            found[name] = spanning(low, high).named(name + mark, rank)
        return found

    def _at(self, values: Mapping[str, Term]) -> tuple[Term, Term]:
        """The formula, and the event that the values lie in their ranges."""
        read, context = self._reader.term, replace(self._context, bound=values)
        ranges = zip(self._law.names, self._law.ranges, strict=True)
        inside = fn.both(
            *(
                fn.between(values[n], read(low, context), read(high, context))
                for n, (low, high) in ranges
            )
        )
        return read(self._law.formula, context.where(inside)), inside

    def case(self, values: Mapping[str, Term], integrator: Integrator, faults: list[Fault]) -> Case:
        """The density at these values. A formula can fail only at values that it would give."""
        before, stand_ins = len(faults), self.unknowns(" anywhere")
        formula, inside = self._at(stand_ins)
        everywhere = case_of(tests=[inside], unknowns=stand_ins.values())
        negative = self._invalid("is below 0 somewhere in its range")
        self._reader.fail_where(fn.above(ZERO, formula), self._context, negative)
        faults[before:] = [replace(f, case=f.case.times(everywhere)) for f in faults[before:]]
        for fault in faults[before:]:
            if not fault.case.parameters and _has_weight(fault.case, integrator):
                raise fault.error
        try:
            area = integrator.integral(everywhere.times(case_of(factor=formula)))
        except DivergenceError:
            raise self._invalid(
                "has an infinite area, or too heavy a tail to be normalised"
            ) from None
        if not area:
            raise self._invalid("is 0 throughout its range")
        formula, inside = fn.substituted(
            [formula, inside], {stand_ins[n]: values[n] for n in values}
        )
        # The stand-ins' own ranges made these tests go without saying.
        in_range = (
            fn.between(values[name], as_term(x.low), as_term(x.high))
            for name, x in stand_ins.items()
        )
        return case_of(fn.log(formula) - logarithm(area), tests=[inside, *in_range])

    def _invalid(self, fault: str) -> BayesworkError:
        cause = f"the formula for the density of {' and '.join(self._law.names)} {fault}"
        return BayesworkError("model", cause, self._law.place, "change the formula or its range")


def _has_weight(case: Case, integrator: Integrator) -> bool:
    try:
        return bool(integrator.integral(case))
    except DivergenceError:
        return True
