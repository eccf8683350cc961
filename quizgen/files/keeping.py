"""Replacing only what quizgen wrote and nobody has changed. A record of digests tells which files those are."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

import msgspec

from quizgen import __version__
from quizgen.errors import InputError, count, listed

from .staging import Stage, as_bytes, staged

WRITTEN = "written.json"
_SET_ASIDE = "edited"
_SOURCES = "{} was made from"  # in the record, beside a file that is made from others


def digest(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()[:32]


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def read_written(record: Path) -> dict[str, str]:
    """Without a usable record no file counts as quizgen's, which loses nothing."""
    try:
        written = msgspec.json.decode(record.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeError):
        return {}
    return {name: own for name, own in written.items() if ".." not in name and not Path(name).anchor}


class Keeper:
    """Stages a folder's generated files. One that somebody has changed is copied aside before it is replaced.

    `known` has digests from elsewhere, for a folder that was written before it had a record.
    """

    def __init__(self, stage: Stage, folder: Path, known: dict[str, str] | None = None, record: str = WRITTEN) -> None:
        self.stage, self.folder, self._record = stage, folder, record
        self._recorded = read_written(folder / record)
        self.written = (known or {}) | self._recorded
        self._kept: dict[str, str] = {}

    def write(self, name: str, content: str | bytes, may_stay: bool = False) -> None:
        self.stage.write(name, content)
        self.claim(name, digest(content), may_stay)

    def write_from(self, name: str, sources: Iterable[str | bytes], make: Callable[[], bytes]) -> None:
        """For a file that is slow to make: it is left alone while it and all that it is made from are unchanged."""
        made_from, there = digest(" ".join([__version__, *map(digest, sources)])), _digest_of(self.folder / name)
        if not there or (there, made_from) != (self.written.get(name), self.written.get(_SOURCES.format(name))):
            self.write(name, make())
            self.written[_SOURCES.format(name)] = made_from

    def claim(self, name: str, new: str, may_stay: bool = False) -> None:
        """Count in a file that is already staged, perhaps by a worker.

        With `may_stay`, an edited file stays where it is for as long as quizgen has nothing new to say in it.
        """
        last, there = self.written.get(name), _digest_of(self.folder / name)
        self.written[name] = new
        if there == new or (may_stay and there and last == new):
            self.stage.leave(name)
            return
        if there and there != last:
            self._set_aside(name, there)
        self.stage.include([name])

    def read(self, name: str) -> bytes:
        """A file as it will be, with any remarks that are staying in it."""
        there = self.folder / name
        return (there if name not in self.stage.names and there.exists() else self.stage.path(name)).read_bytes()

    def remove(self, name: str) -> None:
        """Take away a file that has gone out of date."""
        self.written.pop(_SOURCES.format(name), None)
        last, there = self.written.pop(name, None), _digest_of(self.folder / name)
        if there and there != last:
            self._set_aside(name, there)
        if there:
            self.stage.remove(name)

    def _set_aside(self, name: str, there: str) -> None:
        # A folder of pages may be handed out whole, so an outdated page must leave it.
        path = PurePosixPath(name)
        copy = f"{_SET_ASIDE}/" * ("/" in name) + str(path.with_stem(f"{path.stem}-edited-{there[:8]}"))
        self.stage.write(copy, (self.folder / name).read_bytes())
        self._kept[name] = copy

    def finish(self) -> list[str]:
        """Stage the record, and say what was set aside."""
        if self.written != self._recorded:
            self.stage.write(self._record, msgspec.json.encode(self.written, order="sorted"))
        notes = [
            f"{name} may have been edited, so that copy is kept as {copy}."
            for name, copy in self._kept.items()
            if "/" not in name
        ]
        if pages := [name for name in self._kept if "/" in name]:
            notes.append(
                f"{count(len(pages), 'outdated page')} may have been edited, and can now be found in "
                f"{self.folder / _SET_ASIDE} ({listed(pages, 2)})."
            )
        return notes


def _record_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.written")


def check_replaceable(path: Path, *companions: str) -> None:
    """For a file that the user names, and any that are written beside it."""
    written = read_written(_record_beside(path))
    for own in (path, *map(path.with_name, companions)):
        if own.exists() and _digest_of(own) != written.get(own.name, ""):
            cause = "already exists, and is not as this command last wrote it"
            raise InputError(cause, "Move it aside, or choose another --out.", own)


def write_named(path: Path, content: str | bytes, companions: dict[str, bytes] | None = None) -> None:
    files = {path.name: content, **(companions or {})}
    check_replaceable(path, *(companions or ()))
    with staged(path.parent) as stage:
        for name, own in files.items():
            stage.write(name, own)
        stage.write(_record_beside(path).name, msgspec.json.encode({name: digest(own) for name, own in files.items()}))
