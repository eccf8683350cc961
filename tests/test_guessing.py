"""`check` finds what can be guessed. The banks of release 0.1.0 are known to hold such faults."""

import pytest
from support import ROOT, manifest, write

import quizgen
from quizgen.authoring.assignment import load_sources
from quizgen.generator.sheets import variants

OLD = {
    entry["id"].split("/")[-1]: entry["text"] for entry in manifest(ROOT / "tests/fixtures/format-1-banks")["problems"]
}
SUM = """
    title: T
    draw: {{{draw}}}
    steps: {{answer: '{answer}'}}
    statement: '{{{{ a }}}} {{{{ b }}}}'
    parts: [{{answer: answer, ask: Find it.}}]
"""


def warnings(text, count=60):
    (found,) = quizgen.check(write("t.yaml", text), variants=count)
    assert not found.error
    return " | ".join(found.warnings)


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("absolute-round", "the best split is 3 rows against 3 in 100%"),
        ("huber-round", "the best split is 3 rows against 3 in 100%"),
        ("quantile-round", "box 2 of the answer is the largest of y - F0 right of t in 100%"),
        ("classification-round", "part b: the boxes mirror each other: box 2 is minus box 1"),
        ("poisson-round", "the boxes mirror each other: box 2 is minus box 1 in 100%"),
        ("final-vote", "part c: the answer is the median of h"),
        ("learning-rate", "larger.' and 'Every round lowers the error on every training row.' read as opposites"),
        ("adaboost", "has lost weight.' and 'The rows that it got right have gained weight.' read as opposites"),
        ("regularised-trees", "the longest option is right"),
        ("given-trees", "part b: the question does not say whether it means before or after the learning rate"),
    ],
)
def test_the_first_releases_faults_are_found(problem, words):
    (text,) = (text for name, text in OLD.items() if name.lstrip("0123456789-") == problem)
    assert words in warnings(text)


def test_an_option_that_is_right_too_often_is_found():
    (text,) = (text for name, text in OLD.items() if name.endswith("does-it-help"))
    assert "can be guessed (It raises the loss." in warnings(text, 200)


@pytest.mark.parametrize(
    ("draw", "answer", "words"),
    [
        # The right method may itself be a simple rule.
        ("a: 'integers(1, 50, size=4)', b: 'integers(1, 9)'", "max(a - b)", ""),
        ("a: 'integers(1, 50)', b: 'integers(1, 9)'", "[a * b, -a * b]", ""),
        ("a: 'integers(1, 50, size=3)', b: 'integers(1, 9)'", "mean(a)", ""),
        # Here the draws make a simpler rule do.
        (
            "b: 'integers(1, 9)', a: 'integers(10, 50) + b * shuffled([-1, 0, 1])'",
            "mean(a)",
            "is the median of a in 100%",
        ),
        ("a: 'integers(1, 40, size=3)', b: 'integers(41, 99)'", "max(a, b)", "the answer is b in 100%"),
        ("a: 'integers(1, 99, size=3)', b: 1", 'start(a, loss="quantile", q=0.9)', "is the largest of a in 100%"),
        ("a: 'integers(1, 90)', b: 100 - a", "[a / 100, b / 100]", "box 2 is 1 minus box 1 in 100%"),
        ("a: 'integers(1, 90)', b: 'integers(1, 9)'", "[a * b, floor(b / 9)]", "box 2 of the answer is 0 in"),
    ],
)
def test_a_shortcut_is_told_from_the_method(draw, answer, words):
    found = warnings(SUM.format(draw=draw, answer=answer))
    assert words in found
    assert bool(found) == bool(words)


def test_a_key_that_keeps_its_rank_among_the_options_is_found():
    template = """
        title: T
        draw: {a: 'integers(10, 900)'}
        steps: {b: 3 * a + 1}
        mistakes: {one: {b: a}, two: {b: 2 * a}, three: {b: a + 1}}
        statement: '{{ a }}'
        parts: [{answer: b, type: choice, ask: 'Which?'}]
    """
    assert "the key is number 4 of the options by size in 100%" in warnings(template)


def test_hedged_truths_and_absolute_falsehoods_are_found():
    true = [f"{{text: {thing} can rust, correct: true}}" for thing in ("Iron", "Steel", "Nails")]
    false = [f"{{text: {thing} always floats}}" for thing in ("Lead", "Gold", "Tin")]
    template = f"title: T\nparts: [{{ask: Which, type: multi-select, show: 3, options: [{', '.join(true + false)}]}}]"
    assert "tell true from false in 6 of the 6" in warnings(template)


def test_a_heating_bill_is_corrected_by_a_believable_amount():
    (problem,) = load_sources("residuals/overshoot").problems
    assert all(abs(own.values["h"]) < own.values["F"] / 2 for own in variants(problem, 60, "test"))
