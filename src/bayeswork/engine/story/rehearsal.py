"""The next entries of a plan run on a sample of each table, to learn how large the tables get."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product

from bayeswork.engine.story.budget import CASE_STEPS, Budget, foresee, spend, spent
from bayeswork.engine.story.contests import least_steps, lone_side
from bayeswork.engine.story.plan import Entry, Worker
from bayeswork.engine.story.tables import Row, Table, picker, too_large
from bayeswork.engine.story.weights import State
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

# Enough for two rows in a million to meet a few times.
_SAMPLED_ROWS = 3_000
_STEPS = 250_000
# An estimate must pass a limit by this factor.
_MARGIN = 1.25


@dataclass(frozen=True, slots=True, eq=False)
class _Sample:
    """Some rows of a table that has about `size`."""

    columns: tuple[int, ...]
    rows: list[Row]
    size: float


def rehearse(entries: Sequence[Entry], holding: Mapping[int, Table], work: Worker) -> None:
    """Refuse if these entries would need too large a table, or too many steps."""
    rehearsal = _Rehearsal(holding, work)
    with suppress(BayesworkError), Budget(_STEPS):
        for entry in entries:
            if not rehearsal.goes_on(entry):
                break
    if rehearsal.is_too_large:
        raise too_large(limits.TABLE_ROWS + 1)
    foresee(int(rehearsal.steps / _MARGIN))


class _Rehearsal:
    def __init__(self, holding: Mapping[int, Table], work: Worker) -> None:
        # Seeded, so that a problem is refused every time or never.
        self._random, self._work = random.Random(0), work
        sample_of = cache(lambda t: _Sample(t.columns, self._some(list(t.rows.weights)), len(t)))
        self._holding = {node: sample_of(table) for node, table in holding.items()}
        self.steps, self.is_too_large = 0.0, False

    def _some(self, rows: list[Row]) -> list[Row]:
        return self._random.sample(rows, _SAMPLED_ROWS) if len(rows) > _SAMPLED_ROWS else rows

    def goes_on(self, entry: Entry) -> bool:
        parts = list(dict.fromkeys(self._holding[node] for node in entry.node.term.inputs))
        if (side := lone_side(entry, [part.columns for part in parts])) is not None:
            self.steps += least_steps(parts[side].size, parts[1 - side].size)
            return False
        table = self._joined(parts)
        self._needs(table.size)
        self.steps += table.size
        if self.is_too_large:
            return False
        spend(len(table.rows))
        table = self._entered(entry, table)
        kept = tuple(column for column in table.columns if column not in entry.finished)
        table = _summed_down(table, kept)
        self._needs(table.size)
        self._holding.update(dict.fromkeys(kept, table))
        return bool(table.rows) and not self.is_too_large

    def _needs(self, rows: float) -> None:
        self.is_too_large |= rows > limits.TABLE_ROWS * _MARGIN

    def _worked_out(self, entry: Entry, case: Row) -> State:
        found = self._work(entry, case)
        spend(len(found.weights) // 2 if entry.node.role == "draw" else CASE_STEPS)
        return found

    def _joined(self, parts: list[_Sample]) -> _Sample:
        lists = [part.rows for part in parts]
        if math.prod(map(len, lists)) <= _SAMPLED_ROWS:
            picks = list(product(*lists))
        elif len(lists) == 1:
            return parts[0]
        else:
            columns = (self._random.choices(rows, k=_SAMPLED_ROWS) for rows in lists)
            picks = list(dict.fromkeys(zip(*columns, strict=True)))
        return _Sample(
            tuple(column for part in parts for column in part.columns),
            [sum(pick, ()) for pick in picks],
            math.prod(part.size for part in parts),
        )

    def _entered(self, entry: Entry, table: _Sample) -> _Sample:
        inputs, each = entry.node.term.inputs, table.size / len(table.rows)
        cases, before = _summed_down(table, inputs), spent()
        found = {case: self._worked_out(entry, case) for case in cases.rows}
        self.steps += (spent() - before) * cases.size / len(found)
        case_of = picker(table.columns, inputs)
        results = [(row, found[case_of(row)]) for row in table.rows]
        if entry.node.role == "weigh":
            rows = [row for row, weight in results if weight]
            return _Sample(table.columns, rows, each * len(rows))
        columns = (*table.columns, entry.number)
        if entry.node.role == "derive":
            return _Sample(columns, [(*row, value) for row, value in results], table.size)
        values_of = cache(lambda spread: list(spread.weights))
        widths = [len(spread.weights) for _, spread in results]
        self.steps += each * sum(widths)
        drawn = self._random.sample(results, min(sum(widths), _SAMPLED_ROWS), counts=widths)
        rows = [
            (*row, value)
            for (row, spread), times in Counter(drawn).items()
            for value in self._random.sample(values_of(spread), times)
        ]
        return _Sample(columns, rows, each * sum(widths))


def _summed_down(table: _Sample, kept: tuple[int, ...]) -> _Sample:
    """The size is Chao and Lin's lower estimate, from the rows met once and those met twice."""
    met = Counter(map(picker(table.columns, kept), table.rows))
    times, share = Counter(met.values()), len(table.rows) / max(table.size, 1)
    if share >= 1 or not times[1]:
        return _Sample(kept, list(met), len(met))
    # Few meetings are a rough count, which is taken on the high side.
    twice = times[2] + 2 * math.sqrt(times[2]) + 1
    unmet = times[1] ** 2 / (2 * twice + times[1] * share / (1 - share))
    return _Sample(kept, list(met), table.size if kept == table.columns else len(met) + unmet)
