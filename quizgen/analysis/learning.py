"""Rules that several students' unexplained answers share, found among single edits of the steps.

A rule is only suggested. It changes a mark once the instructor has put it in the template with `quizgen correct`.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from quizgen.authoring.expressions import compile_expression, parse
from quizgen.boosting.exact import Q
from quizgen.engine.batches import run_batch, stacked
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import CONVENTION, UNDEFINED, Run, Scope
from quizgen.engine.values import NUMBER, numbers_in, type_of
from quizgen.engine.variant import Variant
from quizgen.errors import InputError
from quizgen.grader.edits import Edit, edits_of
from quizgen.grader.marks import BLANK, PARTIAL, RIGHT, WRONG, Result
from quizgen.steps.mistakes import SLIPS
from quizgen.store.issued import IssuedSet

ENOUGH_ANSWERS = 5  # different ones, so that one copied answer makes no rule
_FALSE_RULES = 0.01  # the chance of any, for one part
_MOST_SCREENED = 150  # answers to one part; a rule that more than a few percent follow shows among them
_MOST_UNBATCHED = 16  # of those, where floats cannot work the step


class Rule(NamedTuple):
    """The students whose answers to a part come out when one step is replaced by `source`."""

    position: int
    part: str
    step: str
    right_source: str
    source: str
    students: list[str]


class _Case(NamedTuple):
    student: str
    variant: Variant
    numbers: Sequence[Q]


def learn_rules(issued: IssuedSet, results: Sequence[Result], position: int) -> list[Rule]:
    """For one problem."""
    problem, rules = issued.problems[position], []
    for part, label in zip(problem.parts, issued.labels[position]):
        cases = list(_unexplained(issued, results, position, part))
        for edit, followers in _rules(problem, part, cases) if len(cases) >= ENOUGH_ANSWERS else ():
            students = [case.student for case in followers]
            rules.append(Rule(position, label, edit.step, problem.nodes[edit.step].source, edit.source, students))
    return rules


def _unexplained(issued: IssuedSet, results: Sequence[Result], position: int, part: Part) -> Iterator[_Case]:
    """First errors that no known mistake gives. What follows from an earlier error would hide the rule."""
    *earlier, label = issued.labels[position][: part.index + 1]
    for result in results:
        mark = result.marks.get(label)
        if not mark or mark.verdict not in (WRONG, PARTIAL) or not mark.value or None in mark.value:
            continue
        if SLIPS.issuperset(mark.mistakes) and all(result.marks[own].verdict in (RIGHT, BLANK) for own in earlier):
            item = next(item for item in result.sheet.items if item.problem == position)
            yield _Case(result.student.id, issued.variant(item), mark.value)


def _rules(problem: Problem, part: Part, cases: list[_Case]) -> Iterator[tuple[Edit, list[_Case]]]:
    """The commonest first, and of equals the simplest. An answer counts towards one rule only."""
    # The earlier answers are right, so the steps behind them are too.
    route = problem.steps_to(part, frozenset(earlier.answer for earlier in problem.parts[: part.index]))
    if not route or route[-1].discrete:  # among a few thresholds or rounds, too many rules would fit
        return
    values = cases[0].variant.values
    edits = [edit for node in route for edit in edits_of(problem, node) if _suits(edit, values)]
    sample = [case for case in cases if len(case.numbers) == len(cases[0].numbers)][:_MOST_SCREENED]
    groups = list(stacked([case.variant.values for case in sample], [CONVENTION, *problem.nodes]))
    typed = np.array([case.numbers for case in sample], dtype=float)
    keys = np.array([numbers_in(case.variant.values[part.answer]) for case in sample], dtype=float)
    unit, likely, free = 10.0**-part.places, [], np.ones(len(sample), bool)
    for edit in edits:
        predicted = _predictions(problem, part, edit, sample, groups)
        if (hits := (np.abs(predicted - typed) <= unit).all(axis=1)).sum() >= ENOUGH_ANSWERS:
            likely.append((edit, hits, _by_luck(predicted, typed, keys, unit)))
    for edit, hits, by_luck in sorted(likely, key=lambda own: -own[1].sum()):
        count = int((hits & free).sum())
        if count >= ENOUGH_ANSWERS and _poisson_tail(count, by_luck) * len(edits) <= _FALSE_RULES:
            followers = _followers(problem, part, edit, cases)
            different = {tuple(case.numbers) for case in followers}
            if len(different) >= ENOUGH_ANSWERS and not _rests_on_a_draw(edit, followers, cases):
                free &= ~hits
                taken = {case.student for case in followers}
                cases = [case for case in cases if case.student not in taken]
                yield edit, followers


def _suits(edit: Edit, values: Scope) -> bool:
    """Whether an edit suits the shapes of the step's values. One that is undefined for one student may yet suit."""
    try:
        return type_of(edit.run(values)) is type_of(values[edit.step])
    except UNDEFINED as error:
        return isinstance(error, ArithmeticError)


def _predictions(problem: Problem, part: Part, edit: Edit, cases: list[_Case], groups: list[Any]) -> np.ndarray:
    """What an edit gives each student, as floats."""
    length, replaced = len(cases[0].numbers), {edit.step: edit.run}
    plan, predicted = problem.plan(frozenset(replaced), frozenset(), part), np.full((len(cases), length), np.nan)
    unscreened = []
    for positions, scope in groups:
        if len(positions) == 1:
            unscreened += positions
            continue
        screened = run_batch(plan, replaced, scope, len(positions), part.answer, length)
        predicted[positions] = screened.values
        unscreened += [positions[at] for at in np.flatnonzero(screened.unscreened)]
    for at in sorted(unscreened)[:_MOST_UNBATCHED]:
        value = cases[at].variant.recompute(replaced, part).get(part.answer)
        if len(numbers := numbers_in(value)) == length and max(map(abs, numbers)) < 10**100:
            predicted[at] = numbers
    return predicted


def _by_luck(predicted: np.ndarray, typed: np.ndarray, keys: np.ndarray, unit: float) -> float:
    """How many matches to expect, from how often one student's prediction is another's answer, or is as far off."""
    crossed = []
    for base in (0, keys):
        matches = (np.abs((predicted - base)[:, None] - (typed - base)[None]) <= unit).all(axis=2)
        crossed.append(matches.sum() - matches.trace())
    return (max(crossed) + 1) / (len(typed) - 1)


def _poisson_tail(count: int, mean: float) -> float:
    """A bound on the chance of at least so many, where `mean` are expected."""
    return 1.0 if count <= mean else math.exp(count - mean + count * math.log(mean / count))


def _followers(problem: Problem, part: Part, edit: Edit, cases: list[_Case]) -> list[_Case]:
    """Decided exactly, and from the text that the instructor will be given."""
    node = problem.nodes[edit.step]
    try:
        expression = compile_expression(parse(edit.source, node.place), problem.nodes, node.place)
    except InputError:
        return []
    run: Run = expression.run
    return [case for case in cases if all(Scenario(case.variant, part, {edit.step: run}, {}).fits(case.numbers))]


def _rests_on_a_draw(edit: Edit, followers: list[_Case], cases: list[_Case]) -> bool:
    """Whether a rule may fit only because a drawn number is the same on those sheets."""
    for node in followers[0].variant.problem.draws:
        value = followers[0].variant.values[node.name]
        if type_of(value) is NUMBER and all(case.variant.values[node.name] == value for case in followers):
            share = Counter(case.variant.values[node.name] for case in cases)[value] / len(cases)
            if node.name == edit.borrowed or share ** len(followers) < 0.05:
                return True
    return False
