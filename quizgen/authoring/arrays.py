"""Making vectors and matrices, indexing them, multiplying them, and choosing between them row by row."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import ZERO, Numbers, Vector, elementwise, rows, total, vector
from quizgen.engine.values import CONDITION, CONDITIONS, VECTOR, is_column, type_of

from .bounds import as_cell, as_number, bounded, whole


def array(*parts: Any) -> Vector:
    """[1, 2] is a vector. A list of vectors is a matrix with those rows, as a list of features is."""
    if parts and all(map(is_column, parts)):
        if len({len(part) for part in parts}) > 1:
            raise ValueError("the vectors in the list have different lengths")
        return bounded(np.array([array(*part) for part in parts]))
    return vector(map(as_cell, parts))


def items(value: Any) -> list[Any]:
    """What a loop goes over: a vector's components, or a matrix's rows."""
    return list(value) if isinstance(value, Vector) and value.ndim > 1 else rows(value)


def index(values: Any, *positions: Any) -> Any:
    """v[i], and M[i] or M[i, j]. A position may be a number, a slice, a list of numbers, or conditions."""
    if not isinstance(values, Vector):
        raise TypeError("only a vector or a matrix has components")
    if len(positions) == 1:
        return values[_position(positions[0])]
    if values.ndim == 1:
        return index(values, array(*positions))
    if len(positions) != 2:
        raise TypeError("a matrix takes a row and a column")
    return values[_position(positions[0]), _position(positions[1])]


def _position(position: Any) -> Any:
    if type_of(position) is CONDITIONS:
        return position
    if type_of(position) is VECTOR:
        return [whole(item, "an index") for item in position]
    if isinstance(position, slice):
        ends = (position.start, position.stop, position.step)
        return slice(*[end if end is None else whole(end, "an index") for end in ends])
    return whole(position, "an index")


def matrix(value: Any) -> Vector:
    if not isinstance(value, Vector) or value.ndim != 2:
        raise TypeError("a matrix belongs here, such as [[1, 2], [3, 4]]")
    return value


def column(value: Any) -> Vector:
    if not is_column(value):
        raise TypeError("column takes a vector")
    return value[:, np.newaxis]


def row_sums(value: Any) -> Vector:
    return vector(map(total, matrix(value)))


def diagonal(value: Any) -> Vector:
    if is_column(value):
        return bounded(np.where(np.eye(len(value), dtype=bool), value, vector([ZERO])))
    return matrix(value).diagonal()


def product(left: Any, right: Any) -> Numbers:
    """The matrix product. A vector is a row on the left and a column on the right."""
    if not isinstance(left, Vector) or not isinstance(right, Vector):
        raise TypeError("@ multiplies matrices and vectors; for a number use *")
    if left.shape[-1] != len(right):
        raise ValueError(f"@ cannot multiply rows of length {left.shape[-1]} by columns of length {len(right)}")
    numbers = elementwise(as_number)
    return bounded(numbers(bounded(left)) @ numbers(bounded(right)))


def negated(conditions: Any) -> Any:
    if type_of(conditions := bounded(conditions)) not in (CONDITION, CONDITIONS):
        raise TypeError("~ reverses conditions only")
    return conditions ^ True


class Side(NamedTuple):
    """A branch of `where`: the whole values that it reads, and what it does with any of their rows."""

    inputs: Callable[[], list[Any]]
    arithmetic: Callable[..., Any]


def chosen(test: Any, first: Side, second: Side) -> Any:
    """Each side is worked out only for the rows that take it, so it need have no value for the others."""
    if not isinstance(test, Vector):
        side = first if test else second
        return side.arithmetic(*side.inputs())
    holds = test.astype(bool)
    taken = [(mask, side, side.inputs()) for mask, side in ((holds, first), (~holds, second)) if mask.any()]
    shapes = [value.shape for *_, inputs in taken for value in inputs if isinstance(value, Vector)]
    result = np.empty(np.broadcast_shapes(test.shape, *shapes), dtype=object)
    for mask, side, inputs in taken:
        mask = np.broadcast_to(mask, result.shape)
        some = [np.broadcast_to(own, result.shape)[mask] if isinstance(own, Vector) else own for own in inputs]
        value = side.arithmetic(*some)
        result[mask] = value if isinstance(value, Vector) else vector([value])
    return result.astype(bool) if all(isinstance(item, bool | np.bool_) for item in result.flat) else result


def where(test: Any, a: Any, b: Any) -> Any:
    """The same, for values that are worked out already."""
    return chosen(test, Side(lambda: [a], lambda own: own), Side(lambda: [b], lambda own: own))
