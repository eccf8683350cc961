"""A served set's marks: the same judge as `grade` uses, remembering what it has worked out."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import NamedTuple

from quizgen.commands.class_work import ClassWork
from quizgen.grader.marks import Reasons, Result
from quizgen.grader.outcome import Standing
from quizgen.grader.standing import Attempt, Case, Judge
from quizgen.store.history import Version
from quizgen.store.manifest import Student
from quizgen.store.overrides import EVERYONE

_REMEMBERED = 2_000  # attempts


class History(NamedTuple):
    case: Case
    versions: list[Version]


class MarkedAttempts(NamedTuple):
    attempts: list[Attempt]
    standing: Standing


class _RememberingJudge(Judge):
    """A student's fiftieth attempt does not mark the other forty-nine again."""

    def __init__(self, work: ClassWork, reasons: Reasons) -> None:
        super().__init__(work.judge(reasons).grader, work.rules)
        self._results: OrderedDict[Hashable, Result] = OrderedDict()

    def result_of(self, case: Case, version: Version) -> Result:
        who, answers = case.student.id, version.answers
        written = map(version.marking_id, self.grader.issued.written)
        key = who, version.sheet, *answers.items(), *case.rulings.items(), *map(self.grader.markings.get, written)
        if key not in self._results:
            self._results[key] = super().result_of(case, version)
        self._results.move_to_end(key)
        if len(self._results) > _REMEMBERED:
            self._results.popitem(last=False)
        return self._results[key]


class Marker:
    def __init__(self, work: ClassWork) -> None:
        self.work = work
        self._judges: dict[Reasons, Judge] = {}
        self._histories: dict[str, History] = {}
        self._marked: dict[str, MarkedAttempts] = {}
        self._decided, self._preferred = work.decided, Reasons.NONE

    def prefer(self, reasons: Reasons) -> None:
        """Mark the class as students' own pages do, so that no script is marked twice."""
        self._preferred = reasons

    def forget(self, students: set[str]) -> None:
        """After the ledger has gained rows about them."""
        if self._decided is not self.work.decided:
            self._decided, self._judges = self.work.decided, {}
        for who in list(self._histories) if EVERYONE in students else students:
            self._histories.pop(who, None)
            self._marked.pop(who, None)

    def judge(self, reasons: Reasons = Reasons.NONE) -> Judge:
        if reasons not in self._judges:
            self._judges[reasons] = _RememberingJudge(self.work, reasons)
        return self._judges[reasons]

    def history(self, student: Student) -> History:
        if student.id not in self._histories:
            case = self.work.case(student)
            self._histories[student.id] = History(case, self.judge().versions(case))
        return self._histories[student.id]

    def marked(self, student: Student) -> MarkedAttempts:
        """For scores and verdicts. How much its reasons say is not fixed, so they are not for showing."""
        if student.id not in self._marked:
            self._marked[student.id] = self.explained(student, self._preferred)
        return self._marked[student.id]

    def explained(self, student: Student, reasons: Reasons) -> MarkedAttempts:
        judge, case = self.judge(reasons), self.history(student).case
        attempts = judge.attempts(case)
        return MarkedAttempts(attempts, judge.standing(case, attempts))
