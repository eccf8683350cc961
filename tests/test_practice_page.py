"""The practice page as a student uses it on a phone, in each browser."""

import pytest
from selenium.webdriver import Keys
from support import TABLED, UPDATE_KEY, write

import quizgen

ONE = (
    "title: One\ndraw: {a: 'integers(2, 9)'}\nsteps: {b: a * 0 + 5}\nstatement: '{{ a }}'\nparts: [{answer: b, ask: b}]"
)
WORDS = """
    title: Words
    parts:
      - type: text
        ask: Why?
        rubric: [{points: 2, text: Names the cause}, {points: 1, text: Gives a case}, {points: -1, text: Rambles}]
"""


def open_page(tab, *templates, name="practice.html"):
    sources = [write(f"{number}.yaml", text) for number, text in enumerate(templates)]
    tab.visit(quizgen.practice(sources, name, variants=3).path)
    tab.shows("#problem h2", "1.")


def check(tab, label, *values):
    tab.type(label, *values)
    tab.press(Keys.ENTER)
    return tab.text(f'[data-label="{label}"] > .mark')


def test_work_is_kept_and_a_verdict_stands_only_beside_its_answer(tab):
    open_page(tab, TABLED, ONE)
    assert check(tab, "1a", *UPDATE_KEY[0].split(", ")) == "Right."
    assert tab.is_on_screen('[data-label="1a"] .mark')
    assert "rounded too far" in check(tab, "1b", "2.8")
    tab.type("1d", "19/")
    tab.click("#next")
    tab.shows("#problem h2", "2. One")
    assert tab.is_on_screen("#problem h2")
    tab.click("#next")
    tab.shows("#problem h2", "1. An update")
    assert tab.is_on_screen("#problem h2")
    tab.reload()
    tab.shows('[data-label="1a"] .mark', "Right.")
    assert tab.each('[name="1d"]', "it.value") == ["19/"] and tab.text("#states td") == "Started Not started"
    tab.type("1a", "2", "-3", "4")
    assert tab.text('[data-label="1a"] .mark') == ""


def test_the_page_says_what_is_solved_and_why_not_and_another_page_is_unaffected(tab):
    open_page(tab, ONE)
    tab.click(".reveal")
    assert "Right. These numbers no longer count" in check(tab, "1a", "5") and tab.is_on_screen("#standing")
    tab.reload()
    tab.shows("#states td", "Not counted: the working was shown")
    open_page(tab, ONE, name="other.html")
    assert check(tab, "1a", "5") == "Right. Solved: every part is right."
    assert tab.text("#states td") == "Solved" and tab.each("option", "it.textContent") == ["1. One ✓"]
    tab.click("#again")
    tab.wait(lambda: tab.each("#problem input", "it.value") == [""], lambda: "the old answer is still there")


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_a_student_marks_their_own_words_against_the_rubric(tab):
    open_page(tab, WORDS)
    tab.click(".check")
    assert "Names the cause" not in tab.text("#problem")
    tab.type("1a", "Because.")
    tab.click(".check")
    assert "Mark it yourself" in tab.text(".mark") and "Names the cause (2)" in tab.text(".rubric")
    for item, verdict in ((1, "Partly right"), (2, "Right, by"), (3, "Partly right")):
        tab.click(f".rubric label:nth-child({item}) input")
        assert tab.text(".mark").startswith(verdict)
    tab.reload()
    tab.shows(".mark", "Partly right")
