"""Many variants of each problem in one file: a practice page, or a platform's question bank."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from quizgen import limits
from quizgen.authoring.assignment import Assignment, load_sources
from quizgen.authoring.catalog import Source
from quizgen.engine.variant import Variant
from quizgen.errors import InputError
from quizgen.files.keeping import check_replaceable, write_named
from quizgen.generator import sheets
from quizgen.platforms import PLATFORMS
from quizgen.platforms.exports import by_hand, by_hand_advice
from quizgen.renderer.layouts import Layouts, read_layouts
from quizgen.renderer.views import check_texts
from quizgen.store.issued import label
from quizgen.store.manifest import MANIFEST, secret
from quizgen.workers import Progress, each, silently

from .common import AnyPath, check_private, default_path, one_of, seed_or_secret, within

_Content = TypeVar("_Content")


@dataclass
class Published:
    """`variants` holds how many each problem has in the file, in order."""

    path: Path
    variants: list[tuple[str, int]]
    notes: list[str]


def _destination(out: AnyPath | None, assignment: Assignment, suffix: str) -> Path:
    path = Path(out) if out else default_path(assignment.title, suffix)
    if path.is_dir() or path.name == MANIFEST or path.suffix.lower() in (".yaml", ".yml", ".csv", ".xlsx"):
        raise InputError(
            "is not a place for this file", f"Give --out a file name that ends in {Path(suffix).suffix}.", path
        )
    check_private(path)
    check_replaceable(path)
    return path


class _Publication:
    """The checked arguments of either command, and the drawing of each problem's variants."""

    def __init__(
        self,
        sources: Source | Iterable[Source],
        out: AnyPath | None,
        suffix: str,
        variants: int,
        seed: str | int | None,
        objectives: Iterable[str],
        difficulties: Iterable[str],
        layouts: AnyPath | None,
    ) -> None:
        within(variants, 1, limits.VARIANTS, "--variants")
        self.variants = variants
        self.assignment = load_sources(sources, objectives, difficulties)
        self.seed = seed_or_secret(seed)
        self.path = _destination(out, self.assignment, suffix)
        self.pages = Layouts(read_layouts(Path(layouts)) if layouts else None)

    def convert(
        self, purpose: str, write: Callable[[int, list[Variant]], _Content], progress: Progress
    ) -> tuple[list[_Content], list[tuple[str, int]]]:
        """Each problem's variants as `write` gives them, and how many there were."""

        def one(position: int) -> tuple[_Content, tuple[str, int]]:
            problem = self.assignment.problems[position]
            drawn = list(sheets.variants(problem, self.variants, secret(self.seed, purpose, position)))
            check_texts(drawn[0])
            return write(position, drawn), (problem.id, len(drawn))

        positions = range(len(self.assignment.problems))
        contents, counts = zip(*each(one, positions, self.variants * len(positions), progress, "Writing"))
        return list(contents), list(counts)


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
    from quizgen.grader.foresight import Foresight
    from quizgen.renderer.practice import packed_problem, practice_page

    job = _Publication(sources, out, "-practice.html", variants, seed, objectives, difficulties, layouts)
    pages, assignment = job.pages, job.assignment
    assignment.problems[:] = [problem.for_practice() for problem in assignment.problems]
    packed, counts = job.convert("practice", partial(packed_problem, pages, Foresight(assignment.credit)), progress)
    write_named(job.path, practice_page(pages, assignment.title, assignment.problems, packed))
    notes = [
        f"Part {part.letter} of {problem.id} has the same right options for everyone, so this page gives them away."
        for problem in assignment.problems
        for part in problem.parts
        if part.given_away
    ]
    return Published(job.path, counts, notes)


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
    banks = {name: own.question_bank for name, own in PLATFORMS.items() if own.question_bank}
    bank = banks[one_of(to, banks, "--to")]
    job = _Publication(sources, out, bank.suffix, variants, seed, objectives, difficulties, layouts)
    pages, assignment = job.pages, job.assignment

    def convert(position: int, drawn: list[Variant]) -> tuple[object, list[str]]:
        return bank.problem(pages, assignment, position, drawn), [label(position, part) for part in by_hand(drawn[0])]

    converted, counts = job.convert("export", convert, progress)
    problems, essays = [own for own, _ in converted], [name for _, names in converted for name in names]
    write_named(job.path, bank.file(pages, assignment, problems, secret(job.seed, "quiz")))
    picks = ["The assignment's picks are not exported: the file holds every problem."] if assignment.picks else []
    return Published(job.path, counts, [*picks, *by_hand_advice(to.title(), essays), *bank.advice(assignment)])
