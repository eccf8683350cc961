"""A small set, with sample answers that show what the grader does with typical mistakes."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from quizgen.engine.variant import Variant
from quizgen.files.spreadsheets import csv_bytes
from quizgen.files.staging import write_file
from quizgen.store.issued import IssuedSet

from .common import AnyPath, default_path
from .generate import Generated, generate
from .grade import Graded, grade
from .publish import practice

_PROBLEMS = ["residuals/three-rows", "residuals/update-and-loss", "stumps/one-round"]
# The mistake that each sample student makes wherever it can be made. One more student sends nothing.
_HABITS = ["", "wrong-reduction", "reversed-sign", "no-rate", "wrong-reduction", "stale-residuals", ""]


@dataclass
class Demo:
    """`pages` maps a few words on each page worth opening to its path."""

    generated: Generated
    graded: Graded
    pages: dict[str, Path]


def demo(out: AnyPath | None = None) -> Demo:
    """Generate a small set, and grade sample answers to it."""
    names = (default_path("demo" if number == 1 else f"demo {number}") for number in count(1))
    folder = Path(out) if out else next(path for path in names if not path.exists())
    generated = generate(_PROBLEMS, folder, students=len(_HABITS) + 1, seed="demo", title="Residuals and a first stump")
    issued = IssuedSet.open(folder)
    students = issued.manifest.students
    table = [
        [
            student.id,
            *(answer for item in student.sheets[-1].items for answer in sample_answers(issued.variant(item), habit)),
        ]
        for student, habit in zip(students, _HABITS)
    ]
    table[-1][3] += " or maybe 7"
    write_file(folder / "sample-responses.csv", csv_bytes([["student", *issued.parts], *table]))
    graded = grade(folder, folder / "sample-responses.csv")
    page = f"{students[1].stem()}.html"
    pages = {
        "a worksheet to fill in": folder / "worksheets" / page,
        "its worked key": folder / "keys" / page,
        "that student's feedback": graded.folder / "feedback" / page,
        "the class report": graded.folder / "report.html",
        "the gradebook": graded.folder / "gradebook.csv",
        "a practice page": practice(_PROBLEMS, folder / "practice.html", variants=10).path,
    }
    return Demo(generated, graded, pages)


def sample_answers(variant: Variant, habit: str) -> list[str]:
    """The answers of a student who makes one mistake, at every step that allows it, and carries on correctly."""
    problem = variant.problem
    mistakes = [mistake for mistake in problem.core_mistakes if mistake.names == (habit,)]
    scope = variant.after(max(mistakes, key=lambda mistake: len(mistake.replaced))) if mistakes else variant.values
    return [part.sample(variant, scope) for part in problem.parts]
