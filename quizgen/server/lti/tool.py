"""This server as an LTI tool: its key, the platforms that it trusts, and which course may open which set."""

import asyncio
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import httpx
import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from msgspec.structs import replace

from quizgen.files import times
from quizgen.files.keeping import digest
from quizgen.server.links import new_token
from quizgen.server.site import Site
from quizgen.server.throttle import Throttle
from quizgen.store.decisions import ACT, Decision
from quizgen.store.desk import Desk, Shelf

from .courses import ASKING, LINKED, Course, Roll
from .platforms import Platform, read_platforms

if TYPE_CHECKING:
    from .deep_linking import Offer

_INVITATION_LASTS = timedelta(days=7)
_BACKDATED = 10  # seconds; Moodle refuses a token from even slightly in its future
_PEM = serialization.Encoding.PEM


class Tool:
    """What outlasts any one set is kept beside the --lti file."""

    def __init__(self, path: Path, site: Site, closing: ExitStack) -> None:
        self.site, self._listed = site, {own.id: own for own in read_platforms(path)}
        desk = Desk(path.with_name(f"{path.stem}-state.sqlite"), site.flusher.unflushed)
        closing.callback(desk.close)
        self.registered, self._settings = Shelf(desk, "platforms", Platform), Shelf(desk, "settings", str)
        self.placements = Shelf(desk, "placements", str)  # the set that each activity opens
        self._nonces, self.invitations = Shelf(desk, "nonces", datetime), Shelf(desk, "invitations", datetime)
        self.rolls = {key: Roll(served) for key, served in site.sets.items()}
        self.client = httpx.AsyncClient(timeout=20, headers={"user-agent": "quizgen"})
        self.key_sets: dict[str, tuple[datetime, dict[Any, Any]]] = {}  # by platform, with when each goes stale
        self.tokens: dict[tuple[str, str], tuple[datetime, str]] = {}  # by platform and scope, likewise
        self.key_fetches, self.fetching_keys = Throttle(5, 0.2), asyncio.Lock()
        self.offers: dict[str, Offer] = {}  # by ticket
        self._load_key()

    def _load_key(self) -> None:
        if "key" not in self._settings:
            form = _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            self._settings["key"] = rsa.generate_private_key(65537, 2048).private_bytes(*form).decode()
        private: Any = serialization.load_pem_private_key(self._settings["key"].encode(), None)
        public = private.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
        numbers = jwt.algorithms.RSAAlgorithm.to_jwk(private, as_dict=True)
        self._key, self.public_pem = jwt.PyJWK(numbers, "RS256"), public.decode()
        self.public_jwk = {"kid": digest(public), "use": "sig", "alg": "RS256"}
        self.public_jwk |= {name: numbers[name] for name in ("kty", "n", "e")}

    @property
    def platforms(self) -> dict[str, Platform]:
        return {**self.registered, **self._listed}

    def sign(self, platform: Platform, claims: dict[str, Any]) -> str:
        now = int(times.now().timestamp())
        claims = {"iss": platform.client_id, "iat": now - _BACKDATED, "exp": now + 240, **claims}
        return jwt.encode(claims, self._key, "RS256", {"kid": self.public_jwk["kid"]})

    def spend(self, nonce: str, until: datetime) -> bool:
        """Whether it is new. It is remembered, over a restart too, for as long as its login could be used."""
        if nonce in self._nonces:
            return False
        now = times.now()
        self._nonces.change({**{key: None for key, end in self._nonces.items() if end < now}, nonce: until})
        return True

    def invite(self) -> str:
        self.invitations[digest(token := new_token())] = times.now() + _INVITATION_LASTS
        return self.site.address.url(f"/lti/register/{token}")

    def is_open_to(self, roll: Roll, course: Course) -> bool:
        """A set that no course has yet is open only to the server's one course, or to the first that ever comes.

        Otherwise anybody who teaches anything on the platform could choose it, and read its keys.
        """
        if (known := roll.courses.get(course.id)) and known.state != ASKING:
            return known.state == LINKED
        usual = {key for own in self.rolls.values() for key in own.linked} or {self._settings.get("course", course.id)}
        return not roll.linked and usual == {course.id}

    def link(self, roll: Roll, course: Course, by: str) -> Course:
        """For a course that the set is open to. What this launch leaves unsaid stays as it was."""
        if not (known := roll.courses.get(course.id)) or known.state != LINKED:
            roll.served.record(
                decisions=[Decision(ACT, "", by, times.now(), note=f"Linked the course {course.title}.")]
            )
            self.set_state(roll, known := course, LINKED)
        if not course.column and (known.column or not course.link):  # as from a link in the course's menu
            course = replace(course, link=known.link, column=known.column, columns=course.columns or known.columns)
        roll.courses[course.id] = course = replace(course, state=LINKED, members=course.members or known.members)
        return course

    def ask(self, roll: Roll, course: Course) -> None:
        if course.id not in roll.courses:
            roll.courses[course.id] = course

    def set_state(self, roll: Roll, course: Course, state: str) -> None:
        roll.courses[course.id] = replace(course, state=state)
        if state == LINKED:
            self._settings["course"] = course.id
            return
        if self._settings.get("course") == course.id:
            self._settings["course"] = "none"
        for member in [own for own in roll.served.staff.members.values() if own.course == course.id]:
            roll.served.staff.sign_out(member.id)
        roll.served.links.end_launches({who for who, own in roll.accounts.items() if own.course == course.id})
