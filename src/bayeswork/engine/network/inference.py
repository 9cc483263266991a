"""Joint tables and marginals of a network, given findings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bayeswork.engine.network.arithmetics import INTEGERS, Array, decimals
from bayeswork.engine.network.contraction import run, run_safely
from bayeswork.engine.network.factors import Factors, Findings
from bayeswork.engine.network.flat import MOST_FLAT_WORK, FlatPlan
from bayeswork.engine.network.integers import in_integers
from bayeswork.engine.network.orders import HOPELESS, Order, best_order
from bayeswork.engine.network.plans import Plan, plan_beliefs, plan_sum, size_of, too_much
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network
from bayeswork.model.numbers import ROUGH, Number, Real

# Below this, for each node, one order for the whole network is as good as one for each query.
_NARROW = 1_000
# Below this, all the marginals come from one plan, in which findings are zeros in the tables.
_REUSABLE = 50_000_000
# Above this, it pays to search for an order afresh once the findings have cut the tables down.
_WIDE = 1_000_000_000
# How many passes the order for the whole network can be expected to serve.
_LIKELY_RUNS = 50
# The relative error of one operation in float64.
_ROUNDING = Decimal(2.0**-53)


class Weights(NamedTuple):
    """The weight of the findings, split over some axes, and the plan that gave it.

    The table holds integers over `scale` or, where that is None, plain or wide floats.
    """

    table: Array
    scale: int | None
    plan: Plan

    def numbers(self) -> Sequence[Number]:
        if self.scale is not None:
            integers: list[int] = self.table.ravel().tolist()
            return integers
        # Every term is positive, so relative errors only add.
        error = ROUGH.multiply(_ROUNDING, self.plan.roundings)
        return [Real(weight, ROUGH.multiply(weight, error)) for weight in decimals(self.table)]


class Inference:
    """Queries on one network. What is worth keeping between them is worked out on first use."""

    def __init__(self, network: Network, exact: bool) -> None:
        self.factors = Factors(network)
        self.exact = exact

    def joint(self, kept: str, findings: Findings) -> Weights:
        """One table, over axes that are not observed."""
        return self._weights(*self.planned(kept, findings), findings)[0]

    def planned(self, kept: str, findings: Findings) -> tuple[Plan, list[str], list[Array]]:
        """The plan for a joint table, and the nodes that it needs with their tables of floats."""
        factors = self.factors
        nodes = factors.ancestry([*kept, *findings])
        scopes, tables = factors.observed(nodes, factors.tables, findings)
        order = ""
        if len(kept) < 2 and self._narrow_order:
            summed = {*nodes}.difference(kept, findings)
            order = "".join(sorted(summed, key=self._narrow_order.__getitem__))
        return plan_sum(scopes, factors.sizes, kept, order=order), nodes, tables

    def marginals(self, findings: Findings) -> list[Weights]:
        """A table for each node that is not observed, in proportion to its posterior."""
        factors = self.factors
        hidden = [axis for axis in factors.nodes if axis not in findings]
        if not self.exact and (plan := self._whole_plan):
            floors = [*factors.floors.values()]
            tables = run_safely(plan, self._zeroed(findings), floors)
            pairs = zip(factors.nodes, tables, strict=True)
            return [Weights(table, None, plan) for axis, table in pairs if axis not in findings]
        nodes = list(factors.nodes)
        scopes, tables = factors.observed(nodes, factors.tables, findings)
        if findings or self._order.work <= HOPELESS:
            known = "" if findings and self._order.work >= _WIDE else self._order.axes
            order = "".join(axis for axis in known if axis not in findings)
            with suppress(BayesworkError):
                plan = _plan_marginals(scopes, factors, hidden, order)
                return self._weights(plan, nodes, tables, findings)
        return self._one_by_one(hidden, findings)

    def _one_by_one(self, axes: Sequence[str], findings: Findings) -> list[Weights]:
        """One node's ancestry may be narrower than the whole. All are priced before any is run."""
        planned, work = [], 0
        # The last are the dearest, so they are refused soonest.
        for axis in reversed(axes):
            planned.append(self.planned(axis, findings))
            work += planned[-1][0].work
            if work > limits.NETWORK_WORK:
                raise too_much(work)
        return [self._weights(*one, findings)[0] for one in reversed(planned)]

    def flat_marginals(self, findings: Findings) -> list[float] | None:
        """The posteriors of all the nodes end to end, or None if this quick way will not serve."""
        if self.exact or self._flat_plan is None:
            return None
        weights = self._flat_plan.run(self._zeroed(findings))
        if weights is None or not weights.any():
            return None
        starts, lengths = self._runs
        shares: list[float] = (weights / np.add.reduceat(weights, starts).repeat(lengths)).tolist()
        return shares

    def _weights(
        self, plan: Plan, nodes: Sequence[str], tables: Sequence[Array], findings: Findings
    ) -> list[Weights]:
        factors = self.factors
        exactly = self.exact and in_integers([factors.nodes[axis] for axis in nodes], plan.work)
        if exactly:
            integers = dict(zip(nodes, exactly.tables, strict=True))
            results, _ = run(plan, factors.observed(nodes, integers, findings)[1], INTEGERS)
            return [Weights(table, exactly.scale, plan) for table in results]
        floors = [factors.floors[axis] for axis in nodes]
        return [Weights(table, None, plan) for table in run_safely(plan, tables, floors)]

    def _zeroed(self, findings: Findings) -> list[Array]:
        """Every table, with zeros for the states that the findings rule out."""
        tables = dict(self.factors.tables)
        for axis, state in findings.items():
            table = np.zeros(tables[axis].shape)
            table[..., state] = tables[axis][..., state]
            tables[axis] = table
        return list(tables.values())

    @cached_property
    def _order(self) -> Order:
        return best_order(self.factors.scopes.values(), self.factors.sizes, runs=_LIKELY_RUNS)

    @cached_property
    def _narrow_order(self) -> dict[str, int] | None:
        factors = self.factors
        most = _NARROW * len(factors.nodes)
        if sum(table.size for table in factors.tables.values()) > most:
            return None
        order = best_order(factors.scopes.values(), factors.sizes, runs=0)
        return {axis: at for at, axis in enumerate(order.axes)} if order.work <= most else None

    @cached_property
    def _whole_plan(self) -> Plan | None:
        if self._order.work > _REUSABLE:
            return None
        factors = self.factors
        return _plan_marginals([*factors.scopes.values()], factors, factors.nodes, self._order.axes)

    @cached_property
    def _flat_plan(self) -> FlatPlan | None:
        plan = self._whole_plan
        return FlatPlan(plan, self.factors.lengths) if plan and plan.work < MOST_FLAT_WORK else None

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        lengths = list(self.factors.lengths.values())
        return np.array([0, *accumulate(lengths[:-1])]), np.array(lengths)


def _plan_marginals(
    scopes: Sequence[str], factors: Factors, axes: Iterable[str], order: str
) -> Plan:
    """Each marginal is read off the smallest table, given or made, that has its axis."""
    plan = plan_sum(scopes, factors.sizes, order=order, in_pairs=True)
    slots = sorted(enumerate(plan.slot_scopes), key=lambda slot: -size_of(slot[1], plan.sizes))
    smallest = {axis: slot for slot, scope in slots for axis in scope}
    return plan_beliefs(plan, [(smallest[axis], axis) for axis in axes])
