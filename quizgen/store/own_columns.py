"""The roster's own columns, such as a section, in the tables that list students."""

from collections.abc import Iterable, Iterator

from quizgen.files.spreadsheets import as_text, further_headings

from .manifest import Student, own_columns


def with_columns(
    header: list[str], rows: Iterable[tuple[list[str], Student | None]], students: list[Student]
) -> Iterator[list[str]]:
    """A table, with the roster's own columns after its own."""
    columns = own_columns(students)
    yield [*header, *further_headings(columns, header)]
    for row, student in rows:
        yield row + [as_text(student.columns.get(heading, "")) if student else "" for heading in columns]
