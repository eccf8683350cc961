"""How the derivatives of Gamma and Tweedie loss go wrong."""

from quizgen.boosting.approximate import exp
from quizgen.boosting.exact import Numbers, Q, written

from .convention import Convention
from .gradients import derivative, hessian, negative_gradient
from .model import Formula

_BOTH = "gamma tweedie"


def _power(c: Convention) -> Q:
    return Q(2) if c.loss == "gamma" else c.power


def _slope_mistake(name: str, slope: Formula, reason: str) -> None:
    """`slope` is the wrong negative gradient."""
    negative_gradient.mistake(name, negative_gradient.unless_right(slope), reason, _BOTH)
    derivative.mistake(name, derivative.unless_right(lambda *given: -slope(*given)), reason, _BOTH)


def _hessian_mistake(name: str, value: Formula, reason: str, losses: str = _BOTH) -> None:
    hessian.mistake(name, hessian.unless_right(value), reason, losses)


def _mean(y: Numbers, F: Numbers) -> Numbers:
    return written(exp(F)) + y * 0


_slope_mistake(
    "raw-residual",
    lambda c, y, F: y - _mean(y, F),
    r"<value> is the plain gap between $y$ and $\mu$, as under Poisson loss; this loss divides it by a power of $\mu$.",
)
_slope_mistake(
    "wrong-variable",
    lambda c, y, F: negative_gradient(c, y, F) / _mean(y, F),
    r"<value> differentiates with respect to $\mu$; differentiate with respect to $F$.",
)
_hessian_mistake("wrong-loss", lambda c, y, F: _mean(y, F), r"<value> is $\mu$, which is the Hessian of Poisson loss.")
_hessian_mistake(
    "expected-hessian",
    lambda c, y, F: exp(F * (2 - _power(c))) + y * 0,
    r"<value> puts $\mu$ in place of $y$, as a generalised linear model does; use the row's own response.",
)
_hessian_mistake(
    "dropped-chain-factor",
    lambda c, y, F: y * written(exp(F * (1 - c.power))) + written(exp(F * (2 - c.power))),
    r"<value> leaves out the factors $\rho - 1$ and $2 - \rho$ that come down from the exponents.",
    "tweedie",
)
