"""The losses for insurance claims, whose score is the log of the mean. Poisson, in `losses.py`, is their kin."""

from .approximate import exp, log
from .choosing import least
from .exact import ONE, Numbers, Q, Undefined, mean, rows, total, written


class Tweedie:
    """y e^((1 - p)F)/(p - 1) + e^((2 - p)F)/(2 - p) for y >= 0 and a power 1 < p < 2. A leaf is one Newton step.

    It is the negative log-likelihood of a sum of a Poisson number of Gamma amounts, less what is free of F.
    """

    def __init__(self, power: Q) -> None:
        self.power = power

    def check(self, y: Numbers) -> Numbers:
        if least([ONE, *rows(y)]) < 0:
            raise Undefined("Tweedie loss needs responses of zero or more")
        return y

    def terms(self, y: Numbers, F: Numbers) -> tuple[Numbers, Numbers]:
        """y mu^(1 - p) and mu^(2 - p), of which the loss and both its derivatives are made."""
        pull = written(self.check(y) * written(exp(F * (1 - self.power))))
        return pull, written(exp(F * (2 - self.power))) + y * 0

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        pull, push = self.terms(y, F)
        return written(pull / (self.power - 1)) + written(push / (2 - self.power))

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        pull, push = self.terms(y, F)
        return pull - push

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        pull, push = self.terms(y, F)
        return written(pull * (self.power - 1)) + written(push * (2 - self.power))

    def start(self, y: Numbers) -> Q:
        return log(written(mean(self.check(y))))

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        return total(written(self.negative_gradient(y, F))) / total(written(self.hessian(y, F)))


class Gamma(Tweedie):
    """y e^(-F) + F for y > 0: the limit of Tweedie loss at the power 2."""

    def __init__(self) -> None:
        super().__init__(Q(2))

    def check(self, y: Numbers) -> Numbers:
        if least([ONE, *rows(y)]) <= 0:
            raise Undefined("Gamma loss needs responses above zero")
        return y

    def terms(self, y: Numbers, F: Numbers) -> tuple[Numbers, Numbers]:
        return written(self.check(y) / written(exp(F))), y * 0 + ONE

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        return self.terms(y, F)[0] + written(F)
