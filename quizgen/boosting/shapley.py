"""Shapley values of one tree's output, as TreeSHAP defines them (Lundberg and others, 2020)."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import factorial

from .exact import OutOfDomain, Q, Vector, total, vector, written
from .rules import goes_left
from .trees import Branch, Tree, leaves

Subset = tuple[int, ...]


def subsets(features: int) -> list[Subset]:
    """By size, and then in order: (), (0,), (1,), (0, 1)."""
    return [subset for size in range(features + 1) for subset in combinations(range(features), size)]


def reached(
    tree: Tree, covers: Vector, point: Vector, known: Subset, equal_goes_left: bool
) -> Iterator[tuple[list[tuple[Q, Q]], Q]]:
    """Each leaf that a point may reach when only some features are known, after the shares of rows taken on the way.

    `covers` holds the training rows of each leaf, from left to right.
    """
    if len(covers) != len(list(leaves(tree))):
        raise OutOfDomain("there must be one count of rows for each leaf")
    if not isinstance(tree, Branch):
        yield [], tree
        return
    if tree.feature >= len(point):
        raise OutOfDomain(f"the tree splits on feature {tree.feature + 1}, which is not given")
    count = len(list(leaves(tree.left)))
    children = [(tree.left, covers[:count]), (tree.right, covers[count:])]
    if tree.feature in known:
        yield from reached(
            *children[not goes_left(point[tree.feature], tree.threshold, equal_goes_left)],
            point,
            known,
            equal_goes_left,
        )
        return
    for child, own in children:
        for shares, leaf in reached(child, own, point, known, equal_goes_left):
            yield [(total(own), total(covers)), *shares], leaf


def subset_value(tree: Tree, covers: Vector, point: Vector, known: Subset, equal_goes_left: bool = False) -> Q:
    terms = []
    for shares, leaf in reached(tree, covers, point, known, equal_goes_left):
        for part, whole in shares:
            leaf = leaf * written(part / whole)
        terms.append(leaf)
    return total(written(vector(terms)))


def feature_count(values: Vector) -> int:
    if len(values) not in (2, 4, 8, 16):
        raise OutOfDomain("there must be a value for each subset of one to four features")
    return len(values).bit_length() - 1


def share_of_orders(size: int, features: int) -> Q:
    """Of all orders of the features, the share in which a given subset comes just before another feature."""
    return Q(factorial(size) * factorial(features - size - 1), factorial(features))


def additions(values: Vector, feature: int) -> list[tuple[Subset, Q, Q]]:
    """Each subset without a feature, with its value after the feature is added and before."""
    worth = dict(zip(subsets(feature_count(values)), values))
    return [(own, worth[tuple(sorted((*own, feature)))], worth[own]) for own in worth if feature not in own]


def shapley(values: Vector, weight: Callable[[int, int], Q] = share_of_orders) -> Vector:
    """From the value of each subset. `weight` takes a subset's size and the number of features."""
    count = feature_count(values)
    return vector(
        total(
            vector(written((after - before) * weight(len(own), count)) for own, after, before in additions(values, j))
        )
        for j in range(count)
    )
