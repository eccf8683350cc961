"""The commands that write one file for students, a platform or a lecture."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import quizgen

from . import summaries
from .app import Difficulties, Encoding, Objectives, OwnLayouts, Seed, Sources, Variants, app, examples, pairs, progress

File = Annotated[Path | None, Option(metavar="FILE", help="The file to write. Default: one under output/.")]


@app.command(epilog=examples("practice residuals stumps --out practice.html"))
def practice(
    sources: Sources,
    out: File = None,
    variants: Variants = 20,
    seed: Seed = None,
    objective: Objectives = None,
    difficulty: Difficulties = None,
    layouts: OwnLayouts = None,
) -> None:
    """Write one self-checking practice page."""
    result = quizgen.practice(
        sources,
        out,
        variants=variants,
        seed=seed,
        objectives=objective or (),
        difficulties=difficulty or (),
        layouts=layouts,
        progress=progress,
    )
    summaries.published(result, variants)
    summaries.say("Next: open it in a browser, or give it to students. It works offline, and holds its own keys.")


@app.command(epilog=examples("export residuals --to moodle", "export quiz --to canvas --variants 50 --out quiz.zip"))
def export(
    sources: Sources,
    to: Annotated[str, Option(metavar="moodle|canvas", help="The platform.")],
    out: File = None,
    variants: Variants = 20,
    seed: Seed = None,
    objective: Objectives = None,
    difficulty: Difficulties = None,
    layouts: OwnLayouts = None,
) -> None:
    """Write a question bank for Moodle or Canvas."""
    result = quizgen.export(
        sources,
        to,
        out,
        variants=variants,
        seed=seed,
        objectives=objective or (),
        difficulties=difficulty or (),
        layouts=layouts,
        progress=progress,
    )
    summaries.published(result, variants)


@app.command(
    epilog=examples(
        "solve rents.csv --target rent --rounds 2 --rate 0.5",
        "solve claims.csv --target fraud --method adaboost --format html > lecture.html",
        "solve claims.csv --target cost --loss quantile --convention q=0.75 --format json",
    )
)
def solve(
    table: Annotated[Path, Argument(metavar="TABLE", help="CSV, TSV, xlsx or ods, with a header.")],
    target: Annotated[str, Option(metavar="COLUMN", help="The column to predict.")],
    method: Annotated[str, Option(metavar="NAME", help="gradient, xgboost or adaboost.")] = "gradient",
    loss: Annotated[
        str | None,
        Option(
            metavar="NAME|FORMULA",
            help="squared (the default), absolute, huber, quantile, log, poisson, gamma, tweedie, softmax, "
            "or one row's loss in y and F.",
        ),
    ] = None,
    rounds: Annotated[int, Option(metavar="M", help="Trees to fit.")] = 3,
    rate: Annotated[str, Option(metavar="NU", help="The learning rate.")] = "1",
    depth: Annotated[int, Option(metavar="D", help="Levels of splits.")] = 1,
    start: Annotated[
        str | None, Option(metavar="F0", help="The first raw score. Default: the loss's best constant.")
    ] = None,
    lam: Annotated[
        str | None, Option("--lambda", metavar="L", help="xgboost: the penalty on leaves. Default: 1.")
    ] = None,
    gamma: Annotated[str | None, Option(metavar="G", help="xgboost: the least gain to keep. Default: 0.")] = None,
    min_child_weight: Annotated[
        str | None, Option(metavar="H", help="xgboost: the least Hessian a side. Default: 0.")
    ] = None,
    convention: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Such as delta=2, q=0.75 or reduce=sum.")
    ] = None,
    feature: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column to use. Default: all but the target.")
    ] = None,
    category: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A feature whose numbers or names are categories.")
    ] = None,
    weight: Annotated[str, Option(metavar="COLUMN", help="The rows' weights.", show_default=False)] = "",
    exposure: Annotated[
        str, Option(metavar="COLUMN", help="Each row's time at risk, whose log is an offset.", show_default=False)
    ] = "",
    positive: Annotated[str, Option(metavar="LABEL", help="The class that counts as 1.", show_default=False)] = "",
    places: Annotated[int, Option(metavar="N", help="Decimal places to show.")] = 4,
    form: Annotated[str, Option("--format", metavar="md|html|json", help="What to print.")] = "md",
    sheet: Annotated[str, Option(metavar="NAME", help="The sheet to read, in a workbook of several.")] = "",
    encoding: Encoding = "",
) -> None:
    """Work your own small table, round by round."""
    working = quizgen.solve(
        table,
        target,
        method=method,
        loss=loss,
        rounds=rounds,
        rate=rate,
        depth=depth,
        start=start,
        lam=lam,
        gamma=gamma,
        min_child_weight=min_child_weight,
        convention=pairs(convention, "--convention"),
        features=feature or (),
        categories=category or (),
        weight=weight,
        exposure=exposure,
        positive=positive,
        places=places,
        format=form,
        sheet=sheet,
        encoding=encoding,
    )
    summaries.page(working)
