"""The random choices that come after the numbers: which mistake is planted, and which options are shown."""

from random import Random

from quizgen.engine.part import NoRightOption, Unfit
from quizgen.engine.rounding import could_pass_for
from quizgen.engine.scope import PLANTED_MISTAKE, PLANTED_STEP
from quizgen.engine.values import is_numeric
from quizgen.engine.variant import Variant, shuffled

from .discards import Discard, Kind


def complete(variant: Variant, random: Random) -> Discard | None:
    """Plant the mistake and choose the options. Returns why this draw will not do, if it will not."""
    if variant.problem.plant and not _plant(variant, random):
        cause = "no known mistake can be planted so that it differs from the right working"
        return Discard(variant.problem.parts[0].place, cause)
    for part in variant.problem.parts:
        try:
            if shown := part.deal(variant, random):
                variant.shown[part.index] = shown
        except Unfit as cause:
            kind = Kind.FAULT if isinstance(cause, NoRightOption) else Kind.CHOSEN
            return Discard(part.place, f"part {part.letter} {cause}", kind)
    return None


def reshuffled(variant: Variant, random: Random) -> Variant:
    """The same variant for another student, with its options in a new order."""
    parts = variant.problem.parts
    shown = {index: parts[index].deal_again(items, random) for index, items in variant.shown.items()}
    return Variant(variant.problem, variant.values, shown)


def _plant(variant: Variant, random: Random) -> bool:
    """Choose a mistake whose first wrong line neither the right working nor another mistake could give."""
    problem, values = variant.problem, variant.values
    single = [mistake for mistake in problem.core_mistakes if len(mistake.replaced) == 1]
    for mistake in shuffled(random, [mistake for mistake in single if len(mistake.names) == 1 and mistake.form <= 1]):
        (step,), scope = mistake.replaced, variant.after(mistake)
        if not all(is_numeric(scope.get(node.name)) for node in problem.worked):
            continue
        # If the mistake left every asked value as it should be, the sheet would show the key.
        keys = (variant.answer_key(part) for part in problem.parts if part.has_number_key)
        if problem.asked and not any(own is mistake for key in keys for own, _ in key.core_mistakes):
            continue
        rivals = [
            variant.after(other).get(step)
            for other in single
            if step in other.replaced and other.names != mistake.names
        ]
        rivals = [value for value in (values[step], *rivals) if is_numeric(value)]
        if not any(all(could_pass_for(scope[step], rival, problem.places)) for rival in rivals):
            values[PLANTED_STEP], values[PLANTED_MISTAKE] = step, mistake.names[0]
            return True
    return False
