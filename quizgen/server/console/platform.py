"""The courses that a set is linked to, and the scores on their way there."""

from collections import Counter

from msgspec.structs import replace
from starlette.responses import Response

from quizgen.server import web
from quizgen.server.lti import people, scores
from quizgen.server.lti.courses import LINKED, REFUSED
from quizgen.server.lti.tool import Tool
from quizgen.server.staff import OWNER

from .visit import Visit, action, page

_SHOWN = 200


def _tool(visit: Visit) -> Tool:
    if not visit.site.lti:
        raise web.not_found()
    return visit.site.lti


@page("/platform", "Platform", for_instructors=True)
async def show_platform(visit: Visit) -> Response:
    return await _page(visit)


async def _page(visit: Visit, invitation: str = "") -> Response:
    if not (tool := visit.site.lti):
        return visit.show("platform", tool=None)
    roll = tool.rolls[visit.served.id]
    states = await scores.states(roll)
    troubled = [(who, state, roll.accounts[who]) for who, state in states.items() if state in scores.TROUBLED]
    content = {"roll": roll, "counts": Counter(states.values()), "troubled": troubled[:_SHOWN]}
    return visit.show("platform", tool=tool, invitation=invitation, **content)


@action("/platform/course", show_platform, for_instructors=True)
async def link_course(visit: Visit) -> Response:
    tool, state = _tool(visit), visit.form.text("to")
    roll = tool.rolls[visit.served.id]
    if not (course := roll.courses.get(visit.form.text("course"))) or state not in (LINKED, REFUSED):
        raise web.not_found()
    visit.note(f"Linked the course {course.title}." if state == LINKED else f"Shut out the course {course.title}.")
    tool.set_state(roll, course, state)
    return visit.done("The course is linked." if state == LINKED else "The course is shut out.", "/platform")


@action("/platform/roster", show_platform, for_instructors=True)
async def fetch_roster(visit: Visit) -> Response:
    tool = _tool(visit)
    roll = tool.rolls[visit.served.id]
    if not (course := roll.courses.get(visit.form.text("course"))) or course.state != LINKED:
        raise web.not_found()
    number = await people.fetch_class(tool, roll, course)
    visit.note(f"Fetched the class of {course.title}.")
    return visit.done(f"Every student of the course has a sheet: {number:,} in all.", "/platform")


@action("/platform/retry", show_platform, for_instructors=True)
async def retry(visit: Visit) -> Response:
    accounts = _tool(visit).rolls[visit.served.id].accounts
    accounts.change({who: replace(own, next_try=None) for who, own in accounts.items() if own.error})
    return visit.done("The scores that failed are being sent again.", "/platform")


@action("/platform/invite", show_platform, for_instructors=True)
async def invite(visit: Visit) -> Response:
    """A platform can sign anybody in, so only whoever runs the server may add one."""
    if visit.member.id != OWNER:
        raise web.not_found()
    invitation = _tool(visit).invite()
    visit.note("Made an address for registering a platform.")
    return await _page(visit, invitation)
