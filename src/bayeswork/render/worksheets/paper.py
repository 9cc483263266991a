"""What a sheet needs to be written on: fields, room to work, and pages that break well."""

from collections.abc import Iterable, Iterator, Sequence

from bayeswork.explain.notation import Name, Words
from bayeswork.explain.steps import Slip
from bayeswork.model.numbers import Number
from bayeswork.render.blocks import Block, Heading, Markup, Page, Paragraph
from bayeswork.render.formats import report_writer
from bayeswork.render.numerals import number_words
from bayeswork.render.worksheets.gaps import Gap, Options, gap_grid

_LINE = "_" * 16
_CELL = "_" * 10
_MOST_SLIPS = 4
_BAYES_COLUMNS = ("prior", "likelihood", "product", "posterior")
NAME_AND_DATE = Paragraph((f"Name: {_LINE * 2} Date: {_CELL}",))


class Paper:
    """The parts of a sheet or a key that each format sets in its own way."""

    def __init__(self, format: str) -> None:
        self._writer = report_writer(format)
        self._marks = self._writer.sheet

    def document(self, pages: Sequence[Page], title: str) -> str:
        """Each of the pages begins on a new sheet of paper."""
        blocks = [block for page in pages for block in (Markup(self._marks.new_page), *page)]
        return self._writer.document(tuple(blocks[1:]), title, self._marks.style)

    def head(self, title: str, variant: int) -> Page:
        """The title, and the variant's number, on every page if the format can."""
        running = [Markup(mark % variant)] if (mark := self._marks.running_head) else []
        return (
            Heading((title,), level=1),
            *running,
            Paragraph((f"Variant {variant}",), "observed"),
        )

    def prose(self, text: str) -> Block:
        return Markup(self._writer.prose.write(text))

    def together(self, blocks: Iterable[Block]) -> Page:
        """Blocks that no page break should part."""
        return _between(self._marks.together, blocks)

    def room(self, millimetres: int) -> Block:
        return Markup(self._marks.room % millimetres)

    def fields(self, gaps: Sequence[Gap], *, bayes_table: bool = False) -> Page:
        """Somewhere to write each answer. A posterior gets the whole of a Bayes table."""
        if bayes_table:
            gaps = [Gap(0, gap.row, column) for gap in gaps for column in _BAYES_COLUMNS]
        if any(gap.column for gap in gaps):
            return _between(self._marks.roomy, [gap_grid(gaps, lambda _: _CELL)])
        return (Paragraph(("   ".join(map(_field, gaps)),)),) if gaps else ()


def _between(marks: tuple[str, str], blocks: Iterable[Block]) -> Page:
    before, after = ([Markup(mark)] if mark else [] for mark in marks)
    return (*before, *blocks, *after)


def _field(gap: Gap) -> str:
    if isinstance(gap.right, Options) and not gap.right.several:
        return f"Circle one: {' / '.join(gap.right.offered)}"
    return f"{gap.row.capitalize() or 'Answer'}: {_LINE}"


def _likeliest(gap: Gap) -> list[tuple[Number, Slip]]:
    """A marker needs no help to spot a 0, or a percentage that has lost its sign."""
    wrong = gap.wrong_answers()
    return [(value, slip) for value, slip in wrong if value and slip.id != "percentage"][
        :_MOST_SLIPS
    ]


def wrong_answers(gaps: Sequence[Gap]) -> Iterator[Block]:
    """The likeliest wrong answers: to the one gap, or to the largest number of a table."""
    slippery = [gap for gap in gaps if _likeliest(gap)]
    if not slippery:
        return
    gap = max(slippery, key=lambda gap: 0 if isinstance(gap.right, Options) else gap.right)
    where: Words = (" for ", Name(gap.label)) if len(gaps) > 1 else ()
    yield Paragraph(("Likely wrong answers", *where), "rule")
    for value, slip in _likeliest(gap):
        yield Paragraph((*number_words(value), ": ", *slip.message, "."), "remark")
