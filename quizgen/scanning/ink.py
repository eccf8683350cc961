"""Telling ink from paper, shadow and print, and giving every piece of it to a field."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from quizgen.store.forms import ID, LABEL_HEIGHT, TICKS, Box, Field, FormPage

from .locating import SCALE

_WIDEST_INK = 8 * SCALE + 1  # a dark patch that is wider is a shadow
_DRIFT = 3 * SCALE  # how far a bent page may move a box from where the corner marks put it
_STRETCH = SCALE  # and how far it may move one side from the others
_LEAST_MATCH = 0.3
_LINE = 4  # pixels on either side of a box's line that are not looked at
_FAINTEST = 0.06  # of black, unless the page is noisier
_SPECK, _STRAY = 5, 14  # pixels: less is dust inside a box, and outside one
_STRAY_LENGTH = 1.2 * SCALE
_OVERSHOOT = 3 * SCALE  # of a tick past its box

Rectangle = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


class Found(NamedTuple):
    """A field on the page. `strays` are the pieces of ink outside any box that lie nearest to it."""

    field: Field
    boxes: list[Rectangle]
    is_clear: bool  # whether the lines of its boxes could be made out
    strays: list[Rectangle]


def _pixels(box: Box) -> Rectangle:
    left, top, right, bottom = (round(own * SCALE) for own in (box.x, box.y, box.x + box.width, box.y + box.height))
    return left, top, right, bottom


def around(rectangles: list[Rectangle], margin: int = 0) -> Rectangle:
    lefts, tops, rights, bottoms = zip(*rectangles)
    return max(0, min(lefts) - margin), max(0, min(tops) - margin), max(rights) + margin, max(bottoms) + margin


def cut(image: np.ndarray, rectangle: Rectangle) -> np.ndarray:
    left, top, right, bottom = rectangle
    return image[top:bottom, left:right]


def trimmed(ink: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((ink > 0).astype(np.uint8))
    return ink[y : y + height, x : x + width]


def _moved(rectangle: Rectangle, x: int, y: int) -> Rectangle:
    return rectangle[0] + x, rectangle[1] + y, rectangle[2] + x, rectangle[3] + y


def _gap(one: Rectangle, other: Rectangle) -> float:
    return math.hypot(*(max(0, one[at] - other[at + 2], other[at] - one[at + 2]) for at in (0, 1)))


def pieces(mask: np.ndarray) -> tuple[np.ndarray, list[tuple[int, Rectangle, int]]]:
    """The number of the piece at each pixel, and each piece's number, extent and area."""
    _, numbers, sizes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=8)
    return numbers, [(at, (x, y, x + w, y + h), area) for at, (x, y, w, h, area) in enumerate(sizes.tolist()) if at]


class Ink:
    """`dark` runs from 0 for paper to 1 for black. `written` is the same without the print, and `mask` is its ink."""

    def __init__(self, flat: np.ndarray, page: FormPage) -> None:
        soft = cv2.GaussianBlur(flat, (0, 0), 0.8)
        paper = cv2.morphologyEx(cv2.blur(flat, (5, 5)), cv2.MORPH_CLOSE, np.ones((_WIDEST_INK,) * 2, np.uint8))
        self.dark = 1 - soft.astype(np.float32) / np.maximum(paper, 20)
        self.area = _pixels(page.area)
        sample = cut(self.dark, self.area)[::5, ::5]
        low, middle = np.percentile(sample, (10, 42))  # nearly all of a page is paper
        self.dark -= middle
        self.floor = max(_FAINTEST, 5 * float(middle - low))
        self.fields = [self._find(field) for field in page.fields]
        self.written = np.where(self._printed(page), 0, self.dark)
        self.mask = self._inked()
        self._share_out_strays()

    def _find(self, field: Field) -> Found:
        boxes = list(map(_pixels, field.boxes))
        left, top, right, bottom = around(boxes, _LINE)
        lines = np.zeros((bottom - top, right - left), np.float32)
        for box in boxes:
            x, y, far_x, far_y = _moved(box, -left, -top)
            cv2.rectangle(lines, (x, y), (far_x - 1, far_y - 1), 1, 2)
        window = np.minimum(cut(self.dark, around(boxes, _LINE + _DRIFT)), 0.5)
        _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, lines, cv2.TM_CCOEFF_NORMED))
        if match > _LEAST_MATCH:
            boxes = [self._fitted(_moved(box, x - _DRIFT, y - _DRIFT)) for box in boxes]
        return Found(field, boxes, match > _LEAST_MATCH and all(map(self._has_lines, boxes)), [])

    def _fitted(self, box: Rectangle) -> Rectangle:
        """A bent page stretches a box too, and a side that is out of place would pass for ink."""
        frame, band = np.minimum(cut(self.dark, around([box], _STRETCH)), 0.5), 2 * _STRETCH + 1
        columns, rows = frame[band:-band].mean(0), frame[:, band:-band].mean(1)
        sides = columns[:band], rows[:band], columns[-band:], rows[-band:]
        moves = (int(np.convolve(side, (1, 2, 1), "same").argmax()) - _STRETCH for side in sides)
        left, top, right, bottom = (own + move for own, move in zip(box, moves))
        return left, top, right, bottom

    def _has_lines(self, box: Rectangle) -> bool:
        """Where glare, a fold or a thumb hides a line, it may hide ink too."""
        frame, band = cut(self.dark, around([box], _LINE)), 2 * _LINE
        sides = frame[:band].max(0), frame[-band:].max(0), frame[:, :band].max(1), frame[:, -band:].max(1)
        return all(np.mean(side[_LINE:-_LINE] > 2 * self.floor) > 0.85 for side in sides)

    def _printed(self, page: FormPage) -> np.ndarray:
        printed = np.zeros(self.dark.shape, np.uint8)
        for found in self.fields:
            for box in found.boxes:
                cv2.rectangle(printed, box[:2], (box[2] - 1, box[3] - 1), 1, 2 * _LINE)
        for label in page.labels:
            place = _pixels(Box(label.x, label.y, label.width, LABEL_HEIGHT))
            own = (found for found in self.fields if found.field.boxes[-1].y > label.y)
            near = min(own, key=lambda found: min(_gap(place, _pixels(box)) for box in found.field.boxes))
            drift = np.subtract(near.boxes[0], _pixels(near.field.boxes[0]))
            cut(printed, around([_moved(place, *drift[:2].tolist())], _LINE + 1))[:] = 1
        return printed > 0

    def _inked(self) -> np.ndarray:
        """Anything darker than the noise, but for the halo that blur and compression leave around darker things."""
        halo = cv2.dilate(self.dark, np.ones((9, 9), np.uint8))
        return self.written > np.maximum(self.floor, 0.3 * halo)

    def _share_out_strays(self) -> None:
        outside = np.zeros(self.mask.shape, bool)
        cut(outside, self.area)[:] = cut(self.mask, self.area)
        for found in self.fields:
            for box in found.boxes:
                cut(outside, box)[:] = False
        fields = [found for found in self.fields if found.field.kind != ID]
        for _, piece, area in pieces(outside)[1]:
            # A minus that begins on a box's line shows little of itself.
            length = max(piece[2] - piece[0], piece[3] - piece[1])
            if area < _STRAY or length < _STRAY_LENGTH * 0.6:
                continue
            gap, box, found = min(
                ((_gap(piece, box), box, own) for own in fields for box in own.boxes), key=lambda own: own[0]
            )
            if length < _STRAY_LENGTH and gap > 2 * _LINE:
                continue
            if not (found.field.kind == TICKS and self._overshoots(piece, box, gap)):
                found.strays.append(piece)

    def _overshoots(self, piece: Rectangle, box: Rectangle, gap: float) -> bool:
        reach = around([box], _OVERSHOOT)
        return gap <= 2 * _LINE and around([piece, reach]) == reach and bool(self.inside(box)[1].any())

    def inside(self, box: Rectangle) -> tuple[np.ndarray, np.ndarray]:
        """The darkness and the mask of the ink in a box, without dust."""
        numbers, found = pieces(cut(self.mask, box))
        mask = np.isin(numbers, [at for at, _, area in found if area >= _SPECK])
        return cut(self.written, box), mask
