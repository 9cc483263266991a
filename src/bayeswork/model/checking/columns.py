"""A column of a table as numbers or labels, and what is doubtful about it."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from bayeswork.model.checking.amounts import is_gap, numbers_in
from bayeswork.model.checking.cells import folded, spellings, tidy
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Exact
from bayeswork.model.values import BLANK, Value

_MARKS = re.compile(
    r"""  ^[*_]+ | </?[a-z]+> | &nbsp;?
        | [ ]? (?: [*†‡§¹²³⁰-⁹_?!:']{1,4} | \[\w{1,2}\] | \(\d\) ) $
        | (?<=\d) (?: [ ][^\W\d_] | [ ]?[^\W\d_]{2,12} ) $
    """,
    re.VERBOSE,
)


class Column(NamedTuple):
    """The value of each cell. A column with a `flaw` is refused where it is used, and only there.

    `strays` are the cells that keep a column of mostly numbers from being numeric.
    """

    values: Mapping[str, Value]
    flaw: BayesworkError | None = None
    strays: tuple[str, ...] = ()
    warning: str = ""


def read_column(name: str, counts: Mapping[str, int], decimal_mark: str = "") -> Column:
    """A column whose cells occur so many times each. It is numeric if all that are filled are.

    >>> read_column("dose", {"2": 3, "n/a": 1}).values
    {'2': 2, 'n/a': 'blank'}
    """
    try:
        numbers = numbers_in(counts, decimal_mark)
    except BayesworkError as error:
        return _labels(name, counts)._replace(flaw=error)
    if _are_pairs(numbers):
        return _labels(name, counts)
    strays = [cell for cell in counts if cell not in numbers and not is_gap(cell)]
    if numbers and not strays:
        return _numbers(name, counts, numbers)
    column = _labels(name, counts)
    flaw = _marked_twin(name, column.values.values())
    if sum(map(counts.__getitem__, numbers)) <= sum(map(counts.__getitem__, strays)):
        return column._replace(flaw=flaw)
    # As labels, 2 and 2.0 are still one value.
    spelt = {number: column.values[cell] for cell, number in reversed(numbers.items())}
    labels = {**column.values, **{cell: spelt[number] for cell, number in numbers.items()}}
    words = tuple(map(tidy, strays))
    warning = f'the column {name} holds "{words[0]}", so its numbers are read as labels'
    return Column(labels, flaw, words, warning)


def _are_pairs(numbers: Mapping[str, Exact]) -> bool:
    """Whether fractions would confuse two readings, such as the pressures 120/80 and 150/100."""
    pairs = {tidy(cell): number for cell, number in numbers.items() if "/" in cell and number > 1}
    return len(set(pairs.values())) < len(pairs)


def _numbers(name: str, cells: Collection[str], numbers: Mapping[str, Exact]) -> Column:
    gap = next((tidy(cell) for cell in cells if cell not in numbers and tidy(cell)), "")
    warning = gap and f'in the column {name}, "{gap}" is read as blank'
    values = {cell: numbers.get(cell, BLANK) for cell in cells}
    return Column(values, _lost_percent(name, numbers), warning=warning)


def _labels(name: str, counts: Mapping[str, int]) -> Column:
    labels = spellings(counts)
    merged = next((cell for cell, label in labels.items() if label != tidy(cell)), None)
    warning = merged and f'in the column {name}, "{tidy(merged)}" is read as "{labels[merged]}"'
    return Column({cell: label or BLANK for cell, label in labels.items()}, warning=warning or "")


def _lost_percent(name: str, numbers: Mapping[str, Exact]) -> BayesworkError | None:
    bare = next((cell for cell in numbers if "%" not in cell and numbers[cell] > 1), None)
    if bare is None or not any("%" in cell for cell in numbers):
        return None
    cause = f'the column {name} has percentages and "{tidy(bare)}", which may have lost its %'
    return BayesworkError("file", cause, mend="write every cell with a % or every cell without")


def _marked_twin(name: str, labels: Iterable[Value]) -> BayesworkError | None:
    """The refusal of `Yes*` beside `Yes`, or of `2 mg` beside `2`: one value, or two?"""
    known = {folded(str(label)): label for label in dict.fromkeys(labels)}
    for plain, label in known.items():
        bare = _MARKS.sub("", plain)
        # A* is a grade, and A' is a complement.
        if bare != plain and bare in known and not (len(plain) == 2 and bare.isalpha()):
            cause = f'the column {name} has "{label}", which may or may not mean "{known[bare]}"'
            return BayesworkError("file", cause, mend="spell them alike, or give one another name")
    return None
