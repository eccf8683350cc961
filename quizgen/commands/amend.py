"""Changing who has which sheet, without touching anybody else's."""

import os
from collections.abc import Iterable
from pathlib import Path

from quizgen import limits
from quizgen.authoring.catalog import as_list
from quizgen.errors import InputError, Place, count
from quizgen.files.keeping import Keeper
from quizgen.files.staging import Stage, staged
from quizgen.generator.sheets import deal_sheets
from quizgen.generator.versions import share_versions
from quizgen.intake.matching import Directory, name_key
from quizgen.intake.opening import Opening
from quizgen.intake.roster import Roster, folded
from quizgen.intake.submissions import read_submissions
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Manifest, Student
from quizgen.store.seating import number_seats
from quizgen.workers import Progress, silently

from .common import AnyPath, set_in_use
from .generate import Generated, checked_formats, summarise
from .rosters import chosen_roster
from .set_files import blank_responses, known_lists, write_lists, write_pages

_NO_ROSTER = Roster([], "", {}, [])


def add_students(
    folder: AnyPath,
    ids: str | Iterable[str] = (),
    *,
    roster: AnyPath | None = None,
    sheets: str | Iterable[str] = (),
    encoding: str = "",
    id_column: str = "",
    name_columns: str | Iterable[str] = (),
    email_column: str = "",
    platform: str = "",
    progress: Progress = silently,
) -> Generated:
    """Give sheets to late students. A roster may list the whole class: those who have a sheet keep it."""
    folder = Path(folder)
    listed = [Student(" ".join(str(name).split())) for name in as_list(ids)]
    for student in listed:
        if os.path.isfile(student.id):
            raise InputError("is a file, not a student's id", "Put --roster before it.", student.id)
    read = _NO_ROSTER
    if roster is not None:
        read = chosen_roster(roster, sheets, encoding, id_column, name_columns, email_column, platform)
        listed += [person.student() for person in read.people]
    if not listed or not all(is_usable_id(student.id) for student in listed):
        raise InputError("no usable student id is given", "List ids, or give --roster.")
    with set_in_use(folder) as issued:
        return _add(folder, issued, listed, read, progress)


def is_usable_id(text: str) -> bool:
    return 0 < len(text) <= limits.ID_LENGTH and text.isprintable()


def enrol(folder: Path, issued: IssuedSet, paths: Iterable[Path], opening: Opening) -> None:
    """A set of versions with no class takes in whoever a table gives an id and a version."""
    directory = Directory(issued.manifest.students)
    people = [
        Student(row.who[0])
        for path in (paths if issued.manifest.is_open else ())
        for row in read_submissions(path, Opening(opening.encoding, opening.sheets))
        if row.version and row.who and is_usable_id(row.who[0]) and not row.fault and not directory.owners(row)
    ]
    if people:
        _add(folder, issued, people, _NO_ROSTER, silently)


def add_people(folder: Path, people: list[Student]) -> Generated:
    """For students whom a platform has named."""
    with set_in_use(folder) as issued:
        return _add(folder, issued, people, _NO_ROSTER, silently)


def _add(folder: Path, issued: IssuedSet, listed: list[Student], roster: Roster, progress: Progress) -> Generated:
    before, known = list(issued.manifest.students), known_lists(issued, folder)
    late, notes = _newcomers(listed, before)
    if len(before) + len(late) > limits.STUDENTS:
        raise InputError(f"the set would have over {limits.STUDENTS:,} students", "Generate a second set.", folder)
    if updated := _update_details(listed, before):
        notes.append(f"Updated the details of {count(updated, 'student')}; issued sheets are unchanged.")
    notes += roster.notes
    if not _update_platform(issued.manifest, roster) and not late and not updated:
        return summarise(issued, folder, [], {}, notes)
    checked_formats(issued.manifest.formats)
    number_seats(issued.manifest, late)
    repeated: dict[str, int] = {}
    if issued.manifest.versions:
        share_versions(issued, late)
    else:
        repeated = deal_sheets(issued, late, progress, used=issued.items_by_problem())
    issued.manifest.students = [*before, *late]
    with staged(folder) as stage:
        keeper = Keeper(stage, folder, known)
        write_pages(keeper, issued, [(student, student.sheets[-1]) for student in late], progress)
        notes += _extend_responses(stage, issued, folder, before, late) if late and not issued.manifest.is_open else []
        notes += write_lists(keeper, issued)
    return summarise(issued, folder, late, repeated, notes)


def _newcomers(listed: list[Student], before: list[Student]) -> tuple[list[Student], list[str]]:
    known, directory = {folded(student.id) for student in before}, Directory(before)
    late, notes = [], []
    for student in listed:
        same = directory.find(student.id)
        # Another export of the same class may have other ids.
        if folded(student.id) not in known and (mailed := directory.find(student.email)) and _is_same(student, mailed):
            student.id = mailed.id
        # A roster that has been through a spreadsheet may have lost the zeros at the front of its ids.
        if same and folded(student.id) not in known and student.name in ("", same.name):
            notes.append(f"{student.id} is taken to be {same.id}, who has a sheet.")
        elif folded(student.id) not in known:
            known.add(folded(student.id))
            late.append(student)
    if len(late) < len(listed):
        notes.append(f"Passed over {count(len(listed) - len(late), 'student')} already in the set.")
    return late, notes


def _is_same(new: Student, old: Student) -> bool:
    """Of two who have one email."""
    return name_key(new.name) == name_key(old.name) or folded(new.email) in (folded(new.id), folded(old.id))


def _update_platform(manifest: Manifest, roster: Roster) -> bool:
    """Take the maxima of its grade columns, and the platform if the set had none. Returns whether anything changed."""
    before = manifest.platform, manifest.maxima
    manifest.platform = manifest.platform or roster.platform
    if roster.maxima and roster.platform == manifest.platform:
        manifest.maxima = roster.maxima
    return before != (manifest.platform, manifest.maxima)


def _update_details(listed: list[Student], before: list[Student]) -> int:
    """Take newer names, emails, platform ids and other columns from the roster. Returns how many students changed."""
    known, updated = {folded(student.id): student for student in before}, 0
    for new in listed:
        if old := known.get(folded(new.id)):
            details = (
                new.name or old.name,
                new.email or old.email,
                old.platform | new.platform,
                old.columns | new.columns,
            )
            updated += details != (old.name, old.email, old.platform, old.columns)
            old.name, old.email, old.platform, old.columns = details
    return updated


def _extend_responses(
    stage: Stage, issued: IssuedSet, folder: Path, before: list[Student], late: list[Student]
) -> list[str]:
    """Add rows to the blank response files. One that has been filled in is left alone, and gets a companion."""
    notes, batch = [], f"late-{len(before) + 1}"
    everyone, only_late = blank_responses(issued, [*before, *late]), blank_responses(issued, late)
    for suffix, blank in blank_responses(issued, before).items():
        path = folder / f"responses.{suffix}"
        if not path.exists() or path.read_bytes() == blank:
            stage.write(path.name, everyone[suffix])
        elif not (folder / f"responses-{batch}.{suffix}").exists():
            stage.write(f"responses-{batch}.{suffix}", only_late[suffix])
            notes.append(f"{path.name} has been edited, so the new rows are in responses-{batch}.{suffix}.")
    return notes


def reissue(folder: AnyPath, student: str) -> Generated:
    """Give one student new numbers for the same problems. The old sheet and its key stay on record."""
    folder = Path(folder)
    with set_in_use(folder) as issued:
        found = Directory(issued.manifest.students).require(student, Place(str(folder)))
        checked_formats(issued.manifest.formats)
        old, known = found.sheets[-1], known_lists(issued, folder)
        positions = {found.id: [item.problem for item in old.items]}
        repeated = deal_sheets(issued, [found], positions=positions, used=issued.items_by_problem())
        with staged(folder) as stage:
            keeper = Keeper(stage, folder, known)
            write_pages(keeper, issued, [(found, found.sheets[-1])], silently)
            notes = write_lists(keeper, issued)
    note = f"Issue {old.issue} stays on record, and answers to it can still be graded."
    return summarise(issued, folder, [found], repeated, [*notes, note])
