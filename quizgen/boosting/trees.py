"""Regression trees. A least-squares tree is the second-order tree with unit Hessians and no penalty."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from .batch import NeedsExact
from .exact import NOISE, ONE, ZERO, Numbers, OutOfDomain, Q, Undefined, Vector, rows, spread, total, vector, writing
from .rough import plain
from .rules import Group, Rule, Split, are_numbers, category_rules, has_categories, missing_rules
from .rules import goes_left as goes_left

Features: TypeAlias = Annotated[np.ndarray, "Features"]  # one vector, or one vector for each feature


class Branch(NamedTuple):
    """A split. Each child is another branch or a leaf's value."""

    feature: int
    threshold: Split
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Branch | Q
Path: TypeAlias = tuple[tuple[int, Split, bool], ...]  # (feature, threshold, went left) from the root
AnyCut = TypeVar("AnyCut")
_LONG = 10**15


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

    def best(self, candidates: list[Cut]) -> list[Cut]:
        """The cuts that share the highest gain."""
        contenders = self._contenders(candidates)
        return contenders if len(contenders) == 1 < len(candidates) else best_cuts(contenders, self.gain)

    def _contenders(self, candidates: list[Cut]) -> list[Cut]:
        """Gains are slow to work out from long fractions, so floats first rule out the cuts that are well behind."""
        if len(candidates) < 3 or type(first := candidates[0].left_sum) is not Q or first.denominator < _LONG:
            return candidates
        try:
            growth = self._replace(penalty=float(self.penalty), gain_factor=float(self.gain_factor))  # type: ignore[arg-type]
            rough = [Cut(0, 0, *map(float, cut[2:])) for cut in candidates]  # type: ignore[arg-type]
            if (lightest := min(min(cut.left_weight, cut.right_weight) for cut in rough)) < 1e-30 or self.penalty < 0:
                return candidates
            gains = list(map(growth.gain, rough))
            # No term of a gain is larger than this, and floats get each to 15 digits.
            largest = max(abs(cut.left_sum) + abs(cut.right_sum) for cut in rough) ** 2 / lightest
        except (OverflowError, NeedsExact):
            return candidates
        floor = max(gains) - 1e-9 * largest - 1e-20
        return [cut for cut, gain in zip(candidates, gains) if not gain < floor]

    def allows(self, cut: Cut) -> bool:
        return cut.left_weight >= self.min_weight and cut.right_weight >= self.min_weight

    def pays(self, gain: Q) -> bool:
        return gain >= self.gamma if self.keep_equal else gain > self.gamma


LEAST_SQUARES = Growth()


class Search(NamedTuple):
    """What happened at one node while a tree grew."""

    path: Path
    cuts: list[Cut]
    best: list[Cut]
    kept: bool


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


def grow(
    X: Features,
    targets: Vector,
    weights: Numbers = ONE,
    growth: Growth = LEAST_SQUARES,
    leaf: Callable[[Vector], Q] | None = None,
) -> tuple[Tree, list[Search]]:
    """Fit a tree greedily. `leaf` maps row numbers to a value, R / (H + penalty) unless given.

    A split that gains nothing is not made.
    """
    table, row_weights = np.atleast_2d(X), spread(weights, len(targets))

    def node(members: Vector, path: Path) -> tuple[Tree, list[Search]]:
        searches = []
        if len(path) < growth.depth:
            candidates = cuts(table[:, members], targets[members], row_weights[members], growth.penalty)
            candidates = weighty(candidates, growth.penalty)
            allowed = [cut for cut in candidates if growth.allows(cut)]
            best = growth.best(allowed) if allowed else []
            gain = growth.gain(best[0]) if best else ZERO
            searches = [Search(path, candidates, best, kept=False)]
            if gain > NOISE and (growth.prune_after or growth.pays(gain)):
                feature, threshold = best[0][:2]
                left_rows, right_rows = sides(table[feature, members], threshold)
                left, left_searches = node(members[left_rows], (*path, (feature, threshold, True)))
                right, right_searches = node(members[right_rows], (*path, (feature, threshold, False)))
                kept = growth.pays(gain) or isinstance(left, Branch) or isinstance(right, Branch)
                searches = [Search(path, candidates, best, kept), *left_searches, *right_searches]
                if kept:
                    return Branch(feature, threshold, left, right), searches
        if leaf:
            return leaf(members), searches
        return total(targets[members]) / (total(row_weights[members]) + growth.penalty), searches

    return node(np.arange(len(targets)), ())


def predict(tree: Tree, X: Features, equal_goes_left: bool = False) -> Vector:
    def output(row: Sequence[Q]) -> Q:
        node = tree
        while isinstance(node, Branch):
            if node.feature >= len(row):
                raise OutOfDomain(f"the tree splits on feature {node.feature + 1}, which is not given")
            node = node.left if goes_left(row[node.feature], node.threshold, equal_goes_left) else node.right
        return node

    return vector(map(output, zip(*columns(X))))


def leaves(tree: Tree, path: Path = ()) -> Iterator[tuple[Path, Q]]:
    """Each leaf's path and value, from left to right."""
    if isinstance(tree, Branch):
        yield from leaves(tree.left, (*path, (tree.feature, tree.threshold, True)))
        yield from leaves(tree.right, (*path, (tree.feature, tree.threshold, False)))
    else:
        yield path, tree


def map_leaves(tree: Tree, function: Callable[[Q], Any]) -> Tree:
    if isinstance(tree, Branch):
        return tree._replace(left=map_leaves(tree.left, function), right=map_leaves(tree.right, function))
    return function(tree)
