"""Regression trees. A least-squares tree is the second-order tree with unit Hessians and no penalty."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .cuts import LEAST_SQUARES, Cut, Features, Growth, best_cuts, columns, contenders, cuts, sides, weighty
from .exact import NOISE, ONE, ZERO, Numbers, OutOfDomain, Q, Vector, spread, total, vector
from .rules import Split, goes_left


class Branch(NamedTuple):
    """A split. Each child is another branch or a leaf's value."""

    feature: int
    threshold: Split
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Branch | Q
Path: TypeAlias = tuple[tuple[int, Split, bool], ...]  # (feature, threshold, went left) from the root


class Search(NamedTuple):
    """What happened at one node while a tree grew."""

    path: Path
    list_cuts: Callable[[], list[Cut]]  # all of them, which only a key's working needs
    best: list[Cut]
    kept: bool


class Sprout:
    """Some rows in a growing tree. Its search and its children are found when first asked for, and are then kept,
    so that trees which differ only in their pruning share the work."""

    def __init__(self, X: Features, targets: Vector, weights: Numbers, growth: Growth) -> None:
        self.table, self.targets, self.weights = np.atleast_2d(X), targets, spread(weights, len(targets))
        self.growth, self.members = growth, np.arange(len(targets))
        self.path: Path = ()

    def list_cuts(self) -> list[Cut]:
        return weighty(cuts(self.table, self.targets, self.weights, self.growth.penalty), self.growth.penalty)

    @cached_property
    def _best(self) -> list[tuple[Cut, Q]]:
        growth = self.growth
        candidates = weighty(contenders(self.table, self.targets, self.weights, growth), growth.penalty)
        allowed = [(cut, growth.gain(cut)) for cut in candidates if growth.allows(cut)]
        return best_cuts(allowed, lambda pair: pair[1]) if len(allowed) > 1 else allowed

    @property
    def best(self) -> list[Cut]:
        return [cut for cut, _ in self._best]

    @property
    def gain(self) -> Q:
        return self._best[0][1] if self._best else ZERO

    @cached_property
    def children(self) -> list["Sprout"]:
        feature, threshold = self.best[0][:2]
        found = []
        for is_left, side in zip((True, False), sides(self.table[feature], threshold)):
            found.append(child := Sprout(self.table[:, side], self.targets[side], self.weights[side], self.growth))
            child.members, child.path = self.members[side], (*self.path, (feature, threshold, is_left))
        return found

    @cached_property
    def value(self) -> Q:
        return total(self.targets) / (total(self.weights) + self.growth.penalty)

    def tree(self, pruning: Growth, leaf: Callable[[Vector], Q] | None = None) -> tuple[Tree, list[Search]]:
        """`leaf` maps row numbers to a value, R / (H + penalty) unless given. No split is made that gains nothing."""
        searches = []
        if len(self.path) < pruning.depth:
            searches = [Search(self.path, self.list_cuts, self.best, kept=False)]
            if self.gain > NOISE and (pruning.prune_after or pruning.pays(self.gain)):
                (left, left_searches), (right, right_searches) = (own.tree(pruning, leaf) for own in self.children)
                kept = pruning.pays(self.gain) or isinstance(left, Branch) or isinstance(right, Branch)
                searches = [searches[0]._replace(kept=kept), *left_searches, *right_searches]
                if kept:
                    return Branch(*self.best[0][:2], left, right), searches
        return leaf(self.members) if leaf else self.value, searches


def grow(
    X: Features,
    targets: Vector,
    weights: Numbers = ONE,
    growth: Growth = LEAST_SQUARES,
    leaf: Callable[[Vector], Q] | None = None,
) -> tuple[Tree, list[Search]]:
    """Fit a tree greedily."""
    return Sprout(X, targets, weights, growth).tree(growth, leaf)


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
