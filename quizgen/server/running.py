"""Putting the routes together, and running them."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount

from quizgen.store.gradings import read_gradings

from . import Serving, console, student_routes, web
from .address import listen, stated_address
from .served_set import ServedSet, log
from .site import CONSOLE_FILE, Site

_TICK = 0.5  # seconds


async def _front_page(_: Request) -> Response:
    return web.notice("quizgen", "Open your own link, or open the assignment from your course.")


async def _missing(_: Request) -> Response:
    raise web.not_found()


async def _repeat(step: Callable[[], Awaitable[None]]) -> None:
    last = ""
    while True:
        try:
            await step()
            last = ""
        except Exception as error:
            if repr(error) != last:
                log.exception("Work in the background failed, and will be tried again.")
            last = repr(error)
        await asyncio.sleep(_TICK)


async def _tick(served: ServedSet) -> None:
    served.tick()
    await served.flusher.flush(None)


def application(site: Site) -> Starlette:
    routes: list[BaseRoute] = [web.route("/", _front_page), *student_routes.ROUTES, *console.routes()]
    chores = [partial(_tick, served) for served in site.sets.values()]
    if site.lti:
        from .lti import routes as lti
        from .lti import scores

        routes += lti.ROUTES
        chores += [partial(scores.send_due, site.lti, served) for served in site.sets.values()]

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(_repeat(chore)) for chore in chores]
        yield
        for task in tasks:
            task.cancel()
        if site.lti:
            await site.lti.client.aclose()

    # A proxy may pass the prefix on, or strip it.
    prefixed = [Mount(site.address.prefix, routes=routes)] if site.address.prefix else []
    last = web.route("/{rest:path}", _missing, "GET", "POST")
    app = Starlette(routes=[*routes, *prefixed, last], lifespan=lifespan)
    app.state.site = site
    return app


def _notes(site: Site, is_local: bool) -> list[str]:
    notes = ["These links work only on this machine. For a class, see docs/serving.md, and give --url."] * is_local
    for served in site.sets.values():
        notes += served.notes
        if read_gradings(served.folder).elsewhere:
            notes.append(f"{served.folder} was graded with --out. The server knows only what is in {served.target}.")
    return notes


def run(
    folders: list[Path], host: str, port: int, url: str | None, lti: Path | None, ready: Callable[[Serving], None]
) -> None:
    stated = stated_address(host, url)
    with ExitStack() as closing:
        listener, local = listen(host, port)
        closing.enter_context(listener)
        site = Site(folders, stated or local, closing)
        if lti:
            from .lti.tool import Tool

            site.lti = Tool(lti, site, closing)
        config = uvicorn.Config(
            application(site),
            http="httptools",
            ws="none",
            access_log=False,  # addresses hold tokens
            log_config=None,
            server_header=False,
            timeout_keep_alive=130,  # longer than a proxy's, which would otherwise post into a closing connection
            timeout_graceful_shutdown=10,
        )
        server, sets = uvicorn.Server(config), list(site.sets.values())
        links = {own.folder: {who: own.links.url(who) for who in own.students} for own in sets}
        stop = partial(setattr, server, "should_exit", True)
        listener.listen(config.backlog)
        ready(
            Serving(
                site.address.url(), links, site.console, sets[0].target / CONSOLE_FILE, _notes(site, not stated), stop
            )
        )
        gc.freeze()  # so that no collection has to walk a large class
        closing.callback(gc.unfreeze)
        with suppress(KeyboardInterrupt):
            server.run([listener])
