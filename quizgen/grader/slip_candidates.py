"""The generic slips that could lie behind one wrong answer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import ONE, OutOfDomain, Q, from_text, round_to, rows
from quizgen.engine.problem import Node, Problem, per_problem
from quizgen.engine.scope import Run, Scope, apply
from quizgen.engine.values import is_numeric, numbers_in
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
from .sites import Site, with_numbers

_FACTORS = (-ONE, Q(2), Q(1, 2), Q(10), Q(1, 10), Q(100), Q(1, 100))
_SIGN, _SWAPPED, _POINT_MOVED, _BESIDE, _ONE_DIGIT = range(5)  # the sorts of miscopy


class Miscopies(NamedTuple):
    numbers: list[Q | str]  # most are never worked exactly, and so stay texts
    moves: np.ndarray  # how far each is from the number given
    sorts: np.ndarray  # a number for each sort of miscopy

    def exactly(self, at: int) -> Q:
        return from_text(own) if isinstance(own := self.numbers[at], str) else own


@lru_cache(maxsize=8192)
def _written_wrongly(number: Q) -> dict[float, tuple[Q | str, int]]:
    text = decimal(number, 6) if is_decimal(number) else ""
    digits = [at for at, letter in enumerate(text) if letter.isdigit()]
    swapped = [f"{text[:a]}{text[b]}{text[a + 1 : b]}{text[a]}{text[b + 1 :]}" for a, b in pairwise(digits)]
    written = digits[1:] if 0 < abs(number) < 1 else digits
    one_digit = [f"{text[:at]}{new}{text[at + 1 :]}" for at in written for new in "0123456789"]
    sorts: dict[int, Sequence[Q | str]] = {_SIGN: [-number], _SWAPPED: swapped}
    sorts |= {_POINT_MOVED: [number * 10, number / 10], _ONE_DIGIT: one_digit}
    found: dict[float, tuple[Q | str, int]] = {}
    for sort, numbers in sorts.items():
        for own in numbers:
            found.setdefault(float(own), (own, sort))
    found.pop(float(number), None)
    return found


@lru_cache(maxsize=8192)
def miscopies(number: Q, beside: tuple[Q, ...]) -> Miscopies:
    """With the other sign, two digits swapped, the point moved, a neighbouring row's value, or one digit wrong."""
    found = dict(_written_wrongly(number))
    for own in beside:
        if own != number and found.get(float(own), (own, _ONE_DIGIT))[1] == _ONE_DIGIT:
            found[float(own)] = own, _BESIDE
    numbers, sorts = zip(*found.values()) if found else ((), ())
    return Miscopies(list(numbers), np.array([*found]) - float(number), np.array(sorts, int))


def set_number(script: Script, site: Site, number: Q, held: Scope) -> dict[str, Run]:
    """The replacement that gives one number of the working another value."""
    node, values = script.problem.nodes[site.name], script.variant.values | held
    worked = site.name not in held and site.name not in script.problem.given
    return {site.name: lambda scope: with_numbers(node.run(scope) if worked else values[site.name], {site.at: number})}


def miscopy(script: Script, site: Site, number: Q, replaced: dict[str, Run], alike: int) -> Slip:
    """Only a given number's is described, since the student's own working is not there to quote."""
    if site.name not in script.problem.given:
        return Slip("", replaced)
    sentence = wording.MISCOPIED_IN_TABLE if site.name in script.problem.table else wording.MISCOPIED_IN_TEXT
    blanks = {
        "used": exact(number),
        "given": exact(rows(script.variant.values[site.name])[site.at]),
        "noun": script.problem.row_name.noun(),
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
    others = np.arange(size) != row

    def shortened(value: Any) -> Any:
        return value[..., others] if isinstance(value, np.ndarray) and value.shape[-1] == size else value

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


def step_slips(problem: Problem, route: Sequence[Node], values: Scope) -> Iterator[Slip]:
    """A row left out or a wrong count, at one step."""
    for node in route:
        if size := _rows_combined(node, values):
            yield from _slips_in_combining(problem, node, size, _is_average(node, values, size))


@per_problem
def _slips_in_combining(problem: Problem, node: Node, size: int, is_average: bool) -> list[Slip]:
    symbol, name, found = problem.symbols[node.name], problem.row_name, []
    for row in range(size):
        sentence, shorter = (
            wording.ROW_LEFT_OUT.format(noun=name.noun(), row=row + 1, symbol=symbol),
            _without_row(node, row, size),
        )
        found.append(Slip(ROW_LEFT_OUT, {node.name: shorter}, sentence, alike=size))
        if is_average:  # and yet divided by the full count
            found.append(Slip(ROW_LEFT_OUT, {node.name: _times(shorter, Q(size - 1, size))}, sentence, alike=size))
    for count in (size - 1, size + 1) if is_average else ():
        sentence = wording.WRONG_COUNT.format(used=count, rows=size, nouns=name.noun(several=True), symbol=symbol)
        found.append(Slip(WRONG_COUNT, scaled([node], Q(size, count)), sentence, gives_key_away=True, alike=2))
    return found


def result_slips(script: Script, answer: Answer, node: Node, expected: list[Q]) -> Iterator[Slip]:
    """Slips in the answer itself: a constant factor, the order, or one number's sign or digits."""
    typed, (at, *others), places = answer.numbers, answer.missed, answer.part.places
    number = typed[at]
    assert number is not None
    if not others and len(typed) > 1:
        sentence = wording.LOST_SIGN.format(number=at + 1)
        yield Slip(LOST_SIGN, _written_as(node, {at: -expected[at]}), sentence, True, alike=len(typed))
    if not others:
        _, sort = _written_wrongly(own := round_to(expected[at], places)).get(float(number), (None, None))
        if sort in (_SWAPPED, _POINT_MOVED):
            sentence = wording.MISWRITTEN.format(used=exact(number), right=exact(own))
            yield Slip(MISCOPIED, _written_as(node, {at: number}), sentence, True, alike=len(typed) + 2)
    factors = _FACTORS if others else _FACTORS[:3]  # for one number, a factor of ten is a moved point
    starts = [(trials, numbers_in(trials.start.values.get(node.name))) for trials in script.starts(answer)]
    for factor in factors:
        if any(trials.is_near([item * factor for item in items]) for trials, items in starts):
            sentence = wording.CONSTANT_FACTOR.format(factor=exact(factor))
            yield Slip(CONSTANT_FACTOR, scaled([node], factor), sentence, True, alike=len(factors))
    if len(others) > 1 and len(others) + 1 == len(typed) and len(set(typed)) > 2:
        # With three different numbers, one settles the factor and the others test it.
        largest = max(range(len(typed)), key=lambda row: abs(expected[row]))
        if expected[largest] and (factor := (typed[largest] or 0) / expected[largest]) not in _FACTORS:
            yield Slip(CONSTANT_FACTOR, scaled([node], factor), wording.COMMON_FACTOR, alike=10**places)
    if others and None not in typed and sorted(typed) == sorted(round_to(own, places) for own in expected):  # type: ignore[type-var]
        yield Slip(WRONG_ORDER, _written_as(node, dict(enumerate(typed))), SUMMARIES[WRONG_ORDER])


def _written_as(node: Node, numbers: dict[int, Any]) -> dict[str, Run]:
    return {node.name: lambda scope: with_numbers(node.run(scope), numbers)}
