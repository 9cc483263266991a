"""Which row of a table is its header, and what names it gives the columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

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
    best, *others = wide
    above_cases = list(takewhile(lambda at: not _is_like_case(rows, at), others))
    # Where no row is like a case, any might be one.
    for lower in above_cases if above_cases != others else ():
        if not _is_title(sample[best : lower + 1]):
            break
        best = lower
    if best and _is_like_case(rows, best) and _lacks_one_name(sample[best - 1], sample[best]):
        best -= 1
    names = set(map(folded, wanted))
    return max([best, *wide], key=lambda at: len(names.intersection(map(folded, rows[at]))))


def _is_like_case(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a cell of this row recurs in its column, or is a figure as the last there is."""
    below = [row for row in rows[at + 1 :] if row != rows[at]]
    for place, cell in enumerate(rows[at]):
        others = [row[place] for row in below if place < len(row) and row[place].strip()]
        if cell in others or (others and is_figures(cell) and is_figures(others[-1])):
            return True
    return False


def _lacks_one_name(upper: Row, lower: Row) -> bool:
    is_just_above = upper[0] + 1 == lower[0]
    return is_just_above and 1 < extent(upper[1]) == extent(lower[1]) - 1 and _is_words(upper[1])


def _is_title(rows: Sequence[Row]) -> bool:
    """Whether the first row, though as wide as the table, heads it less well than the last."""
    (start, upper), (end, lower) = rows[0], rows[-1]
    is_set_apart = end - start >= len(rows) or upper[0].startswith("# ")
    return _is_words(lower) and (is_set_apart or any(map(is_figures, upper)))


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
