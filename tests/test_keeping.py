"""Commands that run at once, fail half-way, or meet files that somebody else has written."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import THREE, book, by_student, issue, manifest, snapshot, typed_table, write

import quizgen
from quizgen import InputError
from quizgen.commands import grade_files
from quizgen.files import staging

# Each command dawdles between reading the set and writing it, so that without a lock they would surely overlap.
SLOW = """
import time, quizgen
from quizgen.files import staging
real = staging._commit
staging._commit = lambda *given: time.sleep(0.5) or real(*given)
quizgen.{}
"""


@pytest.fixture
def folder():
    folder = issue(THREE, students=3)
    quizgen.grade(folder, typed_table("in.csv", folder, (0, "rrr")))
    return folder


def at_once(*calls):
    running = [subprocess.Popen([sys.executable, "-c", SLOW.format(call)]) for call in calls]
    assert [process.wait(60) for process in running] == [0] * len(calls)


def test_two_gradings_at_once_both_count(folder):
    typed_table("a.csv", folder, (1, "rrw"))
    typed_table("b.csv", folder, (2, "rww"))
    at_once(*(f"grade('{folder}', '{name}.csv', merge=True)" for name in "ab"))
    assert [score for score, _ in book(folder).values()] == ["3", "2", "1"]


def test_add_beside_reissue_leaves_no_worksheet_that_the_manifest_lacks(folder):
    at_once(f"add_students('{folder}', 'late')", f"reissue('{folder}', 's001')")
    tokens = {sheet["token"] for student in manifest(folder)["students"] for sheet in student["sheets"]}
    assert {path.stem[-20:] for path in folder.glob("worksheets/*")} == tokens
    assert len(tokens) == 5


def test_opening_a_set_or_writing_beside_it_does_not_undo_a_running_command(folder):
    def meanwhile():
        before = snapshot(folder)
        quizgen.open_set(folder)
        assert snapshot(folder) == before
        quizgen.practice("residuals/one-row", folder / "practice.html", variants=1)

    with staging.staged(folder, last_step=meanwhile) as stage:
        stage.write("new.txt", "live")
    assert (folder / "new.txt").read_text() == "live"


def corrected_template():
    return write("fixed.yaml", THREE.replace("2 * a", "3 * a"))


def test_a_correction_changes_nothing_if_the_grades_cannot_be_written(folder, monkeypatch):
    before, real = snapshot(folder), staging.tempfile.mkdtemp

    def read_only(prefix, dir):
        if dir.name == "grades":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(prefix=prefix, dir=dir)

    monkeypatch.setattr(staging.tempfile, "mkdtemp", read_only)
    with pytest.raises(InputError, match="Nothing was changed"):
        quizgen.correct(folder, corrected_template(), problem=1, apply=True)
    assert snapshot(folder) == before


def test_a_correction_that_fails_half_way_says_so_and_a_retry_regrades(folder, monkeypatch):
    real = os.replace

    def open_in_excel(source, target):
        if Path(target).name == "gradebook.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        real(source, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="keys are corrected") as caught:
        patch.setattr(os, "replace", open_in_excel)
        quizgen.correct(folder, corrected_template(), problem=1, apply=True)
    assert "Nothing was changed" not in str(caught.value)
    assert quizgen.correct(folder, "fixed.yaml", problem=1, apply=True).scores == ["s001: 3 -> 2 (1a 1 -> 0)"]
    assert book(folder)["s001"] == ("2", "graded")


def test_a_correction_regrades_grades_kept_elsewhere_even_after_a_move(folder):
    Path("course").mkdir()
    quizgen.grade(shutil.move(folder, "course/hw"), "in.csv", "course/marks")
    shutil.move("course", "renamed")
    quizgen.correct("renamed/hw", corrected_template(), problem=1, apply=True)
    assert book("renamed", "marks")["s001"] == book("renamed/hw")["s001"] == ("2", "graded")


@pytest.mark.parametrize("feedback", [True, False])
def test_a_regrade_keeps_remarks_and_other_files_in_feedback(folder, feedback):
    page = next(folder.glob("grades/feedback/*"))
    page.write_bytes(remarked := page.read_bytes() + b"See me.")
    write(folder / "grades/feedback/scan.txt", "mine")
    write(folder / "grades/marks.csv", "my edits")
    quizgen.grade(folder, typed_table("late.csv", folder, (1, "rrr")), feedback=feedback)
    assert page.read_bytes() == remarked
    assert next(folder.glob("grades/marks-edited-*.csv")).read_text() == "my edits"
    # Once the marks change, the page with the remark is out of date, and must not be handed out.
    result = quizgen.grade(folder, typed_table("in.csv", folder, (0, "rrw")), feedback=feedback)
    assert [path.read_bytes() for path in folder.glob("grades/edited/feedback/*")] == [remarked]
    assert "1 outdated page" in result.notes[0]
    assert page.exists() == feedback
    assert (folder / "grades/feedback/scan.txt").read_text() == "mine"


@pytest.mark.parametrize("has_record", [True, False])
def test_add_keeps_an_edited_list_of_students_and_only_an_edited_one(folder, has_record):
    if not has_record:  # as in a set from release 0.1.0
        (folder / "written.json").unlink()
    write(folder / "students.csv", "my seating plan")
    assert "students-edited-" in quizgen.add_students(folder, "late").notes[-1]
    assert [path.read_text() for path in folder.glob("*-edited-*")] == ["my seating plan"]
    assert "late" in by_student(folder / "students.csv")


def test_a_correction_that_changes_no_key_still_regrades(folder):
    template = write("fixed.yaml", THREE.replace("Double it.", "Double it., points: 4"))
    quizgen.correct(folder, template, problem=1, apply=True)
    assert book(folder)["s001"] == ("6", "graded")


def test_a_correction_keeps_an_annotated_key(folder):
    write(next(folder.glob("keys/s001*")), "my notes")
    quizgen.correct(folder, corrected_template(), problem=1, apply=True)
    assert [path.read_text() for path in folder.glob("edited/keys/*")] == ["my notes"]


def test_practice_replaces_only_its_own_unchanged_page(folder):
    pages = [quizgen.practice("residuals/one-row", "p.html", variants=2, seed=seed).path.read_bytes() for seed in "ab"]
    assert pages[0] != pages[1]
    write("p.html", "edited")
    for path in ("p.html", folder / "grades/ledger.sqlite", folder / "grades/report.html"):
        before = Path(path).read_bytes()
        with pytest.raises(InputError, match="already exists"):
            quizgen.practice("residuals/one-row", path)
        assert Path(path).read_bytes() == before


@pytest.mark.parametrize("public", ["worksheets", "worksheets/deep/er", "grades/feedback"])
def test_nothing_with_keys_is_written_where_students_look(folder, public):
    other, before = issue(THREE, seed="other"), snapshot(folder)
    os.symlink(folder / "worksheets", "site")
    for out in (folder / public / "new", Path("site/new")):
        for command in (
            lambda out: quizgen.generate("residuals/one-row", out),
            lambda out: quizgen.follow_up(folder, out),
            lambda out: quizgen.grade(other, other / "answers.csv", out),
            lambda out: quizgen.practice("residuals/one-row", out / "p.html"),
            lambda out: quizgen.term(folder, out / "term.csv"),
        ):
            with pytest.raises(InputError, match="must hold no keys"):
                command(out)
    assert snapshot(folder) == before


def test_solutions_withheld_in_one_folder_stay_withheld_in_every_other(folder):
    def shows_solutions(out, **options):
        page = next(quizgen.grade(folder, "in.csv", out, **options).folder.glob("feedback/*"))
        return 'class="key"' in page.read_text(encoding="utf-8")

    assert not shows_solutions("first", solutions=False)
    assert not shows_solutions("second")
    assert not shows_solutions(None)
    assert shows_solutions("second", solutions=True)
    assert not shows_solutions("first")


def test_a_workbook_is_made_again_only_when_it_or_its_table_has_changed(folder, monkeypatch):
    made, real = [], grade_files.workbook_bytes
    monkeypatch.setattr(grade_files, "workbook_bytes", lambda name, *rest: made.append(name) or real(name, *rest))
    quizgen.grade(folder)
    assert made == []
    (folder / "grades/marks.xlsx").unlink()
    quizgen.grade(folder)
    assert made == ["marks"]
    quizgen.grade(folder, typed_table("more.csv", folder, (1, "rrw")), merge=True)
    assert made == ["marks", "marks", "gradebook"]
