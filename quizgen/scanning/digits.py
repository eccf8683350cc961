"""A second reading of each digit on a page, cut out and set among others, which settles its number or doubts it."""

from collections.abc import Sequence

import cv2
import numpy as np

from . import recogniser
from .ink import trimmed
from .numbers import UNSURE, Draft

# The chance that a digit is another, shared over its number's digits: a long number is seldom wrong in just one.
_CONFIDENT, _CERTAIN = 0.003, 0.0005
_FIRST_READING = 0.5  # its weight beside the second
_ROW = 12  # digits that are read together
_MOST_LEAN = 0.7
_FLAG = 0.13  # of its height: by this much a narrow 7 is wider at the top, and 1 in 50 of MNIST's 1s


def _upright(glyph: np.ndarray) -> np.ndarray:
    moments = cv2.moments(glyph)
    lean = np.clip(moments["mu11"] / max(moments["mu02"], 1), -_MOST_LEAN, _MOST_LEAN)
    glyph = np.pad(glyph, ((0, 0), (len(glyph), len(glyph))))
    return trimmed(cv2.warpAffine(glyph, np.array([[1, -lean, lean * len(glyph) / 2], [0, 1, 0]]), glyph.shape[::-1]))


def _has_a_flag(glyph: np.ndarray) -> bool:
    widths = np.array([np.ptp(np.flatnonzero(row)) if row.any() else 0 for row in _upright(glyph) > 0.5])
    top, stem = widths[: 1 + int(0.4 * len(widths))], widths[len(widths) // 2 :]
    return bool(top.max() - np.median(stem) > _FLAG * len(widths))


def _evidence(glyphs: Sequence[np.ndarray]) -> np.ndarray:
    """For each glyph, the log of each digit's chance, as it is and set upright, each time with other neighbours.

    The recogniser misreads a digit less than half as often among other handwritten digits as by itself.
    """
    evidence, shuffler = np.zeros((len(glyphs), 10)), np.random.default_rng(0)
    for views, height in ((glyphs, 24), (list(map(_upright, glyphs)), 20)) if glyphs else ():
        for row in np.array_split(shuffler.permutation(len(views)), max(1, len(views) // _ROW)):
            evidence[row] += np.log(recogniser.digits([views[at] for at in row], height) + 1e-6) / 2
    return evidence


def _with_evidence(draft: Draft, evidence: np.ndarray) -> Draft:
    if not len(draft.chances):
        return draft
    chances = draft.chances + 1e-4  # all that there is to go by where digits touch
    if len(evidence):
        chances = (draft.chances + 1e-3) ** _FIRST_READING * np.exp(evidence)
    risk = (1 - chances.max(1) / chances.sum(1)).max() / len(chances)
    likeliest = iter(chances.argmax(1))
    text = "".join(str(next(likeliest)) if own.isdigit() else own for own in draft.text)
    doubt = draft.doubt or (UNSURE if risk > _CONFIDENT or not recogniser.is_number(text) else "")
    is_certain = draft.is_certain and text == draft.text and bool(risk < _CERTAIN)
    return draft._replace(text=text, doubt=doubt, is_certain=is_certain)


def settled(drafts: Sequence[Draft]) -> list[Draft]:
    """The numbers of one page."""
    evidence = _evidence([glyph for own in drafts for glyph in own.glyphs])
    shares = np.split(evidence, np.cumsum([len(own.glyphs) for own in drafts], dtype=int))
    numbers = list(map(_with_evidence, drafts, shares))
    flags = [
        [_has_a_flag(glyph) for digit, glyph in zip(filter(str.isdigit, own.text), own.glyphs) if digit == "1"]
        for own in numbers
    ]
    if 2 * sum(map(sum, flags)) >= sum(map(len, flags)):  # it is how this student writes a 1
        return numbers
    return [own._replace(doubt=own.doubt or UNSURE) if any(some) else own for own, some in zip(numbers, flags)]
