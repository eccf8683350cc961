"""What release 0.2.0 stores, in fixtures/release-0.2.0. Never regenerate it: every later release must open it.

`online` is out of 10: a formula, a set, a matrix and a tied split at 1 each, a written answer at 2 + 1, and three sums.
Its links are counted rather than random, and the LTI tool's private key has been taken out.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest
from serving import Staff, Student, link_of, running, scores
from support import ROOT, by_student, manifest, read_rows

import quizgen
from quizgen.server.links import Link
from quizgen.server.lti.courses import Account, Course
from quizgen.server.staff import Member, SignIn
from quizgen.store.decisions import Decision
from quizgen.store.ledger import Entry, Event
from quizgen.store.manifest import dump, load
from quizgen.store.record import Record
from quizgen.store.scans import ScannedPage
from quizgen.store.sittings import Sitting

ONLINE = {
    "s1": (9, "graded"),  # from a form; the marking file gave the written answer 2
    "s2": (Fraction("5.9"), "graded"),  # 6 points, two hours late at 0.9, and an adjustment of 0.5
    "s3": (Fraction("9.5"), "graded"),  # within an extension; 0.5 for 2c by an override; ticks not yet read
    "s4": (8, "graded"),  # a total
    "s5": (None, "excused"),
    "s6": (8, "graded"),  # the better of two served attempts, on redrawn numbers, with 1 from the queue
    "s7": (4, "graded"),  # the sums, one by a ruling, and 1b by an override; the console gave an extension
    "s8": (Fraction("1.5"), "graded"),  # the sums, only saved, 19 hours late at 0.5
}
ROWS = {"entries": Entry, "events": Event, "decisions": Decision, "pages": ScannedPage}
SHELVES = {"links": Link, "staff": Member, "sign-ins": SignIn, "courses": Course, "accounts": Account}
SHELVES |= {"sittings": Sitting, "owner": str, "settings": str, "placements": str, "nonces": datetime}


@pytest.fixture(autouse=True)
def stored(in_an_empty_folder, clock):
    shutil.copytree(ROOT / "tests/fixtures/release-0.2.0", ".", dirs_exist_ok=True)


def selected(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def test_no_stored_field_is_dropped():
    found = [(Record, path.read_bytes()) for path in Path().glob("*/grades/grading.json")]
    for path in Path().glob("*/grades/ledger.sqlite"):
        found += [(ROWS[table], *row) for table in ROWS for row in selected(path, f"SELECT content FROM {table}")]
    for path in ("platforms-state.sqlite", *Path().glob("*/grades/serving.sqlite")):
        found += [(SHELVES[shelf], content) for shelf, content in selected(path, "SELECT shelf, content FROM rows")]
    assert {model for model, _ in found} == {Record, *ROWS.values(), *SHELVES.values()}
    for model, content in found:
        assert json.loads(msgspec.json.encode(msgspec.json.decode(content, type=model))) == json.loads(content)
    for folder in map(Path, ("online", "paper")):
        assert json.loads(dump(load(folder))) == manifest(folder)


def test_the_online_set_gives_its_marks():
    assert scores("online") == ONLINE
    marks = {(row["student"], row["part"]): row for row in read_rows("online/grades/marks.csv")}
    assert (marks["s2", "2a"]["mistake"], marks["s2", "2b"]["verdict"]) == ("tripled", "carried")
    assert marks["s6", "2a"]["expected"] == str(2 * 6881)
    assert (by_student("online/grades/gradebook.csv")["s6"]["attempt"], marks["s1", "1e"]["points"]) == ("2", "2")


def test_the_last_gradings_options_and_scores_are_remembered():
    assert [line.partition(":")[0] for line in quizgen.grade("online").changes] == ["s3", "s8"]
    page = next(Path("online/grades/feedback").glob("s2-*.md")).read_text(encoding="utf-8")
    assert str(3 * 4273) in page and str(2 * 4273) not in page  # solutions are withheld


def test_no_letter_goes_twice():
    mailed = quizgen.send("online", "links")
    assert (mailed.earlier, mailed.letters, mailed.held) == (list(ONLINE), [], {})


def test_links_sign_ins_queries_and_the_linked_course_outlast_an_upgrade():
    tokens = [row["link"].rpartition("/")[2] for row in read_rows("online/links.csv")]
    with running("online", lti="platforms.yaml") as server:
        assert [link.rpartition("/")[2] for link in server.links[Path("online")].values()] == tokens
        assert server.console.endswith(f"{9:040d}")
        seen = Student(link_of("online", "s7")).open().text
        assert "I ticked these on paper." in seen and "Seen, and allowed." in seen
        staff = Staff(server.console)
        assert "ta1" in staff.page("/staff").text and "Name the cause." in staff.page("/changes").text
        assert "ML" in staff.page("/platform").text and "1 sent" in staff.page("/platform").text


def test_the_paper_exam_gives_its_marks_and_its_printed_sheets_still_scan():
    quizgen.scan("paper", "1004.png")
    assert scores("paper") == {
        "1001": (2, "review"),  # 1a is confirmed as tripled; 1b follows from it, and waits to be confirmed
        "1002": (3, "review"),  # a wrong tick waits
        "1003": (4, "graded"),  # typed in, for another version than the student's own
        "1004": (4, "graded"),
    }
    assert quizgen.grade("paper").results[0].marks["1a"].mistakes == ("tripled",)
    assert next(Path("paper/grades/feedback").glob("1001-*")).read_text(encoding="utf-8").count("data:image/jpeg") == 6
