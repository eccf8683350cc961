"""Answers as people type them. Reading is kept apart from marking, so that unreadable never looks like wrong."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, islice, product

from quizgen import limits
from quizgen.boosting.exact import Q, from_text
from quizgen.errors import count

from .arithmetic import Unreadable, values
from .chains import Reading, read_chain, split
from .spelling import ERROR_CELL, is_date, normalise

DATE = "a spreadsheet seems to have turned it into a date"

_ONE_BOX = "number {number} of {count} cannot be read, because {cause}"
_BLANK = re.compile(r"[\s_;\-–—\u200b]*")
# Three decimals could also be a group of thousands, except after a zero.
_PLAIN = r"-?(?:0\.[0-9]{3}|[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,15}))?)"
_PLAIN_LIST = re.compile(rf"(\()?({_PLAIN}(?:[,;] {_PLAIN})*)(?(1)\))")
_LABEL = re.compile(r"(?:^|(?<=[\s,;(]))([^\W\d][\w']*(?:\([^()=]*\))?) *=")
_WRAPPED = re.compile(r"(?:c|(?:np\.)?array|vec|list)? *[(<](.*)[)>](?:\^\(?t\)?|'|t)?", re.DOTALL)
_MOST_READINGS = 16
_DATE_SERIALS = range(43_831, 51_136)  # how a spreadsheet stores the days from 2020 to 2039


def is_blank(text: str) -> bool:
    return not text or bool(_BLANK.fullmatch(text))


def is_date_serial(numbers: Sequence[Q | None], key: Sequence[Q]) -> bool:
    """Whether a lone number is what a spreadsheet stores for a date, and nothing like the key."""
    first = numbers[0] if len(numbers) == 1 else None
    return first is not None and first.denominator == 1 and first.numerator in _DATE_SERIALS and abs(key[0]) < 1000


@lru_cache(maxsize=65536)
def _plain(text: str) -> Q:
    return from_text(text)


def _check_length(text: str, allowances: int) -> None:
    """A long list may be long, but no one number or word in it."""
    limit = limits.ANSWER_LENGTH
    if len(text) > limit and (len(text) > limit * allowances or max(map(len, re.split(r"[\s,;]", text))) > limit):
        raise Unreadable("it is too long")


def read_numbers(text: str, length: int = 1) -> list[Reading]:
    """Every honest reading of a number, or of a vector of known length."""
    _check_length(text, 1 + length // 10)
    if (match := _PLAIN_LIST.fullmatch(text)) and len(items := match[2].replace(";", ",").split(", ")) == length:
        return [tuple(map(_plain, items))]
    try:
        return _whole(text, length)
    except Unreadable:
        if length > 1 and (readings := _box_by_box(text, length)):
            return readings
        raise


def _box_by_box(text: str, length: int) -> list[Reading]:
    """A list whose numbers can be told apart, though it cannot be read as a whole."""
    inside = unwrap(normalise(text))
    cuts = [inside.split(";"), text.split(";")] if ";" in inside else [split(inside, r",\s")]
    boxes: list[list[Reading]] = []
    causes = []
    for at, piece in enumerate(_in_order(next((cut for cut in cuts if len(cut) == length), [])), 1):
        try:
            boxes.append([(None,)] if is_blank(piece) else _whole(piece, 1))
        except Unreadable as cause:
            boxes.append([(None,)])
            causes.append(_ONE_BOX.format(number=at, count=length, cause=cause))
    if all(box == [(None,)] for box in boxes):
        return []
    if causes:
        raise Unreadable(causes[0], combinations(boxes))
    return combinations(boxes)


def combinations(components: Sequence[Sequence[Reading]]) -> list[Reading]:
    # One student keeps to one decimal mark, so the last reading of every component is never cut off.
    choices = [*islice(product(*components), _MOST_READINGS), [own[-1] for own in components]]
    return list(dict.fromkeys(sum(choice, ()) for choice in choices))


def _whole(text: str, length: int) -> list[Reading]:
    text = normalise(text)
    if is_date(text):
        raise Unreadable(DATE)
    if re.search(r"\bor\b|±|\+/-", text):
        raise Unreadable("it gives more than one answer")
    if ERROR_CELL.fullmatch(text):
        raise Unreadable("a spreadsheet has put an error in its place")
    text = re.sub(r"^\(?\d*[a-z]\)\s+|^\d+[a-z][.:]\s+", "", text)  # the part's own label
    text = re.sub(r"(?<![^\W\d])([^\W\d][\w']*+) *+:=?|\bis\b", r"\1=", text)
    if length == 1:
        text = re.sub(r"^[^\W\d]\w* *(?:[<>]=?|[≤≥])", "", text)  # a threshold, given as its split
        return read_chain(text, _single)
    try:
        return read_chain(text, lambda side: _vector(side, length))
    except Unreadable:
        if "=" not in text:
            raise
        return _vector(text, length)


def _single(text: str) -> list[Reading]:
    try:
        found = values(text)
        # Where the question asks for a percentage, 19% is 19.
        percentages = (
            [100 * value for value in found if abs(value) * 100 >= 1] if re.fullmatch(r"[-+\d.,\s]+% *", text) else []
        )
        return [(value,) for value in (*found, *percentages)]
    except Unreadable:
        if (given := _count_numbers(text)) > 1:
            raise Unreadable(f"1 number expected, {given} given") from None
        raise


def unwrap(text: str) -> str:
    for _ in range(3):
        match = _WRAPPED.fullmatch(text)
        # In "(1), (2)" the first and last brackets are not a pair.
        if not match or min(accumulate((sign == "(") - (sign == ")") for sign in match[1]), default=0) < 0:
            break
        text = match[1].strip(" ")
    return text


def _splits(text: str) -> list[list[str]]:
    """The ways to cut a list into components, likeliest first."""
    if ";" in text:
        pieces = split(text, ";")
        return [pieces, pieces[:-1]] if not pieces[-1].strip() else [pieces]
    text = re.sub(r",?\s+(?:and|&)\s+", ", ", text).strip().rstrip(",")
    spaced = re.sub(r"(^|\s)([-+])\s+", r"\1\2", re.sub(r"\s*([=/*^])\s*", r"\1", text))
    mixed = [
        piece.replace("\0", " ") for piece in split(re.sub(r"(?<![\d/.,])(\d+) (\d+/\d+)", "\\1\0\\2", spaced), r"\s+")
    ]
    cuts = [split(text, separator) for separator in (r",(?=[\s+(-])", ",", r",?\s*[\n\t|]\s*")]
    # "1, 2 3" is no pair, and "5 + 3" no pair either.
    return cuts if re.search(r",\s|\s\+\s", text) else [*cuts, split(spaced, r"\s+"), mixed]


def _vector(text: str, length: int) -> list[Reading]:
    text = unwrap(text)
    readings: list[Reading] = []
    failure = None
    for pieces in _splits(text):
        if len(pieces) != length or (";" not in text and not all(map(str.strip, pieces))):
            continue
        try:
            if any(is_date(piece.strip()) for piece in pieces):
                raise Unreadable(DATE)
            components = [read_chain(piece, _single) if piece.strip() else [(None,)] for piece in _in_order(pieces)]
            readings += combinations(components)
        except Unreadable as error:
            failure = failure or error
    if readings:
        return list(dict.fromkeys(readings))
    given = _count_numbers(text)
    raise failure or Unreadable(
        f"{count(length, 'number')} expected, {given} given" if given else "it is not a list of numbers"
    )


def _in_order(pieces: list[str]) -> list[str]:
    """Put "r2 = -1, r1 = 1.5" and "right = 3, left = 2" in their proper order."""
    names = [match[1] if (match := _LABEL.search(piece.strip())) else "" for piece in pieces]
    numbers = [re.findall(r"\d+", name) for name in names]
    if all(numbers) and len({re.sub(r"\d+", "", name) for name in names}) == 1:
        return [
            piece
            for _, piece in sorted(zip(([*map(int, found)] for found in numbers), pieces), key=lambda pair: pair[0])
        ]
    if len(names) == 2 and re.search(r"right|r\)?$", names[0]) and re.search(r"left|l\)?$", names[1]):
        return pieces[::-1]
    return pieces


def _count_numbers(text: str) -> int:
    for pieces in _splits(unwrap(text)):
        with suppress(Unreadable):
            return len([values(piece.rpartition("=")[2]) for piece in pieces if piece.strip()])
    return 0


def read_options(text: str, options: Sequence[str], several: bool) -> frozenset[int]:
    """The positions of the chosen options, given by letter or by their own words."""
    _check_length(text, len(options))
    chosen = _options_named(text, options)
    if chosen is None and several:
        named = [_options_named(piece, options) for piece in re.split(r"[;\n]", text) if piece.strip()]
        chosen = None if None in named else frozenset().union(*filter(None, named))
    if chosen is None:
        raise Unreadable(
            f"it is not {'a list of letters' if several else 'a letter'} from A to {chr(64 + len(options))}"
        )
    if len(chosen) > 1 and not several:
        raise Unreadable(f"1 option expected, {len(chosen)} given")
    return chosen


def _options_named(text: str, options: Sequence[str]) -> frozenset[int] | None:
    def bare(words: str) -> str:
        return re.sub(r"[\s*]", "", normalise(words))

    letters = "abcdefghijklmnopqrstuvwxyz"[: len(options)]
    plain = re.sub(r"\b(?:and|options?)\b|[\s,;.:()&+*]", "", normalise(text))
    if len(plain) > 1 or plain not in letters:
        words, lettered = bare(text), re.match(r"\(?([a-z])[).:-]+(.+)", bare(text))
        for position, option in enumerate(map(bare, options)):
            if words == option or (lettered and lettered.groups() == (letters[position], option)):
                return frozenset([position])
    if plain and set(plain) <= set(letters) and len(set(plain)) == len(plain):
        return frozenset(map(letters.index, plain))
    # The start or the end of just one option, such as "spam" for "Spam, +1".
    typed, *offered = (re.findall(r"[-+]?\d[\d./]*|[^\W\d]+", normalise(words)) for words in (text, *options))
    ends = [at for at, words in enumerate(offered) if typed in (words[: len(typed)], words[-len(typed) :])]
    return frozenset(ends) if typed and len(ends) == 1 else None
