"""The tool's endpoints, and where a launch leads."""

from datetime import timedelta
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from quizgen import limits
from quizgen.errors import InputError
from quizgen.files import times
from quizgen.server import web
from quizgen.server.console.entrance import enter
from quizgen.server.links import new_token
from quizgen.server.served_set import log
from quizgen.server.site import site_of
from quizgen.server.staff import INSTRUCTOR, Member
from quizgen.server.web import Form, Refusal
from quizgen.store.ledger import key_of

from . import CHOICE_REQUEST, SET_PARAMETER, deep_linking, people, registration
from .courses import Roll
from .launches import LEARNER, LOGIN_LASTS, Launch, Login, refused, role_among, text_in, verify
from .platforms import Platform
from .tool import Tool

_PROBE = "quizgen-probe"
_STAFF_STAY = timedelta(hours=12)
_LONGEST_HINT = 4_000
_HINTS = ("login_hint", "lti_message_hint")


def _tool(request: Request) -> Tool:
    if not (tool := site_of(request).lti):
        raise web.not_found()
    return tool


def _is_framed(request: Request) -> bool:
    return request.headers.get("sec-fetch-dest") in ("iframe", "frame")


def _with_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    """One that comes back on the platform's post, and inside its frame where a browser allows that."""
    address, lasts = site_of(request).address, int(LOGIN_LASTS.total_seconds()) if value else 0
    # Only a Secure cookie can cross sites. Browsers take one from loopback, where scripts need a plain one.
    crosses = address.is_secure or "sec-fetch-dest" in request.headers
    flags = "; Secure; SameSite=None; Partitioned" if crosses else ""
    response.headers.append(
        "set-cookie", f"{name}={value}; Max-Age={lasts}; Path={address.prefix}/lti; HttpOnly{flags}"
    )
    return response


def _platform(tool: Tool, form: Form) -> Platform:
    issuer, client = form.text("iss"), form.text("client_id")
    found = [own for own in tool.platforms.values() if own.issuer == issuer and client in ("", own.client_id)]
    if len(found) != 1 or not form.text("login_hint"):
        raise refused("it does not name one registered platform and a user")
    return found[0]


async def login(request: Request) -> Response:
    """Moodle allows one try at a launch, so whether a frame keeps cookies is found out before going there."""
    tool, form = _tool(request), await web.read_form(request)
    platform, begun = _platform(tool, form), Login.begin()
    hints = {name: form[name][0] for name in _HINTS if form.text(name, _LONGEST_HINT)}
    again = tool.site.path("/lti/login?") + urlencode(
        {"iss": platform.issuer, "client_id": platform.client_id, **hints}
    )
    asked = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": tool.site.address.url("/lti/launch"),
        "state": begun.state,
        "nonce": begun.nonce(platform),
    }
    onward = str(httpx.URL(platform.auth_url).copy_merge_params(asked | hints))
    if not _is_framed(request) or _PROBE in request.cookies:
        return _with_cookie(request, RedirectResponse(onward, 302), begun.cookie, begun.secret)
    if "probed" not in form:
        return _with_cookie(request, web.redirect(f"{again}&probed=1"), _PROBE, "1")
    return web.html(web.LAYOUTS.render("server/lti/no-cookies.html", login=begun, onward=onward, again=again))


async def launch(request: Request) -> Response:
    tool, form = _tool(request), await web.read_form(request)
    token, state = form.text("id_token", limits.REQUEST_BYTES), form.text("state")
    if not token or not state:
        raise refused(f"the platform said '{form.text('error')[:100]}'" if "error" in form else "it has no token")
    begun = Login(request.cookies.get(Login("", state).cookie, ""), state)
    if "secret" in form:  # from the page below, and from no other site's
        web.check_same_site(request, tool.site.address)
        begun = Login(form.text("secret"), state)
    elif not begun.secret:
        content = {"action": tool.site.path("/lti/launch"), "token": token, "state": state}
        return web.html(web.LAYOUTS.render("server/lti/prove.html", **content), 403)
    if not begun.is_this_browsers:
        raise refused("it was begun in another browser, or this one keeps nothing for quizgen")
    checked = await verify(tool, token, begun)
    if checked.claims.message == CHOICE_REQUEST:
        return _with_cookie(request, deep_linking.offer(tool, checked), begun.cookie, "")
    return _with_cookie(request, await _open(request, tool, checked), begun.cookie, "")


def _roll(tool: Tool, checked: Launch, placement: str) -> Roll:
    """An activity keeps to its first set, so that next week's scores never land in last week's column."""
    target = parse_qs(urlsplit(checked.claims.target or "").query).get("set", [""])[0]
    named = text_in(checked.claims.custom, SET_PARAMETER) or target or tool.placements.get(placement)
    found = [own for own in tool.rolls.values() if not named or named == own.served.id]
    if len(found) == 1:
        return found[0]
    if named:
        raise Refusal(404, "Not being served", "This activity's set is not being served now. Tell your instructor.")
    raise Refusal(404, "No set is chosen", "The instructor must edit this activity, and select its content.")


async def _open(request: Request, tool: Tool, checked: Launch) -> Response:
    course, role, person = checked.course, role_among(checked.claims.roles), people.person_of(checked.claims)
    if not role:
        raise Refusal(403, "Not in this course", "Only the course's students and instructors can open this.")
    roll = _roll(tool, checked, placement := key_of(course.id, course.link))
    if not tool.is_open_to(roll, course):
        if role == INSTRUCTOR:
            tool.ask(roll, course)
        why = "This set is not linked to your course. Its instructor can link it on the console's Platform page."
        raise Refusal(403, "Not this course's", why)
    course, tool.placements[placement] = tool.link(roll, course, person.name or "A launch"), roll.served.id
    if role == LEARNER:
        try:
            return web.redirect(roll.served.links.for_launch(await people.student_of(roll, course, checked.claims)))
        except InputError as error:
            log.error("%s", error)
            raise Refusal(
                503, "No sheet yet", "Your sheet could not be made. Try again, or tell your instructor."
            ) from None
    who, token = key_of(course.id, person.user), new_token()
    member = Member(who, person.name or f"{role.capitalize()} {who[:6]}", role, course.id)
    if (known := roll.served.staff.members.get(who)) and known.revoked:
        raise Refusal(403, "Not signed in", "Your sign-in to this console has been revoked.")
    for served in [own.served for own in tool.rolls.values() if course.id in own.linked]:
        if not served.staff.members.get(who, member).revoked:
            served.staff.admit(member, token, times.now() + _STAFF_STAY)
    people.fetch_class_meanwhile(tool, roll, course)
    if not _is_framed(request):
        return enter(tool.site, token, roll.served.id)
    link = f"{tool.site.sign_in_url(token)}?set={roll.served.id}"
    return web.html(web.LAYOUTS.render("server/lti/to-console.html", link=link, title=roll.served.title), 200, "'none'")


async def keys(request: Request) -> Response:
    return web.json({"keys": [_tool(request).public_jwk]})


ROUTES = [
    web.route("/lti/login", login, "GET", "POST"),
    web.route("/lti/launch", launch, "POST"),
    web.route("/lti/keys", keys),
    web.route("/lti/choose", deep_linking.choose, "POST"),
    web.route("/lti/register/{token}", registration.register),
]
