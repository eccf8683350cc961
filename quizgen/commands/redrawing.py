"""New numbers for another attempt at a served sheet. They are kept with the attempt, not in the manifest."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.authoring.template import load_problem
from quizgen.engine.problem import Problem
from quizgen.generator.classes import stream
from quizgen.generator.dealing import Dealer
from quizgen.generator.drawing import Drawer
from quizgen.generator.rebuilding import rebuilt
from quizgen.generator.separation import Screen, screen_for
from quizgen.steps.convention import Convention
from quizgen.store.issued import IssuedSet, store
from quizgen.store.ledger import Redrawn
from quizgen.store.manifest import Item, Student

_REMEMBERED = 20  # of a student's earlier sheets, whose numbers are avoided


class Redrawer:
    def __init__(self, issued: IssuedSet) -> None:
        self.issued = issued
        self._screens: list[dict[Convention, Screen]] = [{} for _ in issued.problems]
        self._former: dict[int, Problem] = {}

    def prepare(self) -> None:
        """Make each problem's trial now, so that no student waits for it."""
        for problem, screens in zip(self.issued.problems, self._screens):
            screens |= {convention: screen_for(Drawer(problem), convention) for convention in problem.conventions}

    def draw(self, student: Student, number: int, earlier: Sequence[Redrawn]) -> Redrawn:
        """The problems of the student's sheet, with numbers that they have not had while any remain."""
        issued, sheet = self.issued, student.sheets[-1]
        had = [sheet.items, *(self.corrected(own, student.id).items for own in earlier[-_REMEMBERED:])]
        items = []
        for position in [item.problem for item in sheet.items]:
            dealer = Dealer(issued.problems[position], self._screens[position])
            for item in (item for own in had for item in own if item.problem == position):
                dealer.note(issued.variant(item))
            random = stream(issued.manifest.seed, "redrawn", position, student.id, sheet.issue, number)
            items.append(store(position, dealer.deal(random)))
        return Redrawn(number, items, len(issued.manifest.corrections))

    def corrected(self, redrawn: Redrawn, student: str) -> Redrawn:
        """With the keys of any templates that have been corrected since it was drawn."""
        corrections = len(self.issued.manifest.corrections)
        if redrawn.corrections >= corrections:
            return redrawn
        items = [self._carried(item, redrawn.corrections, student) for item in redrawn.items]
        return Redrawn(redrawn.number, items, corrections)

    def _carried(self, item: Item, since: int, student: str) -> Item:
        corrections = self.issued.manifest.corrections
        texts = [
            self._as_it_was(at) for at in range(since, len(corrections)) if corrections[at].problem == item.problem
        ]
        for old, new in zip(texts, [*texts[1:], self.issued.problems[item.problem]]):
            item = store(item.problem, rebuilt(old, new, item, student))
        return item

    def _as_it_was(self, at: int) -> Problem:
        if at not in self._former:
            manifest = self.issued.manifest
            correction = manifest.corrections[at]
            self._former[at] = load_problem(replace(manifest.problems[correction.problem], text=correction.text))
        return self._former[at]
