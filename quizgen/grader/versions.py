"""Marking against the version that was answered, and noticing when that seems to be another."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from quizgen.store.ledger import Entry, Redrawn
from quizgen.store.manifest import Manifest, Sheet, Student
from quizgen.store.record import Review

from .grading import Grader
from .marks import RIGHT


def _letter(entry: Entry, student: Student) -> str:
    """Work that names no version is for the student's own. A reissued sheet has none."""
    return entry.version or student.sheets[(entry.issue or entry.sheets) - 1].version


def on_their_versions(manifest: Manifest, student: Student, entries: list[Entry]) -> list[Entry]:
    """Another version than the student's own stands in for their numbers, as a redrawn sheet does."""
    first = [own for own in sorted(entries, key=lambda own: own.batch) if not own.redrawn]
    letters = [letter for letter in dict.fromkeys(_letter(own, student) for own in first) if letter]
    if letters in ([], [student.sheets[0].version]):
        return entries
    items = {own.version: own.items for own in manifest.versions}
    # Numbered so that the version which came last counts, and that none is taken for a sitting's.
    numbers = {own: Redrawn(at - len(letters), items[own], len(manifest.corrections)) for at, own in enumerate(letters)}
    return [replace(own, redrawn=own.redrawn or numbers.get(_letter(own, student))) for own in entries]


def version_reviews(
    grader: Grader, student: Student, entries: Sequence[Entry], sheet: Sheet, answers: dict[str, str]
) -> Iterator[Review]:
    """A wrong letter, or another version's booklet, would cost nearly every mark."""

    def right_on(own: Sheet) -> int:
        return sum(mark.verdict == RIGHT for mark in grader.marks(own, answers).values())

    if len(letters := sorted({_letter(own, student) for own in entries} - {""})) > 1:
        yield Review(student.id, "", f"there is work for versions {' and '.join(letters)}; the later is marked for now")
    elif letters and sheet.version and 2 * (right := right_on(sheet)) < len(answers):
        most, letter = max((right_on(own), own.version) for own in grader.issued.manifest.versions)
        if most >= max(2 * right, right + min(3, len(answers))):
            reason = (
                f"the answers are marked as version {letters[0]}, with {right} right, but {most} fit version {letter}"
            )
            yield Review(student.id, "", reason)
