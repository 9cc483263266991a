"""Sparse tables: a row for each case of some nodes that can occur, with its weight."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeAlias

from bayeswork.engine.story.weights import (
    TABLE_BITS,
    Spread,
    State,
    Weight,
    common_multiple,
)
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.operations import EXACT_BITS

Row: TypeAlias = tuple[State, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    columns: tuple[int, ...]
    rows: Spread

    def __len__(self) -> int:
        return len(self.rows.weights)

    def picker(self, nodes: Sequence[int]) -> Callable[[Row], Row]:
        return picker(self.columns, nodes)


def picker(columns: tuple[int, ...], nodes: Sequence[int]) -> Callable[[Row], Row]:
    """A function that takes some of the columns out of a row."""
    if len(nodes) > 1:
        return itemgetter(*map(columns.index, nodes))
    return itemgetter(slice(at := columns.index(nodes[0]), at + 1) if nodes else slice(0))


UNIT = Table((), Spread({(): 1}))


def too_large(rows: int) -> BayesworkError:
    return BayesworkError(
        "limit",
        f"this question needs a table of {rows:,} rows or more, and the limit is "
        f"{limits.TABLE_ROWS:,}",
        mend="ask about fewer variables at once, or give them fewer values",
    )


def _fits(bits: int, rows: int) -> bool:
    return bits <= EXACT_BITS and bits * rows <= TABLE_BITS


def product(left: Table, right: Table) -> Table:
    size = len(left) * len(right)
    if size > limits.TABLE_ROWS:
        raise too_large(size)
    one, other = left.rows, right.rows
    both_exact = one.exact and other.exact
    if not (both_exact and _fits(one.total.bit_length() + other.total.bit_length(), size)):
        one, other = one.rounded(), other.rounded()
    weights = {a + b: u * v for a, u in one.weights.items() for b, v in other.weights.items()}
    rows = Spread(weights, one.total * other.total, one.error + other.error)
    return Table(left.columns + right.columns, rows)


def renamed(table: Table, old: int, new: int) -> Table:
    return Table(tuple(new if column == old else column for column in table.columns), table.rows)


def derived(
    table: Table, node: int, inputs: Sequence[int], values: Mapping[Row, State], kept: Sequence[int]
) -> Table:
    """The table with a column for a function of `inputs`, and summed down to `kept` besides."""
    case, keep = table.picker(inputs), table.picker(kept)
    sums: dict[Row, Weight] = {}
    for row, weight in table.rows.weights.items():
        key = (*keep(row), values[case(row)])
        sums[key] = sums[key] + weight if key in sums else weight
    return Table((*kept, node), Spread(sums, table.rows.total, table.rows.error))


def weighed(table: Table, inputs: Sequence[int], factor: Spread, kept: Sequence[int]) -> Table:
    """The table times a factor on `inputs`, summed down to `kept`."""
    rows, case, keep = table.rows, table.picker(inputs), table.picker(kept)
    both_exact = rows.exact and factor.exact
    if not (both_exact and _fits(rows.total.bit_length() + factor.total.bit_length(), len(table))):
        rows, factor = rows.rounded(), factor.rounded()
    sums: dict[Row, Weight] = {}
    for row, weight in rows.weights.items():
        if likelihood := factor.weights.get(case(row)):
            key = keep(row)
            sums[key] = sums.get(key, 0) + weight * likelihood
    return Table(tuple(kept), Spread(sums, rows.total * factor.total, rows.error + factor.error))


def drawn(
    table: Table,
    node: int,
    inputs: Sequence[int],
    spreads: Mapping[Row, Spread],
    kept: Sequence[int],
) -> Table:
    """The table with a column for a draw whose chances depend on `inputs`."""
    if table is UNIT:
        (only,) = spreads.values()
        weights = dict(zip(zip(only.weights, strict=True), only.weights.values(), strict=True))
        return Table((node,), Spread(weights, only.total, only.error))
    rows, case, keep = table.rows, table.picker(inputs), table.picker(kept)
    scale = _common_scale(rows, spreads.values())
    if scale is None:
        rows = rows.rounded()
        spreads = {given: spread.rounded() for given, spread in spreads.items()}
    lifts = {
        given: 1 / spread.total if scale is None else scale // spread.total
        for given, spread in spreads.items()
    }
    sums: dict[Row, Weight] = {}
    for row, weight in rows.weights.items():
        given, start = case(row), keep(row)
        lifted = weight * lifts[given]
        for value, share in spreads[given].weights.items():
            key = (*start, value)
            sums[key] = sums[key] + lifted * share if key in sums else lifted * share
        if len(sums) > limits.TABLE_ROWS:
            raise too_large(len(sums))
    error = rows.error + max([spread.error for spread in spreads.values()], default=0)
    # In a chain, what one draw puts above the line the next often puts below it.
    if scale and (common := math.gcd(scale, *sums.values())) > 1:
        scale, sums = scale // common, {row: weight // common for row, weight in sums.items()}
    return Table((*kept, node), Spread(sums, rows.total * (scale or 1), error))


def _common_scale(rows: Spread, spreads: Collection[Spread]) -> int | None:
    if not (rows.exact and all(spread.exact for spread in spreads)):
        return None
    size = max([len(rows.weights), *(len(spread.weights) for spread in spreads)])
    scale = common_multiple([spread.total for spread in spreads], size)
    return scale if scale and _fits(rows.total.bit_length() + scale.bit_length(), size) else None
