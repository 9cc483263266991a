"""HTML: `pages` writes blocks, and `report` adds prose, figures and sheets."""

from bayeswork.render.html.pages import STYLE, document, embedded, escape, write

__all__ = ["STYLE", "document", "embedded", "escape", "write"]
