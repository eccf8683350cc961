"""A number, or a vector of them, typed into boxes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from quizgen.boosting.exact import Q, rows, vector
from quizgen.engine.blanks import NumberBlank, WrongRange
from quizgen.engine.explanation import reason
from quizgen.engine.part import Controls, Loader, Part, Reading, WorkedKey
from quizgen.engine.problem import Problem
from quizgen.engine.rounding import near
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Scope
from quizgen.engine.specs import Scalar
from quizgen.engine.values import VECTOR, encode, is_numeric, stored_numbers, type_of
from quizgen.engine.variant import Variant
from quizgen.reading.doubts import other_meanings
from quizgen.reading.typed import read_numbers
from quizgen.reading.units import unit_pattern, without_units
from quizgen.steps.notation import decimal, equals, listed, plain, plain_number


def require_answer(spec: Any, loader: Loader) -> None:
    if not spec.answer:
        mend = "Add answer: with a drawn or step name."
        raise loader.place().error("the part has neither an answer nor options", mend)


def require_numbers(part: Part, scope: Scope) -> None:
    if not is_numeric(scope[part.answer]):
        raise part.place.error(f"the answer '{part.answer}' is not a number or a vector", "List the part's options.")


@lru_cache(maxsize=128)
def _ordinals(count: int) -> tuple[str, ...]:
    ends = {1: "st", 2: "nd", 3: "rd"}
    return tuple(f"{n}{'th' if n % 100 in (11, 12, 13) else ends.get(n % 10, 'th')}" for n in range(1, count + 1))


@lru_cache(maxsize=65536)
def _printed(key: str, places: int) -> str:
    return plain(stored_numbers(key), places)


@lru_cache(maxsize=65536)
def _read_as(reading: Reading) -> str:
    return listed(["blank" if item is None else plain_number(item, 6) for item in reading], tex=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberPart(Part):
    shape: str | None  # "number" or "vector", where the author said
    labels: tuple[str, ...]
    units: str = ""  # a pattern for those that the problem states

    kind = "numeric"
    types = ("number", "vector")
    keys = (("labels", Annotated[list[Scalar], Meta(description="A name for each component of a vector.")], []),)
    priority = -1  # it is what a part is when nothing says otherwise
    has_number_key = True

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return spec.type in (None, *cls.types)

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        if spec.options:
            mend = "Remove the options, or use type: choice."
            raise loader.place("type").error(f"a {spec.type} part has no options", mend)
        require_answer(spec, loader)
        return cls(**loader.common(), shape=spec.type, labels=tuple(map(str, spec.labels)))

    def completed(self, problem: Problem) -> Part:
        setting = [text.source for text in (problem.statement, *problem.table.values())]
        return replace(self, units=unit_pattern(self.ask.source, [*setting, *self.labels]))

    def check(self, scope: Scope) -> None:
        require_numbers(self, scope)
        shape, length = "vector" if type_of(scope[self.answer]) is VECTOR else "number", len(rows(scope[self.answer]))
        if self.shape not in (None, shape):
            cause = f"the answer '{self.answer}' is a {shape}, not a {self.shape}"
            raise self.place.error(cause, "Correct or remove the type.")
        if self.labels and len(self.labels) != length:
            raise self.place.error(f"there are {len(self.labels)} labels for {length} components", "Give one for each.")

    def stored_key(self, variant: Variant) -> str:
        return encode(variant.values[self.answer])

    def printed_key(self, key: str, places: int) -> str:
        return _printed(key, places)

    def read(self, text: str, variant: Variant) -> list[Reading]:
        return self.read_alone(text, self.stored_key(variant))

    def read_alone(self, text: str, key: str) -> list[Reading]:
        return read_numbers(without_units(text, self.units), key.count(" ") + 1)

    def doubts(self, text: str, key: str) -> Iterable[tuple[Reading, str]]:
        return other_meanings(without_units(text, self.units), key.count(" ") + 1)

    def read_as(self, reading: Reading) -> str:
        return _read_as(reading)

    def is_key(self, reading: Reading, key: str, places: int) -> bool:
        return all(near(reading, stored_numbers(key), places))

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        return scenario.fits(reading)

    def value(self, reading: Reading, variant: Variant) -> Any:
        key = variant.values[self.answer]
        filled = [right if item is None else item for item, right in zip(reading, rows(key))]
        return vector(filled) if type_of(key) is VECTOR else filled[0]

    def typed_numbers(self, reading: Reading) -> Sequence[Q | None]:
        return reading

    def key_numbers(self, key: str) -> Sequence[Q]:
        return rows(stored_numbers(key))

    def dissent(self, read_as: str, typed: Sequence[Q | None], key: str, stored: list[Any], places: int) -> list[str]:
        pairs = [(answer, right) for answer, right in zip(typed, self.key_numbers(key)) if answer is not None]
        if len(pairs) < len(typed):
            return []
        ratios = {decimal(answer / right, 1 if abs(answer) > abs(right) else 2) for answer, right in pairs if right}
        gaps = {decimal(answer - right, max(0, places - 1)) for answer, right in pairs}
        return [
            *(f"are about {ratio} times the key" for ratio in ratios if len(ratios) == 1 and ratio != "1"),
            *(f"differ from the key by about {gap}" for gap in gaps if len(gaps) == 1 and gap != "0"),
        ]

    def controls(self, variant: Variant) -> Controls:
        length = len(rows(variant.values[self.answer]))
        fields = self.labels or (_ordinals(length) if length > 1 else ("",))
        return Controls(fields, by_row=length > 1 and not self.labels, rounded=True, units=self.units)

    def worked_key(self, variant: Variant) -> WorkedKey:
        return WorkedKey(f"${equals(variant.values[self.answer], variant.problem.places).removeprefix('= ')}$")

    def blanks(self, variant: Variant) -> list[NumberBlank]:
        key = variant.answer_key(self)
        wrong = [
            (mistake, key.ranges_of(mistake), key.passes(value), reason(variant, mistake, self, variant.after(mistake)))
            for mistake, value in key.mistakes
        ]
        return [
            NumberBlank(
                list(accepted),
                [WrongRange(own, ranges[at], passes[at], why) for own, ranges, passes, why in wrong],
                self.units,
            )
            for at, accepted in enumerate(zip(*key.accepted))
        ]

    def sample(self, variant: Variant, scope: Scope) -> str:
        return plain(scope[self.answer], variant.problem.places) if is_numeric(scope.get(self.answer)) else ""
