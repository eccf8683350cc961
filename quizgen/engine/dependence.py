"""One value of a problem as a function of some of its names: its value for fresh ones, and where to try it."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any

from quizgen.boosting.exact import ONE, ZERO, Q, round_to, rows, vector
from quizgen.steps.convention import Convention

from .problem import Node, Problem, work
from .scope import CONVENTION, RANDOM, UNDEFINED, Run, Scope
from .values import VECTOR, is_numeric, type_of

Row = dict[str, Q]  # one number for each name that is varied
Sampler = Callable[[Random], Q]

_TRIAL_DRAWS = 40
_OFF_CENTRE = Q(37, 100)  # so that halving never lands on a corner between round numbers
_SEGMENTS = 6


class Dependence:
    """`draws` holds the author's own way to draw any of the names. A name that is only another form of the
    others, as p is of F, follows them and is not varied."""

    def __init__(self, problem: Problem, answer: str, names: Sequence[str], draws: Mapping[str, Run]) -> None:
        self.problem, self.answer, self.names, self.draws = problem, answer, names, draws
        # Those that the answer reads are varied apart, even where the template works one out from another.
        read = self._sources(answer, names)
        links = {name: self._sources(name, names).intersection(names) for name in names}
        self.free = [name for name in names if (links[name] <= read if name in read else not links[name])]
        # A probability gives back the score behind it.
        calls = {name: call for name in self.free if (call := problem.nodes[name].call) and call.step.inverse}
        self._behind = {call.sources[0]: (name, call.step.inverse) for name, call in calls.items()}
        self._samplers: dict[Convention, dict[str, Sampler]] = {}

    def _sources(self, name: str, ends: Collection[str] = ()) -> set[str]:
        """All that a name is worked out from, looking no further back than some names."""
        found = {name}
        for node in reversed(self.problem.nodes.values()):
            if node.name in found and not node.random and (node.name == name or node.name not in ends):
                found |= node.needs
        return found - {name}

    @cached_property
    def plan(self) -> list[Node]:
        """What must be worked again once the names have fresh values."""
        wanted = {self.answer, *self.names}.union(*(mistake.reads for mistake in self.problem.mistakes))
        wanted = wanted.union(*(self._sources(name, self.free) for name in wanted.difference(self.free)))
        stale, nodes = {*self.free, *self._behind}, []
        for node in self.problem.nodes.values():
            if node.name in wanted - stale and not node.random and not stale.isdisjoint(node.needs):
                stale.add(node.name)
                nodes.append(node)
        return nodes

    @cached_property
    def route(self) -> list[Node]:
        """The part of that which leads to the answer."""
        return [node for node in self.plan if node.name in self._sources(self.answer, self.free) | {self.answer}]

    @cached_property
    def fixed(self) -> list[str]:
        """The other values that the answer reads, which stay as the sheet has them."""
        read = set().union(*(node.needs for node in self.route))
        changed = {*self.free, *self._behind, *(node.name for node in self.plan)}
        return [name for name in self.problem.nodes if name in read - changed]

    def at(self, point: Scope, values: Scope, replaced: Mapping[str, Run] | None = None) -> Scope:
        scope = values | point
        for source, (name, inverse) in self._behind.items():
            with suppress(*UNDEFINED):
                scope.pop(source, None)
                scope[source] = inverse(point[name]) if inverse else None
        return work(self.plan, replaced or {}, scope)

    def lengths(self, values: Scope) -> dict[str, int]:
        return {name: len(values[name]) for name in self.free if type_of(values[name]) is VECTOR}

    def fresh_rows(self, values: Scope, random: Random) -> Iterator[Row]:
        """Without end. Each name keeps to the kind of number that the template draws, over a wider range."""
        if (convention := values[CONVENTION]) not in self._samplers:
            trials = [self._drawn(convention, Random(seed)) for seed in range(_TRIAL_DRAWS)]
            seen = {
                name: {item for own in trials if is_numeric(own.get(name)) for item in rows(own[name])}
                for name in self.free
            }
            for call in (node.call for node in self.route if node.call):
                # A raw score may have either sign, whichever the template happens to draw.
                if (score := dict(zip(call.step.parameters, call.sources)).get("F")) in seen:
                    seen[score] |= {-ONE / 2}
            self._samplers[convention] = {name: _sampler(own, convention) for name, own in seen.items()}
        while True:
            row, scope = Row(), values | {RANDOM: random}
            for name, sample in self._samplers[convention].items():
                with suppress(*UNDEFINED):
                    row[name] = scope[name] = rows(self.draws[name](scope))[0] if name in self.draws else sample(random)
            yield row

    def _drawn(self, convention: Convention, random: Random) -> Scope:
        wanted = set(self.free).union(*map(self._sources, self.free))
        steps = [node for node in self.problem.steps if node.name in wanted]
        return work([*self.problem.draws, *steps], {}, {CONVENTION: convention, RANDOM: random})


def _sampler(seen: set[Q], convention: Convention) -> Sampler:
    """Labels stay labels, shares stay between 0 and 1, and what is never negative stays positive."""
    labels = {ZERO, ONE} if seen <= {ZERO, ONE} and (len(seen) == 2 or convention.loss == "log") else {-ONE, ONE}
    if seen and (seen == labels or (seen < labels and ZERO in labels)):
        return lambda random: sorted(labels)[random.random() < 0.5]
    low, high = min(seen, default=ZERO), max(seen, default=ZERO)
    if low >= 0 and 0 < high <= 1 and any(0 < own < 1 for own in seen):
        return lambda random: _short(0.01 + 0.98 * random.random())
    reach, is_signed = max(3.0, 2 * float(max(-low, high))), low < 0 or not high

    def sample(random: Random) -> Q:
        size = reach * (0.01 + random.random()) * (1, 1, 0.3, 0.1)[int(4 * random.random())]
        return _short(-size if is_signed and random.random() < 0.5 else size)

    return sample


def _short(number: float) -> Q:
    return round_to(Q(number), 4)


def beside_borders(found: Sequence[Row], branch_of: Callable[[Row], Hashable], step: Q) -> list[Row]:
    """Rows on either side of each border between branches, within a step of it. On the way from one branch to
    another they also find any narrow one between. `branch_of` gives None where there is no value."""
    borders: list[Row] = []

    def narrow(first: Row, second: Row) -> None:
        if (
            (sides := (branch_of(first), branch_of(second)))[0] == sides[1]
            or None in sides
            or len(borders) > 8 * _SEGMENTS
        ):
            return
        if all(abs(second[name] - own) <= step for name, own in first.items()):
            borders.extend((first, second))
            return
        middle = {name: round_to(own + (second[name] - own) * _OFF_CENTRE, 12) for name, own in first.items()}
        narrow(first, middle)
        narrow(middle, second)

    labels = [name for name in found[0] if {row[name] for row in found} <= {-ONE, ZERO, ONE}]
    branches = list(map(branch_of, found))
    pairs = (
        (first, second)
        for at, first in enumerate(found)
        for second, other in zip(found[at + 1 : at + 3], branches[at + 1 : at + 3])
        if other != branches[at] and all(first[name] == second[name] for name in labels)
    )
    for _, pair in zip(range(_SEGMENTS), pairs):
        narrow(*pair)
    return borders


def as_points(found: Sequence[Row], lengths: Mapping[str, int]) -> list[Scope]:
    """Each row with the vectors filled up from the rows after it."""

    def value(name: str, at: int) -> Any:
        column = (found[(at + 7 * row) % len(found)][name] for row in range(lengths.get(name, 1)))
        return vector(column) if name in lengths else next(column)

    return [{name: value(name, at) for name in row} for at, row in enumerate(found)]
