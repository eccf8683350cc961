"""Searching for the slips that give one wrong answer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from quizgen.boosting.batch import Batch
from quizgen.boosting.exact import ZERO, Q, round_to, rows, using_pen
from quizgen.boosting.rough import Rough
from quizgen.engine.batches import SMALLEST, Screened, run_batch
from quizgen.engine.problem import Node, work
from quizgen.engine.rounding import margin_of
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Run, Scope
from quizgen.engine.values import numbers_in
from quizgen.steps.sentences import tolerance

from .edits import edits_of
from .marks import BLANK, WRONG
from .script import Answer, Script, Slip
from .slip_candidates import (
    Site,
    miscopies,
    miscopy,
    result_slips,
    scaled,
    set_number,
    sites_of,
    step_slips,
    with_numbers,
)

_SCREENING_UNITS = 6  # of the last place; more than honest rounding usually comes to
_SOLVING_STEPS = 8
_SIMPLE_FACTOR = 12  # the largest denominator of a factor that is read off an answer
_FEW_SITES = 16


class SlipSearch:
    """The slips between a student's earlier answers and one wrong answer."""

    def __init__(self, script: Script, answer: Answer) -> None:
        self.script, self.answer, self.route = script, answer, script.route(answer)
        self.expected = script.starts(answer)[-1].start
        self.held = self.expected.held

    def inputs(self) -> list[str]:
        """What the steps read, with a hidden draw traced back to the numbers on the sheet."""
        problem, read = self.script.problem, set().union(*(node.needs for node in self.route))
        for node in reversed(problem.draws):
            if node.name in read and not node.random and node.name not in problem.visible:
                read |= node.needs
        return [name for name in problem.nodes if name in read]

    def scenario(self, slip: Slip) -> Scenario | None:
        """The working under a slip, if that gives the whole answer."""
        return self.script.giving(self.answer, slip.replaced)

    def _moved(self, moves: Mapping[Site, Any]) -> tuple[Sequence[Node], dict[str, Run], Scope]:
        """The steps, replacements and scope that move the number at each site, after any steps above have moved it."""
        problem, values = self.script.problem, self.expected.values
        by_name: dict[str, dict[int, Any]] = defaultdict(dict)
        for site, move in moves.items():
            by_name[site.name][site.at] = move
        worked = {node.name for node in self.route}

        def moved(name: str) -> Run:
            run = problem.nodes[name].run
            return lambda own: (run(own) if name in worked else own[name]) + own[f"<{name}>"]

        plan = problem.plan(frozenset(by_name), frozenset(self.held), self.answer.part, False)
        scope = values | {f"<{name}>": with_numbers(values[name] * 0, own) for name, own in by_name.items()}
        return plan, {name: moved(name) for name in by_name}, scope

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

    def batch(self, moves: Mapping[Site, np.ndarray], size: int, smallest: int = SMALLEST) -> Screened:
        """The answer in floats, with a batch of moves at each site."""
        moved = self._moved({site: Batch(floats) for site, floats in moves.items()})
        return run_batch(*moved, size, {self.answer.part.answer: len(self.answer.numbers)}, smallest)

    def may_give(self, screened: Screened, ignored: Sequence[int] = ()) -> np.ndarray:
        """A mask of the members of a batch that may give the answer, apart from some of its components."""
        numbers = np.array([np.nan if own is None else float(own) for own in self.answer.numbers])
        numbers[list(ignored)] = np.nan
        margins = (margin_of(self.answer.part, own) for own in self.answer.numbers if own is not None)
        margin = 2 * _SCREENING_UNITS * float(max(tolerance(self.script.problem.places), *margins))
        return screened.may_give(self.answer.part.answer, numbers, margin)

    def miscopied(self, names: Sequence[str]) -> list[Slip]:
        """The miscopies of one number of these values that may give the answer."""
        values, tried = self.expected.values, {}
        for site in self.sites(names):
            column = rows(values[site.name])
            tried[site] = miscopies(column[site.at], tuple(column[max(0, site.at - 1) : site.at + 2]))
        if not tried:
            return []
        sites, firsts = list(tried), np.cumsum([0, *(len(own.numbers) for own in tried.values())])
        moves = np.zeros((len(sites), firsts[-1]))
        for at, own in enumerate(tried.values()):
            moves[at, firsts[at] : firsts[at + 1]] = own.moves
        screened = self.batch(dict(zip(sites, moves)), firsts[-1])
        if not len(likely := np.flatnonzero(self.may_give(screened))):
            return []
        sorts = np.concatenate([own.sorts for own in tried.values()])
        alike = np.bincount(sorts[self.may_give(screened, ignored=self.answer.missed)])
        owners = np.searchsorted(firsts, likely, side="right") - 1
        return [
            miscopy(self.script, sites[own], tried[sites[own]].numbers[at - firsts[own]], self.held, alike[sorts[at]])
            for at, own in zip(likely, owners)
        ]

    def solved(self, names: Sequence[str]) -> Iterator[Slip]:
        """One number of these values being off, by whatever gives the first wrong component. By the secant method."""
        answer, values, places = self.answer, self.expected.values, self.script.problem.places
        # From either side, since a square has two roots.
        starts = [(site, side) for site in self.sites(names) for side in (1, -1)]
        if not starts or self.route[-1].discrete:
            return
        sites, component = list(dict.fromkeys(site for site, _ in starts)), answer.missed[0]
        owner = np.array([sites.index(site) for site, _ in starts])
        usual = np.array([float(rows(values[site.name])[site.at]) for site, _ in starts])

        def gaps(moves: np.ndarray) -> tuple[np.ndarray, Screened]:
            screened = self.batch({site: moves * (owner == at) for at, site in enumerate(sites)}, len(starts), 1)
            return screened.values[answer.part.answer][:, component] - float(answer.numbers[component] or 0), screened

        size = np.array([side for _, side in starts]) * np.maximum(np.abs(usual), 10.0**-places)
        last, moves = (
            np.where(size * usual < 0, size * 2.1, size * 0.05),
            np.where(size * usual < 0, size * 2.2, size * 0.1),
        )
        last_gaps = gaps(last)[0]
        with np.errstate(all="ignore"):
            for _ in range(_SOLVING_STEPS):
                now, screened = gaps(moves)
                step = np.nan_to_num(now * (moves - last) / (now - last_gaps), nan=0, posinf=0, neginf=0)
                if (np.abs(step) < 10.0 ** -(places + 3)).all():
                    break
                last, last_gaps, moves = moves, now, moves - step
        found = {}
        for at in np.flatnonzero(self.may_give(screened) & ~screened.unscreened):
            if abs(number := usual[at] + moves[at]) < 1e15:
                found[starts[at][0], round(number, places + 1)] = Q(number)
        for (site, _), number in found.items():
            # The shortest number that will do, since that is what a student would have written.
            slips = (
                Slip("", set_number(self.script, site, round_to(number, kept), self.held)) for kept in range(places + 4)
            )
            with suppress(StopIteration):
                yield next(slip for slip in slips if self.scenario(slip))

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
            for edit in edits_of(problem, node):
                if edit.simple and self.scenario(Slip("", {node.name: edit.run})):
                    again = [own for twin in twins for own in edits_of(problem, twin) if own.habit == edit.habit]
                    yield Slip("", {own.step: own.run for own in (edit, *again)})

    def listed(self) -> list[Slip]:
        """The slips that give the answer and were not solved for."""
        answer, problem, values = self.answer, self.script.problem, self.expected.values
        if answer.slips is None:
            shown = [name for name in self.inputs() if name in problem.visible and name in problem.given]
            tried = [*self.miscopied(shown), *step_slips(self.script, self.route, values)]
            expected = numbers_in(values.get(answer.part.answer))
            if self.route and not self.route[-1].discrete and len(expected) == len(answer.numbers):
                tried += result_slips(answer, self.route[-1], expected, answer.part.places)
            answer.slips = list(filter(self.scenario, tried))
        return answer.slips
