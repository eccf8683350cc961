"""PDFs, typeset by Typst."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from os import cpu_count
from tempfile import TemporaryDirectory
from threading import local
from typing import Any

from quizgen.errors import InputError
from quizgen.resources import install_command

from . import typst_markup
from .layouts import Layouts

PAPERS = {"a4": "a4", "letter": "us-letter"}
# Typst's own fonts cover Latin, Greek, Cyrillic and mathematics.
_OTHER_SCRIPTS = re.compile("[\u0530-\u1dff\u2c00-\U0001d3ff\U0001d800-\U0010ffff]")


def require_typst() -> Any:
    try:
        import typst
    except ImportError:
        raise InputError("PDF output needs the pdf extra", f"Install it with: {install_command('pdf')}") from None
    return typst


class Printer:
    def __init__(self, layouts: Layouts, paper: str, pool: ThreadPoolExecutor, root: str) -> None:
        self.layouts, self.paper, self._pool, self._root = layouts, PAPERS[paper], pool, root
        self._typst = require_typst()
        self._own = local()
        layouts.environment.filters.update(
            typst=typst_markup.prose, formula=typst_markup.formula, quoted=typst_markup.quoted
        )

    def submit(self, title: str, bodies: Sequence[str], double_sided: bool = False) -> "Future[bytes]":
        """One PDF of some students' pages. Typst runs outside the interpreter lock, so in the background."""
        source = self.layouts.render(
            "paper.typ", title=title, paper=self.paper, bodies=bodies, double_sided=double_sided
        )
        return self._pool.submit(self._compile, source)

    def _compile(self, source: str) -> bytes:
        # Searching the system's fonts is slow and differs between machines, so it is done only where needed.
        system = bool(_OTHER_SCRIPTS.search(source))
        compilers = self._own.__dict__.setdefault("compilers", {})
        if system not in compilers:
            compilers[system] = self._typst.Compiler(root=self._root, ignore_system_fonts=not system)
        try:
            return compilers[system].compile(input=source.encode("utf-8", "replace"), format="pdf")
        except self._typst.TypstError as error:
            raise InputError(
                f"the PDF cannot be typeset: {error}", "Simplify the formula or the layout, or use --format html."
            ) from None


@contextmanager
def printer(layouts: Layouts, paper: str) -> Iterator[Printer]:
    # The root is empty, so a layout can read no file.
    with TemporaryDirectory() as root:
        pool = ThreadPoolExecutor(max_workers=min(4, cpu_count() or 1))
        try:
            yield Printer(layouts, paper, pool, root)
        finally:
            pool.shutdown(cancel_futures=True)
