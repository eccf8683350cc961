"""The pictures of a run: the fit round by round, or the rows by class; and the loss."""

from quizgen.boosting.approximate import exp
from quizgen.boosting.exact import Q, Vector, rows, vector
from quizgen.boosting.rules import are_numbers
from quizgen.renderer.figures import Figure, fit_figure
from quizgen.renderer.scatter import SHAPES, scatter_figure
from quizgen.steps.data_sentences import LOG_LINKED

from . import progress
from .gradient import offsets
from .working import Run


def figures_of(run: Run) -> list[Figure]:
    data, curves = run.data, progress.curves(run.measures)
    if not run.has_a_score_for_each_class:
        return [_fit(run), *curves]
    if len(data.names) > 2 or len(data.classes) > len(SHAPES):
        return curves
    names = {Q(position): name for position, name in enumerate(data.classes)}
    return [scatter_figure(list(map(rows, data.X)), data.names, rows(data.y), names), *curves]


def _on_one_scale(run: Run) -> tuple[Vector, list[Vector], str]:
    """The responses, what the model gives for them at each round, and their label."""
    data = run.data
    if "loss" not in run.measures:
        return data.y, run.scores, data.target
    if data.exposure is not None and run.convention.loss in LOG_LINKED:
        return data.y / data.exposure, list(map(exp, run.scores)), f"{data.target} / {data.headings[1]}"
    return data.y, [run.convention.wording.link(F + offsets(data)) for F in run.scores], data.target


def _fit(run: Run) -> Figure:
    data, (y, fits, label) = run.data, _on_one_scale(run)
    # Unless one number is the only feature there is no one curve, so the rows are simply set out in order.
    alone = len(data.names) == 1 and are_numbers(rows(data.X))
    x = data.X[0] if alone else vector(map(Q, range(1, len(y) + 1)))
    return fit_figure(x, y, fits, (data.names[0] if alone else "row", label), notes=progress.notes(run.measures))
