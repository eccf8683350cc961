"""Text parts, which a person marks against a rubric."""

from pathlib import Path

import pytest
from support import book, by_student, issue, read_rows, reasons, workbook, write, write_rows

import quizgen
from quizgen.errors import InputError

ESSAY = """
    title: Outliers
    draw: {a: 3}
    steps: {b: 2 * a}
    statement: '{{ a }}'
    parts:
      - {answer: b, ask: Double it.}
      - type: text
        ask: Why?
        rubric:
          - {points: 2, text: Names the cube}
          - {points: 1, text: Compares with squared loss}
          - {points: -0.5, text: Calls it robust}
"""
ANSWERS = [["s001", "6", "=It grows, fast.\nVery fast."], ["s002", "6", "It is robust"], ["s003", "6", ""]]


@pytest.fixture
def folder():
    folder = issue(ESSAY, students=3)
    quizgen.grade(folder, write_rows("in.csv", [["student", "1a", "1b"], *ANSWERS]), platform="canvas")
    return folder


def ticked(folder, to=None, **rows):
    """The marking file with some students' cells filled in, from the first item on."""
    path = folder / "grades/to-mark/1b.csv"
    table = read_rows(path)
    for row in table:
        row.update(zip(list(row)[2:], rows.get(row["student"], ())))
    return write_rows(to or path, [list(table[0]), *(row.values() for row in table)])


def page(folder, student):
    return next((folder / "grades/feedback").glob(f"{student}-*")).read_text(encoding="utf-8")


def test_an_unmarked_answer_is_pending_and_never_a_zero(folder):
    assert book(folder) == {"s001": ("1", "review"), "s002": ("1", "review"), "s003": ("1", "graded")}
    assert by_student(folder / "grades/gradebook.csv")["s001"]["1b"] == "pending"
    written = [(row["verdict"], row["points"], row["out_of"]) for row in read_rows(folder / "grades/marks.csv")[1::2]]
    assert written == [("pending", "", "3"), ("pending", "", "3"), ("blank", "0", "3")]
    assert "s001" not in (folder / "grades/upload-canvas.csv").read_text(encoding="utf-8")
    assert [row["answer"][:4] for row in read_rows(folder / "grades/to-mark/1b.csv")] == ["'=It", "It i"]


def test_ticks_made_in_the_file_give_marks_and_reasons(folder):
    ticked(folder, s001=["X", "", "", "Good *start* <b>"], s002=["", "yes", "x"])
    assert not [note for note in quizgen.grade(folder).notes if "edited" in note or "to mark" in note]
    assert book(folder) == {"s001": ("3", "graded"), "s002": ("1.5", "graded"), "s003": ("1", "graded")}
    assert "did not find this in your answer: Compares" in page(folder, "s001")
    assert "Good *start* &lt;b&gt;" in page(folder, "s001")
    assert "took points off for this: Calls it robust" in page(folder, "s002")
    quizgen.grade(folder, solutions=False)
    assert "squared loss" not in page(folder, "s001") and "1 of the rubric" in page(folder, "s001")


def test_points_taken_off_stop_at_nothing(folder):
    ticked(folder, s002=["", "", "x"])
    quizgen.grade(folder)
    assert book(folder)["s002"] == ("1", "graded")


def test_a_comment_alone_leaves_it_pending_and_cleared_ticks_do_not(folder):
    ticked(folder, s001=["", "", "", "ask a colleague"], s002=["x"])
    quizgen.grade(folder)
    assert book(folder)["s001"] == ("1", "review")
    ticked(folder, s002=["", "", ""])
    quizgen.grade(folder)
    assert book(folder)["s001"] == ("1", "review") and book(folder)["s002"] == ("1", "graded")
    assert read_rows(folder / "grades/to-mark/1b.csv")[0]["comment"] == "ask a colleague"


def test_changing_an_items_points_changes_everyones(folder):
    ticked(folder, s001=["x", "x"], s002=["x"])
    quizgen.grade(folder)
    changed = ESSAY.replace("points: 2, text: Names the", "points: 5, text: Mentions the")
    quizgen.correct(folder, write("case0.yaml", changed + "          - {text: Is brief}\n"), apply=True)
    assert [score for score, _ in book(folder).values()] == ["7", "6", "1"]
    lines = changed.splitlines()
    with pytest.raises(InputError, match="order or number of its rubric"):
        quizgen.correct(folder, write("case0.yaml", "\n".join([*lines[:-3], lines[-2], lines[-3], lines[-1]])))


def test_two_markers_copies_merge_and_an_old_copy_undoes_nothing(folder):
    first, second = ticked(folder, "a.csv", s001=["x"]), ticked(folder, "b.csv", s002=["0"])
    rival = [list(row.values()) for row in read_rows(ticked(folder, "c.csv", s001=["2", "1"]))]
    header = list(read_rows(first)[0])
    quizgen.grade(folder, [first, second])
    assert [score for score, _ in book(folder).values()] == ["3", "1", "1"] and not reasons(folder)
    notes = quizgen.grade(folder, workbook("c.xlsx", {"marks": [["Marked at home"], header, *rival]})).notes
    assert "Marked twice, and differently; the later marks stand: s001 1b." in notes
    quizgen.grade(folder, first)
    assert book(folder)["s001"] == ("4", "graded")


def test_a_changed_answer_waits_again_and_the_best_attempt_is_known_only_once_all_are_marked(folder):
    ticked(folder, s001=["x", "x"])
    later = [["student", "1a", "1b", "Timestamp"], ["s001", "7", "Second thoughts", "2027-02-01 10:00"]]
    quizgen.grade(folder, write_rows("later.csv", later))
    assert book(folder)["s001"] == ("0", "review")
    write(folder / "rules.yaml", "counts: best")
    quizgen.grade(folder)
    assert book(folder)["s001"] == ("4", "graded")  # 3 more points could not lift the second attempt past it
    assert [row["student"] for row in read_rows(folder / "grades/to-mark/1b.csv")] == ["s001", "s001", "s002"]


@pytest.mark.parametrize("cell", ["1", "1,5", "maybe"])
def test_a_cell_that_could_be_part_marks_is_refused(folder, cell):
    before = ticked(folder, s002=[cell]).read_bytes()
    with pytest.raises(InputError, match=r"1b.csv, line 4: .* stands under an item worth 2"):
        quizgen.grade(folder)
    assert (folder / "grades/to-mark/1b.csv").read_bytes() == before


def test_a_markers_own_column_is_kept(folder):
    table = read_rows(path := ticked(folder, s001=["x"]))
    write_rows(path, [[*table[0], "mine"], *([*row.values(), "see me"] for row in table)])
    quizgen.grade(folder)
    assert any("see me" in own.read_text(encoding="utf-8") for own in Path(folder, "grades/edited").rglob("*.csv"))
