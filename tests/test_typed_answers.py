"""Answers as people type them."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import UPDATE, judged, mark, read_rows, typed_cases

from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.typed import read_numbers, read_options


def problem(key, places=2):
    return (
        f"title: T\nplaces: {places}\ndraw: {{k: '{key}', n: 1}}\nparts: [{{answer: k, ask: K}}, {{answer: n, ask: N}}]"
    )


@pytest.mark.parametrize("case", typed_cases(), ids=lambda case: ascii(case["typed"]))
def test_table_of_cases(case):
    row, _ = mark(problem(case["key"], case["places"]), [case["typed"], "1"])
    verdict, _, cause = case["outcome"].partition(": ")
    assert row["verdict"] + (f", named {row['mistake']}" if row["mistake"] else "") == verdict
    reviews = read_rows(next(Path().glob("*/grades/review.csv")))
    assert [cause in review["reason"] for review in reviews] == [True] * (verdict == "unreadable")


@pytest.mark.parametrize(("key", "read_as"), [("1234", "1234"), ("1.234", "1.234"), ("7", "1234 or 1.234")])
def test_read_as_shows_which_reading_counted(key, read_as):
    assert mark(problem(key, 3), ["1,234"])[0]["read_as"] == read_as


@pytest.mark.parametrize(
    "text", ["02-Jan", "Jan-80", "1/2/2027", "02.01.2027", "2027-01-02 00:00:00", "46389", "02. Mrz"]
)
def test_a_date_goes_to_review_with_that_cause(text):
    mark(UPDATE, ["2, -3, 2", text])
    (review,) = read_rows(next(Path().glob("*/grades/review.csv")))
    assert "date" in review["reason"]


cents = st.integers(-(10**9), 10**9).map(lambda n: Fraction(n, 100))


@given(
    cents,
    st.sampled_from([".", ".,", ",", ",.", ", ", ".'", ",\u202f"]),
    st.sampled_from("-−–"),
    st.sampled_from(["{}", "x = {}", "≈{}", " ({}) "]),
)
def test_any_decimal_is_read_back_in_any_style(value, marks, minus, frame):
    text = f"{float(value):_.2f}".translate({ord("."): marks[0], ord("_"): marks[1:], ord("-"): minus})
    assert read_numbers(frame.format(text)) == [(value,)]


@given(
    st.lists(st.fractions(-99, 99, max_denominator=40), min_size=2, max_size=6),
    st.sampled_from([", ", ",", "; ", " ", "\n", "\t"]),
    st.sampled_from(["{}", "({})", "[{}]", "v = ({})"]),
)
def test_any_vector_is_read_back(values, separator, frame):
    assert tuple(values) in read_numbers(frame.format(separator.join(map(str, values))), len(values))


PIECES = [*"0123456789.,;+-*/^()[]{}=%e \n\\_'x²½√−٣:", "**", "ln", "exp", "frac", "999", "or", "r1", "1e9", "c("]


@settings(max_examples=1000)
@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(PIECES), max_size=25).map("".join)), st.integers(1, 4))
def test_any_text_is_read_or_unreadable(text, length):
    with suppress(Unreadable):
        readings = read_numbers(text, length)
        assert readings
        assert all(len(reading) == length for reading in readings)
    with suppress(Unreadable):
        assert read_options(text, ["yes", "$x$", "no"], several=True) <= {0, 1, 2}


@pytest.mark.parametrize(
    "text",
    [
        "(" * 400,
        "-" * 400 + "1",
        "9" * 400,
        "9" * 5000,
        "√" * 5000,
        "exp(" * 90 + "9",
        "9^99^99",
        "1," * 100_000,
        "2^" * 200 + "2",
    ],
    ids=lambda text: ascii(text[:6]),
)
@pytest.mark.parametrize("length", [1, 100])
def test_costly_answers_are_refused(text, length):
    with pytest.raises(Unreadable):
        read_numbers(text, length)


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("b", {1}),
        ("(B)", {1}),
        ("A, C", {0, 2}),
        ("ac", {0, 2}),
        ("A and C", {0, 2}),
        ("B. It falls", {1}),
        ("it rises;it falls", {0, 1}),
        ("cab", {2}),
        ("falls", {1}),
    ],
)
def test_options_by_letter_or_by_their_words(text, chosen):
    assert read_options(text, ["It rises", "It falls", "cab"], several=True) == chosen


@pytest.mark.parametrize("text", ["D", "A, B", "A or B", "2"])
def test_a_single_choice_needs_exactly_one_known_option(text):
    with pytest.raises(Unreadable):
        read_options(text, ["x", "y", "z"], several=False)


@pytest.mark.parametrize(
    ("key", "typed", "points", "cause"),
    [
        ("-3", "(3)", 0, "minus sign"),
        ("[2, -3]", "2; (3)", 0.5, "minus sign"),
        ("3", "10/3 = 3", 0, "sides"),
        ("4.063", "4063", 0, "thousands"),
        ("[1, -12.5]", "1; -12500", 0.5, "thousands"),
        ("17/6", "2.8(3)", 0, "recurring"),
        ("[1, 2, 3, 4]", "1; two; 3; 5", 0.5, "number 2 of 4"),
        ("[1, 2, 3, 4]", "1; 2; (3; 4", 0.75, "number 3 of 4"),
        ("[1, 2, 3, 4]", "(1, 2 or 7, 3, 4)", 0.75, "more than one"),
    ],
)
def test_what_only_a_person_may_accept_goes_to_review_and_the_other_boxes_keep_their_marks(key, typed, points, cause):
    row, _ = mark(problem(key, 3), [typed, "1"])
    (review,) = read_rows(next(Path().glob("*/grades/review.csv")))
    assert (row["verdict"], float(row["points"]), cause in review["reason"]) == ("unreadable", points, True)


@pytest.mark.parametrize("typed", ["(4)", "4063", "10/3 = 3.33"])
def test_an_answer_that_is_wrong_whatever_it_meant_is_just_wrong(typed):
    assert judged(problem("-3"), [typed])[0].verdict == "wrong"


ENERGY = """
    title: T
    draw: {a: 29, v: [1, 2]}
    steps: {b: a / 2}
    statement: A plant makes {{ a }} MWh, which is {{ a }} thousand kWh, at {{ 2 }} km/h.
    parts: [{answer: b, ask: 'Halve it.'}, {answer: v, ask: 'Give both, in kWh.'}]
"""


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (["14.5 MWh", "1 kWh; 2kwh"], "right"),
        (["29/2 km/h", "(1, 2) kWh"], "right"),
        (["15.5 MWh", "3 kWh, 4 kWh"], "wrong"),
        (["14.5 thousand", "1 MWh; 2 MWh"], "unreadable"),
        (["14.5 GWh", "1 J; 2 J"], "unreadable"),
    ],
)
def test_a_unit_that_the_problem_states_may_follow_a_number(typed, verdict):
    assert [own.verdict for own in judged(ENERGY, typed)] == [verdict] * 2


def test_a_scale_that_the_problem_states_is_a_unit():
    template = ENERGY.replace("in kWh", "in thousands of dollars")
    typed = ("1 thousand; 2 thousand dollars", "1 million; 2 million")
    assert [judged(template, ["", own])[1].verdict for own in typed] == ["right", "unreadable"]
