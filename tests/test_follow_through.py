"""Later work is paid when it follows from the student's own, and only when it is work."""

from collections import Counter

import pytest
from simulation import bluffing_trial
from support import BUILT_IN, UPDATE, judged, mark, pinned, verdicts

RIGHT, CARRIED, WRONG = ("right",), ("carried",), ("wrong",)
ROUND = pinned("stumps/one-round", x="[4, 5, 7, 8, 12]", y="[15, 21, 34, 31, 34]", nu="0.2")
WEIGHTS = {"y": "[-1, 1, -1, -1]", "h": "[-1, -1, -1, -1]", "w": "[0.25, 0.35, 0.1, 0.3]"}
HALF, FULL = (pinned("adaboost/new-weights", **WEIGHTS, convention={"alpha": own}) for own in ("half", "full"))
LOG_LOSS = pinned("losses/log-loss", y="[1, 0, 0]", F="[1.2, -1.6, -0.4]")
LEAF = pinned("xgboost/leaf-weight", F="[27, 22, 20]", y="[33, 29, 28]", lam="3")


def test_starting_from_zero_costs_only_the_start():
    marks = judged(ROUND, ["0", "6", "18; 33", "3.6; 3.6; 6.6; 6.6; 6.6"])
    assert verdicts(marks) == [("wrong", "zero-start"), RIGHT, CARRIED, CARRIED]


def test_copying_the_table_earns_nothing():
    copied = "0.25; 0.35; 0.1; 0.3"
    marks = judged(FULL, ["0.619", copied, copied])
    assert [mark.points for mark in marks] == [1, 0, 0]
    assert "unchanged" in marks[1].reasons[-1]


def test_one_constant_in_every_box_carries_nothing():
    marks = judged(ROUND, [".01", ".01", ".01; .01", "; ".join([".01"] * 5)])
    assert [mark.points for mark in marks] == [0] * 4
    marks = judged(pinned("residuals/one-row", y="12", F="9"), ["5", "5", "5"])
    assert [mark.points for mark in marks] == [0] * 3


@pytest.mark.sweep
def test_bluffs_and_guesses_earn_next_to_nothing():
    total = Counter()
    for source in BUILT_IN[::3]:
        total.update(bluffing_trial(source, 4, "test", constants=("1", ".01")))
    assert total["carried for 1"] + total["carried for .01"] < 0.015 * total["points"]
    assert total["guessed, paid as a slip"] < 0.005 * total["points"]


def test_nothing_is_carried_where_rows_collapse():
    mark = judged(ROUND, ["1", "4.5", "2; 2", "1.4; 1.4; 1.4; 1.4; 1.4"])[3]
    assert mark.points == 0
    assert "all come out the same" in mark.reasons[0]


def test_nothing_is_carried_from_an_impossible_value():
    marks = judged(LOG_LOSS, ["1.7; 0.2; 0.3", "-0.7; -0.2; -0.3"])
    assert "between 0 and 1" in marks[0].reasons[0]
    assert marks[1].points == 0
    assert "not a possible value" in marks[1].reasons[0]
    assert judged(LOG_LOSS, ["0.7; 0.2; 0.3", "0.3; -0.2; -0.3"])[1].verdict == "carried"


def test_nothing_is_carried_into_a_step_that_only_copies():
    mark = judged(pinned("stumps/start", y="[10, 14, 21]"), ["0", "10; 14; 21"])[1]
    assert (mark.points, "only copies" in mark.reasons[0]) == (0, True)


def test_one_earlier_answer_may_be_put_right_and_another_kept():
    # From 30 the leaves are -12 and 3. They are given shrunk, and then not shrunk again.
    marks = judged(ROUND, ["30", "6", "-2.4; 0.6", "27.6; 27.6; 30.6; 30.6; 30.6"])
    assert verdicts(marks)[2:] == [("wrong", "shrunk-leaves"), CARRIED]


def test_the_other_textbooks_adaboost_is_one_mistake():
    marks = judged(HALF, ["0.619", "0.25; 0.65; 0.1; 0.3", "0.1923; 0.5; 0.0769; 0.2308"])
    assert verdicts(marks) == [("wrong", "alpha-convention"), ("carried", "alpha-convention"), RIGHT]


def test_a_convention_is_one_mistake_across_kinds_of_step():
    template = pinned("residuals/scale-and-gradient", y="[10, 20]", F="[7, 25]")
    marks = judged(template, ["3; -5", "8.5", "3; -5"])
    assert verdicts(marks) == [RIGHT, ("wrong", "wrong-scale"), ("carried", "wrong-scale")]


def test_two_mistakes_already_charged_may_meet_in_a_later_part():
    template = """
        title: T
        draw: {y: [10, 14, 20], F: [8, 17, 18], h: [1, -1, 2], k: [2, 2, -4]}
        steps:
          J: squared_loss(y - F)
          F1: update(F, h, 0.5)
          J2: squared_loss(y - update(F, k, 0.5))
        parts: [{answer: J, ask: J}, {answer: F1, ask: F}, {answer: J2, ask: J}]
    """
    marks = judged(template, ["8.5", "9; 16; 20", "30.5"])  # (0 + 25 + 36)/2
    assert [mark.points for mark in marks] == [0, 0, 1]


@pytest.mark.parametrize(
    ("template", "answers", "name"),
    [
        (LEAF, ["-6; -7; -8", "7", "1.75"], "lambda-per-row"),
        (LOG_LOSS, ["0.7685; 0.168; 0.4013", "0.2315; -0.168; -0.4013", "0.4618"], "log-base-2"),
        (LOG_LOSS, ["0.7685; 0.168; 0.4013", "0.2315; -0.168; -0.4013", "0.0878"], "one-term"),
        (LOG_LOSS, ["0.7685; 0.168; 0.4013", "0.2315; -0.168; -0.4013", "-0.3201"], "reversed-sign"),
        (ROUND, ["27", "6", "-1.8; 1.2", "25.2; 25.2; 28.2; 28.2; 28.2"], "shrunk-leaves"),
        (UPDATE, ["2, -3, 2", "17/6", "1, -2, 0", "5/6"], "no-rate"),
        (
            pinned("residuals/update-and-loss", y="[34, 8]", F="[39, 5]", h="[-3, 2]", nu="0.5"),
            ["37.5; 6", "-2; 1", "1.25"],
            "unshrunk-residual",
        ),
        (
            pinned("losses/poisson-round", x="[1, 6, 10, 11]", y="[6, 6, 4, 0]", t="8", nu="0.5"),
            ["1.386", "0.5; -0.5", "4.25; 3.75"],
            "added-after-link",
        ),
        (pinned("residuals/overshoot", y="57", F="46", h="137.5"), ["11", "12.5", "25"], "inverted-ratio"),
        (
            pinned("adaboost/final-vote", errors="[0.07, 0.44, 0.25]", h="[1, -1, -1]", convention={"alpha": "full"}),
            ["2.587; 0.241; 1.099", "1.247", "not spam"],
            "unweighted-vote",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_learners_mistake_is_named_and_charged_once(template, answers, name):
    (lost,) = [mark for mark in judged(template, answers) if mark.points < mark.out_of]
    assert name in lost.mistakes


def test_a_wrong_answer_implies_its_multiples():
    marks = judged(pinned("residuals/one-row", y="12", F="9"), ["4", "-4"])
    assert marks[1].reasons == ("This follows correctly from your answer to 1a.",)


def test_a_new_mistake_is_named_on_top_of_one_that_still_stands():
    template = """
        title: T
        draw: {y: [10, 14, 20], F: [8, 17, 18], h: [1, -1, 2]}
        steps: {F1: 'update(F, h, 0.5)', r: 'residuals(y, F1)', m: start(F1)}
        parts: [{answer: r, ask: r}, {answer: m, ask: m}]
    """
    marks = judged(template, ["1; -2; 0", "45"])  # 9 + 16 + 20, where the right F1 adds up to 44
    assert verdicts(marks) == [("wrong", "no-rate"), ("wrong", "sum-for-mean")]


def test_an_earlier_answer_that_leaves_a_step_undefined_does_not_stop_the_marking():
    # No row is left of 0, so the tree has no output for a mistake in the loss to borrow. The leaves are -3 and 3.
    template = """
        title: T
        draw: {x: '[1, 2, 3, 4]', y: '[1, 3, 7, 9]'}
        steps:
          r: residuals(y, 5)
          t: best_split(x, r)
          F1: update(5, stump_output(x, t, leaf_means(x, r, t)), 0.5)
          J: total_loss(y, F1)
        table: {x: x, y: y}
        statement: Add a stump.
        parts: [{answer: t, ask: Split.}, {answer: F1, ask: Predict.}, {answer: J, ask: Loss.}]
    """
    marks = mark(template, ["0", "3.5; 3.5; 6.5; 6.5", "41.7"])
    assert [row["verdict"] for row in marks] == ["wrong", "right", "wrong"]
