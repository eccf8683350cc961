"""Students as an instructor knows them."""

import unicodedata
from collections.abc import Iterable

from quizgen.files.text import natural_order
from quizgen.store.manifest import Student


class Roll:
    def __init__(self, students: Iterable[Student]) -> None:
        # Decomposed, Émile sorts among the E's.
        ordered = sorted(students, key=lambda own: natural_order(unicodedata.normalize("NFKD", own.name or own.id)))
        self._known = {
            own.id: (rank, f"{own.name} ({own.id})" if own.name else own.id, own.email)
            for rank, own in enumerate(ordered)
        }

    def name(self, student: str) -> str:
        return self._known[student][1]

    def of(self, students: Iterable[str]) -> tuple[list[str], list[str]]:
        """Their names in order, and the addresses of those who have one."""
        found = sorted(map(self._known.__getitem__, students))
        return [name for _, name, _ in found], [email for *_, email in found if email]
