"""The values of one expression over many plays."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import to_float
from bayeswork.model.values import Value

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

CONTINUOUS = -1
TOO_LARGE = "the numbers here are too large for floating point"
# The product of two such numbers still fits in a machine integer.
_SMALL = 2**31
# Up to this many possible keys, counting them is quicker than sorting them.
_COUNTED_KEYS = 2**16
_SCANNED_GROUPS = 12


@dataclass(frozen=True, slots=True)
class Column:
    """Each play's code for one of some exact values, so rounding never decides an event.

    A play whose value came from a density has the code `CONTINUOUS`, and its entry in `readings`.
    """

    values: Sequence[Value]
    codes: Ints
    readings: Floats | None = None

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_constant(self) -> bool:
        return len(self.values) == 1 and self.readings is None

    @property
    def continuous(self) -> Flags:
        return self.codes < 0

    def take(self, places: Ints) -> "Column":
        if self.is_constant:
            return constant(self.values[0], len(places))
        codes = self.codes[places]
        if self.readings is None or not (codes < 0).any():
            return Column(self.values, codes)
        return Column(self.values, codes, self.readings[places])

    def flags(self) -> Flags:
        return np.array([bool(value) for value in self.values], dtype=bool)[self.codes]

    def floats(self) -> Floats:
        if self.readings is not None and not self.values:
            return self.readings
        if isinstance(self.values, range):
            return np.add(self.codes, self.values.start, dtype=np.float64)
        table = np.array([math.nan if isinstance(v, str) else to_float(v) for v in self.values])
        exact: Floats = table[self.codes]
        return exact if self.readings is None else np.where(self.continuous, self.readings, exact)

    def small_integers(self) -> Ints | None:
        """The values as machine integers, if arithmetic on them is sure to be exact."""
        if isinstance(self.values, range):
            fits = self.values.start > -_SMALL and self.values.stop < _SMALL
            return self.codes + self.values.start if fits else None
        fits = all(isinstance(value, int) and abs(value) < _SMALL for value in self.values)
        if self.readings is not None or not fits:
            return None
        return np.array(self.values, dtype=np.intp)[self.codes]


def unplayable(cause: str) -> BayesworkError:
    return BayesworkError("unsupported", cause)


def constant(value: Value, size: int) -> Column:
    return Column((value,), np.broadcast_to(np.intp(0), size))


def of_flags(flags: Flags) -> Column:
    return Column((False, True), flags.astype(np.intp))


def of_integers(integers: Ints) -> Column:
    least = int(integers.min())
    return Column(range(least, int(integers.max()) + 1), integers - least)


def of_readings(readings: Floats) -> Column:
    return Column((), np.broadcast_to(np.intp(CONTINUOUS), len(readings)), readings)


def of_values(values: Iterable[Value], picks: Ints) -> Column:
    """The value that each play picked, equal values sharing one code."""
    table: dict[Value, int] = {}
    codes = [table.setdefault(value, len(table)) for value in values]
    return Column(tuple(table), picks if len(table) == len(codes) else np.array(codes)[picks])


def merged(size: int, parts: Iterable[tuple[Ints, Column]]) -> Column:
    """One column from parts, each with the places of its plays. Later parts overwrite."""
    table: dict[Value, int] = {}
    codes, readings = np.empty(size, dtype=np.intp), np.zeros(size)
    for places, part in parts:
        if isinstance(part.values, range):
            present, picks = _present(part.codes, len(part.values))
            part = Column([part.values[code] for code in present.tolist()], picks)
        # The last entry is the one that the code -1 finds.
        renamed = [*(table.setdefault(value, len(table)) for value in part.values), CONTINUOUS]
        codes[places] = np.array(renamed)[part.codes]
        if part.readings is not None:
            readings[places] = part.readings
    return Column(tuple(table), codes, readings if codes.min() < 0 else None)


def _present(keys: Ints, span: int) -> tuple[Ints, Ints]:
    """The keys that occur, and each play's place among them."""
    if span > _COUNTED_KEYS:
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys, minlength=span) > 0
    return np.flatnonzero(occurs), keys if occurs.all() else (np.cumsum(occurs) - 1)[keys]


def combinations(columns: Sequence[Column]) -> tuple[list[tuple[Value, ...]], Ints]:
    """The combinations of values that occur, and which of them each play has.

    >>> die = of_integers(np.array([6, 2, 6]))
    >>> combinations([die, constant("red", 3)])
    ([(2, 'red'), (6, 'red')], array([1, 0, 1]))
    """
    found: list[tuple[Value, ...]] = [()]
    picks = columns[0].codes
    for column in columns:
        if column.readings is not None:
            raise unplayable("a continuous value stands where plays are sorted into cases")
        width = len(column.values)
        if width == 1:
            found = [(*earlier, column.values[0]) for earlier in found]
            continue
        keys = picks * width + column.codes if len(found) > 1 else column.codes
        present, picks = _present(keys, len(found) * width)
        found = [(*found[key // width], column.values[key % width]) for key in present.tolist()]
    return found, picks


def groups(columns: Sequence[Column]) -> Iterator[tuple[tuple[Value, ...], Ints]]:
    """Each combination of values that occurs, with the places of the plays that have it."""
    found, picks = combinations(columns)
    if len(found) <= _SCANNED_GROUPS:
        return ((values, np.flatnonzero(picks == k)) for k, values in enumerate(found))
    ends = np.cumsum(np.bincount(picks))[:-1]
    return zip(found, np.split(np.argsort(picks, kind="stable"), ends), strict=True)
