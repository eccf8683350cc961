"""When a guess is right too often."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import sqrt
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def exceeds(hits: Sequence[bool], bar: float) -> bool:
    """Whether a guess is right more often than `bar`, and than a fair coin could be among so few variants."""
    if not hits:
        return False
    luck = 0.5 + 1.25 / sqrt(len(hits))  # two and a half standard errors
    return sum(hits) / len(hits) > max(bar, luck)


def too_often(hits: Sequence[bool], chance: float = 1 / 3) -> bool:
    """Whether a guess does over half way from `chance` to certainty.

    Chance counts as a third at least: among hundreds of guesses at a few rows, some do that well by accident.
    """
    return exceeds(hits, (1 + max(chance, 1 / 3)) / 2)


def commonest(items: Sequence[Item]) -> tuple[Item, list[bool]]:
    """The commonest item, and where it stands."""
    ((item, _),) = Counter(items).most_common(1)
    return item, [own == item for own in items]


def share(hits: Sequence[bool]) -> str:
    return f"in {sum(hits) / len(hits):.0%} of variants"
