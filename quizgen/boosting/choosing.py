"""Choosing among numbers. A batch makes these choices for each member, and so loses none of them to another branch."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from .batch import EQUAL, Batch, floats_of


def by_sign(value: Any, negative: Any, zero: Any, positive: Any) -> Any:
    """One of three numbers, by the sign of a value."""
    if type(value) is not Batch:
        return positive if value > 0 else negative if value < 0 else zero
    floats = value.floats
    rest = np.where(floats < -EQUAL, floats_of(negative), floats_of(zero) + 0 * floats)  # a NaN stays one
    return Batch(np.where(floats > EQUAL, floats_of(positive), rest))


def least(items: Sequence[Any]) -> Any:
    return Batch(reduce(np.minimum, map(floats_of, items))) if Batch in map(type, items) else min(items)


def most(items: Sequence[Any]) -> Any:
    return Batch(reduce(np.maximum, map(floats_of, items))) if Batch in map(type, items) else max(items)


def in_order(items: Sequence[Any]) -> list[Any]:
    if Batch not in map(type, items):
        return sorted(items)
    table = np.array(np.broadcast_arrays(*map(floats_of, items)))
    return list(map(Batch, np.sort(table + 0 * table.sum(axis=0), axis=0)))  # one NaN spoils its member's whole order


def are_either(items: Sequence[Any], first: int, second: int) -> bool:
    """Whether each is one of two numbers, as labels must be."""
    if Batch not in map(type, items):
        return all(item in (first, second) for item in items)
    return most([abs((item - first) * (item - second)) for item in items]) == 0
