"""Variants as Moodle questions, each of which can be answered without the others."""

from collections.abc import Iterator, Sequence

from bayeswork.api.solving import worked_out
from bayeswork.api.worksheets.outline import Given, Item, Task
from bayeswork.api.worksheets.variants import Variant
from bayeswork.explain.manner import Depth, Style
from bayeswork.model.problem import Prose
from bayeswork.render.blocks import Block, Markup, Paragraph
from bayeswork.render.html.report import WRITER
from bayeswork.render.moodle import Question
from bayeswork.render.page import answer_page, work_page


def quiz_questions(
    variant: Variant, items: Sequence[Item], name: str, depth: Depth, style: Style
) -> Iterator[tuple[int, Question]]:
    """Each question by its number, after all that is given and the prose that leads up to it."""
    given: list[Block] = []
    lead: list[Block] = []
    for item in items:
        match item:
            case Prose(text):
                lead.append(Markup(WRITER.prose.write(text)))
            case Given(page):
                given, lead = [*given, *lead, *page], []
            case Task(number, prompt, solution, gaps):
                # Worked alone, so that it cites no question that the student was not set.
                (answer,) = worked_out(variant.solver, [solution], depth, style)
                work = (*work_page(answer.work or ()), *answer_page(answer))
                text_page = (*given, *lead, Paragraph(prompt))
                yield number, Question(f"Question {number}, {name}", text_page, gaps, work)
                lead = []
