"""The patterns that a step's working is written from. Each is read once, and then filled with symbols or numbers.

A pattern is TeX with slots. `<r>` is a value, taken row by row when the result is a vector; `<r!>` is a whole
vector, `<r#0>` one component, and `[[ ... ]]` a sum over the rows. `[[m: ... ]]` is a sum with the index m, and
`[[\\text{wrong}: ... ]]` a sum over only the rows that the word describes, which `derive` is given as `only`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.boosting.exact import Q, Vector, rows

from .notation import BREAK, bracketed, listed, role_between, subscripted, symbol

INDEX = "#"  # among the symbols, the letter that sums run over; and "u#0" is the subscript of that component of u
_TOKEN = re.compile(r"<(\w+)(!|#-?\d+)?>|\[\[(.*?)\]\]")
_RANGE = re.compile(r"(?:(\w)|(\\text\{[^{}]*\})): ")
_WORD = re.compile(r"(?<![{,])\\text|(?<!_)\{\\text")
_DOT_BEFORE_LETTER = re.compile(r"\\cdot (?=[A-Za-z(]|\\(?!frac))")
_BARE_NUMBER = re.compile(r"[\d.]+")


class _Slot(NamedTuple):
    name: str
    mode: str  # "", "!", "#i", or "sum" with the summand's pattern as the name
    role: str
    letter: str = ""  # of a sum, where it is not the usual one
    which: str = ""  # of a sum over only some rows: the word for them


def _slot(match: re.Match[str], before: str, after: str) -> _Slot:
    role = role_between(before, after)
    if match[3] is None:
        return _Slot(match[1], match[2] or "", role)
    alone = role == "plain" and before[-1:] in ("", "{", "(") and after[:1] in ("", "}", ")")
    role = "plain" if alone else "base" if role == "base" else "operand"
    if over := _RANGE.match(match[3]):
        return _Slot(match[3][over.end() :], "sum", role, over[1] or "", over[2] or "")
    return _Slot(match[3], "sum", role)


@lru_cache(maxsize=2048)
def _parse(pattern: str) -> tuple[str, tuple[_Slot, ...]]:
    """The TeX with %s for each slot, and the slots."""
    slots = (_slot(match, pattern[: match.start()], pattern[match.end() :]) for match in _TOKEN.finditer(pattern))
    return _TOKEN.sub("%s", pattern.replace("%", "%%")), tuple(slots)


@lru_cache(maxsize=2048)
def in_symbols(
    pattern: str, symbols: tuple[tuple[str, str], ...], vectors: tuple[str, ...], group: str = "", summed_on: str = ""
) -> str:
    """`group` is the symbol for the rows that sums run over, where those are not all the rows."""
    known, (outline, slots), written = dict(symbols), _parse(pattern), []
    for slot in slots:
        if slot.mode == "sum":
            letter = slot.letter or known.get(INDEX, "i")
            below = rf"{{{letter} \in {group}}}" if group else letter
            below = rf"{{{slot.which} \, {letter}}}" if slot.which else below
            whole = rf"\sum_{below} {in_symbols(slot.name, symbols, vectors, group, letter)}"
            written.append(rf"\left({whole}\right)" if slot.role == "base" else whole)
        else:
            tex = known.get(slot.name) or symbol(slot.name)
            if slot.mode.startswith("#"):
                index = int(slot.mode[1:])
                position = index + 1 if index >= 0 else f"n{index + 1 or ''}"
                tex = subscripted(tex, known.get(slot.name + slot.mode, position))
            elif summed_on and not slot.mode and slot.name in vectors:
                tex = subscripted(tex, summed_on)
            written.append(f"{bracketed(tex, slot.role)} ")
    formula = outline % tuple(written)
    # Letters are multiplied side by side, but words need the dot.
    return formula if _WORD.search(formula) else _DOT_BEFORE_LETTER.sub("", formula)


Number = Callable[[Q, str], str]  # writes a number in a role


def in_numbers(pattern: str, values: Mapping[str, Any], number: Number, taken: Sequence[int] = ()) -> list[str]:
    """The pattern for each of the rows `taken`. Without any, it is written once, and shows vectors whole."""
    (outline, slots), count, columns = _parse(pattern), len(taken) or 1, []
    for slot in slots:
        name, mode, role, _, _ = slot
        if mode == "sum":
            column = [_sum(slot, values, number)] * count
        elif not isinstance(value := values[name], Vector):
            column = [number(value, role)] * count
        elif taken and not mode:
            items = value.tolist()
            column = [number(items[row % len(items)], role) for row in taken]
        elif mode.startswith("#"):
            column = [number(value[int(mode[1:])], role)] * count
        else:
            column = [listed([number(item, "plain") for item in value.tolist()])] * count
        columns.append(column)
    return [outline % row for row in zip(*columns)] if columns else [outline % ()] * count


def _sum(slot: _Slot, values: Mapping[str, Any], number: Number) -> str:
    length = max([len(rows(values[inner.name])) for inner in _parse(slot.name)[1]], default=1)
    taken = [row for row in range(length) if values["only"][row]] if slot.which else range(length)
    first, *rest = in_numbers(slot.name, values, number, taken) if taken else ["0"]
    joined = f" {BREAK}+ ".join([first, *[bracketed(term, "operand") for term in rest]])
    lone = not rest and slot.role == "operand" and _BARE_NUMBER.fullmatch(joined)
    return joined if slot.role == "plain" or lone else f"({joined})"
