"""Keeping known mistakes away from the key.

A fixed trial of draws shows which clashes can be avoided. Those are then refused; the rest never block.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from quizgen.problems.model import Node, Part, Problem, Slip
from quizgen.problems.variant import Variant, could_pass_for, is_numeric
from quizgen.steps.convention import Convention

from .drawing import Drawer

TIE, HIDDEN, PART, COMPONENT = range(4)
_TRIAL, _SHORT_TRIAL = 100, 16


class Clash(NamedTuple):
    """A step's tie; or a mistake that passes for the key in every part, in one part, or in one of its components."""

    level: int
    cause: Slip | Node
    part: Part | None = None


def clashes(variant: Variant) -> frozenset[Clash]:
    return frozenset(_clashes(variant))


def _clashes(variant: Variant) -> Iterator[Clash]:
    problem, values = variant.problem, variant.values
    for node in problem.worked:
        if (
            node.call
            and (tied := node.call.step.is_tied)
            and tied(node.call.convention(values), *node.call.arguments(values))
        ):
            yield Clash(TIE, node)
    shows: dict[Slip, bool] = {}
    for part in problem.parts:
        if part.options:
            continue
        centres = variant.accepted(part)
        for slip in problem.slips_reaching(part):
            if not is_numeric(value := variant.after(slip).get(part.answer)):
                continue
            passes = could_pass_for(value, centres, problem.places)
            shows[slip] = shows.get(slip) or not all(passes)
            if any(passes):
                yield Clash(COMPONENT, slip, part)
                if all(passes):
                    yield Clash(PART, slip, part)
    yield from (Clash(HIDDEN, slip) for slip, shown in shows.items() if not shown)


def unavoidable(problem: Problem, drawer: Drawer, convention: Convention) -> set[Clash]:
    """The clashes to put up with under one convention. The trial is the same for every seed."""
    random, trial = Random(0), []
    for number in range(1, _TRIAL + 1 if any(node.random for node in problem.draws) else 2):
        trial.append(clashes(Variant(problem, drawer.draw(random, convention))))
        if number == _SHORT_TRIAL and _is_settled(trial):
            break
    counts = Counter(clash for found in trial for clash in found)
    order = {cause: position for position, cause in enumerate([*problem.steps, *problem.slips])}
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


def _is_settled(trial: list[frozenset[Clash]]) -> bool:
    """Whether half the draws have only the clashes that all share, and none of those hides a mistake outright."""
    shared = frozenset.intersection(*trial)
    return 2 * trial.count(shared) >= len(trial) and all(clash.level > HIDDEN for clash in shared)
