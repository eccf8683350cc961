"""Grading a set."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from quizgen.analysis import report as statistics
from quizgen.analysis.lookalikes import Lookalike
from quizgen.authoring.catalog import as_list
from quizgen.errors import InputError, excerpt, listed
from quizgen.files.keeping import Keeper
from quizgen.files.staging import staged
from quizgen.grader import gradebook
from quizgen.grader.marks import Result
from quizgen.grader.outcome import EXCUSED, OLD_SHEET, OVER_LIMIT, TOO_LATE, Outcome, Standing
from quizgen.intake.admission import admit
from quizgen.intake.opening import Opening
from quizgen.platforms import PLATFORMS
from quizgen.store.desk import DESK
from quizgen.store.gradings import GRADES, read_gradings, remember
from quizgen.store.migration import read_old_record
from quizgen.store.record import GRADING, Record, Review, read_record
from quizgen.workers import Progress, silently

from .amend import enrol
from .class_marks import mark_class, open_cache
from .class_work import ClassWork
from .common import AnyPath, one_of, set_in_use
from .grade_files import write_report, write_tables, written_before_the_record
from .scan_files import SCANS, write_scan_files
from .uploads import upload_name, write_uploads


@dataclass
class Graded:
    """`changes` has a line for each student whose marks differ from the last grading, and is None at the first.
    `remarked` counts the students whose marks had to be worked out afresh."""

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
    outcomes: dict[str, Outcome]
    remarked: int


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
    out_of: float | str | None = None,
    sheets: str | Iterable[str] = (),
    encoding: str = "",
    progress: Progress = silently,
) -> Graded:
    """Add any submissions to the ledger, and grade all that it holds. Options left at None stay as they were."""
    folder, paths = Path(folder), [Path(path) for path in as_list(submissions)]
    opening = Opening(encoding, [str(sheet) for sheet in as_list(sheets)])
    with set_in_use(folder) as issued:
        enrol(folder, issued, paths, opening)
        work = ClassWork(folder, issued, Path(out) if out else folder / GRADES)
        is_begun = work.ledger.entries or work.ledger.scans.pages or (work.target / DESK).exists()
        if not paths and not work.record and not is_begun:
            mend = "Name the files or folder with the students' answers."
            raise InputError("nothing has been graded here yet", mend, work.target)
        last = last_options(work)
        record = msgspec.structs.replace(
            last,
            pages=feedback,
            feedback=one_of(feedback_format, ("html", "md"), "--format") if feedback_format else last.feedback,
            solutions=last.solutions if solutions is None else solutions,
            platform=one_of(platform, PLATFORMS, "--platform") if platform else last.platform,
            column=last.column if column is None else column,
        )
        if out_of is not None:
            record.out_of = _maximum(str(out_of))
        elif (record.platform, record.column) != (last.platform, last.column):
            record.out_of = ""  # it was another column's
        if out_of is not None and not record.platform:
            raise InputError("--out-of scales a platform's upload, and there would be none", "Add --platform.")
        paths = work.marking_files.take(paths, encoding)
        notes = admit(work.ledger, work.registrar, folder, paths, merge, replace, opening) if paths else []
        # Withholding is put on record before anything is written, and a release only afterwards.
        remember(folder, work.target, solutions is False or read_gradings(folder).withheld)
        graded = write_grades(work, record, progress, adding=bool(paths))
        if solutions:
            remember(folder, work.target, withheld=False)
    graded.notes[:0] = notes
    return graded


def _maximum(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,9}(?:[.,][0-9]{1,2})?", text) or not text.strip("0.,"):
        raise InputError(f"--out-of cannot be '{excerpt(text)}'", "Give the column's maximum, such as 100.")
    return text


def last_options(work: ClassWork) -> Record:
    """Solutions that are being withheld stay so, whichever folder the grades go to."""
    manifest, usual = work.issued.manifest, work.folder / GRADES
    form = "md" if "md" in manifest.formats and "html" not in manifest.formats else "html"
    last = work.record or Record(1, manifest.set, feedback=form, platform=manifest.platform)
    main = None if work.record else read_record(usual) or read_old_record(usual, manifest.set)
    solutions = last.solutions and (not main or main.solutions) and not read_gradings(work.folder).withheld
    return Record(1, manifest.set, {}, last.feedback, solutions, last.platform, last.column, last.pages, last.out_of)


def write_grades(work: ClassWork, record: Record, progress: Progress, adding: bool = False) -> Graded:
    """Write the grades folder, and save the ledger with it: all or nothing."""
    issued, target, students = work.issued, work.target, work.issued.manifest.students
    with staged(target, last_step=work.ledger.save) as stage:
        keeper = Keeper(stage, target, written_before_the_record(work))
        cache = open_cache(work, record)
        remarked = mark_class(work, keeper, record, cache, progress)
        marked, rules = [cache.marked[student.id] for student in students], cache.usable_rules(exact=not adding)
        standings = [own.standing(student) for student, own in zip(students, marked)]
        results = [standing.result for standing in standings]
        record.rows, record.inputs = {student.id: own.row for student, own in zip(students, marked)}, work.inputs()
        reviews = work.reviews(results)
        report, lookalikes = write_report(keeper, issued, results, reviews, rules)
        if rules is None:
            cache.learn(list(report.rules))
        cache.save(stage)
        write_tables(keeper, work, marked, standings, record)
        write_scan_files(keeper, issued, work.ledger, work.cases)
        to_do = write_uploads(keeper, work, results, record)
        to_mark = list(work.marking_files.write(keeper, standings))
        notes = [*keeper.finish(), *_notes(work, standings), *to_mark, *to_do]
        stage.write(GRADING, msgspec.json.encode(record))
    changes = gradebook.changes(work.record.rows, record.rows, list(issued.parts)) if work.record else None
    upload = target / upload_name(record.platform) if record.platform else None
    outcomes = {result.student.id: outcome for result, outcome in standings}
    return Graded(
        target,
        results,
        reviews,
        report,
        lookalikes,
        changes,
        notes,
        record.pages,
        record.solutions,
        upload,
        outcomes,
        remarked,
    )


def _notes(work: ClassWork, standings: list[Standing]) -> Iterator[str]:
    def say(sentence: str, chosen: Iterable[Standing]) -> list[str]:
        ids = [standing.result.student.id for standing in chosen]
        return [sentence.format(who=listed(ids))] if ids else []

    yield from map(str, work.decided.disagreements)
    if (usual := work.folder / GRADES).resolve() != work.target.resolve() and (usual / DESK).exists():
        yield f"This set has been served, and that work is in {usual}, not here. Grade without --out to include it."
    elif usual.resolve() != work.target.resolve() and (usual / SCANS).exists():
        yield f"This set has scanned work, which is in {usual}, not here. Grade without --out to include it."
    if work.rules.late is not None and not work.rules.due:
        yield "rules.yaml says what late work earns, but not when the work is due."
    yield from say("Late, with a penalty: {who}.", (own for own in standings if own.outcome.credit < 1))
    yield from say(
        "No time shows when this work was handed in, so it counts as on time: {who}.",
        (own for own in standings if work.rules.due and own.outcome.attempt and not own.outcome.time),
    )
    yield from say(
        "Work that is too late, over the limit of attempts or for a replaced sheet is kept, and does not count: "
        "{who}. submissions.csv lists it.",
        (
            own
            for own in standings
            if own.outcome.attempts > 1 and own.outcome.has_fate(OVER_LIMIT, OLD_SHEET, TOO_LATE)
        ),
    )
    yield from say(
        "A later submission leaves blank what an earlier one answered: {who}. To keep the earlier answers, pass the "
        "later file again with --merge.",
        (own for own in standings if own.outcome.blanked),
    )
    yield from say(
        "Excused, and so in no mean and no upload: {who}.", (own for own in standings if own.result.status == EXCUSED)
    )
    yield from say(
        "Check that overrides.csv is meant for the reissued sheet of {who}.",
        (own for own in standings if len(own.result.student.sheets) > 1 and own.result.student.id in work.overrides),
    )
