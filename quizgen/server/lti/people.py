"""Which student a platform's user is. Those who have no sheet are given one."""

import asyncio
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from quizgen import limits
from quizgen.errors import InputError
from quizgen.intake.roster import folded
from quizgen.server import jobs
from quizgen.server.address import origin_of
from quizgen.store.ledger import key_of
from quizgen.store.manifest import Student

from . import MEMBERS_SCOPE, MEMBERSHIP
from .courses import Account, Course, Person, Roll
from .launches import LEARNER, Claims, role_among, text_in
from .services import PlatformFault, decoded, service
from .tool import Tool

_MEDIA = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


def _one_line(text: str | None) -> str:
    return " ".join("".join(own if own.isprintable() else " " for own in text or "").split())[: limits.ID_LENGTH]


class _Member(msgspec.Struct):
    user_id: str | int
    roles: list[str]
    status: str = "Active"
    lis_person_sourcedid: str | int | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    @property
    def is_student(self) -> bool:
        roles = [own if ":" in own else f"{MEMBERSHIP}#{own}" for own in self.roles]  # Moodle gives bare names here
        is_real = not any(own.endswith("#TestUser") for own in roles)
        return self.status == "Active" and role_among(roles) == LEARNER and is_real


class _Members(msgspec.Struct):
    members: list[_Member]


def person_of(told: Claims | _Member) -> Person:
    if isinstance(told, Claims):
        user, number = told.sub, text_in(told.lis, "person_sourcedid")
    else:
        user, number = str(told.user_id), str(told.lis_person_sourcedid or "")
    name = told.name or f"{told.given_name or ''} {told.family_name or ''}"
    # Canvas leaves a variable as it is where it has no value for it.
    return Person(user, _one_line("" if number.startswith("$") else number), _one_line(name), _one_line(told.email))


def _on_roster(roll: Roll, person: Person) -> Student | None:
    """A student whom one account has claimed is never given to another."""
    directory = roll.served.work.directory
    by_number = directory.find(person.number) if person.number else None
    by_email = directory.find(person.email) if "@" in person.email else None
    # The directory also knows near misses and the platform's own numbers, which count for less than an email.
    student = by_number if by_number and folded(by_number.id) == folded(person.number) else by_email or by_number
    return student if student and student.id not in roll.accounts and student.id not in roll.reserved else None


def _newcomer(roll: Roll, course: Course, person: Person, taken: set[str]) -> Student:
    """With an id that is the same in every set, and that cannot be taken for anybody else's."""

    def is_free(word: str) -> bool:
        return bool(word) and word != "*" and not roll.served.work.directory.find(word) and folded(word) not in taken

    email = person.email if "@" in person.email and is_free(person.email) else ""
    who = person.number if is_free(person.number) else email or f"lti-{key_of(course.issuer, person.user)[:12]}"
    taken.update(map(folded, (who, email)))
    return Student(who, person.name, email)


async def enrol(roll: Roll, course: Course, people: Sequence[Person]) -> None:
    """Tie each to a student. When a whole class arrives at once, those who wait are dealt their sheets together."""
    accounts = {(course.issuer, own.user): (course, own) for own in people}
    roll.joining |= {key: own for key, own in accounts.items() if key not in roll.students}
    _tie(roll, {})
    for _ in range(2):  # the first batch may have begun without them
        if accounts.keys() <= roll.students.keys():
            return
        if not roll.dealing or roll.dealing.done():
            roll.dealing = asyncio.create_task(_deal(roll))
        await asyncio.shield(roll.dealing)
    if not accounts.keys() <= roll.students.keys():
        raise InputError("a sheet could not be made", "Try again, and tell your instructor if it fails again.")


async def _deal(roll: Roll) -> None:
    async with roll.served.amending:
        roll.served.refresh()
        _tie(roll, {})
        taken: set[str] = set()
        if new := {key: _newcomer(roll, *joining, taken) for key, joining in roll.joining.items()}:
            roll.reserved = {own.id for own in new.values()}
            try:
                await jobs.run_job(jobs.ADD, roll.served.folder, list(new.values()))
                roll.served.refresh()
                _tie(roll, new)
            finally:
                roll.reserved = set()


def _tie(roll: Roll, new: dict[tuple[str, str], Student]) -> None:
    accounts: dict[str, Account] = {}
    for key, (course, person) in roll.joining.items():
        student = roll.served.students.get(new[key].id) if key in new else _on_roster(roll, person)
        if student and student.id not in accounts and student.id not in roll.accounts:
            accounts[student.id] = Account(course.id, *key)
    roll.accounts.change(accounts)
    for who, account in accounts.items():
        roll.students[account.issuer, account.user] = who
        del roll.joining[account.issuer, account.user]


async def student_of(roll: Roll, course: Course, claims: Claims) -> str:
    """Their score goes to the column of the activity that they last opened."""
    await enrol(roll, course, [person_of(claims)])
    who = roll.students[course.issuer, claims.sub]
    account, named = roll.accounts[who], claims.grades and claims.grades.lineitem
    if named or account.course != course.id:
        roll.accounts[who] = replace(account, course=course.id, column=named or "")
    return who


async def fetch_class(tool: Tool, roll: Roll, course: Course) -> int:
    """From Names and Roles. Nobody is ever taken off a set. Returns how many students the course has."""
    if not course.members:
        raise InputError("the platform does not offer this course's members", "Turn on Names and Roles for the tool.")
    url, people = course.members, list[Person]()
    for _ in range(limits.PLATFORM_PAGES):
        if origin_of(url) != origin_of(course.members):
            raise PlatformFault("the platform's next page of members is on another site")
        body, url = await service(tool, course.platform, MEMBERS_SCOPE, url, _MEDIA)
        people += [person_of(own) for own in decoded(body, _Members).members if own.is_student]
        if not url:
            await enrol(roll, course, people)
            roll.fault = ""
            return len({own.user for own in people})
    raise PlatformFault("the platform's list of members has no end")


def fetch_class_meanwhile(tool: Tool, roll: Roll, course: Course) -> None:
    async def fetch() -> None:
        try:
            await fetch_class(tool, roll, course)
        except InputError as error:
            roll.fault = str(error)

    if course.members and (not roll.fetching or roll.fetching.done()):
        roll.fetching = asyncio.create_task(fetch())
