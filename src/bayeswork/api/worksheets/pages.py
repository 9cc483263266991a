"""The student's sheet and the teacher's key for one variant of a problem."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from bayeswork.answers.reach import reached
from bayeswork.answers.results import Distribution
from bayeswork.api.reports import Figures
from bayeswork.api.solving import worked_out
from bayeswork.api.worksheets.outline import Given, Item, Task
from bayeswork.api.worksheets.variants import Variant
from bayeswork.explain.diagrams.blanks import emptied
from bayeswork.explain.diagrams.catalogue import diagram_of
from bayeswork.explain.diagrams.choosing import fitting_diagram
from bayeswork.explain.diagrams.data import Diagram, Icons, Sankey
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.explain.manner import Depth, Style
from bayeswork.model.expressions import names_in
from bayeswork.model.problem import Prose
from bayeswork.model.questions import AskDistribution, Show
from bayeswork.render.blocks import Block, Heading, Paragraph
from bayeswork.render.page import answer_page, work_page
from bayeswork.render.worksheets.paper import Paper, wrong_answers
from bayeswork.render.worksheets.wording import in_numbers

# Room to write, in millimetres.
_ROOM_A_STEP, _LEAST_ROOM, _MOST_ROOM = 10, 20, 60


class Pages:
    """A problem's `show` lines choose its figures; with none, each question gets one that fits."""

    def __init__(
        self, variant: Variant, items: Sequence[Item], paper: Paper, depth: Depth, style: Style
    ) -> None:
        self._variant, self._items, self._paper = variant, items, paper
        self._reader = Reader(variant.solver)
        answers = worked_out(variant.solver, variant.solutions, depth, style)
        tasks = (item for item in items if isinstance(item, Task))
        self._answers = {task.number: one for task, one in zip(tasks, answers, strict=True)}

    def sheet(self, figures: Figures) -> Iterator[Block]:
        lead: list[Block] = []
        blanks: set[Diagram] = set()
        for item in self._items:
            blank = self._blank(item)
            drawn = [figures.block(blank)] if blank and blank not in blanks else []
            blanks.update(filter(None, [blank]))
            if isinstance(item, Task):
                lead += (_heading(item), *drawn, *self._space(item, has_figure=bool(drawn)))
            else:
                lead += (*self._text(item), *drawn)
            # Prose and observations stay with what they lead up to.
            if isinstance(item, Task) or drawn or (isinstance(item, Given) and len(item.page) > 1):
                yield from self._paper.together(lead)
                lead = []
        yield from lead

    def key(self, figures: Figures) -> Iterator[Block]:
        if numbers := self._variant.numbers:
            yield Paragraph((f"In this variant, {numbers}.",), "rule")
        for item in self._items:
            yield from self._text(item)
            if isinstance(item, Task):
                answer = self._answers[item.number]
                yield from (_heading(item, level=2), *work_page(answer.work or ()))
                yield from (*answer_page(answer), *wrong_answers(item.gaps))
            if diagram := self._diagram(item):
                yield figures.block(diagram)

    def _text(self, item: Item) -> Sequence[Block]:
        if isinstance(item, Prose):
            return [self._paper.prose(item.text)]
        return item.page if isinstance(item, Given) else ()

    def _space(self, task: Task, has_figure: bool) -> Iterator[Block]:
        """Room to work, less where a figure or a table holds most of it, and then the gaps."""
        is_table = any(gap.column for gap in task.gaps)
        if not task.gaps:
            yield self._paper.room(_MOST_ROOM)
        elif has_figure or is_table:
            yield self._paper.room(_ROOM_A_STEP)
        else:
            steps = len(self._answers[task.number].work or ())
            yield self._paper.room(min(max(steps * _ROOM_A_STEP, _LEAST_ROOM), _MOST_ROOM))
        yield from self._paper.fields(task.gaps, bayes_table=is_table and self._is_posterior(task))

    def _is_posterior(self, task: Task) -> bool:
        """Whether a distribution is asked of what lies behind the evidence."""
        match task.solution.question.ask, task.solution.result:
            case AskDistribution(subjects, evidence), Distribution():
                seen = evidence.weights
                causes = {v.name for v in reached(self._variant.solver.problem, *seen)}
                return causes.difference(names_in(*seen)).issuperset(names_in(*subjects))
        return False

    @cached_property
    def _has_shows(self) -> bool:
        return any(isinstance(item, Show) for item in self._items)

    def _diagram(self, item: Item) -> Diagram | None:
        if isinstance(item, Show):
            return diagram_of(self._reader, in_numbers(item))
        if isinstance(item, Task) and not self._has_shows:
            return fitting_diagram(self._reader, in_numbers(item.solution.question.ask))
        return None

    def _blank(self, item: Item) -> Diagram | None:
        if isinstance(item, Show) and item.figure not in ("tree", "table", "sankey", "venn"):
            return None
        diagram = self._diagram(item)
        if diagram and isinstance(item, Task) and isinstance(diagram.body, Icons | Sankey):
            tree = Show("tree", ask=in_numbers(item.solution.question.ask))
            diagram = diagram_of(self._reader, tree)
        return emptied(diagram) if diagram else None


def _heading(task: Task, level: int = 3) -> Heading:
    return Heading((f"{task.number}. ", *task.prompt), level)
