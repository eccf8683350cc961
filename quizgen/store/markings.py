"""What a person decided about a written answer. The ledger keeps every decision, and the latest stands."""

from collections.abc import Mapping

import msgspec

from quizgen.files.keeping import digest

TO_MARK = "to-mark"  # the folder, in the grades, with a file of all the answers to each written part


class Marking(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """`met` has the positions of the rubric's items that apply, so that their points can change afterwards.
    It is None while there is only a comment."""

    student: str
    part: str
    met: tuple[int, ...] | None
    comment: str = ""
    by: str = ""  # the marker, or the file that the marks came in

    @property
    def version(self) -> str:
        return digest(msgspec.json.encode((self.met, self.comment)))[:6]


Markings = Mapping[str, Marking]  # by `marking_id`


def marking_id(student: str, part: str, issue: int, text: str, redraw: int = 0) -> str:
    """A marking belongs to these very words about these very numbers, so a change to either waits to be marked again.
    `redraw` is the entry's. A paper version's is negative and can be renumbered, so it is left out."""
    return digest(msgspec.json.encode((student, part, issue, text.split(), *[redraw] * (redraw > 0))))[:16]
