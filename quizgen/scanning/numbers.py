"""The first reading of a handwritten number. The recogniser proposes, and the shapes of the ink must bear it out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from quizgen.store.scans import UNREAD

from . import recogniser
from .ink import around, pieces, trimmed
from .locating import SCALE
from .shapes import Shapes

FAINT, CROSSED, UNSURE, MISFIT = (
    "some ink is faint",
    "it may be crossed out",
    "the reading is unsure",
    "some ink is unexplained",
)
_CONFIDENT, _CERTAIN = 0.15, 0.8  # of the sign, the point and the length
_ENOUGH = 0.9  # a chance at which no further view is tried
_LOST = 0.04  # what the model gives to no number at all counts this much against a reading
_TRACE = 0.035  # of black
_SLIGHT, _HIDDEN_POINT = 0.01, 0.007
_GAP, _LEAN = 0.22, 0.2
_FAINT = 0.5  # of the darkest stroke
_MISFIT = 0.05  # how much less likely a text is for each way in which the shapes disagree
_SLASH = 0.85  # the chance that a 1 is a slash, where it has the shape of one
_SHORTEST_FAINT = SCALE


class Draft(NamedTuple):
    """A number whose sign, point and length are decided. `digits.py` has the last word on its digits."""

    text: str
    doubt: str
    is_certain: bool = False
    chances: np.ndarray = np.empty((0, 10))  # of 0 to 9, for each of its digits
    glyphs: Sequence[np.ndarray] = ()


def evened(dark: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, bool]:
    """The ink from 0 to 1, with every stroke as dark as the rest; and whether any was much fainter."""
    numbers, found = pieces(mask)
    peaks = {at: float(np.percentile(dark[numbers == at], 90)) for at, _, _ in found}
    ink, faintest = np.zeros(dark.shape, np.float32), _FAINT * max(peaks.values())
    left, top, right, bottom = around([piece for at, piece, _ in found if peaks[at] >= faintest])
    is_faint = False
    for at, piece, area in found:
        if peaks[at] < faintest:
            is_in_line = left - 0.6 * (bottom - top) < piece[2] < right
            could_be_a_point = area > 13 and piece[1] > top + 0.72 * (bottom - top) and is_in_line
            width, height = piece[2] - piece[0], piece[3] - piece[1]
            if not could_be_a_point and width < _SHORTEST_FAINT and height < 0.5 * (bottom - top):
                continue  # noise
            is_faint = True
        own = numbers == at
        ink[own] = np.clip((dark[own] / peaks[at] - 0.2) / 0.7, 0, 1)
    return ink, is_faint


def _has_a_trace_before(dark: np.ndarray, ink: np.ndarray) -> bool:
    """A minus may be too faint to tell from noise at any one point, and still show when averaged along its length."""
    left, top, _, height = cv2.boundingRect((ink > 0.5).astype(np.uint8))  # without a trace that joins a digit
    before = dark[
        max(SCALE, top) : min(len(dark) - SCALE, top + height), max(SCALE, left - 7 * SCALE) : max(0, left - 4)
    ]
    if min(before.shape) < SCALE:
        return False
    before = np.minimum(before, np.median(before) + 2 * _TRACE)  # or a speck of dust would do
    along = cv2.blur(before, (round(1.5 * SCALE), 3), borderType=cv2.BORDER_CONSTANT)
    return bool(along.max() - np.median(along) > _TRACE)


def _views(ink: np.ndarray, height: int) -> Iterator[np.ndarray]:
    """As it is; with its marks moved apart and set upright; and only moved apart."""
    yield ink
    numbers, found = pieces(ink > 0)
    marks: list[tuple[int, int, list[int]]] = []
    for at, (left, top, right, bottom), _ in sorted(found, key=lambda own: own[1]):
        start, end, members = marks[-1] if marks else (0, 0, [])
        is_point = bottom - top < 0.3 * height and top > 0.6 * len(ink)
        if min(end, right) - left > 0.6 * min(right - left, end - start) and not is_point:
            marks[-1] = start, max(end, right), [*members, at]
        else:
            marks.append((left, right, [at]))
    gap = (0, 0), (0, round(_GAP * height))
    spaced = trimmed(np.hstack([np.pad((ink * np.isin(numbers, own))[:, start:end], gap) for start, end, own in marks]))
    size = spaced.shape[1] + round(_LEAN * len(spaced)) + 2, len(spaced)
    yield trimmed(cv2.warpAffine(spaced, np.array([[1, _LEAN, 0], [0, 1, 0]]), size))
    yield spaced


def _with_slashes(text: str, shapes: Shapes) -> list[tuple[str, float]]:
    """The recogniser takes most slashes for a 1, and some 1s for a slash."""
    if shapes.slash is None and "." in text:
        return [(text.replace("/", "1"), 1)]
    at = (shapes.slash or 0) + text.startswith("-")
    if shapes.slash and text[at : at + 1] == "1" and recogniser.is_number(fraction := f"{text[:at]}/{text[at + 1 :]}"):
        return [(fraction, _SLASH), (text, 1 - _SLASH)]
    return [(text, 1)]


def _may_hide_a_point(dark: np.ndarray, ink: np.ndarray) -> bool:
    """A point that has run into a digit shows better once the blur is undone, and only the darkest ink is kept."""
    sharp = 3 * dark - 2 * cv2.GaussianBlur(dark, (0, 0), 2)
    cores = trimmed(np.clip((sharp / np.percentile(sharp[ink > 0], 90) - 0.5) / 0.45, 0, 1) * (ink > 0))
    texts = recogniser.texts(cv2.resize(cores.astype(np.float32), None, fx=1.4, fy=1), recogniser.NUMERALS)
    return sum(chance for text, chance in texts.items() if "." in text[1:-1]) > _HIDDEN_POINT * sum(texts.values())


def _weighed_texts(ink: np.ndarray, shapes: Shapes) -> tuple[dict[str, float], float]:
    """A weight for each number that it may be, and one for its being none."""
    chances: dict[str, float] = defaultdict(float)
    for views, view in enumerate(_views(ink, shapes.height), 1):
        for text, chance in recogniser.texts(view, recogniser.NUMERALS).items():
            for own, share in _with_slashes(text, shapes):
                chances[own] += chance * share
        weights = {
            text: chance * _MISFIT ** shapes.misfits(text)
            for text, chance in chances.items()
            if recogniser.is_number(text)
        }
        best = max(weights, key=weights.__getitem__, default=UNREAD)
        if chances[best] > _ENOUGH * views and not shapes.misfits(best):
            break
    return weights, _LOST * max(0, views - sum(chances[text] for text in weights))


def _digit_chances(alike: dict[str, float]) -> np.ndarray:
    digits = [[int(own) for own in text if own.isdigit()] for text in alike]
    return np.average(np.eye(10)[digits], 0, list(alike.values()))


def draft_number(dark: np.ndarray, mask: np.ndarray) -> Draft:
    ink, is_faint = evened(dark, mask)
    shapes = Shapes(trimmed(ink))
    weights, lost = _weighed_texts(shapes.ink, shapes) if shapes.height >= 1.5 * SCALE else ({}, 0)
    if not any(weights.values()):
        return Draft(UNREAD, MISFIT)
    best = max(weights, key=weights.__getitem__)
    alike = {own: weight for own, weight in weights.items() if re.sub(r"\d", "0", own) == re.sub(r"\d", "0", best)}
    confidence = sum(alike.values()) / (sum(weights.values()) + lost)
    # A point or a minus that touches a digit is easily passed over, so even a slight case for one is a doubt.
    fuller = [own for own in weights if own == f"-{best}" or (own != best and own.replace(".", "") == best)]
    may_have_more = sum(map(weights.__getitem__, fuller)) > _SLIGHT * weights[best]
    doubts = (
        (CROSSED, shapes.is_crossed_out(best)),
        (FAINT, is_faint or (best[0] != "-" and _has_a_trace_before(dark, ink))),
        (MISFIT, shapes.others or shapes.misfits(best)),
        (MISFIT, shapes.hides_a_minus(best) or shapes.is_more_than_a_one(best)),
        (UNSURE, confidence < _CONFIDENT or may_have_more or (shapes.may_have_point and "." not in best)),
    )
    doubt = next((doubt for doubt, holds in doubts if holds), "")
    if not doubt and re.fullmatch(r"-?\d\d+", best) and _may_hide_a_point(dark, ink):
        doubt = UNSURE
    return Draft(best, doubt, confidence > _CERTAIN, _digit_chances(alike), shapes.glyphs(best))
