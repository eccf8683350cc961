"""What the sheet says of the convention: an author's own sentences, and names in place of formulas."""

import re
from itertools import product

import pytest
from support import issue

import quizgen
from quizgen.errors import InputError
from quizgen.steps import LIBRARY, data_sentences
from quizgen.steps.convention import CHOICES, Convention
from quizgen.steps.sentences import sentence

COUNTS = """
    title: Counts
    loss: poisson
    draw: {y: 3, F: 0.5, years: 2}
    steps: {r: 'negative_gradient(y, F)'}
    parts: [{answer: r, ask: r}]
"""
ALPHA = "title: T\ndraw: {eps: 0.2}\nsteps: {a: vote_weight(eps)}\nparts: [{answer: a, ask: A}]"
TOPICS = sorted({topic for step in LIBRARY.values() for topic in step.topics} | data_sentences.TOPICS)


def sheet(template, assignment=""):
    return quizgen.open_set(issue(template, assignment)).worksheet("s001", "md")


def test_an_author_replaces_or_drops_a_sentence():
    assert "log of the expected count" in sheet(COUNTS)
    page = sheet(COUNTS + "    sentences: {link: 'The count is over {{ years }} years.', loss: ''}")
    assert "**Convention.** The count is over 2 years.\n" in page
    with pytest.raises(InputError, match=r"line 6: this problem states nothing on 'links'. Did you mean 'link'"):
        sheet(COUNTS + "    sentences: {links: Words.}")


def test_an_assignment_names_conventions_without_their_formulas():
    assert r"\ln" in sheet(ALPHA)
    page = sheet(ALPHA, "formulas: false\nconvention: {alpha: full}")
    assert "AdaBoost's, **without the half**" in page and r"\ln" not in page


def test_a_formula_that_is_asked_for_is_never_printed_and_its_premises_are():
    assert r"\ln" not in sheet(ALPHA.replace("ask:", "type: formula, of: [eps], ask:"))
    assert "e^{F} - y F" in sheet(COUNTS.replace("ask:", "type: formula, of: [y, F], ask:"))


def test_no_other_problem_of_the_set_prints_it_either():
    others = ["xgboost/leaf-weight", "adaboost/error-and-alpha"]
    pages = [
        quizgen.open_set(quizgen.generate(sources, name).folder).worksheet("s001", "md")
        for name, sources in (("a", others), ("b", [*others, "derivations/leaf-weight", "derivations/adaboost-alpha"]))
    ]
    assert [("-G/(H" in page, r"\ln((1" in page) for page in pages] == [(True, True), (False, False)]


@pytest.mark.parametrize("topic", TOPICS)
def test_a_named_convention_holds_no_formula_and_still_tells_every_setting_apart(topic):
    for loss, (setting, values) in product(CHOICES["loss"], CHOICES.items()):
        conventions = [Convention(loss)._replace(**{setting: value}) for value in values]
        full, named = ({sentence(topic, own, formulas) for own in conventions} for formulas in (True, False))
        assert len(named) >= len(full) or setting == "loss"
        if topic not in ("order", "corner"):  # tie-breaks, which nobody could know by name
            assert not [
                tex for own in named for tex in re.findall(r"\$(.*?)\$", own) if re.search(r"\^|/|frac|\\ln", tex)
            ]
