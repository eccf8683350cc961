"""Mistakes under a loss that is given as a formula. Most break one rule of differentiation throughout."""

import re
from collections.abc import Callable

from quizgen.algebra import derivatives as rules
from quizgen.algebra.derivatives import derivative as differentiate
from quizgen.algebra.losses import FormulaLoss, at_rows, newton_step
from quizgen.algebra.terms import Term
from quizgen.boosting.exact import ONE, Numbers, Q, Vector, mean, quantile

from .convention import Convention
from .gradients import derivative, hessian, negative_gradient
from .leaf_mistakes import leaf_mistake
from .losses.formula import FORMULA, FormulaWording
from .model import Step
from .start import start

_BROKEN_RULES = {
    rules.NO_CHAIN_RULE: "<value> leaves out the derivative of the inner expression; the chain rule multiplies by it.",
    rules.POWER_KEPT: "<value> keeps a power as it was; differentiating lowers it by one.",
    rules.NO_POWER_FACTOR: "<value> lowers a power without multiplying by it.",
    rules.NO_PRODUCT_RULE: "<value> differentiates each factor by itself; use the product or the quotient rule.",
    rules.BASE_IGNORED: r"<value> treats the base as $e$; any other base $b$ brings in a factor of $\ln b$.",
}


def _loss(c: Convention) -> FormulaLoss:
    assert isinstance(c.wording, FormulaWording)
    return c.wording.own


def _register(target: Step, sign: int, name: str, reason: str, of: str, by: str = "F", slip: str = "") -> None:
    """`of` names the formula of the loss that is differentiated."""

    def value(c: Convention, y: Numbers, F: Numbers) -> Numbers | None:
        term: Term = getattr(loss := _loss(c), of)
        wrong = differentiate(term, by, slip) if by else term
        return None if wrong == differentiate(term, "F") else at_rows(wrong, y, F, loss.constants) * sign

    target.mistake(name, value, reason, FORMULA)


for _step, _sign, _of in ((negative_gradient, -1, "term"), (derivative, 1, "term"), (hessian, 1, "slope")):
    for _slip, _reason in _BROKEN_RULES.items():
        _register(_step, _sign, _slip, _reason, _of, slip=_slip)
for _step, _sign in ((negative_gradient, -1), (derivative, 1)):
    _register(
        _step, _sign, "differentiated-by-y", "<value> differentiates with respect to $y$, not $F$.", "term", by="y"
    )
    _register(_step, 1, "loss-for-gradient", "<value> is the loss itself; differentiate it.", "term", by="")
    _step.mistake(
        "raw-residual",
        _step.unless_right(lambda c, y, F, sign=_sign: (F - y) * sign),
        "<value> belongs to squared loss; differentiate this sheet's loss.",
        FORMULA,
    )
_register(hessian, 1, "gradient-for-hessian", "<value> is the first derivative; differentiate again.", "slope", by="")

start.mistake(
    "mean-for-minimum",
    start.unless_right(lambda c, y: mean(y)),
    "<value> is the mean, which suits squared loss; find where this loss's slopes add up to zero.",
    FORMULA,
)
start.mistake(
    "median-for-minimum",
    start.unless_right(lambda c, y: quantile(y)),
    "<value> is the median, which suits absolute loss; find where this loss's slopes add up to zero.",
    FORMULA,
)


def _other_rule(c: Convention, y: Vector, F: Vector) -> Q:
    return _loss(c).best_step(y, F) if _loss(c).newton else newton_step(_loss(c), y, F)


for _name, _leaf, _reason in (
    (
        "gradient-leaf",
        lambda c, y, F: mean(c.row_loss.negative_gradient(y, F)),
        "<value> is the mean negative gradient; that chooses the split, but the leaf follows the stated rule.",
    ),
    ("mean-for-minimum", lambda c, y, F: mean(y - F), "<value> is the mean residual, which suits squared loss only."),
    (
        "wrong-leaf-rule",
        _other_rule,
        "<value> mixes up the exact minimiser and one Newton step; use the one that this sheet states.",
    ),
):
    leaf_mistake(_name, FORMULA, _leaf, _reason, often_right=True)


def _with_natural_logs(c: Convention) -> Convention:
    return c._replace(loss=re.sub(r"log(?:_?\{?\d+\}?|[₀-₉]+)(?= *[(\\])", "ln", c.loss))


def _without_constants(c: Convention) -> Convention:
    return c._replace(delta=ONE, constants=tuple((name, ONE) for name, _ in c.constants))


def _misread(target: Step, name: str, misread: Callable[[Convention], Convention], reason: str) -> None:
    def value(c: Convention, *arguments: Numbers) -> Numbers | None:
        return None if (other := misread(c)) == c else target(other, *arguments)

    target.mistake(name, target.unless_right(value), reason, FORMULA)


for _step in (start, negative_gradient, derivative, hessian):
    _misread(
        _step, "natural-log", _with_natural_logs, r"<value> takes the loss's logs to be $\ln$; use their own base."
    )
    _misread(_step, "dropped-constant", _without_constants, "<value> leaves out a constant that the loss holds.")
