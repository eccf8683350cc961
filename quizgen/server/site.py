"""The sets that one server serves, and who a token belongs to."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request

from quizgen.errors import InputError
from quizgen.files import times
from quizgen.files.staging import staged
from quizgen.store.desk import Shelf
from quizgen.store.manifest import Student

from .address import Address
from .flushing import Flusher
from .links import new_token
from .served_set import ServedSet
from .staff import INSTRUCTOR, OWNER, Member
from .throttle import Throttle
from .web import Refusal, too_fast

if TYPE_CHECKING:
    from .lti.tool import Tool

CONSOLE_FILE = "console-link.txt"


class Site:
    def __init__(self, folders: list[Path], address: Address, closing: ExitStack) -> None:
        self.address, self.sets = address, dict[str, ServedSet]()
        self.flusher = Flusher()
        self.lti: Tool | None = None
        self.messages: dict[str, str] = {}  # for the next page of each sign-in
        self.pace, self._guesses = Throttle(300, 5), Throttle(100, 1)
        for at, folder in enumerate(folders):
            if folder.resolve() in [other.resolve() for other in folders[:at]]:
                raise InputError("is given twice", "Name each set once.", folder)
            served = ServedSet(folder, address, self.flusher, closing)
            if (twin := self.sets.setdefault(served.id, served)) is not served:
                raise InputError(f"holds the same sheets as {twin.folder}", "Serve only one of them.", folder)
        self._owners = [Shelf(served.desk, OWNER, str) for served in self.sets.values()]
        # The newest, so that a set which was not being served cannot bring back a link that was replaced.
        newest = max((own for own in self._owners if own), key=lambda own: own["since"], default=None)
        self.seat_owner(*((newest["token"], newest["since"]) if newest else (new_token(),)))

    def seat_owner(self, token: str, since: str = "") -> None:
        """Whoever runs the server has one link for all its sets. It is kept in a file, and not in a log."""
        self.console = self.sign_in_url(token)
        for served, shelf in zip(self.sets.values(), self._owners):
            served.staff.admit(Member(OWNER, "Instructor", INSTRUCTOR), token)
            shelf.change({"token": token, "since": since or times.now().isoformat()})
            with staged(served.target) as stage:
                stage.write(CONSOLE_FILE, f"{self.console}\n")
                stage.path(CONSOLE_FILE).chmod(0o600)

    def sign_in_url(self, token: str) -> str:
        return self.address.url(f"/sign-in/{token}")

    def path(self, path: str) -> str:
        return self.address.prefix + path

    def unknown(self, request: Request, refusal: Refusal) -> Refusal:
        """Wrong tokens are counted by address. A right one is never refused for a neighbour's guesses."""
        return refusal if self._guesses.allows(request.client.host if request.client else "") else too_fast()

    def student(self, token: str) -> tuple[ServedSet, Student] | None:
        for served in self.sets.values():
            if who := served.links.holder(token):
                served.refresh()
                return (served, served.students[who]) if who in served.students else None
        return None

    def memberships(self, token: str) -> list[tuple[ServedSet, Member]]:
        return [(served, member) for served in self.sets.values() if (member := served.staff.holder(token))]


def site_of(request: Request) -> Site:
    return request.app.state.site
