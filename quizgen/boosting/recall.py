"""Remembering the latest searches for a split, since a step's ties, working and mistakes all ask for the same one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from .approximate import FUNCTION_HOOK
from .batch import FOLLOWING
from .exact import PEN

Function = TypeVar("Function", bound=Callable[..., Any])
_KEPT = 32


def remembered(function: Function) -> Function:
    """Arguments are known by identity, since a vector cannot be hashed. So nobody may change one, or the result."""
    recent: dict[tuple[int, ...], tuple[Any, ...]] = {}

    @wraps(function)
    def recalled(*arguments: Any) -> Any:
        if PEN.get() or FUNCTION_HOOK.get() or FOLLOWING.get(None):  # these watch the working, so it must be done again
            return function(*arguments)
        if (found := recent.get(key := tuple(map(id, arguments)))) is None:
            if len(recent) >= _KEPT:
                recent.clear()
            found = recent[key] = function(*arguments), arguments  # while they are held, no other can have their ids
        return found[0]

    return cast(Function, recalled)
