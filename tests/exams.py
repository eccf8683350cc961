"""Small exams, filled in with printed digits, so that a test does not hang on how the recogniser takes a hand."""

from pathlib import Path

import cv2
import numpy as np
from handwriting import MM, Paper, boxes_of, jpeg
from support import read_rows, write

import quizgen

# With the number on the sheet, a test works the answers out as a student would.
SUMS = """
    title: Sums
    draw: {a: 'integers(21, 48)'}
    steps: {b: 2 * a, c: b + 100, v: '[a, -a, a / 2]'}
    mistakes: {tripled: {b: 3 * a}}
    statement: 'Your number is {{ a }}.'
    parts:
      - {answer: b, ask: Double it.}
      - {answer: c, ask: Add 100 to that.}
      - {answer: v, ask: 'Give it, its opposite and its half.'}
      - {ask: Which is even?, shuffle: false, options: [{text: Three}, {text: Four, correct: true}, {text: Five}]}
"""
EVERY_KIND = """
    title: Kinds
    loss: (y - F)**2
    draw: {y: 'integers(5, 9)', F: 'y - nonzero(-3, 3)', x: 'distinct(11, 30, 3)'}
    steps: {g: 'negative_gradient(y, F)', m: '[[y, 3], [2, y]]', top: x == max(x), both: '[y, y + 1]'}
    table: {x: x}
    statement: 'Here y is {{ y }} and F is {{ F }}.'
    parts:
      - {answer: g, type: formula, of: [y, F], ask: Derive it.}
      - {answer: m, ask: Fill it in.}
      - {answer: top, type: set, ask: Which row is largest?}
      - {answer: both, type: set, ask: List y and the next.}
      - type: multi-select
        ask: Which are even?
        shuffle: false
        options: [{text: Two, correct: true}, {text: Three}, {text: Four, correct: true}]
      - {type: text, ask: Why?, rubric: [{points: 2, text: Names the cause}]}
"""
ROSTER = "student,name,seat\n1001,Ada Abara,B2\n1002,Bo Brandt,A10\n1003,Cy Costa,A2\n"


def an_exam(*templates, **options):
    options = {"roster": write("roster.csv", ROSTER), "formats": "exam", "seed": "test", **options}
    sources = [write(f"problem{at}.yaml", text) for at, text in enumerate(templates or [SUMS])]
    return quizgen.generate(sources, "set", **options).folder


def drawn(folder, who, name="a"):
    """The number on a student's sheet, or on a version."""
    issued = quizgen.open_set(folder).issued
    holder = next(own for own in (*issued.manifest.students, *issued.manifest.stand_ins) if own.id == who)
    return int(issued.variant(holder.sheets[-1].items[0]).values[name])


def right(a):
    return {"1a": str(2 * a), "1b": str(2 * a + 100), "1c": f"{a}; {-a}; {a / 2:g}", "1d": "B"}


class Sheet(Paper):
    def __init__(self, folder, who, page=1):
        number, (_, self.boxes) = [own for own in boxes_of(folder).items() if own[1][0] == who][page - 1]
        super().__init__(folder, number, np.random.default_rng(1))
        self.darkness = 0.85

    def put(self, box, text, shift=(2, 0), strength=1.0):
        """Returns where the writing is."""
        x, y = box[0] + shift[0], box[1] + 8 + shift[1]
        for own in text:
            if own == "-":
                self.stroke((x, y - 2.5), (x + 2.4, y - 2.5), strength=strength)
            else:
                cv2.putText(self.ink, own, (round(x * MM), round(y * MM)), cv2.FONT_HERSHEY_SIMPLEX, 2.2, 255, 1)
            x += 2 if own == "." else 4
        return box[0] + shift[0], y - 5, x - box[0] - shift[0], 5

    def answer(self, answers):
        for part, text in answers.items():
            is_ticks = any(own == part and not name.isdigit() for own, name in self.boxes)
            for at, piece in enumerate(text if part == "id" else text.split("; "), 1):
                if is_ticks:
                    self.tick(self.boxes[part, piece])
                else:
                    self.put(self.boxes[part, str(at)], piece)
        return self

    def save(self, name):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(jpeg(cv2.resize(self.image(), None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)))
        return name


def filled(folder, who, name=None, **changes):
    """Right answers, but for the changes: a="7" is for part 1a."""
    answers = right(drawn(folder, who)) | {"id" if own == "id" else f"1{own}": text for own, text in changes.items()}
    return Sheet(folder, who).answer({part: text for part, text in answers.items() if text}).save(name or f"{who}.jpg")


def readings(folder):
    rows = read_rows(Path(folder, "grades/scans.csv"))
    return {(row["student"], row["part"], row["component"]): (row["read"], row["status"]) for row in rows}


def to_check(folder):
    return {box: text for box, (text, status) in readings(folder).items() if status == "check"}


def results(folder, *files):
    return {own.student.id: own for own in quizgen.grade(folder, files).results}
