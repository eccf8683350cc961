"""Checks that need no key, shared by the steps. No sentence holds a number that could be the answer."""

from itertools import pairwise

from quizgen.boosting.exact import NOISE, ZERO, Numbers, Q, Vector, rows, total, vector

from .convention import Convention
from .model import Flaw

DOWNHILL = "A negative gradient is positive where the prediction is too low, and negative where it is too high."
UPHILL = "The derivative is negative where the prediction is too low, and positive where it is too high."


def hint(applies: bool, sentence: str) -> Flaw | None:
    return Flaw(sentence, impossible=False) if applies else None


def impossible(applies: bool, sentence: str) -> Flaw | None:
    return Flaw(sentence, impossible=True) if applies else None


def negative(value: Numbers) -> bool:
    return any(item < 0 for item in rows(value))


def outside(value: Numbers, low: Q, high: Q) -> bool:
    return any(not low <= item <= high for item in rows(value))


def slack(value: Numbers) -> Q:
    """How far rounding could have moved a number of this value: half a unit of the last place used, or of tenths."""
    for places in range(1, 7):
        if all(10**places % item.denominator == 0 for item in rows(value)):
            return Q(1, 2 * 10**places)
    return ZERO


def beyond(value: Numbers, ends: Numbers) -> bool:
    """Whether a value lies outside the range of some numbers by more than rounding explains."""
    listed, room = rows(ends), slack(value)
    return bool(listed) and outside(value, min(listed) - room, max(listed) + room)


def opposed(value: Numbers, direction: Numbers) -> bool:
    """Whether some component has the opposite sign to its direction."""
    return negative(value * direction)


def steep(c: Convention, slope: Numbers) -> Flaw | None:
    if (limit := c.wording.slope_limit()) is None:
        return None
    size, sentence = limit
    return hint(beyond(slope, vector([-size, size])), sentence)


def negative_loss(c: Convention, value: Numbers, *_: object) -> Flaw | None:
    return impossible(negative(value), "This loss cannot be negative.")


def negative_sse(c: Convention, value: Numbers, *_: object) -> Flaw | None:
    return impossible(negative(value), "A sum of squares cannot be negative.")


def not_a_count(value: Q, least: int, most: int) -> bool:
    return value.denominator != 1 or not least <= value <= most


def not_a_whole(shares: Vector) -> bool:
    """Whether shares miss a total of 1 by more than rounding explains."""
    return abs(total(shares) - 1) > slack(shares) * len(shares) + NOISE


def not_a_leaf(value: Numbers, leaves: list[Q]) -> Flaw | None:
    room = slack(value)
    stray = any(all(abs(item - leaf) > room for leaf in leaves) for item in rows(value))
    return hint(stray, "A tree's output is always the value of one of its leaves.")


def threshold(c: Convention, value: Q, x: Vector, *_: object) -> Flaw | None:
    ordered, room = sorted(set(x)), slack(value)
    if ordered and not ordered[0] <= value <= ordered[-1]:
        return Flaw("A threshold outside the range of the feature splits nothing.", impossible=True)
    midway = any(abs(value - (low + high) / 2) <= room for low, high in pairwise(ordered))
    return hint(not midway, "A threshold lies midway between two adjacent values of the feature.")
