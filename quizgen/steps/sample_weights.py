"""Rows with weights of their own, under any of the losses. A weight of 2 counts a row twice."""

from itertools import accumulate

from quizgen.boosting import weights
from quizgen.boosting.cuts import LEAST_SQUARES, Cut, best_cuts, contenders, cuts
from quizgen.boosting.exact import (
    HALF,
    ONE,
    ZERO,
    Data,
    Numbers,
    Q,
    Vector,
    mean,
    spread,
    total,
    written,
    written_total,
)
from quizgen.boosting.losses import Huber, LogLoss, Quantile, Squared
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import Split

from .convention import Convention
from .leaves import each_side, named_sides, shrink_early, swap_leaves
from .losses.linked import LinkedWording
from .model import Step, step
from .notation import subscripted
from .splits import chooses_threshold, least_squares_columns, show_cuts
from .writer import Writer

_MEAN = r"\frac{[[<w> \cdot %s]]}{[[<w>]]}"


def ignore_weights(target: Step) -> None:
    """For a step with weights `w`."""
    at = list(target.parameters).index("w")
    target.mistake(
        "ignored-weights",
        lambda c, *given: target(c, *given[:at], given[at] * 0 + ONE, *given[at + 1 :]),
        "<value> counts every row once; multiply each by its weight.",
    )


@step("Weighted values", kind="weighted")
def weighted(c: Convention, values: Numbers, w: Vector) -> Vector:
    """Each row's gradient or Hessian times its weight, ready for the second-order steps."""
    return values * w


weighted.shown_as(r"<w> \cdot <values>")
ignore_weights(weighted)


def _show_quantile(writer: Writer, values: Vector, w: Vector, what: str, name: str, result: Q) -> None:
    ordered, q = sorted(zip(values, w)), getattr(writer.c.row_loss, "q", HALF)
    running = accumulate(weight for _, weight in ordered)
    writer.say(f"Sort the {what}, and find where the running weight reaches {writer.cell(q * total(w))}.")
    writer.table(
        ["Value", "Weight", "Running weight"],
        [list(map(writer.cell, (*pair, reached))) for pair, reached in zip(ordered, running)],
    )
    writer.state(name, result)


def show_search(writer: Writer, y: Vector, F: Numbers, w: Vector, name: str, result: Q) -> None:
    """For a loss that is given as a formula, whose best constant has none of its own."""
    slopes = writer.define("slope", -writer.c.row_loss.negative_gradient(y, F + result), "g", "u")
    if writer.c.row_loss.has_branches:  # type: ignore[attr-defined]
        writer.say(
            "The weighted loss is least where the weighted sum of the rows' slopes turns from negative to positive."
        )
        writer.state(name, result)
        return
    writer.say("The weighted loss is least where the weighted sum of the rows' slopes is zero.")
    writer.state(name, result)
    writer.say(
        f"There the slopes ${slopes}$ are {writer.cell(writer.values['slope'])}, and their weighted sum is zero."
    )


@step("Starting value", "loss link row-weights start weighted-order", kind="start")
def weighted_start(c: Convention, y: Vector, w: Vector) -> Q:
    """The constant that boosting starts from, where rows have weights."""
    return weights.weighted_start(c.row_loss, y, w)


@weighted_start.working
def _(writer: Writer, y: Vector, w: Vector) -> None:
    match writer.c.row_loss:
        case Quantile() | Huber():
            _show_quantile(writer, y, w, "responses", writer.name, writer.result)
        case weights.Searching():
            show_search(writer, y, ZERO, w, writer.name, writer.result)
        case Squared():
            writer.say("The best constant is the weighted mean.")
            writer.derive(_MEAN % "<y>")
        case LogLoss():
            share = writer.define("p", weights.weighted_mean(y, w), "p_{0}", r"\bar{y}")
            writer.say(f"The best constant is the log-odds of ${share}$, the share of the weight on labels of 1.")
            writer.derive(_MEAN % "<y>", share, writer.values["p"])
            writer.derive(r"\ln \frac{<p>}{1 - <p>}")
        case _:
            writer.say("The best constant is the log of the weighted mean.")
            writer.derive(r"\ln " + _MEAN % "<y>")


ignore_weights(weighted_start)
weighted_start.mistake(
    "divided-by-rows",
    lambda c, y, w: c.row_loss.start(y * w),
    "<value> divides the weighted sum by the number of rows; divide by the total weight.",
    "squared poisson gamma tweedie",
)
weighted_start.mistake(
    "no-log",
    lambda c, y, w: weights.weighted_mean(y, w),
    "<value> is the weighted mean; take its natural log.",
    "poisson gamma tweedie",
)


@remembered
def _best(x: Vector, r: Vector, w: Vector) -> list[Cut]:
    return best_cuts(contenders(x, r * w, w), LEAST_SQUARES.gain)


@step("Best split", "split least-squares row-weights", kind="split")
def weighted_split(c: Convention, x: Vector, r: Vector, w: Vector) -> Q:
    """The threshold on x whose two weighted means leave the smallest weighted sum of squared errors in r."""
    return _best(x, r, w)[0].threshold


@weighted_split.working
def _(writer: Writer, x: Vector, r: Vector, w: Vector) -> None:
    writer.say(
        "For each threshold, take the weighted mean on each side, and add up each squared error times its weight."
    )
    show_cuts(writer, cuts(x, r * w, w), _best(x, r, w), least_squares_columns(r, w), [writer.symbols["x"]])
    writer.state()


chooses_threshold(weighted_split, lambda c, x, r, w: _best(x, r, w))
ignore_weights(weighted_split)


def show_weighted_leaf(writer: Writer, y: Vector, F: Vector, w: Vector, name: str, result: Q) -> None:
    """The working for one leaf that holds these rows."""
    match loss := writer.c.row_loss:
        case Squared():
            writer.derive(_MEAN % "(<y> - <F>)", name, result, y=y, F=F, w=w)
        case Quantile():
            _show_quantile(writer, y - F, w, "residuals", name, result)
        case Huber():
            median = weights.weighted_start(loss, y - F, w)
            m, d = writer.define("m", median, "m", "c"), writer.define("d", loss.clip(y - F - median), "d", "u")
            _show_quantile(writer, y - F, w, "residuals", m, median)
            writer.say(
                rf"Clipped to $\pm\delta$, the deviations from ${m}$ are ${d}$: {writer.cell(writer.values['d'])}."
            )
            writer.derive("<m> + " + _MEAN % "<d>", name, result, w=w)
        case weights.Searching() if not writer.c.wording.takes_newton_step:
            show_search(writer, y, F, w, name, result)
        case _ if isinstance(wording := writer.c.wording, LinkedWording):
            fitted = wording.introduce_slope(writer, F)
            writer.say("Divide the weighted sum of the negative gradients by that of the Hessians.")
            top, bottom = rf"<w> \cdot ({wording.slope_pattern(True)})", rf"<w> \cdot {wording.hessian_pattern}"
            writer.derive(rf"\frac{{[[{top}]]}}{{[[{bottom}]]}}", name, result, y=y, w=w, **fitted)
        case _:
            r = writer.define("r", loss.negative_gradient(y, F), r"\tilde{r}", "u")
            h = writer.define("h", loss.hessian(y, F), "h", "s")
            writer.say(
                f"The negative gradients ${r}$ are {writer.cell(writer.values['r'])}, "
                f"and the Hessians ${h}$ are {writer.cell(writer.values['h'])}."
            )
            writer.derive(r"\frac{[[<w> \cdot <r>]]}{[[<w> \cdot <h>]]}", name, result, w=w)


@step("Leaf values", "loss link row-weights boundary leaf weighted-order", kind="leaf")
def weighted_leaves(c: Convention, x: Data, y: Vector, F: Numbers, w: Vector, t: Split) -> Vector:
    """The left and right leaves of a stump, where rows have weights."""
    return each_side(c, x, t, lambda y, F, w: weights.weighted_leaf(c.row_loss, y, F, w), y, F, w)


@weighted_leaves.working
def _(writer: Writer, x: Data, y: Vector, F: Numbers, w: Vector, t: Split) -> None:
    for (letter, side, lead), value in zip(named_sides(writer, x, t), writer.result):
        writer.say(lead)
        with writer.among(letter):
            show_weighted_leaf(
                writer, y[side], spread(F, len(y))[side], w[side], subscripted(writer.name, letter), value
            )


ignore_weights(weighted_leaves)
weighted_leaves.mistake(
    "divided-by-rows",
    lambda c, x, y, F, w, t: each_side(c, x, t, mean, w * (y - F)),
    "<value> divides each weighted sum by the number of rows; divide by the side's total weight.",
    "squared",
)
weighted_leaves.mistake(
    "unweighted-hessian",
    lambda c, x, y, F, w, t: (
        each_side(c, x, t, total, w * written(c.row_loss.negative_gradient(y, F)))
        / each_side(c, x, t, total, written(c.row_loss.hessian(y, F)))
    ),
    "<value> weights the gradients but not the Hessians; weight both.",
    "log poisson gamma tweedie",
)
swap_leaves(weighted_leaves)
shrink_early(weighted_leaves)


@step("Loss", "loss link row-weights weighted-reduce", kind="loss")
def weighted_loss(c: Convention, y: Vector, F: Numbers, w: Vector) -> Q:
    """The weighted sum or the weighted mean of the rows' losses."""
    return c.reduced(written_total(written(c.row_loss.value(y, F)) * w), total(w))


@weighted_loss.working
def _(writer: Writer, y: Vector, F: Numbers, w: Vector) -> None:
    losses = writer.c.row_loss.value(y, F)
    writer.c.wording.show_row_losses(writer, y, F, writer.define("ell", losses, r"\ell", "l"), losses)
    writer.derive(_MEAN % "<ell>" if writer.c.reduce == "mean" else r"[[<w> \cdot <ell>]]")


ignore_weights(weighted_loss)
weighted_loss.mistake(
    "divided-by-rows",
    lambda c, y, F, w: weighted_loss(c, y, F, w) * total(w) / len(y) if c.reduce == "mean" else None,
    "<value> divides by the number of rows; divide by the total weight.",
)
