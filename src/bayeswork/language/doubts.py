"""Text that parses, but was more likely meant in another way."""

import re
from itertools import pairwise
from typing import NamedTuple

from bayeswork.model.precedence import ATOM, FORM_BINDING, SUM
from bayeswork.model.syntax import Node, refuse_comma_number


class _Doubt(NamedTuple):
    """How a node that holds `sign` may begin, what else it then could mean, and both spellings."""

    sign: str
    pattern: str
    other: str
    mend: str


_DOUBTS = {
    "product": (
        _Doubt("·", r"(-?0|-?\d+(?=·\d+%?$))·(\d+%?)", "one decimal", r"\1.\2, or \1 * \2"),
        _Doubt(".000", r"(\d+ ?(?:/|in) ?[1-9]\d?\d?)\.000(?![\d%])", "thousands", r"\g<1>000"),
        _Doubt("%", r"([\d.]+ ?%?) \(([\d.]+ ?%?)\)$", "one amount twice", r"\1, or \1 * \2"),
    ),
    "call": (_Doubt(":", r"choice\((\d+) ?: ?(\d+)\)", "a range", r"choice(\1..\2)"),),
    "sum": (_Doubt("–", r"(\d+)–(\d+%)$", "a range", r"\1%..\2, or \1 - \2"),),
    "comparison": (
        _Doubt("!=", r"(\d+)!= ?(\d+)$", "a factorial", r"\1! = \2, or \1 != \2"),
        _Doubt("! =", r"(\w+) ! = ?(\w+)", '"is not"', r"\1 != \2, or \1! = \2"),
        _Doubt("+", r"((\w+) ?= ?\w+) ?\+ ?(\2 ?= ?\w+)", "two events", r"\1 or \3"),
    ),
}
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
        money = text[left.start] in "$£€"
        if padded or loose or money or (lone and right.form != "pair"):
            refuse_comma_number(left._replace(start=comma - 1, end=comma + 2))


def refuse_leading_sign(first: Node, second: Node) -> None:
    """Refuse a line such as `- P(B)`, which is a bullet or the rest of the line above."""
    if first.form == "+" or (first.form == "-" and first.end < second.start):
        mend = (
            "to go on from the line above, put the whole in brackets; "
            "otherwise remove it, or for a negative number the space after it"
        )
        raise first.error("syntax", f'a statement cannot start with "{first.text}"', mend)
