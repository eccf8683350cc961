"""Flushing the databases' logs to the disk before any answer leaves, once for all the requests that are waiting.

SQLite would flush at each commit, on the one thread that serves everybody. A rush would then go at the disk's pace.
"""

import asyncio
import os
from pathlib import Path

from quizgen.store.desk import Unwritable

_Failures = dict[Path, OSError]
_sync = getattr(os, "fdatasync", os.fsync)  # as SQLite does; a file's times need not wait for the disk


class Flusher:
    def __init__(self) -> None:
        self.unflushed: set[Path] = set()  # the databases add their logs to it
        self._latest: asyncio.Task[_Failures] | None = None
        self._has_begun = True

    async def flush(self, folder: Path | None) -> None:
        """When it returns, all that had been written in the folder is on the disk. Other folders may have failed."""
        if self.unflushed and self._has_begun:
            self._latest, self._has_begun = asyncio.create_task(self._round(self._latest)), False
        for log, error in (await asyncio.shield(self._latest)).items() if self._latest else ():
            if log.parent == folder:
                raise Unwritable(f"cannot be flushed: {error.strerror}", "Check the folder and the disk.", log)

    async def _round(self, previous: asyncio.Task[_Failures] | None) -> _Failures:
        if previous:
            await previous
        logs, self._has_begun = list(self.unflushed), True
        self.unflushed.clear()
        failures = await asyncio.to_thread(_flush, logs)
        self.unflushed.update(failures)
        return failures


def _flush(logs: list[Path]) -> _Failures:
    failures = {}
    for log in logs:
        try:
            with open(log, "rb+") as file:  # which fails if the folder has been deleted, as SQLite's writes do not
                _sync(file.fileno())
        except OSError as error:
            failures[log] = error
    return failures
