"""Figures as Python code sees them. Matplotlib is imported only when one is drawn."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bayeswork.answers.results import Solution
from bayeswork.answers.solver import Solver
from bayeswork.api.writing import format_of, write_file
from bayeswork.model.questions import FigureName, Show
from bayeswork.render.text import COLUMNS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from bayeswork.explain.diagrams.data import Diagram
    from bayeswork.figures.marks import Scene


class Figure:
    """It shows in a notebook, prints in characters, saves to a file and draws on given axes."""

    def __init__(self, diagram: "Diagram") -> None:
        self.diagram = diagram

    @cached_property
    def scene(self) -> "Scene":
        from bayeswork.figures.layout import lay_out

        return lay_out(self.diagram)

    def to_svg(self) -> str:
        from bayeswork.figures import saving

        return saving.svg(self.scene)

    def to_png(self) -> bytes:
        from bayeswork.figures import saving

        return saving.png(self.scene)

    def to_pdf(self) -> bytes:
        from bayeswork.figures import saving

        return saving.pdf(self.scene)

    def to_tikz(self, standalone: bool = False) -> str:
        """A `tikzpicture` to paste into a document, or else a document of its own."""
        from bayeswork.figures import tikz
        from bayeswork.render.latex import escape, transliterated

        return transliterated((tikz.standalone if standalone else tikz.picture)(self.scene, escape))

    def to_text(self, columns: int = COLUMNS, ascii_only: bool = False) -> str:
        from bayeswork.render.charts import chart

        return chart(self.diagram, columns, ascii_only)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure in the format that the file's name ends in."""
        formats: dict[str, Callable[[], str | bytes]] = {
            ".svg": self.to_svg,
            ".png": self.to_png,
            ".pdf": self.to_pdf,
            ".tex": lambda: self.to_tikz(standalone=True),
        }
        write_file(path, format_of(Path(path), formats)())

    def draw(self, ax: "Axes") -> None:
        """Fill Matplotlib axes with the figure."""
        from bayeswork.figures.painting import paint_on

        paint_on(ax, self.scene)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_svg_(self) -> str:
        return self.to_svg()


def figure_of(solver: Solver, show: Show, ax: "Axes | None" = None, blank: bool = False) -> Figure:
    from bayeswork.explain.diagrams.catalogue import diagram_of
    from bayeswork.explain.diagrams.reader import Reader

    figure = Figure(diagram_of(Reader(solver, blank), show))
    if ax is not None:
        figure.draw(ax)
    return figure


def in_characters(solver: Solver, show: Show, ascii_only: bool = False) -> str:
    """A `show` among answers, where no simulation is run for a figure that could not be seen."""
    if show.figure == "convergence":
        return f"{show.text}: use bayeswork draw with -o figure.svg, or a report."
    return figure_of(solver, show).to_text(ascii_only=ascii_only)


class Drawable:
    """The figures of an answer. Each is drawn on `ax` if given; `blank` leaves its numbers out."""

    _solver: Solver
    _solution: Solution

    def tree(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """The draws that lead up to the question, with its paths picked out."""
        return self._figure("tree", ax, blank)

    def sankey(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """Flows from the hypotheses to the outcomes."""
        return self._figure("sankey", ax, blank)

    def venn(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """The question's events, with areas true to their probabilities."""
        return self._figure("venn", ax, blank)

    def bars(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """A posterior's Bayes table, a distribution, or the steps of `updates`."""
        return self._figure("bars", ax, blank)

    def icons(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """An array of people, sorted by the question's event and its evidence."""
        return self._figure("icons", ax, blank)

    def contents(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """What each urn holds."""
        return self._figure("contents", ax, blank)

    def network(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """The variables around the question, with their posteriors."""
        return self._figure("network", ax, blank)

    def two_way_table(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """The figure that `show table(...)` draws."""
        return self._figure("table", ax, blank)

    def convergence(self, ax: "Axes | None" = None, *, blank: bool = False) -> Figure:
        """The simulated frequency closing in on the answer."""
        return self._figure("convergence", ax, blank)

    def waterfall(self, ax: "Axes | None" = None) -> Figure:
        """How each finding of `why`, or of a posterior, moved the odds."""
        return self._figure("waterfall", ax, blank=False)

    def curve(self, ax: "Axes | None" = None) -> Figure:
        """The answer of `sensitivity` along its constant's range."""
        return self._figure("curve", ax, blank=False)

    def tornado(self, ax: "Axes | None" = None) -> Figure:
        """The numbers that `sensitivity` ranked."""
        return self._figure("tornado", ax, blank=False)

    def _figure(self, name: FigureName, ax: "Axes | None", blank: bool) -> Figure:
        return figure_of(self._solver, Show(name, ask=self._solution.question.ask), ax, blank)
