"""Fitting and reading trees of any small depth on several features."""

from collections.abc import Callable, Sequence

import numpy as np

from quizgen import limits
from quizgen.boosting.cuts import Cut, Features, Growth, columns
from quizgen.boosting.exact import ONE, OutOfDomain, Q, Vector, total, vector
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import goes_left
from quizgen.boosting.trees import Branch, Path, Search, Tree, grow, leaves, predict

from . import flaws
from .convention import Convention
from .leaves import shrink_early, wrong_boundary
from .model import step
from .splits import Column, least_squares_columns, show_cuts
from .writer import Writer


def whole_depth(depth: Q) -> int:
    if depth.denominator != 1 or not 1 <= depth <= limits.TREE_DEPTH:
        raise OutOfDomain(f"a tree's depth must be a whole number from 1 to {limits.TREE_DEPTH}")
    return int(depth)


def feature_names(w: Writer, X: Features) -> list[str]:
    count = len(columns(X))
    return [w.feature(index, count > 1) for index in range(count)]


def describe(w: Writer, path: Path, names: Sequence[str]) -> str:
    return (
        " and ".join(w.condition(names[feature], threshold, left) for feature, threshold, left in path) or "every row"
    )


def members(X: Features, path: Path, equal_goes_left: bool = False) -> Vector:
    """A mask of the rows that reach a node."""
    inside = np.ones(X.shape[-1], dtype=bool)
    for feature, threshold, left in path:
        inside[inside] = goes_left(columns(X)[feature][inside], threshold, equal_goes_left) == left
    return inside


def show_searches(
    w: Writer,
    X: Features,
    searches: Sequence[Search],
    table: Callable[[Vector], list[Column]],
    show_best: Callable[[Cut, str], None] | None = None,
) -> None:
    """The candidate splits at each node. `table` gives the columns for a node's rows.

    `show_best` works out the chosen split, given its feature's name.
    """
    names = feature_names(w, X)
    for search in searches:
        if candidates := search.list_cuts():
            w.say(f"Among the rows where {describe(w, search.path, names)}:" if search.path else "At the root:")
            show_cuts(w, candidates, search.best, table(members(X, search.path)), names)
            if show_best and search.best:
                show_best(search.best[0], names[search.best[0].feature])
            if not search.kept:
                w.say("No split here gains enough, so this node is a leaf." if search.best else "No split is allowed.")


def show_leaves(w: Writer, X: Features, tree: Tree) -> None:
    names = feature_names(w, X)
    w.table(["Leaf", "Value"], [[describe(w, path, names), w.label(value)] for path, value in leaves(tree)])


def has_tie(searches: Sequence[Search]) -> bool:
    return any(search.kept and len(search.best) > 1 for search in searches)


@step("Tree", "split features least-squares mean-leaf no-gain", kind="split")
def fit_tree(c: Convention, X: Features, r: Vector, depth: Q) -> Tree:
    """The least-squares tree for targets r, grown greedily to a depth counted in levels. X is x or [x1, x2, ...]."""
    return _grown(X, r, depth)[0]


@remembered
def _grown(X: Features, r: Vector, depth: Q) -> tuple[Tree, list[Search]]:
    return grow(X, r, growth=Growth(whole_depth(depth)))


@fit_tree.working
def _(w: Writer, X: Features, r: Vector, depth: Q) -> None:
    w.say(f"At each node, predict ${w.symbols['r']}$ by its mean on each side of a split, and take the least SSE.")
    show_searches(w, X, _grown(X, r, depth)[1], lambda inside: least_squares_columns(r[inside]))
    w.say("Each leaf holds the mean of its rows.")
    show_leaves(w, X, w.result)


fit_tree.is_tied = lambda c, X, r, depth: has_tie(_grown(X, r, depth)[1])
fit_tree.mistake(
    "too-shallow",
    lambda c, X, r, depth: fit_tree(c, X, r, depth - 1) if depth > 1 else None,
    "<value> stops a level early; depth counts levels of splits.",
)
fit_tree.mistake(
    "sum-for-mean",
    fit_tree.unless_right(
        lambda c, X, r, depth: grow(X, r, ONE, Growth(whole_depth(depth)), lambda inside: total(r[inside]))[0]
    ),
    "<value> adds each leaf's targets; a leaf holds their mean.",
)


@step("Tree output", "boundary", kind="output")
def tree_output(c: Convention, tree: Tree, X: Features) -> Vector:
    """What a tree outputs for each row of X."""
    return predict(tree, X, c.equal_goes_left)


@tree_output.working
def _(w: Writer, tree: Tree, X: Features) -> None:
    names = feature_names(w, X)
    routes = {
        row: describe(w, path, names)
        for path, _ in leaves(tree)
        for row in np.flatnonzero(members(X, path, w.c.equal_goes_left)).tolist()
    }
    w.table(
        ["Row", "Path from the root", "Output"],
        [[str(row + 1), routes[row], w.cell(value)] for row, value in enumerate(w.result)],
    )
    w.state()


def _mirrored(tree: Tree) -> Tree:
    return tree._replace(left=_mirrored(tree.right), right=_mirrored(tree.left)) if isinstance(tree, Branch) else tree


tree_output.flaw = lambda c, value, tree, X: flaws.not_a_leaf(value, [leaf for _, leaf in leaves(tree)])
tree_output.mistake(
    "swapped-leaves",
    lambda c, tree, X: tree_output(c, _mirrored(tree), X),
    "<value> takes the other branch; small values go left.",
)
tree_output.mistake(
    "wrong-boundary",
    tree_output.unless_right(lambda c, tree, X: tree_output(c.other("boundary"), tree, X)),
    wrong_boundary,
)
shrink_early(tree_output)


@step("Leaf values")
def tree_leaves(c: Convention, tree: Tree) -> Vector:
    """A tree's leaf values from left to right."""
    return vector(value for _, value in leaves(tree))


@tree_leaves.working
def _(w: Writer, tree: Tree) -> None:
    w.say("Read the tree's leaves from left to right.")
    w.state()
