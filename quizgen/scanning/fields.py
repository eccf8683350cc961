"""A reading and a crop for each field of a page."""

import cv2
import numpy as np

from quizgen.store.forms import ID, NUMBER, TICKS, WORDS
from quizgen.store.scans import UNREAD, Reading

from . import recogniser
from .digits import settled
from .ink import Found, Ink, around, cut, trimmed
from .locating import SCALE
from .numbers import CROSSED, FAINT, Draft, draft_number, evened

OUTSIDE, HIDDEN = "there is ink outside the box", "the box cannot be seen clearly"
_BY_HAND = {ID: "a person reads every id", WORDS: "a person marks words"}
_TYPED = "a person reads every formula and list"
_SLIGHT = "a box has only a slight mark"
_TICKED, _FILLED = 0.05, 0.72  # shares of a tick box
_CROP_SCALE, _CROP_MARGIN = 0.75, 28
_ID_ABOVE = 12 * SCALE  # an id's crop takes in the name


def read_fields(ink: Ink, words: str) -> list[Reading]:
    """`words` stands for an answer in words, which is not transcribed."""
    readings = []
    for found, own in zip(ink.fields, settled([_draft(ink, found, words) for found in ink.fields])):
        field, doubt = found.field, HIDDEN if not found.is_clear else OUTSIDE if found.strays else own.doubt
        readings.append(Reading(field.part, field.component, field.kind, own.text, doubt, own.is_certain))
    return readings


def _draft(ink: Ink, found: Found, words: str) -> Draft:
    field, insides = found.field, [ink.inside(box) for box in found.boxes]
    inked = [own for own in insides if own[1].any()]
    if field.kind == WORDS and (inked or found.strays or not found.is_clear):
        return Draft(words, _BY_HAND[WORDS])
    if field.kind == TICKS:
        return Draft(*_read_ticks(insides, [box.name for box in field.boxes]))
    if not inked:
        return Draft("", "")
    if field.kind == NUMBER:
        return draft_number(*inked[0])
    return Draft(_read_line(inked, field.kind), _BY_HAND.get(field.kind, _TYPED))


def _read_ticks(insides: list[tuple[np.ndarray, np.ndarray]], names: list[str]) -> tuple[str, str]:
    """A filled box takes a cross back, unless nothing is crossed. Either way a person looks."""
    inner = [(dark[5:-5, 5:-5], mask[5:-5, 5:-5]) for dark, mask in insides]
    marked = {name: own for name, own, (_, mask) in zip(names, inner, insides) if mask.any()}
    shares = {name: float(np.mean(mask & (dark > 0.5 * dark.max()))) for name, (dark, mask) in marked.items()}
    ticked = [name for name, share in shares.items() if share >= _TICKED]
    if ticked:  # beside a real mark, a speck is dust or a rest of the pen
        marked = {name: own for name, own in marked.items() if name in ticked or not _is_a_speck(own[1])}
    peaks = [float(dark.max()) for dark, _ in marked.values()]
    crossed = [name for name in ticked if shares[name] < _FILLED]
    doubts = (
        (CROSSED, len(crossed) < len(ticked) or any(_is_scribbled(*marked[name]) for name in crossed)),
        (_SLIGHT, len(ticked) < len(marked)),
        (FAINT, peaks and min(peaks) < max(0.2, 0.5 * max(peaks))),
    )
    return ", ".join(crossed or ticked), next((doubt for doubt, holds in doubts if holds), "")


def _is_a_speck(mask: np.ndarray) -> bool:
    return max(trimmed(mask).shape) < SCALE


def _is_scribbled(dark: np.ndarray, mask: np.ndarray) -> bool:
    """A line across a tick or a cross meets at most two strokes."""
    strokes = (mask & (dark > 0.5 * dark.max())).astype(np.int8)
    met = (np.count_nonzero(np.diff(strokes, axis=axis, prepend=0) > 0, axis=axis) for axis in (0, 1))
    return any(np.count_nonzero(own > 2) > 4 for own in met)


def _read_line(inked: list[tuple[np.ndarray, np.ndarray]], kind: str) -> str:
    """Only a first try, to spare some typing."""
    cells = [evened(*own)[0] for own in inked]
    columns = [np.flatnonzero(own.any(0)) for own in cells]
    height = min(map(len, cells))
    line = np.hstack([np.pad(own[:height, at[0] : at[-1] + 1], ((0, 0), (4, 4))) for own, at in zip(cells, columns)])
    texts = recogniser.texts(trimmed(line), recogniser.ID_CHARACTERS if kind == ID else recogniser.CHARACTERS)
    return max(texts, key=texts.__getitem__) or UNREAD


def jpeg(image: np.ndarray, scale: float, quality: int = 70) -> bytes:
    size = [max(1, round(side * scale)) for side in image.shape[::-1]]
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()


def crop(flat: np.ndarray, found: Found) -> bytes:
    """As it was scanned, with its label and any ink around it."""
    left, top, right, bottom = around([*found.boxes, *found.strays], _CROP_MARGIN)
    if found.field.kind == ID:
        top, right = max(0, top - _ID_ABOVE), max(right, 150 * SCALE)
    elif found.field.kind == TICKS:
        top = max(0, top - 2 * SCALE)
    return jpeg(cut(flat, (left, top, right, bottom)), _CROP_SCALE)
