"""Keeping known mistakes away from the key.

A fixed trial of draws shows which clashes can be avoided. Those are then refused; the rest never block.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from quizgen.engine.part import Part
from quizgen.engine.problem import Mistake, Node, Problem
from quizgen.engine.rounding import could_pass_for, places_for
from quizgen.engine.values import is_numeric
from quizgen.engine.variant import Variant
from quizgen.steps.convention import Convention

from .discards import Discard
from .drawing import Drawer

TIE, HIDDEN, PART, COMPONENT = range(4)
_TRIAL, _SHORT_TRIAL = 100, 12
_OFTEN = 5  # a cause is likely if it spoils one draw in so many
Cause = Mistake | Node


class Clash(NamedTuple):
    """A step's tie; or a mistake that passes for the key in every part, in one part, or in one of its components."""

    level: int
    cause: Cause
    part: Part | None = None


def clashes(variant: Variant, causes: Iterable[Cause] | None = None, room: bool = True) -> Iterator[Clash]:
    """The clashes of some mistakes and steps, or of all. Without room for rounding, only some are found."""
    problem, values = variant.problem, variant.values
    for cause in _causes(problem) if causes is None else causes:
        if isinstance(cause, Node):
            if _is_tied(variant, cause):
                yield Clash(TIE, cause)
            continue
        scope, arises, shows = variant.after(cause), False, False
        for part in problem.parts_reached[cause]:
            if is_numeric(value := scope.get(part.answer)):
                passes = (
                    variant.answer_key(part).passes(value)
                    if room
                    else could_pass_for(value, values[part.answer], places_for(part, value))
                )
                arises, shows = True, shows or False in passes
                if True in passes:
                    yield Clash(COMPONENT, cause, part)
                if False not in passes:
                    yield Clash(PART, cause, part)
        if arises and not shows:
            yield Clash(HIDDEN, cause)


def _causes(problem: Problem) -> list[Cause]:
    return [*problem.core_mistakes, *(node for node in problem.worked if node.searches)]


def _is_tied(variant: Variant, node: Node) -> bool:
    """Unless a part accepts every one of the tied answers."""
    call, values = node.call, variant.values
    assert call and call.step.is_tied
    if any(part.answer == node.name and part.tied_with(values) for part in variant.problem.parts):
        return False
    return bool(call.step.is_tied(call.convention(values), *call.arguments(values)))


class Screen(NamedTuple):
    """The clashes to put up with, and the causes that can have others. The `likely` ones often did in the trial."""

    allowed: set[Clash]
    watched: list[Cause]
    likely: list[Cause]

    def refusal(self, variant: Variant) -> Discard | None:
        # Room is costly, and most draws that fail do so without it.
        found = chain(clashes(variant, self.likely, room=False), clashes(variant, self.watched))
        clash = next((clash for clash in found if clash not in self.allowed), None)
        if clash is None:
            return None
        if isinstance(clash.cause, Node):
            return Discard(clash.cause.place, "the best split is tied")
        step = variant.problem.nodes[next(iter(clash.cause.replaced))]
        return Discard(step.place, "a known mistake here would pass for the key")


def screen_for(drawer: Drawer, convention: Convention) -> Screen:
    """What is unavoidable under one convention. The trial is the same for every seed."""
    problem, trial = drawer.problem, _trial(drawer, convention)
    allowed = _unavoidable(problem, trial)
    refusals = Counter(cause for found in trial for cause in {clash.cause for clash in found - allowed})
    watched = [cause for cause in _causes(problem) if not allowed.issuperset(_possible(problem, cause))]
    watched.sort(key=lambda cause: -refusals[cause])
    return Screen(allowed, watched, [cause for cause in watched if _OFTEN * refusals[cause] >= len(trial)])


def _possible(problem: Problem, cause: Cause) -> list[Clash]:
    if isinstance(cause, Node):
        return [Clash(TIE, cause)]
    found = [Clash(level, cause, part) for part in problem.parts_reached[cause] for level in (PART, COMPONENT)]
    return [*found, Clash(HIDDEN, cause)] if found else []


def _trial(drawer: Drawer, convention: Convention) -> list[frozenset[Clash]]:
    """The clashes of each of some draws: a few, if they settle the matter, and otherwise many."""
    random, problem = Random(0), drawer.problem
    size = _TRIAL if any(node.random for node in problem.draws) else 1
    draws = (Variant(problem, drawer.draw(random, convention)) for _ in range(size))
    trial = [frozenset(clashes(variant)) for variant in islice(draws, _SHORT_TRIAL)]
    shared, rest = frozenset.intersection(*trial), list[Variant]()
    if 2 * trial.count(shared) >= len(trial):
        # Half the draws are as good as any. That will do, unless a rarer draw shows what all of these hid.
        hidden = {clash for clash in shared if clash.level <= HIDDEN}
        unseen = [mistake for mistake in problem.core_mistakes if Clash(HIDDEN, mistake) in hidden]
        rest = list(draws) if hidden else []
        if all(hidden.issubset(clashes(variant, unseen)) for variant in rest):
            return trial
    return trial + [frozenset(clashes(variant)) for variant in (*rest, *draws)]


def _unavoidable(problem: Problem, trial: list[frozenset[Clash]]) -> set[Clash]:
    counts = Counter(clash for found in trial for clash in found)
    order = {cause: position for position, cause in enumerate([*problem.steps, *problem.core_mistakes])}
    survivors, allowed = trial, set()
    for clash in sorted(counts, key=lambda c: (c.level, counts[c], order[c.cause], c.part.index if c.part else 0)):
        free = [found for found in survivors if clash not in found]
        # A mistake that already shows in another part or component is not worth most of the variants.
        affordable = clash.level <= HIDDEN or (3 * len(free) >= len(survivors) and 8 * len(free) >= len(trial))
        if free and affordable:
            survivors = free
        else:
            allowed.add(clash)
    return allowed
