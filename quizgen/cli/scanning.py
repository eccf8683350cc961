"""The command that reads answer sheets."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import quizgen
from quizgen.errors import count, listed

from .app import SetFolder, app, examples, progress
from .summaries import say, some, typed


@app.command(epilog=examples("scan midterm pile-1.pdf pile-2.pdf", "scan midterm photos/"))
def scan(
    folder: SetFolder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="PDFs, images or folders of them, in any order.")],
) -> None:
    """Read an exam's scanned answer sheets."""
    result = quizgen.scan(folder, files, progress=progress)
    counts = result.counts
    say(f"Read {count(result.read, 'page')}" + f"; {result.known:,} had been read before" * bool(result.known) + ".")
    unnamed = f", and {counts['unnamed']:,} waiting for a person to read the id" * bool(counts["unnamed"])
    blank = f" {count(counts['blank'], 'blank page')} passed over." * bool(counts["blank"])
    say(f"In all, {count(counts['placed'], 'page')} placed{unnamed}.{blank}")
    for status in ("doubled", "foreign", "unreadable"):
        if rows := [own for own in result.pages if own.status == status]:
            say(f"{status.capitalize()}:")
            some([f"{own.file}{f', page {own.page}' * bool(own.page)}: {own.detail}" for own in rows])
    if missing := [own for own in result.pages if own.status == "missing"]:
        say("Missing:")
        some([own.student + f", page {own.sheet_page}" * bool(own.sheet_page) for own in missing])
    if result.unused:
        say(f"Nothing written, which scores 0: {listed(result.unused)}. Set an absentee's page aside in the console.")
    if result.without_greys:
        say(
            f"Scanned in black and white: {count(result.without_greys, 'page')}. That drops faint ink, such as a light "
            "minus, so scan in grey or colour where you can."
        )
    say(
        f"Boxes: {counts['accepted']:,} accepted, {counts['check']:,} to check.",
        f"Wrote to {result.folder}: scans.csv has every box, and pages.csv every page.",
    )
    if counts["check"]:
        say(f"Next: confirm those under Scans in the console, with `quizgen serve {typed(folder)}`. Then grade:")
    else:
        say("Next:")
    say(f"  quizgen grade {typed(folder)}")
