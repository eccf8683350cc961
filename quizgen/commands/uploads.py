"""What goes back to a platform: the grades, on its column's scale, and the feedback. Nothing provisional goes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from quizgen.boosting.exact import Q
from quizgen.errors import listed
from quizgen.files.archives import zip_bytes
from quizgen.files.keeping import Keeper
from quizgen.grader.gradebook import points_text
from quizgen.grader.marks import REVIEW, Result
from quizgen.platforms import PLATFORMS
from quizgen.platforms.model import OWN_ASSIGNMENT, Platform
from quizgen.reading.arithmetic import Unreadable, values
from quizgen.store.ledger import Entry
from quizgen.store.manifest import Manifest
from quizgen.store.record import Record

from .class_marks import page_name
from .class_work import ClassWork


class _Column(NamedTuple):
    heading: str  # empty for a new one with the set's title
    maximum: Q | None


def upload_name(platform: str) -> str:
    return f"upload-{platform}.csv"


def _column(platform: Platform, manifest: Manifest, record: Record) -> _Column:
    """The roster's column that has the name given, or else the set's title."""
    known = platform.maxima([record.column], []) if platform.maximum_in_heading else {}
    known = (manifest.maxima if platform.name == manifest.platform else {}) | known
    wanted = record.column or manifest.title
    titled = [own for own in known if platform.column_title(own).casefold() == wanted.casefold()]
    heading = titled[0] if len(titled) == 1 and wanted not in known else record.column
    written, maximum = record.out_of or known.get(heading or wanted, known.get(OWN_ASSIGNMENT, "")), None
    with suppress(Unreadable):
        maximum = min(values(written[:20]))  # platforms show decimals, so 10.000 is ten
    return _Column(heading, maximum if maximum and maximum > 0 else None)


def write_uploads(keeper: Keeper, work: ClassWork, results: list[Result], record: Record) -> list[str]:
    """Returns what the instructor must know and do."""
    notes: list[str] = []
    for name, platform in PLATFORMS.items():
        if name == record.platform:
            notes += _write_grades(keeper, platform, work.issued.manifest, results, record)
        elif upload_name(name) in keeper.written:
            keeper.remove(upload_name(name))  # it would hold stale grades
    uploads: dict[str, list[Entry]] = defaultdict(list)
    for entry in reversed(work.ledger.standing()):
        if entry.sender:
            uploads[entry.student].append(entry)
    for platform in PLATFORMS.values():
        notes += _write_feedback(keeper, platform, uploads, results, record)
    return notes


def _write_grades(
    keeper: Keeper, platform: Platform, manifest: Manifest, results: list[Result], record: Record
) -> Iterator[str]:
    """Students without a final score are left out, since a blank can erase a grade."""
    final = [(own.student, percent) for own in results if own.status != REVIEW and (percent := own.percent) is not None]
    column, name = _column(platform, manifest, record), upload_name(platform.name)
    out_of = column.maximum or max(own.out_of for own in results)  # sheets can differ in their points
    keeper.write(name, platform.upload_file(final, out_of, manifest.title, column.heading))
    if provisional := [own.student.id for own in results if own.status == REVIEW]:
        yield f"Left out of {name} until review.csv is settled: {listed(provisional)}."
    if over := [student.id for student, percent in final if percent > 100 and not platform.takes_extra_credit]:
        yield f"The platform refuses a grade over the maximum, so the upload gives the maximum to {listed(over)}."
    heading, most = column.heading or manifest.title, points_text(out_of)
    if column.maximum:
        yield f"{name} is scaled to {most}, the maximum of '{heading}'."
    else:
        yield (
            f"Required before you upload: set the maximum of '{heading}' to {most} on the platform, which does not "
            "rescale scores. Or grade again with --out-of and the maximum that it has."
        )
    yield f"To upload: {platform.advice_on_upload([student for student, _ in final])}"


def _write_feedback(
    keeper: Keeper, platform: Platform, uploads: dict[str, list[Entry]], results: list[Result], record: Record
) -> Iterator[str]:
    name, suffix = f"feedback-{platform.name}.zip", f".{record.feedback}"
    pages: dict[str, str] = {}
    left_out = []
    for result in results if platform.feedback_advice and (uploads or platform.name == record.platform) else ():
        if (page := page_name(result.student, result.sheet.issue, record)) in keeper.written:
            inside = platform.feedback_name(result.student, uploads.get(result.student.id, ()), f"feedback{suffix}")
            if inside and result.status != REVIEW:
                pages[inside] = page
            else:
                left_out.append(result.student.id)
    if not pages:
        if name in keeper.written:
            keeper.remove(name)
        return
    sources: Iterator[str | bytes] = chain(pages, map(keeper.read, pages.values()))
    keeper.write_from(name, sources, lambda: zip_bytes((inside, keeper.read(page)) for inside, page in pages.items()))
    yield f"To return the feedback, upload {name}. {platform.feedback_advice.format(suffix=suffix)}"
    if left_out:
        yield f"Not in {name}, being in review or having no upload to answer: {listed(left_out)}."
