"""The posterior of one variable for every row of a table."""

import codecs
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bayeswork.answers.solver import Solver
from bayeswork.api.cases import UNKNOWN, Coder, Picked, matched_columns, open_cases
from bayeswork.api.networks import NetworkQueries
from bayeswork.api.writing import replacing
from bayeswork.engine.network.arithmetics import Array
from bayeswork.engine.network.batches import BLANK, posteriors
from bayeswork.formats.columns import Column, Writer, csv_writer, is_parquet
from bayeswork.model.errors import BayesworkError
from bayeswork.model.progress import Progress, unwatched

ERROR = "error"
_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": ",", "": ","}
# Naming the findings that conflict takes several queries, so it is done for only so many cases.
_MOST_EXPLAINED = 200


class Scores(NamedTuple):
    """A row for each label and a column for each case, NaN where the case has an error."""

    shares: Array
    errors: dict[int, str]


class Scorer:
    """Scores rows that have these columns. The target's own column is not taken as evidence."""

    def __init__(
        self,
        queries: NetworkQueries,
        target: str,
        columns: Sequence[str],
        ignore: Iterable[str] = (),
        blanks: Collection[str] = (),
    ) -> None:
        self._queries, self._target = queries, queries.axis(target)
        if self._target in queries.observed:
            cause = f"{target} has been observed, so no case can change it"
            raise BayesworkError("model", cause, mend="score another variable")
        self.positions = matched_columns(columns, queries.names, ignore)
        self.positions.pop(target, None)
        nodes = queries.factors.nodes
        self.labels = nodes[self._target].states
        self._coders = {n: Coder(nodes[queries.axis(n)].states, blanks) for n in self.positions}
        self._explained: dict[tuple[tuple[str, int], ...], str] = {}

    def score(self, count: int, cells: Mapping[str, Column | Picked]) -> Scores:
        """`cells` has a column for each of `positions`."""
        queries, codes, errors = self._queries, {}, dict[int, str]()
        for name, column in cells.items():
            coder = self._coders[name]
            codes[queries.axis(name)] = coded = coder.codes(column)
            messages: dict[str, str] = {}
            for row in np.flatnonzero(coded == UNKNOWN).tolist():
                if (text := str(column[row])) not in messages:
                    messages[text] = coder.refusal(name, text).message
                errors.setdefault(row, messages[text])
                coded[row] = BLANK
        fixed = {axis: np.full(count, state) for axis, state in queries.observed.items()}
        shares = posteriors(queries.factors, self._target, codes | fixed, count)
        for axis in codes.keys() & fixed.keys():
            shares[:, (codes[axis] != BLANK) & (codes[axis] != fixed[axis])] = np.nan
        for row in np.flatnonzero(np.isnan(shares[0])).tolist():
            if row not in errors:
                errors[row] = self._conflict({axis: int(c[row]) for axis, c in codes.items()})
        shares[:, list(errors)] = np.nan
        return Scores(shares, errors)

    def _conflict(self, codes: Mapping[str, int]) -> str:
        findings = tuple((axis, state) for axis, state in codes.items() if state != BLANK)
        if findings not in self._explained and len(self._explained) < _MOST_EXPLAINED:
            cause = self._queries.impossible(dict(findings)).cause
            self._explained[findings] = f"impossible: {cause}"
        return self._explained.get(findings, "impossible: these findings cannot all happen")


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


@dataclass(frozen=True, slots=True)
class Tally:
    """What scoring a file came to. `first_error` starts with its row."""

    used: Sequence[str]
    rows: int
    failed: int
    first_error: str


def score_file(
    solver: Solver,
    cases: Path,
    target: str,
    output: Path | None,
    *,
    ignore: Iterable[str] = (),
    blanks: Collection[str] = (),
    progress: Progress = unwatched,
) -> Tally:
    """Copy the cases to a file, or standard output, with a column a label and one for errors."""
    queries = NetworkQueries(solver)
    rows, failed, first_error = 0, 0, ""
    with open_cases(cases, queries.names) as table:
        scorer = Scorer(queries, target, table.names, ignore, blanks)
        added = [*(f"P({target} = {label})" for label in scorer.labels), ERROR]
        names = [*table.names, *(unused_name(name, table.names) for name in added)]
        own = table.types or ["string"] * len(table.names)
        with _writer(output, names, [*own, *["double"] * len(scorer.labels), "string"]) as write:
            for chunk in table.chunks:
                count = len(chunk.numbers)
                cells = {name: chunk.columns[at] for name, at in scorer.positions.items()}
                shares, errors = scorer.score(count, cells)
                errors |= dict.fromkeys(chunk.overlong, "this row has more cells than the header")
                results = shares.astype(object)
                results[:, list(errors)] = None
                write([*chunk.columns, *results.tolist(), list(map(errors.get, range(count)))])
                if errors and not failed:
                    first_error = f"row {chunk.numbers[min(errors)]}: {errors[min(errors)]}"
                rows, failed = rows + count, failed + len(errors)
                progress(chunk.share, 1)
    return Tally(list(scorer.positions), rows, failed, first_error)


@contextmanager
def _writer(path: Path | None, names: Sequence[str], types: Sequence[object]) -> Iterator[Writer]:
    if path is None:
        yield csv_writer(codecs.getwriter("utf-8")(sys.stdout.buffer), names)
    elif is_parquet(path):
        from bayeswork.formats.parquet import parquet_writer

        with replacing(path) as scratch, parquet_writer(scratch, names, types) as write:
            yield write
    elif (suffix := path.suffix.lower()) in _DELIMITERS:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield csv_writer(stream, names, _DELIMITERS[suffix])
    else:
        cause = f'scores cannot be written as "{suffix}"'
        raise BayesworkError("file", cause, mend="end the name with .csv, .tsv or .parquet")
