"""Seeded runs of gradings, merges, reissues, corrections, moves and kills, checked against a model of their own."""

import json
import os
import random
import shutil
import sqlite3
import warnings
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from support import THREE, book, handed_in, issue, manifest, snapshot, three, write, write_rows

import quizgen

STUDENTS = 3


class Sent(NamedTuple):
    time: str
    student: int
    issue: int
    pattern: str
    answers: list[str]
    path: Path


def is_killed(command, step):
    """Run a command in a child that dies without warning at one of its moves or commits. False if it got to the end."""
    with warnings.catch_warnings(action="ignore"):  # of forking beside other tests' threads
        child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return status == 9
    steps, status, connect = count(1), 1, sqlite3.connect

    def dying(real):
        return lambda *given, **named: os._exit(9) if next(steps) == step else real(*given, **named)

    def watched(*given, **named):
        database = connect(*given, **named)
        database.set_trace_callback(lambda sql: sql == "COMMIT" and dying(bool)())
        return database

    try:
        os.replace, os.rename, os.unlink, sqlite3.connect = *map(dying, (os.replace, os.rename, os.unlink)), watched
        command()
        status = 0
    finally:
        os._exit(status)


class Course:
    def __init__(self, seed):
        self.choose, self.merge, self.names = random.Random(seed), bool(seed % 2), count()
        self.folder, self.factor = issue(THREE, students=STUDENTS, seed=seed), 2
        self.minutes = self.choose.sample(range(600), 600)
        self.sent = []

    def sheets(self, student):
        return len(manifest(self.folder)["students"][student]["sheets"])

    def new_file(self):
        student, name = self.choose.randrange(STUDENTS), f"file{next(self.names)}"
        sheet, time = (
            self.choose.randint(1, self.sheets(student)),
            "2027-02-08T1{}:{:02}:00Z".format(*divmod(self.minutes.pop(), 60)),
        )
        pattern = "".join(self.choose.choices("rrw-", k=3))
        answers = three(self.folder, student, pattern, sheet)
        # A row names no sheet, so it needs a right answer to show which it is for.
        if "r" in pattern[1:] and self.choose.random() < 0.5:
            rows = [["student", "1a", "1b", "1c", "Timestamp"], [f"s00{student + 1}", *answers, time]]
            path = write_rows(f"{name}.csv", rows)
        else:
            path = write(f"{name}.json", handed_in(self.folder, student, pattern, time, sheet))
        return Sent(time, student, sheet, pattern, answers, path)

    def run(self, command, is_done=lambda: False):
        """Perhaps kill the command. Nothing from before may be lost then, and running it again must finish the job."""
        if self.choose.random() < 0.4 and is_killed(command, self.choose.randint(1, 16)):
            self.folder = Path(shutil.copytree(self.folder, f"copy{next(self.names)}"))
            self.check_ledger()
            quizgen.add_students(self.folder, "s001")  # any command clears up
        if not is_done():
            command()

    def grade(self):
        new = [self.new_file() for _ in range(self.choose.randint(1, 3))]
        self.run(lambda: quizgen.grade(self.folder, [own.path for own in new], merge=self.merge))
        self.sent += new

    def pass_again(self):
        old = self.choose.choice(self.sent).path
        path = self.choose.choice([old, shutil.copy(old, f"again{next(self.names)}{old.suffix}")])
        quizgen.grade(self.folder)
        before = snapshot(self.folder / "grades")
        assert quizgen.grade(self.folder, path, merge=self.merge and self.choose.random() < 0.5).changes == []
        assert {name for name, own in snapshot(self.folder / "grades").items() if own != before[name]} <= {
            "ledger.sqlite"
        }

    def reissue(self):
        before = self.sheets(student := self.choose.randrange(STUDENTS))
        self.run(lambda: quizgen.reissue(self.folder, f"s00{student + 1}"), lambda: self.sheets(student) > before)

    def correct(self):
        self.factor = 5 - self.factor
        template = write("fixed.yaml", THREE.replace("2 * a", f"{self.factor} * a"))
        self.run(lambda: quizgen.correct(self.folder, template, problem=1, apply=True))

    def move(self):
        self.folder = Path(shutil.move(self.folder, f"moved{next(self.names)}"))

    def expected(self, student):
        """The latest answers to the newest sheet that has any. After a correction, 1a's old key is wrong."""
        if not (own := [sent for sent in sorted(self.sent) if sent.student == student]):
            return ""
        answers, newest = "---", max(sent.issue for sent in own)
        for sent in (sent for sent in own if sent.issue == newest):
            answers = "".join(old if self.merge and new == "-" else new for old, new in zip(answers, sent.pattern))
        return str(answers[self.factor != 2 :].count("r"))

    def check_ledger(self):
        if self.sent:
            with closing(sqlite3.connect(self.folder / "grades/ledger.sqlite")) as database:
                rows = [json.loads(content) for (content,) in database.execute("SELECT content FROM entries")]
            kept = {row["time"]: (row["student"], list(row["answers"].values())) for row in rows}
            assert all(kept[sent.time] == (f"s00{sent.student + 1}", sent.answers) for sent in self.sent)

    def check(self):
        self.check_ledger()
        assert [score for score, _ in book(self.folder).values()] == [self.expected(own) for own in range(STUDENTS)]
        assert not list(self.folder.rglob("*-journal")) and not list(self.folder.rglob("*edited*"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked child")
@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_TERMS", 3))))
def test_nothing_is_lost_nothing_counts_twice_and_order_does_not_matter(seed):
    course = Course(seed)
    steps = [course.grade] * 4 + [course.pass_again] * 2 + [course.reissue, course.correct, course.move]
    for step in [course.grade, *course.choose.sample(steps * 3, 27)]:
        step()
        course.check()
    quizgen.grade(course.folder)
    paths = course.choose.sample([sent.path for sent in course.sent], len(course.sent))
    while paths:
        size = course.choose.randint(1, 8)
        quizgen.grade(course.folder, paths[:size], "shuffled", merge=course.merge)
        del paths[:size]
    for name in ("gradebook.csv", "marks.csv"):
        assert Path("shuffled", name).read_bytes() == (course.folder / "grades" / name).read_bytes()
