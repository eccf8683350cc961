"""Several sets as one grade, and how each objective went across them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from quizgen.boosting.exact import ZERO, Q
from quizgen.grader.marks import Result
from quizgen.grader.outcome import EXCUSED
from quizgen.store.issued import IssuedSet

from .objectives import points_by_objective


class Share(NamedTuple):
    earned: Q = ZERO
    possible: Q = ZERO

    @property
    def percent(self) -> Q:
        return 100 * self.earned / self.possible


def percent_of(result: Result) -> Q | None:
    """Work that was not handed in counts as 0, and excused work not at all."""
    return None if result.status == EXCUSED else result.percent or ZERO


def combine(percents: dict[str, Q], weights: dict[str, Q], drop: int) -> Q | None:
    """The weighted mean without the lowest scores. One score is always kept."""
    # Of equal scores the heavier goes, which is better for the student.
    ranked = sorted((name for name in percents if weights[name]), key=lambda name: (percents[name], -weights[name]))
    cut = max(0, min(drop, len(ranked) - 1))
    whole = sum([weights[name] for name in ranked[cut:]], ZERO)
    return sum([percents[name] * weights[name] for name in ranked[cut:]], ZERO) / whole if whole else None


def mastery(sheets: Iterable[tuple[IssuedSet, Result]]) -> dict[str, Share]:
    """The points earned on each objective, in work that was handed in, before any penalty."""
    earned, possible = defaultdict[str, Q](Q), defaultdict[str, Q](Q)
    for issued, result in sheets:
        for item in result.sheet.items if result.marks and result.status != EXCUSED else ():
            problem = issued.problems[item.problem]
            marks = [result.marks[label] for label in issued.labels[item.problem]]
            for objective, (points, most) in points_by_objective(problem, marks).items():
                earned[objective] += points
                possible[objective] += most
    return {objective: Share(earned[objective], possible[objective]) for objective in possible}


def pooled(several: Sequence[dict[str, Share]]) -> dict[str, Share]:
    """Weakest first."""
    whole: dict[str, Share] = defaultdict(Share)
    for objective, share in (pair for own in several for pair in own.items()):
        whole[objective] = Share(whole[objective].earned + share.earned, whole[objective].possible + share.possible)
    return dict(sorted(whole.items(), key=lambda pair: (pair[1].percent, pair[0])))
