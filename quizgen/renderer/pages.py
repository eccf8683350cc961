"""What a student's whole sheet shows, in any format."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from quizgen.engine.variant import Variant
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import ANSWER_FORMAT, Manifest, Sheet, Student

from . import pdf
from .layouts import Layouts
from .views import Question, points_phrase, question, solution

FORMATS = ("html", "md", "pdf")


class Heading(NamedTuple):
    """The top of a student's page. It holds neither the seed nor a key."""

    title: str
    instructions: str
    student: str
    name: str
    points: str
    rounding: str  # the usual rule; a question keeps its own only where that differs
    skips: bool  # whether the sheet leaves out some of the set's problems
    stamp: dict[str, Any]  # what an answer file says about where it came from


def sheet_view(
    manifest: Manifest, student: Student, sheet: Sheet, variants: Sequence[Variant]
) -> tuple[Heading, list[Question]]:
    questions = [question(variant, item.problem) for variant, item in zip(variants, sheet.items)]
    rules = [shown.rounding for shown in questions if shown.rounding]
    usual = max(rules, key=rules.count, default="")
    heading = Heading(
        manifest.title,
        manifest.instructions,
        student.id,
        student.name,
        points_phrase(sum(variant.problem.points for variant in variants)),
        usual if len(set(rules)) < 2 else f"{usual} Some problems state another rule.",
        questions[-1].number > len(questions),
        {
            "quizgen": ANSWER_FORMAT,
            "set": manifest.set,
            "student": student.id,
            "issue": sheet.issue,
            "sheet": sheet.token,
        },
    )
    return heading, [replace(shown, rounding="") if shown.rounding == usual else shown for shown in questions]


def sheet_pages(
    issued: IssuedSet, layouts: Layouts, student: Student, sheet: Sheet, forms: Sequence[str], kinds: Sequence[str]
) -> Iterator[tuple[str, str, str | bytes]]:
    """The kind, format and content of a sheet's pages. A kind is "worksheet" or "key"."""
    manifest, variants = issued.manifest, [issued.variant(item) for item in sheet.items]
    heading, questions = sheet_view(manifest, student, sheet, variants)
    solutions = list(map(solution, variants)) if "key" in kinds else None
    for form in forms:
        for kind in kinds:
            content: dict[str, Any] = {"heading": heading, "questions": questions}
            content["solutions"] = solutions if kind == "key" else None
            if form == "pdf":
                yield kind, form, pdf.typeset(layouts, manifest.paper, **content)
            else:
                yield kind, form, layouts.render(f"{kind}.{form}", **content)
