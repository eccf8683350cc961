"""Running a task over many items on several cores, with the same results as on one."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

# Wraps the items of a long task, with a few words on what is being done.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The environment variable that says how workers start: "spawn" (the default), "fork" or "none". Forking is quicker,
# but safe only in a program that has no other threads, so a program must ask for it.
START = "QUIZGEN_WORKERS"

_MOST_WORKERS = 4  # each holds its own caches, and the parent's share of the work does not shrink
_WORTHWHILE = {"fork": 200, "spawn": 1500}  # variants or so; less is done before workers have started
_LARGEST_BATCH = 100


def silently(items: Sequence[Any], _: str) -> Iterable[Any]:
    return items


def stop_forking() -> None:
    """For a library that has started threads of its own, which a forked worker would wait for in vain."""
    if os.environ.get(START) == "fork":
        os.environ[START] = "spawn"


def each(
    task: Callable[[Item], Outcome], items: Sequence[Item], effort: int, progress: Progress = silently, label: str = ""
) -> list[Outcome]:
    """The task's outcome for each item, in order. `effort` is about how many variants the whole job handles.

    The task may be pickled and run in another process, so it must hand back all that it has to say.
    """
    if (workers := min(workers_for(effort), len(items))) < 2:
        return [task(item) for item in progress(items, label)]
    with closing(_in_workers(task, items, workers, os.environ.get(START, "spawn"))) as outcomes:
        return [next(outcomes) for _ in progress(items, label)]


def workers_for(effort: int) -> int:
    start = os.environ.get(START, "spawn")
    return cores() if start in _WORTHWHILE and effort >= _WORTHWHILE[start] else 1


def cores() -> int:
    from multiprocessing import current_process

    if current_process().daemon or getattr(sys, "frozen", False):  # neither can start a Python of its own
        return 1
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def _context(start: str) -> Any:
    if start == "fork":
        from multiprocessing import get_context

        return get_context("fork")
    # Python's own spawn would run the user's script again in every worker; loky's does not.
    from loky.backend.context import get_context as get_loky_context

    return get_loky_context("loky")


def _in_workers(task: Callable[[Item], Outcome], items: Sequence[Item], workers: int, start: str) -> Any:
    from multiprocessing.connection import wait

    size, context = min(_LARGEST_BATCH, max(1, len(items) // (16 * workers))), _context(start)
    batches = [range(first, min(first + size, len(items))) for first in range(0, len(items), size)]
    waiting: Iterator[range] = iter(batches)
    processes, busy, finished = [], dict[Any, range](), dict[range, Any]()

    def hand_out(connection: Any) -> None:
        if batch := next(waiting, None):
            busy[connection] = batch
            connection.send(batch)

    try:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(task, items, theirs, os.getpid()), daemon=True)
            process.start()
            processes.append(process)
            theirs.close()
            hand_out(ours)
        for batch in batches:
            while batch not in finished:
                ready: list[Any] = wait(list(busy))
                for connection in ready:
                    finished[busy.pop(connection)] = connection.recv()
                    hand_out(connection)
            if isinstance(outcomes := finished.pop(batch), Exception):
                raise outcomes
            yield from outcomes
    except (EOFError, ConnectionError):
        raise OSError(0, "a worker process was stopped, perhaps for lack of memory") from None
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _work(task: Callable[[Any], Any], items: Sequence[Any], connection: Any, parent: int) -> None:
    import time
    import traceback

    def leave_with_parent() -> None:
        while os.getppid() == parent or sys.platform == "win32":  # on Windows, the broken pipe ends a worker
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.freeze()  # collecting inherited objects would copy every page that holds one
    gc.set_threshold(
        3_000, 100, 100
    )  # a variant is garbage in cycles, and is cheapest to free while still in the cache
    while True:
        try:
            batch = connection.recv()
        except EOFError:
            return
        try:
            connection.send([task(items[position]) for position in batch])
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            connection.send(error)
