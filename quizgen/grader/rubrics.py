"""A written answer's mark, from the rubric as it is now and the items that a person ticked."""

from msgspec.structs import replace

from quizgen.boosting.exact import ONE, ZERO
from quizgen.engine.part import Part
from quizgen.engine.variant import Variant
from quizgen.store.markings import Marking

from . import wording
from .marks import PARTIAL, RIGHT, WRONG, Mark


def marked_by_hand(mark: Mark, part: Part, marking: Marking, variant: Variant | None) -> Mark:
    """Only with the variant do its reasons quote the rubric, which would give the answer away."""
    if (met := marking.met) is None:
        return mark
    share = min(ONE, max(ZERO, sum((item.share for at, item in enumerate(part.rubric) if at in met), ZERO)))
    costly = [item for at, item in enumerate(part.rubric) if item.share and (at in met) == (item.share < 0)]
    if variant:
        sentences = ((wording.ITEM_APPLIES if item.share < 0 else wording.ITEM_MISSING, item.text) for item in costly)
        reasons = tuple(sentence.format(item=text.fill(variant.values)) for sentence, text in sentences)
    else:
        reasons = (wording.ITEMS_COSTLY.format(count=len(costly), items=len(part.rubric)),) if costly else ()
    verdict = RIGHT if share == 1 else PARTIAL if share else WRONG
    return replace(mark, points=part.points * share, verdict=verdict, reasons=reasons, comment=marking.comment)
