"""A set whose size the sheet does not give away: the rows where a condition holds, or some numbers or words."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from quizgen.boosting.exact import Q, rows, vector
from quizgen.engine.blanks import ChoiceBlank, SetBlank
from quizgen.engine.part import Assessment, Controls, Loader, Part, Reading, WorkedKey
from quizgen.engine.rounding import Range
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Scope
from quizgen.engine.specs import Scalar
from quizgen.engine.values import COLUMN, CONDITIONS, VECTOR, is_column, type_of
from quizgen.engine.variant import Variant
from quizgen.reading.sets import NONE, read_number_sets, read_rows, read_words
from quizgen.reading.spelling import normalise
from quizgen.steps.notation import plain_number, tex_text
from quizgen.steps.sentences import tolerance

from .number import require_answer

_ROWS_RULE = "Give all the rows that apply, or none; each wrong one cancels a right one."
_LIST_RULE = "List them all, in any order, or write none; each wrong one cancels a right one."
_COUNTS = "Of those that you gave, {right} of {given} belong, and {missed} that belong are left out."
_EXTRA, _MISSED = "These do not belong: {members}.", "These are left out: {members}."
_OPPOSITE = "These are exactly the rows that do not belong."
_EVERY_ROW = "Giving every row earns nothing unless every row belongs."


@dataclass(frozen=True, eq=False, kw_only=True)
class SetPart(Part):
    """A reading holds one set: of the rows' names, of words in lower case, or of numbers."""

    labels: tuple[str, ...]

    kind = "set"
    types = ("set",)
    keys = (("labels", Annotated[list[Scalar], Meta(description="A name for each row.")], []),)
    shows_mistakes = has_few_answers = True
    called = "Your set"

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        require_answer(spec, loader)
        return cls(**loader.common(), labels=tuple(map(str, spec.labels)))

    def check(self, scope: Scope) -> None:
        value = scope[self.answer]
        if not is_column(value) or (type_of(value) is COLUMN and not all(isinstance(own, str) for own in value)):
            mend = "Ask for conditions such as f != y, or for a vector of numbers or of texts."
            raise self.place.error(f"the answer '{self.answer}' is not a set", mend)
        if self.labels and (type_of(value) is not CONDITIONS or len(set(self.labels)) != len(value)):
            raise self.place.error("the labels must name each row of a condition once", "Correct them.")

    def _rows(self, variant: Variant) -> tuple[str, ...]:
        """The names of the rows, if the set is of rows."""
        value = variant.values[self.answer]
        return self.labels or tuple(str(row + 1) for row in range(len(value) if type_of(value) is CONDITIONS else 0))

    def _members(self, variant: Variant, scope: Scope) -> list[Any] | None:
        value, right = scope.get(self.answer), variant.values[self.answer]
        if type_of(value) is not type_of(right):
            return None
        if names := self._rows(variant):
            return [name for name, holds in zip(names, rows(value)) if holds]
        return sorted(set(rows(value)))

    def _right(self, variant: Variant) -> list[Any]:
        return self._members(variant, variant.values) or []

    def _is_same(self, typed: Any, member: Any) -> bool:
        if isinstance(member, str):
            return typed in (member, normalise(member))
        return bool(abs(typed - member) <= tolerance(self.places))

    def _differences(self, typed: frozenset[Any], members: list[Any]) -> tuple[list[Any], list[Any]]:
        """Those given that do not belong, and those left out."""
        extra = [own for own in sorted(typed) if not any(self._is_same(own, member) for member in members)]
        return extra, [member for member in members if not any(self._is_same(own, member) for own in typed)]

    def _written(self, members: Any) -> str:
        return ", ".join(own if isinstance(own, str) else plain_number(own, self.places) for own in members) or NONE

    def stored_key(self, variant: Variant) -> str:
        return self._written(self._right(variant))

    def read(self, text: str, variant: Variant) -> list[Reading]:
        if names := self._rows(variant):
            return [(frozenset([*names, NONE][at] for at in read_rows(text, names)),)]
        is_numbers = type_of(variant.values[self.answer]) is VECTOR
        return [(own,) for own in read_number_sets(text)] if is_numbers else [(read_words(text),)]

    def read_as(self, reading: Reading) -> str:
        return self._written(sorted(reading[0], key=lambda own: (len(own), own) if isinstance(own, str) else own))

    def is_key(self, reading: Reading, key: str) -> bool:
        return self.read_as(reading) == key

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        members = self._members(scenario.variant, scenario.values)
        return [members is not None and not any(self._differences(reading[0], members))]

    def value(self, reading: Reading, variant: Variant) -> Any:
        """Nothing follows from no row or every row, since that takes no work."""
        (typed,), names, right = reading, self._rows(variant), self._right(variant)
        if not typed or (names and typed >= set(names)):
            return None
        if names:
            return np.array([name in typed for name in names])
        return vector(next((member for member in right if self._is_same(own, member)), own) for own in sorted(typed))

    def assess(self, reading: Reading, key: str, variant: Variant, solutions: bool) -> Assessment:
        (typed,), names, right = reading, self._rows(variant), self._right(variant)
        extra, missed = self._differences(typed, right)
        if names and typed >= set(names):
            return Assessment(reasons=(_EVERY_ROW,))
        if names and typed and typed == set(names) - set(right):
            return Assessment(reasons=(_OPPOSITE,))
        share = Q(max(0, len(right) - len(missed) - len(extra)), len(right) or 1)
        if not solutions:
            return Assessment(
                share, reasons=(_COUNTS.format(right=len(typed) - len(extra), given=len(typed), missed=len(missed)),)
            )
        found = ((_EXTRA, extra), (_MISSED, missed))
        return Assessment(share, reasons=tuple(words.format(members=self._shown(own)) for words, own in found if own))

    def _shown(self, members: list[Any]) -> str:
        return rf"$\text{{{tex_text(self._written(members))}}}$"

    def _options(self, variant: Variant) -> tuple[tuple[str, str], ...]:
        names = self._rows(variant)
        return tuple((name, "") for name in (*names, NONE)) if names else ()

    def controls(self, variant: Variant) -> Controls:
        if options := self._options(variant):
            return Controls(options=options, several=True, rule=_ROWS_RULE)
        return Controls(("",), rule=_LIST_RULE, rounded=type_of(variant.values[self.answer]) is VECTOR, is_free=True)

    def worked_key(self, variant: Variant) -> WorkedKey:
        return WorkedKey(self._shown(self._right(variant)))

    def blanks(self, variant: Variant) -> list[ChoiceBlank | SetBlank]:
        right = self._right(variant)
        if options := self._options(variant):
            positions = frozenset(at for at, (name, _) in enumerate(options) if name in (right or [NONE]))
            return [ChoiceBlank(options, positions, True, [])]
        return [SetBlank([own if isinstance(own, str) else Range(own, tolerance(self.places)) for own in right])]

    def sample(self, variant: Variant, scope: Scope) -> str:
        return "" if (members := self._members(variant, scope)) is None else self._written(members)
