"""A finished run as JSON, Markdown or HTML."""

from typing import Any

import msgspec

from quizgen.boosting.exact import Q, Vector, rows
from quizgen.boosting.rules import Rule, Split, has_categories
from quizgen.boosting.trees import Branch
from quizgen.renderer.figures import tree_figure
from quizgen.renderer.layouts import Layouts
from quizgen.steps.notation import given, in_words, literal_markdown
from quizgen.steps.writer import Table

from . import progress
from .dataset import Dataset
from .figures import figures_of
from .working import Run


def _split_json(split: Split) -> dict[str, Any]:
    if not isinstance(split, Rule):
        return {"threshold": float(split)}
    side = "left" if split.missing_left else "right"
    if split.threshold is None:
        return {"categories": list(split.categories), "missing": side}
    return {"threshold": float(split.threshold), "missing": side}


def _plain(value: Any, names: list[str]) -> Any:
    """Exact numbers as floats, and trees as objects."""
    match value:
        case Branch(feature, split, left, right):
            return {
                "feature": names[feature],
                **_split_json(split),
                "left": _plain(left, names),
                "right": _plain(right, names),
            }
        case dict():
            return {key: _plain(own, names) for key, own in value.items()}
        case list() | Vector():
            return [_plain(own, names) for own in value]
    return float(value) if isinstance(value, Q) else value


def as_json(run: Run) -> str:
    classes = {"classes": run.data.classes} if run.data.classes else {}
    content = _plain({"start": run.start, **classes, "rounds": run.rounds}, run.data.names)
    return msgspec.json.format(msgspec.json.encode(content)).decode() + "\n"


def _readings(run: Run) -> list[str]:
    """How the labels and the columns were taken."""
    data, found = run.data, []
    labels = list(map(literal_markdown, data.classes))
    if run.has_a_score_for_each_class:
        found.append(
            f"The $K = {len(labels)}$ classes are {in_words(labels)}, and each matrix has their columns in that order."
        )
    elif labels:
        found.append(f"The label {labels[1]} is read as $1$, and {labels[0]} as ${min(data.y)}$.")
    if worded := [literal_markdown(name) for name, x in zip(data.names, data.X) if has_categories(x)]:
        found.append(f"Categories are read from {in_words(worded)}.")
    return found


def _data_table(run: Run) -> Table:
    data: Dataset = run.data
    y = [data.classes[int(own)] for own in data.y] if run.has_a_score_for_each_class else rows(data.y)
    columns = [(literal_markdown(name), rows(x)) for name, x in zip(data.names, data.X)]
    for heading, letter, values in zip((data.target, *data.headings), "ywE", (y, data.w, data.exposure)):
        if values is not None:
            columns.append(
                (f"${letter}$" if heading == letter else f"{literal_markdown(heading)} (${letter}$)", list(values))
            )
    body = [
        [str(number), *(literal_markdown(given(cell, tex=False)) for cell in row)]
        for number, row in enumerate(zip(*(values for _, values in columns)), 1)
    ]
    return Table(["Row", *(heading for heading, _ in columns)], body)


def as_page(run: Run, form: str) -> str:
    equal_goes_left = run.convention.equal_goes_left
    sections = [
        {
            "title": title,
            "steps": steps,
            "figures": [tree_figure(tree, equal_goes_left, run.data.names, caption) for caption, tree in trees],
        }
        for title, steps, trees in run.sections
    ]
    return Layouts().render(
        f"solve.{form}",
        title=f"{run.title} for {run.data.target}",
        settings=" ".join([run.settings, *_readings(run)]),
        data=_data_table(run),
        conventions=run.conventions,
        progress=progress.table(run.measures),
        figures=figures_of(run),
        sections=sections,
    )
