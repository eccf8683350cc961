"""The convention by name, without the formulas that an exam may mean to test. It must still settle every answer."""

from collections.abc import Callable

from .convention import Convention
from .losses.formula import FORMULA
from .notation import exact

# What a derivation starts from, and so keeps its formula when a part asks for one.
PREMISES = {"loss", "scale", "log-loss", "poisson-loss", "exposure-loss", "exposure-poisson-loss", "softmax-loss"}
PREMISES |= {"link", "log-odds", "log-link", "exposure-link", "softmax"}
PREMISES |= {"corner", "order", "reduce", "boundary", "row-weights", "weighted-order"}
_NEWTON = "A leaf's value is one Newton step."
_HESSIANS = {
    "plain": "the plain second derivative",
    "scaled": "scaled for the number of classes, as in LightGBM",
    "doubled": "doubled, as in XGBoost",
}


def _loss(c: Convention) -> str | None:
    """A loss that has no name keeps its formula."""
    name = {
        "squared": f"the squared error, **{'with' if c.scale == 'half' else 'without'} a half**",
        "absolute": "the absolute error",
        "huber": rf"Huber loss with $\delta = {exact(c.delta)}$, which for a small residual is half its square",
        "quantile": f"quantile loss for $q = {exact(c.q)}$",
        "log": "log loss, with natural logs and labels of 0 and 1",
        "poisson": "the Poisson negative log-likelihood, without the terms that do not depend on $F$",
        "gamma": "the Gamma negative log-likelihood at shape 1, without the terms that do not depend on $F$",
        "tweedie": f"the Tweedie negative log-likelihood at the power {exact(c.power, False)} and dispersion 1, "
        "without the terms that do not depend on $F$",
    }.get(c.loss)
    return name and f"The loss of one row is {name}."


def _link(c: Convention) -> str:
    if not c.wording.has_link:
        return ""
    return f"The score $F$ is the {'log-odds' if c.loss == 'log' else 'natural log of the mean'}."


def _leaf(c: Convention) -> str | None:
    if c.wording.takes_newton_step:
        return _NEWTON
    if c.loss == "huber":
        return "A leaf's value is Friedman's one step from the median of its residuals."
    return None if c.loss_kind == FORMULA else "A leaf's value is the best constant to add to its rows' predictions."


_NAMED: dict[str, str | Callable[[Convention], str | None]] = {
    "loss": _loss,
    "exposure-loss": _loss,
    "exposure-poisson-loss": lambda c: _loss(c._replace(loss="poisson")),
    "link": _link,
    "leaf": _leaf,
    "residual": "A residual is positive where the prediction is too low.",
    "update": r"The learning rate is $\nu$.",
    "weight": r"Here $g$ and $h$ are the first and second derivatives of a row's loss with respect to its score. Leaf "
    r"weights are XGBoost's, with the penalty $\lambda$.",
    "sums-weight": r"Leaf weights are XGBoost's, with the penalty $\lambda$.",
    "gain": lambda c: f"A split's gain is XGBoost's, **{'with' if c.gain == 'half' else 'without'} the half**.",
    "alpha": lambda c: f"A vote weight is AdaBoost's, **{'with' if c.alpha == 'half' else 'without'} the half**.",
    "reweight": lambda c: f"Reweighting changes {'every weight' if c.alpha == 'half' else 'only the wrong rows'}.",
    "ada-weights": "New weights are AdaBoost's, normalised to sum to 1.",
    "exposure-link": "The score $F$ is the natural log of the rate for one unit of exposure.",
    "offset": "The loss sees each row's score with the natural log of its exposure added.",
    "softmax": "The classes' probabilities are the softmax of their scores.",
    "softmax-loss": "The loss of one row is the cross-entropy, with natural logs.",
    "class-hessian": lambda c: f"A score's Hessian is {_HESSIANS[c.class_hessian]}.",
    "class-leaf": lambda c: (
        "A round fits one tree for each class, all at the same probabilities. A leaf's value is one Newton step, "
        f"whose Hessian is {_HESSIANS[c.class_hessian]}."
    ),
    "samme-alpha": "A vote weight is SAMME's, without a half.",
    "samme-reweight": "Reweighting changes only the wrong rows.",
    "goss-weights": r"It then draws $b \cdot n$ of the rest, and weights them to stand for all of the rest.",
    "ordered-statistic": "Ordered statistics are CatBoost's, in the table's order, for a prior $p$ of weight $a$.",
    "target-statistic": "A category's target statistic uses all its training rows, and a prior $p$ of weight $a$.",
}
NAMED_TOPICS = sorted(_NAMED)


def named_sentence(topic: str, c: Convention) -> str | None:
    """None where the usual sentence holds no formula, or cannot do without it."""
    words = _NAMED.get(topic)
    return words(c) if callable(words) else words
