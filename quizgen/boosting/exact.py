"""Exact numbers and vectors of them. Only logs, exponentials and roots are approximate."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Context, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeAlias

import numpy as np

from .batch import Batch
from .choosing import compared, in_order
from .rough import Rough, moved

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

# Decimal gives the same digits on every platform; the C library's exp and log do not.
_DECIMAL = Context(prec=40)
_LARGEST_EXPONENT = 700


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


# While a step's formula is being found, what stands for exp, log and the like. It takes a name and an argument.
FUNCTION_HOOK: ContextVar[Callable[[str, Any], Any] | None] = ContextVar("function_hook", default=None)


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
def sign(value: Q) -> Q:
    return compared(value, 0, -ONE, ZERO, ONE)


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
