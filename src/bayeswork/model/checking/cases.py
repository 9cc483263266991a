"""A table of cases, whose columns become variables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bayeswork.model.bases import Cases
from bayeswork.model.checking.bases import Files, column_at, repeated_column, rows_of
from bayeswork.model.checking.cells import Row, tidy
from bayeswork.model.checking.columns import Column, read_column
from bayeswork.model.checking.scope import Scope
from bayeswork.model.checking.totals import refuse_margins
from bayeswork.model.laws import FromBase
from bayeswork.model.numbers import Exact
from bayeswork.model.numerals import number_in
from bayeswork.model.problem import Variable
from bayeswork.model.syntax import Node
from bayeswork.model.values import BLANK, Value

_NAMED_LIKE_COUNT = r"(?i)(.*[ _.])?(freq|frequency|counts?)|n|number|total|cases"


def _warn_of_note(scope: Scope, file: Node, rows: Sequence[Row]) -> None:
    row, (lead, *others) = rows[-1]
    if others and not "".join(others).strip() and all(cells[0] != lead for _, cells in rows[:-1]):
        scope.warn(
            file, f'row {row} of {file.text} holds only "{tidy(lead)}", and counts as a case'
        )


def add_cases(scope: Scope, file: Node, weight: Node | None, files: Files) -> None:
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
            columns[name] = columns[name]._replace(flaw=repeated_column(file, name))
    if weight is None and max(tally.values()) == 1:
        _refuse_counts(file, columns)
    rows = _weighed_rows(file, tally, columns, weighing)
    if columns.pop(weighing, None):
        refuse_margins(file, list(columns), rows)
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


def _numbers(column: Column) -> dict[str, Exact]:
    return {cell: value for cell, value in column.values.items() if isinstance(value, Exact)}


def _refuse_counts(file: Node, columns: Mapping[str, Column]) -> None:
    """Refuse a table of distinct rows that has a column named like a count."""
    for name, column in columns.items():
        is_numeric = column.flaw or column.strays or _numbers(column)
        if re.fullmatch(_NAMED_LIKE_COUNT, name) and is_numeric:
            mend = f'add weight "{name}" if it is, or weight 1 if each row is one case'
            raise file.error("model", f"{file.text} looks like a table of counts", mend)
