"""Discrete AdaBoost for labels of -1 and +1."""

from typing import NamedTuple

from .approximate import log, shorten
from .choosing import are_either
from .cuts import LEAST_SQUARES, Cut, Features, best_cuts, cuts, weighty
from .exact import HALF, NOISE, ONE, ZERO, Numbers, Q, Undefined, Vector, spread, total, vector, written
from .trees import Branch, predict


class Round(NamedTuple):
    candidates: list[Cut]
    best: list[Cut]  # several, where splits tied
    tree: Branch
    outputs: Vector
    error: Q
    alpha: Q
    weights: Vector
    predictions: Vector


def check_signs(*columns: Vector) -> None:
    if not are_either([label for column in columns for label in column.tolist()], -1, 1):
        raise Undefined("AdaBoost needs labels and outputs of -1 and +1")


def weighted_error(y: Vector, h: Vector, w: Vector) -> Q:
    check_signs(y, h)
    return total(w[y != h]) / total(w)


def alpha(error: Q, factor: Q = HALF) -> Q:
    """factor * ln((1 - error) / error), for 0 < error < 1."""
    log_ratio = log(written((1 - error) / error))
    return log_ratio if factor == 1 else written(log_ratio) * factor


def new_weights(y: Vector, h: Vector, w: Vector, error: Q) -> Vector:
    """The normalised weights, which stay rational: w / (2 error) if wrong and w / (2 (1 - error)) if right."""
    if not 0 < error < 1:
        raise Undefined("the error must lie between 0 and 1")
    scaled = written(w / vector(1 - error if right else error for right in y == h))
    return scaled / written(total(scaled))


def cut_error(cut: Cut) -> Q:
    """The weighted error of the better of the two stumps at a cut of w * y with weights w."""
    return HALF - abs(cut.left_sum - cut.right_sum) / (2 * (cut.left_weight + cut.right_weight))


def best_splits(X: Features, y: Vector, w: Vector, criterion: str = "error") -> list[Cut]:
    """The cuts that tie for the least weighted "error", or the least weighted "gini" impurity."""
    return best_of(cuts(X, w * y, w), criterion)


def best_of(candidates: list[Cut], criterion: str) -> list[Cut]:
    # For two classes, the drop in Gini impurity is proportional to the drop in weighted SSE.
    return best_cuts(candidates, LEAST_SQUARES.gain if criterion == "gini" else lambda cut: -cut_error(cut))


def side_classes(cut: Cut, criterion: str = "error") -> tuple[Q, Q]:
    """By "error" the two sides predict different classes; by "gini" each takes its weighted majority."""
    if criterion == "gini":
        return _vote(cut.left_sum), _vote(cut.right_sum)
    left = _vote(cut.left_sum - cut.right_sum)
    return left, -left


def stump_at(cut: Cut, criterion: str = "error") -> Branch:
    return Branch(cut.feature, cut.threshold, *side_classes(cut, criterion))


def _vote(margin: Q) -> Q:
    return ONE if margin > 0 else -ONE


def boost(
    X: Features, y: Vector, rounds: int, criterion: str = "error", factor: Q = HALF, weights: Numbers = ONE
) -> list[Round]:
    """Stop at a stump no better than chance, or after a perfect one, whose infinite alpha is recorded as 1."""
    w, F = spread(weights, len(y)), spread(ZERO, len(y))
    w = w / total(w)
    history = []
    for _ in range(rounds):
        candidates = weighty(cuts(X, w * y, w))
        best = best_of(candidates, criterion)
        stump = stump_at(best[0], criterion)
        h = predict(stump, X)
        error = weighted_error(y, h, w)
        if error >= HALF - NOISE:
            break
        say = alpha(error, factor) if error else ONE
        w = shorten(new_weights(y, h, w, error)) if error else w
        F = h * say + F
        history.append(Round(candidates, best, stump, h, error, say, w, F))
        if not error:
            break
    return history
