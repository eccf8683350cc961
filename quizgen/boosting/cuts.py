"""Candidate splits, and choosing the best of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from .batch import NeedsExact
from .exact import NOISE, ONE, ZERO, Numbers, Q, Undefined, Vector, rows, spread, vector, writing
from .rough import plain
from .rules import Group, Rule, Split, are_numbers, category_rules, goes_left, has_categories, missing_rules

Features: TypeAlias = Annotated[np.ndarray, "Features"]  # one vector, or one vector for each feature
AnyCut = TypeVar("AnyCut")
_LONG = 10**15  # a denominator past which fractions are much slower than floats


class Cut(NamedTuple):
    """A candidate split with the sums of targets and of weights on each side."""

    feature: int
    threshold: Any  # a Split, which is a plain threshold on a column of numbers
    left_sum: Q
    left_weight: Q
    right_sum: Q
    right_weight: Q


class Growth(NamedTuple):
    """How a tree is grown. `prune_after` grows to full depth and prunes upwards; otherwise a weak split stops it."""

    depth: int = 1
    penalty: Q = ZERO
    gamma: Q = ZERO
    min_weight: Q = ZERO
    gain_factor: Q = ONE
    prune_after: bool = True
    keep_equal: bool = True

    def gain(self, cut: Cut) -> Q:
        """R_L^2/(H_L + penalty) + R_R^2/(H_R + penalty) - R^2/(H + penalty); by default, the drop in SSE."""
        _, _, left, left_weight, right, right_weight = cut
        if penalty := self.penalty:
            both = left + right
            children = left * left / (left_weight + penalty) + right * right / (right_weight + penalty)
            return (children - both * both / (left_weight + right_weight + penalty)) * self.gain_factor
        gap = left * right_weight - right * left_weight  # the same, in fewer operations
        return gap * gap * self.gain_factor / (left_weight * right_weight * (left_weight + right_weight))

    def allows(self, cut: Cut) -> bool:
        return cut.left_weight >= self.min_weight and cut.right_weight >= self.min_weight

    def pays(self, gain: Q) -> bool:
        return gain >= self.gamma if self.keep_equal else gain > self.gamma


LEAST_SQUARES = Growth()


def columns(X: Features) -> list[Vector]:
    return [X] if X.ndim == 1 else list(X)


def cuts(X: Features, targets: Vector, weights: Numbers = ONE, penalty: Q = ZERO, singly: bool = False) -> list[Cut]:
    """Every midpoint between adjacent values, by feature and then by threshold.

    Missing values are tried on each side. Categories are cut in the order of the leaf that each would get alone, or
    else tried `singly` against the rest.
    """
    target_of, weight_of = targets.tolist(), rows(spread(weights, len(targets)))
    if writing():  # a search is no matter of rounding, and is far quicker on plain numbers
        target_of, weight_of = list(map(plain, target_of)), list(map(plain, weight_of))
    all_sum, all_weight = sum(target_of, ZERO), sum(weight_of, ZERO)
    found = []
    for feature, column in enumerate(columns(X)):
        x = column.tolist()
        if not are_numbers(x):
            for rule, left, weight in _rules(column, target_of, weight_of, penalty, singly):
                found.append(Cut(feature, rule, left, weight, all_sum - left, all_weight - weight))
            continue
        order = sorted(range(len(x)), key=x.__getitem__)
        left = weight = ZERO
        for row, following in zip(order, order[1:]):  # noqa: RUF007
            left += target_of[row]
            weight += weight_of[row]
            if x[row] != x[following]:
                found.append(
                    Cut(feature, (x[row] + x[following]) / 2, left, weight, all_sum - left, all_weight - weight)
                )
    return found


def _rules(x: Vector, targets: list[Q], weights: list[Q], penalty: Q, singly: bool) -> Iterator[tuple[Rule, Q, Q]]:
    """The splits of a column with categories or missing values, each with the sums on its left."""

    def sums(group: Group, start: tuple[Q, Q] = (ZERO, ZERO)) -> tuple[Q, Q]:
        return sum((targets[row] for row in group), start[0]), sum((weights[row] for row in group), start[1])

    def leaf_alone(group: Group) -> Q:
        own_sum, own_weight = sums(group)
        return own_sum / (own_weight + penalty) if own_weight + penalty else ZERO

    if has_categories(x):
        yield from ((rule, *sums(group)) for rule, group in category_rules(x, None if singly else leaf_alone))
        return
    passed = ZERO, ZERO
    for rule, joining, visiting in missing_rules(x):
        passed = sums(joining, passed)
        yield rule, *sums(visiting, passed)


def contenders(X: Features, targets: Vector, weights: Numbers = ONE, growth: Growth = LEAST_SQUARES) -> list[Cut]:
    """Enough of the `cuts` to hold the best that are allowed. Long fractions are slow, so floats thin those out."""
    weights = spread(weights, len(targets))
    if (kept := _thinned(X, targets, weights, growth)) is None:
        return cuts(X, targets, weights, growth.penalty)
    found, own = [], [list(map(plain, column.tolist())) for column in (targets, weights)]
    for feature, threshold, *_ in kept:
        left = goes_left(columns(X)[feature], threshold)
        sums = (sum(compress(column, side), ZERO) for side in (left, ~left) for column in own)
        found.append(Cut(feature, threshold, *sums))
    return found


def _thinned(X: Features, targets: Vector, weights: Vector, growth: Growth) -> list[Cut] | None:
    """The cuts, in floats, that are not well behind another. None where floats are of no use, or not to be trusted."""
    first = plain(targets[0]) if len(targets) else ZERO
    if type(first) is not Q or first.denominator < _LONG or not are_numbers(rows(X)):
        return None
    try:
        own_targets, own_weights = (list(map(float, column.tolist())) for column in (targets, weights))
        penalty, least = float(growth.penalty), float(growth.min_weight)
    except (OverflowError, NeedsExact):
        return None
    lightest, size = min(own_weights), sum(map(abs, own_targets))
    if penalty < 0 or not 1e-30 < 1e-5 * sum(own_weights) < lightest < 1e30 or size > 1e30:
        return None
    rough = cuts(X, vector(own_targets), vector(own_weights))
    gains = [*map(Growth(penalty=penalty, gain_factor=1.0).gain, rough)]  # type: ignore[arg-type]
    # No term of a gain is above size^2 / lightest, and floats have at least 11 digits of each.
    doubt = 1e-9 * size * size / lightest + 1e-20
    surely_allowed = (gain for cut, gain in zip(rough, gains) if min(cut[3::2]) > least * (1 + 1e-9))
    floor = max(surely_allowed, default=-math.inf) - doubt
    return [cut for cut, gain in zip(rough, gains) if gain >= floor]


def weighty(candidates: list[Cut], penalty: Q = ZERO) -> list[Cut]:
    """Those with some weight on each side, without which a side has no leaf value."""
    return [cut for cut in candidates if cut.left_weight + penalty and cut.right_weight + penalty]


def best_cuts(candidates: Sequence[AnyCut], score: Callable[[AnyCut], Q]) -> list[AnyCut]:
    """The cuts that share the highest score. The first is the lowest threshold of the first feature."""
    if not candidates:
        raise Undefined("no split is possible")
    scores = [score(cut) for cut in candidates]
    floor = max(scores) - NOISE
    return [cut for cut, value in zip(candidates, scores) if value >= floor]


def sides(x: Vector, threshold: Split, equal_goes_left: bool = False) -> tuple[Vector, Vector]:
    """Masks of the rows on the left and on the right."""
    left = goes_left(x, threshold, equal_goes_left)
    if not 0 < np.count_nonzero(left) < len(x):
        raise Undefined("the threshold leaves one side empty")
    return left, ~left
