"""Reports hold everything, load nothing, and keep users' text as text."""

import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import bayeswork as bw
from bayeswork.api.figures import figure_of
from bayeswork.cli import main
from bayeswork.model.questions import Show
from bayeswork.render.formats import report_writer
from tests.figures.geometry import text_faults
from tests.figures.problems import SELECTION, drawn

PROBLEMS = Path(__file__).parents[1] / "problems"
CLASSROOM = sorted(
    p for n in ("worked", "facts", "stories") for p in (PROBLEMS / n).glob("*.bayes")
)
MARKED_UP = r"""
> A *fair* start, $p = \frac{1}{2}$, costs $5 or $10. <script>alert(1)</script>
> ![a](https://example.org/a.png) \![b](https://example.org/b.png) [c](javascript:alert(1))
>
> - $\input{secret}$ and $\text{größe} ≤ 2$
box ~ choice("<img src=x>", "$x$ & 50%")
ball ~ if box = "$x$ & 50%" then choice(red, blue) else choice(red)
show bars(box | red)
> Now a red ball is drawn.
P(box | red)
"""


def prose(text, format):
    return report_writer(format).prose.write(text)


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def written(folder, name):
    run = CliRunner().invoke(main, ["report", "-", "-o", str(folder / name)], input=MARKED_UP)
    assert run.exit_code == 0, run.output
    return (folder / name).read_text("utf-8")


def test_html_has_each_part_in_order_and_loads_nothing(tmp_path):
    page = written(tmp_path, "my-sheet.html")
    parts = ["<h1>My sheet", "<em>fair", "<mfrac>", "box ~ choice", "<svg", "Now a red", "2/3"]
    assert re.search(".*".join(map(re.escape, parts)), page, re.DOTALL)
    for tag, attributes in elements(page):
        assert tag not in ("script", "img", "iframe")
        assert "src" not in attributes
        assert attributes.get("href", "data:").startswith("https:" if tag == "a" else "data:")


def test_a_figure_is_drawn_once_and_then_cited(tmp_path):
    page = written(tmp_path, "a.html")
    assert (page.count("<svg"), page.count("See Figure 1.")) == (1, 1)


def test_markdown_shows_only_its_own_figures(tmp_path):
    tags = elements(MarkdownIt().render(written(tmp_path, "my sheet.md")))
    assert [a["src"] for tag, a in tags if tag == "img"] == ["my%20sheet-figures/figure-1.svg"]
    assert "script" not in dict(tags)
    assert (tmp_path / "my sheet-figures" / "figure-1.svg").is_file()


@pytest.mark.parametrize(
    "formula",
    [
        r"\input{a}",
        r"^^5cinput{a}",
        r"\def\x{1}\x",
        r"\text{\input{a}}",
        r"a % b",
        r"\frac{1",
        "a}",
    ],
)
def test_only_harmless_mathematics_reaches_latex(formula):
    assert prose(f"${formula}$", "latex").startswith(r"\$")


def test_prose_keeps_its_structure():
    text = "1. $a_1 < 2$\n2. **b**\n\n| x | y |\n| --- | --- |\n| 1 | 2 |"
    assert prose(prose(text, "markdown"), "html") == prose(text, "html")
    assert r"\item $a_1 < 2$" in prose(text, "latex")
    assert r"1 & 2 \\" in prose(text, "latex")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_latex_compiles(tmp_path):
    pictures = "\n\n".join(drawn(*case).to_tikz() for case in SELECTION)
    page = written(tmp_path, "a.tex").replace(r"\end{document}", rf"{pictures}\end{{document}}")
    (tmp_path / "a.tex").write_text(page, "utf-8")
    drawn("jars", "tree(jar, gummy)").save(tmp_path / "b.tex")
    for name in ("a.tex", "b.tex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert run.returncode == 0, run.stdout[-1000:]
    assert b"(1 page" in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize("file", CLASSROOM, ids=lambda file: file.stem)
def test_every_problem_has_a_report_and_draws_what_it_shows(tmp_path, file):
    model = bw.load(file)
    model.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count('class="answer"') == len(model.answers())
    assert "<svg" in page
    for entry in model._solver.problem.outline:
        if isinstance(entry, Show):
            assert text_faults(figure_of(model._solver, entry).scene) == []


def test_markdown_is_not_written_without_its_figures(tmp_path):
    (tmp_path / "sheet-figures").write_text("in the way")
    with pytest.raises(bw.BayesworkError, match="cannot write"):
        bw.parse("x ~ choice(a, b)\nP(x)").report(tmp_path / "sheet.md")
    assert [path.name for path in tmp_path.iterdir()] == ["sheet-figures"]


@pytest.mark.parametrize("format", ["html", "latex", "markdown"])
@pytest.mark.parametrize(
    ("opening", "closing", "depth"),
    [
        ("{", "}", 10_000),
        (r"\sqrt", "", 10_000),
        ("(", ")", 10_000),
        ("[", "", 50),
        (r"\langle ", "", 50),
        ("({)}", "", 50),
    ],
)
def test_a_formula_nested_without_end_stays_text(format, opening, closing, depth):
    written = prose(f"${opening * depth} a{closing * depth}$", format)
    assert written.startswith(("<p>$", r"\$"))


def test_brackets_one_after_another_are_not_nested():
    assert "<math" in prose("$" + r"P(A) \lfloor [0, 1) \rfloor + " * 20 + "1$", "html")
