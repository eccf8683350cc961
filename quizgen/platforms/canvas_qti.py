"""A question bank for Canvas."""

import hashlib
from collections.abc import Sequence
from typing import Any

from quizgen.authoring.assignment import Assignment
from quizgen.boosting.exact import ZERO
from quizgen.engine.blanks import ChoiceBlank, NumberBlank
from quizgen.engine.rounding import places_for
from quizgen.engine.variant import Variant
from quizgen.errors import InputError
from quizgen.files.archives import zip_bytes
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.views import question, solution
from quizgen.steps.notation import decimal

from .exports import Images, blanks_of, by_hand, decimals_rule, number, pays_for_mistakes

_MOST_PLACES = 4  # older versions of Canvas round what students type to four
Groups = tuple[list[dict[str, Any]], dict[str, bytes]]  # one problem's groups of items, and their images


class QtiZip:
    """QTI 1.2. Canvas has no question with several numbers, so each number gets a group of self-contained items.

    No condition is written for a mistake: Canvas imports every numeric condition as fully right.
    """

    suffix = "-canvas.zip"

    def advice(self, assignment: Assignment) -> list[str]:
        return [
            "Canvas cannot give follow-through credit, name a mistake, or ask for several numbers in one question. "
            "Each number is a question of its own, with its own data.",
            *["Canvas gives no credit for a mistake, whatever the assignment says."] * pays_for_mistakes(assignment),
            "To import: Settings, Import Course Content, QTI .zip file. The worked solutions are general feedback, so "
            "hide students' quiz responses until everyone has finished.",
        ]

    def problem(self, layouts: Layouts, assignment: Assignment, position: int, variants: Sequence[Variant]) -> Groups:
        image, problem = Images(layouts, "%24IMS-CC-FILEBASE%24/images/"), assignment.problems[position]
        numeric = [part for part in problem.parts if part.has_number_key]
        needed = (places_for(part, own.values[part.answer]) for part in numeric for own in variants)
        if (places := max(needed, default=0)) > _MOST_PLACES:
            cause = f"asks for {places} places, and Canvas marks at most {_MOST_PLACES}"
            raise InputError(cause, "Lower places.", problem.file)
        groups: dict[tuple[int, int], dict[str, Any]] = {}
        for variant in variants:
            asked, worked = question(variant, position), solution(variant)
            for part, ask in zip(problem.parts, asked.parts):
                content = {"parts": asked.parts[: part.index + 1], "image": image}
                is_essay = part in by_hand(variant)
                whole, blanks = part is problem.parts[-1], [None] if is_essay else blanks_of(variant, part, "Canvas")
                common = {
                    "feedback": layouts.render("platforms/solution.html", solution=worked, whole=whole, **content),
                    "text": layouts.render("platforms/canvas-question.html", question=asked, **content),
                    "ask": ask,
                    "is_essay": is_essay,
                    "rule": decimals_rule(None if part.relative else part.places),
                }
                for at, (field, blank) in enumerate(zip(ask.fields or [""], blanks)):
                    item: dict[str, Any] = {**common, "field": field}
                    if isinstance(blank, NumberBlank):
                        item["ranges"] = [
                            tuple(map(number, (own.centre, *own.ends))) for own in dict.fromkeys(blank.accepted)
                        ]
                    elif isinstance(blank, ChoiceBlank):
                        item["right"] = blank.right
                    title = f"{ask.label} {problem.title}{f' ({field})' if field else ''}"
                    group = {"title": title, "points": decimal(part.points / len(blanks), 4), "variants": []}
                    groups.setdefault((part.index, at), group)["variants"].append(item)
        if any(len(group["variants"]) != len(variants) for group in groups.values()):
            cause = "has answers whose length varies, which Canvas cannot draw from"
            raise InputError(cause, "Fix the size of its vectors.", problem.file)
        return list(groups.values()), image.files

    def file(self, layouts: Layouts, assignment: Assignment, problems: Sequence[Groups], stamp: str) -> bytes:
        title, groups = assignment.title, [group for own, _ in problems for group in own]
        images = {name: picture for _, own in problems for name, picture in own.items()}
        # Canvas overwrites a quiz that it has already imported under the same identifier.
        quiz = "q" + hashlib.sha256(f"{title}{stamp}{[group['title'] for group in groups]}".encode()).hexdigest()[:24]
        content = {"quiz": quiz, "title": title, "groups": groups, "images": list(images)}
        content["points"] = decimal(sum((problem.points for problem in assignment.problems), ZERO), 4)
        files = {
            "imsmanifest.xml": layouts.render("platforms/canvas-manifest.xml", **content).encode(),
            f"{quiz}/{quiz}.xml": layouts.render("platforms/canvas-quiz.xml", **content).encode(),
            f"{quiz}/assessment_meta.xml": layouts.render("platforms/canvas-meta.xml", **content).encode(),
            **{f"images/{name}": picture for name, picture in images.items()},
        }
        return zip_bytes(files.items())
