"""Checking a launch. Nothing is stored for a login, since anybody can begin one."""

import hmac
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import jwt
import msgspec
from msgspec import field

from quizgen.errors import excerpt
from quizgen.files import times
from quizgen.files.keeping import digest
from quizgen.server.links import new_token
from quizgen.server.staff import ASSISTANT, INSTRUCTOR
from quizgen.server.web import Refusal
from quizgen.store.ledger import key_of

from . import CHOICE_REQUEST, CLAIM, DEEP_LINKING, GRADES_CLAIM, LINK_REQUEST, MEMBERS_CLAIM, MEMBERSHIP, VERSION
from .courses import Course
from .platforms import Platform
from .services import PlatformFault, signing_key
from .tool import Tool

LEARNER = "learner"
LOGIN_LASTS = timedelta(minutes=10)
_LEEWAY = 30  # seconds by which two clocks may differ


class Named(msgspec.Struct):
    id: str | int = ""
    title: str | None = None


class Services(msgspec.Struct):
    lineitem: str | None = None
    lineitems: str | None = None
    context_memberships_url: str | None = None


class Choosing(msgspec.Struct):
    deep_link_return_url: str
    accept_types: list[str]
    data: Any = None


class Claims(msgspec.Struct):
    sub: str
    iat: float
    nonce: str
    message: str = field(name=f"{CLAIM}message_type")
    version: str = field(name=f"{CLAIM}version")
    deployment: str | int = field(name=f"{CLAIM}deployment_id")
    roles: list[str] = field(name=f"{CLAIM}roles")
    target: str | None = field(default=None, name=f"{CLAIM}target_link_uri")
    link: Named | None = field(default=None, name=f"{CLAIM}resource_link")
    context: Named | None = field(default=None, name=f"{CLAIM}context")
    # PHP writes an empty mapping as a list.
    custom: dict[str, Any] | list[Any] | None = field(default=None, name=f"{CLAIM}custom")
    lis: dict[str, Any] | list[Any] | None = field(default=None, name=f"{CLAIM}lis")
    grades: Services | None = field(default=None, name=GRADES_CLAIM)
    members: Services | None = field(default=None, name=MEMBERS_CLAIM)
    choosing: Choosing | None = field(default=None, name=f"{DEEP_LINKING}deep_linking_settings")
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None


def text_in(claim: dict[str, Any] | list[Any] | None, name: str) -> str:
    return str(claim.get(name) or "") if isinstance(claim, dict) else ""


def role_among(roles: list[str]) -> str:
    """Only a role in this course counts, not one in the institution."""
    if f"{MEMBERSHIP}/Instructor#TeachingAssistant" in roles:
        return ASSISTANT
    return INSTRUCTOR if f"{MEMBERSHIP}#Instructor" in roles else LEARNER if f"{MEMBERSHIP}#Learner" in roles else ""


class Launch(NamedTuple):
    platform: Platform
    claims: Claims

    @property
    def course(self) -> Course:
        claims, grades = self.claims, self.claims.grades or Services()
        link, context = str(claims.link.id) if claims.link else "", claims.context or Named()
        return Course(
            self.platform.id,
            self.platform.issuer,
            str(claims.deployment),
            str(context.id or f"only the link {link}"),
            excerpt(context.title or str(context.id or link), 200),
            link=link,
            column=grades.lineitem or "" if link else "",
            columns=grades.lineitems or "",
            members=(claims.members and claims.members.context_memberships_url) or "",
        )


class Login(NamedTuple):
    """The browser keeps `secret`. The state is its digest, and the nonce the state's, so each proves the last."""

    secret: str
    state: str

    @classmethod
    def begin(cls) -> "Login":
        secret, ends = new_token(), int((times.now() + LOGIN_LASTS).timestamp())
        return cls(secret, f"{ends}-{key_of(secret, ends)}")

    @property
    def ends(self) -> datetime:
        stamp = self.state.partition("-")[0]
        return datetime.fromtimestamp(int(stamp) if stamp.isdecimal() and len(stamp) <= 10 else 0, UTC)

    @property
    def is_this_browsers(self) -> bool:
        ends = int(self.ends.timestamp())
        return hmac.compare_digest(self.state.encode(), f"{ends}-{key_of(self.secret, ends)}".encode())

    @property
    def cookie(self) -> str:
        """Each login has its own, so that two tabs can launch at once."""
        return f"quizgen-login-{digest(self.state)[:12]}"

    def nonce(self, platform: Platform) -> str:
        return key_of(self.state, platform.id)


def refused(cause: str) -> Refusal:
    return Refusal(400, "The launch was refused", f"The cause: {cause}. Open the activity again from your course.")


async def verify(tool: Tool, token: str, login: Login) -> Launch:
    if not times.now() < login.ends <= times.now() + LOGIN_LASTS:
        raise refused("it began too long ago")
    try:
        platform = _claimed_platform(tool, jwt.decode(token, options={"verify_signature": False}))
        key = await signing_key(tool, platform, jwt.get_unverified_header(token).get("kid"))
        checks: dict[str, Any] = {"issuer": platform.issuer, "audience": platform.client_id, "leeway": _LEEWAY}
        signed = jwt.decode(token, key, ["RS256"], {"require": ["exp", "iat"]}, **checks)
        claims = msgspec.convert(signed, Claims)
    except (jwt.PyJWTError, msgspec.ValidationError) as error:
        raise refused(f"its token is not valid ({excerpt(str(error), 150)})") from None
    except PlatformFault as fault:
        raise Refusal(502, "The launch could not be checked", f"Try again soon: {fault}") from None
    if cause := _flaw(tool, platform, claims, login):
        raise refused(cause)
    if not tool.spend(claims.nonce, login.ends):
        raise refused("it has been used already")
    return Launch(platform, claims)


def _claimed_platform(tool: Tool, unchecked: dict[str, Any]) -> Platform:
    for platform in tool.platforms.values():
        ours = platform.client_id
        is_only_for_us = unchecked.get("aud") in (ours, [ours]) and unchecked.get("azp", ours) == ours
        if unchecked.get("iss") == platform.issuer and is_only_for_us:
            return platform
    raise refused("it is not from a registered platform, or not meant for this tool alone")


def _flaw(tool: Tool, platform: Platform, claims: Claims, login: Login) -> str:
    is_link = claims.message == LINK_REQUEST and claims.link and claims.link.id != ""
    is_choice = claims.message == CHOICE_REQUEST and claims.choosing and claims.context and claims.context.id != ""
    home = tool.site.address.url()
    is_ours = (claims.target or "").partition("?")[0].rstrip("/") == home or (claims.target or "").startswith(
        f"{home}/"
    )
    flaws = {
        "it answers another login": claims.nonce != login.nonce(platform),
        "its token is too old": claims.iat < (times.now() - LOGIN_LASTS).timestamp(),
        f"its deployment '{excerpt(str(claims.deployment))}' is not registered": not platform.has_deployment(
            str(claims.deployment)
        ),
        "it is not LTI 1.3.0": claims.version != VERSION,
        "it is neither an activity's launch nor a course's choice of a set": not (is_link or is_choice),
        "it is aimed at another address than this server's": bool(is_link) and not is_ours,
        "it names nobody": not claims.sub,
    }
    return next((cause for cause, holds in flaws.items() if holds), "")
