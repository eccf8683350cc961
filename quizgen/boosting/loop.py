"""The one boosting loop, for any loss."""

from typing import NamedTuple

from .approximate import shorten
from .cuts import LEAST_SQUARES, Features, Growth
from .exact import ONE, ZERO, Numbers, Q, Vector, spread, written
from .losses import Loss
from .trees import Search, Tree, grow, map_leaves, predict
from .weights import weighted_leaf


class Round(NamedTuple):
    targets: Vector  # the negative gradients, before any row weights
    weights: Numbers  # the Hessians, for a second-order tree
    tree: Tree
    searches: list[Search]
    outputs: Vector
    predictions: Vector


def update(F: Numbers, h: Numbers, rate: Q) -> Numbers:
    return written(h * rate) + F


def boost(
    X: Features,
    y: Vector,
    loss: Loss,
    start: Q,
    rounds: int,
    rate: Q = ONE,
    growth: Growth = LEAST_SQUARES,
    second_order: bool = False,
    w: Vector | None = None,
    offset: Numbers = ZERO,
) -> list[Round]:
    """Fit each tree to the negative gradients.

    A first-order tree splits by least squares and takes its leaves from the loss (Friedman's algorithm).
    A second-order tree weighs rows by their Hessians for both (XGBoost's).
    `w` holds the rows' own weights. The loss sees each score plus its `offset`, such as the log of an exposure.
    """
    F = spread(start, len(y))
    history = []

    def line_search(members: Vector) -> Q:
        if w is None:
            return loss.leaf(y[members], scores[members])
        return weighted_leaf(loss, y[members], scores[members], w[members])

    for _ in range(rounds):
        scores = F + offset
        targets = loss.negative_gradient(y, scores)
        weights = loss.hessian(y, scores) if second_order else ONE
        weighted = (targets, weights) if w is None else (targets * w, weights * w)
        tree, searches = grow(X, *weighted, growth, None if second_order else line_search)
        tree = map_leaves(tree, shorten)
        outputs = predict(tree, X)
        F = shorten(update(F, outputs, rate))
        history.append(Round(targets, weights, tree, searches, outputs, F))
    return history
