"""Single numbers in a problem's working, and moving them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from quizgen.boosting.exact import rows, shaped_like
from quizgen.engine.part import Part
from quizgen.engine.problem import Node, Problem
from quizgen.engine.scope import Run, Scope
from quizgen.engine.values import is_numeric


class Site(NamedTuple):
    """One number in the working: a name, and a component of its value."""

    name: str
    at: int


def sites_of(names: Sequence[str], values: Scope) -> list[Site]:
    return [Site(name, at) for name in names if is_numeric(values.get(name)) for at in range(len(rows(values[name])))]


def with_numbers(value: Any, numbers: dict[int, Any]) -> Any:
    """A number or a vector, with some components replaced."""
    return shaped_like(value, (numbers.get(at, item) for at, item in enumerate(rows(value))))


def moved(
    problem: Problem, part: Part, known: frozenset[str], moves: Mapping[Site, Any]
) -> tuple[Sequence[Node], dict[str, Run]]:
    """The steps and replacements that move the number at each site, after any steps above have moved it."""
    by_name: dict[str, dict[int, Any]] = defaultdict(dict)
    for site, move in moves.items():
        by_name[site.name][site.at] = move

    def replacement(node: Node, by_row: dict[int, Any]) -> Run:
        is_worked = node in problem.steps_to(part, known)

        def run(scope: Scope) -> Any:
            items = rows(value := node.run(scope) if is_worked else scope[node.name])
            return shaped_like(value, [by_row[at] + own if at in by_row else own for at, own in enumerate(items)])

        return run

    plan = problem.plan(frozenset(by_name), known, part, False)
    return plan, {name: replacement(problem.nodes[name], own) for name, own in by_name.items()}
