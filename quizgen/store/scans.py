"""Scanned answer pages as the ledger holds them, and what they add up to once people have had their say."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from .decisions import CONFIRMATION, Decision
from .forms import ID

PLACED, DOUBLED, FOREIGN, UNREADABLE, BLANK, MISSING = "placed doubled foreign unreadable blank missing".split()  # noqa: SIM905
NO_GREYS = "it was scanned in black and white"
ASIDE = "set aside"
UNREAD = "?"  # stands for ink that nothing could be made of
USE, VERSION = "use", "version"  # what a person may decide about a whole page
_ALIKE = 0.7  # the share of their readings that two scans of one piece of paper have in common, at least


class Reading(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What was made of one field, with no knowledge of the key. Its text is empty only where there is no answer."""

    part: str
    component: int
    kind: str
    text: str
    doubt: str = ""
    is_certain: bool = False  # whether it has no rival worth the name


class ScannedPage(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One page of a file. One that is no page of ours has a `fault`. One with no `student` waits for its id."""

    key: str  # a digest of the file's content and the page's position
    file: str
    number: int
    batch: int = 0
    received: str = ""
    fault: str = ""
    detail: str = ""
    student: str = ""
    issue: int = 1
    version: str = ""
    form: str = ""
    page: int = 0  # of the form, from 1
    readings: list[Reading] = []

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.number}" if self.number else self.file

    def about(self, part: str, component: int = 1) -> str:
        """Names a crop, and the decisions on it. The picture of the whole page goes by `key`."""
        return f"{self.key}:{part}:{component}"


class Crop(NamedTuple):
    """A field as it now stands. `doubt` says why a person must look at it, and `by` who has."""

    id: str
    part: str
    component: int
    kind: str
    text: str
    doubt: str
    by: str
    is_certain: bool = False


class PaperScript(NamedTuple):
    """One student's pages of one sheet."""

    issue: int
    version: str
    pages: list[ScannedPage]  # the copy of each that counts
    rivals: list[ScannedPage]  # further copies that say something else
    crops: list[Crop]

    @property
    def answers(self) -> dict[str, str]:
        boxes: dict[str, list[str]] = {}
        for crop in self.crops:
            boxes.setdefault(crop.part, []).append(crop.text)
        return {part: "; ".join(texts) if any(texts) else "" for part, texts in boxes.items() if part != ID}


def _say_the_same(first: ScannedPage, second: ScannedPage) -> bool:
    """Whether they can be one piece of paper, scanned twice."""
    pairs = [(a, b) for a, b in zip(first.readings, second.readings) if a.text or b.text]
    differing = [(a, b) for a, b in pairs if a.text != b.text]
    clash = any(not (a.doubt or (a.text and b.text and b.doubt)) for a, b in differing)
    return first.form == second.form and not clash and len(differing) <= (1 - _ALIKE) * len(pairs)


class Scans:
    def __init__(self) -> None:
        self.pages: dict[str, ScannedPage] = {}
        self.decided: dict[str, Decision] = {}  # the latest on each crop or page
        self._held: dict[str, dict[str, ScannedPage]] = {}  # every page that is or once was each student's

    def add(self, page: ScannedPage) -> set[str]:
        """Returns whom it is about, as `decide` does."""
        self.pages[page.key] = page
        return self._hold(page)

    def decide(self, decision: Decision) -> set[str]:
        if decision.kind != CONFIRMATION or not (page := self.pages.get(decision.about.partition(":")[0])):
            return set()
        before = self._hold(page)
        self.decided[decision.about] = decision
        return before | self._hold(page)

    def page_of(self, crop: str) -> ScannedPage:
        return self.pages[crop.partition(":")[0]]

    def _hold(self, page: ScannedPage) -> set[str]:
        if student := self.owner(page):
            self._held.setdefault(student, {})[page.key] = page
        return {student} - {""}

    def _said(self, page: ScannedPage, matter: str) -> str:
        return decision.reading if (decision := self.decided.get(page.about(matter))) else ""

    def owner(self, page: ScannedPage) -> str:
        return page.student or self._said(page, ID)

    def version(self, page: ScannedPage) -> str:
        return self._said(page, VERSION) or page.version

    def is_aside(self, page: ScannedPage) -> bool:
        return self._said(page, USE) == ASIDE

    def crops(self, page: ScannedPage) -> Iterator[Crop]:
        for own in page.readings:
            about = page.about(own.part, own.component)
            if decision := self.decided.get(about):
                yield Crop(about, own.part, own.component, own.kind, decision.reading, "", decision.by)
            else:
                yield Crop(about, own.part, own.component, own.kind, own.text, own.doubt, "", own.is_certain)

    def nameless(self) -> list[ScannedPage]:
        return [own for own in self.pages.values() if not (own.fault or self.owner(own) or self.is_aside(own))]

    def scripts(self, student: str) -> list[PaperScript]:
        """Of several copies of a page, the first that has not been set aside counts."""
        sheets: dict[tuple[int, str], dict[int, list[ScannedPage]]] = {}
        for page in self._held.get(student, {}).values():
            if self.owner(page) == student and not self.is_aside(page):
                sheets.setdefault((page.issue, self.version(page)), {}).setdefault(page.page, []).append(page)
        return [self._script(*sheet, [pages[at] for at in sorted(pages)]) for sheet, pages in sheets.items()]

    def _script(self, issue: int, version: str, copies: list[list[ScannedPage]]) -> PaperScript:
        pages = [first for first, *_ in copies]
        rivals = [other for first, *others in copies for other in others if not _say_the_same(first, other)]
        return PaperScript(issue, version, pages, rivals, [crop for page in pages for crop in self.crops(page)])
