"""The grades as tables, and what changed since the last grading."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from functools import lru_cache

from quizgen.boosting.exact import ZERO, Q
from quizgen.files.spreadsheets import as_text
from quizgen.steps.notation import decimal
from quizgen.store.ledger import STANDS, Entry
from quizgen.store.manifest import Student
from quizgen.store.own_columns import with_columns
from quizgen.store.record import Review

from .marks import PENDING, Mark, Result
from .outcome import EXCUSED, Outcome, Standing, time_text

Rows = Iterator[list[str]]
# Besides each part's, the columns that a workbook holds as numbers.
NUMERIC = ("score", "out_of", "percent", "points", "attempt", "attempts", "hours_late", "penalty", "adjustment")


@lru_cache(maxsize=65536)
def points_text(points: Q | None, places: int = 4) -> str:
    return "" if points is None else decimal(points, places)


def _points_cell(mark: Mark) -> str:
    return PENDING if mark.verdict == PENDING and mark.is_waiting else points_text(mark.points)


def summary_row(result: Result, labels: list[str]) -> list[str]:
    marks = result.marks
    return [
        points_text(result.score),
        result.status,
        *[_points_cell(marks[label]) if label in marks else "" for label in labels],
    ]


def counted(results: list[Result]) -> list[Result]:
    """Those that the class's statistics are about: all but the excused, and scores set with no work to mark."""
    return [own for own in results if own.status != EXCUSED and (own.marks or own.score is None)]


def gradebook_rows(standings: list[Standing], rows: dict[str, list[str]], labels: list[str]) -> Rows:
    def row(result: Result, outcome: Outcome) -> list[str]:
        student, (score, *rest) = result.student, rows[result.student.id]
        return [
            as_text(student.id),
            as_text(student.name),
            score,
            points_text(result.out_of),
            points_text(result.percent, 2),
            *rest,
            as_text(outcome.time),
            outcome.clock,
            str(outcome.attempt or ""),
            str(outcome.attempts),
            hours_text(outcome.seconds_late) if outcome.seconds_late else "",
            points_text(outcome.penalty) if outcome.credit != 1 else "",
            points_text(sum([own.points for own in outcome.adjustments], ZERO)) if outcome.adjustments else "",
        ]

    header = ["student", "name", "score", "out_of", "percent", "status", *labels]
    header += ["submitted", "clock", "attempt", "attempts", "hours_late", "penalty", "adjustment"]
    students = [result.student for result, _ in standings]
    return with_columns(header, zip((row(*standing) for standing in standings), students), students)


def hours_text(seconds: int) -> str:
    """Rounded up, so that work just past a step never seems to be within it."""
    return points_text(Q(-(-seconds // 36), 100))


def submission_rows(entries: Iterable[Entry], standings: list[Standing], zone: tzinfo | None) -> Rows:
    """Everything in the ledger, and what became of it."""
    fates = {key: fate for _, outcome in standings for key, fate in outcome.fates.items()}
    yield ["student", "attempt", "submitted", "clock", "sender", "file", "outcome"]
    for entry in sorted(entries, key=lambda own: own.about):
        unmarked = entry.state if entry.state != STANDS else entry.fault or "the same as another"
        attempt, fate = fates.get(entry.key, ("", unmarked))
        who, time = ", ".join(entry.about), time_text(entry, zone)
        yield [
            as_text(who),
            str(attempt),
            as_text(time),
            entry.clock,
            *map(as_text, (entry.sender, str(entry.place), fate)),
        ]


MARK_COLUMNS = ("student", "part", "answer", "read_as", "expected", "points", "out_of", "verdict", "mistake")


def mark_rows(result: Result) -> list[tuple[str, ...]]:
    student = as_text(result.student.id)
    return [
        (
            student,
            label,
            as_text(mark.answer),
            as_text(mark.read_as),
            as_text(mark.expected),
            "" if mark.verdict == PENDING and mark.is_waiting else points_text(mark.points),
            points_text(mark.out_of),
            mark.verdict,
            "; ".join(mark.mistakes),
        )
        for label, mark in result.marks.items()
    ]


def review_rows(reviews: list[Review], students: list[Student]) -> Rows:
    by_id = {student.id: student for student in students}
    rows = ((list(map(as_text, review)), by_id.get(review.student)) for review in reviews)
    return with_columns(list(Review._fields), rows, students)


def changes(before: dict[str, list[str]], after: dict[str, list[str]], labels: list[str]) -> list[str]:
    """A line for each student whose marks or status differ."""
    lines = []
    for student, new in after.items():
        old = before.get(student, ["", "missing", *[""] * len(labels)])
        if old != new:
            parts = [
                f"{label} {a or 'none'} -> {b or 'none'}" for label, a, b in zip(labels, old[2:], new[2:]) if a != b
            ]
            details = (parts if old[0] and new[0] else []) + ([f"{old[1]} -> {new[1]}"] if old[1] != new[1] else [])
            scores = f"{student}: {old[0] or 'no score'} -> {new[0] or 'no score'}"
            lines.append(f"{scores} ({', '.join(details)})" if details else scores)
    return lines
