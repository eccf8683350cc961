"""Converting a text once for all the students in whose pages only its numbers differ.

A text's shape is the text without its numbers. It is converted with a stand-in for each number, and each student's
numbers are then put where the stand-ins came out.
"""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar, cast

from quizgen.errors import InputError

Convert = TypeVar("Convert", bound=Callable[..., str])

# Digits are part of the shape where they are no number: after ^ or _, TeX takes just one, and &#38; is a character.
_NUMBER = re.compile(r"([0-9](?<![\w^.#].)[0-9]*(?:\.[0-9]+)?)")
_STAND_IN = "70{:03d}.07"
_STAND_INS = re.compile(r"70([0-9]{3})\.07")


def once_for_each_shape(convert: Convert) -> Convert:
    """For a function of a text and of hashable options, whose result does not depend on how large a number is."""

    @lru_cache(maxsize=16384)
    def outline(shape: tuple[str, ...], *options: Hashable) -> str | None:
        """The result with %s for each number, if every stand-in comes out whole, once and in its turn."""
        text = shape[0] + "".join(_STAND_IN.format(at) + piece for at, piece in enumerate(shape[1:]))
        try:
            converted = convert(text, *options)
        except InputError:  # the message must quote the text as it was written
            return None
        is_whole = list(map(int, _STAND_INS.findall(converted))) == list(range(len(shape) - 1))
        return _STAND_INS.sub("%s", converted.replace("%", "%%")) if is_whole else None

    @wraps(convert)
    def filled(text: str, *options: Hashable) -> str:
        pieces = _NUMBER.split(text)
        found = outline(tuple(pieces[::2]), *options)
        return convert(text, *options) if found is None else found % tuple(pieces[1::2])

    return cast(Convert, filled)
