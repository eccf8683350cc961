"""What manifest.json holds. Stored sets must open in every later release: add fields with defaults, change none."""

import hashlib
import hmac
import re
import unicodedata
from pathlib import Path
from typing import Any

import msgspec

from quizgen.authoring.assignment import Credit, Pick
from quizgen.authoring.template import Entry
from quizgen.errors import InputError
from quizgen.files.text import read_bytes

from .forms import Form

FORMAT = 1
ANSWER_FORMAT = 1  # of the answer files that a worksheet writes
MANIFEST, OVERRIDES = "manifest.json", "overrides.csv"
EXAM = "exam"  # the format, and its folder
_LARGEST = 2_000_000_000


class Stored(msgspec.Struct, omit_defaults=True, gc=False):
    pass


class Item(Stored):
    """One student's numbers for one problem. An answer is an exact value, or the letters of the right options."""

    problem: int
    draws: dict[str, Any]
    answers: list[str]
    convention: dict[str, str] = {}
    options: list[list[Any]] = []  # for each part, where the problem has choices


class Sheet(Stored):
    issue: int
    token: str
    items: list[Item]
    version: str = ""  # its letter, where it has a version's numbers
    form: str = ""  # of its printed answer sheet


class Student(Stored):
    """`sheets` holds every issue, the current one last. `platform` holds the roster's cells that an upload needs."""

    id: str
    name: str = ""
    email: str = ""
    platform: dict[str, str] = {}
    sheets: list[Sheet] = []
    columns: dict[str, str] = {}  # the roster's own, such as a section or a seat
    seat: int = 0  # in an exam whose roster gives none

    def stem(self, sheet: Sheet | None = None) -> str:
        """A file name that cannot be guessed, is safe on every system, and is no other student's."""
        letters = unicodedata.normalize("NFKD", self.id).encode("ascii", "ignore").decode()
        readable = re.sub(r"[^A-Za-z0-9]+", "-", letters).strip("-")[:40] or "student"
        return f"{readable}-{(sheet or self.sheets[-1]).token}"


class Correction(Stored):
    """A template as it stood before it was corrected."""

    problem: int
    text: str


class Manifest(Stored):
    format: int
    set: str
    seed: str
    title: str
    problems: list[Entry]
    students: list[Student]
    instructions: str = ""
    picks: list[Pick] = []
    credit: Credit = Credit()
    formats: list[str] = []
    paper: str = "a4"
    platform: str = ""
    layouts: dict[str, str] = {}
    corrections: list[Correction] = []
    checksum: str = ""
    print_order: list[str] = []  # the roster's columns that sort the class's PDF
    maxima: dict[str, str] = {}  # of the platform's grade columns, by heading, as the roster gave them
    versions: list[Sheet] = []
    unnamed: bool = False  # whether anyone may take any version, and writes their id on it
    is_open: bool = False  # whether there was no class, so that students join as their work comes in
    numbered: bool = False  # whether an exam's students are only s001 and so on, and write their real ids
    forms: dict[str, Form] = {}  # of every answer sheet that has been printed

    @property
    def stand_ins(self) -> list[Student]:
        """A holder for each version, for whatever is written once a version. They are in no class."""
        return [Student(f"version {sheet.version}", sheets=[sheet]) for sheet in self.versions]

    @property
    def page_formats(self) -> list[str]:
        """Those in which students get worksheets."""
        return [form for form in self.formats if form != EXAM]


def own_columns(students: list[Student]) -> list[str]:
    return list({heading: None for student in students for heading in student.columns})


def version_letter(typed: str) -> str:
    return re.sub(r"^VERSION\s*", "", typed.upper())


def secret(seed: str, *purpose: object) -> str:
    """Hex digits that depend on the seed and do not reveal it."""
    return hmac.digest(seed.encode("utf-8", "replace"), msgspec.json.encode(purpose), "sha256").hex()


def _checksum(manifest: Manifest) -> str:
    # Over the content rather than the bytes, so that new line endings or indentation do no harm.
    content = msgspec.json.encode(msgspec.structs.replace(manifest, checksum=""), order="deterministic")
    return hashlib.sha256(content).hexdigest()


def dump(manifest: Manifest) -> bytes:
    manifest.checksum = _checksum(manifest)
    return msgspec.json.encode(manifest).replace(b'{"id":', b'\n{"id":') + b"\n"


class _Version(msgspec.Struct):
    format: int


def load(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"has no {MANIFEST}", "Give the folder that `quizgen generate` wrote.", folder)
    data = read_bytes(path, _LARGEST).removeprefix(b"\xef\xbb\xbf")
    restore = (
        "Restore it from a backup, or generate the set again into a new folder with the same sources, roster and seed."
    )
    try:
        if (
            not data.startswith(b'{"format":%d,' % FORMAT)
            and (version := msgspec.json.decode(data, type=_Version).format) != FORMAT
        ):
            raise InputError(f"has format {version}, and this quizgen reads format {FORMAT}", "Upgrade quizgen.", path)
        manifest = msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(byte[1])) + 1 if byte else None
        raise InputError(f"is damaged: {error}", restore, path, line) from None
    if manifest.checksum != _checksum(manifest):
        mend = f"{restore} To change a template, use `quizgen correct`."
        raise InputError("is damaged: its content has changed since quizgen wrote it", mend, path)
    return manifest
