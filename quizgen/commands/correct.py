"""Correcting a template after its set has been issued."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from quizgen.authoring import catalog
from quizgen.authoring.catalog import Source
from quizgen.authoring.figures import read_images
from quizgen.authoring.suggestions import holds_suggestions, with_suggestions
from quizgen.authoring.template import Entry, load_problem
from quizgen.errors import InputError, count
from quizgen.files.keeping import Keeper
from quizgen.files.staging import UNCHANGED, staged
from quizgen.generator.rebuilding import check_compatible, rebuilt
from quizgen.grader import gradebook
from quizgen.renderer.views import check_texts
from quizgen.store.gradings import grade_folders
from quizgen.store.issued import IssuedSet, store
from quizgen.store.manifest import Correction
from quizgen.workers import Progress, silently

from .class_marks import current_standings
from .class_work import ClassWork, graded_work
from .common import AnyPath, set_in_use, within
from .generate import checked_formats
from .grade import last_options, write_grades
from .set_files import known_lists, write_lists, write_pages


@dataclass
class Corrected:
    """`keys` holds (student, part, old key, new key). `scores` has a line for each student, or is None if ungraded."""

    problems: list[int]
    keys: list[tuple[str, str, str, str]]
    scores: list[str] | None
    notes: list[str]
    applied: bool


def correct(
    folder: AnyPath,
    templates: Source | Iterable[Source],
    *,
    problem: int | None = None,
    apply: bool = False,
    grades: AnyPath | None = None,
    progress: Progress = silently,
) -> Corrected:
    """Show which keys and scores a corrected template would change, keeping the drawn numbers; with `apply`, do it."""
    folder = Path(folder)
    paths = [path for source in catalog.as_list(templates) for path in catalog.find(source)]
    with set_in_use(folder) as old:
        entries = _replacements(old, paths, problem)
        new = _corrected(old, entries)
        keys = _changed_keys(old, new)
        notes = []
        if stranded := sum(not now for *_, now in keys):
            notes.append(f"No option shown is right in {count(stranded, 'case')}; any choice then earns the points.")
        targets, lost = grade_folders(folder, old.manifest.set)
        if grades:
            named = graded_work(folder, old, grades).target
            targets = [named, *(own for own in targets if own.resolve() != named.resolve())]
        notes += [f"The grades that were in {own} are not there now; regrade them with --grades." for own in lost]
        works = [ClassWork(folder, new, target) for target in targets]
        scores = _changed_scores(works[0], progress) if works else None
        if apply:
            notes += _apply(folder, old, new if entries else None, works, progress)
    return Corrected([position + 1 for position in entries], keys, scores, notes, apply and bool(entries or scores))


def _changed_keys(old: IssuedSet, new: IssuedSet) -> list[tuple[str, str, str, str]]:
    return [
        (student.id, label, was, now)
        for student, after in zip(*(own.manifest.stand_ins + own.manifest.students for own in (old, new)))
        if not student.sheets[-1].version or student.sheets[-1] in old.manifest.versions
        for (label, was), now in zip(
            old.printed_keys(student.sheets[-1]).items(), new.printed_keys(after.sheets[-1]).values()
        )
        if was != now
    ]


def _changed_scores(work: ClassWork, progress: Progress) -> list[str]:
    labels = list(work.issued.parts)
    rows = {own.student.id: gradebook.summary_row(own, labels) for own, _ in current_standings(work, progress)}
    return gradebook.changes(work.record.rows if work.record else {}, rows, labels)


def _apply(
    folder: Path, old: IssuedSet, new: IssuedSet | None, works: list[ClassWork], progress: Progress
) -> list[str]:
    """Every grades folder is regraded even where the set is already corrected, so a second run finishes the job."""
    notes = []
    for work in works:
        with staged(work.target):  # fails now, while nothing has changed, if the folder cannot be written
            pass
    if new:
        checked_formats(new.manifest.formats)
        with staged(folder) as stage:
            keeper = Keeper(stage, folder, known_lists(old, folder))
            holders = new.manifest.stand_ins + new.manifest.students
            write_pages(keeper, new, [(own, sheet) for own in holders for sheet in own.sheets], progress)
            notes += write_lists(keeper, new)
    for work in works:
        try:
            notes += write_grades(work, last_options(work), progress).notes
        except InputError as error:
            stale = f"The keys are corrected, but the grades in {work.target} are not; run this again to regrade them."
            mend = f"{error.mend.removesuffix(UNCHANGED).strip()} {stale}"
            raise InputError(error.cause, mend, error.file, error.line) from None
    return notes


def _replacements(issued: IssuedSet, paths: list[Path], problem: int | None) -> dict[int, Entry]:
    """The new entry for each problem that differs. A template replaces the problems with its file's name."""
    known, entries = issued.manifest.problems, dict[int, Entry]()
    if problem is not None and len(paths) != 1:
        raise InputError("--problem takes one template", "Give one file.")
    for path in paths:
        document = catalog.open_document(path)
        if holds_suggestions(document):
            texts = with_suggestions([entries.get(at, entry) for at, entry in enumerate(known)], document)
            entries |= {at: msgspec.structs.replace(known[at], text=text) for at, text in texts.items()}
            continue
        if catalog.is_assignment(document) and len(paths) > 1:
            continue
        named = [position for position, entry in enumerate(known) if entry.id == path.stem]
        if problem is not None:
            named = [within(problem, 1, len(known), "--problem") - 1]
        elif not named or len({known[position].text for position in named}) > 1:
            cause = (
                "several different problems of the set have this name"
                if named
                else "no problem of the set has this name"
            )
            raise InputError(cause, "Say which one it replaces with --problem N.", path)
        for position in named:
            old, images = known[position], read_images(document, path, known[position].images)
            if (old.text, old.images) != (document.text, images):
                entries[position] = msgspec.structs.replace(old, file=document.file, text=document.text, images=images)
    return entries


def _corrected(old: IssuedSet, entries: dict[int, Entry]) -> IssuedSet:
    manifest = msgspec.json.decode(msgspec.json.encode(old.manifest), type=type(old.manifest))
    problems = list(old.problems)
    for position, entry in entries.items():
        problems[position] = load_problem(entry)
        check_compatible(old.problems[position], problems[position])
        manifest.corrections.append(Correction(position, manifest.problems[position].text))
        manifest.problems[position] = entry
    unchecked = set(entries)
    for student in manifest.stand_ins + manifest.students:
        for sheet in student.sheets:
            for at, item in enumerate(sheet.items):
                if item.problem in entries:
                    variant = rebuilt(old.problems[item.problem], problems[item.problem], item, student.id)
                    sheet.items[at] = store(item.problem, variant)
                    if item.problem in unchecked:
                        unchecked.remove(item.problem)
                        check_texts(variant)
    return IssuedSet(manifest, problems)
