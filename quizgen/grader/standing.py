"""Where one student stands: which attempt counts, what lateness costs, and what the instructor has set."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.authoring.rules import BEST, Rules
from quizgen.boosting.exact import ONE, ZERO, Q
from quizgen.errors import excerpt
from quizgen.files.times import in_utc
from quizgen.reading.typed import is_blank
from quizgen.store.history import Version, attempts_used, follows, moments, versions
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import PLATFORM, SERVER, Entry, script_key
from quizgen.store.manifest import Item, Student
from quizgen.store.overrides import ADJUST, EVERYONE, TOTAL, Override
from quizgen.store.record import Review, Work
from quizgen.store.rules import Extension, Lateness, due_for, lateness
from quizgen.store.scans import Crop, PaperScript

from .gradebook import hours_text, points_text
from .grading import Grader, score_of
from .marks import BLANK, GRADED, MISSING, REVIEW, UNREADABLE, Result
from .outcome import COUNTED, EXCUSED, OLD_SHEET, OVER_LIMIT, TOO_LATE, Outcome, Standing, time_text
from .scanned import checked, with_scans
from .versions import version_reviews


class Ruling(NamedTuple):
    """A person's word on one answer: what to mark in its place, or its points."""

    reading: str
    points: Override | None
    note: str


class Case(NamedTuple):
    """All that one student's grade follows from, besides the set, the rules and the overrides."""

    student: Student
    entries: list[Entry]
    faults: list[Entry]
    extension: Extension | None
    overridden: dict[str, list[Entry]]  # for each of their overrides, the entries that there were when it was made
    rulings: dict[str, Ruling]  # by `Version.answer_id`
    scripts: list[PaperScript]  # what was scanned, for each of the entries that stand for that

    def entry_for(self, script: PaperScript) -> Entry:
        key = script_key(self.student.id, script)
        return next(own for own in self.entries if own.key == key)

    def typed_over(self, script: PaperScript) -> set[str]:
        """The parts whose answers a person has typed in since, which replaces their readings."""
        since = self.entry_for(script).batch
        later = [own for own in self.entries if own.batch > since and not own.scanned]
        return {label for own in later for label, text in own.answers.items() if not is_blank(text)}

    def crops_of(self, issued: IssuedSet, script: PaperScript) -> dict[str, list[Crop]]:
        redrawn, typed = self.entry_for(script).redrawn, self.typed_over(script)
        items = (redrawn or self.student.sheets[script.issue - 1]).items
        return {label: own for label, own in checked(issued, items, script.crops).items() if label not in typed}


class Attempt(NamedTuple):
    version: Version
    number: int
    result: Result
    late: Lateness
    doubt: str  # about its time

    @property
    def credit(self) -> Q:
        return ONE if self.late.credit is None else self.late.credit

    @property
    def score(self) -> Q:
        score = self.result.score or ZERO
        return score * self.credit if self.late.seconds else score


class Judge:
    def __init__(self, grader: Grader, rules: Rules) -> None:
        self.grader, self.rules = grader, rules

    def attempts(self, case: Case) -> list[Attempt]:
        """All of them, marked, in order."""
        return [self._marked(case, own, number) for number, own in enumerate(self.versions(case), 1)]

    def standing(self, case: Case, attempts: list[Attempt] | None = None) -> Standing:
        attempts = self.attempts(case) if attempts is None else attempts
        allowed = self.within_limit(attempts)
        counted = self._choose(allowed) if attempts else None
        result = counted.result if counted else self.grader.grade(case.student, None)
        reviews = [*self._faults(case), *result.reviews]
        outcome = Outcome()
        if counted:
            reviews += [*self._doubts(case, counted), *self._passed_over(counted, allowed)]
            entry = counted.version.entry
            outcome = Outcome(
                counted.number,
                len(attempts),
                time_text(entry, self.rules.zone),
                entry.clock,
                counted.late.seconds,
                counted.credit,
                counted.result.score or ZERO,
                self._fates(counted, attempts, allowed),
                entry.clock != SERVER
                and any(
                    own.version.issue == counted.version.issue
                    and own.version.answers.keys() - counted.version.answers.keys()
                    for own in attempts[: counted.number - 1][-1:]
                ),
                written=self._written(self.contenders(allowed)),
            )
        return self._settled(case, counted, result._replace(reviews=reviews), outcome)

    def _written(self, attempts: list[Attempt]) -> tuple[tuple[str, str, str, Item], ...]:
        issued, found = self.grader.issued, dict[tuple[str, str, str], Item]()
        for own in attempts if issued.written else ():
            for item in own.result.sheet.items:
                for label in filter(issued.written.__contains__, issued.labels[item.problem]):
                    if (mark := own.result.marks[label]).verdict != BLANK:
                        found[label, own.version.marking_id(label), mark.answer] = item
        return tuple((*answer, item) for answer, item in found.items())

    def contenders(self, allowed: list[Attempt]) -> list[Attempt]:
        """The attempts of which the best counts."""
        if self.rules.counts == BEST:
            return allowed
        # Work that is too late to earn anything does not push out work that was in time.
        earning = [own for own in allowed if own.credit] or allowed[-1:]
        # Nor does work that the student never chose to hand in push out better work.
        return earning[max((at for at, own in enumerate(earning) if own.version.is_chosen), default=0) :]

    def versions(self, case: Case) -> list[Version]:
        def issue_of(entry: Entry) -> int:
            sheets, answers = case.student.sheets[: entry.sheets], entry.answers
            if len(answers) == 1 < len(sheets):  # a table with a row for each answer is fitted as a whole
                rows = [own for own in case.entries if (own.batch, own.file) == (entry.batch, entry.file)]
                answers = {label: text for own in rows for label, text in own.answers.items()} | answers
            return entry.issue or self.grader.best_fit(sheets, answers)

        return versions(case.entries, issue_of, self.rules.zone)

    def result_of(self, case: Case, version: Version) -> Result:
        """The marks of one attempt, on its own numbers, with any rulings."""
        student, answers = case.student, version.answers
        if redrawn := version.entry.redrawn:
            sheets = [
                replace(own, items=redrawn.items) if own.issue == version.issue else own for own in student.sheets
            ]
            student = replace(student, sheets=sheets)
        labels = self.grader.issued.parts if case.rulings else ()
        rulings = {label: own for label in labels if (own := case.rulings.get(version.answer_id(label)))}
        readings = {label: own.reading for label, own in rulings.items() if own.reading}
        ruled = {label: own.points for label, own in rulings.items() if own.points}
        result = self.grader.grade(student, Work(answers | readings, version.issue), ruled, version.entry.redraw)
        for label, reading in readings.items():
            mark = result.marks[label]
            result.marks[label] = replace(
                mark, answer=answers[label], read_as=mark.read_as or reading, comment=rulings[label].note
            )
        return result._replace(student=case.student)

    def _marked(self, case: Case, version: Version, number: int) -> Attempt:
        result, issued = self.result_of(case, version), self.grader.issued
        for script in case.scripts:
            if ((scanned := case.entry_for(script)).issue, scanned.redraw) == version.sheet:
                ruled = {own for own in result.marks if case.rulings and version.answer_id(own) in case.rulings}
                result = with_scans(
                    issued, result, script, case.crops_of(issued, script), ruled | case.typed_over(script)
                )
        entry, due = version.entry, due_for(self.rules, case.extension)
        if not due:
            return Attempt(version, number, result, Lateness(), "")
        readings = [lateness(self.rules, due, in_utc(own, self.rules.zone)) for own in moments(entry)]
        late, doubt = min(readings, key=lambda own: own.seconds, default=Lateness()), ""
        if entry.time and not readings:
            doubt = f"cannot read the time '{excerpt(entry.time)}', so it is taken as on time"
        elif len({own.credit for own in readings}) > 1:
            doubt = f"in '{excerpt(entry.time)}' the day or the month could come first; the earlier is taken"
        elif late.credit is None:
            hours = hours_text(late.seconds)
            doubt = f"it is {hours} hours late, and rules.yaml does not say what late work earns"
        elif entry.flagged_late and not late.seconds and entry.clock != PLATFORM and due == self.rules.due:
            doubt = "the platform marks it late, but no time in it does, so it is taken as on time"
        return Attempt(version, number, result, late, doubt)

    def within_limit(self, attempts: list[Attempt]) -> list[Attempt]:
        if (limit := self.rules.attempts) is None:
            return attempts
        return [own for own, used in zip(attempts, attempts_used([own.version for own in attempts])) if used <= limit]

    def _choose(self, allowed: list[Attempt]) -> Attempt:
        if self.rules.counts == BEST:
            return max(allowed, key=lambda own: (own.score, own.version.issue))
        return max(reversed(self.contenders(allowed)), key=lambda own: own.score)

    def _fates(self, counted: Attempt, attempts: list[Attempt], allowed: list[Attempt]) -> dict[str, tuple[int, str]]:
        within = {own.number for own in allowed}
        return {
            key: (own.number, self._fate(own, counted) if own.number in within else OVER_LIMIT)
            for own in attempts
            for key in own.version.keys
        }

    def _fate(self, attempt: Attempt, counted: Attempt) -> str:
        if attempt is counted:
            return COUNTED
        if attempt.version.issue < counted.version.issue:
            return OLD_SHEET
        if attempt.credit and not attempt.version.is_chosen and attempt.number > counted.number:
            return "only saved, and no better"
        return TOO_LATE if not attempt.credit else f"not the {self.rules.counts}"

    def _faults(self, case: Case) -> Iterator[Review]:
        """A file that could not be marked stays in review until the student's later work makes up for it."""
        for fault in case.faults:
            if not any(follows(entry, fault, self.rules.zone) for entry in case.entries):
                yield fault_review(fault, case.student.id)

    def _doubts(self, case: Case, counted: Attempt) -> Iterator[Review]:
        student, version, marks = case.student.id, counted.version, counted.result.marks
        if counted.doubt:
            yield Review(student, "", f"{version.entry.place}: {counted.doubt}")
        if self.grader.issued.manifest.versions:
            yield from version_reviews(self.grader, case.student, case.entries, counted.result.sheet, version.answers)
        undecided: dict[str, list[str]] = {}
        for label, rivals in version.rivals.items():
            if label in marks and marks[label].override is None:
                undecided.setdefault("; ".join(str(own.place) for own in rivals[-5:]), []).append(label)
        for places, labels in undecided.items():
            reason = (
                f"repeated submissions differ on {', '.join(labels)}, and nothing trustworthy shows which is the "
                f"student's latest ({places}). One is marked for now"
            )
            yield Review(student, labels[0] if len(labels) == 1 else "", reason)
        for label, seen in case.overridden.items():
            if label in marks and not any(own.answers.get(label) == version.answers.get(label) for own in seen):
                unaided = self.grader.marks(counted.result.sheet, version.answers, student, version.entry.redraw)
                if (earned := unaided[label].points) > marks[label].points:
                    yield _outdated_override(student, label, earned)

    def _passed_over(self, counted: Attempt, allowed: list[Attempt]) -> Iterator[Review]:
        """Other work that may deserve to count instead."""
        student = counted.result.student.id
        others = [own for own in allowed if own.version.issue != counted.version.issue]
        if (other := max(others, key=lambda own: own.score, default=None)) and other.score > counted.score:
            reason = (
                f"the work on issue {counted.version.issue} counts, but {other.version.entry.place} earns "
                f"{points_text(other.score, 2)} on issue {other.version.issue}; a total in overrides.csv settles it"
            )
            yield Review(student, "", reason)
        for own in self.contenders(allowed):
            marks = own.result.marks
            unread = {label: mark.out_of - mark.points for label, mark in marks.items() if mark.is_waiting}
            if own is not counted and own.score + own.credit * sum(unread.values()) > counted.score:
                state = "cannot be read" if UNREADABLE in (marks[label].verdict for label in unread) else "is pending"
                reason = f"attempt {own.number} could be the best, but {', '.join(unread)} {state} in it"
                yield Review(student, "", f"{own.version.entry.place}: {reason}")

    def _settled(self, case: Case, counted: Attempt | None, result: Result, outcome: Outcome) -> Standing:
        """The final score: the penalty, then any adjustments. A total replaces both, and settles reviews so far."""
        own = self.grader.overrides.get(case.student.id, {})
        shared = self.grader.overrides.get(EVERYONE, {}) if counted else {}
        adjustments: tuple[Override, ...] = tuple(some[ADJUST] for some in (shared, own) if ADJUST in some)
        score, reviews = counted.score if counted else result.score, result.reviews
        if total := own.get(TOTAL) or shared.get(TOTAL):
            seen = {entry.key for entry in case.overridden.get(TOTAL, (*case.entries, *case.faults))}
            unseen = counted and not total.excused and not seen.issuperset(counted.version.keys)
            is_outdated = unseen and score is not None and score > total.points
            reviews = [_outdated_override(case.student.id, TOTAL, score or ZERO)] if is_outdated else []
            reviews += self._faults(case._replace(faults=[own for own in case.faults if own.key not in seen]))
            score, outcome = None if total.excused else total.points, outcome._replace(total=total, credit=ONE)
        elif adjustments and score is None:
            reviews = [*reviews, Review(case.student.id, ADJUST, "there is no score to adjust; set a total instead")]
        elif adjustments and score is not None:
            score = max(ZERO, score + sum(some.points for some in adjustments))
            outcome = outcome._replace(adjustments=adjustments, earned=score_of(result.marks))
        status = EXCUSED if total and total.excused else REVIEW if reviews else MISSING if score is None else GRADED
        return Standing(result._replace(score=score, status=status, reviews=list(dict.fromkeys(reviews))), outcome)


def fault_review(fault: Entry, student: str) -> Review:
    if not fault.file:  # from a format-1 record, which kept the whole reason
        return Review(student, next(iter(fault.answers)), fault.fault)
    return Review(student, "", f"{fault.place}: {fault.fault}")


def _outdated_override(student: str, part: str, earned: Q) -> Review:
    reason = (
        f"work handed in since this override was made earns {points_text(earned, 2)}. Remove its row from "
        "overrides.csv, or change its note to confirm it"
    )
    return Review(student, part, reason)
