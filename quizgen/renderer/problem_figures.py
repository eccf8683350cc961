"""The figures that a template lists, drawn from one variant's values."""

import html
import re
from functools import lru_cache
from typing import Any

from quizgen.engine.specs import FigureSpec
from quizgen.engine.values import PARAMETERS, VECTOR, is_column, is_numeric, type_of
from quizgen.engine.variant import Variant
from quizgen.errors import Place, excerpt

from .axes import Figure, Panel
from .figures import SUBSCRIPTS, curve_figure, fit_figure, tree_figure
from .markup import to_html
from .scatter import SHAPES, in_order, scatter_figure, value_text


def problem_figures(variant: Variant, solved: bool) -> list[Figure]:
    """A problem's figures. The question's show only values that the sheet gives; the solution's show the rest."""
    figures = []
    for spec, place in variant.problem.figures:
        # Plotting a curve finds its lowest point, which is usually what is asked.
        shown = spec.type != "curve" and not spec.key_only and variant.problem.given.issuperset(spec.shows)
        if (shown and not solved) or (solved and (spec.rounds or not shown)):
            try:
                figures.append(_DRAWERS[spec.type](variant, spec, place, solved))
            except OverflowError:
                raise place.error("the figure's numbers are too large to draw", "Use smaller ones.") from None
    return figures


def _label(variant: Variant, name: str) -> str:
    """A column's heading, or else its symbol."""
    problem = variant.problem
    return _as_text(problem.table[name].fill(variant.values) if name in problem.table else f"${problem.symbols[name]}$")


@lru_cache(maxsize=1024)
def _as_text(heading: str) -> str:
    """With nothing left to typeset."""
    from .plain_math import plain_math

    text = re.sub(
        r"<sub>(\d+)</sub>", lambda own: own[1].translate(SUBSCRIPTS), str(to_html(heading, True, plain_math))
    )
    return html.unescape(re.sub(r"<[^>]*>", "", text.replace("<sub>", "_").replace("<sup>", "^")))


def _vectors(variant: Variant, names: list[str], place: Place, rounds: list[Any]) -> list[Any]:
    vectors = [variant.values[name] for name in names]
    lengths = {len(value) for value in (*vectors, *rounds) if type_of(value) is VECTOR}
    if any(type_of(value) is not VECTOR for value in vectors) or not all(map(is_numeric, rounds)) or len(lengths) > 1:
        raise place.error("a figure needs vectors of one length", "Correct its names.")
    return vectors


def _fit(variant: Variant, spec: FigureSpec, place: Place, solved: bool) -> Figure:
    rounds = [variant.values[name] for name in spec.rounds]
    x, y = _vectors(variant, [spec.x, spec.y], place, rounds)
    labels = _label(variant, spec.x), _label(variant, spec.y)
    return fit_figure(x, y, rounds if solved else [], labels, spec.caption if solved or not rounds else "")


def _curve(variant: Variant, spec: FigureSpec, place: Place, solved: bool) -> Figure:
    series = _vectors(variant, list(spec.series.values()), place, [])
    return curve_figure(dict(zip(spec.series, series)), caption=spec.caption)


def _tree(variant: Variant, spec: FigureSpec, place: Place, solved: bool) -> Figure:
    if not PARAMETERS["Tree"].takes(tree := variant.values[spec.tree]):
        raise place.error(f"'{spec.tree}' is not a tree", "Build one with branch(...) or fit_tree(...).")
    # x₁, x₂ and so on, where the problem has such columns, even if this tree uses only the first.
    names = [f"x{number}".translate(SUBSCRIPTS) for number in range(1, 11)] if "x2" in variant.problem.nodes else []
    return tree_figure(tree, variant.convention.equal_goes_left, names, spec.caption)


def _scatter(variant: Variant, spec: FigureSpec, place: Place, solved: bool) -> Figure:
    features = [name for name in (spec.x, spec.y) if name]
    values = [variant.values[name] for name in (*features, spec.classes)]
    if not all(map(is_column, values)) or len(set(map(len, values))) > 1:
        raise place.error("a figure needs vectors of one length", "Correct its names.")
    *columns, classes = (value.tolist() for value in values)
    if len(kinds := in_order(classes)) > len(SHAPES):
        cause = f"'{spec.classes}' has {len(kinds)} different values, and a scatter plot has {len(SHAPES)} shapes"
        raise place.error(cause, "Give 'class' a vector of classes.")
    given = {str(value).replace("-", "−").removeprefix("+"): str(name) for value, name in spec.labels.items()}
    if unnamed := [text for text in map(value_text, kinds) if given and text.replace("-", "−") not in given]:
        raise place.error(f"'labels' has no name for the class {excerpt(unnamed[0])}", "Name every class.")
    usual = _label(variant, spec.classes)
    names = {
        kind: given.get(text.replace("-", "−")) or (text if isinstance(kind, str) else f"{usual} = {text}")
        for kind, text in zip(kinds, map(value_text, kinds))
    }
    return scatter_figure(columns, [_label(variant, name) for name in features], classes, names, spec.caption)


def _image(variant: Variant, spec: FigureSpec, place: Place, solved: bool) -> Figure:
    shapes = {"image": variant.problem.images[spec.file]}
    return Figure(spec.caption, [Panel("image", "", " ".join(spec.alt.split()), 0, 0, shapes)])


_DRAWERS = {"fit": _fit, "curve": _curve, "tree": _tree, "scatter": _scatter, "image": _image}
