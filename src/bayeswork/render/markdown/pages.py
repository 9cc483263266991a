"""A page as Markdown, with pipe tables and `$$` displays for MathJax or KaTeX."""

import re
from typing import assert_never

from bayeswork.explain.notation import Words
from bayeswork.explain.steps import Grid
from bayeswork.render import tex
from bayeswork.render.blocks import Block, Equation, Heading, Markup, Page, Paragraph, Verbatim
from bayeswork.render.characters import visible
from bayeswork.render.numerals import cell_words
from bayeswork.render.tables import all_rows
from bayeswork.render.typesetting import plain_text

# To Jupyter and Pandoc, \[ opens a formula. With "](" broken up, a bracket can start no link.
_SPECIAL = re.compile(r"[\\`*_#~^$@{}]|(?<=\])[(:]")
_STARTS_A_LIST = re.compile(r"^(\d*)([-+.)])(?= |$)")
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
_TONES = {"rule": "*%s*", "answer": "**%s**", "observed": "**%s**", "warning": "> %s"}
# MathJax reads no escapes inside \text, so these characters stand outside it as symbols.
_OUTSIDE_TEXT = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\backslash",
    "<": r"\lt",
    ">": r"\gt",
    "^": r"\wedge",
    "~": r"\sim",
    "*": r"\ast",
    "`": r"\grave{}",
    "[": r"\lbrack",
    "]": r"\rbrack",
}


def escape(text: str) -> str:
    r"""Text that stays text.

    >>> print(escape("<b> a_b $x$"))
    &lt;b&gt; a\_b \$x\$
    """
    return _SPECIAL.sub(r"\\\g<0>", visible(text)).translate(_ENTITIES)


def _name(name: str) -> str:
    runs = re.split(f"([{re.escape(''.join(_OUTSIDE_TEXT))}])", name)
    return "".join(
        f"{{{_OUTSIDE_TEXT[run]}}}" if run in _OUTSIDE_TEXT else rf"\text{{{run}}}"
        for run in runs
        if run
    )


_NOTATION = tex.notation(_name)


def document(page: Page, title: str) -> str:
    return write(page)


def write(page: Page) -> str:
    return "\n\n".join(map(_block, page)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(words, level):
            return f"{'#' * level} {_words(words)}"
        case Paragraph(words, tone):
            return _TONES.get(tone, "%s") % _STARTS_A_LIST.sub(r"\1\\\2", _words(words))
        case Equation():
            rows = tex.aligned_rows(block, _NOTATION)
            return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"
        case Grid():
            return _grid(block)
        case Verbatim(text):
            fence = max(["``", *re.findall("`+", text)], key=len) + "`"
            return "\n".join([fence, *map(visible, text.splitlines()), fence])
        case Markup(source):
            return source
        case _:
            assert_never(block)


def _words(words: Words) -> str:
    # Formulas within a line stay plain, since each flavour of Markdown reads `$...$` differently.
    return escape(plain_text(*words).strip())


def _grid(grid: Grid) -> str:
    header, *rows = (
        [_words(cell_words(cell)).replace("|", r"\|") for cell in row] for row in all_rows(grid)
    )
    if grid.footer:
        rows[-1] = [cell and f"**{cell}**" for cell in rows[-1]]
    table = pipe_table([header, *rows])
    return f"{_block(Paragraph(grid.caption, 'rule'))}\n\n{table}" if grid.caption else table


def pipe_table(rows: list[list[str]]) -> str:
    """The first row is the header."""
    ruled = (rows[0], ["---"] * len(rows[0]), *rows[1:])
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled)
