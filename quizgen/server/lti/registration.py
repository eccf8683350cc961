"""Dynamic registration, at an address that the console makes for one platform's administrator."""

from urllib.parse import urlsplit

import msgspec
from msgspec import field
from starlette.requests import Request
from starlette.responses import Response

from quizgen.files import times
from quizgen.files.keeping import digest
from quizgen.server import web
from quizgen.server.address import is_private_channel, origin_of
from quizgen.server.site import site_of
from quizgen.server.web import Refusal

from . import CHOICE_REQUEST, COLUMN_SCOPE, LINK_REQUEST, MEMBERS_SCOPE, SCORE_SCOPE, SPEC
from .platforms import URLS, Platform
from .services import PlatformFault, call, decoded
from .tool import Tool

_TOOL = f"{SPEC}/lti-tool-configuration"
_CANVAS = "https://canvas.instructure.com"


class _Configuration(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str


class _Deployment(msgspec.Struct):
    deployment_id: str | int | None = None


class _Registered(msgspec.Struct):
    client_id: str
    tool: _Deployment = field(default_factory=_Deployment, name=_TOOL)


def _belongs(url: str, issuer: str) -> bool:
    """Hosted Canvas has one issuer, and a host for each school."""
    if not is_private_channel(url) or not is_private_channel(issuer):
        return False
    is_hosted = issuer == _CANVAS and origin_of(url).endswith(".instructure.com")
    return is_hosted or (
        origin_of(url) == origin_of(issuer)
        and f"{urlsplit(url).path}/".startswith(f"{urlsplit(issuer).path.rstrip('/')}/")
    )


def _description(tool: Tool, is_canvas: bool) -> dict[str, object]:
    url = tool.site.address.url
    choosing = {"type": CHOICE_REQUEST, "target_link_uri": url("/lti/launch"), "label": "quizgen"}
    return {
        "application_type": "web",
        "client_name": "quizgen",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": url("/lti/login"),
        "redirect_uris": [url("/lti/launch")],
        "jwks_uri": url("/lti/keys"),
        "scope": f"{SCORE_SCOPE} {COLUMN_SCOPE} {MEMBERS_SCOPE}",
        _TOOL: {
            "domain": urlsplit(url()).netloc,
            "target_link_uri": url("/lti/launch"),
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [
                {"type": LINK_REQUEST},
                choosing | ({"placements": ["assignment_selection"]} if is_canvas else {}),
            ],
            f"{_CANVAS}/lti/privacy_level": "public",
        },
    }


async def _register(tool: Tool, url: str, token: str) -> Platform:
    headers = {"accept": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
    body, _ = await call(tool, "GET", url, headers=headers)
    offered = decoded(body, _Configuration)
    if not _belongs(url, offered.issuer) or not _belongs(offered.registration_endpoint, offered.issuer):
        raise PlatformFault("the platform's configuration does not belong to the issuer that it names")
    urls = dict(zip(URLS, (offered.authorization_endpoint, offered.token_endpoint, offered.jwks_uri)))
    if not all(map(is_private_channel, urls.values())):
        raise PlatformFault("one of the platform's addresses is not https")
    description = _description(tool, is_canvas=b"canvas.instructure.com" in body)
    answer = decoded(
        (await call(tool, "POST", offered.registration_endpoint, headers=headers, json=description))[0], _Registered
    )
    deployments = [str(answer.tool.deployment_id)] if answer.tool.deployment_id else []
    return Platform(offered.issuer, answer.client_id, deployments, **urls)


async def register(request: Request) -> Response:
    site, key, form = site_of(request), digest(request.path_params["token"]), await web.read_form(request)
    if not (tool := site.lti) or not (ends := tool.invitations.get(key)) or ends < times.now():
        raise site.unknown(request, Refusal(404, "This address does not work", "It has been used, or has lapsed."))
    url, token = form.text("openid_configuration"), form.text("registration_token", 10_000)
    if not url or not (token.isascii() and token.isprintable()):
        return web.notice("Register quizgen", "Paste this page's address into the platform's form for adding a tool.")
    tool.invitations.change({key: None})
    try:
        platform = await _register(tool, url, token)
    except PlatformFault as fault:
        tool.invitations[key] = ends
        raise Refusal(502, "quizgen was not registered", f"The cause: {fault}") from None
    tool.registered[platform.id] = platform
    return web.html(web.LAYOUTS.render("server/lti/registered.html"))
