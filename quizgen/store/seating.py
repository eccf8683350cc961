"""Who sits where in an exam, and the order in which a class is printed."""

from collections.abc import Sequence
from typing import Any

from quizgen.files.text import natural_order

from .manifest import EXAM, Manifest, Student


def _column(student: Student, name: str) -> str:
    return next((cell for heading, cell in student.columns.items() if heading.lower().split()[:1] == [name]), "")


def seat_of(student: Student) -> str:
    """The roster's room and seat. Where it gives no seats, they were numbered when the exam was set."""
    return " ".join(filter(None, (_column(student, "room"), _column(student, "seat") or str(student.seat or ""))))


def in_print_order(manifest: Manifest, students: Sequence[Student]) -> list[Student]:
    def key(student: Student) -> list[Any]:
        cells = {"student": student.id, "name": student.name, **student.columns}
        chosen = [cells.get(heading, "") for heading in manifest.print_order]
        if EXAM in manifest.formats:
            chosen = [str(student.seat)] if student.seat else [*chosen, seat_of(student)]
        return list(map(natural_order, chosen))

    return sorted(students, key=key)


def number_seats(manifest: Manifest, newcomers: Sequence[Student]) -> None:
    """Late students take the next numbers, so that no printed seat changes."""
    if EXAM in manifest.formats and not any(_column(own, "seat") for own in (*manifest.students, *newcomers)):
        taken = max((own.seat for own in manifest.students), default=0)
        for number, student in enumerate(in_print_order(manifest, newcomers), taken + 1):
            student.seat = number
