"""Reports and worksheets in HTML."""

from importlib.resources import files

from bayeswork.render.blocks import Page
from bayeswork.render.html.pages import STYLE, document, escape, write
from bayeswork.render.prose import ProseWriter
from bayeswork.render.report import Picture, ReportWriter, SheetMarks
from bayeswork.render.typed_formulas import mathml

_REPORT_STYLE = files(__package__).joinpath("report.css").read_text("utf-8")
_SHEET_STYLE = files(__package__).joinpath("sheet.css").read_text("utf-8")
_PROSE_FORMS = {
    "paragraph": "<p>%s</p>\n",
    "heading": "<h3>%s</h3>\n",
    "em": "<em>%s</em>",
    "strong": "<strong>%s</strong>",
    "code": "<code>%s</code>",
    "blockquote": "<blockquote>%s</blockquote>\n",
    "bullet_list": "<ul>%s</ul>\n",
    "ordered_list": "<ol>%s</ol>\n",
    "list_item": "<li>%s</li>",
}


def _link(address: str, words: str) -> str:
    return f'<a href="{escape(address)}">{words}</a>'


def _table(rows: list[list[str]]) -> str:
    header, *body = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    lines = "".join(f"<tr>{row}</tr>" for row in body)
    return f'<div class="table"><table><thead><tr>{header}</tr></thead>{lines}</table></div>'


def _figure(picture: Picture, number: int) -> str:
    """On a narrow screen a figure shrinks while it can be read, and then scrolls."""
    width, _ = picture.size
    caption = f"<figcaption>Figure {number}</figcaption>"
    return f'<figure style="--width: {width:.0f}pt"><div>{picture.svg()}</div>{caption}</figure>'


def _document(page: Page, title: str, style: str) -> str:
    return document(page, title, STYLE + _REPORT_STYLE + style)


WRITER = ReportWriter(
    ProseWriter(escape, mathml, write, _link, _table, _PROSE_FORMS),
    _figure,
    _document,
    SheetMarks(
        room='<div style="height: %dmm"></div>',
        new_page="<hr>",
        style=_SHEET_STYLE,
        together=("<section>", "</section>"),
        roomy=('<div class="roomy">', "</div>"),
    ),
)
