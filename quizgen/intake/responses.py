"""Submissions from a table: a row for each student, a row for each answer, or a form's export."""

import re
from collections.abc import Iterator

from quizgen.errors import Place
from quizgen.files.keeping import digest
from quizgen.files.times import day_comes_first
from quizgen.platforms import PLATFORMS
from quizgen.store.ledger import TABLE

from . import contents, headings
from .answer_files import Submission, holds_answer_file, read_answer_file, read_typed_file
from .tables import Table, simplified

BY_ORDER = "#"  # starts the label of a quiz's question that has only its number


def score(cells: list[str]) -> int:
    """How much a row looks like the header of a table of responses."""
    meanings = {headings.meaning(cell) for cell in cells[:1000]}
    parts = sum(
        bool((part := headings.part_label(cell)) and not cell[:1].isdigit()) or bool(part and part[0][-1].isalpha())
        for cell in cells[:1000]
    )
    about_people = len(meanings & {headings.ID, headings.EMAIL, headings.TIME, headings.NAME})
    long_form = {headings.PART, headings.ANSWER} <= meanings
    return 3 * about_people + 4 * long_form + (parts if parts > 1 or about_people else 0)


def holds_responses(table: Table) -> bool:
    """Whether a sheet is laid out for answers, even if it has none yet."""
    return any(map(headings.part_label, table.header)) or any(row.answers for row in read_responses(table))


def _identity_columns(table: Table, unknown: list[int]) -> list[int]:
    ids = headings.columns_of(table.header, headings.ID)
    # In a Microsoft Forms export, "ID" counts the responses.
    timed = (
        len(table.header) > 3 and table.rows and all(re.search(r"\d:\d\d", cell) for cell in table.rows[0].cells[1:3])
    )
    if simplified(table.header[0]) == "id" and (timed or headings.columns_of(table.header, headings.STARTED)):
        ids = ids[1:]
    emails = headings.columns_of(table.header, headings.EMAIL) or contents.email_columns(table, unknown)[:1]
    return ids + emails or contents.code_columns(table, unknown)[:1]


def _as_a_form(table: Table) -> tuple[Table, dict[int, str]]:
    """A platform's quiz report as a form would have it, and the label of each column of answers."""
    for platform in PLATFORMS.values():
        if quiz := platform.quiz(table.header, [row.cells for row in table.rows]):
            rows = [
                row._replace(cells=cells, fault=row.fault or fault)
                for row, (cells, fault) in zip(table.rows, quiz.rows)
            ]
            named = {at: part[0] for at, text in quiz.questions.items() if (part := headings.part_label(text))}
            # "1." may be only the quiz's own numbering.
            if not any(label[-1].isalpha() for label in named.values()):
                named = {at: f"{BY_ORDER}{number}" for number, at in enumerate(quiz.questions, 1)}
            return table._replace(header=quiz.header, rows=rows), named
    return table, {}


def _introductions(table: Table) -> list[Submission]:
    """The rows of a platform's list of which account is whose."""
    lists = (own.accounts(table.header, [row.cells for row in table.rows]) for own in PLATFORMS.values())
    accounts = next(filter(None, lists), [])
    # The accounts come first, under a heading that may read like an id's.
    rest = table._replace(header=["", *table.header[1:]])
    people = _identity_columns(rest, list(range(1, len(rest.header)))) if accounts else []
    return [
        Submission(table.place(row), {}, tuple(filter(None, (row.cells[at] for at in people))), introduces=account)
        for row, account in zip(table.rows, accounts)
    ]


def _lettered_lines(cells: list[str], place: Place) -> Submission | None:
    """Answers typed as lines like "1a: 3" into a quiz's questions, which then need no labels of their own."""
    typed = read_typed_file("\n\n".join(cells), place)
    return typed if typed and all(label[-1].isalpha() for label in typed.answers) else None


def read_responses(table: Table) -> Iterator[Submission]:
    if introductions := _introductions(table):
        yield from introductions
        return
    table, questions = _as_a_form(table)
    header = table.header
    unknown = [at for at, own in enumerate(header) if own and not (headings.meaning(own) or headings.part_label(own))]
    people, names = _identity_columns(table, unknown), headings.columns_of(header, headings.NAME)
    # A form's "last modified" comes after its "completed".
    times = (headings.columns_of(header, headings.TIME) or contents.time_columns(table, unknown))[::-1]
    day_first = day_comes_first([row.cells[at] for row in table.rows for at in times])
    labels, answers = (headings.columns_of(header, wanted) for wanted in (headings.PART, headings.ANSWER))
    versions = headings.columns_of(header, headings.VERSION)
    parts: dict[str, list[tuple[int, int]]] = {}
    for position, heading in enumerate(header):
        if part := (questions[position], 0) if position in questions else headings.part_label(heading):
            parts.setdefault(part[0], []).append((part[1], position))
    single = [(label, columns[0][1]) for label, columns in parts.items() if len(columns) == 1]
    several = {label: sorted(columns) for label, columns in parts.items() if len(columns) > 1}
    used = {*people, *times, *(position for columns in parts.values() for _, position in columns)}
    spare = [at for at in range(len(header)) if at not in used] + [*questions, *(at for _, at in single[:1])]
    by_order = [at for at, label in questions.items() if label.startswith(BY_ORDER)]
    for row in table.rows:
        cells, place = row.cells, table.place(row)
        if pasted := next((cells[at] for at in spare if holds_answer_file(cells[at])), ""):
            submission = read_answer_file(pasted, place)
        elif by_order and (lines := _lettered_lines([cells[at] for at in by_order], place)):
            submission = lines
        elif labels and answers and not parts:
            part = headings.part_label(cells[labels[0]])
            submission = Submission(place, {part[0] if part else cells[labels[0]]: cells[answers[0]]})
        elif not parts:
            typed = (read_typed_file(cells[at], place) for at in spare)
            submission = next(filter(None, typed), None) or Submission(
                place, {}, fault="no answers were found in this row"
            )
        else:
            submission = Submission(place, {label: cells[at] for label, at in single})
            for label, columns in several.items():
                submission.answers[label] = _combined(cells, columns)
        submission.who += tuple([headings.clean_id(cells[at]) for at in people if cells[at] not in ("", "anonymous")])
        submission.hints = tuple([cells[at] for at in names if cells[at]])
        submission.version = next((cells[at] for at in versions if cells[at]), "")
        submission.fault = submission.fault or row.fault
        if time := next((cells[at] for at in times if cells[at]), ""):
            submission.take_time(time, TABLE)
            submission.day_first = day_first
        if submission.fault:
            submission.content = digest(repr(cells))
        yield submission


def _combined(cells: list[str], columns: list[tuple[int, int]]) -> str:
    """Several columns for one part are its components, or else a question that a form repeats."""
    typed = [cells[at] for _, at in columns]
    if all(component for component, _ in columns):
        return "; ".join(typed) if any(typed) else ""
    return " or ".join(dict.fromkeys(filter(None, typed)))
