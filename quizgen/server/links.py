"""Students' personal links. A link is random, so nothing else that a student holds leads to it."""

import secrets
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from quizgen.commands.letters import LINKS
from quizgen.files import times
from quizgen.files.keeping import Keeper
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.files.staging import staged
from quizgen.store.desk import Desk, Shelf
from quizgen.store.manifest import Student

from .address import Address

_LAUNCH_LASTS = timedelta(hours=24)


class Link(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    student: str
    expires: datetime | None = None  # if a platform's launch made it


def new_token() -> str:
    return secrets.token_hex(20)  # with no hyphen, at which a mail program might cut a link short


class Links:
    def __init__(self, desk: Desk, folder: Path, address: Address) -> None:
        self._shelf, self._folder, self._address = Shelf(desk, "links", Link), folder, address
        self._own = {link.student: token for token, link in self._shelf.items() if not link.expires}
        self._launched = {link.student: token for token, link in self._shelf.items() if link.expires}
        now = times.now()
        self._shelf.change({token: None for token, link in self._shelf.items() if link.expires and link.expires < now})

    def holder(self, token: str) -> str | None:
        link = self._shelf.get(token)
        return link.student if link and (not link.expires or link.expires > times.now()) else None

    def url(self, student: str) -> str:
        return self._address.url(f"/s/{self._own[student]}") if student in self._own else ""

    def for_launch(self, student: str) -> str:
        """A link that lapses, so that leaving the course ends a student's access. Each launch prolongs it."""
        token = self._launched.get(student, "")
        token = token if self.holder(token) else new_token()
        self._shelf[token] = Link(student, times.now() + _LAUNCH_LASTS)
        self._launched[student] = token
        return self._address.url(f"/s/{token}")

    def end_launches(self, students: set[str]) -> None:
        self._shelf.change(
            {token: None for token, own in self._shelf.items() if own.expires and own.student in students}
        )

    def revoke(self, student: str) -> None:
        """End every link that the student has, and make a new one."""
        token, old = new_token(), [token for token, link in self._shelf.items() if link.student == student]
        self._shelf.change({**dict.fromkeys(old), token: Link(student)})
        self._own[student] = token

    def publish(self, students: list[Student]) -> list[str]:
        """Give a link to each student who has none, and write links.csv. Returns notes on an edited copy."""
        fresh = {own.id: new_token() for own in students if own.id not in self._own}
        self._shelf.change({token: Link(student) for student, token in fresh.items()})
        self._own |= fresh
        with staged(self._folder) as stage:
            keeper = Keeper(stage, self._folder, record=f".{LINKS}.written")
            keeper.write(LINKS, self.table(students))
            stage.path(LINKS).chmod(0o600)
            return keeper.finish()

    def table(self, students: list[Student]) -> bytes:
        rows = ([*map(as_text, (own.id, own.name, own.email)), self.url(own.id)] for own in students)
        return csv_bytes([["student", "name", "email", "link"], *rows])
