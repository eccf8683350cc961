"""Broken and hostile templates: each gets its file, its line and a mend."""

import random
from pathlib import Path

import pytest
from support import FIVE, ROOT, capped, exact, issue, items, write

import quizgen
from quizgen import InputError

GOOD = """title: T
draw:
  y: integers(5, 9, size=2)
  F: y - 1
require:
  - all(y > 0)
steps:
  r: residuals(y, F)
statement: Given $y = {{ y }}$.
parts:
  - {answer: r, ask: Find it.}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("steps:", "stpes:", 7, "Did you mean 'steps'"),
        ("residuals(", "residual(", 8, "Did you mean 'residuals'"),
        ("residuals(y, F)", "residuals(y, f)", 8, "Did you mean 'F'"),
        ("residuals(y, F)", "residuals(y)", 8, r"Write residuals\(y, F\)"),
        ("residuals(y, F)", "squared_loss(y, reduce='avg')", 8, "mean, sum"),
        ("residuals(y, F)", "update(y, F, y)", 8, "nu must be one number"),
        ("residuals(y, F)", "residuals(y, [1, 2, 3])", 8, "different lengths"),
        ("residuals(y, F)", "y / (F - F)", 8, "division by zero"),
        ("residuals(y, F)", "y ^ 2", 8, r"\*\*"),
        ("residuals(y, F)", "integers(1, 2)", 8, "under draw"),
        ("  F: y - 1", "  y: 1", 4, "twice"),
        ("  F: y - 1", "  lambda: 1", 4, "lam"),
        ("  F: y - 1", "\tF: y - 1", 4, "spaces"),
        ("all(y > 0)", "all(y > 9)", 6, "no draw meets"),
        ("all(y > 0)", "y > 0", 6, "one condition"),
        ("{{ y }}", "{{ z }}", 9, "'z'"),
        ("{{ y }}", "{{ y }", 9, "Jinja"),
        ("y = {{", r"\frakk y = {{", 9, "typeset"),
        ("answer: r", "answer: rr", 11, "Did you mean 'r'"),
        ("Find it.", "Find it, please.", 11, "quotes"),
        ("Find it.", "Find, type: number", 11, "vector, not a number"),
        ("Find it.", "Find, type: choise", 11, "Did you mean 'choice'"),
        ("Find it.", "Find, points: -1", 11, "points"),
        ("Find it.", "Find, options: [a, b]", 11, "no right option"),
        ("title: T", "title: T\nconvention: {reduce: average}", 2, "mean, sum"),
        ("title: T", "title: T\nplaces: two", 2, "whole number"),
        ("title: T", "title: T\nmistakes: {slip: {q: y}}", 2, "not a step"),
        ("title: T\n", "", 1, "'title' is missing"),
    ],
)
def test_a_broken_template_is_reported_at_its_line(old, new, line, words):
    Path("t.yaml").write_text(GOOD.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=words) as caught:
        quizgen.generate("t.yaml", "set", formats="md")
    assert (caught.value.file, caught.value.line) == ("t.yaml", line)
    assert sorted(path.name for path in Path().iterdir()) == ["t.yaml"]


@pytest.mark.parametrize(
    "attack",
    [
        "__import__('os').system('touch hacked')",
        "y.__class__",
        "open('secret.txt')",
        "[k for k in y]",
        "(lambda: 1)()",
        "f'{y}'",
        "{{ ''.__class__.__mro__ }}",
        "{{ convention.__class__ }}",
        "{{ convention.other('scale') }}",
        "{{ y['tofile'] }}",
        "{{ y|attr('tofile') }}",
        "{{ cycler }}",
        "{% include 'secret.txt' %}",
        "{% import 'macros.html' as m %}",
    ],
)
def test_a_template_cannot_run_code_or_read_files(attack):
    old = "Given $y = {{ y }}$." if attack[0] == "{" else "residuals(y, F)"
    with pytest.raises(InputError):
        issue(GOOD.replace(old, f'"{attack}"'))
    assert not Path("hacked").exists()


def test_a_yaml_tag_is_refused():
    with pytest.raises(InputError, match="tag"):
        issue(GOOD.replace("title: T", "title: !!python/object/apply:os.getcwd []"))


def test_text_is_exact_and_never_shows_a_double_sign():
    template = r"""
        title: T
        draw: {a: 5, b: -3, c: 1/3, d: -0.0, v: [1, -2]}
        statement: '${{ a }} - {{ b }}$, ${{ b }}^2$, ${{ c }}$, {{ d }}, {{ 0.1 * b }},
          $5 or $6{% for k in v %} [{{ k }}]{% endfor %} {{ v[1] }}'
        parts: [{answer: a, ask: a}]
    """
    sheet = next(issue(template, formats="md").glob("worksheets/*")).read_text(encoding="utf-8")
    assert r"$5 - (-3)$, $(-3)^2$, $\frac{1}{3}$, 0, -0.3, \$5 or \$6 [1] [-2] -2" in sheet


def test_plain_arithmetic_shows_its_working_in_any_subject():
    template = (
        "title: T\ndraw: {a: 3, b: -4, v: [1, 3]}\nsteps: {c: sqrt(a**2 + b**2), m: mean(v)}\nparts: "
        "[{answer: c, ask: c}, {answer: m, ask: m}]"
    )
    folder = issue(template, formats="md")
    key = next(folder.glob("keys/*")).read_text(encoding="utf-8").replace(" ", "")
    assert r"c=\sqrt{a^{2}+b^{2}}=\sqrt{3^{2}+(-4)^{2}}=5" in key
    assert r"m=\frac{\sum_iv_{i}}{n}=\frac{1+3}{2}=2" in key
    assert list(map(exact, items(folder)[0]["answers"])) == [5, 2]


@pytest.mark.sweep
def test_a_mangled_template_gives_a_set_or_a_clear_error():
    choose = random.Random(0)
    files = [*sorted(FIVE.iterdir()), *sorted((ROOT / "banks").rglob("*.yaml"))]
    scraps = [
        *"{}[](),:'\"$-*#\n\\&|>?%0",
        "{{",
        "}}",
        "  ",
        "y",
        "r",
        "x",
        "999",
        "1/0",
        "[]",
        "''",
        "true",
        "null",
        "~",
        "é",
        "\0",
    ]
    outcomes = set()
    for number in range(150):
        text = choose.choice(files).read_text(encoding="utf-8")
        at = choose.randrange(len(text))
        if number % 2:
            text = text[:at] + choose.choice(scraps) + text[at + choose.randint(0, 3) :]
        else:
            lines = text.splitlines(keepends=True)
            lines[choose.randrange(len(lines))] = choose.choice(["", *lines])
            text = "".join(lines)
        try:
            quizgen.preview(write("t.yaml", text), seed=number, format="html")
            outcomes.add("worked")
        except InputError as error:
            outcomes.add("refused" if error.file else f"no file in: {error}")
    assert outcomes == {"worked", "refused"}


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 10)
)
SQUARES = "r0: y * y\n" + "".join(f"  r{n}: r{n - 1} * r{n - 1}\n" for n in range(1, 60)) + "  r: r59"
TOO_MUCH = {
    "size": ("title: T", "title: T\n#" + "x" * 200_000),
    "nesting": ("title: T", "title: " + "[" * 40_000),
    "aliases": ("title: T", BOMB),
    "vector": ("size=2", "size=10**9"),
    "literal": ("y - 1", "1e999999999"),
    "power": ("y - 1", "9**9**9"),
    "power of a power": ("y - 1", "((9**99)**99)**99"),
    "brackets": ("y - 1", "-" * 900 + "1"),
    "squaring": ("r: residuals(y, F)", SQUARES),
    "text format": ("y - 1", "\"'%999999999d' % 1\""),
    "Jinja power": ("{{ y }}", "{{ 9**(9**9) }}"),
    "Jinja text": ("{{ y }}", "{{ 'x' * 999999999999 }}"),
    "Jinja range": ("{{ y }}", "{% for i in range(999999999) %}{% endfor %}"),
    "Jinja loops": ("{{ y }}", "{% for i in range(99) %}" * 6 + "{% endfor %}" * 6),
    "Jinja nesting": ("{{ y }}", "{{ " + "(" * 5000 + "y" + ")" * 5000 + " }}"),
    "TeX nesting": ("{{ y }}", r"\sqrt{" * 2500 + "x" + "}" * 2500),
    "TeX chain": ("{{ y }}", r"\hat " * 3900 + "x"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_template_past_a_limit_is_refused_under_a_memory_cap(case):
    result = capped("generate", write("t.yaml", GOOD.replace(*TOO_MUCH[case])), "--out", "set")
    assert (result.returncode, result.stderr[:13]) == (2, "Error: t.yaml")
