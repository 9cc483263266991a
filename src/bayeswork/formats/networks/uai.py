"""The format of the UAI inference competitions, in which everything is numbered from 0."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bayeswork.formats.networks.agrum import check_order
from bayeswork.formats.networks.drafts import Draft, flaw, not_plain
from bayeswork.formats.networks.text import decoded, probabilities
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network

# aGrUM ends the line of each scope with its child's name.
_AGRUM_SCOPE = re.compile(r"^(?:\d+ )+  # ", re.MULTILINE)


def read(content: bytes) -> Network:
    text = decoded(content)
    words = re.sub(r"#.*", "", text).split()
    tokens = iter(words)
    if next(tokens, "").upper() != "BAYES":
        raise not_plain("this is not a Bayesian network: it does not start with BAYES")
    sizes = [_whole(token) for token in _counted(tokens)]
    if sum(sizes) > len(words):
        raise _cut_short()
    draft = Draft()
    for index, size in enumerate(sizes):
        draft.declare(str(index), _numbered(size))
    scopes = [_counted(tokens) for _ in range(_whole(next(tokens, None)))]
    for scope in scopes:
        if not scope:
            raise flaw("a table has no variables")
        draft.add_numerals(scope[-1], scope[:-1], _counted(tokens))
    if (extra := next(tokens, None)) is not None:
        raise flaw(f'"{extra}" follows the last table', "check the counts")
    network = draft.finish()
    if len(_AGRUM_SCOPE.findall(text)) >= len(scopes):
        check_order(network, 'its "#" comments')
    return network


def _cut_short() -> BayesworkError:
    return flaw("the file ends too soon", "check that it is complete")


def _whole(token: str | None) -> int:
    if token is None:
        raise _cut_short()
    if not re.fullmatch("[0-9]{1,12}", token):
        raise flaw(f'"{token}" stands where a count is needed', "check the counts before it")
    return int(token)


def _counted(tokens: Iterator[str]) -> list[str]:
    """A count, and then that many tokens."""
    count = _whole(next(tokens, None))
    found = list(islice(tokens, count))
    if len(found) < count:
        raise _cut_short()
    return found


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def write(network: Network) -> str:
    by_name = {node.name: node for node in network.nodes}
    names = _numbered(len(by_name))
    allowed = set(names)
    for node in network.nodes:
        if node.name not in allowed or node.states != _numbered(len(node.states)):
            cause = f'UAI has no names, so it cannot hold "{node.name}" and its states'
            mend = "number them with convert --numbered, or write another format"
            raise BayesworkError("unsupported", cause, mend=mend)
    nodes = [by_name[name] for name in names]
    lines = ["BAYES", str(len(nodes)), " ".join(str(len(node.states)) for node in nodes)]
    lines.append(str(len(nodes)))
    lines += [" ".join((str(len(node.parents) + 1), *node.parents, node.name)) for node in nodes]
    for node in nodes:
        lines += ["", str(node.table.size), *(" ".join(probabilities(row)) for row in node.rows)]
    return "\n".join(lines) + "\n"


def numbered(network: Network) -> Network:
    """The network with its variables and states named by their positions."""
    number = {node.name: str(index) for index, node in enumerate(network.nodes)}
    nodes = (
        replace(
            node,
            name=number[node.name],
            states=_numbered(len(node.states)),
            parents=tuple(number[parent] for parent in node.parents),
        )
        for node in network.nodes
    )
    return Network(tuple(nodes))
