"""Dealing whole sheets. Each student and problem has a random stream of its own, so none disturbs another."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from quizgen.engine.problem import Problem
from quizgen.engine.variant import Variant, shuffled
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Item, Manifest, Sheet, Student, secret
from quizgen.workers import Progress, silently

from .classes import ClassDeal, stream
from .dealing import Dealer


def variants(problem: Problem, count: int, seed: str) -> Iterator[Variant]:
    """Up to `count` different variants."""
    dealer, random = Dealer(problem, audited=True), stream(seed, "variants", problem.id)
    for _ in range(count):
        variant = dealer.deal(random)
        if dealer.uses[dealer.latest] > 1:
            return
        yield variant


def deal_sheets(
    issued: IssuedSet,
    students: Sequence[Student],
    progress: Progress = silently,
    positions: Mapping[str, Collection[int]] | None = None,
    used: Mapping[int, Sequence[Item]] | None = None,
) -> dict[str, int]:
    """Give each student a new sheet. Returns each problem that ran out of variants, with how many it has.

    `positions` names each student's problems, in place of the assignment's picks. `used` holds variants to avoid.
    """
    manifest, problems = issued.manifest, issued.problems
    is_new = not any(student.sheets for student in manifest.students)
    chosen = positions or {student.id: _picked(manifest, student) for student in students}

    recipients = [
        [(student.id, len(student.sheets) + 1) for student in students if position in chosen[student.id]]
        for position in range(len(problems))
    ]
    dealt = ClassDeal(issued, recipients, used or {}, audited=is_new).all_problems(progress)
    for student in students:
        who = student.id, (issue := len(student.sheets) + 1)
        token = secret(manifest.seed, "sheet", manifest.set, *who)[:20]
        student.sheets = [*student.sheets, Sheet(issue, token, [own.items[who] for own in dealt if who in own.items])]
    return {problem.id: own.supply for problem, own in zip(problems, dealt) if own.supply}


def _picked(manifest: Manifest, student: Student) -> set[int]:
    positions = set(range(len(manifest.problems)))
    for number, pick in enumerate(manifest.picks):
        positions.difference_update(
            shuffled(stream(manifest.seed, "pick", number, student.id), pick.among)[pick.count :]
        )
    return positions
