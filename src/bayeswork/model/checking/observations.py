"""Checking `observe`, and keeping track of what has been observed so far."""

from collections.abc import Sequence
from copy import copy

from bayeswork.model.checking import bases, comparisons, laws, repeats
from bayeswork.model.checking.amounts import numbers_in
from bayeswork.model.checking.cells import label_for, tidy
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import first_of, listing, several_of, suggestion
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Index,
    Literal,
    Observation,
    Ref,
    conjuncts,
    equals,
    evaluate,
    is_constant,
    kind_of,
    names_in,
    position,
    rewrite,
    walk,
)
from bayeswork.model.numbers import INFINITY
from bayeswork.model.precedence import SUM
from bayeswork.model.problem import Variable
from bayeswork.model.spelling import spell, write, write_all
from bayeswork.model.syntax import Node, Statement
from bayeswork.model.values import Value

_TRUTHS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}


class Observed:
    """The observations above some line."""

    def __init__(self) -> None:
        self._observations: list[Observation] = []
        self._events: set[Expr] = set()
        # The highest repeat mentioned, which is None where chance decides.
        self._highest: dict[str, int | None] = {}
        self._evidence = Evidence()

    def fork(self) -> "Observed":
        fork = copy(self)
        fork._observations = self._observations.copy()
        fork._events, fork._highest = self._events.copy(), self._highest.copy()
        return fork

    @property
    def evidence(self) -> Evidence:
        if len(self._evidence.observed) != len(self._observations):
            self._evidence = Evidence(tuple(self._observations))
        return self._evidence

    def observe(
        self, checker: Checker, statement: Statement, files: bases.Files
    ) -> list[Observation]:
        """Take in an `observe` line, and give its steps."""
        subject, *others = statement.parts
        place, start = statement.place, len(self._observations)
        if statement.keyword == "observe likelihood":
            self._add([_report(checker, subject, others[0], place)])
        elif statement.keyword == "observe from":
            cells = _column(_repeats(checker, subject), others, files)
            self._add(self._in_turn(checker, subject, cells, place))
        else:
            subject = _with_bare_list(checker, subject)
            has_lists = subject.form == "and" and any(_lists(checker, p) for p in subject.parts)
            for part in subject.parts if has_lists else (subject,):
                self._add(self._steps(checker, part, place))
        return self._observations[start:]

    def _add(self, steps: Sequence[Observation]) -> None:
        for step in steps:
            self._note(step.subject)
        self._observations.extend(steps)

    def _steps(self, checker: Checker, node: Node, place: Place | None) -> list[Observation]:
        if not _lists(checker, node):
            return [Observation(self._event(checker, node), place=place)]
        whole, _, right = node.parts
        return self._in_turn(checker, whole, _items(checker, whole, right), place)

    def _event(self, checker: Checker, node: Node) -> Expr:
        event = checker.event(node)
        if not names_in(event):
            mend = "observe something about a variable, as in die > 3"
            raise node.error("model", f"{write(node)} does not depend on chance", mend)
        self._refuse_twice(node, conjuncts(event))
        return event

    def _refuse_twice(self, node: Node, events: Sequence[Expr]) -> None:
        plain = [_plainly(event) for event in events]
        if self._events.issuperset(plain) or len(set(plain)) < len(plain):
            name = next(iter(names_in(*events)))
            cause = f"{write(node)} is observed twice, but one name is one draw"
            mend = f"for several, define {name}[2] ~ ... and observe {name}[1] and {name}[2]"
            if any(isinstance(part, Ref) and part.index for part in walk(*events)):
                mend = "remove one, or give it the index of another repeat"
            raise node.error("model", cause, mend)
        self._events.update(plain)

    def _in_turn(
        self, checker: Checker, whole: Node, values: Sequence[Value], place: Place | None
    ) -> list[Observation]:
        name, kind = whole.text, _repeats(checker, whole).kind
        first, last = repeats.extent(checker, whole)
        if whole.form == "name":
            if (highest := self._highest.get(name, first - 1)) is None:
                mend = f"say which they are, as in {name}[3..5] = [...]"
                raise whole.error("model", f"chance decides which {name} comes next", mend)
            first = highest + 1
        end = first + len(values) - 1
        if last is not None and (end > last or (end < last and whole.form == "index")):
            cause = (
                f"these values are for {name}[{first}..{end}], but {write(whole)} ends at {last}"
            )
            raise whole.error("name", cause, f"change the list, or define {name}[] with no end")
        repeats.check_index(checker, whole, end)
        events = [
            Apply("=", (Ref(name, kind, Literal(at), place), Literal(value)), place)
            for at, value in enumerate(values, first)
        ]
        self._refuse_twice(whole, events)
        return [Observation(event, place=place) for event in events]

    def _note(self, subject: Expr) -> None:
        ends: dict[str, Expr] = {}
        for part in walk(subject):
            if isinstance(part, Aggregate):
                ends[part.index] = part.last
            elif isinstance(part, Ref) and part.index is not None:
                at, before = _highest(part.index, ends), self._highest.get(part.name, 0)
                self._highest[part.name] = None if at is None or before is None else max(at, before)


def _lists(checker: Checker, node: Node) -> bool:
    """Whether the node gives the values of repeats, as `x = [H, T]` does."""
    match node:
        case Node("comparison", (whole, Node("="), _)):
            return repeats.is_whole(checker, whole)
    return False


def _highest(index: Expr, ends: dict[str, Expr]) -> int | None:
    last = rewrite(index, lambda part: ends.get(part.name) if isinstance(part, Index) else None)
    return position(evaluate(last), last) if is_constant(last) else None


def _plainly(event: Expr) -> Expr:
    """One spelling for `A` and `A = true`."""
    match event:
        case Apply("=", (subject, Literal(bool(value)))):
            return equals(subject, value)
    return event


def _repeats(checker: Checker, whole: Node) -> Variable:
    if not repeats.is_whole(checker, whole):
        if whole.form == "name":
            repeats.bounds(checker, whole)
        mend = "write it like observe toss from ..., where toss[] ~ ..."
        raise whole.error("model", f"{write(whole)} is not a variable's repeats", mend)
    return checker.scope.variables[whole.text]


def _items(checker: Checker, whole: Node, right: Node) -> list[Value]:
    variable = checker.scope.variables[whole.text]
    items = comparisons.listed(checker, right)
    if not items:
        mend = _as_list(checker, whole, right)
        raise right.error("name", f"{write(whole)} is several repeats, and needs a list", mend)
    return [comparisons.value_of(checker, item, Ref(whole.text, variable.kind)) for item in items]


def _as_list(checker: Checker, whole: Node, right: Node) -> str:
    """How to observe repeats that are set equal to something other than a list of values."""
    variable = checker.scope.variables[whole.text]
    said, value = write(whole), write(right, SUM)
    if right.form in ("list", "set", "and"):
        return f"list the values seen, as in {said} = [{write_all(right.parts) or 'H, T'}]"
    every = f"all({write(several_of(variable, whole))} = {value})"
    if whole.parts or any(node.text in checker.scope.variables for node in right.walk()):
        return f"write {every}, or list a value for each in square brackets"
    first = first_of(variable)
    return f"write {said} = [{value}] for the next, {first} = {value}, or {every}"


def _with_bare_list(checker: Checker, subject: Node) -> Node:
    """`x = H, H, T` as `x = (H, H, T)`, so that its refusal quotes every value."""
    match subject:
        case Node("and", (Node(_, (whole, sign, Node(_, ()) as value)) as first, *others)):
            are_values = all(_is_value(checker, whole, node) for node in others)
            if are_values and _lists(checker, first) and not comparisons.listed(checker, value):
                values = subject._replace(parts=(value, *others), start=value.start)
                return first._replace(parts=(whole, sign, values))
    return subject


def _is_value(checker: Checker, whole: Node, node: Node) -> bool:
    return node.form in ("number", "truth") or (whole.text, node.text) in checker.scope.labelled


def _column(variable: Variable, source: Sequence[Node], files: bases.Files) -> list[Value]:
    file, *named = source
    column = named[0] if named else file._replace(text=variable.name)
    table = files.table(file.text, [column.text])
    at = 0 if not named and len(table.columns) == 1 else bases.column_at(table, file, column)
    rows = [(row, cells[at]) for row, cells in bases.rows_of(table, file)]
    # A column may be shorter than those beside it.
    while len(rows) > 1 and not tidy(rows[-1][1]):
        rows.pop()
    if not named and label_for(table.columns[at], [variable.name]) is None:
        _refuse_missing_header(variable, file, table.columns[at])
    distinct = list(dict.fromkeys(cell for _, cell in rows))
    values = _cell_values(variable, distinct, table.decimal_mark)
    for row, cell in rows:
        if cell not in values:
            raise _stray(variable, tidy(cell), f"row {row} of {file.text}").at(file.place)
    return [values[cell] for _, cell in rows]


def _refuse_missing_header(variable: Variable, file: Node, header: str) -> None:
    if _cell_values(variable, [header], "."):
        cause = f'{file.text} starts with the value "{header}", which would be lost as its header'
        raise file.error("file", cause, f'put a row that says "{variable.name}" above it')


def _cell_values(variable: Variable, cells: list[str], decimal_mark: str) -> dict[str, Value]:
    if variable.kind == "number":
        return dict(numbers_in(cells, decimal_mark))
    known: dict[str, Value] = {str(label): label for label in variable.values} or dict(_TRUTHS)
    labels = {cell: label_for(cell, known) for cell in cells}
    return {cell: known[label] for cell, label in labels.items() if label is not None}


def _stray(variable: Variable, cell: str, where: str) -> BayesworkError:
    if not cell:
        return BayesworkError("file", f"{where} is blank", mend="fill it in, or remove the row")
    mend = suggestion(cell, map(str, variable.values), "labels")
    if variable.kind != "label":
        mend = "it must be a number" if variable.kind == "number" else "write true or false, 1 or 0"
    return BayesworkError("file", f'{where} has "{cell}", which is no {variable.name}', mend=mend)


def _report(checker: Checker, node: Node, listed: Node, place: Place | None) -> Observation:
    """`observe x likelihood {a: 4, b: 1}`."""
    subject = checker.expr(node)
    if listed.form != "set" or not names_in(subject):
        mend = "write it like observe x likelihood {a: 4, b: 1}"
        raise listed.error("syntax", "a likelihood weighs each value of a variable", mend)
    weights: dict[Value, Expr] = {}
    for key, weight in laws.pairs(listed):
        if (value := comparisons.value_of(checker, key, subject)) in weights:
            raise key.error("model", f"{write(key)} is listed twice", "list it once")
        if not 0 <= checker.constant(weight, "a likelihood") < INFINITY:
            cause = "a likelihood cannot be negative or infinite"
            raise weight.error("model", cause, "use 0 or more, and 0 for a value that is ruled out")
        weights[value] = checker.number(weight)
    every = (True, False) if kind_of(subject) == "truth" else checker.scope.labels_of(subject)
    if missing := [value for value in every if value not in weights]:
        cause = f"this gives no likelihood for {spell(subject)} = {listing(missing)}"
        raise listed.error("model", cause, "list every value, with 0 for one that is ruled out")
    return Observation(subject, tuple(weights.items()), place)
