"""Gamma and Tweedie loss, for the size of a claim and for a policy's total."""

from __future__ import annotations

from typing import TYPE_CHECKING

from quizgen.boosting.approximate import exp
from quizgen.boosting.exact import Numbers, Vector
from quizgen.boosting.log_link import Gamma, Tweedie

from ..notation import exact
from .linked import LinkedWording
from .wording import AVERAGE

if TYPE_CHECKING:
    from ..writer import Writer


class _MeanWording(LinkedWording):
    can_be_negative = True  # the terms that are free of F are left out
    fitted = "<mu>"
    fitted_sentence = "The mean ${fitted} = e^{{{score}}}$ is {value}."
    loss_pattern: str

    def link(self, F: Numbers) -> Numbers:
        return exp(F)

    def link_sentence(self) -> str:
        return r"The score $F$ is the log of the mean: $\mu = e^{F}$."

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        w.derive(self.loss_pattern, name, result, **self.introduce_slope(w, F))

    def show_start(self, w: Writer, y: Vector) -> None:
        w.say("The best constant is the log of the mean response.")
        w.over_rows(rf"\ln {AVERAGE}", len(y))


class GammaWording(_MeanWording):
    hessian_pattern = r"\frac{<y>}{<mu>}"
    loss_pattern = r"\frac{<y>}{<mu>} + \ln(<mu>)"

    def build(self) -> Gamma:
        return Gamma()

    def loss_sentence(self) -> str:
        return r"The Gamma loss of one row is $\ell = y/\mu + \ln \mu$."

    def slope_pattern(self, downhill: bool) -> str:
        return r"\frac{<y>}{<mu>} - 1" if downhill else r"1 - \frac{<y>}{<mu>}"


class TweedieWording(_MeanWording):
    def build(self) -> Tweedie:
        below, above = exact(self.c.power - 1), exact(2 - self.c.power)
        self._pull, self._push = rf"<y> \cdot <mu>^{{-{below}}}", f"<mu>^{{{above}}}"
        self.hessian_pattern = rf"({below} \cdot {self._pull} + {above} \cdot {self._push})"
        self.loss_pattern = rf"\frac{{{self._pull}}}{{{below}}} + \frac{{{self._push}}}{{{above}}}"
        return Tweedie(self.c.power)

    def loss_sentence(self) -> str:
        return (
            r"The Tweedie loss of one row is $\ell = y \mu^{1 - \rho}/(\rho - 1) + \mu^{2 - \rho}/(2 - \rho)$, "
            rf"with the power $\rho = {exact(self.c.power)}$."
        )

    def slope_pattern(self, downhill: bool) -> str:
        return f"{self._pull} - {self._push}" if downhill else f"{self._push} - {self._pull}"

    def show_hessian(self, w: Writer, F: Numbers, name: str) -> None:
        w.derive(self.hessian_pattern[1:-1], name, **self.introduce_slope(w, F))
