"""YAML read as written: every scalar stays text, every value keeps its line, and size is bounded.

PyYAML's own loaders would make 0.1 a float, 010 an eight and "no" a False, and keep the last of two equal keys.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from quizgen import limits
from quizgen.errors import InputError, Place, excerpt
from quizgen.files.text import read_bytes

Route = tuple[str | int, ...]
_PARSER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_yaml(path: Path) -> str:
    """A YAML file's text. The format allows only Unicode, and marks anything but UTF-8 with a byte-order mark."""
    data = read_bytes(path, limits.TEMPLATE_BYTES)
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError("is not UTF-8 text", "Save the file as UTF-8.", path, line) from None


def _line(event: Any) -> int:
    return event.start_mark.line + 1


def _check_spaces(text: str, file: str) -> None:
    """Text copied from a web page can hold no-break spaces, which look right and which YAML takes for letters."""
    if found := re.search(r"(?m)^[ -]*(?:\w+:)?\xa0", text):
        place = Place(file, text.count("\n", 0, found.start()) + 1)
        raise place.error("has a no-break space", "Type the line's spaces again.") from None


class Document:
    """A mapping of plain dicts, lists and strings, with the line of each. Keys with empty values are left out."""

    def __init__(self, text: str, file: str, list_of: str = "") -> None:
        """With `list_of`, the file holds a list, which is given that key."""
        self.text, self.file = text, file
        self._lines: dict[Route, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = self._deepest = 0
        try:
            self._events = yaml.parse(text, _PARSER)
            roots = [
                self._value(next(self._events), (list_of,) if list_of else ())
                for event in self._events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except yaml.MarkedYAMLError as error:
            _check_spaces(text, file)
            unclosed = error.context_mark and any(
                word in (error.context or "") for word in ("flow", "quoted", "simple key")
            )
            mark = error.context_mark if unclosed else error.problem_mark
            raise InputError(
                f"is not valid YAML: {error.problem}",
                "Indent with spaces, close every bracket, and put single quotes around text that holds "
                "a colon, a brace or a backslash.",
                file,
                mark.line + 1 if mark else None,
            ) from None
        except (yaml.YAMLError, UnicodeError):
            found = yaml.reader.Reader.NON_PRINTABLE.search(text)
            place = Place(file, found and text.count("\n", 0, found.start()) + 1)
            raise place.error("holds a control character", "Remove it, and save the file as UTF-8.") from None
        del self._events
        roots = [root for root in roots if root is not None]
        if list_of:
            if len(roots) > 1 or not all(isinstance(root, list) for root in roots):
                raise InputError(f"must hold one list of {list_of}", "Start each one with a dash.", file, 1)
            roots = [{list_of: roots[0] if roots else []}]
        if len(roots) != 1 or not isinstance(roots[0], dict):
            _check_spaces(text, file)
            raise InputError(
                "must hold one set of keys", "Write each as its name, a colon, a space and its value.", file, 1
            )
        self.data: dict[str, Any] = roots[0]

    def place(self, *route: str | int) -> Place:
        """The line of a value, or of the nearest value that holds it."""
        while route and route not in self._lines:
            route = route[:-1]
        return Place(self.file, self._lines.get(route, 1))

    def _value(self, event: Any, route: Route) -> Any:
        place = Place(self.file, _line(event))
        block = isinstance(event, yaml.ScalarEvent) and event.style in ("|", ">")
        if block or route not in self._lines:
            self._lines[route] = _line(event) + block
        size_before, deepest_before = self._size, self._deepest
        self._deepest = len(route)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise place.error(f"*{event.anchor} names no anchor above it", "Define it first, or quote the text.")
            value, size, depth = self._anchors[event.anchor]
            self._grow(size, len(route) + depth, place)
        else:
            self._grow(1 + len(getattr(event, "value", "")) // 100, len(route), place)
            if event.tag and event.tag != "tag:yaml.org,2002:str":
                raise place.error(f"the tag '{excerpt(event.tag)}' is not allowed", "Remove it, or quote the text.")
            if isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style or event.value not in ("", "~", "null") else None
            else:
                value = self._collection(event, route)
            if event.anchor:
                self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - len(route))
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _grow(self, size: int, depth: int, place: Place) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if self._size > limits.YAML_VALUES:
            raise place.error(f"holds over {limits.YAML_VALUES:,} values once aliases are expanded", "Split the file.")
        if depth > limits.YAML_DEPTH:
            raise place.error(f"is nested over {limits.YAML_DEPTH} levels deep", "Flatten it.")

    def _collection(self, start: Any, route: Route) -> list[Any] | dict[str, Any]:
        items: list[Any] = []
        entries: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if isinstance(start, yaml.SequenceStartEvent):
                items.append(self._value(event, (*route, len(items))))
                continue
            place = Place(self.file, _line(event))
            if not isinstance(event, yaml.ScalarEvent):
                raise place.error("a key must be a plain word", "Put single quotes around text that starts with {{.")
            key = event.value
            if key in entries:
                raise place.error(f"'{excerpt(key)}' appears twice", "Rename or remove one of them.")
            self._lines[(*route, key)] = _line(event)
            value = self._value(next(self._events), (*route, key))
            if key == "<<" and isinstance(value, dict):
                merged = value
            else:
                # In braces, a key with no value is the tail of some text that held a comma: keep it, to be reported.
                entries[key] = "" if value is None and start.flow_style else value
        if isinstance(start, yaml.SequenceStartEvent):
            return items
        return {key: value for key, value in {**merged, **entries}.items() if value is not None}
