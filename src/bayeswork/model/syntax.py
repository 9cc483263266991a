"""A problem as it was stated, before any name is looked up: one tree for text and for Python.

| form | parts | text |
| --- | --- | --- |
| `name`, `label`, `number`, `truth` | | the word, unquoted, or the numeral |
| `or`, `and`, `list`, `set`, `keys` | any number | |
| `comparison`, `sum`, `product` | operands, with a node for each sign between them | |
| `not`, `neg`, `each` | one | |
| `power`, `in`, `within`, `pair` | two | |
| `range` | first, last and perhaps the step | |
| `if` | a condition and its branch, again for each `else if`, and the last branch | |
| `call`, `index` | the arguments, of which the last may be a `given` | the name |
| `given` | what follows the bar | |
| `for` | a term, and the `in` that names its index | |
| `replacement` | a distribution | `with` or `without` |
| `rows` | the `keys` that head the columns, then a `pair` a row; `else` has no keys | |
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError, ErrorKind, Place
from bayeswork.model.families import FAMILIES
from bayeswork.model.operations import OPERATIONS

RESERVED = frozenset(
    {"and", "or", "not", "if", "then", "else", "in", "given", "each", "mod", "true", "false"}
    | {"NOT"}
)
LEAVES = frozenset({"name", "number", "label", "truth"})
# These begin a statement, unless the line defines them.
COMMANDS = frozenset(
    {"observe", "assume", "check", "decide", "show", "vary", "require", "cases", "network"}
)


class Document:
    """The text that nodes point into."""

    def __init__(self, text: str, origin: str = "") -> None:
        self.text = text
        self.origin = origin

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    def place(self, start: int, end: int) -> Place:
        row = bisect_right(self._starts, start) - 1
        line, column = self._lines[row], start - self._starts[row]
        width = max(1, min(end - start, len(line) - column))
        return Place(row + 1, column + 1, width, line, self.origin)


# Tuples, because a large file has millions of nodes and a dataclass is slower to make.
class Node(NamedTuple):
    form: str
    parts: tuple["Node", ...] = ()
    text: str = ""
    document: Document | None = None
    start: int = 0
    end: int = 0

    @property
    def place(self) -> Place | None:
        return self.document.place(self.start, self.end) if self.document else None

    def error(self, kind: ErrorKind, cause: str, mend: str = "") -> BayesworkError:
        return BayesworkError(kind, cause, self.place, mend)

    def is_word(self, *words: str) -> bool:
        return self.form == "name" and self.text in words

    def walk(self) -> Iterator["Node"]:
        """This node and every one inside it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.parts))


# From all six fields, this makes a node in half the time that its constructor takes.
new_node = partial(tuple.__new__, Node)

Keyword: TypeAlias = Literal[
    "~", "=", "in", "", ">", "observe", "observe from", "observe likelihood", "assume", "check",
    "decide", "show", "vary", "require", "cases", "network",
]  # fmt: skip


class Statement(NamedTuple):
    """A line and its rows. `text` is its wording on one line, where it was typed.

    | keyword | parts |
    | --- | --- |
    | `~`, `=` | each `name` or `index` defined, then the right side |
    | `in`, `vary` | a name and its values |
    | none, `check`, `assume`, `observe`, `show`, `require` | one; with none, a fact or a question |
    | `observe from` | the repeats, the file and perhaps the column |
    | `observe likelihood` | the subject and a `set` of pairs |
    | `decide` | its name, `utility` or `loss`, and `rows` |
    | `cases`, `network` | the file and perhaps the weight |
    | `>` | a `label` that holds the prose |
    """

    keyword: Keyword
    parts: tuple[Node, ...]
    text: str = ""
    place: Place | None = None


def chain(form: str, left: Node, sign: str, right: Node) -> Node:
    """A `comparison`, `sum` or `product` of two operands."""
    return Node(form, (left, Node(sign), right))


def is_square(node: Node) -> bool:
    return node.form == "power" and node.parts[1][:3] == ("number", (), "2")


def denied(node: Node) -> Node | None:
    """The name that a word denies, as `T-` does `T+` and `non-smoker` does `smoker`.

    A name in backticks is taken as it stands.
    """
    word = node.text
    if node.form != "name" or not node.document or node.document.text[node.start] == "`":
        return None
    if word.endswith("-"):
        return node._replace(text=f"{word[:-1]}+")
    return node._replace(text=word[4:]) if word.startswith("non-") else None


_OTHER_NAMES = {
    "P": "p pr prob",
    "Var": "V var variance",
    "E": "expectation",
    "SD": "σ sd std stdev stddev",
    "exclusive": "disjoint mutually_exclusive",
} | {name: family.also for name, family in FAMILIES.items()}
_FUNCTIONS = {word: name for name, words in _OTHER_NAMES.items() for word in words.split()}
_FUNCTIONS |= {word: name for name, declared in OPERATIONS.items() for word in declared.other_names}


def function_name(word: str) -> str:
    """The language's own name for a function, where letter case cannot change the meaning.

    >>> [function_name(word) for word in ("Pr", "Bin", "N")]
    ['P', 'binomial', 'N']
    """
    folded = word if len(word) == 1 or word == "Exp" else word.lower()
    return _FUNCTIONS.get(folded, folded)


def too_deep(node: Node) -> BayesworkError:
    cause = f"this is nested more than {limits.NESTING} deep"
    return node.error("limit", cause, "give its inner parts names of their own")


def refuse_comma_number(node: Node) -> None:
    """Where a refusal is due and `node` holds a comma between digits, blame the comma."""
    if node.document is None:
        return
    text = node.document.text
    commas = re.compile("(?<=[0-9]),(?=[0-9])").finditer(text, max(node.start, 0), node.end)
    sides = [(_leading_digits(text[max(0, c.start() - 20) : c.start()][::-1]), c) for c in commas]
    if not sides:
        return
    # Of several, the likeliest is one after a lone 0.
    backwards, comma = min(sides, key=lambda side: side[0] != "0")
    whole, after = backwards[::-1], _leading_digits(text[comma.end() : comma.end() + 20])
    thousands = f"{whole}{after} or " if len(after) == 3 and int(whole) else ""
    raise node._replace(start=comma.start() - len(whole), end=comma.end() + len(after)).error(
        "syntax",
        f'"{whole},{after}" is not a number, because a comma separates things',
        f"write {thousands}{whole}.{after}, or put a space after the comma if they are two",
    )


def _leading_digits(text: str) -> str:
    return text[: len(text) - len(text.lstrip("0123456789"))]
