"""A network file, in whichever format its content shows."""

import gzip
import os
import zlib
from dataclasses import replace
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Protocol

from bayeswork.formats.networks.drafts import flaw
from bayeswork.formats.networks.names import FORMATS, format_by_content, format_by_name
from bayeswork.formats.texts import refuse_large, unreadable
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import Network

_GZIP_MAGIC = b"\x1f\x8b"


class Format(Protocol):
    """What the module of a format provides."""

    def read(self, content: bytes) -> Network: ...

    def write(self, network: Network) -> str: ...


@cache
def format_named(name: str) -> Format:
    return import_module(f"{__package__}.{name}")


def read_network(path: Path) -> Network:
    try:
        content = _content(path)
        if not content or content.isspace():
            raise flaw("the file is empty", "check that it was saved")
        # With no sign in the content, the reader that the name suggests can best say what is amiss.
        if (name := format_by_content(content) or format_by_name(path)) is None:
            mend = f"save it as {', '.join(map(str.upper, FORMATS))}"
            raise flaw("this is not a network file", mend)
        return format_named(name).read(content)
    except UnicodeDecodeError as error:
        raise unreadable(str(path), error) from None
    except BayesworkError as error:
        if error.place:
            place = replace(error.place, origin=str(path))
            raise BayesworkError(error.kind, error.cause, place, error.mend) from None
        raise BayesworkError(error.kind, f"{path}: {error.cause}", mend=error.mend) from None


def _content(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            refuse_large(path.name, os.fstat(file.fileno()).st_size)
            content = file.readall()
        if content.startswith(_GZIP_MAGIC):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(limits.FILE_BYTES + 1)
            refuse_large(path.name, len(content))
        return content
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise flaw(f"the file cannot be read ({reason})", "check its name and its copy") from None
