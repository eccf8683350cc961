"""Every known mistake of a part, as its author wants to see them."""

from collections.abc import Iterator
from typing import NamedTuple

from quizgen.engine.blanks import ChoiceBlank
from quizgen.engine.explanation import reason, summary
from quizgen.engine.part import Part
from quizgen.engine.variant import Variant
from quizgen.steps.notation import plain

_GIVES = "**{name}**, at {steps}, gives {value}."
_ELSEWHERE = "**{name}**, made at {steps} instead, gives {value}."
_OTHER_FORM = "**{name}**, made in another way at {steps}, gives {value}."
_CHOSEN = "**{name}** is named for choosing {letter}."
_LEFT_OUT = "**{name}** is named for leaving out {letter}."


class Foreseen(NamedTuple):
    """`told` is the feedback that a student gets."""

    what: str
    told: str


def foreseen_mistakes(variant: Variant, part: Part) -> list[Foreseen]:
    return list(_of_values(variant, part) if part.has_number_key else _of_options(variant, part))


def _of_values(variant: Variant, part: Part) -> Iterator[Foreseen]:
    problem, known = variant.problem, variant.answer_key(part).mistakes
    route, names = [node.name for node in problem.route(part.needs)], [mistake.names for mistake, _ in known]
    listed: dict[tuple[str, ...], list[tuple[str, str]]] = {own: [] for own in names}
    for mistake, value in sorted(known, key=lambda pair: names.index(pair[0].names)):
        steps = " and ".join(f"${problem.symbols[name]}$" for name in route if name in mistake.replaced)
        earlier, gives = listed[mistake.names], plain(value, problem.places)
        if (steps, gives) not in earlier:
            sentence = _OTHER_FORM if steps in dict(earlier) else _ELSEWHERE if earlier else _GIVES
            what = sentence.format(name=" and ".join(mistake.names), steps=steps, value=gives)
            yield Foreseen(what, reason(variant, mistake, part, variant.after(mistake)))
            earlier.append((steps, gives))


def _of_options(variant: Variant, part: Part) -> Iterator[Foreseen]:
    for blank in (blank for blank in part.blanks(variant) if isinstance(blank, ChoiceBlank)):
        for at, names, why in (note for note in blank.notes if note.names):
            if at not in blank.right or blank.several:
                sentence = _LEFT_OUT if at in blank.right else _CHOSEN
                what = sentence.format(name=" and ".join(names), letter=blank.options[at][0])
                yield Foreseen(what, why or summary(names[0]))
