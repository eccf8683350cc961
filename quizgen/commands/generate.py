"""Generating a set."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen import limits
from quizgen.authoring.assignment import load_sources
from quizgen.authoring.catalog import Source, as_list
from quizgen.errors import InputError
from quizgen.files.keeping import WRITTEN, Keeper
from quizgen.files.locking import locked
from quizgen.files.staging import recover, staged
from quizgen.generator.sheets import deal_sheets
from quizgen.generator.versions import deal_versions, share_versions
from quizgen.renderer.layouts import read_layouts
from quizgen.renderer.pages import FORMATS
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import EXAM, FORMAT, MANIFEST, Item, Manifest, Student, own_columns, secret
from quizgen.store.rules import RULES
from quizgen.store.seating import number_seats
from quizgen.workers import Progress, silently

from .common import LOCK, AnyPath, check_private, default_path, one_of, seed_or_secret, within
from .set_files import worksheet_name, write_lists, write_new_lists, write_pages

_CONTENTS = (
    MANIFEST,
    WRITTEN,
    "worksheets",
    "keys",
    "print",
    EXAM,
    "grades",
    "students.csv",
    "responses.csv",
    "responses.xlsx",
    "answers.csv",
    "overrides.csv",
)


@dataclass
class Generated:
    """`worksheets` maps each student who got a new sheet to it. `repeated` maps each problem that ran out of
    variants to how many it has."""

    folder: Path
    title: str
    problems: int
    formats: list[str]
    worksheets: dict[str, Path]
    repeated: dict[str, int]
    notes: list[str]
    versions: int = 0


def generate(
    sources: Source | Iterable[Source],
    out: AnyPath | None = None,
    *,
    roster: AnyPath | None = None,
    students: int | None = None,
    versions: int | None = None,
    unnamed: bool = False,
    seed: str | int | None = None,
    formats: str | Iterable[str] = (),
    paper: str = "a4",
    title: str = "",
    objectives: Iterable[str] = (),
    difficulties: Iterable[str] = (),
    layouts: AnyPath | None = None,
    order_by: str | Iterable[str] = (),
    sheets: str | Iterable[str] = (),
    encoding: str = "",
    id_column: str = "",
    name_columns: str | Iterable[str] = (),
    email_column: str = "",
    platform: str = "",
    progress: Progress = silently,
) -> Generated:
    """Write a worksheet and a worked key for each student of a roster, or for a number of unnamed students.

    With `versions`, they share that many sheets. Versions need no class, and are then an exam unless `formats` says.
    """
    if roster is not None and students is not None:
        raise InputError("both a roster and a number of students are given", "Use --roster or --students.")
    count = 0 if versions is None else within(versions, 1, limits.VERSIONS, "--versions")
    is_open = bool(count) and roster is None and students is None
    forms = checked_formats(as_list(formats) or [EXAM] * (is_open or unnamed))  # type: ignore[arg-type]
    paper = one_of(paper, ("a4", "letter"), "--paper")
    if unnamed and not (count and roster and forms == [EXAM]) and not is_open:
        mend = "Give --roster and --versions, and no other format. With no roster, --versions alone is unnamed."
        raise InputError("--unnamed prints an exam's versions for a roster, without the names", mend)
    assignment = load_sources(sources, objectives, difficulties)
    if roster is None:
        size = within(1 if students is None else students, 1, limits.STUDENTS, "--students")
        people = [Student(f"s{number:03d}") for number in range(1, size + 1) if not is_open]
        maxima, notes = dict[str, str](), list[str]()
        if platform:
            from .rosters import chosen_platform

            platform = chosen_platform(platform)
    else:
        from .rosters import chosen_roster

        listed = chosen_roster(roster, sheets, encoding, id_column, name_columns, email_column, platform)
        people = [person.student() for person in listed.people]
        platform, maxima, notes = listed.platform, listed.maxima, listed.notes
    manifest = Manifest(
        FORMAT,
        "",
        seed_or_secret(seed),
        " ".join(title.split()) or assignment.title,
        assignment.entries,
        people,
        assignment.instructions,
        assignment.picks,
        assignment.credit,
        forms,
        paper,
        platform,
        read_layouts(Path(layouts)) if layouts else {},
        print_order=_print_order([str(heading) for heading in as_list(order_by)], people, forms),
        maxima=maxima,
        unnamed=unnamed or is_open,
        is_open=is_open,
        numbered=EXAM in forms and roster is None and not is_open,
    )
    folder = Path(out) if out else default_path(manifest.title)
    generated = issue(
        IssuedSet(manifest, assignment.problems), folder, progress, rules=assignment.rules, versions=count
    )
    generated.notes += notes
    return generated


def _print_order(headings: list[str], people: list[Student], forms: list[str]) -> list[str]:
    if headings and "pdf" not in forms and EXAM not in forms:
        raise InputError("--order-by sorts the class's PDF, and there would be none", "Add --format pdf.")
    known = {heading.lower(): heading for heading in ("student", "name", *own_columns(people))}
    return [known[one_of(heading, known, "--order-by")] for heading in headings]


def checked_formats(formats: str | Iterable[str]) -> list[str]:
    known = (*FORMATS, EXAM)
    chosen = {one_of(str(form), known, "--format") for form in as_list(formats)} or {"html"}
    if chosen & {"pdf", EXAM}:
        from quizgen.renderer.pdf import require_extra

        require_extra()
    return [form for form in known if form in chosen]


def issue(
    issued: IssuedSet,
    folder: Path,
    progress: Progress,
    positions: Mapping[str, Collection[int]] | None = None,
    used: Mapping[int, Sequence[Item]] | None = None,
    rules: dict[str, Any] | None = None,
    versions: int = 0,
) -> Generated:
    """Deal every student of a new manifest a sheet, and write the set."""
    manifest = issued.manifest
    _check_free(folder, bool(rules))
    content = [(entry.id, entry.text, entry.points, entry.places, entry.convention) for entry in manifest.problems]
    ids = [student.id for student in manifest.students]
    manifest.set = secret(manifest.seed, "set", manifest.title, content, ids, *[versions] * bool(versions))[:10]
    number_seats(manifest, manifest.students)
    if versions:
        repeated = deal_versions(issued, versions, progress)
        share_versions(issued, manifest.students)
    else:
        repeated = deal_sheets(issued, manifest.students, progress, positions, used)
    holders = [*manifest.stand_ins, *manifest.students]
    # A new folder appears in one rename, which fails if another command got there first.
    exists = folder.exists()
    with locked(folder / LOCK) if exists else nullcontext():
        _check_free(folder, bool(rules))
        with staged(folder) as stage:
            for name in ("worksheets", "keys"):
                stage.replace_folder(name)
            keeper = Keeper(stage, folder)
            write_pages(keeper, issued, [(student, student.sheets[-1]) for student in holders], progress)
            write_new_lists(keeper, issued, rules or {})
            if not exists:
                stage.write(LOCK, b"")
            write_lists(keeper, issued)
    return summarise(issued, folder, manifest.students or holders, repeated, [])


def _check_free(folder: Path, has_rules: bool) -> None:
    if folder.is_file():
        raise InputError("is a file, not a folder", "Choose another --out.", folder)
    check_private(folder)
    recover(folder)
    for name in (*_CONTENTS, *[RULES] * has_rules):
        if (folder / name).exists():
            cause = "already holds an issued set" if name == MANIFEST else f"already holds {name}"
            raise InputError(
                f"{cause}, which generate never replaces",
                "Choose another --out. For late students, use `quizgen add`.",
                folder,
            )


def summarise(
    issued: IssuedSet, folder: Path, students: Sequence[Student], repeated: dict[str, int], notes: list[str]
) -> Generated:
    manifest, problems = issued.manifest, len(issued.problems)
    worksheets = {student.id: folder / worksheet_name(manifest, student) for student in students}
    return Generated(
        folder, manifest.title, problems, manifest.formats, worksheets, repeated, notes, len(manifest.versions)
    )
