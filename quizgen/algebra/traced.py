"""A number that stands for a formula, so that a step written for exact numbers also writes its own formula."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np

from quizgen.boosting.exact import Q

from .terms import Op, Term, op

# Says whether a comparison holds at the point that the step is being followed through.
DECIDER: ContextVar[Callable[[Op], bool]] = ContextVar("decider")


class NoFormula(Exception):
    """A step counts, rounds or looks up a number, which no formula can say."""


def term_of(number: Any) -> Term:
    return number.term if isinstance(number, Traced) else Q(number)


def _operator(name: str, reflected: bool = False) -> Callable[["Traced", Any], Any]:
    def method(self: "Traced", other: Any) -> Any:
        if isinstance(other, np.ndarray | str):  # a vector applies the operator to each of its rows
            return NotImplemented
        return Traced(op(name, *(term_of(other), self.term)[:: 1 if reflected else -1]))

    return method


def _comparison(name: str) -> Callable[["Traced", Any], Any]:
    def method(self: "Traced", other: Any) -> Any:
        test = _operator(name)(self, other)
        return test if test is NotImplemented else DECIDER.get()(test.term)

    return method


class Traced:
    __slots__ = ("term",)

    def __init__(self, term: Term) -> None:
        self.term = term

    __add__, __sub__, __mul__, __truediv__, __pow__ = map(_operator, "+-*/^")
    __radd__, __rsub__, __rmul__, __rtruediv__, __rpow__ = (_operator(name, reflected=True) for name in "+-*/^")
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_comparison, ("<", "<=", ">", ">=", "=", "!="))

    def __neg__(self) -> "Traced":
        return Traced(op("neg", self.term))

    def __pos__(self) -> "Traced":
        return self

    def __abs__(self) -> "Traced":
        return Traced(op("abs", self.term))

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        return id(self)  # so that no cache takes it for another number

    def _no_formula(self, *_: Any) -> NoReturn:
        raise NoFormula

    __int__ = __float__ = __round__ = __floor__ = __ceil__ = _no_formula
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _no_formula
    numerator = denominator = property(_no_formula)
