"""Dealing whole sheets. Each student and problem has a random stream of its own, so none disturbs another."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random

from quizgen.engine.problem import Problem
from quizgen.engine.variant import Variant, shuffled
from quizgen.store.issued import IssuedSet, restore, store
from quizgen.store.manifest import Item, Manifest, Sheet, Student, secret
from quizgen.workers import Progress, each, silently

from .dealing import Dealer


def stream(seed: str, *purpose: object) -> Random:
    return Random(int(secret(seed, *purpose), 16))


def variants(problem: Problem, count: int, seed: str) -> Iterator[Variant]:
    """Up to `count` different variants."""
    dealer, random = Dealer(problem, audited=True), stream(seed, "variants", problem.id)
    for _ in range(count):
        variant = dealer.deal(random)
        if dealer.uses[dealer.identity(variant)] > 1:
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

    def deal_problem(position: int) -> tuple[dict[str, Item], int]:
        problems = issued.problems  # through the set, which can travel to a worker
        problem, dealer = problems[position], Dealer(problems[position], audited=is_new)
        for item in (used or {}).get(position, ()):
            dealer.note(restore(problem, item))
        # A stream is named for the problem, not its position, so moving or adding problems leaves its numbers alone.
        name = problem.id, sum(other.id == problem.id for other in problems[: position + 1])
        items = {
            student.id: store(
                position, dealer.deal(stream(manifest.seed, "numbers", *name, student.id, len(student.sheets) + 1))
            )
            for student in students
            if position in chosen[student.id]
        }
        return items, len(+dealer.uses) if dealer.repeats else 0

    slowest_first = sorted(
        range(len(problems)), key=lambda at: -len(problems[at].core_mistakes) * len(problems[at].steps)
    )
    # Each problem starts with a trial of its own, whatever the size of the class.
    effort = (len(students) + 20) * len(problems)
    dealt = dict(sorted(zip(slowest_first, each(deal_problem, slowest_first, effort, progress, "Drawing"))))
    for student in students:
        issue = len(student.sheets) + 1
        token = secret(manifest.seed, "sheet", manifest.set, student.id, issue)[:20]
        student.sheets = [
            *student.sheets,
            Sheet(issue, token, [own[student.id] for own, _ in dealt.values() if student.id in own]),
        ]
    return {problems[position].id: count for position, (_, count) in dealt.items() if count}


def _picked(manifest: Manifest, student: Student) -> set[int]:
    positions = set(range(len(manifest.problems)))
    for number, pick in enumerate(manifest.picks):
        positions.difference_update(
            shuffled(stream(manifest.seed, "pick", number, student.id), pick.among)[pick.count :]
        )
    return positions
