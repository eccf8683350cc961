"""The files of a generated set: each student's pages, and the lists beside them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quizgen.files.keeping import WRITTEN, Keeper, digest
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.files.staging import as_bytes
from quizgen.files.workbook_writer import blank_workbook
from quizgen.renderer import pdf
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.pages import sheet_pages
from quizgen.renderer.views import check_texts
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import EXAM, MANIFEST, OVERRIDES, Manifest, Sheet, Student, dump
from quizgen.store.own_columns import with_columns
from quizgen.store.rules import EXTENSIONS, RULES, first_rules
from quizgen.store.seating import in_print_order
from quizgen.workers import Progress, each

from .exam_files import BOOKLET, single_name, write_exam

_CLASS_PDF_STUDENTS = 500  # binding holds every student's file in memory
_PDF_EFFORT = 20  # typesetting a problem, against writing it as HTML


def write_pages(keeper: Keeper, issued: IssuedSet, sheets: Sequence[tuple[Student, Sheet]], progress: Progress) -> None:
    """The worksheet and key of some sheets. With PDF, also the whole class's, bound together."""
    manifest, layouts, stage = issued.manifest, Layouts(issued.manifest.layouts), keeper.stage
    for item in {item.problem: item for _, sheet in sheets for item in sheet.items}.values():
        check_texts(issued.variant(item))
    if EXAM in manifest.formats:
        write_exam(keeper, issued, sheets, progress)
    # An exam by itself has no worksheets, and its worked keys are for the screen.
    forms = manifest.page_formats or ["html"]
    kinds = ("worksheet", "key") if manifest.page_formats else ("key",)
    by_version = manifest.is_open or not manifest.page_formats
    sheets = [pair for pair in sheets if not pair[1].version or (pair[1] in manifest.versions) == by_version]

    def write(pair: tuple[Student, Sheet]) -> dict[str, str]:
        student, sheet = pair
        written = {}
        for kind, form, content in sheet_pages(issued, layouts, student, sheet, forms, kinds):
            stage.write(name := f"{kind}s/{student.stem(sheet)}.{form}", encoded := as_bytes(content))
            written[name] = digest(encoded)
        return written

    printed = "pdf" in manifest.formats
    effort = sum(len(sheet.items) for _, sheet in sheets) * (_PDF_EFFORT if printed else 1)
    for written in each(write, sheets, effort, progress, "Writing"):
        for name, own in written.items():
            keeper.claim(name, own, may_stay=True)
    if printed:
        _bind_class(keeper, manifest.stand_ins if manifest.is_open else in_print_order(manifest, manifest.students))


def worksheet_name(manifest: Manifest, student: Student) -> str:
    if not manifest.page_formats:
        return single_name(manifest, student, BOOKLET)
    version = student.sheets[-1].version if manifest.is_open else ""
    holder = next((own for own in manifest.stand_ins if own.sheets[0].version == version), student)
    return f"worksheets/{holder.stem()}.{manifest.formats[0]}"


def _bind_class(keeper: Keeper, students: Sequence[Student]) -> None:
    stage, folder = keeper.stage, keeper.folder

    def bind(volume: tuple[str, str, int]) -> tuple[str, str]:
        source, target, start = volume
        names = [f"{source}/{student.stem()}.pdf" for student in students[start : start + _CLASS_PDF_STUDENTS]]
        name = f"{target}/class{f'-{start // _CLASS_PDF_STUDENTS + 1}' if start else ''}.pdf"
        content = pdf.bind([stage.path(own) if stage.path(own).exists() else folder / own for own in names])
        stage.write(name, content)
        return name, digest(content)

    # The class's worksheets go under print/, since anyone could guess their name under worksheets/.
    starts = range(0, len(students), _CLASS_PDF_STUDENTS)
    volumes = [
        (source, target, start) for source, target in (("worksheets", "print"), ("keys", "keys")) for start in starts
    ]
    for name, own in each(bind, volumes, 2 * len(students)):
        keeper.claim(name, own)


def _header(issued: IssuedSet) -> list[str]:
    return ["student", *["version"] * bool(issued.manifest.versions), *issued.parts]


def blank_responses(issued: IssuedSet, students: Sequence[Student]) -> dict[str, bytes]:
    """The files to fill in, by their suffix."""
    header, ids = _header(issued), [student.id for student in students]
    return {
        "csv": csv_bytes([header, *([as_text(name), *[""] * (len(header) - 1)] for name in ids)]),
        "xlsx": blank_workbook(header, ids),
    }


def write_new_lists(keeper: Keeper, issued: IssuedSet, rules: dict[str, Any]) -> None:
    """The files that become the instructor's, and are never written over."""
    files: dict[str, str | bytes] = {
        **{f"responses.{suffix}": own for suffix, own in blank_responses(issued, issued.manifest.students).items()},
        OVERRIDES: csv_bytes([["student", "part", "points", "note"]]),
        EXTENSIONS: csv_bytes([["student", "due", "minutes", "note"]]),
        RULES: first_rules(rules),
    }
    for name, content in files.items():
        if not (keeper.folder / name).exists():
            keeper.stage.write(name, content)


def _lists(issued: IssuedSet) -> dict[str, bytes]:
    manifest, students = issued.manifest, issued.manifest.students
    # Where anyone may take any version, only a reissued sheet is one student's own.
    keyed = [*manifest.stand_ins, *(s for s in students if not s.sheets[-1].version)] if manifest.unnamed else students
    people = [([*map(as_text, (s.id, s.name, s.email)), worksheet_name(manifest, s)], s) for s in students]
    return {
        "students.csv": csv_bytes(with_columns(["student", "name", "email", "worksheet"], people, students)),
        "answers.csv": csv_bytes([_header(issued), *(_key_row(issued, student) for student in keyed)]),
    }


def known_lists(issued: IssuedSet, folder: Path) -> dict[str, str]:
    """Digests of the lists as quizgen wrote them, for a set with no record of that. Take them before changing it."""
    return {} if (folder / WRITTEN).exists() else {name: digest(own) for name, own in _lists(issued).items()}


def write_lists(keeper: Keeper, issued: IssuedSet) -> list[str]:
    """The files that follow from the manifest, and last the manifest itself. Returns notes on edited files."""
    for name, content in _lists(issued).items():
        keeper.write(name, content)
    notes = keeper.finish()
    keeper.stage.write(MANIFEST, dump(issued.manifest))
    return notes


def _key_row(issued: IssuedSet, student: Student) -> list[str]:
    keys = issued.printed_keys(student.sheets[-1])
    version = [student.sheets[-1].version] * bool(issued.manifest.versions)
    return [as_text(student.id), *version, *[as_text(keys.get(label, "")) for label in issued.parts]]
