"""Turning grades into a fresh set, aimed at what each student got wrong."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from quizgen import limits
from quizgen.analysis.needs import Chooser, needs_of
from quizgen.authoring.assignment import load_sources
from quizgen.authoring.catalog import Source, as_list
from quizgen.store.issued import IssuedSet
from quizgen.workers import Progress, silently

from .class_marks import current_standings
from .class_work import graded_work
from .common import AnyPath, seed_or_secret, set_in_use, within
from .generate import Generated, checked_formats, issue


def follow_up(
    folder: AnyPath,
    out: AnyPath | None = None,
    *,
    problems: int = 3,
    sources: Source | Iterable[Source] = (),
    seed: str | int | None = None,
    formats: str | Iterable[str] = (),
    grades: AnyPath | None = None,
    progress: Progress = silently,
) -> Generated:
    """Write a new set with up to `problems` problems a student, from the graded set's own and any in `sources`."""
    folder = Path(folder)
    within(problems, 1, limits.PROBLEMS, "--problems")
    with set_in_use(folder) as old:
        standings = current_standings(graded_work(folder, old, grades), progress)
    entries, candidates = list(old.manifest.problems), list(old.problems)
    if as_list(sources):
        more = load_sources(sources)
        for entry, problem in zip(more.entries, more.problems):
            if all(entry.text != known.text for known in entries):
                entries.append(entry)
                candidates.append(problem)
    chooser = Chooser(candidates, len(old.problems))
    chosen = {result.student.id: chooser.choose(needs_of(old, result), problems) for result, _ in standings}
    used = {before: now for now, before in enumerate(sorted(set().union(*chosen.values())))}
    manifest = msgspec.structs.replace(
        old.manifest,
        seed=seed_or_secret(seed),
        title=f"Follow-up to {old.manifest.title}",
        instructions="These problems were chosen for you from your marks, and have new numbers.",
        problems=[entries[position] for position in used],
        students=[msgspec.structs.replace(student, sheets=[], seat=0) for student in old.manifest.students],
        picks=[],
        maxima={},
        corrections=[],
        versions=[],
        unnamed=False,
        is_open=False,
        numbered=False,
        forms={},
        formats=checked_formats(as_list(formats) or old.manifest.page_formats),  # type: ignore[arg-type]
    )
    new = IssuedSet(manifest, [candidates[position] for position in used])
    positions = {student: [used[position] for position in own] for student, own in chosen.items()}
    seen = {used[position]: items for position, items in old.items_by_problem().items() if position in used}
    target = Path(out) if out else folder.resolve().with_name(f"{folder.resolve().name}-follow-up")
    return issue(new, target, progress, positions, seen)
