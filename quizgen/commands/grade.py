"""Grading a set."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from quizgen.analysis import report as statistics
from quizgen.analysis.lookalikes import Lookalike, find_lookalikes
from quizgen.errors import InputError, count, excerpt
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.files.staging import Stage, recover, staged
from quizgen.files.submissions import read_submissions
from quizgen.grader import gradebook
from quizgen.grader.collation import Collation, collate
from quizgen.grader.gradebook import RECORD, Record
from quizgen.grader.grading import Grader
from quizgen.grader.marks import Result, Review
from quizgen.grader.overrides import read_overrides
from quizgen.grader.uploads import PLATFORMS, upload_file
from quizgen.manifest.issued import IssuedSet
from quizgen.manifest.model import Student
from quizgen.problems.catalog import as_list
from quizgen.renderer.layouts import Layouts
from quizgen.workers import Progress, each, silently

from .common import AnyPath, one_of, open_set
from .feedback import feedback_page

_CONTENTS = ("gradebook.csv", "marks.csv", "review.csv", "lookalikes.csv", "feedback", "feedback.csv", "report.html")


@dataclass
class Graded:
    """`changes` has a line for each student whose marks differ from the last grading, and is None at the first."""

    folder: Path
    results: list[Result]
    reviews: list[Review]
    report: statistics.Report
    lookalikes: list[Lookalike]
    changes: list[str] | None
    notes: list[str]
    feedback: bool
    solutions: bool
    upload: Path | None


def grade(
    folder: AnyPath,
    submissions: AnyPath | Iterable[AnyPath] = (),
    out: AnyPath | None = None,
    *,
    feedback: bool = True,
    feedback_format: str | None = None,
    solutions: bool | None = None,
    merge: bool = False,
    replace: bool = False,
    platform: str | None = None,
    column: str | None = None,
    progress: Progress = silently,
) -> Graded:
    """Mark submissions, or with none given, mark again those last graded. Options left at None stay as they were."""
    folder = Path(folder)
    issued = open_set(folder)
    target = Path(out) if out else folder / "grades"
    earlier = open_record(folder, target, issued)
    collation = _work_to_grade(issued, [Path(path) for path in as_list(submissions)], earlier, target, merge, replace)
    manifest = issued.manifest
    usual = "md" if "md" in manifest.formats and "html" not in manifest.formats else "html"
    last = earlier or Record(1, manifest.set, {}, [], {}, "", usual, True, manifest.platform)
    record = msgspec.structs.replace(
        last,
        work=collation.work,
        reviews=collation.reviews,
        feedback=one_of(feedback_format, ("html", "md"), "--format") if feedback_format else last.feedback,
        solutions=last.solutions if solutions is None else solutions,
        platform=one_of(platform, PLATFORMS, "--platform") if platform else last.platform,
        column=last.column if column is None else column,
    )
    grader = Grader(issued, read_overrides(folder, issued), collation.reviews, explain=feedback)
    notes = list(collation.notes)
    with staged(target) as stage:
        results = _mark_class(stage, grader, record, progress)
        reviews = [*collation.reviews, *(review for result in results for review in result.reviews)]
        report, lookalikes = _write_report(stage, issued, results, reviews)
        notes += _keep_edits(stage, target, earlier) if earlier else []
        if earlier and earlier.platform not in ("", record.platform):
            stage.remove(f"upload-{earlier.platform}.csv")  # it would hold stale grades
        _write_tables(stage, issued, results, record, feedback)
    changes = gradebook.changes(earlier.rows, record.rows, list(issued.parts)) if earlier else None
    upload = target / f"upload-{record.platform}.csv" if record.platform else None
    notes += [f"To upload: {PLATFORMS[record.platform]}"] if upload else []
    return Graded(target, results, reviews, report, lookalikes, changes, notes, feedback, record.solutions, upload)


def open_record(folder: Path, target: Path, issued: IssuedSet) -> Record | None:
    """The last grading in a folder, having made sure that grades can safely go there."""
    if target.resolve().is_relative_to((folder / "worksheets").resolve()):
        raise InputError("is where students' worksheets are, and grades hold keys", "Choose another --out.", target)
    recover(target)
    record = gradebook.read_record(target, issued)
    for name in () if record else _CONTENTS:
        if (target / name).exists():
            raise InputError(
                f"holds {name} but no {RECORD}, so grading could lose work",
                "Move it aside, or choose another --out.",
                target,
            )
    return record


def _work_to_grade(
    issued: IssuedSet, paths: list[Path], earlier: Record | None, target: Path, merge: bool, replace: bool
) -> Collation:
    if merge and replace:
        raise InputError("both --merge and --replace are given", "Choose one.")
    if not paths:
        if not earlier:
            raise InputError(
                "nothing has been graded here yet", "Name the files or folder with the students' answers.", target
            )
        return Collation(earlier.work, earlier.reviews)
    collation = collate(issued, read_submissions(paths), earlier.work if earlier and merge else None)
    if earlier and merge:
        resent = collation.sent.keys() | {review.student for review in collation.reviews}
        collation.reviews[:0] = [review for review in earlier.reviews if review.student not in resent]
    elif earlier and not replace and (dropped := gradebook.dropped_work(earlier, collation)):
        raise InputError(
            f"holds work by {count(len(dropped), 'student')} that these files would drop "
            f"({excerpt(', '.join(dropped))})",
            "Pass the earlier files too, or use --merge to add these to what is graded, or --replace to drop it.",
            target / "gradebook.csv",
        )
    return collation


def _mark_class(stage: Stage, grader: Grader, record: Record, progress: Progress) -> list[Result]:
    """Mark everyone, write marks.csv and any feedback, and put each student's row in the record."""
    issued, students = grader.issued, grader.issued.manifest.students
    layouts, labels = Layouts(issued.manifest.layouts), list(issued.parts)
    stage.replace_folder("feedback")

    def mark(student: Student) -> tuple[int, tuple[Any, ...], list[str], bytes]:
        result = grader.grade(student, record.work.get(student.id))
        if grader.explain and result.marks:
            page = feedback_page(issued, layouts, result, record.feedback, record.solutions)
            stage.write(f"feedback/{student.stem(result.sheet)}.{record.feedback}", page)
        # A worker need not send back the student and the sheet, which are large and already known.
        return (
            result.sheet.issue,
            result[2:],
            gradebook.summary_row(result, labels),
            csv_bytes(gradebook.mark_rows(result), start=False),
        )

    effort = len(record.work) * len(issued.problems) // (1 if grader.explain else 5)
    issues, outcomes, rows, lines = zip(*each(mark, students, effort, progress, "Grading"))
    stage.write("marks.csv", b"".join([csv_bytes([gradebook.MARK_COLUMNS]), *lines]))
    record.rows = {student.id: row for student, row in zip(students, rows)}
    return [
        Result(student, student.sheets[issue - 1], *rest) for student, issue, rest in zip(students, issues, outcomes)
    ]


def _write_report(
    stage: Stage, issued: IssuedSet, results: list[Result], reviews: list[Review]
) -> tuple[statistics.Report, list[Lookalike]]:
    tasks: list[Any] = [statistics.build_report, find_lookalikes]
    report, lookalikes = each(lambda task: task(issued, results), tasks, len(results) // 10)
    page = Layouts(issued.manifest.layouts).render(
        "report.html",
        title=issued.manifest.title,
        report=report,
        lookalikes=lookalikes,
        reviews=len(reviews),
        enough=statistics.ENOUGH_TO_COMPARE,
        group=statistics.ENOUGH_IN_A_GROUP,
    )
    stage.write("report.html", page)
    found = [(as_text(student), as_text(other), " ".join(parts)) for student, other, parts in lookalikes]
    stage.write("lookalikes.csv", csv_bytes([Lookalike._fields, *found]))
    stage.write("review.csv", csv_bytes(gradebook.review_rows(reviews)))
    return report, lookalikes


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _keep_edits(stage: Stage, target: Path, earlier: Record) -> list[str]:
    """A gradebook that somebody has edited is set aside, not written over."""
    path = target / "gradebook.csv"
    if not path.is_file() or (digest := _digest(content := path.read_bytes())) == earlier.gradebook:
        return []
    stage.write(name := f"gradebook-edited-{digest[:8]}.csv", content)
    return [
        f"gradebook.csv had been edited, so that copy is kept as {name}. Marks set in overrides.csv survive a regrade."
    ]


def _write_tables(stage: Stage, issued: IssuedSet, results: list[Result], record: Record, feedback: bool) -> None:
    if feedback:
        pages = [
            (result.student, f"feedback/{result.student.stem(result.sheet)}.{record.feedback}")
            for result in results
            if result.marks
        ]
        rows = [[*map(as_text, (student.id, student.name, student.email)), page] for student, page in pages]
        stage.write("feedback.csv", csv_bytes([["student", "name", "email", "feedback"], *rows]))
    else:
        stage.remove("feedback.csv")
    if record.platform:
        stage.write(
            f"upload-{record.platform}.csv", upload_file(record.platform, results, issued.manifest.title, record.column)
        )
    book = csv_bytes(gradebook.gradebook_rows(results, record.rows, list(issued.parts)))
    record.gradebook = _digest(book)
    stage.write("gradebook.csv", book)
    stage.write(RECORD, msgspec.json.encode(record))
