"""The losses whose start and leaves come from sorting: absolute, Huber and quantile."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from quizgen.boosting.exact import HALF, ONE, ZERO, Numbers, Q, Vector, rows, vector
from quizgen.boosting.losses import Huber, Loss, Quantile, absolute

from ..notation import exact
from .wording import Wording, gap_pattern

if TYPE_CHECKING:
    from ..writer import Writer


def _corner_sentence(loss: Loss) -> str:
    return f"Where $y = F$, take the negative gradient to be ${exact(loss.negative_gradient(ZERO, ZERO))}$."


class OrderedWording(Wording):
    """Speaks of the median, unless a subclass says otherwise."""

    def slope_limit(self) -> tuple[Q, str]:
        return ONE, "Under this loss, a larger residual does not make the slope steeper."

    def start_sentence(self) -> str:
        # The best constant is not unique, or is not the one used, so the rule is named.
        return "Boosting starts from the median."

    def order_sentence(self) -> str:
        if self.c.quantiles == "lower":
            return "The median of an even number of values is the lower of the middle two."
        return "The median of an even number of values is midway between the middle two."

    def position_sentence(self, w: Writer, n: int) -> str:
        """Which of n sorted values is taken."""
        if n % 2:
            return "The median is the middle one."
        if self.c.quantiles == "lower":
            return "The median is the lower middle one."
        return "The median is midway between the middle two."

    def show_sorted(self, w: Writer, values: Vector, what: str, name: str, result: Numbers) -> None:
        ordered, value = sorted(values), self.loss.start(values)
        w.say(f"Sorted, the {what} are {w.cell(vector(ordered))}. {self.position_sentence(w, len(values))}")
        if value in ordered:
            w.state(name, result)
            return
        low, high = max(own for own in ordered if own < value), min(own for own in ordered if own > value)
        ends = w.number(low), w.number(high, "operand"), w.number(low, "operand")
        share = (value - low) / (high - low)
        if share == HALF:
            w.derive(rf"\frac{{{ends[0]} + {ends[1]}}}{{2}}", name, result)
        else:
            w.derive(rf"{ends[0]} + {w.number(share)} \cdot ({ends[1]} - {ends[2]})", name, result)

    def show_residuals(self, w: Writer, y: Vector, F: Vector) -> None:
        gap = f"{w.symbols.get('y', 'y')} - {w.symbols.get('F', 'F')}"
        w.say(f"Row by row, the residuals ${gap}$ are {w.cell(y - F)}.")

    def show_branches(self, w: Writer, y: Numbers, F: Numbers, formula: Callable[[Writer, Q], str]) -> None:
        """A table for a loss whose formula depends on the residual."""
        pairs = zip(rows(y - F), rows(self.loss.value(y, F)))
        body = [[str(row), w.cell(r), f"${formula(w, r)}$", w.cell(loss)] for row, (r, loss) in enumerate(pairs, 1)]
        w.table(["Row", f"Residual ${w.symbols['y']} - {w.symbols['F']}$", "Working", "Loss"], body)

    def show_start(self, w: Writer, y: Vector) -> None:
        self.show_sorted(w, y, "responses", w.name, None)

    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        self.show_residuals(w, y, F)
        self.show_sorted(w, y - F, "residuals", name, result)


class AbsoluteWording(OrderedWording):
    def build(self) -> Quantile:
        return absolute(self.c.quantiles, self.c.at_zero)

    def loss_sentence(self) -> str:
        return r"The loss of one row is $\ell = \lvert y - F \rvert$."

    def leaf_sentence(self) -> str:
        return "A leaf's value is the median of its residuals $y - F$."

    def corner_sentence(self) -> str:
        return _corner_sentence(self.loss)

    def slope_pattern(self, downhill: bool) -> str:
        return rf"\mathrm{{sign}}({gap_pattern('<F>', downhill)})"

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        w.derive(r"\lvert <y> - <F> \rvert", name, result)


class HuberWording(OrderedWording):
    settings = ("delta",)

    loss: Huber

    def build(self) -> Huber:
        return Huber(self.c.delta, self.c.quantiles)

    def slope_limit(self) -> tuple[Q, str]:
        return self.c.delta, "Huber loss limits how steep a slope can be, and this is steeper."

    def loss_sentence(self) -> str:
        return (
            r"With $r = y - F$, one row's Huber loss $\ell$ is $\tfrac{1}{2} r^2$ if $\lvert r \rvert \le \delta$, "
            rf"and $\delta(\lvert r \rvert - \tfrac{{1}}{{2}}\delta)$ otherwise, for $\delta = {exact(self.c.delta)}$."
        )

    def leaf_sentence(self) -> str:
        return (
            "A leaf's value is the median $m$ of its residuals $y - F$, plus the mean of their "
            r"signed deviations from $m$, each clipped to $\pm\delta$."
        )

    def slope_pattern(self, downhill: bool) -> str:
        return rf"\mathrm{{clip}}({gap_pattern('<F>', downhill)})"

    def introduce_slope(self, w: Writer, F: Numbers) -> dict[str, Numbers]:
        w.say(
            rf"Here $\mathrm{{clip}}$ cuts a value back to $\pm\delta$ if it is beyond {w.cell(self.c.delta)} in size."
        )
        return {}

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        self.show_branches(w, y, F, self._branch)
        w.state(name, result)

    def _branch(self, w: Writer, r: Q) -> str:
        if abs(r) <= self.c.delta:
            return rf"\tfrac{{1}}{{2}} \cdot {w.number(r, 'base')}^2"
        return rf"{w.number(self.c.delta)} ({w.number(abs(r))} - {w.number(self.c.delta / 2)})"

    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        r = y - F
        median = self.loss.start(r)
        clipped = self.loss.clip(r - median)
        m, d = w.define("m", median, "m", "c"), w.define("d", clipped, "d", "u")
        self.show_residuals(w, y, F)
        self.show_sorted(w, r, "residuals", m, median)
        w.say(
            f"Row by row again, the deviations from ${m}$ are {w.cell(r - median)}. "
            rf"Clipped to $\pm\delta$, they are ${d}$, which is {w.cell(clipped)}."
        )
        w.over_rows(r"<m> + \frac{[[<d>]]}{<n>}", len(r), name, result)


class QuantileWording(OrderedWording):
    settings = ("q",)

    def build(self) -> Quantile:
        return Quantile(self.c.q, self.c.quantiles, self.c.at_zero)

    def loss_sentence(self) -> str:
        return (
            r"With $r = y - F$, one row's quantile loss $\ell$ is $q r$ if $r \ge 0$, "
            rf"and $(q - 1) r$ otherwise, for $q = {exact(self.c.q)}$."
        )

    def leaf_sentence(self) -> str:
        return "A leaf's value is the $q$-quantile of its residuals $y - F$."

    def start_sentence(self) -> str:
        return "Boosting starts from the $q$-quantile."

    def order_sentence(self) -> str:
        if self.c.quantiles == "interpolate":
            rule = "is interpolated linearly at position $1 + q(n - 1)$."
        elif self.c.quantiles == "lower":
            rule = "is the one at position $qn$, rounded up."
        else:
            rule = "is the one at position $qn$, rounded up; if $qn$ is whole, go midway to the next value."
        return f"Positions count from 1, in rising order. The $q$-quantile of $n$ sorted values {rule}"

    def corner_sentence(self) -> str:
        return _corner_sentence(self.loss)

    def position_sentence(self, w: Writer, n: int) -> str:
        q = self.c.q
        if self.c.quantiles == "interpolate":
            return f"With $n = {n}$ values, take position $1 + q(n - 1)$, which is {w.cell(1 + q * (n - 1))}."
        qn, position = w.cell(q * n), -(-q * n // 1)
        if self.c.quantiles == "midpoint" and position == q * n:
            return f"With $n = {n}$ values, $qn$ is {qn}, so go midway between positions {position} and {position + 1}."
        return f"With $n = {n}$ values, $qn$ is {qn}, so take position {position}."

    def slope_pattern(self, downhill: bool) -> str:
        return rf"{'' if downhill else '-'}\mathrm{{slope}}(<y> - <F>)"

    def introduce_slope(self, w: Writer, F: Numbers) -> dict[str, Numbers]:
        w.say(
            rf"Here $\mathrm{{slope}}$ is the loss's slope against the residual: $q = {exact(self.c.q)}$ at a positive "
            f"residual, and $q - 1 = {exact(self.c.q - 1)}$ at a negative one."
        )
        return {}

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        self.show_branches(w, y, F, self._branch)
        w.state(name, result)

    def _branch(self, w: Writer, r: Q) -> str:
        return rf"{w.number(self.c.q if r >= 0 else self.c.q - 1)} \cdot {w.number(r, 'operand')}"
