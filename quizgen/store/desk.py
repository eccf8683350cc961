"""grades/serving.sqlite: what a server must remember that is no grade, such as links and work in progress.

Unlike the ledger's, its rows change. One server writes it, and any command may read it.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from quizgen.errors import InputError, excerpt

DESK = "serving.sqlite"
FORMAT = 1
_Row = TypeVar("_Row")


class Unwritable(InputError):
    """A database cannot take a change, as on a full disk. None of the change was kept."""


@contextmanager
def database_faults(path: Path, if_damaged: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeError) as error:
        # SQLite's general code stands for a missing table or column, and the others for the disk or a lock.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            mend = "Close any program that has it open, and check the permissions and the free space."
            raise Unwritable(f"cannot be used: {error}", mend, path) from None
        raise InputError(f"is damaged: {excerpt(str(error), 100)}", if_damaged, path) from None


def checksum(*cells: str | bytes) -> int:
    """Kept with each row, since SQLite does not notice a changed byte, and that could change an answer."""
    return zlib.crc32(b"\0".join([cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells]))


def check_format(database: sqlite3.Connection, known: int, path: Path) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > known:
        raise InputError(f"has format {version}, and this quizgen reads format {known}", "Upgrade quizgen.", path)
    return version


def use_log(database: sqlite3.Connection, flushes_itself: bool) -> None:
    """With a write-ahead log no reader holds up a writer, and flushing that one file makes a change safe."""
    database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {'FULL' if flushes_itself else 'NORMAL'}")


def note_change(path: Path, unflushed: set[Path] | None) -> None:
    if unflushed is not None:
        unflushed.add(path.with_name(f"{path.name}-wal"))


class Desk:
    """Named shelves of rows, in a file that only its owner can read.

    With `unflushed`, a change only adds the log's path to that, and the caller flushes it.
    """

    def __init__(self, path: Path, unflushed: set[Path] | None = None) -> None:
        self.path, self.unflushed = path, unflushed
        if not path.exists():
            path.touch(0o600)
        with self.faults():
            self.database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            use_log(self.database, flushes_itself=unflushed is None)
            if not check_format(self.database, FORMAT, path):
                self.database.executescript(
                    "CREATE TABLE IF NOT EXISTS rows "
                    "(shelf TEXT, key TEXT, content BLOB, checksum INTEGER, PRIMARY KEY (shelf, key)); "
                    f"PRAGMA user_version = {FORMAT}"
                )
            for *cells, stored in self.database.execute("SELECT shelf, key, content, checksum FROM rows"):
                if checksum(*cells) != stored:
                    raise sqlite3.DatabaseError(f"a row of its {cells[0]} has changed since quizgen wrote it")

    @contextmanager
    def faults(self) -> Iterator[None]:
        with database_faults(self.path, "Restore it from a backup."):
            yield

    def close(self) -> None:
        self.database.close()


class Shelf(Mapping[str, _Row], Generic[_Row]):
    """Rows by key, read from memory. A change is in the file before it shows."""

    def __init__(self, desk: Desk, name: str, model: type[_Row]) -> None:
        self._desk, self._name = desk, name
        with desk.faults():
            rows = desk.database.execute("SELECT key, content FROM rows WHERE shelf = ? ORDER BY rowid", (name,))
            self._rows = {key: msgspec.json.decode(content, type=model) for key, content in rows}

    def __getitem__(self, key: str) -> _Row:
        return self._rows[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __setitem__(self, key: str, row: _Row) -> None:
        self.change({key: row})

    def change(self, rows: Mapping[str, _Row | None]) -> None:
        """All or nothing. None removes a row."""
        if not (rows := {key: row for key, row in rows.items() if row != self._rows.get(key)}):
            return
        kept = {key: row for key, row in rows.items() if row is not None}
        gone, database = rows.keys() - kept.keys(), self._desk.database
        written = [(self._name, key, msgspec.json.encode(row)) for key, row in kept.items()]
        with self._desk.faults(), database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany(
                "INSERT INTO rows VALUES (?, ?, ?, ?) ON CONFLICT (shelf, key) "
                "DO UPDATE SET content = excluded.content, checksum = excluded.checksum",
                [(*cells, checksum(*cells)) for cells in written],
            )
            database.executemany("DELETE FROM rows WHERE shelf = ? AND key = ?", [(self._name, key) for key in gone])
        note_change(self._desk.path, self._desk.unflushed)
        self._rows |= kept
        for key in gone:
            del self._rows[key]
