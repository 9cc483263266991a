"""The one reader of tables of cases: CSV and its relatives, and Excel."""

import csv
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path

from bayeswork.formats.delimited import text_rows
from bayeswork.formats.headers import column_names, extent, header_at
from bayeswork.formats.remarks import only_cases
from bayeswork.formats.texts import open_text, unreadable
from bayeswork.model.checking.amounts import decimal_mark_in
from bayeswork.model.checking.cells import Row, Table, tidy
from bayeswork.model.errors import BayesworkError

_WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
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
                lines = stack.enter_context(open_text(path))
                delimiter, rows = text_rows(lines)
        filled = _filled(enumerate(rows, 1), path)
        sample = list(islice(filled, _SAMPLE_ROWS))
        if not sample:
            raise BayesworkError("file", f"{path.name} is empty", mend="give it a header and rows")
        at = header_at(sample, wanted)
        header, sample = sample[at][1], sample[at + 1 :]
        columns = column_names(header, [cells for _, cells in sample], delimiter)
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


def _filled(rows: Iterator[Row], path: Path) -> Iterator[Row]:
    with _refusals(path):
        for row in rows:
            # Tidying is slow, and text that can be printed has nothing unseen.
            if (text := "".join(row[1]).strip()) and (text.isprintable() or tidy(text)):
                yield row


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) != width:
            cells = (cells + [""] * width)[: max(width, extent(cells))]
        yield number, cells
