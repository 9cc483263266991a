"""One query on its way to a sweep. One with many nodes is first tried on a scale model."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bayeswork.engine.calls import Source
from bayeswork.engine.story.budget import Budget, foresee
from bayeswork.engine.story.cuts import Cut
from bayeswork.engine.story.findings import Findings
from bayeswork.engine.story.graph import check_nodes
from bayeswork.engine.story.indices import Horizon
from bayeswork.engine.story.lowering import Lowering, Reused
from bayeswork.engine.story.lumps import UndecidedError
from bayeswork.engine.story.plan import plan
from bayeswork.engine.story.sweep import Sweep, Swept
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Expr
from bayeswork.model.problem import Variable

_HORIZONS = [2**power for power in range(2, 9)]
# Models grow until one takes the first of these, and together they may take the second.
_TELLING_STEPS, _MODEL_STEPS = 30_000, 400_000


class _Model(NamedTuple):
    """What a query took with `repeats` in place of runs of `length` or more."""

    repeats: int
    length: int
    nodes: int
    steps: int


class Query:
    def __init__(
        self,
        variables: Mapping[str, Variable],
        source: Source | None,
        reused: Reused,
        subjects: Sequence[Expr],
        findings: Findings,
    ) -> None:
        self.subjects, self._source, self._findings = subjects, source, findings
        self._lowering = partial(Lowering, variables, self._findings.seen, reused=reused)

    def swept(self, cut: Cut) -> Swept:
        lowering = self._lowering(cut.at, look_ahead=partial(self._try_models, cut))
        return self._swept(lowering, cut)

    def swept_in_steps(self, cut: Cut) -> dict[int, Swept]:
        """By count, the sweep with only the first so many weights, where one plan shows that."""
        lowering = self._lowering(cut.at)
        steps, outputs = lowering.query(self._findings.weights, self.subjects, self._source)
        return Sweep(cut).run_in_steps(plan(lowering.graph, outputs), outputs, steps)

    def _swept(self, lowering: Lowering, cut: Cut) -> Swept:
        _, outputs = lowering.query(self._findings.weights, self.subjects, self._source)
        return Sweep(cut).run(plan(lowering.graph, outputs), outputs)

    def _try_models(self, cut: Cut) -> None:
        """Refuse what would be too large, if the rest of its repeats go like the first few."""
        models: list[_Model] = []
        with suppress(BayesworkError), Budget(_MODEL_STEPS) as budget:
            for repeats in _HORIZONS:
                horizon, before = Horizon(repeats), budget.spent
                lowering = self._lowering(cut.at, horizon=horizon)
                if self._swept(lowering, cut).errors and cut.lumps_all:
                    raise UndecidedError
                if not horizon.lengths:
                    return
                steps = budget.spent - before
                models.append(
                    _Model(repeats, min(horizon.lengths), len(lowering.graph.nodes), steps)
                )
                if steps > _TELLING_STEPS and len(models) > 1:
                    break
        if len(models) > 1:
            half, last = models[-2:]
            times = last.length / last.repeats
            check_nodes(last.nodes * times ** math.floor(math.log2(last.nodes / half.nodes) + 0.2))
            foresee(int(2 * (last.steps - half.steps) * (times - 1)))
