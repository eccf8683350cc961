"""The ledger's SQLite file: tables of JSON rows that can only be added to."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from quizgen.errors import InputError

from .desk import check_format, checksum, database_faults, note_change, use_log

FORMAT = 1
_WAIT = 60  # seconds for another writer, whose transactions are all short
_SERVER_WAIT = 5  # since every other request waits too
_JSON = "content TEXT NOT NULL, checksum INTEGER NOT NULL"
_TABLES = {
    "entries": f"key TEXT NOT NULL UNIQUE, student TEXT NOT NULL, {_JSON}",
    "events": _JSON,
    "decisions": _JSON,
    "pages": f"key TEXT NOT NULL UNIQUE, {_JSON}",
    "images": "key TEXT NOT NULL UNIQUE, content BLOB NOT NULL, checksum INTEGER NOT NULL",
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
        with self._transaction("DEFERRED") as database:
            there = self._tables(database)
            return {
                table: _rows_after(database, table, last) if table in there else [] for table, last in after.items()
            }

    def images(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The JPEG files of some crops or pages. Unlike other rows, they are never all in memory."""
        query = "SELECT key, content, checksum FROM images WHERE key = ?"
        with self._transaction("DEFERRED") as database:
            rows = [row for key in keys for row in database.execute(query, (key,))]
            if any(checksum(content) != stored for _, content, stored in rows):
                raise sqlite3.DatabaseError("a scanned picture has changed since quizgen wrote it")
        return {key: content for key, content, _ in rows}

    def add(self, rows: Mapping[str, Sequence[tuple[str | bytes, ...]]]) -> None:
        """All or nothing. An entry that is there already is passed over."""
        with self._transaction("IMMEDIATE") as database:
            self._set_up(database)
            for table, added in rows.items():
                if added:
                    statement = f"INSERT OR IGNORE INTO {table} VALUES (NULL{', ?' * len(added[0])}, ?)"
                    database.executemany(statement, [(*row, checksum(row[-1])) for row in added])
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


def _rows_after(database: sqlite3.Connection, table: str, last: int) -> list[tuple[int, str]]:
    """Rows are numbered without gaps, since none is ever removed."""
    rows: list[tuple[int, str]] = []
    query = f"SELECT number, CAST(content AS TEXT), checksum FROM {table} WHERE rowid > ? ORDER BY rowid"
    for expected, (number, content, stored) in enumerate(database.execute(query, (last,)), last + 1):
        if (number, stored) != (expected, checksum(content)):
            raise sqlite3.DatabaseError(f"row {expected} of its {table} has changed since quizgen wrote it")
        rows.append((number, content))
    return rows
