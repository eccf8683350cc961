"""Answers that a simple rule gives, such as "the largest residual" or "minus the other leaf".

The right method is often a simple rule too. It holds for any numbers, whereas a shortcut holds only for those that the
template draws. So each rule that fits is tried again on scrambled numbers, and is reported if it fails there.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, product
from math import isclose, nan
from operator import itemgetter
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

from quizgen.boosting.exact import Q, rows, vector
from quizgen.engine.evidence import share, too_often
from quizgen.engine.part import Part
from quizgen.engine.problem import work
from quizgen.engine.scope import Scope, StepFailure
from quizgen.engine.values import VECTOR, is_numeric, type_of
from quizgen.engine.variant import Variant

Floats = dict[str, list[float]]  # a variant's numbers by name, with a lone number as a list of one
Rows = Callable[[Floats], list[float]]

_GLANCE = 9  # variants that a rule must fit three of before it is tried on them all
_SCRAMBLES, _ENOUGH_SCRAMBLES = 60, 10
_STRETCH = 4
_LONGEST = 12  # rows past which single rows and pairs of boxes are not tried
_PICKS: dict[str, Callable[[list[float]], float]] = {
    "the largest": max,
    "the smallest": min,
    "the median": median,
    "the mean": fmean,
    "the sum": sum,
    "the midrange": lambda values: (min(values) + max(values)) / 2,
}


class Guess(NamedTuple):
    words: str
    guess: Callable[[Floats], float]
    extreme: bool = False  # no library step is meant to come down to taking the largest or the smallest

    def value(self, numbers: Floats) -> float:
        try:
            return self.guess(numbers)
        except (LookupError, ValueError):  # a side with no rows, or a step with no value
            return nan


def _floats(scope: Scope) -> Floats:
    numeric = {name: rows(value) for name, value in scope.items() if is_numeric(value)}
    return {
        name: list(map(float, items))
        for name, items in numeric.items()
        if all(isinstance(item, Q) and abs(item) < 10**100 for item in items)
    }


def _equal(first: Sequence[float], second: Sequence[float]) -> list[bool]:
    return [isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) for a, b in zip(first, second)]


def _box(name: str, at: int) -> Guess:
    return Guess(f"box {at + 1}", lambda numbers: numbers[name][at])


def _negated(rule: Guess) -> Guess:
    return Guess(f"minus {rule.words}", lambda numbers: -rule.guess(numbers))


def _difference(first: str, second: str) -> Rows:
    return lambda numbers: [own - numbers[second][at % len(numbers[second])] for at, own in enumerate(numbers[first])]


def _side(values: Rows, x: str, t: str, left: bool) -> Rows:
    return lambda numbers: [own for own, at in zip(values(numbers), numbers[x]) if (at < numbers[t][0]) == left]


def _picked(words: str, values: Rows, pick: Callable[[list[float]], float]) -> Guess:
    return Guess(words, lambda numbers: pick(values(numbers)), extreme=pick in (max, min))


class Shortcuts:
    def __init__(self, dealt: Sequence[Variant]) -> None:
        self.dealt, self.problem = dealt, dealt[0].problem
        self.numbers = [_floats(variant.values) for variant in dealt]

    def of(self, part: Part) -> Iterator[str]:
        """At most one shortcut for each of a part's first boxes, and one likeness between boxes."""
        answer = part.answer
        if answer not in self.problem.nodes or any(answer not in own for own in self.numbers):
            return
        if not (part.has_number_key or part.controls(self.dealt[0]).options):
            return
        size = min(_LONGEST, *(len(own[answer]) for own in self.numbers))
        rules = [signed for rule in self._rules(part) for signed in (rule, _negated(rule))]
        glances = [[rule.value(own) for own in self.numbers[:_GLANCE]] for rule in rules]
        found = []
        for at in range(size):
            box = _box(answer, at)
            keys = [box.value(own) for own in self.numbers[:_GLANCE]]
            likely = (rule for rule, glance in zip(rules, glances) if sum(_equal(glance, keys)) >= 3)
            found += self._first(f"{box.words} of the answer" if size > 1 else "the answer", box, likely, part)
        yield from found[:2]
        yield from [warning for pair in combinations(range(size), 2) for warning in self._likeness(part, *pair)][:1]

    def _likeness(self, part: Part, first: int, second: int) -> list[str]:
        one, other = _box(part.answer, first), _box(part.answer, second)
        if len({other.value(own) for own in self.numbers}) <= 2:
            return []  # signs and labels are opposite half the time by chance
        rules = [_negated(one), Guess(f"1 minus {one.words}", lambda numbers: 1 - one.guess(numbers))]
        # Rows that share a leaf are rightly equal, so only the two boxes of a pair are compared for that.
        rules += [one] * (len(self.numbers[0][part.answer]) == 2)
        return self._first(f"the boxes mirror each other: {other.words}", other, iter(rules), part)

    def _first(self, subject: str, box: Guess, rules: Iterator[Guess], part: Part) -> list[str]:
        keys = [box.value(own) for own in self.numbers]
        for rule in rules:
            guesses = [rule.value(own) for own in self.numbers]
            hits, chance = _equal(guesses, keys), fmean(_equal(guesses[1:] + guesses[:1], keys))
            if not too_often(hits, chance):
                continue
            degenerate = rule.extreme and self.problem.nodes[part.answer].call
            if degenerate or not self._is_the_method(rule, box, part.answer):
                return [f"{subject} is {rule.words} {share(hits)}"]
        return []

    def _is_the_method(self, rule: Guess, box: Guess, answer: str) -> bool:
        worked = [own for own in self.scrambled if answer in own]
        hits = _equal([rule.value(own) for own in worked], [box.value(own) for own in worked])
        return len(hits) < _ENOUGH_SCRAMBLES or sum(hits) >= 0.95 * len(hits)

    def _rules(self, part: Part) -> Iterator[Guess]:
        """Simple functions of what a student has in hand: the givens, earlier answers and the steps on the way."""
        problem, first = self.problem, self.numbers[0]
        route = [node for node in problem.route(part.needs) if node.name != part.answer]
        earlier = [own.answer for own in problem.parts[: part.index]]
        at_hand = dict.fromkeys([*problem.visible, *earlier, *(node.name for node in route)])
        names = [name for name in at_hand if name in first and name != part.answer and name[0] != "_"]
        yield from (_box(name, 0)._replace(words=name) for name in names if len(first[name]) == 1)
        columns: dict[str, tuple[Rows, int]] = {}
        for name in (name for name in names if len(first[name]) > 1):
            columns[name] = itemgetter(name), len(first[name])
        for name, other in product([name for name in columns if name in problem.given], names):
            if other != name and len(first[other]) in (1, len(first[name])):
                columns[f"{name} - {other}"] = _difference(name, other), len(first[name])
        splits = self._splits(part)
        for words, (values, length) in columns.items():
            groups = {words: values}
            for (x, t), left in product(splits, (True, False)):
                if len(first[x]) == length != len(first[part.answer]):
                    groups[f"{words} {'left' if left else 'right'} of {t}"] = _side(values, x, t, left)
            for (group, own), (pick, function) in product(groups.items(), _PICKS.items()):
                yield _picked(f"{pick} of {group}", own, function)
            for at in range(min(length, _LONGEST)):
                yield _picked(f"row {at + 1} of {words}", values, itemgetter(at))

    def _splits(self, part: Part) -> list[tuple[str, str]]:
        """The names of each feature and threshold that the working divides the rows by."""
        calls = (node.call for node in self.problem.route(part.needs) if node.call)
        named = (dict(zip(call.step.parameters, call.sources)) for call in calls)
        pairs = dict.fromkeys((own.get("x", ""), own.get("t", "")) for own in named)
        return [(x, t) for x, t in pairs if x in self.numbers[0] and t in self.numbers[0]]

    @cached_property
    def scrambled(self) -> list[Floats]:
        """Variants whose every drawn number comes from some other sheet and row, worked through regardless."""
        problem, random, found = self.problem, Random(0), []
        # What is neither shown nor random, such as the score behind a given probability, follows the rest.
        derived = [node for node in problem.draws if not node.random and node.name not in problem.visible]

        # Labels and settings take few values, and keep to them.
        taken = {name: {item for own in self.numbers for item in own.get(name, ())} for name in problem.visible}
        measured = [node.name for node in problem.draws if len(taken.get(node.name, ())) > 5]
        measured = [name for name in measured if all(name in own for own in self.numbers)]

        def any_of(items: Sequence[Any]) -> Any:
            return items[int(random.random() * len(items))]

        for _ in range(_SCRAMBLES):
            scope = dict(any_of(self.dealt).values)
            for name in (node.name for node in problem.draws):
                values = [any_of(self.dealt).values[name] for _ in rows(scope[name])]
                if type_of(scope[name]) is VECTOR:
                    scope[name] = vector(any_of(rows(own)) for own in values)
                elif is_numeric(scope[name]):
                    scope[name] = values[0]
            # One draw also leaves its range, which may be all that makes another the largest.
            if measured and random.random() < 0.5:
                stretched = any_of(measured)
                scope[stretched] = scope[stretched] * _STRETCH
            with suppress(StepFailure):
                found.append(_floats(work((*derived, *problem.steps), {}, scope)))
        return found
