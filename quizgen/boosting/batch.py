"""A number that stands for many at once, so that a step written for exact numbers also runs on a batch of floats.

Floats only screen candidates. Whatever decides a mark or a key is then worked exactly.
"""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np

EQUAL = 1e-9  # numbers this close are taken to be exactly equal


class Following:
    """The members of a batch that a step is being worked for. Where a comparison goes both ways, the step follows the
    larger side. The others drop out of `mask`, and their floats mean nothing from then on."""

    __slots__ = ("count", "mask")

    def __init__(self, mask: np.ndarray) -> None:
        self.mask, self.count = mask, np.count_nonzero(mask)

    def decide(self, gap: np.ndarray, holds: Callable[[np.ndarray], Any], fails: Callable[[np.ndarray], Any]) -> bool:
        """Neither test may pass a NaN, which stands for a member that has no value."""
        is_whole = self.count == len(gap)
        holding = holds(gap) if is_whole else holds(gap) & self.mask
        if (yes := np.count_nonzero(holding)) == self.count:
            return True
        failing = fails(gap) if is_whole else fails(gap) & self.mask
        if not (no := np.count_nonzero(failing)) and not yes:
            raise FloatingPointError
        self.mask, self.count = (holding, yes) if yes > no else (failing, no)
        return bool(yes > no)


FOLLOWING: ContextVar[Following] = ContextVar("following")


class NeedsExact(Exception):
    """A step counts, rounds or looks up a number, which floats cannot do for it."""


def floats_of(number: Any) -> Any:
    return number.floats if type(number) is Batch else float(number)


def _arithmetic(function: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[["Batch", Any], "Batch"]:
    def method(self: "Batch", other: Any) -> "Batch":
        if (kind := type(other)) is np.ndarray:  # a vector, which applies the operator to each of its rows
            return NotImplemented
        other = other.floats if kind is Batch else float(other)
        return Batch(function(other, self.floats) if reflected else function(self.floats, other))

    return method


def _comparisons(holds: Callable[[np.ndarray], Any], fails: Callable[[np.ndarray], Any]) -> tuple[Any, Any]:
    """A comparison and its opposite."""

    def method(self: "Batch", other: Any) -> bool:
        if isinstance(other, np.ndarray | str):
            return NotImplemented
        return FOLLOWING.get().decide(self.floats - floats_of(other), holds, fails)

    return method, lambda self, other: found if (found := method(self, other)) is NotImplemented else not found


class Batch:
    __slots__ = ("floats",)

    def __init__(self, floats: np.ndarray) -> None:
        self.floats = floats

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, reflected=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, reflected=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, reflected=True)
    __pow__, __rpow__ = _arithmetic(operator.pow), _arithmetic(operator.pow, reflected=True)
    __lt__, __ge__ = _comparisons(lambda gap: gap < -EQUAL, lambda gap: gap >= -EQUAL)
    __gt__, __le__ = _comparisons(lambda gap: gap > EQUAL, lambda gap: gap <= EQUAL)
    __eq__, __ne__ = _comparisons(lambda gap: abs(gap) <= EQUAL, lambda gap: abs(gap) > EQUAL)

    def __neg__(self) -> "Batch":
        return Batch(-self.floats)

    def __pos__(self) -> "Batch":
        return self

    def __abs__(self) -> "Batch":
        return Batch(np.abs(self.floats))

    def __bool__(self) -> bool:
        return self != 0

    def _needs_exact(self, *_: Any) -> NoReturn:
        raise NeedsExact

    __hash__ = __int__ = __float__ = __round__ = __floor__ = __ceil__ = _needs_exact
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _needs_exact
    numerator = denominator = property(_needs_exact)
