"""Searching for the slips that give one wrong answer."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any

import numpy as np

from quizgen.boosting.batch import Batch
from quizgen.boosting.exact import ZERO, Q, round_to, rows, using_pen
from quizgen.boosting.rough import Rough
from quizgen.engine.batches import SMALLEST, Screened, run_batch
from quizgen.engine.problem import Node, Problem, per_problem, work
from quizgen.engine.rounding import margin_of
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Run, Scope
from quizgen.engine.values import numbers_in
from quizgen.steps.sentences import tolerance

from .edits import Edit, edits_of
from .marks import BLANK, WRONG
from .script import Answer, Script, Slip
from .sites import Site, moved, sites_of
from .slip_candidates import (
    miscopies,
    miscopy,
    result_slips,
    scaled,
    set_number,
    step_slips,
)

_SCREENING_UNITS = 6  # of the last place; more than honest rounding usually comes to
_SOLVING_STEPS = 8
_SIMPLE_FACTOR = 12  # the largest denominator of a factor that is read off an answer
_FEW_SITES = 16


@per_problem
def _inputs(problem: Problem, route: tuple[Node, ...]) -> tuple[str, ...]:
    """What some steps read, with a hidden draw traced back to the numbers on the sheet."""
    read = set[str]().union(*(node.needs for node in route))
    for node in reversed(problem.draws):
        if node.name in read and not node.random and node.name not in problem.visible:
            read |= node.needs
    return tuple(name for name in problem.nodes if name in read)


def search_for(script: Script, answer: Answer) -> "SlipSearch":
    """Each later answer may ask about the same earlier one, so what is found is kept."""
    if answer.search is None:
        answer.search = SlipSearch(script, answer)
    return answer.search


class SlipSearch:
    """The slips between a student's earlier answers and one wrong answer."""

    def __init__(self, script: Script, answer: Answer) -> None:
        self.script, self.answer, self.route = script, answer, script.route(answer)
        self.expected = script.starts(answer)[-1].start
        self.held, self.inputs = self.expected.held, _inputs(script.problem, self.route)
        self._listed: list[Slip] | None = None
        self._in_shared: dict[tuple[str, ...], list[Slip]] = {}
        self._edits: dict[Node, list[Edit]] = {}

    def scenario(self, slip: Slip) -> Scenario | None:
        """The working under a slip, if that gives the whole answer."""
        return self.script.giving(self.answer, slip.replaced)

    def _moved(self, moves: Mapping[Site, Any]) -> tuple[Sequence[Node], dict[str, Run], Scope]:
        script, answer = self.script, self.answer
        return *moved(script.problem, answer.part, script.known(answer), moves), self.expected.values.copy()

    def sites(self, names: Sequence[str]) -> list[Site]:
        """Where a slip could be. If trying each is costly, only those that move just the wrong components."""
        answer, sites = self.answer, sites_of(names, self.expected.values)
        searches = any(node.searches for node in self.route)
        if not sites or self.route[-1].discrete or not (searches or len(sites) > _FEW_SITES):
            return sites
        with using_pen(lambda number: number):  # a search keeps to plain numbers while a pen is out
            values = work(*self._moved({site: Rough(ZERO, {site: 1.0}) for site in sites}))
        slopes = [getattr(number, "moves", {}) for number in numbers_in(values.get(answer.part.answer))]
        wanted = [(own, verdict == WRONG) for own, verdict in zip(slopes, answer.verdicts) if verdict != BLANK]
        return [
            site for site in sites if wanted and all((abs(own.get(site, 0)) > 1e-9) == wrong for own, wrong in wanted)
        ]

    def _batch(
        self, sites: Sequence[Site], owners: np.ndarray, moves: np.ndarray, smallest: int = SMALLEST
    ) -> Screened:
        """The answer in floats, for a batch in which each member moves the number at one site, its owner."""
        table = np.zeros((len(sites), len(moves)))
        table[owners, np.arange(len(moves))] = moves
        steps = self._moved(dict(zip(sites, map(Batch, table))))
        return run_batch(*steps, len(moves), self.answer.part.answer, len(self.answer.numbers), smallest)

    def _near(self, screened: Screened) -> np.ndarray:
        """For each member of a batch and each component, whether it may be what was typed."""
        part, typed = self.answer.part, [(at, own) for at, own in enumerate(self.answer.numbers) if own is not None]
        widest = max(tolerance(self.script.problem.places), *(margin_of(part, own) for _, own in typed))
        near = np.ones(screened.values.shape, bool)
        for at, own in typed:
            near[:, at] = np.abs(screened.values[:, at] - float(own)) <= 2 * _SCREENING_UNITS * float(widest)
        return near

    def miscopied(self, names: Sequence[str]) -> list[Slip]:
        """The miscopies of one number of these values that give the answer."""
        values, tried, moves = self.expected.values, [], []
        for site in (sites := self.sites(names)):
            column = rows(values[site.name])
            tried.append(own := miscopies(column[site.at], tuple(column[max(0, site.at - 1) : site.at + 2])))
            moves.append(own.moves)
        if not sum(sizes := list(map(len, moves))):
            return []
        owners = np.arange(len(sites)).repeat(sizes)
        near = self._near(screened := self._batch(sites, owners, np.concatenate(moves)))
        found, firsts = [], [0, *accumulate(sizes)]
        for at in (near.all(axis=1) | screened.unscreened).nonzero()[0].tolist():
            site, number = sites[owner := owners[at]], tried[owner].exactly(at - firsts[owner])
            if self.script.giving(self.answer, replaced := set_number(self.script, site, number, self.held)):
                # Those of its sort that leave the right components alone could as well have matched.
                sorts = np.concatenate([own.sorts for own in tried])
                rivals = np.delete(near, self.answer.missed, axis=1).all(axis=1) | screened.unscreened
                found.append(miscopy(self.script, site, number, replaced, int((sorts[rivals] == sorts[at]).sum())))
        return found

    def solved(self, names: Sequence[str]) -> Iterator[Slip]:
        """One number of these values being off, by whatever gives the first wrong component."""
        values, places = self.expected.values, self.script.problem.places
        if self.route[-1].discrete or not (sites := self.sites(names)):
            return
        usual = np.array([float(rows(values[site.name])[site.at]) for site in sites])
        found = {(site, round(own, places + 1)): own for site, own in self._roots(sites, usual) if abs(own) < 1e15}
        for (site, _), number in found.items():
            # The shortest number that will do, since that is what a student would have written.
            written = dict.fromkeys(round_to(Q(number), kept) for kept in range(places + 4))
            slips = (Slip("", set_number(self.script, site, own, self.held)) for own in written)
            yield from islice(filter(self.scenario, slips), 1)

    def _roots(self, sites: Sequence[Site], usual: np.ndarray) -> list[tuple[Site, float]]:
        """By the secant method, from either side of each site's usual number, since a square has two roots."""
        at, least = self.answer.missed[0], 10.0**-self.script.problem.places
        wanted, owners = float(self.answer.numbers[at] or 0), np.arange(len(sites)).repeat(2)
        size = np.tile([1, -1], len(sites)) * np.maximum(np.abs(usual := usual[owners]), least)
        is_across = size * usual < 0
        last, moves = size * np.where(is_across, 2.1, 0.05), size * np.where(is_across, 2.2, 0.1)
        both = self._batch(sites, np.tile(owners, 2), np.concatenate([last, moves]), 1)
        last_gaps = both.values[: len(last), at] - wanted
        screened = Screened(both.values[len(last) :], both.unscreened[len(last) :])
        roots, going = np.full(len(owners), np.nan), np.arange(len(owners))
        with np.errstate(all="ignore"):
            for left in reversed(range(_SOLVING_STEPS)):
                gaps = screened.values[:, at] - wanted
                steps = gaps * (moves - last) / (gaps - last_gaps)
                steps[~np.isfinite(steps)] = 0
                fits = self._near(screened).all(axis=1)
                roots[going] = np.where(fits, usual[going] + moves - steps, np.nan)
                if not left or not (unsettled := np.abs(steps) >= least / 1000).any():
                    break
                going, last, last_gaps = going[unsettled], moves[unsettled], gaps[unsettled]
                moves = last - steps[unsettled]
                kept, among = np.unique(owners[going], return_inverse=True)
                screened = self._batch([sites[own] for own in kept.tolist()], among, moves, 1)
        return [(sites[owner], root) for owner, root in zip(owners.tolist(), roots.tolist()) if root == root]

    def in_shared(self, names: tuple[str, ...]) -> list[Slip]:
        """The slips that give the answer, if a later one reads these values too."""
        if names not in self._in_shared:
            worked = [name for name in names if name not in self.script.problem.given]
            self._in_shared[names] = [*self.listed(), *self.miscopied(worked), *self.solved(names)]
        return self._in_shared[names]

    def _factor_at(self, node: Node) -> Q | None:
        """The simple multiple of a step that would give the first wrong component, if that is linear in it."""
        answer, at = self.answer, self.answer.missed[0]
        doubled = self.script.scenario(answer.part, scaled([node], Q(2)), self.held)
        once, twice = (numbers_in(own.values.get(answer.part.answer))[at : at + 1] for own in (self.expected, doubled))
        if not once or not twice or once == twice:
            return None
        return (1 + ((answer.numbers[at] or 0) - once[0]) / (twice[0] - once[0])).limit_denominator(_SIMPLE_FACTOR)

    def habits(self, later: Sequence[Node]) -> Iterator[Slip]:
        """One edit of a step, or one factor, made again at a like step of a later part."""
        problem = self.script.problem
        for node in self.route:
            kind = node.call and node.call.step.kind
            if not (
                twins := [own for own in later if own is not node and kind and own.call and own.call.step.kind == kind]
            ):
                continue
            if factor := self._factor_at(node):
                yield Slip("", scaled([node, *twins], factor))
            if node not in self._edits:
                simple = (edit for edit in edits_of(problem, node) if edit.simple)
                self._edits[node] = [edit for edit in simple if self.script.giving(self.answer, {node.name: edit.run})]
            for edit in self._edits[node]:
                again = [own for twin in twins for own in edits_of(problem, twin) if own.habit == edit.habit]
                yield Slip("", {own.step: own.run for own in (edit, *again)})

    def listed(self) -> list[Slip]:
        """The slips that give the answer and were not solved for."""
        answer, problem, values = self.answer, self.script.problem, self.expected.values
        if self._listed is None:
            tried = list(step_slips(problem, self.route, values))
            expected = numbers_in(values.get(answer.part.answer))
            if self.route and not self.route[-1].discrete and len(expected) == len(answer.numbers):
                tried += result_slips(self.script, answer, self.route[-1], expected)
            shown = [name for name in self.inputs if name in problem.visible and name in problem.given]
            self._listed = [*self.miscopied(shown), *filter(self.scenario, tried)]
        return self._listed
