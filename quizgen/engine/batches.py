"""Working a problem for many sets of numbers at once, in floats, to see which are worth working exactly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.batch import FOLLOWING, Batch, Following, NeedsExact, floats_of
from quizgen.boosting.exact import rows, vector

from .problem import Node, work
from .scope import Run, Scope, StepFailure
from .values import MATRIX, NUMBER, VECTOR, is_numeric, type_of

SMALLEST = 4  # fewer than this are quicker to work exactly


class Screened(NamedTuple):
    values: np.ndarray  # a row of floats for each member of the batch, NaN where it has no such value
    unscreened: np.ndarray  # a mask of the members that floats could not work


def run_batch(
    nodes: Sequence[Node],
    replaced: Mapping[str, Run],
    scope: Scope,
    size: int,
    wanted: str,
    length: int,
    smallest: int = SMALLEST,
) -> Screened:
    """Work some steps on a scope that holds batches. The `wanted` value has `length` components.

    Members that take another branch of a step are worked again from there, unless they are fewer than `smallest`,
    or so scattered that the last branch served fewer than that.
    """
    result = Screened(np.full((size, length), np.nan), np.zeros(size, bool))
    pending = [(np.ones(size, bool), dict(scope), 0)]
    with np.errstate(all="ignore"):
        while pending:
            members, own, first = pending.pop()
            token = FOLLOWING.set(following := Following(members))
            try:
                for position, node in enumerate(nodes[first:], first):
                    before, count, name = own.get(node.name), following.count, node.name
                    work((node,), replaced, own)
                    if following.count < count:
                        left, members = members & ~following.mask, following.mask
                        if min(following.count, count - following.count) < smallest:
                            result.unscreened[left] = True
                        else:
                            pending.append((left, own | {name: before}, position))
            except (NeedsExact, StepFailure):  # a real fault of a step shows again in exact arithmetic
                result.unscreened[members] = True
            else:
                if is_numeric(value := own.get(wanted)) and len(items := rows(value)) == length:
                    for at, item in enumerate(items):
                        np.copyto(result.values[:, at], floats_of(item), where=members)
            finally:
                FOLLOWING.reset(token)
    return result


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
