"""What a set knows of the platform's side: the courses that may open it, and each student's account there."""

import asyncio
from datetime import datetime
from typing import NamedTuple

import msgspec

from quizgen.server.served_set import ServedSet
from quizgen.store.desk import Shelf
from quizgen.store.ledger import key_of

LINKED, ASKING, REFUSED = "linked", "asking", "shut out"


class Course(msgspec.Struct, frozen=True, omit_defaults=True):
    platform: str
    issuer: str
    deployment: str
    context: str
    title: str = ""
    state: str = ASKING
    link: str = ""  # the activity that last opened the set
    column: str = ""  # that activity's line item
    columns: str = ""  # where to look for it, if the launch did not say
    members: str = ""

    @property
    def id(self) -> str:
        return key_of(self.platform, self.deployment, self.context)


class Account(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """It is also the queue of scores: one is due wherever `sent` is not the student's score now."""

    course: str
    issuer: str
    user: str
    column: str = ""  # where it is not the course's
    sent: str = ""
    tries: int = 0  # that have failed since
    next_try: datetime | None = None
    error: str = ""


class Person(NamedTuple):
    """`user` means something only to the platform. `number` is the institution's id, if the platform shares it."""

    user: str
    number: str
    name: str
    email: str


class Roll:
    def __init__(self, served: ServedSet) -> None:
        self.served = served
        self.courses, self.accounts = Shelf(served.desk, "courses", Course), Shelf(served.desk, "accounts", Account)
        self.students = {(own.issuer, own.user): who for who, own in self.accounts.items()}
        self.joining: dict[tuple[str, str], tuple[Course, Person]] = {}  # those who wait for a sheet
        self.reserved: set[str] = set()  # the ids of those whose sheets are being made
        self.dealing: asyncio.Task[None] | None = None
        self.fetching: asyncio.Task[None] | None = None
        self.fault = ""  # from the last fetch of the class

    @property
    def linked(self) -> set[str]:
        return {key for key, course in self.courses.items() if course.state == LINKED}
