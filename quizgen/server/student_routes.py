"""A student's routes. Each lies under their link, which is all that says who they are."""

from collections.abc import Iterable, Mapping

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from quizgen import limits
from quizgen.store.decisions import QUERY, Decision
from quizgen.store.desk import Unwritable
from quizgen.store.sittings import Draft, answers_of

from . import web
from .candidate import NOT_OPEN, NOT_STARTED, Candidate
from .queries import queries_in
from .site import site_of
from .student_pages import receipt_page, saved_state, sheet_page, waiting_page
from .web import Refusal

_COST_OF_MARKING = 5  # against a save


class _Change(msgspec.Struct):
    """`bases` are the values that the page knows the part to have had. Any other is newer work, from elsewhere."""

    value: list[str]
    bases: list[list[str]]


class _Save(msgspec.Struct):
    sheet: str
    changes: dict[str, _Change]


def _admit(request: Request, cost: int = 1) -> None:
    """Before any body is read."""
    site, token = site_of(request), request.path_params["token"]
    if not site.student(token):
        raise _unknown_link(request)
    if request.method == "POST":
        web.check_same_site(request, site.address)
    if not site.pace.allows(token, cost):
        raise web.too_fast()


def _unknown_link(request: Request) -> Refusal:
    why = (
        "This link is incomplete, or has been replaced or has lapsed. Open the assignment again from your course, or "
        "ask your instructor for a new link. Your saved work is kept."
    )
    return site_of(request).unknown(request, Refusal(404, "This link does not work", why))


def _candidate(request: Request) -> tuple[Candidate, str]:
    """After the body is read, so that sending it slowly gains no time."""
    site, token = site_of(request), request.path_params["token"]
    if not (found := site.student(token)):
        raise _unknown_link(request)
    request.scope[web.WRITES_TO] = found[0].target
    return Candidate(*found), site.path(f"/s/{token}")


def _boxes(values: Iterable[str]) -> list[str]:
    boxes = list(map(web.tidy, values))
    if len(";".join(boxes)) > limits.PART_LENGTH:
        raise Refusal(413, "Too long", f"That was not saved, as an answer has over {limits.PART_LENGTH:,} characters.")
    return boxes if any(boxes) else []


def _draft(candidate: Candidate, fields: Mapping[str, Iterable[str]]) -> Draft:
    return {label: boxes for label in candidate.labels if (boxes := _boxes(fields.get(label, ())))}


async def show(request: Request) -> Response:
    _admit(request)
    candidate, link = _candidate(request)
    if why := candidate.obstacle:
        if candidate.versions and why != NOT_OPEN:
            return web.redirect(f"{link}/receipt/{_most_telling(candidate)}")
        return waiting_page(candidate, link, why)
    candidate.sit()
    if candidate.limit and not candidate.sitting.started:
        return waiting_page(candidate, link, NOT_STARTED)
    return sheet_page(candidate, link)


def _most_telling(candidate: Candidate) -> str:
    """Which attempt counts would hint at the marks, so until they are out it is the last."""
    number = (
        candidate.served.marker.marked(candidate.student).standing.outcome.attempt if candidate.may_see_marks else 0
    )
    return candidate.versions[number - 1].entry.key


async def start(request: Request) -> Response:
    _admit(request)
    candidate, link = _candidate(request)
    if not candidate.obstacle:
        candidate.start_clock()
    return web.redirect(link)


async def hand_in(request: Request) -> Response:
    return await _take_form(request, hands_in=True)


async def save(request: Request) -> Response:
    return await (_take_changes(request) if web.wants_json(request) else _take_form(request, hands_in=False))


async def _take_form(request: Request, hands_in: bool) -> Response:
    _admit(request, _COST_OF_MARKING)
    form = await web.read_form(request)
    candidate, link = _candidate(request)
    draft, sheet = _draft(candidate, form), form.text("_sheet", 20) or candidate.sheet_name
    if hands_in and (repeated := candidate.repeats(draft, sheet)):
        return web.redirect(f"{link}/receipt/{repeated.entry.key}")
    if why := candidate.hindrance(sheet):
        return waiting_page(candidate, link, why, draft, candidate.set_aside(draft, why, sheet))
    if form.text("_base") not in ("", candidate.draft_digest) and draft != candidate.sitting.draft:
        return sheet_page(candidate, link, draft, "stale", 409)
    if hands_in and not any(answers_of(draft, draft).values()):
        return sheet_page(candidate, link, draft, "empty", 422)
    try:
        if hands_in:
            return web.redirect(f"{link}/receipt/{candidate.hand_in(draft)}")
        candidate.save(draft)
    except Unwritable as error:
        return sheet_page(candidate, link, draft, "unwritable", web.unwritable(error).status)
    return web.redirect(link)


async def _take_changes(request: Request) -> Response:
    _admit(request)
    try:
        sent = msgspec.json.decode(await web.read_body(request), type=_Save)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise web.malformed() from None
    candidate, _ = _candidate(request)
    if sent.changes.keys() - candidate.served.issued.parts.keys() or len(sent.sheet) > 20:
        raise web.malformed()
    values = {label: change.value for label, change in sent.changes.items()}
    if why := candidate.hindrance(sent.sheet):
        before = candidate.last_known(sent.sheet)
        if (draft := _draft(candidate, before | values)) != before:
            candidate.set_aside(draft, why, sent.sheet)
        return web.json({"closed": why}, 409)
    saved = candidate.sitting.draft
    newer = [
        label
        for label, change in sent.changes.items()
        if saved.get(label, []) not in map(_boxes, (change.value, *change.bases))
    ]
    candidate.save(_draft(candidate, saved | {label: own for label, own in values.items() if label not in newer}))
    return web.json(saved_state(candidate) | {"newer": newer})


def _attempt(request: Request, candidate: Candidate) -> int:
    for number, version in enumerate(candidate.versions, 1):
        if request.path_params["key"] in version.keys:
            return number
    raise web.not_found()


async def receipt(request: Request) -> Response:
    _admit(request, 2)
    candidate, link = _candidate(request)
    return receipt_page(candidate, link, _attempt(request, candidate))


async def query(request: Request) -> Response:
    _admit(request, _COST_OF_MARKING)
    form = await web.read_form(request)
    candidate, link = _candidate(request)
    served, who, version = candidate.served, candidate.student.id, candidate.versions[_attempt(request, candidate) - 1]
    part, words, key = form.text("part"), form.text("words"), version.entry.key
    if not candidate.may_see_marks:
        raise Refusal(403, "No marks yet", "You can query a mark once marks have been released.")
    if part not in served.issued.labels_on(candidate.student.sheets[version.issue - 1]) or not words:
        raise Refusal(422, "Query not sent", "Go back, choose a part, and say what you would like checked.")
    earlier = queries_in(served.work.ledger.decided.get(who, ()))
    waiting = [own.asked.note for own in earlier if not own.reply and (own.asked.part, own.asked.about) == (part, key)]
    if words not in waiting:  # as after a double click
        if len(earlier) >= limits.QUERIES:
            raise Refusal(429, "Query not sent", "You have sent as many queries as one assignment allows.")
        served.record(decisions=[Decision(QUERY, who, who, candidate.now, part, note=words, about=key)])
    return web.redirect(f"{link}/receipt/{key}#queries")


ROUTES = [
    web.route("/s/{token}", show),
    web.route("/s/{token}", hand_in, "POST"),
    web.route("/s/{token}/start", start, "POST"),
    web.route("/s/{token}/save", save, "POST"),
    web.route("/s/{token}/receipt/{key}", receipt),
    web.route("/s/{token}/receipt/{key}/query", query, "POST"),
]
