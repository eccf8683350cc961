"""One student's answers to one problem, and what has been made of them so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from quizgen.boosting.exact import Q, rows, shaped_like
from quizgen.engine.part import Part, Reading
from quizgen.engine.problem import Mistake, Node
from quizgen.engine.rounding import is_inexact
from quizgen.engine.scenario import Scenario, Trials
from quizgen.engine.scope import Run, Scope
from quizgen.engine.values import same
from quizgen.engine.variant import Variant

from .marks import BLANK, CARRIED, WRONG
from .own_formulas import steps_by


class Slip(NamedTuple):
    """A one-off error that no list holds, inferred from the answers. `described` is empty if it was solved for."""

    name: str
    replaced: dict[str, Run]
    described: str = ""
    gives_key_away: bool = False  # whether that sentence does
    alike: int = 1  # how many slips of its sort were tried that could as well have matched


class Claim(NamedTuple):
    """A hypothesis's case for paying: a way of working, and the verdict for each component that it gives."""

    scenario: Scenario
    verdict: str
    repeats: tuple[str, ...] = ()  # the mistakes, already charged, that it makes again
    slip_of: "Answer | None" = None  # the earlier answer whose slip it carries on
    formulas: Sequence["Answer"] = ()  # the earlier formulas that it works by


class Refusal(NamedTuple):
    """Why nothing is carried from some earlier answers."""

    cause: str
    earlier: Sequence["Answer"]


@dataclass(eq=False, slots=True)
class Answer:
    """One reading of one part, as it is judged component by component."""

    part: Part
    reading: Reading
    verdicts: list[str]
    numbers: Sequence[Q | None]
    unrounded: dict[int, Q] = field(default_factory=dict)  # what a component stands for, where that is known
    paid_by: list[Claim] = field(default_factory=list)
    refusal: Refusal | None = None
    mistakes: dict[Mistake, Scenario] = field(default_factory=dict)
    one_sign_lost: bool = False  # which is a slip, though a rare mistake would give it too
    rounded_too_far: bool = False
    copied_from: str = ""  # the given vector that it merely repeats
    search: Any = None  # for the slips that give it, once one is begun
    predicted: "list[Answer]" = field(default_factory=list)  # later answers that carry its slip on
    slip: Slip | None = None  # the one that the evidence is strong enough to describe

    @classmethod
    def unjudged(cls, part: Part, reading: Reading, verdict: str = WRONG) -> "Answer":
        return cls(part, reading, [BLANK if item is None else verdict for item in reading], part.typed_numbers(reading))

    @property
    def missed(self) -> list[int]:
        return [at for at, verdict in enumerate(self.verdicts) if verdict == WRONG]

    @property
    def named(self) -> dict[Mistake, Scenario]:
        """The mistakes to tell the student of. A core one speaks for rarer ones, unless few values are possible."""
        if not self.mistakes:
            return self.mistakes
        core = {mistake: own for mistake, own in self.mistakes.items() if mistake.core}
        few = any(node.discrete for own in core.values() for node in own.lines[-1:])
        return core if self.one_sign_lost or (core and not few) else self.mistakes

    @property
    def shows_work(self) -> bool:
        """Whether a known mistake gives it. A bare zero needs no work, so a rare mistake does not vouch for one."""
        return any(mistake.core or any(self.numbers) or not self.numbers for mistake in self.mistakes)

    @property
    def is_right(self) -> bool:
        return WRONG not in self.verdicts and CARRIED not in self.verdicts

    @property
    def is_unexplained(self) -> bool:
        return WRONG in self.verdicts and not (self.named or self.rounded_too_far or self.copied_from)

    def take_unrounded(self, scenario: Scenario, components: Sequence[int]) -> None:
        if self.numbers:
            centres = rows(scenario.values[self.part.answer])
            if ties := self.part.tied_with(scenario.values):
                centres = [min([*centres, *ties], key=lambda own: abs(own - (self.numbers[0] or 0)))]
            self.unrounded.update((at, centres[at]) for at in components)


class Script:
    """`answers` holds those judged so far, in order."""

    def __init__(self, variant: Variant, readings: Mapping[Part, Sequence[Reading]]) -> None:
        self.variant, self.problem, self._readings = variant, variant.problem, readings
        self.answers: list[Answer] = []
        self.charged: set[tuple[str, str]] = set()
        self.made: dict[str, Run] = {}  # the steps that earlier mistakes replaced
        self.formulas: dict[Answer, dict[str, Run]] = {}  # each one that is not right, and the steps that it replaces
        self.idle_formulas: set[Answer] = set()  # of those, the ones that leave no work to do
        self._maybe_rounded: set[Q] = set()
        self._before: dict[Part, list[Answer]] = {}
        self._known: dict[Part, frozenset[str]] = {}
        self._starts: dict[Answer, list[Trials]] = {}
        self._values: dict[Answer, tuple[Any, Any]] = {}

    def add(self, answer: Answer) -> None:
        self.answers.append(answer)
        if answer.is_right:
            return
        # Of a wrong number that fills every stated place, the student's calculator may have held more.
        typed = [own for at, own in enumerate(answer.numbers) if own and at not in answer.unrounded]
        places = self.problem.places
        self._maybe_rounded = self._maybe_rounded | {
            abs(own) for own in typed if places and is_inexact(own, places - 1)
        }
        for claim in answer.paid_by:
            if claim.slip_of:  # one slip gives both answers, so any known mistake gave one of them by chance
                answer.mistakes, answer.rounded_too_far, claim.slip_of.mistakes = {}, False, {}
                claim.slip_of.predicted.append(answer)
        for mistake in answer.mistakes:
            self.charged |= mistake.charges
        if answer.mistakes:
            self.made |= next(iter(answer.mistakes)).replaced
        if formula := answer.part.formula(answer.reading, self.variant):
            asked, earlier = self.problem.nodes[answer.part.answer], self.by_formulas(list(self.formulas))
            self.formulas[answer] = steps_by(formula, asked, self.variant, earlier)
            if formula.takes_work or answer.mistakes or not answer.missed:
                self.made |= self.formulas[answer]
            else:
                self.idle_formulas.add(answer)

    def by_formulas(self, answers: Sequence[Answer]) -> dict[str, Run]:
        return {name: run for answer in answers for name, run in self.formulas[answer].items()}

    def formulas_behind(self, answer: Answer) -> list[Answer]:
        """The student's own formulas that bear on the steps to an answer."""
        route = {node.name for node in self.route(answer)} if self.formulas else set()
        return [
            own for own, steps in self.formulas.items() if own.part.index < answer.part.index and route & steps.keys()
        ]

    @cached_property
    def _repeats_one_number(self) -> bool:
        typed = [own for part, (first, *_) in self._readings.items() for own in part.typed_numbers(first)]
        typed = [own for own in typed if own is not None]
        return len(typed) > 1 and len(set(typed)) == 1

    @property
    def is_one_constant(self) -> bool:
        """Whether one number is typed in every box, and is neither the first key nor a known mistake's."""
        if not self._repeats_one_number:
            return False
        first = next((answer for answer in self.answers if answer.numbers), None)
        return not (first and (first.is_right or first.shows_work))

    def before(self, answer: Answer) -> list[Answer]:
        """The earlier answers that give a value for this one to build on."""
        if (found := self._before.get(answer.part)) is None:
            own = answer.part.answer if answer.part.shows_mistakes else None
            found = self._before[answer.part] = [
                it
                for it in self.answers
                if it.part.index < answer.part.index and it.part.answer in self.problem.nodes and it.part.answer != own
                if self._has_value(it)
            ]
        return found

    def right(self, answer: Answer) -> Scenario:
        """The right working, from whichever of any tied answers the student took."""
        values = self.variant.values
        tied = [own for own in self.before(answer) if own.unrounded and own.is_right and own.part.tied_with(values)]
        held = {name: own for name, own in self.held(tied)[0].items() if own != values[name]} if tied else {}
        return self.scenario(answer.part, {}, held) if held else self.variant.answer_key(answer.part).right

    def starts(self, answer: Answer) -> list[Trials]:
        """The working from those answers, unrounded and as typed, ready for trying replacements on."""
        if (found := self._starts.get(answer)) is None:
            scenarios = [self.scenario(answer.part, {}, held) for held in self.held(self.before(answer))]
            found = self._starts[answer] = [Trials(scenario, answer.numbers) for scenario in scenarios]
        return found

    def giving(self, answer: Answer, replaced: Mapping[str, Run]) -> Scenario | None:
        """The working in which a replacement, on top of the earlier answers, gives the whole of an answer."""
        for trials in self.starts(answer):
            if scenario := trials.near(replaced):
                hits = answer.part.fits(answer.reading, scenario)
                if all(hit or verdict == BLANK for hit, verdict in zip(hits, answer.verdicts)):
                    return scenario
        return None

    def _has_value(self, answer: Answer) -> bool:
        """A formula gives none, even a right one: its step is still to be worked, and can still go wrong."""
        return not answer.part.derives() and self._typed_and_unrounded(answer)[0] is not None

    def _typed_and_unrounded(self, answer: Answer) -> tuple[Any, Any]:
        if answer not in self._values:
            key = self.variant.values[answer.part.answer]
            typed = unrounded = answer.part.value(answer.reading, self.variant)
            if answer.is_right:
                unrounded = (
                    answer.unrounded[0] if answer.unrounded and answer.part.tied_with(self.variant.values) else key
                )
                typed = typed if answer.numbers else key
            elif answer.unrounded:
                items = [answer.unrounded.get(at, item) for at, item in enumerate(rows(typed))]
                unrounded = shaped_like(key, items)
            self._values[answer] = typed, unrounded
        return self._values[answer]

    def held(self, answers: Sequence[Answer]) -> list[Scope]:
        """The values of some answers: unrounded, and then as typed if that differs."""
        pairs = {answer.part.answer: self._typed_and_unrounded(answer) for answer in answers}
        unrounded = {name: pair[1] for name, pair in pairs.items()}
        if all(pair[0] is pair[1] or same(*pair) for pair in pairs.values()):
            return [unrounded]
        return [unrounded, {name: pair[0] for name, pair in pairs.items()}]

    def scenario(self, part: Part, replaced: Mapping[str, Run], held: Scope) -> Scenario:
        return Scenario(self.variant, part, replaced, held, self._maybe_rounded)

    def route(self, answer: Answer) -> tuple[Node, ...]:
        """The steps from the earlier answers to this one."""
        return self.problem.steps_to(answer.part, self.known(answer))

    def known(self, answer: Answer) -> frozenset[str]:
        if (found := self._known.get(answer.part)) is None:
            found = self._known[answer.part] = frozenset([earlier.part.answer for earlier in self.before(answer)])
        return found
