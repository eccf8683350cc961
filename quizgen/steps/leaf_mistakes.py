"""How the value of a leaf goes wrong under each loss."""

from collections.abc import Callable

from quizgen.boosting.approximate import exp, log, sigmoid
from quizgen.boosting.exact import Numbers, Q, Undefined, Vector, mean, quantile, spread, total, written
from quizgen.boosting.losses import Huber

from .convention import Convention
from .leaves import each_side, leaf_value, leaf_values, misread_boundary, shrink_early, swap_leaves
from .quantile_mistakes import WRONG_QUANTILES, middle

WrongLeaf = Callable[[Convention, Vector, Vector], Q]  # from the responses and predictions of a leaf's rows


def leaf_mistake(name: str, losses: str, leaf: WrongLeaf, reason: str, often_right: bool = False) -> None:
    def one(c: Convention, y: Vector, F: Numbers) -> Q:
        return leaf(c, y, spread(F, len(y)))

    def both(c: Convention, x: Vector, y: Vector, F: Numbers, t: Q) -> Vector:
        return each_side(c, x, t, lambda y, F: leaf(c, y, F), y, F)

    leaf_value.mistake(name, leaf_value.unless_right(one) if often_right else one, reason, losses)
    leaf_values.mistake(name, leaf_values.unless_right(both) if often_right else both, reason, losses)


leaf_mistake(
    "sum-for-mean", "squared", lambda c, y, F: total(y - F), "<value> adds the residuals; a leaf holds their mean."
)
leaf_mistake(
    "fitted-to-y",
    "squared absolute quantile huber",
    lambda c, y, F: c.row_loss.leaf(y, F * 0),
    "<value> comes from the responses $y$; a leaf is fitted to the residuals $y - F$.",
)
leaf_mistake(
    "mean-for-median",
    "absolute quantile huber",
    lambda c, y, F: mean(y - F),
    "<value> is the mean residual, which suits squared loss only.",
)
leaf_mistake(
    "gradient-leaf",
    "absolute quantile huber log poisson gamma tweedie",
    lambda c, y, F: mean(c.row_loss.negative_gradient(y, F)),
    "<value> is the mean negative gradient; that chooses the split, but the leaf follows the stated rule.",
)
leaf_mistake(
    "wrong-tail",
    "quantile",
    lambda c, y, F: quantile(y - F, 1 - c.q, c.quantiles),
    "<value> is the $(1 - q)$-quantile.",
)
leaf_mistake(
    "exact-leaf",
    "poisson",
    lambda c, y, F: log(total(y) / total(exp(F))),
    "<value> is the exact minimiser; this sheet takes one Newton step.",
)


shrink_early(leaf_value)
shrink_early(leaf_values)
swap_leaves(leaf_values)
misread_boundary(leaf_values)
leaf_mistake(
    "reversed-sign",
    "",
    lambda c, y, F: -c.row_loss.leaf(y, F),
    "<value> has the sign reversed; a leaf moves the predictions towards $y$.",
    often_right=True,
)
leaf_mistake(
    "median-for-mean",
    "squared",
    lambda c, y, F: quantile(y - F),
    "<value> is the median residual; under squared loss a leaf holds the mean.",
    often_right=True,
)


def _deviations(c: Convention, r: Vector) -> tuple[Q, Vector]:
    """The two ingredients of a Huber leaf: the median, and the clipped deviations from it."""
    median = c.row_loss.start(r)
    return median, Huber(c.delta).clip(r - median)


def _huber_mistake(name: str, leaf: Callable[[Q, Vector], Q], reason: str) -> None:
    leaf_mistake(name, "huber", lambda c, y, F: leaf(*_deviations(c, y - F)), reason, often_right=True)


_huber_mistake(
    "bare-median", lambda m, d: m, "<value> is the median alone; add the mean of the clipped deviations from it."
)
_huber_mistake(
    "dropped-sign",
    lambda m, d: m + mean(abs(d)),
    "<value> takes the deviations from the median without their signs; those below it are negative.",
)
_huber_mistake(
    "sum-for-mean", lambda m, d: m + total(d), "<value> adds the sum of the clipped deviations; add their mean."
)
_huber_mistake("no-median", lambda m, d: mean(d), "<value> is the mean clipped deviation alone; add it to the median.")
leaf_mistake(
    "clipped-residuals",
    "huber",
    lambda c, y, F: c.row_loss.start(y - F) + mean(c.row_loss.negative_gradient(y, F)),
    "<value> clips the residuals themselves; clip their deviations from the median.",
    often_right=True,
)
leaf_mistake(
    "gradient-leaf",
    "absolute quantile huber",
    lambda c, y, F: c.row_loss.leaf(c.row_loss.negative_gradient(y, F), F * 0),
    "<value> applies the leaf's rule to the negative gradients; apply it to the residuals $y - F$.",
    often_right=True,
)


def _from_quantile(find: Callable[[Convention, Vector], Q]) -> WrongLeaf:
    """The leaf that follows from a wrong median or quantile of the residuals."""

    def leaf(c: Convention, y: Vector, F: Vector) -> Q:
        loss, found = c.row_loss, find(c, y - F)
        return loss.step_from(found, y - F) if isinstance(loss, Huber) else found

    return leaf


leaf_mistake(
    "unsorted-median",
    "absolute huber",
    _from_quantile(lambda c, r: middle(r)),
    "<value> takes the middle of the residuals as listed; sort them first.",
    often_right=True,
)
for _wrong in WRONG_QUANTILES:
    leaf_mistake(_wrong.name, _wrong.losses, _from_quantile(_wrong.value), _wrong.reason, often_right=True)


def _pull(c: Convention, y: Vector, F: Vector) -> Q:
    """The top of a Newton step."""
    return total(y - written(c.wording.link(F)))


def _exact_log_leaf(c: Convention, y: Vector, F: Vector) -> Q:
    if len(set(F)) != 1:
        raise Undefined("the minimiser has a formula only where the scores are equal")
    return c.row_loss.start(y) - F[0]


leaf_mistake(
    "hessian-not-summed",
    "log poisson",
    lambda c, y, F: _pull(c, y, F) / mean(written(c.row_loss.hessian(y, F))),
    "<value> divides by one row's Hessian; divide by the sum over the leaf's rows.",
    often_right=True,
)
leaf_mistake(
    "no-hessian",
    "log poisson",
    _pull,
    "<value> is the sum of the negative gradients; divide it by the sum of the Hessians.",
    often_right=True,
)
leaf_mistake(
    "probability-for-hessian",
    "log",
    lambda c, y, F: _pull(c, y, F) / total(written(sigmoid(F))),
    "<value> divides by the sum of $p$; each row's Hessian is $p(1 - p)$.",
    often_right=True,
)
leaf_mistake(
    "mean-gradient",
    "log poisson gamma tweedie",
    lambda c, y, F: c.row_loss.leaf(y, F) / len(y),
    "<value> divides the mean negative gradient by the sum of the Hessians; both are sums.",
    often_right=True,
)
leaf_mistake(
    "exact-leaf",
    "log",
    _exact_log_leaf,
    "<value> is the exact minimiser; this sheet takes one Newton step.",
    often_right=True,
)
