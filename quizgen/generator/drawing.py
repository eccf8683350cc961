"""Drawing one variant that meets a problem's requirements."""

from collections import Counter
from contextlib import suppress
from random import Random
from time import process_time
from typing import Any

from quizgen import limits
from quizgen.boosting.exact import OutOfDomain
from quizgen.engine.problem import Node, Problem
from quizgen.engine.scope import CONVENTION, RANDOM, Scope, StepFailure, check_arguments, describe
from quizgen.errors import InputError, excerpt
from quizgen.steps.convention import Convention

from .discards import Discard, Kind

_PATIENCE = 50  # how much longer to search once the requirements are known to be possible


def evaluate(node: Node, scope: Scope, check: bool = True) -> Any:
    """A node's value. An ArithmeticError passes through, since other numbers may work."""
    try:
        if check and node.call:
            check_arguments(node.call.step, node.call.arguments(scope))
        if node.call and node.call.step.domain:
            node.call.step.domain(node.call.convention(scope), *node.call.arguments(scope))
        return node.run(scope)
    except ArithmeticError:
        raise
    except (OutOfDomain, StepFailure) as error:
        what = f"cannot compute '{node.name}'" if node.name[:1].isalpha() else "cannot compute this"
        raise node.place.error(f"{what}: {describe(error)}", "Correct the expression.") from None


def _without_value(node: Node, error: ArithmeticError) -> Discard:
    what = f"'{node.name}'" if node.name[:1].isalpha() else "this"
    kind = Kind.DIVISION if isinstance(error, ZeroDivisionError) else Kind.FAULT
    return Discard(node.place, f"{what} has no value: {describe(error)}", kind)


def check_answers(problem: Problem, scope: Scope) -> None:
    for part in problem.parts:
        part.check(scope)


class Drawer:
    """Draws until the requirements are met, and keeps count of what it threw away."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.attempts, self.has_lost = 0, False
        self.discards: Counter[Discard] = Counter()
        self._unmet = {
            need.node: Discard(need.node.place, f"the requirement '{excerpt(need.source)}' is not met")
            for need in problem.requirements
        }
        self._rejecting: set[Node] = set()
        self._causes: dict[Node, str] = {}
        self._possible: set[Convention] = set()
        # Each requirement is tested as soon as it can be, so that a bad draw is dropped early.
        self._schedule = [need.node for need in problem.requirements if not need.node.needs]
        waiting, done = [need.node for need in problem.requirements if need.node.needs], set()
        for node in problem.nodes.values():
            done.add(node.name)
            self._schedule += [node, *(need for need in waiting if need.needs <= done)]
            waiting = [need for need in waiting if not need.needs <= done]

    @property
    def lost(self) -> Counter[Discard]:
        """The draws that were thrown away by accident."""
        return Counter({own: times for own, times in self.discards.items() if own.kind is not Kind.CHOSEN})

    def discard(self, why: Discard) -> None:
        self.discards[why] += 1
        self.has_lost |= why.kind is not Kind.CHOSEN

    def draw(self, random: Random, convention: Convention) -> Scope:
        patience = _PATIENCE if convention in self._possible else 1
        deadline = None
        for _ in range(limits.DRAW_ATTEMPTS * patience if any(node.random for node in self.problem.draws) else 1):
            if (scope := self._attempt(random, convention, patience == 1)) is not None:
                self._possible.add(convention)
                check_answers(self.problem, scope)
                return scope
            deadline = deadline or process_time() + limits.DRAW_SECONDS * patience
            if process_time() > deadline:
                break
        raise self._hopeless()

    def _attempt(self, random: Random, convention: Convention, check: bool) -> Scope | None:
        self.attempts += 1
        scope = {CONVENTION: convention, RANDOM: random}
        for node in self._schedule:
            try:
                value = evaluate(node, scope, check)
            except ArithmeticError as error:
                self._causes[node] = describe(error)
                discard = self._unmet_later(node, scope) or _without_value(node, error)
                break
            if node.name:
                scope[node.name] = value
            elif value is False:
                discard = self._unmet[node]
                break
            elif value is not True:
                raise node.place.error(
                    "a requirement must be one condition", "Compare values; for vectors use all(...) or any(...)."
                )
        else:
            del scope[RANDOM]
            return scope
        self._rejecting.add(node)
        self.discard(discard)
        return None

    def _unmet_later(self, failed: Node, scope: Scope) -> Discard | None:
        """A requirement further down that would refuse this draw anyway, so that its failure is no loss."""
        for node in self._schedule[self._schedule.index(failed) + 1 :]:
            if node.needs <= scope.keys():
                with suppress(ArithmeticError, InputError):
                    value = evaluate(node, scope, check=False)
                    if node.name:
                        scope[node.name] = value
                    elif value is False:
                        return self._unmet[node]
        return None

    def _hopeless(self) -> InputError:
        # The last node to reject anything is the one that nothing got past.
        node = [node for node in self._schedule if node in self._rejecting][-1]
        tried = f"in {self.attempts:,} draws" if self.attempts > 1 else "for the pinned values"
        if node in self._causes:
            return node.place.error(
                f"this has no value {tried}: {self._causes[node]}", "Change it or the ranges under draw."
            )
        source = next(need.source for need in self.problem.requirements if need.node is node)
        return node.place.error(
            f"no draw meets the requirement '{excerpt(source)}' {tried}", "Loosen it, or widen the ranges under draw."
        )
