"""Where the server listens, and where people reach it."""

import os
import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from quizgen.errors import InputError, excerpt

_PUBLIC = re.compile(r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w.~-]+)*/?", re.ASCII | re.IGNORECASE)
_PUT_CADDY_IN_FRONT = "Put a proxy such as Caddy in front, and give its https address with --url; see docs/serving.md."


class Address(NamedTuple):
    origin: str
    prefix: str  # of every path, where the server has only part of a site

    @property
    def is_secure(self) -> bool:
        return self.origin.startswith("https:")

    def url(self, path: str = "") -> str:
        return f"{self.origin}{self.prefix}{path}"


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def is_private_channel(url: str) -> bool:
    """Whether what is sent there is hidden from the network."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname if url.isprintable() and parts.port != 0 else None
        return bool(host) and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host or "")))
    return False


def origin_of(url: str) -> str:
    """As a browser writes it."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def stated_address(host: str, url: str | None) -> Address | None:
    if url is None:
        if not is_loopback(host):
            raise InputError(f"on --host {excerpt(host)}, links would cross the network unhidden", _PUT_CADDY_IN_FRONT)
        return None
    if not _PUBLIC.fullmatch(url):
        raise InputError(f"--url cannot be '{excerpt(url)}'", "Write it like https://quiz.example.edu.")
    if not is_private_channel(url):
        raise InputError(f"--url {url} is not HTTPS, so anyone on the way could take a link", _PUT_CADDY_IN_FRONT)
    return Address(origin_of(url), urlsplit(url).path.rstrip("/"))


def listen(host: str, port: int) -> tuple[socket.socket, Address]:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such address"
        raise InputError(f"cannot listen on {excerpt(host)}, port {port}: {why}", "Change --host or --port.") from None
    # Connections inherit this. Without it, the end of each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, Address(
        origin_of(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"), ""
    )
