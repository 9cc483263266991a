"""The least that Excel's format needs, for a sheet whose first cell is the header "dose"."""

import zipfile

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def write_workbook(path, cells, cover=""):
    """`cells` has the XML that follows each address, and a row for each.

    With a `cover`, a sheet that holds only that text comes first.
    """
    sheets = [{"A1": _text(cover)}] * bool(cover) + [{"A1": _text("dose"), **cells}]
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", _links("officeDocument", ["xl/workbook.xml"]))
        workbook = f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>'
        book.writestr("xl/workbook.xml", workbook)
        parts = [f"worksheets/s{n}.xml" for n in numbers]
        book.writestr("xl/_rels/workbook.xml.rels", _links("worksheet", parts))
        for part, sheet in zip(parts, sheets, strict=True):
            rows = "".join(f'<row><c r="{at}" {cell}</c></row>' for at, cell in sheet.items())
            xml = f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>"
            book.writestr(f"xl/{part}", xml)


def _text(text):
    return f't="inlineStr"><is><t>{text}</t></is>'


def _links(kind, targets):
    links = "".join(
        f'<Relationship Id="r{n}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets, 1)
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{links}</Relationships>'
