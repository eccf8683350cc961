"""The losses whose score stands for a probability or a count, and whose leaves take a Newton step."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from quizgen.boosting.approximate import exp, sigmoid
from quizgen.boosting.exact import ONE, Numbers, Q, Vector, mean, rows
from quizgen.boosting.losses import LogLoss, Poisson, likelihood

from ..notation import symbol
from .wording import AVERAGE, NEWTON_LEAF, Wording, gap_pattern

if TYPE_CHECKING:
    from ..writer import Writer


def show_log_losses(w: Writer, y: Numbers, p: Numbers, name: str = "", result: Numbers = None) -> None:
    s, label, one = w.define("s", likelihood(y, p), "s", "u"), w.symbols["y"], w.symbols["p"]
    w.say(
        f"Let ${s}$ be the probability given to a row's own class: "
        f"${one}$ where ${label} = 1$, and $1 - {one}$ where ${label} = 0$."
    )
    w.state(s, likelihood(y, p))
    w.derive(r"-\ln(<s>)", name, result)


class LinkedWording(Wording):
    has_link = takes_newton_step = True
    fitted: str  # the slot that `introduce_slope` fills
    fitted_sentence: str
    link_formula: ClassVar = {"mu": "exp({})"}
    hessian_pattern: str

    def leaf_sentence(self) -> str:
        return NEWTON_LEAF

    def slope_pattern(self, downhill: bool) -> str:
        return gap_pattern(self.fitted, downhill)

    def introduce_slope(self, w: Writer, F: Numbers) -> dict[str, Numbers]:
        """What a score stands for takes the score's subscript: p₀ for F₀."""
        slot, score, fitted = self.fitted.strip("<>"), w.symbols.get("F", "F"), self.link(F)
        letter, below = symbol(slot), "".join(score.partition("_")[1:])
        tex = w.define(slot, fitted, letter + below, rf"{letter}_{{\text{{now}}}}")
        shown = fitted if len(set(rows(fitted))) > 1 else rows(fitted)[0]
        w.say(self.fitted_sentence.format(fitted=tex, score=score, value=w.cell(shown)))
        return {slot: fitted}

    def show_hessian(self, w: Writer, F: Numbers, name: str) -> None:
        w.derive(self.hessian_pattern, name, **self.introduce_slope(w, F))

    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        fitted = self.introduce_slope(w, F)
        w.say("Divide the sum of the negative gradients by the sum of the Hessians.")
        newton = rf"\frac{{[[({self.slope_pattern(True)})]]}}{{[[{self.hessian_pattern}]]}}"
        w.derive(newton, name, result, y=y, **fitted)


class LogWording(LinkedWording):
    fitted = "<p>"
    link_formula: ClassVar = {"p": "sigmoid({})"}
    hessian_pattern = r"<p> \cdot (1 - <p>)"
    fitted_sentence = "The probability ${fitted} = 1/(1 + e^{{-{score}}})$ is {value}."

    def build(self) -> LogLoss:
        return LogLoss()

    def link(self, F: Numbers) -> Numbers:
        return sigmoid(F)

    def slope_limit(self) -> tuple[Q, str]:
        return ONE, "A row's gradient under log loss lies between $-1$ and $1$."

    def loss_sentence(self) -> str:
        return r"The loss of one row is $\ell = -y \ln p - (1 - y) \ln(1 - p)$."

    def link_sentence(self) -> str:
        return r"The score $F$ is the log-odds: $p = 1/(1 + e^{-F})$."

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        self.introduce_slope(w, F)
        show_log_losses(w, y, sigmoid(F), name, result)

    def show_start(self, w: Writer, y: Vector) -> None:
        share = w.define("p", mean(y), "p_{0}", r"\bar{y}")
        w.say(f"The best constant is the log-odds of ${share}$, the share of the labels that are 1.")
        w.over_rows(AVERAGE, len(y), share, mean(y))
        w.derive(r"\ln \frac{<p>}{1 - <p>}")


class PoissonWording(LinkedWording):
    can_be_negative = True  # the term ln y! is left out
    fitted = hessian_pattern = "<mu>"
    fitted_sentence = "The expected count ${fitted} = e^{{{score}}}$ is {value}."

    def build(self) -> Poisson:
        return Poisson()

    def link(self, F: Numbers) -> Numbers:
        return exp(F)

    def loss_sentence(self) -> str:
        return r"The Poisson loss of one row is $\ell = e^{F} - y F$."

    def link_sentence(self) -> str:
        return r"The score $F$ is the log of the expected count: $\mu = e^{F}$."

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        w.derive(r"e^{<F>} - <y> \cdot <F>", name, result)

    def show_start(self, w: Writer, y: Vector) -> None:
        w.say("The best constant is the log of the mean count.")
        w.over_rows(rf"\ln {AVERAGE}", len(y))
