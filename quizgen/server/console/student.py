"""One student: their attempts, and overrides, extensions, a new sheet or a new link for them."""

import msgspec
from starlette.responses import Response

from quizgen.authoring.rules import read_deadline, read_positive
from quizgen.commands.decided import row_digest
from quizgen.commands.feedback import feedback_page
from quizgen.errors import InputError, Place
from quizgen.files import times
from quizgen.grader.marks import Reasons
from quizgen.grader.outcome import time_text
from quizgen.intake.overrides import read_override
from quizgen.intake.own_tables import OwnRow
from quizgen.server import jobs, web
from quizgen.server.candidate import Candidate, sheet_name
from quizgen.server.student_pages import receipt_code, standing_of
from quizgen.store.decisions import EXCUSE, EXTENSION, FULL, OVERRIDE, SET_ASIDE
from quizgen.store.ledger import SERVER, Entry, key_of
from quizgen.store.manifest import Student
from quizgen.store.overrides import ADJUST, EVERYONE, TOTAL

from .changes import changes_about
from .progress import stage_of
from .visit import Visit, action, page

_HERE = Place("")


def _set_aside(visit: Visit) -> dict[str, Entry]:
    """Answers that came too late or too often, as the entries that would count them."""
    student, found = visit.student, {}
    candidate = Candidate(visit.served, student)
    known = [(own.issue, own.redrawn) for own in candidate.case.entries]
    known += [(candidate.sitting.issue, candidate.sitting.redrawn), *((own.issue, None) for own in student.sheets)]
    sheets = {sheet_name(issue, redrawn.number if redrawn else 0): (issue, redrawn) for issue, redrawn in known}
    for kept in visit.served.work.ledger.decided.get(student.id, ()):
        if kept.kind == SET_ASIDE and kept.about in sheets:
            (issue, redrawn), time = sheets[kept.about], kept.at.isoformat(timespec="microseconds")
            answers = dict.fromkeys(visit.served.issued.labels_on(student.sheets[issue - 1]), "")
            answers |= msgspec.json.decode(kept.value)
            # As part of the sitting before it, it uses no further attempt.
            sitting = max((own.sitting for own in candidate.case.entries if own.time <= time), default=0)
            key, file = key_of(student.id, SET_ASIDE, time), f"sent online when it could not count: {kept.note}"
            found[key] = Entry(
                key, student.id, answers, issue, issue, time, SERVER, file=file, sitting=sitting, redrawn=redrawn
            )
    return {key: own for key, own in found.items() if key not in visit.served.work.ledger.entries}


@page("/student")
async def show_student(visit: Visit) -> Response:
    served, student = visit.served, visit.student
    candidate, marked = Candidate(served, student), served.marker.marked(student)
    fates = marked.standing.outcome.fates
    return visit.show(
        "student",
        student=student,
        candidate=candidate,
        stage=stage_of(served, student, marked),
        result=marked.standing.result,
        counted=marked.standing.outcome.attempt,
        attempts=[
            (
                own,
                time_text(own.version.entry, candidate.rules.zone),
                receipt_code(own.version),
                fates[own.version.keys[0]][1],
            )
            for own in marked.attempts
        ],
        set_aside=_set_aside(visit),
        changes=changes_about(served, student.id),
    )


@page("/student/feedback")
async def feedback(visit: Visit) -> Response:
    served, marked = visit.served, visit.served.marker.explained(visit.student, Reasons.FULL)
    if (number := visit.form.text("attempt")) not in [str(own.number) for own in marked.attempts]:
        raise web.not_found()
    standing = standing_of(Candidate(served, visit.student), marked, int(number))
    content = feedback_page(served.issued, served.layouts, standing, "html", True, images=served.work.ledger.file)
    return web.html(content, 200, "'none'", framed=False)


def set_override(visit: Visit, student: Student | None) -> str:
    """For one student, or everyone. With no points, the console's override is taken back."""
    work, who = visit.served.work, student.id if student else EVERYONE
    part, points, note = (visit.form.text(name) for name in ("part", "points", "note"))
    if not points:
        if (OVERRIDE, who, part) not in {(own.kind, own.student, own.part) for own in work.ledger.decided.get(who, ())}:
            raise InputError("the points are blank, and the console has no such override to take back", "Give points.")
        visit.decide(OVERRIDE, who, part=part)
        return "The console's override is taken back."
    row = OwnRow(_HERE, who, {"part": part, "points": points, "note": note})
    part, override = read_override(row, student, work.issued)
    totals = (work.overrides.get(own, {}).get(TOTAL) for own in (who, EVERYONE))
    if part == ADJUST and any(totals):
        raise InputError("a total is set, which an adjustment would not change", "Change the total.")
    is_full = points.casefold() == FULL and part in work.issued.parts
    value = EXCUSE if override.excused else FULL if is_full else str(override.points)
    visit.decide(OVERRIDE, who, part=part, value=value, note=note, over=row_digest(work.files.row(OVERRIDE, who, part)))
    return "The override is set."


def _back(visit: Visit, message: str) -> Response:
    return visit.done(message, "/student", student=visit.student.id)


@action("/student/override", show_student)
async def override(visit: Visit) -> Response:
    return _back(visit, set_override(visit, visit.student))


@action("/student/extension", show_student)
async def extension(visit: Visit) -> Response:
    work, who = visit.served.work, visit.student.id
    due, minutes, rules = visit.form.text("due"), visit.form.text("minutes"), work.rules
    if due and not rules.due:
        raise InputError("this set has no due time to extend", "Give it one in rules.yaml.")
    moment = read_deadline(due, rules.zone or times.now().tzinfo, _HERE) if due else None
    if moment and rules.due and moment < rules.due:
        raise InputError("the extension ends before the work is due", "Correct the date.")
    visit.decide(
        EXTENSION,
        who,
        value=moment.isoformat() if moment else "",
        minutes=str(read_positive(minutes, "minutes", _HERE)) if minutes else "",
        note=visit.form.text("reason"),
        over=row_digest(work.files.row(EXTENSION, who, "")),
    )
    return _back(visit, "The extension is set." if due or minutes else "The console's extension is taken back.")


@action("/student/reissue", show_student)
async def reissue(visit: Visit) -> Response:
    """The form names the issue that it replaces, so that a double click makes one sheet."""
    async with visit.served.amending:
        visit.served.refresh()
        if visit.form.text("issue") == str(len(visit.student.sheets)):
            await jobs.run_job(jobs.REISSUE, visit.served.folder, [Student(visit.student.id)])
            visit.served.refresh()
            visit.note(f"Reissued the sheet, as issue {len(visit.student.sheets)}.", visit.student.id)
    return _back(visit, "The student has a new sheet, at the same link.")


@action("/student/link", show_student, for_instructors=True)
async def new_link(visit: Visit) -> Response:
    visit.served.links.revoke(visit.student.id)
    visit.served.publish_links()
    visit.note("Revoked the student's link, and made a new one.", visit.student.id)
    return _back(visit, "The old link no longer works. Give the student the new one, or send links again.")


@action("/student/count", show_student)
async def count_set_aside(visit: Visit) -> Response:
    if entry := _set_aside(visit).get(visit.form.text("entry")):
        note = visit.act(f"Handed in the answers that were set aside at {entry.time}.", entry.student)
        visit.served.record([entry], decisions=[note])
    return _back(visit, "Those answers are handed in, at the time when they came.")
