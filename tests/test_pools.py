"""A practice page keeps some of a pool's statements for graded sheets."""

import base64
import gzip
import re

import pytest
from support import issue, write

import quizgen
from quizgen import InputError
from quizgen.authoring.assignment import load_sources
from quizgen.generator.sheets import variants


def pool(size, show="show: 4, ", extra=lambda number: "", kind="multi-select"):
    """The even statements are true."""
    options = (f"{{text: Claim{at}x, correct: {at % 2 == 0}{extra(at)}}}" for at in range(size))
    return f"title: T\nparts: [{{ask: Which, type: {kind}, {show}options: [{', '.join(options)}]}}]"


def claims(text):
    return set(map(int, re.findall(r"Claim(\d+)x", text)))


def practice_text(source, seed):
    page = quizgen.practice(source, f"{seed}.html", variants=60, seed=seed).path.read_text(encoding="utf-8")
    return "".join(gzip.decompress(base64.b64decode(own)).decode() for own in re.findall(r"H4sI[\w+/=]+", page))


def practised(text):
    return claims("".join(practice_text(write("p.yaml", text), seed) for seed in "ab"))


def graded(text):
    sheets = issue(text, students=60, formats="md").glob("worksheets/*.md")
    return [claims(sheet.read_text(encoding="utf-8")) for sheet in sheets]


@pytest.mark.parametrize("kind", ["multi-select", "choice"])
def test_by_default_pages_with_any_seed_show_half_and_each_sheet_is_half_unseen(kind):
    seen, sheets = practised(pool(12, kind=kind)), graded(pool(12, kind=kind))
    assert sorted(at % 2 for at in seen) == [0, 0, 0, 1, 1, 1]
    assert set().union(*sheets) == set(range(12))
    assert all(len(sheet) == 4 and len(sheet - seen) >= 2 for sheet in sheets)


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_part_that_shows_all_its_options_keeps_some_back_too(size):
    seen = practised(pool(size, show=""))
    assert 2 <= len(seen) < size
    assert all(sheet == set(range(size)) for sheet in graded(pool(size, show="")))


def test_marked_options_are_for_practice_alone():
    text = pool(12, extra=lambda at: ", practice: true" * (at < 5))
    assert (practised(text), set().union(*graded(text))) == (set(range(5)), set(range(5, 12)))
    assert practised(pool(6, extra=lambda at: ", practice: true")) == set(range(6))
    with pytest.raises(InputError, match="too few options for practice"):
        issue(pool(12, extra=lambda at: ", practice: true" * (at in (1, 3))))


def test_a_page_says_when_it_cannot_keep_the_right_option_back():
    (note,) = quizgen.practice(write("p.yaml", pool(2, show="", kind="choice"))).notes
    assert "Part a of p has the same right options for everyone" in note
    assert quizgen.practice(write("q.yaml", pool(12)), "q.html").notes == []


def test_no_sheet_shows_two_of_a_group():
    sheets = graded(pool(12, extra=lambda at: f", group: pair{at // 2}"))
    assert all(len({at // 2 for at in sheet}) == 4 for sheet in sheets)
    with pytest.raises(InputError, match="of which a graded sheet can have 3"):
        issue(pool(6, extra=lambda at: f", group: pair{at // 2}"))


def test_no_built_in_statement_is_both_practised_and_graded():
    def shown(problem):
        parts = [part for part in problem.parts if part.show]
        return {text for own in variants(problem, 60, "test") for part in parts for text in part.option_texts(own)}

    for problem in load_sources("concepts").problems[:5]:
        practice, grades = shown(problem.for_practice()), shown(problem)
        assert (len(practice) >= 12, len(grades) >= 16, practice & grades) == (True, True, set())
