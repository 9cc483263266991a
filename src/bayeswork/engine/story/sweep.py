"""Variable elimination: run a plan, keeping apart the tables that nothing has yet joined."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce

from bayeswork.engine.story import tables
from bayeswork.engine.story.breaks import representative
from bayeswork.engine.story.budget import CASE_STEPS, foresee, priced, spend
from bayeswork.engine.story.contests import Contest, least_steps, lone_side
from bayeswork.engine.story.cuts import Cut
from bayeswork.engine.story.foresight import Foresight
from bayeswork.engine.story.lumps import TOO_FAINT, UndecidedError
from bayeswork.engine.story.plan import Entry
from bayeswork.engine.story.tables import UNIT, Row, Table
from bayeswork.engine.story.weights import Spread, State, hidden, spread_of
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, Real, ratio

# The column that holds the error met in weighing a row. Such a row keeps its weight, since later
# evidence may yet rule it out, and otherwise that weight bounds what is undecided.
_DOUBT = -2
# Up to so many rows, pairing them all is as quick as a contest.
_FEW_PAIRS = 400
# A number that is not whole is slow to look up, which is done several times for each case.
_HASH_STEPS = 4
# A draw's spreads are all held at once, so each value of a wide one also pays for its room.
_WIDE, _HELD_STEPS = 100, 5


@dataclass(frozen=True, slots=True)
class Swept:
    """The weight of each row of outputs, and of each error that stands in place of one."""

    weights: dict[Row, Number]
    errors: dict[Exception, Number]
    scale: Number


class Sweep:
    """One run of a plan."""

    def __init__(self, cut: Cut) -> None:
        self._cut = cut
        # Evidence that has no bearing on the outputs stays out of their weights, and their digits.
        self._aside = UNIT
        self._holding: dict[int, Table] = {}
        self._errors: dict[str, Exception] = {str(TOO_FAINT): TOO_FAINT}

    def run(self, entries: Sequence[Entry], outputs: Sequence[int]) -> Swept:
        for _ in self._turns(entries):
            pass
        return self._swept(outputs)

    def run_in_steps(
        self, entries: Sequence[Entry], outputs: Sequence[int], steps: Sequence[int]
    ) -> dict[int, Swept]:
        """By count, the outputs given the first so many of `steps`, where the plan shows that."""
        counts = {node: count for count, node in enumerate(steps, start=1)}
        found, entered, highest = {}, 0, 0
        for entry in self._turns(entries):
            if entry.number in counts:
                entered, highest = entered + 1, max(highest, counts[entry.number])
                if entered == highest and all(node in self._holding for node in outputs):
                    found[entered] = swept = self._swept(outputs)
                    if swept.errors:
                        break
        return found

    def _turns(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Enter each in turn, for as long as some case is possible."""
        foresight = Foresight(entries, self._worked_out)
        for turn, entry in enumerate(entries):
            parts = self._parts(entry.node.term.inputs)
            rows = math.prod(map(len, parts))
            side = lone_side(entry, [part.columns for part in parts]) if rows > _FEW_PAIRS else None
            if side is None:
                foresight.before(turn, rows, self._holding)
                table = self._entered(entry, _joined(parts))
            else:
                table = self._contested(entry, side, parts[side], parts[1 - side])
            if not table.rows.weights:
                self._aside = table
                return
            foresight.after(turn, table)
            for node in entry.finished:
                del self._holding[node]
            if table.columns in ((), (_DOUBT,)):
                self._aside = _product(self._aside, table)
            self._holding.update(dict.fromkeys(table.columns, table))
            self._holding.pop(_DOUBT, None)
            yield entry

    def _swept(self, outputs: Sequence[int]) -> Swept:
        if not len(aside := self._aside):
            return Swept({}, {}, 1)
        parts = self._parts(outputs)
        for table in dict.fromkeys(self._holding.values()):
            if table not in parts:
                aside = _product(aside, _summed_to(table, ()))
        last = _summed_to(_joined(parts), outputs)
        if aside.columns:
            last, aside = _product(last, aside), UNIT
        pick, rows = last.picker(outputs), last.rows
        scale = ratio(rows.number(rows.total), aside.rows.share(aside.rows.weights[()]))
        swept = Swept({}, {}, scale)
        for row, weight in rows.weights.items():
            if (error := _gravest(row)) is None:
                swept.weights[pick(row)] = rows.number(weight)
            else:
                swept.errors[error] = swept.errors.get(error, 0) + rows.number(weight)
        return swept

    def _parts(self, nodes: Sequence[int]) -> list[Table]:
        return list(dict.fromkeys([self._holding[node] for node in nodes]))

    def _entered(self, entry: Entry, table: Table) -> Table:
        inputs, role = entry.node.term.inputs, entry.node.role
        if entry.node.term.is_node and role == "derive" and entry.finished and entry.breaks is None:
            return tables.renamed(table, inputs[0], entry.number)
        kept = [node for node in table.columns if node not in entry.finished]
        cases = list(dict.fromkeys(map(table.picker(inputs), table.rows.weights)))

        def drawn_in_its_rows(case: Row) -> Spread:
            spread: Spread = self._worked_out(entry, case)
            width = len(spread.weights)
            held = _HELD_STEPS if width > _WIDE and len(cases) > 1 else 0
            spend(width * len(table) // len(cases) + width * held)
            return spread

        work = drawn_in_its_rows if role == "draw" else partial(self._worked_out, entry)
        each = CASE_STEPS + _HASH_STEPS * sum([type(v) in (Fraction, Real) for v in cases[-1]])
        results = dict(zip(cases, priced(work, cases, each), strict=True))
        spend(len(table))
        if role == "weigh":
            return _weighed(table, inputs, results, kept)
        enter = tables.drawn if role == "draw" else tables.derived
        return enter(table, entry.number, inputs, results, kept)

    def _contested(self, entry: Entry, side: int, lone: Table, other: Table) -> Table:
        foresee(least_steps(len(lone), len(other)))
        inputs = (entry.node.term.inputs[1 - side],)
        cases = list(dict.fromkeys(map(other.picker(inputs), other.rows.weights)))
        spend(len(other))
        contest = Contest(entry, side, lone.rows, partial(self._worked_out, entry))
        spreads = dict(zip(cases, priced(contest.against, cases), strict=True))
        kept = [node for node in other.columns if node not in entry.finished]
        return tables.drawn(other, entry.number, inputs, spreads, kept)

    def _worked_out(self, entry: Entry, case: Row) -> State:
        """An error stands in place of a value, since it matters only if it is read."""
        node = entry.node
        try:
            found = node.term.formula(dict(zip(node.term.inputs, case, strict=True)))
        except (BayesworkError, UndecidedError) as error:
            found = self._errors.setdefault(str(error), error)
        if node.role == "draw":
            is_error = isinstance(found, Exception)
            return Spread({found: 1}) if is_error else self._cut.spread(entry, found)
        return found if entry.breaks is None else representative(entry.breaks)(found)


def _joined(parts: Sequence[Table]) -> Table:
    return reduce(_product, parts) if parts else UNIT


def _summed_to(table: Table, nodes: Sequence[int]) -> Table:
    kept = [column for column in table.columns if column in nodes or column == _DOUBT]
    if len(kept) == len(table.columns):
        return table
    return Table(tuple(kept), table.rows.merged(table.picker(kept)))


def _gravest(states: Row) -> Exception | None:
    errors = [state for state in states if isinstance(state, Exception)]
    return max(errors, key=lambda error: isinstance(error, BayesworkError)) if errors else None


def _weighed(
    table: Table, inputs: Sequence[int], results: Mapping[Row, State], kept: list[int]
) -> Table:
    doubts: dict[Row, Exception | None] = dict.fromkeys(results)
    weights = dict(results)
    for case, found in results.items():
        if isinstance(found, Exception):
            doubts[case], weights[case] = found, 1
        elif not found and (most := hidden(found)):
            doubts[case], weights[case] = TOO_FAINT, Real(most)
    if any(doubts.values()):
        table = _one_doubt(tables.derived(table, _DOUBT, inputs, doubts, table.columns))
        kept = list(dict.fromkeys([*kept, _DOUBT]))
    return tables.weighed(table, inputs, spread_of(weights), kept)


def _product(left: Table, right: Table) -> Table:
    return _one_doubt(tables.product(left, right))


def _one_doubt(table: Table) -> Table:
    if table.columns.count(_DOUBT) < 2:
        return table
    doubts = [at for at, column in enumerate(table.columns) if column == _DOUBT]
    others = [column for column in table.columns if column != _DOUBT]
    keep = table.picker(others)
    rows = table.rows.merged(lambda row: (*keep(row), _gravest(tuple(row[at] for at in doubts))))
    return Table((*others, _DOUBT), rows)
