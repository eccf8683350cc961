"""Every submission in some files, folders and zips."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from quizgen import limits
from quizgen.errors import InputError, Place
from quizgen.files.archives import open_zip, unzip
from quizgen.files.keeping import digest
from quizgen.files.text import decode, read_bytes
from quizgen.platforms import PLATFORMS

from . import responses
from .answer_files import Submission, holds_answer_file, read_answer_file, read_typed_file
from .opening import Opening
from .rich_text import as_typed
from .senders import add_senders, with_hints
from .tables import read_tables
from .workbooks import is_workbook

_TABLES = (".csv", ".tsv", ".tab", ".xls", ".xlsx", ".xlsm", ".ods")
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")  # as a Markdown worksheet holds
_NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".pages", ".numbers", ".png", ".jpg", ".jpeg", ".heic", ".zip")
# Files that a system or a platform adds.
_CLUTTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$|index\.html$)")


def read_submissions(path: Path, opening: Opening) -> list[Submission]:
    """A bad file that was named is an error. One inside a folder or a zip becomes a submission with a fault."""
    name, inner = _shown(str(path)), _shown(path.name)
    if path.is_dir():
        found = list(_folder(path, opening))
    elif _is_archive(data := read_bytes(path), inner):
        found = list(_archive(data, name, "", opening))
    else:
        found = _file(data, name, inner, "", opening)
    add_senders(found, inner)
    return found


def _shown(name: str) -> str:
    """A file's name need not be valid text."""
    return name.encode("utf-8", "replace").decode()


def _is_archive(data: bytes, name: str) -> bool:
    return data.startswith(b"PK") and name.lower().endswith(".zip")


def _folder(folder: Path, opening: Opening) -> Iterator[Submission]:
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not _CLUTTER.search(path.relative_to(folder).as_posix())
    )
    if any(path.name == "manifest.json" and path.with_name("answers.csv") in files for path in files):
        raise InputError(
            "holds a generated set, whose key would be graded as work",
            "Give the file or folder with the students' answers.",
            folder,
        )
    if not files:
        raise InputError("holds no files", "Give the folder with the students' answers.", folder)
    for path in files:
        name, inner, data = _shown(str(path)), _shown(path.relative_to(folder).as_posix()), b""
        try:
            data = read_bytes(path)
            yield from (
                _archive(data, name, f"{inner}/", opening)
                if _is_archive(data, inner)
                else _file(data, name, inner, inner, opening)
            )
        except InputError as error:
            yield _refused(error, data, name, inner, inner)


def _archive(data: bytes, name: str, within: str, opening: Opening) -> Iterator[Submission]:
    archive = open_zip(data, name)
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        inner = re.sub(r"^(?:\.*/)+", "", entry.filename.replace("\\", "/"))
        if inner and not inner.endswith("/") and not _CLUTTER.search(inner):
            shown, content = f"{name}: {inner}", b""
            try:
                content = unzip(archive, entry, shown)
                yield from _file(content, shown, inner, within + inner, opening)
            except InputError as error:
                yield _refused(error, content, shown, inner, within + inner)


def _refused(error: InputError, data: bytes, name: str, inner: str, inside: str) -> Submission:
    refused = Submission(Place(name, error.line), {}, fault=error.cause, content=digest(data))
    return with_hints([refused], inner, inside)[0]


def _file(data: bytes, name: str, inner: str, inside: str, opening: Opening) -> list[Submission]:
    """`inner` is the file's path in its own folder or zip, and `inside` its whole path in what was passed."""
    suffix = PurePosixPath(inner).suffix.lower()
    if suffix in _NOT_TEXT:
        raise InputError(f"a {suffix} file cannot be graded", "Give a CSV, TSV, xlsx, ods or answer file.", name)
    text = "" if is_workbook(data) or suffix in _TABLES else decode(data, name, opening.encoding).text
    text = _EMBEDDED_PICTURE.sub("", text)
    single, too_long = None, len(text) > limits.ANSWER_FILE_LENGTH
    if not too_long:
        single = read_answer_file(text, Place(name)) if holds_answer_file(text) else read_typed_file(text, Place(name))
    found = [single] if single else []
    if not single or not (single.set or single.fault):
        rows = [] if too_long and text.lstrip()[0:1] in "{<" else _rows(data, name, opening)
        if any(row.introduces or (row.answers and (row.who or not single)) for row in rows):
            found = rows
        elif too_long:
            cause = f"it is over the limit of {limits.ANSWER_FILE_LENGTH:,} characters for an answer file"
            raise InputError(cause, "Check that it is the right file.", name)
        elif not single and not (as_typed(text) == text and any(own.is_receipt(inner) for own in PLATFORMS.values())):
            mend = "A table needs a student column, and a column for each part (1a, 1b) or columns part and answer."
            raise InputError("no answers were found in it", mend, name)
    if single and single.fault:
        single.content = digest(data)
    return with_hints(found, inner, inside)


def _rows(data: bytes, name: str, opening: Opening) -> list[Submission]:
    tables = read_tables(data, name, responses.score, encoding=opening.encoding, of_people=True)
    if any(table.sheet for table in tables):
        tables = opening.choose(list(filter(responses.holds_responses, tables)), name, "answers")
    rows = [row for table in tables for row in responses.read_responses(table)]
    if any(row.who for row in rows):
        opening.note_guess(tables[0])
    return rows
