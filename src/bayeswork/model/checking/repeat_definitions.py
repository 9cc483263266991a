"""Checking the definition of repeats: how many there are, and whether draws are put back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal as OneOf

from bayeswork.model import limits
from bayeswork.model.checking import repeats
from bayeswork.model.checking.calls import LAWS
from bayeswork.model.checking.checker import Checker
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Index, Literal, Ref, is_constant, walk
from bayeswork.model.laws import Density, Law, branches, expressions_in
from bayeswork.model.numbers import INFINITY
from bayeswork.model.operations import whole
from bayeswork.model.problem import Repeat
from bayeswork.model.spelling import UNNAMED, spell, write
from bayeswork.model.syntax import Node, Statement, chain, refuse_comma_number


def with_starts(statements: Iterable[Statement]) -> list[Statement]:
    """The statements, with `x[0] = ...`, `x[1] ~ ...` and `x[i in 2..9] ~ ...` joined by `if`s."""
    joined: list[Statement | None] = []
    # By a name and the index that would come next, the lines that have led up to it.
    starts: dict[tuple[str, str], list[tuple[int, Node, Node]]] = {}
    for statement in statements:
        match statement.parts if statement.keyword in ("~", "=") else ():
            case Node("index", (Node("number", (), digit) as first,), name), law:
                earlier = starts.pop((name, digit), [])
                if earlier or digit in ("0", "1"):
                    starts[name, str(int(digit) + 1)] = [*earlier, (len(joined), first, law)]
            case (
                Node("index", (Node("in", (index, Node("range") as span)),), name) as target,
                law,
            ):
                for at, first, opening in reversed(starts.pop((name, write(span.parts[0])), [])):
                    span = span._replace(parts=(first, *span.parts[1:]))
                    target = target._replace(parts=(target.parts[0]._replace(parts=(index, span)),))
                    arms = chain("comparison", index, "=", first), opening, law
                    law = law._replace(form="if", parts=arms, text="")
                    joined[at], statement = None, statement._replace(parts=(target, law))
        joined.append(statement)
    return list(filter(None, joined))


def repeat_of(checker: Checker, target: Node) -> tuple[Repeat, Checker]:
    """The repeats that `x[5]`, `x[]` or `x[i in 1..5]` has, and a checker for their law."""
    index, extent = "", next(iter(target.parts), None)
    if extent and extent.form == "in":
        index, extent = repeats.named_index(checker, extent)
    first, last = (1, None) if extent is None else _ends(checker, target, extent)
    span = Literal(first), None if last is None else Literal(last)
    repeat = Repeat(index or UNNAMED, first, last)
    return repeat, checker.inside(repeats.Running(repeat.index, span), index)


def _ends(checker: Checker, target: Node, extent: Node) -> tuple[int, int | None]:
    name = target.text
    if name in ("P", "Pr") and not all(map(checker.knows, _names(extent))):
        raise target.error("syntax", "a probability takes round brackets", "write P(A) = 0.3")
    if extent.form == "and" or (extent.form == "range" and len(extent.parts) > 2):
        refuse_comma_number(extent)
        mend = f"write {name}[5], or {name}[i in 1..5]"
        raise extent.error("syntax", "repeats have one index, which goes up by 1", mend)
    if extent.form == "name" and not checker.knows(extent.text) and len(extent.text) == 1:
        mend = f"define it above, or write {name}[{extent.text} in 1..5] to name the index"
        raise extent.error("name", f'"{extent.text}" is not defined', mend)
    start, stop = extent.parts if extent.form == "range" else (Node("number", (), "1"), extent)
    if not is_constant(checker.number(stop)):
        mend = f"write {name}[] ~ ..., and then use {name}[1..{write(stop)}]"
        raise stop.error("model", "the number of repeats cannot be left to chance here", mend)
    low, high = (checker.constant(end, "an index") for end in (start, stop))
    first, last = whole(low), whole(high)
    if first is None or first < 0 or high < first or (last is None and high != INFINITY):
        mend = "use a whole number of them, 1 or more"
        raise extent.error("model", f"there cannot be {write(extent)} repeats", mend)
    if (last or first) > limits.REPEATS:
        raise repeats.too_many(extent)
    return first, last


def _names(node: Node) -> list[str]:
    return [part.text for part in node.walk() if part.form == "name"]


def refuse_circle(name: str, repeat: Repeat, law: Law) -> None:
    """Refuse a repeat that plainly uses itself or a later one."""
    if any(isinstance(part, Density) for part in branches(law)):
        # Its formula names the repeat itself.
        return
    for part in walk(*expressions_in(law)):
        if not (isinstance(part, Ref) and part.name == name):
            continue
        match part.index:
            case Index(index) | Apply("+", (Index(index), Literal(int()))) if index == repeat.index:
                cause = f"{spell(part)} is used in its own definition"
                mend = f"a repeat can use only earlier ones, as in {name}[i - 1]"
                raise BayesworkError("name", cause, part.place, mend)


def _draws(node: Node, said: str = "") -> Iterator[tuple[Node, str]]:
    """Each distribution in a law, and what is said there of replacement."""
    if node.form == "replacement":
        yield from _draws(node.parts[0], node.text)
    elif node.form == "rows":
        for row in node.parts[1:]:
            yield from _draws(row.parts[1], said)
    elif node.form == "if":
        # Words at the end of the line speak for every branch.
        said = node.parts[-1].text if node.parts[-1].form == "replacement" else said
        for branch in (*node.parts[1::2], node.parts[-1]):
            yield from _draws(branch, said)
    elif node.form == "within" and said != "without":
        yield from _draws(node.parts[0], said)
    elif node.form in ("set", "within") or (node.form == "call" and node.text in LAWS):
        yield node, said


def are_dealt(targets: Sequence[Node], right: Node) -> bool:
    """Whether single names share out draws that are not put back."""
    is_kept_out = any(said == "without" for _, said in _draws(right))
    return is_kept_out and all(target.form == "name" for target in targets)


def refuse_replacement(target: Node, right: Node) -> None:
    for node, said in _draws(right):
        if said == "without":
            name = write(target)
            mend = f"write {name}[2] ~ ... for two draws, and use {name}[1] and {name}[2]"
            raise node.error("model", f"{name} is one draw, so nothing is kept out of it", mend)


def replacement(target: Node, right: Node) -> OneOf["with", "without", "assumed"]:
    draws = list(_draws(right))
    for node, said in draws:
        if node.text == "urn" and not said:
            where = "after the given names" if right.form == "rows" else "after the urn"
            mend = f'add "with replacement" or "without replacement" {where}'
            raise target.error("model", "these draws do not say whether each is put back", mend)
    if all(said != "without" for _, said in draws):
        return (
            "assumed" if any(node.text == "choice" and not said for node, said in draws) else "with"
        )
    for node, said in draws:
        if node.text not in ("urn", "choice"):
            mend = "give the number of each kind, as in urn(red: 3, blue: 2)"
            raise node.error(
                "model", "only an urn or a choice can be drawn from without replacement", mend
            )
        if said != "without":
            cause = "some of these draws are without replacement, and this one is not"
            raise node.error("unsupported", cause, "say it once, after the given names")
    return "without"
