"""A fixed trial of whether a template loses too many draws, so that every command and seed gives one verdict."""

from collections import Counter
from random import Random

from quizgen.engine.problem import Problem, per_problem
from quizgen.engine.variant import Variant
from quizgen.steps.convention import Convention

from . import options
from .discards import Discard, Kind, skew
from .drawing import Drawer

_TRIAL = 400  # draws that meet the requirements
_CLEAN = 30  # so many with none lost settle it: a loss of a fifth hides from them once in 800 times


def has_worked_choice(problem: Problem) -> bool:
    """Whether some draws might leave a part with no right option."""
    return any(part.needs and not part.has_number_key for part in problem.parts)


@per_problem
def audit(problem: Problem, convention: Convention) -> None:
    """Raise an InputError if the sheets would be skewed."""
    drawer, random, unfit, drawn = Drawer(problem), Random(0), Counter[Discard](), 0
    while (tried := drawn + drawer.lost.total()) < (_TRIAL if unfit or drawer.lost else _CLEAN):
        variant, drawn = Variant(problem, drawer.draw(random, convention)), drawn + 1
        if has_worked_choice(problem) and (flaw := options.complete(variant, random)) and flaw.kind is Kind.FAULT:
            unfit[flaw] += 1
    # A part that never has a right option is the dealer's to report.
    if unfit.total() < drawn and (error := skew(drawer.lost + unfit, tried)):
        raise error
