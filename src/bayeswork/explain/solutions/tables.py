"""Tables in the work: which rows of a long one are shown, and the frame of a Bayes table."""

from collections.abc import Callable, Iterable, Sequence

from bayeswork.answers.results import BayesTable
from bayeswork.explain.notation import Math, Name, Words
from bayeswork.explain.steps import Cell, Grid, text_cells
from bayeswork.explain.symbols import joined, value_math
from bayeswork.explain.terms import MOST_TERMS
from bayeswork.model.values import Value

_AROUND = 2
# A table whose fractions are longer than this in all takes longer to fill than to answer from.
MOST_BITS = 3_000_000

Row = tuple[Cell, ...]


def folded_rows(count: int, marks: Iterable[int]) -> list[int | None]:
    """The first and last rows and those around the marks, with None for each stretch left out.

    >>> folded_rows(100, [50])
    [0, None, 48, 49, 50, 51, 52, None, 99]
    """
    if count <= MOST_TERMS:
        return list(range(count))
    near = (row for mark in marks for row in range(mark - _AROUND, mark + _AROUND + 1))
    rows: list[int | None] = []
    for row in sorted({0, count - 1, *(row for row in near if 0 <= row < count)}):
        rows += [row] if row == 0 or rows[-1] == row - 1 else [None, row]
    return rows


def filled(rows: Sequence[int | None], cells: Callable[[int], Row]) -> tuple[Row, ...]:
    """The cells of each row that is shown, and dots for each stretch left out."""
    dots = ((Name("…"),), *[None] * (len(cells(0)) - 1))
    return tuple(dots if row is None else cells(row) for row in rows)


def values_cell(values: Sequence[Value]) -> tuple[Math]:
    return (joined(",", [value_math(value) for value in values]),)


def bayes_grid(caption: Words, subjects: Words, rows: tuple[Row, ...], table: BayesTable) -> Grid:
    header = (subjects, *text_cells("prior", "likelihood", "product", "posterior"))
    return Grid(caption, header, rows, (("total",), 1, None, table.evidence, 1))
