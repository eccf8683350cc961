"""What an answer may have meant, but is not paid for: anyone could then hedge. Where it matters, a person decides."""

import re
from collections.abc import Iterator
from contextlib import suppress

from .arithmetic import Unreadable
from .chains import SIDES_DIFFER, Reading
from .spelling import normalise
from .typed import read_numbers

REWRITINGS = [
    (re.compile(pattern), replacement, cause)
    for pattern, replacement, cause in (
        (r"(^|[=;,(] *| )\( *([\d.][\d.,/ ]*)\)(?= *(?:$|[;,)]))", r"\1-\2", "its brackets could mean a minus sign"),
        (
            r"(?<![\d./])([1-9]\d{0,2})(\d{3})(?![\d/]|\.\d)",
            r"\1.\2",
            "a spreadsheet may have taken its decimal mark for a thousands mark, and dropped it",
        ),
        (r"^(-?\d+[.,]\d*)\((\d+)\)$", r"\1" + r"\2" * 10, "its brackets could mean a recurring decimal"),
        (r"(^|;)[^;]*\d[^;]*=", r"\1", SIDES_DIFFER),
    )
]
_WORTH_A_LOOK = re.compile(r"(?<![\d.])\d{4}|[^-\d.,;/ ]")


def other_meanings(text: str, length: int) -> Iterator[tuple[Reading, str]]:
    """Each with the cause to give."""
    if not _WORTH_A_LOOK.search(text):
        return
    text = normalise(text)
    for pattern, replacement, cause in REWRITINGS:
        if (other := pattern.sub(replacement, text)) != text:
            with suppress(Unreadable):
                yield from ((reading, cause) for reading in read_numbers(other, length))
