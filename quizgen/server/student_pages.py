"""What a student's link shows. Only `receipt_page` can show a mark or a key, and only as `Candidate` allows."""

from typing import Any

from starlette.responses import Response

from quizgen.commands.feedback import feedback_page
from quizgen.grader.gradebook import hours_text, points_text
from quizgen.grader.outcome import EXCUSED, Outcome, Standing, time_text
from quizgen.renderer.pages import sheet_view
from quizgen.renderer.views import solution
from quizgen.store.history import Version, moments
from quizgen.store.ledger import SERVER, key_of
from quizgen.store.rules import lateness
from quizgen.store.sittings import Draft

from .candidate import Candidate
from .filling import filled
from .marker import MarkedAttempts
from .queries import queries_in
from .web import html


def receipt_code(version: Version) -> str:
    return "-".join(version.entry.key[at : at + 4] for at in (0, 4, 8)).upper()


def _common(candidate: Candidate, link: str) -> dict[str, Any]:
    served = candidate.served

    def receipt(number: int, version: Version) -> dict[str, Any]:
        times = moments(version.entry) if version.entry.clock == SERVER else []
        late = lateness(candidate.rules, candidate.due, times[0]) if times and candidate.due else None
        return {
            "number": number,
            "code": receipt_code(version),
            "path": f"{link}/receipt/{version.entry.key}",
            "time": served.when(times[0]) if times else time_text(version.entry, candidate.rules.zone),
            "collected": not version.is_chosen,
            "hours_late": hours_text(late.seconds) if late and late.seconds else "",
        }

    return {
        "link": link,
        "title": served.title,
        "who": candidate.student.name or candidate.student.id,
        "receipts": [receipt(*numbered) for numbered in enumerate(candidate.versions, 1)],
        "status": _status(candidate),
    }


def _status(candidate: Candidate) -> dict[str, Any]:
    """Plain values, so that an instructor's own layouts can reach no key and no file through them."""
    rules, limit = candidate.rules, candidate.limit
    times = {name: getattr(candidate, name) for name in ("due", "closes", "ends", "collected_at")}
    times |= {"opens": rules.opens, "saved": candidate.sitting.saved}
    facts = ("obstacle", "is_sitting", "needs_new_numbers", "may_see_marks", "sheet_name", "attempts_used")
    return {
        **{name: moment and candidate.served.when(moment) for name, moment in times.items()},
        **{name: getattr(candidate, name) for name in facts},
        "is_late": candidate.is_past(candidate.due),
        "has_new_numbers": not candidate.on_sheet,
        "marks_are_out": candidate.release.marks,
        "attempts": rules.attempts,
        "counts": rules.counts,
        "minutes": limit and f"{limit.total_seconds() / 60:g}",
        "late": rules.late and [(points_text(own.hours), points_text(100 * own.credit, 2)) for own in rules.late],
    }


def saved_state(candidate: Candidate) -> dict[str, Any]:
    """What the page's script is told, on loading and after each save."""
    ends = candidate.collected_at
    return {
        "answers": candidate.sitting.draft,
        "base": candidate.draft_digest,
        "seconds": (ends - candidate.now).total_seconds() if ends else None,
        "isLate": candidate.is_past(candidate.due),
    }


def sheet_page(
    candidate: Candidate, link: str, unsaved: Draft | None = None, trouble: str = "", status: int = 200
) -> Response:
    """With `unsaved` answers, the page holds those, and says what the `trouble` with them is."""
    issued, sheet, saved = candidate.served.issued, candidate.sheet, candidate.sitting.draft
    heading, questions = sheet_view(issued.manifest, candidate.student, sheet, list(map(issued.variant, sheet.items)))
    key = f"quizgen:served:{key_of(sheet.token)}:{candidate.sheet_name}"  # in the browser's storage
    shown = saved if unsaved is None else unsaved
    page = candidate.served.layouts.render(
        "server/sheet.html",
        **_common(candidate, link),
        heading=heading,
        questions=questions,
        trouble=trouble,
        differences={
            own: "; ".join(saved.get(own, ())) for own in candidate.labels if saved.get(own) != shown.get(own)
        },
        state=saved_state(candidate) | {"key": key, "isStale": trouble == "stale"},
    )
    return html(filled(page, shown), status)


def waiting_page(
    candidate: Candidate, link: str, why: str, unsaved: Draft | None = None, kept: bool = False
) -> Response:
    """Why there is no sheet to work on, with any answers that could not be taken."""
    answers = None if unsaved is None else {label: "; ".join(own) for label, own in unsaved.items()}
    content = _common(candidate, link) | {"why": why, "answers": answers, "kept": kept}
    return html(candidate.served.layouts.render("server/waiting.html", **content), 200 if unsaved is None else 409)


def receipt_page(candidate: Candidate, link: str, number: int) -> Response:
    served, version = candidate.served, candidate.versions[number - 1]
    content = _common(candidate, link)
    content |= {"receipt": content["receipts"][number - 1], "answers": version.answers}
    with_solutions = candidate.may_see_solutions
    if not candidate.may_see_marks and not with_solutions:
        return html(served.layouts.render("server/receipt.html", **content))
    candidate.reveal(version)
    if not candidate.may_see_marks:
        sheet = served.marker.marked(candidate.student).attempts[number - 1].result.sheet
        variants = list(map(served.issued.variant, sheet.items))
        content["heading"], content["questions"] = sheet_view(
            served.issued.manifest, candidate.student, sheet, variants
        )
        return html(served.layouts.render("server/solutions.html", **content, solutions=list(map(solution, variants))))
    marked = served.marker.explained(candidate.student, candidate.release.reasons)
    result, outcome = marked.standing
    queries = queries_in(served.work.ledger.decided.get(candidate.student.id, ()))
    content |= {
        "counted": content["receipts"][outcome.attempt - 1] | {"score": points_text(result.score, 2)},
        "excused": result.status == EXCUSED,
        "queries": [
            (
                own.asked.part,
                served.when(own.asked.at),
                own.asked.note,
                own.reply and (served.when(own.reply.at), own.reply.note),
            )
            for own in queries
        ],
        "parts": list(marked.attempts[number - 1].result.marks),
    }
    shown = standing_of(candidate, marked, number)
    return html(
        feedback_page(
            served.issued,
            served.layouts,
            shown,
            "html",
            with_solutions,
            "server/marks",
            served.work.ledger.file,
            **content,
        )
    )


def standing_of(candidate: Candidate, marked: MarkedAttempts, number: int) -> Standing:
    """The student's own standing, if this attempt counts, and otherwise what it would earn by itself."""
    if number == marked.standing.outcome.attempt and marked.standing.has_feedback:
        return marked.standing
    attempt = marked.attempts[number - 1]
    time = time_text(attempt.version.entry, candidate.rules.zone)
    outcome = Outcome(time=time, seconds_late=attempt.late.seconds, credit=attempt.credit)
    earned = attempt.result.score or attempt.score
    return Standing(attempt.result._replace(score=attempt.score), outcome._replace(earned=earned))
