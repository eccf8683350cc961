"""Several classes under softmax loss. A matrix has a row for each row of the data, and a column for each class."""

import numpy as np

from quizgen.boosting import multiclass
from quizgen.boosting.approximate import exp, log, logit, worked_sigmoid
from quizgen.boosting.exact import (
    ONE,
    ZERO,
    Array,
    Data,
    Listing,
    Matrix,
    Numbers,
    OutOfDomain,
    Q,
    Vector,
    mean,
    rows,
    spread,
    total,
    written,
)
from quizgen.boosting.multiclass import by_row, curvature_factor
from quizgen.boosting.rules import Split

from . import flaws
from .convention import Convention
from .gradients import IS_DERIVATIVE
from .leaves import each_side, named_sides, shrink_early, swap_leaves
from .model import Flaw, step
from .notation import given, subscripted
from .writer import Writer


@step("Class indicators")
def one_hot(c: Convention, y: Listing, classes: Listing) -> Array:
    """1 where a label is a class and 0 elsewhere: a column for each class of a list, or one vector for one class."""
    if isinstance(classes, Vector) and any(label not in rows(classes) for label in rows(y)):
        raise OutOfDomain("a label is not among the classes")
    found = multiclass.one_hot(rows(y), rows(classes)).reshape(np.shape(y) + np.shape(classes))
    return found if found.ndim else found.item()


@one_hot.working
def _(w: Writer, y: Listing, classes: Listing) -> None:
    if isinstance(classes, Vector):
        w.say(
            f"Take the classes in the order ${given(classes)}$, and write 1 for a row's own class and 0 for the rest."
        )
    else:
        w.say(f"Write 1 where the class is ${given(classes)}$, and 0 elsewhere.")
    w.state()


one_hot.discrete = True


@step("Probabilities", "softmax", kind="gradient")
def softmax(c: Convention, F: Matrix) -> Matrix:
    """Each class's probability, from a vector of scores or from a matrix with such a row for each row."""
    return multiclass.softmax(F)


@softmax.working
def _(w: Writer, F: Matrix) -> None:
    powers, Z = w.define("u", exp(F), "u", "s"), w.define("Z", np.ravel(by_row(exp(F))), "Z", "S")
    total_words = "their total" if F.ndim == 1 else "their row's total"
    w.say(f"Let ${powers}$ be the exponentials of the scores, and divide them by {total_words}, ${Z}$.")
    w.derive("e^{<F>}", powers, exp(F))
    if F.ndim == 1:
        w.derive("[[k: <u>]]", Z, total(exp(F)))
    else:
        w.say(f"Row by row, the totals ${Z}$ are {w.cell(w.values['Z'])}.")
    w.derive(r"\frac{<u>}{<Z>}", Z=by_row(exp(F)))


softmax.index = "k"


@softmax.check
def _(c: Convention, value: Matrix, F: Matrix) -> Flaw | None:
    unfinished = any(map(flaws.not_a_whole, np.atleast_2d(value)))
    return flaws.impossible(flaws.outside(value, ZERO, ONE), "A probability lies between 0 and 1.") or flaws.hint(
        unfinished, "One row's probabilities add up to 1, and these do not."
    )


softmax.mistake("unnormalised-softmax", lambda c, F: exp(F), "<value> is $e^F$; divide by the total over the classes.")
softmax.mistake(
    "separate-sigmoids",
    lambda c, F: worked_sigmoid(F),
    "<value> puts each score through $1/(1 + e^{-F})$ by itself; the classes share one denominator.",
)
softmax.mistake(
    "scores-normalised",
    lambda c, F: F / by_row(F),
    "<value> divides the scores by their total; take $e^F$ first.",
)
softmax.mistake(
    "wrong-link",
    softmax.unless_right(lambda c, F: softmax(c, -F)),
    "<value> uses $e^{-F}$; a higher score means a higher probability.",
)


@step("Pseudo-residuals", "softmax-loss softmax", kind="gradient")
def softmax_residual(c: Convention, Y: Array, P: Array) -> Array:
    """The negative gradient of softmax loss in each class's score, from indicators and probabilities."""
    return Y - P


@step("Gradients", "softmax-loss softmax", kind="gradient")
def softmax_derivative(c: Convention, Y: Array, P: Array) -> Array:
    """The gradient of softmax loss in each class's score: XGBoost's g."""
    return P - Y


softmax_residual.shown_as("<Y> - <P>")
softmax_derivative.shown_as("<P> - <Y>")
softmax_residual.mistake("reversed-sign", lambda c, Y, P: P - Y, IS_DERIVATIVE)
softmax_derivative.mistake(
    "reversed-sign", lambda c, Y, P: Y - P, "<value> is the negative gradient; the gradient has the opposite sign."
)
for _slope in (softmax_residual, softmax_derivative):
    _slope.flaw = lambda c, value, *_: flaws.hint(
        flaws.outside(value, -ONE, ONE), "A gradient under softmax loss lies between $-1$ and $1$."
    )
    _slope.mistake(
        "own-class-only",
        _slope.unless_right(lambda c, Y, P, right=_slope: right(c, Y, P) * Y),
        "<value> is zero for the other classes; their scores are in the denominator, so they have gradients too.",
    )


@step("Hessians", "softmax-loss softmax class-hessian", kind="gradient")
def softmax_hessian(c: Convention, P: Array, K: Q) -> Array:
    """Each score's Hessian among K classes: p(1 - p), times the convention's factor."""
    factor = curvature_factor(c.class_hessian, K)
    return P * (1 - P) if factor == 1 else written(P * (1 - P)) * factor


_FACTORS = {"plain": "", "scaled": r"\frac{<K>}{<K> - 1} \cdot ", "doubled": r"2 \cdot "}
softmax_hessian.shown_as(lambda c: _FACTORS[c.class_hessian] + r"<P> \cdot (1 - <P>)")
softmax_hessian.flaw = lambda c, value, *_: flaws.impossible(flaws.negative(value), "This Hessian cannot be negative.")


def _other_factor(c: Convention, *_: object) -> str:
    if c.class_hessian == "plain":
        return "<value> has a factor of $K/(K - 1)$ in the Hessian; this sheet's has none."
    return "<value> takes the Hessian to be $p(1 - p)$ alone; this sheet's rule has a factor too."


softmax_hessian.misread("class-factor", "class_hessian", _other_factor)
softmax_hessian.mistake(
    "probability-for-hessian",
    lambda c, P, K: P * curvature_factor(c.class_hessian, K),
    "<value> has $p$ where $p(1 - p)$ belongs.",
)


@step("Loss of each row", "softmax-loss", kind="loss")
def softmax_loss(c: Convention, Y: Matrix, P: Matrix) -> Numbers:
    """Each row's softmax loss, from indicators and probabilities."""
    return multiclass.cross_entropy(Y, P)


@softmax_loss.working
def _(w: Writer, Y: Matrix, P: Matrix) -> None:
    own = exp(-w.result)
    w.say(f"The probability ${w.define('s', own, 's', 'q')}$ of a row's own class is {w.cell(own)}.")
    w.derive(r"-\ln(<s>)")


softmax_loss.flaw = flaws.negative_loss
softmax_loss.mistake(
    "wrong-log-base", lambda c, Y, P: softmax_loss(c, Y, P) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$."
)
softmax_loss.mistake(
    "every-class-charged",
    lambda c, Y, P: np.sum(written(-log(Y * P + (1 - Y) * (1 - P))), axis=-1),
    "<value> adds a two-class log loss for every class; only the row's own class counts.",
)
softmax_loss.mistake(
    "reversed-sign", lambda c, Y, P: -softmax_loss(c, Y, P), "<value> is the log itself; the loss is minus the log."
)


def _shares(Y: Matrix) -> Vector:
    if Y.ndim != 2:
        raise OutOfDomain("softmax_start needs a matrix, with a column of indicators for each class")
    return written(multiclass.class_shares(Y, spread(ONE, len(Y))))


@step("Starting scores", "softmax softmax-start", kind="start")
def softmax_start(c: Convention, Y: Matrix) -> Vector:
    """Each class's starting score: the log of its share of the rows."""
    return log(_shares(Y))


@softmax_start.working
def _(w: Writer, Y: Matrix) -> None:
    counts = w.define("m", _shares(Y) * len(Y), "n_{k}", "m")
    w.say(f"The classes' counts ${counts}$ are {w.cell(w.values['m'])}.")
    w.over_rows(r"\ln \frac{<m>}{<n>}", len(Y))


softmax_start.index = "k"
softmax_start.mistake("no-log", lambda c, Y: _shares(Y), "<value> gives the shares; take their natural logs.")
softmax_start.mistake(
    "separate-sigmoids",
    lambda c, Y: logit(_shares(Y)),
    "<value> gives each class's log-odds against the rest; under softmax, take the log of its share.",
)
softmax_start.mistake(
    "wrong-log-base", lambda c, Y: softmax_start(c, Y) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$."
)


def class_leaf(c: Convention, r: Vector, p: Vector, K: Q) -> Q:
    return written(total(r) / total(written(p * (1 - p)))) / curvature_factor(c.class_hessian, K)


@step("Leaf values", "boundary class-leaf", kind="leaf")
def class_leaves(c: Convention, x: Data, r: Vector, p: Numbers, t: Split, K: Q) -> Vector:
    """The two leaves of one class's stump, from its pseudo-residuals and probabilities, among K classes."""
    return each_side(c, x, t, lambda r, p: class_leaf(c, r, p, K), r, p)


@class_leaves.working
def _(w: Writer, x: Data, r: Vector, p: Numbers, t: Split, K: Q) -> None:
    factor = {"plain": "", "scaled": r"\frac{<K> - 1}{<K>} \cdot ", "doubled": r"\frac{1}{2} \cdot "}[w.c.class_hessian]
    for (letter, side, lead), value in zip(named_sides(w, x, t), w.result):
        w.say(lead)
        with w.among(letter):
            pattern = factor + r"\frac{[[<r>]]}{[[<p> \cdot (1 - <p>)]]}"
            w.derive(pattern, subscripted(w.name, letter), value, r=r[side], p=spread(p, len(r))[side])


class_leaves.misread("class-factor", "class_hessian", _other_factor)
class_leaves.mistake(
    "gradient-leaf",
    lambda c, x, r, p, t, K: each_side(c, x, t, mean, r),
    "<value> is the mean pseudo-residual; the leaf follows the stated rule.",
)
swap_leaves(class_leaves)
shrink_early(class_leaves)
