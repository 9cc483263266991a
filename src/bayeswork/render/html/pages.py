"""A page as HTML that loads nothing, with its mathematics in MathML."""

import html
from importlib.resources import files
from typing import assert_never

from bayeswork.explain.notation import Math, Name, Numeral, Over, Words
from bayeswork.explain.steps import Cell, Grid
from bayeswork.render.blocks import Block, Equation, Heading, Markup, Page, Paragraph, Verbatim
from bayeswork.render.characters import visible
from bayeswork.render.numerals import cell_words
from bayeswork.render.tables import all_rows
from bayeswork.render.typesetting import Notation, Pieces, broken, markup, plain_text, total_width

# Every rule is scoped to the class "bayeswork", so it can sit in a notebook or another page.
STYLE = files(__package__).joinpath("page.css").read_text("utf-8")
_ROW = "<mrow>%s</mrow>"
_FORMS = {
    "over": f"<mfrac>{_ROW * 2}</mfrac>",
    "power": f"<msup>{_ROW * 2}</msup>",
    "element": f"<msub>{_ROW * 2}</msub>",
    "C": f'<mrow><mo>(</mo><mfrac linethickness="0">{_ROW * 2}</mfrac><mo>)</mo></mrow>',
    "sqrt": "<msqrt>%s</msqrt>",
    "limits 1": f"<munder>%s{_ROW}</munder>",
    "limits 2": f"<munderover>%s{_ROW * 2}</munderover>",
    "side limits 2": f"<msubsup>%s{_ROW * 2}</msubsup>",
}
_SYMBOLS = {
    "Σ": "<mo>∑</mo>",
    "Π": "<mo>∏</mo>",
    "−": '<mo form="prefix">−</mo>',
    "not ": "<mtext>not&nbsp;</mtext>",
    "d": '<mi mathvariant="normal">d</mi>',
    "π": "<mi>π</mi>",
    "∞": "<mi>∞</mi>",
}
_OPERATORS = {
    " ": '<mspace width="0.25em"></mspace>',
    ",": '<mo form="infix">,</mo>',
    "..": "<mo>..</mo>",
}
# Widths in characters. Browsers break no formula, so each is cut into parts that fit a phone.
# The parts of a run stay together on any screen that has room for it.
_RUN = 60
_PART = 30
_WIDEST_FRACTION = 76
_WIDEST_SUBJECT = 36


def escape(text: str) -> str:
    return html.escape(visible(text))


def _name(name: str) -> str:
    tag = "mi" if len(name) == 1 else "mtext"
    return f"<{tag}>{escape(name)}</{tag}>"


def _operator(sign: str) -> str:
    spaced = '<mo form="infix" stretchy="false" lspace="0.28em" rspace="0.28em">%s</mo>'
    return _OPERATORS.get(sign) or spaced % escape({"in": "∈", "~": "∼"}.get(sign, sign))


def _bracket(sign: str, tall: bool) -> str:
    size = ' minsize="2.1em" maxsize="2.1em"' if tall else ' stretchy="false"'
    return f'<mo form="{"prefix" if sign in "([{" else "postfix"}"{size}>{sign}</mo>'


_NOTATION = Notation(
    number=lambda digits: f"<mn>{escape(digits)}</mn>",
    name=_name,
    symbol=lambda sign: _SYMBOLS.get(sign, f"<mo>{sign}</mo>"),
    operator=_operator,
    bracket=_bracket,
    forms=_FORMS,
    widest=_WIDEST_FRACTION,
)


def document(page: Page, title: str, style: str = STYLE) -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{style}</style>
</head>
<body class="bayeswork">
<main>
{write(page)}</main>
</body>
</html>
"""


def embedded(page: Page) -> str:
    """The page with its style, to stand inside another, such as a notebook."""
    # MathJax would take a label such as $x$ for mathematics.
    classes = "bayeswork tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">\n{write(page)}<style>{STYLE}</style></div>'


def write(page: Page) -> str:
    return "".join(f"{_block(block)}\n" for block in page)


def _block(block: Block) -> str:
    match block:
        case Heading(words, level):
            return f"<h{level}>{_words(words)}</h{level}>"
        case Paragraph(words, tone):
            return f'<p class="{tone}">{_words(words)}</p>'
        case Equation():
            return _equation(block)
        case Grid():
            return _grid(block)
        case Verbatim(text):
            return "<pre>{}</pre>".format("\n".join(map(escape, text.splitlines())))
        case Markup(source):
            return source
        case _:
            assert_never(block)


def _math(math: Math) -> str:
    return "<wbr>".join(map(_run, broken(_NOTATION.set(math), _RUN)))


def _run(pieces: Pieces) -> str:
    parts = [f"<math>{markup(part)}</math>" for part in broken(pieces, _PART)]
    return parts[0] if len(parts) == 1 else f'<span class="run">{"<wbr>".join(parts)}</span>'


def _words(words: Words) -> str:
    return "".join(map(_word, words))


def _word(word: str | Math) -> str:
    """A lone name or number reads better in the letters of the text around it."""
    match word:
        case str() | Name() | Numeral() | Over(Numeral(), Numeral()):
            return escape(plain_text(word))
    return _math(word)


def _equation(equation: Equation) -> str:
    beside = equation.lines and total_width(_NOTATION.set(equation.subject)) <= _WIDEST_SUBJECT
    lines = "".join(
        f'\n<span class="sign"><math><mi>{sign}</mi></math></span><span>{_math(side)}</span>'
        for sign, side in equation.lines
    )
    subject = f'<span class="subject">{_math(equation.subject)}</span>'
    return f'<div class="equation{"" if beside else " stacked"}">{subject}{lines}</div>'


def _grid(grid: Grid) -> str:
    header, *rows = all_rows(grid)
    head = "".join(f'<th scope="col">{_words(cell_words(cell))}</th>' for cell in header)
    foot = f"<tfoot>{_row(rows.pop())}</tfoot>" if grid.footer else ""
    body = "\n".join(map(_row, rows))
    table = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody>{foot}</table>"
    caption = f"{_block(Paragraph(grid.caption, 'rule'))}\n" if grid.caption else ""
    return f'{caption}<div class="table">{table}</div>'


def _number(cell: Cell) -> str:
    """On a narrow screen, the decimal may drop below the fraction."""
    return "&nbsp;".join(escape(plain_text(*cell_words(cell))).rsplit(" ", 1))


def _row(row: tuple[Cell, ...]) -> str:
    first, *rest = row
    cells = "".join(
        f"<td>{_words(cell)}</td>"
        if isinstance(cell, tuple)
        else f'<td class="number">{_number(cell)}</td>'
        for cell in rest
    )
    return f'<tr><th scope="row">{_words(cell_words(first))}</th>{cells}</tr>'
