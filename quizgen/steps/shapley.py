"""Sharing one prediction of a tree among its features."""

from quizgen.boosting import shapley
from quizgen.boosting.exact import ONE, Listing, OutOfDomain, Q, Vector, rows, vector
from quizgen.boosting.rules import are_numbers
from quizgen.boosting.trees import Branch, Tree

from .convention import Convention
from .model import step
from .notation import BREAK, subscripted
from .writer import Writer

_MOST_FEATURES = 4


def _named(letter: str, subset: shapley.Subset) -> str:
    inside = ", ".join(f"x_{feature + 1}" for feature in subset)
    return rf"{letter}(\lbrace {inside} \rbrace)" if subset else rf"{letter}(\varnothing)"


def _subsets(covers: Listing, point: Listing) -> list[shapley.Subset]:
    if not are_numbers(rows(covers)) or len(rows(point)) > _MOST_FEATURES:
        raise OutOfDomain(f"covers must be counts of rows, and a point may have up to {_MOST_FEATURES} features")
    return shapley.subsets(len(rows(point)))


@step("Value of each subset", "boundary subset-value", kind="shapley")
def subset_values(c: Convention, tree: Tree, covers: Listing, point: Listing) -> Vector:
    """A tree's expected output at a point when only some features are known: none, {1}, {2}, ..., {1, 2}, ..., all."""
    counts, features = vector(rows(covers)), vector(rows(point))
    return vector(
        shapley.subset_value(tree, counts, features, own, c.equal_goes_left) for own in _subsets(covers, point)
    )


@subset_values.working
def _(w: Writer, tree: Tree, covers: Listing, point: Listing) -> None:
    w.say("Follow the point at a split on a known feature, and share it out by the training rows at any other.")
    for known, value in zip(_subsets(covers, point), w.result):
        terms = [
            "".join(rf"\frac{{{w.number(part)}}}{{{w.number(whole)}}} \cdot " for part, whole in shares)
            + w.number(leaf, "operand" if shares else "plain")
            for shares, leaf in shapley.reached(
                tree, vector(rows(covers)), vector(rows(point)), known, w.c.equal_goes_left
            )
        ]
        if len(terms) > 1:
            w.derive(f" {BREAK}+ ".join(terms), _named(w.name, known), value)
        else:
            w.state(_named(w.name, known), value)


def _halves(tree: Tree, share: Q = ONE) -> list[Q]:
    return _halves(tree.left, share / 2) + _halves(tree.right, share / 2) if isinstance(tree, Branch) else [share]


subset_values.mistake(
    "equal-branches",
    lambda c, tree, covers, point: subset_values(c, tree, vector(_halves(tree)), point),
    "<value> gives the two branches of an unknown feature half each; weight them by their training rows.",
)


@step("Shapley values", "shapley", kind="shapley")
def shapley_values(c: Convention, values: Vector) -> Vector:
    """Each feature's Shapley value, from the value of each subset in the order of `subset_values`."""
    return shapley.shapley(values)


@shapley_values.working
def _(w: Writer, values: Vector) -> None:
    letter = w.symbols["values"]
    for feature, value in enumerate(w.result):
        formula, filled, slots = [], [], dict[str, Q]()
        for at, (own, after, before) in enumerate(shapley.additions(values, feature)):
            share = shapley.share_of_orders(len(own), len(w.result))
            factor = rf"\frac{{{share.numerator}}}{{{share.denominator}}}"
            slots |= {f"a{at}": after, f"b{at}": before}
            formula.append(f"{factor}({_named(letter, tuple(sorted((*own, feature))))} - {_named(letter, own)})")
            filled.append(f"{factor}(<a{at}> - <b{at}>)")
        plus = f" {BREAK}+ "
        w.derive(plus.join(formula), subscripted(w.name, feature + 1), value, plus.join(filled), **slots)


shapley_values.index = "j"


def _in_one_order(values: Vector) -> Vector:
    worth = dict(zip(shapley.subsets(count := shapley.feature_count(values)), values))
    return vector(worth[tuple(range(j + 1))] - worth[tuple(range(j))] for j in range(count))


shapley_values.mistake(
    "one-order",
    lambda c, values: _in_one_order(values),
    "<value> adds the features in one order only; average over every order.",
)
shapley_values.mistake(
    "one-subset",
    lambda c, values: shapley.shapley(values, lambda size, count: Q(size == 0)),
    "<value> gives each feature what it adds when it comes first; average over every order.",
)
shapley_values.mistake(
    "one-subset",
    lambda c, values: shapley.shapley(values, lambda size, count: Q(size == count - 1)),
    "<value> gives each feature what it adds when it comes last; average over every order.",
)
shapley_values.mistake(
    "equal-subsets",
    shapley_values.unless_right(lambda c, values: shapley.shapley(values, lambda size, count: Q(1, 2 ** (count - 1)))),
    "<value> weights every subset alike; weight each by the share of the orders in which it comes just before.",
)
