"""Splits that a threshold alone cannot describe: on categories, and with missing values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from .exact import MISSING, Missing, OutOfDomain, Q, Vector, rows


@dataclass(frozen=True, slots=True)
class Rule:
    """What goes left: numbers below a threshold, or some categories; and perhaps the missing values."""

    threshold: Q | None = None
    categories: tuple[str, ...] = ()
    missing_left: bool = False

    def takes(self, value: Any, equal_goes_left: bool) -> bool:
        if value is MISSING:
            return self.missing_left
        if self.threshold is not None:
            return bool(goes_left(value, self.threshold, equal_goes_left))
        if self.categories and not isinstance(value, str):
            raise OutOfDomain("a split on categories needs a column of text")
        return value in self.categories


Split: TypeAlias = Q | Rule
Group: TypeAlias = list[int]  # row numbers
_NOT_NUMBERS = frozenset([str, Missing])


def are_numbers(values: list[Any]) -> bool:
    return _NOT_NUMBERS.isdisjoint(map(type, values))


def has_categories(x: Any) -> bool:
    return str in map(type, rows(x))


def goes_left(x: Any, split: Split, equal_goes_left: bool = False) -> Any:
    if isinstance(split, Rule):
        if isinstance(x, Vector):
            return np.array([split.takes(value, equal_goes_left) for value in x], dtype=bool)
        return split.takes(x, equal_goes_left)
    try:
        return x <= split if equal_goes_left else x < split
    except (TypeError, OutOfDomain):
        if are_numbers(rows(x)):
            raise
    raise OutOfDomain(
        "a threshold cannot place a text or a missing value; use one_of(...), missing_left(t) or missing_right(t)"
    )


def groups_of(x: Vector) -> dict[Any, Group]:
    """The rows of each value, in the order in which the values first appear."""
    found: dict[Any, Group] = {}
    for row, value in enumerate(x.tolist()):
        found.setdefault(value, []).append(row)
    return found


def taking(categories: list[Any]) -> Rule:
    """Among categories, a missing value is one more."""
    named = tuple(own for own in categories if own is not MISSING)
    if not all(isinstance(own, str) for own in named):
        raise OutOfDomain("a column mixes texts and numbers")
    return Rule(None, named, MISSING in categories)


def category_rules(x: Vector, rank: Callable[[Group], Q] | None) -> Iterator[tuple[Rule, Group]]:
    """Each cut of the categories in order of rank, with its left rows. Without a rank, each one against the rest."""
    groups = groups_of(x)
    if rank is None:
        for category in list(groups)[: len(groups) if len(groups) > 2 else len(groups) - 1]:
            yield taking([category]), groups[category]
        return
    order = sorted(groups, key=lambda category: rank(groups[category]))
    for count in range(1, len(order)):
        yield taking(order[:count]), [row for category in order[:count] for row in groups[category]]


def missing_rules(x: Vector) -> Iterator[tuple[Rule, Group, Group]]:
    """Each threshold with the missing rows on either side, after the missing rows alone.

    With each come the rows that join the left for good, and those that are there for this rule only.
    """
    groups = groups_of(x)
    gaps = groups.pop(MISSING)
    if groups:
        yield Rule(missing_left=True), [], gaps
    for low, high in pairwise(sorted(groups)):
        yield Rule((low + high) / 2, missing_left=True), groups[low], gaps
        yield Rule((low + high) / 2), [], []
