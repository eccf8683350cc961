"""Sets, matrices, tied answers, and a part's own places or tolerance."""

import pytest
from support import issue, judged, verdicts, write
from test_exports import QTI, canvas_groups, moodle_blanks, moodle_marks, moodle_questions

import quizgen
from quizgen.errors import InputError

# Rows 2 and 5 are wrong, and hold 0.2 + 0.3 of the weight.
MISSES = """
    title: Misses
    draw: {y: [1, 1, -1, -1, 1], f: [1, -1, -1, -1, -1], w: [0.1, 0.2, 0.25, 0.15, 0.3]}
    steps: {wrong: f != y, eps: 'sum(where(wrong, w, 0))', heavy: 'w[w > 0.18] / 3'}
    table: {y: $y$, f: $f$, w: $w$}
    parts:
      - {answer: wrong, type: set, ask: 'Which rows are misclassified?', points: 2}
      - {answer: eps, ask: 'The error?'}
      - {answer: heavy, type: set, ask: 'A third of each weight over 0.18?', points: 3}
"""
# By hand: A B = ((1, 4), (3, 10)), whose rows add to 5 and 13.
PRODUCT = """
    title: Product
    draw: {A: [[1, 2], [3, 4]], B: [[1, 2], [0, 1]]}
    steps: {C: A @ B, s: row_sums(C)}
    mistakes: {other-order: {C: B @ A}}
    statement: $A = {{ A }}$ and $B = {{ B }}$.
    parts: [{answer: C, type: matrix, ask: AB, points: 4, columns: [u, v]}, {answer: s, ask: Sums}]
"""
# Splitting at 1.5 or at 3.5 leaves an SSE of 8/3, and at 2.5 of 4.
TIED = """
    title: Tied
    draw: {x: [1, 2, 3, 4], r: [0, 2, 2, 0]}
    steps: {t: 'best_split(x, r)', v: 'leaf_means(x, r, t)', top: 'argmax(r) + 1'}
    table: {x: $x$, r: $r$}
    parts:
      - {answer: t, ties: any, ask: Split.}
      - {answer: v, ask: Leaves.}
      - {answer: top, ties: 'x[r == max(r)]', ask: Largest.}
"""
PRECISE = """
    title: Precise
    draw: {a: 1}
    steps: {b: a / 3, c: b / 7, d: exp(-9 * a), e: 1000 * a / 7}
    mistakes: {doubled: {d: 2 * d}}
    parts:
      - {answer: b, ask: b}
      - {answer: c, ask: c, places: 4}
      - {answer: d, ask: d, tolerance: 1%}
      - {answer: e, ask: e, places: 0}
"""


def marks_for(template, label, *answers):
    sheet = quizgen.open_set(issue(template))
    marks = (sheet.mark("s001", {label: answer}).marks[label] for answer in answers)
    return [(mark.verdict, mark.points, *mark.mistakes) for mark in marks]


@pytest.mark.parametrize("template", [MISSES, PRODUCT, TIED, PRECISE])
def test_the_printed_key_typed_back_is_right_in_every_format(template):
    folder = issue(template, formats=["html", "md", "pdf"])
    assert quizgen.grade(folder, folder / "answers.csv").results[0].percent == 100


def test_a_set_of_rows_is_read_however_it_is_typed():
    typed = ["2, 5", "5 2", "{2,5}", "rows 2 and 5", "2;5", "2.5", "x2, x5", "Row 2, row 5", "2, 5, 5"]
    assert marks_for(MISSES, "1a", *typed) == [("right", 2)] * len(typed)
    assert marks_for(MISSES, "1a", "2, 6", "25", "2 or 5", "02-May") == [("unreadable", 0)] * 4


def test_a_wrong_member_cancels_a_right_one_and_every_row_earns_nothing():
    found = marks_for(MISSES, "1a", "2", "2, 4-5", "2, 3", "none", "1-5", "2, 5, none")
    assert [points for _, points in found] == [1, 1, 0, 0, 0, 1]
    assert marks_for(MISSES.replace("f != y", "f > 5"), "1a", "none", "∅", "{}", "1") == [("right", 2)] * 3 + [
        ("wrong", 0)
    ]


def test_the_sheet_does_not_give_away_a_sets_size():
    def boxes(template):
        page = quizgen.open_set(issue(template)).worksheet("s001")
        return page.count('name="1a"'), page.count('name="1c"')

    assert boxes(MISSES) == boxes(MISSES.replace("f != y", "f == y").replace("> 0.18", "> 0.28")) == (6, 1)


def test_later_work_follows_a_wrong_set_but_not_an_idle_one():
    assert verdicts(judged(MISSES, ["2, 3", "0.45"]))[1] == ("carried",)
    assert [judged(MISSES, answers)[1].points for answers in (["none", "0"], ["1-5", "1"])] == [0, 0]


def test_a_set_of_numbers_is_marked_to_the_places():
    found = marks_for(MISSES, "1c", "0.1, 0.07, 0.08", "1/15; 1/12; 1/10", "0,1 0,08 0,07", "0.1, 0.07", "0.1, 0.07, 9")
    assert [points for _, points in found] == [3, 3, 3, 2, 1]


def test_a_matrix_is_read_row_by_row_and_marked_like_a_vector():
    typed = ["1; 4; 3; 10", "[[1, 4], [3, 10]]", "1 4; 3 10", "C = (1,4),(3,10)", "1, 4\n3, 10"]
    typed.append(r"\begin{pmatrix}1 & 4 \\ 3 & 10\end{pmatrix}")
    assert marks_for(PRODUCT, "1a", *typed) == [("right", 4)] * len(typed)
    found = marks_for(PRODUCT, "1a", "7 10; 3 4", "1; 4; ; 10", "1 4 3")
    assert found == [("partial", 1, "other-order"), ("partial", 3), ("unreadable", 0)]
    assert verdicts(judged(PRODUCT, ["1 4; 3 12", "5, 15"]))[1] == ("carried",)


def test_a_matrix_of_calculations_is_typeset():
    template = "title: T\ndraw: {y: [1, -1, 1]}\nparts: [{answer: C, ask: C}]\nsteps:\n"
    assert "mtable" in quizgen.open_set(issue(template + "  C: [[sum(y==1), sum(y<0)], [sum(y>0), 2]]")).key("s001")


def test_any_tied_answer_is_right_and_so_is_the_work_from_it():
    assert verdicts(judged(TIED, ["1.5", "0, 4/3", "2"]) + judged(TIED, ["3.5", "1.33, 0", "3"])) == [("right",)] * 6
    assert [mark.verdict for mark in judged(TIED, ["2.5", "1, 1", "1"])] == ["wrong", "carried", "wrong"]
    assert judged(TIED, ["3.5", "4/3, 4/3"])[1].verdict == "partial"  # half from each split
    assert "$1.5$ or $3.5$" in quizgen.open_set(issue(TIED)).key("s001", "md")
    (checked,) = quizgen.check(write("t.yaml", TIED))
    assert not [warning for warning in checked.warnings if "tied" in warning]


@pytest.mark.parametrize("call", ["weighted_split(x, r, r * 0 + 1)", "best_class_stump(x, r, r * 0 + 1)"])
def test_every_step_that_picks_a_threshold_knows_its_ties(call):
    template = TIED.replace("best_split(x, r)", call)
    assert [own[0] for own in marks_for(template, "1a", "1.5", "2.5", "3.5")] == ["right", "wrong", "right"]


def test_a_part_has_its_own_places_or_tolerance():
    # 1/21 = 0.047619, e^-9 = 0.00012341 and 1000/7 = 142.857.
    assert [own[0] for own in marks_for(PRECISE, "1b", "0.0476", "0.0478", "0.05")] == ["right", "wrong", "wrong"]
    assert verdicts(judged(PRECISE, ["0.33", "0.0471"]))[:2] == [("right",)] * 2
    found = marks_for(PRECISE, "1c", "0.000123", "1.246e-4", "1.247e-4", "0", "0.000247")
    assert found == [("right", 1), ("right", 1), ("wrong", 0), ("wrong", 0), ("wrong", 0, "doubled")]
    assert [own[0] for own in marks_for(PRECISE, "1d", "143", "142.4", "142")] == ["right", "right", "wrong"]
    sheet = quizgen.open_set(issue(PRECISE))
    assert "within 1% of the exact value" in sheet.worksheet("s001", "md") and "0.000123" in sheet.key("s001", "md")


@pytest.mark.parametrize(
    ("template", "old", "new", "message"),
    [
        (PRECISE, "1%", "0.01", "a tolerance is a percentage"),
        (PRECISE, "1%", "1%, places: 3", "both places and a tolerance"),
        (TIED, "r == max(r)", "r == min(r)", "include the answer itself"),
        (TIED, "'x[r == max(r)]'", "any", "does not know which answers tie"),
        (PRODUCT, "[u, v]", "[u]", "1 labels for 2 columns"),
        (MISSES, "answer: eps", "answer: eps, type: set", "is not a set"),
    ],
)
def test_an_authors_slip_is_named(template, old, new, message):
    with pytest.raises(InputError, match=message):
        issue(template.replace(old, new))


def test_a_platform_gets_what_it_can_mark_and_essays_for_the_rest():
    source = write("t.yaml", MISSES + "      - {type: text, ask: 'Why?', rubric: [{text: Weights, points: 2}]}\n")
    questions = [own for own in moodle_questions(source) if own.get("type") != "category"]
    assert [(own.get("type"), own.findtext("defaultgrade")) for own in questions] == [
        ("cloze", None),
        ("essay", "3"),
        ("essay", "2"),
    ]
    rows, error = moodle_blanks(questions[0].findtext("questiontext/text"))
    assert [share for share, *_ in rows[2]] == [0, 1, 0, 0, 1, 0] and moodle_marks(error, "0.5")[0] == 1
    assert "Weights" in questions[2].findtext("graderinfo/text") and "Weights" not in questions[2].findtext(
        "questiontext/text"
    )
    kinds = [group.findtext(".//fieldentry", namespaces=QTI) for group in canvas_groups(source)]
    assert kinds == ["multiple_answers_question", "numerical_question", "essay_question", "essay_question"]
    assert any(note.endswith("1c, 1d.") for note in quizgen.export(source, "canvas", "again.zip").notes)
    tied = moodle_blanks(moodle_questions(write("u.yaml", TIED))[1].findtext("questiontext/text"))[0]
    assert [moodle_marks(tied, typed)[0] for typed in ("1.5", "3.5", "2.5")] == [1, 1, 0]
