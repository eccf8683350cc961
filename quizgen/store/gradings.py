"""DIR/gradings.json: what a set must know of its grades, in whichever folders they are kept."""

import os
from pathlib import Path

import msgspec

from quizgen.files.staging import write_file

from .ledger import LEDGER, Source
from .migration import OLD_RECORD
from .record import read_record, read_stored

GRADES, GRADINGS = "grades", "gradings.json"


class Gradings(msgspec.Struct, omit_defaults=True, frozen=True):
    withheld: bool = False  # whether solutions are
    elsewhere: tuple[Source, ...] = ()  # the folders given with --out


def locate(path: Path, folder: Path) -> Source:
    """Where something is, both outright and from a set's folder."""
    absolute = os.fsencode(path.resolve()).decode("utf-8", "replace")
    try:
        return Source(absolute, Path(os.path.relpath(absolute, folder.resolve())).as_posix())
    except ValueError:  # on another drive
        return Source(absolute, absolute)


def holds_grades(target: Path) -> bool:
    """An empty ledger, as a failed copy leaves, is as good as none."""
    return any(path.exists() and path.stat().st_size for path in (target / LEDGER, target / OLD_RECORD))


def read_gradings(folder: Path) -> Gradings:
    mend = "Delete it, and pass --no-solutions again if solutions are to be withheld."
    return read_stored(folder / GRADINGS, Gradings, mend) or Gradings()


def remember(folder: Path, target: Path, withheld: bool) -> None:
    old, place = read_gradings(folder), locate(target, folder)
    is_new = place.relative != GRADES and place not in old.elsewhere
    new = Gradings(withheld, old.elsewhere + (place,) * is_new)
    # A set that cannot be written cannot be corrected either, so it need not know where its grades are.
    if new != old and (withheld or os.access(folder, os.W_OK)):
        write_file(folder / GRADINGS, msgspec.json.encode(new))


def grade_folders(folder: Path, set_id: str) -> tuple[list[Path], list[str]]:
    """The folders that hold this set's grades, the usual one first, and those that can no longer be found."""

    def holds_ours(path: Path) -> bool:
        return holds_grades(path) and ((record := read_record(path)) is None or record.set == set_id)

    found = {(folder / GRADES).resolve(): folder / GRADES} if holds_ours(folder / GRADES) else {}
    lost = []
    for place in read_gradings(folder).elsewhere:
        paths = (folder / place.relative).resolve(), Path(place.absolute)
        if path := next(filter(holds_ours, paths), None):
            found.setdefault(path, path)
        else:
            lost.append(place.absolute)
    return list(found.values()), lost
