"""A finished run as JSON, Markdown or HTML."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from quizgen.boosting.exact import Numbers, Q, Vector, rows, spread, vector
from quizgen.boosting.trees import Branch, Tree
from quizgen.renderer.figures import Figure, fit_figure, tree_figure
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.markup import literal_markdown
from quizgen.steps.convention import Convention
from quizgen.steps.notation import given
from quizgen.steps.objective import total_loss
from quizgen.steps.writer import Table

from . import progress
from .dataset import Dataset
from .working import Section, conventions

METHODS = {"gradient": "Gradient boosting", "xgboost": "Second-order boosting", "adaboost": "AdaBoost"}


@dataclass
class Run:
    method: str
    data: Dataset
    convention: Convention
    start: Q
    rounds: list[Any]
    sections: Iterable[Section]
    settings: str


def _tree_json(tree: Tree, names: list[str]) -> Any:
    if not isinstance(tree, Branch):
        return float(tree)
    return {
        "feature": names[tree.feature],
        "threshold": float(tree.threshold),  # type: ignore[arg-type]
        "left": _tree_json(tree.left, names),
        "right": _tree_json(tree.right, names),
    }


def as_json(run: Run) -> str:
    def floats(values: Numbers) -> list[float]:
        return list(map(float, rows(values)))

    rounds = []
    for done in run.rounds:
        entry = {"predictions": floats(done.predictions), "tree": _tree_json(done.tree, run.data.names)}
        if run.method == "adaboost":
            entry |= {"error": float(done.error), "alpha": float(done.alpha), "weights": floats(done.weights)}
        else:
            entry |= {
                "residuals": floats(done.targets),
                "loss": float(total_loss(run.convention, run.data.y, done.predictions)),
            }
        searches = [done.best] if run.method == "adaboost" else [search.best for search in done.searches if search.kept]
        rounds.append(entry | {"tied": any(len(best) > 1 for best in searches)})
    classes = {"classes": run.data.classes} if run.data.classes else {}
    return (
        msgspec.json.format(msgspec.json.encode({"start": float(run.start), **classes, "rounds": rounds})).decode()
        + "\n"
    )


def _scores(run: Run) -> list[Vector]:
    return [spread(run.start, len(run.data.y)), *(done.predictions for done in run.rounds)]


def _figures(run: Run, measures: progress.Measures) -> list[Figure]:
    data = run.data
    fits = _scores(run) if run.method == "adaboost" else list(map(run.convention.wording.link, _scores(run)))
    # With several features there is no one curve, so the rows are simply set out in order.
    alone = len(data.names) == 1
    x = data.X[0] if alone else vector(map(Q, range(1, len(data.y) + 1)))
    return [
        fit_figure(x, data.y, fits, (data.names[0] if alone else "row", data.target), notes=progress.notes(measures)),
        *progress.curves(measures),
    ]


def as_page(run: Run, form: str, given_start: bool) -> str:
    data, measures = run.data, progress.measures(run.method, run.convention, run.data.y, _scores(run))
    settings = run.settings
    if data.classes:
        low, high = map(literal_markdown, data.classes)
        settings += f" The label {high} is read as $1$, and {low} as ${-1 if run.method == 'adaboost' else 0}$."
    body = [
        [str(number), *(given(cell, tex=False) for cell in row)] for number, row in enumerate(zip(*data.X, data.y), 1)
    ]
    sections = [
        {
            "title": title,
            "steps": steps,
            "figures": [tree_figure(tree, run.convention.equal_goes_left, data.names)] if tree is not None else [],
        }
        for title, steps, tree in run.sections
    ]
    return Layouts().render(
        f"solve.{form}",
        title=f"{METHODS[run.method]} for {data.target}",
        settings=settings,
        data=Table(
            [
                "Row",
                *map(literal_markdown, data.names),
                "$y$" if data.target == "y" else f"{literal_markdown(data.target)} ($y$)",
            ],
            body,
        ),
        conventions=conventions(run.method, run.convention, given_start),
        progress=progress.table(measures),
        figures=_figures(run, measures),
        sections=sections,
    )
