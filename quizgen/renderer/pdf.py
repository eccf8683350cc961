"""PDFs: typeset by Typst a student at a time, and bound together for a class."""

import io
import re
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from quizgen.errors import InputError
from quizgen.resources import LAYOUTS, require_modules
from quizgen.workers import stop_forking

from .layouts import Layouts

PAPERS = {"a4": "a4", "letter": "us-letter"}
# Typst's own fonts cover Latin, Greek, Cyrillic and mathematics.
_OTHER_SCRIPTS = "[\u0530-\u1dff\u2c00-\U0001d3ff\U0001d800-\U0010ffff]"
_TYPESETTING = Lock()  # a compiler works on one document at a time


def require_extra() -> None:
    require_modules(("typst", "pikepdf", "segno"), "pdf", "PDF output")


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    stop_forking()
    # Typst can read only what lies under its root, and nothing of the user's does.
    return typst.Compiler(root=str(LAYOUTS), ignore_system_fonts=not system_fonts)


def typeset(layouts: Layouts, paper: str, layout: str = "sheet.typ", **content: Any) -> bytes:
    """The usual layout gives one student's worksheet or key, on an even number of pages."""
    import typst

    from . import typst_markup

    layouts.environment.filters.update(
        typst=typst_markup.prose,
        formula=typst_markup.formula,
        quoted=typst_markup.quoted,
        embedded=typst_markup.embedded,
        fitting=typst_markup.fitting,
    )
    try:
        source = layouts.render(layout, paper=PAPERS[paper], **content)
        # Searching the system's fonts is slow and differs between machines, so it is done only where needed.
        compiler = _compiler(bool(re.search(_OTHER_SCRIPTS, source)))
        with _TYPESETTING:
            return compiler.compile(input=source.encode("utf-8", "replace"), format="pdf", pdf_tags=False)
    except (typst.TypstError, RecursionError) as error:
        raise InputError(
            f"the PDF cannot be typeset: {error}",
            "Simplify the formula or the layout, save any image again, or use --format html.",
        ) from None


def qr_code(text: str) -> list[str]:
    """Its rows, with 1 for a dark module."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(text, error="q").matrix]


def bind(files: Sequence[Path]) -> bytes:
    """Several PDFs as one. Typesetting a class as one document takes twice as long, and gigabytes of memory."""
    import pikepdf

    bound = io.BytesIO()
    with ExitStack() as opened:
        book = opened.enter_context(pikepdf.new())
        for file in files:
            try:
                book.pages.extend(opened.enter_context(pikepdf.open(io.BytesIO(file.read_bytes()))).pages)
            except (OSError, pikepdf.PdfError):
                raise InputError("is missing or damaged, and the class PDF needs it", "Put it back.", file) from None
        book.save(bound, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return bound.getvalue()
