"""From one student's entries to their attempts: what came after what, and which answers stood each time."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from quizgen.files.times import in_utc, read_time
from quizgen.reading.typed import is_blank

from .ledger import PLATFORM, SERVER, STUDENT, Entry, key_of
from .markings import marking_id

_WIDEST_ZONE = timedelta(hours=14)
_BEFORE_ALL = datetime.min.replace(tzinfo=UTC)


class Version(NamedTuple):
    """The answers to one sheet as they stood after an attempt."""

    entry: Entry  # the one that began the attempt, and gives its time
    keys: tuple[str, ...]  # of that entry, and any that repeat or amend it
    issue: int
    answers: dict[str, str]
    rivals: dict[str, list[Entry]]  # for each part in doubt, the entries that disagree
    is_chosen: bool  # whether the student handed it in, rather than the clock

    @property
    def sheet(self) -> tuple[int, int]:
        return self.issue, self.entry.redraw

    def answer_id(self, label: str) -> str:
        """Names one answer to one sheet, in whichever attempts it stands."""
        return key_of(*self.sheet, label, self.answers.get(label, ""))

    def marking_id(self, label: str) -> str:
        return marking_id(self.entry.student, label, self.issue, self.answers.get(label, ""), self.entry.redraw)


def moments(entry: Entry) -> list[datetime]:
    """The entry's time, read with the month first and with the day first. Nothing, if it has no usable time."""
    if not entry.time:
        return []
    found = [read_time(entry.time, own if entry.day_first is None else entry.day_first) for own in (False, True)]
    return [moment for moment in found if moment] if all(found) else []


def _is_trusted(entry: Entry) -> bool:
    return entry.clock in (PLATFORM, SERVER)


def _is_ordered(entry: Entry) -> bool:
    return bool(entry.sequence or moments(entry))


def _is_later(entry: Entry, other: Entry, zone: tzinfo | None) -> bool | None:
    """Whether clocks show it, however the dates are read. None where either has nothing to go by."""
    if entry.sequence and other.sequence and entry.sequence != other.sequence:
        return entry.sequence > other.sequence
    if not (pairs := list(zip(moments(entry), moments(other)))):
        return None
    if entry.clock == STUDENT and _is_trusted(other):
        return False
    return all(
        in_utc(a, zone) - in_utc(b, zone) > _WIDEST_ZONE * (not zone and bool(a.tzinfo) != bool(b.tzinfo))
        for a, b in pairs
    )


def follows(entry: Entry, other: Entry, zone: tzinfo | None) -> bool:
    """Without times, what a later command brought is later, unless nothing shows that it is the student's own."""
    if (later := _is_later(entry, other, zone)) is not None:
        return later
    return entry.batch > other.batch and (entry.vouched or not (other.issue or other.sender))


def in_order(entries: Sequence[Entry], zone: tzinfo | None) -> list[Entry]:
    """Dated entries by their times alone. An undated one comes after all that had arrived by then."""
    # An answer file that also came through a platform takes the platform's time.
    timed = [(own.saved, own.answers) for own in entries if own.saved]
    entries = [own for own in entries if own.clock != STUDENT or (own.time, own.answers) not in timed]
    times = {own.key: in_utc(found[0], zone) for own in entries if (found := moments(own))}

    def position(own: Entry) -> tuple[datetime, int, int, str]:
        if own.key in times:
            return times[own.key], 0, own.line or 0, own.key
        before = [times[other.key] for other in entries if other.key in times and other.batch <= own.batch]
        return max(before, default=_BEFORE_ALL), own.batch, 0, ""

    ordered = sorted(entries, key=position)
    counted = iter(sorted((own for own in ordered if own.sequence), key=lambda own: own.sequence))
    return [next(counted) if own.sequence else own for own in ordered]


def _outdates(entry: Entry, other: Entry, label: str, zone: tzinfo | None) -> bool:
    if not is_blank(entry.answers[label]):
        return follows(entry, other, zone)
    # A merge keeps answers whichever of the two files came to be graded first.
    merged = entry.merged or (other.merged and other.batch > entry.batch)
    return not merged and bool(_is_later(entry, other, zone))


def _begins_attempt(entry: Entry, last: Version, answers: dict[str, str]) -> bool:
    """An entry with no time mends or completes the attempt before it, unless it answers undated work afresh."""
    if answers == last.answers:
        return False
    if last.entry.scanned and not _is_ordered(entry):  # typed in from the same paper
        return False
    if _is_ordered(entry):
        return (entry.time, entry.sequence) != (last.entry.time, last.entry.sequence)
    changed = any(answers.get(label) != text for label, text in last.answers.items())
    return changed and entry.batch != last.entry.batch and not entry.merged and not _is_ordered(last.entry)


def versions(entries: Sequence[Entry], issue_of: Callable[[Entry], int], zone: tzinfo | None) -> list[Version]:
    """The attempts, sheet by sheet and then in order. Answers to different sheets never mix."""
    if len(entries) == 1:
        return [
            Version(
                entries[0], (entries[0].key,), issue_of(entries[0]), entries[0].answers, {}, not entries[0].collected
            )
        ]
    by_sheet: dict[tuple[int, int], list[Entry]] = {}
    for entry in in_order(entries, zone):
        by_sheet.setdefault((issue_of(entry), entry.redraw), []).append(entry)
    return [version for sheet in sorted(by_sheet) for version in _versions_of_sheet(by_sheet[sheet], sheet[0], zone)]


def attempts_used(found: Sequence[Version]) -> list[int]:
    """How many had been used once each was made. A reissued sheet starts the count again."""
    used: dict[int, set[int | str]] = {}
    counts = []
    for version in found:
        used.setdefault(version.issue, set()).add(version.entry.sitting or version.entry.key)
        counts.append(len(used[version.issue]))
    return counts


def _versions_of_sheet(entries: list[Entry], issue: int, zone: tzinfo | None) -> list[Version]:
    found: list[Version] = []
    current: dict[str, list[Entry]] = {}  # for each part, the entries whose answer nothing has outdated
    for entry in entries:
        for label, text in entry.answers.items():
            current[label] = [other for other in current.get(label, ()) if not _outdates(entry, other, label, zone)]
            current[label] += [] if is_blank(text) else [entry]
        answers = {
            label: max(reversed(own), key=lambda one: (_is_trusted(one), one.vouched)).answers[label]
            for label, own in current.items()
            if own
        }
        rivals = {label: own for label, own in current.items() if len({one.answers[label] for one in own}) > 1}
        if not found or _begins_attempt(entry, found[-1], answers):
            found.append(Version(entry, (entry.key,), issue, answers, rivals, not entry.collected))
        else:
            keys, is_chosen = (*found[-1].keys, entry.key), found[-1].is_chosen or not entry.collected
            found[-1] = found[-1]._replace(keys=keys, answers=answers, rivals=rivals, is_chosen=is_chosen)
    return found
