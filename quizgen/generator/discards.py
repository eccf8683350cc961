"""Why draws are thrown away, and how many a template may lose to faults before its class would be skewed."""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from quizgen.errors import InputError, Place


class Kind(Enum):
    CHOSEN = auto()  # by a requirement, or to keep a sheet fair
    DIVISION = auto()  # by zero, which small whole numbers often give and a template need not guard against
    FAULT = auto()  # any other step with no value, or a choice with no right option


# Of the draws that meet the requirements. Past these, what is left is no longer what the template's ranges say.
MOST_FAULTS, MOST_LOST = 0.2, 0.5


class Discard(NamedTuple):
    place: Place
    cause: str
    kind: Kind = Kind.CHOSEN


def skew(lost: Counter[Discard], tried: int) -> InputError | None:
    """The error for a template that loses too many of the draws that its requirements allow."""
    faults = Counter({discard: times for discard, times in lost.items() if discard.kind is Kind.FAULT})
    blamed = faults if faults.total() > MOST_FAULTS * tried else lost if lost.total() > MOST_LOST * tried else None
    if not blamed:
        return None
    ((worst, times),) = blamed.most_common(1)
    others = f", and {lost.total() / tried:.0%} fail in all" if len(lost) > 1 else ""
    return worst.place.error(
        f"{worst.cause}. That is so in {times / tried:.0%} of draws{others}, "
        "so the sheets would have only a skewed part of the numbers under draw",
        "Correct this or the ranges under draw; to leave such draws out on purpose, add a condition under require.",
    )
