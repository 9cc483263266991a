"""What the formats share in reading and writing text."""

import re
from collections.abc import Iterator, Mapping
from decimal import Context
from fractions import Fraction
from itertools import product

from bayeswork.formats.networks.drafts import is_rounded
from bayeswork.formats.texts import text_of
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.network import Network, Node, exact_row

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# What a word processor does to quotes, spaces and an exponent's sign, outside a quoted name.
_TYPESET = re.compile(r'("[^"\n]*")|[“„][^"“”\n]*[“”]|(?<=[0-9][eE])[−–]|\xa0')
_AS_TYPED = str.maketrans("“„”−–\xa0", '"""-- ')
_FLOAT_DIGITS = 17
_LONGEST_LINE = 200


def decoded(content: bytes) -> str:
    """Bytes that are not UTF-8 do no harm in comments, and `check_encoding` finds them in names."""
    text = text_of(content, "surrogateescape")
    if not text.isascii():
        text = _TYPESET.sub(lambda found: found[1] or found[0].translate(_AS_TYPED), text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_encoding(network: Network) -> None:
    names = "\n".join(["\n".join((node.name, *node.states)) for node in network.nodes])
    if _STRAY_BYTE.search(names):
        name = next(name for name in names.split("\n") if _STRAY_BYTE.search(name))
        cause = f'the name "{_legible(name)}" is not in UTF-8'
        raise BayesworkError("file", cause, mend="save the file as UTF-8")


def _legible(text: str) -> str:
    return _STRAY_BYTE.sub("\N{REPLACEMENT CHARACTER}", text)


def place_at(text: str, offset: int) -> Place:
    """The first word at or after `offset`."""
    word = re.compile(r"\S+").search(text, offset)
    start, end = word.span() if word else (len(text.rstrip()),) * 2
    first = text.rfind("\n", 0, start) + 1
    first = start if start - first > _LONGEST_LINE else first
    line = _legible(text[first : start + _LONGEST_LINE].partition("\n")[0].rstrip())
    width = max(1, min(end - start, _LONGEST_LINE))
    return Place(text.count("\n", 0, start) + 1, start - first + 1, width, line)


def cases(node: Node, states: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """The parents' states in each of the node's rows."""
    return product(*(states[parent] for parent in node.parents))


def probabilities(row: str) -> list[str]:
    """A row's numbers as they were written, unless they are weights or fractions.

    >>> probabilities("0.333 0.6670"), probabilities("10 90"), probabilities("1/4 3/4")
    (['0.333', '0.6670'], ['0.1', '0.9'], ['0.25', '0.75'])
    """
    numerals = [_decimal(Fraction(each)) if "/" in each else each for each in row.split()]
    return numerals if is_rounded(numerals) else [_decimal(share) for share in exact_row(row)]


def _decimal(share: Fraction) -> str:
    """Every digit if they end, and otherwise as many as a float can tell apart."""
    places = share.denominator.bit_length()
    digits = places if 10**places % share.denominator == 0 else _FLOAT_DIGITS
    return str(Context(prec=digits).divide(*share.as_integer_ratio()))


def check_names(
    network: Network, format_name: str, variable: re.Pattern[str], state: re.Pattern[str]
) -> None:
    """Refuse a network with a name or a state that the format has no way to spell."""
    for node in network.nodes:
        if not variable.fullmatch(node.name):
            raise cannot_hold(format_name, f'the name "{node.name}"')
        for label in node.states:
            if not state.fullmatch(label):
                raise cannot_hold(format_name, f'the state "{label}" of "{node.name}"')


def cannot_hold(format_name: str, what: str) -> BayesworkError:
    mend = "rename it, or write another format: XMLBIF and .bayes hold the most"
    return BayesworkError("unsupported", f"{format_name} cannot hold {what}", mend=mend)
