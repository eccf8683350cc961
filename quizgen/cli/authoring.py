"""The commands for writing problems."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import quizgen

from . import summaries
from .app import Seed, Sources, Variants, app, examples, pairs, progress

Pins = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Fix a draw, or a setting of the convention.")]


@app.command(epilog=examples("new my-problem"))
def new(name: Annotated[str, Argument(metavar="NAME", help="The file to write; .yaml is added.")]) -> None:
    """Write a commented template that works."""
    path = summaries.typed(quizgen.new(name))
    summaries.say(
        f"Wrote {path}.",
        f"Next: edit it, see it with `quizgen preview {path}`, and try it with `quizgen check {path}`.",
    )


@app.command(
    epilog=examples("preview stumps/one-round", 'preview my-problem.yaml --pin "y=[10, 16, 21]" --pin reduce=sum')
)
def preview(
    source: Annotated[str, Argument(metavar="SOURCE", help="A problem, or a bank, folder or assignment.")],
    pin: Pins = None,
    seed: Seed = None,
    form: Annotated[str, Option("--format", metavar="md|html", help="What to print.")] = "md",
) -> None:
    """Show one variant, its key and what each mistake gives."""
    summaries.page(quizgen.preview(source, pins=pairs(pin, "--pin"), seed=seed, format=form))


@app.command(epilog=examples("handout stumps/one-round --solutions --seed 1 --out notes.md"))
def handout(
    sources: Sources,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The file to write, with its figures beside it. Default: print it.")
    ] = None,
    solutions: Annotated[bool, Option("--solutions", help="Add the worked solutions.")] = False,
    pin: Pins = None,
    seed: Seed = None,
) -> None:
    """Write problems as Markdown, for your own notes."""
    page = quizgen.handout(sources, out, solutions=solutions, pins=pairs(pin, "--pin"), seed=seed)
    if out:
        command = f"pandoc {summaries.typed(Path(out.name))} -o {summaries.typed(Path(out.stem + '.pdf'))}"
        summaries.say(f"Wrote {out}.", f"Next: copy it into your notes, or in its folder run `{command}`.")
    else:
        summaries.page(page)


@app.command(epilog=examples("check", "check my-problems/ --variants 1000"))
def check(
    sources: Annotated[list[str] | None, Argument(metavar="[SOURCE]...", help="Default: everything built in.")] = None,
    variants: Variants = 200,
) -> None:
    """Try templates on many variants; exit 2 on an error."""
    results = quizgen.check(sources or (), variants=variants, progress=progress)
    summaries.checked(results)
    if any(result.error for result in results):
        raise Exit(2)


@app.command(epilog=examples("schema > quizgen.schema.json"))
def schema() -> None:
    """Print the JSON Schema of templates, for an editor."""
    print(json.dumps(quizgen.schema(), indent=2))
