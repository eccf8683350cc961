"""What bears on the whole class: releasing marks and solutions, and overrides for everyone."""

from starlette.responses import Response

from quizgen.files import times
from quizgen.grader.marks import REVIEW
from quizgen.server import web
from quizgen.server.release import MARKS, RELEASED, SOLUTIONS, WITHHELD
from quizgen.store.decisions import RELEASE
from quizgen.store.overrides import EVERYONE

from .student import set_override
from .visit import Visit, action, page


@page("/release", "Release", for_instructors=True)
async def show_release(visit: Visit) -> Response:
    served = visit.served
    provisional = sum(marked.standing.result.status == REVIEW for _, marked in await served.marked())
    now, shared = times.now(), served.work.overrides.get(EVERYONE, {})
    return visit.show("release", schedule=served.schedule, now=now, provisional=provisional, shared=shared)


@action("/release", show_release, for_instructors=True)
async def release(visit: Visit) -> Response:
    what, value = visit.form.text("what"), visit.form.text("to")
    if what not in (MARKS, SOLUTIONS) or value not in (RELEASED, WITHHELD, ""):
        raise web.malformed()
    visit.decide(RELEASE, part=what, value=value)
    return visit.done(f"The {what} are {value}." if value else f"The {what} now follow rules.yaml.", "/release")


@action("/release/override", show_release, for_instructors=True)
async def override_for_everyone(visit: Visit) -> Response:
    return visit.done(set_override(visit, None), "/release")
