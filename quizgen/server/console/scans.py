"""Confirming what the scanner read: a grid of crops, and a page with all of its crops."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from starlette.responses import Response

from quizgen import limits
from quizgen.commands.amend import is_usable_id
from quizgen.commands.scan_files import UNUSED, missing_rows, option_names, page_row
from quizgen.errors import InputError, Place, excerpt, listed
from quizgen.files.images import Image
from quizgen.grader.scanned import needs_confirming
from quizgen.server import jobs, web
from quizgen.server.served_set import ServedSet
from quizgen.store.decisions import CONFIRMATION
from quizgen.store.forms import ID, NUMBER, TICKS, WORDS
from quizgen.store.manifest import Student
from quizgen.store.scans import ASIDE, BLANK, PLACED, UNREAD, USE, VERSION, Crop, ScannedPage

from .tasks import reservations_in
from .visit import Visit, action, page

_AT_ONCE = 24


async def _waiting(served: ServedSet) -> list[Crop]:
    """Ids first, since a page's other crops wait for its student. Then a part at a time."""
    scans, order = served.work.ledger.scans, {label: at for at, label in enumerate(served.issued.parts)}
    crops = [crop for own in scans.nameless() for crop in scans.crops(own) if crop.kind == ID]
    for student, marked in await served.marked():
        scripts = served.marker.history(student).case.scripts
        crops += [crop for script in scripts for crop in script.crops if crop.kind == ID]
        marks = (mark for own in marked.attempts for mark in own.result.marks.values() if mark.awaits_scan)
        crops += [crop for mark in marks for crop in mark.crops]
    waiting = {crop.id: crop for crop in crops if needs_confirming(crop)}
    return sorted(waiting.values(), key=lambda crop: (order.get(crop.part, -1), crop.component))


@page("/scans", "Scans", for_exams=True)
async def summary(visit: Visit) -> Response:
    served = visit.served
    reservations_in(served).give_back(visit.member)
    waiting, scans = await _waiting(served), served.work.ledger.scans
    rows = {own.key: page_row(scans, own) for own in scans.pages.values()}
    return visit.show(
        "scans",
        waiting=Counter(crop.part for crop in waiting),
        placed=sum(row.status == PLACED for row in rows.values()),
        others={key: row for key, row in rows.items() if row.detail == UNUSED or row.status not in (PLACED, BLANK)},
        missing=list(missing_rows(served.issued, scans)) if rows else [],
    )


def _cards(served: ServedSet, crops: Sequence[Crop]) -> list[dict[str, Any]]:
    """A picture is only ever inside a page, so there is no address at which anyone else could ask for one."""
    images = served.work.ledger.file.images([crop.id for crop in crops])
    return [{"crop": crop, "image": Image(images[crop.id]).uri, "hint": _hint(served, crop)} for crop in crops]


def _hint(served: ServedSet, crop: Crop) -> str:
    if crop.kind != ID or served.issued.manifest.numbered:
        return ""
    if student := served.work.directory.find(crop.text):
        return f"That is {student.name or student.id}."
    nearest = served.work.directory.nearest([crop.text])
    return f"No student has that id yet. The nearest is {nearest.id} {nearest.name}".strip() + "." if nearest else ""


@page("/scans/grid")
async def grid(visit: Visit) -> Response:
    served, waiting = visit.served, await _waiting(visit.served)
    # Others have had their turns while the list was made.
    waiting = [crop for crop in waiting if crop.id not in served.work.ledger.scans.decided]
    taken = reservations_in(served).take_some([crop.id for crop in waiting], visit.member, _AT_ONCE)
    if not taken:
        return visit.done("The rest are in other hands." if waiting else "Every reading is confirmed.", "/scans")
    cards = _cards(served, [crop for crop in waiting if crop.id in taken])
    return visit.show("scan-grid", cards=cards, waiting=len(waiting))


def _page_of(visit: Visit, field: str) -> ScannedPage:
    if not (found := visit.served.work.ledger.scans.pages.get(visit.form.text(field).partition(":")[0])):
        raise web.not_found()
    return found


@page("/scans/page")
async def whole_page(visit: Visit) -> Response:
    served, scans, found = visit.served, visit.served.work.ledger.scans, _page_of(visit, "page")
    image = served.work.ledger.file.images([found.key]).get(found.key)
    return visit.show(
        "scan-page",
        scanned=found,
        row=page_row(scans, found),
        version=scans.version(found),
        image=Image(image).uri if image else "",
        cards=_cards(served, [crop for crop in scans.crops(found) if crop.kind != WORDS]),
    )


@action("/scans/page", whole_page)
async def decide_on_page(visit: Visit) -> Response:
    found, matter, value = _page_of(visit, "page"), visit.form.text("matter"), visit.form.text("value")
    letters = [own.version for own in visit.served.issued.manifest.versions if found.version]
    if value not in {USE: (ASIDE, ""), VERSION: letters}.get(matter, ()):
        raise web.malformed()
    student = visit.served.work.ledger.scans.owner(found)
    visit.decide(CONFIRMATION, student, part=matter, about=found.about(matter), reading=value, note=found.place)
    return visit.done("That is saved.", "/scans/page", page=found.key)


async def _refused(visit: Visit) -> Response:
    if "x-poll" in visit.request.headers:
        return web.json({"error": visit.error}, 422)
    return web.notice("Nothing was changed", visit.error, 422)


@action("/scans/confirm", _refused)
async def confirm(visit: Visit) -> Response:
    """From a whole page, a reading that stands may be mended. From the grid, only one that waits."""
    served, found, is_mend = visit.served, _page_of(visit, "crop"), bool(visit.form.text("page"))
    crop = next((own for own in served.work.ledger.scans.crops(found) if own.id == visit.form.text("crop")), None)
    if not crop or crop.kind == WORDS:
        raise web.not_found()
    text = " ".join(visit.form.text("reading", limits.ANSWER_LENGTH).split())
    _check_free(visit, crop, is_mend)
    if crop.kind == ID:
        text = await _identified(served, found, text)
        _check_free(visit, crop, is_mend)
    else:
        text = _tidied(served, crop, text)
    student = found.student or text if crop.kind == ID else served.work.ledger.scans.owner(found)
    visit.decide(CONFIRMATION, student, part=crop.part, about=crop.id, reading=text, note=found.place)
    if "x-poll" in visit.request.headers:
        return web.json({"reading": text})
    return web.redirect(visit.path("/scans/page", page=found.key) if is_mend else visit.path("/scans/grid"))


def _check_free(visit: Visit, crop: Crop, is_mend: bool) -> None:
    if rival := reservations_in(visit.served).holder(crop.id, visit.member):
        raise InputError(f"{rival.name} has that crop now, so it was left to them")
    if not is_mend and (done := visit.served.work.ledger.scans.decided.get(crop.id)) and done.by != visit.member.name:
        raise InputError(f"{done.by} has confirmed that crop already, as '{excerpt(done.reading)}'")


def _tidied(served: ServedSet, crop: Crop, text: str) -> str:
    """What the grader then cannot read goes to the queue, as a typed answer would."""
    if text == UNREAD:
        raise InputError("the scanner could not read this", "Type what is written, or clear the box if nothing is.")
    if crop.kind == NUMBER and ";" in text:
        raise InputError("a box holds one number", "If it has two answers, put 'or' between them.")
    return _ticked(text, option_names(served.issued, served.work.ledger.scans, crop)) if crop.kind == TICKS else text


def _ticked(text: str, names: list[str]) -> str:
    known = {name.casefold() for name in names}
    ways: Iterable[Iterable[str]] = (text.split(","), re.split(r"[,;\s]", text), text)
    for pieces in ways:
        if (typed := {own.strip().casefold() for own in pieces} - {""}) <= known:
            return ", ".join(name for name in names if name.casefold() in typed)
    raise InputError(f"the options here are {listed(names)}", "Type those that are chosen, or nothing.")


async def _identified(served: ServedSet, found: ScannedPage, text: str) -> str:
    """The student's own id. With no roster, a numbered sheet takes the id as its name, and a version a new student."""
    if found.student and not text:
        return ""
    if text == UNREAD or not is_usable_id(text):
        raise InputError("a page needs its student's id", "Type it, or open the whole page to set it aside.")
    if found.student or (served.issued.manifest.is_open and not served.work.directory.find(text)):
        async with served.amending:
            await jobs.run_job(
                jobs.ADD, served.folder, [Student(found.student, text) if found.student else Student(text)]
            )
            served.refresh()
    return text if found.student else served.work.directory.require(text, Place("")).id
