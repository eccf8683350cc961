"""Many variants of each problem in one file: a practice page, or a platform's question bank."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen import limits
from quizgen.errors import InputError
from quizgen.files.staging import write_file
from quizgen.generator import sheets
from quizgen.manifest.model import MANIFEST, secret
from quizgen.problems.assignment import Assignment, load_sources
from quizgen.problems.catalog import Source
from quizgen.problems.model import Problem
from quizgen.renderer.layouts import Layouts, read_layouts
from quizgen.renderer.platforms import Bank
from quizgen.renderer.views import check_texts
from quizgen.workers import Progress, each, silently

from .common import AnyPath, default_path, one_of, seed_or_secret, within

_ADVICE = {
    "moodle": [
        "Moodle cannot give follow-through credit: each blank is marked on its own, so one mistake can cost "
        "marks twice.",
        "Moodle reads 1/2 as 1, so the questions ask for decimals.",
        "To import: Question bank, Import, Moodle XML format, with 'Get category from file' ticked. Then, in a quiz, "
        "add one random question from each problem's category and set its mark.",
    ],
    "canvas": [
        "Canvas cannot give follow-through credit, name a mistake, or ask for several numbers in one question. Each "
        "number is a question of its own, with its own data.",
        "To import: Settings, Import Course Content, QTI .zip file. The worked solutions are general feedback, so "
        "hide students' quiz responses until everyone has finished.",
    ],
}


@dataclass
class Published:
    """`variants` holds how many each problem has in the file, in order."""

    path: Path
    variants: list[tuple[str, int]]
    notes: list[str]


def _bank(problem: Problem, count: int, seed: str) -> Bank:
    variants = list(sheets.variants(problem, count, seed))
    check_texts(variants[0])
    return Bank(problem, variants)


def _destination(out: AnyPath | None, assignment: Assignment, suffix: str) -> Path:
    path = Path(out) if out else default_path(assignment.title, suffix)
    if path.is_dir() or path.name == MANIFEST or path.suffix.lower() in (".yaml", ".yml", ".csv", ".xlsx"):
        raise InputError(
            "is not a place for this file", f"Give --out a file name that ends in {Path(suffix).suffix}.", path
        )
    if (path.resolve().parent.parent / MANIFEST).exists() and path.resolve().parent.name == "worksheets":
        raise InputError("is among a set's worksheets, which must hold no keys", "Choose another --out.", path)
    return path


def practice(
    sources: Source | Iterable[Source],
    out: AnyPath | None = None,
    *,
    variants: int = 20,
    seed: str | int | None = None,
    objectives: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    layouts: AnyPath | None = None,
    progress: Progress = silently,
) -> Published:
    """Write one self-checking page. It holds its own keys, so it is for practice and not for grades."""
    from quizgen.renderer.practice import packed_problem, practice_page

    within(variants, 1, limits.VARIANTS, "--variants")
    assignment, seed = load_sources(sources, objectives, difficulties), seed_or_secret(seed)
    path, pages = (
        _destination(out, assignment, "-practice.html"),
        Layouts(read_layouts(Path(layouts)) if layouts else None),
    )

    def pack(position: int) -> tuple[str, tuple[str, int]]:
        bank = _bank(assignment.problems[position], variants, secret(seed, "practice", position))
        return packed_problem(pages, position, bank.variants), (bank.problem.id, len(bank.variants))

    positions = range(len(assignment.problems))
    packed, counts = zip(*each(pack, positions, variants * len(positions), progress, "Writing"))
    write_file(path, practice_page(pages, assignment.title, assignment.problems, packed))
    return Published(path, list(counts), [])


def export(
    sources: Source | Iterable[Source],
    to: str,
    out: AnyPath | None = None,
    *,
    variants: int = 20,
    seed: str | int | None = None,
    objectives: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    layouts: AnyPath | None = None,
    progress: Progress = silently,
) -> Published:
    """Write a question bank for "moodle" or "canvas"."""
    from quizgen.renderer.canvas import canvas_groups, canvas_zip
    from quizgen.renderer.moodle import moodle_category, moodle_xml

    to = one_of(to, _ADVICE, "--to")
    within(variants, 1, limits.VARIANTS, "--variants")
    assignment, seed = load_sources(sources, objectives, difficulties), seed_or_secret(seed)
    path = _destination(out, assignment, "-moodle.xml" if to == "moodle" else "-canvas.zip")
    pages = Layouts(read_layouts(Path(layouts)) if layouts else None)

    def convert(position: int) -> tuple[Any, tuple[str, int]]:
        bank = _bank(assignment.problems[position], variants, secret(seed, "export", position))
        content = (
            moodle_category(pages, assignment, position, bank)
            if to == "moodle"
            else canvas_groups(pages, position, bank)
        )
        return content, (bank.problem.id, len(bank.variants))

    positions = range(len(assignment.problems))
    converted, counts = zip(*each(convert, positions, variants * len(positions), progress, "Writing"))
    write_file(
        path,
        moodle_xml(pages, converted)
        if to == "moodle"
        else canvas_zip(pages, assignment, converted, secret(seed, "quiz")),
    )
    picks = ["The assignment's picks are not exported: the file holds every problem."] if assignment.picks else []
    return Published(path, list(counts), [*picks, *_ADVICE[to]])
