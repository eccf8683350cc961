"""overrides.csv: the instructor's own marks."""

from pathlib import Path

from quizgen.authoring.rules import read_amount
from quizgen.boosting.exact import ZERO, Q
from quizgen.errors import Place, excerpt, suggest
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.typed import read_numbers
from quizgen.steps.notation import decimal
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import OVERRIDES, Student
from quizgen.store.overrides import ADJUST, EVERYONE, TOTAL, Override, Overrides

from . import headings
from .matching import Directory
from .own_tables import OwnRow, read_own_table

_COLUMNS = {"part": "parts?|question|item|label", "points": "points?|score|marks?"}
_WHOLE_SHEET = {TOTAL: TOTAL, ADJUST: ADJUST, "adjustment": ADJUST}


def read_overrides(folder: Path, issued: IssuedSet, directory: Directory) -> Overrides:
    overrides: Overrides = {}
    adjustments: set[tuple[str, Override]] = set()
    for row in read_own_table(folder / OVERRIDES, _COLUMNS, "points"):
        place, who = row.place, row.student
        if not row.cells["points"]:
            continue
        if not who:
            raise place.error("the student is blank", "Give a student's id, or * for everyone.")
        for_all = who.casefold() in (EVERYONE, "all", "everyone") and not directory.find(who)
        student = None if for_all else directory.require(who, place)
        label, override = read_override(row, student, issued)
        name = student.id if student else EVERYONE
        own = overrides.setdefault(name, {})
        if label == ADJUST:
            if (name, override) in adjustments:
                raise place.error("this adjustment is repeated", "Remove it, or give it a note of its own.")
            adjustments.add((name, override))
            points, note, _ = own.get(ADJUST, Override(ZERO, ""))
            own[ADJUST] = Override(points + override.points, "; ".join(filter(None, (note, override.note))))
        elif own.setdefault(label, override)._replace(note="") != override._replace(note=""):
            raise place.error(f"part {label} is overridden twice for '{excerpt(who)}'", "Keep one of the rows.")
        if label in (TOTAL, ADJUST) and _hides_an_adjustment(overrides, name):
            raise place.error("a student has both a total and an adjustment", "Put it all in their total.")
    return overrides


def _hides_an_adjustment(overrides: Overrides, name: str) -> bool:
    shared = overrides.get(EVERYONE, {}).get(TOTAL)
    concerned = overrides.values() if name == EVERYONE else [overrides[name]]
    return any(ADJUST in own and (total := own.get(TOTAL, shared)) and not total.excused for own in concerned)


def read_override(row: OwnRow, student: Student | None, issued: IssuedSet) -> tuple[str, Override]:
    place, part, points, note = row.place, row.cells["part"], row.cells["points"], row.cells["note"]
    label = _WHOLE_SHEET.get(part.casefold()) or (headings.part_label(part) or (part,))[0]
    if points.casefold() == "excused":
        if label != TOTAL:
            raise place.error(f"only a whole sheet can be excused, not '{excerpt(part)}'", "Write total as the part.")
        return label, Override(ZERO, note, excused=True)
    if label in (TOTAL, ADJUST):
        out_of = min(issued.out_of(own.sheets[-1]) for own in ([student] if student else issued.manifest.students))
        if label == TOTAL:
            return label, Override(_points(points, out_of, "sheet", place), note)
        # A spreadsheet puts an apostrophe before a sign that it would take for a formula.
        if abs(amount := read_amount(points.removeprefix("'"), "adjustment", place)) > out_of:
            raise place.error(f"the adjustment is more than the whole sheet's {decimal(out_of, 4)}", "Correct it.")
        return label, Override(amount, note)
    if label not in issued.parts:
        raise place.error(f"there is no part '{excerpt(part)}'", suggest(label, [TOTAL, ADJUST, *issued.parts]))
    if student and not any(label in issued.labels[item.problem] for sheet in student.sheets for item in sheet.items):
        raise place.error(f"part {label} is not on {student.id}'s sheet", "Correct the part or the student.")
    return label, Override(_points(points, issued.parts[label][1].points, "part", place), note)


def _points(text: str, out_of: Q, what: str, place: Place) -> Q:
    if text.casefold() == "full":
        return out_of
    mend = f"Give a number from 0 to {decimal(out_of, 4)}, or the word full."
    try:
        readings = [value for (value,) in read_numbers(text) if value is not None]
    except Unreadable as cause:
        raise place.error(f"cannot read the points '{excerpt(text)}': {cause}", mend) from None
    # The gradebook shows a part worth 2/3 as 0.6667, so that much must be allowed.
    fitting = [min(value, out_of) for value in readings if 0 <= value <= out_of + Q(1, 200)]
    if len(fitting) != 1 or "%" in text or "/" in text:
        raise place.error(f"'{excerpt(text)}' cannot be the points for a {what} worth {decimal(out_of, 4)}", mend)
    return fitting[0]
