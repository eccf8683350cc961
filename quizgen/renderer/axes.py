"""What every figure shares: its panels, and the axes of a plot."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from quizgen.boosting.exact import Q, Vector
from quizgen.steps.notation import decimal, exact, is_short

WIDTH, HEIGHT = 340, 220
LETTER = 8  # the width of one in a label, in a wide font
_MARGIN, _TOP, _NOTE, _BELOW = 12, 24, 14, 40
_LONGEST_LABEL = 44


class Panel(NamedTuple):
    """One picture. `shapes` holds its coordinates, under the names that drawing.svg uses, or else an `image`."""

    kind: str
    title: str
    alt: str
    width: int
    height: int
    shapes: dict[str, Any]


class Figure(NamedTuple):
    """Several panels are rounds: stepped through on a screen, and side by side on paper."""

    caption: str
    panels: list[Panel]


def number_text(value: Q) -> str:
    is_plain = is_short(value) and 10**4 % value.denominator == 0
    return (exact(value, tex=False) if is_plain else decimal(value, 2)).replace("-", "−")


def numbers_text(values: Sequence[Q] | Vector) -> str:
    return ", ".join(map(number_text, values))


def shortened(text: str, longest: int) -> str:
    """Cut in the middle, since names often differ only at the end."""
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[longest // 2 + 1 - longest :]}"


class Axis:
    """A range with round ticks. With `names`, it has a tick for each, at 0, 1, 2 and so on."""

    def __init__(self, values: Sequence[Q] | Vector, whole: bool = False, names: Sequence[str] = ()) -> None:
        low, high = float(min(values)), float(max(values))
        span = (high - low) or abs(high) or 1.0
        margin = 0.5 if names else span * 0.08
        self.low, self.high, self.start, self.end = low - margin, high + margin, 0, 1
        self.named = bool(names)
        self.marks = [(float(at), name) for at, name in enumerate(names)] or self._round_marks(span, whole)

    def _round_marks(self, span: float, whole: bool) -> list[tuple[float, str]]:
        unit = 10.0 ** math.floor(math.log10(span / 5))
        gap = max(next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * 6 >= span), whole)
        marks = [step * gap + 0.0 for step in range(math.ceil(self.low / gap), math.floor(self.high / gap) + 1)[:12]]
        # As many digits as tell the ticks apart, and a million written out.
        digits = next((own for own in range(9, 16) if len({f"{mark:.{own}g}" for mark in marks}) == len(marks)), 16)
        return [(mark, f"{mark:.{digits}g}".replace("-", "−")) for mark in marks]

    @property
    def widest(self) -> int:
        return LETTER * max((len(text) for _, text in self.marks), default=1)

    def __call__(self, value: Q | float) -> float:
        share = (float(value) - self.low) / ((self.high - self.low) or 1)
        return round(self.start + share * (self.end - self.start), 1)


def frame(
    across: Axis, up: Axis, x_label: str, y_label: str, has_note: bool = False, height: int = HEIGHT
) -> dict[str, Any]:
    """Lays two axes onto a panel, with room for their ticks' labels."""
    left, right = max(50, 26 + up.widest), WIDTH - _MARGIN - max(0, across.widest // 2 - 20) * (not across.named)
    (across.start, across.end), (up.start, up.end) = (left, right), (height - _BELOW, _TOP + _NOTE * has_note)
    room = (right - left) / max(1, len(across.marks))
    if across.named:
        marks = [(mark, shortened(text, max(3, int(room / LETTER)))) for mark, text in across.marks]
    else:
        marks = across.marks[:: math.ceil((across.widest + 6) / room)]
    return {
        **{
            "left": left,
            "right": right,
            "top": up.end,
            "bottom": up.start,
            "points": [],
            "residuals": [],
            "curves": [],
        },
        "x_ticks": [(across(mark), text) for mark, text in marks],
        "y_ticks": [(up(mark), text) for mark, text in up.marks],
        "x_label": shortened(x_label, _LONGEST_LABEL),
        "y_label": shortened(y_label, _LONGEST_LABEL * 2 // 3),
    }
