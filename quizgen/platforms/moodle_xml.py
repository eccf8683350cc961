"""A question bank for Moodle."""

import base64
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from quizgen.authoring.assignment import Assignment, Credit
from quizgen.boosting.exact import Q
from quizgen.engine.blanks import ChoiceBlank, NumberBlank
from quizgen.engine.part import Part
from quizgen.engine.rounding import Range
from quizgen.engine.variant import Variant
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.markup import delimited_tex, to_html
from quizgen.renderer.plain_math import plain_math
from quizgen.renderer.shapes import once_for_each_shape
from quizgen.renderer.views import question, solution
from quizgen.steps.notation import decimal

from .credits import Alternative, Credits
from .exports import Images, blanks_of, by_hand, decimals_rule, number, pays_for_mistakes

_FILES = "@@PLUGINFILE@@/"
_BLANK = "\ue001"  # holds a blank's place while the text around it is made safe


@once_for_each_shape
def _inside_blank(text: str, math: Callable[[str, bool], str] = delimited_tex) -> str:
    """Markdown with TeX as HTML that the cloze parser hands on unchanged.

    It decodes entities once, ends the blank at }, and splits at ~ and #. A choice cannot hold a numeric entity.
    """
    html = " ".join(str(to_html(text, True, math)).split()).replace("&#39;", "'").replace("&#34;", "&quot;")
    html = html.replace("&", "&amp;").replace("}", "\\}").replace("#", "\\#").replace("~", "∼")
    return f"{html}\u200b" if html.endswith("\\") else html  # a final backslash would escape the separator


def _range(own: Range) -> str:
    return f"{number(own.centre)}:{number(own.margin)}"


def _credit(share: Q) -> str:
    return f"%{decimal(100 * share, 5)}%"


def _numerical(blank: NumberBlank, wrong: list[Alternative]) -> str:
    # The first alternative that matches wins, so the key comes first.
    alternatives = list(dict.fromkeys(f"={_range(own)}" for own in blank.accepted))
    for own in wrong:
        # MathJax never typesets the popover that shows these.
        whys = dict.fromkeys(_inside_blank(why, plain_math) for why in own.whys)
        alternatives.append(f"{_credit(own.share)}{_range(own.range)}#{' Or: '.join(whys)}")
    return f"NUMERICAL:{'~'.join(alternatives)}"


def _multichoice(blank: ChoiceBlank, shares: list[Q]) -> str:
    whys = {note.at: f"#{_inside_blank(note.why)}" for note in blank.notes if note.why}
    # The letter comes first, so an option that starts with = or % is not read as credit.
    alternatives = [
        ("=" if at in blank.right else _credit(share) if share else "")
        + _inside_blank(f"{letter}: {text}" if text else f"\u200b{letter}")
        + whys.get(at, "")
        for at, ((letter, text), share) in enumerate(zip(blank.options, shares))
    ]
    return f"{'MULTIRESPONSE' if blank.several else 'MULTICHOICE_V'}:{'~'.join(alternatives)}"


def _part_blanks(variant: Variant, part: Part, credit: Credit) -> list[str]:
    blanks, credits = blanks_of(variant, part, "Moodle"), Credits(variant, part, credit)
    if numbers := [blank for blank in blanks if isinstance(blank, NumberBlank)]:
        return list(map(_numerical, numbers, credits.of_numbers(numbers)))
    return [_multichoice(blank, credits.of_options(blank)) for blank in blanks if isinstance(blank, ChoiceBlank)]


def _cloze_blanks(variant: Variant, parts: Sequence[Part], credit: Credit) -> list[str]:
    """Each has a weight: a whole number, in proportion to its points."""
    by_part = [(part, _part_blanks(variant, part, credit)) for part in parts]
    shares = [(part.points / len(blanks), blank) for part, blanks in by_part for blank in blanks]
    scale = math.lcm(*(share.denominator for share, _ in shares))
    return [f"{{{int(share * scale)}:{blank}}}" for share, blank in shares]


def _files(images: Images) -> dict[str, str]:
    return {name: base64.b64encode(content).decode() for name, content in images.files.items()}


def _cloze(layouts: Layouts, variant: Variant, credit: Credit) -> dict[str, Any]:
    essays = [part.letter for part in by_hand(variant)]
    asked = question(variant)
    blanks = _cloze_blanks(variant, [part for part in variant.problem.parts if part.letter not in essays], credit)
    own, worked = Images(layouts, _FILES), Images(layouts, _FILES)
    is_uniform = all(part.places == variant.problem.places and not part.relative for part in variant.problem.parts)
    rule = decimals_rule(variant.problem.places, is_uniform) if asked.rounding else ""
    text = layouts.render(
        "platforms/moodle-question.html", question=asked, essays=essays, blank=Markup(_BLANK), rule=rule, image=own
    )
    # Anything in the author's text that looks like a blank must stay text.
    first, *rest = re.sub(r"\{(?=\d*:|#\d)", "&#123;", text).split(_BLANK)
    return {
        "text": first + "".join(blank + after for blank, after in zip(blanks, rest, strict=True)),
        "files": _files(own),
        "feedback": layouts.render(
            "platforms/solution.html", parts=asked.parts, solution=solution(variant), whole=True, image=worked
        ),
        "feedback_files": _files(worked),
    }


def _essay(layouts: Layouts, variant: Variant, part: Part) -> dict[str, Any]:
    asked, own = question(variant), Images(layouts, _FILES)
    parts = asked.parts[: part.index + 1]
    return {
        "points": decimal(part.points, 4),
        "text": layouts.render("platforms/canvas-question.html", question=asked, parts=parts, image=own),
        "files": _files(own),
        "feedback": layouts.render("platforms/solution.html", parts=parts, solution=solution(variant), whole=False),
        "feedback_files": {},
    }


class MoodleXml:
    """A category for each problem, a cloze question for each variant, a blank for each component.

    A part that no blank can mark has a category of essay questions beside it.
    """

    suffix = "-moodle.xml"

    def advice(self, assignment: Assignment) -> list[str]:
        credits = (
            "Moodle gives the credit for mistakes, for choices and for a key rounded too far, but none for slips or "
            "for rounding on the way. In a vector it pays each blank that fits a mistake, even if the others do not, "
            "and the least credit where mistakes share a value."
        )
        return [
            "Moodle cannot give follow-through credit: each blank is marked on its own, so one mistake can cost "
            "marks twice.",
            *[credits] * pays_for_mistakes(assignment),
            "Moodle reads 1/2 as 1, so the questions ask for decimals.",
            "To import: Question bank, Import, Moodle XML format, with 'Get category from file' ticked. Then, in a "
            "quiz, add one random question from each problem's category and set its mark.",
        ]

    def problem(self, layouts: Layouts, assignment: Assignment, position: int, variants: Sequence[Variant]) -> Any:
        title = assignment.problems[position].title
        essays = by_hand(variants[0])

        def category(suffix: str, kind: str, questions: list[dict[str, Any]]) -> dict[str, Any]:
            names = assignment.title, f"{position + 1}{suffix} {title}"
            path = "/".join(name.strip("/$ ").replace("/", "//") for name in names)
            return {"path": path, "title": title, "kind": kind, "questions": questions}

        found = [category(part.letter, "essay", [_essay(layouts, own, part) for own in variants]) for part in essays]
        if len(essays) < len(variants[0].problem.parts):
            found.insert(0, category("", "cloze", [_cloze(layouts, own, assignment.credit) for own in variants]))
        return found

    def file(self, layouts: Layouts, assignment: Assignment, problems: Sequence[Any], stamp: str) -> bytes:
        return layouts.render("platforms/moodle.xml", categories=[own for some in problems for own in some]).encode()
