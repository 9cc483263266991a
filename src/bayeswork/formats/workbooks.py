"""The rows of an Excel or OpenDocument workbook's first sheet that shows a table."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from bayeswork.formats.texts import refuse_large
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

_COVER_ROWS = 20
_WORDS_IN_A_LINE = 3


def sheet_rows(path: Path) -> Iterator[list[str]]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as parts:
                size = sum(part.file_size for part in parts.infolist())
            refuse_large(f"{path.name}, unpacked,", size, limits.WORKBOOK_BYTES)
        sheet = _first_sheet(path)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        cause = f"{path.name} is not a workbook that can be read: {error}"
        raise BayesworkError("file", cause, mend="save it again, or as CSV") from None
    if sheet is None:
        return iter(())
    if sheet.height * sheet.width > limits.SHEET_CELLS:
        cause = f"the sheet in {path.name} spans more than {limits.SHEET_CELLS:,} cells"
        mend = "clear any stray cell far from the table, or save it as CSV"
        raise BayesworkError("limit", cause, mend=mend)
    return ([*map(_cell_text, row)] for row in sheet.iter_rows(preserve_errors=True))


def _first_sheet(path: Path) -> CalamineSheet | None:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        sheets = (
            workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in workbook.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible
        )
        covers = []
        for sheet in sheets:
            if not _is_cover(sheet):
                return sheet
            covers += [sheet] if sheet.height else []
        return covers[0] if covers else None


def _is_cover(sheet: CalamineSheet) -> bool:
    """Whether the sheet holds no more than a few lines of prose."""
    if sheet.width > 1 or sheet.height > _COVER_ROWS:
        return False
    lines = [str(cell).split() for row in sheet.iter_rows() for cell in row if cell != ""]
    return len(lines) < 2 or sum(map(len, lines)) >= _WORDS_IN_A_LINE * len(lines)


def _cell_text(cell: object) -> str:
    """A cell as the spreadsheet shows it, which is to fifteen digits."""
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"
        case CellError():
            return cell.value
    return str(cell)
