"""One student's version of a problem, and the one operation behind marking it: recompute with steps replaced."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from quizgen.steps.convention import Convention

from .part import Part
from .problem import Mistake, Problem, work
from .rounding import Rooms
from .scenario import AnswerKey
from .scope import CONVENTION, PLANTED_MISTAKE, PLANTED_STEP, Run, Scope


def shuffled(random: Random, items: Iterable[Any]) -> list[Any]:
    return sorted(items, key=lambda _: random.random())


class Variant:
    """`values` holds every draw and step, and `shown` what each part was dealt, by the part's index."""

    __slots__ = ("_after", "_keys", "problem", "rooms", "shown", "values")

    def __init__(self, problem: Problem, values: Scope, shown: dict[int, list[Any]] | None = None) -> None:
        self.problem, self.values, self.shown = problem, values, shown or {}
        self.rooms: dict[int, Rooms] = {}  # which its parts' keys share
        self._keys: dict[Part, AnswerKey] = {}
        self._after: dict[Mistake, Scope] = {}

    @property
    def convention(self) -> Convention:
        return self.values[CONVENTION]

    def recompute(self, replaced: Mapping[str, Run], part: Part | None = None, held: Scope | None = None) -> Scope:
        """The values that one part needs, or all do, when some steps are replaced and some values are held."""
        plan = self.problem.plan(frozenset(replaced), frozenset(held or ()), part)
        return work(plan, replaced, self.values | held if held else self.values.copy())

    def after(self, mistake: Mistake) -> Scope:
        """The values of a student who makes one known mistake and carries on correctly."""
        if (scope := self._after.get(mistake)) is None:
            scope = self._after[mistake] = self.recompute(mistake.replaced)
        return scope

    def answer_key(self, part: Part) -> AnswerKey:
        if (key := self._keys.get(part)) is None:
            key = self._keys[part] = AnswerKey(self, part)
        return key

    def planted(self) -> Mistake | None:
        """The mistake in the flawed solution that the sheet shows, if it shows one."""
        if not self.problem.plant:
            return None
        step, name = self.values[PLANTED_STEP], self.values[PLANTED_MISTAKE]
        return next(
            (own for own in self.problem.core_mistakes if own.names == (name,) and [*own.replaced] == [step]), None
        )
