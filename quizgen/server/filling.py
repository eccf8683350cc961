"""Putting values into a rendered form, so that the shared layouts need not know of them, nor the browser a script."""

import re
from collections.abc import Mapping, Sequence

from markupsafe import escape

# Users' text is escaped by now, so only a layout can have written these.
_FIELD = re.compile(r'<(input|textarea)\b([^>]*?\bname="([^"]*)"[^>]*?)/?>')
_TICKED, _FIXED = re.compile(r'\btype="(?:radio|checkbox)"'), re.compile(r'\btype="(?:hidden|submit)"')
_VALUE = re.compile(r'\svalue="([^"]*)"')


def filled(page: str, values: Mapping[str, Sequence[str]]) -> str:
    """Boxes that share a name take its values in turn."""
    remaining = {name: iter(own) for name, own in values.items()}

    def fill(field: re.Match[str]) -> str:
        tag, attributes, name = field.groups()
        if name not in values or _FIXED.search(attributes):
            return field[0]
        if _TICKED.search(attributes):
            is_ticked = (own := _VALUE.search(attributes)) and own[1] in values[name]
            return f"<input{attributes.removesuffix(' checked')}{' checked' if is_ticked else ''}>"
        text = escape(next(remaining[name], ""))
        return f"{field[0]}{text}" if tag == "textarea" else f'<input{_VALUE.sub("", attributes)} value="{text}">'

    return _FIELD.sub(fill, page) if values else page
