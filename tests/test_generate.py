"""Dealing variants and writing a set."""

import re
from collections import Counter
from pathlib import Path

import pytest
from support import BANKS, FIVE, UPDATE, by_student, cli, exact, issue, items, manifest, read_rows, snapshot, write

import quizgen
from quizgen import InputError, workers
from quizgen.generator import classes

SMALL = (
    "title: Small\ndraw: {a: 'integers(1, 7)'}\nsteps: {b: 2 * a}\nstatement: '{{ a }}'\nparts: "
    "[{answer: b, ask: Double it.}]"
)


def test_the_same_seed_gives_the_same_bytes_in_another_process_and_on_one_core(monkeypatch):
    options = ["--students", 45, "--seed", "é 1", "--format", "html", "--format", "md"]
    assert cli("generate", FIVE, "concepts", "--out", "a", *options).returncode == 0
    monkeypatch.setenv(workers.START, "none")
    quizgen.generate([FIVE, "concepts"], "b", students=45, seed="é 1", formats=["md", "html"])
    assert snapshot("a") == snapshot("b")


def test_without_a_seed_a_secret_one_is_stored_and_reproduces_the_set():
    first, second = (quizgen.generate(FIVE, name, students=3).folder for name in "ab")
    assert items(first, 3) != items(second, 3)
    assert len(seed := manifest(first)["seed"]) >= 32
    assert snapshot(quizgen.generate(FIVE, "c", students=3, seed=seed).folder) == snapshot(first)


def test_appending_a_problem_leaves_the_others_alone():
    before = quizgen.generate(FIVE, "a", students=20, seed="s").folder
    after = quizgen.generate([FIVE, "stumps/start"], "b", students=20, seed="s").folder
    assert all(items(before, at) == items(after, at) for at in range(5))


@pytest.mark.parametrize(("students", "uses"), [(7, {1}), (17, {2, 3})])
def test_numbers_repeat_only_when_they_run_out_and_then_evenly(students, uses):
    result = cli("generate", write("small.yaml", SMALL), "--students", students, "--out", "set")
    counts = Counter(item["draws"]["a"] for item in items("set"))
    assert (len(counts), set(counts.values())) == (7, uses)
    assert ("small has only 7 variants" in result.stdout) == (students > 7)


def test_three_hundred_students_share_no_numbers_in_a_problem_with_516():
    folder = quizgen.generate(FIVE / "5-sum-or-mean.yaml", "set", students=300, seed="s").folder
    assert len({tuple(item["draws"].values()) for item in items(folder)}) == 300
    assert 110 < sum("convention" in item for item in items(folder)) < 190


def test_a_draw_that_hides_a_mistake_is_drawn_again():
    template = UPDATE.replace("nu: 0.5", "nu: 'choice(1, 1, 1, 0.5)', k: 'integers(1, 999)'").replace(
        "statement: ", "statement: '{{ k }}' #"
    )
    assert {item["draws"]["nu"] for item in items(issue(template, students=40))} == {"1/2"}


def test_tied_splits_are_avoided():
    template = """
        title: T
        draw: {x: [1, 2, 3], r: 'integers(0, 3, size=3)'}
        steps: {t: 'best_split(x, r)'}
        statement: '{{ r }}'
        parts: [{answer: t, ask: t}]
    """
    for item in items(issue(template, students=30)):
        a, b, c = exact(item["draws"]["r"])
        assert abs(b - c) != abs(a - b)


def test_worksheets_reveal_no_key_and_no_seed():
    template = """
        title: T
        draw: {a: 'integers(700, 799)'}
        steps: {secret: a * 1237}
        statement: '{{ a }}'
        parts: [{answer: secret, ask: Multiply.}, {ask: Which, options: [{text: p, correct: yes, why: WHY}, q]}]
        solution: COMMENTARY
    """
    folder = issue(template, students=5, seed="hunter2", formats=["html", "md"])
    public = b"".join(name.encode() + page for name, page in snapshot(folder / "worksheets").items()).decode()
    assert not any(
        word in public for word in ["hunter2", "WHY", "COMMENTARY", *(item["answers"][0] for item in items(folder))]
    )
    assert all(
        re.fullmatch(r"worksheets/s00\d-[0-9a-f]{20}\.html", row["worksheet"])
        for row in read_rows(folder / "students.csv")
    )


def test_an_issued_set_is_never_replaced():
    before = snapshot(folder := issue(SMALL))
    with pytest.raises(InputError, match="never replaces"):
        quizgen.generate("residuals", folder)
    assert snapshot(folder) == before


def test_a_folder_with_other_files_keeps_them():
    write("course/roster.csv", "student\nann\n")
    quizgen.generate(FIVE, "course", roster="course/roster.csv")
    assert {"roster.csv", "manifest.json", "worksheets"} <= {path.name for path in Path("course").iterdir()}
    assert not list(Path("course").glob(".*"))


def test_an_assignment_sets_points_convention_and_places_and_picks():
    write("hw/own.yaml", UPDATE)
    assignment = write(
        "hw/hw.yaml",
        """
        title: Homework
        convention: {reduce: sum}
        problems:
          - {problem: own.yaml, points: 4, places: 1}
          - {pick: 1, from: [residuals/one-row, residuals/overshoot], points: 6}
        """,
    )
    folder = quizgen.generate(assignment, "set", students=20, seed="s").folder
    assert items(folder)[0]["answers"][1] == "17/2"
    assert {item["problem"] for item in items(folder, 1)} == {1, 2}
    assert "to 1 decimal place." in next((folder / "worksheets").iterdir()).read_text(encoding="utf-8")
    quizgen.grade(folder, folder / "answers.csv")
    assert {
        (row["score"], row["out_of"], row["status"]) for row in by_student(folder / "grades/gradebook.csv").values()
    } == {("10", "10", "graded")}


def test_filters_choose_by_objective_and_difficulty():
    quizgen.generate(BANKS, "set", objectives=["early-stopping"], difficulties=["medium"])
    assert [entry["id"] for entry in manifest("set")["problems"]] == ["02-early-stopping", "02-learning-rate"]


def test_odd_ids_stay_inside_the_folder_and_apart():
    ids = ["../../up", "a/b", "a\\b", "a:b", "CON", "李", "王", "=cmd()", "x" * 200]
    roster = write("roster.csv", "student,name\n" + "".join(f"{name},<b>{{{{7*7}}}}</b>\n" for name in ids))
    result = quizgen.generate(FIVE, "deep/set", roster=roster)
    assert {path.parent for path in result.worksheets.values()} == {Path("deep/set/worksheets")}
    assert len({path.name.lower() for path in Path("deep/set/worksheets").iterdir()}) == len(ids)
    assert "&lt;b&gt;{{7*7}}" in result.worksheets["CON"].read_text(encoding="utf-8")
    assert quizgen.grade("deep/set", "deep/set/answers.csv").report.marked == len(ids)


def test_numbers_that_appear_only_in_options_still_differ():
    template = """
        title: T
        draw: {a: 'integers(1, 50)'}
        parts: [{ask: Which is even, options: [{text: '{{ 2 * a }}', correct: yes}, '{{ 2 * a + 1 }}']}]
    """
    assert len({item["draws"]["a"] for item in items(issue(template, students=10))}) == 10


@pytest.mark.parametrize("highest", [60, 400, 100_000])  # variants run out; are often drawn twice; are plenty
def test_a_slow_problem_that_is_shared_between_cores_is_dealt_as_on_one(monkeypatch, highest):
    asked = "statement: '{{ a }}'\nparts: [{answer: b, ask: b}]"
    template = write("t.yaml", f"title: T\ndraw: {{a: 'integers(1, {highest})'}}\nsteps: {{b: 2 * a}}\n" + asked)
    monkeypatch.setenv(workers.START, "none")
    alone = items(quizgen.generate(template, "alone", students=90, seed="s", formats="md").folder)
    shared, join = [], classes.ClassDeal._joined
    monkeypatch.setattr(classes, "workers_for", lambda effort: 3)
    monkeypatch.setattr(classes, "_PATIENCE", -1)
    monkeypatch.setattr(classes.ClassDeal, "_joined", lambda *given: shared.append(given) or join(*given))
    assert items(quizgen.generate(template, "shared", students=90, seed="s", formats="md").folder) == alone
    assert shared
