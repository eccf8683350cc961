"""Reading a fitted model: importance and partial dependence."""

from collections.abc import Callable

import numpy as np

from quizgen.boosting.cuts import Features, columns
from quizgen.boosting.exact import ONE, OutOfDomain, Q, Vector, mean, rows, spread, total, vector, written
from quizgen.boosting.rules import are_numbers
from quizgen.boosting.trees import Tree, leaves, predict

from . import flaws
from .convention import Convention
from .leaves import wrong_boundary
from .model import Flaw, step
from .notation import subscripted
from .trees import feature_names, members
from .writer import Writer


def _gain_by_feature(features: Vector, gains: Vector, combine: Callable[[Vector], Q] = total) -> Vector:
    return vector(combine(gains[features == feature]) for feature in sorted(set(features)))


@step("Importance", "importance")
def importance(c: Convention, features: Vector, gains: Vector) -> Vector:
    """Each feature's share of the total gain, given every split's feature number and gain."""
    return _gain_by_feature(features, gains) / total(gains)


@importance.working
def _(w: Writer, features: Vector, gains: Vector) -> None:
    totals = _gain_by_feature(features, gains)
    T = w.define("T", totals, "T", "U")
    w.say(f"Let ${T}_j$ be the total gain of the splits on feature $j$.")
    for feature, summed in zip(sorted(set(features)), totals):
        terms = " + ".join(w.number(gain, "operand") for gain in gains[features == feature])
        w.derive(terms, subscripted(T, str(feature)), summed)
    w.say(f"A feature's importance ${w.name}$ is its share of the gain of all the splits.")
    w.derive("[[j: <T>]]", w.define("all", total(gains), rf"{T}_{{\text{{all}}}}"), total(gains))
    w.derive(r"\frac{<T>}{<all>}")


@importance.check
def _(c: Convention, value: Vector, features: Vector, gains: Vector) -> Flaw | None:
    if flaws.negative(value) and not flaws.negative(gains):
        return Flaw("No gain is negative, so no importance can be.", impossible=True)
    return flaws.hint(flaws.not_a_whole(value), "Importances are shares, so they add up to 1, and these do not.")


importance.mistake(
    "split-count",
    lambda c, features, gains: importance(c, features, spread(ONE, len(gains))),
    "<value> counts the splits; add their gains.",
)
importance.mistake(
    "unnormalised-importance",
    lambda c, f, gains: _gain_by_feature(f, gains),
    "<value> is each feature's gain; divide by the total.",
)


def _shares(values: Vector) -> Vector:
    return values / total(values)


def _of_largest(values: Vector) -> Vector:
    return values / max(values, default=ONE)


_MEAN_GAIN = "<value> uses each feature's mean gain; use its total."
importance.mistake(
    "mean-gain",
    importance.unless_right(lambda c, f, gains: _shares(written(_gain_by_feature(f, gains, mean)))),
    _MEAN_GAIN,
)
importance.mistake(
    "mean-gain",
    importance.unless_right(lambda c, f, gains: _gain_by_feature(f, gains, mean) / total(gains)),
    _MEAN_GAIN,
)
importance.mistake(
    "largest-gain",
    importance.unless_right(lambda c, f, gains: _shares(_gain_by_feature(f, gains, max))),
    "<value> uses each feature's largest gain; add all of its gains.",
)
importance.mistake(
    "divided-by-largest",
    importance.unless_right(lambda c, f, gains: _of_largest(_gain_by_feature(f, gains))),
    "<value> divides by the top feature's gain; divide by the total.",
)
importance.mistake(
    "percent-for-share", lambda c, f, gains: importance(c, f, gains) * 100, "<value> is in percent; give shares of 1."
)


def _with_feature(X: Features, feature: Q, value: Q) -> Features:
    table = columns(X)
    if feature not in range(1, len(table) + 1):
        raise OutOfDomain(f"the feature must be a number from 1 to {len(table)}")
    table[int(feature) - 1] = spread(value, X.shape[-1])
    return np.array(table)


@step("Partial dependence", "boundary dependence")
def partial_dependence(c: Convention, tree: Tree, X: Features, feature: Q, value: Q) -> Q:
    """A tree's mean output over the rows of X, with one feature (counted from 1) set to a value."""
    return mean(predict(tree, _with_feature(X, feature, value), c.equal_goes_left))


@partial_dependence.working
def _(w: Writer, tree: Tree, X: Features, feature: Q, value: Q) -> None:
    outputs = predict(tree, _with_feature(X, feature, value), w.c.equal_goes_left)
    f, changed = w.define("f", outputs, "f", "u"), feature_names(w, X)[int(feature) - 1]
    w.say(f"Set ${changed}$ to {w.cell(value)} in every row. Row by row, the outputs ${f}$ are {w.cell(outputs)}.")
    w.over_rows(r"\frac{[[<f>]]}{<n>}", len(outputs))


@partial_dependence.check
def _(c: Convention, value: Q, tree: Tree, *_: object) -> Flaw | None:
    stray = flaws.beyond(value, vector(leaf for _, leaf in leaves(tree)))
    return flaws.hint(stray, "A mean of a tree's outputs lies between its smallest leaf and its largest.")


partial_dependence.mistake(
    "average-row",
    lambda c, tree, X, feature, value: (
        partial_dependence(c, tree, np.array([[mean(x)] for x in columns(X)]), feature, value)
        if are_numbers(rows(X))
        else None
    ),
    "<value> is the output at the average row; average the rows' outputs.",
)
partial_dependence.mistake(
    "feature-not-set",
    lambda c, tree, X, *_: mean(predict(tree, X, c.equal_goes_left)),
    "<value> leaves the feature as it is; set it in every row.",
)
partial_dependence.mistake(
    "sum-for-mean",
    lambda c, tree, X, *rest: partial_dependence(c, tree, X, *rest) * X.shape[-1],
    "<value> adds the outputs; take their mean.",
)


def _conditional_mean(c: Convention, tree: Tree, X: Features, feature: Q, value: Q) -> Q:
    """The mean output of the rows that setting the feature would leave in their own leaf."""
    moved, stays = _with_feature(X, feature, value), np.zeros(X.shape[-1], dtype=bool)
    for path, _ in leaves(tree):
        stays |= members(X, path, c.equal_goes_left) & members(moved, path, c.equal_goes_left)
    return mean(predict(tree, X, c.equal_goes_left)[stays])


def _mean_where_equal(c: Convention, tree: Tree, X: Features, feature: Q, value: Q) -> Q:
    equal = (np.atleast_2d(X) == _with_feature(X, feature, value)).all(axis=0)
    return mean(predict(tree, X, c.equal_goes_left)[equal])


def _mean_of_leaves(c: Convention, tree: Tree, X: Features, feature: Q, value: Q) -> Q:
    moved = _with_feature(X, feature, value)
    return mean(vector(leaf for path, leaf in leaves(tree) if members(moved, path, c.equal_goes_left).any()))


partial_dependence.mistake(
    "conditional-mean",
    partial_dependence.unless_right(_conditional_mean),
    "<value> averages only the rows already on that side; set the feature in every row, and average them all.",
)
partial_dependence.mistake(
    "conditional-mean",
    partial_dependence.unless_right(_mean_where_equal),
    "<value> averages only the rows that already have that value; set it in every row, and average them all.",
)
partial_dependence.mistake(
    "mean-of-leaves",
    partial_dependence.unless_right(_mean_of_leaves),
    "<value> counts each leaf once; count it once for every row that reaches it.",
)
partial_dependence.mistake(
    "wrong-boundary",
    partial_dependence.unless_right(lambda c, *arguments: partial_dependence(c.other("boundary"), *arguments)),
    wrong_boundary,
)
