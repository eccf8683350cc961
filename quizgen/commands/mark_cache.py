"""grades/marks.cache: each student's marks from the last grading, to be used again while nothing they follow from
has changed. Deleting it only costs time."""

import io
import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from quizgen import __version__, resources
from quizgen.analysis.learning import Rule
from quizgen.boosting.exact import Q
from quizgen.files.keeping import digest
from quizgen.files.staging import Stage
from quizgen.grader.marks import Mark, Result
from quizgen.grader.outcome import Outcome, Standing
from quizgen.store.manifest import Item, Sheet, Student
from quizgen.store.overrides import Override
from quizgen.store.record import Review
from quizgen.store.scans import Crop

CACHE = "marks.cache"
_RELEARN_ONE_IN = 50


class Marked(NamedTuple):
    """One student's share of a grading. It leaves out the student and the sheet, which are large and known."""

    inputs: str
    issue: int
    result: tuple[Any, ...]  # the fields after those two
    outcome: Outcome
    row: list[str]
    lines: bytes  # of marks.csv
    page: str  # a digest of the feedback page, if one was written
    redrawn: Sheet | None  # the sheet after all, where it is not the manifest's

    def standing(self, student: Student) -> Standing:
        return Standing(Result(student, self.redrawn or student.sheets[self.issue - 1], *self.result), self.outcome)


class _DataOnly(pickle.Unpickler):
    """Builds these types and no others, so a cache from elsewhere cannot run code."""

    _types = Marked, Mark, Outcome, Override, Review, Rule, Q, Sheet, Item, Crop
    allowed = {(own.__module__, own.__name__): own for own in _types}  # noqa: RUF012

    def find_class(self, module: str, name: str) -> Any:
        return self.allowed[module, name]


@cache
def code_digest() -> str:
    """Changes with any upgrade or edit of quizgen, so that a regrade after one really regrades."""
    files = {*Path(resources.__file__).parent.rglob("*.py"), *resources.LAYOUTS.rglob("*.*")}
    return digest(b"".join([__version__.encode(), *(Path(path).read_bytes() for path in sorted(map(str, files)))]))


class MarkCache:
    """`inputs` is a digest of what bears on every student. A cache made for other inputs or other code is empty."""

    def __init__(self, folder: Path, inputs: str) -> None:
        self.inputs = inputs
        self.marked: dict[str, Marked] = {}
        self.rules: list[Rule] | None = None  # those learned from the class
        self.unlearned = 0  # how many students have been marked since they were
        self._stored, self._unstored = b"", dict[str, Marked]()
        with suppress(OSError, pickle.UnpicklingError, KeyError, EOFError, TypeError, ValueError):
            head, _, body = (folder / CACHE).read_bytes().partition(b"\n")
            if head == self._head(body):
                self._load(body)

    def _load(self, body: bytes) -> None:
        """The body is a whole class, and then what each later grading added."""
        stream, pieces = io.BytesIO(body), []
        while stream.tell() < len(body):
            pieces.append(_DataOnly(stream).load())
        for marked, self.rules, self.unlearned in pieces:
            self.marked |= marked
        self._stored = body

    def is_current(self, student: Student, inputs: str) -> bool:
        return student.id in self.marked and self.marked[student.id].inputs == inputs

    def add(self, marked: dict[str, Marked]) -> None:
        self.marked |= marked
        self.unlearned += len(marked)
        self._unstored |= marked

    def usable_rules(self, exact: bool) -> list[Rule] | None:
        """Learning costs as much as marking, and changes no mark, so a few late files need not repeat it."""
        return self.rules if self.unlearned <= (0 if exact else len(self.marked) // _RELEARN_ONE_IN) else None

    def learn(self, rules: list[Rule]) -> None:
        self.rules, self.unlearned, self._stored, self._unstored = rules, 0, b"", self.marked

    def save(self, stage: Stage) -> None:
        if self._unstored:
            body = self._stored + pickle.dumps((self._unstored, self.rules, self.unlearned), pickle.HIGHEST_PROTOCOL)
            stage.write(CACHE, b"\n".join([self._head(body), body]))

    def _head(self, body: bytes) -> bytes:
        return f"{code_digest()} {self.inputs} {zlib.crc32(body)}".encode()
