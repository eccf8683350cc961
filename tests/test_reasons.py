"""Every lost mark has a reason, which is true, and which keeps a withheld key back."""

import random
import re

import pytest
from simulation import sheets_of
from support import BUILT_IN, UPDATE, judged, pinned

from quizgen.authoring.assignment import Credit
from quizgen.grader.marking import mark_item
from quizgen.grader.marks import Reasons
from quizgen.renderer.markup import to_html

WEIGHTS = pinned("adaboost/best-stump", x="[1, 2, 3, 8, 12]", y="[1, 1, -1, 1, -1]", w="[0.25, 0.3, 0.1, 0.2, 0.15]")
HELP = pinned("residuals/does-it-help", y="[16, 10, 30]", F="[15, 11, 32]", h="[4, 4, 4]", nu="0.5")


def test_an_unexplained_answer_is_told_what_can_be_seen():
    reasons = " ".join(judged(WEIGHTS, ["10", "0.1", "0.21; 0.33; 0.47; 0.19; 0.02"])[2].reasons)
    assert "add up to 1" in reasons or "sum to 1" in reasons
    assert judged(UPDATE, ["", "", "", "7.77"])[3].reasons[-1].endswith(r"$F_{\text{new}} = (8.5, 16.5, 19)$.")


def test_a_wrong_choice_is_told_what_decides_it():
    full, withheld = (judged(HELP, ["1", "4.33", "It lowers the loss."], own)[2].reasons for own in (True, False))
    assert withheld == ("Your own answer to 1a, 1b points to another option.",)
    assert "4.33" in full[1]


def wild_answers(problem, variant, choose):
    """Right, mistaken or wild numbers, and any option."""
    scope = variant.after(choose.choice(problem.mistakes)) if problem.mistakes else variant.values
    for part in problem.parts:
        controls, text = part.controls(variant), part.sample(variant, choose.choice([scope, variant.values]))
        if controls.options:
            yield choose.choice(controls.options)[0]
        else:
            wild = ["0", "1", "-1", "0.5", "7", "-350.25", "1e50", "1e-40", "", f"{choose.uniform(0, 9):.3f}"]
            rate = choose.choice([0, 0.3, 1])
            numbers = re.findall(r"[-\d.]+", text) or ["1"] * len(controls.fields)
            yield "; ".join(choose.choice(wild) if choose.random() < rate else own for own in numbers)


@pytest.fixture(scope="module", params=BUILT_IN)
def dealt(request):
    return *sheets_of(request.param, 4, "reasons"), request.param


@pytest.mark.sweep
def test_extreme_answers_are_marked_like_any_others(dealt):
    problem, sheets, source = dealt
    choose = random.Random(source)
    for item, variant in sheets:
        wild = [
            "; ".join(choose.choices(["0", "1", "-1", "0.5", "750", "-1e30", ""], k=len(part.controls(variant).fields)))
            for part in problem.parts
        ]
        marks = mark_item(problem, item, list(map(choose.choice, zip(wild, item.answers))), Credit())
        assert all(0 <= own.points <= part.points for own, part in zip(marks, problem.parts))
        assert all(own.reasons for own in marks if own.verdict == "wrong")


def test_wild_answers_get_reasons_that_agree_and_withhold(dealt):
    problem, sheets, source = dealt
    choose = random.Random(source)
    for item, variant in sheets:
        answers = list(wild_answers(problem, variant, choose))
        full, withheld = (
            mark_item(problem, item, answers, Credit(), own) for own in (Reasons.FULL, Reasons.WITHHOLDING)
        )
        for mark, quiet in zip(full, withheld):
            assert (quiet.points, quiet.mistakes) == (mark.points, mark.mistakes)
            assert 0 <= mark.points <= mark.out_of
            assert (mark.reasons and quiet.reasons) or mark.verdict in ("right", "blank", "pending"), answers
            said = " ".join(mark.reasons)
            assert not ("follows correctly" in said and "not follow" in said)
            assert "<value>" not in to_html(said)
            assert not re.search(r"= [-(\d]|approx|divide by \d", " ".join(quiet.reasons)) or not problem.worked, quiet


def test_a_mistake_that_would_make_no_difference_is_not_named():
    # At an error of a half the weights stay as they are, whether normalised or not.
    mark = judged(WEIGHTS, ["5.5", "0.5", "0.25; 0.3; 0.1; 0.2; 0.15"])[2]
    assert (mark.points, mark.mistakes) == (0, ())
