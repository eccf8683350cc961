"""What one student may do with a served set just now, and doing it. Nothing here waits, so no two steps overlap."""

from contextlib import suppress
from datetime import datetime, timedelta

import msgspec
from msgspec.structs import replace

from quizgen import limits
from quizgen.files import times
from quizgen.store.decisions import SET_ASIDE, Decision
from quizgen.store.desk import Unwritable
from quizgen.store.history import Version
from quizgen.store.ledger import key_of
from quizgen.store.manifest import EXAM, Sheet, Student
from quizgen.store.rules import due_for
from quizgen.store.sittings import (
    GRACE,
    Draft,
    Sitting,
    answers_of,
    closing_time,
    collection_time,
    ending_time,
    served_times,
    time_limit,
)

from .served_set import ServedSet

# Why a student cannot work.
NOT_OPEN, CLOSED, NO_ATTEMPTS, MARKS_OUT = "not open", "closed", "no attempts", "marks out"
NOT_STARTED, TIME_UP, OTHER_SHEET = "not started", "time up", "other sheet"
ON_PAPER = "on paper"


def sheet_name(issue: int, redraw: int) -> str:
    """How a form says which numbers it answers."""
    return f"{issue}.{redraw}"


class Candidate:
    def __init__(self, served: ServedSet, student: Student) -> None:
        self.served, self.student, self.now = served, student, times.now()
        served.collect(self.now, [student.id])
        self.case, self.versions = served.marker.history(student)
        self.rules, self.release = served.work.rules, served.schedule.at(self.now)
        self.due, self.limit = due_for(self.rules, self.case.extension), time_limit(self.rules, self.case.extension)
        self.issue, self.sitting = student.sheets[-1].issue, self._last_sitting()

    def _last_sitting(self) -> Sitting:
        """Number 0 stands for none. After a backup is restored, the ledger may know of a later one than the desk."""
        sitting = self.served.sittings.get(self.student.id) or Sitting(0, 0)
        last = max(self.case.entries, key=lambda own: own.sitting, default=None)
        if last and last.sitting > sitting.number:
            return Sitting(last.sitting, last.issue, redrawn=last.redrawn, seen=True)
        return sitting

    @property
    def sheet_id(self) -> tuple[int, int]:
        return self.sitting.sheet if self.sitting.issue == self.issue else (self.issue, 0)

    @property
    def sheet_name(self) -> str:
        return sheet_name(*self.sheet_id)

    @property
    def sheet(self) -> Sheet:
        sheet, redrawn = self.student.sheets[-1], self.sitting.redrawn
        if not redrawn or not self.sheet_id[1]:
            return sheet
        return replace(sheet, items=self.served.work.redrawer.corrected(redrawn, self.student.id).items)

    @property
    def labels(self) -> list[str]:
        return self.served.issued.labels_on(self.student.sheets[-1])

    @property
    def draft_digest(self) -> str:
        return key_of(self.sitting.draft)

    @property
    def on_sheet(self) -> list[Version]:
        return [own for own in self.versions if own.sheet == self.sheet_id]

    @property
    def closes(self) -> datetime | None:
        """Where no rule says what late work earns, a first attempt is taken at any time, for a person to judge."""
        has_handed_in = any(own.issue == self.issue and own.is_chosen for own in self.versions)
        return closing_time(self.rules, self.case.extension) or (self.due if has_handed_in else None)

    @property
    def ends(self) -> datetime | None:
        ends = self.closes, ending_time(self.sitting, self.rules, self.case.extension)
        return min(filter(None, ends), default=None)

    def is_past(self, moment: datetime | None) -> bool:
        return moment is not None and self.now >= moment + GRACE

    @property
    def is_revealed(self) -> bool:
        """Whether this sheet's marks or key are the student's to see, which ends their work on it."""
        if self.sitting.seen and self.sitting.issue == self.issue:
            return True
        if not any(self.release) or not (attempts := self.on_sheet):
            return False
        # Work that was only collected can be carried on, while the rules give anything for that.
        return (
            any(own.is_chosen for own in attempts) or self.is_past(self.ends) or self.is_past(self.closes or self.due)
        )

    @property
    def may_see_marks(self) -> bool:
        return self.release.marks and (self.is_revealed or not self.on_sheet)

    @property
    def may_see_solutions(self) -> bool:
        return self.release.solutions and (self.is_revealed or not self.on_sheet)

    @property
    def is_sitting(self) -> bool:
        """Whether the last sitting goes on."""
        sitting = self.sitting
        is_handed_in = any(own.sitting == sitting.number and not own.collected for own in self.case.entries)
        return sitting.issue == self.issue and not (is_handed_in or self.is_past(self.ends) or self.is_revealed)

    @property
    def attempts_used(self) -> int:
        """Besides the one in hand. A clock that was started uses an attempt, even if nothing is typed."""
        sitting, goes_on = self.sitting, self.is_sitting
        made = {own.entry.sitting or own.entry.key for own in self.versions if own.issue == self.issue}
        starts = sitting.starts - bool(goes_on and sitting.started) if sitting.issue == self.issue else 0
        return max(len(made - {sitting.number} if goes_on else made), starts)

    @property
    def obstacle(self) -> str:
        """Why there can be no work now, in this sitting or a new one."""
        if EXAM in self.served.issued.manifest.formats:  # a link must neither show the questions nor take answers
            return ON_PAPER
        if self.rules.opens and self.now < self.rules.opens:
            return NOT_OPEN
        if self.is_past(self.closes):
            return CLOSED
        if self.attempts_used >= (self.rules.attempts or limits.HAND_INS) or len(self.case.entries) >= limits.HAND_INS:
            return NO_ATTEMPTS
        # Only where marks come at once are they meant to be followed by another attempt.
        is_between = not self.on_sheet and not (self.sitting.started or self.sitting.saved)
        is_done = self.is_revealed or (is_between and any(own.issue == self.issue for own in self.versions))
        return MARKS_OUT if is_done and any(self.release) and not self.served.schedule.is_at_once else ""

    @property
    def needs_new_numbers(self) -> bool:
        """For the next sitting: the student knows too much of this sheet, or has had it for long enough."""
        return self.is_revealed or bool(self.sitting.started and self.sitting.issue == self.issue)

    def sit(self) -> None:
        """Begin a sitting, unless one goes on. There must be no obstacle."""
        if self.is_sitting:
            return
        old, same_issue = self.sitting, self.sitting.issue == self.issue
        new = Sitting(old.number + 1, self.issue, starts=old.starts * same_issue)
        if self.needs_new_numbers:
            earlier = {own.number: own for own in (*(own.redrawn for own in self.case.entries), old.redrawn) if own}
            new = replace(new, redrawn=self.served.work.redrawer.draw(self.student, new.number, [*earlier.values()]))
        elif same_issue:
            new = replace(new, redrawn=old.redrawn, draft=old.draft)
        if new.draft != old.draft and self.has_unsent_work:
            self.set_aside(old.draft, OTHER_SHEET, sheet_name(*old.sheet))
        self._keep(new)

    @property
    def has_unsent_work(self) -> bool:
        saved = self.sitting.saved
        return bool(saved and self.sitting.draft and all(time < saved for time in served_times(self.case.entries)))

    @property
    def collected_at(self) -> datetime | None:
        """When what is saved now would be handed in for the student."""
        trial = replace(self.sitting, saved=self._next_moment(), draft={"": []})
        moment = collection_time(trial, self.case.entries, self.rules, self.case.extension)
        return moment and moment - GRACE

    def start_clock(self) -> None:
        self.sit()
        if self.limit and not self.sitting.started:
            self._keep(replace(self.sitting, started=self.now, starts=self.sitting.starts + 1))

    def hindrance(self, sheet: str) -> str:
        """Why answers to the named sheet cannot be taken. Otherwise a sitting is ready for them."""
        if not self.is_sitting and self.sitting.started and self.is_past(self.ends):
            return TIME_UP
        if obstacle := self.obstacle:
            return obstacle
        if sheet != self.sheet_name or (not self.is_sitting and self.needs_new_numbers):
            return OTHER_SHEET
        self.sit()
        return NOT_STARTED if self.limit and not self.sitting.started else ""

    def save(self, draft: Draft) -> None:
        if draft != self.sitting.draft:
            self._keep(replace(self.sitting, draft=draft, saved=self._next_moment()))

    def hand_in(self, draft: Draft) -> str:
        """Returns the entry's key, which is the receipt."""
        self.save(draft)
        entry = self.served.work.entry_of(self.student, self.sitting, self._next_moment())
        self.served.record([entry])
        return entry.key

    def last_known(self, sheet: str) -> Draft:
        """The latest answers to the named sheet, saved or handed in."""
        if sheet == sheet_name(*self.sitting.sheet):
            return self.sitting.draft
        last = self._last_version(sheet)
        return {label: [text] for label, text in last.answers.items()} if last else {}

    def _last_version(self, sheet: str) -> Version | None:
        return next((own for own in reversed(self.versions) if sheet_name(*own.sheet) == sheet), None)

    def repeats(self, draft: Draft, sheet: str) -> Version | None:
        """The attempt that these answers would only hand in again, as after a double click."""
        if last := self._last_version(sheet):
            typed = {label: text for label, text in answers_of(draft, self.labels).items() if text}
            is_live = last.sheet == self.sheet_id and self.is_sitting and not self.obstacle
            if typed == last.answers and not (is_live and (self.has_unsent_work or not last.is_chosen)):
                return last
        return None

    def reveal(self, version: Version) -> None:
        """Put on record that its marks or key are out, so that no change of the rules opens that sheet again."""
        if version.sheet == self.sheet_id:
            is_current = self.sitting.issue == self.issue
            self._keep(replace(self.sitting if is_current else Sitting(self.sitting.number + 1, self.issue), seen=True))

    def set_aside(self, draft: Draft, why: str, sheet: str) -> bool:
        """Keep answers that cannot count where the instructor can see them. Returns whether they are kept."""
        answers = msgspec.json.encode(answers_of(draft, draft), order="sorted").decode()
        kept = [own for own in self.served.work.ledger.decided.get(self.student.id, ()) if own.kind == SET_ASIDE]
        if any((own.value, own.about) == (answers, sheet) for own in kept):
            return True
        if not draft or len(kept) >= limits.SET_ASIDE:
            return False
        who = self.student.id
        with suppress(Unwritable):
            self.served.record(
                decisions=[Decision(SET_ASIDE, who, who, self.now, value=answers, note=why, about=sheet)]
            )
            return True
        return False

    def _next_moment(self) -> datetime:
        """Now, but after all that came before, even if the server's clock has been put back."""
        before = filter(None, (*served_times(self.case.entries), self.sitting.saved))
        return max([self.now, *(own + timedelta(microseconds=1) for own in before)])

    def _keep(self, sitting: Sitting) -> None:
        self.served.keep(self.student.id, sitting)
        self.sitting = sitting
