"""What every route shares: safe headers, bounded bodies, and refusals in plain words."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from quizgen import limits
from quizgen.renderer.layouts import Layouts
from quizgen.store.desk import Unwritable

from .address import Address
from .served_set import log

Handler = Callable[[Request], Awaitable[Response]]
LAYOUTS = Layouts()
WRITES_TO = "quizgen.writes_to"  # in a request's scope: the folder that must be flushed for it to succeed
_HEADERS = {
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; base-uri 'none'"
_OFFLINE_POLICY = re.compile(r'<meta http-equiv="Content-Security-Policy"[^>]*>')
_PATIENCE = 30  # seconds for a body to arrive


class Refusal(Exception):
    """A request that is turned down, with a title and a sentence for whoever made it."""

    def __init__(self, status: int, title: str, why: str) -> None:
        self.status, self.title, self.why = status, title, why


def not_found() -> Refusal:
    return Refusal(404, "Not found", "There is no such page. If you followed a link, check that you have all of it.")


def malformed() -> Refusal:
    return Refusal(400, "Not understood", "The server cannot read what was sent, so it has not been saved.")


def too_fast() -> Refusal:
    return Refusal(429, "Too many requests", "That was not saved, as it came too fast. Wait a moment, and try again.")


def cross_site() -> Refusal:
    return Refusal(403, "Refused", "That did not come from this site's own page. Open the page again, and retry.")


class Form(dict[str, list[str]]):
    def text(self, name: str, longest: int = limits.NOTE_LENGTH) -> str:
        if len(text := tidy(self.get(name, [""])[0])) > longest:
            raise Refusal(413, "Too long", f"That was not saved, as it has more than {longest:,} characters.")
        return text


def tidy(text: str) -> str:
    """A form sends a line break as two characters, and a script as one."""
    return text.replace("\r\n", "\n").replace("\0", "").strip()


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_PATIENCE):
            async for chunk in request.stream():
                if len(body := body + chunk) > limits.REQUEST_BYTES:
                    raise Refusal(413, "Too large", "That was not saved, as it is far larger than any answers can be.")
    except (TimeoutError, ClientDisconnect):
        raise malformed() from None
    return bytes(body)


async def read_form(request: Request) -> Form:
    """A post's fields, or else the query's."""
    is_post = request.method == "POST"
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if is_post and kind not in ("", "application/x-www-form-urlencoded"):
        raise malformed()
    try:
        text = (await read_body(request) if is_post else request.scope["query_string"]).decode()
        return Form(parse_qs(text, keep_blank_values=True, errors="strict", max_num_fields=limits.REQUEST_FIELDS))
    except ValueError:
        raise malformed() from None


def check_same_site(request: Request, address: Address) -> None:
    """A browser says where a post comes from. An old one may not, but a post must also hold a secret."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin", "null")
    if site not in ("same-origin", "none") and (site or origin not in ("null", address.origin)):
        raise cross_site()


def html(page: str, status: int = 200, scripts: str = "'unsafe-inline'", framed: bool = True) -> Response:
    """A page whose address is secret may be `framed`, as a platform does: whoever frames it holds it already."""
    policy = f"{_POLICY}; script-src {scripts}" + ("" if framed else "; frame-ancestors 'none'; form-action 'self'")
    content = _OFFLINE_POLICY.sub("", page, 1).encode("utf-8", "replace")
    return HTMLResponse(content, status, {"content-security-policy": policy})


def notice(title: str, words: str, status: int = 200) -> Response:
    return html(LAYOUTS.render("server/notice.html", title=title, words=words), status, "'none'")


def json(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def redirect(url: str) -> Response:
    return RedirectResponse(url, 303)


def wants_json(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("application/json")


def unwritable(error: Unwritable) -> Refusal:
    log.error("%s", error)
    return Refusal(507, "Not saved", "The server cannot write to its disk just now, so that was not saved.")


def guarded(handler: Handler) -> Handler:
    async def respond(request: Request) -> Response:
        try:
            response = await handler(request)
            await request.app.state.site.flusher.flush(request.scope.get(WRITES_TO))
        except (Refusal, Unwritable) as error:
            refusal = error if isinstance(error, Refusal) else unwritable(error)
            why, status = refusal.why, refusal.status
            response = json({"error": why}, status) if wants_json(request) else notice(refusal.title, why, status)
        except Exception:
            log.exception("A request failed.")  # without its address, which may be a secret
            response = notice("Something went wrong", "The server failed, and that may not have been saved.", 500)
        response.headers.update(_HEADERS)
        return response

    return respond


def route(path: str, handler: Handler, *methods: str) -> Route:
    return Route(path, guarded(handler), methods=list(methods or ["GET"]))
