"""What waits for a person, and who has taken what."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from quizgen.files import times
from quizgen.grader.marks import REVIEW, UNREADABLE
from quizgen.grader.standing import Attempt
from quizgen.server.marker import MarkedAttempts
from quizgen.server.queries import Query, queries_in
from quizgen.server.served_set import ServedSet
from quizgen.server.staff import Member
from quizgen.store.ledger import key_of
from quizgen.store.manifest import Student

QUERY, UNREAD, WRITTEN = "query", "unreadable answer", "written answer"
_HELD_FOR = timedelta(minutes=10)


class Task(NamedTuple):
    kind: str
    student: Student
    part: str
    attempt: Attempt
    query: Query | None = None

    @property
    def id(self) -> str:
        return self.query.id if self.query else self.answer

    @property
    def answer(self) -> str:
        """What a marker holds, so that a query and the answer that it is about do not go to two people."""
        return key_of(self.student.id, self.attempt.version.answer_id(self.part))


def tasks_of(served: ServedSet, student: Student, marked: MarkedAttempts) -> Iterator[Task]:
    """Open queries, and answers that bear on the score."""
    for query in queries_in(served.work.ledger.decided.get(student.id, ())):
        if not query.reply and marked.attempts:
            attempt = next(
                (own for own in marked.attempts if query.asked.about in own.version.keys), marked.attempts[-1]
            )
            yield Task(QUERY, student, query.asked.part, attempt, query)
    if marked.standing.result.status != REVIEW or not marked.attempts:
        return
    judge, counted = served.marker.judge(), marked.attempts[marked.standing.outcome.attempt - 1]
    found: dict[str, Task] = {}
    for attempt in judge.contenders(judge.within_limit(marked.attempts)):
        waiting = {label: mark for label, mark in attempt.result.marks.items() if mark.is_waiting}
        at_most = attempt.score + attempt.credit * sum(mark.out_of - mark.points for mark in waiting.values())
        for label, mark in waiting.items() if attempt is counted or at_most > counted.score else ():
            if mark.awaits_scan:  # that is done under Scans
                continue
            task = Task(UNREAD if mark.verdict == UNREADABLE else WRITTEN, student, label, attempt)
            found[task.id] = task
    yield from found.values()


class _Reservation(NamedTuple):
    member: Member
    until: datetime


class Reservations:
    """Each person holds one answer or one grid of crops, for a while. One server has the set, so memory is enough."""

    def __init__(self) -> None:
        self._held: dict[str, _Reservation] = {}

    def rival(self, task: Task, member: Member) -> Member | None:
        return self.holder(task.answer, member)

    def holder(self, key: str, member: Member) -> Member | None:
        """Whoever else has it."""
        held = self._held.get(key)
        return held.member if held and held.member.id != member.id and held.until > times.now() else None

    def take(self, task: Task, member: Member) -> bool:
        return bool(self.take_some([task.answer], member, 1))

    def take_some(self, keys: Iterable[str], member: Member, most: int) -> list[str]:
        """The first that are free, in place of what the member held."""
        if taken := list(islice((key for key in keys if not self.holder(key, member)), most)):
            self.give_back(member)
            self._held |= dict.fromkeys(taken, _Reservation(member, times.now() + _HELD_FOR))
        return taken

    def give_back(self, member: Member) -> None:
        self._held = {key: held for key, held in self._held.items() if held.member.id != member.id}


_reservations: WeakKeyDictionary[ServedSet, Reservations] = WeakKeyDictionary()


def reservations_in(served: ServedSet) -> Reservations:
    return _reservations.setdefault(served, Reservations())
