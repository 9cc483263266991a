"""Learning tables from cases, for a given network or a naive Bayes classifier."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from math import prod

import numpy as np

from bayeswork.api.cases import (
    UNKNOWN,
    Coder,
    checked_ignored,
    is_missing,
    matched_columns,
    open_cases,
)
from bayeswork.api.probabilities import key_text, unknown_label
from bayeswork.engine.network.arithmetics import Array
from bayeswork.engine.network.fitting import Fit, fit
from bayeswork.formats.columns import Chunk, Columns
from bayeswork.formats.headers import is_figures
from bayeswork.formats.networks.drafts import Draft
from bayeswork.model import limits
from bayeswork.model.checking.amounts import is_gap
from bayeswork.model.checking.cells import label_for, tidy
from bayeswork.model.checking.columns import read_column
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network
from bayeswork.model.progress import Progress, unwatched


def learn(
    structure: Network,
    cases: object,
    prior: float,
    ignore: Iterable[str],
    blanks: Collection[str],
    progress: Progress = unwatched,
) -> tuple[Fit, list[str]]:
    """The structure with tables fitted to a file or frame of cases, and any doubts about them."""
    names = [node.name for node in structure.nodes]
    with open_cases(cases, names) as table:
        columns = _coded_cases(structure, table, ignore, blanks)
    # How many rounds EM will take is not known, so the end always seems a few away.
    fitted = fit(structure, columns, prior, lambda rounds: progress(rounds, rounds + 10))
    doubts = []
    if not fitted.settled:
        doubts.append(f"EM, which fills in blanks, had not settled after {fitted.rounds} rounds")
    if hidden := [name for name in names if name not in columns]:
        doubts.append(f"no column gives {', '.join(hidden)}, so the cases may not fix their tables")
    return fitted, doubts


def _coded_cases(
    structure: Network, table: Columns, ignore: Iterable[str], blanks: Collection[str]
) -> dict[str, Array]:
    """Each variable's column as positions of states. A cell that is not a state is refused."""
    states = {node.name: node.states for node in structure.nodes}
    positions = matched_columns(table.names, states, ignore)
    coders = {name: Coder(states[name], blanks) for name in positions}
    parts: dict[str, list[Array]] = {name: [] for name in positions}
    for chunk in _sound(table.chunks):
        for name, at in positions.items():
            codes = coders[name].codes(chunk.columns[at])
            for row in np.flatnonzero(codes == UNKNOWN).tolist():
                error = coders[name].refusal(name, chunk.columns[at][row])
                cause = f"row {chunk.numbers[row]}: {error.cause}"
                raise BayesworkError("name", cause, mend=error.mend)
            parts[name].append(codes.astype(np.min_scalar_type(-len(states[name]) - 1)))
    return {name: np.concatenate(codes) for name, codes in parts.items()}


def naive_bayes(
    column: str, cases: object, ignore: Iterable[str], blanks: Collection[str]
) -> Network:
    """The structure in which one column is the only parent of all the others."""
    with open_cases(cases, [column]) as table:
        return _classifier(column, table, ignore, blanks)


def _classifier(
    column: str, table: Columns, ignore: Iterable[str], blanks: Collection[str]
) -> Network:
    ignored = checked_ignored(table.names, ignore)
    counts = {
        at: Counter[str]() for at, name in enumerate(table.names) if name not in {"", *ignored}
    }
    names = [table.names[at] for at in counts]
    if (target := label_for(column, names)) is None:
        mend = unknown_label(column, names).mend.replace("values", "columns")
        raise BayesworkError("name", f'there is no column "{column}"', mend=mend)
    for chunk in _sound(table.chunks):
        for at, seen in counts.items():
            for cell, count in Counter(chunk.columns[at]).items():
                if not is_missing(cell) and tidy(key_text(cell)) not in ("", *blanks):
                    seen[cell if isinstance(cell, str) else key_text(cell)] += count
            if len(seen) > 10 * limits.FITTED_STATES:
                raise _not_states(table.names[at])
    draft = Draft("naive_bayes")
    for name, seen in zip(names, counts.values(), strict=True):
        draft.declare(name, _states(name, seen))
    for name in names:
        parents = [] if name == target else [target]
        entries = prod(len(draft.states[each]) for each in (*parents, name))
        draft.add_numerals(name, parents, ["1"] * entries)
    return draft.finish(weights=True)


def _states(name: str, seen: Mapping[str, int]) -> tuple[str, ...]:
    column = read_column(name, seen)
    # Numbers serve as labels here, so it does not matter how one is to be read.
    if column.flaw and not all(map(is_figures, seen)):
        raise column.flaw
    spelt = {column.values[cell]: tidy(cell) for cell in sorted(seen, key=seen.__getitem__)}
    is_numeric = not all(isinstance(value, str) for value in spelt)
    states = sorted(label for label in spelt.values() if not (is_numeric and is_gap(label)))
    if not states:
        cause = f'the column "{name}" is all blank'
        raise BayesworkError("model", cause, mend="list it to ignore (--ignore)")
    if len(states) > limits.FITTED_STATES or len(states) == sum(seen.values()) > 10:
        raise _not_states(name)
    return tuple(states)


def _not_states(name: str) -> BayesworkError:
    cause = f'the column "{name}" has too many different values to be a set of states'
    return BayesworkError("model", cause, mend="put them in bands, or list it to ignore (--ignore)")


def _sound(chunks: Iterable[Chunk]) -> Iterable[Chunk]:
    rows = 0
    for chunk in chunks:
        for at in chunk.overlong:
            cause = f"row {chunk.numbers[at]} has more cells than the header"
            raise BayesworkError("file", cause, mend="put a cell that holds a separator in quotes")
        rows += len(chunk.numbers)
        yield chunk
    if not rows:
        raise BayesworkError("file", "there are no cases to learn from", mend="add some rows")
