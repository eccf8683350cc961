"""The class report: what to teach again, how each objective and part went, and which keys deserve a second look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from quizgen.engine.problem import Problem
from quizgen.engine.values import CATEGORY, NUMBER, decode, type_of
from quizgen.grader.marks import BLANK, CARRIED, PENDING, RIGHT, UNREADABLE, Mark, Result
from quizgen.steps.mistakes import SLIPS
from quizgen.store.issued import IssuedSet, convention_of
from quizgen.store.manifest import Item

from .common_mistakes import CommonMistake, common_mistakes
from .learning import Rule
from .objectives import objectives_by_part

ENOUGH_TO_COMPARE = 30  # students, for a discrimination index
ENOUGH_IN_A_GROUP = 10
_ENOUGH_TO_AGREE = 5
_TELLING = 0.1  # the least discrimination that is not flagged
_MOST_SETTINGS = 6  # a drawn number with more values than this is data, not a setting


class PartResult(NamedTuple):
    """`earned` is the mean share of the points. `discrimination` is the correlation with the rest of the sheet."""

    label: str
    title: str
    students: int
    earned: float
    discrimination: float | None

    @property
    def flag(self) -> str:
        if self.discrimination is None or self.discrimination >= _TELLING:
            return ""
        return "negative" if round(self.discrimination, 2) < 0 else "low"


class Report(NamedTuple):
    marked: int
    missing: int
    mean: float
    median: float
    mistakes: list[CommonMistake]
    mastery: list[tuple[str, float]]  # weakest first
    distribution: list[int]  # students in each tenth of the range
    parts: list[PartResult]
    doubtful_keys: list[tuple[str, str]]
    harder_settings: list[str]
    settings_compared: int
    rules: Sequence[Rule] = ()  # learned from unexplained answers

    @property
    def too_small(self) -> bool:
        return self.marked < ENOUGH_TO_COMPARE


def build_report(issued: IssuedSet, everyone: Sequence[Result]) -> Report:
    results = [result for result in everyone if result.marks]
    labels = list(issued.parts)
    # A part that is not on a student's sheet, or that nobody has marked yet, is NaN.
    earned = np.array(
        [[_earned(marks.get(label)) for label in labels] for marks in (result.marks for result in results)]
    ).reshape(-1, len(labels))
    possible = np.where(np.isnan(earned), np.nan, [float(part.points) for _, part in issued.parts.values()])
    percents = [float(result.percent or 0) for result in results] or [0.0]
    columns: dict[str, list[int]] = defaultdict(list)
    for column, (problem, part) in enumerate(issued.parts.values()):
        for objective in objectives_by_part(problem)[part]:
            columns[objective].append(column)
    mastery = [
        (name, float(np.nansum(earned[:, own]) / whole))
        for name, own in columns.items()
        if (whole := np.nansum(possible[:, own]))
    ]
    comparisons = list(_comparisons(issued, results, earned))
    # With many comparisons some differ by luck, so the bar rises with their number.
    bar = NormalDist().inv_cdf(1 - 0.01 / max(1, len(comparisons)))
    return Report(
        len(results),
        len(everyone) - len(results),
        float(np.mean(percents)),
        float(np.median(percents)),
        common_mistakes(results, labels),
        sorted(mastery, key=lambda pair: pair[1]),
        np.histogram(percents[: len(results)], bins=10, range=(0, 100))[0].tolist(),
        [
            _part_result(label, issued.parts[label][0].title, earned, possible, column)
            for column, label in enumerate(labels)
            if np.nansum(possible[:, column])
        ],
        list(_doubtful_keys(issued, results)),
        [finding for z, finding in comparisons if z > bar],
        len(comparisons),
    )


def _earned(mark: Mark | None) -> float:
    return np.nan if not mark or mark.is_waiting else float(mark.points)


def _part_result(label: str, title: str, earned: np.ndarray, possible: np.ndarray, column: int) -> PartResult:
    sat = ~np.isnan(earned[:, column])
    own = earned[sat, column]
    rest = (np.nansum(earned[sat], axis=1) - own) / np.maximum(
        np.nansum(possible[sat], axis=1) - possible[sat, column], 1e-9
    )
    telling = len(own) >= ENOUGH_TO_COMPARE and own.std() > 1e-9 and rest.std() > 1e-9
    share = float(own.sum() / possible[sat, column].sum())
    return PartResult(label, title, len(own), share, float(np.corrcoef(own, rest)[0, 1]) if telling else None)


def _doubtful_keys(issued: IssuedSet, results: Sequence[Result]) -> Iterator[tuple[str, str]]:
    """Parts where most who answered follow one rule that is not the key's."""
    for position, (problem, labels) in enumerate(zip(issued.problems, issued.labels)):
        for part, label in zip(problem.parts, labels):
            answered = [
                result
                for result in results
                if label in result.marks and result.marks[label].verdict not in (BLANK, UNREADABLE, PENDING)
            ]
            dissent = [result for result in answered if result.marks[label].verdict != RIGHT]
            if len(answered) < _ENOUGH_TO_AGREE or 2 * len(dissent) <= len(answered):
                continue
            rules = Counter(rule for result in dissent for rule in _rules(result, label, position, problem, part.index))
            for rule, votes in rules.most_common(1):
                if 2 * votes > len(answered):
                    yield label, f"{votes} of {len(answered)} answers {rule}"


def _item(result: Result, position: int) -> Item:
    return next(item for item in result.sheet.items if item.problem == position)


def _rules(result: Result, label: str, position: int, problem: Problem, index: int) -> list[str]:
    """The rules that a wrong answer could have come from, likeliest first."""
    mark, item = result.marks[label], _item(result, position)
    rules = [f"follow the mistake {name}" for name in mark.mistakes if name not in SLIPS]
    if mark.verdict == CARRIED:
        return rules
    stored = item.options[index] if item.options else []
    return rules + problem.parts[index].dissent(mark.read_as, mark.value or (), item.answers[index], stored)


def _comparisons(issued: IssuedSet, results: Sequence[Result], earned: np.ndarray) -> Iterator[tuple[float, str]]:
    """For each value of each drawn setting: how much worse its students did than the others, in standard errors."""
    labels = list(issued.parts)
    items: dict[int, list[tuple[int, Item]]] = defaultdict(list)
    for row, result in enumerate(results):
        for item in result.sheet.items:
            items[item.problem].append((row, item))
    for position, dealt in sorted(items.items()):
        problem, columns = issued.problems[position], [labels.index(label) for label in issued.labels[position]]
        shares = np.nansum(earned[[row for row, _ in dealt]][:, columns], axis=1) / float(problem.points or 1)
        own_items = [item for _, item in dealt]
        # Within a version every setting goes with every other, so none can be singled out.
        by_version = [("version", [_version_of(issued, item) for item in own_items])]
        for name, values in by_version if issued.manifest.versions else _settings(problem, own_items):
            for value in sorted(set(values)):
                inside = np.array([own == value for own in values])
                group, rest = shares[inside], shares[~inside]
                if min(len(group), len(rest)) >= ENOUGH_IN_A_GROUP and shares.std() > 1e-9:
                    error = shares.std(ddof=1) * (1 / len(group) + 1 / len(rest)) ** 0.5
                    yield (
                        (rest.mean() - group.mean()) / error,
                        f"Problem {position + 1} was harder with {name} = {value}: {len(group)} students averaged "
                        f"{group.mean():.0%}, and the other {len(rest)} averaged {rest.mean():.0%}.",
                    )


def _version_of(issued: IssuedSet, item: Item) -> str:
    return " or ".join(own.version for own in issued.manifest.versions if item in own.items) or "none"


def _settings(problem: Problem, items: list[Item]) -> Iterator[tuple[str, list[str]]]:
    for field, choices in zip(problem.conventions[0]._fields, zip(*problem.conventions)):
        if len(set(choices)) > 1:
            yield field, [str(getattr(convention_of(item), field)) for item in items]
    for node in problem.draws:
        if type_of(decode(items[0].draws[node.name])) not in (NUMBER, CATEGORY):
            continue
        values = [decode(item.draws[node.name]) for item in items]
        if all(type_of(value) in (NUMBER, CATEGORY) for value in values) and 1 < len(set(values)) <= _MOST_SETTINGS:
            names = {value: type_of(value).show(value, tex=False) for value in set(values)}
            yield node.name, [names[value] for value in values]
