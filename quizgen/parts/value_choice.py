"""The key among the values that known mistakes give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from quizgen.boosting.exact import ONE, Numbers, Q, round_to, rows
from quizgen.engine.blanks import OptionNote
from quizgen.engine.evidence import commonest, share, too_often
from quizgen.engine.explanation import reason
from quizgen.engine.part import Loader, Part, Reading
from quizgen.engine.rounding import could_pass_for, near
from quizgen.engine.scope import Scope
from quizgen.engine.values import decode, encode
from quizgen.engine.variant import Variant, shuffled
from quizgen.steps.notation import decimal, listed, plain

from .lettered import LetteredPart
from .number import require_answer, require_numbers

_USUAL_OPTIONS = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueChoicePart(LetteredPart):
    """What is dealt is the values themselves."""

    types = ("choice",)
    has_number_key = shows_mistakes = True

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return spec.type in cls.types and not spec.options

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        require_answer(spec, loader)
        return cls(**loader.common(), show=spec.show, shuffle=spec.shuffle)

    def check(self, scope: Scope) -> None:
        require_numbers(self, scope)

    def deal(self, variant: Variant, random: Random) -> list[Any]:
        """All are clearly apart. Near misses fill any places left."""
        places, wanted, answer_key = self.places, self.show or _USUAL_OPTIONS, variant.answer_key(self)
        shown = [key := variant.values[self.answer]]

        def offer(value: Numbers) -> None:
            alike = (
                all(could_pass_for(value, old, places)) or all(could_pass_for(old, value, places)) for old in shown
            )
            if len(shown) < wanted and not any(alike) and not all(answer_key.passes(value)):
                shown.append(value)

        for _, value in shuffled(random, answer_key.core_mistakes):
            offer(value)
        gap = max(round_to(max(map(abs, rows(key))) / 5, places), Q(2, 10**places))
        gap = max(round_to(gap, 0), ONE) if all(item.denominator == 1 for item in rows(key)) else gap
        while len(shown) < wanted:
            start, distance = shown[int(random.random() * len(shown))], gap * (1 + int(random.random() * wanted))
            offer(start + distance * (1 if random.random() < 0.5 else -1))
        return self.deal_again(shown, random) if self.shuffle else sorted(shown, key=rows)

    def store(self, shown: list[Any]) -> list[Any]:
        return list(map(encode, shown))

    def restore(self, stored: list[Any]) -> list[Any]:
        return list(map(decode, stored))

    def right_options(self, variant: Variant, scope: Scope) -> frozenset[int]:
        key, places = scope.get(self.answer), self.places
        return frozenset(at for at, own in enumerate(variant.shown[self.index]) if all(near(rows(own), key, places)))

    def option_texts(self, variant: Variant) -> list[str]:
        # All are written alike, so that the key does not stand out by its digits.
        shown, places = variant.shown[self.index], self.places
        pad = any(item.denominator > 1 for value in shown for item in rows(value))
        return [f"${listed([decimal(item, places, pad) for item in rows(value)])}$" for value in shown]

    def spoken_options(self, variant: Variant) -> list[str]:
        return [plain(value, self.places) for value in variant.shown[self.index]]

    def value(self, reading: Reading, variant: Variant) -> Any:
        return variant.shown[self.index][min(reading[0])]

    def notes(self, variant: Variant) -> list[OptionNote]:
        return [
            OptionNote(at, mistake.names, reason(variant, mistake, self, variant.after(mistake)))
            for mistake, _ in variant.answer_key(self).mistakes
            for at in self.right_options(variant, variant.after(mistake))
        ]

    def cues(self, dealt: Sequence[Variant]) -> Iterator[str]:
        ranks = [sorted(map(rows, own.shown[self.index])).index(rows(own.values[self.answer])) for own in dealt]
        rank, hits = commonest(ranks)
        if too_often(hits, 1 / len(dealt[0].shown[self.index])):
            yield f"the key is number {rank + 1} of the options by size {share(hits)}"

    def gist(self, variant: Variant) -> str:
        return plain(variant.values[self.answer], self.places)
