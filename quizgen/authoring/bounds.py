"""The kinds and sizes of value that an expression may produce."""

from typing import Any

import numpy as np

from quizgen import limits
from quizgen.boosting.exact import OutOfDomain, Q, Undefined, Vector, rows, shaped_like
from quizgen.engine.values import CATEGORY, CONDITION, GAP, NOTHING, NUMBER, NUMBERS, type_of

LARGEST = 10**limits.NUMBER_DIGITS
_SMALLEST = -LARGEST


class TooLarge(OutOfDomain):
    """A value past a limit. Drawing again would be no mend, so this is not an ArithmeticError."""


def bounded(value: Any) -> Any:
    """The value as one of the kinds that a template may hold, and within the limits."""
    if type(value) is Q:
        if _SMALLEST < value.numerator < LARGEST and value.denominator < LARGEST:
            return value
        raise TooLarge(f"a number has over {limits.NUMBER_DIGITS} digits")
    if isinstance(value, Vector):
        if not 0 < len(value) <= limits.VECTOR_LENGTH:
            raise bad_length(len(value))
        for item in value.tolist() if value.ndim == 1 else _entries(value):
            if type(item) is Q:
                if not (_SMALLEST < item.numerator < LARGEST and item.denominator < LARGEST):
                    bounded(item)
            elif type(item) not in NUMBERS:
                return value if value.dtype == bool else shaped_like(value, map(as_cell, rows(value)))
        return value
    if type(value) in NUMBERS:
        return value
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        return Q(int(value))
    if type_of(value) is CATEGORY and len(value) > limits.EXPRESSION_LENGTH:
        raise TooLarge(f"a text is over {limits.EXPRESSION_LENGTH:,} characters long")
    if type_of(value) is NOTHING:
        raise TypeError("the result is not an exact number, a vector, a matrix, a text, a condition or a tree")
    return value


def _entries(value: Vector) -> list[Any]:
    """Of a matrix that is within the limits."""
    if not 0 < value.shape[1] <= limits.VECTOR_LENGTH:
        raise bad_length(value.shape[1])
    if value.size > limits.MATRIX_CELLS:
        raise TooLarge(f"a matrix has {value.size:,} entries, over the limit of {limits.MATRIX_CELLS:,}")
    return rows(value)


def bad_length(length: int) -> Exception:
    if length:
        return TooLarge(f"a vector has {length:,} components, over the limit of {limits.VECTOR_LENGTH}")
    return Undefined("a vector is empty")


def whole(value: Any, what: str = "this") -> int:
    if type(value) not in NUMBERS or value.denominator != 1:
        raise ValueError(f"{what} must be a whole number")
    return value.numerator


def length_of(size: Any) -> int:
    length = whole(size, "a size")
    if length < 1:
        raise ValueError("a size must be at least 1")
    if length > limits.VECTOR_LENGTH:
        raise bad_length(length)
    return length


def as_cell(value: Any) -> Any:
    """A component of a vector. A condition counts as 1 or 0."""
    if type(value := bounded(value)) in NUMBERS:
        return value
    if type_of(value) is CONDITION:
        return Q(int(value))
    if type_of(value) not in (CATEGORY, GAP):
        raise OutOfDomain("a vector holds only numbers, texts and missing values, and a matrix only vectors")
    return value


def as_number(value: Any) -> Q:
    if type_of(value := as_cell(value)) is not NUMBER:
        raise TypeError("a text or a missing value stands where a number belongs")
    return value
