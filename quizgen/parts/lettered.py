"""What every part with lettered options shares. A reading is one set of positions on the sheet."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from quizgen.engine.blanks import ChoiceBlank, OptionNote
from quizgen.engine.part import Controls, Part, Reading, WorkedKey
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Scope
from quizgen.engine.variant import Variant, shuffled
from quizgen.reading.typed import read_options


def letters(positions: Iterable[int]) -> str:
    return ", ".join(chr(ord("A") + position) for position in sorted(positions))


def positions_of(text: str) -> frozenset[int]:
    """The reverse of `letters`."""
    return frozenset(ord(letter) - ord("A") for letter in text.split(", ") if letter)


@dataclass(frozen=True, eq=False, kw_only=True)
class LetteredPart(Part):
    show: int | None
    shuffle: bool

    kind = "choice"
    several: ClassVar[bool] = False

    @abstractmethod
    def right_options(self, variant: Variant, scope: Scope) -> frozenset[int]:
        """The positions of the options that are right, given these values."""

    @abstractmethod
    def option_texts(self, variant: Variant) -> list[str]: ...

    @abstractmethod
    def notes(self, variant: Variant) -> list[OptionNote]: ...

    def spoken_options(self, variant: Variant) -> list[str]:
        """The options as a student might type them, in place of a letter."""
        return self.option_texts(variant)

    def deal_again(self, shown: list[Any], random: Random) -> list[Any]:
        return shuffled(random, shown) if self.shuffle else shown

    def stored_key(self, variant: Variant) -> str:
        return letters(self.right_options(variant, variant.values))

    def read(self, text: str, variant: Variant) -> list[Reading]:
        return [(read_options(text, self.spoken_options(variant), self.several),)]

    def read_alone(self, text: str, key: str) -> list[Reading]:
        return [(positions_of(key),)] if text == key else []

    def read_as(self, reading: Reading) -> str:
        return letters(reading[0])

    def is_key(self, reading: Reading, key: str) -> bool:
        # A corrected template can leave no option right. That is no fault of the student's.
        return not key or reading[0] == positions_of(key)

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        return [self.right_options(scenario.variant, scenario.values) == reading[0]]

    def controls(self, variant: Variant) -> Controls:
        options = tuple((letters([at]), text) for at, text in enumerate(self.option_texts(variant)))
        return Controls(options=options, several=self.several)

    def worked_key(self, variant: Variant) -> WorkedKey:
        right = self.right_options(variant, variant.values)
        if len(right) == 1:
            return WorkedKey(f"{letters(right)}: {self.option_texts(variant)[min(right)]}")
        return WorkedKey(letters(right) or "none of the options")

    def blanks(self, variant: Variant) -> list[ChoiceBlank]:
        right = self.right_options(variant, variant.values)
        return [ChoiceBlank(self.controls(variant).options, right, self.several, self.notes(variant))]

    def sample(self, variant: Variant, scope: Scope) -> str:
        return letters(sorted(self.right_options(variant, scope))[: None if self.several else 1])
