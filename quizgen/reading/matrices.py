"""A matrix as people type it: row by row, with or without brackets around each row."""

import re

from .arithmetic import Unreadable
from .chains import Reading, split
from .spelling import normalise
from .typed import combinations, read_numbers, unwrap


def read_matrix(text: str, height: int, width: int) -> list[Reading]:
    """Every honest reading, as one list of its components."""
    try:
        return read_numbers(text, height * width)
    except Unreadable as cause:
        inside = unwrap(re.sub(r"^[^\W\d]\w* *=", "", normalise(text)).strip())
        for separator in (r"\s*;\s*", r",?\s*\n\s*", r"\s*\|\s*", r"\s*,\s*", r"\s+"):
            lines = [line for line in split(inside.strip(), separator) if line.strip()]
            if not cause.rest and len(lines) == height:
                return combinations([read_numbers(line, width) for line in lines])
        raise
