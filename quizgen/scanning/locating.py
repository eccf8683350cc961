"""Finding an answer sheet in an image: its corner marks, its code, and then the page as if it lay flat."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
import zxingcpp

from quizgen.store.forms import MARKS, PAPER_SIZES, Box, code_box, mark_boxes

SCALE = 8  # pixels to the millimetre on a flattened page
_SEARCH_SIDES = (1400, 2600, 900)  # pixels; most pages are found at the first
_WORST_FIT = 1.5  # millimetres between a mark's corner and where the others put it
_FEWEST_PIXELS = 3.2  # to the millimetre: about 80 dpi
_CODE_MARGIN = 12


class NotFound(Exception):
    """Why an image shows no page that can be read."""


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    patterns = [np.array(list(mark), np.uint8).reshape(4, 4) for mark in MARKS]
    marks = cv2.aruco.Dictionary(
        np.concatenate([cv2.aruco.Dictionary.getByteListFromBits(own) for own in patterns]), 4, 2
    )
    options = cv2.aruco.DetectorParameters()
    options.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    options.minMarkerPerimeterRate = 0.04
    return cv2.aruco.ArucoDetector(marks, options)


def _corners(box: Box) -> list[tuple[float, float]]:
    right, bottom = box.x + box.width, box.y + box.height
    return [(box.x, box.y), (right, box.y), (right, bottom), (box.x, bottom)]


def shrunk(image: np.ndarray, side: int) -> np.ndarray:
    ratio = min(1.0, side / max(image.shape))
    size = [max(1, round(own * ratio)) for own in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def _find_marks(image: np.ndarray) -> dict[int, np.ndarray]:
    """The four corners of each. A mark that shows twice means a second page."""
    found: dict[int, np.ndarray] = {}
    for side in _SEARCH_SIDES:
        small = shrunk(image, side)
        corners, ids, _ = _detector().detectMarkers(small)
        numbers = [] if ids is None else list(map(int, ids.ravel()))
        if len(set(numbers)) < len(numbers):
            raise NotFound("it shows more than one page")
        found = {at: (own[0] + 0.5) * max(image.shape) / max(small.shape) for at, own in zip(numbers, corners)} | found
        if len(found) == len(MARKS):
            break
    return found


def flatten(image: np.ndarray, paper: str) -> np.ndarray:
    """Three marks will do, so a staple or a torn corner does no harm."""
    found = _find_marks(image)
    if len(found) < 3:
        raise NotFound(f"only {len(found)} of its corner marks can be seen" if found else "no answer sheet shows on it")
    seen = np.concatenate(list(found.values())).astype(np.float32)
    printed = np.array([own for at in found for own in _corners(mark_boxes(paper)[at])], np.float32) * SCALE
    mapping, _ = cv2.findHomography(seen - 0.5, printed - 0.5)
    misfit = np.inf if mapping is None else np.abs(cv2.perspectiveTransform(seen[None], mapping)[0] - printed).max()
    if misfit > _WORST_FIT * SCALE:
        raise NotFound("its corner marks do not fit one flat page")
    pixels = SCALE * np.sqrt(cv2.contourArea(cv2.convexHull(seen)) / cv2.contourArea(cv2.convexHull(printed)))
    if pixels < _FEWEST_PIXELS:
        raise NotFound("the page is too small in it")
    if pixels > 1.3 * SCALE:  # so that thin strokes do not fall between the samples
        image = cv2.GaussianBlur(image, (0, 0), 0.35 * pixels / SCALE)
    size = [round(side * SCALE) for side in PAPER_SIZES[paper]]
    return cv2.warpPerspective(image, mapping, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def codes_in(image: np.ndarray) -> list[str]:
    return [
        own.text for own in zxingcpp.read_barcodes(image, zxingcpp.barcode_formats_from_str("QRCode"), try_invert=False)
    ]


def _views(patch: np.ndarray) -> Iterator[np.ndarray]:
    yield patch
    paper = cv2.morphologyEx(cv2.blur(patch, (3, 3)), cv2.MORPH_CLOSE, np.ones((6 * SCALE + 1,) * 2, np.uint8))
    even = cv2.resize(cv2.divide(patch, paper, scale=255), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    for view in (cv2.GaussianBlur(even, (0, 0), 2), cv2.addWeighted(even, 3, cv2.GaussianBlur(even, (0, 0), 6), -2, 0)):
        yield from (view, *(np.where(view > level, 255, 0).astype(np.uint8) for level in (130, 100, 160)))


def read_code(flat: np.ndarray, paper: str) -> str:
    """Only from its own place on the page, since another sheet may peep out from under this one."""
    box = code_box(paper)
    left, right = (round(own * SCALE) for own in (box.x - _CODE_MARGIN, box.x + box.width + _CODE_MARGIN))
    patch = flat[: round((box.y + box.height + _CODE_MARGIN) * SCALE), left:right]
    for view in _views(np.ascontiguousarray(patch)):
        if codes := codes_in(view):
            return codes[0]
    raise NotFound("its QR code cannot be read")


def is_blank(image: np.ndarray) -> bool:
    """Such as the back of a sheet. Its edges may be dark."""
    small = shrunk(image, 800)
    height, width = small.shape
    inner = small[height // 20 : height - height // 20, width // 20 : width - width // 20]
    paper = cv2.morphologyEx(inner, cv2.MORPH_CLOSE, np.ones((25, 25), np.uint8))
    return bool(np.median(inner) > 150 and np.count_nonzero(inner < 0.85 * paper) < 20)
