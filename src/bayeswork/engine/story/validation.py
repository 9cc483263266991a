"""Every law must be valid in every case that can occur, whether or not a question needs it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product

from bayeswork.engine.calls import Source
from bayeswork.engine.story.budget import Budget
from bayeswork.engine.story.cuts import Cut
from bayeswork.engine.story.graph import Inputs, Term
from bayeswork.engine.story.laws import is_plainly_valid
from bayeswork.engine.story.lowering import Lowering, Reused
from bayeswork.engine.story.lumps import UndecidedError
from bayeswork.engine.story.plan import plan
from bayeswork.engine.story.sweep import Sweep
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Ref
from bayeswork.model.laws import (
    Certain,
    FromBase,
    Rows,
    branches,
    is_continuous,
    is_derived,
    parents_of,
)
from bayeswork.model.problem import Variable
from bayeswork.model.values import Value

_CUT = 256
_MOST_CASES = 100_000
# Past these, laws go unchecked here; a question that needs one still meets its faults.
_BUDGET = 400_000
_MOST_REPEATS = 5_000


def validate(variables: Mapping[str, Variable], source: Source | None, reused: Reused) -> None:
    """Raise the first fault of the discrete part of a story."""
    continuous: set[str] = set()
    shared, budget = Lowering(variables, {}, _CUT, reused), Budget(_BUDGET)
    for name, variable in variables.items():
        law = variable.law
        if isinstance(law, FromBase):
            continue
        if is_continuous(law) or continuous.intersection(parents_of(law)):
            continuous.add(name)
        elif _may_fail(variable, variables) and not _is_valid(shared, variable, variables):
            lowering = Lowering(variables, {}, _CUT, reused)
            if fault := _fault_in_cases(lowering, variable, source, budget):
                raise fault.at(variable.place)


def _is_valid(lowering: Lowering, variable: Variable, variables: Mapping[str, Variable]) -> bool:
    """A law that is too costly to try passes, and is refused by a question that needs it."""
    try:
        with Budget.of_query():
            return _valid_for_all_values(lowering, variable, variables)
    except BayesworkError as error:
        if error.kind != "limit":
            raise
        return True


def _may_fail(variable: Variable, variables: Mapping[str, Variable]) -> bool:
    """A ratio such as `a / b` is at fault only where a question reads it, so `| b > 0` mends it."""
    if not is_derived(variable.law):
        return not _is_plain_table(variable, variables)
    has_gaps = any(
        isinstance(law, Rows) and law.otherwise is None for law in branches(variable.law)
    )
    return has_gaps or (variable.repeat is not None and isinstance(variable.law, Certain))


def _is_plain_table(variable: Variable, variables: Mapping[str, Variable]) -> bool:
    """Whether it has a valid row of numbers for every case, as in a converted network."""
    law = variable.law
    if variable.repeat or not isinstance(law, Rows):
        return False
    parents = [
        variables[s.name] if isinstance(s, Ref) and not s.index else None for s in law.subjects
    ]
    domains = list(map(_listed_values, parents))
    if math.prod(map(len, domains)) != len(law.rows) or law.otherwise:
        return False
    return set(product(*domains)) == dict(law.rows).keys() and all(
        is_plainly_valid(row) for _, row in law.rows
    )


def _repeats(variable: Variable) -> range:
    first, last = (variable.repeat.first, variable.repeat.last) if variable.repeat else (0, 0)
    return range(first, (last or first) + 1)[:_MOST_REPEATS]


def _unlike_repeats(
    lowering: Lowering, variable: Variable, variables: Mapping[str, Variable]
) -> Iterator[int]:
    """The repeats, less those that fill a stencil already tried with repeats that exist."""
    tried: set[int] = set()
    spans = cache(lambda name: _repeats(variables[name]))
    for index in _repeats(variable):
        if found := lowering.stencil(variable, index):
            stencil, repeats = found
            read = {(ref.name, at) for ref, at in zip(stencil.refs, repeats, strict=True)}
            if len(read) == len(repeats) and all(
                at in spans(n) for n, at in read if at is not None
            ):
                if id(stencil) in tried:
                    continue
                tried.add(id(stencil))
        yield index


def _laws(lowering: Lowering, variable: Variable, repeats: Iterable[int]) -> Iterator[Term]:
    repeat = variable.repeat
    if repeat is None:
        yield lowering.law(variable, 0)
    elif plate := lowering.plate(variable.name):
        yield plate.checked(lowering.law(variable, 0))
    else:
        yield from (lowering.law(variable, index) for index in repeats)


def _valid_for_all_values(
    lowering: Lowering, variable: Variable, variables: Mapping[str, Variable]
) -> bool:
    """The quick test: try each law on all the labels that its parents have."""
    laws = list(_laws(lowering, variable, _unlike_repeats(lowering, variable, variables)))
    if is_derived(variable.law) and isinstance(variable.law, Certain):
        # Only an index that no case can mend is a fault of a derived repeat.
        for law in laws:
            if not law.inputs:
                law.formula({})
        return True
    for law in laws:
        domains = [_listed_values(variables.get(lowering.names.get(n, ""))) for n in law.inputs]
        if not 0 < math.prod(map(len, domains)) <= _MOST_CASES:
            return False
        try:
            for case in product(*domains):
                law.formula(dict(zip(law.inputs, case, strict=True)))
        except BayesworkError:
            return False
    return True


def _listed_values(variable: Variable | None) -> Sequence[Value]:
    if variable is None:
        return ()
    return (True, False) if variable.kind == "truth" else variable.values


def _fault_in_cases(
    lowering: Lowering, variable: Variable, source: Source | None, budget: Budget
) -> BayesworkError | None:
    """The first fault of the law in a case that can occur."""
    faults: list[BayesworkError] = []

    def tried(law: Term) -> Term:
        def weight(inputs: Inputs) -> int:
            try:
                with suppress(UndecidedError):
                    law.formula(inputs)
            except BayesworkError as error:
                faults.append(error)
            return not faults

        return Term(law.inputs, weight, law.breaks)

    try:
        with budget:
            for law in _laws(lowering, variable, _repeats(variable)):
                lowering.graph.add("weigh", tried(law))
            lowering.finish(source)
            Sweep(Cut(_CUT)).run(plan(lowering.graph, ()), ())
    except BayesworkError as error:
        if error.kind != "limit":
            faults.append(error)
    return faults[0] if faults else None
