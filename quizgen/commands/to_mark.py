"""grades/to-mark: for each written part, a file of all the answers. Ticks made in it are read at the next grading."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.errors import InputError, count
from quizgen.files.keeping import Keeper, digest
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.grader.outcome import Standing
from quizgen.intake import marking_files as files
from quizgen.store.issued import IssuedSet
from quizgen.store.ledger import Ledger
from quizgen.store.markings import TO_MARK


class MarkingFiles:
    def __init__(self, issued: IssuedSet, ledger: Ledger) -> None:
        self.issued, self.ledger, self.folder = issued, ledger, ledger.path.parent / TO_MARK
        self.notes: list[str] = []
        self._read: dict[Path, str] = {}  # a digest of each file whose edits are all in the ledger

    def take_own(self) -> None:
        """Read the folder, with any copies that a spreadsheet saved there."""
        found = (path for path in sorted(self.folder.glob("[!.~]*")) if path.suffix.lower() in files.TABLES)
        for path in self.take(list(found)):
            mend = f"Put back its first row, with the heading '{files.CODE}', or move it out of this folder."
            raise InputError("is not a file of answers to mark", mend, path)

    def take(self, paths: Sequence[Path], encoding: str = "") -> list[Path]:
        """Put the ticks of any marking files in the ledger. Returns the other paths."""
        others = []
        for path in (path for path in paths if path.resolve() != self.folder.resolve()):
            content = path.read_bytes() if path.parent == self.folder and path.is_file() else b""
            if not self.issued.written or (rows := files.read_marking_file(path, self.issued, encoding)) is None:
                others.append(path)
            else:
                self.notes += files.record_ticks(self.ledger, rows)
                self._read[path] = "" if any(row.has_more for row in rows) else digest(content)
        return others

    def write(self, keeper: Keeper, standings: Sequence[Standing]) -> Iterator[str]:
        """Yields what the instructor must know."""
        yield from self.notes
        for label in self.issued.written:
            name, (header, *rows) = f"{TO_MARK}/{label}.csv", self._rows(label, standings)
            if read := self._read.get(self.folder / f"{label}.csv"):
                keeper.written[name] = read  # its edits are kept, in the ledger
            keeper.write(name, csv_bytes([header, *rows]))
            if waiting := sum(not row[2] for row in rows):
                yield (
                    f"Part {label} has {count(waiting, 'answer')} to mark in {self.folder / f'{label}.csv'}. Put "
                    f"{files.TICK} under each item that an answer meets, or {files.NO_TICK} if it meets none; then "
                    "save, and grade again."
                ) + " The console's queue shows handwritten answers." * bool(self.ledger.scans.pages)

    def _rows(self, label: str, standings: Sequence[Standing]) -> Iterator[list[str]]:
        _, part = self.issued.parts[label]
        items = range(len(part.rubric))
        varies = [at for at in items if part.rubric[at].text.needs]
        headings = (as_text(files.item_heading(part, at)) for at in items)
        yield [files.STUDENT, files.ANSWER, *headings, files.COMMENT, *[files.OWN_RUBRIC] * bool(varies), files.CODE]
        for result, outcome in standings:
            for _, answer, text, item in (own for own in outcome.written if own[0] == label):
                marking = self.ledger.markings.get(answer)
                met = marking.met if marking else None
                ticks = ["" if met is None else files.TICK if at in met else files.NO_TICK for at in items]
                row = [result.student.id, text, *ticks, marking.comment if marking else ""]
                if varies:
                    values = self.issued.variant(item).values
                    row.append(" ".join(f"({at + 1}) {part.rubric[at].text.fill(values)}" for at in varies))
                yield [*map(as_text, row), files.code_of(label, answer, marking)]
