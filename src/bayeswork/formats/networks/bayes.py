"""A network written as a story in the problem language."""

import re
from fractions import Fraction

from bayeswork.formats.networks.text import cases, check_names
from bayeswork.model.network import Network, Node
from bayeswork.model.spelling import spell_name, spell_value

_ONE_LINE = re.compile(r"[^\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029]+")
# With more states than this, zeros are most of a file, and slow to read for people too.
_FEW_STATES = 3


def write(network: Network) -> str:
    check_names(network, "a .bayes file", _ONE_LINE, _ONE_LINE)
    states = {node.name: tuple(map(spell_value, node.states)) for node in network.nodes}
    return "\n".join(_statement(node, states) for node in network.nodes)


def _statement(node: Node, states: dict[str, tuple[str, ...]]) -> str:
    name, own = spell_name(node.name), states[node.name]
    # The first row lists every state, which fixes their order.
    first = _law(own, node.rows[0], with_zeros=True)
    if not node.parents:
        return f"{name} ~ {first}\n"
    laws = {row: _law(own, row, with_zeros=len(own) <= _FEW_STATES) for row in {*node.rows}}
    rows = zip(cases(node, states), [first, *map(laws.get, node.rows[1:])], strict=True)
    lines = (f"    {', '.join(case)}: {law}\n" for case, law in rows)
    return f"{name} ~ given {', '.join(map(spell_name, node.parents))}:\n{''.join(lines)}"


def _law(states: tuple[str, ...], row: str, with_zeros: bool) -> str:
    """A row that misses 1 keeps its digits as weights.

    >>> _law(("a", "b", "c"), "0.25 0 0.75", False), _law(("a", "b"), "0.333 0.666", True)
    ('{a: 0.25, c: 0.75}', 'weights(a: 0.333, b: 0.666)')
    """
    # The language has no plus sign before a number, and no point after one.
    numerals = [re.sub(r"^[-+]|\.(?!\d)", "", numeral) for numeral in row.split()]
    shares = list(map(Fraction, numerals))
    entries = ", ".join(
        f"{state}: {numeral}"
        for state, numeral, share in zip(states, numerals, shares, strict=True)
        if share or with_zeros
    )
    return f"{{{entries}}}" if sum(shares) == 1 else f"weights({entries})"
