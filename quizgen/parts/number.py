"""A number, or a vector or a matrix of them, typed into boxes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from quizgen import limits
from quizgen.boosting.exact import ZERO, Numbers, Q, rows, shaped_like, vector
from quizgen.engine.blanks import NumberBlank, WrongRange
from quizgen.engine.explanation import reason
from quizgen.engine.part import Controls, Loader, Part, Reading, WorkedKey
from quizgen.engine.problem import Node, Problem
from quizgen.engine.rounding import places_for, within_margin
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import UNDEFINED, Run, Scope, apply, fixed
from quizgen.engine.specs import Scalar
from quizgen.engine.values import MATRIX, NUMBER, VECTOR, encode, is_numeric, stored_numbers, type_of
from quizgen.engine.variant import Variant
from quizgen.reading.doubts import other_meanings
from quizgen.reading.matrices import read_matrix
from quizgen.reading.typed import read_numbers
from quizgen.reading.units import unit_pattern, without_units
from quizgen.steps.notation import decimal, equals, listed, plain, plain_number
from quizgen.steps.sentences import in_places

_WIDEST = 20  # per cent
_SHAPES = {NUMBER: "number", VECTOR: "vector", MATRIX: "matrix"}
_RELATIVE = "Here an answer within {percent}% of the exact value is right, whatever its number of places."
_OWN_PLACES = "Here, give the answer to {to} instead."
_MORE_PLACES = "Here, work to {to} throughout instead."
_TIES = "If several answers are equally good, any one of them is right here, whatever the usual rule for ties."
_STEPS_OWN = fixed(None)  # stands for the ties of the answer's step, until that is known
_Labels = Annotated[list[Scalar], Meta(description="A name for each component of a vector, or each row of a matrix.")]


def require_answer(spec: Any, loader: Loader) -> None:
    if not spec.answer:
        mend = "Add answer: with a drawn or step name."
        raise loader.place().error("the part has neither an answer nor options", mend)


def require_numbers(part: Part, scope: Scope) -> None:
    if not is_numeric(scope[part.answer]):
        raise part.place.error(
            f"the answer '{part.answer}' is not a number, a vector or a matrix", "List the part's options."
        )


@lru_cache(maxsize=128)
def _ordinals(count: int) -> tuple[str, ...]:
    ends = {1: "st", 2: "nd", 3: "rd"}
    return tuple(f"{n}{'th' if n % 100 in (11, 12, 13) else ends.get(n % 10, 'th')}" for n in range(1, count + 1))


@lru_cache(maxsize=65536)
def _numbers(key: str) -> Numbers:
    """A matrix is stored as a vector with a semicolon after each row."""
    return stored_numbers(key.replace(";", "")).reshape(key.count(";"), -1) if ";" in key else stored_numbers(key)


def _relative(source: Any, loader: Loader) -> Q:
    text = str(source).strip()
    share = loader.constant(text.removesuffix("%"), "tolerance")
    if not text.endswith("%") or not isinstance(share, Q) or not 0 < share <= _WIDEST:
        cause = f"a tolerance is a percentage of the key, above 0% and at most {_WIDEST}%"
        raise loader.place("tolerance").error(cause, "Write tolerance: 1%. For a number of decimal places, use places.")
    return share / 100


@lru_cache(maxsize=65536)
def _printed(key: str, places: int) -> str:
    return plain(_numbers(key), places)


@lru_cache(maxsize=65536)
def _read_as(reading: Reading) -> str:
    return listed(
        [
            "blank"
            if item is None
            else plain_number(item, 6)
            if abs(item) * 1000 >= 1 or not item
            else decimal(item, 12)
            for item in reading
        ],
        tex=False,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberPart(Part):
    shape: str | None  # "number", "vector" or "matrix", where the author said
    labels: tuple[str, ...]
    columns: tuple[str, ...]
    ties: Run | None  # gives the numbers that are as right as the key
    units: str = ""  # a pattern for those that the problem states

    kind = "numeric"
    types = ("number", "vector", "matrix")
    keys = (
        ("labels", _Labels, []),
        ("columns", Annotated[list[Scalar], Meta(description="A name for each column of a matrix.")], []),
        ("places", Annotated[int, Meta(ge=0, le=limits.PLACES, description="In place of the problem's.")] | None, None),
        ("tolerance", Annotated[Scalar, Meta(description="A percentage of the key, such as 1%.")], ""),
        ("ties", Annotated[Scalar, Meta(description="any, or an expression for the equally good answers.")], ""),
    )
    priority = -1  # it is what a part is when nothing says otherwise
    has_number_key = shows_mistakes = True

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return spec.type in (None, *cls.types)

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        if spec.options:
            mend = "Remove the options, or use type: choice."
            raise loader.place("type").error(f"a {spec.type} part has no options", mend)
        require_answer(spec, loader)
        if spec.tolerance and spec.places is not None:
            raise loader.place("tolerance").error("the part has both places and a tolerance", "Keep one of them.")
        common = loader.common()
        common.update(relative=_relative(spec.tolerance, loader) if spec.tolerance else ZERO)
        common.update({} if spec.places is None else {"places": spec.places})
        ties = _STEPS_OWN if spec.ties == "any" else loader.expression(str(spec.ties), "ties")[0] if spec.ties else None
        labels, columns = (tuple(map(str, own)) for own in (spec.labels, spec.columns))
        return cls(**common, shape=spec.type, labels=labels, columns=columns, ties=ties)

    def completed(self, problem: Problem) -> Part:
        setting = [text.source for text in (problem.statement, *problem.table.values())]
        ties = self._ties_of(problem.nodes[self.answer]) if self.ties is _STEPS_OWN else self.ties
        return replace(self, units=unit_pattern(self.ask.source, [*setting, *self.labels]), ties=ties)

    def _ties_of(self, node: Node) -> Run:
        if not (call := node.call) or not (ties := call.step.ties):
            mend = "Give an expression for them, such as ties: 't[sse == min(sse)]'."
            raise self.place.error(f"the step '{self.answer}' does not know which answers tie", mend)
        return lambda scope: vector(apply(call.step, ties, call.convention(scope), *call.arguments(scope)))

    def tied_with(self, values: Scope) -> Sequence[Q]:
        return [own for own in self._all_tied(values) if own != values.get(self.answer)] if self.ties else ()

    def check(self, scope: Scope) -> None:
        require_numbers(self, scope)
        value = scope[self.answer]
        shape, (length, width) = _SHAPES[type_of(value)], [*getattr(value, "shape", (1,)), 0][:2]
        if self.shape not in (None, shape):
            cause = f"the answer '{self.answer}' is a {shape}, not a {self.shape}"
            raise self.place.error(cause, "Correct or remove the type.")
        for names, size, what in (
            (self.labels, length, "rows" if width else "components"),
            (self.columns, width, "columns"),
        ):
            if names and len(names) != size:
                raise self.place.error(f"there are {len(names)} labels for {size} {what}", "Give one for each.")
        if self.ties and (shape != "number" or value not in self._all_tied(scope)):
            raise self.place.error("the tied answers must be numbers, and include the answer itself", "Correct them.")

    def _all_tied(self, scope: Scope) -> list[Any]:
        with suppress(*UNDEFINED):
            return rows(self.ties(scope)) if self.ties else []
        return []

    def stored_key(self, variant: Variant) -> str:
        if type_of(value := variant.values[self.answer]) is MATRIX:
            return f"[{' '.join(encode(row)[1:-1] + ';' for row in value)}]"
        return encode(value)

    def printed_key(self, key: str) -> str:
        return _printed(key, places_for(self, _numbers(key)) if self.relative else self.places)

    def read(self, text: str, variant: Variant) -> list[Reading]:
        return self.read_alone(text, self.stored_key(variant))

    def read_alone(self, text: str, key: str) -> list[Reading]:
        if ";" in key:
            return read_matrix(without_units(text, self.units), *_numbers(key).shape)
        return read_numbers(without_units(text, self.units), key.count(" ") + 1)

    def doubts(self, text: str, key: str) -> Iterable[tuple[Reading, str]]:
        return other_meanings(without_units(text, self.units), key.count(" ") + 1)

    def read_as(self, reading: Reading) -> str:
        return _read_as(reading)

    def is_key(self, reading: Reading, key: str) -> bool:
        return all(within_margin(reading, _numbers(key), self))

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        return scenario.fits(reading)

    def value(self, reading: Reading, variant: Variant) -> Any:
        key = variant.values[self.answer]
        filled = [right if item is None else item for item, right in zip(reading, rows(key))]
        return shaped_like(key, filled)

    def typed_numbers(self, reading: Reading) -> Sequence[Q | None]:
        return reading

    def key_numbers(self, key: str) -> Sequence[Q]:
        return rows(_numbers(key))

    def dissent(self, read_as: str, typed: Sequence[Q | None], key: str, stored: list[Any]) -> list[str]:
        pairs = [(answer, right) for answer, right in zip(typed, self.key_numbers(key)) if answer is not None]
        if len(pairs) < len(typed):
            return []
        ratios = {decimal(answer / right, 1 if abs(answer) > abs(right) else 2) for answer, right in pairs if right}
        gaps = {decimal(answer - right, max(0, self.places - 1)) for answer, right in pairs}
        return [
            *(f"are about {ratio} times the key" for ratio in ratios if len(ratios) == 1 and ratio != "1"),
            *(f"differ from the key by about {gap}" for gap in gaps if len(gaps) == 1 and gap != "0"),
        ]

    def controls(self, variant: Variant) -> Controls:
        value, rule = variant.values[self.answer], " ".join(self._rules(variant.problem))
        if type_of(value) is MATRIX:
            above = self.columns or tuple(f"column {at}" for at in range(1, value.shape[1] + 1))
            beside = self.labels or tuple(f"row {at}" for at in range(1, len(value) + 1))
            fields = tuple(f"{row}, {column}" for row in beside for column in above)
            return Controls(fields, rule=rule, rounded=True, units=self.units, grid=(beside, above))
        length = len(rows(value))
        fields = self.labels or (_ordinals(length) if length > 1 else ("",))
        return Controls(fields, by_row=length > 1 and not self.labels, rule=rule, rounded=True, units=self.units)

    def _rules(self, problem: Problem) -> Iterable[str]:
        if self.relative:
            yield _RELATIVE.format(percent=decimal(100 * self.relative, 6))
        elif self.places != problem.places:
            is_stricter = self.places > problem.places and problem.steps_may_be_rounded
            yield (_MORE_PLACES if is_stricter else _OWN_PLACES).format(to=in_places(self.places))
        if self.ties:
            yield _TIES

    def worked_key(self, variant: Variant) -> WorkedKey:
        values = variant.values[self.answer], *self.tied_with(variant.values)
        return WorkedKey(" or ".join(f"${equals(own, places_for(self, own)).removeprefix('= ')}$" for own in values))

    def blanks(self, variant: Variant) -> list[NumberBlank]:
        key = variant.answer_key(self)
        wrong = [
            (mistake, key.ranges_of(mistake), key.passes(value), reason(variant, mistake, self, variant.after(mistake)))
            for mistake, value in key.mistakes
        ]
        return [
            NumberBlank(
                list(accepted),
                [WrongRange(own, ranges[at], passes[at], why) for own, ranges, passes, why in wrong],
                self.units,
            )
            for at, accepted in enumerate(zip(*key.accepted))
        ]

    def sample(self, variant: Variant, scope: Scope) -> str:
        return plain(value, places_for(self, value)) if is_numeric(value := scope.get(self.answer)) else ""
