"""Writing CSV files that open correctly in Excel, and in which nobody's text becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f]")
_FORMULA_STARTS = frozenset("=+-@＝＋－＠\t\r\n")
_LONGEST_CELL = 32_000  # Excel spills a longer one into the next row


@lru_cache(maxsize=65536)
def as_text(cell: str) -> str:
    """Users' text, with an apostrophe before anything that a spreadsheet would run."""
    if not cell.isprintable() or len(cell) > _LONGEST_CELL:
        cell = _CONTROL.sub(" ", cell[:_LONGEST_CELL])
    return f"'{cell}" if cell.lstrip(" ")[:1] in _FORMULA_STARTS and not _NUMBER.fullmatch(cell) else cell


def without_guard(cell: str) -> str:
    """The reverse of `as_text`, for a format in which a cell says that it is text."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip(" ")[:1] in _FORMULA_STARTS else cell


def further_headings(headings: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The roster's headings, told apart from a table's own where they are the same."""
    ours = {heading.casefold() for heading in taken}
    return [as_text(f"roster {heading}" if heading.casefold() in ours else heading) for heading in headings]


def csv_lines(rows: Iterable[Sequence[str]], quote_all: bool = False) -> bytes:
    """Some rows of a file. Pass users' text through `as_text` first."""
    text = io.StringIO(newline="")
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue().encode("utf-8", "replace")


def csv_bytes(rows: Iterable[Sequence[str]], quote_all: bool = False) -> bytes:
    """A whole file. Excel misreads UTF-8 without the byte-order mark."""
    return codecs.BOM_UTF8 + csv_lines(rows, quote_all)


def csv_rows(content: bytes) -> Iterator[list[str]]:
    """The reverse of `csv_bytes`."""
    yield from csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
