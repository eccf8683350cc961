"""Every known mistake of a part, as its author wants to see them."""

from collections.abc import Iterator
from typing import NamedTuple

from quizgen.engine.blanks import ChoiceBlank, FormulaBlank
from quizgen.engine.explanation import reason, summary
from quizgen.engine.part import Part
from quizgen.engine.problem import Mistake
from quizgen.engine.variant import Variant
from quizgen.steps.notation import literal_markdown, plain

_GIVES = "**{name}**, at {steps}, gives {value}."
_ELSEWHERE = "**{name}**, made at {steps} instead, gives {value}."
_OTHER_FORM = "**{name}**, made in another way at {steps}, gives {value}."
_ANOTHER_FORMULA = "another formula"
_CHOSEN = "**{name}** is named for choosing {letter}."
_LEFT_OUT = "**{name}** is named for leaving out {letter}."


class Foreseen(NamedTuple):
    """`told` is the feedback that a student gets."""

    what: str
    told: str


def foreseen_mistakes(variant: Variant, part: Part) -> list[Foreseen]:
    return list(_of_values(variant, part) if part.shows_mistakes else _of_options(variant, part))


def _outcomes(variant: Variant, part: Part) -> list[tuple[Mistake, str]]:
    """Each mistake that shows in a part, and in a few words what it gives."""
    if part.has_number_key:
        return [(mistake, plain(value, part.places)) for mistake, value in variant.answer_key(part).mistakes]
    if isinstance(blank := part.blanks(variant)[0], FormulaBlank):
        return [(own.mistake, _ANOTHER_FORMULA) for own in blank.wrong]
    typed = ((own, part.sample(variant, variant.after(own))) for own in variant.problem.mistakes_reaching(part))
    return [(own, literal_markdown(text)) for own, text in typed if text not in ("", part.stored_key(variant))]


def _of_values(variant: Variant, part: Part) -> Iterator[Foreseen]:
    problem, known = variant.problem, _outcomes(variant, part)
    route, names = [node.name for node in problem.route(part.needs)], [mistake.names for mistake, _ in known]
    listed: dict[tuple[str, ...], list[tuple[str, str]]] = {own: [] for own in names}
    for mistake, gives in sorted(known, key=lambda pair: names.index(pair[0].names)):
        steps = " and ".join(f"${problem.symbols[name]}$" for name in route if name in mistake.replaced)
        earlier, told = listed[mistake.names], reason(variant, mistake, part, variant.after(mistake))
        if (steps, told) not in earlier:
            sentence = _OTHER_FORM if steps in dict(earlier) else _ELSEWHERE if earlier else _GIVES
            yield Foreseen(sentence.format(name=" and ".join(mistake.names), steps=steps, value=gives), told)
            earlier.append((steps, told))


def _of_options(variant: Variant, part: Part) -> Iterator[Foreseen]:
    for blank in (blank for blank in part.blanks(variant) if isinstance(blank, ChoiceBlank)):
        for at, names, why in (note for note in blank.notes if note.names):
            if at not in blank.right or blank.several:
                sentence = _LEFT_OUT if at in blank.right else _CHOSEN
                what = sentence.format(name=" and ".join(names), letter=blank.options[at][0])
                yield Foreseen(what, why or summary(names[0]))
