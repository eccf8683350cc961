"""Flushing the databases' logs to the disk before any answer leaves, once for all the requests that are waiting.

SQLite would flush at each commit, on the one thread that serves everybody. A rush would then go at the disk's pace.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from quizgen.store.desk import Unwritable


class Flusher:
    def __init__(self) -> None:
        self.unflushed: set[Path] = set()  # the databases add their logs to it
        self._latest: asyncio.Task[None] | None = None
        self._has_begun = True

    async def flush(self) -> None:
        """When it returns, all that had been written when it was called is on the disk."""
        if self.unflushed and self._has_begun:
            self._latest, self._has_begun = asyncio.create_task(self._round(self._latest)), False
        if self._latest and not self._latest.done():
            await asyncio.shield(self._latest)

    async def _round(self, previous: asyncio.Task[None] | None) -> None:
        if previous and not previous.done():
            await asyncio.wait([previous])
        logs, self._has_begun = list(self.unflushed), True
        self.unflushed.clear()
        try:
            await asyncio.to_thread(_flush, logs)
        except OSError as error:
            self.unflushed.update(logs)
            raise Unwritable(f"cannot be flushed: {error.strerror}", "Check the disk.", logs[0].parent) from None


def _flush(logs: list[Path]) -> None:
    for log in logs:
        # A log that has gone was moved into its database, which SQLite flushes itself.
        with suppress(FileNotFoundError), open(log, "rb+") as file:
            os.fsync(file.fileno())
