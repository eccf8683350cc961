"""Reading a table's columns as numbers, categories or classes."""

import re
import unicodedata
from typing import Any

from quizgen import limits
from quizgen.boosting.exact import MISSING, Q, Vector, vector
from quizgen.errors import InputError, excerpt
from quizgen.intake.tables import Table
from quizgen.reading.arithmetic import Unreadable, values
from quizgen.reading.spelling import is_date, normalise

_MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "?", "missing"])
_MISSING_NUMBER = _MISSING | {"none", "-", "--", "–", "—", "."}  # which could be the names of categories
_BAND = re.compile(r"[<>≤≥].*|[\d.,]+\s*(\+|([-–]|to)\s*[\d.,]+)\D*")  # such as 10-20 or 65+


def _text(cell: str) -> str:
    """Apart from how it was typed: its case, its spacing, the form of its letters, and any invisible marks."""
    letters = unicodedata.normalize("NFKC", cell[: limits.ANSWER_LENGTH]).casefold()
    return " ".join("".join(own for own in letters if unicodedata.category(own) != "Cf").split())


def is_missing(cell: str) -> bool:
    return _text(cell) in _MISSING


def _read(cell: str, point: str) -> Q | None:
    text = normalise(cell[: limits.ANSWER_LENGTH]).casefold()
    # A range such as 10-20 is a category, not a subtraction.
    if is_date(text) or re.search(r"\d\s*-|^e$", text) or _BAND.fullmatch(text):
        return None
    try:
        return values(text, point)[0]
    except Unreadable:
        return None


def is_number(cell: str) -> bool:
    return any(_read(cell, point) is not None for point in ".,")


def holds_words(cells: list[str]) -> bool:
    """Not if any cell is a number, a date or an amount with a unit: a slip in those must not make them categories."""
    present = [cell for cell in cells if _text(cell) not in _MISSING_NUMBER]
    counted = (
        re.match(r"\W*\d", text) and not (_BAND.fullmatch(text) and not is_date(text)) for text in map(_text, present)
    )
    return bool(present) and not any(counted) and not any(map(is_number, present))


def label_key(cell: str) -> Q | str:
    """What makes two cells the same class or category: 1 and 1.0 are, and so are Red and red."""
    number = _read(cell, ".") if re.search(r"\d", cell) else None
    return _text(cell).removesuffix(".") if number is None else number


def spellings(cells: list[str]) -> dict[Q | str, str]:
    """Each class or category, as it is first spelt."""
    return {label_key(cell): cell for cell in reversed(cells)}


def categories(cells: list[str]) -> Vector:
    names = spellings(cells)
    return vector(MISSING if is_missing(cell) else names[label_key(cell)] for cell in cells)


def numbers(table: Table, columns: list[int], may_be_missing: list[int]) -> dict[int, Vector]:
    """The whole table is read with one decimal mark: whichever all its numbers allow."""

    def number(column: int, position: int, point: str) -> Any:
        row = table.rows[position]
        if column in may_be_missing and _text(row.cells[column]) in _MISSING_NUMBER:
            return MISSING
        if (found := _read(row.cells[column], point)) is not None:
            return found
        mend = "Correct it, name its column with --category, or leave that out by choosing others with --feature."
        raise table.place(row).error(
            f"'{excerpt(row.cells[column])}' under '{excerpt(table.header[column])}' is not a number",
            mend if column in may_be_missing else "Correct it.",
        )

    readings, failures = [], []
    for point in ".,":
        try:
            readings.append({at: vector(number(at, row, point) for row in range(len(table.rows))) for at in columns})
        except InputError as error:
            failures.append(error)
    if not readings:
        raise max(failures, key=lambda error: error.line or 0)
    commas = [(row, row.cells[at]) for row in table.rows for at in columns if "," in row.cells[at]]
    if len(readings) == 2 and commas:
        row, cell = commas[0]
        raise table.place(row).error(
            f"the comma in '{cell}' could mark decimals or thousands", "Write the number without a comma."
        )
    return readings[0]
