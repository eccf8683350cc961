"""A set's rules.yaml, and what the rules make of a submission's time."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from quizgen.authoring.document import Document, read_yaml
from quizgen.authoring.rules import Rules, load_rules
from quizgen.authoring.schema import RulesSpec
from quizgen.authoring.validation import validate
from quizgen.boosting.exact import ONE, ZERO, Q
from quizgen.resources import LAYOUTS

RULES, EXTENSIONS = "rules.yaml", "extensions.csv"


class Extension(NamedTuple):
    """One student's own due time, in UTC, and time limit."""

    due: datetime | None
    minutes: Q | None
    note: str


class Lateness(NamedTuple):
    """`credit` is the share of the score that is kept, or None where no rule says."""

    seconds: int = 0
    credit: Q | None = ONE


def read_rules(folder: Path) -> Rules:
    path = folder / RULES
    text = read_yaml(path) if path.exists() else ""
    if all(line.strip()[:1] in ("", "#") or line.strip() == "---" for line in text.splitlines()):
        return Rules()
    document = Document(text, str(path))
    if set(document.data) == {"rules"}:  # the block as it stands in an assignment
        document.data = document.data["rules"]
    return load_rules(validate(document, RulesSpec), document)


def first_rules(stated: dict[str, Any]) -> str:
    """The file as `generate` writes it, from an assignment's block if there is one."""
    guide = (LAYOUTS / RULES).read_text(encoding="utf-8")
    if not stated:
        return guide
    # Every value is text, and quizgen reads it as text, so none needs quotes for looking like a number.
    plain = type("Plain", (yaml.SafeDumper,), {"yaml_implicit_resolvers": {}})
    return f"{guide.splitlines()[0]}\n{yaml.dump(stated, Dumper=plain, sort_keys=False, allow_unicode=True)}"


def due_for(rules: Rules, extension: Extension | None) -> datetime | None:
    return extension.due if extension and extension.due else rules.due


def lateness(rules: Rules, due: datetime, handed_in: datetime) -> Lateness:
    seconds = int((handed_in - due).total_seconds())
    if seconds <= 0:
        return Lateness()
    if rules.late is None:
        return Lateness(seconds, None)
    return Lateness(seconds, next((step.credit for step in rules.late if seconds <= step.hours * 3600), ZERO))
