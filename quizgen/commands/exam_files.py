"""DIR/exam: the booklets, the answer sheets and where their boxes are, the marking key and the seating list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quizgen import limits
from quizgen.errors import InputError
from quizgen.files.keeping import Keeper, digest
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.renderer import pdf
from quizgen.renderer.answer_sheets import lay_out
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.pages import sheet_view
from quizgen.store import forms
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import EXAM, Manifest, Sheet, Student
from quizgen.store.seating import in_print_order, seat_of
from quizgen.workers import Progress, each

BOOKLET, ANSWER_SHEET = "booklet", "answer-sheet"
_EFFORT = 20  # typesetting a problem, against writing it as HTML
_FEWEST_ID_CELLS, _MOST_ID_CELLS = 12, 24
_BY_RUBRIC = "by its rubric"


class Copy(NamedTuple):
    """A sheet to print, with its student or else its version's stand-in."""

    holder: Student
    sheet: Sheet


def _versions(manifest: Manifest) -> dict[str, Copy]:
    return {own.sheets[0].version: Copy(own, own.sheets[0]) for own in manifest.stand_ins}


def single_name(manifest: Manifest, student: Student, kind: str, sheet: Sheet | None = None) -> str:
    """The file with just this student's booklet or answer sheet, which may be their version's."""
    sheet = sheet or student.sheets[-1]
    if sheet.version and (kind == BOOKLET or manifest.unnamed):
        return f"{EXAM}/singles/version-{sheet.version}-{kind}.pdf"
    return f"{EXAM}/singles/{student.stem(sheet)}-{kind}.pdf"


def _id_cells(manifest: Manifest, sheet: Sheet) -> int:
    if not (manifest.numbered or (manifest.unnamed and sheet.version)):
        return 0
    return min(_MOST_ID_CELLS, max([_FEWEST_ID_CELLS, *(len(own.id) for own in manifest.students)]))


def _typeset(issued: IssuedSet, copy: Copy, kinds: Sequence[str]) -> tuple[dict[str, bytes], forms.Form]:
    manifest, (holder, sheet), layouts = issued.manifest, copy, Layouts(issued.manifest.layouts)
    heading, questions = sheet_view(manifest, holder, sheet, list(map(issued.variant, sheet.items)))
    form, files = lay_out(questions, manifest.paper, _id_cells(manifest, sheet)), {}
    own = manifest.set, forms.sheet_code(sheet.token), forms.form_id(form)
    for kind in kinds:
        files[single_name(manifest, holder, kind, sheet)] = pdf.typeset(
            layouts,
            manifest.paper,
            f"exam/{kind}.typ",
            heading=heading,
            questions=questions,
            version=sheet.version,
            seat=seat_of(holder),
            is_named=sheet not in manifest.versions,
            form=form,
            marks=list(zip(forms.mark_boxes(manifest.paper), forms.MARKS)),
            code_box=forms.code_box(manifest.paper),
            codes=[pdf.qr_code(str(forms.PageCode(*own, at + 1))) for at in range(len(form)) if kind == ANSWER_SHEET],
            label_height=forms.LABEL_HEIGHT,
        )
    return files, form


def write_exam(keeper: Keeper, issued: IssuedSet, sheets: Sequence[tuple[Student, Sheet]], progress: Progress) -> None:
    """Print some sheets, and bind the class again. The manifest gains their forms, so write it afterwards."""
    manifest, stage = issued.manifest, keeper.stage
    if not manifest.is_open and len(manifest.students) > limits.EXAM_STUDENTS:
        raise InputError(f"an exam can be printed for at most {limits.EXAM_STUDENTS:,} students", "Split the roster.")

    def kinds_of(sheet: Sheet) -> list[str]:
        if sheet in manifest.versions:
            return [BOOKLET, *[ANSWER_SHEET] * manifest.unnamed]
        return [BOOKLET, ANSWER_SHEET] if not sheet.version else [ANSWER_SHEET] * (not manifest.unnamed)

    def write(job: tuple[Copy, list[str]]) -> tuple[dict[str, str], forms.Form]:
        files, form = _typeset(issued, *job)
        for name, content in files.items():
            stage.write(name, content)
        return {name: digest(content) for name, content in files.items()}, form

    jobs = [(Copy(*pair), kinds) for pair in sheets if (kinds := kinds_of(pair[1]))]
    effort = _EFFORT * sum(len(copy.sheet.items) for copy, _ in jobs)
    for (copy, kinds), (written, form) in zip(jobs, each(write, jobs, effort, progress, "Typesetting")):
        for name, own in written.items():
            keeper.claim(name, own)
        if ANSWER_SHEET in kinds:
            copy.sheet.form = forms.form_id(form)
            manifest.forms = manifest.forms | {copy.sheet.form: form}
    if jobs or not (manifest.is_open or manifest.numbered):  # those two gain ids after the exam, and print nothing
        _write_class(keeper, issued)


def _write_class(keeper: Keeper, issued: IssuedSet) -> None:
    manifest, layouts, stage = issued.manifest, Layouts(issued.manifest.layouts), keeper.stage
    versions, seated = _versions(manifest), in_print_order(manifest, manifest.students)
    copies = [Copy(own, own.sheets[-1]) for own in seated]
    own_numbers = [copy for copy in copies if not copy.sheet.version]
    if manifest.is_open:
        copies = [*versions.values(), *own_numbers]
    elif manifest.unnamed:
        copies = [versions.get(copy.sheet.version, copy) for copy in copies]
    for kind in (BOOKLET, ANSWER_SHEET):
        names = [single_name(manifest, holder, kind, sheet) for holder, sheet in copies]
        paths = [stage.path(own) if stage.path(own).exists() else keeper.folder / own for own in names]
        keeper.write(f"{EXAM}/{kind}s.pdf", pdf.bind(paths))
    keeper.write(f"{EXAM}/boxes.csv", csv_bytes(_box_rows(manifest, copies)))
    keys = [
        (holder, seat_of(holder), {label: key or _BY_RUBRIC for label, key in issued.printed_keys(sheet).items()})
        for holder, sheet in (*versions.values(), *own_numbers)
    ]
    content = pdf.typeset(layouts, manifest.paper, "exam/marking-key.typ", title=manifest.title, keys=keys)
    keeper.write(f"{EXAM}/marking-key.pdf", content)
    if not manifest.is_open:
        header = ["seat", "student", "name", *["version"] * bool(versions)]
        rows = [[seat_of(own), own.id, own.name, own.sheets[-1].version][: len(header)] for own in seated]
        keeper.write(f"{EXAM}/seating.csv", csv_bytes([header, *(list(map(as_text, row)) for row in rows)]))
        content = pdf.typeset(
            layouts, manifest.paper, "exam/seating.typ", title=manifest.title, header=header, rows=rows
        )
        keeper.write(f"{EXAM}/seating.pdf", content)


def _box_rows(manifest: Manifest, copies: Sequence[Copy]) -> Iterator[list[str]]:
    yield ["page", "student", "part", "component", "x", "y", "width", "height"]
    pages = ((holder, page) for holder, sheet in copies for page in manifest.forms[sheet.form])
    for number, (holder, page) in enumerate(pages, 1):
        for field in page.fields:
            for box in field.boxes:
                sizes = (f"{own:g}" for own in (box.x, box.y, box.width, box.height))
                yield [str(number), as_text(holder.id), field.part, as_text(box.name), *sizes]
