"""Where everything stands on a printed answer sheet, in millimetres from the top left.

Paper outlives an upgrade or a corrected template, so the manifest keeps each form as it was printed. The constants here
are part of that format.
"""

import re
from typing import NamedTuple

import msgspec

from quizgen.files.keeping import digest

# What a field takes.
NUMBER, TICKS, TYPED, WORDS, ID = "number", "ticks", "typed", "words", "id"

PAPER_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARK_MARGIN, MARK_SIZE = 10.0, 9.0
# The white cells of the four corner marks, clockwise from the top left. Each is four by four, inside a black border.
MARKS = ("1011010100110010", "0000111110011010", "0011001100101101", "1001100101000110")
CODE_SIZE, LABEL_HEIGHT = 22.0, 2.6
_CODE = re.compile(r"QG1:([0-9A-F]{10}):([0-9A-F]{12}):([0-9A-F]{8}):([0-9]{1,3})")


class Box(msgspec.Struct, frozen=True, array_like=True, gc=False):
    x: float
    y: float
    width: float
    height: float
    name: str = ""  # its component in boxes.csv: a number from 1, or the option that it stands for


class Label(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Print among the boxes, which must not be taken for ink."""

    x: float
    y: float
    width: float
    part: str
    words: str


class Field(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What is read as one: a number's box, all of a part's tick boxes, or the cells of an id."""

    part: str
    component: int
    kind: str
    boxes: tuple[Box, ...]


class FormPage(msgspec.Struct, frozen=True, gc=False):
    fields: list[Field]
    labels: list[Label]
    area: Box  # in which all that is not a box or a label was left white


Form = list[FormPage]


def form_id(form: Form) -> str:
    return digest(msgspec.json.encode(form))[:8]


def mark_boxes(paper: str) -> list[Box]:
    near, (right, bottom) = MARK_MARGIN, (side - MARK_MARGIN - MARK_SIZE for side in PAPER_SIZES[paper])
    return [Box(x, y, MARK_SIZE, MARK_SIZE) for x, y in ((near, near), (right, near), (right, bottom), (near, bottom))]


def code_box(paper: str) -> Box:
    return Box(mark_boxes(paper)[1].x - CODE_SIZE - 6, MARK_MARGIN, CODE_SIZE, CODE_SIZE)


def sheet_code(token: str) -> str:
    """It names a sheet without giving its token, with which work can be handed in."""
    return digest(f"printed {token}")[:12]


class PageCode(NamedTuple):
    """All that a page's QR code holds."""

    set: str
    sheet: str
    form: str
    page: int  # from 1

    def __str__(self) -> str:
        return f"QG1:{self.set}:{self.sheet}:{self.form}:{self.page}".upper()  # capitals make a coarser code

    @classmethod
    def read(cls, text: str) -> "PageCode | None":
        found = _CODE.fullmatch(text)
        return cls(found[1].lower(), found[2].lower(), found[3].lower(), int(found[4])) if found else None
