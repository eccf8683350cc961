"""xlsx files. The XML is written directly, since XlsxWriter takes ten seconds over a large class's marks."""

import re
from collections.abc import Collection, Iterable, Sequence
from html import escape
from itertools import islice

from .archives import zip_bytes
from .spreadsheets import without_guard

_ROWS_A_SHEET = 1_000_000  # a little under Excel's limit
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_NOT_XML = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINKS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
# A cell's style is its place in cellXfs. Number format 49 is Excel's own "Text".
_TEXT, _BOLD_TEXT = 1, 2
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs>'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
    '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


class _Cells(dict[str, str]):
    """The XML of each text met so far. Most of a table's cells repeat, so each text is written once, in `strings`."""

    def __init__(self, strings: list[str], are_numbers: bool = False, style: int = 0) -> None:
        self.strings, self.are_numbers, self.style = strings, are_numbers, f' s="{style}"' if style else ""

    def __missing__(self, text: str) -> str:
        if not text:
            cell = "<c/>"
        elif self.are_numbers and _NUMBER.fullmatch(text):
            cell = f"<c><v>{text}</v></c>"
        else:
            cell = f'<c{self.style} t="s"><v>{len(self.strings)}</v></c>'
            self.strings.append(text.replace("\0", " "))
        self[text] = cell
        return cell


def _shared_strings(strings: list[str]) -> str:
    # Excel reads _x0041_ as a character's code.
    safe = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(_NOT_XML.sub(" ", "\0".join(strings)), quote=False))
    start, end = '<si><t xml:space="preserve">', "</t></si>"
    return f'<sst xmlns="{_MAIN}">{start}' + safe.replace("\0", end + start) + f"{end}</sst>"


def _links(targets: Iterable[tuple[str, str]]) -> str:
    links = (
        f'<Relationship Id="r{at}" Type="{_LINKS}/{kind}" Target="{to}"/>' for at, (kind, to) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def workbook_bytes(title: str, rows: Iterable[Sequence[str]], numeric: Collection[str]) -> bytes:
    """From the rows of a CSV file, header first. Only the columns with a `numeric` heading hold anything but text."""
    rows, strings = iter(rows), list[str]()
    texts, numbers = _Cells(strings), _Cells(strings, are_numbers=True)
    header = next(rows)
    columns = [numbers if heading in numeric else texts for heading in header]
    top, sheets = "".join(texts[heading] for heading in header), list[str]()
    while (
        some := ["".join(map(_Cells.__getitem__, columns, row)) for row in islice(rows, _ROWS_A_SHEET)]
    ) or not sheets:
        sheets.append(_sheet([top, *some]))
    return _workbook(title, sheets, list(map(without_guard, strings)))


def blank_workbook(header: Sequence[str], students: Sequence[str]) -> bytes:
    """For typing answers into. Every cell is formatted as text, so that 1/2 stays 1/2 and 007 stays 007."""
    strings: list[str] = []
    headings, ids = _Cells(strings, style=_BOLD_TEXT), _Cells(strings, style=_TEXT)
    rows = ["".join(headings[heading] for heading in header), *(ids[student] for student in students)]
    columns = f'<cols><col min="1" max="{len(header)}" width="16.7" style="{_TEXT}" customWidth="1"/></cols>'
    return _workbook("responses", [_sheet(rows, columns, ids_stay=True)], strings)


def _sheet(rows: list[str], columns: str = "", ids_stay: bool = False) -> str:
    """The header stays in view, and so may the ids in the first column."""
    pane = 'topLeftCell="A2" activePane="bottomLeft"'
    if ids_stay:
        pane = 'xSplit="1" topLeftCell="B2" activePane="bottomRight"'
    return (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" {pane} state="frozen"/>'
        f'</sheetView></sheetViews><sheetFormatPr defaultColWidth="14" defaultRowHeight="15"/>{columns}'
        f"<sheetData><row>{'</row><row>'.join(rows)}</row></sheetData></worksheet>"
    )


def _workbook(title: str, sheets: list[str], strings: list[str]) -> bytes:
    names = {at: f"worksheets/sheet{at}.xml" for at in range(1, len(sheets) + 1)}
    parts = dict.fromkeys(names.values(), "worksheet") | {"sharedStrings.xml": "sharedStrings", "styles.xml": "styles"}
    types = (
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in {"workbook.xml": "sheet.main", **parts}.items()
    )
    listed = (f'<sheet name="{title}{at if at > 1 else ""}" sheetId="{at}" r:id="r{at}"/>' for at in names)
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="{_TYPE}package.relationships+xml"/>{"".join(types)}</Types>',
        "_rels/.rels": _links([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{''.join(listed)}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links((kind, name) for name, kind in parts.items()),
        "xl/sharedStrings.xml": _shared_strings(strings),
        "xl/styles.xml": _STYLES,
        **{f"xl/{name}": sheet for name, sheet in zip(names.values(), sheets)},
    }
    return zip_bytes((name, content.encode("utf-8", "replace")) for name, content in files.items())
