"""How later work can follow from a student's earlier answers, and when following is no work at all."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from quizgen.boosting.exact import Numbers, round_to, rows
from quizgen.engine.problem import Node, Problem, per_problem
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import UNDEFINED, Run, Scope, apply, fixed
from quizgen.engine.values import is_numeric, same
from quizgen.steps.model import Flaw

from . import wording
from .script import Answer, Refusal, Script


@per_problem
def _multiples_of(problem: Problem, name: str) -> list[Node]:
    """Steps that may be a multiple of this one: the derivative of a residual, the mean of a sum."""
    call = problem.nodes[name].call
    return [
        node
        for node in (problem.worked if call and call.step.multiple else ())
        if call and node.call and node.call.step.multiple and node.name != name
        if (node.call.step.kind, node.call.sources) == (call.step.kind, call.sources)
    ]


def _multiple(node: Node, values: Scope) -> Numbers:
    assert node.call and node.call.step.multiple
    return node.call.step.multiple(node.call.convention(values), *node.call.arguments(values))


def _implied_names(problem: Problem, name: str) -> list[str]:
    call = problem.nodes[name].call
    behind = call.sources[:1] if call and call.step.inverse else ()
    return [*(node.name for node in _multiples_of(problem, name)), *behind]


def implied(script: Script, wrong: Answer, held: Scope) -> Iterator[dict[str, Run]]:
    """Other values that a wrong answer implies: the score behind a probability, the mean of a sum."""
    truth, node = script.variant.values, script.problem.nodes[wrong.part.answer]
    if node.call and node.call.step.inverse and node.call.sources[0] in truth:
        with suppress(*UNDEFINED):
            yield {node.call.sources[0]: fixed(node.call.step.inverse(held[node.name]))}
    for other in _multiples_of(script.problem, node.name):
        ratio = _multiple(other, truth) / _multiple(node, truth)
        if same(truth[node.name] * ratio, truth[other.name]):
            yield {other.name: fixed(held[node.name] * ratio)}


def wrong_sources(script: Script, answer: Answer, held: Collection[str] | None = None) -> list[Answer]:
    """The earlier answers that are not right, and that this one could follow from, of all or of those held."""
    earlier = [own for own in script.before(answer) if held is None or own.part.answer in held]
    if not (wrong := [own for own in earlier if not own.is_right]):
        return []
    route = script.problem.steps_to(answer.part, frozenset(own.part.answer for own in earlier))
    read = answer.part.needs.union(*(node.needs for node in route))
    return [
        own for own in wrong if not read.isdisjoint([own.part.answer, *_implied_names(script.problem, own.part.answer)])
    ]


def right_splits(script: Script, answer: Answer) -> dict[str, Run]:
    """A split that was not asked for may have been found correctly, whatever went wrong before it."""
    chosen = [node.name for node in script.route(answer) if node.searches]
    return {name: fixed(script.variant.values[name]) for name in chosen if name not in answer.part.needs}


def flaw_of(script: Script, answer: Answer) -> Flaw | None:
    """What is wrong with an answer on the face of it, given the student's own earlier answers."""
    node = script.problem.nodes.get(answer.part.answer)
    if not node or not node.call or not answer.numbers or None in answer.numbers:
        return None
    scope = script.starts(answer)[-1].start.values
    call, value = node.call, answer.part.value(answer.reading, script.variant)
    try:
        if "loss" in call.step.topics and not call.convention(scope).wording.is_familiar:
            return None
        arguments = call.arguments(scope)
        return apply(call.step, lambda c, *given: call.step.flaw(c, value, *given), call.convention(scope), *arguments)
    except UNDEFINED:
        return None


def refusal(script: Script, answer: Answer, scenario: Scenario) -> Refusal | None:
    """Follow-through pays for work, so none is paid where the earlier answers took the work away."""
    sources = wrong_sources(script, answer, scenario.held)
    if script.is_one_constant:
        return Refusal(wording.ONE_CONSTANT, sources)
    if not sources:
        return None
    # What a known mistake leads to is real work, however odd its numbers are. After a bare zero, copying is not.
    if all(_is_accounted_for(script, earlier, bare_zero=False) for earlier in sources):
        return None
    places, truth, own = script.problem.places, script.variant.values, scenario.values
    asked = script.problem.nodes.get(answer.part.answer) if answer.numbers else None
    copies = asked and asked.name not in scenario.replaced and _copies_input(asked, own, places)
    if asked and copies and not _copies_input(asked, truth, places):
        return Refusal(wording.ONLY_COPIES, sources)
    if all(_is_accounted_for(script, earlier, bare_zero=True) for earlier in sources):
        return None
    if impossible := [it for it in sources if it.missed and (flaw := flaw_of(script, it)) and flaw.impossible]:
        return Refusal(wording.IMPOSSIBLE, impossible)
    if any(_collapses(own.get(node.name), truth[node.name], places) for node in scenario.lines):
        return Refusal(wording.COLLAPSES, sources)
    return None


def _is_accounted_for(script: Script, answer: Answer, bare_zero: bool) -> bool:
    if answer.missed:
        return answer.rounded_too_far or (bool(answer.mistakes) if bare_zero else answer.shows_work)
    return all(_is_accounted_for(script, earlier, bare_zero) for earlier in wrong_sources(script, answer))


def _as_written(value: Any, places: int) -> list[Any]:
    return [round_to(item, places) for item in rows(value)] if is_numeric(value) else []


def _copies_input(node: Node, scope: Scope, places: int) -> bool:
    result = _as_written(scope.get(node.name), places)
    copied = [name for name in node.needs if _as_written(scope.get(name), places) == result]
    if len(result) != 1:
        return bool(copied)
    # One number can equal an input by chance, so it must do so for another value of that input too.
    with suppress(*UNDEFINED):
        return any(_as_written(node.run(scope | {name: scope[name] + 1}), places) == [result[0] + 1] for name in copied)
    return False


def _collapses(value: Any, right: Any, places: int) -> bool:
    """Whether rows that should differ have all come to one value."""
    distinct: Sequence[int] = [len(set(_as_written(own, places))) for own in (value, right)]
    return distinct[0] == 1 < distinct[1]
