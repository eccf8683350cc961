"""Writes a step's working: formula, substitution and result, all from one pattern (see slots.py)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import Missing, Numbers, Q, Vector, rows
from quizgen.boosting.rules import Rule, Split

from .convention import Convention
from .notation import (
    BREAK,
    SHORT_DECIMAL,
    RowName,
    arranged,
    bracketed,
    decimal,
    equals,
    exact,
    given,
    is_decimal,
    is_short,
    listed,
    literal_markdown,
    rule_words,
)
from .slots import in_numbers, in_symbols

_ROWS = RowName()
_NESTED_BELOW = 13  # a fraction inside a fraction is legible only if its parts are small


class Equation(NamedTuple):
    tex: str


class Table(NamedTuple):
    """Cells are Markdown with TeX. `chosen` is the row that the working picks, if any."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    chosen: int | None = None


Block = str | Equation | Table  # a string is a paragraph of Markdown with TeX


@lru_cache(maxsize=4096)
def _letters(tex: str) -> str:
    """A symbol apart from how it is typed, so that F_0 and F_{0} are one."""
    return tex.replace("{", "").replace("}", "").replace(" ", "")


def _repeats(end: str, substitution: str) -> bool:
    """Whether the end of an equation starts by giving the substitution again."""
    return f"{end} ".replace(BREAK, "").partition(" ")[2].startswith(f"{substitution} ".replace(BREAK, ""))


def _magnitude(value: Q) -> int:
    """How many digits come before the point: 2 for 12.5, and -2 for 0.003."""
    top, bottom = abs(value.numerator), value.denominator
    return len(str(top // bottom)) if top >= bottom else 1 - len(str(bottom // top)) if top else 0


@lru_cache(maxsize=16384)
def _in_full(top: int, bottom: int, role: str, fractions_below: float) -> str:
    """A number of a substitution, or nothing if it must be rounded."""
    value = Q(top, bottom)
    fits = is_decimal(value) or (is_short(value) and max(abs(top), bottom) < fractions_below)
    return bracketed(exact(value), role) if fits else ""


def _vectors(values: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple([key for key, value in values.items() if isinstance(value, Vector)])


class Writer:
    """Collects the working of one step, whose arguments and result are known."""

    def __init__(
        self,
        convention: Convention,
        places: int,
        name: str,
        result: Any,
        values: Mapping[str, Any],
        symbols: Mapping[str, str],
        features: Sequence[str] = (),
        row_name: RowName = _ROWS,
    ) -> None:
        self.c, self.places, self.name, self.result = convention, places, name, result
        self.values, self.symbols, self.features, self.row_name = values, symbols, features, row_name
        self.blocks: list[Block] = []
        self.taken: Callable[[], list[tuple[str, Any]]] = list  # each symbol that the problem shows, with its value
        self._group = ""
        self._rounded = False
        self._fractions_below = inf  # a fraction with a larger part is written as a decimal
        self._digits = 0  # the significant digits that the equation in hand needs

    def number(self, value: Q, role: str = "plain") -> str:
        """A number inside a substitution, with enough digits to keep the printed working true to its result."""
        bottom = value.denominator
        if bottom <= SHORT_DECIMAL and (tex := _in_full(value.numerator, bottom, role, self._fractions_below)):
            return tex
        self._rounded = True
        return bracketed(decimal(value, max(self.places + 2, self._digits - _magnitude(value))), role)

    def cell(self, value: Numbers) -> str:
        """A value as inline math, for a table or a sentence."""
        tex = self._in_one_form(lambda: listed([self.number(item) for item in rows(value)]))
        return rf"$\approx {tex}$" if self._rounded else f"${tex}$"

    def _in_one_form(self, write: Callable[[], str], fractions_below: float = inf) -> str:
        """Once one number is rounded, a fraction beside it gains nothing, so all become decimals."""
        self._rounded, self._fractions_below = False, fractions_below
        tex = write()
        if self._rounded:
            self._fractions_below = 0
            tex = write()
        self._fractions_below = inf
        return tex

    def row_numbers(self, chosen: Vector) -> str:
        return self.row_name.numbers(chosen)

    def label(self, value: Any) -> str:
        """A class or a category, for a table or a sentence."""
        return literal_markdown(given(value, tex=False)) if isinstance(value, str | Missing) else self.cell(value)

    def figure(self, value: Q) -> str:
        """A value for a column that is read for its largest or smallest, which fractions would hide."""
        return f"${exact(value)}$" if is_decimal(value) else rf"$\approx {decimal(value, self.places, pad=True)}$"

    def feature(self, index: int, several: bool) -> str:
        return self.features[index] if self.features else f"x_{{{index + 1}}}" if several else "x"

    def condition(self, feature: str, threshold: Split, left: bool) -> str:
        if isinstance(threshold, Rule):
            compared = partial(self.condition, feature, left=left)
            return rule_words(threshold, left, f"${feature}$", compared, literal_markdown)
        relations = (r"\le", r"\gt") if self.c.equal_goes_left else (r"\lt", r"\ge")
        return f"${feature} {relations[not left]} {self.number(threshold)}$"

    def define(self, slot: str, value: Numbers, *usual: str) -> str:
        """Add a value of the working's own, under the first usual symbol that has no other meaning in the problem."""
        taken = self.taken()
        free = (
            tex
            for tex in usual
            if all(set(rows(own)) == set(rows(value)) for other, own in taken if _letters(other) == _letters(tex))
        )
        tex = next(free, f"{{{usual[0]}'}}")
        self.symbols, self.values = {**self.symbols, slot: tex}, {**self.values, slot: value}
        return tex

    @contextmanager
    def among(self, group: str) -> Iterator[None]:
        """Write sums as running over some of the rows, such as L for those on the left."""
        self._group = group
        yield
        self._group = ""

    def over_rows(self, pattern: str, count: int, name: str = "", result: Numbers = None, **extra: Numbers) -> None:
        """The same as `derive`, where the pattern may divide by `<n>`, the number of rows."""
        if self._group:
            self.define("n", Q(count), rf"\lvert {self._group} \rvert")
        elif "<n>" in pattern:
            self.say(f"The number of rows is ${self.define('n', Q(count), 'n', 'N')} = {count}$.")
        self.derive(pattern, name, result, **extra)

    def say(self, text: str) -> None:
        self.blocks.append(text)

    def equation(self, tex: str) -> None:
        self.blocks.append(Equation(tex))

    def table(self, header: Sequence[str], body: Sequence[Sequence[str]], chosen: int | None = None) -> None:
        self.blocks.append(Table(header, body, chosen))

    def state(self, name: str = "", result: Numbers = None) -> None:
        """The result alone."""
        tex = equals(self.result if result is None else result, self.places)
        self.blocks.append(Equation(f"{name or self.name} {tex}"))

    def derive(self, pattern: str, name: str = "", result: Numbers = None, filled: Any = "", **extra: Numbers) -> None:
        """name = formula = substitution = result. `extra` adds slots, or narrows a slot to some rows.

        `filled` is the pattern of the whole substitution, where that has another form than the formula.
        """
        spare = 0 if result is None else 2  # a value on the way to the step's result keeps more digits
        result = self.result if result is None else result
        values = {**self.values, **extra} if extra else self.values
        vectors = _vectors(values)
        formula = in_symbols(pattern, tuple(self.symbols.items()), vectors, self._group)
        size = max([_magnitude(item) for item in rows(result) if isinstance(item, Q) and item], default=0)
        self._digits = size + self.places + 1
        substitution = self._in_one_form(
            lambda: self._whole(filled, values) if filled else self._by_component(pattern, values, vectors, result),
            _NESTED_BELOW if r"\frac{<" in (filled or pattern) or r"\frac{[" in pattern else inf,
        )
        end = equals(result, max(self.places + spare, 1 - size))
        name = name or self.name
        links = [name if _letters(formula) == _letters(name) else f"{name} = {formula}"]
        if f"{end} ".startswith(f"= {formula} "):  # a pattern of one number
            links = [name]
        elif substitution != formula and not _repeats(end, substitution):
            links.append((r"\approx " if self._rounded else "= ") + substitution)
            if self._rounded and end.startswith("=") and not pattern.startswith(r"\mathrm{sign}"):
                _, sign, rounded = end.rpartition(r"\approx")
                end = sign + rounded if sign else r"\approx" + end[1:]
        self.blocks.append(Equation(f" {BREAK}".join([*links, end])))

    def _by_component(self, pattern: str, values: Mapping[str, Any], vectors: Sequence[str], result: Numbers) -> str:
        if isinstance(result, Vector) and result.ndim > 1:
            used = [key for key in vectors if f"<{key}>" in pattern]
            entries = {**values, **{key: np.broadcast_to(values[key], result.shape).ravel() for key in used}}
            return arranged(in_numbers(pattern, entries, self.number, range(result.size)), result.shape)
        if isinstance(result, Vector) and vectors and "!>" not in pattern:
            return listed(in_numbers(pattern, values, self.number, range(len(result))))
        return self._whole(pattern, values)

    def _whole(self, pattern: str, values: Mapping[str, Any]) -> str:
        return in_numbers(pattern, values, self.number)[0]

    def formula(self, pattern: str) -> str:
        """A pattern in symbols, for a sentence."""
        return in_symbols(pattern, tuple(self.symbols.items()), _vectors(self.values)).strip()

    def substitution(self, pattern: str, **extra: Numbers) -> str:
        """A pattern in numbers, for a sentence."""
        return self._whole(pattern, {**self.values, **extra})
