"""A library step knows three things: its exact value, how to show its working, and how students get it wrong."""

from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple, TypeVar, get_type_hints

from quizgen.boosting.cuts import Features
from quizgen.boosting.exact import Array, Conditions, Data, Listing, Matrix, Numbers, Q, Vector, rows
from quizgen.boosting.rules import Split
from quizgen.boosting.trees import Tree

from .convention import Convention

Formula = Callable[..., Any]  # takes the convention, then the step's arguments
AnyFormula = TypeVar("AnyFormula", bound=Formula)

LATER_UPDATE = "later-update"  # `nu`, of the update that this step's value goes into
EARLIER_UPDATE = "earlier-update"  # `F_old`, `h` and `nu`, of the update that gave this step's argument F


class StepMistake(NamedTuple):
    """A wrong way to do a step. `value` gives None where the mistake cannot arise.

    `reason` is whole sentences, so that it can be translated: "<value> is the sum; divide by 4."
    """

    names: tuple[str, ...]
    value: Formula
    reason: str | Formula
    losses: tuple[str, ...]  # the losses under which it can arise; all if empty
    borrows: str = ""  # LATER_UPDATE or EARLIER_UPDATE, where `value` also takes numbers from a neighbouring step

    def explain(self, c: Convention, *arguments: Any, **borrowed: Any) -> str:
        """Whole sentences, with `<value>` where the wrong value goes."""
        return self.reason if isinstance(self.reason, str) else self.reason(c, *arguments, **borrowed)


class Flaw(NamedTuple):
    """What can be seen to be wrong with a value without knowing the key. Nothing follows from an impossible one."""

    sentence: str
    impossible: bool


_SHAPES: dict[str, Any] = {"Q": Q, "Vector": Vector, "Numbers": Numbers, "Features": Features, "Tree": Tree}
_SHAPES |= {"Data": Data, "Matrix": Matrix, "Array": Array, "Listing": Listing}
_SHAPES |= {"Conditions": Conditions, "Split": Split}


def _parameters(value: Formula) -> dict[str, str]:
    """The name of each argument's annotation, after the convention. Templates are checked against these."""
    hints, found = get_type_hints(value, include_extras=True), {}
    for name in list(signature(value).parameters)[1:]:
        shapes = [shape for shape, annotation in _SHAPES.items() if hints.get(name) == annotation]
        if not shapes:
            raise TypeError(f"annotate '{name}' of the step {value.__name__} as one of {', '.join(_SHAPES)}")
        found[name] = shapes[0]
    return found


class Step:
    def __init__(self, value: Formula, title: str, kind: str, topics: tuple[str, ...]) -> None:
        self.name: str = value.__name__
        self.value, self.title, self.topics = value, title, topics
        self.kind = kind or self.name  # a mistake repeated within one kind of step is charged once
        self.doc = value.__doc__ or ""
        self.parameters = _parameters(value)
        self.required = len(self.parameters) - len(value.__defaults__ or ())
        self.mistakes: list[StepMistake] = []
        self.show: Callable[..., None] = lambda writer, *_: writer.state()
        # Whether the answer hangs on a tie-break. The generator avoids such draws where it can.
        self.is_tied: Formula | None = None
        # Raises Undefined for arguments that have a value but no meaning. Only drawing asks, so stored sets still open.
        self.domain: Formula | None = None
        # Steps of one kind with equal arguments may be multiples of each other, so one answer carries to the other.
        self.multiple: Formula | None = None
        self.ties: Formula | None = None  # every value that is as good as the one chosen
        self.order = 0  # which derivative of the loss it is, if it is one
        # From the value back to the one argument, so that later steps which use that argument follow the answer.
        self.inverse: Callable[[Any], Any] | None = None
        # Whether the value is chosen or counted, so that a near miss is no matter of rounding.
        self.discrete = False
        self.components: tuple[str, ...] = ()  # the subscripts that its working gives them, if those are not numbers
        self.index = "i"  # the letter for a sum over its components
        # Takes the convention, a student's value and the step's arguments.
        self.flaw: Callable[..., Flaw | None] = lambda c, value, *arguments: None

    def __call__(self, c: Convention, *arguments: Any) -> Any:
        return self.value(c, *arguments)

    def usual_name(self, parameter: str) -> str:
        """What the course's notation calls an argument that a template leaves unnamed."""
        return "f" if parameter == "h" and self.kind in ("update", "error", "weights") else parameter

    def working(self, function: AnyFormula) -> AnyFormula:
        """Register the function that shows the working. It takes a Writer, then the step's arguments."""
        self.show = function
        return function

    def shown_as(self, pattern: str | Callable[[Convention], str]) -> None:
        """Register working that is a single equation."""
        self.show = lambda w, *_: w.derive(pattern if isinstance(pattern, str) else pattern(w.c))

    def check(self, function: AnyFormula) -> AnyFormula:
        """Register the function that finds a value's flaw."""
        self.flaw = function
        return function

    def mistake(self, names: str, value: Formula, reason: str | Formula, losses: str = "", borrows: str = "") -> None:
        """Register a known mistake. Several names mean that it is those mistakes made together."""
        self.mistakes.append(StepMistake(tuple(names.split()), value, reason, tuple(losses.split()), borrows))

    def unless_right(self, wrong: Formula) -> Formula:
        """For a mistake that often does no harm: it does not arise there, so the generator need not refuse the draw."""

        def value(c: Convention, *arguments: Any, **borrowed: Any) -> Any:
            found = wrong(c, *arguments, **borrowed)
            return None if found is None or rows(found) == rows(self.value(c, *arguments)) else found

        return value

    def misread(self, name: str, setting: str, reason: str | Formula, losses: str = "") -> None:
        """Register the mistake of following the other convention for one setting."""
        self.mistake(name, lambda c, *arguments: self.value(c.other(setting), *arguments), reason, losses)


LIBRARY: dict[str, Step] = {}


def step(title: str, states: str = "", kind: str = "") -> Callable[[Formula], Step]:
    """Add a function to the library. `states` names the topics of the convention that the sheet must then state."""

    def register(value: Formula) -> Step:
        LIBRARY[value.__name__] = made = Step(value, title, kind, tuple(states.split()))
        return made

    return register
