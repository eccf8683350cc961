"""A student's work in progress on a served sheet, and when the rules hand it in for them."""

from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from quizgen.authoring.rules import Rules
from quizgen.reading.typed import is_blank

from .desk import DESK, Desk, Shelf
from .ledger import SERVER, Entry, Redrawn, key_of
from .rules import Extension, due_for

Draft = dict[str, list[str]]  # what the boxes of each answered part hold
SITTINGS = "sittings"
GRACE = timedelta(seconds=1)  # as for files, work is late from the next second
_CENTURY = timedelta(days=36_500)  # as good as no limit, and still a date


class Sitting(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One go at one sheet. Handing in ends it."""

    number: int
    issue: int
    started: datetime | None = None  # when the student started the clock, under a time limit
    starts: int = 0  # how often they have, on this issue
    redrawn: Redrawn | None = None
    draft: Draft = {}
    saved: datetime | None = None  # when the draft last changed in this sitting
    seen: bool = False  # whether the student has been shown this sheet's marks or key

    @property
    def sheet(self) -> tuple[int, int]:
        return self.issue, self.redrawn.number if self.redrawn else 0


def read_sittings(target: Path) -> dict[str, Sitting]:
    if not (target / DESK).exists():
        return {}
    with closing(Desk(target / DESK)) as desk:
        return dict(Shelf(desk, SITTINGS, Sitting))


def _span(seconds: float) -> timedelta:
    return timedelta(seconds=min(seconds, _CENTURY.total_seconds()))


def time_limit(rules: Rules, extension: Extension | None) -> timedelta | None:
    minutes = extension.minutes if extension and extension.minutes else rules.minutes
    return _span(float(minutes * 60)) if minutes else None


def deadlines(rules: Rules, extension: Extension | None) -> list[datetime]:
    """The due time, and the end of each late step that earns anything."""
    if not (due := due_for(rules, extension)):
        return []
    return [due, *(due + _span(float(step.hours * 3600)) for step in rules.late or () if step.credit)]


def closing_time(rules: Rules, extension: Extension | None) -> datetime | None:
    """Where no rule says what late work earns, it is taken for a person to judge."""
    return None if rules.late is None else max(deadlines(rules, extension), default=None)


def ending_time(sitting: Sitting, rules: Rules, extension: Extension | None) -> datetime | None:
    limit = time_limit(rules, extension)
    ends = sitting.started + limit if limit and sitting.started else None, closing_time(rules, extension)
    return min(filter(None, ends), default=None)


def served_times(entries: Iterable[Entry]) -> list[datetime]:
    return [datetime.fromisoformat(own.time) for own in entries if own.clock == SERVER]


def collection_time(
    sitting: Sitting, entries: Iterable[Entry], rules: Rules, extension: Extension | None
) -> datetime | None:
    """When the draft is handed in for the student: at the first deadline after it was saved, unless they did it."""
    if not sitting.saved or not sitting.draft or any(time >= sitting.saved for time in served_times(entries)):
        return None
    end = ending_time(sitting, rules, extension)
    ahead = [own for own in deadlines(rules, extension) if own + GRACE > sitting.saved]
    return min((own + GRACE for own in (*ahead, end) if own), default=None)


def answers_of(draft: Draft, labels: Iterable[str]) -> dict[str, str]:
    """Blank parts are listed too, since a blank takes an earlier answer back."""
    return {label: "" if is_blank(text := "; ".join(draft.get(label, ()))) else text for label in labels}


def entry_of(student: str, sitting: Sitting, labels: Iterable[str], handed_in: datetime | None) -> Entry:
    """With no time, the draft is collected as it was last saved. Whoever collects it makes the same entry."""
    moment = handed_in or sitting.saved
    assert moment
    answers, time = answers_of(sitting.draft, labels), moment.isoformat(timespec="microseconds")
    return Entry(
        key_of(student, SERVER, sitting.issue, sitting.number, answers, time),
        student,
        answers,
        sitting.issue,
        sitting.issue,
        time,
        SERVER,
        file="handed in online" if handed_in else "saved online when time ran out",
        sitting=sitting.number,
        collected=not handed_in,
        redrawn=sitting.redrawn,
    )
