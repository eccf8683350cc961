"""The protocol behind which every type of part stands. The types themselves are in quizgen/parts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

from quizgen.algebra.terms import Term
from quizgen.boosting.exact import ZERO, Q
from quizgen.errors import Place

from .scope import Run, Scope, Text

if TYPE_CHECKING:
    from quizgen.steps.writer import Block

    from .blanks import Blank
    from .problem import Problem
    from .scenario import Scenario
    from .variant import Variant

Reading = tuple[Any, ...]  # one way to read a typed answer: an entry for each component, None where one is blank


class Unfit(Exception):
    """Why a part cannot be asked with the numbers just drawn."""


class NoRightOption(Unfit):
    """A part with one right answer does not offer it, which is a fault of the template if it is frequent."""


class Loader(Protocol):
    """Compiles the pieces of one part of a template. A route leads from the part to the piece."""

    plant: bool

    def place(self, *route: str | int) -> Place: ...

    def common(self) -> dict[str, Any]:
        """The fields that every part has."""

    def text(self, source: str, *route: str | int) -> Text: ...

    def name(self, name: str, *route: str | int) -> str:
        """A drawn or step name, checked."""

    def expression(self, source: str, *route: str | int, may_draw: bool = False) -> tuple[Run, frozenset[str]]:
        """A function of a variant's values, and the names that it reads."""

    def constant(self, source: str, *route: str | int) -> Any: ...

    def mistake_name(self, name: str, *route: str | int) -> str: ...


class Controls(NamedTuple):
    """Where a student answers: a name for each box, or each option's letter and text."""

    fields: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    several: bool = False  # whether more than one option may be taken
    by_row: bool = False  # whether the boxes may go in the data table, if it has as many rows
    rule: str = ""  # how it is marked, where the sheet must say
    rounded: bool = False  # whether the sheet's rule on rounding applies
    units: str = ""  # a pattern for any that may follow a number
    is_free: bool = False  # whether its box takes text that no platform can mark
    grammar: str = ""  # for the browser to read a formula with
    grid: tuple[tuple[str, ...], tuple[str, ...]] | None = None  # the names of a matrix's rows, and of its columns


class WorkedKey(NamedTuple):
    """`verdicts` holds each option's letter, truth and explanation, and `steps` any working of the part's own."""

    key: str
    verdicts: Sequence[tuple[str, bool, str]] = ()
    steps: Sequence[tuple[str, list[Block]]] = ()


class RubricItem(NamedTuple):
    """One thing that a marker looks for, and the share of the part's points that it earns or costs."""

    text: Text
    share: Q


class OwnFormula(NamedTuple):
    """A student's formula for a step. One that `takes_work` is no mere constant or copy."""

    term: Term
    takes_work: bool


class Assessment(NamedTuple):
    """What a part itself can say of an answer that is not right."""

    share: Q = ZERO
    names: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    credited_by_name: bool = False  # whether an assignment's credit for those mistakes applies


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(ABC):
    """One question. `answer` names the value that it asks for, if any, and `needs` all that its key depends on."""

    index: int
    answer: str
    ask: Text
    points: Q
    needs: frozenset[str]
    place: Place
    places: int  # the problem's, unless it has its own
    relative: Q = ZERO  # the share of the key that an answer may be off by, in place of any rule on places
    stated_by: frozenset[str] = frozenset()  # topics of the convention that its author says state its answer
    rubric: tuple[RubricItem, ...] = ()  # where a person marks it
    objectives: tuple[str, ...] = ()  # where the template says which it tests

    kind: ClassVar[str]  # names its layout, templates/parts/KIND.html
    types: ClassVar[tuple[str, ...]] = ()  # what a template writes after `type:`
    keys: ClassVar[tuple[tuple[str, Any, Any], ...]] = ()  # its own keys in a template: name, annotation and default
    priority: ClassVar[int] = 0  # of the types that claim a part, the highest has it
    has_number_key: ClassVar[bool] = False  # whether it is the value of `answer`, which mistakes must stay clear of
    shows_mistakes: ClassVar[bool] = False  # whether a wrong answer can be put down to any known mistake that gives it
    has_few_answers: ClassVar[bool] = False  # so that a rare mistake would often give one by chance
    called: ClassVar[str] = ""  # what a mistake's reason calls the answer, if not by its value
    shows_working: ClassVar[bool] = True  # whether its key works the steps that it needs in the student's numbers

    @property
    def letter(self) -> str:
        return chr(ord("a") + self.index)

    # Load

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return spec.type in cls.types

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        return cls(**loader.common())

    def completed(self, problem: Problem) -> Part:
        """The part once its problem's steps and mistakes are known."""
        return self

    def check(self, scope: Scope) -> None:  # noqa: B027
        """Raise an InputError if the template gives it an answer that it cannot ask for."""

    def texts(self) -> list[Text]:
        """The author's texts that a worksheet may show."""
        return [self.ask]

    def explanations(self) -> list[Text]:
        """Those that only a key or feedback shows."""
        return []

    def derives(self) -> list[str]:
        """The steps whose formulas it asks for, and which the sheet must therefore not print."""
        return []

    def mistake_names(self) -> set[str]:
        """The mistakes that it can name by itself."""
        return set()

    def deal(self, variant: Variant, random: Random) -> list[Any]:
        """Its own random choices for one student, such as the options shown. Raises Unfit to have numbers redrawn."""
        return []

    def deal_again(self, shown: list[Any], random: Random) -> list[Any]:
        """The same choices for another student."""
        return shown

    def identity(self, shown: list[Any]) -> frozenset[Any]:
        """What in those choices makes one sheet differ from another."""
        return frozenset()

    def for_practice(self) -> Part:
        """The part without whatever is kept for graded sheets."""
        return self

    @property
    def given_away(self) -> bool:
        """Whether its key is the same for everyone, and a practice page shows it even so."""
        return False

    # Store

    @abstractmethod
    def stored_key(self, variant: Variant) -> str: ...

    def printed_key(self, key: str) -> str:
        """A stored key as a spreadsheet shows it. Typed in as an answer, it is right."""
        return key

    def store(self, shown: list[Any]) -> list[Any]:
        return shown

    def restore(self, stored: list[Any]) -> list[Any]:
        return stored

    def can_replace(self, issued: Part) -> bool:
        """Whether answers to the issued part keep their meaning under this corrected one."""
        return type(self) is type(issued)

    def carried_over(self, issued: Part, shown: list[Any]) -> list[Any]:
        return shown

    # Read

    @abstractmethod
    def read(self, text: str, variant: Variant) -> list[Reading]:
        """Every honest reading of a typed answer. Raises Unreadable."""

    def read_alone(self, text: str, key: str) -> list[Reading]:
        """The same where the stored key is enough, which spares working the problem; otherwise nothing."""
        return []

    def doubts(self, text: str, key: str) -> Iterable[tuple[Reading, str]]:
        """Readings that only a person may accept, each with the cause."""
        return ()

    @abstractmethod
    def read_as(self, reading: Reading) -> str: ...

    # Mark

    @abstractmethod
    def is_key(self, reading: Reading, key: str) -> bool:
        """Whether a reading is plainly right."""

    @abstractmethod
    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        """For each component, whether a student whose working was the scenario would give it."""

    def value(self, reading: Reading, variant: Variant) -> Any:
        """The value that a reading gives `answer`, for later parts to follow from, or None."""
        return None

    def formula(self, reading: Reading, variant: Variant) -> OwnFormula | None:
        """The rule that a reading gives for working `answer`, for later parts to follow."""
        return None

    def tied_with(self, values: Scope) -> Sequence[Q]:
        """Other numbers that are as right as the one that the steps give."""
        return ()

    def typed_numbers(self, reading: Reading) -> Sequence[Q | None]:
        """The numbers that the student worked out and typed, in which rounding and slips can show."""
        return ()

    def assess(self, reading: Reading, key: str, variant: Variant, solutions: bool) -> Assessment:
        """Without `solutions`, its reasons must not give the key away."""
        return Assessment()

    def key_numbers(self, key: str) -> Sequence[Q]:
        """The numbers that a student who copied this key would type."""
        return ()

    def dissent(self, read_as: str, typed: Sequence[Q | None], key: str, stored: list[Any]) -> list[str]:
        """How a wrong answer differs from its key, in words that other students' answers may share."""
        return []

    # View and export

    @abstractmethod
    def controls(self, variant: Variant) -> Controls: ...

    @abstractmethod
    def worked_key(self, variant: Variant) -> WorkedKey: ...

    def blanks(self, variant: Variant) -> Sequence[Blank]:
        """Nothing, if only our own grader can mark it."""
        return ()

    # Sample

    @abstractmethod
    def sample(self, variant: Variant, scope: Scope) -> str:
        """What a student with these values would type: right for the variant's own, wrong for a mistake's."""

    def cues(self, dealt: Sequence[Variant]) -> Iterable[str]:
        """How its options give the answer away, over many variants."""
        return ()

    def gist(self, variant: Variant) -> str:
        """The right answer apart from any order on the sheet, to see whether it could be guessed; or nothing."""
        return self.sample(variant, variant.values)
