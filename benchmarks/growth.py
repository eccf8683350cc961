"""Checks that ten times the work costs about ten times as much, from the command line and from Python.

    python benchmarks/growth.py [--only WORD]

It prints seconds of processor time, workers included, and so does not run on Windows. A command is a whole process,
and a call is made in this one, which has started already. The mail server and the browsers are not counted.
"""

import argparse
import asyncio
import csv
import os
import random
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from time import process_time, thread_time
from typing import NamedTuple

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from serving import Browser, one_at_a_time, scripts
from speed import HERE, QUIZGEN, answered

import quizgen

FORMULAS, OWN_LOSS = (str(HERE / "derived" / name) for name in ("formulas.yaml", "own-loss.yaml"))
NEW_BANKS = ("multiclass", "insurance", "libraries", "derivations")
Timer = Callable[[], float]


class Work(NamedTuple):
    name: str
    size: int  # the usual one
    prepare: Callable[[int], tuple[Timer, Timer]]  # the command and the call, for a size


def children_seconds() -> float:
    return sum(os.times()[2:4])


def command(*arguments: object) -> float:
    shutil.rmtree("out", ignore_errors=True)
    before = children_seconds()
    subprocess.run([QUIZGEN, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return children_seconds() - before


def call(function: Callable[..., object], *arguments: object, **options: object) -> float:
    shutil.rmtree("out", ignore_errors=True)
    before = thread_time() + children_seconds()
    function(*arguments, **options)
    return thread_time() + children_seconds() - before


def both(name: str, *arguments: object, **options: object) -> tuple[Timer, Timer]:
    """For a command whose options are spelt as its function's keywords are."""
    words = [word for own in arguments for word in (own if isinstance(own, tuple) else [own])]
    for option, value in options.items():
        words += [f"--{option.replace('_', '-')}", *[value] * (value is not True)]
    return partial(command, name, *words), partial(call, getattr(quizgen, name), *arguments, **options)


def generating(sources: tuple[str, ...], students: int) -> tuple[Timer, Timer]:
    return both("generate", sources, students=students, seed="bench", out="out")


def grading(sources: tuple[str, ...], students: int) -> tuple[Timer, Timer]:
    """A fifth of the numbers are wrong, in formulas too, and every written part has an answer."""
    folder, typed = answered(sources, students)
    with open(typed, encoding="utf-8", newline="") as file:
        rows = [[cell or f"{row[0]} says that it cancels." for cell in row] for row in csv.reader(file)]
    with open(typed, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return both("grade", folder, typed, out="out")


@cache
def a_class(students: int) -> Path:
    """A set with email addresses, graded, with every answer right."""
    roster, folder = Path("roster.csv"), Path(f"class-{students}")
    roster.write_text("student,email\n" + "".join(f"s{n},s{n}@example.edu\n" for n in range(students)))
    command("generate", "residuals/update", "stumps/start", "--roster", roster, "--seed", "bench", "--out", folder)
    command("grade", folder, folder / "answers.csv", "--no-feedback")
    return folder


def copied(folder: Path) -> Path:
    return shutil.copytree(folder, Path(tempfile.mkdtemp(dir="."), "set"), ignore=shutil.ignore_patterns("keys"))


def a_term(students: int) -> tuple[Timer, Timer]:
    return both("term", tuple(copied(a_class(students)) for _ in range(10)), drop=2, out="out/term.csv")


def sending(students: int) -> tuple[Timer, Timer]:
    one, other = (both("send", copied(a_class(students)), "worksheets", send=True, per_minute=100_000) for _ in "ab")
    return one[0], other[1]


def serving(students: int) -> tuple[Timer, Timer]:
    """Starting up, and then a sitting by every student."""

    def released() -> Path:
        folder = copied(a_class(students))
        shutil.rmtree(folder / "grades")
        (folder / "rules.yaml").write_text("release: {marks: at-once}\n")
        return folder

    def sit(folder: Path) -> None:
        with open(folder / "links.csv", encoding="utf-8-sig", newline="") as file:
            browsers = [Browser(row["link"], own) for row, own in zip(csv.DictReader(file), scripts(folder, students))]
        asyncio.run(one_at_a_time(browsers))

    def by_command() -> float:
        folder, before = released(), children_seconds()
        with subprocess.Popen([QUIZGEN, "serve", folder, "--port", "0"], stdout=subprocess.PIPE) as server:
            try:
                server.stdout.readline()
                sit(folder)
            finally:
                server.kill()
        return children_seconds() - before

    def by_call() -> float:
        folder, started = released(), Future()
        before = process_time() - thread_time()
        with ThreadPoolExecutor(1) as pool:
            ended = pool.submit(quizgen.serve, folder, port=0, ready=started.set_result)
            server = started.result(60)
            try:
                sit(folder)
            finally:
                server.stop()
            ended.result()
        return process_time() - thread_time() - before

    return by_command, by_call


def table(rows: int, features: int) -> str:
    choose, name = random.Random(2), f"table-{rows}.csv"
    lines = [",".join([*(f"x{n}" for n in range(features)), "y", "label"])]
    lines += [
        ",".join(map(str, [*(choose.randint(1, 99) for _ in range(features + 1)), choose.randint(0, 1)]))
        for _ in range(rows)
    ]
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def solving(rows: int, **options: object) -> tuple[Timer, Timer]:
    return both("solve", table(rows, 3), target="y", rounds=10, depth=2, **options)


WORK = [
    Work("`generate`, formula and text parts", 100, partial(generating, (FORMULAS,))),
    Work("`grade`, formula and text parts", 100, partial(grading, (FORMULAS,))),
    Work("`generate`, an own loss", 30, partial(generating, (OWN_LOSS,))),
    Work("`grade`, an own loss", 10, partial(grading, (OWN_LOSS,))),
    Work("`generate`, the four newest banks", 5, partial(generating, NEW_BANKS)),
    Work("`grade`, the four newest banks", 5, partial(grading, NEW_BANKS)),
    Work("`term`, ten sets", 100, a_term),
    Work("`send`, worksheets", 100, sending),
    Work("`serve`, a sitting each", 100, serving),
    Work("`solve`, by rows", 20, solving),
    Work("`solve`, an own loss, by rows", 20, partial(solving, loss="ln(cosh(y - F))")),
]


@contextmanager
def mail_server() -> Iterator[None]:
    """On loopback, with TLS. It throws every message away."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path("authority.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"HOST": "127.0.0.1", "PORT": str(port), "TLS": "starttls", "FROM": "me@example.edu"}
    settings |= {"USER": "", "PASSWORD": ""}  # in place of any real ones
    os.environ |= {f"QUIZGEN_SMTP_{name}": value for name, value in settings.items()}
    os.environ["SSL_CERT_FILE"] = str(Path("authority.pem").resolve())
    (server := Controller(Sink(), "127.0.0.1", port, server_hostname="bench", tls_context=context)).start()
    try:
        yield
    finally:
        server.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    only = parser.parse_args().only
    print("| Work | Size | Command | Ten times | Ratio | Call | Ten times | Ratio |\n|---|" + "--:|" * 7)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        with mail_server():
            for name, size, prepare in (own for own in WORK if re.search(only, own.name)):
                prepare(3)[1]()  # so that no timed call imports anything
                times = zip(*([timer() for timer in prepare(own)] for own in (size, 10 * size)))
                cells = (f"{small:.2f} | {large:.2f} | {large / small:.1f}" for small, large in times)
                print(f"| {name} | {size} | {' | '.join(cells)} |", flush=True)
        os.chdir(HERE)


if __name__ == "__main__":
    main()
