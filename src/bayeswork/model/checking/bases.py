"""Checking `cases` and `network`, whose columns and nodes become variables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from bayeswork.model.bases import Cases
from bayeswork.model.checking.cells import Row, Table, label_for, tidy
from bayeswork.model.checking.columns import Column, read_column
from bayeswork.model.checking.scope import Scope, suggestion
from bayeswork.model.errors import BayesworkError
from bayeswork.model.laws import FromBase
from bayeswork.model.numbers import Exact
from bayeswork.model.numerals import number_in
from bayeswork.model.problem import Variable
from bayeswork.model.syntax import Node, Statement
from bayeswork.model.values import BLANK, Value

if TYPE_CHECKING:
    from bayeswork.model.network import Network

_NAMED_LIKE_TOTAL = r"(?i)(sub)?totals?|sum"
_NAMED_LIKE_COUNT = r"(?i)(.*[ _.])?(freq|frequency|counts?)|n|number|total|cases"


class Files(Protocol):
    """The files that a problem may name."""

    def table(self, name: str, wanted: Sequence[str] = ()) -> Table:
        """A table whose rows can be gone through more than once."""

    def network(self, name: str) -> "Network": ...


def add_base(scope: Scope, statement: Statement, files: Files) -> None:
    file, *weight = statement.parts
    if scope.base is not None:
        mend = "keep one, and state the rest as a story"
        raise file.error("model", "a problem can build on only one table or network", mend)
    if statement.keyword == "network":
        scope.base = network = files.network(file.text)
        for node in network.nodes:
            scope.add(Variable(node.name, "label", FromBase(), node.states))
    else:
        _add_cases(scope, file, weight[0] if weight else None, files)


def column_at(table: Table, file: Node, column: Node) -> int:
    name = label_for(column.text, dict.fromkeys(table.columns))
    if name is None or column.parts:
        mend = suggestion(column.text, table.columns, "columns")
        raise column.error("name", f'{file.text} has no column "{column.text}"', mend)
    if table.columns.count(name) > 1:
        raise _repeated_column(file, name)
    return table.columns.index(name)


def _repeated_column(file: Node, name: str) -> BayesworkError:
    return file.error("file", f'{file.text} has two columns named "{name}"', "rename one")


def rows_of(table: Table, file: Node) -> list[Row]:
    """The rows, of which there must be some, and none wider than the header."""
    rows = list(table.rows)
    if not rows:
        raise file.error("file", f"{file.text} has no rows below its header", "add some")
    for row, cells in rows:
        if len(cells) > len(table.columns):
            cause = f"row {row} of {file.text} has more cells than the header"
            raise file.error("file", cause, "name each column, and quote a cell that holds a comma")
    return rows


def _warn_of_note(scope: Scope, file: Node, rows: Sequence[Row]) -> None:
    row, (lead, *others) = rows[-1]
    if others and not "".join(others).strip() and all(cells[0] != lead for _, cells in rows[:-1]):
        scope.warn(
            file, f'row {row} of {file.text} holds only "{tidy(lead)}", and counts as a case'
        )


def _add_cases(scope: Scope, file: Node, weight: Node | None, files: Files) -> None:
    unweighted = weight is None or (weight.form, weight.text) == ("number", "1")
    table = files.table(file.text, [] if weight is None or unweighted else [weight.text])
    typed = rows_of(table, file)
    _warn_of_note(scope, file, typed)
    # A column with no name, such as the row numbers of R or pandas, is left out.
    places = {name: at for at, name in enumerate(table.columns) if name}
    tally = Counter(tuple(map(cells.__getitem__, places.values())) for _, cells in typed)
    weighing = "" if weight is None or unweighted else table.columns[column_at(table, file, weight)]
    columns, headings = {}, Counter(table.columns)
    for at, name in enumerate(places):
        # Counts are whole, so a comma in one is between thousands.
        is_count = name == weighing and re.fullmatch(_NAMED_LIKE_COUNT, name)
        mark = table.decimal_mark or ("." if is_count else "")
        columns[name] = read_column(name, _counts(tally, at), mark)
        if headings[name] > 1:
            columns[name] = columns[name]._replace(flaw=_repeated_column(file, name))
    if weight is None and max(tally.values()) == 1:
        _refuse_counts(file, columns)
    rows = _weighed_rows(file, tally, columns, weighing)
    if columns.pop(weighing, None):
        _refuse_margins(file, list(columns), rows)
    for name, column in columns.items():
        scope.add(_variable(name, column.values, file))
    scope.columns = columns
    scope.warnings += [column.warning for column in columns.values() if column.warning]
    scope.base = Cases(tuple(columns), tuple(rows.items()), file.text)


def _weighed_rows(
    file: Node, tally: Mapping[tuple[str, ...], int], columns: Mapping[str, Column], weighing: str
) -> dict[tuple[Value, ...], Exact]:
    """Each different row of values, less the column `weighing`, and how many times it counts."""
    weights = _weights(file, columns[weighing]) if weighing else {}
    weight_at = list(columns).index(weighing) if weighing else None
    kept = [(at, column.values) for at, column in enumerate(columns.values()) if at != weight_at]
    rows: dict[tuple[Value, ...], Exact] = {}
    for cells, times in tally.items():
        row = tuple([values[cells[at]] for at, values in kept])
        weight = 1 if weight_at is None else weights[cells[weight_at]]
        rows[row] = rows.get(row, 0) + times * weight
    return rows


def _counts(tally: Mapping[tuple[str, ...], int], at: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cells, times in tally.items():
        counts[cells[at]] += times
    return counts


def _variable(name: str, reading: Mapping[str, Value], file: Node) -> Variable:
    values = tuple(dict.fromkeys(reading.values()))
    numbers = sorted(value for value in values if not isinstance(value, str))
    if not numbers:
        return Variable(name, "label", FromBase(), values, place=file.place)
    blanks = (BLANK,) if len(numbers) < len(values) else ()
    return Variable(name, "number", FromBase(), (*numbers, *blanks), place=file.place)


def _weights(file: Node, column: Column) -> dict[str, Exact]:
    if column.flaw:
        raise column.flaw
    weights = _numbers(column)
    if stray := [cell for cell in column.values if cell not in weights or weights[cell] < 0]:
        cell = next((cell for cell in stray if number_in(tidy(cell)) is None), stray[0])
        cause = f'a weight in {file.text} is "{cell}"' if tidy(cell) else "a weight is blank"
        raise file.error("file", cause, "each must be a number, 0 or more")
    if not any(weights.values()):
        raise file.error("model", f"every weight in {file.text} is 0", "give some row a weight")
    return weights


def _refuse_margins(
    file: Node, names: Sequence[str], rows: Mapping[tuple[Value, ...], Exact]
) -> None:
    """Refuse rows called totals that do weigh as much as all the others together."""
    whole = sum(rows.values())
    # pandas calls the margins of a cross-table "All".
    like_total = re.compile(_NAMED_LIKE_TOTAL + "|all" * (len(names) > 1))
    for at, name in enumerate(names):
        for word in filter(like_total.fullmatch, {str(row[at]): None for row in rows}):
            if 2 * sum(weight for row, weight in rows.items() if row[at] == word) == whole:
                cause = f'the rows of {file.text} whose {name} is "{word}" count the others again'
                raise file.error(
                    "file", cause, "remove them or, if they are cases, rename that label"
                )


def _numbers(column: Column) -> dict[str, Exact]:
    return {cell: value for cell, value in column.values.items() if isinstance(value, Exact)}


def _refuse_counts(file: Node, columns: Mapping[str, Column]) -> None:
    """Refuse a table of distinct rows that has a column named like a count."""
    for name, column in columns.items():
        is_numeric = column.flaw or column.strays or _numbers(column)
        if re.fullmatch(_NAMED_LIKE_COUNT, name) and is_numeric:
            mend = f'add weight "{name}" if it is, or weight 1 if each row is one case'
            raise file.error("model", f"{file.text} looks like a table of counts", mend)
