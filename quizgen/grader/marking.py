"""Marking one problem. Most answers are settled by the stored key alone; the rest are tried against the hypotheses."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from quizgen.authoring.assignment import Credit
from quizgen.boosting.exact import ZERO, Q
from quizgen.engine.part import Assessment, Part, Reading
from quizgen.engine.problem import Problem, per_problem
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.typed import DATE, is_blank, is_date_serial
from quizgen.steps.mistakes import ROUNDING
from quizgen.store.issued import restore
from quizgen.store.manifest import Item

from . import slips
from .hypotheses import judge
from .marks import BLANK, CARRIED, PARTIAL, PENDING, RIGHT, UNREADABLE, WRONG, Mark, Reasons
from .reasons import Explainer
from .script import Answer, Script


def mark_item(
    problem: Problem, item: Item, texts: Sequence[str], credit: Credit, reasons: Reasons = Reasons.FULL
) -> list[Mark]:
    """Mark one student's answers to one problem, in order."""
    first_look = [_first_look(problem, *typed) for typed in zip(problem.parts, texts, item.answers)]
    marks = {part: mark for part, (mark, _) in zip(problem.parts, first_look) if mark}
    if len(marks) == len(first_look):
        return list(marks.values())
    variant, readings = restore(problem, item), dict[Part, list[Reading]]()
    doubted: dict[Part, str] = {}  # why a person must look at an answer that is marked as far as it can be
    for part, text, key, (mark, read) in zip(problem.parts, texts, item.answers, first_look):
        if not mark and not read:
            try:
                read = part.read(text, variant)
            except Unreadable as cause:
                if read := cause.rest:
                    doubted[part] = str(cause)
                else:
                    marks[part] = _unreadable(problem, part, text, key, str(cause))
            if right := _plainly_right(problem, part, text, key, read):
                marks[part], read = right
        if read:
            readings[part] = read
    script = Script(variant, readings)
    for part, read in readings.items():
        if part in marks:
            script.add(Answer.unjudged(part, read[0], RIGHT))
            continue
        answer, *others = [judge(script, Answer.unjudged(part, own)) for own in read]
        answer = max(answer, *others, key=lambda own: _merit(own, credit)) if others else answer
        text, key = texts[part.index], item.answers[part.index]
        if doubt := _doubt(script, answer, text, key):
            doubted[part] = doubt
        if answer.is_unexplained and not doubt and is_date_serial(answer.numbers, part.key_numbers(key)):
            marks[part] = _unreadable(problem, part, text, key, DATE)
        else:
            script.add(answer)
    explainer = Explainer(script, item.problem, credit, reasons is Reasons.FULL)
    for answer in script.answers:
        if (part := answer.part) not in marks:
            if answer.is_unexplained and not answer.refusal:  # last, since later answers are evidence too
                slips.describe(script, answer)
            typed = texts[part.index], item.answers[part.index], readings[part]
            marks[part] = _judged_mark(script, answer, *typed, credit, None if reasons is Reasons.NONE else explainer)
    for part, why in doubted.items():
        if marks[part].verdict != UNREADABLE:
            marks[part] = replace(marks[part], verdict=UNREADABLE, mistakes=(), reasons=(why,), value=None)
    return [marks[part] for part in problem.parts]


def _doubt(script: Script, answer: Answer, text: str, key: str) -> str:
    """The cause, if a component that is not right would be under a reading that only a person may accept."""
    for reading, cause in answer.part.doubts(text, key) if answer.missed else ():
        if all(reading[at] == answer.reading[at] for at in answer.missed):
            continue
        verdicts = judge(script, Answer.unjudged(answer.part, reading)).verdicts
        if any(verdicts[at] in (RIGHT, CARRIED) for at in answer.missed):
            return cause
    return ""


@per_problem
def _first_look(problem: Problem, part: Part, text: str, key: str) -> tuple[Mark | None, list[Reading]]:
    """The mark of an answer that is blank, for a person, unreadable or plainly right, and any readings so far."""
    if is_blank(text):
        return Mark(text, "", part.printed_key(key), ZERO, part.points, BLANK), []
    if part.rubric:
        return Mark(text, "", "", ZERO, part.points, PENDING), []
    try:
        readings = part.read_alone(text, key)
    except Unreadable as cause:
        return None if cause.rest else _unreadable(problem, part, text, key, str(cause)), []
    return _plainly_right(problem, part, text, key, readings) or (None, readings)


def _plainly_right(
    problem: Problem, part: Part, text: str, key: str, readings: list[Reading]
) -> tuple[Mark, list[Reading]] | None:
    for reading in readings:
        if part.is_key(reading, key):
            expected, numbers = part.printed_key(key), part.typed_numbers(reading) or None
            return Mark(text, part.read_as(reading), expected, part.points, part.points, RIGHT, value=numbers), [
                reading
            ]
    return None


def _unreadable(problem: Problem, part: Part, text: str, key: str, cause: str) -> Mark:
    return Mark(text, "", part.printed_key(key), ZERO, part.points, UNREADABLE, reasons=(cause,))


def _names(answer: Answer) -> list[str]:
    """What the wrong components are put down to."""
    names = [name for mistake in answer.named for name in mistake.names]
    return names + [ROUNDING] * answer.rounded_too_far + ([answer.slip.name] if answer.slip else [])


def _share(answer: Answer, credit: Credit) -> Q:
    verdicts = answer.verdicts
    credits = list(map(credit.for_mistake, answer.named)) or list(map(credit.for_name, _names(answer)))
    earned = verdicts.count(RIGHT) + credit.for_carried * verdicts.count(CARRIED)
    return (earned + max(credits, default=ZERO) * verdicts.count(WRONG)) / len(verdicts)


def _merit(answer: Answer, credit: Credit) -> tuple[Any, ...]:
    """Of two honest readings of one text, the better counts."""
    return _share(answer, credit), -len(answer.missed), not answer.is_unexplained


def _judged_mark(
    script: Script, answer: Answer, text: str, key: str, readings: list[Reading], credit: Credit, by: Explainer | None
) -> Mark:
    part, share = answer.part, _share(answer, credit)
    own = (
        Assessment() if answer.is_right else part.assess(answer.reading, key, script.variant, bool(by and by.solutions))
    )
    if not answer.missed or (answer.named and part.shows_mistakes):
        own = Assessment(own.share)
    share = max(share, own.share, *(map(credit.for_name, own.names) if own.credited_by_name else ()))
    kinds = set(answer.verdicts)
    verdict = RIGHT if kinds == {RIGHT} else CARRIED if kinds <= {RIGHT, CARRIED} else PARTIAL if share else WRONG
    repeated = [name for claim in answer.paid_by for name in claim.repeats]
    rivals = tuple(dict.fromkeys(mistake.names for mistake in answer.named))
    undecided = answer.is_unexplained and not share and "," in text and len(answer.numbers) == 1
    return Mark(
        text,
        " or ".join(map(part.read_as, readings if undecided else [answer.reading])),
        part.printed_key(key),
        part.points * share,
        part.points,
        verdict,
        tuple(dict.fromkeys([*_names(answer), *own.names, *repeated])),
        by.reasons(answer, own) if by else (),
        answer.numbers or None,
        rivals=rivals if len(rivals) > 1 else (),
    )
