"""A few lettered versions, shared by a whole class."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from quizgen.errors import InputError, excerpt, listed
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Sheet, Student, secret, version_letter
from quizgen.store.seating import in_print_order
from quizgen.workers import Progress

from .sheets import deal_sheets

_HEADINGS = ("version", "exam version")


def deal_versions(issued: IssuedSet, count: int, progress: Progress) -> dict[str, int]:
    """Returns each problem that has fewer variants than that, with how many it has."""
    holders = [Student(f"version {letter}") for letter in ascii_uppercase[:count]]
    repeated = deal_sheets(issued, holders, progress)
    issued.manifest.versions = [replace(own.sheets[0], version=letter) for own, letter in zip(holders, ascii_uppercase)]
    return repeated


def _wanted(student: Student, letters: list[str]) -> str:
    """The letter that the roster gives, if any."""
    cell = next((cell for heading, cell in student.columns.items() if heading.lower() in _HEADINGS), "")
    if (letter := version_letter(cell)) and letter not in letters:
        cause = (
            f"the roster gives {student.id} the version '{excerpt(cell)}', and the set has only {listed(letters, 26)}"
        )
        raise InputError(cause, "Correct the row, or leave the cell blank for any version.")
    return letter


def share_versions(issued: IssuedSet, students: Sequence[Student]) -> None:
    """In turn along the seats, so that neighbours differ, unless the roster has a column of versions."""
    manifest = issued.manifest
    uses = Counter(own.sheets[0].version for own in manifest.students if own.sheets)
    for student in in_print_order(manifest, students):
        wanted = _wanted(student, [own.version for own in manifest.versions])
        version = min(manifest.versions, key=lambda own: (own.version != wanted, uses[own.version]))
        uses[version.version] += 1
        token = secret(manifest.seed, "sheet", manifest.set, student.id, 1)[:20]
        student.sheets = [Sheet(1, token, list(version.items), version.version)]
