"""Wrong losses of one row, which the steps of the objective sum or average as they would the right ones."""

from collections.abc import Callable

from quizgen.boosting.approximate import exp, log
from quizgen.boosting.exact import Numbers, Q, elementwise, sign, written
from quizgen.boosting.losses import likelihood

from .model import Formula

Piece = Callable[[Q, Q], Q]  # of the residual and delta


# A name, a function of y and p, and the reason.
WRONG_LOG_LOSSES: list[tuple[str, Callable[[Numbers, Numbers], Numbers], str]] = [
    (
        "one-term",
        lambda y, p: -y * log(p),
        r"<value> has only the term $-y \ln p$; a row with $y = 0$ loses $-\ln(1 - p)$.",
    ),
    (
        "reversed-sign",
        lambda y, p: log(likelihood(y, p)),
        "<value> is the log-likelihood; the loss has a minus sign in front.",
    ),
    ("log-base-2", lambda y, p: -log(likelihood(y, p)) / log(Q(2)), r"<value> uses $\log_2$; use $\ln$."),
    (
        "wrong-class",
        lambda y, p: -log(likelihood(1 - y, p)),
        "<value> swaps $p$ and $1 - p$; use the probability of the class that occurred.",
    ),
]


def _quadratic(r: Q, delta: Q) -> Q:
    return r * r / 2


def _linear(r: Q, delta: Q) -> Q:
    return delta * (abs(r) - delta / 2)


def _huber(within: Piece = _quadratic, beyond: Piece = _linear) -> Formula:
    return lambda c, y, F: elementwise(lambda r: (within if abs(r) <= c.delta else beyond)(r, c.delta))(y - F)


_SIGNED = "<value> keeps the sign of a negative residual; no row's loss is negative."
_ONE_WEIGHT = "<value> uses the weight $q$ on both sides; where $y$ is below $F$ the weight is $1 - q$."

# A name, the losses, a function of the convention, y and F, and the reason.
WRONG_ROW_LOSSES: list[tuple[str, str, Formula, str]] = [
    (
        "wrong-loss",
        "huber quantile",
        lambda c, y, F: abs(y - F),
        r"<value> uses $\lvert y - F \rvert$ for every row, which is not this sheet's loss.",
    ),
    ("no-absolute-value", "absolute quantile", lambda c, y, F: c.row_loss.value(y, F) * sign(y - F), _SIGNED),
    ("no-absolute-value", "huber", _huber(beyond=lambda r, delta: delta * (r - delta / 2)), _SIGNED),
    (
        "wrong-branch",
        "huber",
        _huber(within=_linear),
        r"<value> uses the linear formula for every row; within $\pm\delta$ the loss is $\tfrac{1}{2} r^2$.",
    ),
    (
        "wrong-branch",
        "huber",
        _huber(_linear, _quadratic),
        "<value> swaps the two formulas; it is the small residuals that are squared.",
    ),
    (
        "huber-offset",
        "huber",
        _huber(beyond=lambda r, delta: delta * abs(r)),
        r"<value> uses $\delta \lvert r \rvert$ for large residuals; take $\tfrac{1}{2}\delta$ off the size first.",
    ),
    (
        "huber-offset",
        "huber",
        _huber(beyond=lambda r, delta: delta * (abs(r) - delta)),
        r"<value> takes $\delta$ off a large $\lvert r \rvert$; take off $\tfrac{1}{2}\delta$.",
    ),
    (
        "huber-offset",
        "huber",
        _huber(beyond=lambda r, delta: delta * abs(r) - delta / 2),
        r"<value> uses $\delta \lvert r \rvert - \tfrac{1}{2}\delta$; the factor $\delta$ multiplies both terms.",
    ),
    (
        "dropped-delta",
        "huber",
        _huber(beyond=lambda r, delta: abs(r) - delta / 2),
        r"<value> leaves out the factor $\delta$ for large residuals.",
    ),
    (
        "huber-half",
        "huber",
        _huber(within=lambda r, delta: r * r),
        r"<value> uses $r^2$ for small residuals; their loss is $\tfrac{1}{2} r^2$.",
    ),
    (
        "capped-loss",
        "huber",
        _huber(beyond=lambda r, delta: delta * delta / 2),
        r"<value> squares the clipped residual; beyond $\pm\delta$ the loss goes on growing, in a straight line.",
    ),
    ("one-weight", "quantile", lambda c, y, F: abs(y - F) * c.q, _ONE_WEIGHT),
    ("one-weight", "quantile", lambda c, y, F: (y - F) * c.q, _ONE_WEIGHT),
    (
        "reversed-sign",
        "poisson",
        lambda c, y, F: -c.row_loss.value(y, F),
        "<value> is the log-likelihood $yF - e^F$; the loss has the opposite sign.",
    ),
    (
        "mean-for-score",
        "poisson",
        lambda c, y, F: (1 - y) * written(exp(F)),
        "<value> multiplies $y$ by the count $e^F$; multiply it by the score $F$.",
    ),
    (
        "wrong-branch",
        "huber",
        _huber(beyond=lambda r, delta: (_quadratic if r < 0 else _linear)(r, delta)),
        r"<value> squares every negative residual; it is the size $\lvert r \rvert$ that is compared with $\delta$.",
    ),
]
