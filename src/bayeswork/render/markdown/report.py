"""Reports and worksheets in Markdown, whose figures are files beside them."""

import re
from urllib.parse import quote

from bayeswork.render.markdown.pages import document, escape, pipe_table, write
from bayeswork.render.prose import ProseWriter
from bayeswork.render.report import Picture, ReportWriter, SheetMarks
from bayeswork.render.typed_formulas import harmless_tex

_PROSE_FORMS = {
    "paragraph": "%s\n\n",
    "heading": "### %s\n\n",
    "em": "*%s*",
    "strong": "**%s**",
    "code": "<code>%s</code>",
    "blockquote": "> %s\n\n",
    "blockquote_margin": "> ",
    "bullet_list": "%s\n",
    "ordered_list": "%s\n",
    "bullet_list_item": "-   %s\n",
    "ordered_list_item": "1.  %s\n",
    "list_item_margin": "    ",
}


def _text(text: str) -> str:
    # Before a link, this sign would make it an image.
    return re.sub(r"!(?=\[|$)", r"\\!", escape(text))


def _math(formula: str, display: bool) -> str | None:
    # A viewer that knows no mathematics must find no tag or link in it either.
    return harmless_tex(re.sub(r"<(?=\S)|\](?=[(\[:])", r"\g<0> ", formula), display)


def _link(address: str, words: str) -> str:
    return f"[{words}]({address})"


def _figure(picture: Picture, number: int) -> str:
    words = escape(picture.title).replace("[", "&#91;").replace("]", "&#93;")
    return f"![{words}]({quote(picture.saved_beside())})\n\n*Figure {number}*"


WRITER = ReportWriter(
    ProseWriter(_text, _math, write, _link, pipe_table, _PROSE_FORMS),
    _figure,
    lambda page, title, style: document(page, title),
    SheetMarks(room='<div style="height: %dmm"></div>', new_page="---"),
)
