"""Times `quizgen serve` from a second process, on loopback and with durable writes.

    python benchmarks/serving.py [sitting] [load] [--students N]

It prints the figures in docs/performance.md. Memory is measured on Linux only.
"""

import argparse
import asyncio
import csv
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode, urlsplit

import httpx

import quizgen
from quizgen.commands.demo import sample_answers
from quizgen.store.issued import IssuedSet

HABITS = ["", "", "wrong-reduction", "reversed-sign", "no-rate", "stale-residuals"]
SAVES, SAVE_EVERY, ROUNDS, RUSH = 5, 10, 3, 10
Fields = dict[str, list[str]]


class Browser:
    """One connection, kept open. It is spare, since it shares the machine with the server."""

    def __init__(self, link: str, fields: Fields) -> None:
        self.url, self.fields, self.saved = urlsplit(link), fields, Fields()
        self.times: dict[str, list[float]] = {"open": [], "save": [], "hand in": [], "marks": []}

    async def ask(self, what: str, path: str, body: str = "", kind: str = "") -> tuple[str, bytes]:
        started = perf_counter()
        if what == "open":
            self.reader, self.writer = await asyncio.open_connection(self.url.hostname, self.url.port)
        head = f"{'POST' if kind else 'GET'} {path} HTTP/1.1\r\nhost: {self.url.netloc}\r\n"
        head += f"content-type: {kind}\r\ncontent-length: {len(body)}\r\n" if kind else ""
        self.writer.write(f"{head}\r\n{body}".encode())
        headers = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        content = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", headers)[1]))
        self.times[what].append(perf_counter() - started)
        if headers[9:12] != ("303" if what == "hand in" else "200"):
            sys.exit(f"{what} failed: {headers}")
        return headers, content

    async def open(self) -> None:
        await self.ask("open", self.url.path)

    async def save(self, share: int, shares: int) -> None:
        labels = list(self.fields)[share::shares]
        changes = {label: {"value": self.fields[label], "bases": [[]]} for label in labels}
        body = json.dumps({"sheet": "1.0", "changes": changes})
        self.saved = json.loads((await self.ask("save", f"{self.url.path}/save", body, "application/json"))[1])

    async def hand_in(self) -> None:
        body = urlencode({**self.fields, "_sheet": "1.0", "_base": self.saved["base"]}, doseq=True)
        headers, _ = await self.ask("hand in", self.url.path, body, "application/x-www-form-urlencoded")
        _, page = await self.ask("marks", re.search(r"location: (\S+)", headers)[1])
        if b"Query a mark" not in page:
            sys.exit("no marks were shown")
        self.writer.close()


def scripts(folder: Path, count: int) -> Iterator[Fields]:
    """Two students in three have a known mistake, and every other one has a number that nothing explains."""
    issued, chance = IssuedSet.open(folder), random.Random(0)
    for at, student in enumerate(issued.manifest.students[:count]):
        habit, items = HABITS[at % len(HABITS)], student.sheets[-1].items
        typed = [answer for item in items for answer in sample_answers(issued.variant(item), habit)]
        fields = {label: re.split("[;,] ", text.strip("()")) for label, text in zip(issued.parts, typed)}
        if at % 2:
            boxes = chance.choice([own for own in fields.values() if not own[0].isalpha()])
            boxes[0] = str(chance.randint(100, 9999) / 100)
        yield fields


@contextmanager
def served(students: int, sitting: int) -> Iterator[tuple[Path, list[Browser], int]]:
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # not the system's, which may be in memory
        folder = quizgen.generate("first-homework", Path(scratch, "hw"), students=students, seed="serving").folder
        (folder / "rules.yaml").write_text("timezone: UTC\ndue: 2099-01-01\nrelease: {marks: at-once}\n")
        typed = list(scripts(folder, sitting))
        if hasattr(os, "sync"):
            os.sync()  # or the server's first flushes would write out the whole class's pages
        command = [sys.executable, "-m", "quizgen", "serve", str(folder), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                server.stdout.readline()
                with open(folder / "links.csv", encoding="utf-8-sig", newline="") as file:
                    yield (
                        folder,
                        [Browser(row["link"], own) for row, own in zip(csv.DictReader(file), typed)],
                        server.pid,
                    )
            finally:
                server.kill()


def peak(pid: int) -> str:
    status = Path(f"/proc/{pid}/status")
    return f"{int(re.search(r'VmHWM:[^0-9]*([0-9]+)', status.read_text())[1]) / 1000:.0f} MB" if status.exists() else ""


def load_average() -> str:
    return f"load average {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""


async def one_at_a_time(browsers: list[Browser]) -> None:
    for browser in browsers:
        await browser.open()
        for share in range(SAVES):
            await browser.save(share, SAVES)
        await browser.hand_in()


async def try_again(browsers: list[Browser]) -> list[float]:
    for browser in browsers:
        await browser.open()
        browser.writer.close()
    return [own.times["open"][-1] for own in browsers]


def sitting(students: int) -> None:
    with served(students, 100) as (_, browsers, pid):
        asyncio.run(one_at_a_time(browsers))
        totals = [1000 * sum(map(sum, own.times.values())) for own in browsers]
        steps = {
            what: statistics.median(one for own in browsers for one in own.times[what]) for what in browsers[0].times
        }
        again = statistics.median(asyncio.run(try_again(browsers[:20])))
        print(
            f"A sitting, in a set of {students:,}: median {statistics.median(totals):.1f} ms, mean "
            f"{statistics.mean(totals):.1f}, first {totals[0]:.0f};",
            *(f"{what} {1000 * seconds:.1f}," for what, seconds in steps.items()),
            f"new numbers {1000 * again:.1f}, {peak(pid)}, {load_average()}",
        )


async def watch(sign_in: str) -> None:
    """An instructor with the console's first page open, which asks again every three seconds."""
    async with httpx.AsyncClient(follow_redirects=True, timeout=60, trust_env=False) as client:
        url = (await client.get(sign_in)).url
        while True:
            await asyncio.sleep(3)
            if (await client.get(url)).status_code != 200:
                sys.exit("the console failed")


async def all_at_once(browsers: list[Browser], sign_in: str) -> None:
    """Each keeps to its own timetable, so a slow server gets no relief."""
    started, chance, console = perf_counter(), random.Random(0), asyncio.create_task(watch(sign_in))

    async def at(moment: float) -> None:
        await asyncio.sleep(started + moment - perf_counter())

    async def sit(browser: Browser, offset: float, rush: float) -> None:
        await at(offset)
        await browser.open()
        for turn in range(ROUNDS + 1):
            # The last round of saves falls within the rush.
            await at(SAVE_EVERY * (turn + 1) + (offset if turn < ROUNDS else min(offset, rush)))
            await browser.save(turn, ROUNDS + 1)
        await at(SAVE_EVERY * (ROUNDS + 1) + rush)
        await browser.hand_in()

    await asyncio.gather(*(sit(own, chance.uniform(0, SAVE_EVERY), chance.uniform(0, RUSH)) for own in browsers))
    console.result() if console.done() else console.cancel()
    print(f"The last marks came {perf_counter() - started - SAVE_EVERY * (ROUNDS + 1):.1f} s after the rush began.")


def load(students: int) -> None:
    with served(students, students) as (folder, browsers, pid):
        asyncio.run(all_at_once(browsers, (folder / "grades/console-link.txt").read_text().strip()))
        times = sorted(1000 * seconds for own in browsers for some in own.times.values() for seconds in some)
        figures = (
            f"median {statistics.median(times):.1f} ms, 99% {times[len(times) * 99 // 100]:.0f}, most {times[-1]:.0f}"
        )
        print(f"{students:,} students, {len(times):,} requests, none failed: {figures}; {peak(pid)}, {load_average()}")
        results = quizgen.grade(folder, feedback=False).results
        whole = sum(
            {label: mark.answer.split("; ") for label, mark in result.marks.items()} == browser.fields
            for result, browser in zip(results, browsers)
        )
        print(f"`grade` found every answer of {whole:,} of them.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=["sitting", "load"])
    parser.add_argument("--students", type=int)
    options = parser.parse_args()
    if "sitting" in options.what:
        for students in [options.students] if options.students else [100, 10_000]:
            sitting(students)
    if "load" in options.what:
        load(options.students or 1000)


if __name__ == "__main__":
    main()
