"""Formula parts: reading, equivalence, named mistakes and follow-through."""

import csv
import json
import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, capped, issue, judged, verdicts, write, write_rows

import quizgen
from quizgen.errors import InputError
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.formula_words import Vocabulary, grammar
from quizgen.reading.formulas import read_formula
from quizgen.steps.formulas import formula_text

NAMES = Vocabulary.of({"y": "y", "F": "F", "lam": r"\lambda", "F0": "F_{0}"}, has_rows=True).defining({"mu": "exp(F)"})
with open(ROOT / "tests/typed_formulas.tsv", encoding="utf-8", newline="") as file:
    CASES = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
PIECES = [
    *"yF2()+-*/^|,<=_{}\\ ",
    "e",
    "0.5",
    "ln",
    "log",
    "max",
    "sum",
    " if ",
    " else ",
    r"\frac",
    "λ",
    "²",
    "n",
    "u",
    ", u=y",
    "μ",
]

# By hand: y - F = -2, so the pseudo-residual is -8, the Hessian 12, and the new score 7 - 0.8.
QUARTIC = """
    title: Quartic
    loss: (y - F)**4 / 4
    draw: {y: 5, F: 7}
    steps: {r: 'negative_gradient(y, F)', h: 'hessian(y, F)', F1: 'update(F, r, 0.1)', r1: 'negative_gradient(y, F1)'}
    statement: $y = {{ y }}$ and $F = {{ F }}$.
    parts:
      - {answer: r, type: formula, of: [y, F], ask: Derive it.}
      - {answer: F1, ask: Step.}
      - {answer: h, type: formula, of: [y, F], ask: Derive the Hessian.}
      - {answer: r1, ask: Again.}
"""


def readings(text):
    try:
        return " | ".join(map(formula_text, read_formula(text, NAMES)))
    except Unreadable:
        return ""


def one_formula(step, draw, of="[y, F]", top="", more=""):
    part = f"{{answer: a, type: formula, of: {of}, ask: A{more}}}"
    return f"title: T\n{top}\ndraw: {draw}\nsteps: {{a: '{step}'}}\nparts: [{part}]"


def verdicts_of(template, *answers):
    sheet = quizgen.open_set(issue(template))
    return [verdicts(sheet.mark("s001", {"1a": answer}).marks.values())[0] for answer in answers]


@pytest.mark.parametrize(("typed", "read"), CASES)
def test_a_typed_formula_is_read_as_written(typed, read):
    assert readings(typed) == read


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_what_is_shown_as_the_reading_reads_back_the_same(text):
    for shown in filter(None, readings(text).split(" | ")):
        assert readings(shown).split(" | ")[0] == shown


def test_the_browser_reads_formulas_as_the_grader_does(tab):
    random = Random(0)
    texts = [typed for typed, _ in CASES] + ["".join(random.choices(PIECES, k=2 + at % 7)) for at in range(4000)]
    tab.visit(next(issue(QUARTIC).glob("worksheets/*")))
    tab.expose("formulas")
    script = "return arguments[0].map((own) => formulas.read(own, arguments[1]).trees.map((it) => formulas.text(it)))"
    found = tab.run(script, texts, json.loads(grammar(NAMES)))
    assert [(text, own) for text, own in zip(texts, found) if " | ".join(own) != readings(text)] == []
    tab.type("1a", "2yF/3y")
    tab.shows(".reading", "Read as 2*y*F/3*y or as 2*y*F/(3*y)")
    tab.type("1a", "y - p")
    tab.shows("[aria-invalid] + .reading", "is not one of its names (y, F)")


def test_any_equivalent_form_is_right_and_each_mistake_is_named():
    right = ["(y−F)³", "-(F-y)^3", "y^3 - 3y^2 F + 3yF^2 - F^3", "(y-F)|y-F|^2", "4(y-F)^3/4"]
    assert verdicts_of(QUARTIC, *right) == [("right",)] * len(right)
    wrong = {
        "(F-y)^3": ("wrong", "reversed-sign"),
        "(y-F)^4": ("wrong", "power-kept"),
        "(y-F)^3/4": ("wrong", "no-power-factor"),
        "y-F": ("wrong", "raw-residual"),
        "4(y-F)^3": ("wrong", "constant-factor"),
        "-8": ("wrong",),  # right for this sheet's numbers only
        "-|y-F|^3": ("wrong",),  # and this only where y is below F
        "(y-F)^3 + 0.001": ("wrong",),
        "-d/dF (y-F)^4/4": ("wrong", "restated-question"),
        "r": ("wrong", "restated-question"),
        "1/0": ("wrong",),
        "(y-z)^3": ("unreadable",),
    }
    assert dict(zip(wrong, verdicts_of(QUARTIC, *wrong))) == wrong


def test_later_work_is_carried_from_the_students_own_formula():
    # With 2(y - F)^2: r = 8, F1 = 7.8, the Hessian is 4(y - F), and r1 = 2 * 2.8^2.
    marks = judged(QUARTIC, ["2(y-F)^2", "7.8", "4(y-F)", "15.68"])
    assert verdicts(marks) == [("wrong",), ("carried",), ("carried",), ("carried",)]
    assert "follows correctly from your answer to 1a" in marks[1].reasons[0]
    assert verdicts(judged(QUARTIC, ["2(y-F)^2", "6.2", "3(y-F)^2", "-1.728"]))[1:] == [("right",)] * 3
    # The right formula does not vouch for the numbers: here its sign is lost on the way to 7 + 0.8.
    assert "reversed-sign" in judged(QUARTIC, ["(y-F)^3", "7.8"])[1].mistakes
    # And a second mistake on top of it is named: 7 + 8, without the rate.
    assert verdicts(judged(QUARTIC, ["2(y-F)^2", "15"]))[1] == ("wrong", "no-rate")


@pytest.mark.parametrize(("formula", "score"), [("0", "7"), ("1", "7.1"), ("y", "7.5"), ("2F + y - y", "8.4")])
def test_a_formula_that_leaves_no_work_carries_nothing(formula, score):
    marks = judged(QUARTIC, [formula, score, "0"])
    assert [mark.points for mark in marks] == [0] * 4
    assert "Nothing is carried" in " ".join(marks[1].reasons) or marks[1].mistakes


def test_a_formula_that_only_copies_its_one_name_carries_nothing():
    template = one_formula("3 * k**2", "{k: 5}", "[k]").replace("}]", "}, {answer: a, ask: B}]")
    assert [judged(template, answers)[1].verdict for answers in (["-k", "-5"], ["2k^3", "250"])] == ["wrong", "carried"]


def test_a_formula_is_used_again_in_the_same_arithmetic_on_other_names():
    template = """
        title: Leaves
        draw: {GL: -6, HL: 2, GR: 8, HR: 3, lam: 1}
        steps: {wL: -GL / (HL + lam), wR: -GR / (HR + lam)}
        parts: [{answer: wL, type: formula, of: [GL, HL, lam], ask: A}, {answer: wR, ask: B}]
    """
    assert verdicts(judged(template, ["-GL/(HL+2λ)", "-1.6"])) == [("wrong",), ("carried",)]


def test_each_branch_is_tried_however_narrow_and_wherever_the_draws_fall():
    template = one_formula(
        "negative_gradient(y, F)", "{y: 'integers(5000, 9000)', F: y - 50}", top="convention: {loss: huber, delta: 1.5}"
    )
    right = ["max(-1.5, min(1.5, y-F))", "y-F if |y-F|<=δ else δ sign(y-F)", "(y-F) min(1, 1.5/|y-F|)"]
    assert verdicts_of(template, *right) == [("right",)] * 3
    wrong = ["1.5", "1.5 sign(y-F)", "min(1.5, y-F)", "y-F if |y-F|<=1.3 else 1.5 sign(y-F)", "y-F if |y-F|<1.5"]
    assert {verdict for verdict, *_ in verdicts_of(template, *wrong)} == {"wrong"}
    assert verdicts_of(template, "y-F") == [("wrong", "no-clipping")]


def test_forms_that_agree_only_on_the_labels_are_right():
    draw = "{y: 'choice(-1, 1)', F: 'integers(1, 9) / 10'}"
    template = one_formula("hessian(y, F)", draw, top="loss: log(1 + exp(-y*F))")
    assert verdicts_of(template, "e^F/(1+e^F)^2", "σ(yF)(1-σ(yF))", "y e^F/(1+e^F)^2") == [("right",)] * 2 + [
        ("wrong",)
    ]
    template = one_formula("negative_gradient(y, F)", "{y: 1, F: 0.5}", top="loss: log")
    found = verdicts_of(template, "y - 1/(1+e^-F)", "(2y-1)/(1+e^((2y-1)F))", "1 - σ(F)", "y - F")
    assert found == [("right",), ("right",), ("wrong",), ("wrong", "log-odds-for-probability")]


def test_the_best_constant_for_labels_is_a_formula_in_them():
    template = one_formula("start(y)", "{y: [1, 0, 1, 1, 0]}", "[y]", "loss: log")
    assert verdicts_of(template, "ln(Σy/Σ(1-y))", "logit(ȳ)") == [("right",)] * 2
    template = one_formula("start(y)", "{y: [1, -1, 1, 1, -1]}", "[y]", "loss: e^-yF", ", key: artanh(mean(y))")
    assert verdicts_of(template, "ln(Σ(y>0)/Σ(y<0))/2", "ȳ") == [("right",), ("wrong", "mean-for-minimum")]


def test_the_letters_of_the_printed_loss_may_be_used():
    template = one_formula("derivative(y, F0)", "{y: 3, F0: 1}", "[y, F0]", "loss: poisson")
    assert verdicts_of(template, "e^F - y", "μ - y", "exp(F_0) - y") == [("right",)] * 3


def test_a_score_is_tried_with_either_sign():
    template = one_formula("hessian(y, F)", "{y: 'integers(1, 9)', F: 'integers(1, 9) / 10'}", top="loss: poisson")
    assert verdicts_of(template, "e^F", "e^|F|") == [("right",), ("wrong",)]


def test_a_constant_may_be_given_to_the_stated_places_and_buys_no_more():
    template = one_formula("negative_gradient(y, F)", "{y: 4, F: 2}", top="loss: (log2(y) - log2(F))**2 / 2")
    found = verdicts_of(template, *(f"{own}*log2(y/F)/F" for own in ("1/ln 2", "1.44", "1.4427", "1.43", "1.4", "1")))
    assert [verdict for verdict, *_ in found] == ["right"] * 3 + ["wrong"] * 3
    assert verdicts_of(template, "0.01*1e9 - 1e7 + y") == [("wrong",)]


@pytest.mark.parametrize(
    ("step", "of", "key", "other"),
    [
        ("start(y)", "[y]", "sum(y)/n", "ȳ"),
        ("leaf_weight(y, F, lam)", "[y, F, lam]", "-sum(y)/(sum(F) + lam)", "-Σy_i/(λ + ΣF_i)"),
        ("objective_gradient(y, F)", "[y, F]", "(y - F)/n", "y/n - F/n"),
        ("vote_weight(eps)", "[eps]", "ln((1 - eps)/eps)/2", "ln √(1/ε - 1)"),
        ("lam * log2(y)", "[y]", "lam*log_2(y)", "λ log₂ y"),
    ],
)
def test_the_key_is_found_from_the_steps(step, of, key, other):
    template = one_formula(step, "{y: [4, 9, 2], F: [1, 5, 3], lam: 3, eps: 0.2}", of)
    sheet = quizgen.open_set(issue(template))
    assert sheet.mark("s001", {}).marks["1a"].expected == key
    assert verdicts_of(template, key, other) == [("right",)] * 2


@pytest.mark.parametrize("score", ["y - 2", "y - nonzero(1, 3)", "mean(y)"])
def test_names_are_varied_apart_though_the_template_ties_them(score):
    template = one_formula("residuals(y, F)", f"{{y: [4, 9, 2], F: '{score}'}}")
    assert [verdict for verdict, *_ in verdicts_of(template, "y - F", "2", "|y-F|", "y - ȳ")] == ["right"] + [
        "wrong"
    ] * 3


def test_a_name_that_follows_from_the_others_may_be_used_for_them():
    template = """
        title: T
        loss: log
        draw: {y: 'choice(0, 1)', F: 'nonzero(-2, 2)'}
        steps: {p: probability(F), g: 'derivative(y, F)'}
        parts:
          - {answer: g, type: formula, of: [y, F, p], ask: A}
          - {answer: g, type: formula, of: [y, p], key: p - y, ask: B}
    """
    assert verdicts(judged(template, ["p - y", "(p-y)p/p"]) + judged(template, ["σ(F)-y"])[:1]) == [("right",)] * 3


@pytest.mark.parametrize(
    ("step", "of", "more", "message"),
    [
        ("start(y)", "[F]", "", "not worked out from F"),
        ("median(y)", "[y]", "", "no formula in y alone"),
        ("y - F", "[y]", "", "no formula in y alone"),
        ("y - F", "[y, z]", "", "'z' is not a drawn or step name"),
        ("y - F", "[y, F]", ", key: F - y", "does not agree with the step"),
        ("y - F", "[y, F]", ", places: 3", "'places' is not a key of this kind of part"),
    ],
)
def test_an_author_is_told_why_there_is_no_key(step, of, more, message):
    with pytest.raises(InputError, match=message):
        issue(one_formula(step, "{y: [4, 9, 2], F: [1, 5, 3]}", of, more=more))


def test_the_sheet_holds_no_key_and_withheld_feedback_gives_no_value_away():
    sheet = quizgen.open_set(issue(QUARTIC))
    assert "which may use $y$ and $F$" in sheet.worksheet("s001", "md") and "^{3}" not in sheet.worksheet("s001", "md")
    assert "(y - F)^{3}" in sheet.key("s001", "md") and "chain rule" in sheet.key("s001", "md")
    assert sheet.mark("s001", {"1a": "yF"}).marks["1a"].reasons == ("Your formula is not equivalent to the right one.",)
    example = sheet.mark("s001", {"1a": "yF"}, solutions=True).marks["1a"].reasons[1]
    y, F, yours, right = (float(piece.rpartition("= ")[2]) for piece in example.split("$")[1::2])
    assert math.isclose(yours, y * F) and math.isclose(right, (y - F) ** 3)


def test_the_point_that_shows_a_formula_wrong_is_one_row_of_short_numbers():
    template = one_formula("y * exp(F)", "{y: [1, -1, 1], F: [0.5, -0.3, 0.2]}")
    y, F, yours, right = (
        float(piece.split()[-1]) for piece in judged(template, ["e^F"])[0].reasons[1].split("$")[1::2]
    )
    assert (y, F % 1) == (-1, 0) and yours == -right == round(math.exp(F), 4)


def test_a_students_formula_costs_bounded_time_and_memory():
    folder = issue(QUARTIC, students=10)
    towers = [
        "9^9^9^9^9^9^9^9",
        "(y-F)^3 + 0*" + "(" * 18 + "y/(y+0.001)" + ")^12" * 18,
        "(y-F)^3+0*" + "ln(2+" * 9 + "y" + ")" * 9 + "+0*e^-e^y" * 9,
        "e^" * 19 + "y",
        "(y-F)^1e60",
        "(1e60^12)^12^12 y F",
        "y" * 70,
        "(" * 12 + "y" + ")^12" * 12,
        "yF if y > 0 else 1/(F-F) + ((9^999)^999)^999",
        "0.11y+0.12F+" * 20 + "y",
    ]
    rows = [[f"s{at:03}", text, "7.31", text, "2.5"] for at, text in enumerate(towers, 1)]
    result = capped("grade", folder, write_rows("in.csv", [["student", "1a", "1b", "1c", "1d"], *rows]))
    assert result.returncode == 0, result.stderr


def test_fifteen_lines_set_derive_then_apply():
    template = """
        title: A new loss
        loss: (y - F)**4 / 4
        draw: {y: 'integers(5, 9)', F: 'y - nonzero(-3, 3)'}
        steps: {g: 'negative_gradient(y, F)', F_new: 'update(F, g, 0.1)'}
        statement: A row has $y = {{ y }}$ and $F = {{ F }}$.
        parts:
          - {answer: g, type: formula, of: [y, F], ask: Derive the pseudo-residual.}
          - {answer: F_new, ask: Take one step of size 0.1.}
          - type: text
            ask: Why is this loss sensitive to outliers?
            rubric: [{points: 1, text: The gradient grows with the cube of the residual}]
    """
    (checked,) = quizgen.check(write("t.yaml", template))
    assert (checked.error, checked.warnings) == (None, [])
