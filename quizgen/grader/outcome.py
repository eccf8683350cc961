"""How a student's marks became their score."""

from datetime import tzinfo
from typing import NamedTuple

from quizgen.boosting.exact import ONE, ZERO, Q
from quizgen.files.times import in_utc
from quizgen.store.history import moments
from quizgen.store.ledger import Entry
from quizgen.store.manifest import Item
from quizgen.store.overrides import Override

from .marks import Result

EXCUSED = "excused"
# What can become of an attempt.
COUNTED, TOO_LATE, OVER_LIMIT, OLD_SHEET = "counted", "too late", "over the limit of attempts", "for a replaced sheet"


class Outcome(NamedTuple):
    attempt: int = 0  # the one that counts, from 1
    attempts: int = 0
    time: str = ""
    clock: str = ""
    seconds_late: int = 0
    credit: Q = ONE  # the share that lateness leaves
    earned: Q = ZERO  # before any penalty or adjustment
    fates: dict[str, tuple[int, str]] = {}  # each entry's attempt, and what became of it  # noqa: RUF012
    blanked: bool = False  # whether it leaves blank a part that the attempt before answered
    adjustments: tuple[Override, ...] = ()
    total: Override | None = None
    written: tuple[tuple[str, str, str, Item], ...] = ()  # each answer for a person: its part, id, text and numbers

    def has_fate(self, *fates: str) -> bool:
        """Whether any entry met one of these."""
        return any(fate in fates for _, fate in self.fates.values())

    @property
    def penalty(self) -> Q:
        return self.earned * (1 - self.credit)


class Standing(NamedTuple):
    """The result's score is final: it is after any penalty, adjustment or total."""

    result: Result
    outcome: Outcome

    @property
    def has_feedback(self) -> bool:
        return bool(self.result.marks) and self.result.status != EXCUSED


def time_text(entry: Entry, zone: tzinfo | None) -> str:
    """An entry's time in the course's zone. Where there is none, or the time is in doubt, it is as it was written."""
    if not zone or len(found := set(moments(entry))) != 1:
        return entry.time
    return in_utc(found.pop(), zone).astimezone(zone).isoformat(" ", "seconds")
