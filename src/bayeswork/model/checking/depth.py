"""Keeping every checked expression shallow enough to recurse on."""

from collections.abc import Sequence
from typing import NamedTuple

from bayeswork.model import limits
from bayeswork.model.expressions import Constant, Expr, Measure, parts
from bayeswork.model.syntax import Node, Statement, too_deep

# A longer chain of `else if`, `-` or `/` is rearranged, so that nothing recurses along it.
LONGEST_CHAIN = 12
# A level of brackets may hold a sum of products.
_DEEPEST = 2 * limits.NESTING + 2
_MOST_PARTS = 20_000
_SEVERAL_LEVELS = frozenset({"sum", "product", "if", "call", "index"})


def nesting_of(signs: Sequence[str]) -> int:
    """How many operations a chain nests, where a run of `+` or of `*` is one."""
    runs = (at for at, sign in enumerate(signs) if at and sign == signs[at - 1] and sign in "+*")
    return len(signs) - sum(1 for _ in runs)


def _levels(node: Node) -> int:
    if node.form in ("sum", "product"):
        signs = [sign.form for sign in node.parts[1::2]]
        return nesting_of(signs) if "mod" in signs else min(nesting_of(signs), LONGEST_CHAIN)
    return min(len(node.parts) // 2, LONGEST_CHAIN) if node.form == "if" else 2


def refuse_deep(statement: Statement) -> None:
    pending = [(statement.parts, 0)]
    while pending:
        nodes, above = pending.pop()
        for node in nodes:
            if node.parts:
                depth = above + (_levels(node) if node.form in _SEVERAL_LEVELS else 1)
                if depth > _DEEPEST:
                    raise too_deep(node)
                pending.append((node.parts, depth))


class Bulk(NamedTuple):
    """How deep and how large an expression is, with each constant in it written out."""

    depth: int
    size: int

    @property
    def is_unwieldy(self) -> bool:
        return self.depth > limits.NESTING or self.size > _MOST_PARTS


def bulk_of(expr: Expr, constants: dict[str, Bulk]) -> Bulk:
    if isinstance(expr, Constant):
        depth, size = constants[expr.name]
        return Bulk(depth + 1, size + 1)
    held = (*expr.arguments, *expr.evidence.given) if isinstance(expr, Measure) else parts(expr)
    inner = [bulk_of(part, constants) for part in held]
    return Bulk(1 + max((b.depth for b in inner), default=0), 1 + sum(b.size for b in inner))
