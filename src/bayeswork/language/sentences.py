"""Statements worded as in a textbook, put into the language's own tokens."""

import re

from bayeswork.language.tokens import outermost
from bayeswork.model.syntax import Node

_STATING_WORDS = ("let", "define")
_ASKING_WORDS = ("find", "calculate", "compute", "are", "what")
_RELATION = r"(?:are )?(?:mutually )?(independent|exclusive|disjoint)(?: events)?"
_LAST_WORDS = ("independent", "exclusive", "disjoint", "events")


def reworded(line: list[Node]) -> tuple[list[Node], list[Node]]:
    """A line less the words at its ends that add nothing, and the same as the parser knows it."""
    typed = _without_opening(_without_query(line))
    tokens = _with_odds(_without_comma(_without_parents(typed)))
    if tokens[-2].is_word(*_LAST_WORDS):
        tokens = _with_relation(tokens, is_asked(line))
    return typed, tokens


def is_asked(line: list[Node]) -> bool:
    """Whether the line is worded as a question."""
    opens = line[0].text.lower() in _ASKING_WORDS and _without_opening(line) is not line
    return opens or line[-2].form == "?"


def _without_query(tokens: list[Node]) -> list[Node]:
    """The line without a closing `= ?`, or the `=` of `P(A) =`."""
    ending = "".join(token.form for token in tokens[-3:-1])
    dropped = {"=?": 2, ")=": 1}.get(ending, int(ending.endswith("?")))
    kept = max(len(tokens) - 1 - dropped, 1)
    end = tokens[kept - 1].end
    return [*tokens[:kept], tokens[-1]._replace(start=end, end=end)]


def _without_opening(tokens: list[Node]) -> list[Node]:
    """`let X ~ ...` and `What is P(A)` without their opening words."""
    word = tokens[0].text.lower()
    count = 2 if word == "what" and tokens[1].is_word("is") else 1
    are_words = all(token.form == "name" for token in tokens[: count + 1])
    return tokens[count:] if are_words and word in _STATING_WORDS + _ASKING_WORDS else tokens


def _without_parents(tokens: list[Node]) -> list[Node]:
    """`X | p ~ binomial(8, p)` as `X ~ binomial(8, p)`, if the right side uses what is given."""
    signs = {token.form: at for at, token in reversed([*outermost(tokens)])}
    bar, tilde = signs.get("given", 0), signs.get("~", 0)
    if not 0 < bar < tilde - 1:
        return tokens
    used = {token.text for token in tokens[tilde:] if token.form == "name"}
    is_said_twice = all(t.form == "," or t.is_word(*used) for t in tokens[bar + 1 : tilde])
    return tokens[:bar] + tokens[tilde:] if is_said_twice else tokens


def _without_comma(tokens: list[Node]) -> list[Node]:
    """The line with no comma before a closing `without replacement`."""
    has_comma = [token.text for token in tokens[-4:-1:2]] == [",", "replacement"]
    return tokens[:-4] + tokens[-3:] if has_comma else tokens


def _with_odds(tokens: list[Node]) -> list[Node]:
    """`odds(A) = 1:4` with a slash. Elsewhere the colon could be a range, or 1 part in 5."""
    if any("odds" in token.text.lower() for token in tokens[:2]):
        match tokens[-5:-1]:
            case Node("="), Node("number"), Node(":") as colon, Node("number"):
                return [*tokens[:-3], colon._replace(form="/"), *tokens[-2:]]
            case Node("="), Node("number") as part, Node("in") as sign, Node("number") as whole:
                share = f"{part.text} in {whole.text}"
                mend = f"write P(...) = {share}, or {part.text}:{whole.text} for those odds"
                raise sign.error("syntax", f"{share} is a probability, and not odds", mend)
    return tokens


def _with_relation(tokens: list[Node], asked: bool) -> list[Node]:
    """`A and B are independent` as `assume independent(A, B)`, or as that question."""
    first, end = tokens[0], tokens[-1]
    start = last = int(first.is_word("assume", "check"))
    while tokens[last].form == "name" and tokens[last + 1].form in (",", "and"):
        last += 2
    said = re.fullmatch(_RELATION, " ".join(token.text for token in tokens[last + 1 : -1]))
    if not said or last == start:
        return tokens
    assume = first._replace(text="assume", end=first.start)
    command = tokens[:start] if start or asked else [assume]
    names = [t._replace(form=",") if t.form == "and" else t for t in tokens[start : last + 1]]
    call = [first._replace(text=said[1]), first._replace(form="("), *names, end._replace(form=")")]
    return [*command, *call, end]
