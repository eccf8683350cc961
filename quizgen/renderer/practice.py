"""The self-checking practice page. Keys, ranges and messages are worked out beforehand; the script only compares."""

import base64
import gzip
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import msgspec

from quizgen.engine.blanks import Case, ChoiceBlank, ChoiceCheck, NumberCheck
from quizgen.engine.explanation import summary
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.rounding import Range
from quizgen.engine.variant import Variant
from quizgen.reading.doubts import REWRITINGS
from quizgen.steps.notation import decimal

from .layouts import Layouts
from .markup import to_html
from .views import question, solution


class Foresight(Protocol):
    """What the grader would say of a part's answers."""

    def numbers(self, variant: Variant, part: Part) -> NumberCheck: ...

    def choices(self, variant: Variant, part: Part, blank: ChoiceBlank) -> ChoiceCheck: ...


def _ends(boxes: list[list[Range]]) -> list[list[list[float]]]:
    return [[[float(f"{float(end):.14g}") for end in own.ends] for own in box] for box in boxes]


def _html(text: str) -> str:
    return str(to_html(text, True))


def _case(case: Case) -> dict[str, Any]:
    """Without the fields that have their usual values."""
    fields = {name: own for name, own in case._asdict().items() if own != Case._field_defaults.get(name)}
    return fields | {"boxes": _ends(case.boxes), "why": _html(case.why)}


def _check(variant: Variant, part: Part, foresight: Foresight) -> dict[str, Any]:
    """`judge` names one of the functions in judges.js, and the rest is what that needs."""
    if part.rubric:
        return {"judge": "rubric"}
    if (controls := part.controls(variant)).rounded and part.has_number_key:
        accepted, cases = foresight.numbers(variant, part)
        found = {"accepted": _ends(accepted), "cases": list(map(_case, cases))}
        return {"judge": "numbers", "units": controls.units, **found}
    if (blanks := part.blanks(variant)) and isinstance(first := blanks[0], ChoiceBlank):
        letters, known = [letter for letter, _ in first.options], foresight.choices(variant, part, first)
        notes = [
            {"option": letters[at], "names": names, "why": _html(why or summary(names[0]))}
            for at, names, why in first.notes
        ]
        return {
            "judge": "options",
            "right": [letters[at] for at in sorted(first.right)],
            "notes": notes,
            **known._asdict(),
        }
    raise part.place.error(f"a practice page cannot check part {part.letter}", "Leave this problem out.")


def _rubric(variant: Variant, part: Part) -> list[tuple[float, str, str]]:
    """Each item's share, points and text."""
    return [
        (float(share), decimal(share * part.points, 2).replace("-", "−"), text.fill(variant.values))
        for text, share in part.rubric
    ]


def packed_problem(layouts: Layouts, foresight: Foresight, position: int, variants: Iterable[Variant]) -> str:
    """A problem's variants, gzipped: they differ only in numbers, and the page unpacks only the problem in use."""
    content, images = [], dict[str, str]()
    for variant in variants:
        problem, views = variant.problem, {"question": question(variant, position), "solution": solution(variant)}
        page = layouts.render(
            "practice-problem.html", rubrics=[_rubric(variant, own) for own in problem.parts], **views
        )
        # An image is too large for gzip to see that the variants share it.
        for image in problem.images.values():
            images[image.name], page = image.uri, page.replace(image.uri, image.name)
        content.append({"html": page, "parts": [_check(variant, part, foresight) for part in problem.parts]})
    packed = gzip.compress(msgspec.json.encode({"variants": content, "images": images}), 6, mtime=0)
    return base64.b64encode(packed).decode()


def practice_page(layouts: Layouts, title: str, problems: Sequence[Problem], packed: Sequence[str]) -> str:
    listing = [
        {
            "id": f"{problem.id}:{problem.title}",
            "title": problem.title,
            "objectives": problem.objectives or ["other"],
            "packed": data,
        }
        for problem, data in zip(problems, packed)
    ]
    return layouts.render(
        "practice.html",
        title=title,
        problems=listing,
        page=hashlib.sha256("".join([title, *packed]).encode()).hexdigest()[:16],
        doubts=[(pattern.pattern, replacement.replace("\\", "$"), cause) for pattern, replacement, cause in REWRITINGS],
    )
