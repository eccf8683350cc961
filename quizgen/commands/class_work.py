"""Everything that a set's grades follow from: the manifest, the ledger, the rules and the overrides."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from quizgen.errors import InputError, listed
from quizgen.files import times
from quizgen.files.staging import recover
from quizgen.grader.grading import Grader
from quizgen.grader.marks import Reasons, Result
from quizgen.grader.standing import Case, Judge, fault_review
from quizgen.grader.versions import on_their_versions
from quizgen.intake.entries import Registrar
from quizgen.intake.extensions import read_extensions
from quizgen.intake.matching import Directory
from quizgen.intake.overrides import read_overrides
from quizgen.store.decisions import EXTENSION, OVERRIDE
from quizgen.store.gradings import GRADES, grade_folders, holds_grades
from quizgen.store.history import in_order
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import LEDGER, OVERRIDDEN, STANDS, Entry, Ledger, key_of
from quizgen.store.manifest import Student
from quizgen.store.migration import migrate, read_old_record
from quizgen.store.overrides import ADJUST, EVERYONE, identity
from quizgen.store.record import GRADING, Record, Review, read_record
from quizgen.store.rules import read_rules
from quizgen.store.sittings import Sitting, collection_time, entry_of, read_sittings

from .common import AnyPath, check_private
from .decided import OwnFiles, decide, rulings
from .redrawing import Redrawer
from .scan_files import stray_pages
from .to_mark import MarkingFiles

_NAME_THE_GRADES = "Run `quizgen grade` first, or say where the grades are with --grades."
_CONTENTS = (GRADING, "gradebook.csv", "marks.csv", "review.csv", "lookalikes.csv", "feedback.csv", "report.html")


class ClassWork:
    """Open it while holding the set's lock. Nothing is written until the ledger is saved."""

    def __init__(self, folder: Path, issued: IssuedSet, target: Path, files: OwnFiles | None = None) -> None:
        self.folder, self.issued, self.target = folder, issued, target
        check_private(target)
        recover(target)
        for name in () if holds_grades(target) else _CONTENTS:
            if (target / name).exists():
                cause = f"holds {name} but no {LEDGER}, so grading could lose work"
                raise InputError(cause, "Move it aside, or choose another --out.", target)
        manifest, self.directory, now = issued.manifest, Directory(issued.manifest.students), times.now()
        files = files or self.read_files()
        self.ledger = Ledger(target, manifest.set, now.isoformat(timespec="seconds"))
        self.follow(files)
        self.old_record = read_old_record(target, manifest.set)
        self.record: Record | None = read_record(target) or self.old_record
        if self.old_record:
            self.old_record.pages = (target / "feedback").exists()
            migrate(self.old_record, self.ledger)
        self._check_sheets()
        self.registrar = Registrar(issued, self.directory)
        self.registrar.match_again(self.ledger)
        self.marking_files = MarkingFiles(issued, self.ledger)
        self.marking_files.take_own()
        self.redrawer = Redrawer(issued)
        # Saved work counts when time runs out, whether or not a server is running then.
        for who, sitting in read_sittings(target).items():
            due = collection_time(sitting, self.ledger.about.get(who, ()), self.rules, self.extensions.get(who))
            if due and due <= now and (student := self.directory.find(who)):
                self.ledger.add(self.entry_of(student, sitting))
        self._earlier = {who: len(own) for who, own in self.ledger.about.items()}  # entries before this command

    def read_files(self) -> OwnFiles:
        rules = read_rules(self.folder)
        extensions = read_extensions(self.folder, self.directory, rules)
        return OwnFiles(rules, extensions, read_overrides(self.folder, self.issued, self.directory))

    def follow(self, files: OwnFiles) -> None:
        """Go by these files, and by what has been decided in the console."""
        self.files, self.decided = files, decide(self.issued, files, self.ledger.decisions)
        self.rules, self.extensions, self.overrides = files.rules, self.decided.extensions, self.decided.overrides

    def catch_up(self) -> set[str]:
        """For a server: take in the ledger's new rows. Returns whom they are about."""
        known, students = len(self.ledger.decisions), self.ledger.catch_up()
        self._earlier |= {who: len(self.ledger.about.get(who, ())) for who in students}
        if any(own.kind in (OVERRIDE, EXTENSION) for own in self.ledger.decisions[known:]):
            self.follow(self.files)
        return students

    def entry_of(self, student: Student, sitting: Sitting, handed_in: datetime | None = None) -> Entry:
        return entry_of(student.id, sitting, self.issued.labels_on(student.sheets[sitting.issue - 1]), handed_in)

    def _check_sheets(self) -> None:
        sheets = {student.id: len(student.sheets) for student in self.issued.manifest.students}
        for entry in self.ledger.standing():
            if entry.student and entry.sheets > sheets.get(entry.student, 0):
                cause = f"has work for a sheet of {entry.student} that the manifest lacks"
                raise InputError(cause, "Restore the newest manifest.json.", self.ledger.path)

    def judge(self, reasons: Reasons) -> Judge:
        return Judge(Grader(self.issued, self.overrides, reasons=reasons, markings=self.ledger.markings), self.rules)

    @cached_property
    def cases(self) -> list[Case]:
        """In roster order. Add any files to the ledger first."""
        return list(map(self.case, self.issued.manifest.students))

    def case(self, student: Student) -> Case:
        rows = [own for own in self.ledger.about.get(student.id, ()) if own.state == STANDS]
        entries = [
            replace(own, redrawn=self.redrawer.corrected(own.redrawn, student.id)) if own.redrawn else own
            for own in rows
            if own.student
        ]
        ruled = rulings(self.issued, self.ledger.decided.get(student.id, ()))
        if self.issued.manifest.versions:
            entries = on_their_versions(self.issued.manifest, student, entries)
        faults, scripts = [own for own in rows if own.concerns], self.ledger.scans.scripts(student.id)
        case = Case(student, entries, faults, self.extensions.get(student.id), {}, ruled, scripts)
        for part, override in self.overrides.get(student.id, {}).items():
            if part != ADJUST:
                case.overridden[part] = self._in_view_of(key_of(identity(student.id, part, override)), case)
        return case

    def _in_view_of(self, override: str, case: Case) -> list[Entry]:
        """The work that an override was made in view of. It is put on record when the row is first met."""
        if override not in self.ledger.overridden:
            seen = self.ledger.about.get(case.student.id, [])[: self._earlier.get(case.student.id, 0)]
            if not seen:  # the row was written before this command, so only the first work that it brings was in view
                first = [(own.file, own.time) for own in in_order(case.entries, self.rules.zone)[:1]]
                seen = [*case.faults, *(own for own in case.entries if (own.file, own.time) in first)]
            self.ledger.note(OVERRIDDEN, override, entries=tuple(own.key for own in seen))
        return [self.ledger.entries[own] for own in self.ledger.overridden[override]]

    def reviews(self, results: Sequence[Result] = ()) -> list[Review]:
        """Files that could not be marked, in the order that they came, and then the rest of the results' reviews.

        With no results, that leaves the work that belongs to nobody in the set.
        """
        known = {student.id for student in self.issued.manifest.students}
        raised = dict.fromkeys(review for result in results for review in result.reviews)
        faults = (fault_review(own, who) for own in self.ledger.standing() for who in own.concerns)
        strays = stray_pages(self.issued, self.ledger.scans)
        return [*{own: None for own in faults if own in raised or own.student not in known} | raised, *strays]

    def shared_inputs(self) -> str:
        """A digest of what bears on every student's grade."""
        manifest = self.issued.manifest
        whole_set = manifest.set, manifest.title, manifest.instructions, manifest.problems, manifest.credit
        return key_of(*whole_set, manifest.layouts, repr(self.rules), repr(self.overrides.get(EVERYONE)))

    @cached_property
    def own_inputs(self) -> list[str]:
        """For each student, a digest of what bears on their grade alone."""
        markings = defaultdict[str, list[tuple[str, str]]](list)
        for answer, marking in self.ledger.markings.items():
            markings[marking.student].append((answer, marking.version))
        return [
            key_of(
                case.student,
                [(own.key, own.batch, own.merged, own.vouched, own.day_first) for own in (*case.entries, *case.faults)],
                repr((case.extension, self.overrides.get(case.student.id), case.rulings)),
                {part: [own.key for own in seen] for part, seen in case.overridden.items()},
                markings.get(case.student.id),
                *[(own.crops, [page.key for page in own.rivals]) for own in case.scripts],
            )
            for case in self.cases
        ]

    def inputs(self) -> str:
        return key_of(self.shared_inputs(), self.own_inputs)


def graded_work(folder: Path, issued: IssuedSet, grades: AnyPath | None, mend: str = _NAME_THE_GRADES) -> ClassWork:
    """The work of a set that has been graded: in the folder that is named, the usual one, or the only one."""
    found = [Path(grades)] if grades else grade_folders(folder, issued.manifest.set)[0]
    if len(found) > 1 and found[0] != folder / GRADES:
        raise InputError(f"has been graded to several folders ({listed(map(str, found))})", mend, folder)
    if not found or not holds_grades(found[0]):
        raise InputError("has not been graded", mend, folder)
    return ClassWork(folder, issued, found[0])
