"""What was typed, in a problem or in the cells of a table, read as labels."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from bayeswork.model.numerals import number_in
from bayeswork.model.spelling import plain_form

# A row's number in the file, and its cells as typed.
Row: TypeAlias = tuple[int, list[str]]

# Joiners count as unseen only at the ends, since they shape Persian words and emoji.
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_PADDING = " \u200c\u200d"
_QUOTED = re.compile("""(?:="|["“„«])([^"“”„«»]+)["“”»]|['‘]([^'‘’]+)['’]""")
_PLAIN_SIGNS = str.maketrans("‘’ʼ“”„‐‑–—−", "'''\"\"\"-----")
# Excel marks text with an apostrophe in front. One behind may be a prime, as in A'.
_STRAY = re.compile(r"""^["']+|"{1,3}$|(?<=[^\W\d_])[.,;]$""")
# Most cells are like this, and need no more work.
_is_plain = re.compile(r"-?[A-Za-z0-9]++(?:[- ./:_][A-Za-z0-9]++)*+").fullmatch
_DECIMAL_COMMA = re.compile(r"^([-+]?\d+),(?!\d{3}$)(\d+)$")


class Table(NamedTuple):
    """`decimal_mark` is empty where the table doesn't show which it uses."""

    columns: tuple[str, ...]
    rows: Iterable[Row]
    decimal_mark: str = ""


def tidy(cell: str) -> str:
    """A cell without padding, quotes or unseen characters, and with one spelling of accents.

    >>> tidy(" “high\u00a0risk”\u200b")
    'high risk'
    """
    if _is_plain(cell):
        return cell
    text = " ".join(plain_form(_UNSEEN.sub("", cell)).split()).strip(_PADDING)
    quoted = _QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2]).strip() if quoted else text


def unpunctuated(cell: str) -> str:
    """A tidy cell with plain dashes and apostrophes, and no stray quote or full stop.

    >>> unpunctuated('18–24"'), unpunctuated("Don’t know.")
    ('18-24', "Don't know")
    """
    if _is_plain(cell):
        return cell
    text = tidy(cell)
    return _STRAY.sub("", text.translate(_PLAIN_SIGNS)).strip() or text


def folded(cell: str) -> str:
    """What two spellings of one label have in common."""
    return unpunctuated(cell).casefold()


def typed_label(word: str, labels: Collection[str]) -> str | None:
    """The label that a problem means by `word`: itself, or another spelling of it.

    >>> typed_label("0.50", ["0.5", "1"]), typed_label("h", ["H", "T"])
    ('0.5', None)
    """
    if word in labels:
        return word
    number = number_in(word)
    if number is not None:
        return _only([label for label in labels if number_in(label) == number])
    return _only([label for label in labels if tidy(label) == tidy(word)])


def label_for(cell: str, labels: Collection[str]) -> str | None:
    """The label that a cell holds, however it was typed, if only one can be meant.

    >>> label_for(" yes", ["Yes", "No"]), label_for("aA", ["AA", "Aa", "aa"])
    ('Yes', None)
    """
    if (typed := typed_label(cell, labels)) is not None:
        return typed
    plain = folded(cell)
    if alike := [label for label in labels if folded(label) == plain]:
        return _only(alike)
    numeral = _DECIMAL_COMMA.sub(r"\1.\2", plain)
    return None if number_in(numeral) is None else typed_label(numeral, labels)


def _only(labels: list[str]) -> str | None:
    return labels[0] if len(labels) == 1 else None


def spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The label for each cell of a column, given how often each occurs.

    Cells that are spellings of one label take the commonest. Letter case is kept where it is what
    tells the column's values apart.

    >>> spellings({"Yes": 5, "yes ": 1, "No": 2})
    {'Yes': 'Yes', 'yes ': 'Yes', 'No': 'No'}
    >>> spellings({"AA": 1, "Aa": 2, "aa": 1})
    {'AA': 'AA', 'Aa': 'Aa', 'aa': 'aa'}
    """
    keys = {cell: unpunctuated(cell) for cell in counts}
    if not _case_matters({*keys.values()} - {""}):
        keys = {cell: key.casefold() for cell, key in keys.items()}
    groups: dict[str, dict[str, int]] = {}
    for cell, key in keys.items():
        group, label = groups.setdefault(key, {}), tidy(cell)
        group[label] = group.get(label, 0) + counts[cell]
    commonest = {key: max(group, key=group.__getitem__) for key, group in groups.items()}
    return {cell: commonest[key] for cell, key in keys.items()}


def _case_matters(labels: Collection[str]) -> bool:
    """Whether the labels look like alleles, `A` and `a`, or genotypes: `AaBb` and `AaBB`."""
    words = Counter(label.casefold() for label in labels)
    return any(
        count > 1 and word.isalpha() and (word[::2] == word[1::2] or len(word) == len(words) == 1)
        for word, count in words.items()
    )
