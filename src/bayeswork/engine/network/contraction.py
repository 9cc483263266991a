"""Running a plan, in any arithmetic, within the limits on memory and time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from bayeswork.engine.network.arithmetics import FLOATS, WIDE_FLOATS, Arithmetic, Array, widened
from bayeswork.engine.network.plans import Plan, Step, size_of, too_much
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

# A float above this has lost nothing that matters, whatever underflowed on the way to it.
SAFE = 1e-280
# What a step costs beyond its multiplications, in multiplications.
STEP_COST = 10_000
_SLICES = "+"


class Outcome(NamedTuple):
    """A plan's results, and whether some product on the way may have underflowed."""

    tables: list[Array]
    lossy: bool


def least_positive(table: Array) -> float:
    return float(np.where(table, table, 1.0).min())


def run(
    plan: Plan, tables: Sequence[Array], arithmetic: Arithmetic, floors: Sequence[float] = ()
) -> Outcome:
    """The results of a plan. To watch for underflow, give a floor under each table's positives."""
    floors = floors or [1.0] * len(tables)
    if 6 * plan.work * arithmetic.entry_bytes < limits.NETWORK_BYTES:
        return _run(plan, tables, arithmetic, floors)
    cutset, smaller = cutset_for(plan, arithmetic)
    return _run_sliced(smaller, cutset, tables, arithmetic, floors)


def run_safely(plan: Plan, tables: Sequence[Array], floors: Sequence[float]) -> list[Array]:
    """The results in float64, or in wide floats if underflow could have spoilt any of them."""
    results, lossy = run(plan, tables, FLOATS, floors)
    if lossy and any(result.min() < SAFE for result in results):
        return run(plan, [widened(table) for table in tables], WIDE_FLOATS).tables
    return results


def _run(
    plan: Plan, tables: Sequence[Array], arithmetic: Arithmetic, floors: Sequence[float]
) -> Outcome:
    held, bounds, lossy = dict(enumerate(tables)), list(floors), False
    last_uses = plan.last_uses
    for target, step in enumerate(plan.steps, len(tables)):
        operands, floor = [], 1.0
        for slot in step.slots:
            operands.append(held.pop(slot) if last_uses.get(slot) is step else held[slot])
            floor *= bounds[slot]
        if floor < SAFE and not lossy:
            # The bounds only ever fall, so look at the tables themselves before giving up.
            for slot, operand in zip(step.slots, operands, strict=True):
                bounds[slot] = least_positive(operand)
            floor = prod(bounds[slot] for slot in step.slots)
            lossy = floor < SAFE
        bounds.append(floor)
        held[target] = arithmetic.contract(step, operands)
    return Outcome([held[slot] for slot in plan.results], lossy)


def cutset_for(plan: Plan, arithmetic: Arithmetic) -> tuple[str, Plan]:
    """Axes to take one value at a time so that the plan fits in memory, and the plan for each."""
    cutset, smaller = "", plan
    most = limits.NETWORK_WORK // arithmetic.slowness
    while True:
        work = size_of(cutset, plan.sizes) * (smaller.work + STEP_COST * len(plan.steps))
        if work > most:
            raise too_much(work, most)
        needed = smaller.memory * arithmetic.entry_bytes
        if needed <= limits.NETWORK_BYTES:
            return cutset, smaller
        shares: Counter[str] = Counter()
        for step in smaller.steps:
            shares.update({axis: step.size for axis in step.axes if smaller.sizes[axis] > 1})
        if not shares:
            cause = f"this needs {needed:,} bytes, and the limit is {limits.NETWORK_BYTES:,}"
            raise BayesworkError("limit", cause, mend="ask about fewer variables")
        axis = shares.most_common(1)[0][0]
        cutset, smaller = cutset + axis, smaller.resized(axis, 1)


def sliced(plan: Plan, tables: Sequence[Array], states: Mapping[str, int]) -> list[Array]:
    """Views of a plan's tables, in which some axes have only one of their states."""
    parts = {axis: slice(state, state + 1) for axis, state in states.items()}
    cuts: list[tuple[Any, ...]] = [
        (*(parts.get(axis, slice(None)) for axis in scope), ...) for scope in plan.scopes
    ]
    return [table[cut] for table, cut in zip(tables, cuts, strict=True)]


def _run_sliced(
    plan: Plan,
    cutset: str,
    tables: Sequence[Array],
    arithmetic: Arithmetic,
    floors: Sequence[float],
) -> Outcome:
    if not cutset:
        return _run(plan, tables, arithmetic, floors)
    axis = cutset[0]
    pairs = zip(tables, plan.scopes, strict=True)
    length = next(table.shape[scope.index(axis)] for table, scope in pairs if axis in scope)
    outcomes = [
        _run_sliced(plan, cutset[1:], sliced(plan, tables, {axis: state}), arithmetic, floors)
        for state in range(length)
    ]
    scopes, results = plan.slot_scopes, []
    by_result = zip(*(outcome.tables for outcome in outcomes), strict=True)
    for slot, parts in zip(plan.results, by_result, strict=True):
        if axis in (scope := scopes[slot]):
            results.append(np.concatenate(parts, scope.index(axis)))
        else:
            adding = Step([slot], [_SLICES + scope], _SLICES + scope, scope, 0)
            results.append(arithmetic.contract(adding, [np.stack(parts)]))
    return Outcome(results, any(outcome.lossy for outcome in outcomes))
