"""The one rule on rounding, for the key, carried work, mistakes, practice and exports.

Each inexact value that a student would write down is moved by half a unit of the last place, one at a time. The sizes
of the effects on an answer add up to its room, on top of the usual half unit. Exact working gets no room.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from quizgen.boosting.exact import ZERO, Numbers, Q, round_to, rows, using_pen
from quizgen.boosting.rough import Rough, plain
from quizgen.steps.sentences import tolerance

from .part import Part
from .problem import Node
from .scope import UNDEFINED, Run, Scope
from .values import is_numeric, numbers_in, type_of

Pen = Callable[[Q], Q]  # what a student writes down for a number
_SPARE_PLACES = 4  # to which the room is worked out, beyond the answer's own


class Range(NamedTuple):
    centre: Q
    margin: Q

    @property
    def ends(self) -> tuple[Q, Q]:
        return self.centre - self.margin, self.centre + self.margin

    def holds(self, number: Q | None) -> bool:
        return number is not None and abs(number - self.centre) <= self.margin

    def admits(self, value: Q, places: int) -> bool:
        """Whether a value is inside, typed either exactly or rounded."""
        if (beyond := abs(value - self.centre) - self.margin) > tolerance(places):
            return False
        return beyond <= 0 or self.holds(round_to(value, places))


def is_inexact(number: Q, places: int) -> bool:
    return 10**places % number.denominator != 0


def near(answer: Sequence[Q | None], centre: Any, places: int) -> list[bool]:
    """For each component of an answer, whether it is within half a unit of the last place, edge included."""
    if not is_numeric(centre) or len(targets := rows(centre)) != len(answer):
        return [False] * len(answer)
    limit = tolerance(places)
    return [item is not None and abs(item - target) <= limit for item, target in zip(answer, targets)]


def margin_of(part: Part, centre: Q) -> Q:
    """How far from a value an answer to this part may be, before any room for rounding on the way."""
    return part.relative * abs(centre) if part.relative and centre else tolerance(part.places)


def places_for(part: Part, value: Numbers) -> int:
    """To how many places a value must be written to be accepted with ease."""
    if not part.relative:
        return part.places
    least = min(margin_of(part, item) for item in rows(value))
    return next((places for places in range(part.places, 60) if 10 * tolerance(places) <= least), 60)


def within_margin(answer: Sequence[Q | None], centre: Any, part: Part) -> list[bool]:
    """The same as `near`, by a part's own rule."""
    if not part.relative or not is_numeric(centre) or len(rows(centre)) != len(answer):
        return near(answer, centre, part.places)
    return [Range(target, margin_of(part, target)).holds(item) for item, target in zip(answer, rows(centre))]


def could_pass_for(value: Numbers, centre: Numbers, places: int) -> list[bool]:
    """The same for a value that may be typed either exactly or rounded."""
    items, targets, half = rows(value), rows(centre), tolerance(places)
    if len(items) != len(targets):
        return [False] * len(items)
    return [Range(target, half).admits(item, places) for item, target in zip(items, targets)]


class Working(NamedTuple):
    """The steps on the way to an answer, the last being its own, with the values that they give."""

    nodes: Sequence[Node]
    replaced: Mapping[str, Run]
    values: Scope
    places: int

    def with_pen(self, pen: Pen, choose_again: bool = True) -> list[Q] | None:
        """The answer's numbers, if every value on the way is written down with a pen."""
        half = tolerance(self.places)
        scope, value = self.values.copy(), None
        with using_pen(pen):
            for node in self.nodes:
                if node.discrete and not choose_again:
                    value = scope.get(node.name)
                    continue
                try:
                    value = (self.replaced.get(node.name) or node.run)(scope)
                except UNDEFINED:
                    value = None
                    scope.pop(node.name, None)
                    continue
                # Nobody carries on with a small rate or weight as zero.
                unwritten = node is self.nodes[-1] or max(map(abs, numbers_in(value)), default=0) < half
                scope[node.name] = value if unwritten else type_of(value).map(value, pen)
        fits = is_numeric(value) and len(rows(value)) == len(rows(self.values[self.nodes[-1].name]))
        return rows(value) if fits else None

    def written(self, wanted: Callable[[Q], bool]) -> list[Q]:
        """The distinct sizes of some of the numbers that are written down on the way."""
        numbers: list[Q] = []

        def note(number: Q) -> Q:
            numbers.append(number)
            return number

        self.with_pen(note, choose_again=False)
        return list(dict.fromkeys(filter(wanted, map(abs, numbers))))

    def ranges(self, also_inexact: Collection[Q] = ()) -> Iterator[list[Range]]:
        """The ranges of each component. A second set follows where rounding leads elsewhere, as to another split."""
        centres, places, half = rows(self.values[self.nodes[-1].name]), self.places, tolerance(self.places)
        sizes: set[Q] = set()

        def nudge(number: Any) -> Any:
            exact = plain(number)
            if not (is_inexact(exact, places) or (also_inexact and abs(exact) in also_inexact)):
                return number
            # A number is rounded the same way wherever it is written, and with either sign.
            sizes.add(size := abs(exact))
            return Rough(exact, {**getattr(number, "moves", {}), size: float(half if exact > 0 else -half)})

        rough = self.with_pen(nudge, choose_again=False)
        rooms = map(self._room, rough) if sizes and rough else repeat(ZERO)
        yield (first := [Range(centre, half + room) for centre, room in zip(centres, rooms)])
        rounded = self.with_pen(lambda number: round_to(number, places)) if sizes else None
        if rounded and not all(map(Range.holds, first, rounded)):
            yield [Range(centre, half) for centre in rounded]

    def _room(self, number: Any) -> Q:
        # The answer itself has its half unit already.
        moves = [abs(move) for size, move in getattr(number, "moves", {}).items() if size != abs(plain(number))]
        scale = 10 ** (self.places + _SPARE_PLACES)
        return Q(round(room), scale) if math.isfinite(room := sum(moves) * scale) else ZERO
