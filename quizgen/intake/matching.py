"""Whose a submission is."""

import re
from collections.abc import Iterable, Sequence

from quizgen.errors import Place, excerpt
from quizgen.platforms import PLATFORMS
from quizgen.store.manifest import Student

from .answer_files import Submission
from .roster import folded
from .tables import simplified


def _as_number(identifier: str) -> str:
    """An id apart from what a spreadsheet changes when it reads one as a number: zeros, and marks of thousands."""
    if re.fullmatch(r"\d{1,3}(?:[ ,.]\d{3})+", identifier):
        identifier = re.sub(r"\D", "", identifier)
    return re.sub(r"^0+(?=\d+$)", "", identifier.removesuffix(".0"))


def _words(name: str) -> list[str]:
    """A download drops a name's apostrophes, and puts a space for its underscores."""
    return re.findall(r"[^\W_]+", re.sub("['’`ʼ]", "", folded(name)))


def name_key(name: str) -> str:
    return " ".join(sorted(_words(name)))


def _name_keys(name: str) -> list[str]:
    """Also the name run together, starting at any word, as in a download's file names."""
    words = _words(name)[:8]
    return [name_key(name), *(simplified("".join(words[at:] + words[:at])) for at in range(len(words)))]


def _platform_aliases(student: Student) -> list[str]:
    return [alias for own in PLATFORMS.values() for alias in own.aliases(student)] if student.platform else []


def _unique(pairs: Iterable[tuple[str, Student]]) -> dict[str, Student | None]:
    """A key that two students share points to neither."""
    index: dict[str, Student | None] = {}
    for key, student in pairs:
        if key:
            index[key] = student if index.get(key, student) is student else None
    return index


def _distinct(found: Iterable[Student | None]) -> list[Student]:
    return list({student.id: student for student in found if student}.values())


def _pieces(hint: str) -> list[str]:
    """What lies on either side of each separator."""
    return [side for gap in re.finditer(r"[\s_-]+", hint) for side in (hint[: gap.start()], hint[gap.end() :])]


class Directory:
    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self._ids = {folded(student.id): student for student in students}
        self._accounts: dict[str, Student] = {}  # those that the roster does not give
        self._others: list[dict[str, Student | None]] = []

    def _indexes(self) -> list[dict[str, Student | None]]:
        """Built on first need: most classes match on the id alone."""
        if not self._others:
            aliases = [
                (folded(alias), student)
                for student in self.students
                for alias in (student.id, student.email, *_platform_aliases(student))
            ]
            self._others = [
                _unique(aliases),
                _unique((_as_number(alias), student) for alias, student in aliases),
                _unique((key, student) for student in self.students for key in _name_keys(student.name)),
                _unique((sheet.token, student) for student in self.students for sheet in student.sheets),
            ]
        return self._others

    def find(self, identifier: str) -> Student | None:
        """By id or email, ignoring case and, where that leaves one student, lost leading zeros."""
        key = folded(identifier.strip())
        if student := self._ids.get(key):
            return student
        aliases, unpadded, *_ = self._indexes()
        return aliases.get(key) or unpadded.get(_as_number(key))

    def require(self, identifier: str, place: Place) -> Student:
        if student := self.find(identifier):
            return student
        nearest = self.nearest([identifier])
        mend = f"Did you mean '{nearest.id}'?" if nearest else "students.csv lists the ids."
        raise place.error(f"there is no student '{excerpt(identifier)}'", mend)

    def introduce(self, account: str, student: Student) -> None:
        self._accounts.setdefault(account, student)

    def uploaders(self, submission: Submission) -> list[Student]:
        """By the platform's account, or else by the name that it gives. Several mean that its name is ambiguous."""
        if not submission.uploader:
            return []
        account, names = submission.uploader[0], self._indexes()[2]
        found = [self.find(account) or self._accounts.get(account), *map(self.find, submission.accounts)]
        for name in () if any(found) else submission.uploader:
            found.append(names.get(name_key(name), names.get(simplified(name))))
        return _distinct(found)

    def _hinted(self, hints: Sequence[str]) -> list[Student | None]:
        """By the file's whole name, or else by words in it that are not part of a longer match."""
        if whole := self.find(hints[0]) if hints else None:
            return [whole]
        found = {hint: student for hint in hints if (student := self.find(hint) or self._indexes()[3].get(hint))}
        pieces = {piece for hint in found for piece in _pieces(hint)}
        return [student for hint, student in found.items() if hint not in pieces]

    def owners(self, submission: Submission) -> list[Student]:
        """Every student whom a submission points to. Only one means that it is theirs."""
        found = [self.find(identifier) for identifier in submission.who]
        if submission.who and not submission.token:
            # A file that bears one student's id cannot speak for another. A short number is only a count.
            found += [self._ids.get(folded(own)) for own in submission.named_for if len(own) > 2 or not own.isdigit()]
        if submission.token or submission.uploader or not submission.who:
            tokens = self._indexes()[3]
            found += [tokens.get(submission.token), *self.uploaders(submission)]
            if not any(found) and not submission.who:
                found = self._hinted(submission.hints)
        return _distinct(found)

    def nearest(self, words: Iterable[str]) -> Student | None:
        from difflib import get_close_matches

        aliases, _, names, _ = self._indexes()
        for word in words:
            if named := names.get(name_key(word[:200])):
                return named
        for word in words:
            key = folded(word[:200])
            # Comparing with everyone would make a wrong file slow to report in a large class.
            pool = (
                aliases
                if len(aliases) < 2000
                else [alias for alias in aliases if alias[:-3] == key[:-3] or alias[-3:] == key[-3:]]
            )
            for close in get_close_matches(key, pool, n=3):
                if aliases[close]:
                    return aliases[close]
        return None
