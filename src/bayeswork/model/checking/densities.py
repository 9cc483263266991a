"""Checking `density(formula, low..high, ...)`."""

import re

from bayeswork.model.checking import calls, spans
from bayeswork.model.checking.checker import Checker
from bayeswork.model.expressions import Apply, Literal, names_in
from bayeswork.model.laws import Density
from bayeswork.model.numbers import INFINITY
from bayeswork.model.spelling import write, write_all
from bayeswork.model.syntax import Node

_FARTHEST = Literal(-INFINITY, "-inf"), Literal(INFINITY, "inf")


def density(checker: Checker, call: Node) -> Density:
    """An end that depends on another of the variables becomes a condition in the formula."""
    names = tuple(ref.name for ref in checker.drawn)
    height, *written = calls.arguments(call, ("formula", *("low..high" for _ in names)))
    inner = checker.in_density()
    _refuse_constant(inner, call, height)
    ranges, limits = [], []
    for ref, span in zip(checker.drawn, written, strict=True):
        ends = list(spans.interval(inner, span))
        if ref.name in names_in(*ends):
            mend = f"give one range for each of {', '.join(names)}, in that order"
            if len(names) == 1:
                mend = "give each repeat a name of its own" if ref.index else "use fixed ends"
            raise span.error("model", f"the range of {ref.name} cannot depend on {ref.name}", mend)
        for at, sign in enumerate((">", "<")):
            if set(names) & set(names_in(ends[at])):
                limits.append(Apply(sign, (ref, ends[at]), span.place))
                ends[at] = _FARTHEST[at]
        ranges.append((ends[0], ends[1]))
    formula = inner.number(height)
    if limits:
        inside = Apply("and", tuple(limits), call.place) if limits[1:] else limits[0]
        formula = Apply("if", (inside, formula, Literal(0)), call.place)
    return Density(formula, names, tuple(ranges), call.place)


def _refuse_constant(checker: Checker, call: Node, height: Node) -> None:
    """Refuse an unknown letter that scales the whole formula, as in `c * x`, `cx` or `c(1 - x)`."""
    first = height.parts[0] if height.form == "product" else height
    first = first.parts[0] if first.form == "power" else first
    if (
        first.form not in ("name", "call")
        or checker.is_taken(first.text)
        or first.text in calls.KNOWN
    ):
        return
    letter, joined = first.text[:1], first.text[1:]
    if checker.is_taken(letter) or not all(map(checker.is_local, joined)):
        return
    if rest := unscaled(write(height), joined):
        line = f"density({rest}, {write_all(call.parts[1:])})"
        mend = f"leave it out, since a density is scaled automatically: {line}"
        raise first.error("name", f'"{letter}" is not defined', mend)


def unscaled(formula: str, names: str) -> str:
    """The formula less a letter that multiplies all of it, if any. `names` are its variables.

    >>> [unscaled(text, "xy") for text in ("c * x^3", "kxy^2", "c(1 - x)", "c/x", "c", "cx + 1")]
    ['x^3', 'x * y^2', '(1 - x)', '1/x', '1', '']
    """
    own = re.escape(names) + "_"
    opening = re.match(rf"(?![e{own}])[^\W\d]([{own}]*)(?![A-Za-z\d\[]) ?\*? ?", formula)
    if not opening or re.search(rf"(?<![^\W\d]){formula[0]}[{own}]*\b", formula[1:]):
        return ""
    joined, rest = opening[1], formula[opening.end(1 if opening[1] else 0) :]
    outer = rest
    while (flat := re.sub(r"\([^()]*\)|\^ ?-", "", outer)) != outer:
        outer = flat
    if re.search("[-+−]| if | mod ", outer) or (not joined and re.match("[\\^²³*]", rest)):
        return ""
    if joined:
        return " * ".join(joined) + re.sub(r"^ ?(?=[(A-Za-z])", " * ", rest)
    return "1" + formula[1:] if rest[:1] in "/" else rest
