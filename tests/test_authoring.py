"""new, preview, check, the schema, and an instructor's own layouts."""

import json
import re

import jsonschema
import pytest
import yaml
from support import FIVE, ROOT, TABLED, UPDATE, cli, issue, items, write

import quizgen
from quizgen import InputError


def test_a_new_template_works_and_is_not_written_over():
    path = quizgen.new("mine")
    (found,) = quizgen.check(path)
    assert (found.error, found.warnings) == (None, [])
    with pytest.raises(InputError, match="exists"):
        quizgen.new("mine.yaml")


def test_preview_pins_values_and_shows_what_each_mistake_gives():
    pins = ["y=[10, 16]", "F=[8, 18]", "h=[1, -2]", "nu=0.5", "reduce=sum"]
    text = cli("preview", FIVE / "4-update-and-loss.yaml", *(word for pin in pins for word in ("--pin", pin))).stdout
    assert "**Key 1a:** $(1.5, -1)$" in text
    assert "**Key 1b:** $4$" in text
    assert r"**no-rate**, at $F_{\text{new}}$, gives (1, 0)." in text
    assert "break the requirement" in quizgen.preview(FIVE / "4-update-and-loss.yaml", pins={"y": [9, 9], "F": [8, 8]})


def test_check_counts_draws_and_variants():
    few = (
        "title: T\ndraw: {a: 'integers(1, 40)'}\nrequire: [a % 4 == 0]\nstatement: '{{ a }}'\nsteps: "
        "{b: a + 1}\nparts: [{answer: b, ask: b}]"
    )
    small, large = quizgen.check([write("few.yaml", few), write("many.yaml", few.replace("40", "8000"))], variants=600)
    assert (small.counted, small.variants, small.kept) == ("exactly", 10, pytest.approx(0.25, abs=0.05))
    assert (large.counted, large.variants) == ("about", pytest.approx(2000, rel=0.3))


def test_check_warns_of_hidden_mistakes_and_of_guessable_and_tiny_answers():
    template = """
        title: T
        draw: {F: 'integers(1, 99)', nu: 1}
        steps: {G: 'update(F, 3, nu)', same: G - F, tiny: 1 / (1000 + F)}
        statement: '{{ F }}'
        parts: [{answer: G, ask: G}, {answer: same, ask: s}, {answer: tiny, ask: t}]
    """
    (found,) = quizgen.check(write("t.yaml", template))
    assert "no-rate at G" in found.inseparable
    assert any("part b: the answer hardly varies" in warning for warning in found.warnings)
    assert any("part c: the answer is too small" in warning for warning in found.warnings)
    assert not any("part a" in warning for warning in found.warnings)


def test_check_reports_every_file_and_fails_on_an_error():
    write("mine/1.yaml", UPDATE.replace("update(", "updat("))
    write("mine/2.yaml", UPDATE)
    result = cli("check", "mine")
    assert result.returncode == 2
    assert "1.yaml, line 7: there is no function 'updat'. Did you mean 'update'?" in result.stdout
    assert "2.yaml: " in result.stdout


def test_the_schema_accepts_every_shipped_file_and_rejects_a_typo():
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").stdout))
    for path in (*(ROOT / "banks").rglob("*.yaml"), *FIVE.iterdir(), ROOT / "templates/new-problem.yaml"):
        validator.validate(content := yaml.safe_load(path.read_text(encoding="utf-8")))
    assert not validator.is_valid({**content, "stpes": {}})
    assert not validator.is_valid({**content, "convention": {"reduce": "average"}})


def test_a_layout_overrides_ours_by_name_and_stays_with_the_set():
    write("own/page.html", '{% extends "quizgen/page.html" %}{% block style %}h1 { color: teal }{% endblock %}')
    write("own/worksheet.md", "For {{ heading.student }}: {{ questions[0].statement }}")
    folder = issue(UPDATE, layouts="own", formats=["html", "md"])
    late = quizgen.add_students(folder, "late").worksheets["late"]
    assert "color: teal" in late.read_text(encoding="utf-8")
    assert late.with_suffix(".md").read_text(encoding="utf-8").startswith("For late: $y = (10, 14, 20)$")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("worksheat.html", "", "Did you mean 'worksheet.html'"),
        ("key.html", "\n{% if %}", "key.html, line 2"),
        ("key.html", "{{ heading.__class__.__mro__ }}", "unsafe"),
    ],
)
def test_a_bad_layout(name, text, words):
    write(f"own/{name}", f".{text}")
    with pytest.raises(InputError, match=words):
        issue(UPDATE, layouts="own")


def test_check_handles_a_loop_and_warns_where_rounding_moves_an_answer_far():
    template = """
        title: T
        draw: {x: 'integers(1, 9, size=3)', n: 'integers(60, 80)'}
        steps: {rate: 1 / n, total: 1000 * rate * sum(x)}
        statement: '{{ n }}: {% for v in x %}{{ v }} {% endfor %}'
        parts: [{answer: total, ask: Total.}]
    """
    (found,) = quizgen.check(write("t.yaml", template))
    assert found.warnings == ["part a: rounding each step to 2 places moves the answer by over 10%; raise places"]


def test_a_power_may_have_as_many_digits_as_any_number():
    template = "title: T\ndraw: {n: %d}\nsteps: {a: 10**n / 10**(n - 2)}\nparts: [{answer: a, ask: a}]"
    assert items(issue(template % 400))[0]["answers"] == ["100"]
    with pytest.raises(quizgen.InputError, match="over 500 digits"):
        issue(template % 500)


def test_preview_shows_the_boxes_what_a_student_is_told_and_why_a_mistake_is_listed_again():
    own = TABLED.replace("{r_new: r}", "{r_new: r, feedback: Work them out afresh.}")
    text, page = (quizgen.preview(write("t.yaml", own), format=form) for form in ("md", "html"))
    assert "**Answer 1a (3 numbers):** ____" in text and page.count('type="text" name="1a"') == 3
    assert "gives (2, -3, 2).\n  > Work them out afresh." in text and "Work them out afresh." in page
    assert "**no-rate** is named for choosing B.\n  > Not so." in text
    for part in text.split("Known mistakes:")[1:]:
        plainly = re.findall(r"\*\*(.*)\*\*, at", part)
        assert len(plainly) == len(set(plainly))
    assert "**shrunk-start**, made in another way" in text


def test_a_file_of_macros_needs_only_those_that_it_changes():
    write("own/macros.html", "{% macro masthead(heading, kind) %}<h1>Mine</h1>{% endmacro %}")
    opened = quizgen.open_set(issue(TABLED, layouts="own"))
    assert "<h1>Mine</h1>" in opened.feedback("s001", {"1b": "8.5"}, solutions=True)
    assert opened.worksheet("s001").count('type="text" name="1a"') == 3


def test_our_layouts_give_the_same_pages_in_jinjas_sandbox():
    write("own/page.html", '{% extends "quizgen/page.html" %}')
    write("roster.csv", 'student,name\ns1,"<i>O\'Neil</i> & 1"\n')
    pages = []
    for out, layouts in (("plain", None), ("sandboxed", "own")):
        quizgen.generate("stumps", out, roster="roster.csv", seed="a", layouts=layouts)
        opened = quizgen.open_set(out)
        pages.append([opened.worksheet("s1"), opened.key("s1"), opened.feedback("s1", {"1a": "<b>"}, solutions=True)])
    assert pages[0] == pages[1]
    assert all("&lt;i&gt;O&#39;Neil&lt;/i&gt; &amp; 1" in page for page in pages[0])
