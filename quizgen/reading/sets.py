"""A set as people type it: of rows, of numbers or of words, in any order."""

import re
from collections.abc import Sequence

from quizgen import limits
from quizgen.boosting.exact import Q
from quizgen.errors import excerpt

from .arithmetic import Unreadable, values
from .chains import split
from .spelling import is_date, normalise
from .typed import DATE, unwrap

NONE = "none"
_EMPTY = re.compile(
    r"(?:none(?: of (?:them|these|the rows))?|no(?: rows?)?|nothing|(?:the )?empty(?: ?set)?|varnothing|[∅ø]|)"
)
_AND = r"\s*(?:,?\s+and\s+|[;\n])\s*"


def _inside(text: str) -> str:
    if len(text) > 4 * limits.ANSWER_LENGTH:
        raise Unreadable("it is too long")
    text = unwrap(re.sub(r"^[^\W\d]\w* *=", "", normalise(text)).strip()).strip(" ,;")
    if re.search(r"\bor\b", text):
        raise Unreadable("it gives more than one answer")
    return "" if _EMPTY.fullmatch(text) else text


def read_rows(text: str, names: Sequence[str]) -> frozenset[int]:
    """Positions among the rows, which go by their names or numbers. "None" beside some rows is the position after."""
    inside, known = _inside(text), [normalise(name) for name in names]
    if re.fullmatch(r"all(?: (?:of them|rows))?", inside):
        return frozenset(range(len(names)))
    chosen: set[int] = set()
    for piece in filter(None, re.split(rf"{_AND}|\s*,\s*", inside)):
        if piece in (*known, NONE):
            chosen.add([*known, NONE].index(piece))
            continue
        # A spreadsheet with decimal commas turns 1,3 into 1.3.
        for word in re.sub(
            r"rows?|points?|#|[x]_?(?=\d)|[.()]", " ", re.sub(r" *(?:-|to) *(?=\d)", "-", piece)
        ).split():
            first, _, last = word.partition("-")
            ends = [known.index(end) if end in known else -1 for end in (first, last or first)]
            if min(ends) < 0 or ends[0] > ends[1]:
                cause = f"'{excerpt(word, 20)}' is not one of the rows, which run from {names[0]} to {names[-1]}"
                raise Unreadable(DATE if is_date(inside) else cause)
            chosen.update(range(ends[0], ends[1] + 1))
    return frozenset(chosen)


def read_words(text: str) -> frozenset[str]:
    return frozenset(filter(None, (word.strip(" '") for word in re.split(rf"{_AND}|,", _inside(text)))))


def read_number_sets(text: str) -> list[frozenset[Q]]:
    """Every honest reading: 1,5 is two numbers or one."""
    if is_date(inside := _inside(text)):
        raise Unreadable(DATE)
    readings, failure = [], Unreadable()
    for separator, points in ((rf"{_AND}|,", "."), (rf"{_AND}|,\s", ",."), (rf"{_AND}|,?\s+", ".,")):
        try:
            readings.append(frozenset(values(own, points)[0] for own in split(inside, separator) if own.strip()))
        except Unreadable as cause:
            failure = cause
    if not readings:
        raise failure
    return list(dict.fromkeys(readings))
