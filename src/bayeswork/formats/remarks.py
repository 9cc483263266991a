"""The rows below a header that are no cases: units, notes, totals and the header again."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from bayeswork.formats.headers import is_figures
from bayeswork.model.checking.amounts import is_gap
from bayeswork.model.checking.cells import Row, tidy
from bayeswork.model.checking.totals import SUMMARY, TOTAL
from bayeswork.model.errors import BayesworkError

_NOTE = re.compile(r"(?i)(sources?|(foot)?notes?|key|legend) ?:|([*†‡]+ ?|# )[^\W\d]|```")
# The line under the header, and the count at the end, of Markdown and of SQL's clients.
_FURNITURE = re.compile(r"(?=.{0,20}(---|===))[-+=: ]*+|\(\d+ rows?( affected)?\)")
_UNIT = re.compile(r"[(\[].*[)\]]|\D+")
_WORDS_IN_A_SENTENCE = 4
_CLOSING_ROWS = 3


def only_cases(
    name: str, header: Sequence[str], sample: Sequence[Row], rows: Iterable[Row]
) -> Iterator[Row]:
    """The rows, less those that are plainly no cases. One that might be a case is refused.

    `sample` is the first few of them, which show what a case looks like.
    """
    is_wide, rest = len(header) > 1, header[1:]

    def is_case(row: Row) -> bool:
        cells = row[1]
        if not is_wide:
            return not cells[0].startswith("```")
        if cells[1:] == rest and tidy(cells[0]) == tidy(header[0]):
            return False
        return cells[0].isalnum() or not _is_remark([cell for cell in cells if cell])

    sample = list(filter(is_case, sample))
    usual = [[*map(tidy, cells)] for _, cells in sample]
    if sample and _holds_units(usual[0], usual[1:]):
        mend = "keep one row of names above the cases or, if this is a case, move it lower"
        raise _would_count(name, sample[0], "seems to hold units or names", mend)
    closing = deque[Row](maxlen=_CLOSING_ROWS)
    for row in filter(is_case, rows):
        closing.append(row)
        yield row
    for row in closing:
        if sign := _closing_remark(row, sample, is_last=row is closing[-1]):
            raise _would_count(name, row, sign, "remove that row")


def _is_remark(filled: Sequence[str]) -> bool:
    if len(filled) == 1 and _NOTE.match(tidy(filled[0])):
        return True
    return filled[0][0] in "-+=:(" and _FURNITURE.fullmatch("".join(filled)) is not None


def _would_count(name: str, row: Row, sign: str, mend: str) -> BayesworkError:
    cause = f"row {row[0]} of {name} {sign}, and would count as a case"
    return BayesworkError("file", cause, mend=mend)


def _holds_units(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is unlike the others, and has words where they have numbers.

    >>> _holds_units(["", "mg"], [["Bern", "1"], ["Chur", "2"]])
    True
    >>> _holds_units(["Bern", "lost"], [["Bern", "1"], ["Chur", "2"]])
    False
    """
    columns = [
        (cell, [*filter(None, others)])
        for cell, *others in zip_longest(first, *below, fillvalue="")
        if cell
    ]
    if len(below) < 2 or any(cell in others or is_figures(cell) for cell, others in columns):
        return False
    if all(cell[0] + cell[-1] in ("()", "[]") for cell, _ in columns):
        return True
    # A dash is the unit of a plain number, but beside other cells it is a gap.
    is_dashed = len(first) > 1 and all(cell == "-" for cell, _ in columns)
    above_numbers = (cell for cell, others in columns if others and all(map(is_figures, others)))
    return any(is_dashed or (_UNIT.fullmatch(cell) and not is_gap(cell)) for cell in above_numbers)


def _closing_remark(row: Row, sample: Sequence[Row], is_last: bool) -> str | None:
    """What shows that one of the last rows is a total or a note, if anything does."""
    lead, *rest = [*filter(None, map(tidy, row[1]))] or [""]
    others = [cells for number, cells in sample if number != row[0]]
    if any(tidy(cell) == lead for cells in others for cell in cells):
        return None
    is_gappy = all(len(rest) + 1 < sum(map(bool, cells)) for cells in others[:1])
    if (is_last and TOTAL.fullmatch(lead)) or (is_gappy and SUMMARY.fullmatch(lead)):
        return f'is headed "{lead}"'
    longest = max((len(cells[0].split()) for cells in others), default=0)
    is_sentence = len(lead.split()) >= max(_WORDS_IN_A_SENTENCE, 2 * longest)
    is_alone = not rest and row[1][0].strip()
    is_note = _NOTE.match(lead) or (is_sentence and is_alone)
    return "seems to be a note" if is_last and is_note else None
