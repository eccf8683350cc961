"""What the commands print when they finish: what was written, and what to do next."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quizgen.errors import count

if TYPE_CHECKING:
    from quizgen.commands.check import Checked
    from quizgen.commands.correct import Corrected
    from quizgen.commands.generate import Generated
    from quizgen.commands.grade import Graded
    from quizgen.commands.publish import Published
    from quizgen.commands.send import Mailed
    from quizgen.commands.term import Term
    from quizgen.server import Serving


def say(*lines: str) -> None:
    """Print lines, which may hold users' text, without letting control characters reach the terminal."""
    for line in lines:
        print(line if line.isprintable() else "".join(letter if letter.isprintable() else " " for letter in line))


def typed(path: Path) -> str:
    """A path as it must be typed in a command."""
    return f'"{path}"' if " " in str(path) else str(path)


def some(lines: Sequence[str], most: int = 30) -> None:
    say(*(f"  {line}" for line in lines[:most]))
    if len(lines) > most:
        say(f"  ... and {len(lines) - most:,} more")


def _repeats(result: Generated) -> None:
    for problem, variants in result.repeated.items():
        say(
            f"Note: {problem} has only {count(variants, 'variant')}, so some students share one; repeats are "
            "spread evenly."
        )


def generated(result: Generated) -> None:
    folder, is_exam = result.folder, "exam" in result.formats
    sheets = count(len(result.worksheets), "exam" if is_exam else "worksheet")
    sheets += f" in {count(result.versions, 'version')}" * bool(result.versions)
    say(f"{result.title}: wrote {sheets} from {count(result.problems, 'problem')} to {folder}")
    if is_exam:
        say(
            "  exam/           booklets.pdf (print double-sided), answer-sheets.pdf (single-sided),",
            "                  marking-key.pdf, and for a class seating.pdf",
        )
    if result.formats != ["exam"]:
        say("  worksheets/     for students; share only this folder")
    say("  keys/           worked solutions")
    if "pdf" in result.formats:
        say("  print/          the whole class in one PDF, for double-sided printing")
    say(
        "  students.csv    who has which worksheet, for a mail merge",
        "  responses.xlsx  blank, for typing in answers (also as .csv)",
        "  rules.yaml      yours, for a due date, late credit and attempts",
        "  manifest.json   the seed and every key; keep it, since grading needs it",
    )
    say(*result.notes)
    _repeats(result)
    if is_exam:
        say("Next: print it. Afterwards scan the answer sheets, or type the answers in and grade those:")
        say(f"  quizgen scan {typed(folder)} scans.pdf")
    else:
        say("Next: hand out the worksheets. Then grade the answer files, or the filled responses:")
    say(f"  quizgen grade {typed(folder)} {typed(folder / 'responses.xlsx')}")


def amended(result: Generated) -> None:
    say(f"Wrote {count(len(result.worksheets), 'new worksheet')}. No other sheet has changed.")
    some([f"{student}  {path}" for student, path in result.worksheets.items()])
    say(*result.notes)
    _repeats(result)
    if result.worksheets and "exam" in result.formats:
        say("Next: print each booklet and its answer sheet from exam/singles. The class's files are up to date too.")
    elif result.worksheets:
        say("Next: hand them out; students.csv is up to date.")


def page(text: str) -> None:
    """A terminal cannot draw a picture, so there only its description is left."""
    print(re.sub(r"\n\[figure-\d+\]: data:.*\n", "", text) if sys.stdout.isatty() else text, end="")


def graded(result: Graded) -> None:
    report, folder = result.report, result.folder
    scores = f"; mean {report.mean:.0f}%, median {report.median:.0f}%" if report.marked else ""
    say(f"Graded {count(report.marked, 'student')}, with {report.missing:,} missing{scores}.")
    if result.changes is not None:
        say(f"Changed since the last grading: {count(len(result.changes), 'student')}.")
        some(result.changes)
    if report.mistakes:
        say("Teach again:")
        say(
            *(
                f"  {count(len(mistake.students), 'student')}: {mistake.name}. {mistake.summary}"
                for mistake in report.mistakes[:3]
            )
        )
    if report.rules:
        say(f"Unexplained answers follow {count(len(report.rules), 'rule')}; see suggested-mistakes.yaml.")
    if len(report.mastery) > 1 and report.mastery[0][1] < 1:
        say(
            f"Weakest objective: {report.mastery[0][0]} "
            f"({report.mastery[0][1]:.0%}){'; the class is too small to tell much' * report.too_small}."
        )
    say(*(f"Check the key of {label}: {finding}." for label, finding in report.doubtful_keys), *report.harder_settings)
    if result.lookalikes:
        students = count(len({found.student for found in result.lookalikes}), "student")
        say(
            f"lookalikes.csv lists {students} whose wrong answers fit another's numbers: evidence to look "
            "into, not proof. No mark was changed."
        )
    pages = f", feedback/ ({'with' if result.solutions else 'without'} solutions)" if result.feedback else ""
    say(
        f"Wrote to {folder}: gradebook and marks (.csv and .xlsx), submissions.csv, "
        f"report.html{pages}{f', {result.upload.name}' if result.upload else ''}"
    )
    say(*result.notes)
    if result.reviews:
        say(f"{count(len(result.reviews), 'thing')} to check in {folder / 'review.csv'}; those scores are provisional:")
        some([f"{' '.join(filter(None, own[:2])) or 'nobody yet'}: {own.reason}" for own in result.reviews], 5)
        if any(mark.crops and mark.is_waiting for own in result.results for mark in own.marks.values()):
            say("Scanned work waits for a person in the console, which `quizgen serve` opens.")
        say("Next: mend the submissions or set marks in overrides.csv, then grade again.")
    else:
        mail = ", and mail the feedback with `quizgen send`" * result.feedback
        say(f"Next: read {folder / 'report.html'}{mail}.")


def corrected(result: Corrected) -> None:
    if not result.problems:
        say("The template is the same as the one issued.")
        if result.scores:
            verb = "have now been regraded" if result.applied else "are out of date, and --apply would regrade them"
            say(f"The marks of {count(len(result.scores), 'student')} {verb}.")
            some(result.scores)
        say(*result.notes)
        return
    verb = "changed" if result.applied else "would change"
    say(f"Problem {', '.join(map(str, result.problems))}: {count(len(result.keys), 'key')} {verb}.")
    some([f"{student} {part}: {old} -> {new or 'none'}" for student, part, old, new in result.keys])
    if result.scores is None:
        say("Nothing has been graded here yet.")
    else:
        say(f"The marks of {count(len(result.scores), 'student')} {verb}.")
        some(result.scores)
    say(*result.notes)
    if result.applied:
        say(
            "The worksheets, keys and any grades are rewritten, with the same numbers. The manifest keeps "
            "the old template."
        )
    else:
        say("Nothing has been changed. Run this again with --apply to make the correction.")


def mailed(result: Mailed, really: bool, per_minute: int) -> None:
    if really:
        say(f"Sent {count(len(result.sent), 'message')}.")
    else:
        say(f"{count(len(result.letters), 'message')} would go, at up to {per_minute:,} a minute.")
        for letter in result.letters:
            say(f"  {letter.student}  {letter.email}  {letter.link or ', '.join(map(str, letter.files))}")
        for letter in result.letters[:1]:
            say("The first reads:", f"  Subject: {letter.subject}", *(f"  {own}" for own in letter.body.splitlines()))
    if result.earlier:
        say(f"Already sent to {count(len(result.earlier), 'student')}, and not repeated.")
    if result.held:
        say(f"Not sent to {count(len(result.held), 'student')}:")
        say(*(f"  {student}: {reason}" for student, reason in result.held.items()))
        say("To bring addresses up to date, use `quizgen add DIR --roster FILE`. Then run this again.")
    if result.letters and not really:
        say("Nothing has been sent. Run this again with --send to mail them.")


def term(result: Term) -> None:
    percents = [float(own) for own in result.percents.values() if own is not None]
    mean = f"; mean {sum(percents) / len(percents):.0f}%" if percents else ""
    say(f"Combined {count(len(result.sets), 'set')} for {count(len(result.percents), 'student')}{mean}.", *result.notes)
    if result.mastery:
        say("Mastery in the work handed in, weakest first:")
    width = max(map(len, result.mastery), default=0)
    for objective, shares in result.mastery.items():
        by_set = ", ".join(f"{name} {float(shares[name]):.0f}%" for name in result.sets if name in shares)
        say(f"  {objective:<{width}}  {float(shares['term']):3.0f}%  ({by_set})")
    say(f"Wrote {result.path}, and each student's mastery to {result.mastery_path}.")


def published(result: Published, wanted: int) -> None:
    size = result.path.stat().st_size / 1e6
    say(
        f"Wrote {count(sum(n for _, n in result.variants), 'variant')} of "
        f"{count(len(result.variants), 'problem')} to {result.path} ({size:.1f} MB)"
    )
    say(
        *(f"Note: {problem} has only {count(n, 'variant')}." for problem, n in result.variants if n < wanted),
        *result.notes,
    )


def checked(results: Sequence[Checked]) -> None:
    for result in results:
        if result.error:
            say(f"ERROR {result.error}")
        elif result.kept is None:
            say(f"ok    {result.source}: a valid assignment")
        else:
            say(
                f"ok    {result.source}: {result.kept:.{0 if result.kept > 0.02 else 2}%} of draws kept, "
                f"{result.counted} {count(result.variants, 'variant')}"
            )
        for line, cause, share in result.discarded:
            say(f"        discarded {f'{share:.0%}' if share >= 0.01 else 'under 1%'} at line {line}: {cause}")
        if result.inseparable:
            say(f"        cannot be separated from the key, so the right answer wins: {'; '.join(result.inseparable)}")
        say(*(f"        warning: {warning}" for warning in result.warnings))
    errors, warnings = sum(bool(result.error) for result in results), sum(len(result.warnings) for result in results)
    say(f"Checked {count(len(results), 'file')}: {count(errors, 'error')}, {count(warnings, 'warning')}.")


def serving(started: Serving, has_lti: bool) -> None:
    say(f"Serving at {started.url}. Stop with Ctrl-C.", *started.notes)
    for folder, links in started.links.items():
        say(f"  {folder / 'links.csv'} has {count(len(links), 'link')}. To mail: quizgen send {typed(folder)} links")
    # Output that is not a terminal is likely to be a log, which others may read.
    say(
        f"Your console: {started.console}"
        if sys.stdout.isatty()
        else f"Your console's link is in {started.console_file}."
    )
    if has_lti:
        say("The console's Platform page has the addresses for Moodle or Canvas.")
    sys.stdout.flush()


def serving_demo(started: Serving) -> None:
    (links,) = started.links.values()
    say(
        "Serving it now. Hand something in, and then release the marks. Stop with Ctrl-C.",
        f"  {'a student who has yet to start':<32} {list(links.values())[-1]}",
        f"  {'your console':<32} {started.console}",
    )
    sys.stdout.flush()
