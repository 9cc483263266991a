"""Text to statements."""

from collections.abc import Iterator
from itertools import pairwise

from bayeswork.language.doubts import refuse_asked_fact, refuse_leading_sign
from bayeswork.language.expressions import Reader
from bayeswork.language.lexer import Line, document_of, lines_of
from bayeswork.language.sentences import is_asked, reworded
from bayeswork.language.tokens import END, outermost
from bayeswork.model import limits
from bayeswork.model.precedence import OR, RANGE
from bayeswork.model.syntax import (
    COMMANDS,
    Keyword,
    Node,
    Statement,
    refuse_comma_number,
    too_deep,
)

_Parsed = tuple[Keyword, list[Node]]
_MEASURED_BY = dict.fromkeys(("utility", "payoff", "profit", "gain"), "utility")
_MEASURED_BY |= dict.fromkeys(("loss", "cost"), "loss")
_NEW_CLAUSE = [[",", "name", form] for form in ("=", "~", "(")]


def parse(text: str, origin: str = "", command: str = "") -> tuple[Statement, ...]:
    """The statements of a problem. With a `command`, each is one, whether it says so or not.

    >>> [statement.keyword for statement in parse("die ~ choice(1..6)\\nobserve die > 2")]
    ['~', 'observe']
    """
    return _Parser(text, origin, command).statements()


class _Parser:
    def __init__(self, text: str, origin: str, command: str) -> None:
        self._lines = lines_of(document_of(text, origin))
        self._next = next(self._lines, None)
        self._command = command

    def _advance(self) -> None:
        self._next = next(self._lines, None)

    def statements(self) -> tuple[Statement, ...]:
        found: list[Statement] = []
        while (line := self._next) is not None:
            self._advance()
            found.extend(map(self._statement, [line] if self._command else _clauses(line)))
        return tuple(found)

    def _statement(self, line: Line) -> Statement:
        first = line.tokens[0]
        if len(line.tokens) == 1:
            return Statement(">", (first._replace(form="label"),), first.text, first.place)
        typed, tokens = reworded(line.tokens)
        refuse_leading_sign(*typed[:2])
        reader = Reader(tokens)
        if command := reader.advance().text if _is_command(tokens) else self._command:
            keyword, parts = self._commanded(command, reader, line.indent)
        elif _defines(tokens):
            keyword, parts = self._definition(reader, line.indent)
        else:
            said = reader.expression()
            declares = said.form == "in" and said.parts[0].form == "name"
            keyword, parts = ("in", list(said.parts)) if declares else ("", [said])
        reader.expect(END, parts[-1])
        whole = typed[0]._replace(end=typed[-1].end)
        statement = Statement(keyword, tuple(parts), _wording(typed), whole.place)
        if is_asked(line.tokens):
            refuse_asked_fact(statement, whole)
        return statement

    def _definition(self, reader: Reader, indent: int) -> _Parsed:
        targets = [_target(reader)]
        while reader.take(","):
            targets.append(_target(reader))
        keyword: Keyword = "~" if reader.advance().form == "~" else "="
        return keyword, [*targets, self._law(reader, indent)]

    def _law(self, reader: Reader, indent: int) -> Node:
        first = reader.token
        if reader.opens_bars() or not reader.take("given"):
            return reader.expression()
        if reader.depth > limits.NESTING:
            raise too_deep(first)
        subjects = _keys(reader)
        last = subjects.parts[-1]
        said = reader.replacement()
        if last.form == "replacement":
            said, subjects = last.text, subjects._replace(parts=subjects.parts[:-1] + last.parts)
        rows = self._rows(reader, first, subjects, indent)
        return rows._replace(form="replacement", parts=(rows,), text=said) if said else rows

    def _rows(self, head: Reader, first: Node, subjects: Node, indent: int) -> Node:
        if head.token.form == END:
            raise head.token.error("syntax", "this line must end with a colon", 'add ":"')
        head.expect(":", subjects)
        if head.token.form != END:
            mend = "start each on a line of its own, indented"
            raise head.token.error("syntax", "rows go below this line", mend)
        rows = []
        while (line := self._next) is not None and line.indent > indent:
            self._advance()
            rows.append(self._row(Reader(line.tokens, head.depth + 1), line.indent))
        if not rows:
            mend = 'put one for each case or option below it, indented: "    name: ..."'
            raise head.node("rows", first).error("syntax", "no indented rows follow this", mend)
        return head.node("rows", first, subjects, *rows)

    def _row(self, reader: Reader, indent: int) -> Node:
        first = reader.token
        keys = reader.node("keys", first) if reader.take("else") else _keys(reader)
        if not reader.take(":"):
            mend = 'write a row as "case: ...", and do not indent other statements'
            raise reader.token.error("syntax", "this row has no colon after its case", mend)
        row = reader.node("pair", first, keys, self._law(reader, indent))
        reader.expect(END, row)
        return row

    def _commanded(self, command: str, reader: Reader, indent: int) -> _Parsed:
        reader.take(":")
        match command:
            case "observe":
                return _observation(reader)
            case "decide":
                return "decide", self._decision(reader, indent)
            case "cases":
                table = _file(reader, 'cases "people.csv"')
                weighted = reader.take_word("weight")
                return "cases", [table, reader.expression()] if weighted else [table]
            case "network":
                return "network", [_file(reader, 'network "alarm.bif"')]
            case "vary":
                name = _name(reader, "vary reds in 3..8")
                reader.expect("in", name)
                return "vary", [name, reader.expression(RANGE)]
            case "assume" | "check" | "show" | "require":
                return command, [reader.events()]
        raise AssertionError(command)

    def _decision(self, reader: Reader, indent: int) -> list[Node]:
        first = reader.tokens[0]
        name = _name(reader, "decide action by utility:")
        if not (reader.take_word("by") and reader.token.is_word(*_MEASURED_BY)):
            mend = f'write "decide {name.text} by utility:" or "decide {name.text} by loss:"'
            raise reader.token.error("syntax", "a decision must say what it goes by", mend)
        by = reader.token._replace(text=_MEASURED_BY[reader.advance().text])
        return [name, by, self._rows(reader, first, Node("keys", (name,)), indent)]


def _clauses(line: Line) -> Iterator[Line]:
    """The statements of a line such as `n = 10, p = 0.3` or `P(A) = 0.3, P(B) = 0.5`."""
    tokens, start, has_sign = line.tokens, 0, False
    if len(tokens) > 1 and not _is_command(tokens):
        for at, token in outermost(tokens):
            if token.form == "given":
                break
            has_sign |= token.form in ("=", "~")
            if has_sign and [t.form for t in tokens[at : at + 3]] in _NEW_CLAUSE:
                yield Line(line.indent, [*tokens[start:at], token._replace(form=END)])
                start, has_sign = at + 1, False
    yield Line(line.indent, tokens[start:])


def _is_command(tokens: list[Node]) -> bool:
    first, second = tokens[:2]
    if not first.is_word(*COMMANDS) or first.end - first.start > len(first.text):
        return False
    if first.text in ("cases", "network"):
        return second.form in ("label", "name")
    if second.form == "~":
        # `observe ~A` is a complement, and `check ~ bernoulli(p)` a definition.
        return first.end < second.start and second.end == tokens[2].start
    return second.form not in ("=", "[", "in", ",", END)


def _defines(tokens: list[Node]) -> bool:
    """Whether the line starts with names, each perhaps indexed, and then `~` or `=`."""
    depth, wants_name = 0, True
    for token in tokens:
        if depth or token.form == "[":
            depth += (token.form == "[") - (token.form == "]")
        elif token.form == ("name" if wants_name else ","):
            wants_name = not wants_name
        else:
            return not wants_name and token.form in ("~", "=") and token.text != "=="
    return False


def _target(reader: Reader) -> Node:
    name = _name(reader, "x ~ choice(1..6)")
    if not reader.take("["):
        return name
    extent = [] if reader.token.form == "]" else [reader.events()]
    if name.is_word("P", "Pr") and reader.token.form == "given":
        raise name.error("syntax", "a probability takes round brackets", "write P(A | B)")
    reader.expect("]", name)
    target = reader.node("index", name, *extent, text=name.text)
    if reader.token.form == "[":
        raise reader.token.error("syntax", "a repeat has only one index", "write x[5] ~ ...")
    return target


def _name(reader: Reader, example: str) -> Node:
    if reader.token.form != "name":
        raise reader.token.error("syntax", "a name is needed here", f"write it like {example}")
    return reader.advance()


def _file(reader: Reader, example: str) -> Node:
    if reader.token.form != "label":
        mend = f"write it like {example}"
        raise reader.token.error("syntax", "a file's name, in quotes, is needed here", mend)
    return reader.advance()


def _keys(reader: Reader) -> Node:
    first, keys = reader.token, [reader.expression()]
    while reader.take(","):
        keys.append(reader.expression())
    return reader.node("keys", first, *keys)


def _observation(reader: Reader) -> _Parsed:
    subject = reader.events()
    if reader.take_word("likelihood"):
        return "observe likelihood", [subject, reader.expression(OR)]
    if reader.take_word("from"):
        parts = [subject, _file(reader, 'observe x from "flips.csv" column "result"')]
        if reader.take_word("column"):
            parts.append(reader.expression(OR))
        return "observe from", parts
    if subject.form == "and" and subject.parts[-1].form == "number":
        refuse_comma_number(subject)
    return "observe", [subject]


def _wording(tokens: list[Node]) -> str:
    """The statement as it was typed, on one line and without comments."""
    document = tokens[0].document
    assert document is not None
    pieces = []
    for token, following in pairwise(tokens):
        spaced = token.end < following.start
        pieces.append(document.text[token.start : token.end] + " " * spaced)
    return "".join(pieces)
