"""One set of answers to one sheet: the marks, any overrides of parts, and what needs a person."""

from collections.abc import Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from quizgen.boosting.exact import ZERO, Q
from quizgen.errors import excerpt
from quizgen.reading.typed import is_blank
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Sheet, Student
from quizgen.store.markings import TO_MARK, Markings, marking_id
from quizgen.store.overrides import EVERYONE, Override, Overrides
from quizgen.store.record import Review, Work

from .marking import mark_item
from .marks import BLANK, GRADED, MISSING, PENDING, REVIEW, RIGHT, Mark, Reasons, Result
from .rubrics import marked_by_hand


def score_of(marks: dict[str, Mark]) -> Q:
    return sum([mark.points for mark in marks.values()], ZERO)


def _why_waiting(label: str, mark: Mark) -> str:
    if mark.verdict == PENDING:
        return f"pending: a person has yet to mark it, in {TO_MARK}/{label}.csv"
    return f"cannot read '{excerpt(mark.answer)}': {mark.reasons[0]}"


class Grader:
    """A student named in `reviews` gets the status review, whatever their answers."""

    def __init__(
        self,
        issued: IssuedSet,
        overrides: Overrides,
        reviews: Sequence[Review] = (),
        reasons: Reasons = Reasons.NONE,
        markings: Markings | None = None,
    ) -> None:
        self.markings = {} if markings is None else markings
        self.issued, self.overrides, self.reasons = issued, overrides, reasons
        self.credit = issued.manifest.credit
        self._flagged = {review.student for review in reviews}

    def grade(
        self, student: Student, work: Work | None, ruled: dict[str, Override] | None = None, redraw: int = 0
    ) -> Result:
        """`ruled` has the points that a person gave these very answers, which an override still replaces."""
        own = self.overrides.get(student.id, {})
        sheet, marks = student.sheets[-1], dict[str, Mark]()
        if work:
            sheet = student.sheets[(work.issue or self.best_fit(student.sheets, work.answers)) - 1]
            marks = self.marks(sheet, work.answers, student.id, redraw)
        elif not own.keys().isdisjoint(self.issued.parts):  # marks given by hand, as for work done on paper
            marks = self.marks(sheet, {})
        # An override for everyone does not give a score to a student who sent nothing.
        for label, override in ((ruled or {}) | self.overrides.get(EVERYONE, {}) | own if work else own).items():
            if label in marks:
                marks[label] = replace(marks[label], points=override.points, override=override.note)
        reviews = [
            Review(student.id, label, _why_waiting(label, mark)) for label, mark in marks.items() if mark.is_waiting
        ]
        if work and len(sheet.items) < len(self.issued.problems):
            reviews += [
                Review(student.id, label, "answered, but this part is not on the student's sheet")
                for label, text in work.answers.items()
                if label not in marks and label in self.issued.parts and not is_blank(text)
            ]
        if work and not work.answers.keys() <= marks.keys():
            reviews += self._under_unknown_labels(student, work.answers, marks)
        if sheet is not student.sheets[-1]:
            reason = f"the answers are for issue {sheet.issue}, which was replaced; they are marked against it"
            reviews.append(Review(student.id, "", reason))
        status = REVIEW if reviews or student.id in self._flagged else GRADED if marks else MISSING
        return Result(
            student, sheet, marks, score_of(marks) if marks else None, self.issued.out_of(sheet), status, reviews
        )

    def _under_unknown_labels(self, student: Student, answers: dict[str, str], marks: dict[str, Mark]) -> list[Review]:
        """Answers under a label that the set lacks, which may be meant for a blank part of the same problem."""
        blank = {label[:-1] for label, mark in marks.items() if mark.verdict == BLANK and mark.override is None}
        return [
            Review(student.id, label, f"'{excerpt(text)}' is given for {label}, which is no part's label")
            for label, text in answers.items()
            if label not in self.issued.parts and label.rstrip(ascii_lowercase) in blank and not is_blank(text)
        ]

    def marks(self, sheet: Sheet, answers: dict[str, str], student: str = "", redraw: int = 0) -> dict[str, Mark]:
        """What the answers earn by themselves, with any marks that a person gave this student's written ones."""
        marks: dict[str, Mark] = {}
        for item in sheet.items:
            problem, labels = self.issued.problems[item.problem], self.issued.labels[item.problem]
            typed = [answers.get(label, "") for label in labels]
            marks.update(zip(labels, mark_item(problem, item, typed, self.credit, self.reasons)))
            for label, part, text in zip(labels, problem.parts, typed) if self.markings else ():
                if part.rubric and (
                    marking := self.markings.get(marking_id(student, label, sheet.issue, text, redraw))
                ):
                    variant = self.issued.variant(item) if self.reasons is Reasons.FULL else None
                    marks[label] = marked_by_hand(marks[label], part, marking, variant)
        return marks

    def best_fit(self, sheets: Sequence[Sheet], answers: dict[str, str]) -> int:
        """The issue that answers which name no sheet are for: the one they fit best, the latest first."""
        if len(sheets) == 1:
            return sheets[0].issue

        def fit(sheet: Sheet) -> tuple[int, Q]:
            # Another sheet's answers can earn follow-through, as if a number had been miscopied.
            marks = self.marks(sheet, answers)
            return sum(mark.verdict == RIGHT for mark in marks.values()), score_of(marks)

        return max(reversed(sheets), key=fit).issue
