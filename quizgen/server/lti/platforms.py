"""The platforms that are trusted: the --lti file, which is the instructor's, and is never rewritten."""

from pathlib import Path

import msgspec

from quizgen.authoring.document import Document, read_yaml
from quizgen.authoring.validation import validate
from quizgen.errors import excerpt
from quizgen.server.address import is_private_channel
from quizgen.store.ledger import key_of

URLS = ("auth_url", "token_url", "keys_url")


class Platform(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One that registered itself may name no deployments, since Canvas makes them afterwards."""

    issuer: str
    client_id: str
    deployments: list[str] | str
    auth_url: str
    token_url: str
    keys_url: str

    @property
    def id(self) -> str:
        """Every hosted Canvas has the same issuer."""
        return key_of(self.issuer, self.client_id)

    def has_deployment(self, deployment: str) -> bool:
        known = [self.deployments] if isinstance(self.deployments, str) else self.deployments
        return not known or deployment in known


class _File(msgspec.Struct):
    platforms: list[Platform] = []


def read_platforms(path: Path) -> list[Platform]:
    document = Document(read_yaml(path), str(path), list_of="platforms")
    platforms = validate(document, _File).platforms
    for at, platform in enumerate(platforms):
        for name in URLS:
            if not is_private_channel(url := getattr(platform, name)):
                raise document.place("platforms", at, name).error(
                    f"'{excerpt(url)}' is not an https address", "Correct it."
                )
        if not platform.deployments:
            raise document.place("platforms", at).error(
                "there is no deployment", "List the ids that the platform gave."
            )
        if platform.id in [other.id for other in platforms[:at]]:
            raise document.place("platforms", at).error("this issuer and client_id are repeated", "Merge the two.")
    return platforms
