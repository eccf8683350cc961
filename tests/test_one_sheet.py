"""One student at a time, from any thread; workers; and what the engine holds on to or lets through."""

import gc
import shutil
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import pytest
from support import FIVE, ROOT, UPDATE, UPDATE_KEY, issue, read_rows, snapshot, write, write_rows

import quizgen
from quizgen import workers
from quizgen.engine.scope import StepFailure
from quizgen.steps import LIBRARY


def test_one_students_pages_and_marks_are_those_of_the_class_commands():
    folder, answers = issue(UPDATE, students=2, formats=["html", "md"]), {"1a": [2, -3, 2], "1B": "8.5"}
    before, issued = snapshot(folder), quizgen.open_set(folder)
    for kind, page in (("worksheets", issued.worksheet), ("keys", issued.key)):
        for form in ("html", "md"):
            assert page("s002", form) == next((folder / kind).glob(f"s002-*.{form}")).read_text(encoding="utf-8")
    marks, feedback = issued.mark("S002", answers).marks, issued.feedback("s002", answers, solutions=True)
    assert [mark.verdict for mark in marks.values()] == ["right", "wrong", "blank", "blank"]
    assert "2.83" not in issued.feedback("s002", answers)
    assert snapshot(folder) == before
    quizgen.grade(folder, write_rows("in.csv", [["student", "1a", "1b"], ["s002", "2; -3; 2", "8.5"]]))
    assert feedback == next((folder / "grades/feedback").glob("s002-*")).read_text(encoding="utf-8")


@pytest.mark.parametrize(("student", "part", "words"), [("s009", "1a", "no student"), ("s001", "7z", "no part '7z'")])
def test_an_unknown_student_or_part_is_an_error(student, part, words):
    with pytest.raises(quizgen.InputError, match=words):
        quizgen.open_set(issue(UPDATE)).mark(student, {part: "1"})


def test_threads_on_a_cold_set_give_the_same_marks():
    folder, answers = issue(UPDATE), dict(zip(["1a", "1b", "1c", "1d"], ["-2, 3, -2", "8.5", "-1, 2, 0", "2.5"]))
    expected, interval = quizgen.open_set(folder).mark("s001", answers).marks, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            for issued in map(quizgen.open_set, [folder] * 25):
                assert [own.marks for own in pool.map(issued.mark, ["s001"] * 4, [answers] * 4)] == [expected] * 4
    finally:
        sys.setswitchinterval(interval)


def test_a_problem_is_frozen_and_goes_when_its_set_does():
    issued = quizgen.open_set(issue(UPDATE))
    issued.feedback("s001", {"1a": UPDATE_KEY[0], "1b": "7.77", "1d": "3.21"}, solutions=True)
    (problem,) = issued.issued.problems
    with pytest.raises(FrozenInstanceError):
        problem.places = 3
    watched = [weakref.ref(own) for own in (problem, *problem.parts)]
    del issued, problem
    gc.collect()
    assert [own() for own in watched] == [None] * 5


def test_a_bug_in_a_mistake_is_not_taken_for_a_wrong_answer(monkeypatch):
    folder, step = issue(UPDATE), LIBRARY["squared_loss"]
    monkeypatch.setattr(step, "mistakes", [step.mistakes[0]._replace(value=lambda c, r: c.no_such_setting)])
    with pytest.raises(StepFailure):
        quizgen.open_set(folder).mark("s001", {"1b": "8.5"})


SCRIPT = f"""
    import os, threading
    import quizgen
    from quizgen import workers

    print("started")
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    workers._WORTHWHILE["spawn"], workers.cores = 0, lambda: 2
    assert os.getpid() not in workers.each(lambda _: os.getpid(), range(4), 1)
    made = quizgen.generate({str(FIVE)!r}, "spawned", students=6, seed=1)
    quizgen.grade(made.folder, made.folder / "answers.csv")
    quizgen.export({str(FIVE)!r}, "moodle", "spawned/bank.xml", variants=2, seed=1)
"""


def test_a_script_with_no_guard_and_a_thread_gets_the_same_files_from_spawned_workers(monkeypatch):
    monkeypatch.delenv(workers.START, raising=False)
    ran = subprocess.run([sys.executable, write("script.py", SCRIPT)], capture_output=True, text=True, timeout=120)
    assert (ran.stdout, ran.stderr) == ("started\n", "")
    monkeypatch.setenv(workers.START, "none")
    made = quizgen.generate(FIVE, "alone", students=6, seed=1)
    quizgen.grade(made.folder, made.folder / "answers.csv")
    quizgen.export(FIVE, "moodle", "alone/bank.xml", variants=2, seed=1)
    spawned, alone = (
        {
            name: own
            for name, own in snapshot(folder).items()
            if name.endswith((".html", ".xml", "marks.csv", "manifest.json"))
        }
        for folder in ("spawned", "alone")
    )
    assert spawned == alone


WORD_PART = """
    from dataclasses import dataclass

    from quizgen.engine.part import Controls, Part, WorkedKey


    @dataclass(frozen=True, eq=False, kw_only=True)
    class WordPart(Part):
        kind = "word"
        types = ("word",)

        def stored_key(self, variant):
            return variant.values[self.answer]

        def read(self, text, variant):
            return [(text.lower(),)]

        def read_as(self, reading):
            return reading[0]

        def is_key(self, reading, key):
            return reading == (key,)

        def fits(self, reading, scenario):
            return [reading[0] == scenario.values.get(self.answer)]

        def controls(self, variant):
            return Controls(fields=("one word",))

        def worked_key(self, variant):
            return WorkedKey(self.stored_key(variant))

        def sample(self, variant, scope):
            return scope[self.answer]
"""
WORD_PROBLEM = """
    title: T
    draw: {a: 5}
    steps: {b: a + 1, size: "'big' if b > 10 else 'small'"}
    parts: [{answer: b, ask: 'b?'}, {answer: size, type: word, ask: 'Big or small?'}]
"""


def test_a_part_type_is_one_module_and_its_layout(tmp_path):
    for folder in ("quizgen", "templates", "banks"):
        shutil.copytree(ROOT / folder, folder)
    write("quizgen/parts/word.py", WORD_PART)
    write("templates/parts/word.html", '<input type="text" class="word" name="{{ part.label }}">')
    write("t.yaml", WORD_PROBLEM)
    write_rows("in.csv", [["student", "1a", "1b"], ["s001", "6", "Small"], ["s002", "16", "big"], ["s003", "6", "big"]])

    def run(command):  # the current folder comes first on the path
        return subprocess.run([sys.executable, "-m", "quizgen", *command.split()], capture_output=True, text=True)

    for command in (
        "generate t.yaml --students 3 --format html --format md --format pdf --out set",
        "grade set in.csv",
    ):
        assert run(command).stderr == ""
    assert 'class="word" name="1b"' in next(tmp_path.glob("set/worksheets/*.html")).read_text(encoding="utf-8")
    assert [row["verdict"] for row in read_rows("set/grades/marks.csv")][1::2] == ["right", "carried", "wrong"]
    assert run("check t.yaml").returncode == 0
    assert "Moodle has no question like part b" in run("export t.yaml --to moodle").stderr
