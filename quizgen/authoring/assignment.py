"""Sources, resolved to the problems of one set and the rules for giving them out and marking them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from quizgen import limits
from quizgen.boosting.exact import ZERO, Q, from_text
from quizgen.engine.problem import Mistake, Problem
from quizgen.errors import InputError, Place, excerpt, suggest
from quizgen.steps.mistakes import SUMMARIES

from . import catalog
from .catalog import Source
from .document import Document
from .figures import read_images
from .mistakes import share
from .parts import points_of
from .rules import load_rules
from .schema import AssignmentSpec, EntrySpec
from .template import Entry, load_problem, read_settings
from .validation import validate

_share = lru_cache(maxsize=256)(from_text)


class Credit(msgspec.Struct, omit_defaults=True, frozen=True):
    """The share of the points for carried work, and for an answer that a named mistake explains."""

    carried: str = "1"
    mistakes: dict[str, str] = {}

    @property
    def for_carried(self) -> Q:
        return _share(self.carried)

    def for_name(self, name: str, default: Q | None = None) -> Q:
        return _share(self.mistakes[name]) if name in self.mistakes else default or ZERO

    def for_mistake(self, mistake: Mistake) -> Q:
        return min(self.for_name(name, mistake.credit) for name in mistake.names)


class Pick(msgspec.Struct, frozen=True):
    """Each student gets `count` of the problems at these positions."""

    count: int
    among: list[int]


@dataclass
class Assignment:
    title: str = ""
    instructions: str = ""
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    credit: Credit = field(default_factory=Credit)
    rules: dict[str, Any] = field(default_factory=dict)  # the block as it was written

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker loads the problems again, since compiled expressions cannot be pickled."""
        return _loaded_again, (self.title, self.instructions, self.entries, self.picks, self.credit)


def _loaded_again(title: str, instructions: str, entries: list[Entry], picks: list[Pick], credit: Credit) -> Assignment:
    return Assignment(title, instructions, entries, list(map(load_problem, entries)), picks, credit)


def load_sources(
    sources: Source | Iterable[Source], objectives: Iterable[str] = (), difficulties: Iterable[str] = ()
) -> Assignment:
    """Everything that the sources name, in order, less what the filters leave out."""
    loader = _Loader()
    for source in catalog.as_list(sources):
        loader.add_source(source)
    if not loader.found:
        raise InputError("no source is given", "Name a bank, a template or an assignment; see `quizgen list`.")
    listings = [catalog.describe_file(document) for _, document in loader.found]
    kept = [position for position, keep in enumerate(catalog.matching(listings, objectives, difficulties)) if keep]
    assignment = loader.assignment
    assignment.entries = [loader.found[position][0] for position in kept]
    assignment.problems = [load_problem(loader.found[at][0], document=loader.found[at][1]) for at in kept]
    _hide_what_is_derived(assignment)
    for pick in loader.picks:
        among = [kept.index(position) for position in pick.among if position in kept]
        assignment.picks += [Pick(pick.count, among)] if pick.count < len(among) else []
    assignment.title = ", ".join(dict.fromkeys(loader.titles))
    if len(loader.titles) > 1 and len(assignment.title) > 50:
        assignment.title = "Problem set"
    known = set(SUMMARIES).union(*(problem.mistake_names for problem in assignment.problems))
    for name, place in loader.credited.items():
        if name not in known:
            raise place.error(f"there is no mistake '{excerpt(name)}'", suggest(name, sorted(known)))
    return assignment


def _hide_what_is_derived(assignment: Assignment) -> None:
    """No problem on a sheet may print the formula that another asks for."""
    tested = frozenset[str]().union(*(problem.tested_topics for problem in assignment.problems))
    for at, problem in enumerate(assignment.problems):
        if named := tested - problem.tested_topics:
            assignment.entries[at] = msgspec.structs.replace(assignment.entries[at], named_topics=sorted(named))
            assignment.problems[at] = replace(problem, named_topics=named)


class _Loader:
    def __init__(self) -> None:
        self.assignment = Assignment()
        self.found: list[tuple[Entry, Document]] = []
        self.picks: list[Pick] = []
        self.titles: list[str] = []
        self.credited: dict[str, Place] = {}
        self.has_assignment = False

    def add_source(self, source: Source) -> None:
        paths = catalog.find(source)
        documents = [catalog.open_document(path) for path in paths]
        if len(paths) == 1 and catalog.is_assignment(documents[0]):
            self._add_assignment(documents[0], paths[0].parent)
            return
        self._add_problems(paths, documents, Place(str(source)), {})
        folder = paths[0].resolve().parent.name.replace("-", " ").replace("_", " ")
        name = {"xgboost": "XGBoost", "adaboost": "AdaBoost"}.get(folder, folder.capitalize())
        self.titles.append(name if len(paths) > 1 else catalog.describe_file(documents[0]).title)

    def _add_problems(
        self, paths: list[Path], documents: list[Document], place: Place, settings: dict[str, Any]
    ) -> None:
        # A folder may hold an assignment beside its templates.
        templates = [
            (path, document) for path, document in zip(paths, documents) if not catalog.is_assignment(document)
        ]
        if not templates:
            raise place.error(
                "this names assignments, where problems are needed", "Name templates, or one assignment file."
            )
        for path, document in templates:
            images = read_images(document, path)
            self.found.append((Entry(path.stem, document.file, document.text, images=images, **settings), document))
        if len(self.found) > limits.PROBLEMS:
            raise place.error(f"the set has over {limits.PROBLEMS} problems", "Split it.")

    def _add_assignment(self, document: Document, folder: Path) -> None:
        spec = validate(document, AssignmentSpec)
        credit = Credit(
            str(share(spec.credit.carried, document.place("credit", "carried"))),
            {
                name: str(share(value, document.place("credit", "mistakes", name)))
                for name, value in spec.credit.mistakes.items()
            },
        )
        if self.has_assignment and credit != self.assignment.credit:
            raise document.place("credit").error(
                "two assignments in one set give different credit", "Generate them separately."
            )
        if spec.rules:
            load_rules(spec.rules, document, "rules")
            if self.assignment.rules not in ({}, document.data["rules"]):
                cause = "two assignments in one set give different rules"
                raise document.place("rules").error(cause, "Generate them separately.")
            self.assignment.rules = document.data["rules"]
        self.credited |= {name: document.place("credit", "mistakes", name) for name in credit.mistakes}
        self.has_assignment, self.assignment.credit = True, credit
        self.titles.append(" ".join(spec.title.split()))
        self.assignment.instructions = f"{self.assignment.instructions}\n\n{spec.instructions}".strip()
        first, picks_before = len(self.found), len(self.picks)
        for number, item in enumerate(spec.problems):
            self._add_entry(EntrySpec(problem=item) if isinstance(item, str) else item, number, spec, document, folder)
        if spec.pick and len(self.picks) > picks_before:
            raise document.place("pick").error(
                "the assignment picks both here and inside its list", "Keep one of them."
            )
        self._add_pick(spec.pick, first, document.place("pick"))

    def _add_entry(self, item: EntrySpec, number: int, spec: AssignmentSpec, document: Document, folder: Path) -> None:
        place = document.place("problems", number)
        if bool(item.problem) == bool(item.among):
            raise place.error(
                "an entry needs either 'problem' or 'from'", "Write problem: NAME, or pick: 1 with from: [A, B]."
            )
        points = spec.points if item.points is None else item.points
        settings = {
            "points": None
            if points is None
            else str(points_of(points, document.place("points") if item.points is None else place)),
            "places": spec.places if item.places is None else item.places,
            "formulas": spec.formulas if item.formulas is None else item.formulas,
            "convention": read_settings(spec.convention, document)
            | read_settings(item.convention, document, "problems", number),
        }
        first = len(self.found)
        for source in item.among or [item.problem]:
            try:
                paths = catalog.find(source, folder)
            except InputError as error:
                raise place.error(f"{error.file} {error.cause}".strip(), error.mend) from None
            self._add_problems(paths, [catalog.open_document(path) for path in paths], place, settings)
        self._add_pick(item.pick, first, place)

    def _add_pick(self, count: int | None, first: int, place: Place) -> None:
        among = list(range(first, len(self.found)))
        if count and count > len(among):
            raise place.error(f"it picks {count} of only {len(among)} problems", "Pick fewer, or list more.")
        self.picks += [Pick(count, among)] if count else []
