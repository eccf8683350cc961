"""Reading a handwritten number. The recogniser proposes, and the shapes of the ink must bear it out."""

from collections import defaultdict
from functools import cache

import cv2
import numpy as np

from quizgen.store.scans import UNREAD

from . import recogniser
from .ink import Rectangle, around, cut, pieces
from .locating import SCALE

FAINT, CROSSED, UNSURE, MISFIT = (
    "some ink is faint",
    "it may be crossed out",
    "the reading is unsure",
    "some ink is unexplained",
)
_CONFIDENT, _CERTAIN = 0.7, 0.97
_VIEWS = ((34, 1.0), (40, 0.8), (28, 1.25))  # heights and stretches
_FAINT = 0.5  # of the darkest stroke
_MISFIT = 0.05  # how much less likely a text is for each way in which the shapes disagree
_FRACTION = 0.3  # a slash and a 1 look alike, and fractions are the rarer
_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1}


def evened(dark: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, bool]:
    """The ink from 0 to 1, with every stroke as dark as the rest; and whether any was much fainter."""
    numbers, found = pieces(mask)
    ink, peaks = np.zeros(dark.shape, np.float32), []
    for at, _, area in found:
        own = numbers == at
        peak = float(np.percentile(dark[own], 90))
        ink[own] = np.clip((dark[own] / peak - 0.2) / 0.7, 0, 1)
        peaks.append((peak, area))
    darkest = max(peak for peak, _ in peaks)
    return ink, any(peak < _FAINT * darkest for peak, _ in peaks)


def trimmed(ink: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((ink > 0).astype(np.uint8))
    return ink[y : y + height, x : x + width]


@cache
def _rulers(length: int) -> list[np.ndarray]:
    """Straight lines, from level to a slope of 35 degrees either way."""
    rulers = []
    for angle in np.radians(range(-35, 36, 5)):
        across, up = round(length * np.cos(angle)), round(length * np.sin(angle))
        ruler = np.zeros((abs(up) + 1, across + 1), np.uint8)
        rulers.append(cv2.line(ruler, (0, max(0, -up)), (across, max(0, up)), 1))
    return rulers


class Shapes:
    """What the ink shows without the recogniser: how many digits, and whether a minus or a point."""

    def __init__(self, ink: np.ndarray) -> None:
        self.mask = (ink > 0.25).astype(np.uint8)
        found = sorted(extent for _, extent, _ in pieces(self.mask)[1])
        self.height = height = max(bottom - top for _, top, _, bottom in found)
        self.digits: list[Rectangle] = []
        small = []
        for piece in self._stacked(found):
            (self.digits if piece[3] - piece[1] > 0.5 * height else small).append(piece)
        _, top, _, bottom = around(self.digits)
        self.minus, self.points, self.others = False, list[int](), 0
        for left, upper, right, lower in small:
            before = sum(own[0] + own[2] < left + right for own in self.digits)
            level = ((upper + lower) / 2 - top) / (bottom - top)
            if not before and level < 0.78 and right - left > 1.2 * (lower - upper) and not self.minus:
                self.minus = True
            elif level > 0.55 and right - left < 0.45 * height:
                self.points.append(before)
            else:
                self.others += 1

    def _stacked(self, found: list[Rectangle]) -> list[Rectangle]:
        """A digit may be in pieces, one above another."""
        joined: list[Rectangle] = []
        for piece in found:
            last = joined[-1] if joined else None
            narrower = min(piece[2] - piece[0], last[2] - last[0]) if last else 0
            is_small = last and min(piece[3] - piece[1], last[3] - last[1]) < 0.3 * self.height
            is_low = last and is_small and max(piece[1], last[1]) > max(piece[3], last[3]) - 0.3 * self.height
            is_first = len(joined) == 1 and last and last[3] - last[1] < 0.3 * self.height and piece[0] - last[0] > 4
            if last and min(last[2], piece[2]) - piece[0] > 0.6 * narrower and not is_low and not is_first:
                joined[-1] = around([last, piece])
            else:
                joined.append(piece)
        return joined

    def misfits(self, text: str) -> int:
        """Marks may touch, so the text may have more of them than the ink shows, where there is the width for it."""
        tall = len(text.replace("-", "").replace(".", ""))
        width = sum(right - left for left, _, right, _ in self.digits) / self.height
        first = (self.digits[0][2] - self.digits[0][0]) / self.height
        point = [text.lstrip("-").index(".")] if "." in text else []
        return sum(
            (
                self.minus != text.startswith("-") and (self.minus or first < 0.8),
                tall < len(self.digits) or (tall > len(self.digits) and width < 0.45 * tall),
                bool(self.points) and (self.points != point if tall == len(self.digits) else not point),
            )
        )

    def hides_a_minus(self) -> bool:
        """Whether the first digit has a bar sticking out on its left, at about half its height."""
        first = cut(self.mask, self.digits[0])
        bar = first[:, : max(4, round(0.22 * self.height))]
        rows = np.flatnonzero(bar.any(1)) / len(first)
        return bool(first.shape[1] > 0.45 * self.height and rows[0] > 0.25 and rows[-1] < 0.75 and np.ptp(rows) < 0.2)

    def is_crossed_out(self, text: str) -> bool:
        tall = len(text.replace("-", "").replace(".", ""))
        widest = max((right - left) / (bottom - top) for left, top, right, bottom in self.digits)
        _, tree = cv2.findContours(self.mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        loops = int(np.count_nonzero(tree[0][:, 3] >= 0))
        thick = cv2.dilate(self.mask, np.ones((3, 1), np.uint8))
        return bool(
            widest > (1.9 if tall > len(self.digits) else 1.25)
            or loops > sum(_LOOPS.get(own, 0) for own in text) + (tall > 1)
            or any(cv2.erode(thick, own, borderValue=0).any() for own in _rulers(round(1.15 * self.height)))
        )


def read_number(dark: np.ndarray, mask: np.ndarray) -> tuple[str, str]:
    """The text, and any doubt about it."""
    ink, is_faint = evened(dark, mask)
    shapes = Shapes(ink := trimmed(ink))
    if shapes.height < 1.5 * SCALE:
        return UNREAD, MISFIT
    chances: dict[str, float] = defaultdict(float)
    for views, view in enumerate(_VIEWS, 1):
        for text, chance in recogniser.texts(ink, recogniser.NUMERALS, *view).items():
            chances[text] += chance
        weights = {
            text: chance * _MISFIT ** shapes.misfits(text) * (_FRACTION if "/" in text else 1)
            for text, chance in chances.items()
            if recogniser.is_number(text)
        }
        best = max(weights, key=weights.__getitem__, default=UNREAD)
        if chances[best] > _CERTAIN * views and not shapes.misfits(best):
            break
    # What the model gave to no number at all counts against the reading, though less than a rival does.
    lost = views - sum(chance for text, chance in chances.items() if text in weights)
    confidence = weights.get(best, 0) / (sum(weights.values()) + 0.2 * max(0, lost) + 1e-9)
    doubts = (
        (CROSSED, shapes.is_crossed_out(best)),
        (FAINT, is_faint),
        (
            MISFIT,
            shapes.others or shapes.misfits(best) or (shapes.hides_a_minus() and best[0] != "-" and best[0] != "4"),
        ),
        (UNSURE, confidence < _CONFIDENT),
    )
    return best, next((doubt for doubt, holds in doubts if holds), "")
