"""grades/scans.csv and grades/pages.csv: every box that was read, and what became of every page."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quizgen.files.keeping import Keeper
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.grader.scanned import checked, missing_pages
from quizgen.grader.standing import Case
from quizgen.store.forms import TICKS, WORDS
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import Ledger
from quizgen.store.markings import marking_id
from quizgen.store.record import Review
from quizgen.store.scans import ASIDE, DOUBLED, MISSING, PLACED, UNREADABLE, Crop, ScannedPage, Scans

SCANS, PAGES = "scans.csv", "pages.csv"
ACCEPTED, CHECK = "accepted", "check"
UNNAMED = "unnamed"
UNUSED = "nothing is written on the answer sheet"


class PageRow(NamedTuple):
    """`file` and `page` are empty for a page that is missing."""

    file: str
    page: int | None
    student: str
    sheet_page: int | None
    status: str
    detail: str


class BoxRow(NamedTuple):
    student: str
    part: str
    component: str
    read: str
    status: str


def page_row(scans: Scans, page: ScannedPage) -> PageRow:
    status, detail, student = page.fault or UNNAMED, page.detail, scans.owner(page)
    if scans.is_aside(page):
        status = ASIDE
    elif student:
        script = next(
            own for own in scans.scripts(student) if (own.issue, own.version) == (page.issue, scans.version(page))
        )
        first, status = next(own for own in script.pages if own.page == page.page), PLACED
        if not any(crop.text or crop.doubt for crop in script.crops):
            detail = UNUSED
        if first is not page:
            status = DOUBLED
            detail = f"it {'differs from' if page in script.rivals else 'repeats'} {first.place}, which counts"
    elif not page.fault:
        detail = "a person has yet to confirm its id"
    return PageRow(page.file, page.number or None, student, page.page or None, status, detail)


def missing_rows(issued: IssuedSet, scans: Scans) -> Iterator[PageRow]:
    for student in issued.manifest.students:
        scripts, sheet = scans.scripts(student.id), student.sheets[-1]
        for number in (number for script in scripts for number in missing_pages(issued, script)):
            yield PageRow("", None, student.id, number, MISSING, "the rest of the answer sheet has been scanned")
        for at in range(0 if scripts else len(issued.manifest.forms.get(sheet.form, [None]))):
            yield PageRow("", None, student.id, at + 1 if sheet.form else None, MISSING, "nothing has been scanned")


def stray_pages(issued: IssuedSet, scans: Scans) -> list[Review]:
    """Pages that may hold work which counts for nobody yet."""
    reviews = [Review("", "", f"{own.place}: its id is to be confirmed in the console") for own in scans.nameless()]
    unread = [own for own in scans.pages.values() if own.fault == UNREADABLE and not scans.is_aside(own)]
    if unread and (issued.manifest.is_open or any(missing_rows(issued, scans))):
        mend = "scan it again if it is an answer sheet, and set this one aside in the console"
        reviews += [Review("", "", f"{own.place}: {own.detail}; {mend}") for own in unread]
    return reviews


def _rows_of(issued: IssuedSet, scans: Scans, student: str, crop: Crop) -> Iterator[BoxRow]:
    """A row for each tick box, as in boxes.csv. It reads as its own name if it is ticked."""
    status = CHECK if crop.doubt else ACCEPTED
    if crop.kind != TICKS:
        yield BoxRow(student, crop.part, str(crop.component), crop.text, status)
        return
    for name in option_names(issued, scans, crop):
        yield BoxRow(student, crop.part, name, name if f", {name}, " in f", {crop.text}, " else "", status)


def option_names(issued: IssuedSet, scans: Scans, crop: Crop) -> list[str]:
    page = scans.page_of(crop.id)
    fields = issued.manifest.forms[page.form][page.page - 1].fields
    return [box.name for field in fields if field.part == crop.part for box in field.boxes]


def box_rows(issued: IssuedSet, ledger: Ledger, cases: Sequence[Case]) -> list[BoxRow]:
    def is_marked(student: str, crop: Crop) -> bool:
        """Marking words is what confirms them."""
        issue = scans.page_of(crop.id).issue
        marking = crop.kind == WORDS and ledger.markings.get(marking_id(student, crop.part, issue, crop.text))
        return bool(marking and marking.met is not None)

    scans = ledger.scans
    found = [(case.student.id, case.crops_of(issued, script)) for case in cases for script in case.scripts]
    items = {own.version: own.items for own in issued.manifest.versions}
    found += [("", checked(issued, items[scans.version(page)], scans.crops(page))) for page in scans.nameless()]
    return [
        row
        for student, parts in found
        for crops in parts.values()
        for crop in crops
        for row in _rows_of(issued, scans, student, crop._replace(doubt="") if is_marked(student, crop) else crop)
    ]


def _cell(content: object) -> str:
    """A number stays as it was read, since a spreadsheet can make nothing worse of -5/2 than its value."""
    text = str(content or "")
    return text if re.fullmatch(r"-[0-9./]+", text) else as_text(text)


def write_scan_files(
    keeper: Keeper, issued: IssuedSet, ledger: Ledger, cases: Sequence[Case]
) -> tuple[list[PageRow], list[BoxRow]]:
    if not (scans := ledger.scans).pages:
        return [], []
    pages = [*(page_row(scans, page) for page in scans.pages.values()), *missing_rows(issued, scans)]
    boxes = box_rows(issued, ledger, cases)
    for name, header, rows in ((PAGES, PageRow._fields, pages), (SCANS, BoxRow._fields, boxes)):
        keeper.write(name, csv_bytes([header, *([_cell(cell) for cell in row] for row in rows)]))
    return pages, boxes
