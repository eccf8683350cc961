"""The losses. Each gives what the boosting loop needs: value, slope, curvature, start and leaf."""

from typing import Protocol

from .approximate import exp, log, logit, worked_sigmoid
from .choosing import are_either, by_sign, least, most
from .exact import HALF, ONE, ZERO, Numbers, Q, Undefined, elementwise, mean, quantile, rows, total, writing, written


class Loss(Protocol):
    """The loss of one observation y at raw score F. Arguments are numbers or vectors."""

    def value(self, y: Numbers, F: Numbers) -> Numbers: ...

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers: ...

    def hessian(self, y: Numbers, F: Numbers) -> Numbers: ...

    def start(self, y: Numbers) -> Q:
        """The constant prediction that boosting starts from."""

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        """The value of a leaf that holds these rows."""


class Squared:
    """factor * (y - F)^2, where the factor is 1/2 or 1."""

    def __init__(self, factor: Q = HALF) -> None:
        self.factor = factor

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        r = y - F
        return r * r if self.factor == 1 else written(r * r) * self.factor

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return (y - F) * (2 * self.factor)

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        return (y - F) * 0 + 2 * self.factor

    def start(self, y: Numbers) -> Q:
        return mean(y)

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        return mean(y - F)

    def change(self, r: Numbers, correction: Numbers) -> Numbers:
        """How a correction c changes the loss of a row with residual r: -rc + c^2/2 for the half loss."""
        return written(correction * correction * self.factor) - written(r * correction * (2 * self.factor))


class Quantile:
    """The pinball loss: q r above the prediction and (q - 1) r below, r = y - F, times `weight`.

    The loss has a corner at r = 0, so `at_zero` says which slope to use: "zero", "positive" or "negative".
    """

    def __init__(self, q: Q, rule: str = "midpoint", at_zero: str = "zero", weight: Q = ONE) -> None:
        self.q, self.rule = q, rule
        above, below = q * weight, (q - 1) * weight
        corner = {"zero": ZERO, "positive": above, "negative": below}[at_zero]
        self._slope = elementwise(lambda r: by_sign(r, below, corner, above))

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        return (y - F) * self._slope(y - F)

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return self._slope(y - F)

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        return (y - F) * 0

    def start(self, y: Numbers) -> Q:
        return quantile(y, self.q, self.rule)

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        return quantile(y - F, self.q, self.rule)


def absolute(rule: str = "midpoint", at_zero: str = "zero") -> Quantile:
    """|y - F|, which is twice the pinball loss at the median."""
    return Quantile(HALF, rule, at_zero, weight=Q(2))


class Huber:
    """r^2/2 while |r| <= delta and delta(|r| - delta/2) beyond, with Friedman's one-step leaf."""

    def __init__(self, delta: Q, rule: str = "midpoint") -> None:
        self.delta, self.rule = delta, rule
        self.clip = elementwise(lambda r: most([-delta, least([delta, r])]))

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        return elementwise(self._value)(y - F)

    def _value(self, r: Q) -> Q:
        return written(r * r) / 2 if abs(r) <= self.delta else self.delta * written(abs(r) - self.delta / 2)

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return self.clip(y - F)

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        return elementwise(lambda r: ONE if abs(r) <= self.delta else ZERO)(y - F)

    def start(self, y: Numbers) -> Q:
        return quantile(y, HALF, self.rule)

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        return self.step_from(written(self.start(y - F)), y - F)

    def step_from(self, median: Q, r: Numbers) -> Q:
        return median + written(mean(self.clip(r - median)))


def likelihood(y: Numbers, p: Numbers) -> Numbers:
    """The probability given to the class that occurred."""
    return y * p + (1 - y) * (1 - p)


class LogLoss:
    """-y ln p - (1 - y) ln(1 - p) for y in {0, 1}, where F is the log-odds of p. A leaf is one Newton step."""

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        if writing():
            return -log(likelihood(binary(y), written(worked_sigmoid(F))))
        return log(exp(F) + 1) - binary(y) * F

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return binary(y) - worked_sigmoid(F)

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        p = written(worked_sigmoid(F))
        return p * (1 - p) + y * 0

    def start(self, y: Numbers) -> Q:
        return logit(written(mean(binary(y))))

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        p = written(worked_sigmoid(F)) + y * 0
        return total(binary(y) - p) / total(written(p * (1 - p)))


class Poisson:
    """e^F - yF for a count y, where F is the log of the expected count. A leaf is one Newton step."""

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        return written(exp(F)) - written(y * F)

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return y - exp(F)

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        return exp(F) + y * 0

    def start(self, y: Numbers) -> Q:
        return log(written(mean(y)))

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        mu = written(exp(F)) + y * 0
        return total(y - mu) / total(mu)


def binary(y: Numbers) -> Numbers:
    if not are_either(rows(y), 0, 1):
        raise Undefined("log loss needs labels of 0 and 1; for -1 and +1, write loss: log(1 + exp(-y*F))")
    return y
