"""grades/ledger.sqlite: everything that was handed in, and what was later decided about it. No row ever changes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from quizgen.errors import InputError, Place
from quizgen.files.keeping import digest

from .decisions import Decision
from .desk import check_format, database_faults, note_change, use_log
from .manifest import Item
from .markings import Marking

LEDGER = "ledger.sqlite"
FORMAT = 1
# Whose clock gave a time.
STUDENT, TABLE, PLATFORM, SERVER = "student", "table", "platform", "server"
# What an event says of an entry. The first three are also an entry's states.
STANDS, REVISED, REPLACED = "stands", "revised", "replaced"
MERGED = "merged"  # its blanks keep the earlier answers
VOUCHED = "vouched"  # the instructor passed its file by name
FOUND = "found"  # it was read again, from another file
DAY_FIRST = "day-first"  # a later copy of its table showed how the dates are written
OVERRIDDEN = "overridden"  # of an override, not an entry: which entries there were when it was made
MARKED = "marked"  # of a written answer, not an entry: what a person decided

_WAIT = 60  # seconds for another writer, whose transactions are all short
_SERVER_WAIT = 5  # since every other request waits too
_TABLES = {
    "entries": "key TEXT NOT NULL UNIQUE, student TEXT NOT NULL, content TEXT NOT NULL",
    "events": "content TEXT NOT NULL",
    "decisions": "content TEXT NOT NULL",
    "owner": "set_id TEXT NOT NULL",
}
_Row = TypeVar("_Row")


class Claim(msgspec.Struct, omit_defaults=True, gc=False):
    """What a submission says about whose it is."""

    who: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    uploader: tuple[str, ...] = ()
    set: str = ""
    token: str = ""
    accounts: tuple[str, ...] = ()


class Source(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A file's full path, and its path from the set's folder. Either may outlast a move."""

    absolute: str
    relative: str


class Redrawn(msgspec.Struct, frozen=True, gc=False):
    """The numbers of a further attempt at a served sheet, in place of those in the manifest."""

    number: int  # of the sitting that they were drawn for
    items: list[Item]
    corrections: int  # how many the set had had by then


class Entry(msgspec.Struct, omit_defaults=True, gc=False):
    """One submission. One that cannot be marked has a `fault`, and no `student`."""

    key: str  # a digest of what it says, by which it is known
    student: str
    answers: dict[str, str]
    issue: int = 0  # 0 where it does not say which sheet it is for
    sheets: int = 1  # how many the student had been issued by then
    time: str = ""  # as it was written
    clock: str = ""
    day_first: bool | None = None
    saved: str = ""  # the student's own time, where a better clock gave `time`
    sender: str = ""  # the platform's account
    sequence: int = 0  # the platform's own count, where it gives no time
    flagged_late: bool = False  # by the platform
    batch: int = 0  # the command that brought it, or that brought the row it revises
    received: str = ""
    file: str = ""  # as it is shown
    line: int | None = None
    sources: tuple[Source, ...] = ()
    fault: str = ""
    concerns: tuple[str, ...] = ()  # the students whom a fault is reported to
    claim: Claim | None = None  # kept while it matches nobody, since the student may yet be added
    checksums: tuple[int, ...] = ()  # of the files that a format-1 record made it from
    merged: bool = False
    vouched: bool = True  # false for a file in a pile, where neither a sheet nor a platform shows who sent it
    state: str = STANDS
    sitting: int = 0  # of served work; the entries of one sitting use one attempt between them
    collected: bool = False  # it was only saved, and time ran out
    redrawn: Redrawn | None = None

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    @property
    def about(self) -> tuple[str, ...]:
        return self.concerns or (self.student,)

    @property
    def redraw(self) -> int:
        """Which numbers it answers: 0 for those in the manifest."""
        return self.redrawn.number if self.redrawn else 0


class Event(msgspec.Struct, omit_defaults=True, gc=False):
    kind: str
    key: str
    batch: int
    at: str = ""
    source: Source | None = None
    day_first: bool | None = None
    entries: tuple[str, ...] = ()
    marking: Marking | None = None


def key_of(*content: object) -> str:
    return digest(msgspec.json.encode(content, order="sorted"))


class Ledger:
    """The rows as they were when it was opened, with the events applied. What is added is written by `save`.

    Rows refer to each other by key, so another process may add its own at any time.
    """

    def __init__(self, folder: Path, set_id: str, now: str = "") -> None:
        self.path, self.set, self.now = folder / LEDGER, set_id, now
        self.overridden: dict[str, tuple[str, ...]] = {}
        self.markings: dict[str, Marking] = {}  # the latest for each answer's id
        self.marking_history: dict[tuple[str, Marking], None] = {}  # each with its time
        self.marked_before: set[tuple[str, str]] = set()  # every id and version that there has been
        self.entries: dict[str, Entry] = {}
        self.about: dict[str, list[Entry]] = {}  # by student
        self.decisions: list[Decision] = []
        self.decided: dict[str, list[Decision]] = {}  # by student
        self.batch = 1
        self._unsaved_entries: list[Entry] = []
        self._unsaved_events: list[Event] = []
        self._read_to = dict.fromkeys(_TABLES, 0)
        self._kept_open: sqlite3.Connection | None = None
        self._unflushed: set[Path] | None = None
        self.catch_up()

    def catch_up(self) -> set[str]:
        """Take in the rows that have been written since the last look. Returns whom they are about."""
        if not self.path.exists():
            return set()
        with self._transaction("DEFERRED") as database:
            tables = self._tables(database)
            read_to = dict(self._read_to)

            def rows(table: str, model: type[_Row]) -> list[_Row]:
                query = f"SELECT number, content FROM {table} WHERE number > ? ORDER BY number"
                if not (found := database.execute(query, (read_to[table],)).fetchall() if table in tables else []):
                    return []
                read_to[table] = found[-1][0]
                return msgspec.json.decode(f"[{','.join(row for _, row in found)}]", type=list[model])  # type: ignore[valid-type]

            entries, events, decisions = rows("entries", Entry), rows("events", Event), rows("decisions", Decision)
        self._read_to = read_to
        for entry in entries:
            self._hold(entry)
        for event in events:
            self._apply(event)
        for decision in decisions:
            self.decisions.append(decision)
            self.decided.setdefault(decision.student, []).append(decision)
        self.batch = max([self.batch, *(own.batch + 1 for own in entries), *(own.batch + 1 for own in events)])
        changed = [*entries, *(self.entries[own.key] for own in events if own.key in self.entries)]
        marked = [own.marking for own in events if own.marking]
        return (
            {who for own in changed for who in own.about}
            | {own.student for own in decisions}
            | {own.student for own in marked}
        )

    def add(self, entry: Entry) -> None:
        if self._hold(self._stamped(entry)):
            self._unsaved_entries.append(replace(entry))

    def _stamped(self, entry: Entry) -> Entry:
        entry.batch, entry.received = entry.batch or self.batch, entry.received or self.now
        return entry

    def _hold(self, entry: Entry) -> bool:
        if is_new := self.entries.setdefault(entry.key, entry) is entry:
            for who in entry.about:
                self.about.setdefault(who, []).append(entry)
        return is_new

    def note(
        self,
        kind: str,
        key: str,
        source: Source | None = None,
        day_first: bool | None = None,
        entries: tuple[str, ...] = (),
        marking: Marking | None = None,
    ) -> None:
        self._apply(event := Event(kind, key, self.batch, self.now, source, day_first, entries, marking))
        self._unsaved_events.append(event)

    def standing(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.state == STANDS]

    def save(self) -> None:
        """All or nothing, and on the disk when it returns."""
        if self.path.exists() and not self._unsaved_entries and not self._unsaved_events:
            return
        self.write(self._unsaved_entries, self._unsaved_events)
        self._unsaved_entries, self._unsaved_events = [], []

    def write(
        self, entries: Sequence[Entry] = (), events: Sequence[Event] = (), decisions: Sequence[Decision] = ()
    ) -> None:
        """Straight to the file. The rows show here only after `catch_up`, so never if this fails."""
        rows = [(own.key, own.student, _text(self._stamped(own))) for own in entries]
        with self._transaction("IMMEDIATE") as database:
            self._set_up(database)
            database.executemany("INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?)", rows)
            for table, added in (("events", events), ("decisions", decisions)):
                database.executemany(f"INSERT INTO {table} VALUES (NULL, ?)", [(_text(own),) for own in added])
        note_change(self.path, self._unflushed)

    def keep_open(self, unflushed: set[Path]) -> None:
        """For a server, which looks and writes often, and flushes the paths in `unflushed` itself."""
        with self._faults():
            self._kept_open, self._unflushed = self._connect(_SERVER_WAIT), unflushed
            use_log(self._kept_open, flushes_itself=False)

    def version(self) -> int:
        """While it is kept open, this changes whenever another process has written."""
        with self._faults():
            return self._kept_open.execute("PRAGMA data_version").fetchone()[0] if self._kept_open else 0

    def close(self) -> None:
        """The last to close it leaves one whole file again."""
        if self._kept_open:
            with closing(self._kept_open), suppress(sqlite3.Error):
                self._kept_open.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
            self._kept_open = None

    def _apply(self, event: Event) -> None:
        if event.kind == OVERRIDDEN:
            self.overridden[event.key] = event.entries
            return
        if event.marking:
            self.markings[event.key] = event.marking
            self.marking_history[event.at, event.marking] = None
            self.marked_before.add((event.key, event.marking.version))
            return
        entry = self.entries[event.key]
        if event.kind in (STANDS, REVISED, REPLACED):
            entry.state = event.kind
        elif event.kind == FOUND and event.source:
            entry.sources += (event.source,)
        elif event.kind == DAY_FIRST:
            entry.day_first = event.day_first
        entry.merged |= event.kind == MERGED
        entry.vouched |= event.kind == VOUCHED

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

    def _faults(self) -> AbstractContextManager[None]:
        mend = "Restore it from a backup, or move its folder aside and grade every submission again."
        return database_faults(self.path, mend)

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        """But for a server, SQLite's usual journal is kept, since it leaves one whole file between transactions."""
        kept = self._kept_open
        with self._faults(), nullcontext(kept) if kept else closing(self._connect()) as database, database:
            database.execute(f"BEGIN {kind}")
            yield database


def _text(row: msgspec.Struct) -> str:
    return msgspec.json.encode(row).decode()
