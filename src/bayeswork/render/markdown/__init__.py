"""Markdown: `pages` writes blocks, and `report` adds prose, figures and sheets."""

from bayeswork.render.markdown.pages import document, escape, write

__all__ = ["document", "escape", "write"]
