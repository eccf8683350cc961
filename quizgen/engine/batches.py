"""Working a problem for many sets of numbers at once, in floats, to see which are worth working exactly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.batch import Batch, Diverged, NeedsExact
from quizgen.boosting.exact import rows, vector

from .problem import Node, work
from .scope import Run, Scope, StepFailure
from .values import MATRIX, NUMBER, RULE, TREE, VECTOR, is_numeric, type_of

SMALLEST = 12  # fewer than this are quicker to work exactly


class Screened(NamedTuple):
    """For each wanted name, a row of floats for each member of the batch, NaN where it has no such value."""

    values: dict[str, np.ndarray]
    unscreened: np.ndarray  # a mask of the members that floats could not work

    def may_give(self, name: str, numbers: np.ndarray, margin: Any) -> np.ndarray:
        """A mask of the members whose value may be within a margin of some numbers, of which NaN stands for any."""
        near = (np.abs(self.values[name] - numbers) <= margin) | np.isnan(numbers)
        return near.all(axis=1) | self.unscreened


def run_batch(
    nodes: Sequence[Node],
    replaced: Mapping[str, Run],
    scope: Scope,
    size: int,
    lengths: Mapping[str, int],
    smallest: int = SMALLEST,
) -> Screened:
    """Work some steps on a scope that holds batches. `lengths` has the wanted names, and their components.

    Where the members take different branches, a group of fewer than `smallest` is left unscreened.
    """
    result = Screened({name: np.full((size, length), np.nan) for name, length in lengths.items()}, np.zeros(size, bool))
    pending = [(np.arange(size), dict(scope), 0)]
    with np.errstate(all="ignore"):
        while pending:
            members, own, position = pending.pop()
            try:
                for node in nodes[position:]:
                    work((node,), replaced, own)
                    position += 1
            except Diverged as split:
                for mask in (split.mask, ~split.mask):
                    if np.count_nonzero(mask) < smallest:
                        result.unscreened[members[mask]] = True
                    else:
                        some = {name: _some(value, mask) for name, value in own.items() if _holds_batch(value)}
                        pending.append((members[mask], own | some, position))
            except (NeedsExact, StepFailure):  # a real fault of a step shows again in exact arithmetic
                result.unscreened[members] = True
            else:
                for name, length in lengths.items():
                    if is_numeric(value := own.get(name)) and len(items := rows(value)) == length:
                        for at, item in enumerate(items):
                            result.values[name][members, at] = item.floats if isinstance(item, Batch) else float(item)
    return result


def _holds_batch(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return Batch in map(type, value.flat)
    return isinstance(value, Batch) or type_of(value) in (TREE, RULE)


def _some(value: Any, mask: np.ndarray) -> Any:
    return type_of(value).map(value, lambda item: _some_of(item, mask), thresholds=True)


def _some_of(item: Any, mask: np.ndarray) -> Any:
    return Batch(item.floats[mask]) if isinstance(item, Batch) else item


def stacked(scopes: Sequence[Scope], names: Iterable[str]) -> Iterator[tuple[list[int], Scope]]:
    """Groups of scopes that differ only in their numbers: each group's positions, and one scope of batches."""
    names, groups = list(names), defaultdict(list)
    for position, scope in enumerate(scopes):
        groups[tuple([_shape(scope.get(name)) for name in names])].append(position)
    for positions in groups.values():
        first = scopes[positions[0]]
        yield (
            positions,
            first | {name: _stack([scopes[at][name] for at in positions]) for name in names if name in first},
        )


def _shape(value: Any) -> Any:
    own = type_of(value)
    if own in (NUMBER, VECTOR, MATRIX):
        return own, getattr(value, "shape", ())
    return (value.shape, *rows(value)) if isinstance(value, np.ndarray) else value


def _stack(values: list[Any]) -> Any:
    own = type_of(values[0])
    if own is MATRIX:
        return np.array([_stack(list(columns)) for columns in zip(*values)])
    if own is VECTOR:
        return vector(map(_stack, map(list, zip(*values))))
    # What is the same for all stays exact, so that it can still be counted with.
    return (
        Batch(np.array(values, dtype=float)) if own is NUMBER and values.count(values[0]) < len(values) else values[0]
    )
