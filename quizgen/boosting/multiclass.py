"""Several classes: softmax boosting with a tree for each class, and AdaBoost by SAMME (Zhu and others, 2009)."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from . import adaboost, loop
from .approximate import exp, log, shorten, simplest
from .cuts import Features, Growth, best_cuts, cuts, weighty
from .exact import NOISE, ONE, ZERO, Matrix, Numbers, Q, Undefined, Vector, spread, total, vector, written
from .trees import Branch, Tree, grow, map_leaves, predict


def by_row(values: Matrix) -> Numbers:
    """Each row's total, shaped so that it meets every entry of its row. A vector is one row."""
    return total(values) if values.ndim == 1 else vector(map(total, values))[:, np.newaxis]


def softmax(F: Matrix) -> Matrix:
    powers = written(exp(F))
    return simplest(powers / written(by_row(powers)))


def one_hot(y: Iterable[Any], classes: list[Any]) -> Matrix:
    return np.array([[ONE if label == own else ZERO for own in classes] for label in y], dtype=object)


def cross_entropy(Y: Matrix, P: Matrix) -> Numbers:
    """Minus the log of the probability that each row gives its own class."""
    own = by_row(Y * P)
    return -log(own if Y.ndim == 1 else own[:, 0])


def class_shares(Y: Matrix, w: Vector) -> Vector:
    return w @ Y / total(w)


def curvature_factor(rule: str, classes: Q | int) -> Q:
    """What multiplies p(1 - p): 1 by calculus, K/(K - 1) in Friedman's leaves and LightGBM, and 2 in XGBoost."""
    return {"plain": ONE, "doubled": Q(2)}.get(rule) or ONE * classes / (classes - 1)


class SoftmaxRound(NamedTuple):
    probabilities: Matrix  # before the round
    trees: list[loop.Round]  # one for each class
    predictions: Matrix


def boost(
    X: Features,
    Y: Matrix,
    start: Vector,
    rounds: int,
    rate: Q,
    growth: Growth,
    second_order: bool,
    factor: Q,
    w: Vector,
) -> list[SoftmaxRound]:
    """Every tree of a round is fitted at the same probabilities, and its leaves are Newton steps."""

    def fitted(F: Vector, r: Vector, h: Vector) -> loop.Round:
        def newton(members: Vector) -> Q:
            return total((w * r)[members]) / total((w * h)[members])

        weights = w * h if second_order else w
        tree, searches = grow(X, w * r, weights, growth, None if second_order else newton)
        tree = map_leaves(tree, shorten)
        outputs = predict(tree, X)
        return loop.Round(r, h, tree, searches, outputs, shorten(loop.update(F, outputs, rate)))

    F, history = np.array([start] * len(Y)), []
    for _ in range(rounds):
        P = softmax(F)
        trees = [fitted(score, y - p, p * (1 - p) * factor) for score, y, p in zip(F.T, Y.T, P.T)]
        F = np.array([tree.predictions for tree in trees]).T
        history.append(SoftmaxRound(P, trees, F))
    return history


class ClassCut(NamedTuple):
    """A candidate split, with each class's weight on each side."""

    feature: int
    threshold: Any  # a Split
    left: tuple[Q, ...]
    right: tuple[Q, ...]

    @property
    def classes(self) -> tuple[int, int]:
        """Each side's weighted majority; of equal classes, the first."""
        return self.left.index(max(self.left)), self.right.index(max(self.right))

    @property
    def error(self) -> Q:
        return 1 - (max(self.left) + max(self.right)) / (sum(self.left) + sum(self.right))

    @property
    def gini(self) -> Q:
        purity = total(vector(total(side * side) / total(side) for side in map(vector, (self.left, self.right))))
        return 1 - purity / (sum(self.left) + sum(self.right))


def class_cuts(X: Features, Y: Matrix, w: Vector) -> list[ClassCut]:
    """Several classes give categories no order, so each is tried against the rest."""
    return [
        ClassCut(own[0].feature, own[0].threshold, *zip(*[(cut.left_sum, cut.right_sum) for cut in own]))
        for own in zip(*(weighty(cuts(X, w * y, w, singly=True)) for y in Y.T))
    ]


def impurity(cut: ClassCut, criterion: str) -> Q:
    return cut.gini if criterion == "gini" else cut.error


def samme_alpha(error: Numbers, classes: Q | int) -> Numbers:
    if classes < 2:
        raise Undefined("there must be two classes or more")
    return written(adaboost.alpha(error, ONE)) + written(log(ONE * classes - 1))


def samme_weights(wrong: Vector, w: Vector, error: Q, classes: int) -> Vector:
    """Multiplying by e^alpha and normalising stays rational, and leaves the wrong rows (K - 1)/K of the weight."""
    scaled = w * vector((classes - 1) / error if own else 1 / (1 - error) for own in wrong)
    return scaled / total(scaled)


class SammeRound(NamedTuple):
    candidates: list[ClassCut]
    best: list[ClassCut]  # several, where splits tied
    tree: Tree  # whose leaves are classes' positions
    outputs: Vector
    error: Q
    alpha: Q
    weights: Vector
    predictions: Matrix  # each class's votes


def samme(X: Features, y: Vector, classes: int, rounds: int, criterion: str, w: Vector) -> list[SammeRound]:
    """`y` holds classes' positions. Stop at a stump no better than chance, or after a perfect one, with alpha 1."""
    positions = list(range(classes))
    Y, w = one_hot(y, positions), w / total(w)
    F, history = np.array([spread(ZERO, classes)] * len(y)), []
    for _ in range(rounds):
        candidates = class_cuts(X, Y, w)
        best = best_cuts(candidates, lambda cut: -impurity(cut, criterion))
        stump = Branch(best[0].feature, best[0].threshold, *map(Q, best[0].classes))
        f, error = predict(stump, X), best[0].error
        if error >= 1 - Q(1, classes) - NOISE:
            break
        say = samme_alpha(error, classes) if error else ONE
        w = shorten(samme_weights(f != y, w, error, classes)) if error else w
        F = F + one_hot(f, positions) * say
        history.append(SammeRound(candidates, best, stump, f, error, say, w, F))
        if not error:
            break
    return history
