"""Logs, exponentials and roots, which are worked to 40 digits and held as fractions."""

from collections.abc import Callable
from contextvars import ContextVar
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from .batch import Batch
from .exact import ONE, Numbers, Q, Undefined, elementwise, writing, written
from .rough import Rough, moved

# Decimal gives the same digits on every platform; the C library's exp and log do not.
_DECIMAL = Context(prec=40)
_LARGEST_EXPONENT = 700

# While a step's formula is being found, what stands for exp, log and the like. It takes a name and an argument.
FUNCTION_HOOK: ContextVar[Callable[[str, Any], Any] | None] = ContextVar("function_hook", default=None)


def _extended(
    on_floats: Callable[[np.ndarray], np.ndarray], slope: Callable[[float, float], float]
) -> Callable[[Callable[[Q], Q]], Callable[[Any], Any]]:
    """Extend a function of one exact number to a batch, and by its slope (of argument and result) to a rough number."""

    def decorate(function: Callable[[Q], Q]) -> Callable[[Any], Any]:
        def extended(value: Any) -> Any:
            if hook := FUNCTION_HOOK.get():
                return hook(function.__name__, value)
            if isinstance(value, Rough):
                result = function(value.exact)
                return moved(result, (value, slope(float(value), float(result))))
            return Batch(on_floats(value.floats)) if isinstance(value, Batch) else function(value)

        return extended

    return decorate


def _approximate(function: Callable[[Decimal], Decimal], value: Q) -> Q:
    result = Q(function(_DECIMAL.divide(value.numerator, value.denominator)))
    # exp(ln 3) is exactly 3: a result that is a simple fraction to 35 digits is that fraction.
    simple = result.limit_denominator(10**9)
    return simple if abs(simple - result) * 10**35 <= abs(result) else result


@elementwise
@_extended(np.exp, lambda x, y: y)
@lru_cache(maxsize=8192)
def exp(value: Q) -> Q:
    if abs(value) > _LARGEST_EXPONENT:
        raise Undefined(f"the exponent is beyond ±{_LARGEST_EXPONENT}")
    return _approximate(_DECIMAL.exp, value)


@elementwise
@_extended(np.log, lambda x, y: 1 / x)
@lru_cache(maxsize=8192)
def log(value: Q) -> Q:
    if value <= 0:
        raise Undefined("the log of a number that is not positive")
    return _approximate(_DECIMAL.ln, value)


@elementwise
@_extended(np.sqrt, lambda x, y: 1 / (2 * y) if y else 0)
@lru_cache(maxsize=8192)
def sqrt(value: Q) -> Q:
    if value < 0:
        raise Undefined("the square root of a negative number")
    return _approximate(_DECIMAL.sqrt, value)


def log_to_base(value: Numbers, base: int) -> Numbers:
    if hook := FUNCTION_HOOK.get():
        return elementwise(lambda item: hook(f"log{base}", item))(value)
    return simplest(log(value) / log(Q(base)))


@elementwise
def simplest(value: Q) -> Q:
    """A ratio of two approximate values, as the simple fraction that it stands for or else to 40 digits."""
    if isinstance(value, Rough):
        return Rough(simplest(value.exact), value.moves)
    return _approximate(_DECIMAL.plus, value) if isinstance(value, Q) else value


def cosh(value: Numbers) -> Numbers:
    return simplest((exp(value) + exp(-value)) / 2)


def sinh(value: Numbers) -> Numbers:
    return simplest((exp(value) - exp(-value)) / 2)


def tanh(value: Numbers) -> Numbers:
    return simplest(sinh(value) / cosh(value))


@elementwise
def shorten(value: Q) -> Q:
    """Cut a fraction of over 150 digits to 40 significant ones: over many rounds the digits would keep doubling."""
    if value.denominator.bit_length() <= 500:
        return value
    return Q(_DECIMAL.divide(value.numerator, value.denominator))


@elementwise
@_extended(lambda score: 1 / (1 + np.exp(-score)), lambda x, y: y * (1 - y))
@lru_cache(maxsize=8192)
def sigmoid(score: Q) -> Q:
    odds = exp(score)
    p = odds / (odds + 1)
    if p.denominator < 10**18:
        return p
    # As decimals, a column of these sums without its denominators multiplying. The smaller tail keeps its digits.
    tail = min(p, 1 - p)
    tail = Q(_DECIMAL.divide(tail.numerator, tail.denominator))
    return tail if score < 0 else 1 - tail


def worked_sigmoid(score: Numbers) -> Numbers:
    """The sigmoid by way of an exponential that is written down."""
    return _sigmoid_by_hand(score) if writing() else sigmoid(score)


@elementwise
def _sigmoid_by_hand(score: Q) -> Q:
    # Students use both e^F and e^-F. Rounding the smaller matters more, so that route covers the other.
    odds = written(exp(-abs(score)))
    return (odds if score < 0 else ONE) / (1 + odds)


def logit(probability: Numbers) -> Numbers:
    return log(written(probability / (1 - probability)))
