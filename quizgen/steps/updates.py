"""Adding trees to an ensemble."""

from collections.abc import Callable

from quizgen.boosting import loop
from quizgen.boosting.exact import HALF, ONE, Numbers, Q, Vector, last, sign, spread, total, vector, written

from . import flaws
from .convention import Convention
from .model import EARLIER_UPDATE, Flaw, Step, step
from .notation import given


def _for_each_row(value: Numbers, F: Numbers) -> Numbers:
    """One leaf's value goes in every row's box."""
    return spread(value, len(F)) if isinstance(F, Vector) and not isinstance(value, Vector) else value


def _no_rate(c: Convention, *arguments: Numbers) -> str:
    return rf"<value> uses the tree's whole output; multiply it by $\nu = {given(arguments[-1])}$ first."


def _misuse_rate(target: Step) -> None:
    """For a step whose last argument is the learning rate."""

    def register(name: str, rate: Callable[[Q], Q], reason: str) -> None:
        def value(c: Convention, *arguments: Numbers) -> Numbers | None:
            *others, nu = arguments
            used = rate(nu)
            return None if used in (nu, ONE) else target(c, *others, used)

        target.mistake(name, value, reason)

    register("rate-twice", lambda nu: nu * nu, r"<value> multiplies by $\nu$ twice; shrink the tree's output once.")
    register("divided-by-rate", lambda nu: 1 / nu, r"<value> divides the tree's output by $\nu$; multiply it.")
    register(
        "remainder-for-rate",
        lambda nu: 1 - nu,
        r"<value> multiplies the tree's output by $1 - \nu$; multiply it by $\nu$.",
    )
    register("default-rate", lambda nu: Q(1, 10), "<value> uses a learning rate of $0.1$; this problem gives another.")


@step("Correction", "update", kind="update")
def correction(c: Convention, h: Numbers, nu: Q) -> Numbers:
    """What a tree with outputs h adds to the predictions at learning rate nu."""
    return h * nu


correction.shown_as(r"<nu> \cdot <h>")
correction.flaw = lambda c, value, h, nu: flaws.hint(
    nu > 0 and flaws.opposed(value, h), "A correction has the same sign as the tree's output."
)
correction.mistake("no-rate", lambda c, h, nu: h, _no_rate)
correction.mistake(
    "wrong-direction",
    lambda c, h, nu: -h * nu,
    "<value> has the signs reversed; the correction has the sign of the tree's output.",
)
_misuse_rate(correction)


@step("Update", "update")
def update(c: Convention, F: Numbers, h: Numbers, nu: Q) -> Numbers:
    """The predictions F + nu h after one more tree. F may be a constant."""
    return loop.update(F, h, nu)


update.shown_as(r"<F> + <nu> \cdot <h>")


@update.check
def _(c: Convention, value: Numbers, F: Numbers, h: Numbers, nu: Q) -> Flaw | None:
    backwards = nu > 0 and flaws.negative((value - F) * sign(h) + flaws.slack(value))
    return flaws.hint(
        backwards, "A prediction rises where the tree's output is positive, and falls where it is negative."
    )


update.mistake("no-rate", lambda c, F, h, nu: F + h, _no_rate)
update.mistake("wrong-direction", lambda c, F, h, nu: F - h * nu, "<value> subtracts the correction; it is added.")
update.mistake(
    "output-as-prediction",
    lambda c, F, h, nu: _for_each_row(h, F),
    r"<value> is the tree's output alone; add $\nu$ times it to the prediction.",
)
update.mistake(
    "output-as-prediction",
    lambda c, F, h, nu: _for_each_row(h * nu, F),
    "<value> is the correction alone; add it to the prediction.",
)
update.mistake(
    "shrunk-start",
    lambda c, F, h, nu: (F + h) * nu,
    r"<value> multiplies the whole sum by $\nu$; only the tree's output is shrunk.",
)
update.mistake(
    "shrunk-start",
    lambda c, F, h, nu: F * nu + h if nu != 1 else None,
    r"<value> multiplies the earlier prediction by $\nu$; it is the tree's output that is shrunk.",
)
update.mistake(
    "blended-update",
    update.unless_right(lambda c, F, h, nu: F * (1 - nu) + h * nu if nu != HALF else None),
    r"<value> multiplies the earlier prediction by $1 - \nu$; it is kept whole.",
)
_misuse_rate(update)
update.mistake(
    "last-tree-only",
    lambda c, F, output, rate, *, F_old, h, nu: loop.update(F_old + F * 0, output, rate),
    "<value> adds this tree to the prediction from before the last one; every tree stays in the model.",
    borrows=EARLIER_UPDATE,
)
update.mistake(
    "averaged-trees",
    lambda c, F, output, rate, *, F_old, h, nu: F_old + (h * nu + output * rate) / 2,
    "<value> averages the two trees, as a forest would; boosting adds them.",
    borrows=EARLIER_UPDATE,
)


@step("Prediction", "ensemble", kind="update")
def ensemble_prediction(c: Convention, F0: Q, outputs: Vector, nu: Q) -> Q:
    """The prediction at one point, from the starting value and each tree's output there."""
    return F0 + total(written(outputs * nu))


ensemble_prediction.shown_as(r"<F0> + <nu> \cdot [[m: <outputs>]]")
ensemble_prediction.mistake("no-rate", lambda c, F0, h, nu: F0 + total(h), _no_rate)
ensemble_prediction.mistake(
    "no-start", lambda c, F0, h, nu: total(h) * nu, "<value> is the trees' part alone; add the start."
)
ensemble_prediction.mistake(
    "shrunk-start",
    lambda c, F0, h, nu: (F0 + total(h)) * nu,
    "<value> shrinks the starting value too; only trees are shrunk.",
)
ensemble_prediction.mistake(
    "last-tree-only",
    lambda c, F0, h, nu: F0 + last(h) * nu,
    "<value> adds only the last tree; every tree stays in the model.",
)
ensemble_prediction.mistake(
    "wrong-reduction",
    lambda c, F0, h, nu: F0 + total(h) * nu / len(h),
    "<value> averages the trees; boosting adds them.",
)
ensemble_prediction.mistake(
    "wrong-direction",
    lambda c, F0, h, nu: ensemble_prediction(c, F0, -h, nu),
    "<value> subtracts the trees; their outputs are added.",
)
_misuse_rate(ensemble_prediction)


def _uneven_rates(name: str, rate: Callable[[Q, int, int], Q], reason: str) -> None:
    """`rate` takes nu, a tree's number from 1, and the number of trees."""

    def value(c: Convention, F0: Q, h: Vector, nu: Q) -> Q | None:
        rates = vector(rate(nu, number, len(h)) for number in range(1, len(h) + 1))
        return F0 + total(written(h * rates)) if len(h) > 1 else None

    ensemble_prediction.mistake(name, ensemble_prediction.unless_right(value), reason)


_uneven_rates(
    "rate-on-one-tree",
    lambda nu, number, count: nu if number == 1 else ONE,
    r"<value> shrinks only the first tree; multiply every tree by $\nu$.",
)
_uneven_rates(
    "rate-on-one-tree",
    lambda nu, number, count: nu if number == count else ONE,
    r"<value> shrinks only the last tree; multiply every tree by $\nu$.",
)
_uneven_rates(
    "compounded-rate",
    lambda nu, number, count: nu**number,
    r"<value> shrinks each tree more than the one before; every tree is multiplied by the same $\nu$.",
)
