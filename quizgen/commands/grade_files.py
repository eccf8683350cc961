"""The tables and the report of a grades folder."""

from functools import partial
from typing import Any

from quizgen.analysis import report as statistics
from quizgen.analysis.groups import compare_groups
from quizgen.analysis.learning import Rule, learn_rules
from quizgen.analysis.lookalikes import Lookalike, find_lookalikes
from quizgen.analysis.roll import Roll
from quizgen.analysis.suggestions import SUGGESTIONS, suggestions_file
from quizgen.analysis.version_lookalikes import find_version_lookalikes
from quizgen.files.keeping import Keeper
from quizgen.files.spreadsheets import as_text, csv_bytes, csv_rows
from quizgen.files.workbook_writer import workbook_bytes
from quizgen.grader import gradebook
from quizgen.grader.marks import Result
from quizgen.grader.outcome import Standing
from quizgen.renderer.layouts import Layouts
from quizgen.store.issued import IssuedSet
from quizgen.store.record import Record, Review
from quizgen.workers import each

from .class_marks import page_name
from .class_work import ClassWork
from .mark_cache import Marked
from .uploads import upload_name


def write_report(
    keeper: Keeper, issued: IssuedSet, everyone: list[Result], reviews: list[Review], rules: list[Rule] | None
) -> tuple[statistics.Report, list[Lookalike]]:
    """Without `rules`, they are learned from the class."""
    results = gradebook.counted(everyone)
    tasks: list[Any] = [
        statistics.build_report,
        find_version_lookalikes if issued.manifest.versions else find_lookalikes,
    ]
    positions = range(len(issued.problems) if rules is None else 0)
    tasks += [partial(learn_rules, position=position) for position in positions]
    effort = len(results) * len(positions) // 5 + len(results) // 10
    report, lookalikes, *learned = each(lambda task: task(issued, results), tasks, effort)
    report = report._replace(rules=rules or [rule for own in learned for rule in own])
    keeper.write(SUGGESTIONS, suggestions_file(issued, report.rules), may_stay=True)
    page = Layouts(issued.manifest.layouts).render(
        "report.html",
        title=issued.manifest.title,
        report=report,
        groupings=compare_groups(everyone),
        lookalikes=lookalikes,
        roll=Roll([*issued.manifest.students, *issued.manifest.stand_ins]),
        missing=[result.student.id for result in results if not result.marks],
        reviews=len(reviews),
        enough=statistics.ENOUGH_TO_COMPARE,
        group=statistics.ENOUGH_IN_A_GROUP,
    )
    keeper.write("report.html", page)
    found = [(as_text(student), as_text(other), " ".join(parts)) for student, other, parts in lookalikes]
    keeper.write("lookalikes.csv", csv_bytes([Lookalike._fields, *found]))
    keeper.write("review.csv", csv_bytes(gradebook.review_rows(reviews, issued.manifest.students)))
    return report, lookalikes


def write_tables(
    keeper: Keeper, work: ClassWork, marked: list[Marked], standings: list[Standing], record: Record
) -> None:
    issued, results = work.issued, [standing.result for standing in standings]
    pages = [(own.student, page_name(own.student, own.sheet.issue, record)) for own in results]
    rows = [[*map(as_text, (own.id, own.name, own.email)), page] for own, page in pages if page in keeper.written]
    if rows or record.pages:
        keeper.write("feedback.csv", csv_bytes([["student", "name", "email", "feedback"], *rows]))
    else:
        keeper.remove("feedback.csv")
    marks = b"".join([csv_bytes([gradebook.MARK_COLUMNS]), *(own.lines for own in marked)])
    history = gradebook.submission_rows(work.ledger.entries.values(), standings, work.rules.zone)
    keeper.write("submissions.csv", csv_bytes(history))
    grades = csv_bytes(gradebook.gradebook_rows(standings, record.rows, list(issued.parts)))
    for name, content in (("marks", marks), ("gradebook", grades)):
        keeper.write(f"{name}.csv", content)
        workbook = partial(workbook_bytes, name, csv_rows(content), {*gradebook.NUMERIC, *issued.parts})
        keeper.write_from(f"{name}.xlsx", [content], workbook)


def written_before_the_record(work: ClassWork) -> dict[str, str]:
    """Format 1 kept a digest of the gradebook alone. Its other files may have been edited, so none is deleted."""
    if not (old := work.old_record) or work.record is not old:
        return {}
    pages = [page_name(own, sheet.issue, old) for own in work.issued.manifest.students for sheet in own.sheets]
    return dict.fromkeys([*pages, upload_name(old.platform)], "unknown") | {"gradebook.csv": old.gradebook[:32]}
