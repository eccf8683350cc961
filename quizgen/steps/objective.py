"""The loss of each row and of a data set, under any of the losses."""

from quizgen.boosting.approximate import log, sigmoid
from quizgen.boosting.exact import ONE, Numbers, Q, Vector, total, written, written_total
from quizgen.boosting.losses import binary, likelihood

from . import flaws
from .convention import Convention
from .gradients import misuse_update, unsigned, wrong_scale
from .loss_mistakes import WRONG_LOG_LOSSES, WRONG_ROW_LOSSES
from .losses.linked import show_log_losses
from .losses.wording import sum_factor
from .model import Flaw, Formula, Step, step
from .slope_mistakes import SWAPPED_TAILS
from .squares import misplace_squares, misread_conventions, undercount, wrong_reduction
from .writer import Writer

_ALL_ONES = r"<value> uses $-\ln p$ for every row; where $y = 0$, use $1 - p$."


@step("Loss of each row", "loss link", kind="loss")
def row_loss(c: Convention, y: Numbers, F: Numbers) -> Numbers:
    """Each row's loss, under any of the losses."""
    return c.row_loss.value(y, F)


@row_loss.working
def _(w: Writer, y: Numbers, F: Numbers) -> None:
    w.c.wording.show_row_losses(w, y, F, w.name, None)


@step("Loss", "loss link reduce", kind="loss")
def total_loss(c: Convention, y: Vector, F: Numbers) -> Q:
    """The sum or mean of the rows' losses, under any of the losses."""
    return c.reduced(written_total(row_loss(c, y, F)), len(y))


@total_loss.working
def _(w: Writer, y: Vector, F: Numbers) -> None:
    w.c.wording.show_total_loss(w, y, F)


def _misuse_losses(target: Step) -> None:
    target.mistake(
        "wrong-loss",
        lambda c, y, F: target(c._replace(loss="squared", scale="half"), y, F),
        r"<value> uses $\tfrac{1}{2}(y - F)^2$ for every row, which is not this sheet's loss.",
        "absolute huber",
    )
    target.mistake(
        "wrong-tail",
        lambda c, y, F: target(c._replace(q=1 - c.q), y, F),
        SWAPPED_TAILS,
        "quantile",
    )
    target.mistake(
        "wrong-log-base", lambda c, y, F: target(c, y, F) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$.", "log"
    )


row_loss.flaw = total_loss.flaw = lambda c, value, y, F: (
    None if c.wording.can_be_negative else flaws.negative_loss(c, value)
)
row_loss.misread("wrong-scale", "scale", wrong_scale, "squared")
misread_conventions(total_loss, lambda y, F: len(y), "squared")
_misuse_losses(row_loss)
_misuse_losses(total_loss)
misuse_update(total_loss)
misplace_squares(total_loss, lambda c, r: c.reduced(c.factor, len(r)), lambda y, F: y - F, "squared")
undercount(total_loss, lambda y, F: len(y))
row_loss.mistake(
    "not-squared",
    row_loss.unless_right(lambda c, y, F: abs(y - F) * c.factor),
    "<value> uses the residual's size; square it.",
    "squared",
)


def _row_mistake(name: str, losses: str, loss: Formula, reason: str) -> None:
    def summed(c: Convention, y: Vector, F: Numbers) -> Q:
        return c.reduced(written_total(loss(c, y, F)), len(y))

    row_loss.mistake(name, row_loss.unless_right(loss), reason, losses)
    total_loss.mistake(name, total_loss.unless_right(summed), reason, losses)


_row_mistake("wrong-class", "log", lambda c, y, F: -log(written(sigmoid(F))) + y * 0, _ALL_ONES)
for _name, _loss, _reason in WRONG_LOG_LOSSES:
    _row_mistake(_name, "log", lambda c, y, F, loss=_loss: loss(y, written(sigmoid(F))), _reason)
for _wrong in WRONG_ROW_LOSSES:
    _row_mistake(*_wrong)


@step("Loss of each row", "log-loss", kind="loss")
def log_loss(c: Convention, y: Numbers, p: Numbers) -> Numbers:
    """Each row's log loss, from probabilities already worked out."""
    return -log(likelihood(y, p))


log_loss.domain = lambda c, y, p: binary(y)
log_loss.flaw = flaws.negative_loss
log_loss.working(show_log_losses)
log_loss.mistake(
    "wrong-log-base", lambda c, y, p: log_loss(c, y, p) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$."
)
log_loss.mistake("wrong-class", lambda c, y, p: -log(p), _ALL_ONES)
for _name, _loss, _reason in WRONG_LOG_LOSSES:
    log_loss.mistake(_name, log_loss.unless_right(lambda c, y, p, loss=_loss: loss(y, p)), _reason)


@step("Over all rows", "reduce", kind="loss")
def objective(c: Convention, values: Vector) -> Q:
    """The sum or the mean of per-row losses or changes in loss, as the convention says."""
    return c.reduced(total(values), len(values))


@objective.working
def _(w: Writer, values: Vector) -> None:
    w.over_rows(sum_factor(w.c, halved=False) + "[[<values>]]", len(values))


@objective.check
def _(c: Convention, value: Q, values: Vector) -> Flaw | None:
    if value < 0 and not flaws.negative(values):
        return Flaw("No row's value is negative, so neither their sum nor their mean can be.", impossible=True)
    stray = c.reduce == "mean" and flaws.beyond(value, values)
    return flaws.hint(stray, "A mean lies between the smallest and largest of the rows' values.")


objective.multiple = lambda c, values: c.reduced(ONE, len(values))
objective.misread("wrong-reduction", "reduce", lambda c, values: wrong_reduction(c, len(values)))
undercount(objective, len)
objective.mistake(
    "dropped-sign",
    lambda c, values: None if unsigned(values) is None else objective(c, abs(values)),
    "<value> adds the sizes; keep each row's sign, so that rises and falls offset each other.",
)
objective.mistake(
    "extra-half",
    lambda c, values: objective(c, values) / 2 if len(values) != 2 else None,
    "<value> halves the result; each row's value already has any half that belongs to it.",
)
