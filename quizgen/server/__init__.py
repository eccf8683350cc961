"""Serving sets to a class. Nothing of the `serve` extra is imported until a server starts."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from quizgen.authoring.catalog import as_list
from quizgen.commands.common import AnyPath, within
from quizgen.errors import InputError
from quizgen.resources import require_modules

_EXTRA = ("starlette", "uvicorn", "httptools", "httpx", "jwt", "cryptography")


class Serving(NamedTuple):
    """`links` is by the set's folder, and then by student. `console` signs the instructor in, and `console_file`
    holds it. `stop` may be called from any thread."""

    url: str
    links: dict[Path, dict[str, str]]
    console: str
    console_file: Path
    notes: list[str]
    stop: Callable[[], None]


def require_extra() -> None:
    require_modules(_EXTRA, "serve", "serving")


def serve(
    folders: AnyPath | Iterable[AnyPath],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    url: str | None = None,
    lti: AnyPath | None = None,
    ready: Callable[[Serving], None] = lambda _: None,
) -> None:
    """Serve sets until interrupted or stopped. `ready` is called once the port is open."""
    require_extra()
    from .running import run

    paths = [Path(folder) for folder in as_list(folders)]
    if not paths:
        raise InputError("no set is given", "Name the folders that `quizgen generate` wrote.")
    run(paths, host, within(port, 0, 65_535, "--port"), url, Path(lti) if lti else None, ready)
