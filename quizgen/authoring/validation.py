"""Checking a YAML document against a model, with the error in plain words and at its line."""

import re
from typing import Any, TypeVar, get_args

import msgspec
from msgspec import Struct

from quizgen.errors import excerpt, suggest

from .document import Document

QUOTE_COMMAS = "Inside { }, put single quotes around text that holds a comma."
Spec = TypeVar("Spec", bound=Struct)
_PLAIN_WORDS = {
    "array": "a list",
    "object": "a set of keys",
    "str": "text",
    "int": "a whole number",
    "bool": "true or false",
}


def _fields(annotation: Any) -> dict[str, Any]:
    """The keys of the struct that an annotation holds, however deep in lists and unions."""
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return {known.encode_name: known.type for known in msgspec.structs.fields(annotation)}
    return next(filter(None, map(_fields, get_args(annotation))), {})


def validate(document: Document, model: type[Spec]) -> Spec:
    try:
        return msgspec.convert(document.data, model, strict=False)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at ")
    route = [key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", where)]
    keys = [key for key in route if isinstance(key, str)]

    def fields(depth: int) -> dict[str, Any]:
        found = _fields(model)
        for key in keys[: len(keys) + 1 + depth]:
            found = _fields(found.get(key)) or found
        return found

    if unknown := re.search(r"unknown field `(.*)`", cause, re.DOTALL):
        key = unknown[1]
        if key[:1].isdigit():
            raise document.place(*route, key).error(
                f"a comma cuts off '{excerpt(key)}'", "Inside { }, write decimals with a point, and quote text."
            )
        mend = suggest(key, fields(-1)) if key.isidentifier() else QUOTE_COMMAS
        raise document.place(*route, key).error(f"'{excerpt(key)}' is not a known key here", mend)
    if missing := re.search(r"missing required field `(.*)`", cause):
        raise document.place(*route).error(f"'{missing[1]}' is missing", "Add it.")
    if invalid := re.search(r"Invalid enum value '(.*)'", cause):
        allowed = re.findall(r"'([\w-]+)'", str(fields(-2)[keys[-1]]))
        raise document.place(*route).error(
            f"'{keys[-1]}' cannot be '{excerpt(invalid[1])}'", suggest(invalid[1], allowed)
        )
    cause = re.sub(r"`([^`]*)`", lambda match: _PLAIN_WORDS.get(match[1].split(" |")[0], "nothing"), cause)
    mend = "Put single quotes around text that holds a colon or a brace." if "text, got" in cause else "Correct it."
    raise document.place(*route).error(f"'{keys[-1] if keys else 'the file'}': {cause[0].lower()}{cause[1:]}", mend)
