"""Text that parses, but was more likely meant in another way."""

import re
from itertools import pairwise
from typing import NamedTuple

from bayeswork.model.checking.facts import is_fact
from bayeswork.model.precedence import ATOM, FORM_BINDING, SUM
from bayeswork.model.syntax import Node, Statement, refuse_comma_number


class _Doubt(NamedTuple):
    """How a node that holds `sign` may begin, what else it then could mean, and both spellings."""

    sign: str
    pattern: str
    other: str
    mend: str


_DOUBTS = {
    "product": (
        _Doubt("·", r"(-?0|-?\d+(?=·\d+%?$))·(\d+%?)", "one decimal", r"\1.\2, or \1 * \2"),
        _Doubt(".000", r"(\d+ ?[/:] ?[1-9]\d?\d?)\.000(?![\d%])", "thousands", r"\g<1>000"),
        _Doubt("in", r"(\d+ in [1-9]\d?\d?)\.(\d{3})$", "thousands", r"\1\2"),
        _Doubt("%", r"([\d.]+ ?%?) \(([\d.]+ ?%?)\)$", "one amount twice", r"\1, or \1 * \2"),
    ),
    "number": (_Doubt("€", r"(€[1-9]\d?\d?)\.(\d{3})$", "thousands", r"\1\2, or leave out the €"),),
    "power": (
        _Doubt(".10", r"([2-9])\.10(?=[\^⁻²³⁴-⁹])", "a product", r"\1 * 10 or \1.1 as the base"),
    ),
    "call": (
        _Doubt(":", r"choice\((\d+) ?: ?(\d+)\)", "a range", r"choice(\1..\2)"),
        _Doubt(".000", r"((?i:b|bin|binomial)\([1-9]\d?\d?)\.000\b", "thousands", r"\g<1>000"),
    ),
    "sum": (_Doubt("–", r"(\d+)–(\d+%)$", "a range", r"\1%..\2, or \1 - \2"),),
    "comparison": (
        _Doubt("n(", r"(n\([^()]*\) ?= ?[1-9]\d?\d?)\.(\d{3})$", "thousands", r"\1\2"),
        _Doubt("!=", r"(\d+)!= ?(\d+)$", "a factorial", r"\1! = \2, or \1 != \2"),
        _Doubt("! =", r"(\w+) ! = ?(\w+)", '"is not"', r"\1 != \2, or \1! = \2"),
        _Doubt("+", r"((\w+) ?= ?\w+) ?\+ ?(\2 ?= ?\w+)", "two events", r"\1 or \3"),
    ),
}
# Where a times sign seems to be left out: how the line reads up to there, how it goes on, what
# else it could mean, and how to write that.
_NO_PRODUCTS = (
    (r"\d\. *$", "", "a full stop", "remove it, or start a new line"),
    (r"^\(\d\d?\) *$", "", "a part's number", "remove it"),
    (r" $", r"\(\d\d?\)(?![\^²³])", "the number of a part or an equation", "remove it"),
    (r"^[^+]*\.\d+$", r"\(\d+\)[^+]*$", "a recurring decimal", "write a fraction"),
    (r"% *$", r"(?!Pr?\()", "a remainder", "write mod"),
    (r"\d$", r"d(?:[468]|1[02]|20|100)\b", "several dice", "define repeats, and take their sum"),
    (r"[$£€][\d.]+$", r"[kKmM]\b", "thousands or millions", "write all of the digits"),
    (r"(?<![\d.])1$", r"e[\^⁻]", "a power of ten", "write it like 1e-3"),
    (r"= ?(?:[01]|0?\.\d+|[\d.]+ ?%) +$", r"Pr?\([^()]*\) ?=", "two facts", "start a new line"),
)
_LONGEST_DOUBT = 60


def undoubted(node: Node) -> Node:
    """The node, unless it is typed as people type something else."""
    assert node.document is not None
    typed = node.document.text[node.start : min(node.end, node.start + _LONGEST_DOUBT)]
    for doubt in _DOUBTS.get(node.form, ()):
        if doubt.sign in typed and (found := re.match(doubt.pattern, typed)):
            cause = f'"{found[0]}" could mean {doubt.other}'
            raise node.error("syntax", cause, f"write {found.expand(doubt.mend)}")
    return node


def refuse_doubtful_product(tokens: list[Node], at: int) -> None:
    """Refuse to multiply by the token `at`, with no sign, where the text has another use."""
    factor = tokens[at]
    assert factor.document is not None
    text, start = factor.document.text, factor.start
    before = text[max(tokens[0].start, start - _LONGEST_DOUBT) : start]
    after = text[start : min(tokens[-1].end, start + _LONGEST_DOUBT)]
    for ending, opening, other, mend in _NO_PRODUCTS:
        if re.match(opening, after) and re.search(ending, before):
            place = factor._replace(start=tokens[at - 1].start)
            cause = f"this could be a product, or {other}"
            raise place.error("syntax", cause, f"write * to multiply; otherwise {mend}")


def refuse_split_numbers(items: list[Node]) -> None:
    """Refuse a comma between digits where it may be part of a number: `[0,5, 1,5]`, `x > 1,000`."""
    tight = [left.end + 1 == right.start for left, right in pairwise(items)]
    spaced_elsewhere = not all(tight)
    for at, (left, right) in enumerate(pairwise(items) if any(tight) else ()):
        if not tight[at] or not left.document:
            continue
        text, comma = left.document.text, left.end
        if not (text[comma - 1].isdecimal() and text[comma + 1].isdecimal()):
            continue
        lone = spaced_elsewhere and sum(tight[max(at - 1, 0) : at + 2]) == 1
        padded = text[comma + 1] == "0" and text[comma + 2 : comma + 3].isdecimal()
        loose = any(FORM_BINDING.get(item.form, ATOM) < SUM for item in (left, right))
        money = text[left.start : comma].rstrip("0123456789").endswith(("$", "£", "€"))
        if padded or loose or money or (lone and right.form != "pair"):
            refuse_comma_number(left._replace(start=comma - 1, end=comma + 2))


def refuse_asked_fact(statement: Statement, whole: Node) -> None:
    """Refuse a line that is worded as a question, but would be taken as known."""
    if not is_fact(statement):
        return
    if all(part.form == "call" for part in statement.parts[0].parts):
        raise whole.error("syntax", "these are several questions", "give each a line of its own")
    mend = f'write "check {statement.text}" to test it; a fact is not worded as a question'
    raise whole.error("syntax", "this could state a fact, or ask whether it holds", mend)


def refuse_leading_sign(first: Node, second: Node) -> None:
    """Refuse a line such as `- P(B)`, which is a bullet or the rest of the line above."""
    if first.form == "+" or (first.form == "-" and first.end < second.start):
        mend = (
            "to go on from the line above, put the whole in brackets; "
            "otherwise remove it, or for a negative number the space after it"
        )
        raise first.error("syntax", f'a statement cannot start with "{first.text}"', mend)
