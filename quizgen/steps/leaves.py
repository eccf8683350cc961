"""The value that a loss calls for in a leaf."""

from collections.abc import Callable

from quizgen.boosting.cuts import sides
from quizgen.boosting.exact import Data, Numbers, Q, Vector, mean, quantile, rows, spread, total, vector
from quizgen.boosting.rules import Split, goes_left

from . import flaws
from .convention import Convention
from .model import LATER_UPDATE, Flaw, Formula, Step, step
from .notation import subscripted
from .writer import Writer


def show_leaf(w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
    """The working for one leaf that holds these rows."""
    w.c.wording.show_leaf(w, y, F, name, result)


@step("Leaf value", "loss link leaf order", kind="leaf")
def leaf_value(c: Convention, y: Vector, F: Numbers) -> Q:
    """The value of a leaf that holds these rows, under any of the losses."""
    return c.row_loss.leaf(y, spread(F, len(y)))


@leaf_value.working
def _(w: Writer, y: Vector, F: Numbers) -> None:
    show_leaf(w, y, spread(F, len(y)), w.name, w.result)


def each_side(c: Convention, x: Vector, t: Split, function: Callable[..., Q], *columns: Numbers) -> Vector:
    """A function of the left rows, and of the right rows."""
    full = [spread(column, len(x)) for column in columns]
    return vector([function(*[column[side] for column in full]) for side in sides(x, t, c.equal_goes_left)])


def wrong_boundary(c: Convention, *_: object) -> str:
    if c.equal_goes_left:
        return "<value> sends a point on the threshold the wrong way; on this sheet it goes left."
    return "<value> sends a point on the threshold the wrong way; on this sheet it goes right."


def misread_boundary(target: Step) -> None:
    """For a step with a feature `x` and a threshold `t`."""
    x_at, t_at = map(list(target.parameters).index, ("x", "t"))
    target.mistake(
        "wrong-boundary",
        lambda c, *given: target(c.other("boundary"), *given) if given[t_at] in rows(given[x_at]) else None,
        wrong_boundary,
    )


def shrink_early(target: Step) -> None:
    """For a step that gives leaves or outputs. Libraries print those already multiplied by the rate."""
    target.mistake(
        "shrunk-leaves",
        lambda c, *arguments, nu: target(c, *arguments) * nu if nu != 1 else None,
        r"<value> is already multiplied by $\nu$; the learning rate is applied later, in the update.",
        borrows=LATER_UPDATE,
    )


def swap_leaves(target: Step) -> None:
    """For a step that gives a left and a right leaf."""
    target.components = ("L", "R")
    target.mistake(
        "swapped-leaves",
        lambda c, *arguments: target(c, *arguments)[::-1],
        "<value> has the right leaf first; small values go left.",
    )


def named_sides(w: Writer, x: Vector, t: Split) -> list[tuple[str, Vector, str]]:
    """For each side of a split: its letter, its rows, and a line that introduces it."""
    named = []
    for word, side in zip(("left", "right"), sides(x, t, w.c.equal_goes_left)):
        letter, where = word[0].upper(), w.condition(w.symbols["x"], t, word == "left")
        named.append((letter, side, f"The {word} side ${letter}$, where {where}, holds {w.row_numbers(side)}."))
    return named


@step("Leaf values", "loss link boundary leaf order", kind="leaf")
def leaf_values(c: Convention, x: Data, y: Vector, F: Numbers, t: Split) -> Vector:
    """The left and right leaves of a stump with threshold t, under any of the losses."""
    return each_side(c, x, t, c.row_loss.leaf, y, F)


@leaf_values.working
def _(w: Writer, x: Vector, y: Vector, F: Numbers, t: Q) -> None:
    for (letter, side, lead), value in zip(named_sides(w, x, t), w.result):
        w.say(lead)
        with w.among(letter):
            show_leaf(w, y[side], spread(F, len(y))[side], subscripted(w.name, letter), value)


@leaf_value.check
def _(c: Convention, value: Q, y: Vector, F: Numbers) -> Flaw | None:
    if c.wording.has_link:
        backwards = flaws.opposed(value, total(c.row_loss.negative_gradient(y, F)))
        return flaws.hint(backwards, "A Newton step has the sign of the sum of its rows' negative gradients.")
    return flaws.hint(
        flaws.beyond(value, y - F), "A leaf lies between the smallest and largest of its rows' residuals."
    )


def either_side(c: Convention, value: Vector, x: Vector, t: Q, flaw: Formula, *columns: Numbers) -> Flaw | None:
    """The first flaw of two leaves. `flaw` takes the convention, one leaf, and its rows of each column."""
    left = goes_left(x, t, c.equal_goes_left)
    found = (
        flaw(c, leaf, *[spread(column, len(x))[side] for column in columns]) for leaf, side in zip(value, (left, ~left))
    )
    return next(filter(None, found), None)


leaf_values.flaw = lambda c, value, x, y, F, t: either_side(c, value, x, t, leaf_value.flaw, y, F)


@step("Leaf values", "boundary mean-leaf", kind="leaf")
def leaf_means(c: Convention, x: Data, r: Vector, t: Split) -> Vector:
    """The mean target on the left and on the right of threshold t."""
    return each_side(c, x, t, mean, r)


@leaf_means.working
def _(w: Writer, x: Vector, r: Vector, t: Q) -> None:
    for (letter, side, lead), value in zip(named_sides(w, x, t), w.result):
        w.say(lead)
        with w.among(letter):
            w.over_rows(r"\frac{[[<r>]]}{<n>}", len(r[side]), subscripted(w.name, letter), value, r=r[side])


def _stray_mean(c: Convention, value: Q, r: Vector) -> Flaw | None:
    return flaws.hint(
        flaws.beyond(value, r), "A leaf's mean lies between the smallest and largest of its rows' values."
    )


leaf_means.flaw = lambda c, value, x, r, t: either_side(c, value, x, t, _stray_mean, r)
leaf_means.mistake(
    "sum-for-mean",
    lambda c, x, r, t: each_side(c, x, t, total, r),
    "<value> adds each side's targets; a leaf holds their mean.",
)
swap_leaves(leaf_means)
shrink_early(leaf_means)
misread_boundary(leaf_means)
leaf_means.mistake(
    "reversed-sign",
    lambda c, x, r, t: -leaf_means(c, x, r, t),
    "<value> has the signs reversed; a leaf holds the mean of its targets as they are.",
)
leaf_means.mistake(
    "median-for-mean",
    leaf_means.unless_right(lambda c, x, r, t: each_side(c, x, t, quantile, r)),
    "<value> takes each side's median; a leaf holds the mean.",
)
leaf_means.mistake(
    "all-rows-counted",
    lambda c, x, r, t: each_side(c, x, t, total, r) / len(x),
    "<value> divides by the number of all the rows; divide by the number in the leaf.",
)
