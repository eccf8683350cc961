"""Adding files to the ledger: which submissions are new, which are known, and which mend an earlier row."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from quizgen.errors import InputError, count, listed
from quizgen.reading.typed import is_blank
from quizgen.store.gradings import locate
from quizgen.store.ledger import (
    DAY_FIRST,
    FOUND,
    MERGED,
    REPLACED,
    REVISED,
    SERVER,
    STANDS,
    VOUCHED,
    Entry,
    Ledger,
    Source,
)
from quizgen.store.migration import old_checksum

from .answer_files import Submission
from .entries import Registrar
from .opening import Opening
from .revisions import Pile
from .submissions import read_submissions

_MOST_GUESSES = 5


def admit(
    ledger: Ledger,
    registrar: Registrar,
    folder: Path,
    paths: Sequence[Path],
    merge: bool,
    replace: bool,
    opening: Opening,
) -> list[str]:
    """Add what the files hold to the ledger in memory. Returns notes for the instructor."""
    if merge and replace:
        raise InputError("both --merge and --replace are given", "Choose one.")
    is_first = not ledger.entries
    found = [(path, read_submissions(path, opening)) for path in paths]
    introductions = [own for _, submissions in found for own in submissions if own.introduces]
    for introduction in introductions:
        registrar.introduce(introduction)
    if introductions:
        registrar.match_again(ledger)
    piles = [_pile(path, submissions, registrar, folder) for path, submissions in found]
    passed = {entry.key for pile in piles for entry in pile.entries}
    if replace:
        for old in ledger.standing():
            if old.key not in passed and old.clock != SERVER and not old.scanned:  # these have no file to pass again
                ledger.note(REPLACED, old.key)
    else:
        _match_old_record(ledger, piles)
    working = {entry.student for entry in ledger.standing() if entry.student}
    left_out: dict[str, None] = {}
    notes = opening.notes[:_MOST_GUESSES]
    for pile in piles:
        mended, vanished = pile.revise(ledger, merge)
        notes += [
            f"{pile.name} no longer has the row of {listed(vanished)}, whose work still counts. "
            "To withdraw it, keep the row and clear its answers, or use --replace."
        ] * bool(vanished)
        for entry in pile.entries:
            known = ledger.entries.get(entry.key)
            if not known:
                entry.merged |= merge
                ledger.add(entry)
                continue
            # Passing work again brings it back only where that cannot undo anything newer.
            comes_back = replace or entry.key in mended or (known.state == REPLACED and working.isdisjoint(known.about))
            if known.state != STANDS and comes_back:
                ledger.note(STANDS, known.key)
            if known.state == STANDS:
                _note_news(ledger, known, entry, merge)
            elif known.student:
                left_out[known.student] = None
    if left_out:
        notes.append(
            f"Work by {count(len(left_out), 'student')} in these files was revised or replaced earlier, and still "
            f"does not count ({listed(left_out)}). With --replace, only the files passed count."
        )
    return _notes_on_parts(registrar, piles, is_first or replace) + notes


def _pile(path: Path, submissions: list[Submission], registrar: Registrar, folder: Path) -> Pile:
    pile = Pile(str(path), locate(path, folder))
    for submission in submissions:
        inside = f"/{submission.inside}" if submission.inside else ""
        source = Source(pile.root.absolute + inside, pile.root.relative + inside)
        pile.labels.update(registrar.labels(submission))
        if submission.fault or submission.time or submission.set or not all(map(is_blank, submission.answers.values())):
            pile.entries.append(entry := registrar.entry(submission))
            entry.sources = (source,)
        elif submission.answers and submission.who and (student := registrar.directory.find(submission.who[0])):
            pile.cleared.append(Entry("", student.id, submission.answers, sources=(source,)))
    return pile


def _note_news(ledger: Ledger, known: Entry, again: Entry, merge: bool) -> None:
    """Record what passing a submission again tells about it."""
    if again.sources[0] not in known.sources:
        ledger.note(FOUND, known.key, source=again.sources[0])
    if known.day_first is None and again.day_first is not None:
        ledger.note(DAY_FIRST, known.key, day_first=again.day_first)
    if again.vouched and not known.vouched:
        ledger.note(VOUCHED, known.key)
    # Someone who forgot --merge can pass the newest file again with it.
    if merge and not known.merged and known.time and any(map(is_blank, known.answers.values())):
        ledger.note(MERGED, known.key)


def _match_old_record(ledger: Ledger, piles: list[Pile]) -> None:
    """Rows that a format-1 record was made from are in the ledger already, as its one entry for their student."""
    made_from = {(old.student, own): old for old in ledger.entries.values() for own in old.checksums}
    reviews = [old for old in ledger.standing() if old.fault and not old.file and ": not marked: " in old.fault]
    for pile in piles if made_from or reviews else ():
        rows: dict[tuple[str, Source], list[Entry]] = defaultdict(list)
        for entry in pile.entries:
            rows[entry.student, entry.sources[0]].append(entry)
        pile.entries = []
        for (student, _), own in rows.items():
            # A form's export grows, so the record may know only its first rows.
            for size in (
                range(len(own), 0, -1) if student and len(own) < 1000 and own[0].key not in ledger.entries else ()
            ):
                old = made_from.get((student, old_checksum(entry.answers for entry in own[:size])))
                if old and (len(old.checksums) > 1 or old.time in ("", *(entry.time for entry in own[:size]))):
                    own[size - 1].key, own = old.key, own[size - 1 :]
                    break
            pile.entries += own
        # A file that is read again raises its own reviews again, if they still hold.
        for old in reviews:
            if old.state == STANDS and old.fault.startswith(tuple(pile.name + end for end in ",:/\\")):
                ledger.note(REVISED, old.key)


def _notes_on_parts(registrar: Registrar, piles: list[Pile], is_all: bool) -> list[str]:
    parts, notes = registrar.issued.parts, []
    seen = {label for pile in piles for label in pile.labels}
    if unknown := sorted(seen - parts.keys()):
        notes.append(f"Ignored, since the set has no such part: {listed(unknown)}.")
    if is_all and (absent := [label for label in parts if label not in seen]):
        notes.append(f"No column or answer was found for {listed(absent)}; counted as blank.")
    return notes
