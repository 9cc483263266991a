"""What the tokens around one show about it."""

from collections.abc import Iterator

from bayeswork.model.syntax import LEAVES, Node

END = "end"
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_CLOSERS = frozenset(BRACKETS.values())
_OPERAND_STARTS = LEAVES | {*BRACKETS, *"+-¬~!√", "not", "if"}
_BEFORE_EVENTS = {*BRACKETS, ",", "=", "!=", ":", "given", "and", "or", "not", "¬", "~"}


def outermost(tokens: list[Node], start: int = 0) -> Iterator[tuple[int, Node]]:
    """Each token from `start` that is in no further brackets, until those around it close."""
    depth = 0
    for at in range(start, len(tokens)):
        form = tokens[at].form
        depth -= form in _CLOSERS
        if depth < 0:
            return
        if depth == 0:
            yield at, tokens[at]
        depth += form in BRACKETS


def opens_bars(tokens: list[Node], at: int) -> bool:
    """Whether this token can be the first bar of `|x|`."""
    return _is_bar(tokens[at]) and any(_is_bar(token) for _, token in outermost(tokens, at + 1))


def _is_bar(token: Node) -> bool:
    return token.form == "given" != token.text


def with_signed_words(tokens: list[Node]) -> list[Node]:
    """The line with `T+`, `O-` and a lone `+` or `-` as words, where no operand follows them."""
    read: list[Node] = []
    for at, token in enumerate(tokens):
        if token.form not in ("+", "-") or _has_operand(tokens, at):
            read.append(token)
        elif read and read[-1].form == "name" and read[-1].end == token.start:
            read[-1] = read[-1]._replace(text=read[-1].text + token.form, end=token.end)
        elif not read or read[-1].form in _BEFORE_EVENTS or read[-1].is_word("observe"):
            read.append(token._replace(form="name", text=token.form))
        else:
            read.append(token)
    return read


def _has_operand(tokens: list[Node], sign: int) -> bool:
    following = tokens[sign + 1]
    if sign == 1 and following.form in ("~", "="):
        # `T+ ~ ...` defines a name, and `x+=1` is no way to change one.
        return tokens[sign].end == following.start
    return following.form in _OPERAND_STARTS or opens_bars(tokens, sign + 1)
