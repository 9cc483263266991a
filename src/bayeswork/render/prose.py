"""A problem's prose, from Markdown to each format. Raw HTML stays text, and an image is a link."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayeswork.render.blocks import Verbatim

_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
)
_WEB_ADDRESS = re.compile(r"(https?://|mailto:)[\w\-.~:/?#@!&+,;=%]+", re.ASCII)


@dataclass(frozen=True, slots=True)
class ProseWriter:
    """`forms` has a template for each kind of node, which is otherwise its contents."""

    escape: Callable[[str], str]
    math: Callable[[str, bool], str | None]
    verbatim: Callable[[tuple[Verbatim]], str]
    link: Callable[[str, str], str]
    table: Callable[[list[list[str]]], str]
    forms: Mapping[str, str]

    def write(self, text: str) -> str:
        """Markdown with `$...$` mathematics, in this format."""
        return self._node(SyntaxTreeNode(_PARSER.parse(text))).strip()

    def _node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return self.escape(node.content)
            case "math_inline" | "math_block":
                display = node.type == "math_block"
                written = self.math(node.content, display) or self.escape(f"${node.content}$")
                return self.forms["paragraph"] % written if display else written
            case "code_inline":
                return self.forms["code"] % self.escape(node.content)
            case "fence" | "code_block":
                return self.verbatim((Verbatim(node.content),)) + "\n"
            case "softbreak" | "hardbreak" | "hr":
                return "\n"
            case "table":
                rows = (row for part in node.children for row in part.children)
                return self.table([list(map(self._node, row.children)) for row in rows]) + "\n\n"
        return self._wrapped(node, "".join(map(self._node, node.children)))

    def _wrapped(self, node: SyntaxTreeNode, inner: str) -> str:
        if node.type in ("link", "image"):
            address = str(node.attrs.get("href") or node.attrs.get("src"))
            return self.link(address, inner) if _WEB_ADDRESS.fullmatch(address) else inner
        form = self.forms.get(node.type, "%s")
        if node.type == "list_item" and node.parent:
            form = self.forms.get(f"{node.parent.type}_item", form)
        # Where a margin marks a block, as in Markdown, each of its lines needs one.
        if margin := self.forms.get(f"{node.type}_margin"):
            inner = indent(inner.strip(), margin, lambda _: True).removeprefix(margin)
        return form % inner
