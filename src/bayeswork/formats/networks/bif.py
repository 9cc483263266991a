"""BIF, the Interchange Format for Bayesian Networks."""

import re
from collections.abc import Iterable, Sequence
from itertools import product, repeat
from math import prod

import numpy as np

from bayeswork.formats.networks.drafts import (
    Domains,
    Draft,
    case_text,
    check_count,
    flaw,
    not_plain,
)
from bayeswork.formats.networks.text import (
    cases,
    check_encoding,
    check_names,
    decoded,
    place_at,
    probabilities,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network

# Once comments, properties and quoted names are gone, brackets and semicolons are all syntax.
_ASIDE = re.compile(
    r"""  "(?P<quoted>[^"\n]*)"
        | //[^\n]*
        | /\*.*?(?:\*/|\Z)
        | (?P<before>[{;\n][ \t]*) property(?=[\s"])(?![ \t]*[,|])
          (?:"[^"]*"|[^;"\n{}]|\{[^{}\n]*\}|"|\n\s*+(?![(}]|(?:type|table|default|property)\b))*+
    """,
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(
    r"""[\s;]*+ variable \s++ ([^\s{}]++) \s*+ \{ [\s;]*+
        type \s++ discrete \s*+ \[ \s*+ (\d{1,9} \s*+ \] \s*+ \{ [^}]*+) \} [\s;]*+ \}
    """,
    re.VERBOSE,
)
_TABLE = re.compile(r"[\s;]*+probability\s*+\(([^{]*)\)\s*+\{")
_TITLE = re.compile(r"[\s;]*+network\b([^{]*+)\{[\s;]*+\}")
_ENTRY = re.compile(r"\s*(?:\((?P<case>.*)\)|(?P<keyword>table|default)\b)(?P<numbers>[^()]*)")
_BARE = re.compile(r"(?!(?:property|variable|probability|network)$)(?:[\w.+<>=-]|/(?![/*]))+")
_QUOTABLE = re.compile(r'[^"\n\r]+')
# A quoted name is replaced by this and its number.
_MARK = "\0"


def read(content: bytes) -> Network:
    text = decoded(content)
    network = _Reader(text).network()
    if not text.isascii():
        check_encoding(network)
    return network


class _Reader:
    def __init__(self, text: str) -> None:
        self._source = text
        self._quoted: list[str] = []
        if _MARK in text:
            raise flaw("this is not text in UTF-8", "save it as UTF-8")
        if '"' in text or "property" in text or ("/" in text and re.search("/[/*]", text)):
            text = _ASIDE.sub(self._set_aside, text)
        self._text = text
        self._draft = Draft()
        # Large files repeat themselves, so each different declaration is read only once.
        self._states: dict[str, tuple[str, ...]] = {}

    def _set_aside(self, match: re.Match[str]) -> str:
        if match["quoted"] is not None:
            self._quoted.append(match["quoted"])
            return f" {_MARK}{len(self._quoted) - 1} "
        return (match["before"] or "").replace("\n", "") + " " + "\n" * match[0].count("\n")

    def _words(self, text: str) -> list[str]:
        words = text.replace(",", " ").replace("|", " ").split()
        if not self._quoted:
            return words
        return [self._quoted[int(word[1:])] if word[0] == _MARK else word for word in words]

    def network(self) -> Network:
        text, at = self._text, 0
        tables = []
        try:
            while True:
                while block := _VARIABLE.match(text, at):
                    self._declare(*block.groups())
                    at = block.end()
                while block := _TABLE.match(text, at):
                    start = block.end()
                    end = text.find("}", start)
                    if end < 0 or "{" in (body := text[start:end]):
                        raise flaw("this block is never closed", 'end it with "}"')
                    tables.append((at, block[1], body))
                    at = end + 1
                if block := _TITLE.match(text, at):
                    self._draft.name, at = " ".join(self._words(block[1])), block.end()
                elif not _VARIABLE.match(text, at):
                    break
            self._check_end(text[at:])
            for at, family, body in tables:  # noqa: B007 (`at` places the error)
                if not (names := self._words(family)):
                    raise flaw("this table names no variable")
                self._draft.add_table(names[0], tuple(names[1:]), body, self._rows)
        except BayesworkError as error:
            line = place_at(text, at).line
            start = sum(len(part) + 1 for part in self._source.split("\n")[: line - 1])
            raise error.at(place_at(self._source, start)) from None
        return self._draft.finish()

    def _check_end(self, rest: str) -> None:
        if not rest.replace(";", " ").strip():
            return
        if found := re.match(r"\s*variable\s+(\S+)\s*\{[\s;]*type\s+continuous", rest):
            raise not_plain(f'"{" ".join(self._words(found[1]))}" is continuous')
        mend = 'write "variable x { type discrete [2] { a, b }; }" or "probability (x) { ... }"'
        raise flaw("this is not a block of BIF", mend)

    def _declare(self, word: str, declaration: str) -> None:
        name = " ".join(self._words(word)) if self._quoted else word
        if (states := self._states.get(declaration)) is None:
            states = self._states[declaration] = self._declared_states(name, declaration)
        self._draft.declare(name, states)

    def _declared_states(self, name: str, declaration: str) -> tuple[str, ...]:
        """The states in text such as `2] { a, b`."""
        count, listed = int(declaration.partition("]")[0]), declaration.partition("{")[2]
        states = self._words(listed)
        if len(states) > count == listed.count(",") + 1:
            # Some programs leave a state that has spaces unquoted.
            states = [" ".join(self._words(part)) for part in listed.split(",")]
        if count != len(states):
            cause = f'"{name}" declares {count} states and lists {len(states)}'
            raise flaw(cause, "correct the count, and put a state that has a space in quotes")
        return tuple(states)

    def _rows(
        self, body: str, child: str, parents: Sequence[str], domains: Domains
    ) -> tuple[str, ...]:
        body = body.replace("\n", " ").replace(",", " ").replace("|", " ")
        return _usual_rows(body, domains[:-1]) or self._any_rows(body, (child, *parents), domains)

    def _any_rows(self, body: str, family: Sequence[str], domains: Domains) -> tuple[str, ...]:
        """Labelled rows override `table`, and `default` fills what is left."""
        child, *parents = family
        entries: dict[tuple[str, ...] | str, str] = {}
        for statement in filter(str.strip, body.split(";")):
            if not (entry := _ENTRY.fullmatch(statement)):
                cause = f'the table of "{child}" has "{statement.strip()[:40]}", which is not a row'
                raise flaw(cause, 'write "(a, b) 0.1, 0.9;" or "table 0.1, 0.9;"')
            key = entry["keyword"] or _checked_case(self._words(entry["case"]), family, domains)
            if key in entries:
                what = f'"{key}"' if isinstance(key, str) else f"the row{case_text(parents, key)}"
                raise flaw(f'the table of "{child}" has {what} twice', "keep one")
            entries[key] = entry["numbers"]
        count = prod(map(len, domains[:-1]))
        others: Iterable[str | None] = repeat(entries.get("default"), count)
        if "table" in entries:
            # Here alone the child changes slowest.
            numerals = entries["table"].split()
            check_count(child, numerals, count * len(domains[-1]))
            others = [" ".join(numerals[row::count]) for row in range(count)]
        elif entries.keys() == {"default"}:
            return (entries["default"],) * count
        rows = []
        for case, other in zip(product(*domains[:-1]), others, strict=True):
            if (row := entries.get(case, other)) is None:
                cause = f'the table of "{child}" has no row{case_text(parents, case)}'
                raise flaw(cause, 'add it, or a "default" row')
            rows.append(row)
        return tuple(rows)


def _usual_rows(body: str, domains: Domains) -> tuple[str, ...] | None:
    """The rows of a block as programs write it, in bulk: a root's `table`, or every row in turn."""
    pieces = body.replace(")", ";").split(";")
    if pieces.pop().strip() or not pieces:
        return None
    if not domains:
        keyword, _, row = pieces[0].lstrip().partition(" ")
        return (row,) if keyword == "table" and len(pieces) == 1 else None
    rows, sizes = pieces[1::2], [*map(len, domains)]
    if len(pieces) != 2 * prod(sizes):
        return None
    indent, _, first = pieces[0].partition("(")
    if indent.strip():
        return None
    labels, opening, gap = "".join(pieces[0::2]), indent + "(", "  " if "  " in first else " "
    if labels == _first_fastest(opening, gap, domains):
        return tuple(np.array(rows, object).reshape(sizes[::-1]).T.flat if sizes[1:] else rows)
    last_fastest = opening + opening.join(map(gap.join, product(*domains)))
    return tuple(rows) if labels == last_fastest else None


def _first_fastest(opening: str, gap: str, domains: Domains) -> str:
    """The labels of all the rows end to end, with the first parent changing fastest.

    >>> _first_fastest("(", " ", (("a", "b"), ("x", "y")))
    '(a x(b x(a y(b y'
    """
    labels = opening.join([*domains[0], ""])
    for states in domains[1:]:
        labels = "".join([labels.replace(opening, gap + state + opening) for state in states])
    return opening + labels.removesuffix(opening)


def _checked_case(case: Sequence[str], family: Sequence[str], domains: Domains) -> tuple[str, ...]:
    child, *parents = family
    if len(case) != len(parents):
        cause = f'"{child}" has {len(parents)} parents, but a row labelled ({", ".join(case)})'
        raise flaw(cause, "label a row with one state of each parent")
    for parent, state, states in zip(parents, case, domains, strict=False):
        if state not in states:
            cause = f'the table of "{child}" has a row for "{state}", not a state of "{parent}"'
            raise flaw(cause, f"its states are {', '.join(states)}")
    return tuple(case)


def _word(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{name}"'


def write(network: Network) -> str:
    check_names(network, "BIF", _QUOTABLE, _QUOTABLE)
    states = {node.name: tuple(map(_word, node.states)) for node in network.nodes}
    title = _word(network.name) if _QUOTABLE.fullmatch(network.name) else "unknown"
    lines = [f"network {title} {{", "}"]
    for name, listed in states.items():
        declaration = f"  type discrete [ {len(listed)} ] {{ {', '.join(listed)} }};"
        lines += [f"variable {_word(name)} {{", declaration, "}"]
    for node in network.nodes:
        given = " | " + ", ".join(map(_word, node.parents)) if node.parents else ""
        lines.append(f"probability ( {_word(node.name)}{given} ) {{")
        for case, row in zip(cases(node, states), node.rows, strict=True):
            label = f"({', '.join(case)})" if case else "table"
            lines.append(f"  {label} {', '.join(probabilities(row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"
