"""Wrong answers that fit another student's numbers more often than chance explains.

Each problem's numbers are dealt independently. So whatever a student wrote, and however the parts of one problem
hang together, the classmates whom they match on one problem are unrelated to those they match on another. That gives
the exact chance that any one classmate collects so many matches, and the class-wide sum of those chances is held
under FALSE_ALARMS. A set of classmates is one integer, a bit for each, which keeps the work close to linear.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice, product
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import Q
from quizgen.grader.marks import CARRIED, RIGHT, Mark, Result
from quizgen.store.issued import IssuedSet

FALSE_ALARMS = 0.005  # the chance of naming anybody in an honest class
_STEPS = 4  # scores are counted in quarters of a nat
_PARTLY, _EXPLAINED = 0.03, 0.2  # a copy seldom fits only some wrong answers, or looks like a known mistake
# These shape the score, and so how many copiers are found. The bound on false alarms holds whatever they are.
_COPIED, _LEAST_RATE = 0.1, 0.01
_FEW_ANSWERS = 50
_TOP = 100 * _STEPS


class Lookalike(NamedTuple):
    student: str
    other: str
    parts: list[str]


class _Match(NamedTuple):
    """The classmates whose keys fit exactly these of a student's wrong answers to one problem."""

    labels: tuple[str, ...]
    classmates: int
    size: int
    pattern: tuple[Any, ...]  # the kind of match, for counting how many students have one
    likeness: float  # how well copying would account for it


def _printed(value: Q, scale: int) -> tuple[int, ...]:
    """The value in units of the last place: two neighbours where it lies exactly between them."""
    units, left = divmod(2 * value.numerator * scale + value.denominator, 2 * value.denominator)
    return (units,) if left else (units, units - 1)


@lru_cache(maxsize=65536)
def _printed_keys(key: tuple[Q, ...], scale: int) -> list[tuple[int, ...]]:
    return list(islice(product(*[_printed(item, scale) for item in key]), 64))


def _owners(issued: IssuedSet, results: Sequence[Result]) -> dict[str, dict[tuple[int, ...], list[int]]]:
    """For each part, who has each key."""
    by_key: dict[str, dict[str, list[int]]] = {label: defaultdict(list) for label in issued.parts}
    for position, result in enumerate(results):
        for item in result.sheet.items:
            for label, key in zip(issued.labels[item.problem], item.answers):
                by_key[label][key].append(position)
    owners: dict[str, dict[tuple[int, ...], list[int]]] = {}
    for label, (_, part) in issued.parts.items():
        owners[label] = defaultdict(list)
        for key, positions in by_key[label].items():
            for printed in (
                _printed_keys(copied, 10**part.places)
                if not part.relative and (copied := tuple(part.key_numbers(key)))
                else ()
            ):
                owners[label][printed] += positions
    return owners


def _match(labels: tuple[str, ...], classmates: int, wrong: dict[str, Mark]) -> _Match:
    whole = len(labels) == sum(label[:-1] == labels[0][:-1] for label in wrong)
    explained = all(wrong[label].mistakes or wrong[label].verdict == CARRIED for label in labels)
    likeness = (1 if whole else _PARTLY) * (_EXPLAINED if explained else 1)
    return _Match(labels, classmates, classmates.bit_count(), (labels, whole, explained), likeness)


def _matches(issued: IssuedSet, results: Sequence[Result]) -> Iterator[tuple[int, list[list[_Match]]]]:
    """For each student who matches anyone, their matches on each problem."""
    owners = _owners(issued, results)
    scales = {label: 10**part.places for label, (_, part) in issued.parts.items()}

    @lru_cache(maxsize=8192)
    def holders(label: str, printed: tuple[int, ...]) -> int:
        return sum([1 << position for position in owners[label].get(printed, ())])

    def fitting(label: str, mark: Mark, position: int) -> int:
        """The classmates whose key this answer is."""
        if not mark.value or any(item is None for item in mark.value):
            return 0
        printed = tuple([_printed(item, scales[label])[0] for item in mark.value])
        return holders(label, printed) & ~(1 << position) if printed in owners[label] else 0

    for position, result in enumerate(results):
        wrong = {label: mark for label, mark in result.marks.items() if mark.verdict != RIGHT and mark.value}
        groups: dict[str, dict[tuple[str, ...], int]] = {}
        for label, mark in wrong.items():
            if classmates := fitting(label, mark, position):
                split = {}
                for labels, members in groups.get(label[:-1], {(): -1}).items():
                    split[labels], split[*labels, label] = members & ~classmates, members & classmates
                groups[label[:-1]] = {labels: members for labels, members in split.items() if members}
        found = [
            [_match(labels, members, wrong) for labels, members in group.items() if labels] for group in groups.values()
        ]
        # Where a problem has few answers, a copy can be right by luck. That adds a little to other evidence.
        for own in issued.labels if len(found) > 1 else ():
            if all(label in result.marks and result.marks[label].verdict == RIGHT for label in own):
                same = reduce(and_, [fitting(label, result.marks[label], position) for label in own])
                if same.bit_count() * _FEW_ANSWERS >= len(results):
                    found.append([_Match((), same, same.bit_count(), (own[0],), 0.5)])
        if found:
            yield position, found


def find_lookalikes(issued: IssuedSet, results: Sequence[Result]) -> list[Lookalike]:
    others, seen, able = len(results) - 1, Counter[Any](), []
    for position, problems in _matches(issued, results):
        seen.update(match.pattern for matches in problems for match in matches)
        # Those for whom even a match on everything would be unremarkable can never be named, so need not be counted.
        if others * math.prod(min(match.size for match in matches) / others for matches in problems) <= FALSE_ALARMS:
            able.append((position, problems))

    def weight(match: _Match) -> int:
        """More, the fewer classmates share a match, and the fewer students have one of its kind at all."""
        honest = match.size / others * (seen[match.pattern] / len(results) + _LEAST_RATE)
        return round(_STEPS * math.log1p(_COPIED * match.likeness / honest))

    chances, suspects = np.zeros(_TOP + 1), []
    for position, problems in able:
        weights = [[weight(match) for match in matches] for matches in problems]
        own = others * _chance_of_at_least(problems, weights, others)
        least = min(int(np.count_nonzero(own > FALSE_ALARMS)), _TOP)  # a lower score could not name this student
        own[:least] = own[least]
        chances += own
        if best := _best_classmates(problems, weights, least):
            suspects.append((*best, position, own))
    found = []
    # Strongest first. Once a student is named, their chances no longer count against the rest.
    for score, classmates, labels, position, own in sorted(suspects, key=lambda suspect: -suspect[0]):
        if chances[score] > FALSE_ALARMS:
            break
        chances -= own
        while classmates:
            other = classmates.bit_length() - 1
            classmates ^= 1 << other
            found.append((position, other, labels))
    return [
        Lookalike(results[position].student.id, results[other].student.id, list(labels))
        for position, other, labels in sorted(found)
    ]


def _chance_of_at_least(problems: list[list[_Match]], weights: list[list[int]], others: int) -> np.ndarray:
    """For each score, the chance that one unrelated classmate reaches it."""
    density = np.zeros(_TOP + 1)
    density[0] = 1
    for matches, scores in zip(problems, weights):
        spread = np.zeros(_TOP + 1 + max(scores))
        spread[: _TOP + 1] = density * (1 - sum(match.size for match in matches) / others)
        for match, score in zip(matches, scores):
            spread[score : score + _TOP + 1] += density * (match.size / others)
        density = spread[: _TOP + 1]
        density[_TOP] = spread[_TOP:].sum()
    return np.cumsum(density[::-1])[::-1]


def _best_classmates(
    problems: list[list[_Match]], weights: list[list[int]], least: int
) -> tuple[int, int, tuple[str, ...]] | None:
    """The highest score of at least `least`, the classmates who reach it, and the parts that they match."""
    groups: list[tuple[int, int, tuple[str, ...]]] = [(0, -1, ())]
    to_come = sum(map(max, weights))
    for matches, scores in zip(problems, weights):
        to_come -= max(scores)
        unmatched = ~sum(match.classmates for match in matches)
        outcomes = [
            (0, unmatched, ()),
            *((score, match.classmates, match.labels) for match, score in zip(matches, scores)),
        ]
        groups = [
            (score + gain, members & classmates, (*labels, *more))
            for score, members, labels in groups
            for gain, classmates, more in outcomes
            if score + gain + to_come >= least and members & classmates
        ]
    if not groups:
        return None
    score, members, labels = max(groups, key=lambda group: group[0])
    return min(score, _TOP), members, labels
