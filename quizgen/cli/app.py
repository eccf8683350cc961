"""The Typer application, and the options that several commands share."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import quizgen
from quizgen.errors import InputError

# Every command, under what an instructor is doing.
TASKS = {
    "Get started": ("demo", "list"),
    "Set work and hand it out": ("generate", "send", "serve", "export"),
    "Grade it": ("scan", "grade", "term"),
    "Change a set that is already out": ("add", "reissue", "correct"),
    "Teach and give practice": ("follow-up", "practice", "handout", "solve"),
    "Write your own problems": ("new", "preview", "check", "schema"),
}


class CommandsByTask(TyperGroup):
    """Typer groups commands only in its Rich help, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for task, names in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), self.commands[name].help) for name in names])


app = typer.Typer(
    cls=CommandsByTask,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Sources = Annotated[
    list[str],
    typer.Argument(metavar="SOURCE...", help="A built-in bank or problem, a template, a folder or an assignment."),
]
SetFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that generate wrote.")]
Sheets = Annotated[list[str] | None, typer.Option(metavar="NAME", help="The sheet to read, in a workbook of several.")]
Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="For text that is not Unicode, such as cp1250. Default: a guess.", show_default=False
    ),
]
Seed = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The same seed gives the same numbers. Default: a secret one.")
]
Formats = Annotated[
    list[str] | None, typer.Option("--format", metavar="html|md|pdf|exam", help="Repeat it for several. Default: html.")
]
Objectives = Annotated[
    list[str] | None, typer.Option("--objective", metavar="TAG", help="Only problems with this objective.")
]
Difficulties = Annotated[
    list[str] | None, typer.Option("--difficulty", metavar="easy|medium|hard", help="Only problems this hard.")
]
OwnLayouts = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Your own Jinja layouts, which replace ours by name.")
]
Grades = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where the grades are. Default: DIR/grades.")]
Variants = Annotated[int, typer.Option(metavar="N", help="Variants of each problem.")]


def examples(*commands: str) -> str:
    """Help text that Typer does not rewrap."""
    return "\b\nExamples:\n" + "\n".join(f"  quizgen {command}" for command in commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"quizgen {quizgen.__version__}")
        raise typer.Exit


@app.callback(
    epilog=examples("demo", "generate residuals stumps --roster roster.csv --out hw1", "grade hw1 submissions/")
)
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Gradient boosting worksheets, different for each student, with exact keys and a grader that says why."""


def progress(items: Sequence[Any], label: str) -> Iterator[Any]:
    """A bar on a terminal, for work that has more than a few items."""
    hidden = len(items) < 5 or not sys.stderr.isatty()
    with typer.progressbar(
        items, label=label, file=sys.stderr, hidden=hidden, update_min_steps=1 + len(items) // 200
    ) as bar:
        yield from bar


def pairs(settings: list[str] | None, option: str) -> dict[str, str]:
    """Repeated NAME=VALUE options."""
    for setting in settings or []:
        if "=" not in setting:
            raise InputError(f"{option} '{setting}' has no value", f"Write {option} NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in (setting.partition("=") for setting in settings or [])}
