"""Problems made into a worksheet: the files of all its variants."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bayeswork.api.loading import Script
from bayeswork.api.reports import Figures
from bayeswork.api.worksheets.answers import answers_csv
from bayeswork.api.worksheets.folder import write_folder
from bayeswork.api.worksheets.outline import Item, Task, outline
from bayeswork.api.worksheets.pages import Pages
from bayeswork.api.worksheets.quiz import quiz_questions
from bayeswork.api.worksheets.variants import Variant, variants_of
from bayeswork.explain.manner import Depth, Style
from bayeswork.model.progress import Progress, unwatched
from bayeswork.model.spelling import spell
from bayeswork.render import moodle
from bayeswork.render.blocks import Block, Heading, Page
from bayeswork.render.formats import REPORT_FORMATS
from bayeswork.render.worksheets.paper import NAME_AND_DATE, Paper

_SUFFIXES = {format: suffix[1:] for suffix, format in REPORT_FORMATS.items()} | {"moodle": "xml"}


@dataclass(frozen=True, slots=True)
class Worksheet:
    """What to make: problems under their headings, in so many variants."""

    title: str
    problems: Sequence[tuple[str, Script]]
    variants: int = 1
    seed: int = 1
    format: str = "html"
    depth: Depth = "normal"
    style: Style = "standard"


@dataclass(slots=True)
class Made:
    """Files by their paths within a folder, and what the teacher should know of them."""

    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class _Part(NamedTuple):
    """One problem of one variant."""

    heading: str
    variant: Variant
    items: list[Item]


def write_worksheet(
    worksheet: Worksheet, folder: Path, *, force: bool = False, progress: Progress = unwatched
) -> Made:
    made = make(worksheet, progress)
    suffix = _SUFFIXES[worksheet.format]
    figures = r"|(sheet|key)-\d+-figures/figure-\d+\.svg" * (worksheet.format == "markdown")
    ours = re.compile(rf"((sheet|key)-\d+|all-sheets)\.{suffix}{figures}")
    present = (*folder.glob("*.*"), *folder.glob("*-figures/*"))
    earlier = (path for path in present if ours.fullmatch(path.relative_to(folder).as_posix()))
    write_folder(folder, made.files, earlier, force=force)
    return made


def make(worksheet: Worksheet, progress: Progress = unwatched) -> Made:
    """The files of a worksheet, which are the same for the same seed."""
    headings, scripts = zip(*worksheet.problems, strict=True)
    done = count(1)

    def advance() -> None:
        progress(next(done), worksheet.variants * (len(scripts) + 1))

    sheets = []
    for variants in variants_of(scripts, worksheet.variants, worksheet.seed, advance):
        numbers = count(1)
        parts = zip(headings, variants, strict=True)
        sheets.append([_Part(heading, one, outline(one, numbers)) for heading, one in parts])
    made = Made(warnings=[warning for script in scripts for warning in _warnings(script)])
    made.files["answers.csv"] = answers_csv(
        (number, part.variant.numbers, item)
        for number, parts in enumerate(sheets, 1)
        for part in parts
        for item in part.items
        if isinstance(item, Task)
    )
    numbered = _numbered(sheets, advance)
    if worksheet.format == "moodle":
        _add_quiz(made, worksheet, numbered)
    else:
        _add_papers(made, worksheet, numbered)
    return made


def _numbered(
    sheets: Sequence[list[_Part]], on_written: Callable[[], None]
) -> Iterator[tuple[int, list[_Part]]]:
    for number, parts in enumerate(sheets, 1):
        yield number, parts
        on_written()


def _warnings(script: Script) -> Iterator[str]:
    """The problem's own, and one for each number that varies but is typed out in the prose."""
    yield from script.problem.warnings
    passages = [line for line in script.statements if line.keyword == ">"]
    for name in (variation.name for variation in script.variations):
        if any(f"{{{name}}}" in line.parts[0].text for line in passages):
            continue
        written = spell(script.problem.constants[name]).replace(" ", "")
        typed = re.compile(rf"(?<![\w.,/{{]){re.escape(written)}(?![\w%/]|[.,]\d)")
        if line := next((line for line in passages if typed.search(line.parts[0].text)), None):
            where = f"line {line.place.line}: " if line.place else ""
            mend = f"if that is {name}, write {{{name}}}"
            yield f"{where}the prose says {written} in every variant; {mend}"


def _add_papers(
    made: Made, worksheet: Worksheet, sheets: Iterator[tuple[int, list[_Part]]]
) -> None:
    title, format = worksheet.title, worksheet.format
    paper, suffix = Paper(format), _SUFFIXES[format]
    texts: dict[str, str] = {}
    handouts: list[Page] = []
    for number, parts in sheets:
        name, digits = f"Variant {number}", f"{number:0{max(2, len(str(worksheet.variants)))}}"
        blanks, figures = (Figures(format, f"{k}-{digits}-figures") for k in ("sheet", "key"))
        sheet: list[Block] = [*paper.head(title, number), NAME_AND_DATE]
        key: list[Block] = [*paper.head(f"{title}: key", number)]
        for heading, variant, items in parts:
            pages = Pages(variant, items, paper, worksheet.depth, worksheet.style)
            above = [Heading((heading,))] if len(parts) > 1 else []
            sheet += (*above, *pages.sheet(blanks))
            key += (*above, *pages.key(figures))
        handouts.append(tuple(sheet))
        texts[f"sheet-{digits}.{suffix}"] = paper.document(handouts[-1:], f"{title}: {name}")
        texts[f"key-{digits}.{suffix}"] = paper.document([tuple(key)], f"{title}: {name}, key")
        texts |= blanks.files | figures.files
    if len(handouts) > 1:
        texts[f"all-sheets.{suffix}"] = paper.document(handouts, title)
    made.files |= {path: text.encode() for path, text in texts.items()}


def _add_quiz(made: Made, worksheet: Worksheet, sheets: Iterator[tuple[int, list[_Part]]]) -> None:
    """A category for each question, from which a quiz can pick a variant at random."""
    categories: dict[str, list[moodle.Question]] = {}
    for number, parts in sheets:
        for _, variant, items in parts:
            name = f"variant {number}"
            for at, one in quiz_questions(variant, items, name, worksheet.depth, worksheet.style):
                categories.setdefault(f"Question {at}", []).append(one)
    made.files["quiz.xml"] = moodle.write(worksheet.title, categories).encode()
    made.warnings += (
        f"Moodle cannot mark {name.lower()}, so it is an essay, with the answer for the marker"
        for name, questions in categories.items()
        if any(question.is_essay for question in questions)
    )
