"""From a table's columns and cells to a network's variables and states."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import numpy as np

from bayeswork.api.networks import state_for, unknown_state
from bayeswork.engine.network.arithmetics import Array
from bayeswork.engine.network.batches import BLANK
from bayeswork.formats.columns import Column, Columns, is_parquet, open_columns
from bayeswork.model.checking.amounts import is_gap
from bayeswork.model.checking.cells import label_for, tidy
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numerals import number_in

# The code of a cell that is neither blank nor a state.
UNKNOWN = -2
_NEARLY = 0.8
_MOST_REMEMBERED = 10_000


def open_cases(cases: object, wanted: Collection[str]) -> AbstractContextManager[Columns]:
    """The columns of a file, given by its path, or of a data frame."""
    if not isinstance(cases, str | PathLike):
        from bayeswork.api.frames import frame_columns

        return nullcontext(frame_columns(cases))
    if not is_parquet(path := Path(cases)):
        return open_columns(path, wanted)
    from bayeswork.formats.parquet import open_parquet

    return open_parquet(path)


def matched_columns(
    columns: Sequence[str], variables: Collection[str], ignore: Iterable[str] = ()
) -> dict[str, int]:
    """The position of each variable's column. One that only looks like a variable's is refused.

    >>> matched_columns(["id", "SMOKER "], ["Smoker", "Cancer"])
    {'Smoker': 1}
    """
    ignored = checked_ignored(columns, ignore)
    positions: dict[str, int] = {}
    others = []
    for at, column in enumerate(columns):
        if column in ignored:
            continue
        if (name := label_for(column, variables)) is None:
            others.append(column)
        elif positions.setdefault(name, at) != at:
            cause = f'the columns "{columns[positions[name]]}" and "{column}" both give {name}'
            raise BayesworkError("name", cause, mend="remove or rename one of them")
    lacking = {_letters(name): name for name in variables if name not in positions}
    for column in others:
        for close in get_close_matches(_letters(column), lacking, n=1, cutoff=_NEARLY):
            cause = f'the column "{column}" is not a variable, but is close to {lacking[close]}'
            mend = "correct its name or, if it is something else, list it to ignore (--ignore)"
            raise BayesworkError("name", cause, mend=mend)
    if not positions:
        cause = f"none of the columns ({', '.join(columns[:8])}) is one of the variables"
        mend = f"head each with a variable's name, such as {next(iter(variables))}"
        raise BayesworkError("name", cause, mend=mend)
    return positions


def checked_ignored(columns: Sequence[str], ignore: Iterable[str]) -> set[str]:
    named = [ignore] if isinstance(ignore, str) else ignore
    ignored = {label_for(column, columns) or column for column in named}
    for column in sorted(ignored.difference(columns)):
        mend = f"the columns are {', '.join(columns)}"
        raise BayesworkError("name", f'there is no column "{column}" to ignore', mend=mend)
    return ignored


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


@dataclass(frozen=True, slots=True)
class Picked:
    """A column as its different cells, and which of them each row has."""

    distinct: Column
    picks: Array

    def __getitem__(self, row: int) -> object:
        return self.distinct[self.picks[row]]


class Coder(dict[object, int]):
    """The position of each cell's state, worked out once for each different cell."""

    def __init__(self, states: Sequence[str], blanks: Collection[str] = ()) -> None:
        super().__init__({None: BLANK})
        self.states, self._blanks = states, {"", *blanks}
        self._are_numbers = all(number_in(state) is not None for state in states)

    def __missing__(self, cell: object) -> int:
        if is_missing(cell):
            return BLANK
        state = state_for(cell, self.states)
        code = UNKNOWN if state is None else self.states.index(state)
        if cell not in self.states and self._is_blank(str(cell)):
            code = BLANK
        if len(self) < _MOST_REMEMBERED:
            self[cell] = code
        return code

    def _is_blank(self, text: str) -> bool:
        return tidy(text) in self._blanks or (self._are_numbers and is_gap(text))

    def refusal(self, name: str, cell: object) -> BayesworkError:
        """What to say of a cell that is none of the variable's states."""
        error = unknown_state(name, cell, self.states)
        if not is_gap(str(cell)):
            return error
        mend = f'if that means unobserved, leave it empty or give --blank "{tidy(str(cell))}"'
        return BayesworkError(error.kind, error.cause, mend=mend)

    def codes(self, cells: Column | Picked) -> Array:
        if isinstance(cells, Picked):
            return self.codes(cells.distinct).take(cells.picks)
        try:
            return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))
        except TypeError:
            # A list, or anything else that cannot be a key, is no state.
            return self.codes([c if isinstance(c, Hashable) else str(c) for c in cells])


def is_missing(cell: object) -> bool:
    """Whether this is one of the ways that data frames have of marking a gap."""
    return cell is None or type(cell).__name__ == "NAType" or cell != cell
