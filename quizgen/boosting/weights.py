"""Starting values and leaves where rows have weights, or exposures. A weight of 2 counts a row twice."""

from itertools import accumulate
from typing import Protocol, runtime_checkable

from .approximate import exp, log, logit
from .choosing import least
from .exact import HALF, ONE, ZERO, Numbers, OutOfDomain, Q, Undefined, Vector, spread, total, written
from .log_link import Tweedie
from .losses import Huber, LogLoss, Loss, Poisson, Quantile, Squared


def weighted_mean(values: Numbers, w: Vector) -> Q:
    return total(written(values * checked(w))) / total(w)


def weighted_sse(values: Vector, w: Vector) -> Q:
    """About the weighted mean."""
    weighted = values * w
    return total(weighted * values) - total(weighted) ** 2 / total(w)


def checked(w: Vector) -> Vector:
    if least([ONE, *w]) < 0 or not total(w):
        raise Undefined("weights must be zero or more, and not all zero")
    return w


def weighted_quantile(values: Vector, w: Vector, q: Q = HALF, rule: str = "midpoint") -> Q:
    """The smallest value at which the running weight reaches the share q. "midpoint" goes midway if it just does."""
    if rule == "interpolate":
        raise OutOfDomain("quantiles cannot be interpolated where rows have weights; use midpoint or lower")
    pairs = sorted((value, weight) for value, weight in zip(values, checked(w)) if weight)
    needed = q * total(w)
    at, reached = next(pair for pair in enumerate(accumulate(weight for _, weight in pairs)) if pair[1] >= needed)
    return (pairs[at][0] + pairs[at + 1][0]) / 2 if rule == "midpoint" and reached == needed else pairs[at][0]


def newton_step(loss: Loss, y: Numbers, F: Numbers, weights: Numbers = ONE) -> Q:
    if (curvature := total(written(loss.hessian(y, F)) * weights)) <= 0:
        raise Undefined("the loss does not curve upwards over a leaf's rows, so a Newton step would not go down")
    return total(written(loss.negative_gradient(y, F)) * weights) / curvature


@runtime_checkable
class Searching(Protocol):
    """A loss that is given as a formula, and so finds its best constants by a search."""

    def best_step(self, y: Numbers, F: Numbers, weights: Numbers) -> Q: ...


def underlying(loss: Loss) -> Loss:
    """The loss itself, where a student's own derivatives have been laid over it."""
    return getattr(loss, "loss", loss)


def weighted_start(loss: Loss, y: Vector, w: Vector) -> Q:
    match loss := underlying(loss):
        case Squared():
            return weighted_mean(y, w)
        case Quantile():
            return weighted_quantile(y, w, loss.q, loss.rule)
        case Huber():
            return weighted_quantile(y, w, HALF, loss.rule)
        case LogLoss():
            loss.negative_gradient(y, ZERO)  # refuses other labels than 0 and 1
            return logit(written(weighted_mean(y, w)))
    return exposed_start(loss, y, spread(ONE, len(y)), w)


def exposed_start(loss: Loss, y: Vector, exposure: Vector, w: Vector) -> Q:
    """The constant F with the least loss, where each score has the log of its row's exposure added."""
    if least([ONE, *exposure]) <= 0:
        raise Undefined("an exposure must be above zero")
    match loss := underlying(loss):
        case Searching():
            return loss.best_step(y, log(exposure), checked(w))
        case Poisson():
            return log(written(total(y * checked(w)) / total(exposure * w)))
        case Tweedie():
            pull, push = loss.terms(y, log(exposure))
            return log(written(total(pull * checked(w)) / total(push * w)))
    raise OutOfDomain("exposure needs a loss whose score is the log of a mean: poisson, gamma or tweedie")


def exposed_mean(F: Numbers, exposure: Numbers) -> Numbers:
    return written(exp(F)) * exposure


def weighted_leaf(loss: Loss, y: Vector, F: Numbers, w: Vector) -> Q:
    if getattr(loss, "newton", False):
        return newton_step(loss, y, F, checked(w))
    match loss := underlying(loss):
        case Searching():
            return loss.best_step(y, F, checked(w))
        case Squared() | Quantile():
            return weighted_start(loss, y - F, w)
        case Huber():
            median = written(weighted_start(loss, y - F, w))
            return median + written(weighted_mean(loss.clip(y - F - median), w))
    return newton_step(loss, y, F, checked(w))
