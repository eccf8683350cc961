"""What every loss must be able to say for itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from quizgen.boosting.exact import ONE, Numbers, Q, Vector
from quizgen.boosting.losses import Loss

if TYPE_CHECKING:  # both import this package
    from ..convention import Convention
    from ..writer import Writer

AVERAGE = r"\frac{[[<y>]]}{<n>}"
NEWTON_LEAF = (
    "A leaf's value is one Newton step: over its rows, "
    r"the sum of $-\partial \ell / \partial F$ divided by the sum of $\partial^2 \ell / \partial F^2$."
)


def sum_factor(c: Convention, halved: bool = True) -> str:
    """The pattern of the factor in front of a sum over rows."""
    half = halved and c.scale == "half"
    if c.reduce == "mean":
        return r"\frac{1}{2 \cdot <n>} \cdot " if half else r"\frac{1}{<n>} \cdot "
    return r"\frac{1}{2} \cdot " if half else ""


def gap_pattern(fitted: str, downhill: bool) -> str:
    return f"<y> - {fitted}" if downhill else f"{fitted} - <y>"


class Wording(ABC):
    """One loss under one convention: its arithmetic, its link, the sheet's sentences and the working.

    A sentence is Markdown with TeX, or empty where the loss needs no words on that topic.
    """

    has_link = False  # whether a score must be turned into a probability or a count to be compared with y
    can_be_negative = False
    settings: tuple[str, ...] = ()  # the numbers of the convention that its formula holds
    link_formula: ClassVar[dict[str, str]] = {}  # the name of what a score stands for, and its formula in the score
    is_familiar = True  # whether the usual rules of thumb hold, such as that a Hessian is never negative
    takes_newton_step = False  # in a leaf

    def __init__(self, c: Convention) -> None:
        self.c = c
        self.loss = self.build()

    @abstractmethod
    def build(self) -> Loss:
        """The arithmetic, with the convention's settings."""

    def link(self, F: Numbers) -> Numbers:
        """Scores on the scale of the response."""
        return F

    def stated_numbers(self) -> dict[str, Q]:
        """The loss's own constants, by name, as its sentence gives them."""
        return {name: getattr(self.c, name) for name in self.settings}

    def slope_factor(self) -> Q:
        """How many times its usual form the convention makes the slope."""
        return ONE

    def slope_limit(self) -> tuple[Q, str] | None:
        """The size that one row's slope never exceeds, and a sentence that says so without giving it away."""
        return None

    @abstractmethod
    def loss_sentence(self) -> str: ...

    @abstractmethod
    def leaf_sentence(self) -> str: ...

    def start_sentence(self) -> str:
        return "Boosting starts from the constant with the least total loss."

    def link_sentence(self) -> str:
        return ""

    def order_sentence(self) -> str:
        """How medians or quantiles are taken."""
        return ""

    def corner_sentence(self) -> str:
        """Which slope is taken where the loss has none."""
        return ""

    @abstractmethod
    def slope_pattern(self, downhill: bool) -> str:
        """The pattern of the negative gradient, or of the derivative."""

    def introduce_slope(self, w: Writer, F: Numbers) -> dict[str, Numbers]:
        """Say what the slope's pattern needs, and give the slots that it has beyond y and F."""
        return {}

    def show_slope(self, w: Writer, y: Numbers, F: Numbers, name: str, downhill: bool, count: int) -> None:
        """`count` is the number of rows where the slope is that of their mean loss, and otherwise 0."""
        pattern, fitted = self.slope_pattern(downhill), self.introduce_slope(w, F)
        if count:
            w.over_rows(rf"\frac{{{pattern}}}{{<n>}}", count, name, **fitted)
        else:
            w.derive(pattern, name, **fitted)

    def show_hessian(self, w: Writer, F: Numbers, name: str) -> None:
        w.state(name)

    @abstractmethod
    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None: ...

    def show_total_loss(self, w: Writer, y: Vector, F: Numbers) -> None:
        losses = self.loss.value(y, F)
        self.show_row_losses(w, y, F, w.define("ell", losses, r"\ell", "l"), losses)
        w.over_rows(sum_factor(self.c, halved=False) + "[[<ell>]]", len(y))

    @abstractmethod
    def show_start(self, w: Writer, y: Vector) -> None: ...

    @abstractmethod
    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        """The working for one leaf that holds these rows."""
