"""The types of value that a problem holds. Each stores, compares and shows its own."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from quizgen.algebra.traced import Traced
from quizgen.boosting.batch import Batch
from quizgen.boosting.exact import (
    MISSING,
    Missing,
    Numbers,
    OutOfDomain,
    Q,
    Vector,
    elementwise,
    from_text,
    rows,
    vector,
)
from quizgen.boosting.rough import Rough
from quizgen.boosting.rules import Rule
from quizgen.boosting.trees import Branch, leaves
from quizgen.steps.notation import given


class ValueType:
    """`tag` marks a stored value as being of this type. Numbers, vectors and conditions need none."""

    tag = ""

    def store(self, value: Any) -> Any:
        return value

    def load(self, content: Any) -> Any:
        return content

    def same(self, first: Any, second: Any) -> bool:
        return bool(first == second)

    def show(self, value: Any, tex: bool = True, role: str = "plain") -> str:
        return given(value, tex, role)

    def numbers(self, value: Any) -> list[Q]:
        """The numbers in it that a student works out, and so might round."""
        return []

    def map(self, value: Any, function: Callable[[Q], Q]) -> Any:
        """The value with a function applied to each of those numbers."""
        return value


class _Number(ValueType):
    def store(self, value: Q) -> str:
        return str(value)

    def numbers(self, value: Q) -> list[Q]:
        return [value]

    def map(self, value: Q, function: Callable[[Q], Q]) -> Q:
        return function(value)


class _Array(ValueType):
    def same(self, first: Vector, second: Vector) -> bool:
        return bool(first.tolist() == second.tolist())


class _Vector(_Array):
    def store(self, value: Vector) -> Any:
        return f"[{' '.join(map(str, value.tolist()))}]"

    def numbers(self, value: Vector) -> list[Q]:
        return rows(value)

    def map(self, value: Vector, function: Callable[[Q], Q]) -> Vector:
        return elementwise(function)(value)


class _Matrix(_Vector):
    """Rows of numbers. A list of features is one too, with a row for each feature."""

    tag = "features"

    def store(self, value: Vector) -> list[Any]:
        return [encode(row) for row in value]

    def load(self, content: list[str]) -> Vector:
        return np.array([stored_numbers(row) for row in content])


class _Data(_Array):
    """A column, or a list of columns, that holds text or missing values. It is read, and not calculated with."""

    def __init__(self, tag: str) -> None:
        self.tag = tag

    def store(self, value: Vector) -> list[Any]:
        return [encode(item) for item in value]

    def load(self, content: list[Any]) -> Vector:
        return np.array([decode(item) for item in content], dtype=object)


class _Missing(ValueType):
    tag = "missing"

    def store(self, value: Missing) -> bool:
        return True

    def load(self, content: bool) -> Missing:
        return MISSING


class _Conditions(_Array):
    tag = "conditions"

    def store(self, value: Vector) -> list[bool]:
        return value.tolist()

    def load(self, content: list[bool]) -> Vector:
        return np.array(content)


class _Category(ValueType):
    tag = "text"


class _Rule(ValueType):
    tag = "rule"

    def store(self, value: Rule) -> list[Any]:
        return [encode(value.threshold), list(value.categories), value.missing_left]

    def load(self, content: list[Any]) -> Rule:
        return Rule(decode(content[0]), tuple(content[1]), content[2])

    def show(self, value: Rule, tex: bool = True, role: str = "plain") -> str:
        raise OutOfDomain("a split stands where a number belongs; describe it in words")


class _Tree(ValueType):
    tag = "branch"

    def store(self, value: Branch) -> list[Any]:
        return [value.feature, *map(encode, value[1:])]

    def load(self, content: list[Any]) -> Branch:
        return Branch(content[0], *map(decode, content[1:]))

    def show(self, value: Branch, tex: bool = True, role: str = "plain") -> str:
        raise OutOfDomain("a tree stands where a number belongs; show it as a figure")

    def numbers(self, value: Branch) -> list[Q]:
        return [leaf for _, leaf in leaves(value)]

    def map(self, value: Branch, function: Callable[[Q], Q]) -> Branch:
        return Branch(*value[:2], *(type_of(child).map(child, function) for child in value[2:]))


NUMBER, VECTOR, MATRIX, TREE = _Number(), _Vector(), _Matrix(), _Tree()
CATEGORY, CONDITION, CONDITIONS = _Category(), ValueType(), _Conditions()
COLUMN, COLUMNS, GAP, RULE = _Data("column"), _Data("columns"), _Missing(), _Rule()
NOTHING = ValueType()  # of a step that has no value
NUMBERS = frozenset([Q, Batch, Rough, Traced])  # the kinds of number that a step runs on
_BY_CLASS: dict[type, ValueType] = {Branch: TREE, str: CATEGORY, bool: CONDITION, Missing: GAP, Rule: RULE}
_BY_CLASS |= dict.fromkeys(NUMBERS, NUMBER)
_BY_TAG = {own.tag: own for own in (MATRIX, TREE, CATEGORY, CONDITIONS, COLUMN, COLUMNS, GAP, RULE)}


def type_of(value: Any) -> ValueType:
    if isinstance(value, Vector):
        if not value.dtype.hasobject:
            return CONDITIONS
        for item in value.tolist() if value.ndim == 1 else rows(value):
            if type(item) is not Q and isinstance(item, (str, Missing)):
                return COLUMN if value.ndim == 1 else COLUMNS
        return VECTOR if value.ndim == 1 else MATRIX
    return _BY_CLASS.get(type(value), NOTHING)


def is_numeric(value: Any) -> bool:
    return type(value) is Q or type_of(value) in (NUMBER, VECTOR, MATRIX)


def is_column(value: Any) -> bool:
    """Whether it can be a column of a table."""
    return isinstance(value, Vector) and value.ndim == 1


def numbers_in(value: Any) -> list[Q]:
    return type_of(value).numbers(value)


def same(first: Any, second: Any) -> bool:
    return (own := type_of(first)) is type_of(second) and own.same(first, second)


def encode(value: Any) -> Any:
    """As JSON: "17/6", "[3/2 -1]" for a vector, and tagged objects for the rest."""
    own = type_of(value)
    return {own.tag: own.store(value)} if own.tag else own.store(value)


def decode(stored: Any) -> Any:
    if isinstance(stored, dict):
        ((tag, content),) = stored.items()
        return _BY_TAG[tag].load(content)
    return stored_numbers(stored) if isinstance(stored, str) else stored


@lru_cache(maxsize=100_000)
def stored_numbers(stored: str) -> Numbers:
    """Callers share the result, so none may change it in place."""
    return vector(map(stored_numbers, stored[1:-1].split())) if stored[0] == "[" else from_text(stored)


class Parameter(NamedTuple):
    """What an annotation on a step's argument allows."""

    words: str
    types: tuple[ValueType, ...]
    # Which of its dimensions must agree with the other arguments'. A list of features has its rows last.
    compared: slice = slice(-1, None)

    def takes(self, value: Any) -> bool:
        return type_of(value) in self.types


PARAMETERS = {
    "Q": Parameter("one number", (NUMBER,)),
    "Vector": Parameter("a vector", (VECTOR,)),
    "Numbers": Parameter("a number or a vector", (NUMBER, VECTOR)),
    "Features": Parameter("a vector or a list of vectors", (VECTOR, MATRIX, COLUMN, COLUMNS)),
    "Data": Parameter("a vector of numbers or texts", (VECTOR, COLUMN)),
    "Matrix": Parameter("a matrix, or one row of it", (VECTOR, MATRIX), slice(None)),
    "Array": Parameter("a number, a vector or a matrix", (NUMBER, VECTOR, MATRIX), slice(None)),
    "Listing": Parameter("a number or a text, or a list of them", (NUMBER, VECTOR, CATEGORY, COLUMN), slice(0)),
    "Conditions": Parameter("a condition for each row", (CONDITIONS,), slice(None)),
    "Split": Parameter("a threshold or a split", (NUMBER, RULE)),
    "Tree": Parameter("a tree", (TREE, NUMBER)),
}
