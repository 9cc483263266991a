"""Reports and worksheets in LaTeX."""

import re

from bayeswork.render.blocks import Page
from bayeswork.render.latex.pages import PREAMBLE, document, escape, write
from bayeswork.render.prose import ProseWriter
from bayeswork.render.report import Picture, ReportWriter, SheetMarks
from bayeswork.render.typed_formulas import harmless_tex

_REPORT_PREAMBLE = "\\usepackage{amssymb, tikz}\n\\sloppy\n"
# The room for a figure on a page, in points.
_PAGE_WIDTH, _PAGE_HEIGHT = 470, 610
_PROSE_FORMS = {
    "paragraph": "%s\n\n",
    "heading": "\\subsubsection*{%s}\n",
    "em": r"\emph{%s}",
    "strong": r"\textbf{%s}",
    "code": r"\texttt{%s}",
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n",
    "ordered_list": "\\begin{enumerate}\n%s\\end{enumerate}\n",
    "list_item": r"\item %s",
}


def _math(formula: str, display: bool) -> str | None:
    if (safe := harmless_tex(formula, display)) is None:
        return None
    safe = re.sub(r"[^\x00-\x7f]", lambda sign: rf"\text{{{escape(sign[0])}}}", safe)
    return rf"\[{safe[2:-2]}\]" if display else safe


def _link(address: str, words: str) -> str:
    return rf"{words} (\texttt{{{escape(address)}}})"


def _table(rows: list[list[str]]) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{longtable}}{{{'l' * len(rows[0])}}}\toprule"
    return "\n".join([opening, header, r"\midrule", *body, r"\bottomrule\end{longtable}"])


def _figure(picture: Picture, number: int) -> str:
    width, height = picture.size
    scale = min(0.95, _PAGE_WIDTH / width, _PAGE_HEIGHT / height)
    scaled = f"\\scalebox{{{scale:.3f}}}{{%\n{picture.tikz(escape)}}}"
    return f"\\begin{{center}}\n{scaled}\\\\*\n{{\\small Figure {number}}}\n\\end{{center}}"


def _document(page: Page, title: str, style: str) -> str:
    return document(page, title, PREAMBLE + _REPORT_PREAMBLE + style)


WRITER = ReportWriter(
    ProseWriter(escape, _math, write, _link, _table, _PROSE_FORMS),
    _figure,
    _document,
    SheetMarks(
        room=r"\nopagebreak\vspace*{%dmm}\nopagebreak",
        new_page=r"\clearpage\setcounter{page}{1}",
        style="\\pagestyle{myheadings}\n",
        together=("", r"\medskip\filbreak"),
        roomy=(r"{\renewcommand{\arraystretch}{1.9}", "}"),
        running_head=r"\markright{Variant %d}",
    ),
)
