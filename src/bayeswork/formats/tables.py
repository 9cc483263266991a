"""The one reader of tables of cases: CSV and its relatives, and Excel."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path

from bayeswork.formats.remarks import only_cases
from bayeswork.formats.texts import unreadable
from bayeswork.model.checking.amounts import decimal_mark_in
from bayeswork.model.checking.cells import Row, Table, tidy
from bayeswork.model.errors import BayesworkError

_WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
# In order of preference: a comma also occurs inside numbers and sentences.
_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 100


@contextmanager
def open_table(path: Path, wanted: Collection[str] = ()) -> Iterator[Table]:
    """A table whose rows are streamed, each padded to the width of the header.

    Empty rows, notes and a title above the header are passed over. `wanted` names columns that
    are expected, which helps to tell the header from a title.
    """
    with ExitStack() as stack:
        with _refusals(path):
            if path.suffix.lower() in _WORKBOOKS:
                from bayeswork.formats.workbooks import sheet_rows

                delimiter, rows = ",", sheet_rows(path)
            else:
                lines = stack.enter_context(path.open(encoding="utf-8-sig", newline=""))
                delimiter, rows = _text_rows(lines)
        filled = _filled(enumerate(rows, 1), path)
        sample = list(islice(filled, _SAMPLE_ROWS))
        if not sample:
            raise BayesworkError("file", f"{path.name} is empty", mend="give it a header and rows")
        at = _header_at([cells for _, cells in sample], wanted)
        header, sample = sample[at][1], sample[at + 1 :]
        columns = tuple(map(tidy, header[: _extent(header)]))
        cases = only_cases(path.name, header, sample, chain(sample, filled))
        seen = (cell for _, cells in sample for cell in cells)
        mark = "," if delimiter == ";" else decimal_mark_in(seen)
        yield Table(columns, _padded(cases, len(columns)), mark)


@contextmanager
def _refusals(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeDecodeError) as error:
        raise unreadable(path.name, error) from None
    except csv.Error as error:
        mend = "look for a quotation mark that is never closed"
        raise BayesworkError("file", f"{path.name} is not a table: {error}", mend=mend) from None


def _text_rows(lines: Iterator[str]) -> tuple[str, Iterator[list[str]]]:
    sample = list(islice(lines, _SAMPLE_ROWS))
    # Excel names the delimiter in a first line of its own.
    named = [sample[0][4]] if sample and sample[0].strip("\r\n")[:-1] == "sep=" else []
    if named:
        sample[0] = "\n"
    delimiter = max(named or _DELIMITERS, key=lambda delimiter: _fit(sample, delimiter))
    if not named and not _fit(sample, delimiter):
        # In a single column, a comma is part of its cell.
        delimiter = "\t"
    return delimiter, csv.reader(chain(sample, lines), delimiter=delimiter, skipinitialspace=True)


def _fit(sample: Sequence[str], delimiter: str) -> int:
    """How many rows a delimiter splits into the same number of cells, under a header of words."""
    if not any(delimiter in line for line in sample):
        return 0
    rows = [row for row in csv.reader(sample, delimiter=delimiter) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    header = next(row for row in rows if len(row) >= width)
    if header is not rows[0] and all(cell.strip(" -−%").isdecimal() for cell in header):
        return 0
    return count if 3 * sum(widths.values()) > len(rows) else 0


def _filled(rows: Iterator[Row], path: Path) -> Iterator[Row]:
    with _refusals(path):
        yield from (row for row in rows if "".join(row[1]).strip())


def _extent(cells: Sequence[str]) -> int:
    return max(at for at, cell in enumerate(cells, 1) if cell.strip())


def _header_at(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int:
    """The first row that names the most wanted columns, or else is as wide as most rows."""
    names = {tidy(name).casefold() for name in wanted}
    usual = Counter(map(_extent, rows)).most_common(1)[0][0]
    wide = [at for at, row in enumerate(rows) if _extent(row) >= usual]
    return max(wide, key=lambda at: len(names & {tidy(cell).casefold() for cell in rows[at]}))


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) != width:
            cells = (cells + [""] * width)[: max(width, _extent(cells))]
        yield number, cells
