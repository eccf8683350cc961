"""Reading scanned answer sheets into the ledger."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from quizgen.authoring.catalog import as_list
from quizgen.errors import InputError
from quizgen.files.keeping import Keeper
from quizgen.files.staging import staged
from quizgen.resources import require_modules
from quizgen.store.forms import sheet_code
from quizgen.store.gradings import GRADES
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Manifest
from quizgen.store.scans import NO_GREYS
from quizgen.workers import Progress, silently

from .class_work import ClassWork
from .common import AnyPath, set_in_use
from .scan_files import UNUSED, BoxRow, PageRow, write_scan_files

_EXTRA = ("cv2", "onnxruntime", "pi_heif", "PIL", "pypdfium2", "rapidocr", "zxingcpp")


@dataclass
class Scanned:
    """`read` counts the pages of this run, and `known` those that it passed over. The rows are the whole ledger's."""

    folder: Path
    read: int
    known: int
    pages: list[PageRow]
    boxes: list[BoxRow]

    @property
    def unused(self) -> list[str]:
        """The students whose answer sheets came back with nothing on them."""
        return list(dict.fromkeys(own.student for own in self.pages if own.detail == UNUSED))

    @property
    def without_greys(self) -> int:
        """How many pages have lost their faint ink to the copier, before anything could see it."""
        return sum(own.detail == NO_GREYS for own in self.pages)

    @property
    def counts(self) -> Counter[str]:
        """Of pages and of boxes, by status."""
        return Counter([own.status for own in self.pages] + [own.status for own in self.boxes])


def _printed(manifest: Manifest) -> Iterator[tuple[str, tuple[str, int, str]]]:
    """The student, issue and version of each sheet's code."""
    for sheet in manifest.versions:
        yield sheet_code(sheet.token), ("", 1, sheet.version)
    for student in manifest.students:
        for sheet in student.sheets:
            yield sheet_code(sheet.token), (student.id, sheet.issue, sheet.version)


def scan(folder: AnyPath, files: AnyPath | Iterable[AnyPath], *, progress: Progress = silently) -> Scanned:
    """Read PDFs and images of answer sheets, or folders of them. A page that has been read before is passed over."""
    require_modules(_EXTRA, "scan", "scanning")
    from quizgen.scanning.pile import Printed, read_pile
    from quizgen.scanning.sources import list_pages

    folder = Path(folder)
    with set_in_use(folder) as issued:
        manifest = issued.manifest
        if not manifest.forms:
            raise InputError("has no answer sheets to scan", "Generate the set with --format exam.", folder)
        ledger = ClassWork(folder, issued, folder / GRADES).ledger
    pages = list_pages([Path(own) for own in as_list(files)], folder)
    new = [page for page in pages if page.key not in ledger.scans.pages]
    # Pages are only added, so the set is free meanwhile, and confirming can begin.
    with staged(folder / GRADES, last_step=ledger.save):
        pass
    printed = Printed(manifest.set, manifest.paper, manifest.forms, dict(_printed(manifest)))
    for _, (page, images) in zip(progress(new, "Reading"), read_pile(new, printed), strict=True):
        ledger.write_page(page, images)
    with set_in_use(folder) as issued:
        return Scanned(folder / GRADES, len(new), len(pages) - len(new), *_write_lists(folder, issued))


def _write_lists(folder: Path, issued: IssuedSet) -> tuple[list[PageRow], list[BoxRow]]:
    work = ClassWork(folder, issued, folder / GRADES)
    with staged(work.target) as stage:
        keeper = Keeper(stage, work.target)
        rows = write_scan_files(keeper, issued, work.ledger, work.cases)
        keeper.finish()
    return rows
