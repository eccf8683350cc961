"""What the ink of a number shows without the recogniser: its digits, a minus, a point, a slash or a crossing-out."""

from functools import cache

import cv2
import numpy as np

from .ink import Rectangle, around, cut, pieces, trimmed

_LOOPS = {"0": 1, "2": 1, "4": 1, "6": 1, "8": 2, "9": 1}
# Lengths here are in heights of the tallest piece.
_CRUMB = 0.22  # a smaller piece is a flick of the pen, unless it lies where a point or a minus would
_STROKE = 0.38  # 97 in 100 of MNIST's 1s are thinner than this, and hardly any 4, 6 or 9


def _width(piece: Rectangle) -> int:
    return piece[2] - piece[0]


def _height(piece: Rectangle) -> int:
    return piece[3] - piece[1]


def _tall_marks(text: str) -> str:
    return text.replace("-", "").replace(".", "")


@cache
def _rulers(across: int, most_rise: int) -> list[np.ndarray]:
    """Straight lines of one width, at each slope."""
    rises = np.unique(np.linspace(-most_rise, most_rise, 21).round().astype(int)).tolist()
    return [
        cv2.line(np.zeros((abs(up) + 1, across + 1), np.uint8), (0, max(0, -up)), (across, max(0, up)), 1)
        for up in rises
    ]


def _ends(ink: np.ndarray) -> list[np.ndarray]:
    """How far down its ink lies, from 0 to 1, at its far left and its far right."""
    end = max(3, round(0.1 * ink.shape[1]))
    return [np.flatnonzero(own.any(1)) / len(ink) for own in (ink[:, :end], ink[:, -end:])]


def _sticks_out_halfway_up(ink: np.ndarray) -> bool:
    """On both sides, as a digit does with a line or a wave through it."""
    return ink.shape[1] > 0.7 * len(ink) and all(abs(own - 0.5).max() < 0.28 for own in _ends(ink))


def _is_slashed(ink: np.ndarray) -> bool:
    """Whether a straight stroke rises from corner to corner, and there is more than that stroke, unlike a leaning 1."""
    left, right = _ends(ink)
    if left.min() < 0.75 or right.max() > 0.25:
        return False
    points = np.argwhere(ink)
    corner = points[:, 0] / len(ink) - points[:, 1] / ink.shape[1]
    start, end = points[corner > corner.max() - 0.08].mean(0), points[corner < corner.min() + 0.08].mean(0)
    rows, columns = np.linspace(start, end, 40).round().astype(int).T
    length = np.hypot(*(end - start))
    down, across = (end - start) / length
    along, aside = (points - start) @ (down, across) / length, (points - start) @ (across, -down)
    tips = [np.ptp(aside[(along >= at) & (along < at + 0.1)].tolist() or [0]) + 1 for at in (0, 0.9)]
    return bool(ink[rows, columns].mean() > 0.95 and np.ptp(aside) + 1 > 1.8 * min(tips))


class Shapes:
    def __init__(self, ink: np.ndarray) -> None:
        self.ink, self.mask = ink, (ink > 0.25).astype(np.uint8)
        found = sorted(extent for _, extent, _ in pieces(self.mask)[1])
        self.height = height = max(map(_height, found))
        found = self._stacked(found)
        self.digits = [piece for piece in found if _height(piece) > 0.5 * height]
        left, top, right, bottom = around(self.digits)
        self.minus, self.points, self.others = False, list[int](), 0
        self._signs, self._whole_digits = list[Rectangle](), self.digits.copy()
        for piece in (piece for piece in found if piece not in self.digits):
            before = sum(own[0] + own[2] < piece[0] + piece[2] for own in self.digits)
            level = ((piece[1] + piece[3]) / 2 - top) / (bottom - top)
            is_crumb = max(_width(piece), _height(piece)) < _CRUMB * height
            if not before and level < 0.78 and _width(piece) > 1.2 * _height(piece) and not self.minus:
                self.minus = True
                self._signs.append(piece)
            elif level > 0.55 and _width(piece) < 0.45 * height and not (is_crumb and before == len(self.digits)):
                self.points.append(before)
                self._signs.append(piece)
            elif level < 0.3 and _width(piece) > _height(piece) and before:
                # The bar of a 5, lifted off.
                self._whole_digits[before - 1] = around([self._whole_digits[before - 1], piece])
            elif not is_crumb or (not before and not self.minus and piece[2] < self.digits[0][0]):
                self.others += 1
        # A point that touches a digit comes apart from it where only the darkest ink is kept.
        cores = [(own, area) for _, own, area in pieces(ink > 0.7)[1] if max(_width(own), _height(own)) < 0.25 * height]
        self.may_have_point = any(
            area > 8 and own[1] > top + 0.72 * (bottom - top) and own[0] > left and own[2] < right - 3
            for own, area in cores
        )
        self.slash = next((at for at in range(1, len(self.digits) - 1) if self._is_slash(at)), None)

    def _stacked(self, found: list[Rectangle]) -> list[Rectangle]:
        """A digit may be in pieces, one above another. A point or a minus may lie under its neighbour's overhang."""
        joined = found[:1]
        for piece in found[1:]:
            last = joined[-1]
            small, large = sorted((last, piece), key=_height)
            is_small = _height(small) < 0.3 * self.height
            is_point = is_small and _width(small) < 0.3 * self.height and small[1] > large[3] - 0.35 * self.height
            is_minus = (
                is_small and small is found[0] and piece[0] - last[0] > 4 and small[1] > large[1] + 0.2 * self.height
            )
            overlaps = min(last[2], piece[2]) - piece[0] > (0.3 if is_small else 0.6) * min(_width(last), _width(piece))
            if overlaps and not is_point and not is_minus:
                joined[-1] = around([last, piece])
            else:
                joined.append(piece)
        return joined

    def glyphs(self, text: str) -> list[np.ndarray]:
        """The ink of each of the text's digits by itself, or nothing if they are not all apart."""
        if len(self.digits) != len(tall := _tall_marks(text)):
            return []
        numbers, found = pieces(self.mask)
        members = (
            [at for at, own, _ in found if around([own, place]) == place and own not in self._signs]
            for mark, place in zip(tall, self._whole_digits)
            if mark.isdigit()
        )
        masks = (cv2.dilate(np.isin(numbers, own).astype(np.uint8), np.ones((3, 3), np.uint8)) for own in members)
        return [trimmed(self.ink * own) for own in masks]

    def _is_slash(self, at: int) -> bool:
        """A straight stroke that leans to the right, and is taller than the digits."""
        others = [_height(own) for own in self.digits if own != self.digits[at]]
        rows, columns = np.nonzero(cut(self.mask, self.digits[at]))
        return (
            _height(self.digits[at]) > 1.12 * max(others)
            and float(np.cov(rows, columns)[0, 1]) < -0.8 * rows.std() * columns.std()
        )

    def misfits(self, text: str) -> int:
        """Marks may touch, so the text may have more of them than the ink shows, where there is the width for it."""
        tall, width = len(_tall_marks(text)), sum(map(_width, self.digits)) / self.height
        point = text.lstrip("-").find(".")
        return sum(
            (
                self.minus != text.startswith("-") and (self.minus or _width(self.digits[0]) < 0.7 * self.height),
                tall < len(self.digits) or (tall > len(self.digits) and width < 0.45 * tall),
                bool(self.points) and (point not in self.points if tall == len(self.digits) else point < 0),
            )
        )

    def hides_a_minus(self, text: str) -> bool:
        """Whether the first digit has a bar sticking out on its left, at about half its height, as only a 4 may."""
        first = cut(self.mask, self.digits[0])
        bar = first[:, : max(4, round((0.35 if text[0] == "4" else 0.22) * self.height))]
        rows = np.flatnonzero(bar.any(1)) / len(first)
        is_bar = first.shape[1] > 0.45 * self.height and rows[0] > 0.25 and rows[-1] < 0.75 and np.ptp(rows) < 0.2
        return bool(is_bar) and text[0] != "-"

    def is_more_than_a_one(self, text: str) -> bool:
        """With no neighbour to go by, the recogniser takes a narrow 4, 6, 7 or 9 for a 1, and may be certain."""
        if text.lstrip("-") != "1":
            return False
        _, sides, _ = cv2.minAreaRect(np.argwhere(cut(self.mask, self.digits[0])).astype(np.float32))
        return min(sides) > _STROKE * self.height

    def is_crossed_out(self, text: str) -> bool:
        """A crossing-out makes one piece of what it crosses: too wide, with more loops, or with a line across."""
        piece = max(self.digits, key=_width)
        breadth = _width(piece) / _height(piece)
        outlines, tree = cv2.findContours(self.mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        loops = sum(inner >= 0 and cv2.contourArea(own) > 9 for own, inner in zip(outlines, tree[0][:, 3].tolist()))
        loops -= sum(_LOOPS.get(own, 0) for own in text)
        if len(self.digits) > 1:  # digits touch more often than one of several is crossed out
            return loops > 1 or breadth > 2.2 or (breadth > 1.5 and self._has_a_line_across(piece))
        ink = cut(self.mask, piece)
        if _sticks_out_halfway_up(ink) or _is_slashed(ink) or _is_slashed(ink[:, ::-1]):
            return True
        return loops > 0 or breadth > 1.55 or (breadth > 1 and self._has_a_line_across(piece))

    def _has_a_line_across(self, piece: Rectangle) -> bool:
        """One that sticks out at both ends, as the strokes of a digit seldom do."""
        ink = cut(self.mask, piece)
        thick = cv2.dilate(np.pad(ink, 1), np.ones((3, 1), np.uint8))
        rulers = _rulers(round(0.88 * _width(piece)), _height(piece))
        middle = slice(round(0.3 * len(thick)), round(0.7 * len(thick)))
        is_thin = all(len(own) < 0.42 * len(ink) for own in _ends(ink))
        return is_thin and any(cv2.erode(thick, own, borderValue=0)[middle].any() for own in rulers)
