"""Dealing each problem to a class. Problems go to different cores, and a slow one is shared between them."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from time import process_time
from typing import NamedTuple

from quizgen.store.issued import IssuedSet, restore, store
from quizgen.store.manifest import Item, secret
from quizgen.workers import Progress, each, workers_for

from .dealing import Dealer

_PATIENCE = 0.8  # seconds that a problem is dealt for before it may count as slow
_SMALL = 30  # students, who are not worth another trial of the problem
_FEW = 4  # problems for each core; more than that keep every core busy by themselves

Recipient = tuple[str, int]  # a student's id, and the issue of their new sheet


def stream(seed: str, *purpose: object) -> Random:
    return Random(int(secret(seed, *purpose), 16))


class Dealt(NamedTuple):
    items: dict[Recipient, Item]
    identities: dict[Recipient, Hashable]  # kept only where this is a share of the class
    is_spent: bool = False
    supply: int = 0  # how many variants there are, if some had to be repeated


@dataclass
class ClassDeal:
    """`recipients` and `used`, the variants to avoid, are by the problem's position."""

    issued: IssuedSet
    recipients: Sequence[Sequence[Recipient]]
    used: Mapping[int, Sequence[Item]]
    audited: bool

    def all_problems(self, progress: Progress) -> list[Dealt]:
        problems, everyone = self.issued.problems, self.recipients
        order = sorted(range(len(problems)), key=lambda at: -len(problems[at].core_mistakes) * len(problems[at].steps))
        # Each problem starts with a trial of its own, whatever the size of the class.
        workers = workers_for(effort := sum(len(own) + 20 for own in everyone))
        patience = _PATIENCE if workers > 1 and len(problems) <= _FEW * workers else math.inf
        begun = each(lambda at: self._deal(at, everyone[at], patience), order, effort, progress, "Drawing")
        dealt = dict(sorted(zip(order, begun)))
        left = {at: rest for at, own in dealt.items() if (rest := everyone[at][len(own.items) :])}
        if jobs := [(at, rest[first::workers]) for at, rest in left.items() for first in range(workers)]:
            shares = each(lambda job: self._deal(*job), jobs, effort, progress, "Drawing")
            for at in left:
                dealt[at] = self._joined(at, [dealt[at], *(own for job, own in zip(jobs, shares) if job[0] == at)])
        return list(dealt.values())

    def _joined(self, position: int, shares: list[Dealt]) -> Dealt:
        """Just what one core would have dealt: whoever drew an earlier student's variant draws again."""
        drafts = {who: (item, share.identities[who]) for share in shares for who, item in share.items.items()}
        joined = self._deal(position, self.recipients[position], drafts=drafts)
        # When the variants run out depends on all that was drawn before.
        is_spent = any(own.is_spent for own in (*shares, joined))
        return self._deal(position, self.recipients[position]) if is_spent else joined

    def _deal(
        self,
        position: int,
        recipients: Sequence[Recipient],
        patience: float = math.inf,
        drafts: Mapping[Recipient, tuple[Item, Hashable]] | None = None,
    ) -> Dealt:
        """It stops early if it is slow, has far to go, and has plenty of variants."""
        problems, seed, started = self.issued.problems, self.issued.manifest.seed, process_time()
        dealer, items, identities = Dealer(problem := problems[position], audited=self.audited), {}, {}
        for item in self.used.get(position, ()):
            dealer.note(restore(problem, item))
        # A stream is named for the problem, not its position, so moving or adding problems leaves its numbers alone.
        name = problem.id, sum(other.id == problem.id for other in problems[: position + 1])
        for who in recipients:
            if drafts and not dealer.uses[drafts[who][1]]:
                items[who] = drafts[who][0]
                dealer.uses[drafts[who][1]] += 1
                continue
            items[who] = store(position, dealer.deal(stream(seed, "numbers", *name, *who)))
            identities[who] = dealer.latest
            is_early = 3 * len(items) + _SMALL < len(recipients) and not dealer.duplicates
            if is_early and process_time() - started > patience:
                break
        is_share = len(items) < len(self.recipients[position])
        return Dealt(items, identities if is_share else {}, dealer.is_spent, len(+dealer.uses) * dealer.repeats)
