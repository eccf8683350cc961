"""Rows as points, with a shape and a colour for each class."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from quizgen.boosting.exact import MISSING, ZERO, Q

from .axes import HEIGHT, LETTER, WIDTH, Axis, Figure, Panel, frame, number_text, shortened

SHAPES = ("circle", "square", "triangle", "diamond", "cross", "plus")  # drawing.svg draws each
_MOST_NUMBERED = 20  # rows, past which their numbers would hide the points
_APART = 13  # between points that share a place
_LEGEND_LINE = 19
_LINE_HEIGHT = 110  # of a plot of one feature


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number_text(value) if isinstance(value, Q) else "missing" if value is MISSING else str(value)


def in_order(values: Sequence[Any]) -> list[Any]:
    """Each distinct value once: numbers first, and what is missing last."""
    return sorted(set(values), key=lambda own: (own is MISSING, (0, own) if isinstance(own, Q) else (1, str(own))))


def _axis(values: Sequence[Any]) -> tuple[Axis, list[Q]]:
    """An axis, and each value's place on it."""
    if all(isinstance(value, Q) for value in values):
        return Axis(values, whole=all(value.denominator == 1 for value in values)), list(values)
    kinds = in_order(values)
    places = [Q(kinds.index(value)) for value in values]
    return Axis(places, names=[shortened(value_text(kind), 12) for kind in kinds]), places


def _legend(names: Sequence[str], top: int) -> list[tuple[int, int, int, str]]:
    """Under the plot, on as many lines as it needs."""
    entries, x, y = [], 0, top + 12
    for kind, name in enumerate(shortened(name, 40) for name in names):
        width = 30 + LETTER * len(name)
        if x and x + width > WIDTH - 30:
            x, y = 0, y + _LEGEND_LINE
        entries.append((x + 30, y, kind, name))
        x += width
    return entries


def _numbers(markers: Sequence[tuple[float, float, int, int]]) -> list[tuple[float, float, int]]:
    """Each row's number goes above its point, or wherever else there is most room."""
    placed: list[tuple[float, float, int]] = []
    for x, y, _, row in (marker for marker in markers if marker[3]):
        taken = [*((own[0], own[1] + 4) for own in markers), *placed]
        spots = [(x, y - 8), (x, y + 16), (x + 12, y + 4), (x - 12, y + 4)]
        room = [min(11, *(max(abs(a - own[0]), abs(b - own[1])) for own in taken)) for a, b in spots]
        a, b = spots[room.index(max(room))]
        placed.append((round(a, 1), round(b, 1), row))
    return placed


def scatter_figure(
    columns: Sequence[Sequence[Any]],
    labels: Sequence[str],
    classes: Sequence[Any],
    names: Mapping[Any, str],
    caption: str = "",
) -> Figure:
    """`columns` holds one or two features. `names` says what to call each class, in the order of their shapes."""
    kinds = list(names)
    rows = [(number, row) for number, row in enumerate(zip(*columns, classes), 1) if MISSING not in row[:-1]]
    absent = [str(number) for number, row in enumerate(zip(*columns), 1) if MISSING in row]
    across, xs = _axis([row[0] for _, row in rows] or [ZERO])
    up, ys = _axis([row[1] if len(columns) > 1 else "" for _, row in rows] or [ZERO])
    y_label, height = (labels[1], HEIGHT) if len(columns) > 1 else ("", _LINE_HEIGHT)
    shapes = frame(across, up, labels[0], y_label, height=height)
    sharing: dict[tuple[float, float], dict[tuple[int, int], None]] = defaultdict(dict)
    for (number, row), x, y in zip(rows, xs, ys):
        sharing[across(x), up(y)][kinds.index(row[-1]), number if len(classes) <= _MOST_NUMBERED else 0] = None
    markers = [
        (round(x + _APART * (at - (len(own) - 1) / 2), 1), y, *marker)
        for (x, y), own in sharing.items()
        for at, marker in enumerate(own)
    ]
    notes = [
        caption or f"The rows{', numbered,' if len(classes) <= _MOST_NUMBERED else ''} by class.",
        "Rows with the same values are drawn side by side." if len(markers) > len(sharing) else "",
        f"Rows with a missing value are left out: {', '.join(absent)}." if absent else "",
    ]
    described = [
        f"{names[kind]}, as a {SHAPES[at]}: "
        + "; ".join(f"row {number} at ({', '.join(map(value_text, row[:-1]))})" for number, row in own)
        for at, kind in enumerate(kinds)
        if (own := [pair for pair in rows if pair[1][-1] == kind])
    ]
    alt = ". ".join([f"Points at ({', '.join(labels)})", *described]) + "."
    legend = _legend(list(names.values()), height)
    drawn = {"markers": [marker[:3] for marker in markers], "numbers": _numbers(markers)}
    panel = Panel("plot", "", alt, WIDTH, legend[-1][1] + 12, shapes | drawn | {"legend": legend})
    return Figure(" ".join(filter(None, notes)), [panel])
