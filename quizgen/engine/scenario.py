"""One way in which a student may have worked a part: the problem recomputed with something replaced."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any

from quizgen.boosting.exact import Numbers, Q, rows
from quizgen.steps.sentences import tolerance

from .part import Part
from .problem import Mistake, Node, work
from .rounding import Range, Rooms, Working, margin_of, places_for, within_margin
from .scope import Run, Scope, fixed
from .values import is_numeric, same

if TYPE_CHECKING:
    from .variant import Variant

_NEARBY_UNITS, _NEARBY_SHARE = 12, 0.03  # of the last place, and of the number; rounding seldom moves an answer more


def reach(number: float, places: int, part: Part) -> float:
    share = max(_NEARBY_SHARE, 2 * float(part.relative)) if part.relative else _NEARBY_SHARE
    return _NEARBY_UNITS * 10.0 ** -min(places, part.places) + abs(number) * share


class Scenario:
    """`replaced` holds steps that are worked another way, and `held` values that are taken as they are.

    `inexact` holds the sizes of any of those which the student may have had to more places than they typed.
    Scenarios that differ only in their part may have `shared` rooms, by the number of places.
    """

    __slots__ = ("_ranges", "_shared", "held", "inexact", "part", "replaced", "values", "variant")

    def __init__(
        self,
        variant: Variant,
        part: Part,
        replaced: Mapping[str, Run],
        held: Scope,
        inexact: Collection[Q] = (),
        values: Scope | None = None,
        shared: dict[int, Rooms] | None = None,
    ) -> None:
        self.variant, self.part, self.replaced, self.held = variant, part, replaced, held
        self.inexact, self._shared = inexact, {} if shared is None else shared
        self.values = values or (variant.recompute(replaced, part, held) if replaced or held else variant.values)
        self._ranges: list[list[Range]] | None = None

    @property
    def lines(self) -> tuple[Node, ...]:
        return self.variant.problem.lines(self.part, frozenset(self.held), frozenset(self.replaced))

    @property
    def working(self) -> Working:
        runs = {name: fixed(value) for name, value in self.held.items()} | dict(self.replaced)
        return Working(self.lines, runs, self.values, max(self.variant.problem.places, self.part.places))

    @property
    def ranges(self) -> list[list[Range]]:
        """The sets of ranges, one for each component, in which this working's answer may be typed."""
        if self._ranges is None:
            self._ranges = list(self.each_set_of_ranges())
        return self._ranges

    def each_set_of_ranges(self) -> Iterator[list[Range]]:
        part, working = self.part, self.working
        if self.variant.problem.steps_may_be_rounded and working.nodes and not part.relative:
            spare = tolerance(part.places) - tolerance(working.places)
            if (rooms := self._shared.get(working.places)) is None:
                rooms = self._shared[working.places] = Rooms(working, self.inexact)
            for ranges in rooms.ranges(working.nodes):
                yield [Range(centre, margin + spare) for centre, margin in ranges] if spare else ranges
        else:
            yield [Range(own, margin_of(part, own)) for own in rows(self.values[part.answer])]
        yield from ([Range(own, margin_of(part, own))] for own in part.tied_with(self.values))

    def fits(self, numbers: Sequence[Q | None]) -> list[bool]:
        hits = within_margin(numbers, value := self.values.get(self.part.answer), self.part)
        if False not in hits or not is_numeric(value) or len(rows(value)) != len(numbers):
            return hits
        return [any(own.holds(number) for own in ranges) for number, *ranges in zip(numbers, *self.ranges)]


class Trials:
    """Tries many replacements on top of one scenario, at little cost for those that come nowhere near some numbers."""

    def __init__(self, start: Scenario, numbers: Sequence[Q | None]) -> None:
        self.start, self._held, self._length = start, frozenset(start.held), len(numbers)
        places = start.variant.problem.places
        self._windows = [
            (at, (centre := float(number)) - (most := reach(centre, places, start.part)), centre + most)
            for at, number in enumerate(numbers)
            if number is not None
        ]

    def is_near(self, items: Sequence[Any]) -> bool:
        if len(items) != self._length:
            return False
        try:
            for at, low, high in self._windows:
                if not low <= float(items[at]) <= high:
                    return False
        except (OverflowError, TypeError, ValueError):  # too large, or no number
            return False
        return True

    def near(self, replaced: Mapping[str, Run]) -> Scenario | None:
        start, part = self.start, self.start.part
        plan = start.variant.problem.plan(frozenset(replaced), self._held, part, False)
        values = work(plan, replaced, start.values.copy())
        if self._windows:
            value = values.get(part.answer)
            if value is None or not self.is_near(rows(value)) or not is_numeric(value):
                return None
        return Scenario(start.variant, part, replaced, start.held, start.inexact, values)


class AnswerKey:
    """A part's accepted ranges and known mistakes: the one source for the grader, practice and the platforms."""

    def __init__(self, variant: Variant, part: Part) -> None:
        self.variant, self.part, self.right = variant, part, Scenario(variant, part, {}, {}, shared=variant.rooms)

    @property
    def accepted(self) -> list[list[Range]]:
        return self.right.ranges

    def passes(self, value: Numbers) -> list[bool]:
        """For each component, whether a value would be accepted."""
        items, places, accepted = rows(value), places_for(self.part, value), self.right.ranges
        if len(items) != len(accepted[0]):
            return [False] * len(items)
        if len(accepted) == 1:
            return list(map(Range.admits, accepted[0], items, repeat(places)))
        return [any(own.admits(item, places) for own in ranges) for item, *ranges in zip(items, *accepted)]

    @property
    def mistakes(self) -> list[tuple[Mistake, Numbers]]:
        """What each known mistake gives, where that is not accepted as right. A core one speaks for any it equals."""
        found = self.core_mistakes
        others = self._values(own for own in self.variant.problem.mistakes_reaching(self.part) if not own.core)
        return found + [pair for pair in others if not any(same(pair[1], value) for _, value in found)]

    @property
    def core_mistakes(self) -> list[tuple[Mistake, Numbers]]:
        return self._values(own for own in self.variant.problem.mistakes_reaching(self.part) if own.core)

    def _values(self, mistakes: Iterable[Mistake]) -> list[tuple[Mistake, Numbers]]:
        length = len(self.accepted[0])
        values = ((mistake, self.variant.after(mistake).get(self.part.answer)) for mistake in mistakes)
        return [
            (mistake, value)
            for mistake, value in values
            if is_numeric(value) and len(rows(value)) == length and not all(self.passes(value))
        ]

    def ranges_of(self, mistake: Mistake) -> list[Range]:
        scenario = Scenario(self.variant, self.part, mistake.replaced, {}, values=self.variant.after(mistake))
        return next(scenario.each_set_of_ranges())
