"""Lookalikes where a class shares a few versions. Then a copy fits a whole version, and shows no one classmate.

A wrong answer can be another version's key for an honest reason, and then it is for many. So each problem's chance of
a match is taken from the others who had the same version.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from quizgen.grader.marks import RIGHT, Mark, Result
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Item

from .lookalikes import FALSE_ALARMS, Lookalike

_LEAST_CHANCE = 0.02  # of an honest match on a problem, however seldom the class has one


def _fitting(issued: IssuedSet, item: Item, marks: dict[str, Mark]) -> Iterator[str]:
    """The wrong answers that would be right for these numbers."""
    for label, part, key in zip(issued.labels[item.problem], issued.problems[item.problem].parts, item.answers):
        if (
            _is_wrong(mark := marks.get(label))
            and mark
            and part.key_numbers(key)
            and part.is_key(tuple(mark.value), key)
        ):
            yield label


def _is_wrong(mark: Mark | None) -> bool:
    return bool(mark and mark.verdict != RIGHT and mark.value)


def _chance_of_at_least(matches: int, chances: list[float]) -> float:
    density = np.ones(1)
    for chance in chances:
        density = np.convolve(density, [1 - chance, chance])
    return float(density[matches:].sum())


def find_version_lookalikes(issued: IssuedSet, results: Sequence[Result]) -> list[Lookalike]:
    versions = issued.manifest.versions
    tried, matched = Counter[tuple[str, str, int]](), Counter[tuple[str, str, int]]()
    trials = []
    for result in results:
        own = next((sheet.version for sheet in versions if sheet.items == result.sheet.items), "")
        for other in (sheet for sheet in versions if sheet.version != own):
            found = {
                (own, other.version, item.problem): list(_fitting(issued, item, result.marks))
                for item in other.items
                if any(_is_wrong(result.marks.get(label)) for label in issued.labels[item.problem])
            }
            tried.update(found.keys())
            matched.update(key for key, labels in found.items() if labels)
            trials.append((result.student.id, other.version, found))
    named = []
    for student, version, found in trials:
        chances = [max(_LEAST_CHANCE, (matched[key] - bool(own)) / tried[key]) for key, own in found.items()]
        if _chance_of_at_least(sum(map(bool, found.values())), chances) * len(trials) <= FALSE_ALARMS:
            named.append(Lookalike(student, f"version {version}", [label for own in found.values() for label in own]))
    return named
