"""Canvas."""

import re
from collections.abc import Sequence

from quizgen.boosting.exact import Q
from quizgen.steps.notation import decimal
from quizgen.store.ledger import Entry
from quizgen.store.manifest import Student

from .model import Cells, Likeness, Platform, QuestionBank, Quiz, Scored, Sender

_ACCOUNT = "canvas:"  # Canvas's own number could be another student's id anywhere else
_GRADE_COLUMN = re.compile(r"(.*) \(\d+\)")
_QUESTION = re.compile(r"\d+: (.*)", re.DOTALL)
_QUIZ_HEADINGS = {"name": "name", "id": "student", "sis_id": "student", "submitted": "submitted"}


class Canvas(Platform):
    name = "canvas"
    id_headings = ("SIS User ID", "SIS Login ID", "ID")
    other_headings = ("Student", "Section")
    download_name = re.compile(
        r"(?i)(?:^|/)(?P<name>[^/_]+)_(?P<late>late_)?(?P<who>\d+)_(?:(?P<file>\d{1,18})|text)_?[^/]*$"
    )
    upload_advice = "In Canvas: Grades, Import."
    feedback_advice = (
        "In Canvas: the assignment's page, Re-Upload Submissions. Canvas shows each page under the name of the "
        "student's own file, so they may have to rename it to end in {suffix}."
    )

    @property
    def question_bank(self) -> QuestionBank:
        from .canvas_qti import QtiZip

        return QtiZip()

    def likeness(self, keys: Sequence[str], ids: Sequence[str]) -> Likeness:
        fits = {"id", "section"}.issubset(keys) and keys[0] in ("student", "lastname")
        return Likeness.LIKELY if fits else Likeness.NONE

    def is_no_student(self, identifier: str, name_words: list[str], cells: dict[str, str]) -> bool:
        is_test = name_words == ["student", "test"] and not cells.get("SIS User ID")
        return is_test or (not cells["ID"] and name_words in ([], ["points", "possible"]))

    def aliases(self, student: Student) -> list[str]:
        own_number = [_ACCOUNT + student.platform["ID"]] if "ID" in student.platform else []
        return [student.platform.get(heading, "") for heading in self.id_headings[:2]] + own_number

    def maxima(self, header: Cells, top_rows: list[Cells]) -> dict[str, str]:
        # The row of maxima has a name, in the course's language, but no ID.
        ids = [at for at, heading in enumerate(header) if heading.casefold() == "id"]
        rows = [row for row in top_rows for at in ids if row[0] and not row[at]]
        return {
            heading: cell for row in rows[:1] for heading, cell in zip(header, row) if _GRADE_COLUMN.fullmatch(heading)
        }

    def column_title(self, heading: str) -> str:
        return _GRADE_COLUMN.sub(r"\1", heading)

    def senders(self, download_names: Sequence[re.Match[str]]) -> list[Sender]:
        # The name serves where the roster did not come from Canvas.
        return [
            Sender((_ACCOUNT + own["who"], own["name"]), sequence=int(own["file"] or 0), late=bool(own["late"]))
            for own in download_names
        ]

    def quiz(self, header: Cells, rows: list[Cells]) -> Quiz | None:
        """The Student Analysis report. Each question is followed by a column of its points."""
        if not {"id", "section_id", "submitted"}.issubset(header):
            return None
        questions = {at: match[1] for at, heading in enumerate(header) if (match := _QUESTION.fullmatch(heading))}
        at = header.index("id")
        named = [([*row[:at], row[at] and _ACCOUNT + row[at], *row[at + 1 :]], "") for row in rows]
        return Quiz([_QUIZ_HEADINGS.get(heading, "") for heading in header], questions, named)

    def feedback_name(self, student: Student, uploads: Sequence[Entry], file: str) -> str:
        # Canvas takes the first two numbers for the user and one of their files, and reads nothing else.
        name = "".join(filter(str.isalpha, student.name.casefold()))[:60] or "student"
        files = (own for own in uploads if own.sender.startswith(_ACCOUNT) and own.sequence)
        return next((f"{name}_{own.sender.removeprefix(_ACCOUNT)}_{own.sequence}_{file}" for own in files), "")

    def upload_rows(self, scored: Scored, title: str, column: str, out_of: Q) -> list[list[str]]:
        # Canvas silently drops a column called "Final Score" or the like, and takes "(123)" for an assignment's id.
        title = re.sub(r"(?i)\b(current|final) +(?=score|points|grade)", r"\1-", re.sub(r"\((\d+)\)", r"\1", title))
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [[*header, column or title], ["    Points Possible", "", "", "", "", decimal(out_of, 2)]]
        for student, score in scored:
            # No other id may stand in for Canvas's own number.
            usual = ["", "", ""] if "ID" in student.platform else ["", student.id, student.email]
            rows.append([*map(student.platform.get, header, [student.name, *usual, ""]), score])
        return rows
