"""The one rule on rounding, for the key, carried work, mistakes, practice and exports.

Each inexact value that a student would write down is moved by half a unit of the last place, one at a time. The sizes
of the effects on an answer add up to its room, on top of the usual half unit. Exact working gets no room.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import Any, NamedTuple

from quizgen.boosting.exact import ZERO, Numbers, Q, round_to, rows, using_pen
from quizgen.boosting.rough import Rough, plain
from quizgen.steps.sentences import tolerance

from .part import Part
from .problem import Node
from .scope import UNDEFINED, Run, Scope
from .values import is_numeric, type_of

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
        if (gap := abs(value - self.centre)) <= self.margin:
            return True
        return (
            is_inexact(value, places) and gap - self.margin <= tolerance(places) and self.holds(round_to(value, places))
        )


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
        return _Paper(self, pen, choose_again).answer(self.nodes)

    def written(self, wanted: Callable[[Q], bool]) -> list[Q]:
        """The distinct sizes of some of the numbers that are written down on the way."""
        numbers: list[Q] = []

        def note(number: Q) -> Q:
            numbers.append(number)
            return number

        self.with_pen(note, choose_again=False)
        return list(dict.fromkeys(filter(wanted, map(abs, numbers))))


class _Paper:
    """Steps as they are worked with one pen. Each is worked once, however many answers follow from it."""

    def __init__(self, working: Working, pen: Pen, choose_again: bool) -> None:
        self.working, self.pen, self.choose_again = working, pen, choose_again
        self._scope = working.values.copy()
        self._results: Scope = {}  # as they were before being written down
        self._latest = ""  # an answer is not written down until a step follows it

    def answer(self, nodes: Sequence[Node]) -> list[Q] | None:
        with using_pen(self.pen):
            for node in nodes:
                if node.name not in self._results:
                    self._results[node.name] = self._work(node)
        value, right = self._results[nodes[-1].name], self.working.values[nodes[-1].name]
        return items if is_numeric(value) and len(items := rows(value)) == len(rows(right)) else None

    def _work(self, node: Node) -> Any:
        scope = self._scope
        if self._latest:
            kind, half = type_of(value := self._results[self._latest]), tolerance(self.working.places)
            # Nobody carries on with a small rate or weight as zero.
            is_written = any(abs(plain(number)) >= half for number in kind.numbers(value))
            scope[self._latest], self._latest = kind.map(value, self.pen) if is_written else value, ""
        if node.discrete and not self.choose_again:
            return scope.get(node.name)
        try:
            value = (self.working.replaced.get(node.name) or node.run)(scope)
        except UNDEFINED:
            scope.pop(node.name, None)
            return None
        self._latest = node.name
        return value


class Rooms:
    """The accepted ranges of any answers that follow from one working."""

    def __init__(self, working: Working, also_inexact: Collection[Q] = ()) -> None:
        self.working, places = working, working.places
        self._nudged = nudged = set[Q]()
        half = float(tolerance(places))

        def nudge(number: Any) -> Any:
            exact = plain(number)
            if not (is_inexact(exact, places) or (also_inexact and abs(exact) in also_inexact)):
                return number
            # A number is rounded the same way wherever it is written, and with either sign.
            nudged.add(size := abs(exact))
            move = {size: half if exact.numerator > 0 else -half}
            return Rough(exact, number.moves | move if type(number) is Rough else move)

        self._rough = _Paper(working, nudge, choose_again=False)

    @cached_property
    def _rounded(self) -> _Paper:
        return _Paper(self.working, partial(round_to, places=self.working.places), choose_again=True)

    def ranges(self, nodes: Sequence[Node]) -> Iterator[list[Range]]:
        """The ranges of each component. A second set follows where rounding leads elsewhere, as to another split."""
        centres, half = rows(self.working.values[nodes[-1].name]), tolerance(self.working.places)
        rough = self._rough.answer(nodes)
        margins = [half + self._room(own) for own in rough] if self._nudged and rough else repeat(half)
        yield (first := list(map(Range, centres, margins)))
        rounded = self._rounded.answer(nodes) if self._nudged else None
        if rounded and not all(map(Range.holds, first, rounded)):
            yield [Range(centre, half) for centre in rounded]

    def _room(self, number: Any) -> Q:
        if type(number) is not Rough:
            return ZERO
        own = abs(number.exact)  # the answer itself has its half unit already
        moves = [abs(move) for size, move in number.moves.items() if size != own]
        scale = 10 ** (self.working.places + _SPARE_PLACES)
        return Q(round(room), scale) if math.isfinite(room := sum(moves) * scale) else ZERO
