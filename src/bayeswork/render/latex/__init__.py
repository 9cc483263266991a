"""LaTeX: `pages` writes blocks, and `report` adds prose, figures and sheets."""

from bayeswork.render.latex.pages import PREAMBLE, document, escape, transliterated, write

__all__ = ["PREAMBLE", "document", "escape", "transliterated", "write"]
