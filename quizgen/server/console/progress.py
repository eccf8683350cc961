"""How far the class has got, and what to teach again."""

from collections import Counter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from starlette.responses import Response

from quizgen.analysis.common_mistakes import CommonMistake, common_mistakes
from quizgen.analysis.groups import compare_groups
from quizgen.files.text import natural_order
from quizgen.grader import gradebook
from quizgen.server.marker import MarkedAttempts
from quizgen.server.served_set import ServedSet
from quizgen.store.manifest import Student

from .visit import Visit, page

STAGES = NOT_OPENED, OPENED, SAVED, HANDED_IN = "not opened", "opened", "saved", "handed in"
_ROWS = 200  # of students, on a page
_MISTAKES = 6


class _Analysis(NamedTuple):
    marked: list[MarkedAttempts]
    mistakes: list[CommonMistake]
    headings: list[str]  # of the roster's columns that sort students into groups


_analysed: WeakKeyDictionary[ServedSet, _Analysis] = WeakKeyDictionary()


def stage_of(served: ServedSet, student: Student, marked: MarkedAttempts) -> str:
    if any(own.version.issue == len(student.sheets) for own in marked.attempts):
        return HANDED_IN
    sitting = served.sittings.get(student.id)
    return NOT_OPENED if not sitting or sitting.issue < len(student.sheets) else SAVED if sitting.draft else OPENED


def _analysis(served: ServedSet, marked: list[MarkedAttempts]) -> _Analysis:
    """Worked out again only when somebody's marks have changed."""
    old = _analysed.get(served)
    if not old or len(old.marked) != len(marked) or any(a is not b for a, b in zip(old.marked, marked)):
        results = [own.standing.result for own in marked]
        found = common_mistakes([own for own in gradebook.counted(results) if own.marks], list(served.issued.parts))
        mistakes = [own for own in found if own.students][:_MISTAKES]
        _analysed[served] = _Analysis(marked, mistakes, list(compare_groups(results)))
    return _analysed[served]


async def _progress(visit: Visit) -> dict[str, Any]:
    served, everyone = visit.served, await visit.served.marked()
    _, mistakes, headings = _analysis(served, [marked for _, marked in everyone])
    heading = by if (by := visit.form.text("by")) in headings else next(iter(headings), "")
    rows = [(own, own.columns.get(heading, ""), stage_of(served, own, marked), marked) for own, marked in everyone]
    groups: dict[str, Counter[str]] = {}
    for _, group, stage, _ in rows if heading else ():
        groups.setdefault(group, Counter())[stage] += 1
    return {
        "stages": STAGES,
        "headings": headings,
        "heading": heading,
        "groups": sorted(groups.items(), key=lambda pair: natural_order(pair[0])),
        "total": Counter(stage for _, _, stage, _ in rows),
        "mistakes": mistakes,
        "rows": rows,
    }


@page("", "Class")
async def overview(visit: Visit) -> Response:
    content, form = await _progress(visit), visit.form
    wanted = {name: form.text(name) for name in ("find", "stage", "group")}
    rows = [
        (student, group, stage, marked)
        for student, group, stage, marked in content.pop("rows")
        if wanted["stage"] in ("", stage)
        and wanted["group"] in ("", group)
        and wanted["find"].casefold() in f"{student.id} {student.name} {student.email}".casefold()
    ]
    start = int(text) if (text := form.text("start", 9)).isdecimal() else 0
    more = visit.path(start=str(start + _ROWS), by=content["heading"], **wanted) if start + _ROWS < len(rows) else ""
    return visit.show("class", **content, wanted=wanted, rows=rows[start : start + _ROWS], found=len(rows), more=more)


@page("/screen", "Lecture screen")
async def screen(visit: Visit) -> Response:
    content = await _progress(visit)
    return visit.show("screen", **{name: content[name] for name in ("stages", "total", "mistakes")})
