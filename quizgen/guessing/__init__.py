"""Finding the ways in which a student could get a problem right without working it."""

from collections.abc import Iterator, Sequence

from quizgen.engine.variant import Variant

from .regularities import fixed_answers, fixed_splits
from .shortcuts import Shortcuts


def guessable(dealt: Sequence[Variant]) -> Iterator[str]:
    """A warning for each, from different variants of one problem."""
    shortcuts = Shortcuts(dealt)
    yield from fixed_splits(dealt)
    for part in dealt[0].problem.parts:
        found = [*fixed_answers(part, dealt)] or [*shortcuts.of(part)]
        yield from (f"part {part.letter}: {warning}" for warning in (*found, *part.cues(dealt)))
