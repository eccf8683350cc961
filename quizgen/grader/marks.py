"""What marking produces."""

from enum import Enum
from typing import Any, NamedTuple

from msgspec import Struct

from quizgen.boosting.exact import ZERO, Q
from quizgen.store.manifest import Sheet, Student
from quizgen.store.record import Review
from quizgen.store.scans import Crop

RIGHT, CARRIED, PARTIAL, WRONG, BLANK, UNREADABLE = "right", "carried", "partial", "wrong", "blank", "unreadable"
PENDING = "pending"  # until a person has marked it
GRADED, REVIEW, MISSING = "graded", "review", "missing"


class Mark(Struct, frozen=True, gc=False):
    """One part's mark. `reasons` are Markdown with TeX, and hold none of the student's text."""

    answer: str
    read_as: str
    expected: str
    points: Q
    out_of: Q
    verdict: str
    mistakes: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    value: Any = None  # the numbers that were marked, where the student typed any
    override: str | None = None  # the instructor's note, where they set the points
    comment: str = ""  # the marker's, on a written answer
    rivals: tuple[tuple[str, ...], ...] = ()  # where several mistakes give the answer, the names of each
    crops: tuple[Crop, ...] = ()  # where it was read from paper
    awaits_scan: bool = False  # whether it is pending for want of a confirmation, or of its page

    @property
    def is_waiting(self) -> bool:
        """Whether its points are unknown until a person has looked at it."""
        return self.verdict in (PENDING, UNREADABLE) and self.override is None


class Reasons(Enum):
    """How much a mark's reasons say."""

    NONE = "none"
    WITHHOLDING = "withholding"  # they name a mistake, but give neither the key nor the sum that leads to it
    FULL = "full"


class Result(NamedTuple):
    """One student's marks, by part label. A student with nothing to mark has none, and no score."""

    student: Student
    sheet: Sheet
    marks: dict[str, Mark]
    score: Q | None
    out_of: Q
    status: str
    reviews: list[Review]  # raised by marking these answers

    @property
    def percent(self) -> Q | None:
        return None if self.score is None else self.score * 100 / self.out_of if self.out_of else ZERO
