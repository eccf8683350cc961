"""The rules for handing in, as an assignment's `rules:` block and a set's rules.yaml both state them."""

import re
import unicodedata
from datetime import datetime, tzinfo
from itertools import pairwise
from typing import NamedTuple

from quizgen.boosting.exact import Q, from_text
from quizgen.errors import Place, excerpt, suggest
from quizgen.files.times import day_comes_first, in_utc, read_time

from .document import Document
from .schema import RulesSpec

LATEST, BEST = "latest", "best"
_RELEASES = BY_HAND, AT_ONCE, AFTER_DUE = "by-hand", "at-once", "after-due"
_AMOUNT = re.compile(r"[-+]?(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][-+]?0?\d)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_ZONE_NAME = re.compile(
    r"(?i)\d(?:\s*[AP]M)?\s+(?!UTC|GMT|[AP]M|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]{2,5}$"
)


class LateStep(NamedTuple):
    hours: Q
    credit: Q


class Rules(NamedTuple):
    """Times are in UTC. `late` is None where nothing says what late work earns, and `attempts` where unlimited."""

    zone: tzinfo | None = None
    opens: datetime | None = None
    due: datetime | None = None
    late: tuple[LateStep, ...] | None = None
    attempts: int | None = None
    counts: str = LATEST
    minutes: Q | None = None
    release_marks: str = BY_HAND
    release_solutions: str = BY_HAND


def read_amount(text: str, what: str, place: Place) -> Q:
    """A number with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("–", "-")
    if _THOUSANDS.fullmatch(text):
        raise place.error(f"the comma in the {what} '{text}' could mark decimals or thousands", "Write it without one.")
    if not _AMOUNT.fullmatch(text):
        raise place.error(f"cannot read the {what} '{excerpt(text)}'", "Give a number, such as 2 or 0.5.")
    return from_text(text.replace(",", "."))


def read_positive(text: str, what: str, place: Place) -> Q:
    if (amount := read_amount(text, what, place)) <= 0:
        raise place.error(f"the {what} must be above 0", "Correct it.")
    return amount


def read_deadline(text: str, zone: tzinfo | None, place: Place, ends: bool = True) -> datetime:
    """A time that the instructor states. A bare date means the end of that day, or with `ends` false its start."""
    mend = "Write it like 2027-02-08 23:59."
    day_first = day_comes_first([text])
    # Whatever the text leaves out comes from the default, so two defaults show what that is.
    moment, other = (read_time(text, bool(day_first), datetime(4, own, own, own)) for own in (1, 3))
    if moment is None or other is None or moment.date() != other.date():
        raise place.error(f"cannot read '{excerpt(text)}' as a date with its year", mend)
    if day_first is None and (swapped := read_time(text, True)) and swapped.date() != moment.date():
        raise place.error(f"in '{excerpt(text)}', either the day or the month could come first", mend)
    if _ZONE_NAME.search(text):
        raise place.error(f"the zone in '{excerpt(text)}' means different times in different countries", mend)
    if moment.hour != other.hour or text.isdigit():
        moment = moment.replace(hour=23, minute=59, second=59) if ends else moment.replace(hour=0)
    if not moment.tzinfo and not zone:
        raise place.error(f"'{excerpt(text)}' has no time zone", "Give the rules a line like timezone: Europe/Berlin.")
    return in_utc(moment.replace(fold=1), zone)  # of an hour that the clocks repeat, the later


def _zone(name: str, place: Place) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        known = {own.casefold(): own for own in sorted(available_timezones())}
    if found := known.get(name.casefold().replace(" ", "_")):
        return ZoneInfo(found)
    hint = suggest(name, known.values())
    mend = hint if hint.endswith("?") else "Name a region and a city, such as America/New_York."
    raise place.error(f"there is no time zone '{excerpt(name)}'", mend)


def _choice(text: str, choices: tuple[str, ...], what: str, place: Place) -> str:
    if (word := re.sub(r"[\s_]+", "-", text.casefold())) not in choices:
        raise place.error(f"'{what}' cannot be '{excerpt(text)}'", suggest(word, choices))
    return word


def _late_step(hours: str, credit: str, place: Place) -> LateStep:
    share = read_amount(credit.removesuffix("%"), "credit", place) / (100 if credit.endswith("%") else 1)
    if not 0 <= share <= 1:
        raise place.error(f"the credit '{excerpt(credit)}' is not a share from 0 to 1", "Write 0.9 or 90%.")
    return LateStep(read_positive(hours, "hours", place), share)


def load_rules(spec: RulesSpec, document: Document, *route: str) -> Rules:
    def place(*keys: str | int) -> Place:
        return document.place(*route, *keys)

    zone = _zone(spec.timezone, place("timezone")) if spec.timezone else None
    opens = read_deadline(spec.opens, zone, place("opens"), ends=False) if spec.opens else None
    due = read_deadline(spec.due, zone, place("due")) if spec.due else None
    if opens and due and opens >= due:
        raise place("due").error("the work is due before it opens", "Correct one of the dates.")
    steps = sorted(
        _late_step(str(step.hours), str(step.credit), place("late", at)) for at, step in enumerate(spec.late or ())
    )
    if any(a.hours == b.hours or a.credit < b.credit for a, b in pairwise(steps)):
        raise place("late").error("later work earns more, or two steps have the same hours", "Correct the steps.")
    attempts = str(spec.attempts).casefold()
    if not re.fullmatch(r"unlimited|[1-9]\d{0,5}", attempts):
        raise place("attempts").error(f"'attempts' cannot be '{excerpt(attempts)}'", "Give 1 or more, or unlimited.")
    return Rules(
        zone,
        opens,
        due,
        None if spec.late is None else tuple(steps),
        None if attempts == "unlimited" else int(attempts),
        _choice(spec.counts, (LATEST, BEST), "counts", place("counts")),
        None if spec.minutes is None else read_positive(str(spec.minutes), "minutes", place("minutes")),
        _choice(spec.release.marks, _RELEASES, "marks", place("release", "marks")),
        _choice(spec.release.solutions, _RELEASES, "solutions", place("release", "solutions")),
    )
