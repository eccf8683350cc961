"""Who changed what, and when."""

from datetime import datetime
from typing import NamedTuple

from starlette.responses import Response

from quizgen.boosting.exact import from_text
from quizgen.grader.gradebook import points_text
from quizgen.server.served_set import ServedSet
from quizgen.store import decisions as kinds
from quizgen.store.decisions import Decision

from .visit import Visit, page

_SHOWN = 500


class Change(NamedTuple):
    at: datetime
    by: str
    student: str
    part: str
    what: str
    note: str


def _amount(value: str) -> str:
    return value if value in (kinds.FULL, kinds.EXCUSE) else points_text(from_text(value))


def _in_words(served: ServedSet, own: Decision) -> str:
    if own.kind == kinds.EXTENSION and (own.value or own.minutes):
        due = [f"until {served.when(datetime.fromisoformat(own.value))}"] if own.value else []
        return f"Extension: {', '.join(due + ([f'{_amount(own.minutes)} minutes'] if own.minutes else []))}"
    if own.kind == kinds.RULING and own.reading:
        return f"Answer read as: {own.reading}"
    if own.kind in (kinds.OVERRIDE, kinds.RULING, kinds.EXTENSION):
        name = "Points for the answer" if own.kind == kinds.RULING else own.kind.capitalize()
        return f"{name}: {_amount(own.value) if own.value else 'taken back'}"
    if own.kind == kinds.CONFIRMATION:
        return f"Scan confirmed: {own.reading or 'nothing'}"
    if own.kind == kinds.SET_ASIDE:
        return f"Answers set aside: {own.value}"
    if own.kind == kinds.RELEASE:
        return f"Release: {own.value or 'as the rules say'}"
    return "" if own.kind == kinds.ACT else own.kind.capitalize()


def changes_about(served: ServedSet, student: str | None = None) -> list[Change]:
    """The latest first."""
    ledger = served.work.ledger
    decided = ledger.decisions if student is None else ledger.decided.get(student, [])
    found = [Change(own.at, own.by, own.student, own.part, _in_words(served, own), own.note) for own in decided]
    for at, own in ledger.marking_history:
        if student in (None, own.student):
            met = ", ".join(str(item + 1) for item in own.met or ()) or "none"
            what = "Comment" if own.met is None else f"Rubric items met: {met}"
            found.append(Change(datetime.fromisoformat(at), own.by, own.student, own.part, what, own.comment))
    return sorted(found, key=lambda own: own.at, reverse=True)


@page("/changes", "Changes")
async def changes(visit: Visit) -> Response:
    everything = changes_about(visit.served)
    return visit.show("changes", changes=everything[:_SHOWN], total=len(everything))
