"""A manifest with its problems loaded, and the passage between variants and their stored form."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from quizgen.authoring.template import load_problem
from quizgen.boosting.exact import Q, from_text
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.scope import CONVENTION, PLANTED_MISTAKE, PLANTED_STEP
from quizgen.engine.values import decode, encode
from quizgen.engine.variant import Variant
from quizgen.steps.convention import CHOICES, Convention

from .manifest import Item, Manifest, Sheet, load


def label(position: int, part: Part) -> str:
    """A part keeps its label on every sheet, even one that leaves out earlier problems."""
    return f"{position + 1}{part.letter}"


@lru_cache(maxsize=256)
def _settings(convention: Convention) -> dict[str, str]:
    return {
        name: str(value) for name, value, usual in zip(Convention._fields, convention, Convention()) if value != usual
    }


@lru_cache(maxsize=256)
def _convention(settings: tuple[tuple[str, str], ...]) -> Convention:
    values: dict[str, Any] = {name: value if name in CHOICES else from_text(value) for name, value in settings}
    return Convention(**values)


def convention_of(item: Item) -> Convention:
    return _convention(tuple(item.convention.items()))


def store(position: int, variant: Variant) -> Item:
    problem, values = variant.problem, variant.values
    drawn = [node.name for node in problem.draws] + ([PLANTED_STEP, PLANTED_MISTAKE] if problem.plant else [])
    return Item(
        position,
        {name: encode(values[name]) for name in drawn},
        [part.stored_key(variant) for part in problem.parts],
        _settings(variant.convention),
        [part.store(variant.shown.get(part.index, [])) for part in problem.parts] if variant.shown else [],
    )


def restore(problem: Problem, item: Item) -> Variant:
    values = {name: decode(stored) for name, stored in item.draws.items()}
    values[CONVENTION] = convention_of(item)
    for node in problem.steps:
        values[node.name] = node.run(values)
    return Variant(problem, values, shown_of(problem, item))


def shown_of(problem: Problem, item: Item) -> dict[int, list[Any]]:
    return {part.index: part.restore(stored) for part, stored in zip(problem.parts, item.options) if stored}


class IssuedSet:
    def __init__(self, manifest: Manifest, problems: list[Problem] | None = None) -> None:
        self.manifest = manifest
        self.problems = problems or [load_problem(entry) for entry in manifest.problems]

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker loads the problems again, since compiled expressions cannot be pickled."""
        return IssuedSet, (self.manifest,)

    @classmethod
    def open(cls, folder: Path) -> "IssuedSet":
        return cls(load(folder))

    @cached_property
    def labels(self) -> list[list[str]]:
        """The labels of each problem's parts."""
        return [[label(position, part) for part in problem.parts] for position, problem in enumerate(self.problems)]

    @cached_property
    def parts(self) -> dict[str, tuple[Problem, Part]]:
        pairs = zip(self.problems, self.labels)
        return {name: (problem, part) for problem, names in pairs for name, part in zip(names, problem.parts)}

    def labels_on(self, sheet: Sheet) -> list[str]:
        return [name for item in sheet.items for name in self.labels[item.problem]]

    @cached_property
    def written(self) -> list[str]:
        """The labels of the parts that a person marks."""
        return [name for name, (_, part) in self.parts.items() if part.rubric]

    def out_of(self, sheet: Sheet) -> Q:
        return sum([self.problems[item.problem].points for item in sheet.items], Q(0))

    def variant(self, item: Item) -> Variant:
        return restore(self.problems[item.problem], item)

    def printed_keys(self, sheet: Sheet) -> dict[str, str]:
        return {
            name: part.printed_key(key)
            for item in sheet.items
            for name, part, key in zip(self.labels[item.problem], self.problems[item.problem].parts, item.answers)
        }

    def items_by_problem(self) -> dict[int, list[Item]]:
        """Everything that has been dealt, on current sheets and replaced ones."""
        items: dict[int, list[Item]] = {position: [] for position in range(len(self.problems))}
        for student in (*self.manifest.stand_ins, *self.manifest.students):
            for item in (item for sheet in student.sheets for item in sheet.items):
                items[item.problem].append(item)
        return items
