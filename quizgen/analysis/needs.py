"""Which problems a student should practise next."""

from collections import defaultdict
from collections.abc import Sequence

from quizgen.engine.problem import Problem
from quizgen.grader.marks import Result
from quizgen.store.issued import IssuedSet

from .objectives import objectives_of, points_by_objective

_MISTAKE_WEIGHT = 3.0  # a mistake that was made counts for more than an objective with every point lost
_DISCOUNT = 0.25  # what is left of a need once one chosen problem covers it


def _covers(problem: Problem) -> set[str]:
    return {f"mistake {name}" for name in problem.mistake_names} | {
        f"objective {name}" for name in objectives_of(problem)
    }


def needs_of(issued: IssuedSet, result: Result) -> dict[str, float]:
    """How badly a student needs each mistake, objective and problem. One who sent nothing needs them all."""
    needs: dict[str, float] = defaultdict(float)
    for item in result.sheet.items:
        problem, marks = (
            issued.problems[item.problem],
            [result.marks[label] for label in issued.labels[item.problem] if result.marks],
        )
        lost = float(1 - sum(mark.points for mark in marks) / problem.points) if problem.points else 0.0
        needs[f"problem {problem.id}"] += lost
        for name, (earned, possible) in points_by_objective(problem, marks).items():
            needs[f"objective {name}"] += float(1 - earned / possible)
        for name in {name for mark in marks for name in mark.mistakes}:
            needs[f"mistake {name}"] = _MISTAKE_WEIGHT
    return {need: weight for need, weight in needs.items() if weight > 0}


class Chooser:
    """Chooses among candidate problems. `own` counts those at the front, which come from the graded set."""

    def __init__(self, candidates: Sequence[Problem], own: int) -> None:
        self.covers = [_covers(problem) | {f"problem {problem.id}"} for problem in candidates]
        self.hardest = sorted(range(own), key=lambda at: -len(candidates[at].worked))

    def choose(self, needs: dict[str, float], count: int) -> list[int]:
        """Greedily, the problems that cover most of what is still needed. With no needs, the set's longest."""
        needs, chosen = dict(needs), list[int]()
        objectives = {need for need in needs if need.startswith("objective ")}
        # A problem from another bank may share a mistake's name and yet be on a topic not taught so far.
        fitting = [at for at, covers in enumerate(self.covers) if at in self.hardest or covers & objectives]
        while len(chosen) < count:
            merits = {
                at: sum(weight for need, weight in needs.items() if need in self.covers[at])
                for at in fitting
                if at not in chosen
            }
            best = max(merits, key=merits.__getitem__, default=None)
            if best is None or not merits[best]:
                break
            chosen.append(best)
            needs = {
                need: weight * _DISCOUNT if need in self.covers[best] else weight for need, weight in needs.items()
            }
        return sorted(chosen or self.hardest[:count])
