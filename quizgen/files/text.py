"""Bytes from a file, and text from bytes."""

from pathlib import Path

from quizgen import limits
from quizgen.errors import InputError

# What editors and spreadsheets save. Left to choose among every code page, a short file is often misjudged.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path.", path) from None
    if len(data) > limit:
        raise InputError(f"is over the limit of {limit:,} bytes", "Split it, or check that it is the right file.", path)
    return data


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("is not text in any usual encoding", "Save it as UTF-8.", name)
    return str(match)
