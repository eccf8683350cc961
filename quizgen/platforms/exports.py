"""What the Moodle and Canvas exports share: a variant as HTML with TeX, and its figures as files."""

from collections.abc import Sequence

from quizgen.authoring.assignment import Assignment
from quizgen.boosting.exact import Q
from quizgen.engine.blanks import Blank
from quizgen.engine.part import Part
from quizgen.engine.variant import Variant
from quizgen.errors import listed
from quizgen.renderer.figures import Panel
from quizgen.renderer.layouts import Layouts
from quizgen.steps.notation import decimal
from quizgen.steps.sentences import in_places


def blanks_of(variant: Variant, part: Part, platform: str) -> Sequence[Blank]:
    if blanks := part.blanks(variant):
        return blanks
    raise part.place.error(f"{platform} has no question like part {part.letter}", "Leave this problem out.")


def by_hand(variant: Variant) -> list[Part]:
    """The parts that go out as essay questions."""
    return [part for part in variant.problem.parts if part.controls(variant).is_free]


def by_hand_advice(platform: str, labels: Sequence[str]) -> list[str]:
    sentence = (
        f"{platform} cannot mark a formula, a typed set or a written answer, so these are essay questions with their "
        f"own numbers, for you to mark by hand against the key in their feedback: {listed(labels, 200)}."
    )
    return [sentence] if labels else []


def pays_for_mistakes(assignment: Assignment) -> bool:
    credit = assignment.credit
    own = (mistake.credit for problem in assignment.problems for mistake in problem.mistakes)
    return any(map(credit.for_name, credit.mistakes)) or any(own)


def number(value: Q) -> str:
    """Platforms take decimals only. Twelve places leave the accepted range where our grader has it."""
    return decimal(value, 12)


def decimals_rule(places: int | None, is_uniform: bool = True) -> str:
    to = "" if places is None else f" to {in_places(places)}{'' if is_uniform else ' unless its part says otherwise'},"
    return f"Type each answer as a decimal,{to} with a plain minus sign. Fractions such as 1/2 are misread."


class Images:
    """Collects figures as files, since platforms may strip inline SVG. A layout calls it for an image's address."""

    def __init__(self, layouts: Layouts, prefix: str) -> None:
        self.layouts, self.prefix = layouts, prefix
        self.files: dict[str, bytes] = {}

    def __call__(self, panel: Panel) -> str:
        picture = self.layouts.picture(panel)
        self.files[picture.name] = picture.content
        return self.prefix + picture.name
