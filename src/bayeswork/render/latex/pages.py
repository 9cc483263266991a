"""A page as LaTeX that pdfLaTeX compiles with common packages."""

import re
import unicodedata
from typing import assert_never

from bayeswork.explain.notation import Words
from bayeswork.explain.steps import Grid
from bayeswork.render import tex
from bayeswork.render.blocks import Block, Equation, Heading, Markup, Page, Paragraph, Verbatim
from bayeswork.render.characters import chopped, romanised, visible, width
from bayeswork.render.numerals import cell_words
from bayeswork.render.tables import all_rows, panels
from bayeswork.render.typesetting import broken, markup, plain_text

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=2.2cm]{geometry}
\usepackage[fleqn]{amsmath}
\usepackage{array, booktabs, longtable}
\allowdisplaybreaks[1]
\raggedbottom
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6\baselineskip}
\setlength{\jot}{5pt}
\setlength{\mathindent}{1.5em}
\setlength{\LTleft}{1.5em}
\setcounter{LTchunksize}{200}
\setlength{\LTpre}{0.4\baselineskip}
\setlength{\LTpost}{0pt}
\renewcommand{\arraystretch}{1.3}
"""
_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    # A row of a table that began with one of these would be read as an argument of \\.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "…": r"\ldots{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "\N{NO-BREAK SPACE}": "~",
}
_GREEK = "αβγδεζηθικλμνξρστυφχψωΓΔΘΞΠΣΦΨΩ"
# T1 fonts have the letters of Latin-1 and Latin Extended-A, but for a few.
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ-\U0010ffff"
_FOREIGN, _WORD = re.compile(f"[{_NOT_IN_T1}]"), re.compile(rf"[\w{_NOT_IN_T1}]+")
_SECTIONS = {1: "section", 2: "subsection", 3: "subsubsection"}
_TONES = {
    "rule": r"\textit{%s}\nopagebreak",
    "remark": r"{\small\leftskip=1.5em %s\par}",
    "answer": r"{\bfseries\boldmath %s}",
    "observed": r"\medskip\textbf{%s}",
    "warning": r"\textit{%s}",
}
_ROWS_KEPT_TOGETHER = 16
# Widths in characters.
_LINE = 84
_GAP = 3
_WIDEST_CELL = 36
_LONGEST_WORD = 30


def escape(text: str) -> str:
    r"""Text that stays text. Letters of other scripts are left to `transliterated`.

    >>> print(escape("50% of größe ≤ α"))
    50\% of größe \ensuremath{\leq} \ensuremath{\alpha}
    """
    letters = "".join(map(_character, unicodedata.normalize("NFC", visible(text))))
    return letters.replace("--", "-{}-").replace(",,", ",{},")


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in tex.SIGNS:
        return rf"\ensuremath{{{tex.SIGNS[character]}}}"
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        return rf"\ensuremath{{\{name.title() if character.isupper() else name}}}"
    if not _FOREIGN.match(character) or unicodedata.category(character)[0] in "LM":
        return character
    return escape(romanised(character))


def transliterated(source: str) -> str:
    r"""LaTeX with the letters that pdfLaTeX lacks spelt in Latin ones.

    Words that would then read alike are numbered, so this is done once, to a whole document.

    >>> print(transliterated("красный, 赤, 吃"))
    krasnyy, Chi\#2, Chi\#1
    """
    alike: dict[str, list[str]] = {}
    for word in sorted(filter(_FOREIGN.search, set(_WORD.findall(source)))):
        latin = _FOREIGN.sub(lambda letter: escape(romanised(letter[0])), word)
        alike.setdefault(latin, []).append(word)
    spellings = {
        word: rf"{latin}\#{count}" if words[1:] or rf"\text{{{latin}}}" in source else latin
        for latin, words in alike.items()
        for count, word in enumerate(words, 1)
    }
    return _WORD.sub(lambda word: spellings.get(word[0], word[0]), source) if alike else source


_NOTATION = tex.notation(lambda name: rf"\text{{{escape(name)}}}")


def document(page: Page, title: str, preamble: str = PREAMBLE) -> str:
    body = transliterated(write(page))
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def write(page: Page) -> str:
    # A blank line before a display would leave an empty line on the page.
    parts = (("\n" if isinstance(b, Equation) else "\n\n") + _block(b) for b in page)
    return "".join(parts).lstrip() + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(words, level):
            return rf"\{_SECTIONS[level]}*{{\boldmath {_words(words)}}}"
        case Paragraph(words, tone):
            return _TONES.get(tone, "%s") % _words(words)
        case Equation():
            return f"\\begin{{align*}}\n{tex.aligned_rows(block, _NOTATION)}\n\\end{{align*}}"
        case Grid():
            return _grid(block)
        case Verbatim(text):
            lines = (part for line in text.splitlines() for part in chopped(line, _LINE))
            typed = "\\\\\n".join(rf"\mbox{{{escape(line).replace(' ', '~')}}}" for line in lines)
            return f"{{\\small\\ttfamily\n{typed}\\par}}"
        case Markup(source):
            return source
        case _:
            assert_never(block)


def _words(words: Words) -> str:
    return "".join(
        escape(word)
        if isinstance(word, str)
        else r"\allowbreak ".join(
            f"${markup(line).strip()}$" if not at else f"${{}}{markup(line)}$"
            for at, line in enumerate(broken(_NOTATION.set(word), _LONGEST_WORD))
        )
        for word in words
    )


def _grid(grid: Grid) -> str:
    rows = [[cell_words(cell) for cell in row] for row in all_rows(grid)]
    widths = [max(width(plain_text(*c)) for c in column) for column in zip(*rows, strict=True)]
    tables = [_block(Paragraph(grid.caption, "rule"))] if grid.caption else []
    for panel in panels([min(size, _WIDEST_CELL) for size in widths], _LINE, _GAP):
        wrapped = rf">{{\raggedright\arraybackslash}}p{{{_WIDEST_CELL * 0.45:g}em}}"
        columns = "".join("l" if widths[at] <= _WIDEST_CELL else wrapped for at in panel)
        header, *body = (" & ".join(_words(row[at]) for at in panel) + r" \\" for row in rows)
        if grid.footer:
            body.insert(-1, r"\midrule")
        kind = "tabular" if len(rows) <= _ROWS_KEPT_TOGETHER else "longtable"
        lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        table = "\n".join([rf"\begin{{{kind}}}{{{columns}}}", *lines, rf"\end{{{kind}}}"])
        tables.append(rf"\hspace*{{1.5em}}{table}\medskip" if kind == "tabular" else table)
    return "\n\n".join(tables)
