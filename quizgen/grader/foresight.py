"""What the grader would say of one part answered alone, worked out before there is an answer.

A practice page cannot run the hypotheses. So each is asked here which answers it would take, and the page has only to
look an answer up. tests/test_practice_agrees.py holds the two to the same verdicts and names.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from quizgen import limits
from quizgen.authoring.assignment import Credit
from quizgen.boosting.exact import ZERO, Q, round_to, rows
from quizgen.engine.blanks import Case, ChoiceBlank, ChoiceCheck, FormulaBlank, NumberCheck, SetBlank
from quizgen.engine.explanation import reason, summary
from quizgen.engine.part import Part
from quizgen.engine.problem import Mistake
from quizgen.engine.rounding import Range, Working
from quizgen.engine.scenario import Scenario, reach
from quizgen.engine.values import VECTOR, is_numeric, type_of
from quizgen.engine.variant import Variant
from quizgen.steps.mistakes import ROUNDING
from quizgen.steps.sentences import tolerance
from quizgen.store.issued import store

from . import wording
from .coarse import coarse_pens, is_coarse, single_pens, why_too_coarse
from .hypotheses import may_be_named
from .marking import mark_item
from .marks import RIGHT, WRONG, Reasons
from .script import Answer

_UNTYPABLE = 10**limits.ANSWER_DIGITS
# The order in which hypotheses.EXPLAINING and Answer.named give the say.
_CORE, _ONE_SIGN, _RARE, _COPY, _EXACTLY_COARSE, _COARSE = range(6)


def _points(numbers: Sequence[Q]) -> list[list[Range]]:
    return [[Range(number, ZERO)] for number in numbers]


def _holds(case: Case, numbers: Sequence[Q]) -> bool:
    return all(any(own.holds(number) for own in box) for box, number in zip(case.gives, numbers))


class Foresight(NamedTuple):
    credit: Credit

    def numbers(self, variant: Variant, part: Part) -> NumberCheck:
        right = variant.answer_key(part).right
        cases = [*_mistakes(right, self.credit), *_slips_of_the_pen(right), *_Roundings(right, self.credit).cases()]
        return NumberCheck([list(dict.fromkeys(own)) for own in zip(*right.ranges)], cases)

    def choices(self, variant: Variant, part: Part, blank: ChoiceBlank) -> ChoiceCheck:
        """The grader marks each single option, or where several may be taken, all of them and each mistake's."""
        problem, item, marks = variant.problem, store(0, variant), {}
        mistaken = (part.sample(variant, variant.after(mistake)) for mistake in problem.mistakes_reaching(part))
        letters = [letter for letter, _ in blank.options]
        for text in filter(
            None, {*mistaken, ", ".join(letters), ", ".join(letters[:-1])} if blank.several else letters
        ):
            answers = [text if own is part else "" for own in problem.parts]
            mark = mark_item(problem, item, answers, self.credit, Reasons.NONE)[part.index]
            marks[text] = mark.verdict, mark.mistakes
        names = {name for _, own in marks.values() for name in own} | part.mistake_names()
        return ChoiceCheck(dict(sorted(marks.items())), {name: summary(name) for name in sorted(names)})

    def members(self, variant: Variant, part: Part) -> list[Case]:
        cases = []
        for mistake in variant.problem.mistakes_reaching(part):
            if may_be_named(variant.problem, part, mistake) and part.sample(variant, values := variant.after(mistake)):
                (blank,) = part.blanks(Variant(variant.problem, values, variant.shown))
                why = reason(variant, mistake, part, values)
                cases += (
                    [_known(variant, part, mistake, blank.members, why, self.credit)]
                    if isinstance(blank, SetBlank)
                    else []
                )
        return cases

    def formulas(self, variant: Variant, part: Part, blank: FormulaBlank) -> list[Case]:
        named = (own for own in blank.wrong if may_be_named(variant.problem, part, own.mistake))
        return [_known(variant, part, mistake, values, why, self.credit) for mistake, values, why in named]

    def by_name(self, name: str) -> Case:
        """For what a part can say of an answer by itself."""
        return Case(_CORE, [], (name,), summary(name), bool(self.credit.for_name(name)))


def _known(variant: Variant, part: Part, mistake: Mistake, gives: Any, why: str, credit: Credit) -> Case:
    rank = _CORE if mistake.core or variant.problem.nodes[part.answer].discrete else _RARE
    return Case(rank, gives, mistake.names, why, bool(credit.for_mistake(mistake)))


def _mistakes(right: Scenario, credit: Credit) -> Iterator[Case]:
    variant, part, length = right.variant, right.part, len(right.ranges[0])
    for mistake in variant.problem.mistakes_reaching(part):
        values = variant.after(mistake)
        if not is_numeric(value := values.get(part.answer)) or len(rows(value)) != length:
            continue
        if max(map(abs, rows(value))) >= _UNTYPABLE or not may_be_named(variant.problem, part, mistake):
            continue
        ranges = Scenario(variant, part, mistake.replaced, {}, values=values).ranges
        if ranges == right.ranges:
            continue
        boxes = [[_nearby(own, centre, right) for own in some] for centre, *some in zip(rows(value), *ranges)]
        case = _known(variant, part, mistake, boxes, reason(variant, mistake, part, values), credit)
        yield case._replace(filled=min(2, length))


def _nearby(own: Range, centre: Q, right: Scenario) -> Range:
    """The grader tries a mistake only on answers that come near its exact value."""
    most = Q(reach(float(centre), right.variant.problem.places, right.part))
    low, high = max(own.ends[0], centre - most), min(own.ends[1], centre + most)
    return Range((low + high) / 2, (high - low) / 2)


def _slips_of_the_pen(right: Scenario) -> Iterator[Case]:
    problem, values, key = right.variant.problem, right.values, rows(right.values[right.part.answer])
    if len(key) > 1:
        flipped = [[Range(-own, tolerance(right.part.places))] for own in key]
        yield Case(_ONE_SIGN, flipped, why=wording.ONE_SIGN, filled=2, among_right=True, most_missed=1)
    for name in (name for name in problem.visible if name in problem.given and type_of(values[name]) is VECTOR):
        if len(column := rows(values[name])) == len(key) and any(right.fits(column)):
            why = wording.COPIED_COLUMN.format(symbol=problem.symbols[name])
            yield Case(_COPY, _points(column), why=why, filled=len(key), voids=True)


class _Remembering(NamedTuple):
    """A working that goes through its steps only once for each pen."""

    nodes: Any
    places: int
    with_pen: Any
    written: Any


class _Roundings:
    """Stands in for the key's scenario, and asks `is_coarse` about every answer that one of its pens would write."""

    def __init__(self, right: Scenario, credit: Credit) -> None:
        self.right, self.variant, self.values, own = right, right.variant, right.values, right.working
        self.working: Any = _Remembering(own.nodes, own.places, cache(own.with_pen), cache(own.written))
        self.key, self.places, self.pays = (
            rows(self.values[right.part.answer]),
            right.part.places,
            credit.for_name(ROUNDING),
        )
        self.is_coarse = cache(self._is_coarse)

    def _is_coarse(self, numbers: tuple[Q, ...]) -> bool | None:
        """None, of an answer that is right."""
        if all(hits := self.right.fits(numbers)):
            return None
        answer = Answer(self.right.part, numbers, [RIGHT if hit else WRONG for hit in hits], numbers)
        return is_coarse(answer, self, habit=False)  # type: ignore[arg-type]

    def _case(self, rank: int, boxes: list[list[Range]], among_right: bool = False) -> Case:
        told = (ROUNDING,), why_too_coarse(self.variant.problem, self.right.part), bool(self.pays)
        return Case(rank, boxes, *told, among_right=among_right, varied=True)

    def cases(self) -> Iterator[Case]:
        if self.variant.problem.nodes[self.right.part.answer].discrete:
            return
        pens, key = coarse_pens(self.places), self.key
        alone = self._one_at_a_time(key, [list(map(pen, key)) for pen in pens])
        regions = [self._case(_COARSE, alone, among_right=True)] if any(alone) else []
        points = {tuple(map(pen, key)) for pen in pens if len(key) > 1}
        for worked, short in self._on_the_way(pens[1:]).items():
            rounded = tuple(round_to(own, self.places) for own in worked)
            in_full = tuple(round_to(own, self.places + 2) + Q(1, 10 ** (self.places + 3)) for own in worked)
            written = [self._one_at_a_time(answer, sorted(short)) for answer in (in_full, rounded)]
            if (found := self.is_coarse(in_full)) or (found is None and any(map(any, written))):
                near = [[Range(own, tolerance(self.places))] for own in worked]
                regions.append(self._case(_COARSE, [list(dict.fromkeys(chain(*own))) for own in zip(near, *written)]))
            points |= {*short, rounded}
        yield from regions
        # A short number is weaker evidence than one with all its digits, so each is asked about by itself.
        for numbers in sorted(points):
            if (found := self.is_coarse(numbers)) is not None and found != any(_holds(own, numbers) for own in regions):
                yield (
                    self._case(_EXACTLY_COARSE, _points(numbers)) if found else Case(_EXACTLY_COARSE, _points(numbers))
                )

    def _one_at_a_time(self, answer: Sequence[Q], others: Sequence[Sequence[Q]]) -> list[list[Range]]:
        """For each component, those of the other answers' numbers that are coarse when put in its place."""
        return [
            [Range(own, ZERO) for own in sorted(set(some)) if self.is_coarse((*answer[:at], own, *answer[at + 1 :]))]
            for at, some in enumerate(zip(*others))
        ]

    def _on_the_way(self, pens: list[Any]) -> dict[tuple[Q, ...], set[tuple[Q, ...]]]:
        """Each answer that coarse working leads to, and how the same pen would write that answer."""
        found: dict[tuple[Q, ...], set[tuple[Q, ...]]] = {}
        working: Working = self.working
        if working.nodes and (singles := single_pens(working)) is not None:
            for pen in (*pens, *singles):
                if worked := working.with_pen(pen):
                    found.setdefault(tuple(worked), set()).add(tuple(map(pen, worked)))
        return found
