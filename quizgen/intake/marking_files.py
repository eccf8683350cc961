"""A file of all the answers to one written part, with a marker's ticks in it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quizgen import limits
from quizgen.boosting.exact import Q
from quizgen.engine.part import Part
from quizgen.errors import InputError, Place, excerpt, listed
from quizgen.files.spreadsheets import without_guard
from quizgen.files.text import read_bytes
from quizgen.steps.notation import decimal
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import MARKED, Ledger
from quizgen.store.markings import Marking, marking_id

from .tables import Table, read_tables, simplified

TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
STUDENT, ANSWER, COMMENT, OWN_RUBRIC, CODE = "student", "answer", "comment", "this student's rubric", "answer code"
UNMARKED = "new"
TICK, NO_TICK = "x", "0"
_TICKS = {TICK, "y", "yes", "true", "✓", "✔", "√", "×"}
_NO_TICKS = {"", NO_TICK, "n", "no", "false", "-", "–"}
_CODE = re.compile(r"(\d+[a-z])-([0-9a-f]{16})-(\w+)")
_AGAIN = "Use the file as `quizgen grade` wrote it, and change only the rubric's columns and the comments."


class Ticked(NamedTuple):
    """One row. `was` is the version of the marking that stood in it when the file was written."""

    place: Place
    part: str
    answer: str
    was: str
    met: tuple[int, ...] | None
    comment: str
    has_more: bool  # whether anything stands in a column of the marker's own


def code_of(part: str, answer: str, marking: Marking | None) -> str:
    return f"{part}-{answer}-{marking.version if marking else UNMARKED}"


def item_heading(part: Part, at: int) -> str:
    item = part.rubric[at]
    return f"item {at + 1} ({decimal(item.share * part.points, 2)}): {' '.join(item.text.source.split())}"


def read_marking_file(path: Path, issued: IssuedSet, encoding: str = "") -> list[Ticked] | None:
    """None if it is some other kind of file."""
    if path.suffix.lower() not in TABLES or not path.is_file():
        return None
    tables = read_tables(
        read_bytes(path),
        str(path),
        lambda cells: simplified(CODE) in map(simplified, cells[:200]),
        limits.ROWS,
        encoding,
    )
    return [row for table in tables for row in _rows(table, issued)] if tables else None


def _rows(table: Table, issued: IssuedSet) -> Iterator[Ticked]:
    headings = list(map(simplified, table.header))
    numbered = (re.match(r"(?i)\s*item\s*(\d{1,2})\b", heading) for heading in table.header)
    columns = {int(match[1]) - 1: at for at, match in enumerate(numbered) if match}
    if not columns or COMMENT not in headings or sorted(columns) != list(range(len(columns))):
        raise table.place().error("a column of the rubric, or the comments, is missing", _AGAIN)
    ours = set(map(simplified, (STUDENT, ANSWER, COMMENT, OWN_RUBRIC, CODE)))
    others = [at for at, heading in enumerate(headings) if heading not in ours and at not in columns.values()]
    for row in table.rows:
        table.check(row)
        place, written = table.place(row), row.cells[headings.index(simplified(CODE))]
        code = _CODE.fullmatch(written.lower())
        if not code or code[1] not in issued.written or len(columns) > len(issued.parts[code[1]][1].rubric):
            raise place.error(f"'{excerpt(written)}' is not the code of a written answer in this set", _AGAIN)
        part, cells = issued.parts[code[1]][1], {item: row.cells[at] for item, at in sorted(columns.items())}
        met = tuple(at for at, cell in cells.items() if _is_tick(cell, part.rubric[at].share * part.points, place))
        comment = " ".join(without_guard(row.cells[headings.index(COMMENT)]).split())
        if len(comment) > limits.COMMENT_LENGTH:
            raise place.error(f"the comment is over {limits.COMMENT_LENGTH:,} characters long", "Shorten it.")
        # A row left empty is not marked. One whose ticks were cleared meets no item.
        is_marked = any(cells.values()) or code[3] not in (UNMARKED, Marking("", "", None, comment).version)
        has_more = any(row.cells[at] for at in others)
        yield Ticked(place, code[1], code[2], code[3], met if is_marked else None, comment, has_more)


def _is_tick(cell: str, points: Q, place: Place) -> bool:
    """An item's own points are a tick too. Any other number could be a tick or part marks."""
    cell = re.sub(r"[.,]0*$", "", without_guard(cell).lower().replace("−", "-")).replace(",", ".")
    if cell in _NO_TICKS:
        return False
    if cell in _TICKS or cell == decimal(points, 2):
        return True
    raise place.error(
        f"'{excerpt(cell)}' stands under an item worth {decimal(points, 2)}, which is either met or not",
        f"Write {TICK} or {NO_TICK}. For part marks, add an item to the rubric, or use overrides.csv.",
    )


def record_ticks(ledger: Ledger, rows: list[Ticked]) -> list[str]:
    """Add the rows that a marker changed. An old copy of the file undoes nothing. Returns notes for the instructor."""
    changed = [(row, Marking("", row.part, row.met, row.comment, row.place.file)) for row in rows]
    changed = [(row, new) for row, new in changed if new.version != row.was and (row.comment or row.met is not None)]
    owners = _owners(ledger, {row.part for row, _ in changed})
    overruled = []
    for row, new in changed:
        if row.answer not in owners:
            raise InputError("this row's answer is not among the set's work", _AGAIN, *row.place)
        standing = ledger.markings.get(row.answer)
        if standing and standing.version != row.was:
            if (row.answer, new.version) in ledger.marked_before or (row.met is None and standing.met is not None):
                continue
            overruled += [f"{standing.student} {row.part}"] * (standing.met not in (None, new.met))
        ledger.note(MARKED, row.answer, marking=Marking(owners[row.answer], row.part, new.met, new.comment, new.by))
    return [f"Marked twice, and differently; the later marks stand: {listed(overruled)}."] if overruled else []


def _owners(ledger: Ledger, parts: set[str]) -> dict[str, str]:
    """Whose each answer is. It may have been replaced since the file was written."""
    return {
        marking_id(entry.student, part, issue, entry.answers[part], entry.redraw): entry.student
        for part in parts
        for entry in ledger.entries.values()
        if part in entry.answers
        for issue in range(1, entry.sheets + 1)
    }
