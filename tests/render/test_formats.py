import re
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from bayeswork.explain.notation import Big, Call, Element, Fenced, Infix, Name, Numeral, Over, Power
from bayeswork.explain.steps import Grid
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.render import errors, html, latex, markdown, text
from bayeswork.render.blocks import Equation, Heading, Paragraph, Verbatim
from bayeswork.render.characters import width
from bayeswork.render.text import Terminal

MARKUP = ["<b>", "a_b", "50%", "$x$", r"\input{x}", "*a*|`b`", "[c](d)", "&amp;", "#1 ~^", "- a"]
SCRIPTS = ["größe", "α β Σ", "красный", "赤い玉", "🔴", "e\N{COMBINING ACUTE ACCENT}", "أحمر"]
LABELS = [*MARKUP, *SCRIPTS, "".join(map(chr, range(0xA0, 0x180))), "\x1b[31m\x07\u202e"]
THIRD = Numeral(Fraction(1, 3))


def chance(label):
    return Call("P", (Infix("|", (Element(Name(label), Numeral(1)), Name(label))),))


def labelled(label):
    return (
        Heading((label,)),
        Paragraph((label, " and ", Name(label)), "rule"),
        Equation(chance(label), (("=", Over(chance(label), THIRD)),)),
        Grid((label,), ((label,), (Name(label),)), (((label,), THIRD.value),), ((label,), 1)),
        Verbatim(label),
    )


def oversized():
    terms = Infix("+", tuple(Infix("*", (chance(f"hypothesis {n}"), THIRD)) for n in range(12)))
    powers = Power(Fenced(Infix("-", (Numeral(1), THIRD))), Element(Name("x"), Numeral(2)))
    choose = Call("C", (Numeral(52), Numeral(Fraction(1, 10**30))))
    integral = Big("integral", Name("x"), Call("sqrt", (powers,)), (Numeral(0), Numeral(1)))
    header = tuple((f"column {n}",) for n in range(12))
    row = (("a long label that " * 6,), *[Fraction(1234, 56789)] * 11)
    return (
        Equation(terms, (("=", Over(terms, terms)), ("≈", Infix("*", (choose, integral))))),
        Equation(chance("A"), (("=", Over(chance("B"), terms)),)),
        Grid((), header, (row,) * 25, (("total",), 1)),
        Paragraph(("a remark that goes on " * 9, terms), "remark"),
    )


EVERYTHING = (*(block for label in LABELS for block in labelled(label)), *oversized())


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_text_fits_the_terminal_and_holds_no_control_character(encoding):
    written = text.write(EVERYTHING, Terminal(encoding=encoding))
    assert written.encode(encoding).decode(encoding) == written
    assert max(map(width, written.splitlines())) <= 80
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", written)
    assert all(label in written for label in MARKUP)


def test_text_lines_up_signs_and_columns():
    rows = ((("赤",), Fraction(9, 14)), (("green",), Fraction(1, 2)), (("blue",), 0))
    page = (
        Equation(Call("P", (Name("A"),)), (("=", Name("x")), ("≈", THIRD))),
        Grid((), (("colour",), ("p",)), rows),
    )
    assert text.write(page).splitlines() == [
        "    P(A) = x",
        "         ≈ 1/3",
        "",
        "    colour   p",
        "    ──────   ─────────────",
        "    赤       9/14 ≈ 0.6429",
        "    green     1/2 = 0.5",
        "    blue        0",
    ]


def test_a_wide_table_is_split_and_loses_no_column():
    written = text.write(oversized()[2:3])
    assert written.count("column 0") > 1
    assert all(f"column {n}" in written for n in range(12))


def parsed(fragment):
    tidy = fragment.replace("<wbr>", "").replace("&nbsp;", " ")
    return ElementTree.fromstring(f"<page>{tidy}</page>")


@pytest.mark.parametrize("label", MARKUP)
def test_a_label_is_text_in_html(label):
    page, plain = (parsed(html.write(labelled(name))) for name in (label, "plain"))
    assert [element.tag for element in page.iter()] == [element.tag for element in plain.iter()]
    assert "".join(page.itertext()) == "".join(plain.itertext()).replace("plain", label)


def test_html_is_well_formed_and_loads_nothing():
    assert parsed(html.write(EVERYTHING)).find(".//mfrac") is not None
    document = html.document(oversized(), "</title><script>")
    assert not re.search(r"<script|src=|url\(|@import|https?:", document)


@pytest.mark.parametrize("label", MARKUP)
def test_a_label_is_text_in_markdown(label):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])

    def read(name):
        prose = tuple(block for block in labelled(name) if not isinstance(block, Equation))
        return parsed(reader.render(markdown.write(prose)))

    page, plain = read(label), read("plain")
    assert [element.tag for element in page.iter()] == [element.tag for element in plain.iter()]
    assert "".join(page.itertext()) == "".join(plain.itertext()).replace("plain", label)


def test_a_label_cannot_end_or_enter_a_markdown_formula():
    written = markdown.write(tuple(Equation(Name(label)) for label in MARKUP))
    assert not re.search(r"<|\\input|(?<!\\)[%#]", written)
    assert len(re.findall(r"(?<!\\)\$", written)) == 4 * len(MARKUP)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_within_its_margins_and_keeps_labels_as_text(tmp_path):
    fitting = (*(b for label in MARKUP + SCRIPTS for b in labelled(label)), *oversized())
    page = (*fitting, Paragraph((" ".join(LABELS[-2] + LABELS[-1]),)))
    (tmp_path / "page.tex").write_text(latex.document(page, ""), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "page.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    log = (tmp_path / "page.log").read_text("latin-1")
    assert status == 0, log[-1500:]
    assert "Overfull \\hbox" not in log
    if shutil.which("pdftotext"):
        printed = subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=tmp_path).decode()
        assert all(printed.count(label) >= 4 for label in MARKUP[:5])


@pytest.mark.parametrize("before", ["P(", "\tP(赤い玉 = ", "x + " * 100])
@pytest.mark.parametrize("after", [")", " + y" * 100])
def test_the_caret_stands_under_the_fault(before, after):
    place = Place(12, len(before) + 1, 3, f"{before}rde{after}", "a.bayes")
    lines = errors.write(BayesworkError("name", "no such label", place), Terminal()).splitlines()
    heading, _, where, quoted, carets = lines
    assert (heading, where) == ("Error: no such label", "  a.bayes, line 12")
    assert width(quoted[: quoted.index("rde")]) == carets.index("^^^")
    assert max(map(width, lines)) <= 80


def test_latex_tells_apart_labels_that_it_would_spell_alike():
    labels = ["赤", "吃", "Chi", "красный", "“a”"]
    written = latex.document(tuple(Equation(Name(label)) for label in labels), "")
    spelt = re.findall(r"&\\text\{(.*)\}", written)
    assert spelt[:4] == [r"Chi\#2", r"Chi\#1", "Chi", "krasnyy"]
    assert written.isascii()
    assert "#" not in spelt[4]
