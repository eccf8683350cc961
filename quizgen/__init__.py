"""Randomized gradient boosting worksheets with exact keys and a grader that says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from quizgen.errors import InputError as InputError

__version__ = "0.2.0"

if TYPE_CHECKING:
    from quizgen.authoring.catalog import list_problems as list_problems
    from quizgen.commands.amend import add_students as add_students
    from quizgen.commands.amend import reissue as reissue
    from quizgen.commands.authoring import handout as handout
    from quizgen.commands.authoring import new as new
    from quizgen.commands.authoring import preview as preview
    from quizgen.commands.authoring import schema as schema
    from quizgen.commands.check import check as check
    from quizgen.commands.correct import correct as correct
    from quizgen.commands.demo import demo as demo
    from quizgen.commands.follow_up import follow_up as follow_up
    from quizgen.commands.generate import generate as generate
    from quizgen.commands.grade import grade as grade
    from quizgen.commands.one_sheet import open_set as open_set
    from quizgen.commands.publish import export as export
    from quizgen.commands.publish import practice as practice
    from quizgen.commands.scan import scan as scan
    from quizgen.commands.send import send as send
    from quizgen.commands.solve import solve as solve
    from quizgen.commands.term import term as term
    from quizgen.server import serve as serve

# Imported on first use, so that `quizgen --help` does not wait for numpy.
_HOMES = {
    "add_students": "commands.amend",
    "check": "commands.check",
    "correct": "commands.correct",
    "demo": "commands.demo",
    "export": "commands.publish",
    "follow_up": "commands.follow_up",
    "generate": "commands.generate",
    "grade": "commands.grade",
    "handout": "commands.authoring",
    "list_problems": "authoring.catalog",
    "new": "commands.authoring",
    "open_set": "commands.one_sheet",
    "practice": "commands.publish",
    "preview": "commands.authoring",
    "reissue": "commands.amend",
    "scan": "commands.scan",
    "schema": "commands.authoring",
    "send": "commands.send",
    "serve": "server",
    "solve": "commands.solve",
    "term": "commands.term",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'quizgen' has no attribute {name!r}")
    return getattr(import_module(f"quizgen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return ["InputError", "__version__", *_HOMES]
