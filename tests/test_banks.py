"""Every built-in problem: its printed key, its working, its variety, and how its mistakes are marked."""

import random
import re
from pathlib import Path

import pytest
from simulation import mistake_trial
from support import BANKS, BUILT_IN, by_student, exact, items, read_rows, write_rows

import quizgen
from quizgen.authoring.assignment import load_sources
from quizgen.engine.explanation import working
from quizgen.generator.separation import TIE, clashes
from quizgen.generator.sheets import variants
from quizgen.reading.typed import read_numbers
from quizgen.steps.notation import BREAK
from quizgen.steps.writer import Equation


def test_each_bank_has_its_share_of_tagged_problems():
    for bank, least in zip(BANKS, (9, 6, 8, 5, 5, 8, 7, 14, 4, 6, 12), strict=True):
        listings = quizgen.list_problems(bank)
        assert len(listings) >= least
        assert all(listing.objectives and listing.difficulty for listing in listings)


@pytest.mark.sweep
def test_check_finds_no_error_or_warning():
    assert [
        (found.source, found.error, found.warnings)
        for found in quizgen.check(variants=60)
        if found.error or found.warnings
    ] == []


def assert_full_marks(grades, bank):
    """One part of `derivations` is written, and waits for a person or is left blank."""
    marks, students = read_rows(grades / "marks.csv"), by_student(grades / "gradebook.csv").values()
    waiting = [row for row in marks if row["verdict"] != "right"]
    assert [row["part"] for row in waiting] == ["12f"] * len(students) * (bank == "derivations")
    assert {row["verdict"] for row in waiting} <= {"pending", "blank"}
    assert waiting or {(row["percent"], row["status"]) for row in students} == {("100", "graded")}


@pytest.mark.parametrize("bank", BANKS)
def test_the_answers_as_printed_in_the_key_score_full_marks(bank):
    folder = quizgen.generate(bank, "set", students=8, seed=bank, formats="md").folder
    table = []
    for person in read_rows(folder / "students.csv"):
        key = (folder / person["worksheet"].replace("worksheets", "keys")).read_text(encoding="utf-8")
        assert not re.search(r"- -\d|\+ -\d|-0(?![.\d])|-0\.0+(?!\d)|\d\.\d{9}", key)
        for label, printed in re.findall(r"\*\*Key (\w+):\*\* (.*)", key):
            # A student copies the last thing printed: the rounded number, the formula, or the letters.
            copied = printed.split(r"\approx")[-1].strip("$ ") if printed[0] == "$" else printed.split(":")[0]
            table.append([person["student"], label, copied])
        assert not re.search(r"\w'\}|\\mathrm\{(repeat|column|row)|_\{\\mathrm\{arg", key)  # no prime, and no code
    quizgen.grade(folder, write_rows("typed.csv", [["student", "part", "answer"], *table]), feedback=False)
    assert_full_marks(folder / "grades", bank)
    quizgen.grade(folder, folder / "answers.csv", "again", feedback=False)
    assert_full_marks(Path("again"), bank)


@pytest.mark.parametrize("source", BUILT_IN)
def test_one_mistake_is_named_unpaid_and_charged_once(source):
    tally = mistake_trial(source, 8, "test")
    made = tally.pop("mistakes", 0)
    assert not +tally
    assert made or source.startswith("concepts")


def as_list(tex):
    """With each matrix written as a vector."""
    return re.sub(r" & | \\\\ ", ", ", tex).replace(r"\begin{pmatrix} ", "(").replace(r" \end{pmatrix}", ")")


@pytest.mark.sweep
def test_each_printed_substitution_comes_to_its_printed_result():
    checked = 0
    for problem in load_sources(BANKS).problems:
        for variant in variants(problem, 3, "working"):
            assert not any(clash.level == TIE for clash in clashes(variant))
            for block in (
                block for node in problem.worked for block in working(variant, node) if isinstance(block, Equation)
            ):
                _, *links = re.split(rf"{re.escape(BREAK)}(?:=|\\approx) ", as_list(block.tex))
                if len(links) > 1 and not re.search(r"mathrm|lvert|lfloor|text|\\ne\b", links[0] + links[-1]):
                    length = links[-1].count(",") + 1
                    worked, stated = (read_numbers(link, length)[0] for link in (links[0], links[-1]))
                    assert list(map(float, worked)) == pytest.approx(
                        list(map(float, stated)), abs=0.6 * 10**-problem.places, rel=2e-4
                    ), block.tex
                    checked += 1
    assert checked > 500


@pytest.mark.parametrize("source", ["residuals/one-row", "residuals/four-conventions", "tuning/rate-and-rounds"])
def test_the_problems_with_fewest_variants_have_two_thousand(source):
    (problem,) = load_sources(source).problems
    assert len(list(variants(problem, 2000, "many"))) == 2000


def test_an_update_sometimes_raises_the_loss():
    folder = quizgen.generate("residuals/does-it-help", "set", students=60, seed="1").folder
    rises = [exact(item["answers"][1]) > exact(item["answers"][0]) for item in items(folder)]
    assert 15 < sum(rises) < 45


def drawn(source, count):
    (problem,) = load_sources(source).problems
    return [variant.values for variant in variants(problem, count, "drawn")]


def test_the_weighted_vote_often_differs_from_the_head_count():
    upsets = [list(own["f"]).count(own["winner"]) < 3 for own in drawn("multiclass/samme-vote", 40)]
    assert 10 < sum(upsets) < 30


def test_a_monotone_split_is_chosen_among_two_or_more():
    for own in drawn("libraries/monotone-split", 20):
        g, h, lam = own["g"], own["h"], own["lam"]
        leaves = [[-sum(g[side]) / (sum(h[side]) + lam) for side in (slice(at), slice(at, 6))] for at in range(1, 6)]
        assert sum(own["direction"] * (right - left) > 0 for left, right in leaves) >= 2


def test_ordered_statistics_have_mixed_labels_and_no_two_histories_alike():
    for own in drawn("libraries/ordered-statistics", 20):
        histories = {tuple(own["y"][own["x"] == kind]) for kind in own["kinds"]}
        assert len(histories) == 3
        assert sum(len(set(labels)) == 2 for labels in histories) >= 2


@pytest.mark.parametrize("bank", BANKS)
@pytest.mark.sweep
def test_numbers_that_are_wrong_at_random_are_all_marked(bank):
    """They take the search for slips through every step, as known mistakes do not."""
    folder, choose = quizgen.generate(bank, "set", students=4, seed=bank, formats="md").folder, random.Random(1)

    def spoil(number):
        return f"{float(number[0]) + choose.uniform(1, 9):.2f}" if choose.random() < 0.4 else number[0]

    table = [
        [row["student"], part, re.sub(r"-?\d+(\.\d+)?(?![\d/])", spoil, key)]
        for row in read_rows(folder / "answers.csv")
        for part, key in list(row.items())[1:]
    ]
    quizgen.grade(folder, write_rows("typed.csv", [["student", "part", "answer"], *table]), feedback=False)
    marks = read_rows(folder / "grades" / "marks.csv")
    assert len(marks) == len(table)
    assert all(row["verdict"] == "right" for row in marks if row["answer"] == row["expected"] != "")
