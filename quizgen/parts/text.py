"""Words, which a person marks against a rubric."""

from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from quizgen import limits
from quizgen.boosting.exact import ZERO, Q
from quizgen.engine.part import Controls, Loader, Part, Reading, RubricItem, WorkedKey
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Scope, Text
from quizgen.engine.specs import Prose, Scalar, Strict
from quizgen.engine.variant import Variant
from quizgen.steps.notation import decimal

_RULE = "Answer in words; a person marks this part."
_EARNS = "**{points}** {text}"
_KEY = "Marked by a person, against the rubric above."


class RubricSpec(Strict):
    """One thing that a marker looks for."""

    text: Prose
    points: Annotated[Scalar, Meta(description="What it earns, or with a minus sign what it costs.")] = "1"


def _load_item(spec: RubricSpec, loader: Loader, at: int) -> tuple[Text, Q]:
    points = loader.constant(str(spec.points), "rubric", at, "points")
    if not isinstance(points, Q) or abs(points) > limits.POINTS:
        raise loader.place("rubric", at, "points").error("a rubric item's points must be a number", "Correct it.")
    return loader.text(spec.text, "rubric", at, "text"), points


@dataclass(frozen=True, eq=False, kw_only=True)
class TextPart(Part):
    kind = "text"
    types = ("text",)
    keys = (("rubric", Annotated[list[RubricSpec], Meta(max_length=limits.OPTIONS)], []),)
    shows_working = False

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        items = [_load_item(own, loader, at) for at, own in enumerate(spec.rubric)]
        if not (most := sum((points for _, points in items if points > 0), ZERO)):
            mend = "Add rubric: with items such as {points: 1, text: Names the cause}."
            raise loader.place("rubric").error("a text part needs a rubric with something that earns points", mend)
        common = loader.common()
        common.update(answer="", needs=frozenset(), points=common["points"] if spec.points else most)
        return cls(**common, rubric=tuple(RubricItem(text, points / most) for text, points in items))

    def explanations(self) -> list[Text]:
        return [item.text for item in self.rubric]

    def can_replace(self, issued: Part) -> bool:
        """Ticks are stored by position, so items may be reworded and added, but not moved or taken out."""
        old, new = ([item.text.source for item in part.rubric] for part in (issued, self))
        moved = any(text != was and text in old for text, was in zip(new, old))
        return super().can_replace(issued) and len(new) >= len(old) and not moved

    def stored_key(self, variant: Variant) -> str:
        return ""

    def read(self, text: str, variant: Variant) -> list[Reading]:
        return [(text,)]

    def read_as(self, reading: Reading) -> str:
        return ""

    def is_key(self, reading: Reading, key: str) -> bool:
        return False

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        return [False]

    def controls(self, variant: Variant) -> Controls:
        return Controls(("",), rule=_RULE, is_free=True)

    def worked_key(self, variant: Variant) -> WorkedKey:
        lines: list[Any] = [
            _EARNS.format(
                points=f"{'−' if item.share < 0 else '+'}{decimal(abs(item.share) * self.points, 2)}",
                text=item.text.fill(variant.values),
            )
            for item in self.rubric
        ]
        return WorkedKey(_KEY, steps=[("Rubric", lines)])

    def sample(self, variant: Variant, scope: Scope) -> str:
        return " ".join(item.text.fill(variant.values) for item in self.rubric if item.share > 0)

    def gist(self, variant: Variant) -> str:
        return ""
