"""Laying out an answer sheet. It is done here and not by Typst, since the scanner must know every position."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from quizgen.store.forms import (
    ID,
    LABEL_HEIGHT,
    NUMBER,
    PAPER_SIZES,
    TICKS,
    TYPED,
    WORDS,
    Box,
    Field,
    Form,
    FormPage,
    Label,
)

from .views import Ask, Question

_COLUMNS, _WIDTH, _HEIGHT, _GAP = 6, 27.0, 11.0, 4.0  # of the boxes for numbers
_PITCH = _WIDTH + _GAP
_FULL = _COLUMNS * _PITCH - _GAP
_ABOVE, _BELOW = LABEL_HEIGHT + 0.8, 2.8  # a line's room for labels, and for tails of letters
_TOP, _BOTTOM = 42.0, 23.0  # what the heading and the instructions take
_TICK, _TICK_PITCH, _TICK_INDENT = 6.0, 12.0, 8.0
_FORMULA_HEIGHT, _WORDS_HEIGHT = 16.0, 45.0
_LETTER = 1.5  # the width of a label's letter, about
_ID_TOP, _ID_CELL, _ID_ROOM = 26.0, 8.0, 140.0


class _Line(NamedTuple):
    """Some of a part's boxes side by side, measured from the line's own corner."""

    kind: str
    boxes: list[Box]
    labels: list[Label]

    @property
    def columns(self) -> int:
        return ceil((self.boxes[-1].x + self.boxes[-1].width + _GAP) / _PITCH)

    @property
    def height(self) -> float:
        return _ABOVE + max(_HEIGHT, self.boxes[0].height) + _BELOW


def _label(x: float, y: float, most: float, part: str, words: str) -> Label:
    return Label(x, y, min(most, 1 + _LETTER * (1.3 * len(part) + len(words))), part, words)


def _number_lines(part: Ask) -> Iterator[_Line]:
    """A matrix keeps its rows."""
    row = len(part.grid[1]) if part.grid else len(part.fields)
    for first in range(0, len(part.fields), row):
        for start in range(first, first + row, _COLUMNS):
            line = _Line(NUMBER, [], [])
            for column, at in enumerate(range(start, min(start + _COLUMNS, first + row))):
                name = f"{part.row_name.lower()} {at + 1}" if part.in_table else part.fields[at]
                line.boxes.append(Box(column * _PITCH, _ABOVE, _WIDTH, _HEIGHT, str(at + 1)))
                line.labels.append(_label(column * _PITCH, 0, _WIDTH, part.label, name))
            yield line


def _tick_lines(part: Ask) -> Iterator[_Line]:
    names, top = [name for name, _ in part.options], _ABOVE + 2
    pitch = min(_PITCH, max(_TICK_PITCH, 3 + _LETTER * max(map(len, names))))
    across = int((_FULL - _TICK_INDENT) // pitch)
    for start in range(0, len(names), across):
        places = [(_TICK_INDENT + at * pitch, name) for at, name in enumerate(names[start : start + across])]
        labels = [_label(x, 0.6, pitch - 1, "", name) for x, name in places]
        boxes = [Box(x, top, _TICK, _TICK, name) for x, name in places]
        yield _Line(TICKS, boxes, [_label(0, 0.6, _TICK_INDENT - 1, part.label, ""), *labels])


def _lines(part: Ask) -> list[_Line]:
    if part.options:
        return list(_tick_lines(part))
    if not part.is_free:
        return list(_number_lines(part))
    kind, name, width, height = (
        (WORDS, "in words", _FULL, _WORDS_HEIGHT)
        if part.in_words
        else (TYPED, "formula", _FULL, _FORMULA_HEIGHT)
        if part.grammar
        else (TYPED, "list", 3 * _PITCH - _GAP, _HEIGHT)
    )
    return [_Line(kind, [Box(0, _ABOVE, width, height, "1")], [_label(0, 0, width, part.label, name)])]


def _place(page: FormPage, part: str, line: _Line, x: float, y: float) -> None:
    boxes = [Box(round(x + own.x, 2), round(y + own.y, 2), own.width, own.height, own.name) for own in line.boxes]
    page.labels.extend(
        Label(round(x + own.x, 2), round(y + own.y, 2), round(own.width, 2), own.part, own.words) for own in line.labels
    )
    if line.kind != TICKS:
        page.fields.extend(Field(part, int(box.name), line.kind, (box,)) for box in boxes)
    else:
        begun = page.fields.pop().boxes if page.fields and page.fields[-1].part == part else ()
        page.fields.append(Field(part, 1, TICKS, (*begun, *boxes)))


def lay_out(questions: Sequence[Question], paper: str, id_cells: int) -> Form:
    """Parts follow each other like words, and one stays on one page where it can."""
    width, height = PAPER_SIZES[paper]
    left, bottom = (width - _FULL) / 2, height - _BOTTOM
    form: Form = []
    y, used, tallest = bottom, 0, 0.0
    for part in (part for question in questions for part in question.parts):
        lines = _lines(part)
        for at, line in enumerate(lines):
            if len(lines) > 1 or used + line.columns > _COLUMNS:
                y, used, tallest = y + tallest, 0, 0.0
            whole = sum(own.height for own in lines)
            if y + (whole if not at and whole <= bottom - _TOP else line.height) > bottom:
                form.append(_new_page(left, width, bottom, id_cells))
                y, used, tallest = _TOP, 0, 0.0
            _place(form[-1], part.label, line, left + used * _PITCH, y)
            used, tallest = used + line.columns, max(tallest, line.height)
    return form


def _new_page(left: float, width: float, bottom: float, id_cells: int) -> FormPage:
    """Every page takes the id, since pages part company and copies of a version are alike."""
    cell = round(min(_ID_CELL, _ID_ROOM / (id_cells or 1)), 2)
    cells = tuple(Box(round(left + at * cell, 2), _ID_TOP, cell, _HEIGHT, str(at + 1)) for at in range(id_cells))
    area = Box(5.0, _TOP - 3, round(width - 10, 2), round(bottom - _TOP + 4, 2))
    return FormPage([Field(ID, 1, ID, cells)] if cells else [], [], area)
