"""Wrong negative gradients of one row. Each gradient step gives them its own sign and its own factor of 1/n."""

from collections.abc import Callable
from typing import NamedTuple

from quizgen.boosting.approximate import exp, sigmoid
from quizgen.boosting.exact import Numbers, Q, elementwise, sign, written

from .convention import Convention
from .model import Formula

SWAPPED_TAILS = "<value> swaps $q$ and $1 - q$; the weight $q$ belongs to rows where $y$ is above $F$."
WRONG_VARIABLE = (
    "<value> differentiates with respect to the probability or the count; differentiate with respect to $F$."
)


class WrongSlope(NamedTuple):
    name: str
    losses: str
    slope: Formula  # of the convention, y and F
    reason: str


def slope_by_fitted(c: Convention, y: Numbers, fitted: Numbers) -> Numbers:
    """The negative derivative with respect to the probability or count: the Hessian is the slope of the link."""
    return (y - fitted) / (fitted * (1 - fitted) if c.loss == "log" else fitted)


def _huber(beyond: Callable[[Q, Q], Q]) -> Formula:
    """Huber's slope, with another function of the residual and delta beyond delta."""
    return lambda c, y, F: elementwise(lambda r: r if abs(r) <= c.delta else beyond(r, c.delta))(y - F)


WRONG_SLOPES = [
    WrongSlope(
        "raw-residual",
        "absolute quantile",
        lambda c, y, F: y - F,
        "<value> uses the residual's size; here only its sign counts.",
    ),
    WrongSlope(
        "no-clipping",
        "huber",
        lambda c, y, F: y - F,
        r"<value> is not clipped; beyond $\pm\delta$ the slope stops growing.",
    ),
    WrongSlope(
        "sign-only",
        "huber quantile",
        lambda c, y, F: sign(y - F),
        "<value> keeps only the sign, as absolute loss would.",
    ),
    WrongSlope(
        "wrong-tail", "quantile", lambda c, y, F: c._replace(q=1 - c.q).row_loss.negative_gradient(y, F), SWAPPED_TAILS
    ),
    WrongSlope(
        "log-odds-for-probability",
        "log",
        lambda c, y, F: y - F,
        "<value> compares $y$ with $F$; turn $F$ into $p$ first.",
    ),
    WrongSlope(
        "score-for-mean",
        "poisson",
        lambda c, y, F: y - F,
        "<value> compares $y$ with $F$; the expected count is $e^F$.",
    ),
]

# A draw is not refused because one of these happens to give the key.
RARER_SLOPES = [
    WrongSlope(
        "half-kept",
        "squared",
        lambda c, y, F: (y - F) / 2 if c.scale == "half" else None,
        r"<value> keeps the $\tfrac{1}{2}$; the 2 from differentiating the square cancels it.",
    ),
    WrongSlope(
        "wrong-corner",
        "absolute quantile",
        lambda c, y, F: c.other("at_zero").row_loss.negative_gradient(y, F),
        "<value> takes another slope where $y = F$; use the one on this sheet.",
    ),
    WrongSlope(
        "dropped-delta",
        "huber",
        _huber(lambda r, delta: sign(r)),
        r"<value> gives large residuals a slope of size 1; its size there is $\delta$.",
    ),
    WrongSlope(
        "wrong-branch",
        "huber",
        lambda c, y, F: sign(y - F) * c.delta,
        r"<value> gives every row a slope of size $\delta$; a small residual is kept as it is.",
    ),
    WrongSlope(
        "one-sided-clip",
        "huber",
        _huber(min),
        r"<value> clips only the positive residuals; clip those below $-\delta$ too.",
    ),
    WrongSlope(
        "dropped-sign",
        "huber",
        _huber(lambda r, delta: delta),
        "<value> loses the sign of a clipped residual; clipping changes only its size.",
    ),
    WrongSlope(
        "delta-times-residual",
        "huber",
        _huber(lambda r, delta: delta * r),
        r"<value> multiplies a large residual by $\delta$; multiply only its sign.",
    ),
    WrongSlope(
        "reversed-sign",
        "quantile",
        lambda c, y, F: c.row_loss.negative_gradient(F, y),
        "<value> takes the residual to be $F - y$; it is $y - F$.",
    ),
    WrongSlope(
        "one-weight",
        "quantile",
        lambda c, y, F: sign(y - F) * c.q,
        "<value> uses the weight $q$ on both sides; where $y$ is below $F$ the weight is $1 - q$.",
    ),
    WrongSlope(
        "wrong-class",
        "log",
        lambda c, y, F: y - sigmoid(-F),
        "<value> uses $1 - p$ for $p$; the exponent in $p$ is $-F$, not $F$.",
    ),
    WrongSlope(
        "odds-for-probability",
        "log",
        lambda c, y, F: y - exp(F),
        "<value> compares $y$ with the odds $e^F$; the probability is $e^F/(1 + e^F)$.",
    ),
    WrongSlope(
        "wrong-variable",
        "log poisson",
        lambda c, y, F: slope_by_fitted(c, y, written(c.wording.link(F))),
        WRONG_VARIABLE,
    ),
]
