"""What the grader gives each wrong answer that an export can list. It is asked, so that the two cannot drift apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quizgen.authoring.assignment import Credit
from quizgen.boosting.exact import ZERO, Q, cut_to, round_to
from quizgen.engine.blanks import ChoiceBlank, NumberBlank, WrongRange
from quizgen.engine.part import Part
from quizgen.engine.rounding import Range
from quizgen.engine.variant import Variant
from quizgen.grader.marking import mark_item
from quizgen.grader.marks import Mark
from quizgen.steps.mistakes import ROUNDING
from quizgen.store.issued import store

from .exports import number


class Alternative(NamedTuple):
    range: Range
    share: Q
    whys: tuple[str, ...]


class Credits:
    """For one part of one variant, with the other parts left blank."""

    def __init__(self, variant: Variant, part: Part, credit: Credit) -> None:
        self.variant, self.part, self.credit = variant, part, credit
        self._pays = bool(part.points and (credit.mistakes or any(own.credit for own in variant.problem.mistakes)))

    def _mark(self, text: str) -> Mark:
        problem = self.variant.problem
        texts = [text if part is self.part else "" for part in problem.parts]
        return mark_item(problem, store(0, self.variant), texts, self.credit)[self.part.index]

    def of_options(self, blank: ChoiceBlank) -> list[Q]:
        if blank.several or not self._pays:
            return [ZERO] * len(blank.options)
        return [self._mark(letter).points / self.part.points for letter, _ in blank.options]

    def of_numbers(self, blanks: Sequence[NumberBlank]) -> list[list[Alternative]]:
        """For each blank, the narrowest first. A range that several mistakes share earns the least of their credits,
        though a core mistake speaks for rarer ones."""
        shares = [self._of_mistake([blank.wrong[at] for blank in blanks]) for at in range(len(blanks[0].wrong))]
        found = []
        for position, blank in enumerate(blanks):
            shared: dict[Range, list[tuple[bool, Q, str]]] = {}
            for wrong, share in zip(blank.wrong, shares):
                if not wrong.passes:
                    shared.setdefault(wrong.range, []).append((not wrong.mistake.core, share, wrong.why))
            known = [
                Alternative(own, min(some)[1], tuple(dict.fromkeys(why for *_, why in some)))
                for own, some in shared.items()
            ]
            ordered = sorted(known, key=lambda own: own.range.margin) if self._pays else known
            found.append([*self._roundings(blanks, position), *ordered])
        return found

    def _of_mistake(self, components: Sequence[WrongRange]) -> Q:
        """The share for each component that it makes wrong."""
        passing = sum(own.passes for own in components)
        if not self._pays or passing == len(components):
            return ZERO
        mark = self._mark("; ".join(number(own.range.centre) for own in components))
        return max(ZERO, (mark.points / self.part.points * len(components) - passing) / (len(components) - passing))

    def _roundings(self, blanks: Sequence[NumberBlank], position: int) -> Iterator[Alternative]:
        """The key with fewer places, or cut off, alone or with the other components treated alike."""
        if not (share := self.credit.for_name(ROUNDING)):
            return
        keys, seen = [blank.accepted[0].centre for blank in blanks], set()
        for kept in range(self.part.places + 1):
            for coarse in ([round_to(key, kept) for key in keys], [cut_to(key, kept) for key in keys]):
                value = coarse[position]
                if value in seen or any(own.holds(value) for own in blanks[position].accepted):
                    continue
                for typed in ([*keys[:position], value, *keys[position + 1 :]], coarse):
                    text = "; ".join(map(number, typed))
                    if value not in seen and (mark := self._mark(text)).mistakes == (ROUNDING,):
                        seen.add(value)
                        yield Alternative(Range(value, ZERO), share, mark.reasons[-1:])
