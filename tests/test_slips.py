"""Slips that no list holds: inferred, charged once, and described only on strong evidence."""

import random
from itertools import compress

import pytest
from support import UPDATE, judged, pinned, verdicts

from quizgen.authoring.assignment import load_sources
from quizgen.engine.batches import run_batch, stacked
from quizgen.engine.values import numbers_in
from quizgen.generator.drawing import Drawer

CARRIED = ("carried",)
BEFORE_AND_AFTER = pinned(
    "residuals/before-and-after", y="[23, 34]", F="[29, 39]", h="[-4, -1]", nu="0.5", convention={"reduce": "sum"}
)
LEAF = pinned("xgboost/leaf-weight", F="[27, 22, 20]", y="[33, 29, 28]", lam="3")
MEAN = "title: T\ndraw: {y: [31, 47, 26, 58, 19]}\nsteps: {F: start(y)}\ntable: {y: y}\nparts: [{answer: F, ask: F}]"
LOSSES = """
    title: T
    draw: {r: [3, -5, 7], s: [2, 9, -4]}
    steps: {J: squared_loss(r), K: squared_loss(s)}
    parts: [{answer: J, ask: J}, {answer: K, ask: K}]
"""


def test_a_miscopied_number_is_charged_once_and_described():
    # With 32 for 23: (9 + 25)/2, and then (25 + 20.25)/2.
    marks = judged(BEFORE_AND_AFTER, ["17", "22.625", "-5.625"])
    assert verdicts(marks) == [("wrong", "miscopied-number"), CARRIED, CARRIED]
    assert marks[0].reasons == ("Your answers fit $32$ where the question has $23$.",)
    assert "same slip as your answer to 1a" in marks[1].reasons[0]


def test_a_slip_in_an_unasked_step_is_solved_for_and_not_described():
    template = """
        title: T
        draw: {a: 6}
        steps: {b: a * 7, c: b ** 2 / 10, d: 3 * b + 1}
        parts: [{answer: c, ask: c}, {answer: d, ask: d}]
    """
    assert verdicts(judged(template, ["139.876", "113.2"])) == [("wrong",), CARRIED]  # from b = 37.4
    assert verdicts(judged(template, ["139.876", "113.9"])) == [("wrong",), ("wrong",)]


def test_a_slip_that_would_have_changed_a_right_answer_is_not_carried():
    template = """
        title: T
        draw: {a: 6}
        steps: {b: a * 7, e: b + 5, c: b ** 2 / 10, d: 3 * b + 1}
        parts: [{answer: e, ask: e}, {answer: c, ask: c}, {answer: d, ask: d}]
    """
    assert [mark.points for mark in judged(template, ["47", "139.876", "113.2"])] == [1, 0, 0]


def test_a_sum_that_slips_once_is_carried_into_the_next_part():
    assert [mark.points for mark in judged(LEAF, ["-6; -7; -8", "6.33", "3.17"])] == [1, 0, 1]  # G = -19


def test_a_match_that_luck_would_give_is_not_carried():
    template = """
        title: T
        draw: {a: 6, b: 4, c: 5}
        steps: {s: a + b + c, t: a - b + 2 * c}
        statement: '{{ a }} {{ b }} {{ c }}'
        parts: [{answer: s, ask: s}, {answer: t, ask: t}]
    """
    # One more in s could be from a, b or c, which between them give nearly every whole number beside t.
    assert [mark.points for mark in judged(template, ["16", "13"])] == [0, 0]
    assert [mark.points for mark in judged(template, ["45", "42"])] == [0, 1]


@pytest.mark.parametrize(
    "answers",
    [["83/18", "101/18"], ["191.36", "283.36"]],
    ids=["a third of each", "each squared"],
)
def test_one_unlisted_error_made_twice_is_charged_once(answers):
    assert [mark.points for mark in judged(LOSSES, answers)] == [0, 1]


@pytest.mark.parametrize(
    ("template", "answer", "name", "words"),
    [
        (MEAN, "30.75", "row-left-out", "leaving row 4 out"),
        (MEAN, "45.25", "wrong-count", "dividing by 4"),
        (MEAN, "72.4", "constant-factor", "$2$ times"),
        (MEAN, "63.2", "miscopied-number", "writing $63.2$ for $36.2$"),
        (UPDATE.replace("[10, 14, 20]", "[10, 14, 29]"), "11; 2; -3", "wrong-order", "another order"),
        (UPDATE.replace("[10, 14, 20]", "[10, 14, 39]"), "2; -3; -21", "sign-slip", "Number 3 has the right size"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_slip_with_strong_evidence_is_described(template, answer, name, words):
    mark = judged(template, [answer])[0]
    assert mark.mistakes == (name,)
    assert words in mark.reasons[-1]


def test_a_slip_with_weak_evidence_is_not():
    assert judged(MEAN, ["36"])[0].mistakes == ("rounding",)
    assert judged(MEAN, ["36.4"])[0].mistakes == ()  # any of five numbers could be one too large


def test_one_wrong_row_among_right_ones_is_no_misconception():
    mark = judged(UPDATE, ["2, 3, 2"])[0]
    assert (mark.points, mark.mistakes) == (2, ())
    assert any("looks like a slip" in reason for reason in mark.reasons)


def test_a_slip_in_an_unasked_step_is_carried_past_a_threshold():
    # The residuals are -4, 4, 4, -2, -2. With -4 for the third, the split moves to 2.5, and the leaves are 0 and -8/3.
    template = """
        title: T
        draw: {x: [1, 2, 3, 5, 9], y: [15, 23, 43, 37, 37], F: [19, 19, 39, 39, 39]}
        steps: {r: 'residuals(y, F)', t: 'best_split(x, r)', v: 'leaf_means(x, r, t)'}
        parts: [{answer: t, ask: t}, {answer: v, ask: v}]
    """
    assert [mark.points for mark in judged(template, ["2.5", "0; -2.67"])] == [0, 1]


def test_a_slip_calls_the_rows_what_the_problem_does():
    (mark,) = judged(f"{MEAN}\nrow_name: [Policy, Policies]", ["30.75"])  # (31 + 47 + 26 + 19)/4
    assert mark.reasons == ("Your answer fits leaving policy 4 out of $F$.",)


def test_a_miscopy_is_found_behind_the_minimum_of_a_formula_loss():
    template = f"{MEAN}\nloss: (ln(y) - F)**2"
    # The mean of the logs, with 85 for 58: ln(31 * 47 * 26 * 85 * 19)/5 = 3.5859, where the key is 3.5094.
    (mark,) = judged(f"{template}\nplaces: 4", ["3.5859"])
    assert mark.reasons == ("Your answers fit $85$ where row 4 of the table has $58$.",)


@pytest.mark.parametrize("bank", ["stumps", "losses", "adaboost", "insurance"])
def test_a_batch_of_floats_gives_what_exact_numbers_do_whichever_branches_its_members_take(bank):
    screened = 0
    for problem in load_sources(bank).problems:
        drawer, choose = Drawer(problem), random.Random(1)
        drawn = [drawer.draw(choose, problem.conventions[0]) for _ in range(8)]
        for name in problem.asked:
            for members, scope in stacked(drawn, [node.name for node in problem.draws]):
                keys = [numbers_in(drawn[at][name]) for at in members]
                floats, unscreened = run_batch(problem.steps, {}, scope, len(members), name, len(keys[0]), smallest=1)
                for key, found in compress(zip(keys, floats), ~unscreened):
                    screened += 1
                    assert list(found) == pytest.approx(list(map(float, key)), abs=1e-9), (problem.id, name)
    assert screened > 80


def test_guesses_are_marked_where_a_miscopied_threshold_would_move_rows_beside_missing_values():
    rows = {
        "x": "[15, 85, 25, 80, 35, missing, missing]",
        "g": "[3, -3, 7, -1, -5, 3, 1]",
        "h": "[2, 1, 1, 2, 2, 2, 1]",
    }
    template = pinned("libraries/missing-values", **rows, t="30", lam="2", nu="0.5", F="52")
    # With the missing values on the left, the gain is 14²/8 + 9²/7 - 5²/13 = 34.15.
    assert verdicts(judged(template, ["34.15"]))[0] == ("right",)
    assert [mark.verdict for mark in judged(template, ["60.00", "24.83", "75.22"])] == ["wrong"] * 3
