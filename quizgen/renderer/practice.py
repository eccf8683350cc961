"""The self-checking practice page. Keys, ranges and messages are worked out beforehand; the script only compares."""

import base64
import gzip
import hashlib
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any, Protocol

import msgspec

from quizgen.boosting.exact import Q, Vector, round_to, rows
from quizgen.engine.blanks import Case, ChoiceBlank, ChoiceCheck, FormulaBlank, NumberCheck, SetBlank
from quizgen.engine.explanation import summary
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.rounding import Range
from quizgen.engine.variant import Variant
from quizgen.reading.doubts import REWRITINGS
from quizgen.steps.mistakes import CONSTANT_FACTOR, RESTATED
from quizgen.steps.notation import decimal

from .layouts import Layouts
from .markup import to_html
from .views import question, solution

_SEQUENCES = (list, tuple, Vector)
_HUGE = 10**300  # a mistake's value may be past what a float can hold


class Foresight(Protocol):
    """What the grader would say of a part's answers."""

    def numbers(self, variant: Variant, part: Part) -> NumberCheck: ...

    def choices(self, variant: Variant, part: Part, blank: ChoiceBlank) -> ChoiceCheck: ...

    def members(self, variant: Variant, part: Part) -> list[Case]: ...

    def formulas(self, variant: Variant, part: Part, blank: FormulaBlank) -> list[Case]: ...

    def by_name(self, name: str) -> Case: ...


def _html(text: str) -> str:
    return str(to_html(text, True))


def _plain(value: Any) -> Any:
    """As JSON can hold it: a range is its two ends, and a case leaves out the fields that have their usual values."""
    if isinstance(value, Q):
        return _number(value)
    if isinstance(value, Range):
        if not value.margin:
            return list(map(_number, value.ends))
        # Digits do not compress, and those past a millionth of the margin tell no two answers apart.
        places = len(str(10**6 * value.margin.denominator // value.margin.numerator))
        return [_number(round_to(end, places)) for end in value.ends]
    if isinstance(value, Case):
        usual = Case._field_defaults
        fields = {name: _plain(own) for name, own in zip(Case._fields, value) if own != usual.get(name)}
        return fields | {"why": _html(value.why)}
    if isinstance(value, dict):
        return {name: _plain(own) for name, own in value.items()}
    return list(map(_plain, value)) if isinstance(value, _SEQUENCES) else value


def _number(value: Q) -> float:
    top, bottom = value.numerator, value.denominator
    return float(f"{top / bottom:.15g}") if abs(top) < _HUGE * bottom else float(_HUGE if top > 0 else -_HUGE)


def _options(blank: ChoiceBlank, known: ChoiceCheck) -> dict[str, Any]:
    letters = [letter for letter, _ in blank.options]
    notes = [
        {"option": letters[at], "names": names, "why": _html(why or summary(names[0]))}
        for at, names, why in blank.notes
    ]
    return {"judge": "options", "right": [letters[at] for at in sorted(blank.right)], "notes": notes, **known._asdict()}


def _formula(variant: Variant, part: Part, blank: FormulaBlank, foresight: Foresight) -> dict[str, Any]:
    cases = foresight.formulas(variant, part, blank)
    return {
        "judge": "formula",
        "points": blank.points,
        "right": list(map(rows, blank.right)),
        "places": blank.places,
        "usual": median(abs(rows(own)[0]) for own in blank.right),
        "cases": [case._replace(gives=[None if own is None else rows(own) for own in case.gives]) for case in cases],
        "symbols": [part.answer, variant.problem.symbols[part.answer].lstrip("\\")],
        "restated": foresight.by_name(RESTATED),
        "reversed": foresight.by_name("reversed-sign"),
        "multiple": foresight.by_name(CONSTANT_FACTOR),
    }


def _check(variant: Variant, part: Part, foresight: Foresight) -> dict[str, Any]:
    """`judge` names one of the functions in judges.js, and the rest is what that needs."""
    if part.rubric:
        return {"judge": "rubric"}
    if (controls := part.controls(variant)).rounded and part.has_number_key:
        return {"judge": "numbers", "units": controls.units, **foresight.numbers(variant, part)._asdict()}
    match part.blanks(variant):
        case [ChoiceBlank() as choices]:
            return _options(choices, foresight.choices(variant, part, choices))
        case [FormulaBlank() as formula]:
            return _formula(variant, part, formula, foresight)
        case [SetBlank(members)]:
            cases = foresight.members(variant, part)
            return {"judge": "members", "numbers": controls.rounded, "right": members, "cases": cases}
    raise part.place.error(f"a practice page cannot check part {part.letter}", "Leave this problem out.")


def _rubric(variant: Variant, part: Part) -> list[tuple[float, str, str]]:
    """Each item's share, points and text."""
    return [
        (float(share), decimal(share * part.points, 2).replace("-", "−"), text.fill(variant.values))
        for text, share in part.rubric
    ]


def packed_problem(layouts: Layouts, foresight: Foresight, position: int, variants: Iterable[Variant]) -> str:
    """A problem's variants, gzipped: they differ only in numbers, and the page unpacks only the problem in use."""
    pages, checks, images = [], [], dict[str, str]()
    for variant in variants:
        problem, views = variant.problem, {"question": question(variant, position), "solution": solution(variant)}
        page = layouts.render(
            "practice-problem.html", rubrics=[_rubric(variant, own) for own in problem.parts], **views
        )
        # An image is too large for gzip to see that the variants share it.
        for image in problem.images.values():
            images[image.name], page = image.uri, page.replace(image.uri, image.name)
        pages.append(page)
        checks.append([_plain(_check(variant, part, foresight)) for part in problem.parts])
    # gzip looks back only a short way, so like is kept with like.
    packed = gzip.compress(
        msgspec.json.encode({"pages": pages, "checks": list(zip(*checks)), "images": images}), 9, mtime=0
    )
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
