"""Sending scores. What is due follows from the ledger and what was last sent, so a restart can lose none."""

import asyncio
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
import msgspec
from msgspec.structs import replace

from quizgen.files import times
from quizgen.grader.marks import GRADED, REVIEW
from quizgen.server.candidate import Candidate
from quizgen.server.marker import MarkedAttempts
from quizgen.server.served_set import ServedSet
from quizgen.store.history import moments
from quizgen.store.ledger import SERVER

from . import COLUMN_SCOPE, SCORE_SCOPE
from .courses import LINKED, Account, Course, Roll
from .services import PlatformFault, decoded, service
from .tool import Tool

SENT, DUE, FAILED, PROVISIONAL = "sent", "on its way", "failed, and will be tried again", "provisional, so held back"
UNRELEASED, NO_SCORE, OUTDATED = "not released", "no score", "sent earlier, and no longer has a score here"
TROUBLED = FAILED, OUTDATED
_MEDIA = "application/vnd.ims.lis.{}+json"
_SPACING = timedelta(seconds=1.5)  # Moodle wants each of a student's scores in a later whole second
_LOOKED_AT_A_SECOND = 2_000  # accounts, so that a large class does not keep the server busy
_LONGEST_WAIT = 3600  # seconds


class _Column(msgspec.Struct):
    id: str
    resourceLinkId: str | int | None = None
    tag: str | None = None


def most_points(served: ServedSet) -> float:
    return float(max(served.issued.out_of(own.sheets[-1]) for own in served.students.values()))


def _stamp(roll: Roll, account: Account, marked: MarkedAttempts) -> str:
    result = marked.standing.result
    return f"{result.score} of {result.out_of} to {account.column or roll.courses[account.course].column}"


def _state(roll: Roll, who: str, marked: MarkedAttempts, is_released: bool) -> str:
    account, result = roll.accounts[who], marked.standing.result
    if result.status == REVIEW:
        return PROVISIONAL
    if result.status != GRADED or result.score is None or not result.out_of:
        return OUTDATED if account.sent else NO_SCORE  # a post without a score would erase the grade
    if account.sent == _stamp(roll, account, marked):
        return SENT
    if not is_released or not Candidate(roll.served, result.student).may_see_marks:
        return UNRELEASED
    return FAILED if account.error else DUE


async def states(roll: Roll) -> dict[str, str]:
    linked, served = roll.linked, roll.served
    everyone = await served.marked(who for who, own in roll.accounts.items() if own.course in linked)
    is_released = served.schedule.at(times.now()).marks
    return {student.id: _state(roll, student.id, marked, is_released) for student, marked in everyone}


async def send_due(tool: Tool, served: ServedSet) -> None:
    roll, unreachable = tool.rolls[served.id], dict[str, PlatformFault]()
    if not served.schedule.at(times.now()).marks:
        return
    await asyncio.sleep(len(roll.accounts) / _LOOKED_AT_A_SECOND)
    for who in await _unsent(roll):
        account = roll.accounts[who]
        try:
            if account.course in unreachable:
                raise unreachable[account.course]
            await _send(tool, roll, who)
        except PlatformFault as fault:
            unreachable |= {account.course: fault} if fault.status in (0, 429) or fault.status >= 500 else {}
            wait = timedelta(seconds=min(_LONGEST_WAIT, 2 * 2 ** min(account.tries, 20)))
            failure = {"tries": account.tries + 1, "next_try": times.now() + wait, "error": str(fault)}
            roll.accounts[who] = replace(roll.accounts[who], **failure)


async def _unsent(roll: Roll) -> list[str]:
    now, linked = times.now(), roll.linked
    ready = (who for who, own in roll.accounts.items() if own.course in linked and (own.next_try or now) <= now)
    return [
        student.id
        for student, marked in await roll.served.marked(ready)
        if marked.standing.result.status == GRADED
        and (own := roll.accounts[student.id]).sent != _stamp(roll, own, marked)
    ]


async def _send(tool: Tool, roll: Roll, who: str) -> None:
    served, course = roll.served, roll.courses[roll.accounts[who].course]
    if not roll.accounts[who].column and not course.column:
        await _find_column(tool, roll, course)
    served.refresh()  # others have had their turns since the list was made
    account, course, student = roll.accounts[who], roll.courses[roll.accounts[who].course], served.students[who]
    candidate, marked = Candidate(served, student), served.marker.marked(student)
    if _state(roll, who, marked, candidate.release.marks) not in (DUE, FAILED):
        return
    if not served.is_sure or course.state != LINKED:
        return
    (result, outcome), stamp = marked.standing, _stamp(roll, account, marked)
    score = {
        "userId": account.user,
        "scoreGiven": float(result.score or 0),
        "scoreMaximum": float(result.out_of),
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "timestamp": times.now().isoformat(timespec="milliseconds"),
        # Anything more than the first post would use up one of Canvas's attempts.
        "https://canvas.instructure.com/lti/submission": {"new_submission": not account.sent and not account.tries},
    }
    if outcome.attempt:
        candidate.reveal(marked.attempts[-1].version)
        if (entry := marked.attempts[outcome.attempt - 1].version.entry).clock == SERVER:
            score["submission"] = {"submittedAt": moments(entry)[0].isoformat(timespec="milliseconds")}
    column = urlsplit(account.column or course.column)
    url = column._replace(path=f"{column.path.rstrip('/')}/scores").geturl()  # Moodle's has a query
    await served.flusher.flush(served.target)
    await service(tool, course.platform, SCORE_SCOPE, url, _MEDIA.format("v1.score"), score)
    roll.accounts[who] = replace(roll.accounts[who], sent=stamp, tries=0, next_try=times.now() + _SPACING, error="")


async def _find_column(tool: Tool, roll: Roll, course: Course) -> None:
    """Where the launch named none: the activity's column that is tagged for this set, or its only one, or a new one."""
    if not course.columns or not course.link:
        raise PlatformFault("no launch has named a grade column; let the activity accept grades, and open it again")
    served, url = roll.served, str(httpx.URL(course.columns).copy_merge_params({"resource_link_id": course.link}))
    body, _ = await service(tool, course.platform, COLUMN_SCOPE, url, _MEDIA.format("v2.lineitemcontainer"))
    listed = [own for own in decoded(body, list[_Column]) if str(own.resourceLinkId) == course.link]
    found = [own for own in listed if own.tag == served.id] or (listed if len(listed) == 1 else [])
    if not found:
        new = {
            "label": served.title,
            "scoreMaximum": most_points(served),
            "tag": served.id,
            "resourceLinkId": course.link,
        }
        body, _ = await service(tool, course.platform, COLUMN_SCOPE, course.columns, _MEDIA.format("v2.lineitem"), new)
        found = [decoded(body, _Column)]
    roll.courses[course.id] = replace(roll.courses[course.id], column=found[0].id)
