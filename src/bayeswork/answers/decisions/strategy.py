"""The best plan of costly tests, by backward induction over every set of results in hand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import lcm, prod
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from bayeswork.answers.decisions.information import first_continuous
from bayeswork.answers.decisions.options import judged
from bayeswork.answers.decisions.prospects import Prospect, prospects, total
from bayeswork.answers.decisions.results import Branch, Routine, Run, Stop, Strategy
from bayeswork.answers.results import Combination
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence, Expr, place_of
from bayeswork.model.numbers import Number, Real, decimal_text, is_finite, ratio, simplest
from bayeswork.model.problem import Decision
from bayeswork.model.questions import AskStrategy
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value, value_text

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver


_SPELT_OUT = 10**15

# The result of each test, or None where it has not been run.
Situation: TypeAlias = tuple[Value | None, ...]


class _Move(NamedTuple):
    """A best next test, or None to stop. Its sums are weighted by the situation's probability.

    Of two moves that lose the same, the one that goes on to run fewer tests is the lesser.
    """

    loss: Number
    tests_run: Number
    test: int | None


def strategy(solver: "Solver", ask: AskStrategy) -> Strategy:
    decision, tests = solver.problem.decisions[ask.decision], [test for test, _ in ask.tests]
    costs = [_cost(solver, test, cost) for test, cost in ask.tests]
    results = [_results(solver, test, ask.evidence) for test in tests]
    if (situations := prod(len(values) + 1 for values in results)) > limits.STRATEGY_SITUATIONS:
        many = f"{situations:,}" if situations < _SPELT_OUT else decimal_text(situations, 2)
        cause = (
            f"these tests give {many} sets of results to search, "
            f"and the limit is {limits.STRATEGY_SITUATIONS:,}"
        )
        mend = "leave out the tests of least value(...), or group a test's results, as in x > 3"
        raise BayesworkError("limit", cause, mend=mend)
    table = prospects(solver, decision, tests, ask.evidence)
    search = _Search(decision, tests, costs, results, table)
    plan, singly = search.plan((None,) * len(tests)), [[at] for at in range(len(tests))]
    routines = [[], *singly, *([range(len(tests))] if tests[1:] else [])]
    return Strategy(decision, plan, _spending(plan), tuple(map(search.routine, routines)))


def _cost(solver: "Solver", test: Expr, cost: Expr) -> Number:
    amount = solver.number(cost)
    if amount < 0 or not is_finite(amount):
        cause = f"the cost of {spell(test)} comes to {value_text(amount)}"
        raise BayesworkError("model", cause, place_of(cost), "write a fixed amount, 0 or more")
    return amount


def _results(solver: "Solver", test: Expr, evidence: Evidence) -> list[Value]:
    if first_continuous(solver, [test], evidence) is None:
        found = solver.distribution([test], evidence)
        if not found.tail:
            return [value for (value,), chance in found.outcomes if chance]
    cause = f"{spell(test)} has endlessly many results, and a plan needs a branch for each"
    mend = f"read it against a cut-off, as in {spell(test)} > 3"
    raise BayesworkError("unsupported", cause, place_of(test), mend)


def _spending(plan: Stop | Run) -> Number:
    if isinstance(plan, Stop):
        return 0
    return simplest(plan.cost + sum(b.probability * _spending(b.then) for b in plan.branches))


class _Search:
    """Utilities are searched as losses of the opposite sign."""

    def __init__(
        self,
        decision: Decision,
        tests: Sequence[Expr],
        costs: Sequence[Number],
        results: Sequence[Sequence[Value]],
        table: Mapping[Combination, Prospect],
    ) -> None:
        self._decision, self._tests, self._costs, self._results = decision, tests, costs, results
        self._sign = 1 if decision.by == "loss" else -1
        self._table = _in_integers(table, costs)
        self._prospect, self._move = cache(self._summed), cache(self._best_move)

    def plan(self, situation: Situation) -> Stop | Run:
        move, here = self._move(situation), self._prospect(situation)
        assert here is not None
        expected = ratio(self._sign * move.loss, here.probability)
        if move.test is None:
            stakes = dict(zip(dict(self._decision.options), here.stakes, strict=True))
            return Stop(judged(self._decision, stakes).best, expected)
        branches = (
            Branch(value, ratio(there.probability, here.probability), self.plan(after))
            for value, after, there in self._after(situation, move.test)
        )
        return Run(self._tests[move.test], self._costs[move.test], tuple(branches), expected)

    def routine(self, tests: Sequence[int]) -> Routine:
        start: Situation = (None,) * len(self._tests)
        situations = [start]
        for test in tests:
            situations = [after for one in situations for _, after, _ in self._after(one, test)]
        ends = [end for end in map(self._prospect, situations) if end]
        cost = sum(self._costs[test] for test in tests)
        loss = ratio(sum(map(self._least_loss, ends)), total(ends).probability) + cost
        return Routine(tuple(self._tests[t] for t in tests), cost, simplest(self._sign * loss))

    def _after(
        self, situation: Situation, test: int
    ) -> Iterator[tuple[Value, Situation, Prospect]]:
        """Each result that a test can still give."""
        for value in self._results[test]:
            after = (*situation[:test], value, *situation[test + 1 :])
            if prospect := self._prospect(after):
                yield value, after, prospect

    def _summed(self, situation: Situation) -> Prospect | None:
        if None not in situation:
            return self._table.get(situation)
        parts = [prospect for _, _, prospect in self._after(situation, situation.index(None))]
        return total(parts) if parts else None

    def _least_loss(self, prospect: Prospect) -> Number:
        return min(prospect.stakes) if self._sign > 0 else -max(prospect.stakes)

    def _best_move(self, situation: Situation) -> _Move:
        here = self._prospect(situation)
        assert here is not None
        best = _Move(self._least_loss(here), 0, None)
        for test, cost in enumerate(self._costs):
            if situation[test] is None:
                loss, tests_run = simplest(cost * here.probability), here.probability
                for _, after, _ in self._after(situation, test):
                    later = self._move(after)
                    loss, tests_run = loss + later.loss, tests_run + later.tests_run
                if (loss, tests_run) < (best.loss, best.tests_run):
                    best = _Move(loss, tests_run, test)
        return best


def _in_integers(
    table: Mapping[Combination, Prospect], costs: Sequence[Number]
) -> dict[Situation, Prospect]:
    """The table times a common denominator, as integers add far more quickly than fractions."""

    def denominator(numbers: Sequence[Number]) -> int:
        return lcm(*(number.denominator for number in numbers if not isinstance(number, Real)))

    numbers = [number for chance, stakes in table.values() for number in (chance, *stakes)]
    scale = denominator(numbers) * denominator(costs)
    return {
        values: Prospect(simplest(chance * scale), tuple(simplest(s * scale) for s in stakes))
        for values, (chance, stakes) in table.items()
    }
