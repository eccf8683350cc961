"""From the pages of some files to rows for the ledger, a few at a time, so that memory does not grow with the pile."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from quizgen.errors import InputError
from quizgen.store.forms import ID, Form, PageCode
from quizgen.store.scans import BLANK, FOREIGN, NO_GREYS, UNREADABLE, ScannedPage
from quizgen.workers import cores

from . import fields, locating, recogniser
from .ink import Ink
from .sources import Source, load

Read = tuple[ScannedPage, dict[str, bytes]]  # with its images, by their ids
_MOST_AT_ONCE = 3  # each holds some 150 MB
_OVERVIEW = 1000  # pixels along the picture of a whole page
_ANOTHER_EXAM = "it is from another exam"


class Printed(NamedTuple):
    """All that the scanner is told of a set. It holds no key."""

    set: str
    paper: str
    forms: dict[str, Form]
    sheets: dict[str, tuple[str, int, str]]  # the student, issue and version, by the sheet's code


def read_pile(sources: Sequence[Source], printed: Printed) -> Iterator[Read]:
    """In order. The libraries let other threads run while they work."""
    if not sources:
        return
    cv2.setNumThreads(1)
    recogniser.load()
    workers, waiting = min(_MOST_AT_ONCE, cores()), deque[Future[Read]]()
    with ThreadPoolExecutor(workers) as pool:
        for source in sources:
            waiting.append(pool.submit(read_page, source, printed))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        yield from (own.result() for own in waiting)


def _overview(image: np.ndarray) -> bytes:
    return fields.jpeg(locating.shrunk(image, _OVERVIEW), 1, 50)


def read_page(source: Source, printed: Printed) -> Read:
    page = ScannedPage(source.key, source.name, source.number)
    if source.fault:
        return replace(page, fault=UNREADABLE, detail=source.fault), {}
    try:
        image, lacks_greys = load(source)
    except InputError as error:
        return replace(page, fault=UNREADABLE, detail=f"it {error.cause}"), {}
    try:
        flat = locating.flatten(image, printed.paper)
        code = PageCode.read(locating.read_code(flat, printed.paper))
    except locating.NotFound as cause:
        fault, detail = _why_not_found(image, printed, str(cause))
        return replace(page, fault=fault, detail=detail), {} if fault == BLANK else {page.key: _overview(image)}
    form = printed.forms.get(code.form, []) if code else []
    if not code or code.set != printed.set or code.sheet not in printed.sheets or not 0 < code.page <= len(form):
        detail = "it is no sheet that the manifest has" if code and code.set == printed.set else _ANOTHER_EXAM
        return replace(page, fault=FOREIGN, detail=detail), {page.key: _overview(flat)}
    ink, (student, issue, version) = Ink(flat, form[code.page - 1]), printed.sheets[code.sheet]
    words = f"handwritten, on page {page.number} of {Path(page.file).name} ({page.key[:8]})"
    readings = fields.read_fields(ink, words)
    if not student:  # somebody must say whose it is, even with no id on it
        readings = [replace(own, doubt=own.doubt or "no id is written") if own.kind == ID else own for own in readings]
    images = {page.about(own.field.part, own.field.component): fields.crop(flat, own) for own in ink.fields}
    page = replace(page, student=student, issue=issue, version=version, form=code.form, page=code.page)
    return replace(page, readings=readings, detail=NO_GREYS * lacks_greys), images | {page.key: _overview(flat)}


def _why_not_found(image: np.ndarray, printed: Printed, cause: str) -> tuple[str, str]:
    if locating.is_blank(image):
        return BLANK, ""
    codes = [code for code in map(PageCode.read, locating.codes_in(image)) if code]
    if codes and all(code.set != printed.set for code in codes):
        return FOREIGN, _ANOTHER_EXAM
    students = [student for code in codes if (student := printed.sheets.get(code.sheet, ("",))[0])]
    return UNREADABLE, f"{cause} (its code is that of {' and '.join(students)})" if students else cause
