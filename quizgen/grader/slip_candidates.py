"""The generic slips that could lie behind one wrong answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import ONE, OutOfDomain, Q, from_text, round_to, rows, shaped_like
from quizgen.engine.problem import Node
from quizgen.engine.scope import Run, Scope, apply
from quizgen.engine.values import is_numeric
from quizgen.steps.mistakes import (
    CONSTANT_FACTOR,
    LOST_SIGN,
    MISCOPIED,
    ROW_LEFT_OUT,
    SUMMARIES,
    WRONG_COUNT,
    WRONG_ORDER,
)
from quizgen.steps.notation import decimal, exact, is_decimal

from . import wording
from .script import Answer, Script, Slip

_FACTORS = (-ONE, Q(2), Q(1, 2), Q(10), Q(1, 10), Q(100), Q(1, 100))
_SWAPPED, _POINT_MOVED = 1, 2  # two of the sorts of miscopy


class Site(NamedTuple):
    """One number in the working: a name, and a component of its value."""

    name: str
    at: int


def sites_of(names: Sequence[str], values: Scope) -> list[Site]:
    return [Site(name, at) for name in names if is_numeric(values.get(name)) for at in range(len(rows(values[name])))]


def with_numbers(value: Any, numbers: dict[int, Any]) -> Any:
    """A number or a vector, with some components replaced."""
    return shaped_like(value, (numbers.get(at, item) for at, item in enumerate(rows(value))))


class Miscopies(NamedTuple):
    numbers: tuple[Q, ...]
    moves: np.ndarray  # how far each is from the number given
    sorts: np.ndarray  # a number for each sort of miscopy


@lru_cache(maxsize=8192)
def miscopies(number: Q, beside: tuple[Q, ...]) -> Miscopies:
    """With the other sign, two digits swapped, the point moved, a neighbouring row's value, or one digit wrong."""
    text = decimal(number, 6) if is_decimal(number) else ""
    digits = [at for at, letter in enumerate(text) if letter.isdigit()]
    swapped = [Q(f"{text[:a]}{text[b]}{text[a + 1 : b]}{text[a]}{text[b + 1 :]}") for a, b in pairwise(digits)]
    written = digits[1:] if 0 < abs(number) < 1 else digits
    one_digit = [from_text(f"{text[:at]}{new}{text[at + 1 :]}") for at in written for new in range(10)]
    found: dict[Q, int] = {}
    for sort, numbers in enumerate(([-number], swapped, [number * 10, number / 10], beside, one_digit)):
        found |= {own: sort for own in numbers if own != number and own not in found}
    return Miscopies(tuple(found), np.array([float(own - number) for own in found]), np.array([*found.values()], int))


def set_number(script: Script, site: Site, number: Q, held: Scope) -> dict[str, Run]:
    """The replacement that gives one number of the working another value."""
    node, values = script.problem.nodes[site.name], script.variant.values | held
    worked = site.name not in held and site.name not in script.problem.given
    return {site.name: lambda scope: with_numbers(node.run(scope) if worked else values[site.name], {site.at: number})}


def miscopy(script: Script, site: Site, number: Q, held: Scope, alike: int) -> Slip:
    """Only a given number's is described, since the student's own working is not there to quote."""
    replaced = set_number(script, site, number, held)
    if site.name not in script.problem.given:
        return Slip("", replaced)
    sentence = wording.MISCOPIED_IN_TABLE if site.name in script.problem.table else wording.MISCOPIED_IN_TEXT
    blanks = {
        "used": exact(number),
        "given": exact(rows(script.variant.values[site.name])[site.at]),
        "row": site.at + 1,
    }
    return Slip(MISCOPIED, replaced, sentence.format(**blanks), alike=alike)


def _times(run: Run, factor: Q) -> Run:
    def multiple(scope: Scope) -> Any:
        if not is_numeric(value := run(scope)):
            raise OutOfDomain("only numbers have multiples")
        return value * factor

    return multiple


def scaled(nodes: Sequence[Node], factor: Q) -> dict[str, Run]:
    return {node.name: _times(node.run, factor) for node in nodes}


def _without_row(node: Node, row: int, size: int) -> Run:
    def shortened(value: Any) -> Any:
        return np.delete(value, row, axis=-1) if isinstance(value, np.ndarray) and value.shape[-1] == size else value

    def run(scope: Scope) -> Any:
        if call := node.call:
            return apply(call.step, call.step.value, call.convention(scope), *map(shortened, call.arguments(scope)))
        return node.run(scope | {name: shortened(scope.get(name)) for name in node.needs})

    return run


def _rows_combined(node: Node, values: Scope) -> int:
    """How many rows a step combines into fewer numbers, if it does."""
    inputs = (values.get(name) for name in node.needs)
    size = max((value.shape[-1] for value in inputs if isinstance(value, np.ndarray)), default=0)
    return (
        size if not node.discrete and is_numeric(values.get(node.name)) and len(rows(values[node.name])) < size else 0
    )


def _is_average(node: Node, values: Scope, size: int) -> bool:
    """Whether a step divides by its number of rows, so that listing every row twice changes nothing."""
    doubled = {
        name: np.concatenate([value, value], axis=-1)
        for name in node.needs
        if isinstance(value := values[name], np.ndarray) and value.shape[-1] == size
    }
    try:
        return len(rows(values[node.name])) == 1 and rows(node.run(values | doubled)) == rows(values[node.name])
    except (ArithmeticError, OutOfDomain):
        return False


def step_slips(script: Script, route: Sequence[Node], values: Scope) -> Iterator[Slip]:
    """A row left out or a wrong count, at one step."""
    for node in route:
        symbol = script.problem.symbols[node.name]
        if size := _rows_combined(node, values):
            average = _is_average(node, values, size)
            for row in range(size):
                sentence = wording.ROW_LEFT_OUT.format(row=row + 1, symbol=symbol)
                shorter = _without_row(node, row, size)
                yield Slip(ROW_LEFT_OUT, {node.name: shorter}, sentence, alike=size)
                if average:  # and yet divided by the full count
                    yield Slip(ROW_LEFT_OUT, {node.name: _times(shorter, Q(size - 1, size))}, sentence, alike=size)
            for count in (size - 1, size + 1) if average else ():
                sentence = wording.WRONG_COUNT.format(used=count, rows=size, symbol=symbol)
                yield Slip(WRONG_COUNT, scaled([node], Q(size, count)), sentence, gives_key_away=True, alike=2)


def result_slips(answer: Answer, node: Node, expected: list[Q], places: int) -> Iterator[Slip]:
    """Slips in the answer itself: a constant factor, the order, or one number's sign or digits."""
    typed, (at, *others) = answer.numbers, answer.missed
    number = typed[at]
    assert number is not None
    if not others and len(typed) > 1:
        sentence = wording.LOST_SIGN.format(number=at + 1)
        yield Slip(LOST_SIGN, _written_as(node, {at: -expected[at]}), sentence, True, alike=len(typed))
    if not others:
        tried = miscopies(own := round_to(expected[at], places), ())
        if number in tried.numbers and tried.sorts[tried.numbers.index(number)] in (_SWAPPED, _POINT_MOVED):
            sentence = wording.MISWRITTEN.format(used=exact(number), right=exact(own))
            yield Slip(MISCOPIED, _written_as(node, {at: number}), sentence, True, alike=len(typed) + 2)
    factors = _FACTORS if others else _FACTORS[:3]  # for one number, a factor of ten is a moved point
    for factor in factors:
        sentence = wording.CONSTANT_FACTOR.format(factor=exact(factor))
        yield Slip(CONSTANT_FACTOR, scaled([node], factor), sentence, True, alike=len(factors))
    if len(set(typed)) > 2 and None not in typed and len(others) + 1 == len(typed):
        # With three different numbers, one settles the factor and the others test it.
        largest = max(range(len(typed)), key=lambda row: abs(expected[row]))
        if expected[largest] and (factor := (typed[largest] or 0) / expected[largest]) not in _FACTORS:
            yield Slip(CONSTANT_FACTOR, scaled([node], factor), wording.COMMON_FACTOR, alike=10**places)
    if others and None not in typed and Counter(typed) == Counter(round_to(own, places) for own in expected):
        yield Slip(WRONG_ORDER, _written_as(node, dict(enumerate(typed))), SUMMARIES[WRONG_ORDER])


def _written_as(node: Node, numbers: dict[int, Any]) -> dict[str, Run]:
    return {node.name: lambda scope: with_numbers(node.run(scope), numbers)}
