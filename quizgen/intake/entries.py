"""A submission as an entry for the ledger: whose it is, or why it cannot be marked."""

from collections.abc import Iterable

from msgspec.structs import replace

from quizgen.errors import Place, count, excerpt, listed
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import REVISED, Attribution, Entry, Ledger, key_of
from quizgen.store.manifest import Student, version_letter

from .answer_files import Submission
from .matching import Directory
from .responses import BY_ORDER

_MOST_SUGGESTIONS = 200


class Registrar:
    def __init__(self, issued: IssuedSet, directory: Directory) -> None:
        self.issued, self.directory = issued, directory
        # "Q3" names the only part of problem 3.
        self._aliases = {labels[0][:-1]: labels[0] for labels in issued.labels if len(labels) == 1}
        self._suggestions = 0

    def _label(self, written: str) -> str:
        return self._aliases.get(written, written)

    def _in_order(self, answers: dict[str, str]) -> dict[str, str]:
        """A quiz's unlabelled questions are the set's parts, if there are just as many."""
        fits = len(answers) == len(self.issued.parts) and all(label.startswith(BY_ORDER) for label in answers)
        return dict(zip(self.issued.parts, answers.values())) if fits else answers

    def labels(self, submission: Submission) -> Iterable[str]:
        answers = submission.answers
        return answers if answers.keys() <= self.issued.parts.keys() else map(self._label, self._in_order(answers))

    def introduce(self, submission: Submission) -> None:
        if len(owners := self.directory.owners(submission)) == 1:
            self.directory.introduce(submission.introduces, owners[0])

    def entry(self, submission: Submission) -> Entry:
        answers = dict(zip(self.labels(submission), submission.answers.values()))
        owners = self.directory.owners(submission)
        entry = Entry(
            "",
            "",
            answers,
            submission.issue,
            time=submission.time,
            clock=submission.clock,
            day_first=submission.day_first,
            saved=submission.saved,
            file=submission.place.file,
            line=submission.place.line,
            vouched=bool(submission.token or submission.uploader or not submission.inside),
        )
        if self.issued.manifest.versions and not submission.token:
            entry.version = version_letter(submission.version)
        # The name of a file that the instructor passes may only look like a platform's.
        if submission.uploader and (submission.inside or self.directory.uploaders(submission)):
            entry.sender, entry.sequence = submission.uploader[0], submission.sequence
            entry.flagged_late = submission.flagged_late
        if cause := self._refusal(submission, entry, owners):
            entry.fault = f"not marked: {cause}"
            entry.concerns = tuple(owner.id for owner in owners) or (excerpt(submission.claimed_student, 200),)
            if not submission.fault and (not owners or self._has_unknown_uploader(submission, entry)):
                entry.claim = Attribution(
                    submission.who,
                    submission.hints,
                    submission.uploader,
                    submission.set,
                    submission.token,
                    submission.accounts,
                )
            entry.key = key_of(entry.concerns, submission.content, submission.token, *_said(entry))
            return entry
        return _assigned(entry, owners[0])

    def _refusal(self, submission: Submission, entry: Entry, owners: list[Student]) -> str:
        if submission.fault:
            return submission.fault
        if submission.set and submission.set != self.issued.manifest.set:
            return "it is for another set"
        if len(owners) > 1:
            return f"it points to different students ({', '.join(owner.id for owner in owners)})"
        if not owners:
            return self._unknown(submission)
        sheets = [(sheet.issue, sheet.token) for sheet in owners[0].sheets]
        if (submission.set or submission.issue) and (submission.issue, submission.token) not in sheets:
            return "it does not match any sheet issued to this student"
        if cause := self._about_its_version(submission, entry, owners[0]):
            return cause
        if self._has_unknown_uploader(submission, entry):
            return (
                f"its uploader '{excerpt(submission.uploader[-1])}' matches no one student, so it may be someone "
                "else's; if it is theirs, pass that file by itself"
            )
        if entry.answers and self.issued.parts.keys().isdisjoint(entry.answers):
            return self._no_parts(list(entry.answers))
        return ""

    def _about_its_version(self, submission: Submission, entry: Entry, student: Student) -> str:
        letters = [own.version for own in self.issued.manifest.versions]
        if entry.version and entry.version not in letters:
            return f"there is no version '{excerpt(entry.version)}', only {listed(letters, 26)}"
        if not entry.version and not submission.token and self.issued.manifest.unnamed and student.sheets[-1].version:
            return "it does not say which version it answers; put the letter in a column headed version"
        return ""

    def _has_unknown_uploader(self, submission: Submission, entry: Entry) -> bool:
        return bool(entry.sender) and not self.directory.uploaders(submission)

    def _no_parts(self, labels: list[str]) -> str:
        if labels[0].startswith(BY_ORDER):
            return (
                f"the quiz has {count(len(labels), 'question')} and the set {count(len(self.issued.parts), 'part')}; "
                "start each question's text, or its heading, with the part's label"
            )
        return f"there is no part {listed((f'{label!r}' for label in labels), 5)}"

    def _unknown(self, submission: Submission) -> str:
        self._suggestions += 1
        named, words = submission.claimed_student, [*submission.who, *submission.hints[:2]]
        cause = f"unknown student '{excerpt(named)}'" if named else "it names no student"
        if self._suggestions <= _MOST_SUGGESTIONS and (nearest := self.directory.nearest(words)):
            return f"{cause}; the nearest match is {nearest.id}{f' ({nearest.name})' if nearest.name else ''}"
        return cause

    def match_again(self, ledger: Ledger) -> None:
        """Give work that matched nobody to a student who has been added, or whose account has been named, since."""
        for old in ledger.entries.values():
            # A numbered account, unlike a name, stays one student's.
            if old.student and ":" in old.sender and (student := self.directory.find(old.student)):
                self.directory.introduce(old.sender, student)
        for old in ledger.standing():
            if not (claim := old.claim):
                continue
            submission = Submission(Place(old.file), old.answers, claim.who, claim.hints, claim.uploader)
            submission.set, submission.token, submission.issue = claim.set, claim.token, old.issue
            submission.accounts = claim.accounts
            owners = self.directory.owners(submission)
            if owners and not self._refusal(submission, old, owners):
                ledger.add(_assigned(replace(old, fault="", concerns=(), claim=None), owners[0]))
                ledger.note(REVISED, old.key)


def _said(entry: Entry) -> tuple[object, ...]:
    return entry.answers, entry.issue, entry.time, entry.sender, entry.sequence, *filter(None, [entry.version])


def _assigned(entry: Entry, student: Student) -> Entry:
    entry.student, entry.sheets = student.id, len(student.sheets)
    entry.issue = 1 if entry.version else entry.issue  # a reissued sheet has numbers of its own
    entry.key = key_of(student.id, *_said(entry))
    return entry
