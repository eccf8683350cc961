"""One set while it is served. It follows its folder, where commands and the instructor may be at work too."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from quizgen.commands.class_work import ClassWork
from quizgen.commands.common import set_in_use
from quizgen.errors import InputError
from quizgen.files import times
from quizgen.renderer.layouts import Layouts
from quizgen.store.decisions import Decision
from quizgen.store.desk import DESK, Desk, Shelf, Unwritable
from quizgen.store.gradings import GRADES, GRADINGS, read_gradings
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import Entry, Event
from quizgen.store.manifest import MANIFEST, OVERRIDES, Student
from quizgen.store.rules import EXTENSIONS, RULES
from quizgen.store.sittings import SITTINGS, Sitting, collection_time

from .address import Address
from .flushing import Flusher
from .links import Links
from .marker import MarkedAttempts, Marker
from .release import Schedule
from .staff import Staff

log = logging.getLogger("quizgen")
_WATCHED = (MANIFEST, RULES, EXTENSIONS, OVERRIDES, GRADINGS)
_SETTLING = 2  # seconds for which a file that has vanished or emptied may only be in the middle of a save
_RETRY = 5  # seconds
_TURN = 0.005  # seconds of marking before other requests get theirs
_COLLECTED_AT_ONCE = 500
_Stamp = tuple[int, int, int] | None


class ServedSet:
    """Only the server's one thread uses it. `faults` says which of the folder's files cannot be used just now."""

    def __init__(self, folder: Path, address: Address, flusher: Flusher, closing: ExitStack) -> None:
        self.folder, self.target, self.flusher = folder, folder / GRADES, flusher
        self.faults: dict[str, str] = {}
        self.amending = asyncio.Lock()  # held while a job works on the folder
        self._paths = [str(folder / name) for name in _WATCHED]
        self._unsettled_since: float | None = None
        self._reloaded = 0.0
        self._version = -1  # of the ledger, when it was last read
        with set_in_use(folder) as issued:
            self._stamps = self._look()
            self.work = ClassWork(folder, issued, self.target)
            self.target.mkdir(exist_ok=True)
            try:
                closing.enter_context(FileLock(self.target / "serving.lock", blocking=False))
            except Timeout:
                raise InputError("is already being served", "Stop the other server first.", folder) from None
            self.work.ledger.save()
        self.desk = Desk(self.target / DESK, flusher.unflushed)
        closing.callback(self.desk.close)
        closing.callback(lambda: self.work.ledger.file.close())
        self.sittings = Shelf(self.desk, SITTINGS, Sitting)
        self.links, self.staff = Links(self.desk, folder, address), Staff(self.desk)
        self._withheld = read_gradings(folder).withheld
        self._adopt(self.work)
        self._start_afresh()
        if self.schedule.is_at_once or self.work.rules.minutes:
            self.work.redrawer.prepare()
        self.notes = self.links.publish(issued.manifest.students)

    @property
    def issued(self) -> IssuedSet:
        return self.work.issued

    @property
    def id(self) -> str:
        return self.issued.manifest.set

    @property
    def title(self) -> str:
        return self.issued.manifest.title

    def when(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.work.rules.zone or UTC):%Y-%m-%d %H:%M:%S %Z}"

    def refresh(self) -> None:
        """Take in what has changed. When nothing has, this costs the same for any class."""
        stamps = self._look()
        if self._is_settled(stamps) and stamps != self._stamps:
            self._reload(stamps)
        if (version := self.work.ledger.file.version()) != self._version:
            self._catch_up()
            self._version = version

    def _look(self) -> list[_Stamp]:
        def stamp(path: str) -> _Stamp:
            with suppress(OSError):
                found = os.stat(path)
                return (found.st_mtime_ns, found.st_size, found.st_ino) if found.st_size else None
            return None

        return list(map(stamp, self._paths))

    def _is_settled(self, stamps: list[_Stamp]) -> bool:
        """An editor empties rules.yaml for an instant, in which no rule would hold."""
        if not any(old and not new for old, new in zip(self._stamps, stamps)):
            self._unsettled_since = None
            return True
        self._unsettled_since = self._unsettled_since or time.monotonic()
        return time.monotonic() - self._unsettled_since > _SETTLING

    def _reload(self, stamps: list[_Stamp]) -> None:
        """What cannot be read leaves its last good version in force."""
        if stamps[0] != self._stamps[0] or "manifest" in self.faults:
            self._try("manifest", self._read_manifest)
        self._try("files", self._read_files)
        self._stamps, self._reloaded = stamps, time.monotonic()
        self._start_afresh()

    def _read_manifest(self) -> None:
        if (issued := IssuedSet.open(self.folder)).manifest.set != self.id:
            raise InputError("is now another set's", "Restart the server.", self.folder / MANIFEST)
        work = ClassWork(self.folder, issued, self.target, self.work.files)
        if issued.manifest.problems == self.issued.manifest.problems:
            work.redrawer = self.work.redrawer  # which has had its trials
        self._adopt(work)
        self.publish_links()

    def _read_files(self) -> None:
        self._withheld = read_gradings(self.folder).withheld
        self.work.follow(self.work.read_files())

    def publish_links(self) -> None:
        self._try("links", lambda: self.links.publish(self.issued.manifest.students))

    def _try(self, what: str, step: Callable[[], object]) -> None:
        try:
            step()
            self.faults.pop(what, None)
        except (InputError, OSError) as error:
            if self.faults.get(what) != str(error):
                log.warning("%s", error)
            self.faults[what] = str(error)

    @property
    def is_sure(self) -> bool:
        """Whether the set, the rules and the overrides in force are those in the folder."""
        return "manifest" not in self.faults and "files" not in self.faults

    def _adopt(self, work: ClassWork) -> None:
        work.ledger.file.keep_open(self.flusher.unflushed)
        if work is not self.work:
            self.work.ledger.file.close()
        self.work, self._version = work, -1
        self.students = {student.id: student for student in work.issued.manifest.students}
        self.layouts = Layouts(work.issued.manifest.layouts)

    def _start_afresh(self) -> None:
        self.marker, self._collections = Marker(self.work), dict[str, datetime]()
        self.schedule = Schedule(self.work, self._withheld, self.is_sure)
        self._note({*self.sittings, *self.work.overrides})

    def _catch_up(self) -> None:
        decided, students = self.work.decided, self.work.catch_up()
        self.marker.forget(students)
        if "" in students or decided is not self.work.decided:
            self.schedule = Schedule(self.work, self._withheld, self.is_sure)
        self._note(students)

    def _note(self, students: Iterable[str]) -> None:
        """Work out when their drafts fall due, and put on record what work a new override was made in view of."""
        work = self.work
        for who in students:
            sitting, entries = self.sittings.get(who), work.ledger.about.get(who, ())
            self._collections.pop(who, None)
            if who not in self.students:
                continue
            if sitting and (due := collection_time(sitting, entries, work.rules, work.extensions.get(who))):
                self._collections[who] = due
            if who in work.overrides:
                self.marker.history(self.students[who])
        with suppress(Unwritable):  # they are kept in memory for the next try
            work.ledger.save()

    def record(
        self, entries: Sequence[Entry] = (), events: Sequence[Event] = (), decisions: Sequence[Decision] = ()
    ) -> None:
        self.work.ledger.now = times.now().isoformat(timespec="seconds")
        self.work.ledger.write(entries, events, decisions)
        self._catch_up()

    def keep(self, student: str, sitting: Sitting) -> None:
        self.sittings[student] = sitting
        self._note([student])

    def collect(self, now: datetime, students: Iterable[str] | None = None) -> None:
        """Hand in the drafts whose time has run out."""
        among = self._collections if students is None else students
        due = [who for who in among if who in self._collections and self._collections[who] <= now]
        if due := due[:_COLLECTED_AT_ONCE]:
            self.record([self.work.entry_of(self.students[who], self.sittings[who]) for who in due])

    def tick(self) -> None:
        self.refresh()
        if "manifest" in self.faults and time.monotonic() - self._reloaded > _RETRY:
            self._reload(self._stamps)  # the cause may lie in a file that is not watched
        self._try("collecting", lambda: self.collect(times.now()))
        if "links" in self.faults:
            self.publish_links()

    async def marked(self, students: Iterable[str] | None = None) -> list[tuple[Student, MarkedAttempts]]:
        """Everyone's marks, or some students'. Working them out does not hold up other requests."""
        found, since = [], time.monotonic()
        self.marker.prefer(self.schedule.at(times.now()).reasons)
        for who in list(self.students if students is None else students):
            if student := self.students.get(who):
                found.append((student, self.marker.marked(student)))
            if time.monotonic() - since > _TURN:
                await asyncio.sleep(0.001)
                since = time.monotonic()
        return found
