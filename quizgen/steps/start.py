"""The constant that boosting starts from."""

from quizgen.boosting.approximate import exp, log
from quizgen.boosting.exact import ZERO, Q, Vector, mean, quantile, total, written

from . import flaws
from .convention import Convention
from .model import Flaw, step
from .quantile_mistakes import WRONG_QUANTILES, middle
from .writer import Writer


@step("Starting value", "loss link start order")
def start(c: Convention, y: Vector) -> Q:
    """The constant that boosting starts from: the mean, median, quantile, log-odds or log of the mean."""
    return c.row_loss.start(y)


@start.working
def _(w: Writer, y: Vector) -> None:
    w.c.wording.show_start(w, y)


@start.check
def _(c: Convention, value: Q, y: Vector) -> Flaw | None:
    stray = not c.wording.has_link and flaws.beyond(value, y)
    return flaws.hint(stray, "The best constant lies between the smallest response and the largest.")


start.mistake("sum-for-mean", lambda c, y: total(y), lambda c, y: f"<value> is the sum; divide by {len(y)}.", "squared")
start.mistake(
    "median-for-mean", lambda c, y: quantile(y), "<value> is the median; squared loss is least at the mean.", "squared"
)
start.mistake(
    "mean-for-median",
    lambda c, y: mean(y),
    lambda c, y: (
        "<value> is the mean; this loss starts from the quantile."
        if c.loss == "quantile"
        else "<value> is the mean; this loss starts from the median."
    ),
    "absolute huber quantile",
)
start.mistake(
    "unsorted-median",
    lambda c, y: middle(y),
    "<value> is the middle of the list as given; sort it first.",
    "absolute huber",
)
start.mistake(
    "wrong-tail", lambda c, y: quantile(y, 1 - c.q, c.quantiles), "<value> is the $(1 - q)$-quantile.", "quantile"
)
start.mistake(
    "probability-for-log-odds",
    lambda c, y: mean(y),
    r"<value> is the share of ones $p$; start from $\ln(p/(1 - p))$.",
    "log",
)
start.mistake(
    "no-log", lambda c, y: exp(start(c, y)), "<value> is $e^F$; take its natural log.", "log poisson gamma tweedie"
)
start.mistake(
    "wrong-log-base",
    lambda c, y: start(c, y) / log(Q(10)),
    r"<value> uses $\log_{10}$; use $\ln$.",
    "log poisson gamma tweedie",
)


start.mistake(
    "zero-start",
    start.unless_right(lambda c, y: ZERO),
    "<value> is where some textbooks start; this sheet starts from a constant fitted to the responses.",
)
start.mistake(
    "log-of-probability",
    start.unless_right(lambda c, y: log(written(mean(y)))),
    r"<value> is $\ln p$; the log-odds is $\ln(p/(1 - p))$.",
    "log",
)
start.mistake(
    "wrong-class",
    start.unless_right(lambda c, y: -start(c, y)),
    "<value> is the log-odds of a 0; put the share of ones on top.",
    "log",
)
start.mistake(
    "log-base-2",
    start.unless_right(lambda c, y: start(c, y) / log(Q(2))),
    r"<value> uses $\log_2$; use $\ln$.",
    "log poisson",
)
start.mistake(
    "sum-for-mean",
    lambda c, y: log(total(y)),
    "<value> is the log of the total count; take the log of the mean.",
    "poisson",
)
start.mistake(
    "mean-of-logs",
    start.unless_right(lambda c, y: mean(written(log(y)))),
    "<value> is the mean of the logs; take the mean first, then its log.",
    "poisson gamma",
)
for _wrong in WRONG_QUANTILES:
    start.mistake(_wrong.name, start.unless_right(_wrong.value), _wrong.reason, _wrong.losses)
start.mistake(
    "scaled-for-quantile",
    start.unless_right(lambda c, y: c.q * written(mean(y))),
    "<value> is $q$ times the mean; a quantile is found by its position among the sorted values.",
    "quantile",
)
start.mistake(
    "scaled-for-quantile",
    start.unless_right(lambda c, y: c.q * max(y, default=ZERO)),
    "<value> is $q$ times the largest response; a quantile is found by its position among the sorted values.",
    "quantile",
)
