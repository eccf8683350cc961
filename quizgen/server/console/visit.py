"""One request to a set's console. Every page is registered here, so none can forget to check who is asking."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from quizgen.errors import InputError
from quizgen.files import times
from quizgen.grader.gradebook import points_text
from quizgen.server import web
from quizgen.server.filling import filled
from quizgen.server.site import site_of
from quizgen.server.web import Form, Refusal
from quizgen.store.decisions import ACT, Decision
from quizgen.store.desk import Unwritable
from quizgen.store.manifest import Student

from . import entrance

View = Callable[["Visit"], Awaitable[Response]]


class MenuItem(NamedTuple):
    title: str
    path: str
    for_instructors: bool
    for_exams: bool


ROUTES: list[Route] = []
MENU: list[MenuItem] = []


class Visit:
    def __init__(self, request: Request, token: str, form: Form, for_instructors: bool) -> None:
        self.request, self.token, self.form, self.site = request, token, form, site_of(request)
        served = self.site.sets.get(request.path_params["set"])
        if not served or not (member := served.staff.holder(token)):
            raise web.not_found()
        if for_instructors and not member.is_instructor:
            raise Refusal(403, "For instructors", "Only an instructor of this set can do that.")
        self.served, self.member, self.error = served, member, ""
        request.scope[web.WRITES_TO] = served.target
        served.refresh()

    def path(self, rest: str = "", **query: str) -> str:
        stated = urlencode({name: value for name, value in query.items() if value})
        return self.site.path(f"/console/{self.served.id}{rest}{'?' * bool(stated)}{stated}")

    @property
    def student(self) -> Student:
        if not (student := self.served.students.get(self.form.text("student"))):
            raise web.not_found()
        return student

    def show(self, layout: str, **content: Any) -> Response:
        """After an error, the page's forms hold what was typed."""
        is_poll = "x-poll" in self.request.headers
        content |= {
            "visit": self,
            "served": self.served,
            "menu": [own for own in MENU if self._has(own)],
            "message": "" if is_poll else self.site.messages.pop(self.token, ""),
            "points": points_text,
        }
        page, scripts = entrance.render(self.site, self.token, layout, **content)
        return web.html(filled(page, self.form) if self.error else page, 422 if self.error else 200, scripts, False)

    def _has(self, item: MenuItem) -> bool:
        is_exam = bool(self.served.issued.manifest.forms)
        return (self.member.is_instructor or not item.for_instructors) and (is_exam or not item.for_exams)

    def done(self, message: str, rest: str = "", **query: str) -> Response:
        self.site.messages[self.token] = message
        return web.redirect(self.path(rest, **query))

    def decision(self, kind: str, student: str = "", **details: str) -> Decision:
        return Decision(kind, student, self.member.name, times.now(), **details)

    def decide(self, kind: str, student: str = "", **details: str) -> None:
        self.served.record(decisions=[self.decision(kind, student, **details)])

    def act(self, what: str, student: str = "") -> Decision:
        """A record of who did something that the ledger would not otherwise show."""
        return self.decision(ACT, student, note=what)

    def note(self, what: str, student: str = "") -> None:
        self.served.record(decisions=[self.act(what, student)])


def _register(path: str, method: str, view: View, for_instructors: bool, back: View | None = None) -> None:
    async def handle(request: Request) -> Response:
        token = entrance.signed_in(request)
        visit = Visit(request, token, await entrance.checked_form(request, token), for_instructors)
        try:
            return await view(visit)
        except Unwritable:
            raise
        except InputError as error:
            visit.error = str(error) if error.file else f"{str(error)[0].upper()}{str(error)[1:]}"
            if not back:
                raise Refusal(500, "This page cannot be shown", visit.error) from None
            return await back(visit)

    ROUTES.append(web.route(f"/console/{{set}}{path}", handle, method))


def page(path: str, title: str = "", for_instructors: bool = False, for_exams: bool = False) -> Callable[[View], View]:
    """With a title, it is in the menu."""

    def register(view: View) -> View:
        _register(path, "GET", view, for_instructors)
        MENU.extend([MenuItem(title, path, for_instructors, for_exams)] if title else [])
        return view

    return register


def action(path: str, back: View, for_instructors: bool = False) -> Callable[[View], View]:
    """A form's post. If it raises InputError, the page `back` is shown again with the cause."""

    def register(view: View) -> View:
        _register(path, "POST", view, for_instructors, back)
        return view

    return register
