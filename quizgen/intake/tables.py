"""Tables from CSV, TSV or workbook files, however they were saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from quizgen import limits
from quizgen.errors import InputError, Place
from quizgen.files.text import decode

from .workbooks import is_workbook, sheets

_TITLE_ROWS = 30
EMAIL_ADDRESS = re.compile(r"[^\s@,;]{1,100}@[\w-]+(?:\.[\w-]+)+")
Score = Callable[[list[str]], int]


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
    separator: str = ""
    sheet: str = ""  # its title, in a workbook of several
    hidden: bool = False
    guess: str = ""  # the encoding, if it was guessed

    def place(self, row: Row | None = None) -> Place:
        return Place(self.file, row.line if row else self.line)

    def check(self, row: Row) -> None:
        if row.fault:
            raise self.place(row).error(f"this row cannot be read: {row.fault}", "Correct it.")


def simplified(text: str) -> str:
    """A heading or a name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text[:200]).casefold())


def read_tables(
    data: bytes, name: str, score: Score, most_rows: int = limits.ROWS, encoding: str = "", of_people: bool = False
) -> list[Table]:
    """A text file's table, or one for each sheet of a workbook. `score` counts the headings that a row has;
    the best of the first rows is the header, and what lies above it is a title."""
    if is_workbook(data):
        found = []
        for title, hidden, grid in sheets(data, name):
            rows = (Row(line, cells) for line, cells in enumerate(grid, 1) if any(cells))
            if table := _table(f"{name}, sheet {title}" if title else name, rows, score, of_people):
                found.append(table._replace(sheet=title, hidden=hidden))
        return found
    text, guess = decode(data, name, encoding)
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > most_rows:
        raise InputError(f"has over {most_rows:,} rows", "Split it.", name)
    csv.field_size_limit(limits.CELL_LENGTH)

    def merit(separator: str) -> tuple[int, int]:
        top = islice(_rows(lines[: 10 * _TITLE_ROWS], separator), _TITLE_ROWS)
        return max(((score(row.cells), len(row.cells)) for row in top), default=(0, 0))

    separator = max(",;\t|", key=merit)
    table = _table(name, _rows(lines, separator), score, of_people, separator)
    return [table._replace(guess=guess)] if table else []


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
            cells = next(
                csv.reader([line[: limits.CELL_LENGTH - 1].rstrip()], delimiter=separator, skipinitialspace=True), []
            )
            fault = (
                "it is too long"
                if len(line) >= limits.CELL_LENGTH
                else "a quotation mark is not closed"
                if line.count('"') % 2
                else ""
            )
            yield Row(start + done + 1, [cell.strip() for cell in cells], fault)
            start += done + 1


def _table(name: str, rows: Iterable[Row], score: Score, of_people: bool, separator: str = "") -> Table | None:
    rows = iter(rows)
    top = list(islice(rows, _TITLE_ROWS))
    header = max(top, key=lambda row: score(row.cells), default=None)
    if header is None or not score(header.cells):
        header = _above_the_emails(top) if of_people else None
    if header is None:
        return None
    width = len(header.cells)
    if width > limits.COLUMNS:
        raise InputError(f"has over {limits.COLUMNS:,} columns", "Remove those that are not needed.", name, header.line)
    body: list[Row] = []
    for row in chain(top[top.index(header) + 1 :], rows):
        if row.cells == header.cells:
            continue
        if len(body) * width > limits.CELLS:
            raise InputError(f"has over {limits.CELLS:,} cells", "Split it.", name)
        cells = _rejoined(row.cells, separator) if separator and len(row.cells) != width else row.cells
        if len(cells) != width:
            # A split number pushes an empty last cell over the edge just as it does a full one.
            is_spilt = any(cells[width:]) or (len(cells) > width and any(map(_could_be_split, pairwise(cells[1:]))))
            spilt = (
                f"it has {len(cells)} cells under {width} headings; put quotes around a cell that holds '{separator}'"
            )
            row = Row(row.line, [*cells, *[""] * width][:width], row.fault or (spilt if is_spilt else ""))
        elif cells is not row.cells:
            row = row._replace(cells=cells)
        body.append(row)
    return Table(name, header.line, header.cells, body, separator)


def _above_the_emails(top: list[Row]) -> Row | None:
    """The header of a list of people, where none of its headings is known."""
    first = next((at for at, row in enumerate(top) if any(map(EMAIL_ADDRESS.fullmatch, row.cells))), 0)
    return top[first - 1] if first and len(top[first - 1].cells) == len(top[first].cells) else None


def _could_be_split(pair: tuple[str, str]) -> bool:
    return pair[0][-1:].isdigit() and pair[1].lstrip("-−–+.")[:1].isdigit()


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
