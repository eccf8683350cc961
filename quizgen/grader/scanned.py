"""Which readings of a scan stand by themselves, and what the others do to a score until a person has seen them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from quizgen.boosting.exact import ZERO
from quizgen.engine.part import Part
from quizgen.engine.variant import Variant
from quizgen.errors import count
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.typed import read_numbers
from quizgen.steps.sentences import tolerance
from quizgen.store.forms import ID, NUMBER, TICKS, WORDS
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Item
from quizgen.store.record import Review
from quizgen.store.scans import Crop, PaperScript

from .grading import score_of
from .marks import PENDING, REVIEW, Mark, Result

NOT_FULL_MARKS = "it would lose marks"
_LATE_DIGIT = "its last digits may be misread"
_BUILT_ON = "a later answer may follow from it"
_UNCONFIRMED = "A person has yet to confirm how this was read."
_NOT_SCANNED = "The page with this answer has not been scanned."


def checked(issued: IssuedSet, items: Sequence[Item], crops: Iterable[Crop]) -> dict[str, list[Crop]]:
    """The crops of each part, with a doubt on every reading that nobody has seen and that is not right.

    This is worked out at each grading, so a corrected key sends readings back to a person.
    """
    item_of = {label: item for item in items for label in issued.labels[item.problem]}
    variant_of = cache(lambda position: issued.variant(next(own for own in items if own.problem == position)))

    @cache
    def doubt_about(crop: Crop) -> str:
        if not (item := item_of.get(crop.part)):
            return NOT_FULL_MARKS
        part = issued.parts[crop.part][1]
        try:
            if crop.kind == NUMBER:
                return _doubt_about_number(crop, part, item.answers[part.index], lambda: variant_of(item.problem))
            readings = part.read(crop.text, variant_of(item.problem))
            return "" if any(part.is_key(own, item.answers[part.index]) for own in readings) else NOT_FULL_MARKS
        except Unreadable:
            return NOT_FULL_MARKS

    def comes_before_a_wrong_answer(crop: Crop) -> bool:
        """Then a slip that was misread as the key would cost that answer its follow-through."""
        labels = issued.labels[item_of[crop.part].problem]
        later = [own for label in labels[labels.index(crop.part) + 1 :] for own in by_part.get(label, ())]
        return any(own.text and own.kind != WORDS and doubt_about(own) == NOT_FULL_MARKS for own in later)

    def judged(crop: Crop) -> Crop:
        if not crop.text or crop.by or crop.doubt or crop.kind not in (NUMBER, TICKS):
            return crop
        doubt = doubt_about(crop)
        if not doubt and crop.kind == NUMBER and not crop.is_certain and comes_before_a_wrong_answer(crop):
            doubt = _BUILT_ON
        return crop._replace(doubt=doubt)

    by_part: dict[str, list[Crop]] = {}
    for crop in crops:
        by_part.setdefault(crop.part, []).append(crop)
    return {label: list(map(judged, own)) for label, own in by_part.items()}


def _doubt_about_number(crop: Crop, part: Part, key: str, variant: Callable[[], Variant]) -> str:
    """A misreading seldom gives the key's very digits. One in a late digit often stays in the accepted range."""
    numbers, at = part.key_numbers(key), crop.component - 1
    read = read_numbers(crop.text)[0][0]  # of the ways to read 1.250, the one with a decimal point comes first
    if read is None or at >= len(numbers):
        return NOT_FULL_MARKS
    reading = (*numbers[:at], read, *numbers[at + 1 :])
    if part.is_key(reading, key) and abs(read - numbers[at]) <= tolerance(len(crop.text.partition(".")[2])):
        return ""
    if not all(part.fits(reading, variant().answer_key(part).right)):
        return NOT_FULL_MARKS
    return "" if crop.is_certain else _LATE_DIGIT


def needs_confirming(crop: Crop) -> bool:
    """Words are not transcribed: their marker reads them from the crop."""
    return bool(crop.doubt) and crop.kind != WORDS


def missing_pages(issued: IssuedSet, script: PaperScript) -> dict[int, set[str]]:
    """Each page that has not been scanned, with the parts on it."""
    there = {page.page for page in script.pages}
    return {
        number: {field.part for field in page.fields} - {ID}
        for number, page in enumerate(issued.manifest.forms[script.pages[0].form], 1)
        if number not in there
    }


def with_scans(
    issued: IssuedSet, result: Result, script: PaperScript, crops: Mapping[str, list[Crop]], settled: set[str]
) -> Result:
    """The marks with their crops. A part in doubt is pending, unless a person has `settled` it in another way."""
    marks, student = dict(result.marks), result.student.id
    for label in marks.keys() & crops.keys():
        marks[label] = replace(marks[label], crops=tuple(crops[label]))
    open_parts = [label for label, mark in marks.items() if mark.override is None and label not in settled]
    unconfirmed = [label for label in open_parts if any(map(needs_confirming, marks[label].crops))]
    gaps = {number: parts.intersection(open_parts) for number, parts in missing_pages(issued, script).items()}
    waiting = dict.fromkeys(unconfirmed, _UNCONFIRMED) | {own: _NOT_SCANNED for parts in gaps.values() for own in parts}
    for label, why in waiting.items():
        old = marks[label]
        marks[label] = Mark(
            old.answer, "", old.expected, ZERO, old.out_of, PENDING, reasons=(why,), crops=old.crops, awaits_scan=True
        )
    doubts = sum(needs_confirming(crop) for label in unconfirmed for crop in marks[label].crops)
    reasons = _reasons(script, unconfirmed, doubts, [number for number, parts in gaps.items() if parts])
    reviews = [own for own in result.reviews if own.part not in waiting] + [Review(student, "", own) for own in reasons]
    status = REVIEW if reviews else result.status
    return result._replace(marks=marks, score=score_of(marks), status=status, reviews=reviews)


def _reasons(script: PaperScript, unconfirmed: list[str], doubts: int, missing: list[int]) -> Iterator[str]:
    if unconfirmed:
        yield f"{count(doubts, 'scanned reading')} to confirm in the console ({', '.join(unconfirmed)})"
    if any(crop.kind == ID and crop.doubt for crop in script.crops):
        yield "a handwritten id to confirm in the console"
    for number in missing:
        yield f"page {number} of the answer sheet has not been scanned; scan it, or type its answers in"
    for rival in script.rivals:
        first = next(own for own in script.pages if own.page == rival.page)
        yield f"{first.place} and {rival.place} are the same page, and differ; set one aside in the console"
