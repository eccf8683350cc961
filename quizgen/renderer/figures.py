"""The geometry and text alternatives of fits, curves and trees. templates/drawing.svg draws them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from quizgen.boosting.exact import Numbers, Q, Vector, spread
from quizgen.boosting.rules import Rule, Split
from quizgen.boosting.trees import Branch, Tree, leaves
from quizgen.steps.notation import rule_words

from .axes import HEIGHT, LETTER, WIDTH, Axis, frame, number_text, numbers_text, shortened
from .axes import Figure as Figure
from .axes import Panel as Panel
from .scatter import value_text

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_NAME = 40  # of a feature, in a tree


def fit_figure(
    x: Vector,
    y: Vector,
    rounds: Sequence[Numbers],
    labels: tuple[str, str],
    caption: str = "",
    notes: Sequence[str] = (),
) -> Figure:
    """The data, with the ensemble's step curve and the residuals after each round. Round 0 is the start.

    `notes` holds a few words to put under each round's title.
    """
    fits = [spread(F, len(x)) for F in rounds]
    across = Axis(x, whole=all(value.denominator == 1 for value in x))
    up = Axis([*y, *(value for F in fits for value in F)])
    shapes = frame(across, up, *labels, has_note=bool(notes))
    xs, ys = list(map(across, x)), list(map(up, y))
    shapes["points"] = list(zip(xs, ys))
    data = f"Points at x = {numbers_text(x)} and y = {numbers_text(y)}."
    panels = []
    for number, F in enumerate(fits):
        heights = list(map(up, F))
        ordered = sorted(zip(xs, heights))
        edges = [across.start, *(round((a + b) / 2, 1) for (a, _), (b, _) in pairwise(ordered)), across.end]
        corners = [
            corner
            for at, (_, height) in enumerate(ordered)
            for corner in ((edges[at], height), (edges[at + 1], height))
        ]
        title = "" if len(fits) == 1 else f"After round {number}" if number else "Start"
        note = notes[number] if notes else ""
        lead = "".join(f"{own}. " for own in (title, note) if own)
        alt = f"{lead}{data} Predictions {numbers_text(F)}. Residuals {numbers_text(y - F)}."
        drawn = {
            "note": note,
            "residuals": list(zip(xs, ys, heights)),
            "curves": [{"corners": corners, "label": ""}],
        }
        panels.append(Panel("plot", title, alt, WIDTH, HEIGHT, shapes | drawn))
    usual = "The data (dots), the model (line) and the residuals (dashes)." if fits else ""
    return Figure(caption or usual, panels or [Panel("plot", "", data, WIDTH, HEIGHT, shapes)])


def curve_figure(
    series: Mapping[str, Sequence[Q] | Vector], first_round: int = 1, caption: str = "", y_label: str = "loss"
) -> Figure:
    """Loss against rounds."""
    longest = max(map(len, series.values()))
    across = Axis([Q(first_round), Q(first_round + longest - 1)], whole=True)
    up = Axis([value for values in series.values() for value in values])
    shapes = frame(across, up, "round", y_label)
    curves = [
        {"corners": [(across(at), up(value)) for at, value in enumerate(values, first_round)], "label": label}
        for label, values in series.items()
    ]
    points = [corner for curve in curves for corner in curve["corners"]] if longest <= 20 else []
    alt = " ".join(f"{label} from round {first_round}: {numbers_text(values)}." for label, values in series.items())
    shapes |= {"points": points, "curves": curves}
    return Figure(caption or "Loss against rounds.", [Panel("plot", "", alt, WIDTH, HEIGHT, shapes)])


def _box_width(text: str) -> int:
    return max(44, LETTER * len(text) + 14)


def tree_figure(tree: Tree, equal_goes_left: bool = False, names: Sequence[str] = (), caption: str = "") -> Figure:
    paths = [path for path, _ in leaves(tree)]
    several = any(feature for path in paths for feature, _, _ in path)
    boxes: list[dict[str, Any]] = []
    links: list[dict[str, Any]] = []

    def test(feature: int, threshold: Split, left: bool = True) -> str:
        name = (
            shortened(names[feature], _LONGEST_NAME)
            if names
            else f"x{str(feature + 1).translate(SUBSCRIPTS)}"
            if several
            else "x"
        )
        if isinstance(threshold, Rule):
            return rule_words(threshold, left, name, lambda own: test(feature, own, left), str)
        return f"{name} {('≤>' if equal_goes_left else '<≥')[not left]} {number_text(threshold)}"

    # A test's box has two leaves or more under it, and a leaf's has its own slot.
    widest = [_box_width(test(*link)) // 2 for path in paths for link in path]
    slot, level = max(76, *widest, *(_box_width(value_text(value)) for _, value in leaves(tree))) + 8, 62

    def place(node: Tree, depth: int) -> float:
        y = 18 + depth * level
        if not isinstance(node, Branch):
            x: float = slot * (sum(box["leaf"] for box in boxes) + 0.5) + 10
            text = value_text(node)
        else:
            ends = place(node.left, depth + 1), place(node.right, depth + 1)
            x, text = sum(ends) / 2, test(node.feature, node.threshold)
            links.extend(
                {"start": (x, y + 13), "end": (end, y + level - 13), "text": word}
                for end, word in zip(ends, ("yes", "no"))
            )
        boxes.append({"x": x, "y": y, "text": text, "leaf": not isinstance(node, Branch), "width": _box_width(text)})
        return x

    place(tree, 0)
    alt = " ".join(
        f"If {' and '.join(test(*link) for link in path)}, output {value_text(value)}."
        if path
        else f"Always output {value_text(value)}."
        for path, value in leaves(tree)
    )
    size = slot * len(paths) + 20, level * max(map(len, paths)) + 36
    return Figure(caption, [Panel("tree", "", alt, *size, {"boxes": boxes, "links": links})])
