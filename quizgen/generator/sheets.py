"""Dealing whole sheets. Each student and problem has a random stream of its own, so none disturbs another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from random import Random

from quizgen.manifest.issued import IssuedSet, store
from quizgen.manifest.model import Sheet, Student, secret
from quizgen.problems.functions import shuffled
from quizgen.problems.model import Problem
from quizgen.problems.variant import Variant

from .dealing import Dealer


def stream(seed: str, *purpose: object) -> Random:
    return Random(int(secret(seed, *purpose), 16))


def variants(problem: Problem, count: int, seed: str) -> Iterator[Variant]:
    """Up to `count` different variants."""
    dealer, random = Dealer(problem), stream(seed, "variants", problem.id)
    for _ in range(count):
        variant = dealer.deal(random)
        if dealer.uses[dealer.identity(variant)] > 1:
            return
        yield variant


class SheetDealer:
    def __init__(self, issued: IssuedSet) -> None:
        self.manifest = issued.manifest
        self.dealers = [Dealer(problem) for problem in issued.problems]
        # A stream is named for the problem, not its position, so moving or adding problems leaves its numbers alone.
        seen: Counter[str] = Counter()
        self._streams = []
        for problem in issued.problems:
            seen[problem.id] += 1
            self._streams.append((problem.id, seen[problem.id]))

    def avoid(self, earlier: IssuedSet, positions: Mapping[int, int] | None = None) -> None:
        """Count every variant of an earlier dealing as used. `positions` maps its problems to these."""
        for student in earlier.manifest.students:
            for item in (item for sheet in student.sheets for item in sheet.items):
                position = item.problem if positions is None else positions.get(item.problem)
                if position is not None:
                    self.dealers[position].note(earlier.variant(item))

    def deal(self, student: Student, positions: Iterable[int] | None = None) -> tuple[Student, Sheet, list[Variant]]:
        """Give a student a new sheet, with the assignment's problems unless `positions` names others."""
        seed, issue = self.manifest.seed, len(student.sheets) + 1
        dealt = {
            position: self.dealers[position].deal(stream(seed, "numbers", *self._streams[position], student.id, issue))
            for position in (self._positions(student) if positions is None else positions)
        }
        token = secret(seed, "sheet", self.manifest.set, student.id, issue)[:20]
        student.sheets = [*student.sheets, Sheet(issue, token, [store(*pair) for pair in dealt.items()])]
        return student, student.sheets[-1], list(dealt.values())

    def _positions(self, student: Student) -> list[int]:
        left_out = set()
        for number, pick in enumerate(self.manifest.picks):
            left_out.update(shuffled(stream(self.manifest.seed, "pick", number, student.id), pick.among)[pick.count :])
        return [position for position in range(len(self.dealers)) if position not in left_out]

    def repeated(self) -> dict[str, int]:
        """Each problem that ran out of variants, with how many it has."""
        return {dealer.problem.id: len(+dealer.uses) for dealer in self.dealers if dealer.repeats}
