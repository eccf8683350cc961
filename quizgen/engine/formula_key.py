"""The key to a formula: the points at which an answer is judged, and a formula that is right at all of them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import islice, pairwise, product
from random import Random
from statistics import median
from typing import NamedTuple

from quizgen.algebra.evaluation import borders, branch, evaluate
from quizgen.algebra.terms import OVER_ROWS, SWITCHES, Term, op, uses, walk
from quizgen.algebra.traced import NoFormula
from quizgen.algebra.tracing import MANY_ROWS, follow, trace
from quizgen.boosting.approximate import simplest
from quizgen.boosting.exact import Numbers, Q, round_to, rows, shaped_like
from quizgen.boosting.rough import Rough, plain
from quizgen.steps.sentences import tolerance

from .dependence import Dependence, Row, as_points, beside_borders
from .rounding import is_inexact
from .scope import UNDEFINED, Scope, StepFailure
from .values import is_numeric

_TRIES, _ROWS, _FEWEST = 400, 36, 8
_EQUAL = Q(1, 10**20)  # logs and exponentials have 40 digits, and a difference of large ones has fewer
_MOST_ROOM = Q(1, 50)  # of a value, for constants that are given to the stated places


class Point(NamedTuple):
    fresh: Scope  # the values that are varied
    named: Scope  # all that a formula may use
    right: Numbers


class NoKey(Exception):
    """Why a value cannot be asked for as a formula, and how to mend that."""


class FormulaKey:
    """For one convention and one set of the values that stay fixed, of which a formula may name the `constants`.
    `written` is the author's own formula, if any."""

    def __init__(
        self, dependence: Dependence, values: Scope, constants: Row, places: int, written: Term | None
    ) -> None:
        self.dependence, self.values, self.constants, self.places = dependence, values, constants, places
        self.lengths = dependence.lengths(values)
        fresh = dependence.fresh_rows(values, Random(0))
        tried = [row for row in islice(fresh, _TRIES) if len(row) == len(dependence.free)]
        # A step over the rows may need them to differ, as the log-odds of some labels does.
        found = list(islice(filter(self._is_defined, tried), _ROWS))
        found = found if len(found) == _ROWS or not self.lengths else tried[: 2 * _ROWS]
        if len(found) >= _FEWEST and (branch_of := self._branches(written, found)):
            found += beside_borders(found, branch_of, 4 * tolerance(places))
        self.points = list(filter(None, map(self._point, as_points(found, self.lengths))))
        if len(self.points) < _FEWEST:
            mend = "Say how to draw them, as in of: {y: 'choice(0, 1)', F: 'integers(-30, 30) / 10'}."
            raise NoKey("has no value for most fresh values of its names", mend)
        self.usual_size = median(abs(rows(point.right)[0]) for point in self.points)
        self.is_right = lru_cache(maxsize=4096)(self._is_right)
        self.term = next(filter(self._is_right, self._traced(found) if written is None else [written]), None)

    def _point(self, fresh: Scope) -> Point | None:
        scope = self.dependence.at(fresh, self.values)
        if not all(is_numeric(scope.get(name)) for name in (self.dependence.answer, *self.dependence.names)):
            return None
        return Point(
            fresh, self.constants | {name: scope[name] for name in self.dependence.names}, scope[self.dependence.answer]
        )

    def _is_defined(self, row: Row) -> bool:
        return bool(self._point(as_points([row], self.lengths)[0]))

    def _calculate(self, traced: Scope, name: str = "") -> Numbers:
        if not is_numeric(value := self.dependence.at(traced, self.values).get(name or self.dependence.answer)):
            raise NoFormula
        return value

    def _branches(self, written: Term | None, found: Sequence[Row]) -> Callable[[Row], Hashable] | None:
        """Tells which branch a row is on, if the formula has several. The steps decide, where they can be followed."""

        def by_steps(row: Row) -> Hashable:
            tests, term = follow(self._calculate, row, dict.fromkeys(self.lengths, 1))
            return tuple(tests), branch(term, row)

        def by_author(row: Row) -> Hashable:
            return branch(written or "", self.dependence.at(row, self.values) | self.constants)

        def guarded(find: Callable[[Row], Hashable]) -> Callable[[Row], Hashable]:
            @cache
            def cached(items: tuple[tuple[str, Q], ...]) -> Hashable:
                with suppress(*UNDEFINED, NoFormula):
                    return find(dict(items))
                return None

            return lambda row: cached(tuple(row.items()))

        with suppress(*UNDEFINED, NoFormula, StepFailure):
            tests, term = follow(self._calculate, found[0], dict.fromkeys(self.lengths, 1))
            return guarded(by_steps) if tests or uses(term, SWITCHES) else None
        return guarded(by_author) if written is not None and uses(written, SWITCHES) else None

    def _traced(self, found: Sequence[Row]) -> Iterable[Term]:
        """As a formula for one row, and failing that with sums over the rows; with constants by name if possible."""
        # Where all the names are equal there is often a corner, which the key should cover though no answer need.
        level = dict.fromkeys(found[0], next(iter(found[0].values())))
        drawn = {name: own for name, own in self.constants.items() if name in self.dependence.fixed}
        for length, named in product((1, MANY_ROWS) if self.lengths else (1,), (drawn, {}) if drawn else ({},)):
            lengths = dict.fromkeys(self.lengths, length)
            points = as_points([*found, *[level] * self._is_defined(level)] if length == 1 else found, lengths)
            with suppress(*UNDEFINED, NoFormula, StepFailure):
                yield trace(
                    self._calculate, [point | named for point in (points if length == 1 else points[:3])], lengths
                )

    def _is_right(self, term: Term) -> bool:
        return self.agrees(term, (point.right for point in self.points))

    def value_of(self, term: Term, point: Point) -> Numbers | None:
        try:
            return evaluate(term, point.named)
        except ArithmeticError:
            return None

    def agrees_at(self, term: Term, point: Point, expected: Numbers) -> bool:
        """A constant that is given to the stated places, such as 0.69 for ln 2, may be off by its rounding."""
        if (value := self.value_of(term, point)) is None:
            return False
        if _is_equal(value, expected):
            return True
        if not (rounded := _rounded_constants(term, self.places)):
            return False
        with suppress(ArithmeticError):
            return all(
                abs(plain(gap))
                <= min(
                    1.05 * sum(map(abs, getattr(gap, "moves", {}).values())),
                    _MOST_ROOM * max(abs(size), self.usual_size),
                )
                for gap, size in _gaps(evaluate(term, {**point.named, **rounded}), expected)
            )
        return False

    @cached_property
    def meanings(self) -> dict[str, Term]:
        """The constants, and the formula of each name that follows row by row from the others, as p does from F."""
        found, point = dict[str, Term](self.constants), self.points[0]
        first = {name: rows(own)[0] for name, own in point.fresh.items()}
        for name in (name for name in self.dependence.names if name not in first):
            with suppress(*UNDEFINED, NoFormula, StepFailure):
                term = trace(partial(self._calculate, name=name), [first], dict.fromkeys(self.lengths, 1))
                found |= {name: term} if self.agrees(term, (own.named[name] for own in self.points)) else {}
        return found

    def takes_work(self, term: Term) -> bool:
        """Whether it is more than one of its names, and moves with over half of the names that the key moves with."""
        copies = (own for name in self.dependence.names for own in (name, op("neg", name)))
        if any(self.agrees(term, (self.value_of(own, point) for point in self.points)) for own in copies):
            return False
        needed = self._moves_with(lambda point: point.right)
        return not needed or 2 * self._moves_with(lambda point: self.value_of(term, point)) > needed

    def _moves_with(self, value_at: Callable[[Point], Numbers | None]) -> int:
        def moves(name: str, point: Point, other: Point) -> bool:
            moved = self._point(point.fresh | {name: other.fresh[name]})
            first, second = value_at(point), moved and value_at(moved)
            return first is not None and second is not None and not _is_equal(first, second)

        pairs = list(pairwise(self.points[:_FEWEST]))
        return sum(any(moves(name, *pair) for pair in pairs) for name in self.dependence.free)

    def factor_of(self, term: Term) -> Q | None:
        """How many times the right formula this one is, if it is a multiple."""
        largest = max(self.points, key=lambda point: abs(rows(point.right)[0]))
        if (value := self.value_of(term, largest)) is None or not rows(value)[0] or not rows(largest.right)[0]:
            return None
        factor = simplest(rows(value)[0] / rows(largest.right)[0])
        is_constant = len({rows(point.right)[0] for point in self.points}) == 1  # any number is then a multiple
        fits = self.agrees(term, (point.right * factor for point in self.points))
        return factor if fits and (factor == -1 or not is_constant) else None

    def counterexample(self, term: Term, missed: Sequence[Point]) -> Point:
        """A point where a formula is wrong, to show its author: with short numbers, and of one row if that will do."""
        nearby = (self._shortened(point, places) for places in range(3) for point in missed[:_FEWEST])
        point = next((own for own in nearby if own and not self.agrees_at(term, own, own.right)), missed[0])
        if uses(term, OVER_ROWS) or uses(self.term or "", OVER_ROWS):
            return point

        def of_row(values: Scope, row: int) -> Scope:
            return {name: rows(own)[row % len(rows(own))] for name, own in values.items()}

        singles = (
            Point(of_row(point.fresh, at), of_row(point.named, at), own) for at, own in enumerate(rows(point.right))
        )
        return next((own for own in singles if not self.agrees_at(term, own, own.right)), point)

    def _shortened(self, point: Point, places: int) -> Point | None:
        """Nothing, if rounding takes it to a corner or out of the range that its names are drawn from."""
        fresh = {}
        for name, own in point.fresh.items():
            span = [item for other in self.points for item in rows(other.fresh[name])]
            is_whole = all(item.denominator == 1 for item in rows(self.values[name]))
            short = [round_to(item, 0 if is_whole else places) for item in rows(own)]
            if min(short) < min(span) or max(short) > max(span):
                return None
            fresh[name] = shaped_like(own, short)
        if not (near := self._point(fresh)):
            return None
        sides = (self.value_of(own, near) for own in borders(self.term or ""))
        return None if any(own is None or 0 in rows(own) for own in sides) else near

    def agrees(self, term: Term, expected: Iterable[Numbers | None]) -> bool:
        """With a value for each point. A mistake has none where it does no harm, or where its formula has none."""
        compared = False
        for point, value in zip(self.points, expected):
            if value is None and self.value_of(term, point) is None:
                continue
            if not self.agrees_at(term, point, point.right if value is None else value):
                return False
            compared |= value is not None
        return compared


def _is_equal(value: Numbers, expected: Numbers) -> bool:
    return all(abs(gap) <= _EQUAL * (1 + abs(size)) for gap, size in _gaps(value, expected))


def _gaps(value: Numbers, expected: Numbers) -> Iterable[tuple[Q, Q]]:
    """A formula that is the same for every row stands for a whole vector."""
    gaps = value - expected
    return zip(rows(gaps), rows(expected + gaps * 0 if len(rows(expected)) == 1 < len(rows(gaps)) else expected))


@lru_cache(maxsize=4096)
def _rounded_constants(term: Term, places: int) -> dict[Q, Rough]:
    found: dict[Q, Rough] = {}
    for number in (own for own in walk(term) if isinstance(own, Q) and is_inexact(own, max(1, places - 1))):
        typed = next((kept for kept in range(60) if not is_inexact(number, kept)), None)
        found |= {number: Rough(number, {number: float(tolerance(typed))})} if typed else {}
    return found
