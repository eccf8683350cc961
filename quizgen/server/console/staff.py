"""Giving each TA or fellow instructor a sign-in of their own, and revoking it."""

from starlette.responses import Response

from quizgen import limits
from quizgen.errors import InputError
from quizgen.server import web
from quizgen.server.links import new_token
from quizgen.server.served_set import ServedSet
from quizgen.server.staff import ASSISTANT, INSTRUCTOR, OWNER, Member

from .entrance import with_cookie
from .visit import Visit, action, page


def _taught(visit: Visit) -> list[ServedSet]:
    return [served for served, member in visit.site.memberships(visit.token) if member.is_instructor]


def _elsewhere(visit: Visit) -> dict[str, tuple[Member, ServedSet]]:
    """Those with a link to another of the visitor's sets, and none to this one."""
    return {
        member.id: (member, served)
        for served in _taught(visit)
        for member in served.staff.members.values()
        if not member.revoked and not member.course and member.id not in visit.served.staff.members
    }


@page("/staff", "Staff", for_instructors=True)
async def show_staff(visit: Visit) -> Response:
    return _page(visit)


def _page(visit: Visit, invited: Member | None = None, link: str = "") -> Response:
    others = [member for member, _ in _elsewhere(visit).values()]
    return visit.show("staff", invited=invited, link=link, others=others, sets=len(_taught(visit)))


@action("/staff/add", show_staff, for_instructors=True)
async def add(visit: Visit) -> Response:
    name, role = " ".join(visit.form.text("name", limits.ID_LENGTH).split()), visit.form.text("role")
    if not name or role not in (INSTRUCTOR, ASSISTANT):
        raise InputError("the name or the role is missing", "Give both.")
    if any(own.name.casefold() == name.casefold() and not own.revoked for own in visit.served.staff.members.values()):
        raise InputError("somebody has that name already", "Revoke their link first, or tell the two names apart.")
    member, token = Member(new_token()[:12], name, role), new_token()
    for served in _taught(visit) if "everywhere" in visit.form else [visit.served]:
        served.record(decisions=[visit.act(f"Gave {name} a sign-in as {role}.")])
        served.staff.admit(member, token)
    return _page(visit, member, visit.site.sign_in_url(token))


@action("/staff/bring", show_staff, for_instructors=True)
async def bring(visit: Visit) -> Response:
    for member, served in _elsewhere(visit).values():
        if member.id in visit.form.get("member", []):
            visit.note(f"Let {member.name} in as {member.role}.")
            visit.served.staff.copy(member, served.staff)
    return visit.done("Their links open this set too.", "/staff")


@action("/staff/revoke", show_staff, for_instructors=True)
async def revoke(visit: Visit) -> Response:
    """In every set that the visitor teaches. Somebody whom a platform signs in can be let back."""
    member, undo = visit.served.staff.members.get(visit.form.text("member")), "undo" in visit.form
    if not member or (undo and not member.course):
        raise web.not_found()
    if member.id in (OWNER, visit.member.id):
        raise InputError("that sign-in cannot be revoked from here", "Whoever runs the server can replace their own.")
    for served in [own for own in _taught(visit) if member.id in own.staff.members]:
        served.staff.set_revoked(member.id, not undo)
        served.record(
            decisions=[visit.act(f"Let {member.name} back in." if undo else f"Revoked {member.name}'s sign-in.")]
        )
    return visit.done(
        f"{member.name} can sign in again." if undo else f"{member.name} is signed out for good.", "/staff"
    )


@action("/staff/renew", show_staff, for_instructors=True)
async def renew(visit: Visit) -> Response:
    if visit.member.id != OWNER:
        raise web.not_found()
    visit.note("Replaced their own sign-in link.")
    visit.site.seat_owner(token := new_token())
    visit.token = token
    return with_cookie(_page(visit, visit.member, visit.site.console), visit.site, token)
