"""A student's way through one problem so far, and the values that a later part could honestly follow from.

Follow-through, diagnosis and rounding all ask the same thing: recompute with some steps replaced.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from quizgen.boosting.exact import Numbers, Vector, rows
from quizgen.problems.expressions import FAILURES, Run, Scope
from quizgen.problems.model import Node, Part, Problem, Slip
from quizgen.problems.variant import Variant, is_numeric, rounding_changes


def is_zero(value: Any) -> bool:
    return is_numeric(value) and not any(rows(value))


def _fixed(value: Any) -> Run:
    return lambda _: value


@lru_cache(maxsize=4096)
def _route(problem: Problem, part: Part, known: frozenset[str]) -> tuple[Node, ...]:
    return problem.route(part.needs, known, detours=True)


@lru_cache(maxsize=4096)
def _siblings(problem: Problem, name: str) -> list[Node]:
    """Steps that are a multiple of this one: the derivative of a residual, the mean of a sum."""
    call = problem.nodes[name].call
    if not call or not call.step.multiple:
        return []
    return [
        node
        for node in problem.worked
        if node.name != name
        and node.call
        and node.call.step.multiple
        and node.call.step.kind == call.step.kind
        and node.call.sources == call.sources
    ]


class Trail:
    def __init__(self, variant: Variant) -> None:
        self.variant, self.problem = variant, variant.problem
        self.typed: dict[str, Any] = {}  # earlier answers as they were typed
        self.meant: dict[str, Any] = {}  # and the unrounded values that they stand for
        self.astray: dict[str, Part] = {}  # those that are not right
        self.trivial: list[Part] = []  # wrong answers of all zeros, from which nothing is carried
        self.unexplained = False  # whether any of them is wrong in a way that no known mistake explains
        self.made: dict[str, Run] = {}  # the steps that earlier mistakes replaced
        self.charged: set[tuple[str, str]] = set()
        self.rounded = False  # whether any earlier answer was typed to fewer digits than it has

    def record(self, part: Part, typed: Any, meant: Any, right: bool) -> None:
        self.typed[part.answer], self.meant[part.answer] = typed, meant
        self.rounded = self.rounded or (typed is not meant and rows(typed) != rows(meant))
        if not right:
            self.astray[part.answer] = part

    def charge(self, slips: list[Slip]) -> None:
        for slip in slips:
            self.charged |= slip.charges
        if slips:
            self.made |= slips[0].replaced

    def known(self, part: Part) -> frozenset[str]:
        """The earlier answers that this part can build on."""
        return (
            frozenset(self.typed) - {part.answer}
            if part.kind == "numeric" or not part.options
            else frozenset(self.typed)
        )

    def leads_astray(self, part: Part) -> list[Part]:
        """The earlier parts that were not right and that this one follows from."""
        route = _route(self.problem, part, self.known(part))
        used = part.needs.union(*(node.needs for node in route))
        names = {node.name for node in route}
        return [
            earlier
            for name, earlier in self.astray.items()
            if (name in used and name != part.answer)
            or any(node.name in names for node in _siblings(self.problem, name))
        ]

    def worlds(self, part: Part, replaced: Mapping[str, Run], loosely: bool, without: str = "") -> Iterator[Scope]:
        """The values with the earlier answers in place and some steps replaced: at full precision, or else
        `loosely`, from the answers as typed and with each step rounded."""
        known = self.known(part) - {without}
        replaced = {name: run for name, run in replaced.items() if name not in known}
        # While every earlier answer is right and unrounded, the variant's own values already are those answers.
        pinned = known if self.astray or (loosely and self.rounded) else ()
        answers = self.typed if loosely else self.meant
        replaced.update({name: _fixed(answers[name]) for name in pinned})
        scope = self.variant.recompute(replaced, part)
        route = _route(self.problem, part, known)
        if self.unexplained and self._is_trivial(scope, route, part):
            return
        if not loosely or self.rounded:
            yield scope
        if loosely:
            steps = frozenset([node.name for node in route]) & self.problem.intermediate
            if any(rounding_changes(scope.get(name), self.problem.places) for name in steps if name != part.answer):
                yield self.variant.recompute(replaced, part, steps)

    def _is_trivial(self, scope: Scope, route: tuple[Node, ...], part: Part) -> bool:
        """Whether earlier answers turn a whole vector of the working into zeros, leaving nothing to work out."""
        truth = self.variant.values
        return any(
            type(value := scope.get(node.name)) is Vector and is_zero(value) and not is_zero(truth[node.name])
            for node in route
        )

    def carried(self, part: Part) -> Iterator[tuple[Scope, Slip | None]]:
        """Every way in which the earlier answers, and mistakes already charged, could lead on to this part."""
        known = self.known(part)
        repeated = [slip for slip in self.problem.slips_reaching(part, known) if slip.charges <= self.charged]
        ways: list[tuple[Mapping[str, Run], Slip | None, str]] = [({}, None, "")]
        ways += [(conversion, None, "") for conversion in self._conversions(part)]
        ways += [(slip.replaced, slip, "") for slip in repeated]
        if not known.issuperset(self.made):
            ways += [(self.made, None, ""), *((self.made | slip.replaced, slip, "") for slip in repeated)]
        # A student may have put one earlier answer right, or worked it afresh, and kept the others.
        ways += [({}, None, name) for name in self.astray if len(self.astray) > 1]
        for loosely in (False, True):
            for replaced, slip, without in ways:
                for scope in self.worlds(part, replaced, loosely, without):
                    yield scope, slip

    def _conversions(self, part: Part) -> Iterator[dict[str, Run]]:
        truth = self.variant.values
        for name in self.astray:
            for node in _siblings(self.problem, name):
                try:
                    ratio = self._multiple(node) / self._multiple(self.problem.nodes[name])
                    if rows(truth[name] * ratio) == rows(truth[node.name]):
                        yield from ({node.name: _fixed(answers[name] * ratio)} for answers in (self.meant, self.typed))
                except FAILURES:
                    continue

    def _multiple(self, node: Node) -> Numbers:
        assert node.call and node.call.step.multiple
        values = self.variant.values
        return node.call.step.multiple(node.call.convention(values), *node.call.arguments(values))

    def diagnoses(self, part: Part, loosely: bool) -> Iterator[tuple[Scope, Slip]]:
        """What each mistake not yet charged would give, on top of the earlier answers."""
        known = self.known(part)
        bases = [{}] if known.issuperset(self.made) else [{}, self.made]
        for slip in self.problem.slips_reaching(part, known):
            if self.charged and slip.charges <= self.charged:
                continue
            for base in bases:
                for scope in self.worlds(part, base | slip.replaced, loosely):
                    yield scope, slip
