"""Working an instructor's own table."""

import json
import math

import pytest
from support import cli, write

import quizgen
from quizgen import InputError

TABLE = "x,y\n1,1\n2,2\n3,8\n4,9\n5,13\n"


def solve(text, target="y", **options):
    return json.loads(quizgen.solve(write("t.csv", text), target, format="json", **options))


@pytest.mark.parametrize("text", [TABLE, "Rents\n\nX;Y\n1,0;1\n2;2,00\n\n3;8\n4;9\n5;13\n", TABLE.replace(",", "\t")])
def test_the_textbook_stumps(text):
    found = solve(text, rounds=2)
    assert found["start"] == 6.6
    assert [done["predictions"] for done in found["rounds"]] == [[1.5, 1.5, 10, 10, 10], [0.75, 0.75, 9.25, 9.25, 13]]


def test_the_working_shows_every_stage():
    text = cli(
        "solve",
        write("t.csv", TABLE),
        "--target",
        "y",
        "--rounds",
        1,
        "--convention",
        "scale=full",
        "--convention",
        "reduce=sum",
    ).stdout
    for stage in (
        "= 6.6$$",
        "= 101.2$",
        r"$x < 2.5$ $\checkmark$",
        "= -5.1$$",
        "= (1.5, 1.5, 10, 10, 10)$",
        "= 14.5$",
    ):
        assert stage in text


def test_absolute_loss_takes_a_zero_sign_and_midpoint_medians():
    (done,) = solve(TABLE, loss="absolute", rounds=1)["rounds"]
    assert done["residuals"] == [-1, -1, 0, 1, 1]
    assert (done["tied"], done["predictions"]) == (True, [1.5, 1.5, 9, 9, 9])
    assert "2 splits tie" in quizgen.solve("t.csv", "y", loss="absolute", rounds=1)


def test_a_tie_goes_to_the_lowest_threshold_of_the_first_feature():
    assert solve("a,b,y\n1,1,0\n2,2,5\n3,3,0\n", rounds=1)["rounds"][0]["tree"] == {
        "feature": "a",
        "threshold": 1.5,
        "left": pytest.approx(-5 / 3),
        "right": pytest.approx(5 / 6),
    }


def test_second_order_with_a_start_a_penalty_and_gamma():
    options = {"method": "xgboost", "rounds": 1, "start": 0, "lam": 1, "rate": "0.5"}
    # The split at 2.5 gains 9/3 + 900/4 - 1089/6 = 46.5.
    assert solve(TABLE, gamma="46.5", **options)["rounds"][0]["predictions"] == [0.5, 0.5, 3.75, 3.75, 3.75]
    assert solve(TABLE, gamma=47, **options)["rounds"][0]["predictions"] == [2.75] * 5


@pytest.mark.parametrize(("no", "yes"), [("0", "1"), ("-1", "+1"), ("ham", "Spam"), ("No", "yes"), ("FALSE", "TRUE")])
def test_labels_may_be_numbers_or_words(no, yes):
    text = "x,y\n" + "".join(f"{x},{label}\n" for x, label in enumerate([yes, yes, no, no, yes], 1))
    (done,) = solve(text, method="adaboost", rounds=1)["rounds"]
    assert (done["error"], done["weights"]) == (0.2, [0.125] * 4 + [0.5])
    assert done["predictions"] == pytest.approx([math.log(2) * side for side in (1, 1, -1, -1, -1)])
    assert solve(text, loss="log")["start"] == pytest.approx(math.log(1.5))


def test_adaboost_stops_at_a_perfect_stump_or_a_useless_one():
    assert [done["error"] for done in solve("x,y\n1,0\n2,1\n", method="adaboost")["rounds"]] == [0]
    assert solve("x,y\n1,0\n1,1\n2,0\n2,1\n", method="adaboost")["rounds"] == []


@pytest.mark.parametrize("form", ["md", "html"])
@pytest.mark.parametrize(
    "options",
    [{"loss": loss} for loss in ("squared", "absolute", "huber", "quantile", "log", "poisson")]
    + [{"method": "xgboost", "loss": "log", "gamma": "0.1"}, {"method": "adaboost", "depth": 1}],
    ids=str,
)
def test_every_method_is_written_out_and_headings_stay_text(options, form):
    table = write("t.csv", "<i>a_b$,c,y\n1,5,0\n2,3,1\n3,9,0\n4,1,1\n5,2,1\n6,7,0\n7,8,1\n")
    page = quizgen.solve(table, "y", format=form, **{"depth": 2, **options})
    assert "Round 3" in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (TABLE, {"target": "yy"}, "Did you mean 'y'"),
        (TABLE + "six,1\n", {}, "line 7: 'six' under 'x' is not a number"),
        (TABLE + "6,\n", {}, "line 7: 'y' is empty"),
        ('x,y\n1,"1,234"\n2,5\n', {}, "decimals or thousands"),
        (TABLE, {"loss": "log"}, "two classes"),
        (TABLE, {"lam": 1}, "does not apply"),
        (TABLE, {"method": "xgboost", "loss": "absolute"}, "Hessian"),
        (TABLE, {"rounds": 51}, "limits"),
        ("x,y\n" + "1,2\n" * 201, {}, "201 rows"),
        ("x,y\n1,0\n2,0\n", {"loss": "poisson"}, "breaks down"),
    ],
)
def test_bad_input(text, options, words):
    with pytest.raises(InputError, match=words):
        solve(text, **options)
