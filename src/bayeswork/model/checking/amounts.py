"""The numbers in a table's cells, as spreadsheets in any country show them."""

import re
from collections.abc import Collection, Iterable

from bayeswork.model.checking.cells import folded, unpunctuated
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact
from bayeswork.model.numerals import number_in

# A mark that has other than three digits after it, or 0 before it, is not between thousands.
_PLAIN_DECIMAL = re.compile(r"[-+−]?(?:0?(?=[.,])|\d++(?![.,]\d{3}$))([.,])\d+")
_DIGIT = re.compile(r"\d")
_CURRENCY = re.compile(r" ?((?:US|[ACR])?\$|[£¥₠-₿]|\b(?:CHF|EUR|GBP|USD)\b) ?")
# As R, pandas, Excel, SAS, Stata, SPSS, databases and people write a missing number.
_GAPS = frozenset(
    {"", "na", "n/a", "n.a", "nan", "<na>", "#n/a", "#null!", "null", "\\n", "missing"}
    | {"-", "--", ".", "..", "?"}
)


def is_gap(cell: str) -> bool:
    """Whether a cell that stands among numbers says that there is none."""
    return folded(cell) in _GAPS


def decimal_mark_in(cells: Iterable[str]) -> str:
    """The decimal mark, if the cells leave no doubt of it.

    >>> decimal_mark_in(["1,200", "0.5"]), decimal_mark_in(["1,200", "7"])
    ('.', '')
    """
    marks = {found[1] for cell in cells if (found := _PLAIN_DECIMAL.fullmatch(cell.strip()))}
    return marks.pop() if len(marks) == 1 else ""


def numbers_in(cells: Collection[str], decimal_mark: str = "") -> dict[str, Exact]:
    """The number in each cell that holds one, with the decimal mark that the column uses.

    >>> numbers_in(["0,5", "1.200 €", "?"], ",")
    {'0,5': Fraction(1, 2), '1.200 €': 1200}
    """
    numerals = _numerals(cells)
    by_point = _read_with(numerals, ".", ",")
    if decimal_mark != "," and not any("," in text for text in numerals.values()):
        return by_point
    by_comma = _read_with(numerals, ",", ".")
    if by_point == by_comma or len(by_point) != len(by_comma):
        return max(by_point, by_comma, key=len)
    doubtful = next(cell for cell in cells if by_point.get(cell) != by_comma.get(cell))
    if decimal_mark and "," in doubtful:
        return by_comma if decimal_mark == "," else by_point
    # Dollars and pounds are written with decimal points, wherever the sign comes first.
    if re.match(r"[-(]?[$£]", doubtful):
        return by_point
    cause = f'the mark in "{doubtful}" could come before decimals or between thousands'
    mend = "save the table with commas between cells, decimal points and no marks for thousands"
    raise BayesworkError("file", cause, mend=mend)


def _numerals(cells: Iterable[str]) -> dict[str, str]:
    """The text of each cell that has a digit, less its currency if they all have the same."""
    texts = {cell: unpunctuated(cell) for cell in cells if _DIGIT.search(cell)}
    if len(set(_CURRENCY.findall("\n".join(texts.values())))) != 1:
        return texts
    # Accountants put a debt in brackets.
    return {
        cell: re.sub(r"^\((.*)\)$", r"-\1", _CURRENCY.sub("", text)) for cell, text in texts.items()
    }


def _read_with(numerals: dict[str, str], point: str, separator: str) -> dict[str, Exact]:
    mark = f"[{separator} ']"
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}({mark}\d{{3}})+([{point}]\d*)?( ?%)?")
    found = {}
    for cell, text in numerals.items():
        if grouped.fullmatch(text):
            text = re.sub(mark, "", text)
        if separator not in text and (number := number_in(text.replace(point, "."))) is not None:
            found[cell] = number
    return found
