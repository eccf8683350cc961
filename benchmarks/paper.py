"""Sets exam-review, fills it in and scans it in simulation, and measures the scanner against what was written.

python benchmarks/paper.py FOLDER [--scripts 250] [--seed 1] [--held-out]

Thresholds are set without --held-out. With it, the digits are the other half of MNIST's sample, and the images have
further distortions.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np

import quizgen
from quizgen.files import times
from quizgen.store.decisions import CONFIRMATION, Decision
from quizgen.store.ledger import Ledger

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from handwriting import CROSSINGS, Paper, as_pdf, boxes_of, scanned

WRONG, BLANK, FRACTION, CROSSED, OUTSIDE, FAINT = 0.2, 0.02, 0.15, 0.01, 0.005, 0.3
# The peak is the scanner's own, which a child's usage figures are not: they start from its parent's.
SCAN = "import sys, quizgen; quizgen.scan(sys.argv[1], sys.argv[2:]); print(open('/proc/self/status').read())"


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def wrong(key, random):
    """Mostly one stroke or one digit from the key, where a misreading is likeliest to make it right."""
    kind, places = random.choice(["sign", "digit", "digit", "point", "other"]), len(key.partition(".")[2])
    if kind == "sign" and float(key):
        return key[1:] if key[0] == "-" else f"-{key}"
    if kind == "point" and float(key):
        return f"{float(key) * random.choice([0.1, 10]):.6g}"
    if kind == "other":
        return f"{float(key) * random.uniform(0.3, 2) + random.choice([-1, 1]):.{places}f}"
    at = random.choice([at for at, own in enumerate(key) if own.isdigit()])
    return (
        f"{float(key[:at] + random.choice([own for own in '0123456789' if own != key[at]]) + key[at + 1 :]):.{places}f}"
    )


def fill(paper, boxes, keys, random):
    """Returns what was meant for each box, and how it was written."""
    meant = {}
    for part in dict.fromkeys(part for part, _ in boxes):
        names = [name for own, name in boxes if own == part]
        if names[0] == "A":
            chosen, how = random.choice(names) if random.random() < WRONG else keys[part], "plain"
            paper.tick(boxes[part, chosen], random.choice(["cross", "cross", "tick"]))
            if random.random() < 2 * CROSSED:
                paper.tick(boxes[part, random.choice([own for own in names if own != chosen])], "fill")
                how = "crossed out"
            meant |= {f"{part} {name}": (name * (name == chosen), how) for name in names}
            continue
        for name, key in zip(names, keys[part].strip("'()").split(", ")):
            meant[f"{part} {name}"] = write_number(paper, boxes[part, name], key, random)
    return meant


def write_number(paper, box, key, random):
    luck, text = random.random(), wrong(key, random) if random.random() < WRONG else key
    if Fraction(text).denominator in (2, 4, 5, 8) and random.random() < FRACTION:
        text = str(Fraction(text))
    if luck < BLANK:
        return "", "blank"
    if luck < BLANK + CROSSED:  # the right answer, so that only seeing the crossing-out keeps it from counting
        paper.cross_out(paper.write(box, key), random.choice(CROSSINGS))
        return "", "crossed out"
    if luck < BLANK + CROSSED + OUTSIDE:
        paper.write((box[0], box[1] + box[3] / 2, *box[2:]), text)
        return text, "outside"
    is_faint = text == f"-{key}" and random.random() < FAINT
    paper.write(box, text, minus=random.uniform(0.15, 0.4) if is_faint else 1)
    return text, "faint minus" if is_faint else "plain"


def simulate(folder, scripts, seed, held_out):
    students = "".join(f"{1001 + at},Student {at + 1}\n" for at in range(scripts))
    (folder / "roster.csv").write_text(f"student,name\n{students}")
    for name, form in (("exam", "exam"), ("typed", "md")):
        quizgen.generate("exam-review", folder / name, roster=folder / "roster.csv", seed=seed, formats=form)
    keys, random = {row["student"]: row for row in rows(folder / "exam/answers.csv")}, np.random.default_rng(seed)
    pages, meant, order, images = boxes_of(folder / "exam"), {}, [], []
    for page in random.permutation(list(pages)).tolist():
        (student, boxes), paper = (
            pages[page],
            Paper(folder / "exam", page, random, "held out" if held_out else "tuning"),
        )
        meant.setdefault(student, {}).update(fill(paper, boxes, keys[student], random))
        images.append(scanned(paper.image(), random, unseen=held_out))
        order.append(student)
    as_pdf(folder / "pile.pdf", images)
    (folder / "meant.json").write_text(json.dumps([meant, order]))


def answer(meant, part):
    own = {box.split()[1]: text for box, (text, _) in meant.items() if box.split()[0] == part}
    return "".join(own.values()) if "A" in own else "; ".join(own.values()) * any(own.values())


def confirm(exam, meant, to_check):
    """As a person who reads every crop truly would, in the console."""
    ledger, decisions = Ledger(exam / "grades", quizgen.open_set(exam).issued.manifest.set), []
    for page in ledger.scans.pages.values():
        for crop in ledger.scans.crops(page):
            is_ticks, own = crop.kind == "ticks", meant[page.student]
            if (page.student, crop.part, "A" if is_ticks else str(crop.component)) in to_check:
                text = answer(own, crop.part) if is_ticks else own[f"{crop.part} {crop.component}"][0]
                details = {"part": crop.part, "about": crop.id, "reading": text}
                decisions.append(Decision(CONFIRMATION, page.student, "benchmark", times.now(), **details))
    ledger.write(decisions=decisions)


def measure(folder):
    exam, (meant, order) = folder / "exam", json.loads((folder / "meant.json").read_text())
    start, used = time.perf_counter(), sum(os.times()[2:4])
    status = subprocess.run([sys.executable, "-c", SCAN, exam, folder / "pile.pdf"], stdout=subprocess.PIPE, check=True)
    seconds, used = (time.perf_counter() - start) / len(order), (sum(os.times()[2:4]) - used) / len(order)
    peak = int(status.stdout.split(b"VmHWM:")[1].split()[0]) // 1000
    print(f"a page: {seconds:.2f} s, {used:.2f} s of processor; peak {peak} MB; load {os.getloadavg()[0]:.1f}")
    pages = [row for row in rows(exam / "grades/pages.csv") if row["file"]]
    astray = sum(row["student"] not in ("", order[int(row["page"]) - 1]) for row in pages)
    print(
        f"pages: {len(order)} scanned, {dict(Counter(row['status'] for row in pages))}, {astray} to the wrong student"
    )
    boxes = [
        (row, *meant[row["student"]][f"{row['part']} {row['component']}"]) for row in rows(exam / "grades/scans.csv")
    ]
    for name, some in (("all boxes", boxes), ("numbers", [own for own in boxes if own[0]["component"].isdigit()])):
        tally = Counter((row["status"], row["read"] == text) for row, text, _ in some)
        looked, typed, alone = (
            tally["check", True] + tally["check", False],
            tally["check", False],
            tally["accepted", True],
        )
        print(f"{name}: {len(some)}; looked at {looked / len(some):.1%}; typed {typed / len(some):.1%}; ", end="")
        print(f"accepted {alone + tally['accepted', False]}, of which {tally['accepted', False]} differ")
    for how in ("crossed out", "outside", "faint minus"):
        print(f"{how}: {dict(Counter(row['status'] for row, _, own in boxes if own == how))}")
    for row, text, how in boxes:
        if row["status"] == "accepted" and row["read"] != text:
            print(f"  accepted {row['read']!r} for {text!r} ({how}): {row['student']} {row['part']} {row['component']}")
    confirm(
        exam, meant, {(row["student"], row["part"], row["component"]) for row, *_ in boxes if row["status"] == "check"}
    )
    parts = list(quizgen.open_set(exam).issued.parts)
    with open(folder / "typed.csv", "w", newline="") as file:
        csv.writer(file).writerows(
            [["student", *parts], *([who, *(answer(own, part) for part in parts)] for who, own in meant.items())]
        )
    graded = quizgen.grade(exam, feedback=False), quizgen.grade(folder / "typed", folder / "typed.csv", feedback=False)
    marks = [
        [
            (own.status, [(mark.points, mark.verdict, mark.mistakes) for mark in own.marks.values()])
            for own in some.results
        ]
        for some in graded
    ]
    print(f"confirmed: {sum(a == b for a, b in zip(*marks))} of {len(meant)} scripts are marked as if typed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scripts", type=int, default=250)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    if not (options.folder / "meant.json").exists():
        simulate(options.folder, options.scripts, options.seed, options.held_out)
    measure(options.folder)
