"""A problem written up: its prose, its statement, and each question with its work and a figure."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bayeswork.answers.solver import Solver
from bayeswork.api.figures import Figure
from bayeswork.api.loading import Script
from bayeswork.api.solving import warning_blocks, with_observations_together, worked_out
from bayeswork.api.writing import format_of, write_together
from bayeswork.explain.diagrams.catalogue import diagram_of
from bayeswork.explain.diagrams.choosing import fitting_diagram
from bayeswork.explain.diagrams.data import Diagram
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.explain.manner import Depth, Style
from bayeswork.figures import tikz
from bayeswork.language.printer import print_statements
from bayeswork.model.problem import Prose
from bayeswork.model.questions import Question, Show
from bayeswork.render.blocks import Block, Heading, Markup, Paragraph, Verbatim
from bayeswork.render.formats import REPORT_FORMATS, report_writer
from bayeswork.render.page import observed_paragraph, question_page


def title_of(file: Path) -> str:
    """A heading from a file's name.

    >>> title_of(Path("three-boxes.bayes"))
    'Three boxes'
    """
    words = re.sub("[-_]+", " ", file.name.partition(".")[0])
    return words[:1].upper() + words[1:]


def write_report(
    script: Script, solver: Solver, file: Path, title: str, depth: Depth, style: Style
) -> None:
    """Write one file; or, for Markdown, a folder of figures beside it too."""
    figures = Figures(format_of(file, REPORT_FORMATS), f"{file.stem}-figures")
    text = _written(script, solver, figures, title, depth, style)
    write_together({file: text} | {file.parent / path: svg for path, svg in figures.files.items()})


def report_text(
    script: Script,
    solver: Solver,
    format: Literal["html", "latex"],
    title: str,
    depth: Depth,
    style: Style,
) -> str:
    """A report in a format that holds its own figures."""
    return _written(script, solver, Figures(format), title, depth, style)


class Figures:
    """The figures of one report, each drawn once and numbered."""

    def __init__(self, format: str, folder: str = "") -> None:
        self.writer = report_writer(format)
        self.files: dict[str, str] = {}
        self._folder = folder
        self._numbers: dict[Diagram, int] = {}

    def block(self, diagram: Diagram) -> Block:
        if diagram in self._numbers:
            return Paragraph((f"See Figure {self._numbers[diagram]}.",), "remark")
        number = self._numbers[diagram] = len(self._numbers) + 1
        picture = _Picture(Figure(diagram), f"{self._folder}/figure-{number}.svg", self.files)
        return Markup(self.writer.figure(picture, number))


@dataclass(frozen=True, slots=True)
class _Picture:
    """A figure that joins `files`, at `path`, if its format cannot hold it."""

    figure: Figure
    path: str
    files: dict[str, str]

    @property
    def title(self) -> str:
        return self.figure.diagram.title

    @property
    def size(self) -> tuple[float, float]:
        page = self.figure.scene.page
        return page.width, page.height

    def svg(self) -> str:
        return self.figure.to_svg()

    def tikz(self, escape: Callable[[str], str]) -> str:
        return tikz.picture(self.figure.scene, escape)

    def saved_beside(self) -> str:
        self.files[self.path] = self.svg()
        return self.path


def _written(
    script: Script, solver: Solver, figures: Figures, title: str, depth: Depth, style: Style
) -> str:
    page = (Heading((title,), level=1), *_blocks(script, solver, figures, depth, style))
    return figures.writer.document(page, title, "")


def _blocks(
    script: Script, solver: Solver, figures: Figures, depth: Depth, style: Style
) -> Iterator[Block]:
    problem, reader = solver.problem, Reader(solver)
    solutions = [solver.solve(question) for question in problem.questions]
    answers = enumerate(worked_out(solver, solutions, depth, style), 1)
    entries = list(with_observations_together(problem.outline))
    while entries and isinstance(opening := entries[0], Prose):
        yield Markup(figures.writer.prose.write(opening.text))
        del entries[0]
    if statement := _statement(script):
        yield Verbatim(statement)
    yield from warning_blocks(problem)
    for entry in entries:
        match entry:
            case Prose(text):
                yield Markup(figures.writer.prose.write(text))
            case Show():
                yield figures.block(diagram_of(reader, entry))
            case Question(ask):
                number, worked = next(answers)
                yield from question_page(worked, number if len(solutions) > 1 else None)
                if diagram := fitting_diagram(reader, ask):
                    yield figures.block(diagram)
            case list():
                yield observed_paragraph(entry)


def _statement(script: Script) -> str:
    """The problem, less the lines that have their own place in the report."""
    asked = {question.text for question in script.problem.questions}
    stated = (
        statement
        for statement in script.statements
        if not statement.keyword.startswith((">", "show", "observe", "check"))
        and statement.text not in asked
    )
    return print_statements(stated)
