"""Inferring a slip from the answers, and weighing the evidence for it.

The chance of a match by luck is, over the distinct wrong components, the product of a number's grain and one over
twice its distance from the expected value. A slip is carried if it is likelier than luck, and described only if it is
much likelier and has no rival.
"""

import math

from quizgen.boosting.exact import Q, rows
from quizgen.engine.rounding import margin_of
from quizgen.engine.scenario import Scenario
from quizgen.engine.values import is_numeric
from quizgen.steps.mistakes import SUMMARIES

from .marks import BLANK, WRONG
from .script import Answer, Script, Slip
from .slip_search import search_for

_TO_CARRY, _TO_DESCRIBE = 1.0, 0.2  # the most matches that luck may be expected to give
_OUTWEIGHED = 4


def chance(answer: Answer, expected: Scenario) -> float:
    """Of a guess giving just these wrong components."""
    value, places = expected.values.get(answer.part.answer), answer.part.places
    centres = rows(value) if is_numeric(value) and len(rows(value)) == len(answer.numbers) else None
    if not centres or not answer.numbers:
        return 1.0
    wrong = {own: abs(own - centre) for own, centre in zip(answer.numbers, centres) if own is not None}
    margins = {own: margin_of(answer.part, own) for own in wrong}
    # A wide tolerance makes a match as likely as a coarse number does.
    grains = {own: max(_grain(own, places), 2 * float(margin)) for own, margin in margins.items()}
    return math.prod(min(1.0, grains[own] / float(2 * gap)) for own, gap in wrong.items() if gap > margins[own])


def _grain(number: Q, places: int) -> float:
    """1 for a whole number, a half for a half, and so on down to the last place."""
    steps = (1, 2, 4, *(10**kept for kept in range(1, places + 1)))
    return 1 / next((step for step in steps if step % number.denominator == 0), 10**places)


def _contradicts(script: Script, slip: Slip, first: Answer) -> bool:
    """Whether a slip would have changed something that earned marks, in another part that was judged without it."""
    for other in script.answers:
        if other is first or other.part.answer in slip.replaced or not other.numbers:
            continue
        read = {name for node in script.route(other) for name in (node.name, *node.needs)}
        if read.isdisjoint(slip.replaced) or any(claim.repeats for claim in other.paid_by):
            continue
        scenarios = [script.scenario(other.part, slip.replaced, held) for held in script.held(script.before(other))]
        paid = [at for at, verdict in enumerate(other.verdicts) if verdict not in (WRONG, BLANK)]
        if not any(all(hits[at] for at in paid) for hits in (other.part.fits(other.reading, own) for own in scenarios)):
            return True
    return False


def carried(script: Script, first: Answer, later: Answer) -> Scenario | None:
    """The working in which a slip that gives an earlier wrong answer also gives the whole of a later one."""
    if not first.numbers or not later.numbers or script.is_one_constant:
        return None
    search, ahead = search_for(script, first), search_for(script, later)
    fitting = list(search.habits(ahead.route))
    # A slip at a step that both parts work, or in a number that both read.
    shared = tuple(name for name in search.inputs if name in ahead.inputs)
    if ahead.sites(shared):
        fitting += search.in_shared(shared)
    if not any(map(ahead.scenario, fitting)):
        return None
    fitting = [slip for slip in fitting if search.scenario(slip) and not _contradicts(script, slip, first)]
    # Slips that predict the same answer are one chance of being lucky.
    predictions = {
        str(script.scenario(later.part, slip.replaced, ahead.held).values.get(later.part.answer)) for slip in fitting
    }
    if chance(later, ahead.expected) * len(predictions) > _TO_CARRY:
        return None
    return next(filter(None, map(ahead.scenario, fitting)), None)


def describe(script: Script, answer: Answer) -> None:
    """Settle on a slip if it is the sole explanation, and luck is unlikely to have supplied it."""
    if not answer.numbers or script.is_one_constant or not script.route(answer):
        return
    if script.route(answer)[-1].discrete and not answer.predicted:  # almost any slip gives one of a few values
        return
    search, *ahead = (search_for(script, own) for own in (answer, *answer.predicted))
    luck = math.prod(chance(own.answer, own.expected) for own in (search, *ahead))
    if luck > _TO_DESCRIBE:
        return
    fitting = [slip for slip in search.listed() if all(own.scenario(slip) for own in ahead)]
    fitting = [slip for slip in fitting if not _contradicts(script, slip, answer)]
    # One of a large family of slips is little rival to one of a small family.
    fewest = min((slip.alike for slip in fitting), default=0)
    fitting = [slip for slip in fitting if slip.alike < _OUTWEIGHED * fewest]
    if len({slip.name for slip in fitting}) == 1 and luck * fewest <= _TO_DESCRIBE:
        # Where the sort of slip is clear but not the number, only the sort is told.
        alone = len({slip.described for slip in fitting}) == 1
        answer.slip = fitting[0] if alone else fitting[0]._replace(described=SUMMARIES[fitting[0].name])
