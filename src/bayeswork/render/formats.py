"""The formats that a page can be written in. Each is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayeswork.render.blocks import Page
    from bayeswork.render.report import ReportWriter
    from bayeswork.render.text import Terminal

# By suffix. Each is a package here, with `document` and, in its module `report`, a `WRITER`.
REPORT_FORMATS = {".html": "html", ".md": "markdown", ".tex": "latex"}
FORMATS = {".txt": "text", **REPORT_FORMATS}


def document(page: "Page", format: str, title: str, terminal: "Terminal") -> str:
    """The page as a whole file."""
    module = import_module(f"{__package__}.{format}")
    written: str = (
        module.write(page, terminal) if format == "text" else module.document(page, title)
    )
    return written


def report_writer(format: str) -> "ReportWriter":
    writer: ReportWriter = import_module(f"{__package__}.{format}.report").WRITER
    return writer
