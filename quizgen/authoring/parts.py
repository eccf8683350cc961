"""A template's parts, each loaded by the type that claims it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from quizgen import limits
from quizgen.boosting.exact import Q
from quizgen.engine.part import Part
from quizgen.engine.scope import PLANTED_MISTAKE, PLANTED_STEP, Run
from quizgen.errors import Place, excerpt, suggest
from quizgen.parts import PART_TYPES

from .catalog import as_list
from .document import Document
from .expressions import compile_expression, constant, parse
from .mistakes import mistake_name
from .text import Text

# Each belongs to some types of part only. A stored template may hold a stray one of the others, which has no effect.
_PARTICULAR_KEYS = {key for own in PART_TYPES for key, *_ in own.keys} - {"labels", "options", "show", "shuffle"}


def points_of(source: Any, place: Place) -> Q:
    value = constant(source, place)
    if not isinstance(value, Q) or not 0 <= value <= limits.POINTS:
        raise place.error("points must be a number from 0 to a million", "Correct it.")
    return value


@dataclass
class PartLoader:
    index: int
    spec: Any
    known: Collection[str]
    plant: bool
    places: int
    document: Document

    def load(self) -> Part:
        if (answer := self.spec.answer) and not (self.plant and answer in (PLANTED_STEP, PLANTED_MISTAKE)):
            self.name(answer, "answer")
        chosen = next(own for own in PART_TYPES if own.claims(self.spec, self))
        part = chosen.load(self.spec, self)
        for key in sorted(_PARTICULAR_KEYS.difference(key for key, *_ in chosen.keys)):
            if getattr(self.spec, key) not in (None, "", []):
                owners = [own.types[0] for own in PART_TYPES if any(key == name for name, *_ in own.keys)]
                raise self.place(key).error(
                    f"'{key}' is not a key of this kind of part", f"It belongs to type: {owners[-1]}."
                )
        return part

    def place(self, *route: str | int) -> Place:
        return self.document.place("parts", self.index, *route)

    def name(self, name: str, *route: str | int) -> str:
        if name not in self.known:
            mend = suggest(name, [own for own in self.known if not own.startswith("_")])
            what = f"the answer '{excerpt(name)}'" if route == ("answer",) else f"'{excerpt(name)}'"
            raise self.place(*route).error(f"{what} is not a drawn or step name", mend)
        return name

    def common(self) -> dict[str, Any]:
        return {
            "index": self.index,
            "answer": self.spec.answer,
            "ask": self.text(self.spec.ask, "ask"),
            "points": points_of(self.spec.points or "1", self.place("points")),
            "needs": frozenset([self.spec.answer]).intersection(self.known),
            "place": self.place(),
            "places": self.places,
            "objectives": tuple(as_list(self.spec.objectives)),
        }

    def text(self, source: str, *route: str | int) -> Text:
        return Text(source, self.known, self.place(*route))

    def expression(self, source: str, *route: str | int, may_draw: bool = False) -> tuple[Run, frozenset[str]]:
        return compile_expression(parse(source, self.place(*route)), self.known, self.place(*route), may_draw)[:2]

    def constant(self, source: str, *route: str | int) -> Any:
        return constant(source, self.place(*route))

    def mistake_name(self, name: str, *route: str | int) -> str:
        return mistake_name(name, self.place(*route))
