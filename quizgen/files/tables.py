"""Tables from CSV, TSV or Excel files, however they were saved."""

import csv
import datetime
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from quizgen import limits
from quizgen.errors import InputError, Place

from .text import decode

_TITLE_ROWS = 30
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_LONG_CELL = 1_000_000


class Row(NamedTuple):
    """`fault` says why the cells may not be in their columns."""

    line: int
    cells: list[str]
    fault: str = ""


class Table(NamedTuple):
    file: str
    line: int
    header: list[str]
    rows: list[Row]

    def place(self, row: Row | None = None) -> Place:
        return Place(self.file, row.line if row else self.line)


def key_of(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading[:200]).casefold())


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_EXCEL))


def read_tables(data: bytes, name: str, score: Callable[[list[str]], int]) -> list[Table]:
    """A text file's table, or one for each sheet of a workbook. `score` counts the headings that a row has;
    the best of the first rows is the header, and what lies above it is a title."""
    if is_workbook(data):
        found = [_table(name, rows, score) for name, rows in _sheets(data, name)]
        return [table for table in found if table]
    lines = io.StringIO(decode(data, name), newline="").readlines()
    if len(lines) > limits.ROWS:
        raise InputError(f"has over {limits.ROWS:,} rows", "Split it.", name)
    csv.field_size_limit(_LONG_CELL)

    def merit(separator: str) -> tuple[int, int]:
        top = islice(_rows(lines[: 10 * _TITLE_ROWS], separator), _TITLE_ROWS)
        return max(((score(row.cells), len(row.cells)) for row in top), default=(0, 0))

    separator = max(",;\t|", key=merit)
    table = _table(name, _rows(lines, separator), score, separator)
    return [table] if table else []


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Rows that hold anything. A stray quote spoils its own line, and does not swallow the ones after it."""
    start = 0
    while start < len(lines):
        source = (lines[number] for number in range(start, len(lines)))
        reader, done = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=True), 0
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    yield Row(start + done + 1, cells)
                done = reader.line_num
            return
        except csv.Error:
            line = lines[start + done]
            cells = next(csv.reader([line[: _LONG_CELL - 1].rstrip()], delimiter=separator, skipinitialspace=True), [])
            fault = (
                "it is too long"
                if len(line) >= _LONG_CELL
                else "a quotation mark is not closed"
                if line.count('"') % 2
                else ""
            )
            yield Row(start + done + 1, [cell.strip() for cell in cells], fault)
            start += done + 1


def _table(name: str, rows: Iterable[Row], score: Callable[[list[str]], int], separator: str = "") -> Table | None:
    rows = iter(rows)
    top = list(islice(rows, _TITLE_ROWS))
    header = max(top, key=lambda row: score(row.cells), default=None)
    if header is None or not score(header.cells):
        return None
    width = len(header.cells)
    if width > limits.COLUMNS:
        raise InputError(f"has over {limits.COLUMNS:,} columns", "Remove those that are not needed.", name, header.line)
    body: list[Row] = []
    for row in (*top[top.index(header) + 1 :], *rows):
        if row.cells == header.cells:
            continue
        if len(body) * width > limits.CELLS:
            raise InputError(f"has over {limits.CELLS:,} cells", "Split it.", name)
        cells = _rejoined(row.cells, separator) if separator and len(row.cells) != width else row.cells
        if len(cells) != width:
            spilt = (
                f"it has {len(cells)} cells under {width} headings; put quotes around a cell that holds '{separator}'"
            )
            row = Row(row.line, [*cells, *[""] * width][:width], row.fault or (spilt if any(cells[width:]) else ""))
        elif cells is not row.cells:
            row = row._replace(cells=cells)
        body.append(row)
    return Table(name, header.line, header.cells, body)


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """Put back together a vector such as (1.5, -1) that was typed into a CSV without quotes."""
    joined: list[list[str]] = []
    depth = 0
    for cell in cells:
        if depth > 0:
            joined[-1].append(cell)
        else:
            joined.append([cell])
        depth = max(0, depth + cell.count("(") + cell.count("[") - cell.count(")") - cell.count("]"))
    return cells if depth else [f"{separator} ".join(pieces) for pieces in joined]


def open_zip(data: bytes, name: str) -> Any:
    """An archive whose unpacked size is within the limit. Reading an entry stops at the size that it declares."""
    import zipfile

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise InputError("is a damaged zip or workbook", "Download or save it again.", name) from None
    entries = archive.infolist()
    if len(entries) > limits.ZIP_ENTRIES or sum(entry.file_size for entry in entries) > limits.FILE_BYTES:
        limit = f"{limits.FILE_BYTES:,} bytes or {limits.ZIP_ENTRIES:,} files"
        raise InputError(f"unpacks to over the limit of {limit}", "Split it.", name)
    return archive


def unzip(archive: Any, entry: Any, name: str) -> bytes:
    import lzma
    import zipfile
    import zlib

    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, ValueError, OSError):
        raise InputError(
            "cannot be unpacked: it is damaged or has a password", "Download or save it again.", name
        ) from None


def _check_extent(data: bytes, name: str) -> None:
    """The reader lays each sheet out in full, so one far-off cell could fill the memory."""
    archive = open_zip(data, name)
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("is not an Excel workbook", "Save it as .xlsx or .csv.", name)
    for entry in archive.infolist():
        if entry.filename.lower().endswith(".xml"):
            content = unzip(archive, entry, name)
            cells = re.findall(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)["'][^<>/]*>""", content)
            height = max((int(row[:12]) for _, row in cells), default=0)
            last = max((column.upper() for column, _ in cells), key=lambda column: (len(column), column), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last[:6])))
            if height > limits.ROWS or height * width > limits.CELLS:
                raise InputError(
                    f"has a sheet that spans over {limits.CELLS:,} cells or {limits.ROWS:,} rows",
                    "Clear the stray cells.",
                    name,
                )


def _sheets(data: bytes, name: str) -> list[tuple[str, list[Row]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if not data.startswith(_OLD_EXCEL):
        _check_extent(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = [book.get_sheet_by_name(title).to_python(skip_empty_area=False) for title in titles]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the reader's Rust is not an Exception
        raise InputError(f"cannot be read as a workbook: {error}", "Save it again as .xlsx or .csv.", name) from None
    return [
        (
            f"{name}, sheet {title}" if len(titles) > 1 else name,
            [Row(line, cells) for line, values in enumerate(grid, 1) if any(cells := list(map(_cell_text, values)))],
        )
        for title, grid in zip(titles, grids)
    ]


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return value.isoformat() if isinstance(value, datetime.date) else str(value).strip()
