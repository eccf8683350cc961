"""The files of a generated set: each student's pages, and the lists beside them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from quizgen.files.spreadsheets import as_text, blank_workbook, csv_bytes
from quizgen.files.staging import Stage
from quizgen.grader.overrides import OVERRIDES
from quizgen.manifest.issued import IssuedSet
from quizgen.manifest.model import MANIFEST, Sheet, Student, dump
from quizgen.problems.variant import Variant
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.pages import sheet_view
from quizgen.renderer.views import check_texts, solution

FORMATS = ("html", "md", "pdf")
Dealt = tuple[Student, Sheet, Sequence[Variant]]
_CLASS_PDF_STUDENTS = 500  # Typst holds a whole document in memory
_WAITING_PDFS = 32


def restored(issued: IssuedSet, students: Iterable[Student]) -> Iterator[Dealt]:
    for student in students:
        yield student, student.sheets[-1], [issued.variant(item) for item in student.sheets[-1].items]


def write_pages(stage: Stage, issued: IssuedSet, dealt: Iterable[Dealt], class_name: str = "class") -> None:
    """Worksheets and keys. With PDF, also one file of them all to print, called `class_name`, if given."""
    manifest, checked = issued.manifest, set()
    layouts = Layouts(manifest.layouts)
    with ExitStack() as stack:
        paper = _Paper(stage, issued, layouts, stack, class_name) if "pdf" in manifest.formats else None
        for student, sheet, variants in dealt:
            for variant in variants:
                if variant.problem not in checked:
                    checked.add(variant.problem)
                    check_texts(variant)
            heading, questions = sheet_view(manifest, student, sheet, variants)
            stem, solutions = student.stem(sheet), list(map(solution, variants))
            for form in manifest.formats:
                if paper and form == "pdf":
                    paper.add(stem, heading=heading, questions=questions, solutions=solutions)
                    continue
                stage.write(
                    f"worksheets/{stem}.{form}",
                    layouts.render(f"worksheet.{form}", heading=heading, questions=questions),
                )
                stage.write(
                    f"keys/{stem}.{form}",
                    layouts.render(f"key.{form}", heading=heading, questions=questions, solutions=solutions),
                )
        if paper:
            paper.finish()


class _Paper:
    def __init__(self, stage: Stage, issued: IssuedSet, layouts: Layouts, stack: ExitStack, class_name: str) -> None:
        from quizgen.renderer.pdf import printer

        self.stage, self.layouts, self.title, self.class_name = stage, layouts, issued.manifest.title, class_name
        self.printer = stack.enter_context(printer(layouts, issued.manifest.paper))
        self.bodies: dict[str, list[str]] = {"print": [], "keys": []}
        self.waiting: deque[tuple[str, Any]] = deque()
        self.volume = 1

    def add(self, stem: str, solutions: Any, **content: Any) -> None:
        for folder, together, worked in (("worksheets", "print", None), ("keys", "keys", solutions)):
            body = self.layouts.render("sheet.typ", solutions=worked, **content)
            self.bodies[together].append(body)
            self.waiting.append((f"{folder}/{stem}.pdf", self.printer.submit(self.title, [body])))
        if len(self.bodies["print"]) == _CLASS_PDF_STUDENTS:
            self._bind()
        self._drain(_WAITING_PDFS)

    def _bind(self) -> None:
        name = self.class_name if self.volume == 1 else f"{self.class_name}-{self.volume}"
        for folder, bodies in self.bodies.items():
            if bodies and self.class_name:
                self.waiting.append(
                    (f"{folder}/{name}.pdf", self.printer.submit(self.title, bodies, double_sided=True))
                )
            bodies.clear()
        self.volume += 1

    def _drain(self, keep: int) -> None:
        while len(self.waiting) > keep:
            name, pdf = self.waiting.popleft()
            self.stage.write(name, pdf.result())

    def finish(self) -> None:
        self._bind()
        self._drain(0)


def blank_responses(issued: IssuedSet, students: Sequence[Student]) -> dict[str, bytes]:
    """The files to fill in, by their suffix."""
    header, ids = ["student", *issued.parts], [student.id for student in students]
    return {
        "csv": csv_bytes([header, *([as_text(name), *[""] * len(issued.parts)] for name in ids)]),
        "xlsx": blank_workbook(header, ids),
    }


def write_new_lists(stage: Stage, issued: IssuedSet) -> None:
    """The files that become the instructor's, and are never written over."""
    for suffix, content in blank_responses(issued, issued.manifest.students).items():
        stage.write(f"responses.{suffix}", content)
    stage.write(OVERRIDES, csv_bytes([["student", "part", "points", "note"]]))


def write_lists(stage: Stage, issued: IssuedSet) -> None:
    """The files that follow from the manifest, and last the manifest itself."""
    manifest = issued.manifest
    people = [
        [*map(as_text, (s.id, s.name, s.email)), f"worksheets/{s.stem()}.{manifest.formats[0]}"]
        for s in manifest.students
    ]
    stage.write("students.csv", csv_bytes([["student", "name", "email", "worksheet"], *people]))
    stage.write(
        "answers.csv",
        csv_bytes([["student", *issued.parts], *(_key_row(issued, student) for student in manifest.students)]),
    )
    stage.write(MANIFEST, dump(manifest))


def _key_row(issued: IssuedSet, student: Student) -> list[str]:
    keys = issued.printed_keys(student.sheets[-1])
    return [as_text(student.id), *[keys.get(label, "") for label in issued.parts]]
