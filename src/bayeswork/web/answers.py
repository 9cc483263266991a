"""What the page shows beside the text: answers and work first, and then figure by figure."""

import base64
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from bayeswork.api.figures import Figure
from bayeswork.api.reports import report_text, title_of
from bayeswork.api.solving import warning_blocks, with_observations_together, worked_out
from bayeswork.explain.diagrams.catalogue import diagram_of
from bayeswork.explain.diagrams.choosing import fitting_diagram
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.explain.manner import Depth, Style
from bayeswork.model.errors import BayesworkError
from bayeswork.model.problem import Prose
from bayeswork.model.questions import Question, Show
from bayeswork.render import html
from bayeswork.render.blocks import Paragraph
from bayeswork.render.html.report import WRITER
from bayeswork.render.page import Worked, answer_page, observed_paragraph, work_page
from bayeswork.web.guesses import blanks_of
from bayeswork.web.network import network_view
from bayeswork.web.sliders import sliders_of
from bayeswork.web.source import Source
from bayeswork.web.vocabulary import names_of

Reply: TypeAlias = dict[str, object]


def answers(source: Source, depth: Depth = "normal", style: Style = "standard") -> Reply:
    script, entries = source.script, list(_entries(source, depth, style))
    try:
        network = network_view(script)
    except BayesworkError as error:
        # Every posterior at once may be out of reach where the questions asked are not.
        if error.kind == "impossible" or not source.asked:
            raise
        warning = Paragraph((f"The network's bars are left out: {error.message}",), "warning")
        entries.append({"kind": "words", "html": html.write((warning,))})
        network = None
    return {
        "entries": entries,
        "network": network,
        "sliders": sliders_of(script),
        "names": names_of(script.problem),
    }


def _entries(source: Source, depth: Depth, style: Style) -> Iterator[Reply]:
    solver, problem = source.solver, source.script.problem
    solutions = [solver.solve(question) for question in problem.questions]
    worked, places = iter(worked_out(solver, solutions, depth, style)), count()
    if problem.warnings:
        yield {"kind": "words", "html": html.write(tuple(warning_blocks(problem)))}
    for entry in with_observations_together(problem.outline):
        match entry:
            case Prose(text):
                yield {"kind": "words", "html": WRITER.prose.write(text)}
            # With nothing asked, this line would only push a network about as it is clicked.
            case list() if source.asked:
                yield {"kind": "words", "html": html.write((observed_paragraph(entry),))}
            case Show():
                yield {"kind": "show", "at": next(places), "text": entry.text}
            case Question():
                yield {"kind": "question", "at": next(places), **_question(next(worked))}


def _question(worked: Worked) -> Reply:
    return {
        "text": worked.solution.question.text,
        "steps": [html.write(work_page((step,))) for step in worked.work or ()],
        "answer": html.write(answer_page(worked)),
        "blanks": blanks_of(worked.solution),
    }


def figure(source: Source, at: int, format: Literal["svg", "png", "pdf"] = "svg") -> Reply | None:
    """The figure of a `show` or a question, if one fits it, as a file in base 64."""
    asked, reader = source.asked_at(at), Reader(source.solver)
    if isinstance(asked, Show):
        drawn = Figure(diagram_of(reader, asked))
    elif diagram := fitting_diagram(reader, asked.ask):
        drawn = Figure(diagram)
    else:
        return None
    writers = {"svg": lambda: drawn.to_svg().encode(), "png": drawn.to_png, "pdf": drawn.to_pdf}
    return {
        "file": base64.b64encode(writers[format]()).decode(),
        "title": drawn.scene.title,
        "description": drawn.scene.description,
    }


def report(
    source: Source,
    name: str,
    format: Literal["html", "latex"],
    depth: Depth = "normal",
    style: Style = "standard",
) -> str:
    """The report of a problem whose file is called `name`."""
    return report_text(source.script, source.solver, format, title_of(Path(name)), depth, style)
