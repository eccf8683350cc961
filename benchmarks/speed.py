"""Times an installed quizgen, as whole processes, against a bare numpy and Jinja script.

    python benchmarks/speed.py [--repeats N] [--only WORD]

Run it with the Python that quizgen is installed in. It prints the tables in docs/performance.md.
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
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIVE, OTHERS = str(HERE / "five"), str(HERE / "others")
BANKS = ["residuals", "stumps", "losses", "xgboost", "adaboost", "tuning", "concepts"]
QUIZGEN = shutil.which("quizgen", path=Path(sys.executable).parent) or "quizgen"
NUMBER = re.compile(r"-?[\d.]+")


class Bench:
    def __init__(self, repeats: int) -> None:
        self.repeats = repeats
        self.peak = 0.0  # of the last command timed, in MB

    def time(self, *command: object, repeats: int | None = None) -> float:
        """The median seconds of a command that writes to `out`."""
        seconds = []
        for _ in range(repeats or self.repeats):
            shutil.rmtree("out", ignore_errors=True)
            started = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(process.pid, 0)
                self.peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            else:
                status = process.wait()
            seconds.append(time.perf_counter() - started)
            if status:
                sys.exit(f"failed: {command}")
        return statistics.median(seconds)

    def quizgen(self, *arguments: object, repeats: int | None = None) -> float:
        return self.time(QUIZGEN, *arguments, repeats=repeats)

    def floor(self, students: int) -> float:
        return self.time(sys.executable, HERE / "floor.py", students, "out", repeats=2 * self.repeats + 1)

    def generate(self, sources: list[str], students: int, *options: str) -> float:
        repeats = 1 if students > 5000 else None
        return self.quizgen(
            "generate", *sources, "--students", students, "--seed", "bench", "--out", "out", *options, repeats=repeats
        )

    def grade(self, sources: list[str], students: int, *options: str) -> float:
        folder, _ = answered(tuple(sources), students)
        return self.quizgen(
            "grade",
            folder,
            folder / "typed.csv",
            "--out",
            "out",
            *options,
            repeats=1 if students > 5000 and not options else None,
        )

    def late_file(self, sources: list[str], students: int) -> float:
        """Adding one student's answers to a class that is otherwise graded, each time another's."""
        folder, _ = answered(tuple(sources), students)
        header, *rows = (folder / "typed.csv").read_text(encoding="utf-8").splitlines()
        late, grades, seconds = 2 * self.repeats + 1, tempfile.mkdtemp(dir="."), []
        for number, own in enumerate([rows[late:], *([row] for row in rows[:late])]):
            (path := Path(f"file-{number}.csv")).write_text("\n".join([header, *own]), encoding="utf-8")
            seconds.append(self.quizgen("grade", folder, path, "--out", grades, repeats=1))
        return statistics.median(seconds[1:])


@cache
def answered(sources: tuple[str, ...], students: int) -> tuple[Path, list[str]]:
    """A set with a fifth of its typed numbers wrong, and those numbers."""
    folder, choose, typed = Path(tempfile.mkdtemp(dir=".")), random.Random(1), []
    command = [QUIZGEN, "generate", *sources, "--students", str(students), "--seed", "bench", "--out", str(folder)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    def spoil(match: re.Match[str]) -> str:
        value = float(match[0])
        wrong = choose.choice([-value, 2 * value, value + choose.choice([-2, -1, 1, 2]), value + choose.uniform(1, 9)])
        typed.append(f"{wrong:.2f}" if choose.random() < 0.2 else match[0])
        return typed[-1]

    with open(folder / "answers.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with open(folder / "typed.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [header, *([row[0], *(NUMBER.sub(spoil, cell) for cell in row[1:])] for row in rows)]
        )
    return folder, typed


def fraction_seconds(texts: list[str]) -> float:
    def once() -> float:
        started = time.perf_counter()
        for text in texts:
            Fraction(text)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(7))


def targets(bench: Bench) -> Iterator[tuple[str, Callable[[], float], Callable[[], float], float]]:
    """Each piece of work, how to time it, how to time its baseline, and the ratio aimed at."""
    five = [FIVE]
    yield "`generate`, 300 students", lambda: bench.generate(five, 300), lambda: bench.floor(300), 5
    yield "`generate`, one student", lambda: bench.generate(five, 1), lambda: bench.floor(1), 2
    yield (
        "`grade --no-feedback`, 10,000 students",
        lambda: bench.grade(five, 10_000, "--no-feedback"),
        lambda: fraction_seconds(answered((FIVE,), 10_000)[1]),
        6,
    )
    yield "`grade` with feedback, 300 students", lambda: bench.grade(five, 300), lambda: bench.floor(300), 8
    yield (
        "`generate`, 10,000 against 1,000",
        lambda: bench.generate(five, 10_000),
        lambda: bench.generate(five, 1000),
        11,
    )
    yield "`grade`, 10,000 against 1,000", lambda: bench.grade(five, 10_000), lambda: bench.grade(five, 1000), 11
    for name, sources in {"five problems": five, "first-homework": ["first-homework"]}.items():
        yield (
            f"`grade`, one late file against all 1,000, {name}",
            lambda s=sources: bench.late_file(s, 1000),
            lambda s=sources: bench.grade(s, 1000),
            0.25,
        )
    yield "`--help`", lambda: bench.quizgen("--help"), lambda: bench.floor(1), 1.5
    yield "`list`", lambda: bench.quizgen("list"), lambda: bench.floor(1), 1.5


def table(rows: int, features: int) -> str:
    choose, name = random.Random(2), f"table-{rows}.csv"
    lines = [",".join([*(f"x{n}" for n in range(features)), "y", "label"])]
    lines += [
        ",".join(map(str, [*(choose.randint(1, 99) for _ in range(features + 1)), choose.randint(0, 1)]))
        for _ in range(rows)
    ]
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def others(bench: Bench) -> Iterator[tuple[str, Callable[[], float]]]:
    for name, sources in {
        "residuals and stumps": BANKS[:2],
        "seven banks": BANKS,
        "benchmarks/others": [OTHERS],
    }.items():
        for size in (1, 300):
            yield f"`generate`, {name}, {size}", lambda s=sources, n=size: bench.generate(s, n)
        yield f"`grade`, {name}, 300", lambda s=sources: bench.grade(s, 300)
    for size in (1, 300):
        yield (
            f"`generate --format pdf`, five problems, {size}",
            lambda n=size: bench.generate([FIVE], n, "--format", "pdf"),
        )
    for name, sources, variants in (
        ("five problems", [FIVE], 100),
        ("benchmarks/others", [OTHERS], 100),
        ("seven banks", BANKS, 20),
    ):
        size = ["--variants", variants]
        yield (
            f"`practice`, {name}, {variants} variants",
            lambda s=sources, v=size: bench.quizgen("practice", *s, *v, "--out", "out/p.html"),
        )
        for platform in ("moodle", "canvas"):
            yield (
                f"`export --to {platform}`, {name}, {variants} variants",
                lambda s=sources, v=size, to=platform: bench.quizgen("export", *s, *v, "--to", to, "--out", "out/bank"),
            )
    for rows, features, rounds in ((20, 2, 10), (200, 5, 25)):
        used = [word for n in range(features) for word in ("--feature", f"x{n}")]
        for what in (["y"], ["label", "--method", "xgboost", "--loss", "log"], ["label", "--method", "adaboost"]):
            yield (
                f"`solve --target {' '.join(what)}`, {rows} rows, {features} features, {rounds} rounds",
                lambda r=rows, f=features, m=rounds, rest=(*what, *used): bench.quizgen(
                    "solve", table(r, f), "--rounds", m, "--target", *rest
                ),
            )
    yield "`check`, five problems", lambda: bench.quizgen("check", FIVE)
    yield "`check`, all banks", lambda: bench.quizgen("check", repeats=1)
    script = f"import quizgen; quizgen.generate({FIVE!r}, 'out', students=300); quizgen.grade('out', 'out/answers.csv')"
    yield "Python API: generate and grade, five problems, 300", lambda: bench.time(sys.executable, "-c", script)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    options = parser.parse_args()
    bench = Bench(options.repeats)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print("| Work | Seconds | Baseline | Ratio | Target | Peak MB |\n|---|--:|--:|--:|--:|--:|")
        for name, work, baseline, target in targets(bench):
            if re.search(options.only, name):
                base, seconds = baseline(), work()
                ratio = f"{seconds / base:.{2 if target < 1 else 1}f}"
                print(f"| {name} | {seconds:.2f} | {base:.2f} | {ratio} | {target} | {bench.peak:.0f} |")
        print("\n| Work | Seconds | Peak MB |\n|---|--:|--:|")
        for name, work in others(bench):
            if re.search(options.only, name):
                print(f"| {name} | {work():.2f} | {bench.peak:.0f} |")
        os.chdir(HERE)


if __name__ == "__main__":
    main()
