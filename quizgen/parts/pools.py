"""Which of a part's options go on graded sheets and which on a practice page, and choosing some to show.

An option whose truth is the same for every student can be learned by heart, so a practice page never has them all.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from quizgen.engine.variant import shuffled

_TRIES = 50


class Statement(NamedTuple):
    """`truth` is None where it depends on the student's numbers."""

    truth: bool | None
    practice: bool
    group: str


class Pool(NamedTuple):
    """Positions among a part's options. `unseen` are those of them that no practice page shows."""

    members: tuple[int, ...]
    unseen: frozenset[int] = frozenset()


def divide(statements: Sequence[Statement], several: bool) -> tuple[Pool, Pool]:
    """The pools for grades and for practice. They do not depend on a seed, so many pages show no more than one."""
    everything = tuple(range(len(statements)))
    varying = {at for at in everything if statements[at].truth is None}
    marked = {at for at in everything if statements[at].practice}
    true, false = ([at for at in everything if statements[at].truth is side] for side in (True, False))
    if marked == set(everything) or not (marked or several or len(true) > 1):
        return Pool(everything), Pool(everything)
    if marked:
        graded, practised = tuple(at for at in everything if at not in marked), marked | varying
    else:
        graded, practised = everything, varying | set(true[1::2] or true) | set(false[1::2] or false)
        if len(practised) < 2:
            practised = set(everything[:2]) | practised
    return Pool(graded, frozenset(graded) - practised), Pool(tuple(sorted(practised)))


def most_shown(pool: Pool, statements: Sequence[Statement]) -> int:
    """A sheet shows at most one of a group."""
    return len({statements[at].group or at for at in pool.members})


def choose(
    random: Random, right: list[int], wrong: list[int], counts: range, show: int, pool: Pool, groups: Sequence[str]
) -> list[int] | None:
    """`show` options, with a number of right ones from `counts`. If it can be done, at least half are unseen."""
    best: list[int] | None = None
    wanted = min(show // 2, len(pool.unseen))
    for _ in range(_TRIES):
        count, chosen = counts[int(random.random() * len(counts))], dict[str | int, int]()
        for side, enough in ((right, count), (wrong, show)):
            for at in shuffled(random, side):
                if len(chosen) < enough:
                    chosen.setdefault(groups[at] or at, at)
        found = list(chosen.values())
        if len(found) == show and (not best or len(pool.unseen.intersection(found)) >= wanted):
            best = found
        if best and len(pool.unseen.intersection(best)) >= wanted:
            break
    return best
