"""Small helpers for driving quizgen as its users do."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction
from itertools import count
from pathlib import Path
from textwrap import dedent

import pytest
import xlsxwriter
import yaml

import quizgen
from quizgen.authoring import catalog

ROOT = Path(__file__).parent.parent
FIVE = ROOT / "benchmarks" / "five"
BANKS = [
    "residuals",
    "stumps",
    "losses",
    "xgboost",
    "adaboost",
    "multiclass",
    "insurance",
    "libraries",
    "tuning",
    "concepts",
    "derivations",
]
BUILT_IN = [listing.source for listing in quizgen.list_problems(BANKS)]

# By hand: r = (2, -3, 2), F_new = (8.5, 16.5, 19), r_new = (1.5, -2.5, 1), J = 17/6, J_new = 19/12.
UPDATE = """
    title: An update
    objectives: [updates]
    draw: {y: [10, 14, 20], F: [8, 17, 18], h: [1, -1, 2], nu: 0.5}
    steps:
      r: residuals(y, F)
      J: squared_loss(r)
      F_new: update(F, h, nu)
      r_new: residuals(y, F_new)
      J_new: squared_loss(r_new)
    mistakes:
      stale-residuals: {r_new: r}
    statement: $y = {{ y }}$, $F = {{ F }}$, $h = {{ h }}$, $\\nu = {{ nu }}$.
    parts:
      - {answer: r, ask: 'Residuals?', points: 3}
      - {answer: J, ask: 'Loss?'}
      - {answer: r_new, ask: 'New residuals?', points: 3}
      - {answer: J_new, ask: 'New loss?'}
"""
UPDATE_KEY = ["2, -3, 2", "17/6", "1.5, -2.5, 1", "19/12"]
TABLED = (
    UPDATE
    + """      - ask: Which
        options: [{text: this, correct: yes}, {text: that, mistake: no-rate, why: Not so.}]
        shuffle: false
    table: {y: Response, F: Prediction}
"""
)
# One of each newer type of part. By hand: g = (8, -1, 27), and rows 1 and 3 are too low.
KINDS = """
    title: Kinds
    loss: (y - F)**4 / 4
    draw: {y: [7, 5, 9], F: [5, 6, 6], shop: '["Red", "blue", "green"]', M: [[1, 2, 3], [4, 5, 6]]}
    steps: {g: 'negative_gradient(y, F)', low: y > F, big: 'g[g > 0]', who: 'shop[y > F]', N: M / 3, z: log(2) * y}
    mistakes:
      other-side: {low: y < F, big: 'g[g < 0]', who: 'shop[y < F]'}
      doubled: {N: M * 2 / 3}
    table: {shop: Shop, y: $y$, F: $F$}
    statement: $M = {{ M }}$.
    parts:
      - {answer: g, type: formula, of: [y, F], ask: Derive the pseudo-residual.}
      - {answer: low, type: set, ask: 'Which rows are too low?'}
      - {answer: big, type: set, ask: List the positive pseudo-residuals.}
      - {answer: who, type: set, ask: Name their shops.}
      - {answer: N, ask: Divide by three., labels: [top, bottom], columns: [A, B, C]}
      - {type: text, ask: 'Why?', rubric: [{points: 1, text: Names the cube}]}
      - {answer: z, type: formula, of: [y], ask: Give z.}
"""
# Three parts of a point each, none of which follows from another.
THREE = """
    title: Three
    objectives: [sums]
    draw: {a: 'integers(11, 89)'}
    steps: {b: 2 * a, c: a + 1000, d: a * a}
    statement: '{{ a }}'
    parts: [{answer: b, ask: Double it.}, {answer: c, ask: Add 1000.}, {answer: d, ask: Square it.}]
"""


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def write_rows(name, rows, encoding="utf-8", **dialect):
    with open(name, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return Path(name)


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_student(path):
    return {row["student"]: row for row in read_rows(path)}


def book(folder, grades="grades"):
    """Each student's score and status."""
    rows = by_student(Path(folder, grades, "gradebook.csv"))
    return {student: (row["score"], row["status"]) for student, row in rows.items()}


def reasons(folder):
    return " | ".join(row["reason"] for row in read_rows(Path(folder, "grades/review.csv")))


def workbook(name, sheets, hidden=()):
    """From each sheet's rows, by title. A cell that starts with # is an error."""
    with xlsxwriter.Workbook(name, {"default_date_format": "d-mmm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.add_write_handler(str, _write_error)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            sheet.hide() if title in hidden else sheet.activate()
    return name


def _write_error(sheet, row, column, text, style=None):
    return sheet.write_formula(row, column, "=1/0", style, text) if text.startswith("#") else None


def zipped(name, files):
    with zipfile.ZipFile(name, "w") as archive:
        for inner, text in files.items():
            archive.writestr(inner, text)
    return name


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def manifest(folder):
    return json.loads((Path(folder) / "manifest.json").read_text(encoding="utf-8"))


def items(folder, problem=0):
    """Each student's current numbers and answers for one problem."""
    return [student["sheets"][-1]["items"][problem] for student in manifest(folder)["students"]]


def exact(stored):
    """A stored number or vector, as fractions."""
    return [Fraction(word) for word in stored[1:-1].split()] if stored[0] == "[" else Fraction(stored)


def issue(template, assignment="", **options):
    """Generate a set from a template's text, optionally through an assignment's settings."""
    # The name is part of the seed, so it must not depend on which tests ran before.
    name = next(f"case{number}" for number in count() if not Path(f"case{number}.yaml").exists())
    source = write(f"{name}.yaml", template)
    if assignment:
        source = write(f"{name}-set.yaml", f"title: Set\nproblems: [{name}.yaml]\n{dedent(assignment)}")
    return quizgen.generate(source, name, **{"seed": "test", **options}).folder


def mark(template, answers, assignment=""):
    """The rows of marks.csv for one student's answers to one problem."""
    folder = issue(template, assignment)
    labels = [f"1{letter}" for letter in "abcdefgh"[: len(answers)]]
    quizgen.grade(folder, write_rows(folder / "in.csv", [["student", *labels], ["s001", *answers]]))
    return read_rows(folder / "grades" / "marks.csv")


def judged(template, answers, solutions=True):
    """One student's marks for one problem, reasons and all."""
    labelled = {f"1{letter}": answer for letter, answer in zip("abcdefgh", answers)}
    return list(quizgen.open_set(issue(template)).mark("s001", labelled, solutions=solutions).marks.values())


def verdicts(marks):
    return [(mark.verdict, *mark.mistakes) for mark in marks]


def pinned(source, **draws):
    """A built-in problem's text with its numbers, and any of its convention, fixed."""
    (path,) = catalog.find(source)
    template = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    convention = template.get("convention", {}) | draws.pop("convention", {})
    return yaml.safe_dump({**template, "convention": convention, "draw": draws, "require": []}, sort_keys=False)


def outcome(rows):
    return [(row["verdict"], float(row["points"]), row["mistake"]) for row in rows]


def cli(*arguments, **options):
    command = [sys.executable, "-m", "quizgen", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def program(*names):
    """The path of a program that some tests need. They skip without it, except in CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")


def capped(*arguments):
    """Run quizgen with its memory and processor time capped, so that running away is a failure."""
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    command = [sys.executable, "-m", "quizgen", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)


def answer_file(folder, position, answers, **changes):
    student = manifest(folder)["students"][position]
    stamp = {
        "quizgen": 1,
        "set": manifest(folder)["set"],
        "student": student["id"],
        "issue": 1,
        "sheet": student["sheets"][0]["token"],
    }
    return json.dumps(
        {**stamp, "saved": "2027-01-02T10:00:00Z", "answers": dict(zip(["1a", "1b", "1c", "1d"], answers)), **changes}
    )


def three(folder, position, pattern, issue=1, factor=2):
    """Answers to THREE: for each part, r is right, w is wrong, ? is unreadable and - is blank."""
    a = int(manifest(folder)["students"][position]["sheets"][issue - 1]["items"][0]["draws"]["a"])
    keys = factor * a, a + 1000, a * a
    return [{"r": str(key), "w": "-777777", "?": "1 or 2", "-": ""}[own] for own, key in zip(pattern, keys)]


def handed_in(folder, position, pattern, saved="2027-02-08T10:00:00Z", issue=1, **changes):
    """The text of an answer file for THREE."""
    sheet = manifest(folder)["students"][position]["sheets"][issue - 1]["token"]
    stamp = {"saved": saved, "issue": issue, "sheet": sheet} | changes
    return answer_file(folder, position, three(folder, position, pattern, issue), **stamp)


def typed_table(name, folder, *rows):
    """A table for THREE, from rows of a student's position, a pattern, and perhaps a time."""
    ids = [student["id"] for student in manifest(folder)["students"]]
    header = ["student", "1a", "1b", "1c", *["Timestamp"] * (len(rows[0]) > 2)]
    return write_rows(name, [header, *([ids[at], *three(folder, at, own), *time] for at, own, *time in rows)])


def typed_cases():
    with open(ROOT / "tests/typed_answers.tsv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
