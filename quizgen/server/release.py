"""Whether a set's marks and solutions may be shown."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from quizgen.authoring.rules import AFTER_DUE, AT_ONCE
from quizgen.commands.class_work import ClassWork
from quizgen.grader.marks import Reasons
from quizgen.store.decisions import RELEASE, Decision
from quizgen.store.sittings import GRACE

MARKS, SOLUTIONS = "marks", "solutions"
RELEASED, WITHHELD = "released", "withheld"  # with neither, the rules say


class Release(NamedTuple):
    marks: bool
    solutions: bool

    @property
    def reasons(self) -> Reasons:
        """How much a student's marks may say."""
        return Reasons.NONE if not self.marks else Reasons.FULL if self.solutions else Reasons.WITHHOLDING


class Schedule:
    """`is_sure` is false while the instructor's files cannot be read, and so may hide an extension."""

    def __init__(self, work: ClassWork, withholds_solutions: bool, is_sure: bool) -> None:
        rules, extended = work.rules, [own.due for own in work.extensions.values() if own.due]
        self.rules = {MARKS: rules.release_marks, SOLUTIONS: rules.release_solutions}
        self.last_due = max([rules.due, *extended]) if rules.due else None
        self.withholds_solutions, self.is_sure = withholds_solutions, is_sure
        self.decided = _latest(work.ledger.decided.get("", ()))

    @property
    def is_at_once(self) -> bool:
        return AT_ONCE in self.rules.values()

    def at(self, now: datetime) -> Release:
        return Release(self.shows(MARKS, now), self.shows(SOLUTIONS, now))

    def shows(self, what: str, now: datetime) -> bool:
        if decision := self.decided.get(what):
            return decision.value == RELEASED
        if what == SOLUTIONS and self.withholds_solutions:
            return False
        is_past = self.is_sure and self.last_due is not None and now >= self.last_due + GRACE
        return self.rules[what] == AT_ONCE or (self.rules[what] == AFTER_DUE and is_past)


def _latest(decisions: Iterable[Decision]) -> dict[str, Decision]:
    latest = {own.part: own for own in decisions if own.kind == RELEASE}
    return {what: own for what, own in latest.items() if own.value}
