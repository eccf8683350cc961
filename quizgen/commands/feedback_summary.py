"""What a feedback page leads with: where marks were lost, and what is still to be marked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quizgen.boosting.exact import ZERO
from quizgen.grader.gradebook import points_text
from quizgen.grader.marks import BLANK, CARRIED, Mark
from quizgen.renderer.views import Question, points_phrase

_LOST, _WAITING = "Where you lost marks", "Waiting for your instructor"
_NO_ANSWER = "No answer was given."


class Loss(NamedTuple):
    """One part, or all that were left blank."""

    labels: list[str]
    title: str
    points: str


def summary(questions: Sequence[Question], marks: Mapping[str, Mark]) -> list[tuple[str, list[Loss]]]:
    """Each heading that has anything under it."""
    titles = {part.label: question.title for question in questions for part in question.parts}
    short = {label: mark for label, mark in marks.items() if mark.points < mark.out_of}
    blank = [label for label, mark in short.items() if mark.verdict == BLANK and mark.override is None]
    waiting = [label for label, mark in short.items() if mark.is_waiting]

    def loss(labels: list[str], title: str, words: str) -> Loss:
        points = sum([short[label].out_of - short[label].points for label in labels], ZERO)
        return Loss(labels, title, words.format(points=points_phrase(points)))

    lost = [loss([label], titles[label], "{points} lost") for label in short if label not in (*blank, *waiting)]
    sections = {
        _LOST: [*lost, loss(blank, _NO_ANSWER, "{points} lost")] if blank else lost,
        _WAITING: [loss([label], titles[label], "{points} to be decided") for label in waiting],
    }
    return [(heading, losses) for heading, losses in sections.items() if losses]


def carried_in_full(marks: Mapping[str, Mark]) -> list[str]:
    return [label for label, mark in marks.items() if mark.verdict == CARRIED and mark.points >= mark.out_of]


def problem_total(question: Question, marks: Mapping[str, Mark]) -> str:
    own = [marks[part.label] for part in question.parts]
    earned, possible = sum([mark.points for mark in own], ZERO), sum([mark.out_of for mark in own], ZERO)
    return f"{points_text(earned, 2)} of {points_text(possible, 2)}{' so far' * any(mark.is_waiting for mark in own)}"
