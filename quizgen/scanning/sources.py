"""The pages of PDFs and image files, one at a time and never larger than is needed."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import pi_heif
import pypdfium2 as pdfium
from PIL import Image, UnidentifiedImageError

from quizgen import limits
from quizgen.errors import InputError
from quizgen.files.keeping import digest

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "HEIF")
_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp", ".heic", ".heif")
_PDF_SIDE, _LONGEST_SIDE = 2800, 4200  # pixels; a photograph has room around its page
_DECODING = Lock()  # pdfium is not safe on two threads, and only one large image should be in memory
_TOO_LARGE = f"is over the limit of {limits.SCAN_PIXELS:,} pixels"
_SMALLER = "Scan at 300 dpi or less."

pi_heif.register_heif_opener()  # an iPhone's photographs


class Source(NamedTuple):
    """A page, or with a `fault` a whole file that cannot be opened."""

    key: str
    path: Path
    number: int  # from 1
    is_pdf: bool = False
    fault: str = ""

    @property
    def name(self) -> str:
        return str(self.path).encode("utf-8", "replace").decode()


def list_pages(paths: Sequence[Path], set_folder: Path) -> list[Source]:
    """A bad file that was named is an error. One inside a folder is listed as unreadable."""
    found: list[Source] = []
    copies = Counter[str]()  # the same file under two names is doubled, and under one name is read once
    for path, is_named in {own.resolve(): (own, named) for own, named in _files(paths, set_folder)}.values():
        try:
            is_pdf, pages = _inspect(path)
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
        except InputError as error:
            if is_named:
                raise
            found.append(Source(digest(f"{path.name} {path.stat().st_size}"), path, 0, fault=f"it {error.cause}"))
            continue
        copies[content] += 1
        found += [Source(digest(f"{content} {copies[content]} {at}"), path, at, is_pdf) for at in range(1, pages + 1)]
    return found


def _files(paths: Sequence[Path], set_folder: Path) -> Iterator[tuple[Path, bool]]:
    for path in paths:
        inside = sorted(own for own in path.rglob("[!.]*") if own.suffix.lower() in _SUFFIXES and own.is_file())
        if path.is_dir() and not inside:
            raise InputError("holds no PDFs or images", "Give the folder with the scans.", path)
        if path.is_dir() and set_folder.resolve().is_relative_to(path.resolve()):
            raise InputError("holds the set itself, with its blank sheets", "Give only the scans.", path)
        yield from ((own, False) for own in inside) if path.is_dir() else [(path, True)]


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, on sizes that are refused here anyway
            yield
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE, _SMALLER, path) from None
    except UnidentifiedImageError:
        raise InputError(
            "is not a PDF, JPEG, PNG, TIFF, HEIC, WebP or BMP file", "Save it as one of those.", path
        ) from None
    except (pdfium.PdfiumError, OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        cause = getattr(error, "strerror", "") or ("it has a password" if "password" in str(error) else "it is damaged")
        raise InputError(f"cannot be opened: {cause}", "Check the name, or scan it again.", path) from None


def _inspect(path: Path) -> tuple[bool, int]:
    """Whether it is a PDF, and how many pages it has. Only headers are read."""
    with _opening(path), path.open("rb") as file:
        if path.stat().st_size > limits.SCAN_BYTES:
            raise InputError(f"is over the limit of {limits.SCAN_BYTES:,} bytes", "Split it.", path)
        if is_pdf := b"%PDF-" in file.read(1024):
            with closing(pdfium.PdfDocument(path)) as document:
                pages = len(document)
        else:
            with Image.open(file, formats=_FORMATS) as image:
                _check_size(image.size, path)
                pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if pages > limits.SCAN_PAGES:
        raise InputError(f"is over the limit of {limits.SCAN_PAGES:,} pages", "Split it.", path)
    return is_pdf, pages


def _check_size(size: tuple[int, int], path: Path) -> None:
    width, height = size
    if width * height > limits.SCAN_PIXELS:
        raise InputError(f"{_TOO_LARGE}, with an image of {width:,} by {height:,}", _SMALLER, path)


def load(source: Source) -> tuple[np.ndarray, bool]:
    """The page in shades of grey, and whether it was saved with none."""
    with _DECODING, _opening(source.path):
        return _pdf_page(source) if source.is_pdf else _image_page(source)


def _pdf_page(source: Source) -> tuple[np.ndarray, bool]:
    """The file is opened afresh for each page, since pdfium keeps all that it has read of an open one."""
    with closing(pdfium.PdfDocument(source.path)) as document, closing(document[source.number - 1]) as page:
        images = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
        for image in images:
            _check_size(image.get_px_size(), source.path)
        lacks_greys = bool(images) and all(own.get_metadata().bits_per_pixel == 1 for own in images)
        with closing(page.render(_PDF_SIDE / max(*page.get_size(), 1), grayscale=True)) as bitmap:
            return bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy(), lacks_greys


def _image_page(source: Source) -> tuple[np.ndarray, bool]:
    with Image.open(source.path, formats=_FORMATS) as file:
        file.seek(source.number - 1)
        _check_size(file.size, source.path)
        file.draft("L", (_PDF_SIDE, _PDF_SIDE))
        if file.mode.startswith("I;16"):
            image = Image.fromarray((np.asarray(file) >> 8).astype(np.uint8))
        elif "A" in file.mode:
            image = Image.new("L", file.size, 255)
            image.paste(file.convert("L"), mask=file.getchannel("A"))
        else:
            image = file.convert("L")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.HAMMING)
    return np.asarray(image), file.mode == "1"
