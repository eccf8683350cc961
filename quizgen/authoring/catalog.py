"""Finding what a SOURCE names, and listing it. Light enough that `quizgen list` starts without numpy."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from quizgen.errors import InputError, excerpt, suggest
from quizgen.resources import BANKS

from .document import Document, read_yaml

Source = str | PathLike[str]
DIFFICULTIES = ("easy", "medium", "hard")
_SUFFIXES = (".yaml", ".yml")


class Listing(NamedTuple):
    """A problem or an assignment. `source` is what to type to use it."""

    source: str
    title: str
    objectives: tuple[str, ...]
    difficulty: str
    is_assignment: bool


def as_list(items: Source | Iterable[Source]) -> list[Source]:
    return [items] if isinstance(items, str | PathLike) else list(items)


def banks() -> list[str]:
    first = ["residuals", "stumps", "losses", "xgboost", "adaboost", "multiclass", "insurance", "libraries"]
    first += ["tuning", "concepts", "derivations"]  # the order of a course
    found = sorted(folder.name for folder in BANKS.iterdir() if folder.is_dir())
    return sorted(found, key=lambda name: first.index(name) if name in first else len(first))


def _yaml_files(folder: Path) -> list[Path]:
    """In file-name order, with 2 before 10."""
    files = [path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".")]
    return sorted(
        files, key=lambda path: (re.sub(r"\d+", lambda run: run[0].zfill(20), path.name.casefold()), path.name)
    )


def display_name(path: Path) -> str:
    """A built-in file as its SOURCE, and any other as it was given."""
    return path.relative_to(BANKS).with_suffix("").as_posix() if path.is_relative_to(BANKS) else path.as_posix()


def find(source: Source, base: Path = Path()) -> list[Path]:
    """The files that a source stands for. The user's own files win over a built-in of the same name."""
    name = str(source).replace("\\", "/")
    path = base / name
    try:
        for file in (path, Path(f"{path}.yaml")):
            if file.is_file() and file.suffix.lower() in _SUFFIXES:
                return [file]
        if name and path.is_dir() and (files := _yaml_files(path)):
            return files
        exists = bool(name) and path.exists()
    except (OSError, ValueError):
        exists = False
    built_in = {bank: _yaml_files(BANKS / bank) for bank in banks()}
    built_in |= {display_name(file): [file] for files in (*built_in.values(), _yaml_files(BANKS)) for file in files}
    wanted = name.casefold().removesuffix(".yaml").strip("/")
    for full, files in built_in.items():
        short = re.sub(r"/\d+-", "/", full)
        if wanted in (full, short):
            return files
    if exists:
        raise InputError(
            "is neither a .yaml file nor a folder that holds one", "Give a template or an assignment.", path
        )
    raise InputError(
        f"there is no bank, problem or file '{excerpt(name, 200)}'",
        f"{suggest(wanted, built_in)} `quizgen list` shows what is built in.",
    )


def open_document(path: Path) -> Document:
    return Document(read_yaml(path), display_name(path))


def is_assignment(document: Document) -> bool:
    return "problems" in document.data and "parts" not in document.data


def describe_file(document: Document) -> Listing:
    tags = document.data.get("objectives", ())
    objectives = (tags,) if isinstance(tags, str) else tuple(map(str, tags))
    title, difficulty = (str(document.data.get(key, "")) for key in ("title", "difficulty"))
    return Listing(document.file, title, objectives, difficulty, is_assignment(document))


def matching(listings: Sequence[Listing], objectives: Iterable[str], difficulties: Iterable[str]) -> list[bool]:
    """Which have any of the objectives and any of the difficulties. An empty filter lets all through."""
    wanted, levels = ({str(word).casefold() for word in as_list(words)} for words in (objectives, difficulties))
    tags = [{tag.casefold() for tag in listing.objectives} for listing in listings]
    known = sorted(set().union(*tags))
    for word in sorted(wanted.difference(known)):
        raise InputError(f"no problem here has the objective '{excerpt(word)}'", suggest(word, known))
    for word in sorted(levels.difference(DIFFICULTIES)):
        raise InputError(f"there is no difficulty '{excerpt(word)}'", suggest(word, DIFFICULTIES))
    kept = [
        (not wanted or bool(wanted & own)) and (not levels or listing.difficulty in levels)
        for listing, own in zip(listings, tags)
    ]
    if not any(kept):
        raise InputError(
            "no problem here matches the filters", "Loosen them; `quizgen list` shows each problem's tags."
        )
    return kept


def list_problems(
    sources: Source | Iterable[Source] = (), *, objectives: Iterable[str] = (), difficulties: Iterable[str] = ()
) -> list[Listing]:
    """The problems and assignments in some sources, or all the built-in ones."""
    names = as_list(sources) or [*(BANKS / bank for bank in banks()), BANKS]
    listings = [describe_file(open_document(path)) for source in names for path in find(source)]
    return [listing for listing, kept in zip(listings, matching(listings, objectives, difficulties)) if kept]
