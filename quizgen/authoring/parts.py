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

from .document import Document
from .expressions import compile_expression, constant, parse
from .mistakes import mistake_name
from .text import Text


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
    document: Document

    def load(self) -> Part:
        answer = self.spec.answer
        if answer and answer not in self.known and not (self.plant and answer in (PLANTED_STEP, PLANTED_MISTAKE)):
            mend = suggest(answer, [name for name in self.known if not name.startswith("_")])
            raise self.place("answer").error(f"the answer '{excerpt(answer)}' is not a drawn or step name", mend)
        return next(own for own in PART_TYPES if own.claims(self.spec, self)).load(self.spec, self)

    def place(self, *route: str | int) -> Place:
        return self.document.place("parts", self.index, *route)

    def common(self) -> dict[str, Any]:
        return {
            "index": self.index,
            "answer": self.spec.answer,
            "ask": self.text(self.spec.ask, "ask"),
            "points": points_of(self.spec.points or "1", self.place("points")),
            "needs": frozenset([self.spec.answer]).intersection(self.known),
            "place": self.place(),
        }

    def text(self, source: str, *route: str | int) -> Text:
        return Text(source, self.known, self.place(*route))

    def expression(self, source: str, *route: str | int) -> tuple[Run, frozenset[str]]:
        return compile_expression(parse(source, self.place(*route)), self.known, self.place(*route))[:2]

    def constant(self, source: str, *route: str | int) -> Any:
        return constant(source, self.place(*route))

    def mistake_name(self, name: str, *route: str | int) -> str:
        return mistake_name(name, self.place(*route))
