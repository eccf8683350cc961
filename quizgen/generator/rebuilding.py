"""Carrying issued numbers over to a corrected template."""

from quizgen.engine.problem import Problem
from quizgen.engine.scope import CONVENTION, describe
from quizgen.engine.values import decode
from quizgen.engine.variant import Variant
from quizgen.store.issued import convention_of, shown_of
from quizgen.store.manifest import Item

from .drawing import check_answers, evaluate

_KEEP = "Students have already answered, so keep the parts as they were issued; to drop one, give it points: 0."


def check_compatible(old: Problem, new: Problem) -> None:
    """Students' answers are filed by label and by letter, so those must keep their meaning."""
    if len(old.parts) != len(new.parts) or old.plant != new.plant:
        raise new.parts[-1].place.error(
            f"the issued problem has {len(old.parts)} parts, and this has {len(new.parts)}", _KEEP
        )
    asks = [part.ask.source for part in old.parts]
    for before, after in zip(old.parts, new.parts):
        if not after.can_replace(before):
            changed = "the order or number of its rubric's items" if before.rubric else "its number of options"
            raise after.place.error(f"part {after.letter} has changed its type or {changed}", _KEEP)
        if after.ask.source != before.ask.source and after.ask.source in asks:
            raise after.place.error("the parts are in a new order", _KEEP)
    drawn = {node.name for node in old.draws}
    for node in new.draws:
        if node.random and node.name not in drawn:
            raise node.place.error(
                f"'{node.name}' was not drawn when the set was issued", "Keep the draws' names, or make it a step."
            )


def rebuilt(old: Problem, new: Problem, item: Item, student: str) -> Variant:
    values = {name: decode(stored) for name, stored in item.draws.items()}
    issued = convention_of(item)
    # The student keeps the convention they drew, as far as the corrected template still allows it.
    values[CONVENTION] = max(new.conventions, key=lambda convention: sum(a == b for a, b in zip(convention, issued)))
    for node in (*(node for node in new.draws if node.name not in values), *new.steps):
        try:
            values[node.name] = evaluate(node, values)
        except ArithmeticError as error:
            raise node.place.error(
                f"this has no value for the numbers of {student}: {describe(error)}", "Correct it."
            ) from None
    check_answers(new, values)
    shown = {at: new.parts[at].carried_over(old.parts[at], own) for at, own in shown_of(old, item).items()}
    variant = Variant(new, values, shown)
    if new.plant and not variant.planted():
        raise new.parts[0].place.error(
            f"the mistake planted for {student} no longer fits the steps", "Keep the steps' names and kinds."
        )
    return variant
