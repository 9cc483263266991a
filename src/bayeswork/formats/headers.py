"""Which row of a table is its header, and what names it gives the columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from bayeswork.model.checking.amounts import is_gap
from bayeswork.model.checking.cells import Row, folded, tidy

# A number or a date.
_FIGURES = re.compile(r"[-+−]?[\d.,:/' -]*\d([eE][-+]?\d+)? ?%?")


def is_figures(cell: str) -> bool:
    return _FIGURES.fullmatch(cell.strip()) is not None


def extent(cells: Sequence[str]) -> int:
    """How many cells a row has, up to the last that is filled."""
    return max(at for at, cell in enumerate(cells, 1) if cell.strip())


def header_at(sample: Sequence[Row], wanted: Collection[str]) -> int:
    """The first row that names the most wanted columns, or else the first that is no title."""
    rows = [cells for _, cells in sample]
    usual = Counter(map(extent, rows)).most_common(1)[0][0]
    wide = [at for at, cells in enumerate(rows) if extent(cells) >= usual]
    best = wide[0]
    for upper, lower in pairwise(wide):
        if _is_like_case(rows, lower) or not _is_title(sample[upper : lower + 1]):
            break
        best = lower if _heads_a_column(rows, lower) else best
    if best and _is_like_case(rows, best) and _lacks_one_name(sample[best - 1], sample[best]):
        best -= 1
    names = set(map(folded, wanted))
    return max([best, *wide], key=lambda at: len(names.intersection(map(folded, rows[at]))))


def _columns_below(rows: Sequence[Sequence[str]], at: int) -> Iterator[tuple[str, list[str]]]:
    """Each cell of a row, and the filled cells under it."""
    below = [row for row in rows[at + 1 :] if row != rows[at]]
    for place, cell in enumerate(rows[at]):
        yield cell, [row[place] for row in below if place < len(row) and row[place].strip()]


def _is_like_case(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a cell of this row recurs in its column, or is a figure as the last there is."""
    return any(
        cell in others or (others and is_figures(cell) and is_figures(others[-1]))
        for cell, others in _columns_below(rows, at)
    )


def _heads_a_column(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether this row stands above a column of figures, or of a few labels that recur."""
    return any(
        len(others) > 2 and (all(map(is_figures, others)) or 2 * len({*others}) <= len(others))
        for _, others in _columns_below(rows, at)
    )


def _lacks_one_name(upper: Row, lower: Row) -> bool:
    is_just_above = upper[0] + 1 == lower[0]
    return is_just_above and 1 < extent(upper[1]) == extent(lower[1]) - 1 and _is_words(upper[1])


def _is_title(rows: Sequence[Row]) -> bool:
    """Whether the first row, though as wide as the table, heads it less well than the last."""
    (start, upper), (end, lower) = rows[0], rows[-1]
    is_set_apart = end - start >= len(rows) or upper[0].startswith("# ")
    return _is_words(lower) and (is_set_apart or sum(map(is_figures, upper)) == 1)


def _is_words(cells: Sequence[str]) -> bool:
    return not any(is_figures(cell) or is_gap(cell) for cell in cells if cell.strip())


def column_names(header: list[str], below: Sequence[list[str]], delimiter: str) -> tuple[str, ...]:
    """A name for each column, which is empty where the header gives none."""
    # R's write.table has no name for its row numbers. With commas, the extra cell may be decimals.
    numbers = {row[0] for row in below if len(row) == len(header) + 1 and row[0].isdecimal()}
    if delimiter != "," and len(numbers) == len(below) > 1 and any(row[-1] for row in below):
        header = ["", *header]
    width = max(extent(row) for row in (header, *below) if len(row) == len(header))
    return tuple(map(tidy, header[:width]))
