"""The values of one variant by name, the functions of them, and the ways in which those can fail."""

from collections.abc import Callable
from typing import Any, Protocol

from quizgen.boosting.exact import OutOfDomain, Vector
from quizgen.boosting.rough import plain
from quizgen.errors import Place
from quizgen.steps.convention import Convention, drawn_constants
from quizgen.steps.model import Formula, Step

from .values import NUMBER, PARAMETERS, is_numeric, type_of

Scope = dict[str, Any]
Run = Callable[[Scope], Any]
# Keys of a scope that no template can name.
CONVENTION, RANDOM = "<convention>", "<random>"
PLANTED_STEP, PLANTED_MISTAKE = "planted_step", "planted_mistake"

# "There is no value for these numbers." Marking catches nothing else, so that a bug cannot pass for a wrong answer.
UNDEFINED = (ArithmeticError, OutOfDomain)
# What Python raises when an author's expression misuses a value.
MISUSE = (ValueError, TypeError, LookupError, AttributeError)


class Text(Protocol):
    """An author's Markdown with TeX. `needs` holds the names that it reads, and `prints` those that it shows whole."""

    source: str
    place: Place
    needs: frozenset[str]
    prints: set[str]

    def fill(self, scope: Scope) -> str: ...


class StepFailure(RuntimeError):
    """A library step, or one of its mistakes, broke on arguments of the right types."""


def fixed(value: Any) -> Run:
    return lambda _: value


def convention_in(scope: Scope) -> Convention:
    """The variant's convention, with the values of any draws that its loss uses."""
    convention = scope[CONVENTION]
    if "\n" not in convention.loss or not (names := drawn_constants(convention.loss)):  # as for every named loss
        return convention
    if unfit := [name for name in names if type_of(scope.get(name)) is not NUMBER]:
        raise OutOfDomain(f"the loss uses '{unfit[0]}', which must be one number that is drawn before this")
    return convention._replace(constants=tuple([(name, plain(scope[name])) for name in names]))


def apply(step: Step, formula: Formula, convention: Convention, *arguments: Any, **borrowed: Any) -> Any:
    """One of a step's formulas, with unfit arguments told apart from a fault of the formula's own."""
    try:
        return formula(convention, *arguments, **borrowed)
    except OutOfDomain:
        raise
    except MISUSE as error:
        check_arguments(step, arguments, tuple(borrowed.values()))
        raise StepFailure(f"{step.name} failed: {describe(error)}") from error


def check_arguments(step: Step, arguments: tuple[Any, ...], borrowed: tuple[Any, ...] = ()) -> None:
    """`borrowed` holds the numbers that a mistake takes from another step."""
    if not all(map(is_numeric, borrowed)):
        raise OutOfDomain("a number of another step has no value")
    lengths = {value.shape[-1:] for value in borrowed if isinstance(value, Vector)}
    for (name, kind), value in zip(step.parameters.items(), arguments):
        if not PARAMETERS[kind].takes(value):
            raise OutOfDomain(f"in {step.name}({', '.join(step.parameters)}), {name} must be {PARAMETERS[kind].words}")
        if name == "leaves" and len(value) != 2:
            raise OutOfDomain("a stump has two leaves")
        if isinstance(value, Vector) and name != "leaves":
            lengths.add(value.shape[PARAMETERS[kind].compared])
    if len(lengths - {()}) > 1:
        raise OutOfDomain("the vectors have different lengths")


def describe(error: Exception) -> str:
    """A failure of a template's arithmetic, in an author's terms."""
    if isinstance(error, ZeroDivisionError):
        return "a division by zero"
    text = str(error)
    if "broadcast" in text or "boolean index" in text:
        return "the vectors have different lengths"
    if "truth value" in text:
        return "a vector stands where one number or condition belongs; for conditions use all(...) or any(...)"
    if isinstance(error, AttributeError) or "operand" in text or "not supported" in text or "sequence" in text:
        return "a text, a condition or a tree stands where a number belongs"
    return text
