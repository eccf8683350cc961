"""The ledger's SQLite file: tables of JSON rows that can only be added to."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from quizgen.errors import InputError

from .desk import check_format, database_faults, note_change, use_log

FORMAT = 1
_WAIT = 60  # seconds for another writer, whose transactions are all short
_SERVER_WAIT = 5  # since every other request waits too
_TABLES = {
    "entries": "key TEXT NOT NULL UNIQUE, student TEXT NOT NULL, content TEXT NOT NULL",
    "events": "content TEXT NOT NULL",
    "decisions": "content TEXT NOT NULL",
    "pages": "key TEXT NOT NULL UNIQUE, content TEXT NOT NULL",
    "images": "key TEXT NOT NULL UNIQUE, content BLOB NOT NULL",
    "owner": "set_id TEXT NOT NULL",
}


class LedgerFile:
    """A command opens it for each transaction, with SQLite's usual journal, which leaves one whole file."""

    def __init__(self, path: Path, set_id: str) -> None:
        self.path, self.set = path, set_id
        self._kept_open: sqlite3.Connection | None = None
        self._unflushed: set[Path] | None = None

    def read(self, after: Mapping[str, int]) -> dict[str, list[tuple[int, str]]]:
        """The number and content of each table's later rows."""
        query = "SELECT number, content FROM {} WHERE number > ? ORDER BY number"
        with self._transaction("DEFERRED") as database:
            there = self._tables(database)
            return {
                table: database.execute(query.format(table), (last,)).fetchall() if table in there else []
                for table, last in after.items()
            }

    def images(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The JPEG files of some crops or pages. Unlike other rows, they are never all in memory."""
        query = "SELECT key, content FROM images WHERE key = ?"
        with self._transaction("DEFERRED") as database:
            return dict(row for key in keys for row in database.execute(query, (key,)))

    def add(self, rows: Mapping[str, Sequence[tuple[str | bytes, ...]]]) -> None:
        """All or nothing. An entry that is there already is passed over."""
        with self._transaction("IMMEDIATE") as database:
            self._set_up(database)
            for table, added in rows.items():
                if added:
                    database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (NULL{', ?' * len(added[0])})", added)
        note_change(self.path, self._unflushed)

    def keep_open(self, unflushed: set[Path]) -> None:
        """For a server, which looks and writes often, and flushes the paths in `unflushed` itself."""
        with self.faults():
            self._kept_open, self._unflushed = self._connect(_SERVER_WAIT), unflushed
            use_log(self._kept_open, flushes_itself=False)

    def version(self) -> int:
        """While it is kept open, this changes whenever another process has written."""
        with self.faults():
            return self._kept_open.execute("PRAGMA data_version").fetchone()[0] if self._kept_open else 0

    def close(self) -> None:
        """The last to close it leaves one whole file again."""
        if self._kept_open:
            with closing(self._kept_open), suppress(sqlite3.Error):
                self._kept_open.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
            self._kept_open = None

    def faults(self) -> AbstractContextManager[None]:
        mend = "Restore it from a backup, or move its folder aside and grade every submission again."
        return database_faults(self.path, mend)

    def _tables(self, database: sqlite3.Connection) -> set[str]:
        """Those that are there so far."""
        if not check_format(database, FORMAT, self.path):
            return set()
        if database.execute("SELECT set_id FROM owner").fetchone() != (self.set,):
            raise InputError("holds the grades of another set", "Choose another folder with --out.", self.path.parent)
        return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def _set_up(self, database: sqlite3.Connection) -> None:
        there = self._tables(database)
        for table in [table for table in _TABLES if table not in there]:
            database.execute(f"CREATE TABLE {table} (number INTEGER PRIMARY KEY, {_TABLES[table]})")
            for change in ("UPDATE", "DELETE"):
                database.execute(
                    f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} "
                    "BEGIN SELECT RAISE(ABORT, 'the ledger is only added to'); END"
                )
        if not there:
            database.execute("CREATE INDEX by_student ON entries (student)")
            database.execute("INSERT INTO owner VALUES (NULL, ?)", (self.set,))
            database.execute(f"PRAGMA user_version = {FORMAT}")

    def _connect(self, wait: float = _WAIT) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=wait, isolation_level=None, check_same_thread=False)

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        kept = self._kept_open
        with self.faults(), nullcontext(kept) if kept else closing(self._connect()) as database, database:
            database.execute(f"BEGIN {kind}")
            yield database
