"""The convention: one object behind both the sentences on a sheet and the grader's arithmetic."""

from functools import lru_cache
from typing import Any, NamedTuple, cast

from quizgen.algebra.losses import Rederived
from quizgen.algebra.terms import Term
from quizgen.boosting.cuts import Growth
from quizgen.boosting.exact import HALF, ONE, ZERO, OutOfDomain, Q
from quizgen.boosting.losses import Loss
from quizgen.errors import excerpt, suggest

from .losses import WORDINGS
from .losses.formula import FORMULA, FormulaWording, definition, looks_like_formula
from .losses.wording import Wording

# The first choice of each is the default.
CHOICES = {
    "loss": tuple(WORDINGS),
    "scale": ("half", "full"),
    "reduce": ("mean", "sum"),
    "quantiles": ("midpoint", "lower", "interpolate"),
    "at_zero": ("zero", "positive", "negative"),
    "boundary": ("right", "left"),
    "gain": ("full", "half"),
    "prune": ("after", "during"),
    "equal_gain": ("keep", "drop"),
    "alpha": ("half", "full"),
    "criterion": ("error", "gini"),
    "class_hessian": ("plain", "scaled", "doubled"),
    "leaves": ("usual", "exact", "newton"),
}


class Convention(NamedTuple):
    """Every choice on which textbooks and libraries differ, and which changes an answer."""

    loss: str = "squared"
    scale: str = "half"
    reduce: str = "mean"
    quantiles: str = "midpoint"
    at_zero: str = "zero"
    boundary: str = "right"
    gain: str = "full"
    prune: str = "after"
    equal_gain: str = "keep"
    alpha: str = "half"
    criterion: str = "error"
    delta: Q = ONE
    q: Q = HALF
    class_hessian: str = "plain"
    power: Q = ONE + HALF
    leaves: str = "usual"
    # The rest are no settings, and hold only while a step is worked.
    constants: tuple[tuple[str, Any], ...] = ()  # the drawn values that a loss's formula uses
    own_slope: Term | None = None  # a student's formula for the negative gradient, to be used in place of the true one
    own_curvature: Term | None = None  # and likewise for the Hessian

    @property
    def loss_kind(self) -> str:
        return kind_of(self.loss)

    @property
    def factor(self) -> Q:
        """What multiplies a squared error."""
        return HALF if self.scale == "half" else ONE

    @property
    def alpha_factor(self) -> Q:
        return HALF if self.alpha == "half" else ONE

    @property
    def equal_goes_left(self) -> bool:
        return self.boundary == "left"

    @property
    def wording(self) -> Wording:
        return _wording(self)

    @property
    def row_loss(self) -> Loss:
        return _wording(self).loss

    def reduced(self, summed: Any, n: Q | int) -> Any:
        return summed / n if self.reduce == "mean" else summed

    def growth(self, penalty: Q, gamma: Q = ZERO, depth: int = 1, min_weight: Q = ZERO) -> Growth:
        factor = HALF if self.gain == "half" else ONE
        return Growth(depth, penalty, gamma, min_weight, factor, self.prune == "after", self.equal_gain == "keep")

    def other(self, setting: str) -> "Convention":
        """This convention with the opposite choice for one setting: what a student who misreads it would use."""
        return _other(self, setting)


SETTINGS = Convention._fields[: Convention._fields.index("constants")]


def kind_of(loss: str) -> str:
    """A loss's name, or what stands for any that is given as a formula."""
    return loss if loss in WORDINGS else FORMULA


def drawn_constants(loss: str) -> tuple[str, ...]:
    return definition(loss).drawn if "\n" in loss else ()


@lru_cache(maxsize=1024)
def _other(convention: Convention, setting: str) -> Convention:
    first, second = CHOICES[setting][:2]
    return changed(convention, ((setting, second if getattr(convention, setting) == first else first),))


@lru_cache(maxsize=1024)
def _wording(c: Convention) -> Wording:
    if c.loss not in WORDINGS and not looks_like_formula(c.loss):
        raise LookupError(f"the loss '{c.loss}' has no class in quizgen.steps.losses.WORDINGS")
    wording = WORDINGS[c.loss](c) if c.loss in WORDINGS else FormulaWording(c)
    if c.own_slope is not None or c.own_curvature is not None:
        wording.loss = cast(Loss, Rederived(wording.loss, wording.takes_newton_step, c.own_slope, c.own_curvature))
    return wording


@lru_cache(maxsize=4096)
def changed(convention: Convention, settings: tuple[tuple[str, Any], ...]) -> Convention:
    """The convention with some settings replaced. Raises OutOfDomain for a setting or a value that does not exist."""
    for name, value in settings:
        if name not in SETTINGS:
            raise OutOfDomain(f"'{name}' is not a setting of the convention. {suggest(name, SETTINGS)}")
        if name == "loss" and looks_like_formula(value):
            definition(value)
        elif name in CHOICES:
            if value not in CHOICES[name]:
                raise OutOfDomain(f"'{name}' cannot be '{excerpt(str(value))}'. {suggest(str(value), CHOICES[name])}")
        elif name == "power" and not (isinstance(value, Q) and 1 < value < 2):
            raise OutOfDomain("'power' must be a number between 1 and 2")
        elif not isinstance(value, Q) or value <= 0 or (name == "q" and value >= 1):
            raise OutOfDomain(f"'{name}' must be a number {'between 0 and 1' if name == 'q' else 'above 0'}")
    return convention._replace(**dict(settings))
