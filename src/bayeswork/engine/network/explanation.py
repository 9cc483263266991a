"""The most probable states of all the unobserved nodes together, by max-product in logarithms."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import product

import numpy as np

from bayeswork.engine.network.arithmetics import Arithmetic, Array, aligned, summed_first
from bayeswork.engine.network.contraction import cutset_for, run, sliced
from bayeswork.engine.network.factors import Factors, Findings
from bayeswork.engine.network.plans import Plan, Step, plan_sum

# Logarithms this close, for their size, may be equal but for rounding.
_TIE = 1e-12


def _greatest(step: Step, tables: Sequence[Array]) -> Array:
    axes, dropped = summed_first(step)
    views = (aligned(table, scope, axes) for table, scope in zip(tables, step.scopes, strict=True))
    return np.asarray(reduce(np.add, views).max(dropped))


_MAX_PRODUCT = Arithmetic(_greatest, entry_bytes=8, slowness=5)


def explanations(factors: Factors, findings: Findings) -> Iterator[dict[str, int]]:
    """Each most probable completion of the findings. Impossible findings have none."""
    scopes, tables = factors.observed(factors.nodes, factors.tables, findings)
    forward = plan_sum(scopes, factors.sizes)
    # Tracing the best states back needs every slot.
    whole = Plan(scopes, forward.steps, range(len(forward.slot_scopes)), factors.sizes)
    cutset, plan = cutset_for(whole, _MAX_PRODUCT)
    with np.errstate(divide="ignore"):
        logs = [np.asarray(np.log(table)) for table in tables]

    def slots_for(case: Mapping[str, int]) -> list[Array]:
        return run(plan, sliced(plan, logs, case), _MAX_PRODUCT).tables

    combinations = product(*(range(factors.lengths[axis]) for axis in cutset))
    cases = [dict(zip(cutset, states, strict=True)) for states in combinations]
    # With a single case, its slots are kept rather than worked out twice.
    only = None if cutset else slots_for({})
    bests = [float((only or slots_for(case))[forward.results[0]]) for case in cases]
    if (best := max(bests)) == -np.inf:
        return
    tie = _TIE * (1 - best)
    for case, own in zip(cases, bests, strict=True):
        if own >= best - tie:
            for states in _traced(plan.steps, only or slots_for(case), dict(findings), tie):
                yield states | case


def _traced(
    steps: Sequence[Step], slots: Sequence[Array], states: dict[str, int], tie: float
) -> Iterator[dict[str, int]]:
    """Undo the steps from the last, choosing the best states of the axes that each dropped."""
    pending: list[tuple[int, dict[str, int]]] = [(len(steps), {})]
    while pending:
        remaining, chosen = pending.pop()
        states |= chosen
        if not remaining:
            yield dict(states)
            continue
        step = steps[remaining - 1]
        free = "".join(axis for axis in step.axes if axis not in step.output)
        scores = np.zeros(())
        for slot, scope in zip(step.slots, step.scopes, strict=True):
            fixed = [states[axis] if axis in scope else 0 for axis in step.output]
            scores = scores + aligned(slots[slot], scope, step.output + free)[tuple(fixed)]
        ties = np.argwhere(scores >= scores.max() - tie)[::-1].tolist()
        pending += [(remaining - 1, dict(zip(free, best, strict=True))) for best in ties]
