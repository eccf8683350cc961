"""grades/grading.json: how the last grading was done and what it gave. The work itself is in the ledger."""

from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import msgspec

from quizgen.errors import InputError
from quizgen.files.text import read_bytes

GRADING = "grading.json"
_Stored = TypeVar("_Stored")


class Work(msgspec.Struct, omit_defaults=True, gc=False):
    """One student's answers. `issue` is 0 where they do not say which sheet they are for."""

    answers: dict[str, str]
    issue: int = 0


class Review(NamedTuple):
    """Something that needs a person."""

    student: str
    part: str
    reason: str


class Record(msgspec.Struct, omit_defaults=True):
    """Kept so that the next grading can use the same options, and say what changed."""

    format: int
    set: str
    rows: dict[str, list[str]] = {}  # each student's score, status and points by part
    feedback: Annotated[str, msgspec.Meta(pattern="^(html|md)$")] = "html"
    solutions: bool = True
    platform: str = ""
    column: str = ""
    pages: bool = True  # whether feedback was asked for
    out_of: str = ""  # the maximum of the platform's column, where the user stated it
    inputs: str = ""  # a digest of all that the grades follow from


def read_stored(path: Path, model: type[_Stored], mend: str) -> _Stored | None:
    if not path.exists():
        return None
    try:
        return msgspec.json.decode(read_bytes(path, 10**9), type=model)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"is damaged: {error}", mend, path) from None


def read_record(folder: Path) -> Record | None:
    return read_stored(folder / GRADING, Record, "Delete it, and grade again with the options that you want.")
