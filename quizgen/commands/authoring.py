"""Helping an instructor to write a problem."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from quizgen.authoring.assignment import Assignment, load_sources
from quizgen.authoring.catalog import Source
from quizgen.authoring.schema import json_schema
from quizgen.authoring.template import load_problem
from quizgen.engine.problem import Problem
from quizgen.engine.scope import UNDEFINED
from quizgen.engine.variant import Variant
from quizgen.errors import InputError
from quizgen.files.images import Image
from quizgen.files.keeping import write_named
from quizgen.files.staging import write_file
from quizgen.generator.sheets import variants
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.markdown import with_pictures_as, with_pictures_last
from quizgen.renderer.previews import foreseen_mistakes
from quizgen.renderer.views import check_texts, question, solution
from quizgen.resources import LAYOUTS

from .common import AnyPath, check_private, one_of, seed_or_secret


def new(name: AnyPath) -> Path:
    """Write a commented template that works as it is."""
    path = Path(name) if Path(name).suffix.lower() in (".yaml", ".yml") else Path(f"{name}.yaml")
    if path.exists():
        raise InputError("already exists", "Choose another name.", path)
    write_file(path, (LAYOUTS / "new-problem.yaml").read_bytes())
    return path


def schema() -> dict[str, Any]:
    """The JSON Schema of templates and assignments, for an editor."""
    return json_schema()


def preview(
    source: Source, *, pins: Mapping[str, Any] | None = None, seed: str | int | None = None, format: str = "md"
) -> str:
    """One variant of each problem, with its key and what each mistake would give. `pins` fixes draws by name."""
    form, assignment = one_of(format, ("md", "html"), "--format"), load_sources(source)
    shown = [
        (question(own, position), solution(own), [foreseen_mistakes(own, part) for part in own.problem.parts], notes)
        for position, (own, notes) in enumerate(_one_of_each(assignment, pins, seed))
    ]
    return Layouts().render(f"preview.{form}", title=assignment.title, problems=shown)


def handout(
    sources: Source | Iterable[Source],
    out: AnyPath | None = None,
    *,
    solutions: bool = False,
    pins: Mapping[str, Any] | None = None,
    seed: str | int | None = None,
) -> str:
    """One variant of each problem as Markdown, for lecture notes. With `out`, its figures are files beside that."""
    assignment, layouts = load_sources(sources), Layouts()
    drawn = [variant for variant, _ in _one_of_each(assignment, pins, seed)]
    questions = [msgspec.structs.replace(question(own, at), points="", rounding="") for at, own in enumerate(drawn)]
    shown = [(asked, solution(own) if solutions else None) for asked, own in zip(questions, drawn)]
    page = layouts.render_whole("handout.md", title=assignment.title, problems=shown)
    if not out:
        return with_pictures_last(page)
    if (path := Path(out)).suffix.lower() not in (".md", ".markdown"):
        raise InputError("is not a name for a Markdown file", "End it in .md; pandoc makes other formats of it.", path)
    check_private(path)
    files: dict[str, bytes] = {}

    def beside(image: Image) -> str:
        files[name := f"figure-{image.name}"] = image.content
        return f"({name})"

    page = with_pictures_as(page, beside)
    # A picture is named for its content, so one that another handout has put there is already right.
    write_named(path, page, {name: own for name, own in files.items() if not path.with_name(name).exists()})
    return page


def _one_of_each(
    assignment: Assignment, pins: Mapping[str, Any] | None, seed: str | int | None
) -> Iterator[tuple[Variant, list[str]]]:
    """Each with notes on any requirement that pinned values break."""
    seed = seed_or_secret(seed)
    for entry, problem in zip(assignment.entries, assignment.problems):
        problem = load_problem(entry, {name: str(value) for name, value in pins.items()}) if pins else problem
        waived = _pinned_requirements(problem) if pins else []
        problem = replace(problem, requirements=tuple(need for need in problem.requirements if need not in waived))
        variant = next(variants(problem, 1, seed))
        check_texts(variant)
        broken = [need for need in waived if not _holds(need.node.run, variant)]
        yield variant, [f"These values break the requirement {need.source}." for need in broken]


def _pinned_requirements(problem: Problem) -> list[Any]:
    """Pinned values are shown even where the generator would refuse them."""
    varying: set[str] = set()
    for node in problem.nodes.values():
        if node.random or varying & node.needs:
            varying.add(node.name)
    return [need for need in problem.requirements if not varying & need.node.needs]


def _holds(condition: Any, variant: Variant) -> bool:
    try:
        return bool(condition(variant.values))
    except UNDEFINED:
        return False
