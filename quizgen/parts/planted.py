"""Where the mistake in a flawed solution is, or what it is."""

from dataclasses import dataclass, field, replace
from typing import Any

from quizgen.engine.explanation import reason_at
from quizgen.engine.part import Controls, Loader, Part, WorkedKey
from quizgen.engine.problem import Problem
from quizgen.engine.scope import PLANTED_MISTAKE, PLANTED_STEP, Scope
from quizgen.engine.variant import Variant
from quizgen.errors import Place
from quizgen.steps.mistakes import SUMMARIES

from .choice import ChoicePart, Option
from .lettered import letters

_USUAL_OPTIONS = 4
_LINE_FOLLOWS = "Line {line} is worked correctly from what comes before it."
_OTHER_LINES = "The mistake in {letter} would not give the lines that are shown."
_SIGN_OR_DIRECTION = (
    "A sign that is wrong in an update counts as the wrong direction, and elsewhere as a reversed sign."
)


@dataclass
class _Words:
    """A text of our own, with nothing to fill in."""

    source: str
    place: Place
    needs: frozenset[str] = frozenset()
    prints: set[str] = field(default_factory=set)

    def fill(self, scope: Scope) -> str:
        return self.source


@dataclass(frozen=True, eq=False, kw_only=True)
class PlantedPart(ChoicePart):
    priority = 1

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return loader.plant and spec.answer in (PLANTED_STEP, PLANTED_MISTAKE)

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        return cls(**loader.common(), options=(), show=spec.show, shuffle=spec.shuffle)

    def completed(self, problem: Problem) -> Part:
        if self.answer == PLANTED_STEP:
            lines = [self._option(f"Line {number}", node.name) for number, node in enumerate(problem.worked, 1)]
            return replace(self, options=tuple(lines), shuffle=False, show=None)
        names = dict.fromkeys(mistake.names[0] for mistake in problem.core_mistakes if len(mistake.names) == 1)
        options = tuple(self._option(SUMMARIES.get(name, name.replace("-", " ").capitalize()), name) for name in names)
        return replace(self, options=options, show=min(self.show or _USUAL_OPTIONS, len(options)))

    def _option(self, text: str, value: str) -> Option:
        return Option(_Words(text, self.place), lambda scope: scope[self.answer] == value, value=value)

    def controls(self, variant: Variant) -> Controls:
        """Two of the options could describe one effect, so a sheet that shows both tells them apart."""
        shown = {self.options[at].value for at in variant.shown[self.index]}
        rule = _SIGN_OR_DIRECTION if {"reversed-sign", "wrong-direction"} <= shown else ""
        return super().controls(variant)._replace(rule=rule)

    def why_not(self, variant: Variant, at: int, key: str, solutions: bool) -> str:
        if self.answer == PLANTED_STEP:
            return _LINE_FOLLOWS.format(line=variant.shown[self.index][at] + 1)
        return _OTHER_LINES.format(letter=letters([at]))

    def worked_key(self, variant: Variant) -> WorkedKey:
        worked = super().worked_key(variant)
        if self.answer == PLANTED_STEP and (mistake := variant.planted()):
            why = reason_at(variant, mistake, variant.values[PLANTED_STEP], variant.after(mistake), True, self.places)
            return worked._replace(steps=[("The planted mistake", [why])])
        return worked
