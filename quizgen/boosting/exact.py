"""Exact numbers and vectors of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeAlias

import numpy as np

from .choosing import by_sign, in_order

if TYPE_CHECKING:  # quicktions has no type hints, and is a drop-in for this
    from fractions import Fraction
else:
    from quicktions import Fraction

Q: TypeAlias = Fraction
Vector: TypeAlias = np.ndarray
Numbers: TypeAlias = Annotated[Any, "Numbers"]  # a Q or a Vector
Matrix: TypeAlias = Annotated[np.ndarray, "Matrix"]  # a row for each row of the data, or one such row as a vector
Array: TypeAlias = Annotated[Any, "Array"]  # a number, a vector or a matrix
Listing: TypeAlias = Annotated[Any, "Listing"]  # numbers or texts that are not one for each row, such as the classes
Conditions: TypeAlias = Annotated[np.ndarray, "Conditions"]  # a mask of rows
Data: TypeAlias = Annotated[np.ndarray, "Data"]  # a vector that may hold text or missing values

ZERO, HALF, ONE = Q(0), Q(1, 2), Q(1)
# Far above the error of an approximate value and far below any real difference.
NOISE = Q(1, 10**30)


def from_text(text: str) -> Q:
    """Use this, and not Q(text): given one digit alone, quicktions writes it over the b"\\0" that all Python shares."""
    return Q(f" {text}")


class Undefined(ArithmeticError):
    """A calculation that has no value for these numbers."""


class OutOfDomain(ValueError):
    """An argument or setting that a step cannot take: an author's error when drawing, and undefined when marking."""


class Missing:
    """A cell of data with no value. It equals nothing but itself, and takes part in no arithmetic or ordering."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise OutOfDomain("a missing value stands where a number belongs; set it aside with is_missing(...)")

    def _operate(self, other: Any) -> Any:
        return NotImplemented if isinstance(other, Vector) else self._refuse()

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _operate
    __lt__ = __le__ = __gt__ = __ge__ = _operate
    __neg__ = __abs__ = __bool__ = _refuse

    def __reduce__(self) -> str:
        return "MISSING"


MISSING = Missing()


def is_missing(value: Any) -> Any:
    return value == MISSING


def vector(values: Iterable[Any]) -> Vector:
    return np.fromiter(values, dtype=object)


def rows(value: Numbers) -> list[Any]:
    """The components of a vector, those of a matrix row by row, or a lone number as a list of one."""
    if isinstance(value, Vector):
        return value.tolist() if value.ndim == 1 else value.ravel().tolist()
    return [value]


def shaped_like(value: Numbers, items: Iterable[Any]) -> Numbers:
    """The reverse of `rows`: components arranged as a number, a vector or a matrix is."""
    if isinstance(value, Vector):
        return vector(items) if value.ndim == 1 else vector(items).reshape(value.shape)
    return next(iter(items))


def last(values: Vector) -> Q:
    if not len(values):
        raise Undefined("there are no rows to take the last of")
    return values[-1]


def spread(value: Numbers, length: int) -> Vector:
    """A constant repeated for each row; a vector as it is."""
    return value if isinstance(value, Vector) else vector([value] * length)


def cut_to(number: Q, places: int) -> Q:
    """With the later digits dropped, rather than rounded."""
    return Q(int(number * 10**places), 10**places)


def elementwise(function: Callable[[Q], Q]) -> Callable[[Numbers], Numbers]:
    def apply(value: Numbers) -> Numbers:
        if not isinstance(value, Vector):
            return function(value)
        return (
            vector(map(function, value.tolist())) if value.ndim == 1 else shaped_like(value, map(function, value.flat))
        )

    return apply


# While marking measures the effect of rounding, the function that stands for a student writing a number down.
PEN: ContextVar[Callable[[Q], Q] | None] = ContextVar("pen", default=None)


def written(value: Numbers) -> Numbers:
    """Mark a value inside a step that a student would write down, and so might round. It is returned unchanged."""
    pen = PEN.get()
    return value if pen is None else elementwise(pen)(value)


def writing() -> bool:
    """Whether the pen is out, so that a step must take a student's route where it has a shortcut."""
    return PEN.get() is not None


@contextmanager
def using_pen(pen: Callable[[Q], Q] | None) -> Iterator[None]:
    """None is for a search, whose choice is no matter of rounding."""
    token = PEN.set(pen)
    try:
        yield
    finally:
        PEN.reset(token)


def written_total(terms: Numbers) -> Q:
    """A sum of terms that are each written down. A lone term is the sum itself, and is left to the caller."""
    return total(written(terms) if len(rows(terms)) > 1 else terms)


def total(values: Numbers) -> Q:
    return sum(rows(values), ZERO)


def mean(values: Numbers) -> Q:
    listed = rows(values)
    if not listed:
        raise Undefined("there are no rows to average")
    return sum(listed, ZERO) / len(listed)


def quantile(values: Numbers, q: Q = HALF, rule: str = "midpoint") -> Q:
    """The q-quantile, 0 < q < 1.

    "lower" takes the ceil(qn)-th smallest. "midpoint" does too, but averages it with the next when qn is whole.
    "interpolate" reads between neighbours at position 1 + q(n - 1).
    """
    ordered = in_order(rows(values))
    if not ordered:
        raise Undefined("there are no rows to take a quantile of")
    if rule == "interpolate":
        index, fraction = divmod(q * (len(ordered) - 1), 1)
        return ordered[index] + fraction * (ordered[index + 1] - ordered[index]) if fraction else ordered[index]
    index, fraction = divmod(q * len(ordered), 1)
    if fraction:
        return ordered[index]
    return ordered[index - 1] if rule == "lower" else (ordered[index - 1] + ordered[index]) / 2


def round_to(value: Q, places: int) -> Q:
    """Round half away from zero."""
    scale, top, bottom = 10**places, value.numerator, value.denominator
    if scale % bottom == 0:
        return value
    units = (2 * abs(top) * scale + bottom) // (2 * bottom)
    return Q(units if top > 0 else -units, scale)


@elementwise
def sign(value: Q) -> Q:
    return by_sign(value, -ONE, ZERO, ONE)
