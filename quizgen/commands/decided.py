"""The console's overrides and extensions, laid over the instructor's files. Whichever spoke last holds."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from quizgen.authoring.rules import Rules
from quizgen.boosting.exact import ZERO, from_text
from quizgen.grader.standing import Ruling
from quizgen.store.decisions import EXCUSE, EXTENSION, FULL, OVERRIDE, RULING, Decision
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import key_of
from quizgen.store.manifest import OVERRIDES
from quizgen.store.overrides import Override, Overrides
from quizgen.store.rules import EXTENSIONS, Extension

_Row = Override | Extension


class OwnFiles(NamedTuple):
    """What the instructor's files say."""

    rules: Rules
    extensions: dict[str, Extension]
    overrides: Overrides

    def row(self, kind: str, student: str, part: str) -> _Row | None:
        return self.extensions.get(student) if kind == EXTENSION else self.overrides.get(student, {}).get(part)


class Disagreement(NamedTuple):
    decision: Decision
    filed: _Row
    console_holds: bool

    def __str__(self) -> str:
        kind, student, part = self.decision.kind, self.decision.student, self.decision.part
        file, matter = (EXTENSIONS, "the extension") if kind == EXTENSION else (OVERRIDES, part)
        later = f"the change that {self.decision.by} made in the console" if self.console_holds else "the file's row"
        return f"{file} and the console disagree on {matter} for {student}; {later} is newer, and holds."


class Decided(NamedTuple):
    extensions: dict[str, Extension]
    overrides: Overrides
    disagreements: list[Disagreement]
    holding: dict[tuple[str, str, str], Decision]  # by kind, student and part


def row_digest(row: _Row | None) -> str:
    return key_of([str(cell) for cell in row]) if row else ""


def decide(issued: IssuedSet, files: OwnFiles, decisions: Iterable[Decision]) -> Decided:
    decided = Decided(dict(files.extensions), {who: dict(own) for who, own in files.overrides.items()}, [], {})
    latest = {(own.kind, own.student, own.part): own for own in decisions if own.kind in (OVERRIDE, EXTENSION)}
    for matter, decision in latest.items():
        if not decision.value and not decision.minutes:
            continue
        filed = files.row(*matter)
        holds = not filed or row_digest(filed) == decision.over
        row = _extension(decision, files.rules) if decision.kind == EXTENSION else _override(decision, issued)
        if filed and filed._replace(note="") != row._replace(note=""):
            decided.disagreements.append(Disagreement(decision, filed, holds))
        if not holds:
            continue
        decided.holding[matter] = decision
        if isinstance(row, Extension):
            decided.extensions[decision.student] = row
        else:
            decided.overrides.setdefault(decision.student, {})[decision.part] = row
    return decided


def _extension(decision: Decision, rules: Rules) -> Extension:
    """If the whole class has since been given longer, an extension does not cut that short."""
    due = datetime.fromisoformat(decision.value) if decision.value else None
    return Extension(
        due and max(due, rules.due or due), from_text(decision.minutes) if decision.minutes else None, decision.note
    )


def _override(decision: Decision, issued: IssuedSet) -> Override:
    if decision.value == EXCUSE:
        return Override(ZERO, decision.note, excused=True)
    if decision.part not in issued.parts:
        return Override(from_text(decision.value), decision.note)
    most = issued.parts[decision.part][1].points  # which a correction may have changed
    return Override(most if decision.value == FULL else min(most, from_text(decision.value)), decision.note)


def rulings(issued: IssuedSet, decisions: Iterable[Decision]) -> dict[str, Ruling]:
    """One student's, by the answer that each is about."""
    return {
        own.about: Ruling(own.reading, _override(own, issued) if own.value else None, own.note)
        for own in decisions
        if own.kind == RULING
    }
