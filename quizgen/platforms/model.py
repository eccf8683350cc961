"""What quizgen needs to know of a platform: its roster, its download, its upload and any question bank."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from quizgen.authoring.assignment import Assignment
from quizgen.boosting.exact import Q
from quizgen.engine.variant import Variant
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.renderer.layouts import Layouts
from quizgen.steps.notation import decimal
from quizgen.store.ledger import Entry
from quizgen.store.manifest import Student

Scored = list[tuple[Student, str]]
Cells = list[str]
OWN_ASSIGNMENT = ""  # among maxima, that of the assignment which the roster was downloaded from


class Likeness(IntEnum):
    """How much a roster's header looks like a platform's export."""

    NONE, LIKELY, SURE = range(3)


class Sender(NamedTuple):
    """Who sent a downloaded file, and when, according to the platform."""

    who: tuple[str, ...]  # the account, then any other name for it
    time: str = ""
    sequence: int = 0  # a number that grows with each upload
    late: bool = False
    other_accounts: tuple[str, ...] = ()  # where the file's name can be read in several ways


class Quiz(NamedTuple):
    """A report of a quiz's responses, with the usual headings for who and when, and none over anything else."""

    header: Cells
    questions: dict[int, str]  # for each column of answers, its question's text if the report has it
    rows: list[tuple[Cells, str]]  # each with any reason why it cannot be marked


class QuestionBank(Protocol):
    """A platform's file of questions. Each problem is converted on its own, perhaps in a worker."""

    suffix: str

    def advice(self, assignment: Assignment) -> list[str]: ...

    def problem(self, layouts: Layouts, assignment: Assignment, position: int, variants: Sequence[Variant]) -> Any: ...

    def file(self, layouts: Layouts, assignment: Assignment, problems: Sequence[Any], stamp: str) -> bytes: ...


class Platform(ABC):
    name: str
    id_headings: tuple[str, ...]  # the roster's columns that hold an id, best first
    other_headings: tuple[str, ...] = ()  # further columns that an upload needs
    download_name: re.Pattern[str]  # what the bulk download puts in a file's path; the group "who" names the sender
    upload_advice: str
    feedback_advice = ""  # how to upload a zip of feedback, where the platform takes one
    maximum_in_heading: re.Pattern[str] | None = None  # gives a grade column's "title" and "maximum"
    quotes_every_cell = False
    takes_extra_credit = True

    @property
    def question_bank(self) -> QuestionBank | None:
        """Imported only here, since an export needs the grader and reading a roster does not."""
        return None

    @abstractmethod
    def likeness(self, keys: Sequence[str], ids: Sequence[str]) -> Likeness:
        """`keys` are a roster's headings, without case, spaces or punctuation, and `ids` those that read as an id's."""

    def in_english(self, heading: str) -> str:
        return heading

    def maxima(self, header: Cells, top_rows: list[Cells]) -> dict[str, str]:
        """The most that each of a roster's grade columns takes, by heading, as it is written."""
        found = map(self.maximum_in_heading.fullmatch, header) if self.maximum_in_heading else ()
        return {match[0]: match["maximum"] for match in found if match}

    def column_title(self, heading: str) -> str:
        """A grade column's heading without what the platform adds to it."""
        match = self.maximum_in_heading and self.maximum_in_heading.fullmatch(heading)
        return match["title"] if match else heading

    def is_no_student(self, identifier: str, name_words: list[str], cells: dict[str, str]) -> bool:
        """Whether a roster's row is an extra header, or the platform's test student. The words are sorted."""
        return False

    def aliases(self, student: Student) -> list[str]:
        """The other names by which this platform's files know a student."""
        return [student.platform.get(heading, "") for heading in self.id_headings]

    @abstractmethod
    def senders(self, download_names: Sequence[re.Match[str]]) -> list[Sender]:
        """For all the files of one download."""

    def accounts(self, header: Cells, rows: list[Cells]) -> list[str]:
        """Each row's account, if the table's first column lists those that a download's names use."""
        return []

    def quiz(self, header: Cells, rows: list[Cells]) -> Quiz | None:
        return None

    def feedback_name(self, student: Student, uploads: Sequence[Entry], file: str) -> str:
        """Where in a zip a file must be to reach a student, if it can. `uploads` are theirs, the latest first."""
        return ""

    def advice_on_upload(self, students: Sequence[Student]) -> str:
        return self.upload_advice

    def is_receipt(self, path: str) -> bool:
        """Whether a downloaded file is the platform's own note, which need hold no answers."""
        return False

    @abstractmethod
    def upload_rows(self, scored: Scored, title: str, column: str, out_of: Q) -> list[list[str]]: ...

    def upload_file(self, percents: Sequence[tuple[Student, Q]], out_of: Q, title: str, column: str) -> bytes:
        scored = [
            (student, decimal((percent if self.takes_extra_credit else min(percent, Q(100))) * out_of / 100, 2))
            for student, percent in percents
        ]
        rows = self.upload_rows(scored, title, column, out_of)
        return csv_bytes([list(map(as_text, row)) for row in rows], self.quotes_every_cell)
