"""The instructor's own tables beside a set, each with a student in every row. They are read, and never rewritten."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quizgen import limits
from quizgen.errors import InputError, Place, excerpt, listed
from quizgen.files.text import read_bytes

from . import headings
from .tables import Row, Table, read_tables, simplified

_NOTE = "notes?|comments?|reason"


class OwnRow(NamedTuple):
    place: Place
    student: str
    cells: dict[str, str]  # by the usual heading; blank where the column is left out


def read_own_table(path: Path, columns: dict[str, str], number: str = "", optional: int = 0) -> Iterator[OwnRow]:
    """`columns` has a pattern for each heading between student and note, of which `optional` may be left out.
    `number` names the one that holds a number."""

    def positions(cells: list[str]) -> dict[str, int]:
        people = headings.columns_of(cells, headings.ID) + headings.columns_of(cells, headings.EMAIL)
        found = {
            name: at
            for name, pattern in {**columns, "note": _NOTE}.items()
            for at, cell in reversed(list(enumerate(cells[:200])))
            if re.fullmatch(pattern, simplified(cell))
        }
        return {"student": people[0], **found} if people and len(columns.keys() - found.keys()) <= optional else {}

    data = read_bytes(path) if path.exists() else b""
    if not data.strip(b"\xef\xbb\xbf \r\n"):
        return
    tables = read_tables(data, str(path), lambda cells: len(positions(cells)), limits.OWN_ROWS)
    usual = f"student,{','.join(columns)},note"
    if not tables:
        raise InputError("has lost its header", f"Start it with {usual}.", path, 1)
    if len(tables) > 1:
        raise InputError(f"has several sheets: {listed(table.sheet for table in tables)}", "Keep one.", path)
    table, at = tables[0], positions(tables[0].header)
    strange = [heading for column, heading in enumerate(table.header) if heading and column not in at.values()]
    if strange and (absent := columns.keys() - at.keys()) and not all(map(headings.meaning, strange)):
        cause = f"there is a column '{excerpt(strange[-1])}', but none for '{min(absent)}'"
        raise table.place().error(cause, f"Give it the headings {usual}.")
    for row in table.rows:
        if number in at:
            _check_unsplit(table, row, at[number])
        table.check(row)
        cells = {name: row.cells[at[name]] if name in at else "" for name in (*columns, "note")}
        yield OwnRow(table.place(row), headings.clean_id(row.cells[at["student"]]), cells)


def _check_unsplit(table: Table, row: Row, column: int) -> None:
    """An unquoted 0,5 falls into two cells, and the row can still have the right number of them."""
    whole, rest = [*row.cells, ""][column : column + 2]
    if table.separator == "," and re.fullmatch(r"[-+−–]?\d+", whole) and re.fullmatch(r"\d+", rest):
        raise table.place(row).error(
            f"'{excerpt(whole)},{excerpt(rest)}' looks like one number, but the comma splits it in two",
            f"Write {excerpt(whole)}.{excerpt(rest)}. If the second number is a note, add a word to it.",
        )
