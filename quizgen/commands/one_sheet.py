"""An issued set, one student at a time. The class commands are loops over this."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from quizgen.errors import InputError, Place, excerpt, suggest
from quizgen.grader.grading import Grader
from quizgen.grader.marks import Reasons, Result
from quizgen.grader.outcome import Outcome, Standing
from quizgen.intake.matching import Directory
from quizgen.renderer import pdf
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.pages import FORMATS, sheet_pages
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger_file import LedgerFile
from quizgen.store.manifest import Student
from quizgen.store.record import Work

from .common import AnyPath, one_of
from .feedback import feedback_page

Answers = Mapping[str, str | float | Sequence[str | float] | None]


class OpenSet:
    """Renders, marks and gives feedback for one student. It writes nothing, and is safe from any thread."""

    def __init__(self, issued: IssuedSet) -> None:
        self.issued, self.layouts = issued, Layouts(issued.manifest.layouts)

    @property
    def students(self) -> list[str]:
        return [student.id for student in self.issued.manifest.students]

    def worksheet(self, student: str, format: str = "html") -> str | bytes:
        """The student's current worksheet: text, or bytes for "pdf"."""
        return self._page(student, "worksheet", format)

    def key(self, student: str, format: str = "html") -> str | bytes:
        """Its worked key."""
        return self._page(student, "key", format)

    def mark(self, student: str, answers: Answers, *, solutions: bool = False) -> Result:
        """Marks for answers by part label, on the current worksheet. Only with `solutions` may a reason hold a key."""
        found = self._find(student)
        work = Work({self._label(label): _as_typed(answer) for label, answer in answers.items()}, len(found.sheets))
        return Grader(self.issued, {}, [], Reasons.FULL if solutions else Reasons.WITHHOLDING).grade(found, work)

    def feedback(self, student: str, answers: Answers, *, format: str = "html", solutions: bool = False) -> str:
        """The feedback page for those marks."""
        form = one_of(format, ("html", "md"), "format")
        return self.feedback_on(Standing(self.mark(student, answers, solutions=solutions), Outcome()), form, solutions)

    def feedback_on(self, standing: Standing, form: str, solutions: bool, images: LedgerFile | None = None) -> str:
        return feedback_page(self.issued, self.layouts, standing, form, solutions, images=images)

    def _page(self, student: str, kind: str, format: str) -> str | bytes:
        found, form = self._find(student), one_of(format, FORMATS, "format")
        if form == "pdf":
            pdf.require_extra()
        return next(sheet_pages(self.issued, self.layouts, found, found.sheets[-1], [form], [kind]))[2]

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.issued.manifest.students)

    def _find(self, student: str) -> Student:
        return self._directory.require(str(student), Place(""))

    def _label(self, label: str) -> str:
        if (name := str(label).strip().lower()) not in self.issued.parts:
            raise InputError(f"there is no part '{excerpt(str(label))}'", suggest(name, self.issued.parts))
        return name


def _as_typed(answer: object) -> str:
    if isinstance(answer, list | tuple):
        return "; ".join(map(_as_typed, answer))
    return "" if answer is None else str(answer).strip()


def open_set(folder: AnyPath) -> OpenSet:
    """The set in a folder, for rendering and marking one student at a time."""
    return OpenSet(IssuedSet.open(Path(folder)))
