"""Signing in and out. A link is traded for a cookie at once, so that no shared screen shows it."""

import hmac
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from quizgen.files.keeping import digest
from quizgen.server import web
from quizgen.server.links import new_token
from quizgen.server.site import Site, site_of
from quizgen.server.web import Form, Refusal

_COOKIE_LASTS = 30 * 24 * 3600  # seconds


def _cookie_name(site: Site) -> str:
    """Servers on one host share their cookies, whatever their ports."""
    return f"{'__Secure-' * site.address.is_secure}quizgen-{digest(site.address.url())[:8]}"


def with_cookie(response: Response, site: Site, token: str) -> Response:
    """With no token, the cookie is taken away."""
    lasts, secure = _COOKIE_LASTS if token else 0, site.address.is_secure
    response.set_cookie(_cookie_name(site), token, lasts, path=site.path("/console"), secure=secure, httponly=True)
    return response


def _not_signed_in(request: Request) -> Refusal:
    why = "Open your own sign-in link, or open quizgen from your course. A link that was revoked no longer works."
    return site_of(request).unknown(request, Refusal(403, "Not signed in", why))


def signed_in(request: Request) -> str:
    site = site_of(request)
    if not site.memberships(token := request.cookies.get(_cookie_name(site), "")):
        raise _not_signed_in(request)
    return token


def _proof(token: str) -> str:
    return digest(f"a form of {token}")


async def checked_form(request: Request, token: str) -> Form:
    site = site_of(request)
    if not site.pace.allows(token, 0.25):
        raise web.too_fast()
    form = await web.read_form(request)
    if request.method == "POST":
        web.check_same_site(request, site.address)
        if not hmac.compare_digest(form.text("_proof").encode(), _proof(token).encode()):
            raise web.cross_site()
    return form


def render(site: Site, token: str, layout: str, **content: Any) -> tuple[str, str]:
    """A page, and the policy under which only its own scripts run."""
    nonce = new_token()
    content |= {"nonce": nonce, "proof": _proof(token), "home": site.path("/console")}
    return web.LAYOUTS.render(f"server/console/{layout}.html", **content), f"'nonce-{nonce}'"


async def sign_in(request: Request) -> Response:
    site, token = site_of(request), request.path_params["token"]
    if not site.memberships(token):
        raise _not_signed_in(request)
    return enter(site, token, request.query_params.get("set", ""))


def enter(site: Site, token: str, set_id: str) -> Response:
    return with_cookie(
        web.redirect(site.path(f"/console/{set_id}" if set_id in site.sets else "/console")), site, token
    )


async def sets(request: Request) -> Response:
    site, token = site_of(request), signed_in(request)
    if len(found := site.memberships(token)) == 1:
        return web.redirect(site.path(f"/console/{found[0][0].id}"))
    page, scripts = render(site, token, "sets", sets=[served for served, _ in found])
    return web.html(page, scripts=scripts, framed=False)


async def sign_out(request: Request) -> Response:
    await checked_form(request, signed_in(request))
    return with_cookie(web.notice("Signed out", "Open your sign-in link to come back."), site_of(request), "")


ROUTES = [
    web.route("/sign-in/{token}", sign_in),
    web.route("/console", sets),
    web.route("/console/sign-out", sign_out, "POST"),
]
