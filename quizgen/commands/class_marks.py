"""Marking a whole class, but only those students whose marks could have changed."""

import os

from quizgen.files.keeping import Keeper, digest
from quizgen.files.spreadsheets import csv_lines
from quizgen.files.staging import Stage
from quizgen.grader import gradebook
from quizgen.grader.marks import Reasons
from quizgen.grader.outcome import Standing
from quizgen.store.ledger import key_of
from quizgen.store.ledger_file import LedgerFile
from quizgen.store.manifest import Student
from quizgen.store.record import Record
from quizgen.workers import Progress, each, silently

from .class_work import ClassWork
from .mark_cache import MarkCache, Marked
from .one_sheet import OpenSet

FEEDBACK = "feedback"


def page_name(student: Student, issue: int, record: Record) -> str:
    return f"{FEEDBACK}/{student.stem(student.sheets[issue - 1])}.{record.feedback}"


def open_cache(work: ClassWork, record: Record | None) -> MarkCache:
    return MarkCache(work.target, key_of(work.shared_inputs(), record and (record.feedback, record.solutions)))


def current_standings(work: ClassWork, progress: Progress = silently) -> list[Standing]:
    """Everyone's grade as it is now, whatever the files last said. Nothing is written."""
    cache = open_cache(work, work.record)
    stale = [at for at, own in enumerate(work.own_inputs) if not cache.is_current(work.cases[at].student, own)]
    cache.add(_mark(work, stale, None, progress))
    return [cache.marked[case.student.id].standing(case.student) for case in work.cases]


def mark_class(work: ClassWork, keeper: Keeper, record: Record, cache: MarkCache, progress: Progress) -> int:
    """Bring the cache up to date, and stage the feedback. Returns how many students were marked afresh."""
    marked, students, folder = cache.marked, work.issued.manifest.students, work.target / FEEDBACK
    there = {f"{FEEDBACK}/{name}" for name in os.listdir(folder)} if folder.exists() else set()
    if not folder.exists():
        keeper.stage.replace_folder(FEEDBACK)

    def has_page(student: Student) -> bool:
        name = page_name(student, marked[student.id].issue, record)
        return name in there and keeper.written.get(name) == marked[student.id].page

    def is_done(student: Student, inputs: str) -> bool:
        if not cache.is_current(student, inputs):
            return False
        return not record.pages or has_page(student) or not marked[student.id].standing(student).has_feedback

    stale = [at for at, student in enumerate(students) if not is_done(student, work.own_inputs[at])]
    cache.add(_mark(work, stale, (keeper.stage, record) if record.pages else None, progress))
    pages: set[str] = set()
    for at in stale:
        if (own := marked[students[at].id]).page:
            pages.add(name := page_name(students[at], own.issue, record))
            keeper.claim(name, own.page, may_stay=True)
    pages |= {page_name(own, marked[own.id].issue, record) for own in students if has_page(own)}
    for name in [name for name in keeper.written if name.startswith(f"{FEEDBACK}/") and name not in pages]:
        keeper.remove(name)
    return len(stale)


def _mark(
    work: ClassWork, positions: list[int], pages: tuple[Stage, Record] | None, progress: Progress
) -> dict[str, Marked]:
    issued, jobs = work.issued, [(work.cases[at], work.own_inputs[at]) for at in positions]
    judge = work.judge(Reasons.NONE if not pages else Reasons.FULL if pages[1].solutions else Reasons.WITHHOLDING)
    opened, labels = OpenSet(issued), list(issued.parts)
    images = LedgerFile(work.ledger.path, issued.manifest.set)

    def mark(at: int) -> Marked:
        (case, inputs), page = jobs[at], ""
        result, outcome = standing = judge.standing(case)
        if pages and standing.has_feedback:
            stage, record = pages
            content = opened.feedback_on(standing, record.feedback, record.solutions, images)
            stage.write(page_name(case.student, result.sheet.issue, record), content)
            page = digest(content)
        row, lines = gradebook.summary_row(result, labels), csv_lines(gradebook.mark_rows(result))
        redrawn = None if result.sheet is case.student.sheets[result.sheet.issue - 1] else result.sheet
        return Marked(inputs, result.sheet.issue, result[2:], outcome, row, lines, page, redrawn)

    effort = sum(len(case.entries) for case, _ in jobs) * len(issued.problems) // (1 if pages else 5)
    return {
        case.student.id: own for (case, _), own in zip(jobs, each(mark, range(len(jobs)), effort, progress, "Grading"))
    }
