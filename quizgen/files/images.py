"""Pictures that every output can hold."""

import base64
import hashlib
import re
from functools import cached_property

from quizgen.errors import InputError

_MEDIA = {"png": "png", "jpg": "jpeg", "svg": "svg+xml"}
_SVG = "{http://www.w3.org/2000/svg}"


class Image:
    """A PNG, JPEG or SVG file, known by its content."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.suffix = "png" if content.startswith(b"\x89PNG") else "jpg" if content.startswith(b"\xff\xd8") else "svg"

    @cached_property
    def name(self) -> str:
        return f"{hashlib.sha256(self.content).hexdigest()[:20]}.{self.suffix}"

    @cached_property
    def uri(self) -> str:
        return f"data:image/{_MEDIA[self.suffix]};base64,{base64.b64encode(self.content).decode()}"

    def check(self) -> None:
        """Raise an InputError unless it is whole, and shows the same wherever it is put."""
        if self.suffix == "svg":
            self._check_svg()
        elif not self._is_whole:
            raise InputError("is cut short", "Save it again.")

    @property
    def _is_whole(self) -> bool:
        # A JPEG's thumbnail has an end of its own, before the last scan.
        return (
            b"IEND" in self.content if self.suffix == "png" else b"\xff\xd9" in self.content.split(b"\xff\xda", 2)[-1]
        )

    def _check_svg(self) -> None:
        from xml.etree.ElementTree import ParseError, fromstring

        try:
            root = fromstring(self.content)
        except (ParseError, ValueError, LookupError):
            root = None
        if root is None or root.tag != f"{_SVG}svg":
            raise InputError("is not a PNG, JPEG or SVG image", "Save it as one of those.")
        for element in root.iter():
            links = [own for key, own in element.items() if key.endswith("href") and element.tag != f"{_SVG}a"]
            if any(not re.match("#|data:", own) for own in links):
                raise InputError("refers to another file, which students would not have", "Save it as a PNG.")
            acts = any(key.startswith("on") or own.lower().startswith("javascript:") for key, own in element.items())
            if acts or element.tag.rpartition("}")[2] in ("script", "foreignObject"):
                raise InputError("holds a script or HTML, which a PDF cannot show", "Save it as a PNG or a plain SVG.")
