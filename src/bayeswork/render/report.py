"""What a format adds to its pages to write reports and worksheets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bayeswork.render.blocks import Page
from bayeswork.render.prose import ProseWriter


class Picture(Protocol):
    """A figure, in whichever form a format can hold."""

    @property
    def title(self) -> str: ...

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height in points."""

    def svg(self) -> str: ...

    def tikz(self, escape: Callable[[str], str]) -> str: ...

    def saved_beside(self) -> str:
        """The path from the report to a file of it."""


@dataclass(frozen=True, slots=True)
class SheetMarks:
    """`together` and `roomy` open and close; `room` and `running_head` take a number."""

    room: str
    new_page: str
    style: str = ""
    together: tuple[str, str] = ("", "")
    roomy: tuple[str, str] = ("", "")
    running_head: str = ""


@dataclass(frozen=True, slots=True)
class ReportWriter:
    """`figure` takes the figure's number, and `document` a title and any further style."""

    prose: ProseWriter
    figure: Callable[[Picture, int], str]
    document: Callable[[Page, str, str], str]
    sheet: SheetMarks
