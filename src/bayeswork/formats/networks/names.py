"""The formats, and which of them a file's name or content stands for."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bayeswork.formats.texts import text_of

_HEAD_BYTES = 20_000


class Marks(NamedTuple):
    """The extensions of a format, and a pattern for how its files start."""

    suffixes: tuple[str, ...]
    start: str


# Each is a module of this package, with `read` and `write`.
FORMATS = {
    "bif": Marks(
        (".bif",),
        r"(?:\s|//[^\n]*+|/\*(?>.*?\*/))*+"
        r"(?:(?:network|variable)\b[^{\n~=#]*+(?:\s|//[^\n]*+)*+\{|probability\s*\()",
    ),
    "xmlbif": Marks((".xmlbif", ".xml", ".xbif", ".bifxml"), r"\s*+(?=<).*?<(?i:BIF)\b"),
    "net": Marks(
        (".net", ".hugin"),
        r"(?:\s|%[^\n]*+)*+(?:net|node|class|discrete|continuous)\b[\w \t]*+(?:\s|%[^\n]*+)*+\{",
    ),
    "xdsl": Marks((".xdsl",), r"\s*+(?=<).*?<smile\b"),
    "uai": Marks((".uai",), r"(?:\s|#[^\n]*+)*+(?i:BAYES|MARKOV)\s++[\d#]"),
}
BY_SUFFIX = {suffix: name for name, marks in FORMATS.items() for suffix in marks.suffixes}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_by_name(path: Path) -> str | None:
    """The format that the extension names.

    >>> format_by_name(Path("alarm.BIF.gz")), format_by_name(Path("jars.bayes"))
    ('bif', None)
    """
    return BY_SUFFIX.get((path.with_suffix("") if is_gzipped(path) else path).suffix.lower())


def format_by_content(content: bytes) -> str | None:
    """The format whose files start like this.

    >>> format_by_content(b"net {"), format_by_content(b'network "a.bif"')
    ('net', None)
    """
    text = text_of(content[:_HEAD_BYTES], "replace")
    return next(
        (name for name, marks in FORMATS.items() if re.match(marks.start, text, re.S)), None
    )


def is_network_file(path: Path) -> bool:
    """By its name or, where that says nothing, by how it starts."""
    if is_gzipped(path) or format_by_name(path):
        return True
    # A file that cannot be opened is left for its reader to refuse, and a pipe can be read once.
    with suppress(OSError, ValueError):
        if path.suffix.lower() != ".bayes" and path.is_file():
            with path.open("rb") as file:
                return format_by_content(file.read(_HEAD_BYTES)) is not None
    return False
