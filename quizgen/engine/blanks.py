"""A part as boxes that something other than our grader can check: the practice page, or a platform."""

from typing import Any, NamedTuple

from quizgen.boosting.exact import Numbers

from .problem import Mistake
from .rounding import Range


class WrongRange(NamedTuple):
    """What a known mistake gives for one number. `passes` says that this number is accepted all the same."""

    mistake: Mistake
    range: Range
    passes: bool
    why: str


class NumberBlank(NamedTuple):
    accepted: list[Range]
    wrong: list[WrongRange]
    units: str = ""  # a pattern for any that may follow the number


class OptionNote(NamedTuple):
    """What to tell a student who takes the option at a position."""

    at: int
    names: tuple[str, ...]
    why: str


class ChoiceBlank(NamedTuple):
    options: tuple[tuple[str, str], ...]  # each one's letter and text
    right: frozenset[int]
    several: bool
    notes: list[OptionNote]


class WrongFormula(NamedTuple):
    """What a known mistake gives at each point: None where it does no harm, or has no value."""

    mistake: Mistake
    values: list[Numbers | None]
    why: str


class FormulaBlank(NamedTuple):
    """A formula is right if it has these values at these points."""

    points: list[dict[str, Numbers]]
    right: list[Numbers]
    wrong: list[WrongFormula]
    places: int  # a constant that is typed to this many places may be off by its rounding


class SetBlank(NamedTuple):
    """A typed set: the range of each number in it, or each word."""

    members: list[Range | str]


Blank = NumberBlank | ChoiceBlank | FormulaBlank | SetBlank


class Case(NamedTuple):
    """Answers that are not right, and what is said of them. Of those that fit, the lowest rank has the say."""

    rank: int
    gives: Any  # the ranges of each component; a set's members; or a formula's values at each point
    names: tuple[str, ...] = ()
    why: str = ""
    pays: bool = False  # whether it earns some credit
    filled: int = 1  # how many boxes must not be blank
    among_right: bool = False  # whether a component that is right fits too
    most_missed: int = 0  # how many components may be wrong, if that is limited
    voids: bool = False  # whether even the right components then earn nothing
    varied: bool = False  # whether the same number in every box does not fit


class NumberCheck(NamedTuple):
    accepted: list[list[Range]]  # for each component
    cases: list[Case]


class ChoiceCheck(NamedTuple):
    marks: dict[str, tuple[str, tuple[str, ...]]]  # the verdict and the mistakes, for some choices of letters
    summaries: dict[str, str]  # of those mistakes
