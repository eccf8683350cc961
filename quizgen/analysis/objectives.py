"""Which of a problem's objectives each of its parts tests."""

import re
from collections.abc import Sequence

from quizgen.boosting.exact import ZERO, Q
from quizgen.engine.explanation import steps_by_part
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem, per_problem
from quizgen.grader.marks import Mark

# An objective that is one kind of step, and the names of such steps. Any other is a subject, which every part is about.
_SKILLS = {
    "starting-value": "start",
    "residuals": "residuals",
    "gradients": "gradient|derivative|hessian",
    "splits": "split|best_stump|gain|fit_tree",
    "leaves": "leaf|fit_tree",
    "updates": "update|correction|loss_change",
    "loss": "loss|objective|sse",
}


def objectives_of(problem: Problem) -> tuple[str, ...]:
    return problem.objectives or (problem.title,)


@per_problem
def objectives_by_part(problem: Problem) -> dict[Part, tuple[str, ...]]:
    """Those that the template gives a part, or else the subjects, and the skills whose step the part asks for."""
    steps = {}
    for part, nodes in zip(problem.parts, steps_by_part(problem)):
        asked = [node for node in nodes if node.name == part.answer and node.call]
        steps[part] = " ".join(node.call.step.name for node in asked or nodes if node.call)

    def parts_for(objective: str) -> list[Part]:
        found = [part for part in steps if objective in _SKILLS and re.search(_SKILLS[objective], steps[part])]
        # Nothing says what a part with no step of the library tests, so it counts toward everything.
        return [part for part in steps if part in found or not steps[part] or not found]

    testing = {objective: parts_for(objective) for objective in objectives_of(problem)}
    return {part: part.objectives or tuple(own for own in testing if part in testing[own]) for part in problem.parts}


def points_by_objective(problem: Problem, marks: Sequence[Mark]) -> dict[str, tuple[Q, Q]]:
    """What one student earned and could have earned, in the parts that have been marked. With no marks, nothing."""
    points: dict[str, tuple[Q, Q]] = {}
    for part, objectives in objectives_by_part(problem).items():
        mark = marks[part.index] if marks else None
        for objective in objectives if part.points and not (mark and mark.is_waiting) else ():
            earned, possible = points.get(objective, (ZERO, ZERO))
            points[objective] = earned + (mark.points if mark else ZERO), possible + part.points
    return points
