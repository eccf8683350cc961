"""A template's figures, and the images from its folder that they name."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath

from quizgen import limits
from quizgen.engine.specs import FigureSpec
from quizgen.errors import InputError, Place, excerpt, suggest
from quizgen.files.images import Image
from quizgen.files.text import read_bytes

from .document import Document

_NEEDS = {
    "fit": ("x", "y"),
    "tree": ("tree",),
    "curve": ("series",),
    "scatter": ("x", "classes"),
    "image": ("file", "alt"),
}


def check_figure(figure: FigureSpec, images: Mapping[str, bytes], place: Place) -> None:
    for key in _NEEDS[figure.type]:
        if not (value := getattr(figure, key)) or not str(value).strip():
            mend = "Say in words what it shows, for students who cannot see it." if key == "alt" else "Add it."
            raise place.error(f"this {figure.type} figure needs '{'class' if key == 'classes' else key}'", mend)
    if figure.type == "image" and figure.file not in images:
        raise place.error(f"the image '{excerpt(figure.file)}' was not read", "Keep it beside the template.")


def _named_files(document: Document) -> Iterator[tuple[str, Place]]:
    """This comes before the template is validated, which reports whatever is passed over here."""
    figures = document.data.get("figures")
    for number, figure in enumerate(figures if isinstance(figures, list) else ()):
        if isinstance(figure, dict) and figure.get("type") == "image" and isinstance(name := figure.get("file"), str):
            yield from [(name, document.place("figures", number, "file"))] if name else ()


def read_images(document: Document, template: Path, kept: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """Each image by the name that the template uses. One that is `kept` from before may have gone from the folder."""
    images = {}
    for name, place in _named_files(document):
        try:
            path = _inside(template.parent, name)
            images[name] = kept[name] if kept and name in kept and not path.exists() else _read(path)
        except InputError as error:
            raise place.error(f"the image '{excerpt(name, 80)}' {error.cause}", error.mend) from None
    return images


def _inside(folder: Path, name: str) -> Path:
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        path.exists()
    except (OSError, ValueError, RuntimeError):
        raise InputError("has a name that no file can have", "Correct it.") from None
    if PureWindowsPath(name).anchor or not path.is_relative_to(folder.resolve()):
        raise InputError("is outside the template's folder", "Copy it there, and give its name from that folder.")
    return path


def _read(path: Path) -> bytes:
    if not path.is_file():
        beside = [own.name for own in path.parent.glob("*.*") if own.suffix.lower() not in (".yaml", ".yml")]
        raise InputError("is not in the template's folder", suggest(path.name, beside) if beside else "Put it there.")
    if path.stat().st_size > limits.IMAGE_BYTES:
        mend = "Scale it down: every student's page holds a copy, and 1,000 pixels across is plenty."
        raise InputError(f"is over the limit of {limits.IMAGE_BYTES:,} bytes", mend)
    image = Image(read_bytes(path, limits.IMAGE_BYTES))
    image.check()
    return image.content
