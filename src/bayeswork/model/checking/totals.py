"""Rows of totals among the cases of a table. They would count as cases, and so are refused."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, pairwise

from bayeswork.model.checking.cells import Row, Table, tidy
from bayeswork.model.checking.columns import read_column
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact
from bayeswork.model.syntax import Node
from bayeswork.model.values import BLANK, Value

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum):?")
# These may as well be labels, as in a total eclipse or an average mark.
SUMMARY = re.compile(r"(?i)\s*((.* )?(sub-?)?totals?|(sub-?)?total .*|sum|mean|average):?\s*")
# A spreadsheet adds in floats.
_ROUNDING = 1e-12
# So many rows are enough to judge by, which saves reading a long table twice.
_MOST_SUSPECTS = 200


def refuse_totals(file: Node, table: Table, rows: Sequence[Row]) -> None:
    """Refuse a label such as "Total" if at least half of its rows show that they are no cases."""
    grid = [cells for _, cells in rows]
    labels = set(filter(SUMMARY.fullmatch, set(chain.from_iterable(grid))))
    if not labels:
        return
    suspects = [at for at, cells in enumerate(grid) if not labels.isdisjoint(cells)]
    if len(suspects) == len(grid):
        return
    if len(suspects) > _MOST_SUSPECTS:
        grid, suspects = grid[: suspects[_MOST_SUSPECTS]], suspects[:_MOST_SUSPECTS]
    totals: set[int] = set()
    for name, cells in zip(table.columns, zip(*grid, strict=True), strict=True):
        if name:
            counts = Counter(cell for cell in cells if cell not in labels)
            values = read_column(name, counts, table.decimal_mark or ".").values
            totals.update(_totals_in([values.get(cell, cell) for cell in cells], suspects))
    bearing = Counter(cell for at in suspects for cell in labels.intersection(grid[at]))
    showing = Counter(cell for at in totals for cell in labels.intersection(grid[at]))
    for at in sorted(totals):
        for cell in filter(labels.__contains__, grid[at]):
            if 2 * showing[cell] >= bearing[cell]:
                raise _counted_again(file, table.columns[grid[at].index(cell)], tidy(cell))


def _totals_in(column: Sequence[Value], suspects: Sequence[int]) -> Iterator[int]:
    """The suspects that are blank where no case is, or add up the cases just above or below."""
    runs = [column[start + 1 : end] for start, end in pairwise([-1, *suspects, len(column)])]
    is_full = not any(BLANK in run for run in runs)
    for at, beside in zip(suspects, pairwise(runs), strict=True):
        if (is_full and column[at] == BLANK) or any(_is_sum(column[at], run) for run in beside):
            yield at


def _is_sum(total: Value, run: Sequence[Value]) -> bool:
    terms = [value for value in run if isinstance(value, Exact) and value]
    if not (isinstance(total, Exact) and total and len(terms) > 1):
        return False
    return abs(Fraction(sum(terms) - total, total)) < _ROUNDING


def refuse_margins(
    file: Node, names: Sequence[str], rows: Mapping[tuple[Value, ...], Exact]
) -> None:
    """Refuse rows called totals that, in whatever order, weigh as much as all the others."""
    whole = sum(rows.values())
    for at, name in enumerate(names):
        for word in {label: None for row in rows if isinstance(label := row[at], str)}:
            # pandas calls the margins of a cross-table "All".
            is_named = TOTAL.fullmatch(word) or (word.lower() == "all" and len(names) > 1)
            if is_named and 2 * sum(n for row, n in rows.items() if row[at] == word) == whole:
                raise _counted_again(file, name, word)


def _counted_again(file: Node, column: str, label: str) -> BayesworkError:
    cause = f'the rows of {file.text} whose {column or "name"} is "{label}" count the others again'
    return file.error("file", cause, "remove them or, if they are cases, rename that label")
