"""Telling an answer that is rounded too far, or cut off, from one that merely lies near the key."""

from collections.abc import Iterator
from functools import cache, lru_cache

from quizgen.boosting.exact import Q, cut_to, round_to, rows
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.rounding import Pen, Working, is_inexact, near
from quizgen.engine.scenario import Scenario
from quizgen.engine.values import is_numeric

from . import wording
from .script import Answer
from .slips import chance

_CLOSE = Q(1, 20)  # a number rounded by more than this share of itself could as well be a guess
_LUCK = 0.3  # the most matches that luck may be expected to give, when one value on the way is taken to be rounded


@cache
def _rounding_to(places: int) -> Pen:
    return lambda number: round_to(number, places)


@cache
def _cutting_to(places: int) -> Pen:
    return lambda number: cut_to(number, places)


@lru_cache(maxsize=4096)
def _only(size: Q, pen: Pen) -> Pen:
    return lambda number: pen(number) if abs(number) == size else number


def coarse_pens(places: int) -> list[Pen]:
    return [_rounding_to(fewer) for fewer in range(places)] + [_cutting_to(kept) for kept in range(1, places + 1)]


def _has_digits_to_lose(number: Q) -> bool:
    return is_inexact(number, 1)


def single_pens(working: Working) -> list[Pen] | None:
    """Those that round just one value on the way. None, if there is nothing to round."""
    sizes, coarser = working.written(_has_digits_to_lose), map(_rounding_to, range(1, working.places))
    return [_only(size, pen) for pen in coarser for size in sizes if pen(size) != size] if sizes else None


def is_coarse(answer: Answer, scenario: Scenario, habit: bool) -> bool:
    """Whether the wrong components are a scenario's, coarsely rounded. Once that is a `habit`, less will convince."""
    places, value = answer.part.places, scenario.values.get(answer.part.answer)
    if not is_numeric(value) or len(centres := rows(value)) != len(answer.numbers):
        return False
    typed = {at: number for at in answer.missed if (number := answer.numbers[at])}
    gaps = {at: abs(number - centres[at]) for at, number in typed.items()}
    if len(typed) < len(answer.missed) or any(gap >= max(1, abs(centres[at]) * _CLOSE) for at, gap in gaps.items()):
        return False
    close = all(gap <= abs(centres[at]) * _CLOSE or is_inexact(typed[at], 1) for at, gap in gaps.items())
    pens = coarse_pens(places)
    # A whole vector written to fewer places convinces, where one short number would not.
    throughout = len(centres) > 1 and any(list(map(pen, centres)) == list(answer.numbers) for pen in pens)
    if (close or habit or throughout) and all(any(pen(centres[at]) == typed[at] for pen in pens) for at in typed):
        return True
    if not (close or habit) or not scenario.working.nodes:
        return False
    # On the way: and then the whole answer is given as asked, or in the same manner.
    return any(
        all(
            own is None or own == pen(centre) or near([own], centre, places)[0]
            for own, centre in zip(answer.numbers, worked)
        )
        for pen in _pens_on_the_way(answer, scenario, pens[1:])
        if (worked := scenario.working.with_pen(pen))
    )


def _pens_on_the_way(answer: Answer, scenario: Scenario, pens: list[Pen]) -> Iterator[Pen]:
    """Every value coarse, or else just one, if luck is unlikely to match so many."""
    if (singles := single_pens(scenario.working)) is None:
        return
    yield from pens
    if chance(answer, scenario) * len(singles) <= _LUCK:
        yield from singles


def why_too_coarse(problem: Problem, part: Part) -> str:
    sentence = wording.ROUNDED_TOO_FAR if problem.steps_may_be_rounded else wording.ROUNDED_ON_THE_WAY
    return wording.BEYOND_TOLERANCE if part.relative else sentence.format(places=part.places)
