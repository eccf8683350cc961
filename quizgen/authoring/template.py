"""From a template's text to a Problem."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import msgspec

from quizgen.boosting.exact import OutOfDomain, Q, from_text
from quizgen.engine.problem import Problem
from quizgen.errors import Place, excerpt, suggest
from quizgen.files.images import Image
from quizgen.steps.convention import CHOICES, SETTINGS, Convention, changed, drawn_constants
from quizgen.steps.losses.formula import looks_like_formula, with_names
from quizgen.steps.notation import RowName

from .calculation import Calculation
from .document import Document
from .expressions import constant
from .figures import check_figure
from .mistakes import mistakes_of
from .parts import PartLoader
from .schema import TemplateSpec
from .text import Text
from .validation import validate

_MOST_CONVENTIONS = 64


class Entry(msgspec.Struct, omit_defaults=True, frozen=True):
    """A template's text with an assignment's settings for it: all that is needed to rebuild the problem."""

    id: str
    file: str
    text: str
    points: str | None = None
    places: int | None = None
    convention: dict[str, list[str]] = {}
    images: dict[str, bytes] = {}  # by the name that the text gives each
    formulas: bool | None = None
    named_topics: list[str] = []


def read_settings(written: dict[str, Any], document: Document, *route: str | int) -> dict[str, list[str]]:
    """A convention as written, checked, with each setting as a list of choices."""
    settings = {}
    for name, values in written.items():
        place = document.place(*route, "convention", name)
        settings[name] = [
            " ".join(text.split()) if name == "loss" and looks_like_formula(text) else text.lower()
            for text in map(str, values if isinstance(values, list) else [values])
        ]
        if not settings[name]:
            raise place.error(f"'{excerpt(name)}' has an empty list", "Give it at least one value.")
        conventions_for({name: settings[name]}, place)
    return settings


def conventions_for(settings: dict[str, list[str]], place: Place) -> list[Convention]:
    if prod(map(len, settings.values())) > _MOST_CONVENTIONS:
        raise place.error(f"the convention has over {_MOST_CONVENTIONS} combinations", "Shorten its lists.")
    numeric = set(SETTINGS) - set(CHOICES)
    choices = [
        [(name, constant(value, place) if name in numeric else value) for value in values]
        for name, values in settings.items()
    ]
    try:
        return [changed(Convention(), combination) for combination in product(*choices)]
    except (ValueError, TypeError) as error:
        raise place.error(str(error)) from None


def load_problem(entry: Entry, pins: dict[str, str] | None = None, document: Document | None = None) -> Problem:
    """`pins` replaces draws, or settings of the convention, with fixed values."""
    document = document or Document(entry.text, entry.file)
    spec = validate(document, TemplateSpec)
    pins = dict(pins or {})
    pinned = Place("--pin")
    calculation = Calculation()
    for name, source in spec.draw.items():
        place = pinned if name in pins else document.place("draw", name)
        calculation.draw(name, pins.pop(name, source), place)
    loss = _loss_setting(spec, calculation.symbols | spec.symbols, document)
    calculation.loss_reads = frozenset(drawn_constants(loss))
    for name, source in spec.steps.items():
        calculation.step(name, source, document.place("steps", name))
    known = calculation.symbols
    settings = read_settings(spec.convention, document) | ({"loss": [loss]} if loss else {}) | entry.convention
    for name, value in pins.items():
        if name not in SETTINGS:
            raise pinned.error(f"'{excerpt(name)}' is not drawn by {entry.id}", suggest(name, [*spec.draw, *settings]))
        conventions_for({name: [value]}, pinned)
        settings[name] = [value]
    for section in ("symbols", "table"):
        for name in getattr(spec, section):
            _check_known(name, known, document.place(section, name))
    for name in spec.notes:
        if name not in spec.steps:
            raise document.place("notes", name).error(f"'{excerpt(name)}' is not a step", suggest(name, spec.steps))
    for number, figure in enumerate(spec.figures):
        check_figure(figure, entry.images, place := document.place("figures", number))
        for name in (*figure.shows, *figure.rounds, *figure.series.values()):
            _check_known(name, known, place)
    required = [spec.require] if isinstance(spec.require, str) else spec.require
    places = spec.places if entry.places is None else entry.places
    parts = [
        PartLoader(index, part, known, spec.plant, places, document).load() for index, part in enumerate(spec.parts)
    ]
    if entry.points is not None:
        written = sum(part.points for part in parts)
        shares = [part.points / written if written else Q(1, len(parts)) for part in parts]
        parts = [replace(part, points=share * from_text(entry.points)) for part, share in zip(parts, shares)]
    problem = Problem(
        id=entry.id,
        title=" ".join(spec.title.split()),
        file=entry.file,
        objectives=(spec.objectives,) if isinstance(spec.objectives, str) else tuple(spec.objectives),
        difficulty=spec.difficulty,
        places=places,
        conventions=tuple(conventions_for(settings, document.place("convention"))),
        draws=tuple(calculation.draws),
        steps=tuple(calculation.steps),
        requirements=tuple(
            calculation.requirement(source, document.place("require", n)) for n, source in enumerate(required)
        ),
        parts=tuple(parts),
        statement=Text(spec.statement, known, document.place("statement")),
        solution=Text(spec.solution, known, document.place("solution")),
        symbols=known | spec.symbols,
        table={name: Text(str(heading), known, document.place("table", name)) for name, heading in spec.table.items()},
        figures=tuple((figure, document.place("figures", number)) for number, figure in enumerate(spec.figures)),
        images={name: Image(content) for name, content in entry.images.items()},
        row_name=RowName.of(spec.row_name),
        notes={name: Text(note, known, document.place("notes", name)) for name, note in spec.notes.items()},
        plant=spec.plant,
        steps_may_be_rounded=spec.round_steps,
        sentences={
            topic: Text(own, known, document.place("sentences", topic)) for topic, own in spec.sentences.items()
        },
        named_topics=frozenset(entry.named_topics),
        states_formulas=spec.formulas if entry.formulas is None else entry.formulas,
    )
    problem = replace(problem, mistakes=mistakes_of(problem, spec.mistakes, document))
    if spec.plant and (len(problem.worked) < 2 or len({mistake.names for mistake in problem.core_mistakes}) < 2):
        raise document.place("plant").error(
            "there is too little working to plant a mistake in",
            "Add a part that asks for the right final value, reached through two or more library steps.",
        )
    return replace(problem, parts=tuple(part.completed(problem) for part in parts))


def _loss_setting(spec: TemplateSpec, symbols: dict[str, str], document: Document) -> str:
    """What `loss:` makes of the convention's setting. A formula may use the template's draws."""
    place = document.place("loss")
    if not spec.loss:
        return ""
    if "loss" in spec.convention:
        raise place.error("the loss is given both here and in the convention", "Keep one of them.")
    try:
        is_formula = looks_like_formula(spec.loss)
        loss = with_names(spec.loss, {name: symbols[name] for name in spec.draw}) if is_formula else spec.loss.lower()
        return changed(Convention(), (("loss", loss),)).loss
    except OutOfDomain as error:
        raise place.error(str(error), "Write one row's loss in y and F, such as (y - F)**4 / 4." * is_formula) from None


def _check_known(name: str, known: Collection[str], place: Place) -> None:
    if name not in known:
        mend = suggest(name, [other for other in known if not other.startswith("_")])
        raise place.error(f"'{excerpt(name)}' is not a drawn or step name", mend)
