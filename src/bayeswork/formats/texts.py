"""How bytes become text, and what to say of a file that cannot be read.

A file is UTF-8, UTF-16 or UTF-32, which its first bytes tell apart for certain. Nothing does so for
code pages such as Windows-1252, and a guess would misspell labels, so those are refused.
"""

import re
from io import TextIOWrapper
from json import detect_encoding
from pathlib import Path
from typing import TextIO

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

_SAVE_AS_UTF8 = 'save it as UTF-8, which Excel calls "CSV UTF-8" and Notepad lists under "Encoding"'
_SHOWN_BYTES = 20
_BETWEEN_WORDS = rb"[^\w\x80-\xff]"


def text_of(content: bytes, errors: str = "strict") -> str:
    """The text of a whole file, without its byte-order mark.

    >>> text_of("größe".encode("utf-16")), text_of("größe".encode("utf-8-sig"))
    ('größe', 'größe')
    """
    return content.decode(detect_encoding(content), errors)


def open_text(path: Path) -> TextIO:
    """The file's lines, with their ends as they are."""
    file = path.open("rb")
    return TextIOWrapper(file, detect_encoding(file.peek()), newline="")


def unreadable(name: str, error: OSError | ValueError) -> BayesworkError:
    if isinstance(error, UnicodeDecodeError):
        if error.encoding.startswith(("utf-16", "utf-32")):
            return BayesworkError("file", f"{name} is cut short or damaged", mend=_SAVE_AS_UTF8)
        cause = f'{name} is not UTF-8 text: "{_word_at(error)}" is in some other encoding'
        return BayesworkError("file", cause, mend=_SAVE_AS_UTF8)
    reason = (error.strerror if isinstance(error, OSError) else None) or str(error)
    mend = "check its name and its folder"
    return BayesworkError("file", f"cannot read {name}: {reason.lower()}", mend=mend)


def _word_at(error: UnicodeDecodeError) -> str:
    """The word that could not be read, with a question mark for each byte that is not ASCII."""
    before = error.object[max(0, error.start - _SHOWN_BYTES) : error.start]
    after = error.object[error.start : error.start + _SHOWN_BYTES]
    word = re.split(_BETWEEN_WORDS, before)[-1] + re.split(_BETWEEN_WORDS, after)[0]
    return word.decode("ascii", "replace").replace("\N{REPLACEMENT CHARACTER}", "?")


def refuse_large(name: str, size: int, most: int = limits.FILE_BYTES) -> None:
    if size > most:
        cause = f"{name} is larger than {most // 10**6} MB"
        raise BayesworkError("limit", cause, mend="use a smaller one")


def decode(data: bytes, origin: str) -> str:
    refuse_large(origin, len(data), limits.PROBLEM_BYTES)
    try:
        return text_of(data)
    except UnicodeDecodeError as error:
        raise unreadable(origin, error) from None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.PROBLEM_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(str(path), error) from None
    return decode(data, str(path))
