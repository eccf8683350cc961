"""The functions that draw at random."""

from collections.abc import Callable
from random import Random
from typing import Any

from quizgen.boosting.exact import MISSING, Numbers, Q, Undefined, Vector, elementwise, rows, vector
from quizgen.engine.variant import shuffled

from .arrays import array, items
from .bounds import bounded, length_of, whole


def _span(low: Any, high: Any) -> tuple[int, int]:
    start, end = whole(low, "the low end"), whole(high, "the high end")
    if start > end:
        raise Undefined(f"the range from {start} to {end} is empty")
    return start, end - start + 1


def _filled(size: Any, draw: Callable[[], Any]) -> Any:
    """One value, a vector of a length, or a matrix of [rows, columns]."""
    if size is None:
        return draw()
    if not isinstance(size, Vector):
        return array(*[draw() for _ in range(length_of(size))])
    if size.shape != (2,):
        raise ValueError("a matrix's size is [rows, columns]")
    return bounded(_filled(size[0], lambda: _filled(size[1], draw)))


# These use only Random.random(), the one method whose sequence Python keeps the same between versions.
def _integers(random: Random, low: Q, high: Q, size: Q | None = None) -> Numbers:
    start, count = _span(low, high)
    if isinstance(size, Q):  # the commonest draw by far
        return vector([Q(start + int(random.random() * count)) for _ in range(length_of(size))])
    return _filled(size, lambda: Q(start + int(random.random() * count)))


def _nonzero(random: Random, low: Q, high: Q, size: Q | None = None) -> Numbers:
    if not low <= 0 <= high:
        return _integers(random, low, high, size)
    return _skip_zero(_integers(random, low, high - 1, size))


_skip_zero = elementwise(lambda value: value if value.numerator < 0 else value + 1)


def _choice(random: Random, *options: Any, size: Q | None = None) -> Any:
    if len(options) == 1 and isinstance(options[0], Vector):
        options = tuple(options[0])
    return _filled(size, lambda: options[int(random.random() * len(options))])


def _distinct(random: Random, low: Q, high: Q, size: Q) -> Vector:
    (start, count), length = _span(low, high), length_of(size)
    if length > count:
        raise Undefined(f"there are not {length} whole numbers from {low} to {high}")
    found: set[int] = set()
    while len(found) < length:
        found.add(start + int(random.random() * count))
    return vector(map(Q, sorted(found)))


def _with_missing(random: Random, v: Vector, count: Q) -> Vector:
    values = rows(v)
    if not 0 <= whole(count, "the count") <= len(values):
        raise ValueError(f"the count must be from 0 to {len(values)}")
    gaps = shuffled(random, range(len(values)))[: int(count)]
    return vector(MISSING if row in gaps else value for row, value in enumerate(values))


# Each entry is the function, how it is written, and what it gives.
DRAWS: dict[str, tuple[Callable[..., Any], str, str]] = {
    "integers": (_integers, "integers(low, high, size=n)", "whole numbers from low to high, both included"),
    "nonzero": (_nonzero, "nonzero(low, high, size=n)", "the same, without zero"),
    "choice": (_choice, "choice(a, b, ..., size=n)", "one of these numbers, vectors or quoted texts"),
    "distinct": (_distinct, "distinct(low, high, size=n)", "different whole numbers, in rising order"),
    "shuffled": (lambda random, v: array(*shuffled(random, items(v))), "shuffled(v)", "v in a random order"),
    "with_missing": (_with_missing, "with_missing(v, count)", "v with that many of its values missing"),
}
