"""`solve` on tables as people have them: categories, gaps, weights, exposures and several classes."""

import json
import math
import re

import pytest
from support import cli, write

import quizgen
from quizgen import InputError

TEXTBOOK = "x,y\n1,1\n2,2\n3,8\n4,9\n5,13\n"
POLICIES = """
    age,<i>area,years,cars,claims,cost,tier,lapsed
    21,<b>city$,1.5,2,3,4.5,<u>gold*,yes
    34,town,2,1,1,2,basic,no
    ,rural,0.5,3,0,1.25,basic,no
    45,<b>city$,3,0,4,6,plus,yes
    52,NA,1,2,0,3,plus,no
    n/a,town,2.5,1,2,9,<u>gold*,yes
    67,rural,4,2,1,0.5,basic,no
    29,Town,1,1,2,7,plus,no
"""


def solve(text, target="y", **options):
    return json.loads(quizgen.solve(write("t.csv", text), target, format="json", **{"rounds": 1, **options}))


def tree(text, **options):
    return solve(text, **options)["rounds"][0]["tree"]


def test_categories_are_cut_in_order_of_their_means_whatever_their_case():
    found = tree("kind,y\nred,1\nblue,9\nGreen,2\nBLUE,11\n green ,3\n,10\n")
    assert found == {"feature": "kind", "categories": ["red", "Green"], "missing": "right", "left": -4, "right": 4}


def test_a_category_is_one_however_its_letters_are_encoded_and_a_sign_is_no_gap():
    assert tree("kind,y\ncafé,0\ncafe\u0301,2\nｃａｆé.,1\n$,19\n€,20\n")["categories"] == ["café"]
    assert tree("kind,y\n$,0\n€,9\n$,1\n")["categories"] == ["$"]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "?", "-", "null", "None", "missing"])
def test_a_missing_number_goes_the_better_way(gap):
    found = tree(f"x,y\n1,0\n2,10\n3,12\n{gap},2\n")
    assert found == {"feature": "x", "threshold": 1.5, "missing": "left", "left": -5, "right": 5}


def test_the_stated_order_of_categories_is_the_one_that_is_used():
    # Leaves of this loss would be medians, which put a before b. The mean signs put b before a.
    write("t.csv", "kind,y\na,1\na,4\na,50\nb,4\nb,4.5\nb,4.5\nc,5\nc,60\nc,70\n")
    text = quizgen.solve("t.csv", "y", loss="absolute", rounds=1, start="4.6")
    assert "in order of their means" in text and "is in {b, a}" in text
    assert "in order of the leaf weight" in quizgen.solve("t.csv", "y", method="xgboost", rounds=1)


def test_missing_numbers_may_be_split_from_all_the_rest():
    assert tree("x,y\n1,0\n2,2\n,10\n") == {"feature": "x", "categories": [], "missing": "left", "left": 6, "right": -3}


def test_numbers_and_bands_can_be_categories():
    text = "zone,y\n1,0\n2,9\n3,0\n2.0,9\n"
    assert tree(text, categories="zone")["categories"] == ["1", "3"]
    assert tree("age,y\n<25,9\n25-64,0\n65+,9\n25-64,0\n")["categories"] == ["25-64"]


@pytest.mark.parametrize(
    ("method", "loss"),
    [("gradient", loss) for loss in ("absolute", "huber", "quantile", "abs(y - F)")]
    + [(method, loss) for method in ("gradient", "xgboost", "adaboost") for loss in ("log", "softmax")]
    + [(method, "(y - F)**4 / 4 + F**2") for method in ("gradient", "xgboost")],
)
def test_a_weight_counts_a_row_that_many_times(method, loss):
    top = {"log": 2, "softmax": 3}.get(loss, 20)
    data = [(x, (x * x * 7 + x // 2) % top, w) for x, w in zip(range(1, 8), (2, 1, 3, 1, 4, 2, 1))]
    options = {"method": method, "rounds": 2} | ({} if method == "adaboost" else {"loss": loss})
    weighted = solve("x,y,w\n" + "".join(f"{x},{y},{w}\n" for x, y, w in data), weight="w", **options)
    repeated = solve("x,y\n" + "".join(f"{x},{y}\n" * w for x, y, w in data), **options)
    firsts = [sum(w for *_, w in data[:row]) for row in range(len(data))]
    ours, theirs = (found["rounds"][1] for found in (weighted, repeated))
    assert ours["predictions"] == [pytest.approx(theirs["predictions"][row]) for row in firsts]
    assert ours.get("loss", ours.get("error")) == pytest.approx(theirs.get("loss", theirs.get("error")))


def test_a_row_of_no_weight_is_predicted_but_not_fitted():
    (done,) = solve("x,y,w\n0,99,0\n1,2,1\n2,6,3\n", weight="w")["rounds"]
    assert done["predictions"] == [2, 2, 6]


def test_an_exposure_makes_the_loss_poisson_and_the_score_a_log_rate():
    text = "x,y,years\n1,1,4\n2,5,2\n"
    found = solve(text, exposure="years")
    assert (found["start"], found["rounds"][0]["predictions"]) == (0, [-0.75, 1.5])
    page = quizgen.solve("t.csv", "y", exposure="years")
    assert r"\mu = \text{exposure} \times e^{F}" in page and r"\mu = e^{F}" not in page


def test_three_classes_get_a_score_each():
    found = solve("x,y\n1,b\n2,b\n3,a\n4,c\n")
    assert found["classes"] == ["a", "b", "c"]
    assert found["start"] == pytest.approx([math.log(share) for share in (0.25, 0.5, 0.25)])
    # Class b's leaves are ±(2/3)(1/2)/(1/4).
    assert [row[1] - math.log(0.5) for row in found["rounds"][0]["predictions"]] == pytest.approx(
        [4 / 3] * 2 + [-4 / 3] * 2
    )
    (done,) = solve("x,y\n1,b\n2,b\n3,a\n4,c\n", method="adaboost")["rounds"]
    assert (done["error"], done["alpha"]) == (0.25, pytest.approx(math.log(6)))
    assert (done["tree"]["left"], done["weights"][3]) == ("b", pytest.approx(2 / 3))


def test_the_sse_stands_beside_the_loss():
    assert [done["sse"] for done in solve(TEXTBOOK, rounds=2)["rounds"]] == [14.5, 3.25]
    assert "loss 1.45, SSE 14.5" in quizgen.solve("t.csv", "y", rounds=2, format="html")
    # The signs (-1, -1, 0, 1, 1) have an SSE of 4, and either best split leaves 2/3.
    text = quizgen.solve("t.csv", "y", rounds=1, loss="absolute")
    assert re.search(r"pseudo-residuals is \$4\$ about their mean, and \S+ 0.6667", text)


QUARTIC = "(y - F)**4 / 4"


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("cost", {"weight": "cars"}),
        ("cost", {"weight": "cars", "loss": "huber"}),
        ("cost", {"weight": "cars", "loss": "gamma", "exposure": "years"}),
        ("cost", {"weight": "cars", "loss": QUARTIC, "exposure": "years"}),
        ("cost", {"weight": "cars", "loss": QUARTIC, "convention": {"leaves": "exact"}}),
        ("cost", {"weight": "cars", "loss": QUARTIC, "method": "xgboost"}),
        ("claims", {"exposure": "years", "method": "xgboost"}),
        ("claims", {"loss": "tweedie"}),
        ("lapsed", {"weight": "cars"}),
        ("lapsed", {"weight": "cars", "method": "adaboost"}),
        ("tier", {}),
        ("tier", {"weight": "cars", "method": "xgboost"}),
        ("tier", {"weight": "cars", "method": "adaboost"}),
    ],
    ids=str,
)
def test_every_kind_of_data_is_written_out_and_its_words_stay_text(target, options):
    options = {
        "features": ["age", "<i>area"],
        "rounds": 2,
        "depth": 1 if "adaboost" in options.values() else 2,
    } | options
    for form in ("md", "html"):
        page = quizgen.solve(write("t.csv", POLICIES), target, format=form, **options)
        assert "Round 1" in page and "missing" in page
        assert not re.search(
            r"(?<!\\)<[ibu]>(area|city|gold)|nan\b|None", re.sub(r"base64,\S*", "", page.partition("<script")[0])
        )


def test_the_command_takes_the_columns_roles():
    options = ["--weight", "cars", "--exposure", "years", "--category", "tier", "--feature", "age", "--format", "json"]
    found = json.loads(cli("solve", write("t.csv", POLICIES), "--target", "claims", *options).stdout)
    assert found["start"] == pytest.approx(math.log(13 / 20))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x,y\n1 kg,1\n2 kg,2\n", {}, "line 2: '1 kg' under 'x' is not a number"),
        ("x,y\n2024-01-05,1\n2024-02-05,2\n", {}, "is not a number.*--category"),
        ("who,y\nAda,1\nBo,2\nCy,3\nDi,4\n", {}, "'who' has another text in every row"),
        ("x,y\n1,2\n2,NA\n", {}, "line 3: 'y' is missing"),
        ("x,y\n1,2\n2,5\n3,many\n", {}, "line 4: 'many' under 'y' is not a number"),
        ("x,y,w\n1,2,1\n2,5,-1\n", {"weight": "w"}, "line 3: '-1' under 'w' is not a weight"),
        ("x,y,w\n1,2,1\n2,5,\n", {"weight": "w"}, "line 3: 'w' is empty"),
        ("x,y,w\n1,2,0\n2,5,0\n", {"weight": "w"}, "every weight"),
        ("x,y,w\n1,2,1\n2,5,0\n", {"exposure": "w"}, "line 3: '0' under 'w' is not an exposure"),
        ("x,y,w\n1,2,1\n2,5,1\n", {"exposure": "w", "loss": "squared"}, "does not apply to the squared loss"),
        ("x,y,w\n1,2,1\n2,5,1\n", {"weight": "y"}, "cannot also be"),
        (
            "x,y,w\n1,2,1\n2,5,1\n",
            {"weight": "w", "loss": "absolute", "convention": {"quantiles": "interpolate"}},
            "interpolated",
        ),
        ("x,y\n1,2\n2,0\n", {"loss": "gamma"}, "line 3: '0' under 'y' is not above zero"),
        ("x,y\n1,2\n2,-1\n", {"loss": "tweedie"}, "line 3: '-1' under 'y' is not zero or more"),
        ("x,y\n1,a\n2,b\n3,c\n", {"loss": "log"}, "--loss softmax"),
        ("x,y\n1,a\n2,b\n3,c\n", {"loss": "squared"}, "holds 3 classes"),
        (TEXTBOOK, {"method": "adaboost"}, "too many to be classes"),
        (TEXTBOOK, {"loss": "(y - F)**3"}, "--loss.*has no minimum"),
        ("x,y\n1,1\n2,1\n", {"loss": "exp(-y * F)"}, "no minimum over these rows"),
    ],
)
def test_bad_input(text, options, words):
    with pytest.raises(InputError, match=re.compile(words, re.DOTALL)):
        solve(text, **options)


@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), ("0", "1"), ("-1", "1")])
@pytest.mark.parametrize(
    ("loss", "start"), [("exp(-y*F)", math.log(1.5) / 2), ("log(1+exp(-y*F))", math.log(1.5)), ("max(0, 1-y*F)", 1)]
)
def test_a_loss_of_the_margin_takes_labels_as_minus_one_and_one(no, yes, loss, start):
    table = write("t.csv", f"x,y\n1,{no}\n2,{yes}\n3,{no}\n4,{yes}\n5,{yes}\n")
    assert json.loads(quizgen.solve(table, "y", loss=loss, rounds=1, format="json"))["start"] == pytest.approx(start)
    said = f"The label {yes} is read as $1$, and {no} as $-1$."
    assert (said in quizgen.solve(table, "y", loss=loss, rounds=1)) == (no != "-1")


def test_any_other_formula_keeps_labels_of_zero_and_one():
    table = write("t.csv", "x,y\n1,no\n2,yes\n3,no\n4,yes\n5,yes\n")
    found = json.loads(quizgen.solve(table, "y", loss="log(1+exp(F)) - y*F", rounds=1, format="json"))
    assert found["start"] == pytest.approx(math.log(1.5))


@pytest.mark.parametrize("loss", ["(y-F)^3", "y-F"])
def test_a_loss_with_no_minimum_is_quoted_as_typed(loss):
    with pytest.raises(InputError, match=re.escape(f"--loss: the loss '{loss}' has no minimum")):
        quizgen.solve(write("t.csv", "x,y\n1,1\n2,8\n"), "y", loss=loss)
