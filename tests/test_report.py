"""The class report and the search for lookalikes."""

import numpy as np
import pytest
from simulation import class_with_copiers, deal_class
from support import FIVE, UPDATE, UPDATE_KEY, exact, issue, items, read_rows, snapshot, write, write_rows

import quizgen
from quizgen.analysis.lookalikes import find_lookalikes

HEADER = ["student", "1a", "1b", "1c", "1d"]


def grade(folder, answers):
    rows = [[f"s{number:03d}", *own] for number, own in enumerate(answers, 1)]
    return quizgen.grade(folder, write_rows("in.csv", [HEADER[: len(rows[0])], *rows]))


def test_the_figures_of_a_class_worked_by_hand():
    sums, nothing = ["2, -3, 2", "8.5", "1.5, -2.5, 1", "4.75"], ["9, 9, 9", "", "", ""]
    folder = issue(UPDATE, students=41)
    report = grade(folder, [UPDATE_KEY] * 10 + [sums] * 25 + [nothing] * 5).report
    assert (report.marked, report.missing, report.median) == (40, 1, 87.5)
    assert [(found.name, len(found.students), found.students[0], found.parts) for found in report.mistakes] == [
        ("wrong-reduction", 25, "s011", ["1b", "1d"])
    ]
    assert report.mastery == [("updates", pytest.approx((10 * 8 + 25 * 7) / 320))]
    assert report.distribution == [5, 0, 0, 0, 0, 0, 0, 0, 25, 10]
    assert report.parts[1].earned == 0.25
    assert report.parts[1].discrimination == pytest.approx(np.corrcoef([1] * 10 + [0] * 30, [7] * 35 + [0] * 5)[0, 1])
    assert dict(report.doubtful_keys)["1b"] == "25 of 35 answers follow the mistake wrong-reduction"
    page = (folder / "grades/report.html").read_text(encoding="utf-8")
    assert page.index("Teach again") < page.index("25 of 40") < page.index("Mastery")


def test_a_small_class_is_too_small_to_tell():
    folder = issue(UPDATE, students=3)
    assert {part.discrimination for part in grade(folder, [UPDATE_KEY, ["1, 1, 1"], UPDATE_KEY]).report.parts} == {None}
    assert "too small to tell" in (folder / "grades/report.html").read_text(encoding="utf-8")


def test_a_wrong_key_shows_although_every_student_has_other_numbers():
    folder = issue(
        "title: T\ndraw: {a: 'integers(3, 99)'}\nsteps: {b: 2 * a}\nstatement: '{{ a }}'\nparts: [{answer: b, ask: b}]",
        students=12,
    )
    report = grade(folder, [[3 * exact(item["draws"]["a"])] for item in items(folder)]).report
    assert report.doubtful_keys == [("1a", "12 of 12 answers are about 1.5 times the key")]


def test_a_convention_that_made_a_problem_harder_is_found_and_luck_is_not():
    folder = quizgen.generate(FIVE / "5-sum-or-mean.yaml", "set", students=80, seed="s").folder
    always_the_sum = [[*item["answers"][:2], item["answers"][0]] for item in items(folder)]
    (finding,) = grade(folder, always_the_sum).report.harder_settings
    assert finding.startswith("Problem 1 was harder with reduce = mean")
    unrelated = [
        [*item["answers"][:2], item["answers"][2] if number % 2 else "0.01"]
        for number, item in enumerate(items(folder))
    ]
    assert grade(folder, unrelated).report.harder_settings == []


def test_a_copier_is_listed_for_the_instructor_only():
    folder = quizgen.generate(FIVE, "set", students=40, seed="s").folder
    rows = [list(row.values()) for row in read_rows(folder / "answers.csv")]
    rows[3][1:] = rows[20][1:]
    result = quizgen.grade(folder, write_rows("in.csv", [list(read_rows(folder / "answers.csv")[0]), *rows]))
    assert [(row["student"], row["other"]) for row in read_rows(folder / "grades/lookalikes.csv")] == [("s004", "s021")]
    assert {own.status for own in result.results} == {"graded"}
    assert result.results[20].percent == 100
    feedback = snapshot(folder / "grades/feedback")
    assert not any(b"ookalike" in page or (b"s021" in page and "s021" not in name) for name, page in feedback.items())


@pytest.mark.sweep
def test_in_simulation_copiers_are_found_and_honest_classes_are_left_alone():
    issued, dealt = deal_class(FIVE, 300, "s")
    results, sources = class_with_copiers(issued, dealt, 0, copiers=20)
    found = {own.student: own.other for own in find_lookalikes(issued, results)}
    assert found.items() <= sources.items()
    assert len(found) >= 17
    assert not any(
        find_lookalikes(issued, class_with_copiers(issued, dealt, seed, copiers=0)[0]) for seed in range(1, 5)
    )


def report_page(folder):
    return (folder / "grades/report.html").read_text(encoding="utf-8")


def test_who_gives_names_in_order_addresses_to_copy_and_who_is_missing():
    people = [
        ["s001", "Zoe <Z>", "z@x.org"],
        ["s002", "Émile", "e@x.org"],
        ["s003", "Ann", ""],
        ["s004", "Gone", "g@x.org"],
    ]
    folder = issue(UPDATE, roster=write_rows("roster.csv", [["student", "name", "email"], *people]))
    grade(folder, [["", "8.5"]] * 3)
    missing, taught = report_page(folder).split("Teach again")
    assert "Gone (s004)" in missing and ">g@x.org</textarea>" in missing and "Gone" not in taught
    assert "Ann (s003); Émile (s002); Zoe &lt;Z&gt; (s001)" in taught and ">e@x.org, z@x.org</textarea>" in taught


def test_an_objective_counts_only_the_parts_that_test_it():
    folder = quizgen.generate("stumps/one-round", "set", seed="s").folder
    start, split, *_ = [*read_rows(folder / "answers.csv")[0].values()][1:]
    assert dict(grade(folder, [[start, split, "", ""]]).report.mastery) == {"splits": 1, "leaves": 0, "updates": 0}
    quizgen.term([folder], "term.csv")
    assert [float(read_rows("term-mastery.csv")[0][name]) for name in ("splits", "leaves")] == [100, 0]
    tagged = issue(UPDATE.replace("ask: 'Loss?'", "ask: 'Loss?', objectives: means"))
    assert dict(grade(tagged, [["", "17/6"]]).report.mastery) == {"means": 1, "updates": 0}


RIVALS = """
    title: Rivals
    draw: {a: 2, b: 5}
    steps: {c: 10 * a, d: 10 * b}
    mistakes: {doubled: {c: 2 * a, d: 2 * b}, squared: {c: a * a, d: b * b}, two-added: {c: a + 2, d: b + 2}}
    parts: [{answer: c, ask: c}, {answer: d, ask: d}]
"""


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([[4, 50]] * 3, [("doubled or squared or two-added", 3, 0)]),
        ([[20, 10]] * 4 + [[4, 50]] * 2, [("doubled", 4, 2)]),
        (
            [[20, 10], [20, 7], [4, 50], [4, 50]],
            [("doubled or squared or two-added", 2, 0), ("doubled", 1, 0), ("two-added", 1, 0)],
        ),
    ],
)
def test_an_answer_that_fits_three_mistakes_counts_once(answers, expected):
    report = grade(issue(RIVALS, students=len(answers)), answers).report
    assert [(own.name, len(own.students), len(own.perhaps)) for own in report.mistakes] == expected


def test_a_mistake_that_a_student_plainly_made_elsewhere_speaks_for_its_rivals():
    folder = quizgen.generate([write("a.yaml", RIVALS), write("b.yaml", RIVALS)], "set").folder
    report = quizgen.grade(folder, write_rows("in.csv", [["student", "1a", "2b"], ["s001", 4, 25]])).report
    assert [(own.name, own.parts) for own in report.mistakes] == [("squared", ["1a", "2b"])]


def test_with_picks_a_mistake_is_counted_among_those_who_had_the_problem():
    write("a.yaml", UPDATE), write("b.yaml", RIVALS)
    folder = quizgen.generate(
        write("s.yaml", "title: S\npick: 1\nproblems: [a.yaml, b.yaml]"), "set", students=12
    ).folder
    rows = read_rows(folder / "answers.csv")
    had = sum(bool(row["1b"]) for row in rows)
    answers = [[row["student"], row["1b"] and "8.5", row["2a"]] for row in rows]
    (mistake,) = quizgen.grade(folder, write_rows("in.csv", [["student", "1b", "2a"], *answers])).report.mistakes
    assert len(mistake.students) == mistake.out_of == had < 12 and f">{had} of {had}<" in report_page(folder)


def test_a_negative_discrimination_is_flagged_in_words():
    folder = issue(UPDATE, students=30)
    report = grade(folder, [["9, 9, 9", "17/6", "", ""]] * 15 + [[UPDATE_KEY[0], "", *UPDATE_KEY[2:]]] * 15).report
    assert [part.flag for part in report.parts] == ["", "negative", "", ""]
    assert report_page(folder).count('class="flag">negative') == 1
