"""Counts over unequal times at risk. A score is then the log of a rate, and a row's mean is its exposure times that."""

from quizgen.boosting import weights
from quizgen.boosting.approximate import exp, log
from quizgen.boosting.exact import ONE, Data, Numbers, Q, Vector, mean, spread, total, written
from quizgen.boosting.losses import Poisson
from quizgen.boosting.rules import Split

from .convention import Convention
from .leaves import each_side, named_sides, shrink_early, swap_leaves
from .links import expected_count
from .model import EARLIER_UPDATE, step
from .notation import subscripted
from .sample_weights import show_search
from .writer import Writer

_OFFSET = r"\ln <exposure>"


@step("Starting value", "loss link start", kind="start")
def exposure_start(c: Convention, y: Vector, exposure: Vector) -> Q:
    """The best constant score under Poisson, Gamma or Tweedie loss, where a row's mean is exposure × e^F."""
    return weights.exposed_start(c.row_loss, y, exposure, spread(ONE, len(y)))


def show_exposed_start(w: Writer, weighted: bool = False) -> None:
    weight, y = r"<w> \cdot " * weighted, w.values["y"]
    if isinstance(w.c.row_loss, weights.Searching):
        w.say(f"The loss sees each score with its offset, ${w.formula(_OFFSET)}$, added.")
        show_search(w, y, log(w.values["exposure"]), spread(w.values.get("w", ONE), len(y)), w.name, w.result)
    elif isinstance(w.c.row_loss, Poisson):
        w.say("The best constant is the log of the overall rate.")
        w.derive(rf"\ln \frac{{[[{weight}<y>]]}}{{[[{weight}<exposure>]]}}")
    else:
        w.say("At the best constant the gradients add up to zero.")
        power = w.c.row_loss.power  # type: ignore[attr-defined]
        below, above = w.number(1 - power), w.number(2 - power)
        w.derive(rf"\ln \frac{{[[{weight}<y> \cdot <exposure>^{{{below}}}]]}}{{[[{weight}<exposure>^{{{above}}}]]}}")


exposure_start.working(lambda w, *_: show_exposed_start(w))
exposure_start.mistake(
    "ignored-exposure",
    lambda c, y, exposure: c.row_loss.start(y),
    "<value> is the log of the mean response for each row; allow for each row's exposure.",
)
exposure_start.mistake(
    "mean-of-rates",
    lambda c, y, exposure: log(written(mean(written(y / exposure)))),
    "<value> averages the rows' own rates, which lets a short exposure count as much as a long one; divide the totals.",
    "poisson",
)
exposure_start.mistake(
    "no-log", lambda c, y, exposure: exp(exposure_start(c, y, exposure)), "<value> is the rate; take its natural log."
)


@step("Expected count", "log-link", kind="gradient")
def exposure_mean(c: Convention, F: Numbers, exposure: Numbers) -> Numbers:
    """Each row's mean, exposure × e^F."""
    return weights.exposed_mean(F, exposure)


exposure_mean.shown_as(r"<exposure> \cdot e^{<F>}")
exposure_mean.flaw = lambda c, value, F, exposure: expected_count.flaw(c, value, F)
exposure_mean.mistake(
    "ignored-exposure",
    lambda c, F, exposure: exp(F) + exposure * 0,
    "<value> is the rate for one unit of exposure; multiply it by the exposure.",
)
exposure_mean.mistake(
    "misplaced-exposure",
    lambda c, F, exposure: exp(written(F * exposure)),
    "<value> multiplies the score by the exposure; multiply $e^F$ by it.",
)
exposure_mean.mistake(
    "misplaced-exposure",
    lambda c, F, exposure: written(exp(F)) / exposure,
    "<value> divides the rate by the exposure; multiply it.",
)
exposure_mean.mistake(
    "misplaced-exposure",
    lambda c, F, exposure: exp(F + exposure),
    "<value> adds the exposure to the score; the offset is its log.",
)
exposure_mean.mistake(
    "added-after-link",
    lambda c, F, exposure, *, F_old, h, nu: (written(exp(F_old)) + written(h * nu)) * exposure,
    "<value> adds the tree to the rate; add it to the score, then take $e^F$.",
    borrows=EARLIER_UPDATE,
)


@step("Leaf values", "poisson-loss log-link boundary poisson-leaf", kind="leaf")
def count_leaves(c: Convention, x: Data, y: Vector, mu: Vector, t: Split) -> Vector:
    """A stump's two leaves under Poisson loss, from expected counts already worked out."""
    return each_side(c, x, t, lambda y, mu: total(y - mu) / total(mu), y, mu)


@count_leaves.working
def _(w: Writer, x: Data, y: Vector, mu: Vector, t: Split) -> None:
    w.say(f"A row's negative gradient is ${w.formula('<y> - <mu>')}$, and its Hessian is ${w.formula('<mu>')}$.")
    for (letter, side, lead), value in zip(named_sides(w, x, t), w.result):
        w.say(lead)
        with w.among(letter):
            w.derive(r"\frac{[[(<y> - <mu>)]]}{[[<mu>]]}", subscripted(w.name, letter), value, y=y[side], mu=mu[side])


count_leaves.mistake(
    "gradient-leaf",
    lambda c, x, y, mu, t: each_side(c, x, t, mean, y - mu),
    "<value> is the mean negative gradient; divide the sum by the sum of the Hessians.",
)
count_leaves.mistake(
    "exact-leaf",
    lambda c, x, y, mu, t: each_side(c, x, t, lambda y, mu: log(written(total(y) / total(mu))), y, mu),
    "<value> is the exact minimiser; this sheet takes one Newton step.",
)
count_leaves.mistake(
    "reversed-sign",
    lambda c, *arguments: -count_leaves(c, *arguments),
    "<value> has the sign reversed; a leaf moves the expected counts towards $y$.",
)
swap_leaves(count_leaves)
shrink_early(count_leaves)
