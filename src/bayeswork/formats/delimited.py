"""The rows of CSV and its relatives, with whichever delimiter they show."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee

# In order of preference: a comma also occurs inside numbers and sentences.
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 100
# Excel names the delimiter in a first line of its own.
_NAMING = re.compile(r'(?i)"?sep=(.)"?[\s;,|]*')
# R's write.table puts a space between quoted names, and a printed table lines them up.
_SPACED = re.compile(r'"[^"]*"( "[^"]*")+| *\S+(  +\S+)+ *')


def text_rows(lines: Iterator[str]) -> tuple[str, Iterator[list[str]]]:
    """The delimiter, and the rows that it makes of the lines."""
    sample = list(islice(lines, _SAMPLE_LINES)) or [""]
    first = sample[0].rstrip("\r\n")
    if named := _NAMING.fullmatch(first):
        return named[1], _rows(chain(["\n"], sample[1:], lines), named[1])
    lines = chain(sample, lines)
    if delimiter := _best_fit(sample) or (" " if _SPACED.fullmatch(first) else ""):
        return delimiter, _rows(lines, delimiter)
    # A spreadsheet that expected another delimiter takes each line for a cell, and quotes it.
    if re.fullmatch(r'"[^\s,;]*[,;]\S.*"', first) and (
        delimiter := _best_fit([*_unquoted(sample)])
    ):
        return delimiter, _rows(_unquoted(lines), delimiter)
    # In a single column, a comma is part of its cell.
    return "\t", _rows(lines, "\t")


def _unquoted(lines: Iterable[str]) -> Iterator[str]:
    return ("".join(cells) for cells in csv.reader(lines, delimiter="\t"))


def _best_fit(sample: Sequence[str]) -> str:
    fits = {delimiter: _fit(sample, delimiter) for delimiter in _DELIMITERS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ""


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


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """A row that takes several lines must be quoted strictly, or a stray quote would hide cases."""
    lines, again = tee(lines)
    reader, done = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num == done + 1:
                next(again)
            else:
                own = list(islice(again, reader.line_num - done))
                next(csv.reader(own, reader.dialect, strict=True))
            done = reader.line_num
            yield cells
    except csv.Error as error:
        raise csv.Error(f"line {done + 1} starts a cell that does not end ({error})") from None
