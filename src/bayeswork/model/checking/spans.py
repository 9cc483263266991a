"""Checking ranges and sets, and listing what is in them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bayeswork.model import limits
from bayeswork.model.expressions import Expr, is_constant, number
from bayeswork.model.numbers import Number, is_finite, ratio, simplest
from bayeswork.model.numerals import numeral_value, stated_value
from bayeswork.model.operations import whole
from bayeswork.model.spelling import value_node, write, write_all
from bayeswork.model.syntax import Node, refuse_comma_number

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker


def interval(checker: "Checker", node: Node) -> tuple[Expr, Expr]:
    """The ends of a range that has no step."""
    if node.form != "range" or len(node.parts) != 2:
        refuse_comma_number(node)
        raise node.error("syntax", "a range with no step is needed here", "write it like 1..20")
    low, high = map(checker.number, node.parts)
    if is_constant(low) and is_constant(high) and number(low) > number(high):
        raise node.error("model", "this range runs backwards", "put its lower end first")
    return low, high


def refuse_dash(value: Node) -> None:
    """Refuse `1-6` as a value, where it is likelier a range than a way to write -5."""
    match value:
        case Node("sum", (Node("number") as low, Node("-"), Node("number") as high)):
            if low.end + 1 == high.start and stated_value(low.text) < stated_value(high.text):
                said, meant = f"{low.text}-{high.text}", f"{low.text}..{high.text}"
                mend = f'write {meant}, or "{said}" for a label, or {write(value)} to subtract'
                raise value.error("syntax", f"{said} could mean a range", mend)


def refuse_ragged(span: Node) -> None:
    """Refuse `0..2.5` as a list of numbers, since steps of 1 never reach its end."""
    if [end.form for end in span.parts] == ["number", "number"]:
        first, last = (numeral_value(end.text) for end in span.parts)
        if first < last and whole(last - first) is None:
            mend = (
                f"say the step, as in {write(span)} step 0.1, or use uniform(a, b) for any number"
            )
            raise span.error("model", "steps of 1 do not reach the end of this range", mend)


@dataclass(frozen=True, slots=True)
class Progression:
    """Evenly spaced numbers, which need not be listed to be counted or picked from."""

    first: Number
    step: Number
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: int) -> Number:
        return simplest(self.first + range(self.length)[at] * self.step)

    def __iter__(self) -> Iterator[Number]:
        return map(self.__getitem__, range(self.length))

    def __contains__(self, value: Number) -> bool:
        at = round(float(ratio(value - self.first, self.step)))
        return 0 <= at < self.length and self[at] == value


def steps(checker: "Checker", node: Node, most: int) -> Progression:
    """The numbers in a range whose ends and step are constants."""
    refuse_ragged(node)
    first, last, step = (*(checker.constant(end, "a range's end") for end in node.parts), 1)[:3]
    if step <= 0 or first > last:
        mend = "put its lower end first, and use a step above 0"
        raise node.error("model", "this range holds no numbers", mend)
    if not all(map(is_finite, (first, last, step))) or ratio(last - first, step) >= most:
        cause = f"this range holds more than {most:,} numbers"
        raise node.error("limit", cause, "shorten it, or use a larger step")
    return Progression(first, step, math.floor(ratio(last - first, step)) + 1)


def spread(checker: "Checker", items: tuple[Node, ...]) -> Iterator[Node]:
    """The items, with each range and named list replaced by what is in it."""
    ranges = {id(i): steps(checker, i, limits.LISTED_VALUES) for i in items if i.form == "range"}
    if sum(map(len, ranges.values())) > limits.LISTED_VALUES:
        cause = f"these ranges hold more than {limits.LISTED_VALUES:,} numbers"
        raise items[0].error("limit", cause, "shorten them, or use a larger step")
    for item in items:
        if item.form == "range":
            for value in ranges[id(item)]:
                yield value_node(value)._replace(document=item.document, start=item.start)
        elif item.form == "name" and item.text in checker.scope.lists and not checker.running:
            yield from checker.scope.lists[item.text].nodes
        else:
            yield item


def members(checker: "Checker", node: Node) -> list[Node]:
    """What follows `in`: a set, a range or a named list."""
    if node.form == "name" and node.text in checker.scope.lists:
        return list(checker.scope.lists[node.text].nodes)
    if node.form in ("set", "range"):
        return list(spread(checker, node.parts if node.form == "set" else (node,)))
    if node.form == "name" and not checker.knows(node.text):
        raise checker.scope.unknown(node)
    if node.form == "number":
        raise node.error(
            "syntax", '"in" needs a set or a range', f"1 in {node.text} is 1/{node.text}"
        )
    refuse_dash(node)
    items = node.parts if node.form in ("list", "and") else (node,)
    mend = f"write {{{write_all(items)}}} for those values"
    if len(items) == 2:
        mend += f", or {write(Node('range', items))} for everything between them"
    raise node.error("syntax", '"in" needs a set in curly brackets, or a range', mend)
