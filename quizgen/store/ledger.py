"""grades/ledger.sqlite: everything that was handed in, and what was later decided about it. No row ever changes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from quizgen.errors import Place
from quizgen.files.keeping import digest

from .decisions import Decision
from .ledger_file import LedgerFile
from .manifest import Item
from .markings import Marking
from .scans import PaperScript, ScannedPage, Scans

LEDGER = "ledger.sqlite"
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


class Attribution(msgspec.Struct, omit_defaults=True, gc=False):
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
    claim: Attribution | None = None  # kept while it matches nobody, since the student may yet be added
    checksums: tuple[int, ...] = ()  # of the files that a format-1 record made it from
    merged: bool = False
    vouched: bool = True  # false for a file in a pile, where neither a sheet nor a platform shows who sent it
    state: str = STANDS
    sitting: int = 0  # of served work; the entries of one sitting use one attempt between them
    collected: bool = False  # it was only saved, and time ran out
    redrawn: Redrawn | None = None
    version: str = ""  # the letter, where it says which version it answers
    scanned: bool = False  # it is no row, but what the scanned pages and the confirmations add up to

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


def script_key(student: str, script: PaperScript) -> str:
    return key_of("scanned", student, script.issue, script.version)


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
        self.scans = Scans()
        self.batch = 1
        self._unsaved_entries: list[Entry] = []
        self._unsaved_events: list[Event] = []
        self._read_to = dict.fromkeys(("entries", "events", "decisions", "pages"), 0)
        self.file = LedgerFile(self.path, set_id)
        self.catch_up()

    def catch_up(self) -> set[str]:
        """Take in the rows that have been written since the last look. Returns whom they are about."""
        if not self.path.exists():
            return set()
        found = self.file.read(self._read_to)
        with self.file.faults():
            entries = msgspec.json.decode(_joined(found["entries"]), type=list[Entry])
            events = msgspec.json.decode(_joined(found["events"]), type=list[Event])
            decisions = msgspec.json.decode(_joined(found["decisions"]), type=list[Decision])
            pages = msgspec.json.decode(_joined(found["pages"]), type=list[ScannedPage])
        self._read_to |= {table: rows[-1][0] for table, rows in found.items() if rows}
        scanned = {who for page in pages for who in self.scans.add(page)}
        self._add_up(scanned)
        for entry in entries:
            self._hold(entry)
        for event in events:
            self._apply(event)
        for decision in decisions:
            self.decisions.append(decision)
            self.decided.setdefault(decision.student, []).append(decision)
            scanned |= (owners := self.scans.decide(decision))
            if not decision.part[:1].isdigit():  # a page may change hands again, and an override refer to this entry
                self._add_up(owners)
        self._add_up(scanned)
        self.batch = max([self.batch, *(own.batch + 1 for some in (entries, events, pages) for own in some)])
        changed = [*entries, *(self.entries[own.key] for own in events if own.key in self.entries)]
        marked = [own.marking for own in events if own.marking]
        return (
            {who for own in changed for who in own.about}
            | {own.student for own in decisions}
            | {own.student for own in marked}
            | scanned
        )

    def _add_up(self, students: set[str]) -> None:
        """Bring up to date the entries that stand for their scanned pages."""
        for who in sorted(students):
            for old in self.about.get(who, ()):
                old.state = REVISED if old.scanned else old.state
            for script in self.scans.scripts(who):
                self._hold(Entry(key := script_key(who, script), who, {}, script.issue, script.issue, scanned=True))
                entry, first = self.entries[key], min(script.pages, key=lambda page: page.batch)
                entry.answers, entry.version, entry.state = script.answers, script.version, STANDS
                entry.file, entry.batch, entry.received = first.place, first.batch, first.received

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
        """All or nothing."""
        if self.path.exists() and not self._unsaved_entries and not self._unsaved_events:
            return
        self.write(self._unsaved_entries, self._unsaved_events)
        self._unsaved_entries, self._unsaved_events = [], []

    def write(
        self, entries: Sequence[Entry] = (), events: Sequence[Event] = (), decisions: Sequence[Decision] = ()
    ) -> None:
        """Straight to the file. The rows show here only after `catch_up`, so never if this fails."""
        self.file.add(
            {
                "entries": [(own.key, own.student, _text(self._stamped(own))) for own in entries],
                "events": [(_text(own),) for own in events],
                "decisions": [(_text(own),) for own in decisions],
            }
        )

    def write_page(self, page: ScannedPage, images: Mapping[str, bytes]) -> None:
        """A page and its crops together, so that a run which is cut short keeps every page that it finished."""
        stamped = replace(page, batch=self.batch, received=self.now)
        self.file.add({"pages": [(page.key, _text(stamped))], "images": list(images.items())})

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


def _joined(rows: list[tuple[int, str]]) -> str:
    return f"[{','.join(content for _, content in rows)}]"


def _text(row: msgspec.Struct) -> str:
    return msgspec.json.encode(row).decode()
