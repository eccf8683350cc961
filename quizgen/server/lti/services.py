"""Calling a platform."""

from datetime import timedelta
from typing import Any, TypeVar

import httpx
import jwt
import msgspec

from quizgen import limits
from quizgen.errors import InputError, excerpt
from quizgen.files import times
from quizgen.server.address import is_private_channel
from quizgen.server.links import new_token

from .platforms import Platform
from .tool import Tool

_KEYS_LAST = timedelta(hours=1)
_Answer = TypeVar("_Answer")


class PlatformFault(InputError):
    """`status` is 0 where no answer came."""

    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status


class _Token(msgspec.Struct):
    access_token: str
    expires_in: float = 3600


class _KeySet(msgspec.Struct):
    keys: list[dict[str, Any]]


async def call(tool: Tool, method: str, url: str, **options: Any) -> tuple[bytes, str]:
    """The answer, and the address of its next page. A redirect is not followed, since a token would go with it."""
    if not is_private_channel(url):
        raise PlatformFault(f"the platform's address '{excerpt(url)}' is not https", 400)
    body = bytearray()
    try:
        async with tool.client.stream(method, url, **options) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > limits.PLATFORM_BYTES:
                    raise PlatformFault("the platform's answer is too large", response.status_code)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise PlatformFault(
            f"the platform could not be reached ({excerpt(str(error) or type(error).__name__)})"
        ) from None
    if not response.is_success:
        words = excerpt(body[:300].decode("utf-8", "replace"), 200) or response.reason_phrase
        raise PlatformFault(f"the platform answered {response.status_code}: {words}", response.status_code)
    following = response.links.get("next", {}).get("url")
    return bytes(body), str(response.url.join(following)) if following else ""


def decoded(body: bytes, model: type[_Answer]) -> _Answer:
    try:
        return msgspec.json.decode(body, type=model, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PlatformFault(f"the platform's answer cannot be read ({excerpt(str(error), 100)})", 200) from None


async def signing_key(tool: Tool, platform: Platform, name: str | None) -> jwt.PyJWK:
    """The key set is fetched again for a name that it lacks, but not so often that strangers could flood a platform."""
    async with tool.fetching_keys:
        stale_at, keys = tool.key_sets.get(platform.id, (times.now(), {}))
        if (stale_at <= times.now() or name not in keys) and tool.key_fetches.allows(platform.id):
            listed = decoded((await call(tool, "GET", platform.keys_url))[0], _KeySet).keys
            keys = {own.get("kid"): own for own in listed if own.get("kty") == "RSA"}
            tool.key_sets[platform.id] = times.now() + _KEYS_LAST, keys
    if name not in keys:
        raise jwt.InvalidKeyError("it is signed with a key that the platform does not publish")
    return jwt.PyJWK(keys[name], "RS256")


async def _token(tool: Tool, platform: Platform, scope: str) -> str:
    stale_at, token = tool.tokens.get((platform.id, scope), (times.now(), ""))
    if stale_at > times.now():
        return token
    claims = {"sub": platform.client_id, "aud": platform.token_url, "jti": new_token()}
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": tool.sign(platform, claims),
        "scope": scope,
    }
    try:
        granted = decoded((await call(tool, "POST", platform.token_url, data=form))[0], _Token)
    except PlatformFault as fault:
        raise PlatformFault(f"no token was granted, as {fault.cause}") from None
    lasts = timedelta(seconds=min(granted.expires_in, 3600) - 60)
    tool.tokens[platform.id, scope] = times.now() + lasts, granted.access_token
    return granted.access_token


async def service(
    tool: Tool, platform_id: str, scope: str, url: str, media: str, content: object = None
) -> tuple[bytes, str]:
    """Get something, or with `content` post it."""
    if not (platform := tool.platforms.get(platform_id)):
        raise PlatformFault("the platform is no longer in the --lti file")
    headers = {"authorization": f"Bearer {await _token(tool, platform, scope)}"}
    try:
        if content is None:
            return await call(tool, "GET", url, headers=headers | {"accept": media})
        body = msgspec.json.encode(content)
        return await call(tool, "POST", url, headers=headers | {"content-type": media}, content=body)
    except PlatformFault as fault:
        if fault.status in (401, 403):  # the token was revoked, or lacks a scope that may since have been granted
            tool.tokens.pop((platform.id, scope), None)
        raise
