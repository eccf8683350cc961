"""One queue for unreadable answers, queries and written answers, a part at a time."""

from collections import Counter

from starlette.responses import Response

from quizgen import limits
from quizgen.commands.feedback import shown_crops
from quizgen.errors import InputError, Place
from quizgen.files import times
from quizgen.grader.marks import UNREADABLE, Reasons
from quizgen.intake.overrides import read_override
from quizgen.intake.own_tables import OwnRow
from quizgen.reading.typed import is_blank
from quizgen.renderer.views import question, solution
from quizgen.server import web
from quizgen.store.decisions import REPLY, RULING, Decision
from quizgen.store.ledger import MARKED, Event
from quizgen.store.markings import Marking
from quizgen.store.overrides import EVERYONE

from .tasks import Task, reservations_in, tasks_of
from .visit import Visit, action, page

_AGAIN = "again"  # an answer that is opened from its student's page, though nothing waits


async def _waiting(visit: Visit) -> list[Task]:
    served, order = visit.served, {label: at for at, label in enumerate(visit.served.issued.parts)}
    tasks = [task for student, marked in await served.marked() for task in tasks_of(served, student, marked)]
    return sorted(tasks, key=lambda task: order[task.part])


@page("/queue", "Queue")
async def summary(visit: Visit) -> Response:
    reservations_in(visit.served).give_back(visit.member)
    tasks = await _waiting(visit)
    counts = Counter((task.part, task.kind) for task in tasks)
    busy = {task.student.id for task in tasks if not task.query}
    others = [
        review
        for own, marked in await visit.served.marked()
        if own.id not in busy
        for review in marked.standing.result.reviews
    ]
    return visit.show("queue", counts=counts, waiting=len(tasks), others=others, strays=visit.served.work.reviews())


@action("/queue/next", summary)
async def take_next(visit: Visit) -> Response:
    """After the item that was skipped, if one was."""
    only, reservations = visit.form.text("only"), reservations_in(visit.served)
    tasks = [task for task in await _waiting(visit) if only in ("", task.part)]
    ids = [task.id for task in tasks]
    start = ids.index(visit.form.text("item")) + 1 if visit.form.text("item") in ids else 0
    for task in tasks[start:] + tasks[:start]:
        # Others have had their turns while the list was made.
        if _open_task(visit, task.student.id, task.id) and reservations.take(task, visit.member):
            return web.redirect(visit.path("/queue/item", student=task.student.id, item=task.id, only=only))
    return visit.done("The rest are in other hands." if tasks else "Nothing more waits here.", "/queue")


def _open_task(visit: Visit, who: str, item: str) -> Task | None:
    served, student = visit.served, visit.served.students[who]
    return next((own for own in tasks_of(served, student, served.marker.marked(student)) if own.id == item), None)


def _task(visit: Visit) -> Task | None:
    student, item = visit.student, visit.form.text("item")
    if not item.startswith(_AGAIN):
        return _open_task(visit, student.id, item)
    for attempt in visit.served.marker.marked(student).attempts:
        for label in attempt.result.marks:
            if item == f"{_AGAIN}-{attempt.number}-{label}":
                return Task(_AGAIN, student, label, attempt)
    raise web.not_found()


def _hindrance(visit: Visit, task: Task | None) -> str:
    if not task:
        return "That item has been settled already, and was left as it is."
    reservations = reservations_in(visit.served)
    if rival := reservations.rival(task, visit.member):
        return f"{rival.name} has that item now, so it was left to them."
    reservations.take(task, visit.member)
    return ""


@page("/queue/item")
async def show_item(visit: Visit) -> Response:
    if (why := _hindrance(visit, task := _task(visit))) or not task:
        return visit.done(why, "/queue")
    served, issued, version = visit.served, visit.served.issued, task.attempt.version
    result = served.marker.judge(Reasons.FULL).result_of(served.marker.history(task.student).case, version)
    item = next(own for own in result.sheet.items if task.part in issued.labels[own.problem])
    variant, part, mark = issued.variant(item), issued.parts[task.part][1], result.marks[task.part]
    return visit.show(
        "item",
        task=task,
        question=question(variant, item.problem),
        index=part.index,
        worked=solution(variant).answers[part.index],
        mark=mark,
        crops=shown_crops(served.work.ledger.file, task.attempt.result.marks[task.part]),
        marks=result.marks,
        rubric=[(own.text.fill(variant.values), own.share * part.points) for own in part.rubric] if mark.answer else [],
        marking=served.work.ledger.markings.get(version.marking_id(task.part)),
    )


@action("/queue/item", show_item)
async def settle(visit: Visit) -> Response:
    if (why := _hindrance(visit, task := _task(visit))) or not task:
        return visit.done(why, "/queue")
    form, note = visit.form, visit.form.text("note")
    events = _marking(visit, task) if "met" in form or "none" in form else []
    decisions = _ruling(visit, task, has_marking=bool(events))
    if task.query:
        if not note:
            raise InputError("a query needs a reply", "Type one.")
        decisions.append(visit.decision(REPLY, task.student.id, part=task.part, note=note, about=task.id))
    elif not events and not decisions:
        if visit.served.issued.parts[task.part][1].rubric:
            raise InputError("nothing is ticked", "Tick what the answer meets, or that it meets none.")
        raise InputError("nothing was decided", "Type what the student meant, or give the points.")
    visit.served.record(events=events, decisions=decisions)
    reservations_in(visit.served).give_back(visit.member)
    if task.kind == _AGAIN:
        return visit.done(f"Part {task.part} is marked again.", "/student", student=task.student.id)
    return await take_next(visit)


def _marking(visit: Visit, task: Task) -> list[Event]:
    rubric, ticked = visit.served.issued.parts[task.part][1].rubric, visit.form.get("met", [])
    met = tuple(at for at in range(len(rubric)) if str(at) in ticked)
    if not rubric or len(met) != len(ticked):
        raise web.malformed()
    if met and "none" in visit.form:
        raise InputError("some items are ticked, and so is none", "Untick one or the other.")
    who, version, ledger = task.student.id, task.attempt.version, visit.served.work.ledger
    answer = version.marking_id(task.part)
    old = ledger.markings.get(answer)
    comment = (old.comment if old else "") if task.query else visit.form.text("note")
    new = Marking(who, task.part, met, comment, visit.member.name)
    if old and old.version == new.version and task.query:
        return []
    _check_not_overridden(visit, task)
    return [Event(MARKED, answer, ledger.batch, times.now().isoformat(), marking=new)]


def _ruling(visit: Visit, task: Task, has_marking: bool) -> list[Decision]:
    served, version = visit.served, task.attempt.version
    reading, points = visit.form.text("reading", limits.PART_LENGTH), visit.form.text("points")
    about, value, note = version.answer_id(task.part), "", visit.form.text("note")
    if not reading and not points:
        # Ticks would not show under points that were given earlier.
        is_ruled = about in served.marker.history(task.student).case.rulings
        return [visit.decision(RULING, task.student.id, part=task.part, about=about)] * (has_marking and is_ruled)
    if reading and (points or served.issued.parts[task.part][1].rubric):
        raise InputError("give either what the student meant or the points", "Clear one of them.")
    _check_not_overridden(visit, task)
    if points:
        row = OwnRow(Place(""), task.student.id, {"part": task.part, "points": points, "note": note})
        value = str(read_override(row, task.student, served.issued)[1].points)
    else:
        mark = served.marker.judge().grader.marks(task.attempt.result.sheet, version.answers | {task.part: reading})[
            task.part
        ]
        if mark.verdict == UNREADABLE or is_blank(reading):
            raise InputError(
                f"that cannot be read either: {(*mark.reasons, 'it is blank')[0]}", "Mend it, or give points."
            )
    details = {"part": task.part, "about": about, "value": value, "reading": reading, "note": note}
    return [visit.decision(RULING, task.student.id, **details)]


def _check_not_overridden(visit: Visit, task: Task) -> None:
    if any(task.part in visit.served.work.overrides.get(who, {}) for who in (task.student.id, EVERYONE)):
        raise InputError("an override sets this part's points", "Change it on the student's page.")
