"""Checking `cases` and `network`, whose columns and nodes become variables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from bayeswork.model.checking.cells import Row, Table, label_for
from bayeswork.model.checking.scope import Scope, suggestion
from bayeswork.model.errors import BayesworkError
from bayeswork.model.laws import FromBase
from bayeswork.model.problem import Variable
from bayeswork.model.syntax import Node, Statement

if TYPE_CHECKING:
    from bayeswork.model.network import Network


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
        from bayeswork.model.checking.cases import add_cases

        add_cases(scope, file, weight[0] if weight else None, files)


def column_at(table: Table, file: Node, column: Node) -> int:
    name = label_for(column.text, dict.fromkeys(table.columns))
    if name is None or column.parts:
        mend = suggestion(column.text, table.columns, "columns")
        raise column.error("name", f'{file.text} has no column "{column.text}"', mend)
    if table.columns.count(name) > 1:
        raise repeated_column(file, name)
    return table.columns.index(name)


def repeated_column(file: Node, name: str) -> BayesworkError:
    return file.error("file", f'{file.text} has two columns named "{name}"', "rename one")


def rows_of(table: Table, file: Node) -> list[Row]:
    """The rows, of which there must be some, with no total and none wider than the header."""
    from bayeswork.model.checking.totals import refuse_totals

    rows = list(table.rows)
    if not rows:
        raise file.error("file", f"{file.text} has no rows below its header", "add some")
    for row, cells in rows:
        if len(cells) > len(table.columns):
            cause = f"row {row} of {file.text} has more cells than the header"
            raise file.error("file", cause, "name each column, and quote a cell that holds a comma")
    refuse_totals(file, table, rows)
    return rows
