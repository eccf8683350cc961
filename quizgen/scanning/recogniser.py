"""PaddleOCR's pretrained text recogniser, from rapidocr's package, and the likeliest texts under it."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _WRITING = 48, 34  # pixels: the model's line, and the ink on it
_FRAME, _CELL = 8, 24  # pixels along the line: for each of the model's guesses, and for a digit by itself
_LEAST, _BEAM = 0.001, 12  # the chance of a character, and the number of texts, worth following
# The model knows 18,000 characters. In a box for a number, those of one shape are one.
NUMERALS = {
    "0": "0OoD。〇○ОоＯ０",
    "1": "1lIi|１",
    "2": "2Zz２",
    "3": "3３",
    "4": "4４",
    "5": "5Ss５",
    "6": "6b６",
    "7": "7７",
    "8": "8８",
    "9": "9qg９",
    "-": "-−–—一_~－",
    ".": ".,·，．•、",
    "/": "/／",
}
ID_CHARACTERS = {own: own for own in string.ascii_letters + string.digits + "-_.@"}
CHARACTERS = {own: own for own in string.ascii_letters + string.digits + "+-*/^()=.,_|"}
_NUMBER = re.compile(r"-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+|[1-9]\d*/[1-9]\d*)")


@cache
def _model() -> tuple[Any, dict[str, int]]:
    """The file is run directly: rapidocr's own reader would give one text, and none of its rivals."""
    package = find_spec("rapidocr")
    assert package and package.origin
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are read side by side instead
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # both grow with each new width
    session = onnxruntime.InferenceSession(str(Path(package.origin).parent / _MODEL), options, ["CPUExecutionProvider"])
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    return session, {own: at for at, own in enumerate(characters)}


def load() -> None:
    _model()


def texts(ink: np.ndarray, alphabet: dict[str, str]) -> dict[str, float]:
    """The chance of each likely text. `ink` runs from 0 to 1.

    What the model gives to characters outside the alphabet is lost, so the chances of a scribble add up to little.
    """
    width = min(2000, max(2, round(ink.shape[1] * _WRITING / ink.shape[0])))
    line, top = np.zeros((_HEIGHT, max(_HEIGHT, width + 24)), np.float32), (_HEIGHT - _WRITING) // 2
    left = (line.shape[1] - width) // 2
    how = cv2.INTER_AREA if ink.shape[0] > _WRITING else cv2.INTER_LINEAR
    line[top : top + _WRITING, left : left + width] = cv2.resize(ink, (width, _WRITING), interpolation=how)
    classes = {"": ["", " "], **alphabet}
    return _decode(_frames(line, classes.values()).tolist(), list(classes))


def digits(glyphs: Sequence[np.ndarray], height: int) -> np.ndarray:
    """The chance of each digit for each glyph. They are set in a row of equal cells, so each has its own frames."""
    line, top = np.zeros((_HEIGHT, max(_HEIGHT, _CELL * len(glyphs) + 2 * _FRAME)), np.float32), (_HEIGHT - height) // 2
    for at, glyph in enumerate(glyphs):
        width = min(_CELL - 4, max(2, round(glyph.shape[1] * height / len(glyph))))
        left = _FRAME + at * _CELL + (_CELL - width) // 2
        line[top : top + height, left : left + width] = cv2.resize(glyph, (width, height), interpolation=cv2.INTER_AREA)
    frames = _frames(line, [NUMERALS[own] for own in string.digits])[1 : 1 + len(glyphs) * _CELL // _FRAME]
    return np.sum(frames.reshape(len(glyphs), -1, 10), 1)


def _frames(line: np.ndarray, classes: Iterable[Iterable[str]]) -> np.ndarray:
    """Along a line, the chance of each class of characters."""
    session, positions = _model()
    chances = session.run(None, {"x": np.repeat(1 - 2 * line[None, None], 3, 1)})[0][0]
    return np.stack([chances[:, [positions[own] for own in some if own in positions]].sum(1) for some in classes], 1)


def _decode(frames: list[list[float]], symbols: Sequence[str]) -> dict[str, float]:
    """A beam search over CTC's frames, in which a character may last for several and a gap parts two of the same."""
    beam = {("", ""): 1.0}  # by the text, and the last frame's character
    for frame in frames:
        following: dict[tuple[str, str], float] = defaultdict(float)
        for symbol, chance in zip(symbols, frame):
            for (text, last), before in beam.items() if chance > _LEAST or not symbol else ():
                following[text if symbol == last else text + symbol, symbol] += before * chance
        beam = dict(sorted(following.items(), key=lambda own: -own[1])[: 2 * _BEAM])
    found: dict[str, float] = defaultdict(float)
    for (text, _), chance in beam.items():
        found[text] += chance
    return found


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))
