"""Textbook functions that stand for a formula in the language's own."""

from collections.abc import Callable
from itertools import islice

from bayeswork.model.syntax import Node, is_square

_COVARIANCE = "E(x * y) - E(x) * E(y)"
# Each has a formula for each number of arguments that it takes.
_FORMULAS: dict[str, tuple[str, ...]] = {
    "none": ("not any(x)",),
    "xor": ("x and not y or y and not x",),
    "ceil": ("-floor(-x)",),
    "round": ("floor(x + 1/2)", "floor(x * 10^y + 1/2) / 10^y"),
    "log2": ("log(x) / log(2)",),
    "log10": ("log(x) / log(10)",),
}
_FORMULAS |= dict.fromkeys(("npr", "perm"), ("C(x, y) * y!",))
_FORMULAS |= dict.fromkeys(("cov", "covariance"), (_COVARIANCE,))
_FORMULAS |= dict.fromkeys(("corr", "correlation"), (f"({_COVARIANCE}) / sqrt(Var(x) * Var(y))",))
# A formula may use an argument several times, so nested ones would grow exponentially.
_MOST_NODES = 500


def written_out(call: Node, read: Callable[[str], Node]) -> Node:
    """The formula that a call stands for, if any, with the call's arguments and evidence in it."""
    if call.text == "N" and len(call.parts) == 2:
        return _normal(call, *call.parts)
    if call.text not in _FORMULAS:
        return call
    if next(islice(call.walk(), _MOST_NODES, None), None):
        raise call.error("limit", "this holds too much", "give its inner parts names of their own")
    for formula in map(read, _FORMULAS[call.text]):
        names = sorted({node.text for node in formula.walk() if node.form == "name"})
        given = call.parts[len(names) :]
        takes_evidence = any(map(_is_moment, formula.walk()))
        if len(call.parts) >= len(names) and all(
            takes_evidence and g.form == "given" for g in given
        ):
            return _filled(formula, call, dict(zip(names, call.parts, strict=False)))
    mend = f"write {call.text}({', '.join(names)})"
    raise call.error("syntax", f"{call.text} cannot take these arguments", mend)


def _filled(formula: Node, call: Node, arguments: dict[str, Node]) -> Node:
    if formula.form == "name":
        return arguments[formula.text]
    given = call.parts[len(arguments) :] if _is_moment(formula) else ()
    parts = (*(_filled(part, call, arguments) for part in formula.parts), *given)
    return call._replace(form=formula.form, parts=parts, text=formula.text)


def _normal(call: Node, mean: Node, spread: Node) -> Node:
    """Books differ on whether N takes the sd or the variance, so it must be plain which this is."""
    if is_square(spread):
        return call._replace(text="normal", parts=(mean, spread.parts[0]))
    is_plain = spread.form in ("pair", "comparison") or spread[:3] == ("number", (), "1")
    return call._replace(text="normal") if is_plain else call


def _is_moment(node: Node) -> bool:
    return node.form == "call" and node.text in ("E", "Var")
