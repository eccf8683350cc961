"""Residuals, and the first and second derivatives of the loss."""

from quizgen.boosting.approximate import sigmoid
from quizgen.boosting.exact import ONE, Numbers, Vector, rows, written
from quizgen.boosting.losses import likelihood

from . import flaws
from .convention import Convention
from .model import EARLIER_UPDATE, Flaw, Step, step
from .slope_mistakes import RARER_SLOPES, WRONG_SLOPES, WrongSlope
from .writer import Writer

_STATES = "loss link corner"
IS_DERIVATIVE = "<value> is the derivative; the negative gradient has the opposite sign."
_IS_NEGATIVE = "<value> is the negative gradient; the derivative has the opposite sign."


@step("Residual", "residual", kind="gradient")
def residuals(c: Convention, y: Numbers, F: Numbers) -> Numbers:
    """The response less the prediction, y - F."""
    return y - F


residuals.shown_as("<y> - <F>")
residuals.flaw = lambda c, value, y, F: flaws.hint(
    flaws.opposed(value, y - F),
    "A residual is positive where the prediction is too low, and negative where it is too high.",
)
residuals.multiple = lambda c, y, F: ONE
residuals.mistake(
    "reversed-sign", lambda c, y, F: F - y, "<value> is $F - y$; a residual is $y - F$, so change the sign."
)


@step("Negative gradient", _STATES, kind="gradient")
def negative_gradient(c: Convention, y: Numbers, F: Numbers) -> Numbers:
    """The negative derivative of one row's loss with respect to F: the pseudo-residual."""
    return c.row_loss.negative_gradient(y, F)


@step("Gradient", _STATES, kind="gradient")
def derivative(c: Convention, y: Numbers, F: Numbers) -> Numbers:
    """The derivative of one row's loss with respect to F: XGBoost's g."""
    return -negative_gradient(c, y, F)


@step("Negative gradient of the whole loss", f"{_STATES} reduce", kind="gradient")
def objective_gradient(c: Convention, y: Vector, F: Numbers) -> Vector:
    """The negative derivative of the sum or mean loss with respect to each prediction: r/n for the mean."""
    slopes = negative_gradient(c, y, F)
    return written(slopes) / len(y) if c.reduce == "mean" else slopes


@step("Gradient of the whole loss", f"{_STATES} reduce", kind="gradient")
def objective_derivative(c: Convention, y: Vector, F: Numbers) -> Vector:
    """The derivative of the sum or mean loss with respect to each prediction."""
    return -objective_gradient(c, y, F)


def misuse_update(target: Step) -> None:
    """For a step of y and F, where an update gave F."""
    target.mistake(
        "unshrunk-residual",
        lambda c, y, F, *, F_old, h, nu: target(c, y, F_old + h) if nu != 1 else None,
        r"<value> takes the tree's whole output off the old residual; the prediction moved by only $\nu$ times it.",
        borrows=EARLIER_UPDATE,
    )
    target.mistake(
        "stale-residuals",
        lambda c, y, F, *, F_old, h, nu: target(c, y, F_old + F * 0),
        "<value> uses the predictions from before the update; use the new ones.",
        borrows=EARLIER_UPDATE,
    )


def unsigned(value: Numbers) -> Numbers | None:
    """Sizes without signs. Where every sign is the same, that is either right or a reversed sign."""
    return abs(value) if flaws.negative(value) and flaws.negative(-value) else None


misuse_update(residuals)
residuals.mistake(
    "dropped-sign",
    lambda c, y, F: unsigned(y - F),
    "<value> gives sizes only; a residual is negative where $y$ is below $F$.",
)


def _describe_slope(target: Step, downhill: bool, whole: bool) -> None:
    """The four gradient steps differ only in their sign and in a factor of 1/n."""
    direction = ONE if downhill else -ONE

    def oriented(c: Convention, y: Numbers, slope: Numbers) -> Numbers:
        return (c.reduced(slope, len(y)) if whole else slope) * direction

    def register(wrong: WrongSlope, often_right: bool) -> None:
        def value(c: Convention, y: Numbers, F: Numbers) -> Numbers | None:
            slope = wrong.slope(c, y, F)
            return None if slope is None else oriented(c, y, slope)

        target.mistake(wrong.name, target.unless_right(value) if often_right else value, wrong.reason, wrong.losses)

    @target.working
    def _(w: Writer, y: Numbers, F: Numbers) -> None:
        top = r"\partial J" if whole else r"\partial \ell"
        name = rf"{w.name} = {'-' if downhill else ''}\frac{{{top}}}{{\partial {w.symbols['F']}}}"
        w.c.wording.show_slope(w, y, F, name, downhill, len(y) if whole and w.c.reduce == "mean" else 0)

    @target.check
    def _(c: Convention, value: Numbers, y: Numbers, F: Numbers) -> Flaw | None:
        backwards = flaws.opposed(value, (y - c.wording.link(F)) * direction)
        return flaws.steep(c, value) or flaws.hint(backwards, flaws.DOWNHILL if downhill else flaws.UPHILL)

    target.order = 1
    target.multiple = lambda c, y, F: oriented(c, y, c.wording.slope_factor())
    target.mistake("reversed-sign", lambda c, y, F: -target(c, y, F), IS_DERIVATIVE if downhill else _IS_NEGATIVE)
    target.misread("wrong-scale", "scale", wrong_scale, "squared")
    if whole:
        target.misread("wrong-reduction", "reduce", _other_objective)
    for wrong in WRONG_SLOPES:
        register(wrong, often_right=False)
    misuse_update(target)
    target.mistake(
        "dropped-sign",
        lambda c, y, F: unsigned(target(c, y, F)),
        "<value> gives sizes only; the sign depends on whether the prediction is too high or too low.",
    )
    if not whole:
        target.mistake(
            "loss-for-gradient",
            target.unless_right(lambda c, y, F: c.row_loss.value(y, F)),
            "<value> is the loss itself; differentiate it with respect to $F$.",
            "squared absolute huber quantile",
        )
    for wrong in RARER_SLOPES:
        register(wrong, often_right=True)
    if not whole:
        target.mistake(
            "wrong-reduction",
            lambda c, y, F: target(c, y, F) / len(rows(y)) if len(rows(y)) > 1 else None,
            "<value> belongs to the mean loss of the data set; one row's own loss is not divided by $n$.",
        )


def wrong_scale(c: Convention, *_: object) -> str:
    if c.scale == "half":
        return r"<value> comes from $(y - F)^2$; this sheet's loss has a $\tfrac{1}{2}$, so divide by 2."
    return r"<value> comes from $\tfrac{1}{2}(y - F)^2$; this sheet's loss has no half, so multiply by 2."


def _other_objective(c: Convention, y: Vector, F: Numbers) -> str:
    if c.reduce == "mean":
        return f"<value> belongs to the sum loss; this sheet asks for the mean, so divide by {len(y)}."
    return f"<value> belongs to the mean loss; this sheet asks for the sum, so multiply by {len(y)}."


_describe_slope(negative_gradient, downhill=True, whole=False)
_describe_slope(derivative, downhill=False, whole=False)
_describe_slope(objective_gradient, downhill=True, whole=True)
_describe_slope(objective_derivative, downhill=False, whole=True)


@step("Hessian", "loss link", kind="gradient")
def hessian(c: Convention, y: Numbers, F: Numbers) -> Numbers:
    """The second derivative of one row's loss with respect to F: XGBoost's h."""
    return c.row_loss.hessian(y, F)


@hessian.working
def _(w: Writer, y: Numbers, F: Numbers) -> None:
    name = rf"{w.name} = \frac{{\partial^2 \ell}}{{\partial {{{w.symbols['F']}}}^2}}"
    w.c.wording.show_hessian(w, F, name)


@hessian.check
def _(c: Convention, value: Numbers, y: Numbers, F: Numbers) -> Flaw | None:
    return flaws.impossible(flaws.negative(value), "This loss never curves downwards, so a Hessian cannot be negative.")


hessian.order = 2
hessian.misread("wrong-scale", "scale", wrong_scale, "squared")
hessian.mistake(
    "probability-for-hessian", lambda c, y, F: sigmoid(F) + y * 0, "<value> is $p$; the Hessian is $p(1 - p)$.", "log"
)
hessian.mistake(
    "log-odds-for-probability",
    lambda c, y, F: F * (1 - F) + y * 0,
    "<value> is $F(1 - F)$; turn $F$ into $p$ first.",
    "log",
)
hessian.mistake("score-for-mean", lambda c, y, F: F + y * 0, "<value> is $F$; the Hessian is $e^F$.", "poisson")

hessian.mistake(
    "reversed-sign",
    hessian.unless_right(lambda c, y, F: -hessian(c, y, F)),
    "<value> differentiates the negative gradient; the Hessian differentiates the gradient itself.",
)
hessian.mistake(
    "squared-gradient",
    hessian.unless_right(lambda c, y, F: written(derivative(c, y, F)) ** 2),
    "<value> is the square of the gradient; the Hessian is its derivative.",
    "log poisson",
)
hessian.mistake(
    "wrong-variable",
    lambda c, y, F: 1 / written(likelihood(y, sigmoid(F))) ** 2,
    "<value> differentiates twice with respect to $p$; differentiate with respect to $F$.",
    "log",
)
