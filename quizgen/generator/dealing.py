"""Dealing one problem's variants: no repeats while variants remain, and then repeats spread evenly."""

from collections import Counter
from collections.abc import Hashable
from random import Random

from quizgen.engine.problem import Problem
from quizgen.engine.scope import PLANTED_MISTAKE, PLANTED_STEP
from quizgen.engine.values import encode
from quizgen.engine.variant import Variant
from quizgen.steps.convention import Convention

from . import options
from .audit import audit, has_worked_choice
from .discards import Discard
from .drawing import Drawer
from .separation import Screen, screen_for

_CERTAINTY = 15  # misses in a row for each known variant before the supply counts as spent: a last one hides at e^-15


class Dealer:
    def __init__(
        self, problem: Problem, screens: dict[Convention, Screen] | None = None, audited: bool = False
    ) -> None:
        """Dealers of one problem may share their `screens`, which take a trial to make.

        Only new work is `audited` for skew: in a set that is handed out, a late student draws as the class did.
        """
        self.problem, self.drawer, self.audited = problem, Drawer(problem), audited
        self.uses: Counter[Hashable] = Counter()
        self.duplicates = 0  # draws that repeated a variant already dealt
        self.latest: Hashable = None  # the identity of the last that was dealt
        self._screens = {} if screens is None else screens
        self._unfit: dict[Hashable, Discard] = {}
        self._examples: dict[Convention, dict[Hashable, Variant]] = {}
        self._spent: set[Convention] = set()
        self._least_used: dict[Convention, list[Hashable]] = {}
        self._level: dict[Convention, int] = {}

    @property
    def repeats(self) -> bool:
        return any(count > 1 for count in self.uses.values())

    @property
    def is_spent(self) -> bool:
        """Whether the variants have run out under any convention."""
        return bool(self._spent)

    def identity(self, variant: Variant) -> Hashable:
        """What a neighbour could copy: the numbers on the sheet or, without any, the statements shown."""
        problem, values = self.problem, variant.values
        numbers = tuple([str(encode(values[name])) for name in problem.visible])
        if numbers and any(node.random for node in problem.draws):
            return numbers
        planted = (values.get(PLANTED_STEP), values.get(PLANTED_MISTAKE))
        return numbers, planted, tuple(problem.parts[at].identity(shown) for at, shown in variant.shown.items())

    def note(self, variant: Variant) -> None:
        """Count a variant that was dealt earlier."""
        self.latest = self.identity(variant)
        self.uses[self.latest] += 1

    def deal(self, random: Random) -> Variant:
        conventions = self.problem.conventions
        first = int(random.random() * len(conventions))
        # Numbers that depend on the convention can run out under one and remain under another.
        for convention in conventions[first:] + conventions[:first]:
            if convention not in self._spent and (variant := self._fresh(random, convention)):
                break
        else:
            variant = self._repeat(random, conventions[first])
        self.note(variant)
        return variant

    def _fresh(self, random: Random, convention: Convention) -> Variant | None:
        if convention not in self._screens:
            self._screens[convention] = screen_for(trial := Drawer(self.problem), convention)
            if self.audited and (trial.lost or has_worked_choice(self.problem)):
                audit(self.problem, convention)
        examples, screen = self._examples.setdefault(convention, {}), self._screens[convention]
        misses = 0
        failure = Discard(self.problem.parts[0].place, "the sheet's numbers do not decide the answers")
        while misses < _CERTAINTY * (len(examples) + len(self._unfit)) + 300:
            variant = Variant(self.problem, self.drawer.draw(random, convention))
            if self.audited and self.drawer.has_lost:
                audit(self.problem, convention)
            if flaw := options.complete(variant, random):
                failure = flaw
                self.drawer.discard(flaw)
                misses += 1
                continue
            identity = self.identity(variant)
            if identity in examples or (convention, identity) in self._unfit:
                misses += 1
                if identity in examples:
                    self.duplicates += 1
                else:
                    self.drawer.discard(self._unfit[convention, identity])
                continue
            misses = 0
            if not (refusal := screen.refusal(variant)):
                if self.uses[identity]:
                    examples[identity] = Variant(self.problem, variant.values, variant.shown)
                    self.duplicates += 1
                    continue
                return variant
            self._unfit[convention, identity] = refusal
            self.drawer.discard(refusal)
        if not examples:
            raise failure.place.error(failure.cause, "Correct the template.")
        self._spent.add(convention)
        return None

    def _repeat(self, random: Random, convention: Convention) -> Variant:
        examples, queue = self._examples[convention], self._least_used.setdefault(convention, [])
        while True:
            if not queue:
                self._level[convention] = least = min(self.uses[identity] for identity in examples)
                queue += [identity for identity in examples if self.uses[identity] == least]
            identity = queue.pop(int(random.random() * len(queue)))
            if self.uses[identity] == self._level[convention]:
                return options.reshuffled(examples[identity], random)
