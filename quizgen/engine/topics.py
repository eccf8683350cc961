"""Which topics of the convention a step needs stated, given the data that it is applied to."""

from collections.abc import Iterable

from quizgen.boosting.exact import Vector
from quizgen.steps.convention import Convention
from quizgen.steps.data_sentences import for_data, with_exposure

from .problem import Call, Node, Problem, per_problem
from .scope import Scope
from .values import COLUMN, COLUMNS, type_of

_CARRIERS = ("F", "fitted", "mu", "exposure")  # the arguments through which an exposure can reach a loss
_PASSING_ON = ("update", "expected_count", "exposure_mean")  # the steps whose results hold any that reached them


def topics_of(problem: Problem, node: Node, convention: Convention, values: Scope) -> tuple[str, ...]:
    assert node.call
    step, topics = node.call.step, node.call.step.topics
    if node.name in _exposed(problem):
        topics = with_exposure(topics, convention)
    if "weight" in topics and _scales_hessians(problem):  # the usual sentence defines h as the plain second derivative
        topics = tuple("sums-weight" if topic == "weight" else topic for topic in topics)
    if "label-order" in topics or (("split" in topics or "boundary" in topics) and _reads_data(node, values)):
        arguments = dict(zip(step.parameters, node.call.arguments(values)))
        if isinstance(features := arguments.get("X", arguments.get("x")), Vector):
            topics = for_data(topics, features)
    return topics


def _reads_data(node: Node, values: Scope) -> bool:
    return any(type_of(values[name]) in (COLUMN, COLUMNS) for name in node.needs)


@per_problem
def _scales_hessians(problem: Problem) -> bool:
    return any(node.call and "class-hessian" in node.call.step.topics for node in problem.worked)


@per_problem
def _exposed(problem: Problem) -> frozenset[str]:
    """The steps for which a row's mean is its exposure times e^F.

    A step that compares responses with scores is one if an exposure has reached it. A step that only converts a score
    speaks of the problem's mean, and so follows those.
    """
    calls = {node.name: node.call for node in problem.steps if node.call}
    holding = _exposures(problem, calls.values())
    if not holding:
        return frozenset()
    reached = set()
    for name, node in problem.nodes.items():
        if call := node.call:
            if not holding.isdisjoint(own for key, own in zip(call.step.parameters, call.sources) if key in _CARRIERS):
                reached.add(name)
                holding |= {name} if call.step.name in _PASSING_ON else set()
        elif name not in problem.table and not holding.isdisjoint(node.needs):
            holding.add(name)
    comparing = {name for name, call in calls.items() if "y" in call.step.parameters and "link" in call.step.topics}
    return frozenset(reached if comparing and not comparing & reached else reached | (calls.keys() - comparing))


def _exposures(problem: Problem, calls: Iterable[Call]) -> set[str]:
    """What a step takes as an exposure, and what the template's names or headings call one."""
    taken = {own for call in calls for key, own in zip(call.step.parameters, call.sources) if key == "exposure"}
    headed = {name for name, heading in problem.table.items() if "exposure" in heading.source.lower()}
    return taken | headed | {name for name in problem.nodes if "exposure" in name.lower()}
