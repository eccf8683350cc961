"""Writes a step's working: formula, substitution and result, all from one pattern.

A pattern is TeX with slots. `<r>` is a value, taken row by row when the result is a vector; `<r!>` is a whole
vector, `<r#0>` one component, and `[[ ... ]]` a sum over the rows. `[[m: ... ]]` is a sum with the index m, and
`[[\\text{wrong}: ... ]]` a sum over only the rows that the word describes, which `derive` is given as `only`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import ZERO, Missing, Numbers, Q, Vector, rows
from quizgen.boosting.rules import Rule, Split

from .convention import Convention
from .notation import (
    BREAK,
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
    role_between,
    rule_words,
    subscripted,
    symbol,
)

INDEX = "#"  # among the symbols, the letter that sums run over; and "u#0" is the subscript of that component of u
_NESTED_BELOW = 13  # a fraction inside a fraction is legible only if its parts are small
_TOKEN = re.compile(r"<(\w+)(!|#-?\d+)?>|\[\[(.*?)\]\]")
_RANGE = re.compile(r"(?:(\w)|(\\text\{[^{}]*\})): ")
_WORD = re.compile(r"(?<![{,])\\text|(?<!_)\{\\text")
_DOT_BEFORE_LETTER = re.compile(r"\\cdot (?=[A-Za-z(]|\\(?!frac))")


class Equation(NamedTuple):
    tex: str


class Table(NamedTuple):
    """Cells are Markdown with TeX. `chosen` is the row that the working picks, if any."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    chosen: int | None = None


Block = str | Equation | Table  # a string is a paragraph of Markdown with TeX


class _Slot(NamedTuple):
    name: str
    mode: str  # "", "!", "#i", or "sum" with the summand's pattern as the name
    role: str
    letter: str = ""  # of a sum, where it is not the usual one
    which: str = ""  # of a sum over only some rows: the word for them


@lru_cache(maxsize=2048)
def _parse(pattern: str) -> tuple[str | _Slot, ...]:
    pieces: list[str | _Slot] = []
    position = 0
    for match in _TOKEN.finditer(pattern):
        before, after = pattern[: match.start()], pattern[match.end() :]
        role = role_between(before, after)
        if match[3] is None:
            slot = _Slot(match[1], match[2] or "", role)
        else:
            alone = role == "plain" and before[-1:] in ("", "{", "(") and after[:1] in ("", "}", ")")
            role = "plain" if alone else "base" if role == "base" else "operand"
            if over := _RANGE.match(match[3]):
                slot = _Slot(match[3][over.end() :], "sum", role, over[1] or "", over[2] or "")
            else:
                slot = _Slot(match[3], "sum", role)
        pieces += [pattern[position : match.start()], slot]
        position = match.end()
    return tuple(piece for piece in (*pieces, pattern[position:]) if piece)


@lru_cache(maxsize=2048)
def _formula(
    pattern: str, symbols: tuple[tuple[str, str], ...], vectors: frozenset[str], group: str = "", summed_on: str = ""
) -> str:
    """`group` is the symbol for the rows that sums run over, where those are not all the rows."""
    known, written = dict(symbols), []
    for piece in _parse(pattern):
        if isinstance(piece, str):
            written.append(piece)
        elif piece.mode == "sum":
            letter = piece.letter or known.get(INDEX, "i")
            below = rf"{{{letter} \in {group}}}" if group else letter
            below = rf"{{{piece.which} \, {letter}}}" if piece.which else below
            whole = rf"\sum_{below} {_formula(piece.name, symbols, vectors, group, letter)}"
            written.append(rf"\left({whole}\right)" if piece.role == "base" else whole)
        else:
            tex = known.get(piece.name) or symbol(piece.name)
            if piece.mode.startswith("#"):
                index = int(piece.mode[1:])
                position = index + 1 if index >= 0 else f"n{index + 1 or ''}"
                tex = subscripted(tex, known.get(piece.name + piece.mode, position))
            elif summed_on and not piece.mode and piece.name in vectors:
                tex = subscripted(tex, summed_on)
            written.append(f"{bracketed(tex, piece.role)} ")
    formula = "".join(written)
    # Letters are multiplied side by side, but words need the dot.
    return formula if _WORD.search(formula) else _DOT_BEFORE_LETTER.sub("", formula)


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
    ) -> None:
        self.c, self.places, self.name, self.result = convention, places, name, result
        self.values, self.symbols, self.features = values, symbols, features
        self.blocks: list[Block] = []
        self.taken: Sequence[tuple[str, Any]] = ()  # each symbol that the problem shows, with its value
        self.row_name = RowName()
        self._group = ""
        self._rounded = False
        self._fractions_below = inf  # a fraction with a larger part is written as a decimal
        self._digits = 0  # the significant digits that the equation in hand needs

    def number(self, value: Q, role: str = "plain") -> str:
        """A number inside a substitution, with enough digits to keep the printed working true to its result."""
        if is_decimal(value) or (
            is_short(value) and max(abs(value.numerator), value.denominator) < self._fractions_below
        ):
            return bracketed(exact(value), role)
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
        free = (
            tex
            for tex in usual
            if all(set(rows(own)) == set(rows(value)) for other, own in self.taken if _letters(other) == _letters(tex))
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
        vectors = frozenset([key for key, value in values.items() if isinstance(value, Vector)])
        formula = _formula(pattern, tuple(self.symbols.items()), vectors, self._group)
        size = _magnitude(max((abs(item) for item in rows(result) if isinstance(item, Q)), default=ZERO))
        self._digits = size + self.places + 1
        substitution = self._in_one_form(
            lambda: self._substitute(filled, values, None) if filled else self._by_component(pattern, values, result),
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

    def _by_component(self, pattern: str, values: Mapping[str, Any], result: Numbers) -> str:
        vectors = [key for key, value in values.items() if isinstance(value, Vector)]
        if isinstance(result, Vector) and result.ndim > 1:
            used = [key for key in vectors if f"<{key}>" in pattern]
            entries = {**values, **{key: np.broadcast_to(values[key], result.shape).ravel() for key in used}}
            return arranged([self._substitute(pattern, entries, at) for at in range(result.size)], result.shape)
        if isinstance(result, Vector) and vectors and "!>" not in pattern:
            return listed([self._substitute(pattern, values, row) for row in range(len(result))])
        return self._substitute(pattern, values, None)

    def formula(self, pattern: str) -> str:
        """A pattern in symbols, for a sentence."""
        vectors = frozenset([key for key, value in self.values.items() if isinstance(value, Vector)])
        return _formula(pattern, tuple(self.symbols.items()), vectors).strip()

    def substitution(self, pattern: str, **extra: Numbers) -> str:
        """A pattern in numbers, for a sentence."""
        return self._substitute(pattern, {**self.values, **extra}, None)

    def _substitute(self, pattern: str, values: Mapping[str, Any], row: int | None) -> str:
        written = []
        for piece in _parse(pattern):
            if not isinstance(piece, _Slot):
                written.append(str(piece))
            elif piece.mode == "sum":
                written.append(self._sum(piece, values))
            else:
                value = values[piece.name]
                if not isinstance(value, Vector):
                    written.append(self.number(value, piece.role))
                elif piece.mode.startswith("#"):
                    written.append(self.number(value[int(piece.mode[1:])], piece.role))
                elif piece.mode or row is None:
                    written.append(listed([self.number(item) for item in value]))
                else:
                    written.append(self.number(value[row % len(value)], piece.role))
        return "".join(written)

    def _sum(self, slot: _Slot, values: Mapping[str, Any]) -> str:
        length = max(
            (len(rows(values[piece.name])) for piece in _parse(slot.name) if isinstance(piece, _Slot)), default=1
        )
        taken = [row for row in range(length) if not slot.which or values["only"][row]]
        terms = [self._substitute(slot.name, values, row) for row in taken] or ["0"]
        joined = f" {BREAK}+ ".join([terms[0], *[bracketed(term, "operand") for term in terms[1:]]])
        lone = len(terms) == 1 and slot.role == "operand" and re.fullmatch(r"[\d.]+", joined)
        return joined if slot.role == "plain" or lone else f"({joined})"
