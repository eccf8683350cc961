"""Times an installed quizgen, as whole processes, beside an earlier release and a bare baseline.

    python benchmarks/speed.py [--beside OTHER_QUIZGEN] [--repeats N] [--only WORD]

Run it with the Python that quizgen is installed in. It prints the first table in docs/performance.md.
"""

import argparse
import csv
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
FIVE, OTHERS = (str(HERE / "five"),), (str(HERE / "others"),)
BANKS = ("residuals", "stumps", "losses", "xgboost", "adaboost", "tuning", "concepts")
QUIZGEN = shutil.which("quizgen", path=Path(sys.executable).parent) or "quizgen"
NUMBER = re.compile(r"-?[\d.]+")
Way = Callable[[dict[str, str], random.Random], dict[str, str]]  # of answering, given a student's keys
Timer = Callable[[str], float]  # takes the program to time


class Work(NamedTuple):
    name: str
    timer: Timer
    baseline: Callable[[], float] | None = None


def seconds(*command: object) -> float:
    """Of a command that writes to `out`."""
    shutil.rmtree("out", ignore_errors=True)
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def running(*arguments: object) -> Timer:
    return lambda program: seconds(program, *arguments)


def generating(sources: Sequence[str], students: int, *options: str) -> Timer:
    return running("generate", *sources, "--students", students, "--seed", "bench", "--out", "out", *options)


def at_random(row: dict[str, str], choose: random.Random) -> dict[str, str]:
    """A fifth of all numbers are wrong."""

    def spoil(match: re.Match[str]) -> str:
        value = float(match[0])
        wrong = choose.choice([-value, 2 * value, value + choose.choice([-2, -1, 1, 2]), value + choose.uniform(1, 9)])
        return f"{wrong:.2f}" if choose.random() < 0.2 else match[0]

    return {part: NUMBER.sub(spoil, cell) for part, cell in row.items()}


def doubled(row: dict[str, str], choose: random.Random) -> dict[str, str]:
    """Two problems in five end in a doubled or negated answer."""
    last_parts = {part[:-1]: part for part in row}.values()
    factors = {part: choose.choice([2, -1]) for part in last_parts if choose.random() < 0.4}
    return row | {
        part: NUMBER.sub(lambda match, by=factor: f"{float(match[0]) * by:.2f}", row[part])
        for part, factor in factors.items()
    }


def all_right(row: dict[str, str], choose: random.Random) -> dict[str, str]:
    return row


@cache
def _issued(sources: tuple[str, ...], students: int, program: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir="."))
    seconds(program, "generate", *sources, "--students", students, "--seed", "bench", "--out", folder)
    return folder


@cache
def answered(
    sources: tuple[str, ...], students: int, way: Way = at_random, program: str = QUIZGEN
) -> tuple[Path, Path]:
    """A set, and a table of its students' answers."""
    folder, choose = _issued(sources, students, program), random.Random(1)
    with open(folder / "answers.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with open(typed := folder / f"{way.__name__}.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [header, *([row[0], *way(dict(zip(header[1:], row[1:])), choose).values()] for row in rows)]
        )
    return folder, typed


def grading(sources: tuple[str, ...], students: int, way: Way = at_random, *options: str) -> Timer:
    return lambda program: seconds(
        program, "grade", *answered(sources, students, way, program), "--out", "out", *options
    )


def floor(students: int) -> Callable[[], float]:
    return lambda: statistics.median(seconds(sys.executable, HERE / "floor.py", students, "out") for _ in range(3))


def fraction_seconds(way: Way) -> float:
    """What Python takes merely to read the same numbers."""
    rows = answered(FIVE, 10_000, way, QUIZGEN)[1].read_text(encoding="utf-8").splitlines()[1:]
    texts = [number for row in rows for number in NUMBER.findall(row.partition(",")[2])]
    return statistics.median(timeit.repeat(lambda: list(map(Fraction, texts)), number=1, repeat=3))


def marking(name: str, way: Way) -> Work:
    timer = grading(FIVE, 10_000, way, "--no-feedback")
    return Work(f"`grade --no-feedback`, five problems, 10,000, {name}", timer, partial(fraction_seconds, way))


WORK = [
    Work("`generate`, five problems, 300", generating(FIVE, 300), floor(300)),
    Work("`generate`, five problems, 1", generating(FIVE, 1), floor(1)),
    Work("`generate`, seven banks, 300", generating(BANKS, 300)),
    Work("`generate`, benchmarks/others, 300", generating(OTHERS, 300)),
    Work("`generate --format pdf`, five problems, 300", generating(FIVE, 300, "--format", "pdf")),
    marking("all right", all_right),
    marking("doubled or negated", doubled),
    marking("wrong at random", at_random),
    Work("`grade`, five problems, 300", grading(FIVE, 300)),
    Work("`grade`, residuals and stumps, 300", grading(BANKS[:2], 300)),
    Work("`grade`, seven banks, 300", grading(BANKS, 300)),
    Work("`practice`, seven banks, 20 variants", running("practice", *BANKS, "--out", "out/practice.html")),
    Work(
        "`export --to moodle`, seven banks, 20 variants",
        running("export", *BANKS, "--to", "moodle", "--variants", 20, "--out", "out/bank.xml"),
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=os.path.abspath, help="another release's quizgen program")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    options = parser.parse_args()
    print("| Work | Seconds | Times the baseline | Other release | Times the baseline |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, timer, baseline in (own for own in WORK if re.search(options.only, own.name)):
            programs = [QUIZGEN, *filter(None, [options.beside])]
            # They take turns, so that a busy moment falls on all alike.
            rounds = [(baseline() if baseline else 0, *map(timer, programs)) for _ in range(options.repeats)]
            base, *medians = map(statistics.median, zip(*rounds))
            cells = (f"{own:.2f} | {f'{own / base:.1f}' if base else ''}" for own in medians)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        os.chdir(HERE)


if __name__ == "__main__":
    main()
