"""The letters of a set: each student's own worksheet, link or feedback."""

import re
from collections import Counter
from pathlib import Path

from quizgen.errors import InputError, excerpt
from quizgen.files.text import read_bytes
from quizgen.intake.extensions import read_extensions
from quizgen.intake.matching import Directory
from quizgen.intake.own_tables import read_own_table
from quizgen.mail.letters import Letter, content_digest, is_address
from quizgen.renderer.layouts import Layouts
from quizgen.store.desk import DESK
from quizgen.store.gradings import GRADES, read_gradings
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Student
from quizgen.store.rules import due_for, read_rules

from .class_marks import current_standings, page_name
from .class_work import ClassWork, graded_work
from .common import AnyPath

SUBJECTS = {
    "worksheets": "{title}: your worksheet",
    "links": "{title}: your link",
    "feedback": "{title}: your feedback",
}
LINKS = "links.csv"
_URL = re.compile(r"https?://[^\s<>]+")
_Parcel = tuple[tuple[Path, ...], str]  # files, and a link


def letters_of(folder: Path, issued: IssuedSet, kind: str, url: str | None, grades: AnyPath | None) -> list[Letter]:
    manifest, directory, rules = issued.manifest, Directory(issued.manifest.students), read_rules(folder)
    extensions, layouts = read_extensions(folder, directory, rules), Layouts(manifest.layouts)
    if (folder / GRADES / DESK).exists():  # the console may have given others
        extensions = ClassWork(folder, issued, folder / GRADES).extensions
    if kind == "feedback":
        parcels = _feedback(folder, issued, grades)
    elif not manifest.page_formats and (kind != "links" or url):
        raise InputError("is an exam on paper, and has no worksheets to mail", "Print what is in exam/.", folder)
    elif kind == "links":
        parcels = _hosted(issued, url) if url else _served(folder, directory)
    else:
        parcels = {
            own.id: (tuple(folder / "worksheets" / f"{own.stem()}.{form}" for form in manifest.page_formats), "")
            for own in manifest.students
        }
    sharing = Counter(student.email.lower() for student in manifest.students)

    def letter(student: Student) -> Letter:
        files, link = parcels.get(student.id, ((), ""))
        due = due_for(rules, extensions.get(student.id))
        body = layouts.render(
            f"mail/{kind}.txt",
            student=student.name or student.id,
            title=manifest.title,
            link=link,
            has_html="html" in manifest.formats,
            due=due and due.astimezone(rules.zone or due.tzinfo).strftime("%H:%M %Z on %Y-%m-%d"),
        )
        hindrance = _hindrance(student, files, link, sharing[student.email.lower()])
        content = "" if hindrance else content_digest(link, [read_bytes(path) for path in files])
        subject = SUBJECTS[kind].format(title=manifest.title)
        return Letter(student.id, student.email, subject, body, files, link, content, hindrance)

    # A student who handed in nothing has no feedback, and that is no fault.
    return [letter(student) for student in manifest.students if kind != "feedback" or student.id in parcels]


def _hindrance(student: Student, files: tuple[Path, ...], link: str, sharers: int) -> str:
    if not student.email:
        return "the roster gives no email address"
    if not is_address(student.email):
        return f"'{excerpt(student.email)}' is not one plain email address"
    if sharers > 1:
        return f"{student.email} is also another student's address"
    if not files and not link:
        return f"{LINKS} has no link for them"
    return next((f"{path} is missing" for path in files if not path.is_file()), "")


def _feedback(folder: Path, issued: IssuedSet, grades: AnyPath | None) -> dict[str, _Parcel]:
    work = graded_work(folder, issued, grades)
    record = work.record
    if not record or record.inputs != work.inputs() or (record.solutions and read_gradings(folder).withheld):
        cause = "is out of date: the work, the rules, the overrides or the set have changed since it was written"
        raise InputError(cause, "Run `quizgen grade` first.", work.target)
    if not record.pages:
        raise InputError("was graded with --no-feedback", "Run `quizgen grade` without it first.", work.target)
    results = [standing.result for standing in current_standings(work) if standing.has_feedback]
    return {own.student.id: ((work.target / page_name(own.student, own.sheet.issue, record),), "") for own in results}


def _hosted(issued: IssuedSet, url: str) -> dict[str, _Parcel]:
    if not _URL.fullmatch(url):
        raise InputError(f"--url cannot be '{excerpt(url)}'", "Give the web address of the worksheets folder.")
    manifest = issued.manifest
    return {own.id: ((), f"{url.rstrip('/')}/{own.stem()}.{manifest.formats[0]}") for own in manifest.students}


def _served(folder: Path, directory: Directory) -> dict[str, _Parcel]:
    if not (folder / LINKS).exists():
        mend = "Run `quizgen serve` first, which writes it, or say where you host worksheets/ with --url."
        raise InputError(f"has no {LINKS}", mend, folder)
    links: dict[str, _Parcel] = {}
    taken: set[str] = set()
    for place, who, cells in read_own_table(folder / LINKS, {"link": "link|url"}):
        student, link = directory.require(who, place), cells["link"]
        if link and (not _URL.fullmatch(link) or link in taken or student.id in links):
            raise place.error("this is no web address, or the link or the student is repeated", "Correct the row.")
        if link:
            links[student.id] = (), link
            taken.add(link)
    return links
