"""Who may use a set's console. Each set keeps its own list, so a sign-in reaches only the sets that it was given."""

from datetime import datetime

import msgspec

from quizgen.files import times
from quizgen.files.keeping import digest
from quizgen.store.desk import Desk, Shelf

INSTRUCTOR, ASSISTANT = "instructor", "assistant"
OWNER = "owner"  # the id of whoever runs the server


class Member(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    role: str
    course: str = ""  # where a platform's launch is what signs them in
    revoked: bool = False

    @property
    def is_instructor(self) -> bool:
        return self.role == INSTRUCTOR


class SignIn(msgspec.Struct, frozen=True, omit_defaults=True):
    member: str
    expires: datetime | None = None


class Staff:
    """Only the digest of a sign-in's token is kept."""

    def __init__(self, desk: Desk) -> None:
        self.members, self._sign_ins = Shelf(desk, "staff", Member), Shelf(desk, "sign-ins", SignIn)

    def holder(self, token: str) -> Member | None:
        sign_in = self._sign_ins.get(digest(token))
        if not sign_in or (sign_in.expires and sign_in.expires < times.now()):
            return None
        return None if (member := self.members[sign_in.member]).revoked else member

    def admit(self, member: Member, token: str, expires: datetime | None = None) -> None:
        """A lasting sign-in takes the place of the member's earlier ones."""
        now = times.now()
        ended = [
            key
            for key, own in self._sign_ins.items()
            if (own.expires and own.expires < now) or (own.member == member.id and not expires)
        ]
        self.members[member.id] = member
        self._sign_ins.change({**dict.fromkeys(ended), digest(token): SignIn(member.id, expires)})

    def copy(self, member: Member, other: "Staff") -> None:
        """Let the link that a member has for another set open this one too."""
        self.members[member.id] = member
        self._sign_ins.change({key: own for key, own in other._sign_ins.items() if own.member == member.id})

    def sign_out(self, member: str) -> None:
        self._sign_ins.change({key: None for key, own in self._sign_ins.items() if own.member == member})

    def set_revoked(self, member: str, revoked: bool) -> None:
        self.sign_out(member)
        self.members[member] = msgspec.structs.replace(self.members[member], revoked=revoked)
