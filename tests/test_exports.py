"""Each export is read back by a small reader of its own, written from the platform's rules."""

import html
import re
import zipfile
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from support import BANKS, FIVE, UPDATE, cli, write

import quizgen
from quizgen.renderer.plain_math import plain_math

QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
UPDATE_KEY = ["2", "-3", "2", "2.83", "1.5", "-2.5", "1", "1.58"]
# By hand, for each blank: what reversed signs, a forgotten rate, stale residuals, the sum and the full scale give.
UPDATE_MISTAKES = [
    ["-2"],
    ["3"],
    ["-2"],
    ["8.5", "5.67", "17"],
    ["-1.5", "1", "2"],
    ["2.5", "-2", "-3"],
    ["-1", "0", "2"],
    ["4.75", "3.17", "0.83", "2.83"],
]


def moodle_blanks(text):
    """Weights are whole numbers, a blank ends at the first unescaped }, and entities are decoded once."""
    blanks = []
    for weight, kind, body in re.findall(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", text, re.DOTALL):
        alternatives = []
        for alternative in re.split(r"(?<!\\)~", body):
            prefix, answer, feedback = re.fullmatch(
                r"(=|%[\d.]+%)?(.*?)(?:(?<!\\)#(.*))?", alternative, re.DOTALL
            ).groups()
            share = 1 if prefix == "=" else Fraction(prefix.strip("%")) / 100 if prefix else 0
            alternatives.append((share, answer, html.unescape(feedback or "").replace("\\}", "}")))
        blanks.append((int(weight), kind, alternatives))
    return blanks


def moodle_marks(blank, typed):
    """The first alternative that matches wins. Its tolerance is absolute, and includes the edge."""
    for share, answer, feedback in blank[2]:
        value, tolerance = re.fullmatch(r"(-?[\d.]+):([\d.]+)", answer).groups()
        if abs(Fraction(typed) - Fraction(value)) <= Fraction(tolerance):
            return share, feedback
    return 0, ""


def moodle_questions(sources, **options):
    return list(ElementTree.parse(quizgen.export(sources, "moodle", "bank.xml", seed="s", **options).path).getroot())


def canvas_groups(sources, **options):
    with zipfile.ZipFile(quizgen.export(sources, "canvas", "bank.zip", seed="s", **options).path) as package:
        listed = [
            file.get("href") for file in ElementTree.fromstring(package.read("imsmanifest.xml")).findall(".//{*}file")
        ]
        assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
        quiz, meta = (ElementTree.fromstring(package.read(name)) for name in listed[:2])
        assert set(re.findall(r"FILEBASE%24/([^\"]+)", "".join(quiz.itertext()))) == set(listed[2:])
    assert quiz.find("assessment", QTI).get("ident") == meta.get("identifier")
    return quiz.findall("assessment/section/section", QTI)


def canvas_pays(item, typed):
    """Every numeric condition is fully right, whatever it scores. Its margin is the upper bound less the key."""
    for condition in item.iterfind(".//respcondition", QTI):
        if (exact := condition.findtext(".//varequal", namespaces=QTI)) is not None:
            margin = Fraction(condition.findtext(".//varlte", namespaces=QTI)) - Fraction(exact)
            if abs(Fraction(typed) - Fraction(exact)) <= margin:
                return True
    return False


def test_in_moodle_the_key_earns_full_marks_and_each_mistake_none_with_its_reason():
    category, question = moodle_questions(write("t.yaml", UPDATE))
    assert category.findtext("category/text") == "An update/1 An update"
    blanks = moodle_blanks(text := question.findtext("questiontext/text"))
    assert "as a decimal, to 2 decimal places" in text
    assert [moodle_marks(blank, key)[0] for blank, key in zip(blanks, UPDATE_KEY, strict=True)] == [1] * 8
    for blank, mistakes in zip(blanks, UPDATE_MISTAKES):
        assert all(share == 0 and feedback for share, feedback in (moodle_marks(blank, typed) for typed in mistakes))
    assert "is the sum; this sheet asks for the mean, so divide by 3" in moodle_marks(blanks[3], "8.5")[1]
    assert "(y − F)<sup>2</sup>; this sheet's loss has a 1/2" in moodle_marks(blanks[3], "5.67")[1]
    assert r"\frac{19}{12}" in question.findtext("generalfeedback/text")


def test_in_canvas_the_key_is_paid_and_no_mistake_is():
    groups = canvas_groups(write("t.yaml", UPDATE))
    for group, key, mistakes in zip(groups, UPDATE_KEY, UPDATE_MISTAKES, strict=True):
        item = group.find("item", QTI)
        assert [canvas_pays(item, typed) for typed in (key, *mistakes)] == [True] + [False] * len(mistakes)
        assert "(10, 14, 20)" in item.findtext("presentation/material/mattext", namespaces=QTI)
        assert "Answer:" in item.findtext("itemfeedback[@ident='general_fb']//mattext", namespaces=QTI)


def test_both_accept_what_follows_from_rounding_each_step():
    template = write("t.yaml", "title: T\ndraw: {a: 1}\nsteps: {b: a / 3, c: 300 * b}\nparts: [{answer: c, ask: c}]")
    (blank,) = moodle_blanks(moodle_questions(template)[1].findtext("questiontext/text"))
    item = canvas_groups(template)[0].find("item", QTI)
    # Half a unit in b moves c by 1.5.
    for typed, right in (("100", True), ("99", True), ("101.505", True), ("101.506", False), ("98.49", False)):
        assert (moodle_marks(blank, typed)[0], canvas_pays(item, typed)) == (right, right)


@pytest.mark.sweep
def test_every_built_in_problem_exports_with_its_key_paid_and_its_mistakes_not():
    each = 2
    cloze = [question for question in moodle_questions(BANKS, variants=each) if question.get("type") == "cloze"]
    # What no platform can mark is an essay question, which has no blank in Moodle's cloze.
    groups = (own for own in canvas_groups(BANKS, variants=each) if "essay_question" not in own.itertext())
    for first in range(0, len(cloze), each):
        texts = [question.findtext("questiontext/text") for question in cloze[first : first + each]]
        # A blank that Moodle failed to parse would stay in the text, showing its answer.
        assert not any(
            re.search(r"NUMERICAL|MULTI|~|%0%", re.sub(r"\{\d+:[A-Z_]+:.*?(?<!\\)\}", "", text)) for text in texts
        )
        for blanks in zip(*map(moodle_blanks, texts)):
            group = next(groups)
            assert group.findtext(".//selection_number", namespaces=QTI) == "1"
            for blank, item in zip(blanks, group.findall("item", QTI), strict=True):
                if blank[1] == "NUMERICAL":
                    assert not any("\\" in reason for *_, reason in blank[2])  # its popover is never typeset
                    for share, answer, _ in blank[2]:
                        typed = answer.split(":")[0]
                        assert (moodle_marks(blank, typed)[0], canvas_pays(item, typed)) == (share, bool(share))
                else:
                    paid = {
                        own.text[-1]
                        for own in item.findall(".//conditionvar/varequal", QTI) + item.findall(".//and/varequal", QTI)
                    }
                    assert paid == {answer.lstrip("\u200b")[0] for share, answer, _ in blank[2] if share} != set()
    assert next(groups, None) is None
    for holder in (
        holder for question in cloze for holder in (question.find("questiontext"), question.find("generalfeedback"))
    ):
        assert set(re.findall(r"@@PLUGINFILE@@/([^\"]+)", holder.findtext("text"))) == {
            file.get("name") for file in holder.iter("file")
        }


def test_an_authors_text_cannot_break_a_moodle_blank():
    template = """
        title: A/B
        draw: {a: [1, 2]}
        statement: 'Not a blank: {1:SHORTANSWER:=x} ]]>'
        parts:
          - {answer: a, ask: a}
          - ask: b
            points: 3
            shuffle: false
            options: ['=1 ~ 2 # }', {text: 'a < b', correct: yes, why: 'x} ~ y\\'}, '%50%']
    """
    category, question = moodle_questions(write("t.yaml", template), variants=1)
    blanks = moodle_blanks(question.findtext("questiontext/text"))
    assert [(weight, kind) for weight, kind, _ in blanks] == [(1, "NUMERICAL"), (1, "NUMERICAL"), (6, "MULTICHOICE_V")]
    assert [share for share, _, _ in blanks[2][2]] == [0, 1, 0]
    assert html.unescape(blanks[2][2][1][1]) == "B: a &lt; b"
    assert category.findtext("category/text") == "A//B/1 A//B"


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_the_command_says_what_the_platform_cannot_do(platform):
    said = cli("export", FIVE, "--to", platform, "--variants", 2).stdout
    assert "cannot give follow-through credit" in said
    assert "To import" in said


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{G^2}{H + \lambda}", "G<sup>2</sup>/(H + λ)"),
        (r"\tfrac{1}{2}\ln\frac{1-e}{e}", "(1/2) ln ((1 − e)/e)"),
        (r"F_0 = (-2, 3) < \sqrt{a+b}", "F<sub>0</sub> = (−2, 3) &lt; √(a + b)"),
    ],
)
def test_a_formula_as_plain_text(tex, text):
    assert plain_math(tex) == text


def test_long_working_is_cut_into_formulas_that_can_wrap():
    feedback = moodle_questions(write("t.yaml", UPDATE))[1].findtext("generalfeedback/text")
    assert r"\) \({}= " in feedback
    assert r"\) \({}+ " in feedback
    assert all(tex.count("{") == tex.count("}") for tex in re.findall(r"\\\((.*?)\\\)", feedback))


CREDITED = """
    title: T
    draw: {a: 17, v: [4, 6]}
    steps: {b: a / 6, c: 3 * a, w: 2 * v}
    mistakes:
      halved: {b: a / 2, c: a / 2}
      first: {w: 'v * [1, 3]'}
      second: {w: 'v * [1, 4]'}
    parts:
      - {answer: b, ask: b}
      - {answer: w, ask: w}
      - {answer: c, ask: c, type: choice, show: 2, shuffle: false}
      - {ask: d, shuffle: false, options: [{text: p, correct: yes}, {text: q, mistake: halved}, r]}
"""


def test_moodle_gives_the_assignments_credits_and_says_where_it_cannot():
    write("t.yaml", CREDITED)
    credits = "{halved: 0.125, rounding: 0.75, first: 0.5, second: 0.25}"
    source = write("set.yaml", f"title: S\nproblems: [t.yaml]\ncredit: {{mistakes: {credits}}}")
    b, w1, w2, c, d = moodle_blanks(moodle_questions(source)[1].findtext("questiontext/text"))
    assert [moodle_marks(b, typed)[0] for typed in ("2.83", "8.5", "2.8", "2.81")] == [1, 0.125, 0.75, 0]
    assert [moodle_marks(w1, "4")[0], moodle_marks(w2, "18")[0], moodle_marks(w2, "24")[0]] == [0.25, 0.5, 0.25]
    assert [[share for share, *_ in own[2]] for own in (c, d)] == [[0.125, 1], [1, 0.125, 0]]
    assert "none for slips" in " ".join(quizgen.export(source, "moodle", "bank.xml").notes)
    assert "no credit for a mistake" in " ".join(quizgen.export(source, "canvas", "bank.zip").notes)
