"""Which of a roster's columns hold what, and whose export it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quizgen.errors import excerpt, suggest
from quizgen.platforms import PLATFORMS

from . import contents, headings
from .headings import EMAIL, FIRST, ID, LAST, NAME
from .tables import Table, simplified

NO_PLATFORM = "none"
_PEOPLE = (ID, EMAIL, NAME, FIRST, LAST)
# The other columns of a platform's export are its grades.
_GROUPINGS = re.compile(r"(?:child)?(?:sections?|groups?|gruppen?|groupes?|grupos?|ta|tutor|seat|room|lab|version)")


class Choices(NamedTuple):
    """What the user has said, by heading. What is left empty is worked out."""

    id: str = ""
    name: Sequence[str] = ()
    email: str = ""
    platform: str = ""

    def score(self, cells: list[str]) -> int:
        """How much a row looks like a roster's header."""
        named = {simplified(heading) for heading in (self.id, *self.name, self.email) if heading}
        # "student1" is somebody's id, though "Name2" may be a heading.
        return sum(
            simplified(cell) in named or (headings.meaning(cell) in _PEOPLE and not cell[-1].isdigit())
            for cell in cells[:200]
        )


def _platform_of(header: list[str], chosen: str) -> str:
    """A table that is not the chosen platform's export is read as a plain one."""
    ids = [header[at] for at in headings.columns_of(header, ID)]
    likeness = {
        name: own.likeness(*([simplified(own.in_english(heading)) for heading in some] for some in (header, ids)))
        for name, own in PLATFORMS.items()
        if chosen in ("", name)
    }
    return max(likeness, key=likeness.__getitem__) if any(likeness.values()) else ""


class Columns:
    """Positions. The first of `ids` that is filled gives a row's id, and all of `names` together give its name."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, header = table, table.header
        self.platform = PLATFORMS.get(_platform_of(header, choices.platform))
        self._keys = [simplified(self.platform.in_english(own) if self.platform else own) for own in header]
        self._of = {name: headings.columns_of(header, name) for name in _PEOPLE}
        self._unknown = [at for at, heading in enumerate(header) if not headings.meaning(heading)]
        self.emails = self._chosen(choices.email) or self._of[EMAIL] or contents.email_columns(table, self._unknown)[:1]
        self.ids = self._chosen(choices.id) or self._platform_ids() or self._plain_id()
        self.names = self._chosen(*choices.name) or self._names()
        self.ids = self.ids or self.names
        kept = (*self.platform.id_headings, *self.platform.other_headings) if self.platform else ()
        self.kept = {
            heading: self._keys.index(simplified(heading)) for heading in kept if simplified(heading) in self._keys
        }
        taken = {*self.ids, *self.emails[:1], *self.names, *self._of[NAME], *self._of[FIRST], *self._of[LAST]}
        self.own = {
            " ".join(excerpt(heading).split()): at
            for at, (heading, key) in enumerate(zip(header, self._keys))
            if key
            and at not in taken
            and (not self.platform or _GROUPINGS.fullmatch(key))
            and any(row.cells[at] for row in table.rows)
        }

    def _chosen(self, *wanted: str) -> list[int]:
        header, keys = self.table.header, list(map(simplified, self.table.header))
        for heading in wanted:
            if heading and simplified(heading) not in keys:
                raise self.table.place().error(f"there is no column '{excerpt(heading)}'", suggest(heading, header))
        return [header.index(own) if own in header else keys.index(simplified(own)) for own in wanted if own]

    def _platform_ids(self) -> list[int]:
        keys = map(simplified, self.platform.id_headings if self.platform else ())
        return [self._keys.index(key) for key in keys if key in self._keys]

    def _plain_id(self) -> list[int]:
        ids, keys, rows = self._of[ID], self._keys, self.table.rows
        # Beside "Student ID", a "Student" column holds the name.
        named = [at for at in ids if keys[at] == "student"] if not self._of[NAME] else []
        ids = [at for at in ids if at not in named and keys[at] not in ("username", "login")] or ids
        codes = [
            at
            for at in contents.code_columns(self.table, () if ids else self._unknown)
            if not _GROUPINGS.fullmatch(keys[at]) and len({row.cells[at] for row in rows} - {""}) == len(rows)
        ]
        return (ids or codes or self.emails)[:1]

    def _names(self) -> list[int]:
        whole = self._of[NAME] + [at for at, key in enumerate(self._keys) if key == "student" and at not in self.ids]
        first, last = self._of[FIRST][:1], self._of[LAST][:1]
        # Beside "Vorname", "Name" is the surname.
        if whole and bool(first) != bool(last) and not self._holds(whole[0], *first, *last):
            return (first or whole[:1]) + (last or whole[:1])
        return whole[:1] or first + last

    def _holds(self, whole: int, piece: int) -> bool:
        return all(row.cells[piece] in row.cells[whole] for row in self.table.rows)

    def described(self) -> str:
        def named(positions: list[int], joint: str) -> str:
            return joint.join(f"'{excerpt(self.table.header[at])}'" for at in positions) or "no column"

        kind = f"a {self.platform.name.title()} export" if self.platform else "a plain roster"
        return (
            f"Read {self.table.file} as {kind}: ids from {named(self.ids, ', else ')}; names from "
            f"{named(self.names, ' and ')}; emails from {named(self.emails[:1], '')}."
        )
