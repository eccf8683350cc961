"""An instructor's choice of a set, made inside the platform."""

from datetime import datetime, timedelta
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from quizgen.files import times
from quizgen.server import web
from quizgen.server.address import is_private_channel
from quizgen.server.links import new_token
from quizgen.server.site import site_of
from quizgen.server.staff import INSTRUCTOR
from quizgen.server.web import Refusal

from . import CLAIM, DEEP_LINKING, SET_PARAMETER, VERSION
from .launches import Launch, refused, role_among
from .people import person_of
from .scores import most_points
from .tool import Tool

_CHOICE_LASTS = timedelta(minutes=30)


class Offer(NamedTuple):
    launch: Launch
    ends: datetime


def offer(tool: Tool, launch: Launch) -> Response:
    """The form's ticket stands in for a cookie, which a frame may not keep."""
    choosing, course, now = launch.claims.choosing, launch.course, times.now()
    if role_among(launch.claims.roles) != INSTRUCTOR:
        raise Refusal(403, "For instructors", "Only an instructor of the course can choose a set.")
    if not choosing or "ltiResourceLink" not in choosing.accept_types:
        raise refused("this place in the course takes no activity")
    if not is_private_channel(choosing.deep_link_return_url):
        raise refused("the address to return to is not https")
    sets = [roll.served for roll in tool.rolls.values() if tool.is_open_to(roll, course)]
    for roll in tool.rolls.values():
        if roll.served not in sets and not (sets and roll.linked):
            tool.ask(roll, course)
    tool.offers = {key: own for key, own in tool.offers.items() if own.ends > now}
    tool.offers[ticket := new_token()] = Offer(launch, now + _CHOICE_LASTS)
    content = {"sets": sets, "ticket": ticket, "action": tool.site.path("/lti/choose")}
    return web.html(web.LAYOUTS.render("server/lti/choose.html", **content), scripts="'none'")


async def choose(request: Request) -> Response:
    tool, form = site_of(request).lti, await web.read_form(request)
    if not tool or not (found := tool.offers.get(form.text("ticket"))) or found.ends < times.now():
        raise refused("the choice was left too long")
    (platform, claims), course = found.launch, found.launch.course
    if not (roll := tool.rolls.get(form.text("set"))) or not tool.is_open_to(roll, course) or not claims.choosing:
        raise Refusal(403, "Not this course's", "That set is not open to this course.")
    tool.link(roll, course, person_of(claims).name or "An instructor of the course")
    served, most = roll.served, most_points(roll.served)
    item = {
        "type": "ltiResourceLink",
        "title": served.title,
        "url": tool.site.address.url("/lti/launch"),
        "custom": {SET_PARAMETER: served.id},
        **({"lineItem": {"label": served.title, "scoreMaximum": most, "tag": served.id}} if most else {}),
    }
    answer = {
        "aud": platform.issuer,
        "nonce": new_token(),
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": VERSION,
        f"{CLAIM}deployment_id": claims.deployment,
        f"{DEEP_LINKING}content_items": [item],
        **({} if claims.choosing.data is None else {f"{DEEP_LINKING}data": claims.choosing.data}),
    }
    content = {"action": claims.choosing.deep_link_return_url, "token": tool.sign(platform, answer)}
    return web.html(web.LAYOUTS.render("server/lti/chosen.html", **content))
