"""The options that say how to read a roster. A set without one starts without importing this."""

from collections.abc import Iterable
from pathlib import Path

from quizgen.authoring.catalog import as_list
from quizgen.intake.opening import Opening
from quizgen.intake.roster import Roster, read_roster
from quizgen.intake.roster_columns import NO_PLATFORM, Choices
from quizgen.platforms import PLATFORMS

from .common import AnyPath, one_of


def chosen_roster(
    path: AnyPath,
    sheets: str | Iterable[str],
    encoding: str,
    id_column: str,
    name_columns: str | Iterable[str],
    email_column: str,
    platform: str,
) -> Roster:
    platform = one_of(platform, [*PLATFORMS, NO_PLATFORM], "--platform") if platform else ""
    choices = Choices(id_column, [str(own) for own in as_list(name_columns)], email_column, platform)
    return read_roster(Path(path), Opening(encoding, [str(own) for own in as_list(sheets)]), choices)


def chosen_platform(platform: str) -> str:
    return one_of(platform, PLATFORMS, "--platform")
