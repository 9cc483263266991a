"""The names that a problem has defined, and what to say of one that it has not."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from bayeswork.model.bases import Base
from bayeswork.model.checking.cells import label_for
from bayeswork.model.errors import BayesworkError, Place, nearest
from bayeswork.model.expressions import (
    Apply,
    Constant,
    Expr,
    Item,
    Literal,
    Ref,
    is_constant,
    kind_of,
    number,
)
from bayeswork.model.laws import Certain, FromBase, Rows
from bayeswork.model.numbers import INFINITY, PI
from bayeswork.model.problem import Decision, Variable
from bayeswork.model.spelling import spell_name, spell_value, value_node, write
from bayeswork.model.syntax import Node
from bayeswork.model.values import Value
from bayeswork.model.wording import listed

if TYPE_CHECKING:
    from bayeswork.model.checking.columns import Column

BUILT_IN = {"pi": Literal(PI, "pi"), "π": Literal(PI, "pi"), "inf": Literal(INFINITY, "inf")}
TRUTH_WORDS = {"True": True, "TRUE": True, "False": False, "FALSE": False}
CHANCES_MEND = "if its rows are the chances of an event, write each like bernoulli(0.1)"
DIE = re.compile(r"(?:d|die|dice)(\d+)|die|dice")
AS_EVENT = ", or state a fact about it"
_TWO_STATES = ({"yes", "no"}, {"true", "false"})
_MOST_LISTED = 8
_MOST_COMPARED = 5_000


class NamedList(NamedTuple):
    """A list's checked items, and nodes that state them again wherever the list is spread out."""

    items: tuple[Expr, ...]
    nodes: tuple[Node, ...]


class Scope:
    """Filled in while the definitions are checked, and only read afterwards."""

    def __init__(self) -> None:
        self.base: Base | None = None
        self.variables: dict[str, Variable] = {}
        self.columns: dict[str, Column] = {}
        self.constants: dict[str, Constant] = {}
        self.lists: dict[str, NamedList] = {}
        self.decisions: dict[str, Decision] = {}
        # Every name that the problem defines anywhere, reached yet or not.
        self.places: dict[str, Place | None] = {}
        self.answers: set[str] = set()
        self.owners: dict[str, list[str]] = {}
        self.labelled: set[tuple[str, str]] = set()
        self.warnings: list[str] = []

    def __contains__(self, name: str) -> bool:
        tables = (self.variables, self.constants, self.lists, self.decisions)
        return any(name in table for table in tables)

    def add(self, variable: Variable) -> None:
        is_new = variable.name not in self.variables
        self.variables[variable.name] = variable
        if is_new and variable.kind == "label":
            for label in variable.values:
                self.owners.setdefault(str(label), []).append(variable.name)
                self.labelled.add((variable.name, str(label)))

    def ref(self, variable: Variable, node: Node) -> Ref:
        """A use of a variable, unless it is a column of a table that could be read in two ways."""
        if variable.name in self.columns and (flaw := self.columns[variable.name].flaw):
            raise node.error(flaw.kind, flaw.cause, flaw.mend)
        return Ref(variable.name, variable.kind, None, node.place)

    def warn(self, node: Node, warning: str) -> None:
        place = node.place
        placed = f"line {place.line}: {warning}" if place else warning
        if placed not in self.warnings[-1:]:
            self.warnings.append(placed)

    def labels_of(self, expr: Expr) -> tuple[str, ...]:
        """Every label that an expression can take."""
        match expr:
            case _ if kind_of(expr) != "label":
                return ()
            case Ref():
                return tuple(map(str, self.variables[expr.name].values))
            case Literal(str(label)):
                return (label,)
            case Constant():
                return self.labels_of(expr.definition)
            case Item() | Apply():
                choices = expr.items if isinstance(expr, Item) else expr.operands[1:]
                return tuple(dict.fromkeys(x for part in choices for x in self.labels_of(part)))
        return ()

    def state_for(self, expr: Expr, truth: bool) -> str | None:
        """The state that means `truth`, for a yes/no variable of a table or network."""
        if not (isinstance(expr, Ref) and kind_of(expr) == "label"):
            return None
        variable = self.variables[expr.name]
        if not isinstance(variable.law, FromBase) or len(variable.values) != 2:
            return None
        states = {str(state).lower(): str(state) for state in variable.values}
        if set(states) not in _TWO_STATES:
            return None
        return next(states[word] for word in states if (word in ("yes", "true")) == truth)

    def holds_chances(self, expr: Expr) -> bool:
        """Whether it is a variable whose every row is a bare number between 0 and 1."""
        variable = self.variables.get(expr.name) if isinstance(expr, Ref) else None
        law = variable.law if variable else None
        return isinstance(law, Rows) and all(
            isinstance(row, Certain) and is_chance(row.value) for _, row in law.rows
        )

    def labelled_event(self, node: Node, advice: str = AS_EVENT) -> Expr:
        """The event that a bare label stands for."""
        if self.columns and node.text not in self.owners and node.text not in self.places:
            cells = {label for owner, label in self.labelled if owner in self.columns}
            node = node._replace(text=label_for(node.text, cells) or node.text)
        owners = [self.variables[name] for name in self.owners.get(node.text, ())]
        if not owners or _numbered_word(node):
            raise self.unknown(node, advice)
        owner, label = owners[0], spell_value(node.text)
        if len(owners) > 1:
            cause = f'"{node.text}" is a label of {listing(owner.name for owner in owners)}'
            raise node.error("name", cause, f"say which, as in {first_of(owner)} = {label}")
        if owner.repeat:
            event = f"{write(several_of(owner))} = {label}"
            mend = f"say which, as in {first_of(owner)} = {label}, any({event}) or count({event})"
            raise node.error("name", f'"{node.text}" could be any repeat of {owner.name}', mend)
        return Apply("=", (self.ref(owner, node), Literal(node.text)), node.place)

    def unknown(self, node: Node, advice: str = "") -> BayesworkError:
        """The refusal of a word, with `advice` if it is no slip for anything else."""
        word = node.text
        if word in self.decisions:
            mend = f"nothing else can depend on it; ask best({word})"
            return node.error("model", f'"{word}" is a decision', mend)
        if word in self.places:
            return self._not_yet(node)
        return node.error("name", f'"{word}" is not defined', self._mend(node, advice))

    def _not_yet(self, node: Node) -> BayesworkError:
        word, place = node.text, self.places[node.text]
        if word in self.answers:
            mend = "only the questions below it can use it"
            return node.error("model", f'"{word}" names an answer', mend)
        here = node.place
        if place and here and place.line <= here.line:
            mend = "use a new name, or repeats such as x[i in 1..5] with x[i - 1]"
            return node.error("name", f'"{word}" is used in its own definition', mend)
        where = f"line {place.line}" if place else "later"
        return node.error("name", f'"{word}" is not defined until {where}', "move that above this")

    def _mend(self, node: Node, advice: str) -> str:
        word = node.text
        if node.form == "index" and word in ("P", "Pr", "E", "Var"):
            return f"write {word}(...) with round brackets"
        if hyphenated := hyphenated_word(node):
            return hyphenated
        if numbered := _numbered_word(node):
            if ways := re.fullmatch(r"(\d+)([CP])(\d+)", numbered):
                return f"write {'C' if ways[2] == 'C' else 'nPr'}({ways[1]}, {ways[3]})"
            return f'if {numbered} is a label, write "{numbered}" in quotes'
        if word in self.owners:
            return f'it is a label; for that one value write "{word}" in quotes'
        if word == "e":
            return "write exp(1)"
        if (repeated := self.variables.get(stem := word.rstrip("0123456789"))) and repeated.repeat:
            return f"write {stem}[{word.removeprefix(stem)}]"
        if (
            word.endswith(("+", "-"))
            and (event := self.variables.get(word[:-1]))
            and event.kind == "truth"
        ):
            return f"write {word[:-1]} for {word[:-1]}+, and not {word[:-1]} for {word[:-1]}-"
        if joined := joined_names(word, self.variables):
            return f'did you mean "{" and ".join(joined)}"?'
        known = [*self.variables, *self.constants, *self.lists, *self.owners]
        if meant := closest(word, known):
            return f'did you mean "{meant}"?'
        if sides := DIE.fullmatch(word):
            return f"a die is drawn from choice(1..{sides[1] or 6})"
        defined = f"; the problem has {listing(self.variables)}" if self.variables else ""
        return f'define it above with "=" or "~"{advice}{defined}'


def first_of(variable: Variable, used: Node | None = None) -> str:
    """The variable as it is typed, or the first of its repeats, or of the slice that is `used`."""
    name = spell_name(variable.name)
    if used and used.parts:
        return f"{name}[{write(used.parts[0].parts[0])}]"
    return f"{name}[{variable.repeat.first}]" if variable.repeat else name


def several_of(variable: Variable, used: Node | None = None) -> Node:
    """Repeats that can be gathered: those `used`, or the first three if they have no end."""
    used, repeat = used or Node("name", (), variable.name), variable.repeat
    if used.parts or not repeat or repeat.last is not None:
        return used
    ends = value_node(repeat.first), value_node(repeat.first + 2)
    return used._replace(form="index", parts=(Node("range", ends),))


def is_chance(expr: Expr) -> bool:
    return kind_of(expr) == "number" and is_constant(expr) and 0 < number(expr) < 1


def hyphenated_word(node: Node) -> str:
    """How to spell a word such as `non-smoker`, if the node begins with one."""
    found = node.document and re.compile(r"\w+(-[^\W\d]\w*)+").match(node.document.text, node.start)
    if not found:
        return ""
    return f"if {found[0]} is one word, write {found[0].replace('-', '_')}"


def _numbered_word(node: Node) -> str:
    """A word such as `2nd`, which is read as a product, if the node ends one."""
    before = node.document.text[max(node.start - 20, 0) : node.start] if node.document else ""
    digits = before[len(before.rstrip("0123456789")) :]
    return digits and digits + node.text


def joined_names(word: str, names: Iterable[str]) -> tuple[str, ...]:
    """The names that `word` runs together, as `AB` does."""
    known = set(names)
    if len(word) > 1 and known.issuperset(word):
        return tuple(word)
    halves = ((name, word[len(name) :]) for name in sorted(known) if word.startswith(name))
    return next((pair for pair in halves if pair[1] in known), ())


def closest(word: str, known: Iterable[str]) -> str | None:
    """`nearest`, kept quick on a huge problem."""
    return nearest(word[:100], islice(known, _MOST_COMPARED))


def listing(values: Iterable[Value]) -> str:
    """A few values, in words.

    >>> listing(["red", "green", "blue"])
    'red, green and blue'
    """
    words = [spell_value(value) for value in islice(values, _MOST_LISTED + 1)]
    return listed([*words[:_MOST_LISTED], "more"] if words[_MOST_LISTED:] else words)


def suggestion(word: str, known: Iterable[str], plural: str) -> str:
    """The way to mend a word that is not among the `known` ones."""
    words = list(known)
    if meant := closest(word, words):
        return f'did you mean "{meant}"?'
    return f"the {plural} are {listing(words)}" if words else f"there are no {plural}"
