"""Squared loss from residuals, and how a correction changes it."""

from collections.abc import Callable

from quizgen.boosting.approximate import sqrt
from quizgen.boosting.exact import ONE, ZERO, Numbers, Q, mean, rows, total, writing, written, written_total
from quizgen.boosting.losses import Squared

from . import flaws
from .convention import Convention
from .gradients import wrong_scale
from .losses.wording import sum_factor
from .model import Formula, Step, step
from .writer import Writer


def _squares(r: Numbers) -> Q:
    return written_total(r * r)


def _scaled(c: Convention, summed: Q, n: Q | int) -> Q:
    return written(c.reduced(summed, n)) / 2 if c.scale == "half" else c.reduced(summed, n)


def wrong_reduction(c: Convention, n: Q | int) -> str:
    if c.reduce == "mean":
        return f"<value> is the sum; this sheet asks for the mean, so divide by {n}."
    return f"<value> is the mean; this sheet asks for the sum, so multiply by {n}."


def _both_misread(c: Convention, n: Q | int) -> str:
    if c.scale == "half":
        scale = r"It also comes from $(y - F)^2$; this sheet's loss has a $\tfrac{1}{2}$, so divide by 2."
    else:
        scale = r"It also comes from $\tfrac{1}{2}(y - F)^2$; this sheet's loss has no half, so multiply by 2."
    return f"{wrong_reduction(c, n)} {scale}"


def misread_conventions(target: Step, size: Formula, losses: str = "") -> None:
    target.misread("wrong-reduction", "reduce", lambda c, *given: wrong_reduction(c, size(*given)))
    target.misread("wrong-scale", "scale", wrong_scale, losses)
    target.mistake(
        "wrong-reduction wrong-scale",
        lambda c, *given: target(c.other("reduce").other("scale"), *given),
        lambda c, *given: _both_misread(c, size(*given)),
        losses,
    )


@step("Loss", "scale reduce", kind="loss")
def squared_loss(c: Convention, r: Numbers) -> Q:
    """The squared loss of residuals r, under the convention's scale and reduction."""
    if writing():  # some students halve each row's square, and others halve the total
        return _scaled(c, written_total(Squared(c.factor).value(r, ZERO)) / c.factor, len(rows(r)))
    return _scaled(c, _squares(r), len(rows(r)))


@squared_loss.working
def _(w: Writer, r: Numbers) -> None:
    w.over_rows(sum_factor(w.c) + "[[<r>^2]]", len(rows(r)))


squared_loss.flaw = flaws.negative_loss
squared_loss.multiple = lambda c, r: c.reduced(c.factor, len(rows(r)))
misread_conventions(squared_loss, lambda r: len(rows(r)))


@step("Sum of squared errors", "sse", kind="loss")
def sse(c: Convention, r: Numbers) -> Q:
    """The plain sum of squared residuals, whatever the convention's scale and reduction."""
    return _squares(r)


sse.shown_as("[[<r>^2]]")
sse.flaw = flaws.negative_sse
sse.multiple = lambda c, r: ONE
sse.mistake("wrong-reduction", lambda c, r: _squares(r) / len(rows(r)), "<value> is the mean; the SSE is the sum.")
sse.mistake("wrong-scale", lambda c, r: _squares(r) / 2, "<value> has a half in it; the SSE has none.")


def misplace_squares(target: Step, scale: Formula, residual: Formula = lambda r: r, losses: str = "") -> None:
    """For a step that is `scale`, of the convention and the residuals, times their sum of squares."""

    def register(name: str, summed: Callable[[Numbers], Q | None], reason: str) -> None:
        def value(c: Convention, *arguments: Numbers) -> Q | None:
            found = summed(r := residual(*arguments))
            return None if found is None else scale(c, r) * found

        target.mistake(name, value, reason, losses)

    register("not-squared", lambda r: total(abs(r)), "<value> adds the residuals' sizes; square each one first.")
    # Residuals often add up to 0, which is too easily guessed to be given a name.
    register(
        "square-of-sum",
        lambda r: total(r) ** 2 or None,
        "<value> squares the sum of the residuals; square each one, then add.",
    )
    register(
        "not-squared",
        lambda r: (total(r) or None) if flaws.negative(r) else None,
        "<value> adds the residuals as they are; square each one first.",
    )
    register(
        "square-of-sum",
        lambda r: (written(mean(r)) ** 2 * len(rows(r)) or None) if len(set(rows(r))) > 1 else None,
        "<value> squares the mean residual; square each row's own.",
    )
    register(
        "negative-square",
        lambda r: written_total(r * abs(r)) if flaws.negative(r) else None,
        "<value> keeps the minus sign when squaring; a square is never negative.",
    )


def undercount(target: Step, size: Formula) -> None:
    """For a step that may be a mean over `size` rows."""

    def value(c: Convention, *arguments: Numbers) -> Q | None:
        n = size(*arguments)
        return target(c, *arguments) * n / (n - 1) if c.reduce == "mean" and n > 2 else None

    target.mistake(
        "n-minus-one", value, "<value> divides by $n - 1$, as a sample variance does; a mean divides by $n$."
    )


def _halved_again(c: Convention, r: Numbers) -> Q | None:
    # Half of a sum over two or four rows is more likely their mean.
    like_a_mean = c.reduce == "sum" and len(rows(r)) in (2, 4)
    return squared_loss(c, r) / 2 if c.scale == "half" and not like_a_mean else None


misplace_squares(squared_loss, squared_loss.multiple)
misplace_squares(sse, sse.multiple)
undercount(squared_loss, lambda r: len(rows(r)))
squared_loss.mistake(
    "extra-half",
    _halved_again,
    r"<value> has the $\tfrac{1}{2}$ twice, or inside the square; apply it once, after squaring.",
)
sse.mistake(
    "wrong-reduction wrong-scale",
    lambda c, r: _squares(r) / (2 * len(rows(r))),
    "<value> is half the mean; the SSE is the sum, with no half.",
)
for _target in (squared_loss, sse):
    _target.mistake(
        "root-taken",
        _target.unless_right(lambda c, r, right=_target: sqrt(right(c, r))),
        "<value> takes a square root at the end; this sheet asks for none.",
    )
squared_loss.mistake(
    "root-taken",
    lambda c, r: sqrt(written(_squares(r) / len(rows(r)))),
    "<value> is the root mean squared error, which is not this sheet's loss.",
)


@step("Loss", "scale reduce", kind="loss")
def loss_from_sse(c: Convention, S: Q, n: Q) -> Q:
    """The squared loss of n rows whose squared residuals add up to S."""
    return _scaled(c, S, n)


loss_from_sse.shown_as(lambda c: sum_factor(c) + "<S>")
loss_from_sse.flaw = flaws.negative_loss
loss_from_sse.multiple = lambda c, S, n: c.reduced(c.factor, n)
misread_conventions(loss_from_sse, lambda S, n: n)
undercount(loss_from_sse, lambda S, n: n)
loss_from_sse.mistake(
    "squared-twice",
    lambda c, S, n: _scaled(c, S * S, n),
    "<value> squares the total again; it is already a sum of squares.",
)


@step("Change in each row's loss", "scale residual", kind="loss")
def loss_change(c: Convention, r: Numbers, correction: Numbers) -> Numbers:
    """How a correction changes each row's squared loss: -rc + c²/2 under the half scale."""
    return Squared(c.factor).change(r, correction)


loss_change.shown_as(
    lambda c: (
        r"-<r> \cdot <correction> + \frac{<correction>^2}{2}"
        if c.scale == "half"
        else r"-2 \cdot <r> \cdot <correction> + <correction>^2"
    )
)
loss_change.flaw = lambda c, value, r, k: flaws.hint(
    flaws.opposed(value, abs(r - k) - abs(r)),
    "A row's loss falls where its residual shrinks, and rises where it grows.",
)
loss_change.misread("wrong-scale", "scale", wrong_scale)
loss_change.mistake(
    "reversed-sign",
    lambda c, r, k: -loss_change(c, r, k),
    "<value> is the old loss less the new; a change is new less old.",
)
loss_change.mistake(
    "linear-only", lambda c, r, k: r * k * (-2 * c.factor), "<value> has only the linear term; add the term in $c^2$."
)
loss_change.mistake(
    "wrong-direction",
    lambda c, r, k: loss_change(c, r, -k),
    "<value> takes the new residual to be $r + c$; a correction $c$ leaves $r - c$.",
)
loss_change.mistake(
    "new-loss-for-change",
    lambda c, r, k: Squared(c.factor).value(r, k),
    "<value> is the loss after the correction; subtract the loss before it.",
)
loss_change.mistake(
    "square-only", lambda c, r, k: k * k * c.factor + r * 0, "<value> has only the term in $c^2$; add the term in $rc$."
)
loss_change.mistake(
    "negative-square",
    lambda c, r, k: -(r * 2 + k) * k * c.factor,
    "<value> subtracts the term in $c^2$; it is added, whatever the sign of $c$.",
)
loss_change.mistake(
    "misexpanded-square",
    lambda c, r, k: (k - r) * k,
    "<value> is $-rc + c^2$; in $(r - c)^2$ the term in $rc$ has twice the coefficient of $c^2$.",
)
