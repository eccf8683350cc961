"""Squared loss, which starts from the mean and puts means in its leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from quizgen.boosting.exact import Numbers, Q, Vector
from quizgen.boosting.losses import Squared

from .wording import AVERAGE, Wording, gap_pattern, sum_factor

if TYPE_CHECKING:
    from ..writer import Writer


class SquaredWording(Wording):
    def build(self) -> Squared:
        return Squared(self.c.factor)

    def slope_factor(self) -> Q:
        return 2 * self.c.factor

    def loss_sentence(self) -> str:
        half = r"\tfrac{1}{2}" if self.c.scale == "half" else ""
        return rf"The loss of one row is $\ell = {half}(y - F)^2$."

    def leaf_sentence(self) -> str:
        return "A leaf's value is the constant that, added to its rows' predictions, minimises their loss."

    def slope_pattern(self, downhill: bool) -> str:
        gap = gap_pattern("<F>", downhill)
        return gap if self.c.scale == "half" else f"2({gap})"

    def show_hessian(self, w: Writer, F: Numbers, name: str) -> None:
        w.say(f"The gradient is a straight line in the prediction, with the slope {w.cell(2 * self.c.factor)}.")
        w.state(name)

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        w.derive((r"\frac{1}{2}" if self.c.scale == "half" else "") + "(<y> - <F>)^2", name, result)

    def show_total_loss(self, w: Writer, y: Vector, F: Numbers) -> None:
        w.over_rows(sum_factor(self.c) + "[[(<y> - <F>)^2]]", len(y))

    def show_start(self, w: Writer, y: Vector) -> None:
        w.say("The best constant is the mean.")
        w.over_rows(AVERAGE, len(y))

    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        w.over_rows(r"\frac{[[(<y> - <F>)]]}{<n>}", len(y), name, result, y=y, F=F)
