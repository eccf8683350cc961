"""The same generated answers go through the practice page's scripts and through the grader, one part at a time."""

import base64
import gzip
import json
import os
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from support import KINDS, issue, judged, typed_cases, write

import quizgen
from quizgen.authoring import catalog
from quizgen.authoring.assignment import load_sources
from quizgen.boosting.exact import cut_to, round_to, rows
from quizgen.engine.scenario import Scenario
from quizgen.engine.values import is_numeric
from quizgen.generator.sheets import variants
from quizgen.grader.marking import mark_item
from quizgen.grader.marks import Reasons
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.typed import is_blank, read_numbers
from quizgen.steps.mistakes import SLIPS
from quizgen.steps.notation import decimal
from quizgen.store.issued import store
from quizgen.store.manifest import secret

VARIANTS = int(os.environ.get("PRACTICE_VARIANTS", "1"))  # more make a longer search
JUDGE = """
const [html, part, at, answers] = arguments;
const holder = Object.assign(document.createElement("template"), { innerHTML: html });
const element = holder.content.querySelectorAll(".part")[at];
return answers.map((answer) => JUDGES[part.judge](part, answer, element))
  .map(({ verdict, mistakes = [] }) => [verdict, mistakes.flatMap((mistake) => mistake.names ?? [])]);
"""
SPELLINGS = [
    lambda text: text.replace("-", "−"),
    lambda text: text.replace(".", ","),
    lambda text: f"x = {text}",
    lambda text: f"({text})*20/2/10",
    lambda text: f"({text.lstrip('-')})",
    lambda text: f"{text} or 1",
    lambda text: text.replace(".", ""),
]


def typed_numbers(variant, part, random):
    """Right and mistaken working, with every value on the way and then the answer written in several ways."""
    places, key = variant.problem.places, rows(variant.values[part.answer])
    pens = [lambda number, own=own: round_to(number, own) for own in (places + 1, places, max(0, places - 1))]
    pens += [lambda number: cut_to(number, places)]
    mistakes = variant.problem.mistakes_reaching(part)
    for mistake in (None, *random.sample(mistakes, min(len(mistakes), 3 * VARIANTS))):
        scenario = Scenario(variant, part, mistake.replaced if mistake else {}, {})
        if not is_numeric(value := scenario.values.get(part.answer)) or len(rows(value)) != len(key):
            continue
        ways = [scenario.working.with_pen(pen) for pen in (pens[1:2] if mistake else pens) if scenario.working.nodes]
        for worked in (rows(value), *filter(None, ways)):
            yield from ([decimal(pen(own), 6) for own in worked] for pen in (pens[:2] if mistake else pens))
    texts = [decimal(own, places) for own in key]
    yield from ([spell(text) for text in texts] for spell in SPELLINGS)
    yield from ([changed, *texts[1:]] for changed in ("", decimal(-key[0], places), decimal(key[0], 1), "0"))
    columns = (variant.values[name] for name in variant.problem.table)
    yield from (
        [decimal(own, 6) for own in column] for column in columns if is_numeric(column) and len(column) == len(key)
    )


def answers_to(variant, part, check, random):
    if check["judge"] == "numbers":
        return list(map(list, dict.fromkeys(map(tuple, typed_numbers(variant, part, random)))))
    mistaken = [part.sample(variant, variant.after(own)) for own in variant.problem.mistakes_reaching(part)]
    key, controls = part.stored_key(variant), part.controls(variant)
    if check["judge"] == "formula":
        changed = [own.format(key) for own in ("{}", "-({})", "2({})", "({})/2", "({})^2", "{} + 1", "abs({})", "({}")]
        return [*changed, "-d/dF L", part.answer, "0", "y - F", "(y-F)^2", "p - y", "p(1-p)", "0.69y", "0.693y", "0.7y"]
    if check["judge"] == "members":
        changed = [
            key.split(", ")[0],
            f"{key}, 77",
            f"{{{key}}}",
            key.upper().replace(",", " and"),
            key.replace(" ", ""),
        ]
        return [key, *changed, f"{key} or 3", "none", *filter(None, mistaken)]
    letters = [letter for letter, _ in controls.options]
    sizes = range(1, len(letters) + 1 if controls.several else 2)
    choices = [", ".join(own) for size in sizes for own in combinations(letters, size)]
    return random.sample(choices, min(len(choices), 32))


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
@pytest.mark.sweep
def test_practice_gives_the_graders_verdict_and_names(tab):
    """Only the grader infers one-off slips, which change no verdict of a part alone."""
    sources = [*catalog.banks(), write("kinds.yaml", KINDS)]
    path = quizgen.practice(sources, "practice.html", variants=VARIANTS, seed="s").path
    listing = json.loads(re.search(r'id="problems">(.*?)</script>', path.read_text(encoding="utf-8"))[1])
    assignment, random, seen, differences = load_sources(sources), Random(1), Counter(), []
    tab.visit(path)
    for position, (problem, listed) in enumerate(zip(assignment.problems, listing, strict=True)):
        packed = json.loads(gzip.decompress(base64.b64decode(listed["packed"])))
        problem = problem.for_practice()
        drawn = variants(problem, VARIANTS, secret("s", "practice", position))
        for variant, page, checks in zip(drawn, packed["pages"], zip(*packed["checks"]), strict=True):
            for part, check in zip(problem.parts, checks):
                answers = [] if part.rubric else answers_to(variant, part, check, random)
                for answer, (verdict, names) in zip(answers, tab.run(JUDGE, page, check, part.index, answers)):
                    text = answer if isinstance(answer, str) else "; ".join(answer)
                    texts = [text if own is part else "" for own in problem.parts]
                    mark = mark_item(problem, store(0, variant), texts, assignment.credit, Reasons.NONE)[part.index]
                    seen.update([(check["judge"], mark.verdict), *mark.mistakes])
                    if (verdict, set(names) - SLIPS) != (mark.verdict, set(mark.mistakes) - SLIPS):
                        differences.append(f"{problem.id} {part.letter} {text!r}: {verdict} {names}, not {mark}")
    assert not differences, f"{len(differences)} of {seen.total()}\n" + "\n".join(differences[:40])
    wanted = ["rounding", "wrong-reduction", ("options", "partial"), ("numbers", "partial"), ("numbers", "unreadable")]
    wanted += [(judge, verdict) for judge in ("formula", "members") for verdict in ("right", "wrong")]
    assert all(seen[own] > 2 for own in wanted)


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_a_whole_problem_worked_with_one_more_place_is_right_in_practice_too(tab):
    """Every value on the way is kept to one more place, as a careful student does."""
    problem = load_sources("losses/poisson-round").problems[0]
    tab.visit(path := quizgen.practice("losses/poisson-round", "practice.html", seed="s").path)
    (listed,) = json.loads(re.search(r'id="problems">(.*?)</script>', path.read_text(encoding="utf-8"))[1])
    packed = json.loads(gzip.decompress(base64.b64decode(listed["packed"])))
    for variant, checks in zip(variants(problem, 20, secret("s", "practice", 0)), zip(*packed["checks"]), strict=True):
        for part, check in zip(problem.parts, checks):
            worked = variant.answer_key(part).right.working.with_pen(lambda own: round_to(own, problem.places + 1))
            answers = [[decimal(own, kept) for own in worked] for kept in (problem.places, problem.places + 1)]
            assert tab.run(JUDGE, "", check, 0, answers) == [["right", []]] * 2


def test_many_numbers_with_a_decimal_comma_and_three_places_are_right():
    """Each could also be thousands, which makes more readings than are tried."""
    template = "title: T\nplaces: 3\ndraw: {a: [3.306, 6.612, 2.479, 8.265, 4.959]}\nparts: [{answer: a, ask: a}]"
    assert judged(template, ["3,306; 6,612; 2,479; 8,265; 4,959"])[0].verdict == "right"


def test_the_page_reads_a_box_as_the_grader_does(tab):
    pieces = [
        "1",
        "2",
        "10",
        "50",
        "0.5",
        "1,5",
        "1,234",
        "2027",
        "-",
        "+",
        "/",
        "/",
        "*",
        "^",
        "(",
        ")",
        " ",
        "%",
        ".",
    ]
    pieces += ["=", "x", "e", "ln", "sqrt", "½", "²", "−", ";", ",", ":", " or ", r"\frac{1}{2}", "mar", "_", "'", "≈"]
    random = Random(1)
    texts = [case["typed"] for case in typed_cases()] + ["50/2/10", "10/2/10", "abc", "(2+3", "#DIV/0!"]
    texts += ["".join(random.choices(pieces, k=random.randint(1, 6))) for _ in range(4000 * VARIANTS)]
    texts = [text.strip() for text in texts if not is_blank(text)]
    tab.visit(next(issue(KINDS).glob("worksheets/*")))
    tab.expose("readNumber")
    differences = []
    for text, values in zip(texts, tab.run("return arguments[0].map((text) => readNumber(text))", texts)):
        try:
            expected = sorted({float(Fraction(str(value))) for (value,) in read_numbers(text)})
        except Unreadable:
            expected = []
        if sorted(values) != pytest.approx(expected, rel=1e-9, abs=1e-12):
            differences.append(f"{text!r}: {values}, not {expected}")
    assert not differences, "\n".join(differences[:40])


@pytest.mark.parametrize("extra", [32, 60])
def test_a_mistake_that_gives_a_huge_number_does_not_stop_the_page(extra):
    steps = f"steps: {{b: a / 3, c: b**200}}\nmistakes: {{wild: {{b: a / 3 + {extra}}}}}"
    template = write("t.yaml", f"title: T\ndraw: {{a: 4}}\n{steps}\nparts: [{{answer: c, ask: c}}]")
    assert quizgen.practice(template, "practice.html").variants == [("t", 1)]
