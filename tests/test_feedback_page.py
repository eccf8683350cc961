"""What a student is shown once their work is marked."""

import re

import pytest
from support import UPDATE, UPDATE_KEY, issue, write

import quizgen

ANSWERS = {"1a": UPDATE_KEY[0], "1b": "8.5", "1c": "one or two", "1d": "4.75"}


@pytest.mark.parametrize("form", ["html", "md"])
def test_feedback_leads_with_what_was_lost_in_words(form):
    opened = quizgen.open_set(issue(UPDATE))
    page = opened.feedback("s001", ANSWERS, format=form, solutions=True).partition("<main>")[2 * (form == "html")]
    words = " ".join(re.sub(r"<[^>]*>|[*#]", "", page).split())
    lost, waiting = words.partition("1. An update")[0].split("Waiting for your instructor")
    assert "1b" in lost and "1 point lost" in lost and "is the sum; this sheet asks for the mean" in lost
    assert "1a" not in lost and "1c" in waiting and "not charged again: 1d." in waiting
    assert "wrong-reduction" not in words and words.count("Right answer") == 4 and "Answer" not in words
    assert "You lost no marks" in opened.feedback("s001", dict(zip(ANSWERS, UPDATE_KEY)), format=form)
    assert "7 points lost" in opened.feedback("s001", {"1b": "17/6"}, format=form)


def test_feedback_is_short_on_a_phone_and_a_link_opens_its_part(tab):
    opened = quizgen.open_set(quizgen.generate("first-homework", "set", seed="s").folder)
    tab.visit(write("feedback.html", opened.feedback("s001", {"3a": "1; 2; 3"}, solutions=True)))
    assert tab.run("return document.documentElement.scrollHeight") < 2000
    assert tab.is_on_screen("#summary .mark:first-of-type")
    tab.click('#summary a[href$="3a"]')
    tab.wait(lambda: tab.is_on_screen("#ask-3a"), lambda: "the part is not on the screen")
    assert "Right answer" in tab.text("details[open]")
