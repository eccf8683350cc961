"""A student's feedback page: where the grader's marks meet the renderer's view of the sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from quizgen import limits
from quizgen.files.images import Image
from quizgen.grader.gradebook import hours_text, points_text
from quizgen.grader.marks import BLANK, CARRIED, PARTIAL, PENDING, REVIEW, RIGHT, UNREADABLE, WRONG, Mark
from quizgen.grader.outcome import OLD_SHEET, OVER_LIMIT, TOO_LATE, Outcome, Standing
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.pages import sheet_view
from quizgen.renderer.views import solution
from quizgen.steps.notation import literal_markdown
from quizgen.store.forms import WORDS
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger_file import LedgerFile

from .feedback_summary import carried_in_full, problem_total, summary

_WORDS = {
    RIGHT: "Right",
    CARRIED: "Carried forward",
    PARTIAL: "Partly right",
    WRONG: "Not right",
    BLANK: "No answer",
    UNREADABLE: "Could not be read",
    PENDING: "Not marked yet",
}
_WAITING = "This part scores {points} until your instructor has looked at it."
_COMMENT = "The marker wrote: {comment}"
_NOT_COUNTED = {
    TOO_LATE: "Another attempt came too late to earn anything.",
    OVER_LIMIT: "You handed in more attempts than are allowed, and the extra ones do not count.",
    OLD_SHEET: "Your work on an earlier sheet does not count.",
}


class ShownCrop(NamedTuple):
    page: str
    image: str
    text: str
    how: str  # it was read; empty for words, which are not transcribed


def shown_crops(images: LedgerFile | None, mark: Mark) -> list[ShownCrop]:
    found = images.images([own.id for own in mark.crops]) if images and mark.crops else {}
    return [
        ShownCrop(
            own.id.partition(":")[0],
            Image(found[own.id]).uri,
            own.text,
            ""
            if own.kind == WORDS
            else "by a person"
            if own.by
            else "not yet confirmed"
            if own.doubt
            else "by the scanner",
        )
        for own in mark.crops
        if own.id in found
    ]


class _Shown(NamedTuple):
    """A mark without its key, which appears only among the solutions."""

    verdict: str
    word: str
    answer: str
    read_as: str
    points: str
    out_of: str
    mistakes: tuple[str, ...]
    reasons: tuple[str, ...]
    override: str | None
    is_short: bool  # of full marks
    is_waiting: bool  # for a person
    crops: list[ShownCrop]


def _shown(mark: Mark, images: LedgerFile | None) -> _Shown:
    reasons = mark.reasons
    if mark.verdict == UNREADABLE:
        waiting = _WAITING.format(points=points_text(mark.points, 2)) if mark.override is None else ""
        reasons = (f"{reasons[0][0].upper()}{reasons[0][1:]}. {waiting}".strip(),)
    if mark.comment:
        reasons = (*reasons, _COMMENT.format(comment=literal_markdown(mark.comment)))
    points = points_text(mark.points, 2), points_text(mark.out_of, 2)
    answer = mark.answer[: limits.ANSWER_LENGTH if mark.verdict == UNREADABLE else limits.TEXT_LENGTH]
    return _Shown(
        mark.verdict,
        _WORDS[mark.verdict],
        answer,
        "" if mark.read_as == answer else mark.read_as,
        *points,
        mark.mistakes,
        reasons,
        mark.override,
        mark.points < mark.out_of,
        mark.is_waiting,
        shown_crops(images, mark),
    )


def _accounting(outcome: Outcome) -> Iterator[str]:
    """Sentences on why the score is not simply the sum of the marks on the page."""
    if outcome.attempts > 1:
        yield f"These marks are for attempt {outcome.attempt} of the {outcome.attempts} that you handed in."
    yield from (sentence for fate, sentence in _NOT_COUNTED.items() if outcome.has_fate(fate))
    if outcome.credit < 1:
        yield (
            f"This work was handed in {hours_text(outcome.seconds_late)} h late, at {outcome.time}. It earned "
            f"{points_text(outcome.earned, 2)}, and the late penalty of {points_text(100 * (1 - outcome.credit), 2)}% "
            f"takes off {points_text(outcome.penalty, 2)}."
        )
    for points, note, _ in outcome.adjustments:
        amount = f"{'+' if points >= 0 else '−'}{points_text(abs(points), 2)}"
        yield (
            f"Your instructor adjusted the score by {amount}: {note}"
            if note
            else f"Your instructor adjusted the score by {amount}."
        )
    if outcome.total:
        note = outcome.total.note
        yield f"Your instructor set this score: {note}" if note else "Your instructor set this score."


def feedback_page(
    issued: IssuedSet,
    layouts: Layouts,
    standing: Standing,
    form: str,
    with_solutions: bool,
    layout: str = "feedback",
    images: LedgerFile | None = None,
    **more: object,
) -> str:
    """Another `layout` may extend the usual one, and be given `more`. `images` has the crops of scanned work."""
    result, outcome = standing
    variants = [issued.variant(item) for item in result.sheet.items]
    heading, questions = sheet_view(issued.manifest, result.student, result.sheet, variants)
    return layouts.render(
        f"{layout}.{form}",
        **more,
        heading=heading,
        questions=questions,
        solutions=list(map(solution, variants)) if with_solutions else None,
        marks={label: _shown(mark, images) for label, mark in result.marks.items()},
        score=points_text(result.score, 2),
        out_of=points_text(result.out_of, 2),
        percent=points_text(result.percent, 1),
        provisional=result.status == REVIEW,
        accounting=list(_accounting(outcome)),
        summary=summary(questions, result.marks),
        carried=carried_in_full(result.marks),
        totals=[problem_total(question, result.marks) for question in questions],
    )
