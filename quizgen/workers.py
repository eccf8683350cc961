"""Running a task over many items, on several cores where that is safe, with the same results either way."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

# Wraps the items of a long task, with a few words on what is being done.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_WORKERS = 4  # each holds its own caches, and the parent's share of the work does not shrink
_WORTHWHILE = 200  # variants or so; less is done before workers have started
_LARGEST_BATCH = 100
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]
_native_threads = False


def silently(items: Sequence[Any], _: str) -> Iterable[Any]:
    return items


def note_native_threads() -> None:
    """Say that a library has started threads of its own, which a forked copy of this process would wait for in vain."""
    global _native_threads
    _native_threads = True


def _workers() -> int:
    # Forked workers inherit the compiled problems. Windows cannot fork, and macOS cannot do so safely.
    if sys.platform != "linux" or _native_threads or threading.active_count() > 1:  # a worker has two
        return 1
    from multiprocessing import current_process

    return 1 if current_process().daemon else min(_MOST_WORKERS, len(os.sched_getaffinity(0)))


def each(
    task: Callable[[Item], Outcome], items: Sequence[Item], effort: int, progress: Progress = silently, label: str = ""
) -> list[Outcome]:
    """The task's outcome for each item, in order. `effort` is about how many variants the whole job handles.

    The task may run in another process, so it must hand back all that it has to say.
    """
    workers = _workers() if effort >= _WORTHWHILE and len(items) > 1 else 1
    if workers == 1:
        return [task(item) for item in progress(items, label)]
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    global _inherited
    _inherited = task, items
    size = min(_LARGEST_BATCH, max(1, len(items) // (16 * workers)))
    batches = [range(start, min(start + size, len(items))) for start in range(0, len(items), size)]
    pool = ProcessPoolExecutor(workers, get_context("fork"), _start_worker)
    try:
        outcomes: Iterator[Outcome] = chain.from_iterable(pool.map(_run_batch, batches))
        return [next(outcomes) for _ in progress(items, label)]
    except BrokenExecutor:
        raise OSError(0, "a worker process was stopped, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
        del _inherited


def _start_worker() -> None:
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.freeze()  # collecting inherited objects would copy every page that holds one


def _run_batch(positions: range) -> list[Any]:
    task, items = _inherited
    return [task(items[position]) for position in positions]
