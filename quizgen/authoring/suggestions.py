"""Adding the rules of a suggested-mistakes file to the templates that they are for."""

from collections.abc import Sequence
from typing import Any

import yaml

from quizgen.engine.specs import Strict

from .document import Document
from .mistakes import mistakes_of
from .template import Entry, load_problem
from .validation import validate


class _Suggestion(Strict):
    problem: int
    mistakes: dict[str, dict[str, Any]] = {}  # noqa: RUF012


class _Suggestions(Strict):
    suggested: list[_Suggestion] = []  # noqa: RUF012


def holds_suggestions(document: Document) -> bool:
    return "suggested" in document.data and "parts" not in document.data


def with_suggestions(entries: Sequence[Entry], document: Document) -> dict[int, str]:
    """The new text of each template that gains a mistake, by its position. Comments in it are not kept."""
    texts: dict[int, str] = {}
    for number, suggestion in enumerate(validate(document, _Suggestions).suggested):
        if not 1 <= suggestion.problem <= len(entries):
            mend = f"Give a number from 1 to {len(entries)}."
            raise document.place("suggested", number).error(f"the set has no problem {suggestion.problem}", mend)
        entry = entries[position := suggestion.problem - 1]
        # Compiled here first, so that an error names this file's line.
        mistakes_of(load_problem(entry), suggestion.mistakes, document, "suggested", number)
        template = Document(texts.get(position, entry.text), entry.file).data
        mistakes = template.get("mistakes", {}) | suggestion.mistakes
        if mistakes != template.get("mistakes", {}):
            texts[position] = yaml.safe_dump(template | {"mistakes": mistakes}, sort_keys=False, allow_unicode=True)
    return texts
