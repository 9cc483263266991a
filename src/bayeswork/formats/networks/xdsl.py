"""GeNIe's XDSL, with its deterministic and noisy-MAX nodes."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from itertools import accumulate, pairwise
from math import prod
from xml.etree.ElementTree import Element, SubElement

from bayeswork.formats.networks.agrum import check_order
from bayeswork.formats.networks.drafts import (
    Domains,
    Draft,
    check_count,
    check_row,
    flaw,
    in_rows,
    not_plain,
)
from bayeswork.formats.networks.markup import WRITABLE, add_text, document, parsed, words
from bayeswork.formats.networks.text import check_names, probabilities
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network

# Parents are listed between spaces.
_ONE_WORD = re.compile(rf"(?!.*\s){WRITABLE.pattern}")
# Enough digits that products of parameters as people write them are not rounded.
_PRODUCTS = Context(prec=200)


def read(content: bytes) -> Network:
    root = parsed(content)
    if root.find("dynamic") is not None:
        raise not_plain("this is a dynamic network")
    draft = Draft(root.get("id", ""))
    nodes = root.findall("nodes/*")
    for node in nodes:
        name = node.get("id", "")
        if node.tag not in ("cpt", "deterministic", "noisymax"):
            raise not_plain(f'"{name}" is a node of the kind "{node.tag}"')
        draft.declare(name, tuple(state.get("id", "") for state in node.findall("state")))
    for node in nodes:
        name, parents = node.get("id", ""), words(node, "parents")
        if node.tag == "cpt":
            draft.add_numerals(name, parents, words(node, "probabilities"))
        else:
            expand = _deterministic if node.tag == "deterministic" else _noisy_max
            draft.add_table(name, tuple(parents), node, expand)
    network = draft.finish()
    if any("aGrUM" in genie.get("app", "") for genie in root.iterfind("extensions/genie")):
        check_order(network, 'its "app" attribute')
    return network


def _deterministic(
    node: Element, name: str, parents: Sequence[str], domains: Domains
) -> tuple[str, ...]:
    states, results = domains[-1], words(node, "resultingstates")
    check_count(name, results, prod(map(len, domains[:-1])), "resulting states")
    if unknown := set(results).difference(states):
        raise flaw(f'"{name}" results in "{min(unknown)}", which is not one of its states')
    rows = {
        result: " ".join("1" if state == result else "0" for state in states)
        for result in set(results)
    }
    return tuple(rows[result] for result in results)


def _noisy_max(
    node: Element, name: str, parents: Sequence[str], domains: Domains
) -> tuple[str, ...]:
    """The child is no stronger than a level just when the leak and every parent leave it so."""
    *sizes, width = map(len, domains)
    if prod(sizes) * width > limits.NOISY_ENTRIES:
        cause = f'the noisy-MAX node "{name}" has a table of {prod(sizes) * width:,} entries'
        raise BayesworkError("limit", cause, mend=f"the limit is {limits.NOISY_ENTRIES:,}")
    strengths, parameters = words(node, "strengths"), words(node, "parameters")
    check_count(name, strengths, sum(sizes), "strengths")
    check_count(name, parameters, (sum(sizes) + 1) * width)
    with localcontext(_PRODUCTS):
        *tails, leak = (_tail_sums(name, row, width) for row in in_rows(parameters, width))
        combined = [leak]
        for start, end in pairwise(accumulate(sizes, initial=0)):
            owners = strengths[start:end]
            indices = [str(index) for index in range(end - start)]
            if sorted(owners) != sorted(indices):
                raise flaw(f'the strengths of "{name}" do not list each state of a parent once')
            by_state = [tails[start + owners.index(index)] for index in indices]
            combined = [
                [a * b for a, b in zip(so_far, tail, strict=True)]
                for so_far in combined
                for tail in by_state
            ]
        return tuple(
            " ".join(f"{(high - low).normalize():f}" for high, low in pairwise([*tail, Decimal(0)]))
            for tail in combined
        )


def _tail_sums(name: str, row: str, width: int) -> list[Decimal]:
    check_row(name, row, width)
    sums = list(accumulate(map(Decimal, reversed(row.split()))))
    return [part / sums[-1] for part in reversed(sums)]


def write(network: Network) -> str:
    check_names(network, "XDSL", _ONE_WORD, WRITABLE)
    title = network.name if network.name.isidentifier() else "unknown"
    root = Element("smile", version="1.0", id=title)
    nodes = SubElement(root, "nodes")
    for node in network.nodes:
        table = SubElement(nodes, "cpt", id=node.name)
        for state in node.states:
            SubElement(table, "state", id=state)
        if node.parents:
            add_text(table, "parents", " ".join(node.parents))
        numerals = (" ".join(probabilities(row)) for row in node.rows)
        add_text(table, "probabilities", " ".join(numerals))
    return document(root)
